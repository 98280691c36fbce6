"""Random readings of one short text, for property tests."""

from hypothesis import strategies as st

from doubleread.corpus.model import NumberedMention, Span, united

TEXT = "no pain, + mild fever and dry cough at 3.5 mg"
CONCEPTS = ("X", "Y", "Z")
# Few edges, so that spans often coincide or tie.
EDGES = (0, 2, 3, 7, 9, 10, 11, 13, 15, 16, 21, 26, 29, 35, 39, 42, 45)

fragment = st.lists(st.sampled_from(EDGES), min_size=2, max_size=2, unique=True).map(sorted)
span = st.builds(
    Span,
    st.lists(fragment.map(tuple), min_size=1, max_size=2).map(united),
    st.sampled_from(CONCEPTS),
    st.sampled_from([(), (), (), (("negated", "yes"),)]),
)


@st.composite
def readings(draw, coders=("ana", "ben")):
    pool = draw(st.lists(span, min_size=1, max_size=9))
    return {coder: draw(st.lists(st.sampled_from(pool), max_size=6)) for coder in coders}


def numbered(spans):
    return {NumberedMention(CONCEPTS.index(span.concept), span.fragments) for span in spans}
