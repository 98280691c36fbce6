"""UIMA CAS XMI, as INCEpTION and WebAnno write it. It needs no type system."""

from collections.abc import Mapping

from doubleread.formats import safe_xml
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import Parsed, clean_name
from doubleread.formats.safe_xml import Element
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common.uima import Cas, Structure, add_lone_reading, cas_of

_ID = "{http://www.omg.org/XMI}id"


def is_xmi(file: SourceFile, head: str) -> bool:
    return file.suffix == ".xmi" or (safe_xml.root_name(head) or "").rpartition(":")[2] == "XMI"


def is_type_system(head: str) -> bool:
    return safe_xml.root_name(head) == "typeSystemDescription"


def claims(file: SourceFile, head: str, context: Context) -> bool:
    return is_xmi(file, head) or is_type_system(head)


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path)
    root = safe_xml.parse(file, parsed.notices)
    if root.tag.endswith("typeSystemDescription"):
        return parsed  # it is not needed
    return add_lone_reading(cas_in(root, file, parsed), file, parsed)


def cas_in(root: Element, file: SourceFile, parsed: Parsed) -> Cas:
    links = {
        child.get(_ID): child
        for child in root.children()
        if "target" in child.attributes and "sofa" not in child.attributes
    }
    return cas_of([_structure(child, links) for child in root.children()], file, parsed)


def _structure(element: Element, links: Mapping[str, Element]) -> Structure:
    # The namespace http:///a/b.ecore stands for the package a.b.
    namespace, _, name = element.tag.lstrip("{").rpartition("}")
    package = namespace.removeprefix("http:///").removesuffix(".ecore").replace("/", ".")
    values = {key: value for key, value in element.attributes.items() if not key.startswith("{")}
    # A slot looks like any number, but for being the ids of links.
    slots = {
        key
        for key, value in values.items()
        if "sofa" in values and key not in ("sofa", "begin", "end")
        if value.strip() and links.keys() >= set(value.split())
    }
    return Structure(
        element.line,
        element.get(_ID),
        f"{package}.{name}",
        {key: value for key, value in values.items() if key not in slots},
        lists=tuple((child.tag, child.text) for child in element.children()),
        slots=tuple(
            (clean_name(links[link].get("role")) or key, links[link].get("target"))
            for key in slots
            for link in values[key].split()
        ),
    )


FORMAT = Format("cas-xmi", "UIMA CAS XMI", claims, read)
