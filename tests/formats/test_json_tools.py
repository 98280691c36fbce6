"""doccano, Label Studio and Prodigy."""

import csv
import io
import json
import sys

import pytest

from doubleread.corpus.model import Answer
from doubleread.errors import SourceError
from tests.formats.helpers import (
    annotation,
    answer,
    asked,
    imported,
    lines,
    marked,
    planned,
    region,
    said,
    task,
    zipped,
)

FEVER = region(0, 5, "fever", "S")
FOUND = [("fever", "S")]
OBJECT = {"start_offset": 3, "end_offset": 8, "label": "S"}


@pytest.mark.parametrize(
    "record",
    [
        {"text": "😀 fever", "labels": [[3, 8, "S"]], "annotation_approver": None},
        {"data": "😀 fever", "label": [[3, 8, "S"]]},
        {"text": "😀 fever", "label": [[3, 8, "S"]], "Comments": []},
        {"text": "😀 fever", "label": [[3, 8, "S"]]},
        {"text": "😀 fever", "label": [[2, 7, "S"]]},
        {"text": "😀 fever", "entities": [{"id": 1, **OBJECT}], "relations": []},
        {"text": "😀 fever", "entities": [[3, 8, "S"]], "cats": ["urgent"]},
    ],
)
def test_every_generation_of_doccano(record):
    assert marked(planned({"ana.jsonl": lines({"id": 7, **record})})) == {"ana": {"7": FOUND}}


def test_doccanos_first_generation_names_users_and_concepts_by_number():
    spans = [{**OBJECT, "label": 18, "user": user} for user in (1, 2)]
    files = {"all.jsonl": lines({"id": 7, "text": "no fever", "annotations": spans})}
    assert "only numbers" in said(planned(files))
    named = planned(files, rename_concepts={"18": "S"}, rename_coders={"user 1": "ana"})
    assert marked(named) == {"ana": {"7": FOUND}, "user 2": {"7": FOUND}}


def test_doccanos_zip_holds_files_that_are_no_coders():
    def member(*spans):
        return lines({"id": 1, "text": "fever", "label": spans, "Comments": []})

    unknown = lines({"id": 2, "data": "cough", "label": []})
    members = {"ana.jsonl": member([0, 5, "S"]), "ben.jsonl": member([0, 5, "T"])}
    files = {"7f3a.zip": zipped(members | {"admin.jsonl": member(), "unknown.jsonl": unknown})}
    plan = planned(files)
    assert (list(marked(plan)), plan.documents) == (["ana", "ben"], 2)
    assert list(marked(planned(files, keep_unfinished=True))) == ["admin", "ana", "ben"]


def test_every_bad_line_is_named():
    good = lines({"id": "a", "text": "fever", "label": []})
    with pytest.raises(SourceError) as raised:
        planned({"ana.jsonl": good + '{"id": "b", "text": "cut\n' + good + '{"id": "c"}\n'})
    assert [problem.place.line for problem in raised.value.problems] == [2, 4]


def test_label_studio_tells_work_from_what_is_not():
    ana, ben = {"id": 1, "email": "ana@ward"}, {"id": 2, "email": "ben@ward"}
    tasks = [
        task(1, "fever", annotation(ana, FEVER), annotation(ben, was_cancelled=True)),
        task(2, "fever too", annotation(ana), annotation(ben, FEVER, ground_truth=True)),
        task(3, "fever again") | {"predictions": [{"result": [FEVER]}], "drafts": [{"id": 1}]},
    ]
    plan = planned({"export.json": json.dumps(tasks, indent=2)})
    assert marked(plan) == {"ana@ward": {"1": FOUND, "2": []}, "ground truth": {"2": FOUND}}
    assert [layer.kind for layer in plan.layers] == ["coder", "reference"]
    assert plan.documents == 3
    assert "skipped" in said(plan)
    assert "predictions and pre-annotations (1," in said(plan)


