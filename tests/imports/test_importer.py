"""People, documents and what happens week after week."""

import json
from datetime import date

import pytest

from doubleread.errors import DoublereadError, SourceError
from doubleread.store import catalogue, connection
from doubleread.workflows.imports import importer
from doubleread.workflows.project import overview
from doubleread.workflows.project.undo_import import undo_import
from tests.formats.helpers import (
    annotation,
    answer,
    imported,
    lines,
    marked,
    planned,
    region,
    said,
    task,
)

FEVER, COUGH = "fever today", "cough at night"
FIRST_WORD = [0, 5, "S"]


def work(**documents):
    return lines(
        *({"id": k, "text": text, "label": spans} for k, (text, *spans) in documents.items())
    )


def tasks(who, texts):
    """A Label Studio export in which the first word of each text, by task number, is marked."""
    tasks = (task(n, t, annotation(who, region(0, 5, t[:5], "S"))) for n, t in texts.items())
    return json.dumps(list(tasks))


def counts(plan):
    return {x.name: (len(x.new), len(x.changed), x.summary()["unchanged"]) for x in plan.layers}


def report(project):
    return "\n".join(overview.past_imports(project.path)[0].notices)


def test_a_later_export_adds_and_supersedes_but_removes_nothing(project):
    imported(project, {"ana.jsonl": work(a=(FEVER, FIRST_WORD), b=(COUGH,), gone=("x",))})
    later = {"ana.jsonl": work(a=(FEVER, FIRST_WORD), b=(COUGH, FIRST_WORD), c=("y",))}
    assert counts(imported(project, later)) == {"ana": (1, 1, 1)}
    assert project.info().iloc[0]["documents"] == 4
    before = project.path.read_bytes()
    assert imported(project, later, batch="another").changes_nothing
    assert project.path.read_bytes() == before


def test_new_documents_without_a_batch_get_the_imports(project):
    first = imported(project, {"ana.jsonl": work(a=(FEVER,))})
    assert first.new_documents[0].fields == {"batch": date.today().isoformat()}
    own = lines({"id": "c", "text": "x", "label": [], "batch": "pilot"})
    second = planned({"ben.jsonl": work(a=(FEVER,), b=(COUGH,)) + own}, project.path, batch="w2")
    assert [(new.id, new.fields["batch"]) for new in second.new_documents] == [
        ("b", "w2"),
        ("c", "pilot"),
    ]
    assert not second.with_new_fields


def test_renamings_are_remembered(project):
    files = {
        "admin.jsonl": work(a=(FEVER, [0, 5, "Drug"], [0, 5, "DRUG"], [6, 11, "Time"])),
        "test.jsonl": work(a=("another text", [0, 99, "Junk"])),
    }
    assert "“DRUG” and “Drug” are spelled almost alike" in said(
        planned(files, rename_coders={"test": None})
    )
    names = {"rename_coders": {"admin": "ana", "test": None}}
    plan = imported(project, files, rename_concepts={"DRUG": "Drug", "Time": None}, **names)
    assert marked(plan) == {"ana": {"a": [("fever", "Drug")]}}
    again = planned(files, project.path)
    assert again.changes_nothing
    assert "“test” is left out" in said(again)
    assert "“Time” (1 span) is left out" in said(again)
    assert planned(files, project.path, rename_concepts={"Time": "Time"}).concepts == [
        "Drug",
        "Time",
    ]


def test_names_that_were_changed_later_are_followed_to_the_end(project):
    with connection.writing(project.path) as db:
        catalogue.set_setting(db, "coder names", '{"a": "b", "b": "c"}')
        catalogue.set_setting(db, "concept names", '{"S": "T", "T": "S"}')
    plan = planned({"a.jsonl": work(d=(FEVER, FIRST_WORD))}, project.path)
    assert marked(plan) == {"c": {"d": [("fever", "T")]}}


def test_a_look_alike_in_the_project_is_pointed_out(project):
    imported(project, {"ana.jsonl": work(a=(FEVER, [0, 5, "Body part"]))})
    plan = planned({"Ana.jsonl": work(a=(FEVER, [0, 5, "body_part"]))}, project.path)
    assert len(plan.warnings) == 2


