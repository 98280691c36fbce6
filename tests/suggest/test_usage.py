from hypothesis import given
from hypothesis import strategies as st

from doubleread.suggest.texts import prepared
from doubleread.suggest.usage import OTHER_BOUNDARY, OTHER_CONCEPT, SAME, UNMARKED, Marked
from tests.strategies import CONCEPTS, TEXT, span


@given(st.lists(span, max_size=6), st.integers(0, 10), st.integers(0, 4), st.sampled_from(CONCEPTS))
def test_a_fate_follows_from_the_marks_that_share_a_token(spans, first, length, concept):
    reading, asked = Marked(prepared(TEXT, 0), spans), (first, first + length, concept)
    there = [mark for mark in reading.marks if set(range(*mark[:2])) & set(range(*asked[:2]))]
    fates = {SAME: asked in there, OTHER_BOUNDARY: concept in [mark[2] for mark in there]}
    fates |= {OTHER_CONCEPT: bool(there), UNMARKED: True}
    assert reading.fate(asked) == next(fate for fate, holds in fates.items() if holds)