def test_label_studio_regions_carry_their_choices_and_notes():
    where = {"start": 0, "end": 11, "text": "high\\n\\nfever"}
    results = [
        region(0, 11, where["text"], "S", "k"),
        {"id": "k", "from_name": "sure", "type": "choices", "value": where | {"choices": ["no"]}},
        {"id": "k", "from_name": "c", "type": "textarea", "value": where | {"text": ["ask"]}},
        {"id": "m", "from_name": "kind", "type": "choices", "value": {"choices": ["urgent"]}},
    ]
    data = {"title": "a longer text that was not labelled", "body": "high\r\nfever", "doc_id": "d"}
    tasks = [{"id": 1, "data": data, "completions": [annotation(1, *results)]}]
    reading = planned({"export.json": json.dumps(tasks)}).layers[0].new["d"]
    (span,) = reading.spans
    assert (span.fragments, span.attributes, span.note) == (((0, 11),), (("sure", "no"),), "ask")
    assert reading.answers == (Answer("kind", "urgent"),)


def test_a_coders_last_annotation_of_a_task_counts():
    newer, older = annotation(1, FEVER, updated_at="2024-02"), annotation(1, updated_at="2024-01")
    plan = planned({"export.json": json.dumps([task(1, "fever", newer, older)])})
    assert marked(plan) == {"user 1": {"1": FOUND}}


def test_json_min_and_csv_have_a_row_for_each_annotation():
    rows = [
        {"id": 1, "text": "fever", "annotator": 1, "annotation_id": 1, "label": [FEVER["value"]]},
        {"id": 1, "text": "fever", "annotator": 2, "annotation_id": 2},
        {"id": 2, "text": "untouched"},
    ]
    table = io.StringIO()
    writer = csv.DictWriter(table, rows[0])
    writer.writeheader()
    writer.writerows([rows[0] | {"label": json.dumps(rows[0]["label"])}, *rows[1:]])
    for files in ({"export.json": json.dumps(rows)}, {"export.csv": table.getvalue()}):
        plan = planned(files)
        assert (marked(plan), plan.documents) == ({"user 1": {"1": FOUND}, "user 2": {"1": []}}, 2)


def test_two_installations_both_have_a_user_1():
    export = json.dumps([task(1, "fever", annotation(1, FEVER))])
    assert list(marked(planned({"ana.json": export, "ben.json": export}))) == ["ana", "ben"]


def test_a_task_that_holds_only_a_link_takes_its_text_from_a_file():
    tasks = [task(1, "/data/local-files/?d=notes/d1.txt", annotation(1, region(0, 5, None, "S")))]
    with pytest.raises(SourceError, match=r"Add d1\.txt"):
        planned({"export.json": json.dumps(tasks)})
    plan = planned({"export.json": json.dumps(tasks), "d1.txt": "fever"})
    assert marked(plan) == {"user 1": {"d1": FOUND}}


def test_hypertext_is_refused():
    result = {"value": {"start": "/p[1]", "startOffset": 0, "hypertextlabels": ["S"]}}
    with pytest.raises(SourceError, match="HyperText"):
        planned({"export.json": json.dumps([task(1, "<p>fever</p>", annotation(1, result))])})


def test_only_an_accepted_full_answer_of_prodigys_is_a_reading():
    span = (0, 5, "S")
    answers = lines(
        answer("fever", span, id="a", _annotator_id="2024-05-14_17-06-58"),
        answer("fever b", span, id="b", verdict="reject"),
        answer("fever c", span, id="c", verdict="ignore"),
        answer("fever d", span, id="d", _view_id="ner"),
        answer("fever e", span, id="e", _session_id="ner-ben"),
    )
    assert marked(planned({"ana.jsonl": answers})) == {"ana": {"a": FOUND}, "ner-ben": {"e": FOUND}}


