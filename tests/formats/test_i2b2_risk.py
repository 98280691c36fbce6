"""The i2b2 2014 risk-factor files, and the archives that they come in."""

import gzip
import io
import tarfile
from xml.etree import ElementTree

import pytest

from doubleread.corpus.model import Document, Reading, Span, as_labels
from doubleread.errors import SourceError
from doubleread.formats.tools.i2b2_risk import write
from tests.formats.helpers import as_bytes, planned, said, zipped
from tests.formats.test_contract import survives

TEXT = "\n\nOn Hyzaar. Has DM2.\n"
COMPLETE = """
<MEDICATION id="DOC0" time="before DCT" type1="diuretic" type2="arb">
  <MEDICATION start="5" end="11" text="Hyzaar" time="before DCT" type1="ARB" type2="diuretic"/>
  <MEDICATION start="5" end="11" text="Hyzaar" comment="combination"/>
  <MEDICATION start="2" end="11" text="On Hyzaar"/>
</MEDICATION>
<MEDICATION id="DOC1" time="During DCT" type1="ARB" type2="diuretic">
  <MEDICATION start="5" end="11" text="Hyzaar"/>
</MEDICATION>
<SMOKER status="unknown"><SMOKER status="unknown"/></SMOKER>
<FAMILY_HIST><FAMILY_HIST start="-1" end="-1" text=""/></FAMILY_HIST>
<PHI start="0" end="1" TYPE="DATE"/>
"""
LABELS = (
    "FAMILY_HIST not present",
    "MEDICATION ARB + diuretic, before DCT",
    "MEDICATION ARB + diuretic, during DCT",
    "SMOKER unknown",
)


def note(tags=COMPLETE):
    return f"<root>\n<TEXT><![CDATA[{TEXT}]]></TEXT>\n<TAGS>{tags}</TAGS></root>"


def only_reading(plan):
    ((reading,),) = (layer.new.values() for layer in plan.layers)
    return reading


def tarred(files, mode="w:gz", kind=tarfile.REGTYPE):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.type = len(as_bytes(content)), kind
            archive.addfile(member, io.BytesIO(as_bytes(content)))
    return out.getvalue()


def test_the_complete_form_gives_tags_and_one_span_for_each_highlight():
    plan = planned({"set/220-01.xml": note()})
    (document,) = plan.new_documents
    assert (document.id, document.text, document.fields["patient"]) == ("220-01", TEXT, "220")
    classes = (("type1", "ARB"), ("type2", "diuretic"))
    before, during = ("time", "before DCT"), ("time", "during DCT")
    spans = (
        Span(((2, 11),), "MEDICATION", (before, *classes)),
        Span(((5, 11),), "MEDICATION", (before, during, *classes), "combination"),
    )
    assert only_reading(plan) == Reading(spans, as_labels(LABELS))
    assert "no risk factors (1," in said(plan)


@pytest.mark.parametrize(
    ("tags", "labels", "notice"),
    [
        (
            '<CAD time="continuing" indicator="mention"/>',
            ["CAD mention, continuing"],
            "matches none",
        ),
        ('<SMOKER status="Past "/><smoker status="never"/>', ["SMOKER past "], "only upper case"),
        (
            '<MEDICATION time="after DCT" type1="sulfonylurea"/>',
            ["MEDICATION sulfonylurea, after DCT"],
            "“sulfonylurea” is none of the task's",
        ),
        ('<FAMILY_HIST start="2" end="4"/>', ["FAMILY_HIST present"], "no document-level element"),
        ("", [], ""),
    ],
)
def test_odd_tags_are_kept_as_the_scorer_sees_them_and_reported(tags, labels, notice):
    plan = planned({"1-01.xml": note(tags)})
    assert list(only_reading(plan).labels) == labels
    assert notice in said(plan)
    assert plan.new_documents[0].fields["patient"] == "1"


def test_a_highlight_that_misses_its_quote_is_named_by_its_line():
    files = {"1-01.xml": note(COMPLETE.replace('start="2"', 'start="4"'))}
    with pytest.raises(SourceError, match=r"1-01.xml, line 10: .*quoted as “On Hyzaar”"):
        planned(files)
    assert only_reading(planned(files, skip_bad_spans=True)).labels == LABELS


