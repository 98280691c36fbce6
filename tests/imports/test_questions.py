"""What an import asks instead of guessing: once, with its evidence, and with options that work."""

import json

import pytest
from sklearn.metrics import cohen_kappa_score
from typer.testing import CliRunner

from doubleread import DoublereadError, QuestionError, SourceError
from doubleread.cli import application
from tests.formats.helpers import (
    annotation,
    answer,
    as_bytes,
    asked,
    imported,
    lines,
    marked,
    planned,
    region,
    said,
    sums,
    task,
    zipped,
)
from tests.formats.tools.test_desktop_tools import EHOST_TEXT, gate, gate_set, knowtator
from tests.formats.tools.test_inception import ASPIRIN, entity, xmi
from tests.test_public_api import commands

RASH = [0, 4, "S"]


def text(i):
    return f"rash since day {i}"


def work(marked_in, empty_in=(), name="d{}", **fields):
    spans = dict.fromkeys(marked_in, (RASH,)) | dict.fromkeys(empty_in, ())
    return lines(
        *({"id": name.format(i), "text": text(i), "label": s, **fields} for i, s in spans.items())
    )


def rows(**documents):
    listed = (f"d{i},{coder},0,4,S,{text(i)}\n" for coder in documents for i in documents[coder])
    return "document,coder,start,end,concept,text\n" + "".join(listed)


def brat(folder, numbers, name="d{}"):
    files = {f"{folder}/{name.format(i)}.txt": text(i) for i in numbers}
    return files | {path.replace(".txt", ".ann"): "T1\tS 0 4\trash" for path in files}


def kappa_if_missed(missed, of):
    """Each text has seven t-units, of which the first is marked."""
    marked_unit = [1, 0, 0, 0, 0, 0, 0]
    return cohen_kappa_score(marked_unit * of, marked_unit * (of - missed) + [0] * 7 * missed)


def in_progress(documents):
    states = [
        {"name": f"{i}.txt", "user": user, "state": "IN_PROGRESS" if user == "ben" else "FINISHED"}
        for i in documents
        for user in ("ana", "ben")
    ]
    files = {f"p/annotation/{s['name']}/{s['user']}.xmi": xmi(entity(ASPIRIN)) for s in states}
    return files | {"p/exportedproject.json": json.dumps({"annotation_documents": states})}


UNLABELLED = {"id": "r", "value": {"start": 5, "end": 10}}
TWO_FIELDS = {"report": "A rash today.", "help": "Mark each sign."}
DOUBTFUL = {
    "encoding": {"ana.csv": "document,start,end,concept,text\nd,0,3,S,ból\n".encode("cp1250")},
    "offsets": {"ana.csv": "document,start,end,concept,text\nd,3,6,S,A rash today\n"},
    "text": {
        "a.json": json.dumps(
            [{"data": TWO_FIELDS, "annotations": [annotation(1, region(2, 6, None, "S"))]}]
        )
    },
    "jsonl text": {"ana.jsonl": lines({**TWO_FIELDS, "label": [[2, 6, "S"]]})},
    "concept": {"ana/d.xmi": xmi(entity(ASPIRIN, 'Group="Drug" Route="oral"'))},
    "wrong": {"ana/d.txt": "rash", "ana/d.ann": "T1\tS 0 4\tcough"},
    "absent": {"spans.csv": rows(ana=range(8), ben=range(4))},
    "empty": {"ana.jsonl": work(range(30)), "ben.jsonl": work(range(18), range(18, 30))},
    "unfinished": in_progress(range(12)),
    "repeats": {
        "ana.jsonl": lines(
            *(answer(text(i), span) for span in (RASH, (5, 10, "T")) for i in range(12))
        )
    },
    "losses": {
        "a.json": json.dumps(
            [
                task(i, text(i), annotation(1, region(0, 4, "rash", "S"), UNLABELLED))
                for i in range(12)
            ]
        )
    },
    "twin": {"ana.jsonl": work(range(3)), "ana (1).jsonl": work(range(3))},
    "aliases": {"ana.jsonl": work(range(6)), "ben.jsonl": work(range(6), name="note-{}")},
}


