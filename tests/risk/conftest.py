import pytest

from doubleread import Project
from tools.risk.corpus import corpus_files, draw_corpus


@pytest.fixture(scope="session")
def records():
    """Fewer patients than the demo's, and others."""
    return draw_corpus(patients=12, seed="tests")


@pytest.fixture(scope="session")
def layer_files(records, tmp_path_factory):
    folder = tmp_path_factory.mktemp("layers")
    for name, content in corpus_files(records).items():
        (folder / name).write_bytes(content)
    return folder / "highlights.jsonl", folder / "fine-grained.jsonl"


@pytest.fixture
def labelled(layer_files, tmp_path):
    project = Project.create(tmp_path / "labelled.doubleread")
    project.import_files(*layer_files, reference=True)
    return project
