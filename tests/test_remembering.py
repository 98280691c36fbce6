import threading

import pytest

from doubleread import DoublereadError
from doubleread.workflows import agreement
from doubleread.workflows.remembering import Calculation, prepare, remembered


def test_a_figure_is_computed_once_for_each_state(tmp_path):
    calls = []

    def count(path, step):
        calls.append(step)
        return len(calls)

    found = [remembered(Calculation(count, tmp_path, (1,), state)) for state in "aabb"]
    assert found == [1, 1, 2, 2]


def test_work_outlasts_the_page_that_asked_for_it(tmp_path):
    seen, left, calls = [], threading.Event(), []

    def slow(path, progress):
        calls.append(progress("Half", 0.5))
        left.wait()
        return "done"

    def leave(step, done):
        seen.append((step, done))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        remembered(Calculation(slow, tmp_path, (), 0), leave)
    left.set()
    assert remembered(Calculation(slow, tmp_path, (), 0)) == "done"
    assert (seen, len(calls)) == ([("Half", 0.5)], 1)


def test_a_failure_is_not_remembered(project, jsonl):
    project.import_files(*(jsonl(c, {"d": ("fever", [[0, 5, "X"]])}) for c in "ab"))
    figure, aside = (
        Calculation(agreement.amounts, project.path, (("a", "b"),), 0),
        project.path.parent / "x",
    )
    project.path.rename(aside)
    with pytest.raises(DoublereadError):
        remembered(figure)
    aside.rename(project.path)
    assert remembered(figure).documents == 1


def test_a_prepared_figure_needs_the_project_no_more(project, jsonl):
    project.import_files(*(jsonl(c, {"d": ("fever", [[0, 5, "X"]])}) for c in "ab"))
    figure = Calculation(agreement.agreement, project.path, (("a", "b"), "token"), 0)
    prepare([figure]).join()
    project.path.unlink()
    assert remembered(figure).overall.both == 1
    assert prepare([figure]) is None


def test_preparing_neither_repeats_nor_replaces_what_a_page_asked_for(project, jsonl):
    project.import_files(*(jsonl(c, {"d": ("fever", [[0, 5, "X"]])}) for c in "ab"))
    old, new = (Calculation(agreement.amounts, project.path, (("a", "b"),), n) for n in (0, 1))
    late = prepare([old])
    figure = remembered(new)
    late.join()
    assert remembered(new) is figure
    assert prepare([new]) is None
