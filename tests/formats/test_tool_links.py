"""Each tool's way of saying that aspirin causes a rash, and of answering about the whole text."""

import json

import pytest

from doubleread.corpus.model import Code
from doubleread.formats import losses
from tests.formats.helpers import annotation, answer, lines, planned, region, sums, task

TEXT = "aspirin gave a rash"
CAUSES = ("aspirin", "causes", "rash")
DRUG, SIGN = {"start": 0, "end": 7, "label": "Drug"}, {"start": 15, "end": 19, "label": "Sign"}
REGIONS = region(0, 7, "aspirin", "Drug", "a"), region(15, 19, "rash", "Sign", "b")
CAS = [
    {"%ID": 1, "%TYPE": "uima.cas.Sofa", "sofaString": TEXT},
    {"%ID": 2, "%TYPE": "custom.Span", "@sofa": 1, "begin": 0, "end": 7, "label": "Drug"},
    {"%ID": 3, "%TYPE": "custom.Span", "@sofa": 1, "begin": 15, "end": 19, "label": "Sign"},
]
BIOC = [
    {"id": key, "infons": {"type": name}, "locations": [{"offset": start, "length": length}]}
    for key, name, start, length in [("a", "Drug", 0, 7), ("b", "Sign", 15, 4)]
]


def label_studio(*results):
    return {"a.json": json.dumps([task(1, TEXT, annotation(None, *REGIONS, *results))])}


def arrow(source, target, direction):
    ends = {"from_id": source, "to_id": target}
    return {**ends, "type": "relation", "direction": direction, "labels": ["causes"]}


def cas_json(*entries):
    return {"d.json": json.dumps({"%FEATURE_STRUCTURES": [*CAS, *entries]})}


def xmi(elements, slot=""):
    return {
        "d.xmi": '<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore" '
        f'xmlns:c="http:///custom.ecore"><cas:Sofa xmi:id="1" sofaString="{TEXT}"/>'
        f'<c:Span xmi:id="2" sofa="1" begin="0" end="7" label="Drug" {slot}/>'
        f'<c:Span xmi:id="3" sofa="1" begin="15" end="19" label="Sign"/>{elements}</xmi:XMI>'
    }


def tsv(header, *cells):
    tokens = ["0-7\taspirin", "8-12\tgave", "13-14\ta", "15-19\trash"]
    rows = (f"1-{i}\t{t}\t{c}\t\n" for i, (t, c) in enumerate(zip(tokens, cells, strict=True), 1))
    start = f"#FORMAT=WebAnno TSV 3.3\n#T_SP=custom.Span|label{header}\n\n\n#Text={TEXT}\n"
    return {"d.tsv": start + "".join(rows)}


def bioc(*nodes):
    link = {"infons": {"type": "causes"}, "nodes": [{"refid": k, "role": r} for k, r in nodes]}
    passage = {"offset": 0, "text": TEXT, "annotations": BIOC}
    document = {"id": "d", "passages": [passage], "relations": [link]}
    return {"a.json": json.dumps({"documents": [document]})}


def medtator(tags):
    spans = '<Drug id="D0" spans="0~7"/><Sign id="S0" spans="15~19"/>'
    return {"d.xml": f"<Task><TEXT>{TEXT}</TEXT><TAGS>{spans}{tags}</TAGS></Task>"}


def read(files):
    plan = planned({f"ana/{path}": content for path, content in files.items()})
    (reading,) = plan.layers[0].new.values()
    assert not plan.tallies[0].losses
    return reading


def links(reading):
    return {(x.source.text_in(TEXT), x.type, x.target.text_in(TEXT)) for x in reading.links}


