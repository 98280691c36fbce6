"""The contract of every reader: found = kept + left out, against counts made by eye."""

import csv
import json

import pytest

from doubleread.formats import losses
from doubleread.formats.registry import all_formats
from doubleread.workflows.imports import importer
from doubleread.workflows.imports.choices import Choices
from doubleread.workflows.imports.tallies import NOBODY
from tests.formats.helpers import (
    NO_PROJECT,
    annotation,
    answer,
    imported,
    lines,
    planned,
    region,
    said,
    sums,
    task,
    workbook,
)
from tests.formats.tools.test_inception import ASPIRIN, RASH, entity, tsv, xmi

TEXT = "dry cough and rash"
COUGH = region(4, 9, "cough", "S", "a")
RELATION = {"type": "relation", "from_id": "a", "to_id": "b"}
ROWS = [["document", "start", "end", "concept", "text"], ["d", 4, 9, "S", TEXT], ["d", 3, 4, "S"]]
BIOC = {
    "id": "d",
    "relations": [{"id": "r"}, {"id": "s"}],
    "passages": [
        {
            "offset": 0,
            "text": TEXT,
            "annotations": [
                {"infons": {"type": "S"}, "locations": [{"offset": 4, "length": 5}]},
                {"infons": {"type": "Topic"}, "locations": []},
            ],
        }
    ],
}
CAS = [
    {"%ID": 1, "%TYPE": "uima.cas.Sofa", "sofaID": "_InitialView", "sofaString": TEXT},
    {"%ID": 2, "%TYPE": "uima.cas.Sofa", "sofaID": "translation", "sofaString": "Husten"},
    {"%ID": 3, "%TYPE": "custom.Sign", "@sofa": 1, "begin": 4, "end": 9},
    {"%ID": 4, "%TYPE": "custom.Sign", "@sofa": 2, "begin": 0, "end": 6},
    {"%ID": 5, "%TYPE": "org.dkpro.core.api.pdf.type.PdfPage", "@sofa": 1, "begin": 0, "end": 18},
]
DOCCANO = lines({"id": "d", "text": TEXT, "label": [[4, 9, "S"]], "relations": [{}], "cats": ["a"]})
# By format: a coder's files, how many annotations they hold, and what of that is left out.
CASES = {
    "brat": (
        {
            "d.txt": TEXT,
            "d.ann": "T1\tS 4 9\tcough\nT2\tS 14 18\trash\nE1\tS:T1\nR1\tWith Arg1:T1 Arg2:T2\n"
            "*\tSame T1 T2\nA1\tSure R1\n",
        },
        5,
        {},
    ),
    "jsonl": ({"a.jsonl": DOCCANO}, 3, {losses.END_LEFT_OUT: 1}),
    "doccano": ({"a.jsonl": DOCCANO}, 3, {losses.END_LEFT_OUT: 1}),
    "predictions": (
        {
            "a.jsonl": lines(
                {
                    "text": TEXT,
                    "entities": [["cough", "S"], ["Cough", "S"], ["wheeze", "S"], ["rash", ""]],
                }
            )
        },
        4,
        dict.fromkeys([losses.REPEATS, losses.NOWHERE, losses.NO_LABEL], 1),
    ),
    "prodigy": (
        {
            "a.jsonl": lines(
                answer(TEXT, (0, 3, "S"), (4, 9, "S"), _timestamp=1),
                answer(TEXT, (4, 9, "S"), (14, 18, None), _timestamp=2, relations=[{}]),
                answer("rash", (0, 4, "S"), verdict="reject"),
                answer("fever", (0, 5, "S"), _view_id="ner"),
            )
        },
        7,
        dict.fromkeys(
            [losses.SUPERSEDED, losses.REPEATS, losses.HIGHLIGHTS, losses.END_LEFT_OUT], 1
        )
        | {losses.REJECTED: 1, losses.YES_OR_NO: 1},
    ),
    "label-studio": (
        {
            "a.json": json.dumps(
                [
                    task(
                        1,
                        TEXT,
                        annotation(
                            None,
                            COUGH,
                            RELATION,
                            {"id": "c", "value": {"start": 0, "end": 3}},
                            {"id": "d", "value": {"rating": 3}},
                            {"id": "e", "value": {"choices": ["adult", "urgent"]}},
                        ),
                    )
                    | {"predictions": [{"result": [COUGH, COUGH]}], "drafts": [{"result": [COUGH]}]}
                ]
            )
        },
        9,
        {losses.MACHINE: 2}
        | dict.fromkeys([losses.END_LEFT_OUT, losses.NO_LABEL, losses.DRAFTS], 1),
    ),
    "csv": ({"a.csv": "\n".join(",".join(map(str, r)) for r in ROWS)}, 2, {losses.NO_TEXT: 1}),
    "xlsx": ({"a.xlsx": workbook(Spans=ROWS)}, 2, {losses.NO_TEXT: 1}),
    "wide": (
        {"a.csv": 'document,coder,site,age\nd,ana,"[""arm"", ""arm""]",\n'},
        2,
        {losses.REPEATS: 1},
    ),
    "conll": (
        {"a.conll": "dry JJ B-NP O\ncough NN I-NP B-S\nand CC O O\nrash NN B-NP B-S\n"},
        4,
        {losses.STRUCTURE: 2},
    ),
    "pubtator": (
        {"a.txt": f"7|t|{TEXT}\n7\t4\t9\tcough\tS\n7\tCID\tD1\tD2\n7\tCauses cough\trash\n"},
        3,
        {losses.RELATIONS: 2},
    ),
    "bioc-json": (
        {"a.json": json.dumps({"documents": [BIOC]})},
        4,
        {losses.RELATIONS: 2},
    ),
    "bioc": (
        {
            "a.xml": "<collection><document><id>d</id><passage><offset>0</offset>"
            f"<text>{TEXT}</text>"
            '<annotation><location offset="4" length="5"/></annotation>'
            '<annotation><location offset="4" length="0"/></annotation>'
            "</passage><relation/></document></collection>"
        },
        3,
        {losses.RELATIONS: 1, losses.NO_TEXT: 1},
    ),
    "cas-json": (
        {"d.json": json.dumps({"%FEATURE_STRUCTURES": CAS})},
        3,
        {losses.OTHER_TEXT: 1, losses.STRUCTURE: 1},
    ),
    "cas-xmi": (
        {"d.xmi": xmi(entity(ASPIRIN), entity(RASH, 'Governor="5" Dependent="5"', "Link"))},
        2,
        {losses.END_LEFT_OUT: 1},
    ),
    "webanno-tsv": (
        {
            "d.tsv": tsv(
                "Drug\tcauses|treats\t2-2|1-2",
                "#T_SP=a.Entity|label\n#T_RL=a.Link|kind|BT_a.Entity",
                "_\t_\t_",
            )
        },
        3,
        {losses.END_LEFT_OUT: 2},
    ),
    "inception": (
        {
            "exportedproject.json": "{}",
            "annotation/d.txt/ana.xmi": xmi(entity(ASPIRIN), '<c:Verdict sofa="1" label="fine"/>'),
        },
        2,
        {},
    ),
    "gate": (
        {
            "d.xml": '<GateDocument><TextWithNodes><Node id="0"/>rash<Node id="4"/></TextWithNodes>'
            '<AnnotationSet><Annotation Type="S" StartNode="0" EndNode="4"/>'
            '<Annotation Type="Token" StartNode="0" EndNode="4"/></AnnotationSet>'
            '<AnnotationSet Name="Original markups"><Annotation/></AnnotationSet></GateDocument>'
        },
        3,
        {losses.STRUCTURE: 2},
    ),
    "mae": (
        {
            "d.xml": f'<Task><TEXT>{TEXT}</TEXT><TAGS><S spans="4~9"/><With fromID="S0" toID="S1"/>'
            '<Smoker spans="-1~-1" now="yes"/><Smoker spans="-1~-1" ever="yes"/></TAGS></Task>'
        },
        4,
        {losses.END_LEFT_OUT: 1},
    ),
    "i2b2-xml": (
        {
            "d.xml": f'<deIdi2b2><TEXT>{TEXT}</TEXT><TAGS><S start="4" end="9" TYPE="A"/>'
            '<TLINK fromID="1" toID="2"/></TAGS></deIdi2b2>'
        },
        2,
        {losses.END_LEFT_OUT: 1},
    ),
    "i2b2-risk": (
        {
            "1-01.xml": f"<root><TEXT>{TEXT}</TEXT><TAGS>"
            + '<SMOKER status="never"/>' * 2
            + "</TAGS></root>"
        },
        2,
        {losses.REPEATS: 1},
    ),
    "i2b2-con": (
        {"d.txt": TEXT, "d.con": 'c="cough" 1:1 1:1||t="S"\n' * 2},
        2,
        {losses.REPEATS: 1},
    ),
    "knowtator": (
        {
            "d.txt": TEXT,
            "d.txt.knowtator.xml": '<annotations textSource="d.txt">'
            '<annotation><mention id="m"/><span start="4" end="9"/></annotation>'
            '<annotation><mention id="n"/></annotation>'
            '<classMention id="m"><mentionClass id="S"/><hasSlotMention id="r"/></classMention>'
            '<complexSlotMention id="r"><complexSlotMentionValue value="n"/></complexSlotMention>'
            "</annotations>",
        },
        3,
        {losses.END_LEFT_OUT: 1, losses.ANSWERS: 1},
    ),
}


