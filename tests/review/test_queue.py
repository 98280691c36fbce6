"""What the browser is served, and what becomes of the events that it sends."""

import json
import random
import shutil
from collections import Counter
from itertools import count

import pytest

from doubleread import Project
from doubleread.workflows.project import overview, workspace
from doubleread.workflows.review import outbox, own_actions, queue, widget_data
from doubleread.workflows.review.history import every_decision
from doubleread.workflows.review.queue import Part
from doubleread.workflows.review.widget_data import Sitting
from tests.review.conftest import TEXT

tokens = count()


@pytest.fixture
def many(project, jsonl):
    """Twelve documents. Coder Ana marks "fever" in each, and "rash" in the last three."""
    texts = {f"d{i:02}": f"{'a ' * i}fever or rash" for i in range(12)}
    ana = {k: (t, [[len(t) - 13, len(t) - 8, "SIGN"]]) for k, t in texts.items()}
    for text, spans in list(ana.values())[9:]:
        spans.append([len(text) - 4, len(text), "SKIN"])
    ben = {key: (text, []) for key, text in texts.items()}
    project.import_files(jsonl("coder Ana", ana), jsonl("coder Ben", ben))
    return project


def items(project, reviewer="Kim", part=None, **how):
    return widget_data.serve(project.path, Sitting(reviewer, part or Part(), **how))["items"]


def event(kind, item, spans=(), client="tab"):
    answer = {
        "document": item["document"],
        "place": item["id"],
        "result": spans,
        "seen": item["seen"],
    }
    return {"kind": kind, "token": str(next(tokens)), "client": client, "answers": [answer]}


def send(project, *events, reviewer="Kim"):
    return list(outbox.receive(project.path, reviewer, events).values())


def test_an_event_that_is_sent_twice_happens_once(many):
    dropped = event("neither", items(many)[0])
    undo = {"kind": "undo", "token": "back", "undoes": dropped["token"]}
    assert send(many, dropped) + send(many, dropped, undo) + send(many, dropped, undo) == [""] * 5
    assert list(many.review.history().action) == ["undo", "neither"]


def test_an_answer_to_a_dispute_that_has_changed_is_refused_for_good(many, jsonl):
    stale = event("neither", items(many)[0])
    many.import_files(jsonl("coder Ana", {"d00": ("fever or rash", [[0, 8, "SIGN"]])}))
    (refusal,) = send(many, stale)
    assert refusal.startswith("Not saved")
    many.import_files(jsonl("coder Ana", {"d00": ("fever or rash", [[0, 5, "SIGN"]])}))
    assert send(many, stale) == [refusal]
    assert many.review.history().empty


def test_reviewers_who_work_at_once_get_different_documents(many):
    first, second = ({item["document"] for item in items(many, name)} for name in ("Kim", "Lee"))
    assert first
    assert second
    assert first.isdisjoint(second)
    assert items(many, "Max") == []
    assert items(many, "Max", shared=True)[0]["document"] == "d00"


def test_the_queue_resumes_after_what_was_decided_or_skipped(many):
    first, second, third, *_ = items(many)
    send(many, event("neither", first), event("skip", second))
    assert items(many)[0]["id"] == third["id"]
    rest = [key for key in many.disputes().id if key not in (first["id"], second["id"])]
    many.review.decide(rest, reviewer="Lee", spans=[])
    assert [item["id"] for item in items(many)] == [second["id"]]


def test_the_largest_group_comes_first_and_is_one_action(many):
    first, second = items(many, order="groups")
    assert (first["alike"], second["alike"]) == (12, 3)
    sitting = Sitting("Kim", Part())
    members = widget_data.group_members(many.path, sitting, second["id"])["members"]
    assert [member["words"][1] for member in members] == ["rash"] * 3


