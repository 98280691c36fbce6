"""What the figures say, in words."""

from collections.abc import Sequence

from doubleread.agreement.amounts import Amounts, Marking
from doubleread.agreement.bootstrap import RELIABLE_DIFFERING, RELIABLE_DOCUMENTS
from doubleread.agreement.scores import Agreement
from doubleread.corpus.model import Span
from doubleread.experiment.results import Basis
from doubleread.experiment.settings import Settings
from doubleread.experiment.verdict import Cost
from doubleread.report.words import counted, interval, number
from doubleread.taggers.engines import LEARNER_NAMES

MORE_IS_NOT_WRONG = (
    "More is not wrong: these figures only compare the two coders with each other. Marcheggiani "
    "and Sebastiani (2017) found under-marking the costlier habit, since a tagger trained on it "
    "misses more."
)
_LEARNERS = {"crf": "a linear-chain CRF", "hmsvm": "a structured SVM"}
_FEATURES = {"paper": "", "context": " and the neighbouring words"}
_GOOD, _TOO_LOW = 0.8, 0.67
UNRELIABLE = (
    f"The interval is unreliable: fewer than {RELIABLE_DOCUMENTS} documents hold it, or they "
    f"differ on it in fewer than {RELIABLE_DIFFERING}."
)


def agreement_headline(result: Agreement) -> str:
    (a, b), overall = result.coders, result.overall
    if overall.kappa.value is None:
        return f"Agreement between {a} and {b} is undefined: {overall.undefined_because}."
    caveat = "" if overall.kappa.reliable else ", which is unreliable here"
    return (
        f"{a} and {b} agree with κ = {number(overall.kappa.value)} (95% interval "
        f"{interval(overall.kappa)}{caveat}) on the {counted(result.documents, 'document')} "
        "that both read."
    )


def agreement_extremes(result: Agreement) -> str | None:
    ranked = sorted(
        (scores.kappa.value, name)
        for name, scores in result.concepts.items()
        if scores.documents >= RELIABLE_DOCUMENTS and scores.kappa.value is not None
    )
    if len(ranked) < 2 or ranked[0][0] == ranked[-1][0]:
        return None
    (low, worst), (high, best) = ranked[0], ranked[-1]
    return (
        f"Of the concepts in {RELIABLE_DOCUMENTS} or more documents, they agree least on {worst} "
        f"({number(low)}) and most on {best} ({number(high)})."
    )


def rule_of_thumb(result: Agreement) -> str | None:
    kappas = [k for scores in result.concepts.values() if (k := scores.kappa.value) is not None]
    if not kappas:
        return None
    return (
        f"By a common rule of thumb, {_GOOD} or more is good, and under {_TOO_LOW} too low to rely "
        f"on. Under {_TOO_LOW}: {sum(kappa < _TOO_LOW for kappa in kappas)} of "
        f"{counted(len(kappas), 'concept')}."
    )


def agreement_basis(result: Agreement) -> list[str]:
    meaning = " (words, and the gaps between them)" * (result.unit == "t-unit")
    said = [f"Counted on {counted(result.units, result.unit)}{meaning} for each concept."]
    alone = zip(result.coders, result.single_coded, strict=True)
    if parts := [
        f"{counted(count, 'document')} that only {name} read" for name, count in alone if count
    ]:
        said.append(f"Not compared: {' and '.join(parts)}.")
    if result.tokenless and result.unit != "character":
        said.append(
            f"Mentions without a letter or digit ({result.tokenless:,}) count in the mention "
            f"scores, but {result.unit} figures cannot see them."
        )
    return said


def marking_headline(result: Amounts) -> str:
    a, b = result.coders
    return marking_finding(result, None) or (
        f"Overall, neither {a} nor {b} clearly marks more than the other."
        if result.overall.documents >= RELIABLE_DOCUMENTS
        else f"Too few shared documents hold spans to tell whether {a} or {b} marks more "
        f"({result.overall.documents}; {RELIABLE_DOCUMENTS} are needed)."
    )


