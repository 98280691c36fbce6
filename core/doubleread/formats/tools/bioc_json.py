"""BioC JSON: the same documents as in BioC XML."""

import re

from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import Parsed, trying
from doubleread.formats.records import Record, json_records, object_in, objects_in
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common.bioc_documents import (
    Annotation,
    BiocDocument,
    Link,
    add_readings,
)
from doubleread.formats.tools.common.pieces import Piece
from doubleread.formats.values import as_offset, scalar

_KEYS = [re.compile(rf'(?<!\\)"{key}"\s*:\s*\[') for key in ("documents", "passages")]


def claims(file: SourceFile, head: str, context: Context) -> bool:
    return head.lstrip().startswith(("{", "[")) and all(key.search(head) for key in _KEYS)


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path)
    documents: list[BiocDocument] = []
    for place, collection in json_records(file, parsed, context):  # NCBI's services give a list
        with trying(parsed, place):
            documents += map(_document, objects_in(collection, "documents"))
    if not parsed.problems:
        add_readings(documents, file, parsed)
    return parsed


def _document(document: Record) -> BiocDocument:
    holders, passages = [document], []
    for passage in objects_in(document, "passages"):
        sentences = objects_in(passage, "sentences")
        holders += [passage, *sentences]
        for i, piece in enumerate([passage] if passage.get("text") else sentences):
            passages.append(
                Piece(as_offset(piece.get("offset")), scalar(piece.get("text")), " " if i else "\n")
            )
    records = (record for holder in holders for record in objects_in(holder, "annotations"))
    annotations = list(map(_annotation, records))
    relations = [_link(link) for holder in holders for link in objects_in(holder, "relations")]
    name = scalar(document.get("id"))
    return BiocDocument(0, name, _infons(document), passages, annotations, relations)


def _annotation(annotation: Record) -> Annotation:
    fragments = tuple(
        (start := as_offset(location.get("offset")), start + as_offset(location.get("length")))
        for location in objects_in(annotation, "locations")
    )
    quote, key = scalar(annotation.get("text")), scalar(annotation.get("id"))
    return Annotation(0, fragments, quote, _infons(annotation), key)


def _link(relation: Record) -> Link:
    nodes = [(scalar(n.get("role")), scalar(n.get("refid"))) for n in objects_in(relation, "nodes")]
    return Link(0, _infons(relation), nodes)


def _infons(holder: Record) -> dict[str, str]:
    return {key: scalar(value) for key, value in object_in(holder, "infons").items()}


FORMAT = Format("bioc-json", "BioC JSON", claims, read)
