"""INCEpTION and WebAnno: project exports, and their three kinds of file alone."""

import io
import json
import zipfile

import pytest

from doubleread import DoublereadError

TEXT = "😀 Took aspirin.\r\nNo rash."
ASPIRIN, RASH = (8, 15), (21, 25)  # in UTF-16 units


def xmi(*elements):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" '
        'xmlns:cas="http:///uima/cas.ecore" xmlns:c="http:///webanno/custom.ecore">\n'
        + "\n".join(elements)
        + '<cas:Sofa xmi:id="1" sofaID="_InitialView" '
        'sofaString="😀 Took aspirin.&#13;&#10;No rash."/></xmi:XMI>'
    )


def entity(place, features='label="Drug"', layer="Entity"):
    return f'<c:{layer} sofa="1" begin="{place[0]}" end="{place[1]}" {features}/>'


def tsv(aspirin="Drug", header="#T_SP=webanno.custom.Entity|label", empty="_"):
    return (
        f"#FORMAT=WebAnno TSV 3.3\n{header}\n\n\n#Text=😀 Took aspirin.\n"
        f"1-1\t0-2\t😀\t{empty}\t\n1-2\t3-7\tTook\t{empty}\t\n1-3\t8-15\taspirin\t{aspirin}\t\n"
        f"1-4\t15-16\t.\t{empty}\t\n\n#Text=No rash.\n"
        f"2-1\t18-20\tNo\t{empty}\t\n2-2\t21-25\trash\t{empty}\t\n2-3\t25-26\t.\t{empty}\t\n"
    )


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, entry in files.items():
            archive.writestr(name, entry)
    return content.getvalue()


def description(states, curation="CURATION_FINISHED", layers=()):
    return json.dumps(
        {
            "source_documents": [{"name": "note.txt", "format": "text", "state": curation}],
            "annotation_documents": [
                {"name": "note.txt", "user": user, "state": state, "annotatorState": own}
                for user, (state, own) in states.items()
            ],
            "layers": layers,
        }
    )


DONE = ("FINISHED", "FINISHED")
TYPES = "<typeSystemDescription/>"


def test_a_zip_of_nested_xmi_zips(folder, imported):
    def inner(user, *elements):
        return zipped({f"{user}.xmi": xmi(*elements), "TypeSystem.xml": TYPES})

    files = {
        "exportedproject.json": description({"ana": DONE, "ben": DONE}),
        "source/note.txt": TEXT,
        "source/unopened.txt": "Nobody read this.",
        "annotation/note.txt/INITIAL_CAS.zip": inner("INITIAL_CAS", entity(RASH)),
        "annotation/note.txt/ana.zip": inner("ana", entity(ASPIRIN)),
        "annotation/note.txt/webanno123456export.zip": inner("ben"),
        "annotation_ser/note.txt/ana.ser": b"\xac\xed\x00\x05",
        "curation/note.txt/CURATION_USER.zip": inner("CURATION_USER", entity(ASPIRIN)),
        "guideline/rules.txt": "Mark drugs.",
        "event.log": '{"text": "Took aspirin."}',
    }
    export = zipped({f"My project/{name}": content for name, content in files.items()})
    stored = imported(folder({"export.zip": export}) / "export.zip")
    assert stored.kinds == {"ana": "coder", "ben": "coder", "curated": "reference"}
    assert stored.marked("ana") == stored.marked("curated") == {"note": [("aspirin", "Drug")]}
    assert stored.marked("ben") == {"note": []}
    assert (stored.documents["note"].text, stored.document_count) == (TEXT, 2)
    assert (
        "no coder: 1 found = 0 kept + 1 left out. Left out: predictions and pre" in stored.notices
    )


@pytest.mark.parametrize(
    ("states", "status"),
    [
        (DONE, "finished"),
        (("FINISHED", None), "finished"),
        (("FINISHED", "IN_PROGRESS"), "unfinished"),
        (("IN_PROGRESS", None), "unfinished"),
        (("IGNORE", "FINISHED"), "skipped"),
        (("NEW", None), "unopened"),
        ((None, None), "unfinished"),
        (("SUBMITTED", None), "unfinished"),
    ],
)
def test_statuses(states, status, raw):
    readings = raw(
        {
            "exportedproject42.json": description({"ana": states}, "CURATION_IN_PROGRESS"),
            "annotation/note.txt/ana.tsv": tsv(),
            "curation/note.txt/CURATION_USER.tsv": tsv(),
        }
    )
    assert [(reading.coder, reading.status) for reading in readings] == [
        ("ana", status),
        ("curated", "unfinished"),
    ]


