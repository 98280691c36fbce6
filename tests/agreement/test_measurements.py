"""Two coders' files give the same figures whether or not they are stored first."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doubleread.workflows import measurements
from doubleread.workflows.imports import importer
from doubleread.workflows.jobs.progress import silent
from doubleread.workflows.project import overview
from tests.formats.helpers import lines, planned
from tests.strategies import TEXT, readings

RASH = {"id": "d", "text": "rash and pain", "label": [[0, 4, "S"], [9, 13, "S"]]}


def as_written(span):
    attributes = dict(span.attributes)
    return {"fragments": span.fragments, "label": span.concept, "attributes": attributes}


@settings(max_examples=25)
@given(
    st.lists(st.tuples(readings(), st.sampled_from(["", "p1", "p2"])), min_size=1, max_size=6),
    st.sampled_from([None, ["ben", "ana"]]),
    st.sampled_from(["t-unit", "token", "character"]),
)
def test_the_figures_are_those_of_a_project(documents, names, unit):
    def work(coder):
        shared = [
            {"id": f"d{-i}", "text": f"{TEXT} {i}", "patient": patient}
            | {"label": list(map(as_written, read[coder]))}
            for i, (read, patient) in enumerate(documents)
        ]
        alone = {"id": coder, "text": f"by {coder}", "label": [[0, 2, f"only {coder}’s"]]}
        return lines(*shared, *[alone] * (coder == "ana"))

    files = {f"{coder}.jsonl": work(coder) for coder in ("ana", "ben")}
    plan = planned(files, skip_bad_spans=True, offsets="plain", accept_losses=True)
    with overview.temporary() as path:
        importer.apply_import(path, plan)
        stored = measurements.of_project(path, names, unit, False, False, silent)
    direct = measurements.of_files(plan, names, unit)
    assert direct == stored
    assert list(direct.spans.concepts) == list(stored.spans.concepts)


@pytest.mark.parametrize(
    ("more", "names"),
    [
        ({"ben.jsonl": RASH | {"answers": {"urgent": "yes"}}}, None),
        ({"ben.jsonl": RASH | {"relations": [{"source": 0, "type": "with", "target": 1}]}}, None),
        ({"gold.jsonl": RASH}, None),
        ({"ben.jsonl": RASH | {"predicted_by": "tagger"}}, None),
        ({"ben.jsonl": RASH, "cy.jsonl": RASH}, None),
        ({"ben.jsonl": RASH}, ["ana", "ana"]),
        ({"ben.jsonl": RASH}, ["ana", "Ben"]),
    ],
)
def test_anything_more_takes_a_project(more, names):
    files = {name: lines(record) for name, record in ({"ana.jsonl": RASH} | more).items()}
    assert measurements.of_files(planned(files), names, "t-unit") is None
