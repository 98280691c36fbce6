"""Whether a project uses the second paper's tools: lexicons, candidates and risk factors."""

from pathlib import Path

from doubleread.corpus.risk_factors import DISEASES, ONE_TIME
from doubleread.store import assignments, catalogue, connection, lexicons, risk


def is_used(path: Path) -> bool:
    """Annotations in the i2b2 task's tagset count too, since they are imported for these tools."""
    with connection.reading(path) as db:
        concepts = {concept.name for concept in catalogue.concepts(db) if concept.in_use}
        return bool(
            lexicons.versions(db)
            or assignments.every(db)
            or risk.model_version(db)
            or not concepts.isdisjoint([*DISEASES, *ONE_TIME])
        )