def test_runs_in_file_names_are_layers_and_a_date_is_no_run():
    files = {f"out/{name}.xml": note() for name in ("1-01runA", "1-01_b", "2021-03-04")}
    plan = planned(files, match_by_text=False)
    documents = {layer.name: list(layer.new) for layer in plan.layers}
    assert documents == {"runA": ["1-01"], "b": ["1-01"], "out": ["2021-03-04"]}


def test_de_identification_files_with_the_same_root_stay_what_they_were():
    plan = planned({"1-01.xml": note('<DATE start="2" end="4" text="On" TYPE="DAY"/>')})
    assert only_reading(plan) == Reading((Span(((2, 4),), "DAY", (("tag", "DATE"),)),))


FILES = {"./Set1/1-01.xml": note(), "Set1/._1-01.xml": b"\0\5"}
ARCHIVES = {
    "Set1.tar.gz": tarred(FILES),
    "Set1.TGZ": tarred(FILES),
    "Set1.tar": tarred(FILES, "w"),
    "Set1.tgz": tarred(FILES, "w"),
    "Set1.zip": zipped({"inner.tar.gz": tarred(FILES)}),
}


@pytest.mark.parametrize("name", ARCHIVES)
def test_an_archive_is_read_as_its_folder(name):
    plan = planned({name: ARCHIVES[name]})
    assert [layer.name for layer in plan.layers] == ["Set1"]
    assert only_reading(plan) == only_reading(planned({"1-01.xml": note()}))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tarred(FILES)[:-30], "damaged"),
        (tarred(FILES, "w")[:700], "damaged"),
        (b"not an archive", "damaged"),
        (gzip.compress(bytes(21_000_000)), "many times its size"),
        (tarred({"1-01.xml": ""}, kind=tarfile.SYMTYPE), "not an ordinary file"),
    ],
    ids=["cut", "cut tar", "other", "swelling", "link"],
)
def test_a_bad_archive_is_refused(content, message):
    with pytest.raises(SourceError, match=message):
        planned({"Set1.tar.gz": content})


def test_damage_gives_a_result_or_an_import_error():
    survives({"1-01.xml": note().encode()}, "complete", times=150)
    survives({"a.tar": tarred(FILES, "w")}, "tar", times=40)


@pytest.mark.parametrize("name", ["220-01", "12-3b", "a/b", "note.txt"])
def test_the_gold_form_comes_back_with_its_text_id_and_patient(name):
    text, fields = " a]]>b\r\n<&> 😀\n", {"patient": "P 7", "synthetic": "true"}
    reading = Reading((Span(((1, 2),), "X"),), as_labels((*LABELS, "urgent")))
    written = write("system", [(Document(name, text, fields), reading)])
    plan = planned({f"out/{path}": content for path, content in written.files.items()})
    (document,) = plan.new_documents
    assert (document.id, document.text) == (name, text)
    assert fields.items() <= document.fields.items()
    assert only_reading(plan) == Reading((), as_labels(LABELS))
    assert written.others_left_out["labels that are no risk factors"] == 1
    assert written.spans_left_out["spans, since the gold form has no offsets"] == 1


def test_the_gold_form_is_flat_and_spelled_as_the_scorer_wants():
    readings = [(Document("1-01", TEXT, {"patient": "1"}), Reading((), as_labels(LABELS[1:])))]
    root = ElementTree.fromstring(write("system", readings).files["1-01.xml"])
    assert (root.attrib, root.find("TEXT").text) == ({}, TEXT)
    pair = {"type1": "ARB", "type2": "diuretic"}
    assert [(element.tag, element.attrib, len(element)) for element in root.find("TAGS")] == [
        ("MEDICATION", {"id": "DOC0", "time": "before DCT", **pair}, 0),
        ("MEDICATION", {"id": "DOC1", "time": "during DCT", **pair}, 0),
        ("SMOKER", {"id": "DOC2", "status": "unknown"}, 0),
    ]
