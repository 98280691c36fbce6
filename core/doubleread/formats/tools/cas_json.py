"""UIMA CAS JSON, as INCEpTION writes it."""

import re
from collections.abc import Mapping

from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import Parsed, clean_name, refusal
from doubleread.formats.records import Record, json_object
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common.uima import Cas, Structure, add_lone_reading, cas_of
from doubleread.formats.values import scalar

# The last three start the older kind, which is claimed in order to say what is wrong with it.
_FIRST_KEY = re.compile(
    r'\s*\{\s*"(%(TYPES|FEATURE_STRUCTURES|VIEWS|HEADER)|_context|_views|_referenced_fss)"\s*:'
)
# References that say what an entry is. Any other is a slot or a list.
_PLAIN_REFERENCES = {"@sofa", "@layer", "@Governor", "@Dependent"}


def claims(file: SourceFile, head: str, context: Context) -> bool:
    return bool(_FIRST_KEY.match(head))


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path)
    return add_lone_reading(parse(file, parsed, context), file, parsed)


def parse(file: SourceFile, parsed: Parsed, context: Context) -> Cas:
    listed = json_object(file, parsed, context).get("%FEATURE_STRUCTURES")
    entries = list(listed.values()) if isinstance(listed, dict) else listed
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        what = "This is not CAS JSON with “%FEATURE_STRUCTURES”. The legacy kind cannot be read."
        raise refusal(file.place(), what, "Export it again as UIMA CAS JSON or UIMA CAS XMI.")
    by_id = listed if isinstance(listed, dict) else {scalar(e.get("%ID")): e for e in entries}
    return cas_of([_structure(key, entry, by_id) for key, entry in by_id.items()], file, parsed)


def _structure(key: str, entry: Record, entries: Mapping[str, Record]) -> Structure:
    values, lists, slots, links = {}, [], [], 0
    for name, value in entry.items():
        if name.startswith("%") or value is None:
            continue
        if name in _PLAIN_REFERENCES or not name.startswith("@"):
            values[name.lstrip("@#")] = scalar(value)
            continue
        target = entries.get(scalar(value), {})
        elements = target.get("%ELEMENTS", [])
        if target.get("%TYPE") == "uima.cas.StringArray" and isinstance(elements, list):
            lists += [(name[1:], scalar(element)) for element in elements]
        elif target.get("%TYPE") == "uima.cas.FSArray" and isinstance(elements, list):
            for link in (entries.get(scalar(element), {}) for element in elements):
                role = clean_name(scalar(link.get("role"))) or name[1:]
                slots += [(role, scalar(link["@target"]))] if "@target" in link else []
                links += "@target" not in link
        else:
            links += 1
    return Structure(0, key, scalar(entry.get("%TYPE")), values, tuple(lists), tuple(slots), links)


FORMAT = Format("cas-json", "UIMA CAS JSON", claims, read)
