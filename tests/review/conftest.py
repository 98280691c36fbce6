import json

import pytest

from doubleread.store import connection
from doubleread.workflows.compare.versions import load_versions, versions

TEXT = "aspirin for mild fever and dry cough"


def gold_readings(project):
    """The adjudicated layer as it is stored, by document."""
    project.review.progress()
    with connection.reading(project.path) as db:
        loaded = load_versions(db, versions(db, ["adjudicated"]))
    return {stored.document.id: read["adjudicated"] for stored, read in loaded}


@pytest.fixture
def pair(project, jsonl):
    """d1 has an agreed drug, a boundary dispute and a span of Ana's alone; d2 has no dispute."""
    drug = [0, 7, "DRUG"]
    ana = {"d1": (TEXT, [drug, [17, 22, "SIGN"], [31, 36, "SIGN"]]), "d2": (TEXT, [drug])}
    ben = {"d1": (TEXT, [drug, [12, 22, "SIGN"]]), "d2": (TEXT, [drug]), "d3": (TEXT, [drug])}
    project.import_files(jsonl("ana", ana), jsonl("ben", ben))
    return project


@pytest.fixture
def adjudicated(tmp_path):
    """The adjudicated layer, as a user gets it: {document: spans}."""

    def export(project, **how):
        out = tmp_path / "out" / "adjudicated.jsonl"
        project.export(out, layer="adjudicated", format="jsonl", **how)
        records = map(json.loads, out.read_text("utf-8").splitlines())
        return {record["id"]: record["label"] for record in records}

    return export
