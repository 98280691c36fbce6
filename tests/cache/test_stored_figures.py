import json
import pickle
import sqlite3
import threading
import zlib
from contextlib import closing
from inspect import signature

import pytest

from doubleread import DoublereadError, pool
from doubleread.store import caches, connection, copies
from doubleread.values import replace
from doubleread.workflows import agreement, diagnosis
from doubleread.workflows.cache import figures, stored
from doubleread.workflows.cache.figures import cached, figure
from doubleread.workflows.compare import counts
from doubleread.workflows.review import adjudicated, statuses
from tests.cache.test_freshness import Work
from tests.faults.parts import ask, fill, write_notes

PAIR = ("ana", "ben")


@pytest.fixture
def restart(monkeypatch):
    """Empties the memory, and lists the figures that are computed from then on."""
    call, computed = pool.call, []

    def noting(task, progress):
        computed.append(getattr(task, "func", task).__name__)
        return call(task, progress)

    def restart():
        figures._kept.clear()
        computed.clear()
        return lambda: [name for name in computed if name != "work_out"]

    monkeypatch.setattr(pool, "call", noting)
    return restart


def test_every_stored_figure_comes_back_as_it_was(tmp_path, restart):
    work = Work(tmp_path, 0)
    work.project.review.merge("prefer", coder="ana", reviewer="Kim")
    work.judge()
    adjudicated.refresh(work.path)
    values = {"pair": ("ben", "adjudicated"), "coders": (*PAIR, "cy"), "coder": "ben"}
    values |= {"unit": "t-unit", "field": "ward", "names": (*PAIR, "cy")}
    wanted = {
        compute: [values[name] for name in signature(compute).parameters if name in values]
        for compute, declared in figures._declared.items()
        if declared.stored
    }
    assert diagnosis.diagnosis in wanted
    first = [cached(work.path, compute, *given) for compute, given in wanted.items()]
    computed = restart()
    assert [cached(work.path, compute, *given) for compute, given in wanted.items()] == first
    assert computed() == []


def test_figures_of_other_code_or_states_are_not_used_and_do_not_pile_up(
    project, restart, monkeypatch
):
    fill(project, 4)
    for compute in (agreement.amounts, diagnosis.worst):
        cached(project.path, compute, PAIR)
    project.select(exclude="n0001")
    assert cached(project.path, agreement.amounts, PAIR).documents == 3
    assert ask(project.path, "SELECT count(*) FROM figure") == [(2,)]

    monkeypatch.setattr(figures, "code_hash", lambda: "a later version")
    computed = restart()
    cached(project.path, agreement.amounts, PAIR)
    assert computed() == ["amounts"]
    assert ask(project.path, "SELECT count(*) FROM figure") == [(1,)]

    monkeypatch.setattr(caches, "MOST_BYTES", 25)
    with connection.writing(project.path) as db:
        for name, size in zip("abcd", (10, 10, 10, 26), strict=True):
            caches.save_figure(db, name, "code", "stamp", bytes(size))
    assert ask(project.path, "SELECT name FROM figure ORDER BY name") == [("b",), ("c",)]


@pytest.mark.parametrize(
    "content",
    [
        b"cut short",
        zlib.compress(pickle.dumps([1])),
        zlib.compress(json.dumps([["Layer", 1, "ana", "coder", 1, 1, 1], ["list", [0]]]).encode()),
        zlib.compress(json.dumps([["Amounts", 1], ["list", [0]]]).encode()),
    ],
    ids=["damaged", "a pickle", "another class", "too few fields"],
)
def test_a_figure_that_cannot_be_read_is_computed_again(project, restart, content):
    first = cached(fill(project, 2).path, agreement.amounts, PAIR)
    with closing(sqlite3.connect(project.path)) as db, db:
        db.execute("UPDATE figure SET content = ?", [content])
    restart()
    assert cached(project.path, agreement.amounts, PAIR) == first