def test_older_file_names_are_matched_against_the_users(raw):
    files = {
        "exportedproject.json": description({"ann1": DONE, "jo": DONE}),
        "annotation/note.txt/ann14343257511917352145.tsv": tsv(),
        "annotation/note.txt/jo_4343257511917352145.tsv": tsv(),
    }
    assert [reading.coder for reading in raw(files)] == ["ann1", "jo"]


def test_a_file_name_that_fits_two_users_is_refused(imported):
    files = {
        "exportedproject.json": description({"ann1": DONE, "ann14": DONE}),
        "annotation/note.txt/ann14343257511917352145.tsv": tsv(),
    }
    with pytest.raises(DoublereadError, match="could stand for ann1 or ann14"):
        imported(files)


def test_an_export_of_java_objects_alone_asks_once_for_a_new_one(imported):
    files = {f"annotation_ser/note.txt/{user}.ser": b"\xac\xed\x00\x05" for user in ("ana", "ben")}
    with pytest.raises(DoublereadError, match=r"never loaded.*Secondary format") as caught:
        imported({**files, "source/note.txt": TEXT})
    assert len(str(caught.value).splitlines()) == 1


def test_a_damaged_description_is_not_passed_over(imported):
    files = {"exportedproject.json": '{\n"layers": [', "annotation/note.txt/ana.tsv": tsv()}
    with pytest.raises(DoublereadError, match=r"exportedproject\.json, line .*not valid JSON"):
        imported(files)


def test_documents_that_differ_only_in_their_extension_stay_apart(raw):
    files = {f"annotation/note.{end}/ana.tsv": tsv() for end in ("txt", "xml")}
    readings = raw({**files, "exportedproject.json": "{}"})
    assert [reading.document for reading in readings] == ["note.txt", "note.xml"]


@pytest.mark.parametrize(("source", "rebuilt"), [(TEXT, False), ("Another text", True)])
def test_tsv_takes_the_uploaded_text_if_the_tokens_match(source, rebuilt, raw):
    (reading,) = raw({"source/note.txt": source, "annotation/note.txt/ana.tsv": tsv()})
    assert (reading.rebuilt, reading.text == TEXT) == (rebuilt, not rebuilt)


def layer(name, **tagsets):
    features = [{"name": k, "type": "uima.cas.String", "tag_set": v} for k, v in tagsets.items()]
    return {"name": f"webanno.custom.{name}", "type": "span", "features": features}


@pytest.mark.parametrize(
    ("name", "others", "concept"),
    [("Drug", [], "oral"), ("Drug", ["Finding"], "Drug")],
)
def test_the_projects_layers_say_where_the_concept_is(name, others, concept, imported):
    layers = [layer(name, remark=None, Route={"name": "all"}), *map(layer, others)]
    marks = [entity(RASH, "", other) for other in others]
    files = {
        "exportedproject.json": description({"ana": DONE}, layers=layers),
        "annotation/note.txt/ana.xmi": xmi(
            entity(ASPIRIN, 'remark="a" Route="oral"', name), *marks
        ),
    }
    stored = imported(files)
    assert stored.quotes()["ana"][0] == ("aspirin", concept)
    assert "The concept in the layer “Drug” is" in stored.notices


@pytest.mark.parametrize(
    ("chosen", "concept", "attributes"),
    [
        (None, "Drug", (("route", "oral"),)),
        ("Route", "oral", (("label", "Drug"),)),
        ("layer", "Entity", (("label", "Drug"), ("route", "oral"))),
        ("absent", "Drug", (("route", "oral"),)),
    ],
)
def test_the_user_chooses_the_feature(chosen, concept, attributes, raw):
    files = {
        "a.xmi": xmi(entity(ASPIRIN, 'label="Drug" route="oral" comment="sure"')),
        "b.tsv": tsv("Drug\toral\tsure", "#T_SP=a.Entity|label|route|comment", "_\t_\t_"),
    }
    for reading in raw(files, chosen):
        (span,) = reading.spans
        assert (span.concept, span.attributes, span.note) == (concept, attributes, "sure")