@pytest.mark.parametrize("name", sorted(all_formats().keys() - {"text"}))
def test_a_reader_accounts_for_all_that_its_file_holds(name):
    files, found, left_out = CASES[name]
    plan = planned({f"ana/{path}": content for path, content in files.items()}, only=name)
    reasons = {reason.words: count for reason, count in left_out.items()}
    assert sums(plan) == {"ana": (found, found - sum(left_out.values()), reasons)}
    (layer,) = plan.layers
    stored = sum(reading.annotations for reading in layer.new.values())
    assert stored == plan.tallies[0].kept


def test_what_the_user_leaves_out_is_in_the_sum_too():
    spans = [[0, 3, "Junk"], [4, 9, "S"], [4, 9, "s"], [14, 99, "S"], [0, 99, "Junk"]]
    line = lines({"id": "d", "text": TEXT, "label": spans})
    plan = planned(
        {"ana.jsonl": line, "test.jsonl": line},
        rename_coders={"test": None},
        rename_concepts={"Junk": None, "s": "S"},
        skip_bad_spans=True,
    )
    assert sums(plan) == {
        "ana": (5, 1, {losses.CHOSEN.words: 2, losses.REPEATS.words: 1, losses.WRONG.words: 1}),
        "test": (5, 0, {losses.CHOSEN.words: 5}),
    }


