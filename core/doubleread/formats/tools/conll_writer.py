"""Writes CoNLL: token, start, end and IOB2 tag, with a sentence for each line of the text."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence

from doubleread.corpus.model import Document, Fragment, Reading, Span
from doubleread.formats.interface import Written
from doubleread.formats.tools.common import flatten
from doubleread.formats.writing import file_name


def write(layer: str, readings: Sequence[tuple[Document, Reading]]) -> Written:
    losses: Counter[str] = Counter()
    lines = []
    for document, reading in readings:
        name = " ".join(document.id.split())
        lines += [f"# doc_id = {name}", *_rows(document.text, reading.spans, losses)]
        losses["white space in document ids"] += name != document.id
        losses["document fields"] += len(document.fields)
        losses["document labels"] += len(reading.labels)
        losses["attributes"] += sum(len(span.attributes) for span in reading.spans)
        losses["notes"] += sum(bool(span.note) for span in reading.spans)
    content = "".join(f"{line}\n" for line in lines).encode()
    return Written({f"{file_name(layer)}.conll": content}, +losses)


def _rows(text: str, spans: Sequence[Span], losses: Counter[str]) -> Iterator[str]:
    kept = _without_overlaps(flatten.continuous(spans, losses), losses)
    lines = flatten.token_lines(text, kept)
    starts = [start for tokens in lines for start, _ in tokens]
    tags: dict[int, str] = {}
    for span in kept:
        # Most readers of CoNLL split at any white space.
        concept = "_".join(span.concept.split())
        losses["spaces in names, written as _"] += concept != span.concept
        inside = starts[bisect_left(starts, span.start) : bisect_left(starts, span.end)]
        tags |= {start: f"{'I' if i else 'B'}-{concept}" for i, start in enumerate(inside)}
    sentences: list[list[Fragment]] = []
    for tokens in lines:
        # The end of a sentence would end a span that runs over a line break.
        if not tags.get(tokens[0][0], "O").startswith("I"):
            sentences.append([])
        sentences[-1] += tokens
    losses["texts whose white space reads back otherwise"] += not _reads_back(text, sentences)
    for tokens in sentences:
        yield from (f"{text[s:e]}\t{s}\t{e}\t{tags.get(s, 'O')}" for s, e in tokens)
        yield ""


def _without_overlaps(spans: Sequence[Span], losses: Counter[str]) -> list[Span]:
    """Of spans that overlap, the one that starts first stays, and of those the longest."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if kept and span.start < kept[-1].end:
            losses["overlapping spans"] += 1
        else:
            kept.append(span)
    return kept


def _reads_back(text: str, sentences: Sequence[Sequence[Fragment]]) -> bool:
    reached = 0
    for tokens in sentences:
        for i, (start, end) in enumerate(tokens):
            if text[reached:start].strip(" " if i else "\n"):
                return False
            reached = end
    return reached == len(text)