@pytest.mark.parametrize("concepts", [(), ("SKIN",)])
def test_groups_are_ranked_by_what_is_still_open_in_them(project, jsonl, monkeypatch, concepts):
    """Twenty words, each disputed in a different number of documents. Most are then decided."""
    dice = random.Random(0)
    ana = {
        f"{word}-{copy}": (f"word{word} {copy}", [[0, len(f"word{word}"), concept]])
        for word, concept in enumerate(["SIGN", "SKIN"] * 10)
        for copy in range(word + 1)
    }
    ben = {key: (text, []) for key, (text, _) in ana.items()}
    project.import_files(jsonl("coder Ana", ana), jsonl("coder Ben", ben))
    disputes = project.disputes()
    words = disputes.document.str.split("-").str[0].astype(int)
    decided = [dice.random() < (0.9 if word > 12 else 0.1) for word in words]
    project.review.decide(disputes.id[decided], spans=[], reviewer="Kim")
    waiting = Counter(
        word
        for word, done in zip(words, decided, strict=True)
        if not done and (word % 2 or not concepts)
    )
    monkeypatch.setattr(queue, "AHEAD", 2)
    served = items(project, part=Part(concepts=concepts), order="groups")
    sizes = [waiting[int(item["document"].split("-")[0])] for item in served]
    assert sizes == sorted(waiting.values(), reverse=True)[:2]


def test_how_a_phrase_fared_elsewhere(many):
    first, second, third, *_ = items(many)
    send(many, event("take", first, first["versions"][0]["result"]), event("neither", second))
    (row,) = next(item for item in items(many) if item["id"] == third["id"])["elsewhere"]
    assert row == {
        "words": "fever",
        "concept": "SIGN",
        "agreed": 0,
        "kept": 1,
        "dropped": 1,
        "open": 9,
    }


def test_a_blind_reviewer_is_sent_no_coders_name(many):
    many.review.merge("prefer", coder="coder Ana", reviewer="Lee", concepts="SIGN")
    served = {
        blind: json.dumps(widget_data.serve(many.path, Sitting("Kim", Part("all"), blind)))
        for blind in (True, False)
    }
    assert "coder Ana" in served[False]
    assert "Ana" not in served[True]
    assert "Ben" not in served[True]


def test_a_reopened_dispute_shows_its_history(many, jsonl):
    send(many, event("neither", items(many)[0]) | {"comment": "not a sign here"})
    many.import_files(jsonl("coder Ana", {"d00": ("fever or rash", [[0, 8, "SIGN"]])}))
    (past,) = items(many)[0]["history"]
    assert (past["comment"], past["same_options"]) == ("not a sign here", False)


def test_a_clash_over_an_agreed_span_reaches_the_tie_break_list(pair, adjudicated):
    served = widget_data.serve(pair.path, Sitting("Kim", Part(document="d2")))
    (mark,) = served["documents"]["d2"]["marks"]
    item = {"document": "d2", "id": mark["place"], "seen": None}
    send(pair, event("remove", item))
    (told,) = send(pair, event("edit", item, [mark | {"concept": "SIGN"}], "other"), reviewer="Lee")
    assert "tie-break" in told
    assert (queue.tally(pair.path, Part()).tie_break, adjudicated(pair)) == (1, {})
    (clash,) = items(pair, "Pat", Part("tie-break"))
    send(pair, event("take", clash, clash["versions"][0]["result"], "third"), reviewer="Pat")
    assert adjudicated(pair) == {"d2": [[0, 7, "DRUG"]]}


def test_a_flagged_span_clash_is_served_until_the_span_is_gone(pair, jsonl):
    pair.review.remove_span("d2", (0, 7, "DRUG"), reviewer="Kim")
    place = pair.review.history().place[0]
    drawn = {"fragments": [[0, 11]], "concept": "DRUG", "attributes": []}
    send(
        pair, event("edit", {"document": "d2", "id": place, "seen": None}, [drawn]), reviewer="Lee"
    )
    send(pair, event("flag", items(pair, "Pat", Part("tie-break"))[0], client="b"), reviewer="Pat")
    (flagged,) = items(pair, "Max", Part("tie-break"))
    assert len(flagged["versions"]) == 2
    pair.import_files(*(jsonl(coder, {"d2": (TEXT, [])}) for coder in ("ana", "ben")))
    assert (items(pair, "Max", Part("tie-break")), pair.review.progress()["tie_break"]) == ([], 0)


