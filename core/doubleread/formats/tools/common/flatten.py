"""Spans made fit for formats that hold less than a span does. Each loss is counted."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import regex

from doubleread.corpus.model import Document, Fragment, Reading, Span
from doubleread.corpus.tokens import tokenize
from doubleread.formats.tools.common.concepts import NOTE
from doubleread.formats.tools.common.values import document_id
from doubleread.formats.writing import file_names

_VISIBLE = regex.compile(r"[^\s\x1c-\x1f]\p{M}*")


def document_files(readings: Sequence[tuple[Document, Reading]], suffix: str) -> dict[str, str]:
    """A safe and distinct file name for each document id."""
    ids = sorted({document.id for document, _ in readings}, key=lambda name: (len(name), name))
    stems, read_as = {}, set()
    for name in ids:
        stem = name
        # Readers drop extensions, so the ids a and a.txt must differ in more than that.
        while document_id(stem) in read_as:
            stem = f"_{stem}"
        stems[name] = stem
        read_as.add(document_id(stem))
    fitted = file_names(stems.values(), Counter())
    return {name: fitted[stem] + suffix for name, stem in stems.items()}


def continuous(spans: Iterable[Span], losses: Counter[str]) -> list[Span]:
    found = []
    for span in spans:
        losses["discontinuous spans, written as a span for each fragment"] += (
            len(span.fragments) > 1
        )
        found += [replace(span, fragments=(fragment,)) for fragment in span.fragments]
    return sorted(found)


def features_of(span: Span, losses: Counter[str], reserved: Iterable[str] = ()) -> dict[str, str]:
    """The attributes and the note, with one value for each name."""
    values = defaultdict(list)
    for name, value in span.attributes:
        taken = name == NOTE or name in reserved
        losses["attributes renamed"] += taken
        values[f"{name}_" if taken else name].append(value)
    losses["attributes of several values, joined by “; ”"] += sum(
        len(found) > 1 for found in values.values()
    )
    features = {name: "; ".join(found) for name, found in values.items()}
    return features | ({NOTE: span.note} if span.note else {})


def token_lines(text: str, spans: Sequence[Span]) -> list[list[Fragment]]:
    """Words and punctuation marks, line by line, and cut wherever a span starts or ends."""
    words = tokenize(text)
    word_ends = dict(zip(words.starts, words.ends, strict=True))
    edges = {edge for span in spans for fragment in span.fragments for edge in fragment}
    lines: list[list[Fragment]] = []
    reached = 0
    while match := _VISIBLE.search(text, reached):
        start = match.start()
        if not lines or {"\n", "\r"} & set(text[reached:start]):
            lines.append([])
        reached = word_ends.get(start, match.end())
        cuts = [at for at in range(start + 1, reached) if at in edges]
        lines[-1] += pairwise([start, *cuts, reached])
    return lines
