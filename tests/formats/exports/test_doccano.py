"""doccano takes in our file whole, and we read it back, before and after it has been there.

doccano's pins do not fit beside ours. To have its own importer and exporter run, install
doccano==1.8.4, "marshmallow<4", "numpy<2" and "setuptools<80" in an environment of their own, and
name that environment's Python in DOCCANO_PYTHON.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest

from doubleread.corpus.model import Answer, Document, Reading, Relation
from tests.formats.exports.layers import TEXT, layer, span, written_to
from tests.formats.helpers import lines, marked, planned

READINGS = layer(
    span("Left knee", "Body part", attributes=(("side", "left"),), note="Ask Ben"),
    span("knee…pain", "Sign"),
    span("fièvre", "Sign"),
    span("5 mg", "Dose"),
    labels=("urgent",),
)
EXPECTED = [
    ("Left knee", "Body part"),
    ("knee", "Sign"),
    ("pain", "Sign"),
    ("fièvre", "Sign"),
    ("5 mg", "Dose"),
]


def as_the_browser_cuts(record):
    units = record["text"].encode("utf-16-le")
    return [(units[2 * s : 2 * e].decode("utf-16-le"), name) for s, e, name in record["label"]]


def assert_comes_back(content, only=None):
    plan = planned({"ana/all.jsonl" if only else "ana.jsonl": content}, only=only)
    assert marked(plan) == {"ana": {"007": EXPECTED, "well": []}}
    assert plan.layers[0].new["007"].labels == ("urgent",)
    fields = {document.id: document.fields.get("ward") for document in plan.new_documents}
    assert fields == {"007": "B2", "well": None}


def test_spans_are_triples_in_utf16_units(tmp_path):
    written = written_to(tmp_path, "doccano", READINGS)
    first, second = map(json.loads, written.files["ana.jsonl"].decode("ascii").splitlines())
    assert (first["text"], as_the_browser_cuts(first)) == (TEXT, EXPECTED)
    assert first.keys() == second.keys()
    assert "Allow overlapping spans" in written.advice
    assert not written_to(tmp_path, "doccano", layer(span("pain", "Sign"))).advice


def test_long_concepts_are_cut_and_stay_apart(tmp_path):
    spans = [span("pain", "x" * 120 + ending) for ending in "ab"]
    content = written_to(tmp_path, "doccano", layer(*spans)).files["ana.jsonl"]
    names = {name for *_, name in json.loads(content.splitlines()[0])["label"]}
    assert (len(names), max(map(len, names)) <= 100) == (2, True)


@pytest.mark.parametrize("only", [None, "doccano"])
def test_we_read_it_back(only, tmp_path):
    assert_comes_back(written_to(tmp_path, "doccano", READINGS).files["ana.jsonl"], only)


def test_naming_the_format_settles_how_offsets_count():
    files = {"ana.jsonl": lines({"id": "d", "text": "😀😀 a b c", "label": [[5, 6, "X"]]})}
    assert marked(planned(files, only="doccano")) == {"ana": {"d": [("a", "X")]}}
    assert marked(planned(files)) == {"ana": {"d": [("b", "X")]}}


@pytest.mark.skipif("DOCCANO_PYTHON" not in os.environ, reason="DOCCANO_PYTHON is not set")
def test_doccano_imports_and_exports_every_span(tmp_path):
    written_to(tmp_path, "doccano", READINGS)
    script = Path(__file__).with_name("through_doccano.py")
    command = [os.environ["DOCCANO_PYTHON"], "-I", script, "ana.jsonl", "back.jsonl"]
    subprocess.run(command, cwd=tmp_path, check=True)
    content = (tmp_path / "back.jsonl").read_bytes()
    assert sorted(as_the_browser_cuts(json.loads(content.splitlines()[0]))) == sorted(EXPECTED)
    assert_comes_back(content)


@pytest.mark.skipif("DOCCANO_PYTHON" not in os.environ, reason="DOCCANO_PYTHON is not set")
def test_doccano_imports_and_exports_relations_and_answers(tmp_path):
    pain, drug = span("pain", "Sign"), span("Aspirin", "Drug")
    reading = Reading((pain, drug), (Answer("smoker", "no"),), (Relation(drug, "treats", pain),))
    readings = [(Document("007", TEXT), reading), (Document("8", f"{TEXT}."), Reading((pain,)))]
    assert "Use relation labeling" in written_to(tmp_path, "doccano", readings).advice
    script = Path(__file__).with_name("through_doccano.py")
    command = [os.environ["DOCCANO_PYTHON"], "-I", script, "ana.jsonl", "back.jsonl", "relations"]
    subprocess.run(command, cwd=tmp_path, check=True)
    (back,) = planned({"ana.jsonl": (tmp_path / "back.jsonl").read_bytes()}).layers
    assert back.new == {document.id: own for document, own in readings}
