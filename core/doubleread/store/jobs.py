"""Long work that goes on in another process, which proves that it lives by a heartbeat."""

import time
from dataclasses import dataclass
from typing import Literal

from doubleread.store.connection import Connection, insert

State = Literal["running", "finished", "cancelled", "failed", "interrupted"]
SILENT_SECONDS = 20


@dataclass(frozen=True)
class Job:
    pk: int
    state: State
    attempt: int
    step: str
    done: float
    seconds: float  # that the latest attempt has taken
    seconds_left: float | None
    error: str


def add(db: Connection) -> int:
    query = "INSERT INTO job (state, started, heartbeat, step) VALUES ('running', ?, ?, 'Starting')"
    return insert(db, query, [time.time()] * 2)


def get(db: Connection, pk: int) -> Job | None:
    query = """SELECT state, attempt, step, done, started, heartbeat, seconds_left, error
        FROM job WHERE pk = ?"""
    row = db.execute(query, [pk]).fetchone()
    if row is None:
        return None
    state, attempt, step, done, started, heartbeat, left, error = row
    # A clock that was put back must not keep a dead job running either.
    if state == "running" and abs(time.time() - heartbeat) > SILENT_SECONDS:
        state = "interrupted"
    return Job(pk, state, attempt, step, done, heartbeat - started, left, error)


def restart(db: Connection, pk: int) -> None:
    db.execute(
        """UPDATE job SET state = 'running', attempt = attempt + 1, started = :now,
        heartbeat = :now, step = 'Starting', seconds_left = NULL, error = '' WHERE pk = :pk""",
        {"now": time.time(), "pk": pk},
    )


def beat(db: Connection, pk: int, attempt: int, step: str, done: float, left: float | None) -> bool:
    """False if the job was cancelled, deleted or taken over."""
    query = """UPDATE job SET heartbeat = ?, step = ?, done = ?, seconds_left = ?
        WHERE pk = ? AND attempt = ? AND state = 'running'"""
    return db.execute(query, [time.time(), step, done, left, pk, attempt]).rowcount == 1


def end(db: Connection, pk: int, attempt: int, state: State, error: str = "") -> None:
    query = "UPDATE job SET state = ?, error = ? WHERE pk = ? AND attempt = ? AND state = 'running'"
    db.execute(query, [state, error, pk, attempt])


def delete(db: Connection, pk: int) -> None:
    db.execute("DELETE FROM job WHERE pk = ?", [pk])
