"""brat's own parsers, as the package bratiaa carries them, read our files and configuration."""

import codecs
import sys
from functools import partial

import pytest
from bratsubset import annotation, projectconfig
from bratsubset.message import Messager

from doubleread.corpus.model import Code, Document, Event, Reading, Relation
from tests.formats.exports.layers import TEXT, layer, span, written_to

pytestmark = pytest.mark.filterwarnings("ignore:codecs.open:DeprecationWarning")
SEPARATORS = [c for c in map(chr, range(sys.maxunicode + 1)) if len(f"a{c}b".splitlines()) == 2]


@pytest.fixture
def in_brat(tmp_path, monkeypatch):
    """The first document's annotations and the configuration, if brat complains of nothing."""
    # The server reads with codecs, which keeps CRLF and ends a line at any separator.
    monkeypatch.setattr(annotation, "open_textfile", partial(codecs.open, encoding="utf8"))

    def run(readings):
        written = written_to(tmp_path, "brat", readings)
        document = annotation.TextAnnotations(str(tmp_path / "007"), read_only=True)
        configuration = projectconfig.ProjectConfiguration(str(tmp_path))
        configuration.get_entity_types()
        if "visual.conf" in written.files:
            configuration.get_labels()
        assert (Messager.output_json({})["messages"], document.failed_lines) == ([], [])
        return document, configuration, written

    return run


def test_concepts_stay_apart_and_are_shown_by_their_own_names(in_brat):
    names = ["Body part", "Body_part", "Body/part", "Körper", "痛", "熱", "-", "#1", "!x", "<a>|b"]
    document, configuration, written = in_brat(layer(*(span("pain", name) for name in names)))
    types = [entity.type for entity in document.get_entities()]
    assert sorted(types) == sorted(configuration.get_entity_types())
    assert len(set(types)) == len(names)
    shown = {configuration.preferred_display_form(name): name for name in types}
    assert (shown["Körper"], shown["Body part"], shown["Body_part"]) == (
        "Korper",
        "Body_part-2",
        "Body_part",
    )
    assert {"痛", "熱", "Body/part"} < shown.keys()
    assert written.changes["spans whose concept is renamed"] == len(names) - 1


def test_every_attribute_and_value_is_declared(in_brat):
    doses = ["1,5 mg", "1|5 mg", "1_5_mg", "<5", ">10", "a:b", "true", "two\nlines"]
    attributes = (*(("dose, daily", dose) for dose in doses), ("négated", "true"))
    document, configuration, _ = in_brat(layer(span("Aspirin", "Drug", attributes=attributes)))
    given = [(attribute.type, attribute.value) for attribute in document.get_attributes()]
    declared = {
        node.storage_form(): node.arguments.get("Value", [True])
        for node in configuration.get_attribute_type_hierarchy()
    }
    assert len(set(given)) == len(attributes)
    assert set(given) == {(name, value) for name, values in declared.items() for value in values}
    assert {("negated", True), ("dose__daily", "lt5"), ("dose__daily", ">10")} < set(given)


@pytest.mark.parametrize("separator", [*SEPARATORS, "\r\n"])
def test_a_span_across_any_line_separator_is_kept(separator, in_brat):
    text = f"No dry{separator}cough today"
    marked = span(f"dry{separator}cough", "Sign", text, note=f"Ask{separator}Ben")
    document, _, written = in_brat(layer(marked, text=text))
    (entity,) = document.get_entities()
    assert [text[start:end] for start, end in entity.spans] == ["dry", "cough"]
    assert [note.tail.strip() for note in document.get_oneline_comments()] == ["Ask", "Ben"]
    assert ("cuts in a span at a form feed or the like" in written.changes) == (
        "\n" not in separator
    )


def test_events_relations_and_codes_are_read_and_declared(in_brat):
    drug = span("Aspirin", "Drug", attributes=(("Reference", "RxNorm:1191"), ("id", "D1")))
    pain, dose = span("pain", "Sign", attributes=(("Negated", "true"),)), span("5 mg", "Dose")
    reading = Reading(
        (pain, drug, dose),
        relations=(Relation(pain, "treated by", drug, (("sure", "no"),)),),
        events=(Event(pain), Event(drug, (("Daily dose", dose), ("Reason2", pain)))),
        codes=(Code("Reference", "RxNorm:1191", "aspirin"), Code("id", "D1")),
    )
    document, configuration, _ = in_brat([(Document("007", TEXT), reading)])
    assert [(e.id, e.type, e.args) for e in document.get_events()] == [
        ("E1", "Sign", []),
        ("E2", "Drug", [("Daily_dose", "T3"), ("Reason2", "E1")]),
    ]
    assert [(r.type, r.arg1, r.arg2) for r in document.get_relations()] == [
        ("treated_by", "E1", "E2")
    ]
    (code,) = document.get_normalizations()
    assert (code.target, code.refdb, code.refid, code.reftext) == (
        "E2",
        "RxNorm",
        "1191",
        "aspirin",
    )
    assert sorted(configuration.get_event_types()) == ["Drug", "Sign"]
    assert configuration.relation_types_from_to("Sign", "Drug") == ["treated_by"]
    assert "Daily_dose" in configuration.arc_types_from_to("Drug", "Dose")
    assert "Negated" in configuration.attributes_for("Sign")


def test_fragments_and_overlaps_are_kept_and_allowed(in_brat):
    spans = [span("Left knee…pain", "Sign"), span("knee and hip", "Site"), span("5 mg", "Dose")]
    document, configuration, _ = in_brat(layer(*spans))
    assert [([TEXT[s:e] for s, e in t.spans], t.type) for t in document.get_entities()] == [
        (["Left knee", "pain"], "Sign"),
        (["knee and hip"], "Site"),
        (["5 mg"], "Dose"),
    ]
    assert configuration.spans_can_cross("Sign", "Site")
