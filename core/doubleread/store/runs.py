"""Runs of the experiment, with their trials. A run's number is that of its job."""

import io
import json
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from doubleread.store.connection import Connection, now

# Learner, series, α, step and repeat.
TrialKey = tuple[str, str, int, int, int]
Array = NDArray[Any]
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
    db.execute("INSERT INTO run VALUES (?, ?, ?, ?, ?, ?, NULL, 0)", values)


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


def note_limit(db: Connection, run: int) -> None:
    db.execute("UPDATE run SET reached_limit = 1 WHERE job = ?", [run])


def add_trial(
    db: Connection,
    run: int,
    key: TrialKey,
    kappa: float | None,
    documents: float,
    arrays: tuple[Array, Array, Array | None],
) -> None:
    """The arrays are the totals, the counts of each document, and the predictions."""
    packed = [None if array is None else _pack(array) for array in arrays]
    query = "INSERT OR IGNORE INTO trial VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
    db.execute(query, [run, *key, kappa, documents, *packed])


def totals(
    db: Connection, run: int, without: str
) -> Iterator[tuple[TrialKey, float | None, float, Array]]:
    query = """SELECT learner, series, alpha, step, repeat, kappa, documents, totals
        FROM trial WHERE run = ? AND series != ?"""
    for row in db.execute(query, [run, without]):
        yield row[:5], row[5], row[6], _unpack(row[7])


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
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return zlib.compress(buffer.getvalue(), 1)


def _unpack(packed: bytes) -> Array:
    array: Array = np.load(io.BytesIO(zlib.decompress(packed)), allow_pickle=False)
    return array