def test_merged_coders_may_not_disagree():
    files = {"a.jsonl": work(d=(FEVER, FIRST_WORD)), "b.jsonl": work(d=(FEVER,))}
    with pytest.raises(SourceError, match="another reading of document “d”"):
        planned(files, rename_coders={"b": "a"})


def test_the_name_adjudicated_is_reserved(project, jsonl):
    path = jsonl("adjudicated", {"a": (FEVER, [FIRST_WORD])})
    with pytest.raises(DoublereadError, match="Use another"):
        project.import_files(path, coder="Adjudicated")
    table = project.import_files(path)
    assert table[["layer", "kind"]].to_numpy().tolist() == [["adjudicated (imported)", "reference"]]
    assert "is imported as" in report(project)


def test_the_user_decides_whether_an_empty_line_was_read():
    files = {"ana.jsonl": work(a=(FEVER, FIRST_WORD), b=(COUGH,))}
    assumed, chosen = planned(files), planned(files, keep_unsure=False)
    assert "count as read" in said(assumed)
    assert (assumed.layers[0].documents, chosen.layers[0].documents, chosen.documents) == (2, 1, 2)


def test_finished_only_never_silently_gives_nothing():
    files = {"ana.jsonl": lines({"id": 1, "text": FEVER, "label": [], "Comments": []})}
    assert "since nothing is marked as finished" in said(planned(files))
    with pytest.raises(SourceError, match="no reading is left"):
        planned(files, keep_unfinished=False)


def test_a_wrong_span_stops_the_import_or_is_left_out_on_record(project):
    files = {"ana/d.txt": FEVER, "ana/d.ann": "T1\tS 0 5\tfever\nT2\tS 5 9\ttoday\n"}
    with pytest.raises(
        SourceError, match=r"(?s)d\.ann, line 2: .* quoted as “today”.*skip-bad-spans"
    ):
        imported(project, files)
    assert project.info().empty
    assert marked(imported(project, files, skip_bad_spans=True)) == {"ana": {"d": [("fever", "S")]}}
    assert "ana/d.ann, line 2: The span 5-9" in report(project)


@pytest.mark.parametrize("order", [("ana", "ben"), ("ben", "ana")])
def test_a_rejection_that_another_coder_accepted_stays_in_the_report(project, order):
    verdicts = {"ana": "accept", "ben": "reject"}
    for coder in order:
        imported(project, {f"{coder}.jsonl": lines(answer(FEVER, verdict=verdicts[coder]))})
    assert "“fever today”: rejected by ben, accepted by ana" in report(project)


def test_texts_that_differ_in_a_word_are_shown_as_a_diff():
    with pytest.raises(SourceError, match=r"fever \[today → tonight\]"):
        planned({"ana.jsonl": work(a=(FEVER,)), "ben.jsonl": work(a=("fever tonight",))})


def test_row_numbers_give_way_to_texts():
    plan = planned(
        {"a.json": tasks(1, {1: FEVER, 2: COUGH}), "b.json": tasks(2, {1: COUGH, 2: FEVER})}
    )
    first, second = marked(plan).values()
    assert (first, plan.documents) == (second, 2)


def test_bare_numbers_that_prove_to_be_row_numbers_give_way_too(project):
    def numbered(start, *texts):
        return lines(
            *({"id": n, "text": t, "label": [FIRST_WORD]} for n, t in enumerate(texts, start))
        )

    imported(project, {"ana.jsonl": numbered(1, FEVER, COUGH)})
    later = {"ben.jsonl": numbered(1, COUGH, "chill", FEVER)}
    assert len(imported(project, later).new_documents) == 1
    assert planned(later, project.path).changes_nothing


def test_a_text_that_recurs_stays_two_documents(project):
    files = {"a.json": tasks(1, {3: FEVER, 7: FEVER}), "b.json": tasks(2, {7: FEVER})}
    spans = marked(imported(project, files))
    assert [list(documents) for documents in spans.values()] == [["3", "7"], ["7"]]
    assert planned(files, project.path).changes_nothing


def test_an_edited_text_under_one_row_number_is_pointed_out():
    text = "fever since last night and a dry cough"
    plan = planned(
        {"a.json": tasks(1, {1: text}), "b.json": tasks(2, {1: text.replace("dry", "wet")})}
    )
    assert plan.documents == 2
    assert "[dry → wet]" in said(plan)


