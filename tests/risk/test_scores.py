"""The scorer, against the figures of the task's own and against counts made by hand."""

import csv
import shutil

import pytest

from doubleread import DoublereadError
from doubleread.corpus.i2b2_tags import Tag, tag_from_label, tags_in
from doubleread.project.risk import Risk
from doubleread.risk.scores import Counts, score
from doubleread.workflows.risk.scores import score_files

STATIN, PAST = "MEDICATION statin, after DCT", "SMOKER past"
PAIR = "MEDICATION ezetimibe + statin, after DCT"


def tagged(**notes):
    return {name: tags_in(labels) for name, labels in notes.items()}


def write(folder, **statuses):
    folder.mkdir(exist_ok=True)
    for name, status in statuses.items():
        tags = f'<SMOKER status="{status}"/><CAD time="before DCT" indicator="event"/>'
        xml = f"<root><TEXT><![CDATA[x]]></TEXT><TAGS>{tags}</TAGS></root>"
        (folder / f"1-{name[1:]}.xml").write_text(xml)
    return folder


def test_every_row_that_the_official_scorer_gave(shared, tmp_path):
    cases = shared / "risk" / "i2b2-cases"
    with (cases / "expected.tsv").open() as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    assert len(rows) == 12
    for row in rows:
        name, only = row.pop("documents"), row.pop("filter")
        gold, system = (
            cases / side / (f"{name}.xml" * (name != "all")) for side in ("gold", "system")
        )
        scores = score_files(gold, system, [only] * (only != "-")).scores
        micro, macro = scores.micro, scores.macro
        ours = [micro.tp, micro.fp, micro.fn, micro.precision, micro.recall, micro.f1]
        ours += [macro.precision, macro.recall, macro.f1, macro.precision_sd, macro.recall_sd]
        assert ours == pytest.approx([float(value) for value in row.values()], abs=1e-6), (
            name,
            only,
        )
        if only != "-":
            assert score_files(gold, system).scores.factors[only, "all"] == micro


def test_a_tags_identity():
    drug = Tag("MEDICATION", time="AFTER dct", type1="Statin", type2="ezetimibe", status="x")
    assert drug == tag_from_label(PAIR)
    assert Tag("MEDICATION", type2="insulin") == Tag("MEDICATION", type1="insulin")
    assert Tag("MEDICATION", type1="insulin", type2="insulin") != Tag("MEDICATION", type1="insulin")
    assert Tag("SMOKER", status="past", time="before DCT") == tag_from_label(PAST)
    assert Tag("SMOKER", status="past ") != tag_from_label(PAST)
    assert tag_from_label("urgent") is None


def test_micro_macro_and_the_rows_by_hand():
    scores = score(
        tagged(a=[PAIR, PAST], b=[PAST], c=[]),
        tagged(a=[STATIN, PAST], b=[PAST, STATIN, PAIR], c=[]),
    )
    assert scores.micro == Counts(2, 3, 1)
    assert scores.micro.f1 == pytest.approx(4 / 8)
    # The empty note scores 0, and F1 comes from the two means.
    precision, recall = (1 / 2 + 1 / 3 + 0) / 3, (1 / 2 + 1 + 0) / 3
    assert (scores.macro.precision, scores.macro.recall) == pytest.approx((precision, recall))
    assert scores.macro.f1 == pytest.approx(5 / 14)
    assert scores.factors == {
        ("SMOKER", "past"): Counts(2, 0, 0),
        ("SMOKER", "all"): Counts(2, 0, 0),
        ("MEDICATION", "ezetimibe"): Counts(0, 1, 1),
        ("MEDICATION", "statin"): Counts(0, 3, 1),
        ("MEDICATION", "all"): Counts(0, 3, 1),
    }


def test_a_filter_looks_at_both_classes_and_at_times_in_any_case():
    gold, system = tagged(a=[PAIR, PAST]), tagged(a=[PAST])
    assert score(gold, system, ["Statin"]).micro == Counts(0, 0, 1)
    assert score(gold, system, ["Statin"]).micro.precision is None
    assert score(gold, system, ["after DCT", "smoker"]).micro == Counts(1, 0, 1)
    with pytest.raises(DoublereadError, match="No tag has “statins”"):
        score(gold, system, ["statins"])


def test_missing_and_unexpected_notes_are_reported(cli, project, tmp_path):
    gold = write(tmp_path / "gold", n01="past", n02="never")
    system = write(tmp_path / "system", n01="past", n03="never")
    scored = cli("risk", "score", gold, system, "--json")
    assert (scored["missing"], scored["unexpected"], scored["micro"]["f1"]) == (
        ["1-02"],
        ["1-03"],
        1,
    )
    said = " ".join(Risk(project.path).score(gold, system).attrs["notices"])
    assert "no file for 1 gold note" in said
    assert "micro F1 would be 0.6667" in said


def test_runs_are_scored_apart(tmp_path):
    gold = write(tmp_path / "gold", n01="past")
    system = write(tmp_path / "system", n01good="past", n01bad="never")
    with pytest.raises(DoublereadError, match="“bad”, “good”"):
        score_files(gold, system)
    assert score_files(gold, system, run="good").scores.micro == Counts(2, 0, 0)
    assert score_files(gold, system, run="bad").scores.micro == Counts(1, 1, 1)


def test_what_cannot_be_scored_is_refused(tmp_path):
    gold = write(tmp_path / "gold", n01="past")
    with pytest.raises(DoublereadError, match="no note in common"):
        score_files(gold, write(tmp_path / "other", n02="past"))
    system = shutil.copytree(gold, tmp_path / "system")
    write(system / "old", n01="never")
    with pytest.raises(DoublereadError, match="“1-01” has other tags"):
        score_files(gold, system)
    (text := tmp_path / "1-01.txt").write_text("x")
    with pytest.raises(DoublereadError, match="texts, but no tags"):
        score_files(gold, text)
