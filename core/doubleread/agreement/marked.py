"""What the further measures have in common: their input, their units and their result."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from doubleread.agreement.bootstrap import Estimate, estimate
from doubleread.agreement.coefficients import Values
from doubleread.agreement.counts import Unit
from doubleread.corpus.model import Fragment, Span
from doubleread.corpus.tokens import tokenize

# The spans of each of the two or more coders who read one document.
Readers = Mapping[str, Sequence[Span]]


@dataclass(frozen=True)
class Measure:
    estimate: Estimate
    documents: int  # that hold what is measured


def measured(values: Values, holding: int, differing: int) -> Measure:
    return Measure(estimate(values, holding, differing), holding)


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
    found: dict[str, list[list[Fragment]]] = {}
    for i, name in enumerate(names):
        for span in readers[name]:
            sides = found.setdefault(span.concept, [[] for _ in names])
            sides[i] += (placed(*fragment) for fragment in span.fragments)
    lengths = {"character": len(text), "token": len(tokens), "t-unit": max(0, 2 * len(tokens) - 1)}
    stretches = {concept: list(map(_joined, sides)) for concept, sides in found.items()}
    return Marked(lengths[unit], names, stretches)


def _joined(stretches: Iterable[Fragment]) -> list[Fragment]:
    joined: list[Fragment] = []
    for start, end in sorted(stretch for stretch in stretches if stretch[0] < stretch[1]):
        if joined and start < joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined
