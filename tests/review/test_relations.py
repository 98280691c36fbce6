"""Relations follow their ends, and are asked about only where they still differ."""

from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doubleread import DoublereadError
from doubleread.corpus.decisions import Action, Decision
from doubleread.corpus.model import Document, Event, Reading, Relation, spans_in
from doubleread.disputes import dispute_id, find_differences
from doubleread.review.document import ReviewedDocument
from doubleread.values import replace
from doubleread.workflows.review import outbox
from doubleread.workflows.review.queue import Part
from doubleread.workflows.review.widget_data import Sitting, serve
from tests.review.conftest import TEXT, gold_readings
from tests.strategies import readings

DRUG, MILD_FEVER, FEVER, COUGH = "DRUG 0 7", "SIGN 12 22", "SIGN 17 22", "SIGN 31 36"


def write_brat(folder, coder, spans, *rest):
    """The spans are T1, T2 and so on, and `rest` are further lines."""
    (folder / coder).mkdir(exist_ok=True)
    (folder / coder / "d.txt").write_text(TEXT)
    quoted = (f"{span}\t{TEXT[slice(*map(int, span.split()[1:]))]}" for span in spans)
    lines = [*(f"T{i}\t{span}" for i, span in enumerate(quoted, 1)), *rest]
    (folder / coder / "d.ann").write_text("\n".join(lines) + "\n")
    return folder / coder


@pytest.fixture
def coded(project, tmp_path):
    def load(**coders):
        project.import_files(*(write_brat(tmp_path, name, *own) for name, own in coders.items()))
        return project

    return load


def treats(number, target, kind="treats"):
    return f"R{number}\t{kind} Arg1:T1 Arg2:T{target}"


def open_disputes(project):
    return dict(project.disputes().query("status == 'open'")[["kind", "id"]].values)


def gold(project):
    reading = gold_readings(project).get("d")
    return reading and [
        (link.source.text_in(TEXT), link.type, link.target.text_in(TEXT))
        for link in sorted(reading.links)
    ]


def test_a_relation_follows_a_boundary_and_is_never_asked_about(coded):
    project = coded(ana=([DRUG, FEVER], treats(1, 2)), ben=([DRUG, MILD_FEVER], treats(1, 2)))
    assert project.review.progress()["open"] == 1
    key = open_disputes(project)["boundary"]
    project.review.decide(key, spans=[(8, 22, "SIGN")], reviewer="Kim")
    assert gold(project) == [("aspirin", "treats", "for mild fever")]
    project.review.decide(key, spans=[], reviewer="Kim")
    assert gold(project) == []
    assert (project.review.progress()["settled"], project.check()) == (1, [])


def test_a_relation_is_asked_about_once_its_ends_are_settled(coded):
    project = coded(
        ana=([DRUG, FEVER], treats(1, 2)), ben=([DRUG, MILD_FEVER], treats(1, 2, "causes"))
    )
    ((kind, boundary),) = open_disputes(project).items()
    project.review.decide(boundary, take="ben", reviewer="Kim")
    assert (kind, gold(project), project.review.progress()["open"]) == ("boundary", None, 1)
    relation = open_disputes(project)["relation"]
    project.review.decide(relation, take="ana", reviewer="Lee")
    assert gold(project) == [("aspirin", "treats", "mild fever")]

    project.review.undo(reviewer="Kim")
    assert (list(open_disputes(project)), gold(project)) == (["boundary"], None)
    with pytest.raises(DoublereadError, match="no dispute"):
        project.review.decide(relation, take="ben", reviewer="Lee")
    project.review.decide(boundary, take="ana", reviewer="Kim")
    assert gold(project) == [("aspirin", "treats", "fever")]
    project.rename_concept("SIGN", "DRUG", merge=True)
    assert (gold(project), project.check()) == ([("aspirin", "treats", "fever")], [])


