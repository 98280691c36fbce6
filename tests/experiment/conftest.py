import pytest

from tests.experiment.notes import project_of_notes


@pytest.fixture
def notes(tmp_path):
    return project_of_notes(tmp_path / "notes.doubleread")
