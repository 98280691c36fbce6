"""Bytes become text strictly, and anything but UTF-8 or a declared encoding is asked about."""

import pytest

from doubleread import DoublereadError, QuestionError
from tests.formats.helpers import asked, imported, lines, marked, planned, said, zipped


def table(word, document="d"):
    return f"document;start;end;concept;text\n{document};0;{len(word)};S;{word} x\n"


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("gorączka", "cp1250"),
        ("Übelkeit", "macintosh"),
        ("fièvre", "cp1252"),
        ("боль", "cp1251"),
        ("fever", "utf-16-le"),
    ],
)
def test_the_right_option_spells_the_word_and_reads_it(word, encoding):
    files = {"ana.csv": table(word).encode(encoding)}
    (option,) = (option for option in asked(files).options if option.value == encoding)
    assert word in option.label or encoding == "utf-16-le"
    assert marked(planned(files, **option.choices)) == {"ana": {"d": [(word, "S")]}}


def test_any_encoding_can_be_named():
    files = {"ana.csv": table("痛み").encode("shift_jis")}
    assert marked(planned(files, encoding="Shift_JIS")) == {"ana": {"d": [("痛み", "S")]}}
    with pytest.raises(DoublereadError, match=r"line 2: This is not ascii text"):
        planned(files, encoding="ascii")
    for name in ("polish", "zip", ""):
        with pytest.raises(DoublereadError, match="There is no encoding"):
            planned(files, encoding=name)


def test_it_is_one_question_for_all_files_of_all_formats():
    text, ann = "ból".encode("cp1250"), "T1\tS 0 3\tból".encode("cp1250")
    files = {
        "ana.zip": zipped({"d.txt": text, "d.ann": ann}),
        "ben.jsonl": b'{"id": "d", "text": "%b", "label": [[0, 3, "S"]]}' % text,
        "cy/d.xml": b'<T><TEXT>%b</TEXT><TAGS><S spans="0~3"/></TAGS></T>' % text,
    }
    assert len(asked(files).evidence) == 4
    quotes = marked(planned(files, encoding="cp1250"))
    assert quotes == {coder: {"d": [("ból", "S")]} for coder in ("ana", "ben", "cy")}


def test_the_answer_is_remembered_and_never_garbles_utf_8(project):
    files = {"ana.csv": table("węzły").encode("cp1250"), "ben.csv": table("węzły")}
    first = imported(project, files, encoding="cp1250")
    assert [document.text for document in first.new_documents] == ["węzły x"]
    later = {"ana.csv": table("ból", "e").encode("cp1250"), "ben.csv": table("ból", "e")}
    plan = planned(later, project.path)
    assert [document.text for document in plan.new_documents] == ["ból x"]
    assert "Answered in an earlier import: Central European (Windows): “ból”" in said(plan)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_byte_order_mark_asks_nothing(encoding):
    mark = "\ufeff" if encoding == "utf-16-be" else ""
    line = mark + lines({"id": "d", "text": "é", "label": [[0, 1, "S"]]}).replace("\\u00e9", "é")
    plan = planned({"ana.jsonl": line.encode(encoding)}, encoding="cp1250")
    assert marked(plan) == {"ana": {"d": [("é", "S")]}}


def test_lexicons_and_notes_are_read_in_the_same_way(project, tmp_path, cli):
    file = tmp_path / "terms.csv"
    file.write_bytes("concept;term\nSite;węzły\n".encode("cp1250"))
    with pytest.raises(QuestionError, match=r"--encoding cp1250 .*węzły"):
        project.labelling.add_lexicons(file)
    cli("lexicon", "add", project.path, file, "--encoding", "cp1250")
    project.labelling.export_lexicons(tmp_path / "out.csv")
    assert "węzły" in (tmp_path / "out.csv").read_text("utf-8-sig")
    note = tmp_path / "note.txt"
    note.write_bytes("Zoë has diabetes.".encode("macintosh"))
    assert "--encoding macintosh" in cli("risk", "extract", note, exit_code=2).stderr
    assert cli("risk", "extract", note, "--encoding", "macintosh", "--json")["notes"][0]["findings"]