def test_an_undone_import_leaves_none_of_its_words_in_a_figure(project):
    fill(project, 2).import_files(*write_notes(project.path.parent, 2, first=2))
    cached(project.path, diagnosis.diagnosis, PAIR)
    project.undo_import()
    assert ask(project.path, "SELECT * FROM figure") == []


def test_a_read_only_project_has_figures_and_stays_as_it_is(project, monkeypatch):
    before = fill(project, 3).path.read_bytes()
    monkeypatch.setattr(copies, "is_writable", lambda path: path != project.path)
    for latest in (False, True):
        assert cached(project.path, diagnosis.diagnosis, PAIR, latest).disputes == 3
    adjudicated.refresh(project.path, create=True)
    assert cached(project.path, agreement.amounts, ("ana", "adjudicated")).documents == 0
    assert project.path.read_bytes() == before


def test_a_figure_during_which_the_project_changed_is_not_kept(project):
    chosen = []

    @figure(lambda db: len(chosen) % 2)
    def meanwhile(path):
        chosen.append(True)
        return len(chosen)

    assert cached(project.path, meanwhile) == 1
    chosen.append(True)  # which takes the change back
    assert cached(project.path, meanwhile) == 3


def test_a_change_during_a_comparison_is_not_lost(project, monkeypatch):
    fill(project, 5).select(exclude=[f"n000{i}" for i in range(5)])
    assert cached(project.path, agreement.amounts, PAIR).documents == 0
    project.select(include=[f"n000{i}" for i in range(5)])
    count, changes = counts.count_documents, [lambda: project.rename_concept("SIGN", None)]

    def interrupted(*loaded):
        while changes:
            changes.pop()()
        return count(*loaded)

    monkeypatch.setattr(stored, "_FEW", 1)
    monkeypatch.setattr(counts, "count_documents", interrupted)
    scores = agreement.agreement(project.path, PAIR, "token").overall
    assert (scores.both, scores.only_a) == (10, 0)


def test_a_decision_while_the_statuses_catch_up_is_not_lost(project, jsonl, monkeypatch):
    for coder, spans in (("ana", [[0, 5, "S"], [10, 15, "S"]]), ("ben", [[6, 9, "S"]])):
        project.import_files(jsonl(coder, {"d": ("fever and cough", spans)}))
    first, *others = project.disputes().id
    project.review.decide(first, take="ana", reviewer="Kim")
    with connection.writing(project.path) as db:
        db.execute("DELETE FROM comparison")
    changes = [lambda: project.review.decide(others, take="ben", reviewer="Kim")]

    def interrupted(rows):
        while changes:
            changes.pop()()
        return rows

    monkeypatch.setattr(stored, "_FEW", 0)
    stored.refresh(project.path, replace(statuses.STATUSES, compute=interrupted))
    with connection.reading(project.path) as db:
        assert db.execute("SELECT status FROM standing").fetchall() == [("settled",)] * 3


def test_work_outlasts_the_page_that_asked_for_it(project):
    seen, left, calls = [], threading.Event(), []

    @figure()
    def slow(path, progress):
        calls.append(progress("Half", 0.5))
        left.wait()
        return "done"

    def leave(step, done):
        seen.append((step, done))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached(project.path, slow, progress=leave)
    left.set()
    assert cached(project.path, slow) == "done"
    assert (seen, len(calls)) == ([("Half", 0.5)], 1)


def test_nothing_waits_behind_slow_figures_or_for_the_one_that_asked_for_it(project):
    @figure()
    def nested(path, depth):
        return depth and 1 + cached(path, nested, depth - 1)

    over = threading.Event()
    slow = [pool.begin(over.wait) for _ in range(50)]
    assert pool.begin(lambda: cached(project.path, nested, 40)).result.result(60) == 40
    assert not any(work.result.done() for work in slow)
    over.set()


def test_a_failure_is_not_remembered(project):
    troubles = [DoublereadError("The disk is busy.")]

    @figure()
    def unlucky(path):
        if troubles:
            raise troubles.pop()
        return "done"

    with pytest.raises(DoublereadError):
        cached(project.path, unlucky)
    assert cached(project.path, unlucky) == "done"