def test_a_relation_can_be_reversed_retyped_and_added(coded):
    project = coded(ana=([DRUG, FEVER, COUGH], treats(1, 2)), ben=([DRUG, FEVER, COUGH],))
    ((key, options),) = project.disputes()[["id", "options"]].values
    (link,) = options["ana"]
    turned = {"source": link["target"], "type": "needs", "target": link["source"]}
    project.review.decide(key, spans=[turned], reviewer="Kim")
    project.review.add_relation("d", (0, 7, "DRUG"), "causes", (31, 36, "SIGN"), reviewer="Kim")
    assert gold(project) == [("aspirin", "causes", "cough"), ("fever", "needs", "aspirin")]
    with pytest.raises(DoublereadError, match="agreed or settled"):
        project.review.add_relation("d", (0, 7, "DRUG"), "x", (23, 26, "SIGN"), reviewer="Kim")
    project.review.remove_span("d", (31, 36, "SIGN"), reviewer="Kim")
    assert gold(project) == [("fever", "needs", "aspirin")]
    project.rename_concept("DRUG", None)
    assert gold(project) == []


ASPIRIN, SIGN_FEVER, SIGN_COUGH = (0, 7, "DRUG"), (17, 22, "SIGN"), (31, 36, "SIGN")


@pytest.fixture
def lone_relation(coded):
    """All spans are agreed, and Ana alone says that the drug treats the fever."""
    return coded(ana=([DRUG, FEVER, COUGH], treats(1, 2)), ben=([DRUG, FEVER, COUGH],))


def test_a_redirected_relation_outlasts_its_old_end(lone_relation):
    project = lone_relation
    redirected = {"source": ASPIRIN, "type": "treats", "target": SIGN_COUGH}
    project.review.decide(project.disputes().id[0], spans=[redirected], reviewer="Kim")
    project.review.remove_span("d", SIGN_FEVER, reviewer="Kim")
    assert (gold(project), project.check()) == ([("aspirin", "treats", "cough")], [])


def test_dropping_a_relation_drops_it_though_it_was_added_before(lone_relation):
    project = lone_relation
    project.review.add_relation("d", ASPIRIN, "treats", SIGN_FEVER, reviewer="Kim")
    project.review.decide(project.disputes().id[0], spans=[], reviewer="Kim")
    assert gold(project) == []
    with pytest.raises(DoublereadError, match="from one span to another"):
        project.review.add_relation("d", ASPIRIN, "treats", ASPIRIN, reviewer="Kim")


def test_agreed_and_added_relations_can_be_removed(coded):
    project = coded(**dict.fromkeys(("ana", "ben"), ([DRUG, FEVER, COUGH], treats(1, 2))))
    project.review.add_relation("d", ASPIRIN, "causes", SIGN_COUGH, reviewer="Kim")
    project.review.remove_relation("d", ASPIRIN, "treats", SIGN_FEVER, reviewer="Kim")
    assert gold(project) == [("aspirin", "causes", "cough")]
    project.review.remove_relation("d", ASPIRIN, "causes", SIGN_COUGH, reviewer="Kim")
    assert gold(project) == []


@pytest.mark.parametrize("tokens", ["aa", "ab"], ids=["sent again", "clicked again"])
def test_adding_or_removing_a_relation_twice_is_as_once(coded, tokens):
    project = coded(**dict.fromkeys(("ana", "ben"), ([DRUG, FEVER, COUGH], treats(1, 2))))
    sitting = Sitting("Kim", Part(document="d"))

    def links():
        return serve(project.path, sitting)["documents"]["d"]["links"]

    def twice(name, kind, **answer):
        event = {"kind": kind, "client": "tab", "answers": [{"document": "d", **answer}]}
        for token in tokens:
            receipts = outbox.receive(project.path, "Kim", [event | {"token": name + token}])
            assert receipts == {name + token: ""}

    (agreed,) = links()
    twice("add", "add", place=None, seen=None, result=[agreed["link"] | {"type": "causes"}])
    assert gold(project) == [("aspirin", "causes", "fever"), ("aspirin", "treats", "fever")]
    for shown in links():
        twice(shown["place"], "remove", place=shown["place"], seen=shown["seen"], result=[])
    assert (gold(project), links(), project.check()) == ([], [], [])
    history = project.review.history()
    assert list(history.status) == ["settled"] * 3 * len(set(tokens))
    assert set(history.words) == {"aspirin for mild fever"}


