"""What the further measures have in common: their input, their units and their result."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from doubleread.agreement.bootstrap import RESAMPLES, Estimate, Ledger, estimate
from doubleread.agreement.coefficients import Values, beyond_chance
from doubleread.agreement.counts import Unit
from doubleread.corpus.model import Fragment, Span
from doubleread.corpus.tokens import tokenize

# The spans of each of the two or more coders who read one document.
Readers = Mapping[str, Sequence[Span]]


@dataclass(frozen=True)
class Measure:
    estimate: Estimate
    documents: int  # that hold what is measured


# By concept; None is all together.
ByConcept = dict[str | None, Measure]


def measured(
    values: Values, ledger: Ledger, holding: Sequence[Hashable], differing: Sequence[Hashable]
) -> Measure:
    """Given the names of the ledger's entries for what is measured, and for differences on it."""
    interval = estimate(values, ledger.groups(holding), ledger.groups(differing))
    return Measure(interval, len(ledger.documents(holding)))


def by_concept(
    ledger: Ledger, concepts: Sequence[str], expected: Callable[[Values], Values]
) -> ByConcept:
    """1 − observed ÷ expected disagreement. For all concepts together, both are summed.

    The ledger has each concept's ("observed", concept), and its ("marked", concept), from whose
    sums the expected disagreement follows.
    """

    def over(among: Sequence[str], disagreements: Values) -> Measure:
        marked, observed = ([(name, c) for c in among] for name in ("marked", "observed"))
        return measured(beyond_chance(*disagreements), ledger, marked, observed)

    each: ByConcept = {}
    total = np.zeros((2, RESAMPLES + 1))
    for concept in concepts:
        own = np.array(
            [ledger.sums(("observed", concept)), expected(ledger.sums(("marked", concept)))]
        )
        each[concept] = over([concept], own)
        total += own
    return {None: over(concepts, total)} | each


@dataclass(frozen=True)
class Marked:
    """One document as a row of units, and the stretches of it that each reader marked."""

    length: int
    readers: tuple[str, ...]
    stretches: Mapping[str, Sequence[Sequence[Fragment]]]  # by concept, then by reader


def in_units(text: str, readers: Readers, unit: Unit) -> Marked:
    """A reader's fragments of one concept are joined where they overlap, but not if they touch."""
    tokens = tokenize("" if unit == "character" else text)

    def placed(start: int, end: int) -> Fragment:
        if unit == "character":
            return start, end
        first, after = tokens.within(start, end)
        return (first, after) if unit == "token" else (2 * first, 2 * after - 1)

    names = tuple(sorted(readers))
    marked: dict[str, list[list[Fragment]]] = {}
    for i, name in enumerate(names):
        for span in readers[name]:
            sides = marked.setdefault(span.concept, [[] for _ in names])
            sides[i] += (placed(*fragment) for fragment in span.fragments)
    lengths = {"character": len(text), "token": len(tokens), "t-unit": max(0, 2 * len(tokens) - 1)}
    stretches = {concept: list(map(_joined, sides)) for concept, sides in marked.items()}
    return Marked(lengths[unit], names, stretches)


def _joined(stretches: Iterable[Fragment]) -> list[Fragment]:
    joined: list[Fragment] = []
    for start, end in sorted(stretch for stretch in stretches if stretch[0] < stretch[1]):
        if joined and start < joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined
