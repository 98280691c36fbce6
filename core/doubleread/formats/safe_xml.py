"""XML in and out. Nothing is fetched, no entity is expanded, and each element knows its line."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any
from xml.parsers import expat

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError
from msgspec import Struct

from doubleread.formats.decoding import BOM, decode
from doubleread.formats.parsed import Notice, refusal
from doubleread.formats.sources import SourceFile

MAX_DEPTH = 100
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_VERSION_1_1 = re.compile(r"""<\?xml\s+version\s*=\s*["']1\.1""")
_ROOT = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!(?!--)[^>]*>|\]\s*>)*+<([^\s<>/!?]+)", re.S)
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ILLEGAL_REFERENCE = re.compile(r"&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01])|x0*(?:[1-8bcef]|1\w));", re.I)
# A parser would turn these into a space or a line feed if they stood as they are.
_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_IN_ATTRIBUTE = _IN_TEXT | str.maketrans({"\n": "&#10;", "\t": "&#9;", '"': "&quot;"})


class Element(Struct):
    tag: str  # "{namespace}name" where there is a namespace
    attributes: dict[str, str]
    line: int
    content: list["Element | str"] = []

    @property
    def text(self) -> str:
        return "".join(part for part in self.content if isinstance(part, str))

    def children(self, tag: str | None = None) -> list["Element"]:
        return [
            part for part in self.content if isinstance(part, Element) and tag in (None, part.tag)
        ]

    def child(self, tag: str) -> "Element":
        """The first with this tag, or an empty one."""
        return next(iter(self.children(tag)), None) or Element(tag, {}, self.line)

    def descendants(self) -> Iterator["Element"]:
        for child in self.children():
            yield child
            yield from child.descendants()

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")


def root_name(head: str) -> str | None:
    """The outermost tag, if this is the start of an XML file."""
    return match[1] if (match := _ROOT.match(head)) else None


def parse(file: SourceFile, notices: list[Notice]) -> Element:
    written = decode(file).lstrip(BOM)
    text = written.lstrip()
    lines_before = written.count("\n", 0, len(written) - len(text))
    builder = _Builder(file, lines_before)
    try:
        builder.parser.feed(_without_control_characters(text.rstrip("\x1a"), file, notices))
        builder.parser.close()
    except ParseError as error:
        what = f"The XML is damaged here ({expat.ErrorString(error.code)})."
        raise refusal(file.place(error.position[0] + lines_before), what) from None
    except DefusedXmlException:
        what = "The XML declares entities, which are never expanded."
        remedy = "Remove the <!ENTITY> lines and write out their text."
        raise refusal(file.place(builder.line), what, remedy) from None
    except UnicodeError:
        what = "The file holds half of a character."
        raise refusal(file.place(builder.line), what, "Export it again.") from None
    return builder.open[0].children()[0]


def escaped(text: str, changes: Counter[str], attribute: bool = False) -> str:
    """The text as XML, of the same length once it is parsed."""
    return _legal(text, changes).translate(_IN_ATTRIBUTE if attribute else _IN_TEXT)


def cdata(text: str, changes: Counter[str]) -> str:
    """The text as a CDATA section, which is left for what could not stand in one."""
    inside = _legal(text, changes).replace("]]>", "]]]]><![CDATA[>")
    return "<![CDATA[" + inside.replace("\r", "]]>&#13;<![CDATA[") + "]]>"


def _legal(text: str, changes: Counter[str]) -> str:
    legal, count = _ILLEGAL.subn(" ", text)
    changes["control characters, written as spaces"] += count
    return legal


def _without_control_characters(text: str, file: SourceFile, notices: list[Notice]) -> str:
    """Clinical texts hold form feeds and the like, which some tools write into XML regardless."""
    legal = _ILLEGAL.sub(" ", text)
    if _VERSION_1_1.match(text):
        legal = _ILLEGAL_REFERENCE.sub(" ", legal)
    if legal != text:
        notices.append(Notice(file.place(), "Control characters in XML are read as spaces."))
    return legal


class _Builder:
    """Takes the parser's events. ElementTree's own builder would lose the lines."""

    def __init__(self, file: SourceFile, lines_before: int) -> None:
        self.file, self.lines_before = file, lines_before
        self.open = [Element("", {}, 0)]
        self.parser: Any = DefusedXMLParser(target=self, forbid_dtd=False)
        self.expat = self.parser.parser
        # Defaults from a DOCTYPE would be copied onto every element, as entities are.
        self.expat.specified_attributes = True

    @property
    def line(self) -> int:
        return int(self.expat.CurrentLineNumber) + self.lines_before

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self.open) > MAX_DEPTH:
            what = f"The XML is nested more than {MAX_DEPTH} deep."
            raise refusal(self.file.place(self.line), what, "Export it again.")
        element = Element(tag, attributes, self.line)
        self.open[-1].content.append(element)
        self.open.append(element)

    def end(self, tag: str) -> None:
        self.open.pop()

    def data(self, text: str) -> None:
        self.open[-1].content.append(text)