@pytest.mark.parametrize("times", [(1, 2), (2, 1)])
def test_prodigys_latest_answer_counts(times):
    answers = (answer("fever", (0, 5, f"at {time}"), _timestamp=time) for time in times)
    plan = planned({"ana.jsonl": lines(*answers)})
    assert list(marked(plan)["ana"].values()) == [[("fever", "at 2")]]
    assert "more than once" in said(plan)


def test_prodigys_review_is_a_reference():
    plan = planned({"final.jsonl": lines(answer("fever", (0, 5, "S"), _view_id="review"))})
    assert [(layer.name, layer.kind) for layer in plan.layers] == [("final", "reference")]


@pytest.mark.parametrize("kept", [{"answer": "accept", "_input_hash": 1}, {"lead_time": 3.5}])
def test_a_converted_file_may_carry_its_first_tools_keys(kept):
    record = {"id": "d", "text": "fever", "label": [[0, 5, "S"]], **kept}
    for files in ({"ana.jsonl": lines(record)}, {"ana.json": json.dumps([record])}):
        assert marked(planned(files)) == {"ana": {"d": FOUND}}


def exported(day, *results):
    return json.dumps(
        [task(1, "fever", annotation(1, *results, created_at=f"2024-01-0{day}T10:00:00Z"))]
    )


def test_two_people_who_are_user_1_stay_apart_from_week_to_week(project):
    weeks = [
        ("w1", exported(1, FEVER)),
        ("ben", exported(2)),
        ("w2", exported(2, FEVER)),
        ("w3", exported(1)),
    ]
    by_week = [imported(project, {f"{name}.json": export}).layers for name, export in weeks]
    assert [(layer.name, len(layer.new), len(layer.changed)) for (layer,) in by_week] == [
        ("user 1", 1, 0),
        ("ben", 1, 0),
        ("ben", 0, 1),
        ("user 1", 0, 1),
    ]
    assert planned({"w4.json": exported(1)}, project.path).changes_nothing


def test_a_remembered_name_for_user_1_is_not_given_to_another(project):
    imported(project, {"w1.json": exported(1, FEVER)}, rename_coders={"user 1": "ana"})
    assert [layer.name for layer in planned({"w2.json": exported(2)}, project.path).layers] == [
        "w2"
    ]
    imported(project, {"w2.json": exported(2)}, rename_coders={"user 1": "ben"})
    project.rename_layer("ana", "Ana Ruiz")
    assert [layer.name for layer in imported(project, {"w3.json": exported(1)}).layers] == [
        "Ana Ruiz"
    ]


@pytest.mark.parametrize(
    ("name", "members", "coders"),
    [
        ("export", ["ana", "ben"], ["ana", "ben"]),
        ("0b7e1c52-3f0a-4d1e-9a55-6c1f2e8d7b90", ["ana"], ["ana"]),
        ("ana", ["admin"], ["ana"]),
    ],
)
def test_doccanos_members_are_coders_even_if_they_share_no_document(name, members, coders):
    files = {
        f"{member}.jsonl": lines(
            {"id": i, "text": f"fever {i}", "label": [[0, 5, "S"]], "Comments": []}
        )
        for i, member in enumerate(members)
    }
    assert list(marked(planned({f"{name}.zip": zipped(files)}))) == coders


def test_an_idle_member_of_doccano_1_7_is_no_coder():
    files = {
        "ana.jsonl": lines({"id": 1, "text": "fever", "label": [[0, 5, "S"]]}),
        "admin.jsonl": lines({"id": 1, "text": "fever", "label": []}),
    }
    assert marked(planned({"export.zip": zipped(files)})) == {"ana": {"1": FOUND}}


@pytest.mark.parametrize("around", [" {}", "\t{}", "\u200b{}", " \ufeff{}", "```json\n{}\n```"])
def test_json_is_json_whatever_stands_before_it(around):
    texts = {name: f"{name} B-cell O lymphoma" for name in "abc"}
    records = [{"id": name, "text": text, "label": [[2, 8, "S"]]} for name, text in texts.items()]
    written = "\n".join(around.format(json.dumps(record)) for record in records)
    for name in ("ana.jsonl", "ana.txt"):
        (read,) = marked(planned({name: written})).values()
        assert read == {document: [("B-cell", "S")] for document in texts}


