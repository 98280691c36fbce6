"""GATE, MedTator, MAE, eHOST and i2b2."""

import pytest

from doubleread import DoublereadError

DRUG = [("aspirin", "Drug")]


def gate(*sets):
    text = '<Node id="0"/>😀&#13;\n<Node id="70"/>aspirin<Node id="9"/>'
    return f"<GateDocument><TextWithNodes>{text}</TextWithNodes>{''.join(sets)}</GateDocument>"


def gate_set(name, *types):
    marks = "".join(f'<Annotation Type="{name}" StartNode="70" EndNode="9"/>' for name in types)
    return f'<AnnotationSet Name="{name}">{marks}</AnnotationSet>'


def test_gate_goes_by_where_nodes_stand(imported):
    stored = imported({"note.txt.xml": gate(gate_set("ana", "Drug"), gate_set("ben"))})
    assert (stored.marked("ana"), stored.marked("ben")) == ({"note": DRUG}, {"note": []})
    assert stored.documents["note"].text == "😀\r\naspirin"


@pytest.mark.parametrize("name", ["", "Key"])
def test_gates_usual_sets_name_nobody(name, imported):
    files = {f"{coder}/note.xml": gate(gate_set(name, "Drug")) for coder in ("ana", "ben")}
    assert imported(files).quotes() == {"ana": DRUG, "ben": DRUG}


def test_gates_own_output_and_consensus_are_no_coders(raw):
    sets = [
        gate_set("", "Token", "Person"),
        gate_set("ana", "Sentence"),
        gate_set("consensus", "X"),
    ]
    readings = raw({"note.xml": gate(*sets), "unopened.xml": gate()})
    assert [(r.coder, r.status, r.reference, [s.concept for s in r.spans]) for r in readings] == [
        (None, "machine", False, ["Person"]),
        ("ana", "finished", False, ["Sentence"]),
        ("consensus", "finished", True, ["X"]),
    ]


def test_a_gate_annotation_without_its_node(imported):
    with pytest.raises(DoublereadError, match=r"line 2: .*node that is not in the text"):
        imported({"note.xml": gate(gate_set("ana", "Drug")).replace('id="9"', 'id="8"')})


def mae(tags, text="😀 aspirin and rash"):
    return f"<Task>\n<TEXT><![CDATA[{text}]]></TEXT>\n<TAGS>{tags}</TAGS></Task>"


ASPIRIN = '<Drug id="D0" spans="3~10" text="aspirin" route="oral" dose="" comment="sure"/>'


@pytest.mark.parametrize(
    "pattern", ["{c}/{d}.xml", "{c}_{d}.txt.xml", "{d}_{c}.xml", "{c}/{c}_{d}.txt.xml"]
)
def test_medtator_and_mae_coders_by_folder_or_file_name(pattern, imported):
    files = {
        pattern.format(c="ana", d="note_1"): mae(ASPIRIN),
        pattern.format(c="ben", d="note_1"): mae(""),
        pattern.format(c="ben", d="note_2"): mae("", "Well."),
    }
    stored = imported(files)
    assert stored.marked("ana") == {"note_1": DRUG}
    assert stored.marked("ben") == {"note_1": [], "note_2": []}
    (span,) = stored.layers["ana"]["note_1"].spans
    assert (span.attributes, span.note) == ((("route", "oral"),), "sure")


def test_numbered_notes_with_one_text_are_not_coders(raw):
    readings = raw({f"note_{number}.xml": mae(ASPIRIN) for number in (1, 2)})
    assert [(reading.document, reading.coder) for reading in readings] == [
        ("note_1", None),
        ("note_2", None),
    ]


def test_medtator_coders_on_tags_and_its_gold_standard(imported):
    tags = ASPIRIN.replace("id=", '_annotator="A" id=') + '<Sign _annotator="B" spans="15~19"/>'
    stored = imported({"note.xml": mae(tags), "G_note_1.xml": mae(tags)})
    sign = [("rash", "Sign")]
    assert stored.quotes() == {"A": DRUG, "B": sign, "curated": DRUG + sign}
    assert (stored.kinds["curated"], stored.document_count) == ("reference", 1)