def test_each_of_a_files_coders_has_their_own_sum():
    both = task(1, TEXT, annotation(1, COUGH, RELATION), annotation(2, COUGH))
    plan = planned({"a.json": json.dumps([both | {"predictions": [{"result": [COUGH]}]}])})
    assert sums(plan) == {
        "user 1": (2, 1, {losses.END_LEFT_OUT.words: 1}),
        "user 2": (1, 1, {}),
        NOBODY: (1, 0, {losses.MACHINE.words: 1}),
    }


def test_answers_in_json_min_are_kept_and_become_no_field():
    rows = [
        {"id": 1, "text": TEXT, "ward": "4", "annotator": who, "annotation_id": who, "smoker": says}
        for who, says in [(1, "yes"), (2, "no")]
    ]
    plan = planned({"export.json": json.dumps(rows)})
    assert list(sums(plan).values()) == [(1, 1, {})] * 2
    assert plan.new_documents[0].fields.keys() == {"ward", "batch", "matched by"}


def test_the_stored_report_leads_with_the_sums(project):
    imported(project, {"ana.jsonl": lines(answer(TEXT, (4, 9, "S"), (0, 3, None)))})
    assert project.imports().notices[0][0] == (
        "Annotations of “ana”: 2 found = 1 kept + 1 left out. "
        "Left out: highlights without a label (1, first in ana.jsonl, line 1)."
    )


def test_real_corpora_give_their_published_counts(shared):
    corpora = shared / "corpora"
    plan = importer.plan_paths(NO_PROJECT, [corpora / "eligibility" / "brat"])
    for coder, (spans, events, links) in {
        "coder1": (2873, 1482, 231),
        "coder2": (2418, 1180, 179),
    }.items():
        assert sums(plan)[coder] == (spans + events + links, spans + events + links, {})
    files = sorted((corpora / "psynamic" / "prodigy").iterdir())
    records = [list(map(json.loads, file.read_bytes().splitlines())) for file in files]
    found = [sum(len(r["spans"]) + len(r["accept"]) for r in own) for own in records]
    kept = [924 + 116, 890 + 136, 941 + 145, 951 + 114]
    tallies = importer.plan_paths(NO_PROJECT, files).tallies
    assert [(tally.found, tally.kept) for tally in tallies] == list(zip(found, kept, strict=True))


def test_no_real_sample_has_more_spans_than_were_found(shared):
    samples = shared / "formats" / "samples"
    with (samples / "MANIFEST.tsv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    unreadable = ("span-table", "chart-review", "abbr.json", "3_6_1.zip")
    for row in (row for row in rows if not any(part in row["path"] for part in unreadable)):
        plan = importer.plan_paths(
            NO_PROJECT, [samples / row["path"]], Choices(skip_bad_spans=True)
        )
        assert all(tally.found == tally.kept + tally.left_out for tally in plan.tallies)
        assert "by a fault" not in said(plan)
        assert sum(tally.found for tally in plan.tallies) >= int(row["spans"]), row["path"]
