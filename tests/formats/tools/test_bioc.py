"""BioC, with TeamTat's coders, and PubTator."""

import json

import pytest

from doubleread import DoublereadError


def annotation(start, length, quote, annotator=""):
    return (
        f'<annotation><infon key="type">Drug</infon><infon key="annotator">{annotator}</infon>'
        f'<location offset="{start}" length="{length}"/><text>{quote}</text></annotation>'
    )


def passage(start, text, *annotations):
    return f"<passage><offset>{start}</offset><text>{text}</text>{''.join(annotations)}</passage>"


def collection(**documents):
    inner = "".join(f"<document><id>{k}</id>{v}</document>" for k, v in documents.items())
    return f'<!DOCTYPE collection SYSTEM "BioC.dtd">\n<collection>{inner}</collection>'


@pytest.mark.parametrize(
    "length",
    [len, lambda text: len(text.encode()), lambda text: len(text.encode("utf-16-le")) // 2],
    ids=["code points", "bytes", "UTF-16"],
)
def test_passages_are_placed_in_the_files_own_unit(length, imported):
    title, before = "Fièvre 😀", "Über "
    start = length(title) + 1
    marked = annotation(start + length(before), length("café"), "café")
    stored = imported(
        {"a.xml": collection(d=passage(0, title) + passage(start, "Über café", marked))}
    )
    assert stored.marked("team") == {"d": [("café", "Drug")]}
    assert stored.documents["d"].text.split() == ["Fièvre", "😀", "Über", "café"]


def test_carriage_returns_that_the_offsets_count(imported):
    passages = passage(0, "A\r\nB") + passage(5, "C\r\naspirin", annotation(8, 7, "aspirin"))
    stored = imported({"a.xml": collection(d=passages)})
    assert stored.documents["d"].text == "A\r\nB\nC\r\naspirin"
    assert stored.marked("team") == {"d": [("aspirin", "Drug")]}


def test_teamtats_merged_coders_and_who_is_done(raw):
    assigned = "ana@x.org|C:1|D:1,ben|C:1|D:0,cy|C:1|D:1,di|C:1|D:0"
    marks = [annotation(0, 7, "aspirin", "ana@x.org, ben"), annotation(8, 4, "dose", "ben")]
    document = f'<infon key="tt_annotators">{assigned}</infon>' + passage(0, "aspirin dose", *marks)
    readings = raw({"a.xml": collection(d=document)})
    assert [
        (reading.coder, reading.status, len(reading.spans), reading.fields) for reading in readings
    ] == [
        ("ana@x.org", "finished", 1, {}),
        ("ben", "unfinished", 2, {}),
        ("cy", "finished", 0, {}),
        ("di", "unopened", 0, {}),
    ]


@pytest.mark.parametrize(("names", "readers"), [("ana", ["ana"]), ("ana,ben", [])])
def test_a_document_without_marks_invents_no_coder(names, readers, raw):
    marked = passage(0, "aspirin", annotation(0, 7, "aspirin", names))
    readings = raw({"a.xml": collection(d=marked, e=passage(0, "Well."))})
    assert [reading.coder for reading in readings if reading.document == "e"] == readers


def test_json_in_a_list_and_the_users_infon(raw):
    marked = {"infons": {"type": "Drug", "id": 7}, "locations": [{"offset": 0, "length": 3.0}]}
    document = {"id": 12, "passages": [{"offset": 0, "text": "ASA", "annotations": [marked]}]}
    (reading,) = raw({"a.json": json.dumps([{"documents": [document]}])}, concept_from="id")
    (span,) = reading.spans
    assert (reading.document, span.concept, span.attributes) == ("12", "7", (("type", "Drug"),))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (collection(d=passage(0, "one") + passage(0, "two")), "line 2: “two” starts at 0, inside"),
        (collection(d=passage(10**11, "one")), "far beyond"),
        (collection(d=passage("x", "one")), "line 2: An offset is “x”"),
        ('{"documents": [{"passages": [3]}]}', "“passages” is not a list of objects"),
    ],
)
def test_bad_bioc_is_refused(content, message, imported):
    with pytest.raises(DoublereadError, match=message):
        imported({"a.bioc": content})


PUBTATOR = (
    "01|t|Café 😀\r\n01|a|Took aspirin.\r\n01\t12\t19\taspirin\tDrug\tD1|D2\r\n01\tCID\tD1\tD2\r\n"
    "\r\n02|t|Nothing\r\n02|a|\r\n"
)


@pytest.mark.parametrize("line_end", ["\r\n", "  \n"])
def test_pubtator(line_end, imported):
    stored = imported({"a.txt": PUBTATOR.replace("\r\n", line_end)})
    assert stored.marked("team") == {"01": [("aspirin", "Drug")], "02": []}
    assert stored.layers["team"]["01"].spans[0].attributes == (("identifier", "D1|D2"),)
    assert "Kept: 1 span and 1 relation" in stored.notices


@pytest.mark.parametrize(
    "row", ["03\t0\t1\tN\tDrug", "02\t0\t1", "02 0 1 N Drug", "02\t0\tx\tN\tDrug"]
)
def test_a_bad_pubtator_row_is_named(row, imported):
    with pytest.raises(DoublereadError, match=r"a\.txt, line 8"):
        imported({"a.txt": PUBTATOR + row})
