"""Numbers and terms, worded the same everywhere."""

from doubleread.agreement.bootstrap import Estimate
from doubleread.disputes import Kind
from doubleread.wording import counted

UNDEFINED = "undefined"
OVERALL = "All concepts"
SYNTHETIC = "Synthetic data: generated reports and simulated coders."
TOPIC = "Question or relation"
KINDS = {
    Kind.ONE_ONLY: "marked by one only",
    Kind.BOUNDARY: "boundary",
    Kind.SPLIT_MERGE: "split or merged",
    Kind.CONCEPT: "concept",
    Kind.CONCEPT_BOUNDARY: "concept and boundary",
    Kind.ATTRIBUTE: "attribute",
    Kind.ANSWER: "answer",
    Kind.RELATION: "relation",
}
MEASURES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}


def number(value: float | None, digits: int = 3) -> str:
    if value is None:
        return UNDEFINED
    return f"{round(value, digits) + 0.0:,.{digits}f}".replace("-", "−")  # + 0.0 turns −0 into 0


def signed(value: float, digits: int = 1) -> str:
    return ("+" if round(value, digits) > 0 else "") + number(value, digits)


def interval(estimate: Estimate, digits: int = 3) -> str:
    if estimate.low is None:
        return ""
    return f"{number(estimate.low, digits)} to {number(estimate.high, digits)}"


def in_a_sentence(score: Estimate, named: bool = False) -> str:
    """With its interval, which is `named` as such where a page or a report first gives one."""
    if not interval(score):
        return number(score.value)
    bounds = f"95% interval {interval(score)}" if named else interval(score)
    return f"{number(score.value)} ({bounds}{'' if score.reliable else ', unreliable'})"


def p_value(p: float | None) -> str:
    return "< 0.0001" if p is not None and p < 0.00005 else number(p, 4)


def duration(seconds: float) -> str:
    if seconds < 60:
        return counted(max(1, round(seconds)) if seconds < 10 else 5 * round(seconds / 5), "second")
    if seconds < 5400:
        return counted(round(seconds / 60), "minute")
    return counted(round(seconds / 3600), "hour")