@pytest.mark.parametrize("order", [("ana.jsonl", "b.json"), ("b.json", "ana.jsonl")])
def test_an_id_and_a_row_number_meet_whichever_comes_first(project, order):
    files = {"ana.jsonl": work(note=("fever\r\ntoday", FIRST_WORD)), "b.json": tasks(2, {1: FEVER})}
    for name in order:
        imported(project, {name: files[name]})
    assert project.info().attrs["documents"] == 1
    assert planned(files, project.path).changes_nothing


def test_the_order_of_the_sources_makes_no_difference(project, jsonl, tmp_path):
    (tmp_path / "cat.conll").write_text("fever B-S\n, O\ntoday B-T\n")
    sources = [
        tmp_path / "cat.conll",
        jsonl("ana", {"a": ("fever,\r\ntoday", [[8, 13, "T"]])}),
        jsonl("ben", {"a": ("fever,\ntoday", [[7, 12, "T"]])}),
    ]
    plan = importer.plan_paths(project.path, sources)
    assert plan == importer.plan_paths(project.path, reversed(sources))
    assert [document.text for document in plan.new_documents] == ["fever,\ntoday"]
    assert {layer.new["a"].spans[-1].fragments for layer in plan.layers} == {((7, 12),)}


def test_a_plan_that_another_import_overtook_is_refused(project):
    plan = planned({"ana.jsonl": work(a=(FEVER,))}, project.path)
    imported(project, {"ben.jsonl": work(a=(COUGH,))})
    with pytest.raises(DoublereadError, match="in the meantime"):
        importer.apply_import(project.path, plan)


def test_the_preview_counts_the_decisions_that_it_would_reopen(project, jsonl, cli):
    both = [FIRST_WORD, [6, 11, "T"]]
    project.import_files(jsonl("ana", {"a": (FEVER, both)}), jsonl("ben", {"a": (FEVER, [])}))
    for dispute in project.disputes()["id"]:
        cli("decide", project.path, dispute, "--take", "ana", "--reviewer", "cat")
    table = project.import_files(jsonl("ben", {"a": (FEVER, [[0, 5, "U"]])}), dry_run=True)
    assert table.attrs["reopened"] == 1
    assert "reopens 1 decision" in table.attrs["notices"][0]


def test_progress_only_rises(project, jsonl):
    steps = []
    source = jsonl("ana", {f"d{i}": (FEVER, []) for i in range(500)})
    importer.plan_paths(project.path, [source], progress=lambda step, done: steps.append(done))
    assert steps == sorted(steps)
    assert 10 < len(steps) < 110


def test_the_command_takes_every_choice(tmp_path, cli):
    table = tmp_path / "spans.csv"
    table.write_text(f"Brief,user,start,end,label,text\nd,u1,0,5,S,{FEVER}\nd,u1,6,99,S,\n")
    command = ["import", tmp_path / "p.doubleread", table, "--column", "Brief=document"]
    command += ["--rename-coder", "u1=ana", "--rename-concept", "S=Symptom", "--batch", "w1"]
    assert "row 3" in cli(*command, exit_code=2).stderr
    assert not (tmp_path / "p.doubleread").exists()
    printed = cli(*command, "--skip-bad-spans", "--drop-unsure", "--keep-unfinished", "--json")
    assert (printed["concepts"], printed["layers"][0]["layer"]) == (["Symptom"], "ana")
    assert not cli(*command[:3], "--skip-bad-spans", "--json")["written"]


def test_a_reading_that_its_coder_later_rejects_stays_with_a_notice(project):
    imported(project, {"ana.jsonl": lines(answer(FEVER))})
    plan = imported(project, {"ana.jsonl": lines(answer(FEVER, verdict="reject"))})
    assert "earlier reading by “ana” stays" in said(plan)
    assert project.info().iloc[0]["documents"] == 1


def test_one_text_under_two_ids_is_pointed_out():
    plan = planned({"ana.jsonl": work(a=(FEVER,)), "ben.jsonl": work(b=(FEVER,))})
    assert plan.documents == 2
    assert "same text under another id" in said(plan)


def test_undoing_an_import_forgets_its_renamings(project):
    files = {"admin.jsonl": work(a=(FEVER, FIRST_WORD))}
    imported(project, files, rename_coders={"admin": "ana"})
    undo_import(project.path)
    assert list(marked(imported(project, files))) == ["admin"]


