from dataclasses import dataclass
from itertools import count

import pytest

from doubleread import Project
from doubleread.formats.concept_features import name_concepts
from doubleread.formats.detection import parse_sources
from doubleread.formats.interface import Context
from doubleread.formats.sources import source_at
from doubleread.store import catalogue, connection, documents, readings
from doubleread.workflows.imports.choices import by_name


@dataclass
class Imported:
    """What a project holds after an import."""

    layers: dict  # {layer: {document id: reading}}
    kinds: dict
    documents: dict
    document_count: int
    notices: str

    def marked(self, layer):
        """{document id: [(quote, concept)]}"""
        return {
            name: [
                (span.text_in(self.documents[name].text), span.concept) for span in reading.spans
            ]
            for name, reading in self.layers[layer].items()
        }

    def quotes(self):
        """{layer: [(quote, concept)]}, for imports whose document ids are beside the point."""
        return {
            layer: [pair for pairs in self.marked(layer).values() for pair in pairs]
            for layer in self.layers
        }


@pytest.fixture
def folder(tmp_path):
    """Writes {path: text or bytes} into a new folder named "team"."""
    numbers = count()

    def write(files):
        root = tmp_path / f"source{next(numbers)}" / "team"
        for name, content in files.items():
            path = root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return root

    return write


@pytest.fixture
def imported(tmp_path, folder):
    """Imports a path, or {path: content}, into a new project."""
    numbers = count()

    def run(source):
        project = Project.create(tmp_path / f"{next(numbers)}.doubleread")
        table = project.import_files(folder(source) if isinstance(source, dict) else source)
        content = Imported({}, {}, {}, 0, "\n".join(table.attrs["notices"]))
        with connection.reading_or_empty(project.path) as db:
            content.document_count = documents.count(db)
            for name, layer in catalogue.layers(db).items():
                current = readings.current(db, layer)
                stored, loaded = documents.by_pk(db, current), readings.load(db, current.values())
                content.documents |= {
                    entry.document.id: entry.document for entry in stored.values()
                }
                content.layers[name] = {
                    stored[d].document.id: loaded[r] for d, r in current.items()
                }
                content.kinds[name] = layer.kind
        return content

    return run


@pytest.fixture
def parsed(folder):
    """What the readers alone make of a path, or of {path: content}: a Parsed for each file."""

    def run(source, concept_from=None):
        opened = source_at(folder(source) if isinstance(source, dict) else source)
        context = Context({}, concept_from=concept_from)
        (files,) = parse_sources([opened], None, None, context)
        name_concepts(files, by_name(concept_from), context.interview)
        context.interview.require_answers()
        return files

    return run


@pytest.fixture
def raw(parsed):
    """The readings that the readers give, before any status or offset is looked at."""

    def run(source, concept_from=None):
        files = parsed(source, concept_from)
        assert [str(problem) for file in files for problem in file.problems] == []
        return [reading for file in files for reading in file.readings]

    return run
