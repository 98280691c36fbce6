from pathlib import PurePosixPath

import pytest

from doubleread.errors import SourceError
from doubleread.formats import safe_xml
from doubleread.formats.sources import SourceFile


def parse(content, notices=None):
    content = content if isinstance(content, bytes) else content.encode()
    file = SourceFile(PurePosixPath("a.xml"), len(content), lambda: content)
    return safe_xml.parse(file, [] if notices is None else notices)


def declared(name, body):
    return f'<?xml version="1.0" encoding="{name}"?><a>{body}</a>'


@pytest.mark.parametrize(
    ("name", "actual", "text"),
    [
        ("windows-1251", "cp1251", "боль"),
        ("Shift_JIS", "shift_jis", "痛み"),
        ("ISO-8859-15", "iso8859-15", "5 €"),
        ("UTF-16", "utf-16", "😀"),
        ("UTF-8", "utf-16", "😀"),
        ("UTF-16", "utf-8", "😀"),
        ("windows-1252", "utf-8-sig", "é"),
    ],
)
def test_encodings(name, actual, text):
    assert parse(declared(name, text).encode(actual)).text == text


def test_a_doctype_is_allowed_and_never_opened(tmp_path):
    (tmp_path / "a.dtd").write_text('<!ATTLIST a b CDATA "opened">')
    root = parse(f'<!DOCTYPE a SYSTEM "{(tmp_path / "a.dtd").as_uri()}"><a>&lt;&#13;</a>')
    assert (root.text, root.attributes) == ("<\r", {})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE a [\n<!ENTITY x "y">]><a>&x;</a>', "line 2: The XML declares entities"),
        ('<!DOCTYPE a [<!ENTITY x SYSTEM "b.txt">]><a>&x;</a>', "declares entities"),
        ('<!DOCTYPE a SYSTEM "a.dtd">\n<a>&nbsp;</a>', "line 2: .*undefined entity"),
        ("\n\n<a>\n<b></a>", "line 4: .*mismatched tag.*export it again"),
        ("<a>" * 1000, "nested more than 100 deep"),
        ("", "damaged"),
        (declared("zip", ""), "not zip text"),
        (declared("ascii", "\né"), "line 2: This is not ascii text"),
        (declared("UTF-8", "é").encode("cp1252"), "not UTF-8 text"),
    ],
)
def test_refusals(content, message):
    with pytest.raises(SourceError, match=message):
        parse(content)


@pytest.mark.parametrize("content", ["<a>x\x0cy</a>", '<?xml version="1.1"?><a>x&#12;y</a>'])
def test_control_characters_keep_their_place(content):
    notices = []
    assert parse(content, notices).text == "x y"
    assert len(notices) == 1


def test_the_root_is_found_behind_any_prologue():
    head = '<?xml version="1.0"?>\n<!-- <b> --><!DOCTYPE a [<!ENTITY x "y">]>\n<a x="1">'
    assert safe_xml.root_name(head) == "a"
    assert safe_xml.root_name("BP <120") is None
