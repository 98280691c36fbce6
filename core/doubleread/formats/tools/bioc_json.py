"""BioC JSON: the same documents as in BioC XML."""

import re

from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import Parsed
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common.bioc_documents import Annotation, BiocDocument, add_readings
from doubleread.formats.tools.common.pieces import Piece
from doubleread.formats.tools.common.values import (
    JsonObject,
    json_value,
    objects,
    offset,
    record,
    scalar,
)

_KEYS = [re.compile(rf'(?<!\\)"{key}"\s*:\s*\[') for key in ("documents", "passages")]


def claims(file: SourceFile, head: str, context: Context) -> bool:
    return head.lstrip().startswith(("{", "[")) and all(key.search(head) for key in _KEYS)


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path)
    found = json_value(file, parsed.notices)
    with record(parsed, file.place()):
        # NCBI's services wrap the collection in a list.
        collections = objects(
            {"collection": found if isinstance(found, list) else [found]}, "collection"
        )
        documents = [_document(one) for whole in collections for one in objects(whole, "documents")]
        add_readings(documents, file, parsed, context.concept_from)
    return parsed


def _document(document: JsonObject) -> BiocDocument:
    holders, passages = [document], []
    for passage in objects(document, "passages"):
        sentences = objects(passage, "sentences")
        holders += [passage, *sentences]
        for i, one in enumerate([passage] if passage.get("text") else sentences):
            passages.append(
                Piece(offset(one.get("offset")), scalar(one.get("text")), " " if i else "\n")
            )
    annotations = [_annotation(one) for holder in holders for one in objects(holder, "annotations")]
    has_relations = any(holder.get("relations") for holder in holders)
    name = scalar(document.get("id"))
    return BiocDocument(0, name, _infons(document), passages, annotations, has_relations)


def _annotation(annotation: JsonObject) -> Annotation:
    fragments = tuple(
        (start := offset(one.get("offset")), start + offset(one.get("length")))
        for one in objects(annotation, "locations")
    )
    return Annotation(0, fragments, scalar(annotation.get("text")), _infons(annotation))


def _infons(holder: JsonObject) -> dict[str, str]:
    infons = holder.get("infons")
    return {key: scalar(value) for key, value in infons.items()} if isinstance(infons, dict) else {}


FORMAT = Format("bioc-json", "BioC JSON", claims, read)
