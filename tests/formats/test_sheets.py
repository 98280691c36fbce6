"""Abstraction sheets, documents without text, and the wide table of answers."""

import csv
import io
import json

import pytest

from doubleread import Project
from doubleread.corpus.model import Answer, Document, Reading
from doubleread.errors import SourceError
from doubleread.formats.registry import format_named
from doubleread.workflows.project import exports, questions
from doubleread.workflows.project.undo_import import undo_import
from tests.formats.helpers import asked, imported, lines, planned, said, workbook

SHEET = "Note ID,Abstractor,MRN,Smoker,Type,Comments\n"
SHEET += "n1,ana,7,yes,2.0,hm\nn1,ben,7,no,,\nn2,ana,8,no,1,\n"
TEXT = "Smokes daily"
SPANS = {
    f"{coder}/n1.{suffix}": content
    for coder, ann in [("ana", "T1\tHabit 0 6\tSmokes\n"), ("ben", f"T1\tHabit 0 12\t{TEXT}\n")]
    for suffix, content in [("txt", TEXT), ("ann", ann)]
}
ANSWERED = {
    "ana": {"n1": {"Smoker": "yes", "Type": "2"}, "n2": {"Smoker": "no", "Type": "1"}},
    "ben": {"n1": {"Smoker": "no"}},
}


def answers(plan):
    return {
        layer.name: {
            name: {answer.question: answer.value for answer in reading.answers}
            for name, reading in layer.new.items()
        }
        for layer in plan.layers
    }


def stored(project, layer="ana"):
    (content,) = exports.export(project.path, layer, "jsonl").files.values()
    return {line["id"]: line for line in map(json.loads, content.splitlines())}


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_sheet_has_questions_and_fields_and_a_blank_is_unanswered(suffix):
    content = SHEET if suffix == "csv" else workbook(Charts=list(csv.reader(io.StringIO(SHEET))))
    plan = planned({f"charts.{suffix}": content})
    assert answers(plan) == ANSWERED
    assert [(d.text, d.fields["MRN"]) for d in plan.new_documents] == [("", "7"), ("", "8")]
    assert "questions “Smoker” and “Type”" in said(plan)
    assert "“Comments” are left out" in said(plan)


def test_the_user_overrules_the_guess():
    plan = planned(
        {"charts.csv": SHEET}, columns={"Type": "field", "MRN": "question", "Smoker": None}
    )
    assert answers(plan)["ben"] == {"n1": {"MRN": "7"}}
    assert plan.new_documents[1].fields["Type"] == "1"


def test_without_a_coder_it_is_a_question():
    files = {"ana.csv": "document,smoker\nn1,yes\n"}
    as_answers, as_fields = asked(files).options
    assert as_answers.arguments == ["--column", "smoker=question"]
    assert answers(planned(files, **as_answers.choices)) == {"ana": {"n1": {"smoker": "yes"}}}
    plan = planned(files | {"t/n1.txt": TEXT}, **as_fields.choices)
    (document,) = plan.new_documents
    assert (plan.layers, document.text, document.fields["smoker"]) == ([], TEXT, "yes")


@pytest.mark.parametrize(
    "table",
    [
        "document,coder,von,bis,label\nn1,ana,0,6,A\n",
        "document,coder,von,bis,art\n" + "n1,ana,0,6,A\n" * 3,
    ],
)
def test_spans_under_unknown_headings_are_no_answers(table):
    with pytest.raises(SourceError, match=r"no column .*“start”, “end”"):
        planned({"spans.csv": table})


def test_two_rows_that_differ_are_refused_and_doubtful_values_pointed_out():
    with pytest.raises(SourceError, match=r"row 5.*another reading.*row 2"):
        planned({"charts.csv": SHEET + "n1,ana,7,no,2,\n"})
    warnings = " ".join(planned({"charts.csv": SHEET + "n2,ben,8,No,NA,\n"}).warnings)
    assert "“No” and “no” are spelled almost alike" in warnings
    assert "“NA” counts as an answer" in warnings


@pytest.mark.parametrize("order", ["together", "sheet first", "spans first"])
def test_spans_and_answers_from_different_files_are_one_reading(order, project):
    sheet = {"charts.csv": SHEET}
    steps = {
        "together": [SPANS | sheet],
        "sheet first": [sheet, SPANS],
        "spans first": [SPANS, sheet],
    }
    for files in steps[order]:
        imported(project, files)
    line = stored(project)["n1"]
    assert (line["text"], line["label"]) == (TEXT, [[0, 6, "Habit"]])
    assert (line["answers"], line["MRN"]) == (ANSWERED["ana"]["n1"], "7")
    assert planned(sheet, project.path).changes_nothing
    assert planned(SPANS, project.path).changes_nothing


