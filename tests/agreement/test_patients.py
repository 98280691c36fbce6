"""Intervals where documents belong to patients."""

import json
import random

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from doubleread import Project

TEXT = "fever and dry cough since monday"
WORDS = ([0, 5], [10, 13], [14, 19], [26, 32])


def project_with(folder, copies, patient):
    """Each of 30 patients has one note so many times. `patient` names the field's value."""
    folder.mkdir()
    for seed, coder in enumerate(("ana", "ben")):
        draw, lines = random.Random(seed), []
        for number in range(30):
            spans = [[*word, "X"] for word in draw.sample(WORDS, draw.randint(1, 2 + 2 * seed))]
            for copy in range(copies):
                note = {"id": f"{number:02}-{copy}", "text": f"{TEXT} n{number}c{copy}"}
                lines.append(json.dumps(note | {"label": spans} | patient(number)))
        (folder / f"{coder}.jsonl").write_text("\n".join(lines))
    project = Project.create(folder / "test.doubleread")
    project.import_files(folder / "ana.jsonl", folder / "ben.jsonl")
    return project


def test_copies_of_a_patients_note_add_no_certainty(tmp_path):
    once = project_with(tmp_path / "once", 1, lambda number: {})
    copied = project_with(tmp_path / "copied", 4, lambda number: {"Patient": f"p{number}"})
    for table, rows in [
        (Project.agreement, "level != ''"),
        (Project.amounts, "level != ''"),
        (Project.measures, "measure not in ('alpha', 'unitizing_alpha')"),  # these vary with n
        (lambda project: project.scorecard("ana", against="ben")["scores"], "level != ''"),
    ]:
        expected, grouped = table(once).query(rows), table(copied).query(rows)
        columns = expected.filter(regex="low$|high$|reliable$|^p$").columns
        assert_frame_equal(grouped[columns], expected[columns])
        assert {*zip(grouped.resampled, grouped.resampled_count, strict=True)} == {("patients", 30)}
        assert set(expected.resampled) == {"documents"}
    more = [p.diagnose()["documents_needed"].more_documents[0] for p in (once, copied)]
    assert more[1] == pytest.approx(4 * more[0], abs=4)


def test_the_interval_is_that_of_a_plain_loop_over_drawn_patients(tmp_path):
    project = project_with(tmp_path / "p", 2, lambda n: {"patient": f"p{n // 2}"} if n < 20 else {})
    groups = {}
    for coder in ("ana", "ben"):
        for line in (tmp_path / "p" / f"{coder}.jsonl").read_text().splitlines():
            note = json.loads(line)
            group = groups.setdefault(note.get("patient", note["id"]), {"ana": 0, "ben": 0})
            group[coder] += len(note["label"])
    marked, draw = (
        np.array([[g["ana"], g["ben"]] for g in groups.values()]),
        np.random.default_rng(0),
    )
    totals = [marked[draw.integers(len(groups), size=len(groups))].sum(0) for _ in range(2000)]
    overall = project.amounts().iloc[0]
    assert overall.resampled_count == 10 + 20
    assert [overall.mentions_ratio_low, overall.mentions_ratio_high] == pytest.approx(
        np.percentile([ben / ana for ana, ben in totals], [2.5, 97.5])
    )


def test_many_documents_of_few_patients_are_unreliable_and_the_report_says_why(tmp_path):
    project = project_with(tmp_path / "p", 2, lambda number: {"patient": f"p{number % 5}"})
    overall = project.agreement().iloc[0]
    assert (overall.documents_holding, overall.kappa_reliable) == (60, False)
    assert project.amounts().marks_more.isna().all()
    project.report(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "bootstrap resamples of the 5 patients" in report
    assert "fewer than 20 patients have it" in report
