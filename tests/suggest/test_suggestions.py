"""Suggestions and likely errors in a project: the library, the commands and the two queues."""

import json
from itertools import combinations, count

import pytest

from doubleread import DoublereadError
from doubleread.corpus.suggestions import Suggestion
from doubleread.report.suggestions import is_clear
from doubleread.workflows.review import outbox, widget_data
from doubleread.workflows.review.queue import Part
from doubleread.workflows.review.widget_data import Sitting
from doubleread.workflows.suggest import suggestions, suspects
from tests.review import conftest
from tests.suggest.notes import clean, note, slipped

adjudicated, tokens = conftest.adjudicated, count()


@pytest.fixture
def disputed(project, jsonl):
    project.import_files(jsonl("Anastasia", clean()), jsonl("Benedict", slipped()[0]))
    return project


@pytest.fixture
def lone(project, jsonl):
    project.import_files(jsonl("Benedict", slipped()[0]))
    project.review.suspects()
    return project


def disputes(project, **how):
    return widget_data.serve(project.path, Sitting("Kim", Part(), **how))["items"]


def errors(project, reviewer="Kim", status="open"):
    sitting = Sitting(reviewer, Part(status), errors=True)
    return suspects.serve(project.path, sitting)["items"]


def answer(project, item, kind, spans=(), reviewer="Kim"):
    """As the widget sends it. Returns the event's token."""
    given = {
        "document": item["document"],
        "place": item["id"],
        "result": spans,
        "seen": item["seen"],
    }
    if item.get("suspect", {}).get("problem") == "missed":
        given["proposed"] = item["versions"][0]["result"][0]
    event = {"kind": kind, "token": str(next(tokens)), "answers": [given], "shown": True}
    assert outbox.receive(project.path, reviewer, [event]) == {event["token"]: ""}
    return event["token"]


def correct_all(project):
    while items := errors(project):
        for item in items:
            spurious = item["suspect"]["problem"] == "spurious"
            answer(project, item, "edit", [] if spurious else item["versions"][-1]["result"])


def labels(notes):
    return {key: sorted(spans) for key, (_, spans) in notes.items()}


def test_suggestions_decide_nothing_and_follow_the_decisions(disputed):
    sides = disputed.review.suggestions()
    assert list(sides.id) == list(disputed.disputes().id)
    assert list(sides.coders) == [["Anastasia"]] * 4
    assert disputed.review.history().empty

    disputed.review.decide(sides.id[0], take="Anastasia", reviewer="Kim")
    disputed.review.merge("prefer", coder="Benedict", reviewer="Kim")
    assert suggestions.state(disputed.path, "suggestion").decided_since == 1
    later = disputed.review.suggestions()
    assert (later.decisions[0], later.decisions.max()) == (0, 1)  # nor are a rule's learned from
    assert not disputed.review.history().suggestion_shown.any()


def test_advice_goes_stale_only_with_what_the_models_learn_from(disputed, jsonl):
    def fresh():
        kinds = ("suggestion", "suspect")
        (same,) = {suggestions.state(disputed.path, kind).same_readings for kind in kinds}
        return same

    disputed.review.choose_coders(["Anastasia", "Benedict"])
    disputed.review.decide(disputed.disputes().id[0], take="Anastasia", reviewer="Kim")
    disputed.review.suggestions()
    disputed.review.suspects()
    disputed.labelling.add_lexicons()
    assert fresh()
    disputed.import_files(jsonl("Cleo", {"n00": (note(0)[0], [[0, 2, "ODD"]])}))
    disputed.rename_concept("ODD", "RARE")
    disputed.rename_layer("Benedict", "Ben")
    assert fresh()

    disputed.rename_concept("DRUG", "MEDICINE")
    assert not fresh()
    disputed.rename_concept("MEDICINE", "DRUG")
    assert fresh()
    disputed.select(exclude="n01")
    assert not fresh()
    disputed.select(include="n01")
    assert fresh()
    disputed.import_files(jsonl("Anastasia", {"n09": (note(9)[0], [note(9)[1]])}))
    assert not fresh()
    disputed.undo_import()
    assert fresh()


@pytest.mark.parametrize(
    ("confidence", "sides", "clear"),
    [(0.5, 2, False), (0.52, 2, False), (0.55, 2, True), (0.5, 3, True)],
)
def test_a_toss_up_between_two_is_no_favourite(confidence, sides, clear):
    assert is_clear(Suggestion((), confidence, "", 0), sides) == clear


def test_a_likely_error_says_who_marked_it(project, jsonl):
    project.import_files(*(jsonl(coder, slipped()[0]) for coder in ("ana", "ben")))
    project.review.suspects()
    items = suspects.serve(project.path, Sitting("Kim", Part(document="n00"), errors=True))["items"]
    assert [item["kind"] for item in items] == ["neither coder marked it"]