def test_adding_an_added_relation_that_another_removed_is_a_clash(lone_relation):
    review, link = lone_relation.review, ("d", ASPIRIN, "causes", SIGN_COUGH)
    review.add_relation(*link, reviewer="Kim")
    review.remove_relation(*link, reviewer="Lee", overrule=True)
    with pytest.raises(DoublereadError, match="Lee answered differently"):
        review.add_relation(*link, reviewer="Kim")


def test_an_added_relation_follows_a_correction_but_no_neighbour_of_a_removed_end(coded):
    project = coded(ana=([DRUG, MILD_FEVER],), ben=([DRUG, MILD_FEVER],))
    project.review.add_relation("d", ASPIRIN, "treats", (12, 22, "SIGN"), reviewer="Kim")
    coded(ana=([DRUG, FEVER],), ben=([DRUG, FEVER],))
    project.review.add_span("d", (12, 19, "SIGN"), reviewer="Kim")
    project.review.add_relation("d", ASPIRIN, "causes", (12, 19, "SIGN"), reviewer="Kim")
    project.review.remove_span("d", (12, 19, "SIGN"), reviewer="Kim")
    assert gold(project) == [("aspirin", "treats", "fever")]


def test_a_relation_does_not_pass_to_the_twin_of_its_removed_end(coded):
    twins = [DRUG, FEVER, FEVER], "A1\tside T2 left", "A2\tside T3 right", treats(1, 2)
    project = coded(ana=twins, ben=twins)
    left = {"start": 17, "end": 22, "concept": "SIGN", "attributes": {"side": "left"}}
    project.review.remove_span("d", left, reviewer="Kim")
    assert (gold(project), len(gold_readings(project)["d"].spans)) == ([], 2)


def test_a_relation_follows_a_snapped_end(coded, tmp_path):
    project = coded(ana=([DRUG, MILD_FEVER], treats(1, 2)))
    (tmp_path / "lexicon.csv").write_text("concept,term\nSIGN,fever\n")
    project.labelling.add_lexicons(tmp_path / "lexicon.csv")
    project.labelling.snap("ana")
    project.export(tmp_path / "out", layer="ana snapped", format="brat")
    lines = (tmp_path / "out" / "d.ann").read_text().splitlines()
    assert lines[1:] == ["T2\tSIGN 17 22\tfever", "R1\ttreats Arg1:T1 Arg2:T2"]


def test_one_rule_settles_spans_and_then_relations_and_keeps_an_events_grouping(coded):
    project = coded(
        ana=([DRUG, FEVER, COUGH], "E1\tDRUG:T1 Reason:T2 Reason2:T3"),
        ben=([DRUG, MILD_FEVER], "E1\tDRUG:T1 Reason:T2"),
    )
    merged = project.review.merge("prefer", coder="ana", reviewer="Kim")
    assert list(merged.kind) == ["boundary", "one-only", "relation"]
    (event,) = gold_readings(project)["d"].events
    assert [(role, span.text_in(TEXT)) for role, span in event.arguments] == [
        ("Reason", "fever"),
        ("Reason2", "cough"),
    ]
    assert project.review.undo(reviewer="Kim") == 3
    project.review.merge("prefer", coder="ana", reviewer="Kim", kinds=["boundary", "one-only"])
    project.review.decide(open_disputes(project)["relation"], spans=[], reviewer="Kim")
    (event,) = gold_readings(project)["d"].events
    assert [role for role, _ in event.arguments] == ["Reason"]


def test_spans_of_one_extent_stay_apart(shared, project):
    project.import_files(*sorted((shared / "faults" / "same-extent").iterdir()))
    ((key, options),) = project.disputes()[["id", "options"]].values
    assert [len(own) for own in options.values()] == [2, 2]
    assert project.review.merge("union", reviewer="Kim").spans.isna().all()
    project.review.decide(key, take="ana", reviewer="Kim")
    assert [dict(span.attributes) for span in gold_readings(project)["n"].spans] == [
        {"Code": "fever", "Status": "absent"},
        {"Code": "pain", "Status": "present"},
    ]


def test_a_settled_code_keeps_its_name(shared, project):
    project.import_files(*sorted((shared / "faults" / "codes").iterdir()))
    project.review.decide(project.disputes().id[0], take="ben", reviewer="Kim")
    ((_, value, name),) = (
        (c.attribute, c.value, c.name) for c in gold_readings(project)["n1"].codes
    )
    assert (value.endswith("C0424755"), name) == (True, "Fever symptoms")


