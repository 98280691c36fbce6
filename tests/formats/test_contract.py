"""What holds for every format, including any that is added later."""

import io
import json
import random
import re
import zipfile
from contextlib import suppress
from pathlib import PurePosixPath

import openpyxl
import pytest

from doubleread.corpus.model import Document, Reading, Span, as_labels
from doubleread.errors import SourceError
from doubleread.formats.alignment import bare
from doubleread.formats.registry import all_formats, writable_formats
from doubleread.formats.sources import source_at
from tests.formats.helpers import annotation, answer, lines, planned, region, task, zipped

TEXT = "😀 Left knee and hip pain.\nNo fièvre, <b> & “cough”."
SPACED = "=1+1 left\r\nknee\x0c_x000D_ \\n pain\u2028 "


def span(words, concept, text=TEXT, **more):
    fragments = ((text.index(word), text.index(word) + len(word)) for word in words.split("…"))
    return Span(tuple(fragments), concept, **more)


def layer(*spans, name="d1", text=TEXT, fields=None, labels=()):
    """One document that tries something, beside one that every format holds."""
    return [
        (Document(name, text, fields or {}), Reading(tuple(sorted(spans)), as_labels(labels))),
        (Document("007", "Dry cough"), Reading((Span(((4, 9),), "NA"),))),
    ]


PAIN = span("pain", "Symptom")
PLAIN = layer(span("Left knee", "Site"), PAIN, span("fièvre", "Symptom"))
HARD = {
    "nothing found": layer(),
    "overlap": layer(PAIN, span("hip pain", "Finding"), span("knee and hip", "Site")),
    "fragments": layer(span("Left knee…pain", "Symptom")),
    "inside a word": layer(span("fiè", "Symptom")),
    "across lines": layer(span("pain.\nNo", "Symptom")),
    "attributes": layer(span("pain", "Symptom", attributes=(("side", "l"), ("side", "r")))),
    "note": layer(span("pain", "Symptom", note="-ask Ben,\n“twice”")),
    "odd concept": layer(span("pain", "=A <b> & c")),
    "odd id": layer(PAIN, name="../a b/c:d"),
    "odd text": layer(span("left\r\nknee", "Site", SPACED), span("pain", "X", SPACED), text=SPACED),
    "long text": layer(Span(((40_000, 40_004),), "Site"), text="knee " * 9000),
    "labels": layer(PAIN, labels=("urgent",)),
    "fields": layer(PAIN, fields={"ward": "@4", "text": "a", "label": "b"}),
}
HOLD_EVERYTHING = ("jsonl", "csv", "xlsx")
SPAN_WRITERS = [name for name, format_ in writable_formats().items() if format_.writes_spans]


def written_files(name, readings):
    written = writable_formats()[name].write("ana", readings)
    losses = {**written.changes, **written.spans_left_out, **written.others_left_out}
    return {f"ana/{path}": content for path, content in written.files.items()}, losses


def essence(document, reading, exact):
    """Formats of tokens may change the spacing, and the ids where they have none."""
    spans = [
        (
            bare(document.text[: s.start]),
            bare(s.text_in(document.text)),
            s.concept,
            s.attributes,
            s.note,
        )
        for s in reading.spans
    ]
    core = bare(document.text), sorted(spans), reading.labels
    fields = {name: value for name, value in document.fields.items() if name != "batch"}
    return (*core, document.id, document.text, reading, fields) if exact else core


def comes_back(files, readings, exact):
    plan = planned(files)
    documents = {document.id: document for document in plan.new_documents}
    back = [
        (documents[name], reading)
        for planned_layer in plan.layers
        for name, reading in planned_layer.new.items()
    ]
    both = [sorted(essence(*pair, exact) for pair in side) for side in (back, readings)]
    return len(plan.layers) == 1 and both[0] == both[1]


@pytest.mark.parametrize("name", SPAN_WRITERS)
def test_plain_spans_come_back(name):
    files, _ = written_files(name, PLAIN)
    assert comes_back(files, PLAIN, exact=name in (*HOLD_EVERYTHING, "brat", "label-studio"))
    assert writable_formats()[name].folder or len(files) == 1


@pytest.mark.parametrize("case", HARD)
@pytest.mark.parametrize("name", SPAN_WRITERS)
def test_a_writer_keeps_it_or_counts_it_as_lost(name, case):
    files, losses = written_files(name, HARD[case])
    assert all(count > 0 for count in losses.values())
    assert not any(".." in PurePosixPath(path).parts for path in files)
    kept = comes_back(files, HARD[case], exact=name in (*HOLD_EVERYTHING, "brat", "label-studio"))
    if name in HOLD_EVERYTHING:
        assert (kept, dict(losses)) == (True, {})
    elif case == "fields":
        back = [document.fields for document in planned(files).new_documents]
        assert losses or any(HARD[case][0][0].fields.items() <= fields.items() for fields in back)
    else:
        assert kept or dict(losses) != dict(written_files(name, PLAIN)[1])


@pytest.mark.parametrize("name", writable_formats())
def test_an_empty_layer_can_be_written(name):
    assert not written_files(name, [])[1]