def test_the_queue_has_suggestions_only_on_request_and_names_no_coder(disputed):
    assert not any("suggestion" in item for item in disputes(disputed, with_suggestions=True))
    suggested = disputed.review.suggestions().set_index("id").spans
    assert not any("suggestion" in item for item in disputes(disputed))
    items = disputes(disputed, with_suggestions=True)
    assert "Anastasia" not in json.dumps(items)
    assert "Benedict" not in json.dumps(items)
    for item in items:
        at = item["suggestion"]["version"]
        shown = [] if at is None else item["versions"][at]["result"]
        assert [(*span["fragments"][0], span["concept"]) for span in shown] == [
            tuple(span.values()) for span in suggested[item["id"]]
        ]
        assert "from no decisions" in item["suggestion"]["sure"]
    answer(disputed, items[0], "neither")
    assert list(disputed.review.history().suggestion_shown) == [True]


@pytest.mark.parametrize("order", ["surest", "least-sure"])
def test_the_queue_is_ordered_by_confidence_and_loses_no_newer_dispute(disputed, jsonl, order):
    confidence = disputed.review.suggestions().set_index("id").confidence
    assert confidence.nunique() == 4
    disputed.import_files(jsonl("Benedict", {"n09": (note(9)[0], [note(9)[1]])}))
    seen = []
    while items := disputes(disputed, order=order):
        seen.append(items[0]["id"])
        answer(disputed, items[0], "neither")
    assert seen[:4] == list(confidence.sort_values(ascending=order != "surest").index)
    assert len(seen) == 5


def test_a_lone_coder_s_corrections_reach_the_export_and_leave_the_layer(
    lone, adjudicated, tmp_path
):
    correct_all(lone)
    assert adjudicated(lone) == labels(clean())
    assert lone.review.suspects().empty
    assert len(lone.review.suspects("Benedict")) == 4
    assert lone.review.history().in_force.all()
    lone.export(out := tmp_path / "own.jsonl", layer="Benedict", format="jsonl")
    own = {line["id"]: line["label"] for line in map(json.loads, out.read_text().splitlines())}
    assert own == labels(slipped()[0])


def test_a_declined_span_is_on_record_and_can_be_undone(lone, adjudicated):
    item = suspects.serve(lone.path, Sitting("Kim", Part(document="n00"), errors=True))["items"][0]
    token = answer(lone, item, "neither")
    assert lone.review.history().words[0] == note(0)[0][slice(*note(0)[1][:2])]
    assert adjudicated(lone) == labels(slipped()[0])
    assert "n00" not in set(lone.review.suspects().document)
    outbox.receive(lone.path, "Kim", [{"kind": "undo", "token": "back", "undoes": token}])
    assert "n00" in set(lone.review.suspects().document)


def test_a_flag_outlasts_the_list_that_it_came_from(lone, jsonl, adjudicated):
    item = suspects.serve(lone.path, Sitting("Kim", Part(document="n00"), errors=True))["items"][0]
    answer(lone, item, "flag")
    lone.import_files(jsonl("Benedict", {"new": (note(99)[0], [])}))
    assert errors(lone) == []
    (flagged,) = errors(lone, "Lee", "tie-break")
    assert adjudicated(lone)["n00"] == [note(0)[2]]
    answer(lone, flagged, "take", flagged["versions"][0]["result"], "Lee")
    assert adjudicated(lone)["n00"] == list(note(0)[1:3])


def test_two_reviewers_get_different_errors(lone):
    kim, lee = ({item["id"] for item in errors(lone, name)} for name in ("Kim", "Lee"))
    assert kim
    assert lee
    assert not kim & lee


def test_corrections_hold_when_a_second_coder_arrives(lone, jsonl, adjudicated):
    correct_all(lone)
    lone.import_files(jsonl("Anastasia", dict(list(slipped()[0].items())[:2])))
    assert adjudicated(lone) == labels(clean(2))
    notices = lone.export(lone.path.with_suffix(".jsonl"), layer="adjudicated", format="jsonl")
    assert any("Left out: 2 documents" in notice for notice in notices)
    assert adjudicated(lone, single_coded=True) == labels(clean())


def test_the_commands_print_what_scripts_expect(cli, jsonl):
    notes, flags = slipped()
    files = jsonl("ana", clean()), jsonl("ben", notes)
    suspects = cli("suspects", *files, "--coder", "ben", "--json")
    keys = ("start", "end", "concept")
    assert {
        record["document"]: ([record[k] for k in keys], record["problem"]) for record in suspects
    } == flags
    assert [record["score"] for record in suspects] == sorted(
        (record["score"] for record in suspects), reverse=True
    )
    assert [record["coders"] for record in cli("suggestions", *files, "--json")] == [["ana"]] * 4


def test_an_unknown_layer_and_a_missing_second_coder_are_explained(lone):
    with pytest.raises(DoublereadError, match=r"no layer “Ben”\. Choose from: Benedict"):
        lone.review.suspects("Ben")
    with pytest.raises(DoublereadError, match="there are not two"):
        lone.review.suggestions()


def test_passages_that_cannot_be_learned_come_with_a_warning(project, shared):
    project.import_files(shared / "corpora" / "infolossqa")
    suspects = project.review.suspects(project.review.progress()["coders"][0])
    assert "could hardly learn" in suspects.attrs["notices"][-1]
    assert (suspects.score < 0.3).all()
    for _, flags in suspects.groupby("document"):
        assert all(
            a.end <= b.start or b.end <= a.start for a, b in combinations(flags.itertuples(), 2)
        )
