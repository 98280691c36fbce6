"""The project's trained risk-factor model, and its ablations."""

import json
from dataclasses import dataclass
from typing import Any

from doubleread.store import jobs
from doubleread.store.connection import Connection, now

Json = dict[str, Any]


@dataclass(frozen=True)
class StoredAblation:
    job: jobs.Job
    at: str
    plan: Json
    basis: str


def model_version(db: Connection) -> int:
    """New with each training. 0 if there is no model."""
    return int(db.execute("SELECT coalesce(max(pk), 0) FROM risk_model").fetchone()[0])


def model(db: Connection) -> tuple[str, Json] | None:
    """Its text, and what it was trained on."""
    row = db.execute("SELECT model, origin FROM risk_model").fetchone()
    return (row[0], json.loads(row[1])) if row else None


def set_model(db: Connection, text: str, origin: Json) -> None:
    delete_model(db)
    query = "INSERT INTO risk_model (at, origin, model) VALUES (?, ?, ?)"
    db.execute(query, [now(), json.dumps(origin), text])


def delete_model(db: Connection) -> None:
    db.execute("DELETE FROM risk_model")


def add_ablation(db: Connection, plan: Json, basis: str) -> int:
    number = jobs.add(db, "ablation")
    query = "INSERT INTO ablation (job, at, plan, basis) VALUES (?, ?, ?, ?)"
    db.execute(query, [number, now(), json.dumps(plan), basis])
    return number


def ablations(db: Connection) -> dict[int, StoredAblation]:
    """By number, the newest first."""
    rows = db.execute("SELECT job, at, plan, basis FROM ablation ORDER BY job DESC").fetchall()
    return {
        number: StoredAblation(job, at, json.loads(plan), basis)
        for number, at, plan, basis in rows
        if (job := jobs.get(db, number))
    }


def result(db: Connection, number: int) -> Json | None:
    query = "SELECT result FROM ablation WHERE job = ? AND result NOT NULL"
    row = db.execute(query, [number]).fetchone()
    return dict(json.loads(row[0])) if row else None


def set_result(db: Connection, number: int, result: Json) -> None:
    db.execute("UPDATE ablation SET result = ? WHERE job = ?", [json.dumps(result), number])