def test_no_cell_is_a_formula():
    readings = layer(span("left", "+A", SPACED, note="@B"), name="-1", text=SPACED)
    (content,) = written_files("xlsx", readings)[0].values()
    cells = [c for row in openpyxl.load_workbook(io.BytesIO(content)).active for c in row]
    assert {"-1", "+A", "@B"} <= {cell.value for cell in cells}
    assert {cell.data_type for cell in cells if isinstance(cell.value, str)} == {"s"}
    (content,) = written_files("csv", readings)[0].values()
    assert not re.search(r'(^|,)"?[=+\-@]', content.decode(), re.M)


def test_jsonl_has_a_triple_for_a_plain_span():
    (content,) = written_files("jsonl", layer(PAIN, fields={"ward": "4"}))[0].values()
    line = {"id": "d1", "text": TEXT, "label": [[20, 24, "Symptom"]], "ward": "4"}
    assert json.loads(content.splitlines()[0]) == line


def test_another_library_reads_our_brat():
    from bioc import brat

    files, _ = written_files("brat", HARD["fragments"])
    (entity,) = brat.loads(TEXT, files["ana/d1.ann"].decode()).entities
    assert sorted((location.begin, location.end) for location in entity.locations) == [
        (2, 11),
        (20, 24),
    ]


JUNK = [b"", b'"', b"\0", b"\xff", b"\n", b"\t", b"<", b"-1", b"9" * 5000, b"[" * 3000, b"\\ud83d"]
VALUES = [b"null", b"[]", b"{}", b"[[]]", b"[{}]", b"[null]", b"true", b'""', b"-1", b"1e999", b"0"]


def mutated(content, dice):
    if content.startswith(b"PK") and dice.random() < 0.8:
        archive = zipfile.ZipFile(io.BytesIO(content))
        return zipped(damaged({name: archive.read(name) for name in archive.namelist()}, dice))
    at = dice.randrange(len(content) + 1)
    way = dice.randrange(6)
    if way == 0:
        return content[:at]
    if way == 1:
        return content[:at] + dice.choice(JUNK) + content[at + dice.choice([0, 1, 20]) :]
    if way == 2:
        rows = content.split(b"\n")
        rows[dice.randrange(len(rows))] = dice.choice([b"", dice.choice(rows)])
        return b"\n".join(rows)
    # Changing a whole value mostly leaves the file well formed, and so reaches further in.
    pattern = [rb"\d+", rb'"[^"\n]*"', rb"\[[^][]*\]|\{[^{}]*\}|<[^<>]*/>"][way - 3]
    start, end = dice.choice([m.span() for m in re.finditer(pattern, content)] or [(at, at)])
    return content[:start] + dice.choice([*VALUES, b"7", b'"x"', b""]) + content[end:]


def damaged(files, dice):
    name = dice.choice(sorted(files))
    return files | {name: mutated(files[name], dice)}


def survives(files, seed, times, only=None):
    dice = random.Random(seed)
    for _ in range(times):
        with suppress(SourceError):
            plan = planned(damaged(files, dice), only=only, skip_bad_spans=True)
            repr((plan.notices, plan.concepts)).encode()
            for document in plan.new_documents:
                (document.id + document.text).encode()  # as the database will


RICH = layer(
    *(mark for case in ("fragments", "attributes", "note") for mark in HARD[case][0][1].spans)
)
UNWRITTEN = {
    "prodigy.jsonl": lines(answer(TEXT, (2, 6, "X"), _timestamp=5, meta={"id": 1}, accept=["a"])),
    "doccano.jsonl": lines(
        {
            "id": 1,
            "text": TEXT,
            "annotations": [{"start_offset": 3, "end_offset": 7, "label": 1, "user": 2}],
        }
    ),
    "tasks.json": json.dumps(
        [task(1, TEXT, annotation({"id": 1, "email": "a@b"}, region(2, 6, "Left", "X", "k")))]
    ),
    "rows.csv": "id,annotator,annotation_id,text,label\n"
    '1,2,3,Left,"[{""start"":0,""end"":4,""labels"":[""X""]}]"',
}


@pytest.mark.parametrize("name", writable_formats())
def test_damage_to_a_written_file_gives_a_result_or_an_import_error(name):
    survives(written_files(name, RICH)[0], name, times=60)


@pytest.mark.parametrize("name", UNWRITTEN)
def test_damage_to_a_tools_file_gives_a_result_or_an_import_error(name):
    survives({name: UNWRITTEN[name].encode()}, name, times=120)


@pytest.mark.parametrize("name", all_formats())
def test_any_reader_survives_another_formats_file(name):
    others = [written_files(other, RICH)[0] for other in writable_formats()]
    for files in [*others, UNWRITTEN, {"empty.xml": b"", "list.json": b"[1]", "junk": b"\xff\0"}]:
        for path, content in list(files.items())[:4]:
            with suppress(SourceError):
                planned({"file" + PurePosixPath(path).suffix: content}, only=name)


def test_damage_to_real_samples_gives_a_result_or_an_import_error(shared):
    for sample in sorted((shared / "formats" / "samples").glob("*/*")):
        small = [file for file in source_at(sample).files if file.size < 60_000]
        files = {f"team/{file.path.relative_to(sample)}": file.read() for file in small[:8]}
        if files:
            survives(files, sample.name, times=6)
