"""WebAnno TSV 3: a token on each row, and a column for each feature of each layer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from msgspec import Struct

from doubleread.errors import Problem, SourceError
from doubleread.formats import losses
from doubleread.formats.decoding import decode, lines_of
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import (
    EXPORT_AGAIN,
    UNTYPED,
    BadRecordError,
    Parsed,
    RawRelation,
    Unit,
    clean_name,
    excerpt,
    refusal,
    trying,
)
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common import pieces
from doubleread.formats.tools.common.concepts import tagged_relation
from doubleread.formats.tools.common.uima import Annotation, Cas, add_lone_reading, layer_name
from doubleread.formats.tools.webanno_tsv_writer import write
from doubleread.values import replace

_VERSION = re.compile(r"#FORMAT=WebAnno TSV 3(?:\.([0-9]))?")
_OLDER = re.compile(r"\s*# (de\.tudarmstadt|webanno\.custom)\.")
_ROW = re.compile(r"[0-9]+-[0-9]+(\.[0-9]+)?\t([0-9]{1,12})-([0-9]{1,12})\t([^\t]*)(\t.*)?", re.S)
_STACKED = re.compile(r"(?:\\.?|[^|\\])++", re.S)
_VALUE = re.compile(r"((?:\\.?|[^\\\[]|\[(?![0-9]+\]$))*+)(?:\[([0-9]+)\])?", re.S)
_LISTED = re.compile(r"(?:\\.?|[^;\\])++", re.S)
_TARGET = re.compile(r"([0-9]+-[0-9]+(?:\.[0-9]+)?)(?:\[([0-9]+)(?:_([0-9]+))?\])?")
_CHAIN = re.compile(r"->[0-9]+-[0-9]+")
_EMPTY_SLOTS = losses.Reason("annotations that have nothing but an empty slot")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}
# Scripts that write this format often count code points.
_UNITS: tuple[Unit, ...] = ("UTF-16 units", "code points")


class _Layer(Struct, frozen=True):
    name: str
    features: tuple[str, ...]  # one for each column; empty for a slot or a layer without features
    first_column: int
    kind: str  # SP for spans, RL for relations, CH for chains
    headings: tuple[str, ...]

    def cells(self, row: "_Row") -> Sequence[str]:
        return row.cells[self.first_column : self.first_column + len(self.features)]


class _Row(Struct, frozen=True):
    line: int
    start: int
    end: int
    token: str | None  # None for a part of a token
    cells: Sequence[str]
    id: str  # such as 2-7, by which links name it


@dataclass
class _Content:
    layers: list[_Layer] = field(default_factory=list)
    columns: int = 0
    sentences: list[pieces.Piece] = field(default_factory=list)  # still with their escapes
    waiting: list[str] = field(default_factory=list)  # text whose first token is yet to come
    rows: list[_Row] = field(default_factory=list)


def claims(file: SourceFile, head: str, context: Context) -> bool:
    return head.lstrip().startswith("#FORMAT=WebAnno") or bool(_OLDER.match(head))


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path)
    return add_lone_reading(parse(file, parsed), file, parsed)


def parse(file: SourceFile, parsed: Parsed, original: str | None = None) -> Cas:
    """The original text, if its tokens match, is better than one rebuilt from the sentences."""
    lines = lines_of(decode(file))
    version = _VERSION.match(next(filter(str.strip, lines), "").strip())
    if not version:
        what = "The file does not start with “#FORMAT=WebAnno TSV 3”."
        raise refusal(file.place(1), what, "Export it again as WebAnno TSV 3.")
    content = _Content()
    for number, line in enumerate(lines, start=1):
        with trying(parsed, file.place(number)):
            _read_line(line, number, content)
    if parsed.problems:
        raise SourceError(*parsed.problems)
    text, unit = _text(content, file, original, java_first=(version[1] or "0") < "2")
    _check_ending(content, file)
    annotations, relations = [], list[RawRelation]()
    for layer in content.layers:
        if layer.kind == "SP":
            annotations += _annotations(layer, content.rows)
            unmarked = _with_only_empty_slots(layer, content.rows)
            parsed.leave_out(_EMPTY_SLOTS, file.place(), unmarked)
        elif layer.kind == "RL":
            relations += _relations(layer, content.rows)
        else:  # a chain's link is repeated in every row of its mention
            cells = (cell for row in content.rows for cell in layer.cells(row))
            links = {link for cell in cells for link in _CHAIN.findall(cell)}
            parsed.leave_out(losses.RELATIONS, file.place(), len(links))
    return Cas(text, annotations, unit=unit, rebuilt=text is not original, relations=relations)


def _read_line(line: str, number: int, content: _Content) -> None:
    if line.startswith(("#T_SP=", "#T_CH=", "#T_RL=")) and not content.rows:
        name, *features = line[6:].strip().removesuffix("|").split("|")
        # A slot takes two columns: its role, and then the layer that it points at.
        plain = tuple("" if name.startswith("ROLE_") or "." in name else name for name in features)
        layer = _Layer(name, plain or ("",), content.columns, line[3:5], tuple(features))
        content.layers.append(layer)
        content.columns += len(plain) or 1
    elif line.startswith("#Text="):
        content.waiting.append(line[6:])
    elif match := _ROW.fullmatch(line):
        part, start, end, token, rest = match.groups()
        # An empty cell is an empty value, but the tab that ends a row opens no cell.
        cells = (rest or "").removesuffix("\t").split("\t")[1 : content.columns + 1]
        if len(cells) < content.columns:
            raise BadRecordError("The row has fewer values than the header lists.", EXPORT_AGAIN)
        if content.waiting:
            content.sentences.append(pieces.Piece(int(start), "\n".join(content.waiting)))
            content.waiting = []
        row_id = line.partition("\t")[0]
        row = _Row(number, int(start), int(end), None if part else token, cells, row_id)
        content.rows.append(row)
    elif line.strip() and not line.lstrip().startswith("#"):
        raise BadRecordError(f"{excerpt(line)} is not a row of WebAnno TSV.", EXPORT_AGAIN)


def _unescaped_text(text: str, java_escapes: bool) -> str:
    def meant(match: re.Match[str]) -> str:
        return chr(int(match[1][1:], 16)) if len(match[1]) > 1 else _ESCAPES.get(match[1], match[1])

    escape = r"\\(u[0-9a-fA-F]{4}|.)" if java_escapes else r"\\([\\tnrfb\x00-\x1f])"
    # Java spells an emoji as two halves, which only a codec puts together.
    halves = re.sub(escape, meant, text).encode("utf-16-le", "surrogatepass")
    return halves.decode("utf-16-le", "replace")


def _unescaped_value(value: str) -> str:
    return re.sub(r"\\([\\\[\]|_;*tn]|->)", lambda m: _ESCAPES.get(m[1], m[1]), value)


def _check_ending(content: _Content, file: SourceFile) -> None:
    """Otherwise a file cut after a whole row would look like a coder who stopped marking."""
    unread = "".join(content.waiting)
    if content.sentences:
        last = content.sentences[-1]
        reached = max(0, max(row.end for row in content.rows) - last.start)
        unread += _unescaped_text(last.text, java_escapes=True)[reached:]
    if any(map(str.isalnum, unread)):
        raise refusal(file.place(), "The rows end before the last sentence does.")


def _text(
    content: _Content, file: SourceFile, original: str | None, java_first: bool
) -> tuple[str, Unit]:
    """The version says which escapes the text has, but the tokens know better."""
    if original is not None and _first_misfit(original, _UNITS[0], content.rows) is None:
        return original, _UNITS[0]
    faults = []
    for java, unit in product((java_first, not java_first), _UNITS):
        sentences = [replace(s, text=_unescaped_text(s.text, java)) for s in content.sentences]
        try:
            text = pieces.joined(sentences, unit)
        except BadRecordError as error:
            faults.append(error.at(file.place()))
            continue
        if not (row := _first_misfit(text, unit, content.rows)):
            return text, unit
        what = f"The token {excerpt(row.token or '')} is not at {row.start}-{row.end} in the text."
        faults.append(Problem(file.place(row.line), what, EXPORT_AGAIN))
    raise SourceError(faults[0])


def _first_misfit(text: str, unit: Unit, rows: Sequence[_Row]) -> _Row | None:
    between = pieces.slicer(text, unit)
    for row in rows:
        if row.token is not None and (in_text := between(row.start, row.end)) != row.token:
            spellings = (_unescaped_value(row.token), _unescaped_text(row.token, java_escapes=True))
            if in_text not in spellings:
                return row
    return None


def _annotations(layer: _Layer, rows: Sequence[_Row]) -> list[Annotation]:
    """Rows belong to one annotation only if their values end in the same [number]."""
    annotations: dict[object, Annotation] = {}
    for row in rows:
        cells = layer.cells(row)
        stacks = [[] if cell.strip() == "_" else _STACKED.findall(cell) for cell in cells]
        if not any(cells):
            stacks = [[""] for _ in cells]
        # A slot's target has numbers of its own, so it says nothing about this annotation.
        named = [pair for pair in zip(layer.features, stacks, strict=True) if pair[0]]
        named = named or [("", stacks[0])]
        for depth in range(max(len(stack) for _, stack in named)):
            values = [(name, *_value(stack[depth])) for name, stack in named if depth < len(stack)]
            key = values[0][2] or (row.line, depth)
            features = tuple((name, value) for name, value, _ in values if name and value)
            first = annotations.get(key) or Annotation(
                row.line,
                layer.name,
                row.start,
                row.end,
                features,
                _key(layer.name, row.id, values[0][2]),
                tuple(_slots(layer, stacks, depth)),
            )
            annotations[key] = replace(first, end=row.end)
    return list(annotations.values())


def _with_only_empty_slots(layer: _Layer, rows: Sequence[_Row]) -> int:
    """In old exports, such an annotation has no mark of its own, but only one for its targets."""
    if any(layer.features):
        return 0
    marks = ((row.id, layer.cells(row)) for row in rows)
    return len({_value(c[-1])[1] or key for key, c in marks if c[0] == "_" and c[-1][:1] == "*"})


def _key(layer: str, row_id: str, number: str | None) -> str:
    """An annotation has a number only if its row does not single it out. 0 stands for none."""
    return f"{layer} {row_id if number in (None, '0') else number}"


def _slots(layer: _Layer, stacks: Sequence[Sequence[str]], depth: int) -> Iterator[tuple[str, str]]:
    """A slot's first column lists its roles, and the second their targets."""
    for i, heading in enumerate(layer.headings[:-1]):
        if heading.startswith("ROLE_") and depth < min(len(stacks[i]), len(stacks[i + 1])):
            unnamed = heading.rpartition(":")[2].rpartition("_")[0] or UNTYPED
            roles, targets = (_LISTED.findall(stack[depth]) for stack in stacks[i : i + 2])
            for role, target in zip(roles, targets, strict=False):
                if match := _TARGET.fullmatch(target):
                    key = _key(layer.headings[i + 1], match[1], match[2])
                    yield clean_name(_value(role)[0]) or unnamed, key


def _relations(layer: _Layer, rows: Sequence[_Row]) -> Iterator[RawRelation]:
    """A relation stands in its target's row, and its last column names its source's."""
    base = "".join(layer.headings[-1:]).removeprefix("BT_")
    for row in rows:
        *columns, sources = (_STACKED.findall(cell) for cell in layer.cells(row))
        for depth, source in enumerate(sources):
            if match := _TARGET.fullmatch(source.strip()):
                named = zip(layer.features, columns, strict=False)
                features = [(name, _value(s[depth])[0]) for name, s in named if depth < len(s)]
                source, target = _key(base, match[1], match[2]), _key(base, row.id, match[3])
                yield tagged_relation(row.line, source, layer_name(layer.name), target, features)


def _value(written: str) -> tuple[str, str | None]:
    match = _VALUE.fullmatch(written)
    value, number = match.groups() if match else (written, None)
    return "" if value in ("*", "_") else _unescaped_value(value), number


FORMAT = Format("webanno-tsv", "WebAnno TSV 3", claims, read, write, folder=True)