RELATION_LAYER = "\n#T_RL=custom.Relation|label|BT_custom.Span"
NONE = "_\t_\t_"
RELATIONS = {
    "doccano": {
        "a.jsonl": lines(
            {
                "text": TEXT,
                "entities": [SIGN | {"id": 0}, DRUG | {"id": 7}],
                "relations": [{"id": 1, "from_id": 7, "to_id": 0, "type": "causes"}],
            }
        )
    },
    "prodigy": {
        "a.jsonl": lines(
            answer(TEXT, spans=[DRUG, SIGN])
            | {"relations": [{"head_span": DRUG, "child_span": SIGN, "label": "causes"}]}
        )
    },
    "label studio": label_studio(arrow("a", "b", "right")),
    "label studio, turned round": label_studio(arrow("b", "a", "left")),
    "xmi": xmi(
        '<c:Relation sofa="1" begin="15" end="19" Governor="2" Dependent="3" label="causes"/>'
    ),
    "cas json": cas_json(
        {"%ID": 4, "%TYPE": "custom.causes", "@sofa": 1, "end": 19, "@Governor": 2, "@Dependent": 3}
    ),
    "tsv": tsv(RELATION_LAYER, "Drug\t_\t_", NONE, NONE, "Sign\tcauses\t1-1"),
    "tsv, stacked": tsv(
        RELATION_LAYER, "X[1]|Drug[2]\t_\t_", "X[1]\t_\t_", NONE, "Sign\tcauses\t1-1[2_0]"
    ),
    "bioc": bioc(("a", ""), ("b", "")),
    "medtator": medtator('<causes id="L0" drugID="D0" drugText="aspirin" signID="S0"/>'),
    "i2b2 2012": {
        "d.xml": f'<ClinicalNarrativeTemporalAnnotation><TEXT>{TEXT}</TEXT><TAGS><EVENT id="E0" '
        'start="0" end="7"/><EVENT id="E1" start="15" end="19"/><TLINK id="T" toID="E1" '
        'fromID="E0" type="causes"/></TAGS></ClinicalNarrativeTemporalAnnotation>'
    },
    "i2b2 2010": {
        "txt/d.txt": TEXT,
        "concept/d.con": 'c="aspirin" 1:0 1:0||t="Drug"\nc="rash" 1:3 1:3||t="Sign"\n',
        "rel/d.rel": 'c="aspirin" 1:0 1:0||r="causes"||c="rash" 1:3 1:3\n',
    },
    "pubtator": {
        "a.txt": f"7|t|{TEXT}\n7\t0\t7\taspirin\tDrug\tD1\n7\t15\t19\trash\tSign\tD2\n"
        "7\tcauses\tD1\tD2\n"
    },
    "ehost": {
        "d.txt": TEXT,
        "d.txt.knowtator.xml": '<annotations textSource="d.txt">'
        '<annotation><mention id="a"/><span start="0" end="7"/></annotation>'
        '<annotation><mention id="b"/><span start="15" end="19"/></annotation>'
        '<classMention id="a"><mentionClass id="Drug"/><hasSlotMention id="r"/></classMention>'
        '<classMention id="b"><mentionClass id="Sign"/></classMention><complexSlotMention id="r">'
        '<mentionSlot id="causes"/><complexSlotMentionValue value="b"/></complexSlotMention>'
        "</annotations>",
    },
}
EVENTS = {
    "xmi": xmi('<c:Link xmi:id="4" role="causes" target="3"/>', 'effects="4"'),
    "cas json": {
        "d.json": json.dumps(
            {
                "%FEATURE_STRUCTURES": [
                    *(CAS[0], CAS[1] | {"@effects": 4}, CAS[2]),
                    {"%ID": 4, "%TYPE": "uima.cas.FSArray", "%ELEMENTS": [5]},
                    {"%ID": 5, "%TYPE": "custom.Link", "role": "causes", "@target": 3},
                ]
            }
        )
    },
    "tsv": tsv(
        "|ROLE_custom.Span:effects_custom.Link|custom.Span",
        *("Drug\tcauses\t1-4", NONE, NONE, "Sign\t*\t*"),
    ),
    "bioc": bioc(("b", "causes"), ("a", "trigger")),
}


@pytest.mark.parametrize("tool", RELATIONS)
def test_a_relation_keeps_its_ends_type_and_direction(tool):
    reading = read(RELATIONS[tool])
    assert (links(reading), reading.events, reading.relations[0].attributes) == ({CAUSES}, (), ())


@pytest.mark.parametrize("tool", EVENTS)
def test_a_span_with_slots_is_an_event(tool):
    reading = read(EVENTS[tool])
    assert (links(reading), reading.relations) == ({CAUSES}, ())


def test_a_span_whose_only_feature_is_an_empty_slot_is_counted():
    (content,) = tsv("", "causes\t1-4", "_\t_", "_\t_", "_\t*").values()
    content = content.replace("|label", "|ROLE_custom.Span:effects_custom.Link|custom.Span")
    found, kept, reasons = sums(planned({"ana/d.tsv": content}))["ana"]
    assert (found, kept, reasons) == (3, 2, {"annotations that have nothing but an empty slot": 1})