def test_spans_under_an_unknown_key_are_not_taken_for_nothing_found():
    line = {"id": "a", "text": "fever", "label": []}
    spans = [{"start": 0, "end": 5, "label": "S"}]
    with pytest.raises(SourceError, match="stand under “ents”"):
        planned({"ana.jsonl": lines(line | {"ents": spans})})
    assert marked(planned({"ana.jsonl": lines(line | {"predictions": spans})})) == {
        "ana": {"a": []}
    }


def test_neither_a_classification_nor_an_older_answer_replaces_prodigys_spans():
    answers = lines(
        answer("fever", (0, 5, "S"), id="a", _timestamp="20"),
        answer("fever", id="a", _timestamp="9"),
        answer("fever", id="a", _timestamp=30, _view_id="classification"),
    )
    assert marked(planned({"ana.jsonl": answers})) == {"ana": {"a": FOUND}}


def test_what_a_review_accepted_by_itself_is_part_of_the_reference():
    reviewed = {"versions": [{"sessions": ["ana"]}], "sessions": ["ana"], "_session_id": "final"}
    answers = lines(
        answer("fever", (0, 5, "S"), _view_id="review", **reviewed),
        answer("fever too", (0, 5, "S"), _view_id="ner_manual", **reviewed),
    )
    (layer,) = planned({"final.jsonl": answers}).layers
    assert (layer.kind, layer.documents) == ("reference", 2)


@pytest.mark.parametrize("documents", [(1, 1), (1, 2)])
def test_a_username_on_each_line_is_the_coder(documents):
    records = (
        {"doc_id": i, "text": f"fever {i}", "entities": [[0, 5, "S"]], "username": name}
        for i, name in zip(documents, ["kim", "lee"], strict=True)
    )
    assert list(marked(planned({"all.jsonl": lines(*records)}))) == ["kim", "lee"]


def test_the_many_authors_of_posts_are_no_coders():
    posts = ({"id": f"p{i}", "text": "fever", "label": [], "username": f"u{i}"} for i in range(30))
    assert list(marked(planned({"ana.jsonl": lines(*posts)}))) == ["ana"]


def test_a_taxonomy_names_a_span_that_has_no_label():
    value = {"start": 0, "end": 5, "text": "fever", "taxonomy": [["Sign", "General"]]}
    full = [task(1, "fever", annotation(1, {"id": "a", "type": "taxonomy", "value": value}))]
    least = [{"id": 1, "text": "fever", "annotator": 1, "annotation_id": 1, "kind": [value]}]
    for export in (full, least):
        plan = planned({"export.json": json.dumps(export)})
        assert marked(plan) == {"user 1": {"1": [("fever", "Sign / General")]}}


@pytest.mark.parametrize("quoted", [True, False])
def test_spans_lie_on_the_text_that_their_tag_shows(quoted):
    data = {"doc_id": "d", "english": "fever today", "german": "heute hohes Fieber"}
    results = [
        region(0, 5, "fever" if quoted else None, "S", "a") | {"to_name": "english"},
        region(12, 18, "Fieber" if quoted else None, "S", "b") | {"to_name": "german"},
    ]
    tasks = [{"id": 1, "data": data, "annotations": [annotation(1, *results)]}]
    quotes = marked(planned({"export.json": json.dumps(tasks)}))
    assert quotes == {"user 1": {"d": FOUND, "d (german)": [("Fieber", "S")]}}


def test_a_link_beside_other_words_may_be_the_text():
    data = {"file": "s3://ward/d.txt", "title": "Seen on Monday"}

    def files(quote):
        tasks = [{"data": data, "annotations": [annotation(1, region(0, 5, quote, "S"))]}]
        return {"export.json": json.dumps(tasks), "d.txt": "fever"}

    assert [option.value for option in asked(files(None)).options] == ["file", "title"]
    for plan in (planned(files("fever")), planned(files(None), text_from="file")):
        assert marked(plan) == {"user 1": {"d": FOUND}}


