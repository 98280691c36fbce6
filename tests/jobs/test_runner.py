import shutil

import pytest

from doubleread import Project
from doubleread.store import connection, jobs
from doubleread.workflows.jobs import runner
from tests.faults.make_sample import FOLDER
from tests.faults.parts import ask


def test_a_fault_leaves_its_places_in_the_code_and_none_of_the_text(project):
    def look_up(words):
        try:
            return {}[words]
        except KeyError as error:
            raise ValueError(words) from error

    with connection.writing(project.path) as db:
        number = jobs.add(db, "ablation")
    with pytest.raises(ValueError, match="Jones"), runner.attempting(project.path, number, 0):
        look_up("Mrs Jones has a fever")
    with connection.reading(project.path) as db:
        job = jobs.latest(db, "ablation")
    assert (job.state, job.error) == ("failed", "Doubleread itself failed (ValueError).")
    lines = job.traceback.splitlines()
    assert (lines[0], lines[-2]) == ("ValueError", "Caused by KeyError")
    assert lines[-1].endswith(f"line {look_up.__code__.co_firstlineno + 2}, in look_up")
    assert b"Jones" not in project.path.read_bytes()


@pytest.mark.parametrize(("sample", "kind"), [("version-1", "run"), ("risk-1", "ablation")])
def test_the_jobs_of_format_1_get_their_kinds(tmp_path, sample, kind):
    path = Project(shutil.copy(FOLDER / f"{sample}.doubleread", tmp_path)).path
    assert ask(path, "SELECT DISTINCT kind FROM job") == [(kind,)]
