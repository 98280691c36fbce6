"""About how many errors each document holds, to tell which are worth a second reading."""

from collections.abc import Sequence

import numpy as np

from doubleread.suggest.evidence import Coded, Evidence
from doubleread.suggest.suspects import Checker, Doubt
from doubleread.suggest.texts import Progress

_UNFORESEEN = 1.0  # errors in any document that no sign points to
_WRONG_SPAN = 2.0  # the span goes, and as a rule another takes its place
_LOOSE_WORD = 0.2  # for each unmarked use of a word that the coder marks elsewhere in the text
_COMMON = 0.2  # a word that stands in this share of the texts is no sign


def expected_errors(
    documents: Sequence[Coded], wanted: int, progress: Progress
) -> tuple[list[float], float | None]:
    """In the first `wanted` documents, and the taggers' κ. The others are only learned from."""
    checker = Checker(documents, progress)
    errors = [0.0] * wanted
    for count, (i, evidence, doubts) in enumerate(checker.doubts(range(wanted))):
        progress("Looking for likely errors", count / wanted)
        errors[i] = _errors(evidence, doubts, checker.learned_from)
    return errors, checker.skill.kappa


def _errors(evidence: Evidence, doubts: Sequence[Doubt], texts: int) -> float:
    """Slight doubts count too: they are too weak for a list of likely errors, but they add up."""
    text = evidence.text
    marked = np.zeros(len(text.words), bool)
    for reading in evidence.readings.values():
        for first, stop, _ in reading.marks:
            marked[first:stop] = True
    inside = {text.words[at] for at in np.flatnonzero(marked)}
    telling = {word for word in inside if evidence.usage.spread(text, word) < _COMMON * texts}
    loose = sum(text.words[at] in telling for at in np.flatnonzero(~marked))
    wrong = sum(doubt.score for doubt in doubts if doubt.kind == "marked")
    missed = float(evidence.beginnings[~marked].sum())
    return _UNFORESEEN + _WRONG_SPAN * wrong + missed + _LOOSE_WORD * loose