def test_a_later_sheet_replaces_only_its_own_questions(project):
    imported(project, {"charts.csv": SHEET})
    imported(project, {"more.csv": "document,coder,Smoker,Age\nn1,ana,,61\n"})
    assert stored(project)["n1"]["answers"] == {"Age": "61", "Type": "2"}


def test_a_line_of_answers_needs_no_text_either(project):
    imported(project, SPANS)
    imported(project, {"ana.jsonl": lines({"id": "n1", "answers": {"Smoker": "yes"}})})
    line = stored(project)["n1"]
    assert (line["text"], len(line["label"]), line["answers"]) == (TEXT, 1, {"Smoker": "yes"})


def test_a_text_comes_later_and_goes_with_its_import(project):
    imported(project, {"charts.csv": SHEET})
    with pytest.raises(SourceError, match="text of document “n1” is missing"):
        planned({"ana/n1.ann": SPANS["ana/n1.ann"]}, project.path)
    before = stored(project)
    assert "gets the text of 1 document" in said(imported(project, {"notes/n1.txt": TEXT}))
    assert stored(project) == before | {"n1": before["n1"] | {"text": TEXT}}
    undo_import(project.path)
    assert stored(project) == before


def test_figures_take_in_a_text_that_comes_later(project, tmp_path):
    files = [{"charts.csv": SHEET + "n2,ben,8,no,1,\n"}, SPANS, {"notes/n2.txt": "Never smoked"}]
    for step in files:
        imported(project, step)
        stepwise = project.agreement()
    at_once = Project.create(tmp_path / "at once.doubleread")
    imported(at_once, files[0] | files[1] | files[2])
    assert stepwise.equals(at_once.agreement())
    # “Smokes daily” has three t-units, of which both marked one and Ben two more. n2 has three.
    assert stepwise.kappa[0] == pytest.approx(1 / 3)


def test_the_wide_table_is_read_back_whatever_it_holds():
    names = ["smoker", "start", "text", "MRN", "coder", "=A1", "labels", "field:x", "note", "?"]
    values = ["=1+1", "-1.5", "2.0", "007", "1,5", '["a"]', "a; b", "'-x", "two\nlines", "+3"]
    given = [*map(Answer, names, values), Answer("site", "arm"), Answer("site", "leg")]
    given += [Answer("dose", "1,500"), Answer("ratio", "1.500"), Answer("tick", "TRUE")]
    reading = Reading(answers=tuple(sorted(given)))
    document = Document("0012", "Secret", {"ward": "4"})
    (content,) = format_named("wide").write("ana", [(document, reading)]).files.values()
    header, row = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert [cell for cell in (*header, *row) if cell.startswith(("=", "+", "-"))] == ["-1.5"]
    assert (row[header.index("smoker")], "Secret" in row) == ("'=1+1", False)
    plan = planned({"gold.csv": content})
    assert (plan.layers[0].name, plan.layers[0].new) == ("ana", {"0012": reading})
    assert plan.new_documents[0].fields["ward"] == "4"


def test_split_labels_are_columns_of_the_wide_table_and_whole_elsewhere(project):
    labels = ["Design: cohort", "urgent"]
    imported(project, {"ana.jsonl": lines({"id": "d", "text": TEXT, "label": [], "cats": labels})})
    questions.split_labels(project.path, ":")
    (content,) = exports.export(project.path, "ana", "wide").files.values()
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert (row["Design"], row["labels"]) == ("cohort", "urgent")
    assert stored(project)["d"]["document_labels"] == labels
    imported(project, {"ana.csv": content.replace(b"cohort", b"trial")})
    assert stored(project)["d"]["answers"] == {"Design": "trial"}
    assert stored(project)["d"]["document_labels"] == ["urgent"]


@pytest.mark.parametrize(
    ("weight", "written", "meant"),
    [
        ("71.5", ["1,000", "1.000", "1.125", "12,500.25"], ["1000", "1", "1.125", "12500.25"]),
        ("71,5", ["1,000", "1.000", "0,125", "12.500,25"], ["1", "1000", "0.125", "12500.25"]),
        ("71", ["1\xa0000", "2'500", "0.125", "120 130"], ["1000", "2500", "0.125", "120 130"]),
        ("71", ["0,125", "1.000", "2,50", "007.0"], ["0.125", "1000", "2.5", "007.0"]),
        ("71.50", ["2.00", "2.50", "100.0", "100"], ["2", "2.5", "100", "100"]),
    ],
)
def test_thousands_are_told_from_decimals_by_the_sheets_other_numbers(weight, written, meant):
    rows = (f"n{i};ana;{weight};{dose}\n" for i, dose in enumerate(written))
    plan = planned({"sheet.csv": "id;coder;Weight;Dose\n" + "".join(rows)})
    assert [given["Dose"] for given in answers(plan)["ana"].values()] == meant


