"""What follows from a verdict: more documents, the exchange rate, a weak tagger, the conjecture."""

import numpy as np
import pytest
from typer.testing import CliRunner

from doubleread.agreement.bootstrap import Estimate
from doubleread.cli import application
from doubleread.experiment.exchange import Exchange, exchange_rate
from doubleread.experiment.findings import Findings
from doubleread.experiment.outlook import deciding_outlook, more_to_decide, outlook
from doubleread.experiment.significance import Loss
from doubleread.experiment.stand_in import Gap, StandIn
from doubleread.experiment.verdict import Comparison, Cost, Sample
from doubleread.report.experiment import advice
from doubleread.values import replace
from tests.experiment.notes import project_of_notes
from tests.experiment.test_results import command

FINDINGS = Findings(("A", "B"), ["crf"], [], [], [])
SIZES = np.array([12, 25, 50, 75, 100])


def cost_of(loss, margin, training_share=0.5, sample=(100, 100, 0), f1=0.8, **more):
    interval = Loss(loss, loss - margin, loss + margin, 0.5, training_share)
    return Cost(None, 100, f1, interval, 0, 0, sample=Sample(*sample), **more)


@pytest.mark.parametrize("loss", [-0.005, 0.01, 0.02, 0.04])
def test_that_many_more_documents_decide_half_of_simulated_studies(loss):
    """Each of 100 documents gives a noisy loss, and 100 imagined ones lie at the tolerance."""
    more, noise = deciding_outlook(cost_of(loss, 0.03), 2).more_documents, 10 * 0.03 / 1.96
    random = np.random.default_rng(0)
    truths = random.normal((loss + 0.02) / 2, noise / 200**0.5, 20_000)
    pooled = (100 * loss + random.normal(more * truths, noise * more**0.5)) / (100 + more)
    decided = np.abs(pooled - 0.02) > 1.96 * noise / (100 + more) ** 0.5
    assert decided.mean() == pytest.approx(0.5, abs=0.025)


def test_testing_on_more_documents_lessens_only_the_luck_of_the_test_set():
    margins = [outlook(cost_of(0, 0.04, s, (100, 50, 150)), 0, 2).margin for s in (0, 1)]
    assert margins == pytest.approx([0.02, 0.04])
    first, _, last = advice.outlook_sentences(cost_of(0, 0.022, 0, (100, 50, 150)), "A", 2)
    assert first == "Your present documents may be enough to decide it."
    assert "design “all”" in last
    assert deciding_outlook(cost_of(0, 0.01), 2) is None, "it is safe already"


def curves(own, other, documents=2000):
    """Counts whose F1 is as given at each size, in all repeats."""
    hits = np.random.default_rng(0).binomial(
        20, np.array([own, other])[..., None, None], (2, len(SIZES), 1, documents)
    )
    return np.stack([hits, 20 - hits, 20 - hits], axis=-1).repeat(3, axis=2)


def learned(documents):
    return 0.2 + 0.1 * np.log(documents)


@pytest.mark.parametrize("rate", [0.3, 0.6, 1, 2])
def test_the_exchange_rate_is_the_planted_one(rate):
    counts = curves(learned(SIZES), learned(rate * SIZES))
    exchange, unlucky = (exchange_rate(SIZES, counts, None, error) for error in (0, 0.02))
    assert exchange.rate == pytest.approx(rate, rel=0.1)
    assert unlucky.low < exchange.low < rate < exchange.high < unlucky.high
    # Two standard errors of 2 points, on a curve that gains 10 as the documents grow e-fold.
    assert unlucky.high / unlucky.low == pytest.approx(np.exp(2 * 1.96 * 0.2), rel=0.1)


