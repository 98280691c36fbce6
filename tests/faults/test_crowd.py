import json
import time
from concurrent.futures import ProcessPoolExecutor, wait

from doubleread.workflows.project import backups as project_backups
from tests.faults import crowd
from tests.faults.parts import ask, fill

NAMES, PRESSES = [f"Reviewer {i}" for i in range(10)], 5
DECIDED = "SELECT reviewer, place, spans FROM decision JOIN action ON action.pk = decision.action"


def test_ten_reviewers_during_a_sweep_and_backups_lose_nothing(processes, project, tmp_path):
    path = fill(project, 600).path
    project.disputes()

    def wait_for_progress():
        query = "SELECT count(*) FROM checkpoint"
        done = ask(path, query)
        while ask(path, query) == done:
            assert sweeping.is_alive()
            time.sleep(0.05)

    sweeping = processes.Process(target=crowd.sweep, args=[path])
    sweeping.start()
    try:
        wait_for_progress()
        with processes.Manager() as shared, ProcessPoolExecutor(len(NAMES), processes) as pool:
            start = shared.Barrier(len(NAMES), timeout=120)
            work = {name: pool.submit(crowd.review, path, name, start, PRESSES) for name in NAMES}
            backups = []
            while wait(work.values(), timeout=0.5).not_done:
                backups.append(project_backups.backup(path, tmp_path / f"backup {len(backups)}"))
                assert list(project.runs.list().state) == ["running"]
        wait_for_progress()
    finally:
        sweeping.kill()
        sweeping.join()

    told = {(name, *answer) for name in NAMES for answer in work[name].result().items()}
    stored = [(name, place, len(json.loads(spans))) for name, place, spans in ask(path, DECIDED)]
    assert sorted(stored) == sorted(told)
    assert project.review.progress()["settled"] == len(NAMES) * PRESSES
    assert project_backups.check(path) == []
    assert backups
    for backup in backups:
        assert set(ask(backup, DECIDED)) <= set(ask(path, DECIDED))
