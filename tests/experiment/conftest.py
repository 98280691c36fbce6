import pytest

from doubleread import Project
from tests.experiment.notes import project_of_notes


@pytest.fixture(scope="module")
def paper_split(neurotrialner, tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("real") / "paper-split.doubleread")
    project.import_files(neurotrialner / "paper-split")
    return project


@pytest.fixture
def notes(tmp_path):
    return project_of_notes(tmp_path / "notes.doubleread")
