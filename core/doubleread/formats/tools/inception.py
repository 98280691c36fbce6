"""An INCEpTION or WebAnno project export: annotation/<document>/<user>, curation/ and source/."""

import re

from doubleread.errors import Place, SourceError
from doubleread.formats import losses, safe_xml
from doubleread.formats.decoding import decode, head_of
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import (
    Notice,
    Parsed,
    RawReading,
    RawText,
    Status,
    clean_name,
    refusal,
)
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools import cas_json, cas_xmi, webanno_tsv, webanno_tsv_writer
from doubleread.formats.tools.common.span_coders import CURATED
from doubleread.formats.tools.common.uima import AS_UPLOADED, CURATOR, Cas, marks_of
from doubleread.formats.tools.inception_layout import DESCRIPTION, Export, export_of
from doubleread.values import replace

_NEW_EXPORT = (
    "Export the project again, with UIMA CAS XMI or UIMA CAS JSON as the “Secondary format”."
)
_NO_CODERS = (AS_UPLOADED, "CORRECTION_USER")
# Older versions add a random 64-bit number to a user's name, and pad a short name first.
_RANDOM = r"_{0,2}([0-9]{13,20})"


def claims(file: SourceFile, head: str, context: Context) -> bool:
    return export_of(file, context) is not None


def read(file: SourceFile, context: Context) -> Parsed:
    export = export_of(file, context)
    if export is None:
        what = "This file is not part of a project export."
        raise refusal(file.place(), what, "Import the whole zip, or the whole unpacked folder.")
    parsed = Parsed(origin=export.root)
    folder, *rest = file.path.relative_to(export.root).parts
    if folder in ("annotation", "curation") and len(rest) > 1:
        _read_work(file, rest[0], export, parsed, context)
    elif file.path == export.first_only_serialised:
        what = "The export has the annotations only as Java objects, which are never loaded."
        raise refusal(file.place(), what, _NEW_EXPORT)
    elif DESCRIPTION.fullmatch(folder):
        parsed.problems += export.problems
    elif folder == "source" and (text := _plain_source(rest[0], export, context)):
        parsed.texts.append(RawText(file.place(), export.document_id(rest[0]), text))
    else:
        what = "A project's logs, guidelines, uploads and Java objects (.ser) are left out."
        parsed.notices.append(Notice(Place(str(export.root)), what))
    return parsed


def _read_work(
    file: SourceFile, document: str, export: Export, parsed: Parsed, context: Context
) -> None:
    head = head_of(file)
    if cas_xmi.is_type_system(head):
        return
    user = _user(file, document, export)
    original = _plain_source(document, export, context)
    cas = _cas(file, head, original, parsed, context)
    if cas is None:
        if user in _NO_CODERS:
            return
        what = "The export has this work as bare text, or in a format that loses annotations."
        raise refusal(file.place(), what, _NEW_EXPORT)
    if user in _NO_CODERS:
        given = marks_of(cas, file, parsed, {}).on(RawReading(file.place(), document, ()))
        parsed.leave_out(losses.MACHINE, file.place(), given.annotations)
        if original is None and user == AS_UPLOADED:
            parsed.texts.append(RawText(file.place(), export.document_id(document), cas.text))
        return
    blank = RawReading(
        file.place(),
        export.document_id(document),
        spans=(),
        text=cas.text,
        coder=CURATED if user == CURATOR else user,
        reference=user == CURATOR,
        rebuilt=cas.rebuilt,
    )
    reading = marks_of(cas, file, parsed, export.tagsets).on(blank)
    status = _status(document, user, export)
    if status is None:
        what = "No exportedproject.json says whether this work is finished, so it counts as such."
        parsed.notices.append(Notice(file.place(), what))
    parsed.readings.append(replace(reading, status=status or reading.status))


def _cas(
    file: SourceFile, head: str, original: str | None, parsed: Parsed, context: Context
) -> Cas | None:
    if cas_xmi.is_xmi(file, head):
        return cas_xmi.cas_in(safe_xml.parse(file, parsed.notices), file, parsed)
    if cas_json.claims(file, head, context):
        return cas_json.parse(file, parsed, context)
    if webanno_tsv.claims(file, head, context):
        return webanno_tsv.parse(file, parsed, original)
    return None


def _plain_source(document: str, export: Export, context: Context) -> str | None:
    file = context.files.get(export.root / "source" / document)
    if file is None or not export.is_plain_text(document):
        return None
    try:
        return decode(file)
    except SourceError:
        return None  # each coder's file has the text too, as INCEpTION read it


def _user(file: SourceFile, document: str, export: Export) -> str:
    """The file's name says it, or else the name of the zip that the file is in."""
    if file.path.relative_to(export.root).parts[0] == "curation":
        return CURATOR
    known = {*export.states.get(document, {}), *_NO_CODERS, CURATOR}
    name = clean_name(file.path.stem)
    for candidate in (name, file.path.parent.stem if file.path.parent.name != document else name):
        if candidate in known:
            return candidate
    fitting = sorted(
        user
        for user in known
        if (match := re.fullmatch(re.escape(user) + _RANDOM, name)) and int(match[1]) < 2**64
    )
    if len(fitting) > 1:
        what = f"The file's name could stand for {' or '.join(fitting)}."
        raise refusal(file.place(), what, "Rename it to its user's name alone.")
    return fitting[0] if fitting else re.sub(rf"(?<=.){_RANDOM}$", "", name) or file.path.name


def _status(document: str, user: str, export: Export) -> Status | None:
    if user == CURATOR:
        if document not in export.curation:
            return None
        return "finished" if export.curation[document] == "CURATION_FINISHED" else "unfinished"
    states = export.states.get(document, {}).get(user)
    if states is None:
        return None
    # A manager may close what the coder never finished, so the lesser of the two states holds.
    if "IGNORE" in states:
        return "skipped"
    if "NEW" in states and "IN_PROGRESS" not in states:
        return "unopened"
    return "finished" if set(states) - {""} == {"FINISHED"} else "unfinished"


# INCEpTION has no mark for predictions. It keeps what is uploaded apart from the coders' work.
FORMAT = Format(
    "inception",
    "INCEpTION or WebAnno project",
    claims,
    read,
    folder=True,
    rank=0,
    write_tasks=webanno_tsv_writer.write,
)