@st.composite
def linked_readings(draw):
    """Each coder's spans, with relations and an event among them."""
    linked = {}
    for coder, marked in draw(readings(("ana", "ben", "cy"))).items():
        spans = sorted(set(marked))
        pairs = [(a, b) for a in spans for b in spans if a != b]
        chosen = draw(st.lists(st.sampled_from(pairs), max_size=4)) if pairs else []
        relations = {Relation(a, draw(st.sampled_from("rs")), b) for a, b in chosen[1:]}
        events = tuple(Event(a, (("Theme", b),)) for a, b in chosen[:1])
        linked[coder] = Reading(tuple(spans), (), tuple(sorted(relations)), events)
    return linked


def settled(read, choose):
    """The gold standard when each dispute gets the result that `choose` gives."""
    differences, keys = (
        find_differences({c: r.spans for c, r in read.items()}),
        {c: c for c in "XYZ"},
    )
    disputes = {dispute_id(dispute, "d", keys): dispute for dispute in differences.disputes}
    numbers = count(1)

    def decided(asked):
        action = Action("Kim", "take", "")
        return [
            Decision(1, key, dispute.options, choose(dispute), "settled", action, pk=next(numbers))
            for key, dispute in asked.items()
        ]

    view = ReviewedDocument(
        Document("d", ""), read, differences.agreed, disputes, {}, (), "d", keys, ()
    )
    view = view.assuming(decided(disputes))
    view = replace(view, other_decisions=decided(view.beyond.disputes))
    assert view.is_settled
    return view.result()


@given(linked_readings())
def test_always_taking_one_coders_side_gives_that_coders_spans_and_links(read):
    result = settled(read, lambda dispute: dispute.options["ana"])
    assert (result.spans, result.links) == (read["ana"].spans, read["ana"].links)


@given(linked_readings(), st.randoms())
def test_whatever_is_decided_no_end_dangles(read, dice):
    result = settled(read, lambda dispute: dice.choice([(), *dispute.options.values()]))
    ends = {*spans_in(result.links), *(event.trigger for event in result.events)}
    assert ends <= set(result.spans)


@pytest.mark.parametrize("kept", [True, False])
def test_a_settled_clash_over_an_added_relation_goes_with_its_end(coded, kept):
    project = coded(**dict.fromkeys(("ana", "ben"), ([DRUG, FEVER, COUGH],)))
    review, link = project.review, ("d", ASPIRIN, "causes", SIGN_COUGH)
    review.add_relation(*link, reviewer="Kim")
    with pytest.raises(DoublereadError, match="Kim answered differently"):
        review.remove_relation(*link, reviewer="Lee")
    tie_break = Sitting("Max", Part("tie-break"))
    (clash,) = serve(project.path, tie_break)["items"]
    result = clash["versions"][0]["result"] * kept
    answer = {"document": "d", "place": clash["id"], "seen": clash["seen"], "result": result}
    ruling = {"kind": "take", "client": "tab", "token": "ruling", "answers": [answer]}
    assert outbox.receive(project.path, "Max", [ruling]) == {"ruling": ""}
    assert gold(project) == [("aspirin", "causes", "cough")] * kept
    review.remove_span("d", SIGN_COUGH, reviewer="Max")
    assert (gold(project), review.progress()["tie_break"], project.check()) == ([], 0, [])
    assert serve(project.path, tie_break)["items"] == []


def test_half_of_a_character_is_refused_wherever_it_is_typed(lone_relation):
    review, half = lone_relation.review, "a\ud83d"
    span = {"start": 12, "end": 16, "concept": "SIGN", "attributes": {"side": half}}
    for add in (
        lambda: review.add_span("d", span, reviewer="Kim"),
        lambda: review.add_span("d", (12, 16, "SIGN"), reviewer="Kim", comment=half),
        lambda: review.add_relation("d", ASPIRIN, half, SIGN_COUGH, reviewer="Kim"),
    ):
        with pytest.raises(DoublereadError, match="half of a character"):
            add()
    assert review.history().empty
    review.add_span(np.str_("d"), (12, 16, "SIGN"), reviewer=np.str_("Zoë"))
    assert list(review.history().reviewer) == ["Zoë"]
