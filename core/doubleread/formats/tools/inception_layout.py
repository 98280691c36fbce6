"""Finds INCEpTION and WebAnno exports among a source's files, and reads their descriptions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from doubleread.errors import Problem, SourceError
from doubleread.formats.file_names import document_id
from doubleread.formats.interface import Context
from doubleread.formats.parsed import BadRecordError, Parsed, clean_name
from doubleread.formats.records import Record, json_object, objects_in
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common.uima import AS_UPLOADED, CURATOR, layer_name
from doubleread.formats.values import scalar
from doubleread.values import replace

DESCRIPTION = re.compile(r"exportedproject\d*\.json")
_WORK = ("annotation", "curation", "annotation_ser", "curation_ser")
_OWN = {*_WORK, "source", "log", "event.log", "guideline", "guidelines", "META-INF", "gazeteers"}
_PLAIN_FORMATS = ("text", "textlines", "pretokenized-textlines")


@dataclass(frozen=True)
class Export:
    """Documents go by their names in the project, with their extensions."""

    root: PurePosixPath
    namesakes: frozenset[str]  # the ids that two documents would share without their extensions
    first_only_serialised: PurePosixPath | None
    problems: Sequence[Problem] = ()
    # By document and user: the state as the manager has it and as the coder has it.
    states: Mapping[str, Mapping[str, tuple[str, str]]] = field(default_factory=dict)
    curation: Mapping[str, str] = field(default_factory=dict)
    formats: Mapping[str, str] = field(default_factory=dict)
    tagsets: Mapping[str, Sequence[str]] = field(default_factory=dict)  # features, by layer

    def document_id(self, name: str) -> str:
        return name if document_id(name) in self.namesakes else document_id(name)

    def is_plain_text(self, name: str) -> bool:
        if name in self.formats:
            return self.formats[name] in _PLAIN_FORMATS
        return name.lower().endswith(".txt")


def export_of(file: SourceFile, context: Context) -> Export | None:
    exports = context.once(_exports)
    for root in file.path.parents if exports else ():
        top = file.path.parts[len(root.parts)]
        if root in exports and (top in _OWN or DESCRIPTION.fullmatch(top)):
            return exports[root]
    return None


def _exports(context: Context) -> dict[PurePosixPath, Export]:
    descriptions = {
        path.parent: file
        for path, file in context.files.items()
        if DESCRIPTION.fullmatch(path.name)
    }
    roots = set(descriptions)
    work = defaultdict(list)
    for path in context.files:
        for root, folder, document in _as_work(path):
            work[root].append((folder, document, path))
            # People unpack an export and keep only a part of it.
            telling = path.name.startswith((AS_UPLOADED, CURATOR)) or folder.endswith("_ser")
            if telling or root / "source" / document in context.files:
                roots.add(root)
    return {root: _described(_export(root, work[root]), descriptions.get(root)) for root in roots}


def _as_work(path: PurePosixPath) -> Iterator[tuple[PurePosixPath, str, str]]:
    """The root, folder and document, if this may be someone's work, zipped or not."""
    for depth in (3, 4):
        if len(path.parts) >= depth and path.parts[-depth] in _WORK:
            yield path.parents[depth - 1], path.parts[-depth], path.parts[1 - depth]


def _export(root: PurePosixPath, work: Sequence[tuple[str, str, PurePosixPath]]) -> Export:
    present = {(folder, document) for folder, document, _ in work}
    ids = Counter(map(document_id, {document for _, document in present}))
    only_serialised = (
        path
        for folder, document, path in work
        if (folder.removesuffix("_ser"), document) not in present and path.stem != AS_UPLOADED
    )
    namesakes = frozenset(name for name, count in ids.items() if count > 1)
    return Export(root, namesakes, min(only_serialised, default=None))


def _described(export: Export, file: SourceFile | None) -> Export:
    if file is None:
        return export
    try:
        project = json_object(file, Parsed(file.path), Context({}))
        states: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
        for entry in objects_in(project, "annotation_documents"):
            both = _name(entry, "state").upper(), _name(entry, "annotatorState").upper()
            states[_name(entry)][_name(entry, "user")] = both
        documents = objects_in(project, "source_documents")
        return replace(
            export,
            states=dict(states),
            curation={_name(document): _name(document, "state") for document in documents},
            formats={_name(document): _name(document, "format") for document in documents},
            tagsets=dict(map(_with_tagsets, objects_in(project, "layers"))),
        )
    except SourceError as error:
        return replace(export, problems=error.problems)
    except BadRecordError as error:
        return replace(export, problems=[error.at(file.place())])


def _with_tagsets(layer: Record) -> tuple[str, list[str]]:
    features = [
        _name(feature) for feature in objects_in(layer, "features") if feature.get("tag_set")
    ]
    return layer_name(_name(layer)), features


def _name(holder: Record, key: str = "name") -> str:
    return clean_name(scalar(holder.get(key)))
