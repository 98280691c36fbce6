"""Writes CoNLL: token, start, end, document and IOB2 tag, with a sentence for each line of text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from doubleread.corpus.model import Document, Fragment, Span
from doubleread.formats.file_names import distinct_names, file_name
from doubleread.formats.tools.common import flatten
from doubleread.formats.written import (
    BLANK_DOCUMENTS_DROPPED,
    FIELDS_DROPPED,
    Readings,
    Written,
    every_answer,
    every_link,
)
from doubleread.values import replace

# spaCy parts documents at exactly these characters and reads every other line as a token, even a
# comment. So the id has a column, which is filled in on the document's first token.
_DOCUMENT_START = "-DOCSTART- -X- O O"
ID_PREFIX = "doc_id="


def write(layer: str, readings: Readings) -> Written:
    written = Written()
    # Most readers of CoNLL split at any white space.
    concepts = distinct_names(
        (span.concept for _, reading in readings for span in reading.spans),
        lambda concept: "_".join(concept.split()),
    )
    lines = []
    for document, reading in readings:
        visible = flatten.visible(reading, document.text, written).spans
        spans = flatten.without_overlaps(visible)
        written.spans_left_out["spans that overlap another"] += len(visible) - len(spans)
        if not document.text.strip():
            written.changes[BLANK_DOCUMENTS_DROPPED] += 1
            continue
        spelled = [replace(span, concept=concepts[span.concept]) for span in spans]
        lines += [_DOCUMENT_START, "", *_rows(document, spelled, written.changes)]
        flatten.count_bare(spans, written.changes, concepts.__getitem__)
        written.changes[FIELDS_DROPPED] += len(document.fields)
    written.add_file(f"{file_name(layer)}.conll", lines)
    written.others_left_out = every_answer(readings) + every_link(readings)
    return written.finished()


def _rows(document: Document, spans: Sequence[Span], changes: Counter[str]) -> Iterator[str]:
    text = document.text
    lines = flatten.token_lines(text, spans)
    every_token = [token for tokens in lines for token in tokens]
    tags = flatten.iob_tags(every_token, flatten.continuous(spans, changes))
    sentences: list[list[Fragment]] = []
    for tokens in lines:
        # The end of a sentence would end a span that runs over a line break.
        if not tags[tokens[0][0]].startswith("I"):
            sentences.append([])
        sentences[-1] += tokens
    changes["texts whose white space reads back otherwise"] += not _reads_back(text, sentences)
    name = ID_PREFIX + re.sub(r"[\s%]", lambda match: quote(match[0]), document.id)
    for tokens in sentences:
        for start, end in tokens:
            named = name if start == every_token[0][0] else "_"
            yield f"{text[start:end]}\t{start}\t{end}\t{named}\t{tags[start]}"
        yield ""


def _reads_back(text: str, sentences: Sequence[Sequence[Fragment]]) -> bool:
    reached = 0
    for tokens in sentences:
        for i, (start, end) in enumerate(tokens):
            if text[reached:start].strip(" " if i else "\n"):
                return False
            reached = end
    return reached == len(text)