def sheet_of(heading, cells, coder="ana"):
    rows = (f"n{i};{coder};{cell}\n" for i, cell in enumerate(cells))
    return {f"{coder}.csv": f"id;coder;{heading}\n" + "".join(rows)}


def column_in(plan, coder="ana"):
    return [value for given in answers(plan)[coder].values() for value in given.values()]


@pytest.mark.parametrize(
    ("heading", "written", "as_numbers"),
    [
        ("Dose", ["1.000", "1,500", "7"], [["1", "1500", "7"], ["1000", "1.5", "7"]]),
        ("Reason", ["250.00", "250.0", "V58.60", "NA"], [["250", "250", "V58.60", "NA"]]),
        ("Ratio", ["1.125"], [["1.125"], ["1125"]]),
        ("Reason", ["428.0", "V45.0"], [["428", "V45.0"]]),
        ("ICD-9 procedure", ["36.10", "81.5"], [["36.1", "81.5"]]),
    ],
)
def test_a_column_that_can_be_read_in_several_ways_is_a_question(heading, written, as_numbers):
    files = sheet_of(heading, written)
    question = asked(files)
    assert (heading in question.text, written[0] in question.evidence[0]) == (True, True)
    read = [column_in(planned(files, **option.choices)) for option in question.options]
    assert read == [*as_numbers, written]


def test_whole_numbers_from_pandas_are_no_codes_whatever_their_heading():
    assert column_in(planned(sheet_of("smoking_code", ["1.0", "250.0"]))) == ["1", "250"]
    assert column_in(planned(sheet_of("document labels", ["1.0", "2.0"]))) == ["1", "2"]


def test_codes_and_numbers_are_remembered_but_a_decimal_mark_is_asked_again(project):
    imported(project, sheet_of("Dx", ["250.00"]), columns={"Dx": "verbatim"})
    imported(project, sheet_of("Dose", ["1,125"]), columns={"Dose": "decimal-comma"})
    assert stored(project)["n0"]["answers"] == {"Dose": "1.125", "Dx": "250.00"}
    later = [("dx", ["428.0"]), ("Dose", ["250.00"])]
    read = [column_in(planned(sheet_of(*sheet, "ben"), project.path), "ben") for sheet in later]
    assert read == [["428.0"], ["250"]]
    assert "Dose" in asked(sheet_of("Dose", ["1.125"], "ben"), project.path).text
    assert planned(exports.export(project.path, "ana", "wide").files, project.path).changes_nothing


def test_a_stated_decimal_mark_yields_only_to_the_columns_own_numbers():
    files = {"ana.csv": "id;coder;Dx;Dose\nn0;ana;401.9;1.000\n"}
    files |= sheet_of("Dose", ["2.000", "0.5"], "ben")
    files |= {"cy.xlsx": workbook(Sheet=[["id", "coder", "Dose"], ["n0", "cy", 1.125]])}
    plan = planned(files, columns={"Dose": "decimal-comma"})
    read = [column_in(plan, coder) for coder in ("ana", "ben", "cy")]
    assert read == [["1000", "401.9"], ["2", "0.5"], ["1.125"]]


@pytest.mark.parametrize("format_", ["wide", "csv", "xlsx"])
def test_codes_are_exported_as_they_are_and_read_back_without_a_question(format_):
    codes = {"a": "250.00", "b": "401.9", "c": "1,500"}
    readings = [(Document(id_, TEXT), Reading((), (Answer("dx", v),))) for id_, v in codes.items()]
    files = format_named(format_).write("ana", readings).files
    assert column_in(planned(files)) == list(codes.values())
    if format_ == "wide":
        rows = csv.DictReader(io.StringIO(files["ana.csv"].decode("utf-8-sig")))
        assert {row["document"]: row["verbatim:dx"] for row in rows} == codes


def test_a_tick_is_the_same_answer_in_a_workbook_and_in_its_csv():
    book = workbook(Sheet=[["id", "coder", "Smoker"], ["n1", "ana", True], ["n2", "ana", False]])
    saved = "id,coder,Smoker\nn1,ben,TRUE\nn2,ben,FALSE\n"
    given = answers(planned({"ana.xlsx": book, "ben.csv": saved}))
    assert given["ana"] == given["ben"] == {"n1": {"Smoker": "true"}, "n2": {"Smoker": "false"}}
