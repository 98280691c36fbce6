"""F1 of relations, by hand."""

import pytest

from doubleread.agreement.bootstrap import Bootstrap
from doubleread.agreement.relations import measure_relations
from doubleread.corpus.model import Event, Reading, Relation, Span

DRUG, DOSE, LONG_DOSE, SIGN = (
    Span(((start, end),), concept)
    for start, end, concept in [(0, 3, "D"), (4, 6, "N"), (4, 9, "N"), (10, 15, "S")]
)


def measured(*pairs):
    linked = [(i, a, b) for i, (a, b) in enumerate(pairs)]
    return measure_relations(("a", "b"), linked, Bootstrap([""] * len(pairs)))


def cells(counts):
    return counts.both, counts.only_a, counts.only_b


def test_a_relation_is_its_mentions_its_type_and_its_direction():
    negated = Span(SIGN.fragments, "S", (("negated", "yes"),))
    treats, dose = Relation(DRUG, "treats", SIGN), Relation(DRUG, "dose", DOSE)
    a = Reading((DRUG, DOSE, SIGN), relations=(treats, dose, Relation(DRUG, "causes", SIGN)))
    b = Reading(
        (DRUG, LONG_DOSE, negated),
        relations=(
            Relation(DRUG, "treats", negated, (("sure", "no"),)),
            Relation(DRUG, "dose", LONG_DOSE),
            Relation(negated, "causes", DRUG),
        ),
    )
    result = measured((a, b), (a, Reading()))
    assert (cells(result.overall.every), cells(result.overall.ends_agreed)) == (
        (1, 5, 2),
        (1, 1, 1),
    )
    every = result.overall.every
    assert [every.f1.value, every.precision.value, every.recall.value] == pytest.approx(
        [2 / 9, 1 / 6, 1 / 3]
    )
    assert result.types["causes"].ends_agreed.f1.value == 0
    assert result.types["dose"].ends_agreed.f1.value is None


def test_an_events_arguments_are_relations_from_its_trigger():
    spans = DRUG, DOSE, SIGN
    events = (Event(DRUG, (("Theme", DOSE), ("Theme2", SIGN))), Event(DRUG, (("Theme", DOSE),)))
    relations = tuple(Relation(DRUG, "Theme", end) for end in (DOSE, SIGN))
    result = measured((Reading(spans, events=events), Reading(spans, relations=relations)))
    assert {name: cells(own.every) for name, own in result.types.items()} == {"Theme": (2, 0, 0)}