def test_bare_offsets_may_name_a_document_by_its_other_id(project):
    imported(project, {"ana.jsonl": lines(answer(FEVER))})
    imported(project, {"ben.jsonl": work(a=(FEVER,))})
    plan = imported(project, {"cy.csv": "document,start,end,concept\na,0,5,S\n"})
    assert (plan.documents, plan.new_documents, plan.layers[0].spans) == (1, [], 1)


MAE = f"<Task><TEXT>{FEVER}</TEXT><TAGS></TAGS></Task>"
GATE = f"<GateDocument><TextWithNodes>{FEVER}</TextWithNodes></GateDocument>"
SPELLED = {
    "zeros dropped": {"ben.csv": f"document,start,end,concept,text\n12,0,5,S,{FEVER}\n"},
    "the file's name": {"ben.json": json.dumps([task(1, FEVER, annotation(1), file="0012.txt")])},
    "a counter in the task": {"ben.json": json.dumps([task(1, FEVER, annotation(1), id=0)])},
    "a counter in meta": {"ben.jsonl": lines(answer(FEVER, meta={"id": 0}))},
    "MedTator": {"ben/B_0012.txt.xml": MAE},
    "MAE": {"ben/0012_a2.xml": MAE},
    "GATE": {"ben/0012.txt_0002A.xml": GATE},
}


@pytest.mark.parametrize("kind", SPELLED)
def test_an_id_that_a_tool_respelled_names_the_same_document(kind, project):
    ana = {"ana.jsonl": work(**{"0012": (FEVER, FIRST_WORD)})}
    assert [list(read) for read in marked(planned(ana | SPELLED[kind])).values()] == [["0012"]] * 2
    imported(project, ana)
    assert planned(SPELLED[kind], project.path).new_documents == []


def test_similar_ids_stay_apart_in_one_coders_work_or_with_other_texts():
    assert planned({"ana.jsonl": work(**{"07": (FEVER,), "7": (FEVER,)})}).documents == 2
    assert planned({"ana/A_1.txt": FEVER, "ana/B_1.txt": FEVER}).documents == 2
    files = {"ana.jsonl": work(**{"07": (FEVER,)}), "ben.jsonl": work(**{"7": (COUGH,)})}
    assert planned(files).documents == 2


@pytest.mark.parametrize(
    ("other", "alike"),
    [("ANA B", True), ("ana_b", True), ("ana b.", True), ("\uff41na b", True), ("ana c", False)],
)
def test_coders_with_nearly_one_name_are_pointed_out(other, alike):
    table = f"document,coder,start,end,concept,text\na,ana b,0,5,S,{FEVER}\na,{other},,,,\n"
    plan = planned({"spans.csv": table})
    assert len(plan.layers) == 2
    assert any("almost alike" in warning for warning in plan.warnings) == alike


def test_a_table_of_spans_can_be_taken_as_read_throughout(project, tmp_path):
    rows = ["d1,ana,0,5,X,fever", "d1,ben,0,5,X,fever", "d2,ana,0,4,X,rash"]
    table = tmp_path / "spans.csv"
    table.write_text(
        "\n".join(["document,coder,start,end,concept,text", *(f"{r} today" for r in rows)])
    )
    with pytest.raises(SourceError, match="--all-read"):
        project.import_files(table)
    project.import_files(table, all_read=False)
    assert project.agreement().f1[0] == 1
    assert list(project.import_files(table, all_read=True).new) == [0, 1]
    assert project.agreement().f1[0] == 2 / 3
    assert list(project.import_files(table, all_read=True).new) == [0, 0]


def test_over_a_thousand_spans_on_one_character_are_refused(project, jsonl):
    text, nested = "x" * 1001, [[start, 1001, "X"] for start in range(1001)]
    with pytest.raises(SourceError, match="more than 1,000 spans of “ana” lie over the same"):
        project.import_files(jsonl("ana", {"d": (text, nested)}))
    side_by_side = [[start, start + 1, "X"] for start in range(1001)]
    project.import_files(jsonl("ana", {"d": (text, nested[1:]), "e": (f"{text}.", side_by_side)}))
    assert project.info().spans[0] == 2001
