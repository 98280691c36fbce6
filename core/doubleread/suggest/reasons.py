"""The evidence in a clinician's words. Each sentence states a count, and none names a coder."""

from doubleread.corpus.model import Span
from doubleread.suggest.attributes import values_of
from doubleread.suggest.evidence import Evidence
from doubleread.suggest.texts import Mark, Text
from doubleread.suggest.usage import Uses

RAGGED = "cuts a word or takes in punctuation, which spans in other documents seldom do"
UNBALANCED = "has a bracket without its partner"
_LONGEST = 60


def quoted(text: Text, mark: Mark) -> str:
    start, end = text.tokens.starts[mark[0]], text.tokens.ends[mark[1] - 1]
    words = " ".join(text.text[start:end].split())
    return f"“{words if len(words) <= _LONGEST else f'{words[:30]}…{words[-25:]}'}”"


def times(count: float, total: float) -> str:
    return "once" if total == 1 else f"{count:,.0f} of {total:,.0f} times"


def marked_so(evidence: Evidence, mark: Mark, nearby: bool) -> str:
    """Empty unless these words are mostly marked just so."""
    where, uses = _counted(evidence, mark, nearby)
    if 2 * uses.same <= uses.total:
        return ""
    words = quoted(evidence.text, mark)
    return f"{where}, {words} was marked as {mark[2]} {times(uses.same, uses.total)}."


def not_marked_so(evidence: Evidence, mark: Mark, nearby: bool) -> str:
    """Empty unless these words are mostly treated otherwise."""
    where, uses = _counted(evidence, mark, nearby)
    if 2 * uses.same >= uses.total:
        return ""
    count, fate = max(
        (uses.unmarked, "was left unmarked"),
        (uses.other_concept, f"was given another concept than {mark[2]}"),
        (uses.other_boundary, "was marked with other boundaries"),
    )
    return f"{where}, {quoted(evidence.text, mark)} {fate} {times(count, uses.total)}."


def _counted(evidence: Evidence, mark: Mark, nearby: bool) -> tuple[str, Uses]:
    """Each coder's reading of a place counts as one time."""
    if nearby:
        return "Elsewhere in this document", evidence.nearby(mark)
    return "In other documents", evidence.usage.uses(evidence.text, mark, by_text=False)


def decided_so(text: Text, mark: Mark, kept: bool, count: int, total: int) -> str:
    did = f"{'kept' if kept else 'rejected'} {quoted(text, mark)} as {mark[2]}"
    return f"In other documents, reviewers {did} {times(count, total)}."


def attributed_so(evidence: Evidence, span: Span, name: str) -> str:
    """Empty unless some word mostly goes with the span's values of this attribute."""
    cue = max(evidence.attributes.cues(evidence.text, span, name), key=lambda cue: cue.share)
    if 2 * cue.alike <= cue.total:
        return ""
    values = ", ".join(values_of(span, name))
    which = f"{span.concept} spans" + (f" in or near which “{cue.word}” stands" if cue.word else "")
    have = f"{name}: {values}" if values else f"no {name}"
    return f"In other documents, {which} had {have} {times(cue.alike, cue.total)}."
