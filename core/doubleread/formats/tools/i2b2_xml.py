"""The XML of the i2b2 and n2c2 challenges since 2014. A tag is a category, and TYPE the concept."""

import re

from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import Parsed, Tagging
from doubleread.formats.safe_xml import root_name
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common.text_and_tags import add_readings, has_the_layout, tags_part

_ROOTS = ("deIdi2b2", "NGRID_deId", "root")
_START = re.compile(rb"""\sstart=["']""")
_TYPE = re.compile(rb"""\sTYPE=["']""")


def claims(file: SourceFile, head: str, context: Context) -> bool:
    if not has_the_layout(head):
        return False
    tags = tags_part(file)
    return b" spans=" not in tags and (
        root_name(head) in _ROOTS or bool(_START.search(tags) and _TYPE.search(tags))
    )


def read(file: SourceFile, context: Context) -> Parsed:
    return add_readings(file, Parsed(origin=file.path.parent, tagging=Tagging(usual="TYPE")))


FORMAT = Format("i2b2-xml", "i2b2 XML", claims, read)