def test_mae_fragments_labels_and_links(imported):
    tags = (
        '<Pair spans="3~10,15~19" text="aspirin ... rash"/><Normal spans="-1~-1"/>'
        '<Causes fromID="D0" toID="S0"/><Old start="11" end="14" text="and"/>'
    )
    stored = imported({"note.xml": mae(tags)})
    assert stored.quotes() == {"team": [("aspirin … rash", "Pair"), ("and", "Old")]}
    assert stored.layers["team"]["note"].labels == ("Normal",)
    assert "of a span that is left out or missing (1," in stored.notices


@pytest.mark.parametrize("spans", ["4~11", "6~13"])
def test_mae_with_crlf_counted_as_one_or_two(spans, imported):
    content = mae(f'<Drug spans="{spans}" text="aspirin"/>', "a\r\nb\r\naspirin")
    assert imported({"note.xml": content}).quotes() == {"team": DRUG}


@pytest.mark.parametrize(("chosen", "concept"), [(None, "CITY"), ("layer", "LOCATION")])
def test_i2b2_xml_has_two_levels_of_concept(chosen, concept, raw):
    content = mae('<PHI id="DOC0"><LOCATION start="1" end="5" TYPE="CITY"/></PHI>', "\nBonn")
    (reading,) = raw({"1.xml": content}, chosen)
    assert [(span.fragments, span.concept) for span in reading.spans] == [(((1, 5),), concept)]


def knowtator(*coders, document="note"):
    marks = "".join(
        f'<annotation><mention id="m{i}"/><annotator id="1">{coder}</annotator>'
        '<span start="6" end="13"/><spannedText>aspirin</spannedText></annotation>'
        f'<classMention id="m{i}"><mentionClass id="Drug">aspirin</mentionClass>'
        '<hasSlotMention id="s"/></classMention>'
        for i, coder in enumerate(coders)
    )
    slot = '<mentionSlot id="route"/><stringSlotMentionValue value="oral"/>'
    slots = f'<stringSlotMention id="s">{slot}</stringSlotMention>'
    return f'<annotations textSource="{document}.txt">{marks}{slots}</annotations>'


EHOST_TEXT = "😀\r\nOn aspirin"  # eHOST counts two for the emoji and one for the line end


def test_ehost_with_crlf_adjudication_and_an_empty_file(imported):
    stored = imported(
        {
            "corpus/note.txt": EHOST_TEXT,
            "corpus/well.txt": "Well.",
            "saved/note.txt.knowtator.xml": knowtator("ana"),
            "saved/well.txt.knowtator.xml": knowtator(document="well"),
            "adjudication/note.txt.knowtator.xml": knowtator("ADJUDICATION"),
        }
    )
    assert stored.kinds == {"ana": "coder", "curated": "reference"}
    assert stored.marked("ana") == {"note": DRUG, "well": []}
    assert stored.layers["ana"]["note"].spans[0].attributes == (("route", "oral"),)


def test_ehosts_default_name_gives_way_to_the_folder(imported):
    files = {}
    for coder in ("ana", "ben"):
        files[f"{coder}/corpus/note.txt"] = EHOST_TEXT
        files[f"{coder}/saved/note.txt.knowtator.xml"] = knowtator(
            "Extensible_Human_Oracle_Suite_of_Tools"
        )
    assert imported(files).quotes() == {"ana": DRUG, "ben": DRUG}


CON_TEXT = '\ufeffHistory :\r\n\r\nTook  "Baby" Aspirin\r\n'
CON = 'c=""baby" aspirin" 3:1 3:2||t="treatment"'


def test_con_counts_lines_and_words_and_takes_assertions(imported):
    files = {"txt/a.txt": CON_TEXT, "concept/a.con": CON, "ast/a.ast": CON + '||a="present"'}
    stored = imported(files)
    assert stored.marked("team") == {"a": [('"Baby" Aspirin', "treatment")]}
    assert stored.layers["team"]["a"].spans[0].attributes == (("assertion", "present"),)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.con": CON}, r"missing.*a\.txt"),
        ({"a.txt": CON_TEXT, "a.con": CON.replace("3:2", "3:3")}, "line 1: .*no word at 3:3"),
        ({"a.txt": CON_TEXT, "a.con": CON.replace("3:1", "3:0")}, "line 1: .*is quoted as"),
        ({"a.txt": CON_TEXT, "a.con": CON[:-3]}, "line 1: .*not an i2b2 concept"),
    ],
)
def test_bad_con_files_are_refused(files, message, imported):
    with pytest.raises(DoublereadError, match=message):
        imported(files)