def test_adding_and_removing_beside_a_changed_span(pair, adjudicated):
    (mark,) = widget_data.serve(pair.path, Sitting("Kim", Part(document="d2")))["documents"]["d2"][
        "marks"
    ]
    item = {"document": "d2", "id": mark["place"], "seen": None}
    send(
        pair,
        event("edit", item, [mark | {"concept": "SIGN"}]),
        event("add", item | {"id": None}, [mark]),
    )
    assert adjudicated(pair)["d2"] == [[0, 7, "DRUG"], [0, 7, "SIGN"]]
    pair.review.remove_span("d2", (0, 7, "SIGN"), reviewer="Kim")
    assert adjudicated(pair)["d2"] == [[0, 7, "DRUG"]]


def test_an_undone_merge_rule_tells_a_blind_reviewer_nothing(many):
    before = items(many)
    many.review.merge("prefer", coder="coder Ana", reviewer="Lee")
    many.review.undo(reviewer="Lee")
    assert items(many) == before
    assert len(items(many, blind=False)[0]["history"]) == 2


@pytest.mark.parametrize("case", ["take", "add", "clash", "overrule", "skip"])
def test_an_undo_that_began_a_word_is_put_right(many, case):
    item = items(many)[0]
    spans = item["versions"][0]["result"]
    if case in ("clash", "overrule"):
        send(many, event("neither", item, client="other"), reviewer="Lee")
        (item,) = items(many, part=Part("all", dispute=item["id"]))
        assert item["theirs"] == {"by": ["Lee"], "result": []}
    if case == "add":
        item, spans = item | {"id": None}, [spans[0] | {"fragments": [[9, 13]]}]
    first = event(case if case in ("add", "skip") else "take", item, spans) | {"comment": "why"}
    first["answers"][0]["overrule"] = case == "overrule"
    send(many, first)

    def standing():
        kept = ["place", "reviewer", "action", "status", "result", "comment"]
        return many.review.history().query("in_force")[kept].values.tolist()

    before = standing()
    assert [row[3] for row in before] == {"skip": [], "clash": ["clash"]}.get(case, ["settled"])
    undo = {"kind": "undo", "token": "u", "undoes": first["token"]}
    redo = {"kind": "redo", "token": "r", "redoes": first["token"]}
    assert not any(told.startswith("Not") for told in send(many, undo, redo, redo))
    assert standing() == before
    assert send(many, undo | {"token": "again", "undoes": "r"}) == [""]


def test_the_trail_has_a_reviewers_own_answers_in_words(many):
    first, second, third, *_ = items(many)
    kept, dropped = event("take", first, first["versions"][0]["result"]), event("neither", second)
    send(many, kept, dropped)
    send(many, event("neither", third), reviewer="Lee")
    many.review.merge("union", reviewer="Kim", concepts="SKIN")
    assert [step["words"] for step in own_actions.trail(many.path, "kim")] == [
        "Chose SIGN “fever”, in d00.",
        "Dropped “fever”, in d01.",
    ]
    send(many, {"kind": "undo", "token": "u", "undoes": dropped["token"]})
    assert [step["token"] for step in own_actions.trail(many.path, "Kim")] == [kept["token"]]
    elsewhere = widget_data.serve(many.path, Sitting("Kim", Part(document="d05")), second["id"])
    assert [item["id"] for item in elsewhere["recalled"]] == [second["id"]]


def test_events_find_their_project_after_a_rename_and_never_a_namesake(many, tmp_path, monkeypatch):
    monkeypatch.setenv(workspace.FOLDER_VARIABLE, str(folder := tmp_path / "workspace"))
    identity = overview.overview(many.path).identity
    Project.create(workspace.folder() / "study.doubleread")
    assert workspace.find("study", identity) is None
    renamed = shutil.copy(many.path, folder / "renamed.doubleread")
    assert workspace.find("study", identity) == renamed
    restored = shutil.copy(many.path, folder / "restored.doubleread")
    for path in (renamed, restored):
        assert workspace.find(path.stem, identity) == path


def test_the_removal_of_an_added_span_is_known_by_its_words(pair):
    pair.review.add_span("d2", (17, 22, "SIGN"), reviewer="Kim")
    pair.review.remove_span("d2", (17, 22, "SIGN"), reviewer="Kim")
    assert own_actions.trail(pair.path, "Kim")[-1]["words"] == "Dropped “fever”, in d2."
    pair.review.undo(reviewer="Kim")
    assert list(pair.review.history().words) == ["fever"] * 3
    assert len(every_decision(pair.path, part=Part(concepts=("SIGN",)))) == 3
