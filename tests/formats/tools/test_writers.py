"""CoNLL, WebAnno TSV, BioC and GATE XML: read back by us, and by other libraries."""

import re

import pytest
from bioc import biocxml
from gatenlp import Document as GateDocument
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from doubleread.corpus.model import Document, Reading, Span, as_labels
from doubleread.formats.registry import format_named
from doubleread.values import replace

NAMES = ["conll", "webanno-tsv", "bioc", "gate"]
TEXT = '😀 Took <baby>\r\n  aspirin & 5mg\t"x_y" \\t;\n\n# O\n'
NOTE = Document("007", TEXT, {"ward": "B2"})


def span(quote, concept, **more):
    return Span(((TEXT.index(quote), TEXT.index(quote) + len(quote)),), concept, **more)


PLAIN = (span("<baby>\r\n  aspirin", "Drug|[1]"), span("mg", "Unit-of*"), span("#", "_"))
RICH = (
    replace(PLAIN[0], attributes=(("route", "by <mouth>; 1|2"),), note="Two\nlines"),
    span("aspirin", "Drug name"),
    span("aspirin &", "Drug name"),
)
SPLIT = Span(((2, 6), (17, 24)), "Intake", (("route", "a"), ("route", "b")))


def write(name, *readings):
    return format_named(name).write("ana", readings)


@pytest.mark.parametrize("name", NAMES)
def test_plain_spans_come_back(name, imported):
    well = Document("well", "All well.")
    stored = imported(dict(write(name, (NOTE, Reading(PLAIN)), (well, Reading())).files))
    assert list(stored.layers.values()) == [{"007": Reading(PLAIN), "well": Reading()}]
    assert name == "conll" or stored.documents["007"].text == TEXT


@pytest.mark.parametrize("name", ["webanno-tsv", "bioc", "gate"])
def test_overlaps_attributes_and_notes_come_back(name, imported):
    written = write(name, (NOTE, Reading(RICH)))
    stored = imported(dict(written.files))
    assert list(stored.layers.values()) == [{"007": Reading(RICH)}]
    holds_fields = name != "webanno-tsv"
    assert stored.documents["007"].fields.get("ward") == ("B2" if holds_fields else None)
    assert written.changes == ({} if holds_fields else {"document fields dropped": 1})


FRAGMENTS = "discontinuous spans, written as a span for each fragment"
VALUES = "attributes of several values, joined by “; ”"


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("bioc", {VALUES: 1}),
        ("gate", {FRAGMENTS: 1, VALUES: 2}),
        ("webanno-tsv", {FRAGMENTS: 1, VALUES: 2, "document fields dropped": 1}),
        (
            "conll",
            {
                FRAGMENTS: 1,
                "attributes dropped": 2,
                "document fields dropped": 1,
                "texts whose white space reads back otherwise": 1,
            },
        ),
    ],
)
def test_what_is_changed_is_counted_apart_from_what_is_left_out(name, changes):
    reading = Reading(tuple(sorted((*RICH, SPLIT))), as_labels(["normal"]))
    written = write(name, (NOTE, reading))
    assert written.changes == changes
    assert written.spans_left_out == ({"spans that overlap another": 3} if name == "conll" else {})
    assert list(written.others_left_out.values()) == ([] if name in ("bioc", "gate") else [1])


@pytest.mark.parametrize("name", ["webanno-tsv", "bioc", "gate"])
def test_attributes_never_take_the_concepts_place(name, imported):
    names = ("annotator", "comment", "label", "type", "value")
    marked = span("mg", "Unit", attributes=tuple((attribute, "x") for attribute in names))
    written = write(name, (NOTE, Reading((marked,))))
    (layer,) = imported(dict(written.files)).layers.values()
    (back,) = layer["007"].spans
    assert (back.concept, len(back.attributes), back.note) == ("Unit", len(names), "")
    assert written.changes["attributes renamed"]


@pytest.mark.parametrize("name", ["webanno-tsv", "gate"])
def test_file_names_are_safe_and_distinct(name, imported):
    ids = ["../up", "a/b", "a_b", "A_B", "CON", "nul.txt", ".hidden", "x" * 300, "a", "a.txt"]
    ids += ["readme", "b.zip"]
    written = write(name, *((Document(key, f"Text {i}."), Reading()) for i, key in enumerate(ids)))
    assert len({path.casefold() for path in written.files}) == len(ids)
    for path in written.files:
        assert re.fullmatch(r"(?!(con|nul)\.)\w[\w.-]{1,250}", path, re.I)
    stored = imported(dict(written.files))
    assert stored.document_count == len(ids)
    assert name != "gate" or set(stored.documents) == set(ids)


def test_the_bioc_library_reads_our_bioc():
    spans = (*RICH, SPLIT)
    (content,) = write("bioc", (NOTE, Reading(spans))).files.values()
    (document,) = biocxml.loads(content.decode()).documents
    (passage,) = document.passages
    assert (document.id, document.infons, passage.text) == ("007", NOTE.fields, TEXT)
    assert [
        (tuple((at.offset, at.end) for at in entry.locations), entry.infons["type"])
        for entry in passage.annotations
    ] == [mark.mention for mark in spans]


def test_gatenlp_reads_our_gate_xml(folder):
    path = folder(write("gate", (NOTE, Reading(RICH))).files) / "007.xml"
    document = GateDocument.load(str(path), fmt="gatexml")
    assert (document.text, document.features["ward"]) == (TEXT, "B2")
    theirs = sorted(document.annset("ana"), key=lambda mark: mark.id)
    assert [(((a.start, a.end),), a.type) for a in theirs] == [mark.mention for mark in RICH]
    assert theirs[0].features.to_dict() == {"route": "by <mouth>; 1|2", "comment": "Two\nlines"}


@st.composite
def readings(draw):
    text = "x" + draw(st.text('ab1é😀\u0301痛#O-_*|[]\\<&"\u2028\xa0 \t\r\n', max_size=25))
    visible = [i for i, character in enumerate(text) if not character.isspace()]
    edges = sorted(draw(st.sets(st.sampled_from(visible), max_size=6)))
    concept = st.text("tn1é-_*|[]\\;>", min_size=1, max_size=4)
    pairs = zip(edges[::2], edges[1::2], strict=False)
    spans = tuple(Span(((first, last + 1),), draw(concept)) for first, last in pairs)
    return Document("d", text), Reading(spans)


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(written=readings())
def test_awkward_texts_and_concepts_come_back(name, written, imported):
    stored = imported(dict(write(name, written).files))
    ((document, reading),) = next(iter(stored.layers.values())).items()
    assert reading == written[1]
    assert stored.documents[document].text.split() == written[0].text.split()
