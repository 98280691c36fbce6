"""Suggested sides and likely errors, as records, tables and sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

from doubleread.corpus.model import Document
from doubleread.corpus.suggestions import LEARNABLE, Suggestion, Suspect
from doubleread.disputes import Dispute
from doubleread.report.excerpts import option_words
from doubleread.report.grids import Grid, Row
from doubleread.report.records import Record, span_record
from doubleread.report.words import number
from doubleread.review.choices import as_result
from doubleread.review.progress import Tally
from doubleread.wording import counted

SUGGESTION_COLUMNS = (
    *("id", "document", "kind", "status", "spans", "coders"),
    *("confidence", "decisions", "reason"),
)
SUSPECT_COLUMNS = (
    *("document", "start", "end", "concept", "problem", "score"),
    *("words", "proposed", "reason"),
)
PROBLEMS = {
    "missed": "may have been missed",
    "spurious": "may not belong",
    "concept": "may have the wrong concept",
    "boundary": "may have the wrong boundary",
}
SHOWN = 30
_FEW = 300  # decisions, below which the confidence can be ten points off
_TOSS_UP = 0.525


@dataclass(frozen=True)
class Advised:
    id: str
    document: Document
    dispute: Dispute
    status: str
    suggestion: Suggestion

    @property
    def coders(self) -> list[str]:
        """Whose version is suggested."""
        options = self.dispute.options.items()
        return [coder for coder, spans in options if as_result(spans) == self.suggestion.spans]


@dataclass(frozen=True)
class Doubted:
    document: Document
    suspect: Suspect


def suggestion_record(advised: Advised) -> Record:
    said = advised.suggestion
    place = (advised.id, advised.document.id, advised.dispute.kind.value, advised.status)
    side = (list(map(span_record, said.spans)), advised.coders)
    values = (*place, *side, said.confidence, said.decisions, said.reason)
    return dict(zip(SUGGESTION_COLUMNS, values, strict=True))


def suspect_record(doubted: Doubted) -> Record:
    suspect = doubted.suspect
    return {
        "document": doubted.document.id,
        **span_record(suspect.span),
        "problem": suspect.problem,
        "score": suspect.score,
        "words": suspect.span.text_in(doubted.document.text),
        "proposed": span_record(suspect.proposed) if suspect.proposed else None,
        "reason": suspect.reason,
    }


def suggestions_grid(suggested: Sequence[Advised]) -> Grid:
    rows = []
    for advised in sorted(suggested, key=lambda advised: -advised.suggestion.confidence)[:SHOWN]:
        said = advised.suggestion
        side = (", ".join(advised.coders), option_words(said.spans, advised.document.text))
        rows.append(Row([advised.id, *side, _likelihood(said.confidence), said.reason]))
    headings = ["Dispute", "Side", "Version", "Confidence", "Reason"]
    return Grid(headings, rows, _rest("surest", len(suggested)), (0, 1, 2, 4))


def suspects_grid(suspects: Sequence[Doubted]) -> Grid:
    rows = []
    for doubted in suspects[:SHOWN]:
        text, suspect = doubted.document.text, doubted.suspect
        instead = option_words([suspect.proposed], text) if suspect.proposed else ""
        cells = [doubted.document.id, option_words([suspect.span], text), suspect.problem, instead]
        rows.append(Row([*cells, number(suspect.score, 2), suspect.reason]))
    headings = ["Document", "Span", "Problem", "Instead", "Score", "Reason"]
    return Grid(headings, rows, _rest("worst", len(suspects)), (0, 1, 2, 3, 5))


def _likelihood(confidence: float) -> str:
    """Never 100%, and no finer than the calibration."""
    return f"{min(95, 5 * round(confidence * 20))}%"


def confidence_words(suggestion: Suggestion) -> str:
    sure = f"about {_likelihood(suggestion.confidence)} likely"
    if not suggestion.decisions:
        return f"{sure}; a rough guess, from no decisions"
    learned = f"from {counted(suggestion.decisions, 'decision')}"
    return (
        f"{sure}; a rough guess, {learned}" if suggestion.decisions < _FEW else f"{sure}, {learned}"
    )


def is_clear(suggestion: Suggestion, sides: int) -> bool:
    """Between two sides, what shows as 50% or less is the toss of a coin."""
    return sides > 2 or suggestion.confidence >= _TOSS_UP


def learned_from(decisions: int) -> str:
    if not decisions:
        return (
            "The suggestions rest on the coders’ spans and on no decision, so their confidence is "
            "a rough guess."
        )
    return (
        f"The suggestions were learned from the coders’ spans and {counted(decisions, 'decision')}."
    )


def skill_caveat(kappa: float | None) -> str:
    """Empty where the taggers have learned enough for their doubts to count."""
    if kappa is None:
        return "There are no spans to learn from."
    if kappa >= LEARNABLE:
        return ""
    return (
        f"The models could hardly learn these spans from the text: they agree with the coders at "
        f"κ {number(kappa, 2)}. Expect mostly false alarms; the scores are lowered to say so."
    )


def errors_headline(tally: Tally, status: str) -> str:
    done = f"{tally.settled:,} checked"
    if tally.tie_break and status != "tie-break":
        done += f", {tally.tie_break:,} in the tie-break list"
    if status == "open" and tally.open:
        return f"{counted(tally.open, 'span')} to check, the likeliest errors first. {done}."
    if status == "tie-break" and tally.tie_break:
        return f"{counted(tally.tie_break, 'span')} in the tie-break list. {done}."
    return f"{done}."


def _rest(which: str, count: int) -> list[str]:
    return [f"The {SHOWN} {which} of {count:,}. --json lists them all."] if count > SHOWN else []