def test_copies_of_a_patient_s_document_do_not_narrow_the_exchange_rate():
    counts = curves(learned(SIZES), learned(0.6 * SIZES), documents=50)
    copied = exchange_rate(SIZES, counts.repeat(3, axis=3), np.arange(150) // 3, 0)
    assert copied == exchange_rate(SIZES, counts, None, 0)


def said_of(exchange):
    return advice.exchange_sentence(FINDINGS, Comparison("crf", 0, 1, 1, 99, [], exchange))


def test_the_exchange_rate_in_words_and_where_there_is_none():
    assert said_of(Exchange(119, 0.12, 0.604, 0.12, 1.13, rises=True)) == (
        "100 documents from B are worth about 60 from A (95% interval under 12 to 110), for a "
        "tagger that trains on 119."
    )
    useless = exchange_rate(SIZES, curves(learned(SIZES), np.full(5, 0.1)), None, 0.01)
    assert "are worth under 12 from A, for" in said_of(useless)
    flat = exchange_rate(SIZES, curves(np.full(5, 0.7), np.full(5, 0.7)), None, 0)
    assert said_of(flat).endswith("does not clearly improve with more documents.")
    lucky = exchange_rate(SIZES, curves(learned(SIZES), learned(SIZES)), None, 0.5)
    assert said_of(lucky).endswith("the learning curves are too uncertain.")
    assert said_of(None).endswith("the run has no learning curves.")


@pytest.mark.parametrize(
    ("f1", "coders_f1", "weak"),
    [(0.4, 0.73, True), (0.55, 0.5, True), (0.7, 0.92, True), (0.65, 0.73, False)],
)
def test_a_tagger_is_weak_in_itself_or_beside_the_coders(f1, coders_f1, weak):
    cost = cost_of(0, 0.01, f1=f1, coders_f1=coders_f1)
    assert ("learner “encoder”" in (advice.weakness_sentence([cost], "crf") or "")) == weak
    assert "learner “encoder”" not in (advice.weakness_sentence([cost], "encoder") or "")


@pytest.mark.parametrize(
    ("ratio", "from_b", "ending"),
    [
        (0.8, 0.07, "costs more, as Marcheggiani and Sebastiani (2017) conjectured."),
        (0.8, 0.03, "conjectured, but the two intervals overlap, so that may be luck."),
        (1.25, 0.07, "against what Marcheggiani and Sebastiani (2017) conjectured."),
        (0.98, 0.07, "so they do not test that."),
    ],
)
def test_the_conjecture_is_reported_whichever_way_it_falls(ratio, from_b, ending):
    costs = cost_of(from_b, 0.02, marked_ratio=ratio), cost_of(0.01, 0.02, marked_ratio=1 / ratio)
    both = [Comparison("crf", alpha, 1, 1, 99, [cost]) for alpha, cost in enumerate(costs)]
    (said,) = advice.conjecture_sentences(FINDINGS, both)
    assert said.endswith(ending)
    assert "planted" in advice.conjecture_sentences(FINDINGS, both, synthetic=True)[-1]
    useless = replace(both[0], costs=[replace(costs[0], f1=0.1)])
    assert not advice.conjecture_sentences(FINDINGS, [useless, both[1]])


def test_the_library_the_command_and_the_report_say_the_same(tmp_path):
    project = project_of_notes(tmp_path / "notes.doubleread")
    small = {"lambdas": [0, 100], "refits": 19, "part_of_speech": "none", "l2": 0.1}
    project.sweep(**small, learning_curve=True)
    tolerance = round(100 * project.runs.verdicts(1).loss[0])
    verdicts = project.runs.verdicts(1, tolerance=tolerance)
    row, counts = verdicts.iloc[0], project.agreement().iloc[0]
    assert row.coders_f1 == pytest.approx(counts.f1)
    assert row.marked_ratio == pytest.approx(counts.both / (counts.both + counts.only_a))
    assert row.exchange_high < 1
    assert f"at least {row.more_documents:.0f} more doubly coded documents" in row.advice

    arguments = ["runs", str(project.path), "1", "--tolerance", str(tolerance)]
    shown, printed = command(*arguments), CliRunner().invoke(application(), arguments).stdout
    assert shown["tests"][0]["advice"] == row.advice
    assert shown["conjecture"] == verdicts.attrs["conjecture"]
    project.report(tmp_path / "report.html", tolerance=tolerance)
    for text in (printed, (tmp_path / "report.html").read_text("utf-8")):
        for sentence in (row.sentence, row.advice, *shown["conjecture"]):
            assert sentence in " ".join(text.split())
    assert shown["conjecture"][0].startswith("ben marks")


@pytest.mark.parametrize("loss", [-0.005, 0.02, 0.04])
def test_a_stand_in_needs_as_many_more_documents_as_a_run_with_its_interval(loss):
    difference, f1 = Estimate(-loss, -loss - 0.03, -loss + 0.03), Estimate(0.8)
    gap = Gap(100, f1, f1, difference, None, None, None)
    result = StandIn("bot", ("A", "B"), "t-unit", 100, None, gap, {}, 0, 0)
    more = deciding_outlook(cost_of(loss, 0.03), 2).more_documents
    assert (more_to_decide(result, 2), more_to_decide(result, 10)) == (more, None)