def test_what_is_no_span_in_xmi_is_reported(imported):
    stored = imported(
        {
            "note.xmi": xmi(
                entity(ASPIRIN, 'xmi:id="5" label="Drug" causes="7"'),
                '<c:Slot xmi:id="7" role="effect" target="5"/>',
                entity(RASH, 'Governor="5" Dependent="5"', "Relation"),
                entity((3, 3)),
                '<c:Verdict sofa="1" label="fine"/>',
                entity(RASH, "").replace("/>", "><label>A</label><label>B</label></c:Entity>"),
            )
        }
    )
    assert stored.quotes() == {"team": [("aspirin", "Drug"), ("rash", "A"), ("rash", "B")]}
    assert not any(
        span.attributes for reading in stored.layers["team"].values() for span in reading.spans
    )
    for words in ("Kept: 3 spans, 1 answer, 1 relation and 1 event.", "mark no text (1,"):
        assert words in stored.notices


def test_cas_json_with_lists_and_its_coder(imported):
    structures = [
        {"%ID": 1, "%TYPE": "uima.cas.Sofa", "sofaString": TEXT},
        {"%ID": 2, "%TYPE": "uima.cas.StringArray", "%ELEMENTS": ["Drug"]},
        {"%ID": 3, "%TYPE": "custom.Entity", "@sofa": 1, "begin": 8, "end": 15, "@label": 2},
        {
            "%ID": 4,
            "%TYPE": "org.dkpro.core.api.metadata.type.DocumentMetaData",
            "@sofa": 1,
            "documentTitle": "note.txt",
            "documentId": "ana",
            "collectionId": "project/ana",
        },
    ]
    stored = imported({"x.json": json.dumps({"%FEATURE_STRUCTURES": structures})})
    assert stored.marked("ana") == {"note": [("aspirin", "Drug")]}


def test_tsv_that_counts_code_points(imported):
    text = (
        "#FORMAT=WebAnno TSV 3.3\n#T_SP=a.E|value\n\n#Text=😀 hi\n1-1\t0-1\t😀\t_\n1-2\t2-4\thi\tX"
    )
    assert imported({"note.tsv": text}).quotes() == {"team": [("hi", "X")]}


def test_tsv_3_1_has_java_escapes(imported):
    text = (
        "#FORMAT=WebAnno TSV 3.1\n#T_SP=a.E|value\n\n#Text=\\uD83D\\uDE00 caf\\u00E9\n"
        "1-1\t0-2\t😀\t_\t\n1-2\t3-7\tcafé\tX\t\n"
    )
    assert imported({"note.tsv": text}).quotes() == {"team": [("café", "X")]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tsv().replace("8-15", "9-16"), "line 8: The token “aspirin” is not at 9-16"),
        (tsv().replace("18-20", "99999999990-99999999999"), "far beyond"),
        (tsv().replace("\tDrug\t", ""), "line 8: The row has fewer values"),
        (tsv().partition("2-2")[0], "The rows end before"),
        ("#FORMAT=WebAnno TSV 2\n", "Export it again as WebAnno TSV 3"),
        (xmi(entity(ASPIRIN).replace('sofa="1"', "")), "line 3: .*none of the texts"),
        ('{"_views": {}}', "legacy"),
    ],
)
def test_damaged_files_are_refused(content, message, imported):
    with pytest.raises(DoublereadError, match=message):
        imported({"note.tsv": content})


@pytest.mark.parametrize(("cells", "concept"), [("\tDrug", "Drug"), ("\t", "Entity")])
def test_an_empty_cell_of_tsv_is_an_empty_value(cells, concept, imported):
    content = tsv(cells, "#T_SP=a.Entity|remark|label", "_\t_")
    assert imported({"note.tsv": content}).quotes() == {"team": [("aspirin", concept)]}


def test_the_tokens_show_which_escapes_a_tsv_has(imported):
    def content(sentence, token):
        row = f"1-1\t0-{len(token)}\t{token}\tX\t"
        return f"#FORMAT=WebAnno TSV 3.2\n#T_SP=a.E|value\n\n#Text={sentence}\n{row}\n"

    assert imported({"a.tsv": content("\\u00D6dem", "Ödem")}).quotes() == {"team": [("Ödem", "X")]}
