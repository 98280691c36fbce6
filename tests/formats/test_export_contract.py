"""Every export states: annotations = written + left out. Reading its files back must agree."""

import re

import pytest

from doubleread.corpus.model import Document, Reading, Span
from doubleread.formats.registry import writable_formats
from doubleread.workflows.project import exports
from tests.formats.exports.layers import layer, span
from tests.formats.helpers import planned

SUM = re.compile(r"has (\d+) annotations?.*? = (\d+) written \+ (\d+) left out(.*)")
# Each span has a concept of its own, so it can be counted even where its fragments are parted.
CASES = {
    "plain": layer(span("Left knee", "A"), span("5 mg", "B")),
    "nested, crossing and stacked": layer(
        span("knee and hip", "A"), span("hip pain", "B"), span("and", "C"), span("and", "D")
    ),
    "fragments": layer(span("Left…pain", "A"), span("knee", "B"), span("hip…pain", "C")),
    "line separators": layer(span("pain.\n\n\n  No", "A"), span(",\x0cnor dry\u2028cough", "B")),
    "alike concepts": layer(span("knee", "a b"), span("hip", "a_b"), span("pain", "a/b")),
    "details": layer(span("pain", "A", attributes=(("type", "1,5"), ("type", "x")), note="Hm")),
    "labels": layer(span("pain", "A"), labels=("SMOKER never", "urgent")),
    "rejected candidate": layer(
        span("hip pain", "A", attributes=(("label", "negative"),)), span("pain", "B")
    ),
}


def annotations_in(files):
    plan = planned({f"ana/{path}": content for path, content in files.items()})
    readings = [reading for planned_layer in plan.layers for reading in planned_layer.new.values()]
    spans = sum(len({span.concept for span in reading.spans}) for reading in readings)
    return spans, sum(len(reading.labels) for reading in readings)


@pytest.fixture
def filled(project, tmp_path):
    def fill(readings):
        (content,) = writable_formats()["jsonl"].write("ana", readings).files.values()
        (tmp_path / "ana.jsonl").write_bytes(content)
        project.import_files(tmp_path / "ana.jsonl")
        return project

    return fill


@pytest.mark.parametrize("case", CASES)
def test_the_stated_sum_is_what_the_files_hold(case, filled):
    project = filled(CASES[case])
    held = sum(len(reading.spans) + len(reading.labels) for _, reading in CASES[case])
    for name in writable_formats():
        exported = exports.export(project.path, "ana", name)
        *numbers, reasons = SUM.search(exported.notices[0]).groups()
        total, written, left_out = map(int, numbers)
        spans, labels = annotations_in(exported.files)
        assert (total, written, left_out) == (held, spans + labels, held - spans - labels), name
        assert sum(map(int, re.findall(r"\((\d+)\)", reasons))) == left_out, name
        assert (exported.spans, exported.documents) == (spans, 2), name


@pytest.mark.parametrize("name", ["brat", "conll", "webanno-tsv"])
def test_a_span_of_white_space_is_counted_where_it_cannot_be_written(name):
    reading = Reading((Span(((2, 3),), "A"), Span(((2, 7),), "B")))
    written = writable_formats()[name].write("ana", [(Document("d", "No pain"), reading)])
    assert written.spans_left_out == {"spans of white space alone": 1}
    assert annotations_in(written.files) == (1, 0)


MIXED = [
    *layer(
        span("hip pain", "Sign", attributes=(("side", "left"),)),
        span("pain", "Sign"),
        span("fièvre", "Sign", attributes=(("label", "negative"),)),
        span("5 mg", "Daily dose"),
        labels=("urgent",),
    ),
    (Document("practice", "Dry cough"), Reading((Span(((0, 3),), "X"), Span(((4, 9),), "X")))),
]
STATED = (
    "“ana” has 7 annotations (6 spans and 1 document label) = 2 written + 5 left out: "
    "those in documents that the filter hides (2); "
    "negative and invalid candidates, which would pass for positive here (1); "
    "spans that overlap another (1); document labels, for which the format has no place (1)."
)


def test_the_library_and_the_command_state_the_sum_first_and_changes_apart(filled, cli, tmp_path):
    project = filled(MIXED)
    project.select(exclude="practice")
    notices = project.export(tmp_path / "a.conll", layer="ana", format="conll")
    assert notices[0] == STATED
    assert notices[-1].startswith("Changed to fit the format: ")
    assert "spans whose concept is renamed (1); attributes dropped (1)" in notices[-1]
    done = cli("export", project.path, tmp_path / "b.conll", "--layer", "ana", "--format", "conll")
    assert done.stderr.splitlines()[0] == f"Note: {STATED}"
    assert done.stdout.startswith("Wrote 2 documents with 2 spans")
