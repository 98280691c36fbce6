"""Runs of the experiment, with their trials. A run's number is that of its job."""

import io
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from doubleread.store.connection import Connection, now

Array = NDArray[Any]
TrialKey = tuple[str, str, int, int, int]  # learner, series, alpha, step and repeat
TrialScores = tuple[float | None, float, Array]  # kappa, documents and totals
_IS_TRIAL = "run = ? AND learner = ? AND series = ? AND alpha = ? AND step = ? AND repeat = ?"


@dataclass(frozen=True)
class RunRow:
    at: str
    coders: tuple[str, str]
    settings: dict[str, Any]
    readings: str
    basis: dict[str, Any] | None
    reached_limit: bool


def add(
    db: Connection, run: int, layers: tuple[int, int], settings: Mapping[str, Any], readings: str
) -> None:
    values = [run, now(), *layers, json.dumps(settings), readings]
    db.execute("INSERT INTO run VALUES (?, ?, ?, ?, ?, ?, NULL, 0, NULL)", values)


def numbers(db: Connection) -> list[int]:
    """The newest first."""
    return [run for (run,) in db.execute("SELECT job FROM run ORDER BY job DESC")]


def get(db: Connection, run: int) -> RunRow | None:
    query = """SELECT at, a.name, b.name, settings, readings, basis, reached_limit
        FROM run JOIN layer a ON a.pk = first JOIN layer b ON b.pk = second WHERE job = ?"""
    row = db.execute(query, [run]).fetchone()
    if row is None:
        return None
    at, a, b, settings, readings, basis, limit = row
    return RunRow(at, (a, b), json.loads(settings), readings, basis and json.loads(basis), limit)


def set_basis(db: Connection, run: int, basis: Mapping[str, Any]) -> None:
    db.execute("UPDATE run SET basis = ? WHERE job = ?", [json.dumps(basis), run])


def set_l2(db: Connection, run: int, l2: Mapping[str, Sequence[float]]) -> None:
    """Within the basis as it is stored now, since a concept may have been renamed meanwhile."""
    if (row := get(db, run)) and row.basis:
        set_basis(db, run, row.basis | {"l2": l2})


def set_tests(db: Connection, run: int, tests: Sequence[Mapping[str, Any]]) -> None:
    db.execute("UPDATE run SET tests = ? WHERE job = ?", [json.dumps(tests), run])


def tests(db: Connection, run: int) -> list[dict[str, Any]] | None:
    row = db.execute("SELECT tests FROM run WHERE job = ? AND tests NOT NULL", [run]).fetchone()
    return None if row is None else list(json.loads(row[0]))


def note_limit(db: Connection, run: int) -> None:
    db.execute("UPDATE run SET reached_limit = 1 WHERE job = ?", [run])


def add_trial(
    db: Connection,
    run: int,
    key: TrialKey,
    scores: TrialScores,
    counted: Array,
    predicted: Array | None,
) -> None:
    kappa, documents, totals = scores
    packed = [_pack(totals), _pack(counted), None if predicted is None else _pack(predicted)]
    query = "INSERT OR IGNORE INTO trial VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
    db.execute(query, [run, *key, kappa, documents, *packed])


def trials(db: Connection, run: int, *, without: str) -> dict[TrialKey, TrialScores]:
    """All but those of one series."""
    query = """SELECT learner, series, alpha, step, repeat, kappa, documents, totals
        FROM trial WHERE run = ? AND series != ?"""
    return {
        tuple(key): (kappa, documents, _unpack(totals))
        for *key, kappa, documents, totals in db.execute(query, [run, without])
    }


def paired_repeats(db: Connection, run: int, learner: str, series: str, alpha: int) -> list[int]:
    """Those that have both of their two trials, in order."""
    query = """SELECT repeat FROM trial WHERE run = ? AND learner = ? AND series = ? AND alpha = ?
        GROUP BY repeat HAVING count(*) = 2 ORDER BY repeat"""
    return [repeat for (repeat,) in db.execute(query, [run, learner, series, alpha])]


def counts(db: Connection, run: int, key: TrialKey) -> Array | None:
    row = db.execute(f"SELECT counts FROM trial WHERE {_IS_TRIAL}", [run, *key]).fetchone()
    return None if row is None else _unpack(row[0])


def predictions(db: Connection, run: int, key: TrialKey) -> Array | None:
    row = db.execute(f"SELECT predictions FROM trial WHERE {_IS_TRIAL}", [run, *key]).fetchone()
    return None if row is None or row[0] is None else _unpack(row[0])


def add_checkpoint(db: Connection, run: int, task: str, counted: Array, predicted: Array) -> None:
    query = "INSERT OR IGNORE INTO checkpoint VALUES (?, ?, ?, ?)"
    db.execute(query, [run, task, _pack(counted), _pack(predicted)])


def checkpoints(db: Connection, run: int) -> list[tuple[str, Array, Array]]:
    rows = db.execute("SELECT task, counts, predictions FROM checkpoint WHERE run = ?", [run])
    return [(task, _unpack(counted), _unpack(predicted)) for task, counted, predicted in rows]


def clear_checkpoints(db: Connection, run: int) -> None:
    db.execute("DELETE FROM checkpoint WHERE run = ?", [run])


def _pack(array: Array) -> bytes:
    """Plain numbers in the documented .npy format. Nothing is ever pickled."""
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return zlib.compress(buffer.getvalue(), 1)


def _unpack(packed: bytes) -> Array:
    array: Array = np.load(io.BytesIO(zlib.decompress(packed)), allow_pickle=False)
    return array
