import pytest

from doubleread import Project
from tools.mammography.corpus import FOLDER


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """Shared by tests that change nothing in it."""
    project = Project.create(tmp_path_factory.mktemp("demo") / "demo.doubleread")
    project.import_files(FOLDER)
    return project


@pytest.fixture
def coded(project, jsonl):
    """Imports lines such as ("a [mild fever:X] today", "a mild [fever:X] today") as ana and ben."""

    def load(lines, coders=("ana", "ben")):
        files = (
            jsonl(
                coder, {f"d{i:03}": parsed(f"{line[side]} ({i})") for i, line in enumerate(lines)}
            )
            for side, coder in enumerate(coders)
        )
        project.import_files(*files, keep_unsure=True)
        return project

    return load


def parsed(marked):
    text, spans = "", []
    for i, piece in enumerate(marked.replace("]", "[").split("[")):
        words, _, concept = piece.rpartition(":") if i % 2 else (piece, "", "")
        spans += [[len(text), len(text) + len(words), concept]] if concept else []
        text += words
    return text, spans