@pytest.mark.parametrize("name", ["d1", "0f9e8d7c-d1"])
def test_an_uploaded_text_is_found_with_or_without_its_code(name):
    tasks = [task(1, "/data/upload/12/0f9e8d7c-d1.txt", annotation(1, FEVER))]
    plan = planned({"export.json": json.dumps(tasks), f"{name}.txt": "fever"})
    assert marked(plan) == {"user 1": {name: FOUND}}


def test_the_only_field_that_can_be_the_text_is_the_text():
    line = {"id": "d", "ward": "4", "note": "fever today", "label": [[0, 5, "S"]]}
    assert marked(planned({"ana.jsonl": lines(line)})) == {"ana": {"d": FOUND}}


def test_label_studios_csv_after_a_spreadsheet_has_had_it():
    table = "id,annotator,annotation_id,text\n1E+00,2.0,5,fever\n"
    assert marked(planned({"export.csv": table})) == {"user 2": {"1": []}}
    with pytest.raises(SourceError, match="row 3: The row is no task"):
        planned({"export.csv": table + ",-,,\n"})


def test_a_user_who_stands_beside_a_text_in_every_file_is_its_author():
    posts = [{"id": n, "text": f"fever {n}", "label": [[0, 5, "S"]], "user": n} for n in "ab"]
    plan = planned({"ana.jsonl": lines(*posts), "ben.jsonl": lines(*posts)})
    assert (list(marked(plan)), plan.new_documents[0].fields["user"]) == (["ana", "ben"], "a")


def test_one_coders_quotes_show_the_text_of_another_who_marked_nothing():
    data = {"title": "Seen on Monday", "note": "fever today"}
    files = {
        f"{name}.json": json.dumps([{"data": data, "annotations": [annotation(who, *results)]}])
        for name, who, results in [("a", 1, []), ("b", 2, [FEVER])]
    }
    assert [document.text for document in planned(files).new_documents] == ["fever today"]


def test_the_user_may_name_the_text_though_a_field_has_the_tags_name():
    tasks = [task(1, "Seen on Monday", annotation(1, region(0, 5, None, "S")), note="fever today")]
    plan = planned({"export.json": json.dumps(tasks)}, text_from="note")
    assert marked(plan) == {"user 1": {"1": FOUND}}


def test_json_min_with_spans_on_two_texts():
    row = {"id": 1, "first": "fever today", "second": "dry cough", "annotator": 1, "lead_time": 1}
    row |= {"a": [FEVER["value"]], "b": [region(4, 9, "cough", "S")["value"]]}
    (by_document,) = marked(planned({"export.json": json.dumps([row])})).values()
    assert list(by_document.values()) == [FOUND, [("cough", "S")]]


@pytest.mark.parametrize(("between", "line"), [("\n", 3), ("\r\n", 3), ("\n\n", 5), (" ", 1)])
def test_a_bad_record_is_placed_however_the_lines_are_laid_out(between, line):
    records = [{"id": f"d{i}", "text": f"fever {i}", "label": [[0, 5, "S"]]} for i in range(3)]
    records[2]["label"] = [[0, 5, "S"], [0, True, "S"]]
    with pytest.raises(SourceError, match=f"line {line}: An offset is “true”"):
        planned({"ana.jsonl": between.join(map(json.dumps, records))})


def test_nesting_is_read_or_refused_at_every_depth():
    refusals = []
    for depth in range(sys.getrecursionlimit() - 150, sys.getrecursionlimit()):
        line = '{"id": "d", "text": "rash", "label": [], "x": ' + "[" * depth + "]" * depth + "}"
        try:
            planned({"ana.jsonl": line})
        except SourceError as error:
            refusals.append(str(error))
    assert {"too deep" in refusal for refusal in refusals} == {True}
