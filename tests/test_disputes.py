from collections import Counter
from itertools import combinations, product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from doubleread.corpus.model import Span, shared_length
from doubleread.disputes import Kind, dispute_id, find_differences
from doubleread.values import replace
from tests.strategies import CONCEPTS, readings

KEYS = {concept: concept for concept in CONCEPTS}
two_or_three = readings() | readings(("ana", "ben", "cy"))


def span(start, end, concept="X", **attributes):
    return Span(((start, end),), concept, tuple(attributes.items()))


def kinds(*spans):
    return [d.kind for d in find_differences(dict(zip("abc", spans, strict=False))).disputes]


def summary(read, keys=KEYS):
    return {dispute_id(d, "document", keys): d.kind for d in find_differences(read).disputes}


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ([span(0, 5)], [span(0, 5)], []),
        ([span(0, 5)], [], [Kind.ONE_ONLY]),
        ([span(0, 5)], [span(5, 9)], [Kind.ONE_ONLY, Kind.ONE_ONLY]),
        ([span(0, 5)], [span(2, 9)], [Kind.BOUNDARY]),
        ([span(0, 5), span(6, 11)], [span(0, 11)], [Kind.SPLIT_MERGE]),
        ([span(0, 5)], [span(0, 5, "Y")], [Kind.CONCEPT]),
        ([span(0, 5)], [span(0, 9, "Y")], [Kind.CONCEPT_BOUNDARY]),
        ([span(0, 5, side="left")], [span(0, 5, side="right")], [Kind.ATTRIBUTE]),
        ([span(0, 5, side="left")], [span(0, 5)], [Kind.ATTRIBUTE]),
        ([span(0, 5), span(0, 5)], [span(0, 5)], []),
        ([span(0, 5), span(0, 5, "Y")], [span(0, 5)], [Kind.ONE_ONLY]),
        ([Span(((0, 4), (20, 24)), "X")], [span(8, 12)], [Kind.ONE_ONLY, Kind.ONE_ONLY]),
        ([Span(((0, 4), (20, 24)), "X")], [span(0, 24)], [Kind.BOUNDARY]),
    ],
)
def test_kinds(a, b, expected):
    assert kinds(a, b) == expected


def test_overlapping_concepts_each_keep_their_own_dispute():
    a = [span(0, 100), span(10, 20, "Y"), span(90, 150, "Z")]
    b = [span(0, 95), span(10, 25, "Y"), span(85, 150, "Z")]
    assert kinds(a, b) == [Kind.BOUNDARY] * 3


def test_a_chain_of_different_concepts_does_not_melt_into_one():
    a = [span(20 * i, 20 * i + 15, "X") for i in range(20)]
    b = [span(20 * i + 10, 20 * i + 25, "Y") for i in range(20)]
    disputes = find_differences({"a": a, "b": b}).disputes
    assert [len(dispute.spans) for dispute in disputes] == [2] * 20


def test_a_word_inside_a_long_passage_is_not_its_rival():
    assert kinds([span(0, 200)], [span(50, 55, "Y")]) == [Kind.ONE_ONLY] * 2


def test_three_concepts_for_one_word_are_one_dispute():
    assert kinds([span(0, 5)], [span(0, 5, "Y")], [span(0, 5, "Z")]) == [Kind.CONCEPT]


@pytest.mark.parametrize("length", [1, 10, 100, 1000])
def test_exactly_a_tenth_is_enough_at_either_end(length):
    passage = span(0, 10 * length)
    for part in (span(0, length, "Y"), span(9 * length, 10 * length, "Y")):
        assert kinds([passage], [part]) == [Kind.CONCEPT_BOUNDARY]


@pytest.mark.parametrize("seed", range(5))
def test_in_a_crowd_of_concepts_the_best_fits_are_paired_off_first(seed):
    draw = Random(seed)
    ana, ben = (
        [span(*sorted(draw.sample(range(10**6), 2)), f"{coder} {i}") for i in range(60)]
        for coder in "ab"
    )

    def share(pair):
        starts, ends = zip(*((s.start, s.end) for s in pair), strict=True)
        return (min(ends) - max(starts)) / (max(ends) - min(starts))

    free, expected = {*ana, *ben}, set()
    for pair in sorted(product(ana, ben), key=share, reverse=True):
        if share(pair) >= 0.1 and free.issuperset(pair):
            free -= set(pair)
            expected.add(frozenset(pair))
    disputes = find_differences({"ana": ana, "ben": ben}).disputes
    assert {frozenset(d.spans) for d in disputes if len(d.spans) > 1} == expected


@given(two_or_three)
def test_each_mention_is_agreed_or_in_exactly_one_dispute(read):
    differences = find_differences(read)
    for coder, spans in read.items():
        placed = Counter(copies[coder].mention for copies in differences.agreed)
        placed.update(s.mention for d in differences.disputes for s in d.options[coder])
        assert placed == Counter({span.mention for span in spans})
    for dispute in differences.disputes:
        assert len(set(dispute.options.values())) > 1
    assert len(summary(read)) == len(differences.disputes), "two disputes share an id"


@given(two_or_three, st.randoms())
def test_the_order_of_spans_and_the_coders_names_change_nothing(read, random):
    lists = random.sample(list(read.values()), len(read))
    shuffled = {name: random.sample(own, len(own)) for name, own in zip(read, lists, strict=True)}
    assert summary(shuffled) == summary(read)


@given(two_or_three, st.permutations(CONCEPTS))
def test_renaming_concepts_and_adding_notes_change_nothing(read, order):
    names = dict(zip(CONCEPTS, order, strict=True))
    renamed = {
        coder: [replace(span, concept=names[span.concept], note=coder) for span in spans]
        for coder, spans in read.items()
    }
    assert summary(renamed, {new: old for old, new in names.items()}) == summary(read)


@given(readings(("ana", "ben", "cy")))
def test_overlapping_rivals_of_one_concept_are_one_dispute_and_nothing_else_is(read):
    """Against trying every two mentions."""
    read = {coder: [Span(s.fragments, "X") for s in spans] for coder, spans in read.items()}
    holders = {s: {c for c in read if s in read[c]} for spans in read.values() for s in spans}
    groups = {span: {span} for span, coders in holders.items() if len(coders) < 3}
    for a, b in combinations(groups, 2):
        rivals = holders[a] - holders[b] and holders[b] - holders[a]
        if rivals and shared_length(a.fragments, b.fragments):
            joined = groups[a] | groups[b]
            groups.update(dict.fromkeys(joined, joined))
    disputes = {frozenset(dispute.spans) for dispute in find_differences(read).disputes}
    assert disputes == set(map(frozenset, groups.values()))