def marking_finding(result: Amounts, concept: str | None) -> str | None:
    """A sentence only where the data supports one."""
    marking = result.overall if concept is None else result.concepts[concept]
    if marking.marks_more is None:
        return None
    second = marking.marks_more == result.coders[1]
    more, less = reversed(result.coders) if second else result.coders
    tokens = (marking.tokens.a or 0, marking.tokens.b or 0)
    most, fewest = max(tokens), min(tokens)
    if not fewest:
        return f"{more} marks {counted(int(most), 'token')}, and {less} none."
    return (
        f"{more} marks {100 * (most / fewest - 1):,.0f}% more than {less}{_range(marking, second)}."
    )


def _range(marking: Marking, second: bool) -> str:
    low, high = marking.tokens.ratio.low, marking.tokens.ratio.high
    if not low or not high:
        return ", counted in tokens"
    if not second:
        low, high = 1 / high, 1 / low
    bounds = f"{number(100 * (low - 1), 0)}% to {number(100 * (high - 1), 0)}%"
    return f", counted in tokens (95% interval {bounds})"


def cost_sentence(cost: Cost, beta: str) -> str:
    """As in: Training on B's labels costs 2.1 F1 points (0.4 to 3.9), mostly in recall."""
    loss = cost.loss
    sign = -1 if loss.value < 0 else 1
    sentence = f"Training on {beta}’s labels {'gains' if sign < 0 else 'costs'} "
    sentence += f"{number(100 * abs(loss.value), 1)} F1 points"
    if loss.low is not None and loss.high is not None:
        low, high = sorted([100 * sign * loss.low, 100 * sign * loss.high])
        sentence += f" ({number(low, 1)} to {number(high, 1)})"
    precision, recall = sign * cost.precision_loss, sign * cost.recall_loss
    if loss.p <= 0.05 and max(precision, recall) > 2 * min(precision, recall):
        sentence += f", mostly in {'recall' if recall > precision else 'precision'}"
    return sentence + "."


def verdict_words(cost: Cost, tolerance: float) -> str:
    return cost.verdict(tolerance) or f"no verdict: {cost.withheld_because}"


def run_basis(coders: tuple[str, str], settings: Settings, basis: Basis) -> str:
    shared = f"the {counted(basis.training_documents, 'document')} that both read"
    if basis.design == "holdout":
        tests = (
            f"{len(ids):,} for {name}"
            for name, ids in zip(coders, basis.test_documents, strict=True)
        )
        design = f"Trained on {shared}, tested on those that α alone read ({', '.join(tests)})."
    else:
        design = f"Five-fold cross-validation over {shared}."
    learners = []
    for learner in settings.learners:
        values = "/".join(f"{l2:g}" for l2 in sorted(set(basis.l2.get(learner, []))))
        chosen = ", chosen on training documents" if settings.l2 == "auto" else ""
        penalty = f"; L2 penalty {values}{chosen}" * bool(values)
        learners.append(f"{_LEARNERS[learner]} ({LEARNER_NAMES[learner]}{penalty})")
    speech = (
        f"parts of speech by {basis.part_of_speech}"
        if basis.part_of_speech
        else "no parts of speech"
    )
    return (
        f"{design} For each concept, {' and '.join(learners)} learned from the features of "
        f"Marcheggiani and Sebastiani (2017){_FEATURES[settings.features]}, with the language set "
        f"to {settings.language.capitalize()} and {speech}. The “{settings.engine}” engine ran "
        f"{counted(settings.repeats, 'repeat')} from seed {settings.seed}. Scores count t-units."
    )


def option_words(spans: Sequence[Span], text: str) -> str:
    worded = []
    for span in spans:
        attributes = "".join(f" [{name}: {value}]" for name, value in span.attributes)
        worded.append(f"{span.concept} “{' '.join(span.text_in(text).split())}”{attributes}")
    return "; ".join(worded) or "nothing"