def on_disk(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return sorted({str(folder / name.split("/")[0]) for name in files})


@pytest.mark.parametrize("kind", DOUBTFUL)
def test_every_option_answers_its_question_in_the_library_and_the_command(kind, tmp_path):
    question, sources = asked(DOUBTFUL[kind]), on_disk(DOUBTFUL[kind], tmp_path)
    assert question.evidence
    assert question.options
    for option in question.options:
        plan = planned(DOUBTFUL[kind], **option.choices)
        done = CliRunner().invoke(
            application("info"), ["info", *sources, *option.arguments, "--json"]
        )
        layers = json.loads(done.stdout)["layers"]
        assert {name: (held["documents"], held["spans"]) for name, held in layers.items()} == {
            layer.name: (layer.documents, layer.spans) for layer in plan.layers
        }


@pytest.mark.parametrize("kind", DOUBTFUL)
def test_the_project_remembers_an_answer_until_its_import_is_undone(kind, project):
    imported(project, DOUBTFUL[kind], **asked(DOUBTFUL[kind]).options[0].choices)
    assert planned(DOUBTFUL[kind], project.path).changes_nothing
    project.undo_import()
    assert asked(DOUBTFUL[kind], project.path) == asked(DOUBTFUL[kind])


def test_the_command_exits_with_2_and_all_the_questions(tmp_path, cli):
    table = rows(ana=range(8), ben=range(4)) + "d0,ben,90,95,S,\n"
    (source,) = on_disk({"spans.csv": table}, tmp_path)
    message = cli("agreement", source, "--min-kappa", "0.9", exit_code=2).stderr
    for words in ("“ben” has no row for 4 documents", "--all-read", "--only-marked", "--skip-bad"):
        assert words in message
    printed = cli("agreement", source, "--all-read", "--skip-bad-spans", "--json")
    assert printed["kappa"] == pytest.approx(kappa_if_missed(4, of=8), abs=1e-6)


def test_every_command_that_takes_data_takes_the_imports_choices(project, cli):
    options = {name: {o.opts[0] for o in command.params} for name, command in commands()}
    choices = options["import"] - {"project", "sources", "--dry-run"}
    takers = [name for name in options if not options[name].isdisjoint(["data", "notes"])]
    assert len(takers) >= 13
    assert all(choices - {"--json"} <= options[name] for name in takers)
    assert "Give them to “import”" in cli("info", project.path, "--all-read", exit_code=2).stderr


def test_a_table_that_lists_who_read_what_asks_nothing():
    plan = planned({"spans.csv": rows(ana=range(8), ben=range(4)) + "d4,ben,,,,\n"})
    assert [layer.documents for layer in plan.layers] == [8, 5]
    assert planned({"spans.csv": rows(ana=range(4), ben=range(4))}).answers == []


def test_two_tables_in_two_imports_give_what_they_give_in_one(project):
    imported(project, {"ana.csv": rows(ana=range(6))})
    ben = {"ben.csv": rows(ben=range(3, 8))}
    assert [line.split(":")[0] for line in asked(ben, project.path).evidence] == [
        "“ben” has no row for 3 documents",
        "“ana” has no row for 2 documents",
    ]
    imported(project, ben, all_read=True)
    assert (project.agreement().documents[0], project.agreement().f1[0]) == (8, 6 / 11)
    # Ben's next batch says nothing of Ana, who has not sent hers yet.
    imported(project, {"ben.csv": rows(ben=range(3, 12))})
    assert list(project.info().documents) == [8, 12]


def test_a_remembered_all_read_leaves_a_tool_that_lists_its_documents_alone(project):
    imported(project, DOUBTFUL["absent"], all_read=True)
    plan = planned({"cy.jsonl": work([0]), "di.jsonl": work([1])}, project.path)
    assert [layer.documents for layer in plan.layers] == [1, 1]


def test_empty_documents_are_asked_about_with_what_they_do_to_kappa(project):
    expected = f"κ is {kappa_if_missed(12, of=30):.3f} with them and 1.000 without"
    assert expected in str(asked(DOUBTFUL["empty"]))
    imported(project, {"ana.jsonl": DOUBTFUL["empty"]["ana.jsonl"]})
    ben = {"ben.jsonl": DOUBTFUL["empty"]["ben.jsonl"]}
    assert expected in str(asked(ben, project.path))
    imported(project, ben, keep_unsure=False)
    assert (project.agreement().documents[0], project.agreement().kappa[0]) == (18, 1)


@pytest.mark.parametrize(
    ("ana", "ben"), [((30, 0), (21, 9)), ((18, 12), (18, 12)), ((200, 0), (190, 10))]
)
def test_empty_documents_that_are_few_or_change_little_ask_nothing(ana, ben):
    files = {
        f"{coder}.jsonl": work(range(full), range(full, full + empty))
        for coder, (full, empty) in (("ana", ana), ("ben", ben))
    }
    assert planned(files).answers == []


def test_empty_documents_that_came_first_are_pointed_out(project):
    imported(project, {"ben.jsonl": DOUBTFUL["empty"]["ben.jsonl"]})
    plan = planned({"ana.jsonl": DOUBTFUL["empty"]["ana.jsonl"]}, project.path)
    assert "“ben” marked nothing in 12 documents" in plan.warnings[0]


def test_a_table_that_starts_at_1(project):
    files = DOUBTFUL["offsets"] | {
        "ben.jsonl": lines({"id": "d", "text": "A rash today", "label": [[2, 6, "S"]]})
    }
    assert "“rash”" in asked(files).options[0].label
    plan = imported(project, files, offsets="from-1, end-included")
    assert marked(plan) == {coder: {"d": [("rash", "S")]} for coder in ("ana", "ben")}
    assert marked(planned({"cy.csv": rows(cy=[9])}, project.path, all_read=False)) == {
        "cy": {"d9": [("rash", "S")]}
    }


def test_the_user_can_say_how_offsets_count_where_no_word_shows_it():
    files = {"ana.csv": "document,start,end,concept,text\nd,3,4,S,患者发热三天\n"}
    assert marked(planned(files, offsets="from-1,end-included")) == {"ana": {"d": [("发热", "S")]}}
    with pytest.raises(DoublereadError, match="cannot count as “one”"):
        planned(files, offsets="one")


def test_many_shifted_spans_settle_a_table_and_are_asked_about_in_a_scripts_jsonl():
    plan = planned({"spans.csv": rows(ana=range(12)).replace(",0,4,", ",0,3,")})
    assert marked(plan)["ana"]["d0"] == [("rash", "S")]
    assert "The offsets include the end" in said(plan)
    stems = [{"id": f"d{i}", "text": text(i), "label": [[0, 3, "S"]]} for i in range(12)]
    assert asked({"ana.jsonl": lines(*stems)}).options[0].choices == {"offsets": "end-included"}
    by_doccano = planned({"ana.jsonl": lines(*(line | {"Comments": []} for line in stems))})
    assert marked(by_doccano)["ana"]["d0"] == [("ras", "S")]


def test_one_emoji_among_thousands_of_notes_shows_how_the_offsets_count():
    notes = [{"id": f"d{i}", "text": f"rash, café {i}", "label": [RASH]} for i in range(4100)]
    notes[1] = {"id": "d1", "text": "😀 rash today", "label": [[3, 7, "S"]]}
    assert marked(planned({"ana.jsonl": lines(*notes)}))["ana"]["d1"] == [("rash", "S")]


def test_so_do_the_few_notes_in_which_the_way_of_counting_moves_a_span():
    notes = [{"id": f"d{i}", "text": f"rash at 39 °C, {i}", "label": [RASH]} for i in range(4100)]
    for i in (1, 2, 3):
        notes[i] |= {"text": f"39 °C, rash today {i}", "label": [[8, 12, "S"]]}
    assert marked(planned({"ana.jsonl": lines(*notes)}))["ana"]["d1"] == [("rash", "S")]


def test_and_the_few_notes_that_have_any_span():
    notes = [{"id": f"d{i}", "text": f"a rash on day {i}", "label": []} for i in range(4100)]
    for note in notes[1:13]:
        note["label"] = [[3, 6, "S"]]
    assert asked({"ana.jsonl": lines(*notes)}).options[0].value == "from-1,end-included"


def test_an_answer_about_offsets_does_not_answer_for_another_way_of_counting(project):
    imported(project, DOUBTFUL["offsets"], offsets="from-1,end-included")
    later = {"ana.csv": "document,start,end,concept,text\ne,2,5,S,A rash again\n"}
    assert asked(later, project.path).options[0].value == "end-included"


def test_a_new_coder_with_anothers_readings(project):
    imported(project, {"ana.jsonl": work(range(25))})
    again = {"export.jsonl": work(range(24), [24])}
    assert "24 of the 25 readings" in str(asked(again, project.path))
    for named in ({"coder": "ben"}, {"rename_coders": {"export": "ben"}}):
        assert [layer.name for layer in planned(again, project.path, **named).layers] == ["ben"]
    assert planned({"ben.jsonl": work(range(21), range(21, 25))}, project.path).answers == []


def test_two_folders_with_one_name(project, tmp_path):
    on_disk(brat("ana/batch1", [0, 1]) | brat("ben/batch1", [0, 1]), tmp_path)
    sources = [tmp_path / coder / "batch1" for coder in ("ana", "ben")]
    with pytest.raises(QuestionError, match="They are by “ana” and “ben”"):
        project.import_files(*sources)
    assert list(project.import_files(*sources, one_coder=True, dry_run=True).layer) == ["batch1"]
    assert list(project.import_files(*sources, one_coder=False).layer) == ["ana", "ben"]
    assert list(project.import_files(*sources).unchanged) == [2, 2]


def test_one_coders_weeks_with_one_name_ask_nothing(project, tmp_path):
    on_disk({"w1/ana.jsonl": work([0]), "w2/ana.jsonl": work([1])}, tmp_path)
    sources = [tmp_path / week / "ana.jsonl" for week in ("w1", "w2", "w2")]
    assert project.import_files(*sources)[["layer", "found"]].to_numpy().tolist() == [["ana", 2]]


class Uploads(list):
    def items(self):
        return self


def test_two_uploads_with_one_name():
    files = Uploads([("all.jsonl", work([0, 1])), ("all.jsonl", work([0], [1]))])
    assert "2 sources are called “all”" in str(asked(files))
    spans = marked(planned(files, one_coder=False))
    assert {coder: read["d1"] for coder, read in spans.items()} == {
        "upload 1": [("rash", "S")],
        "upload 2": [],
    }
    with pytest.raises(SourceError, match="Two different files were uploaded under this name"):
        planned(Uploads([("b/d.txt", "rash"), ("b/d.ann", ""), ("b/d.ann", "T1\tS 0 4\trash")]))


def test_folders_names_for_one_text_with_the_raw_texts_beside_them(project):
    files = brat("ana", range(3), "ana-{}") | brat("ben", range(3), "{}_final")
    files |= {f"raw/note{i}.txt": text(i) for i in range(4)}
    files["cy.jsonl"] = lines(*(answer(text(i), RASH) for i in range(3)))
    plan = imported(project, files)
    assert [list(read) for read in marked(plan).values()] == [["note0", "note1", "note2"]] * 3
    assert plan.documents == 4
    assert planned(brat("ben", range(3), "{}_final"), project.path).changes_nothing
    assert planned(files, match_by_text=False).documents == 10


def test_a_tools_file_beside_its_own_raw_text():
    mae = f'<Task><TEXT>{text(0)}</TEXT><TAGS><S spans="0~4"/></TAGS></Task>'
    files = {
        f"{c}/{name}": content
        for c in "AB"
        for name, content in [(f"{c}_n.txt.xml", mae), ("n.txt", text(0))]
    }
    assert marked(planned(files)) == {coder: {"n": [("rash", "S")]} for coder in "AB"}


def test_two_patients_with_one_text_stay_two_where_the_coders_share_their_ids():
    files = brat("ana", range(3)) | brat("ben", range(3))
    files |= brat("ana", [9], "patient-a") | brat("ben", [9], "patient-b")
    assert planned(files).documents == 5


def test_new_documents_that_the_filter_would_hide(project):
    imported(project, {"ana.jsonl": work([0], ward="4") + work([1], ward="5")}, batch="w1")
    project.select({"batch": "w1"}, without={"ward": "5"})
    later = {"ana.jsonl": work([2], ward="4")}
    assert "1 new document with the batch “w2”" in str(asked(later, project.path, batch="w2"))
    assert "the ward “5”" in str(
        asked({"ana.jsonl": work([3], ward="5")}, project.path, batch="w1")
    )
    imported(project, later, batch="w2", widen_filter=True)
    assert project.select() == (
        "Document filter: batch is w1 or w2; ward is not 5. It leaves 2 of 3 documents."
    )
    project.undo_import()
    assert "batch is w1; ward is not 5. It leaves 1 of 2" in project.select()


def test_the_filter_can_exclude_by_a_value_and_keeps_documents_without_the_field(project, cli):
    imported(project, {"ana.jsonl": work([0], ward="4") + work([1], ward="5") + work([2])})
    printed = cli("select", project.path, "--without", "ward=5", "--json")
    assert (printed["without"], printed["selected"]) == ({"ward": ["5"]}, 2)
    assert cli("select", project.path, "--any-field", "--json")["selected"] == 3


def test_a_large_loss_shows_its_share_and_its_reason():
    assert "loses 12 annotations, or 50%: regions without a label" in str(asked(DOUBTFUL["losses"]))


@pytest.mark.parametrize("choice", ["skip_bad_spans", "keep_bad_spans"])
def test_an_answer_about_one_wrong_span_does_not_hold_for_most(choice, project):
    imported(project, DOUBTFUL["wrong"], **{choice: True})
    files = {path: ann.replace("\trash", "\tcough") for path, ann in brat("ana", range(12)).items()}
    assert len(asked(files, project.path).evidence) == 12
    assert planned(dict(list(files.items())[::12]), project.path).answers[0].remembered


def test_prodigys_passes_add_up_whatever_their_order(project):
    passes = [answer(text(0), RASH, _task_hash=1), answer(text(0), (5, 10, "T"), _task_hash=2)]
    choice = answer(text(0), _task_hash=3, _view_id="choice", accept=["adult"])
    plan = imported(
        project, {"ana.jsonl": lines(*passes, choice), "ben.jsonl": lines(*passes[::-1])}
    )
    assert sums(plan) == {"ana": (3, 3, {}), "ben": (2, 2, {})}
    assert project.agreement().kappa[0] == 1


def test_a_choice_alone_does_not_say_that_the_text_was_marked():
    choices = (answer(text(i), _task_hash=2, _view_id="choice", accept=["a"]) for i in range(30))
    spans = [answer(text(i), RASH, _task_hash=1) for i in range(30)]
    files = {"ana.jsonl": lines(*spans), "ben.jsonl": lines(*spans[:15], *choices)}
    assert "“ben” marked nothing in 15 documents" in str(asked(files))


def test_an_unknown_format_is_said_once():
    entities = json.dumps({"entities": [{"offsets": [{"start": 0, "text": "rash"}]}]})
    files = {f"{i}.ann.json": entities for i in range(40)} | {f"{i}.txt": "rash" for i in range(40)}
    with pytest.raises(SourceError, match=r"The format is unknown\. 40 files") as raised:
        planned({"export.zip": zipped(files)})
    assert len(raised.value.problems) == 1
    plan = planned({"export.zip": zipped(files | brat("ana", [0]))})
    assert plan.warnings[0].startswith("Files of an unknown format are left out. (40 times")


def test_one_coders_empty_row_says_nothing_of_another():
    files = {"spans.csv": rows(ana=range(8), ben=range(4)) + f"d8,ana,,,,{text(8)}\n"}
    assert "“ben” has no row for 5 documents" in str(asked(files))


def test_a_third_coder_is_not_taken_to_have_read_everything(project):
    imported(project, DOUBTFUL["absent"], all_read=True)
    assert "“cy” has no row for 6" in str(asked({"cy.csv": rows(cy=[0, 1])}, project.path))


def test_a_missing_gate_set_and_an_unsaved_ehost_file_are_asked_about():
    both = gate(gate_set("ana", "Drug"), gate_set("ben", "Drug"))
    files = {"t/a.xml": both, "t/b.xml": gate(gate_set("ana", "Drug"))}
    assert "“ben” has no row for 1 document: “b”" in str(asked(files))
    files = {f"{c}/corpus/{d}.txt": EHOST_TEXT for c in ("ana", "ben") for d in "ab"}
    for coder, document in [("ana", "a"), ("ana", "b"), ("ben", "a")]:
        files[f"{coder}/saved/{document}.txt.knowtator.xml"] = knowtator(coder, document=document)
    assert "“ben” has no row for 1 document: “b”" in str(asked(files))


def test_empty_documents_add_up_over_the_weeks_and_the_answer_holds(project):
    def week(n):
        days = range(20 * n, 20 * n + 20)
        return {"ana.jsonl": work(days), "ben.jsonl": work(days[:14], days[14:])}

    imported(project, week(0))
    assert "“ben” marked nothing in 6 documents" in str(asked(week(1), project.path))
    imported(project, week(1), keep_unsure=False)
    one_more = {"ben.jsonl": work([50], [51])}
    assert planned(one_more, project.path).layers[0].documents == 1


def test_a_coder_who_marked_nothing_at_all_is_a_warning():
    plan = planned({"ana.jsonl": work(range(12)), "ben.jsonl": work((), range(12))})
    assert "“ben”, 12 of 12 have no spans" in plan.warnings[0]


def test_a_pass_for_another_concept_that_comes_later(project):
    def one_pass(span):
        return {"ana.jsonl": lines(*(answer(text(i), span) for i in range(12)))}

    imported(project, one_pass(RASH))
    later = one_pass((5, 10, "T"))
    assert "“ana” has 12 spans of “S”" in str(asked(later, project.path))
    assert planned(later, project.path, merge_repeats=False).layers[0].spans == 12
    imported(project, later, merge_repeats=True)
    assert project.info().spans[0] == 24
    assert planned(later, project.path).changes_nothing


def test_passes_for_one_concept_may_be_corrections():
    passes = [answer(text(0), RASH, _task_hash=1), answer(text(0), (5, 10, "S"), _task_hash=2)]
    files = {"ana.jsonl": lines(*passes)}
    assert (planned(files).layers[0].spans, len(planned(files).warnings)) == (2, 1)
    assert list(marked(planned(files, merge_repeats=False))["ana"].values()) == [[("since", "S")]]


def test_a_choice_does_not_outweigh_a_skip_of_the_marking():
    skip = answer(text(0), verdict="ignore", _task_hash=1)
    choice = answer(text(0), _task_hash=2, _view_id="choice", accept=["a"])
    assert planned({"ana.jsonl": lines(skip, choice)}).layers == []


def test_another_all_jsonl_does_not_overwrite_the_first_unasked(project):
    imported(project, {"all.jsonl": work(range(10))})
    other = {"all.jsonl": work(range(6), range(6, 10))}
    assert "4 of the 10 readings that “all” had before change" in str(asked(other, project.path))
    assert planned(other, project.path, coder="ben").layers[0].name == "ben"
    assert len(planned(other, project.path, one_coder=True).layers[0].changed) == 4


def test_namesakes_are_told_apart_by_the_folder_that_parts_them(project, tmp_path):
    weeks = {f"{c}/w{n}/all.jsonl": work([n]) for c in ("ana", "ben") for n in (1, 2)}
    on_disk(weeks, tmp_path)
    table = project.import_files(*(tmp_path / path for path in weeks), one_coder=False)
    assert table[["layer", "documents"]].to_numpy().tolist() == [["ana", 2], ["ben", 2]]
