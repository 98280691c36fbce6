"""Writes WebAnno TSV 3.3: a file for each document, and a sentence for each line of its text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from doubleread.corpus.model import Fragment, Span
from doubleread.formats.file_names import (
    RENAMED_DOCUMENTS,
    distinct_names,
    document_files,
    document_id,
)
from doubleread.formats.tools.common import flatten, pieces
from doubleread.formats.written import (
    BLANK_DOCUMENTS_DROPPED,
    FIELDS_DROPPED,
    Readings,
    Written,
    every_answer,
)
from doubleread.wording import listing

# The layer “Span” of INCEpTION's Basic template, and its one feature.
_LAYER, _CONCEPT = "custom.Span", "label"
_RELATIONS = "custom.Relation"
_LINK_COLUMNS = ("relation's type", "relation's source")  # names that no feature can have
_RESERVED = re.compile(
    # What a reader might take for the concept, or for a link.
    r"label|value|concept|(ROLE|BT)_.*"
    # What INCEpTION refuses as the name of a feature, in upper or lower case.
    r"|[^a-z].*|address|begin|cas|casImpl|class|coveredText|end|lowLevelCas|printRefs|sofa|type"
    r"|typeIndexId|view|(boolean|byte|double|feature|float|long|string)Value",
    re.I,
)
_ESCAPES = {"\t": "t", "\n": "n", "\r": "r", "\f": "f", "\b": "b"}
_IN_VALUE = re.compile(r"[\\\[\]|_;*\t\n]|->")
_IN_TEXT = re.compile(r"[\\\x00-\x0a\x0c-\x1f]")
_Marks = Sequence[tuple[Span, Mapping[str, str]]]  # each span with its values, by column
_Links = Sequence[tuple[int, str, int]]
_Cells = dict[tuple[int, str], list[str]]


def write(layer: str, readings: Readings) -> Written:
    written = Written(others_left_out=every_answer(readings))
    changes = written.changes
    names = document_files(readings, ".tsv")
    every_span = (span for _, reading in readings for span in reading.spans)
    features = distinct_names(
        (name for span in every_span for name in flatten.features_of(span, Counter())),
        _feature_name,
        joiner="_",
    )
    columns = [_CONCEPT, *sorted(features.values())]
    header = ["#FORMAT=WebAnno TSV 3.3", "|".join([f"#T_SP={_LAYER}", *columns])]
    if linked := any(reading.links for _, reading in readings):
        header.append(f"#T_RL={_RELATIONS}|{_CONCEPT}|BT_{_LAYER}")
    stacked = False
    for document, reading in readings:
        reading = flatten.visible(reading, document.text, written)
        if not document.text.strip():  # INCEpTION refuses a file without a sentence
            changes[BLANK_DOCUMENTS_DROPPED] += 1
            continue
        spans = flatten.continuous(reading.spans, changes)
        links = flatten.relations_among(spans, reading, written)
        flatten.count_names_of_codes(reading, changes)
        stacked |= len({span.fragments for span in spans}) < len(spans)
        marks = [(span, _values(span, features, changes)) for span in spans]
        sentences = _sentences(document.text, marks, links if linked else None, columns, changes)
        written.add_file(names[document.id], [*header, "", *sentences])
        changes[RENAMED_DOCUMENTS] += document_id(names[document.id]) != document.id
        changes[FIELDS_DROPPED] += len(document.fields)
    advice = _needed_layer(columns[1:], stacked)
    advice += f" It also needs that template's layer “Relation” ({_RELATIONS})." * linked
    return written.finished(advice)


def _needed_layer(features: Sequence[str], stacked: bool) -> str:
    advice = f"The INCEpTION project needs the layer “Span” ({_LAYER}) of the Basic template."
    if features:
        advice += f" Give it a string feature for each of: {listing(features)}."
    if stacked:
        advice += " Set its overlap to “Any”, since some spans have the same extent."
    return advice


def _feature_name(name: str) -> str:
    spelled = re.sub(r"\W", "_", flatten.without_accents(name), flags=re.ASCII)
    return f"x{spelled}" if _RESERVED.fullmatch(spelled) else spelled


def _values(span: Span, features: Mapping[str, str], changes: Counter[str]) -> dict[str, str]:
    values = {_CONCEPT: span.concept}
    for name, value in flatten.features_of(span, changes).items():
        changes[flatten.RENAMED_ATTRIBUTES] += features[name] != name
        values[features[name]] = value
    changes["carriage returns in values, written as line feeds"] += sum(
        "\r" in value for value in values.values()
    )
    return {name: re.sub(r"\r\n?", "\n", value) for name, value in values.items()}


def _sentences(
    text: str, marks: _Marks, links: _Links | None, columns: Sequence[str], changes: Counter[str]
) -> Iterator[str]:
    """`links` is None if the files have no layer of relations."""
    lines = flatten.token_lines(text, [span for span, _ in marks])
    starts = [tokens[0][0] for tokens in lines]
    changes["texts whose opening white space is not kept"] += starts[0] > 0
    every_token = [token for tokens in lines for token in tokens]
    cells, units = _cells(every_token, marks, columns), pieces.utf16_offsets(text, every_token)
    if links is not None:
        cells |= _link_cells(lines, [span for span, _ in marks], links)
        columns = [*columns, *_LINK_COLUMNS]
    for number, tokens in enumerate(lines, start=1):
        # INCEpTION ends a sentence with one line feed and fills the rest of a gap with spaces,
        # so all other white space before the next sentence is written as part of this one.
        if number < len(lines):
            sentence = text[tokens[0][0] : starts[number]].removesuffix("\n")
        else:
            sentence = text[tokens[0][0] :]
        yield ""
        yield from (f"#Text={_escaped(line, _IN_TEXT)}" for line in sentence.split("\n"))
        for position, (start, end) in enumerate(tokens, start=1):
            offsets = f"{units[start]}-{units[end]}"
            values = ["|".join(cells[start, column]) or "_" for column in columns]
            token = _escaped(text[start:end], _IN_VALUE)
            yield "\t".join([f"{number}-{position}", offsets, token, *values, ""])


def _cells(tokens: Sequence[Fragment], marks: _Marks, columns: Sequence[str]) -> _Cells:
    """The stacked values, by their token's start and their column."""
    cells = defaultdict(list)
    starts = [start for start, _ in tokens]
    for number, (span, features) in enumerate(marks, start=1):
        for start in flatten.covered(starts, span):
            for column in columns:
                value = _escaped(features.get(column, ""), _IN_VALUE) or "*"
                cells[start, column].append(f"{value}[{number}]")
    return cells


def _link_cells(
    lines: Sequence[Sequence[Fragment]], spans: Sequence[Span], links: _Links
) -> _Cells:
    """A relation stands at its target's first token, and names its source's and both numbers."""
    rows = {
        start: f"{number}-{position}"
        for number, tokens in enumerate(lines, start=1)
        for position, (start, _) in enumerate(tokens, start=1)
    }
    cells = defaultdict(list)
    for source, name, target in links:
        ends = f"{rows[spans[source].start]}[{source + 1}_{target + 1}]"
        values = _escaped(re.sub(r"\r\n?", "\n", name), _IN_VALUE), ends
        for column, value in zip(_LINK_COLUMNS, values, strict=True):
            cells[spans[target].start, column].append(value)
    return cells


def _escaped(text: str, special: re.Pattern[str]) -> str:
    return special.sub(lambda match: "\\" + _ESCAPES.get(match[0], match[0]), text)