def test_an_arrow_with_two_heads_is_a_relation_each_way():
    assert links(read(label_studio(arrow("a", "b", "bi")))) == {CAUSES, CAUSES[::-1]}


def test_a_link_with_three_arguments_is_a_relation_to_each():
    tags = '<Act id="A0" spans="8~12"/><AE id="L" actID="A0" drugID="D0" signID="S0" sure="no"/>'
    reading = read(medtator(tags))
    assert links(reading) == {("gave", "AE drug", "aspirin"), ("gave", "AE sign", "rash")}
    assert reading.relations[0].attributes == (("sure", "no"),)


def test_pubtator_has_codes_and_no_relation_to_one_of_several_mentions():
    files = RELATIONS["pubtator"]
    assert read(files).codes == (Code("identifier", "D1"), Code("identifier", "D2"))
    plan = planned({"ana.txt": files["a.txt"] + "7\t8\t12\tgave\tSign\tD2\n"})
    assert list(sums(plan).values()) == [(4, 3, {losses.RELATIONS.words: 1})]


def whole(name, kind, value):
    return {"from_name": name, "to_name": "text", "type": kind, "value": {kind: value}}


OPTIONS = [{"id": 0, "text": "Adult"}, {"id": 1, "text": "Child"}, {"id": "x"}]
ROW = {"text": TEXT, "ward": "4", "id": 1, "smoker": "no", "pain": [{"rating": 3}]}
ROW |= {"site": {"choices": ["arm", "leg"]}, "annotator": 1, "annotation_id": 1, "lead_time": 1}
OF_ROW = [("pain", "3"), ("site", "arm"), ("site", "leg"), ("smoker", "no")]
ANSWERS = {
    "prodigy": (
        {"a.jsonl": lines(answer(TEXT, options=OPTIONS, accept=[1, "x"], _view_id="choice"))},
        [("labels", "Child"), ("labels", "x")],
    ),
    "prodigy, yes or no": (
        {
            "a.jsonl": lines(
                answer(TEXT, label="ADE", _view_id="classification"),
                answer(TEXT, label="Death", _view_id="classification", verdict="reject"),
            )
        },
        [("ADE", "yes"), ("Death", "no")],
    ),
    "label studio": (
        label_studio(
            whole("smoker", "choices", ["no"]),
            whole("drinker", "choices", ["no"]),
            whole("pain", "rating", 3),
            whole("dose", "number", 0),
        ),
        [("dose", "0"), ("drinker", "no"), ("pain", "3"), ("smoker", "no")],
    ),
    "label studio, json-min": ({"a.json": json.dumps([ROW])}, OF_ROW),
    "doccano": (
        {"a.jsonl": lines({"id": 1, "text": TEXT, "label": ["ADE"], "Comments": []})},
        [("labels", "ADE")],
    ),
    "xmi": (
        xmi('<c:Smoker sofa="1" value="no" since="2001" i7n_uiOrder="1"/><c:Urgent sofa="1"/>'),
        [("Smoker", "no"), ("Smoker since", "2001"), ("labels", "Urgent")],
    ),
    "medtator": (
        medtator('<Smoker id="X" spans="-1~-1" text="" status="past" packs=""/>'),
        [("Smoker status", "past")],
    ),
    "n2c2 2018": (
        {"d.xml": f'<Match><TEXT>{TEXT}</TEXT><TAGS><ASP-FOR-MI met="not met"/></TAGS></Match>'},
        [("ASP-FOR-MI met", "not met")],
    ),
}


@pytest.mark.parametrize("tool", ANSWERS)
def test_answers_keep_their_questions(tool):
    files, expected = ANSWERS[tool]
    assert [(given.question, given.value) for given in read(files).answers] == expected


@pytest.mark.parametrize("role", ["question", "verbatim"])
def test_the_user_can_say_that_a_key_of_json_min_is_data(role):
    plan = planned({"a.json": json.dumps([ROW])}, columns={"smoker": "field", "ward": role})
    assert plan.new_documents[0].fields["smoker"] == "no"
    assert {a.question for a in plan.layers[0].new["1"].answers} == {"pain", "site", "ward"}
