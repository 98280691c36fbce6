"""What a rule makes of one reading. Each expected reading is written out."""

import pytest

from doubleread.corpus.guideline import Matter, Rule, Topic
from doubleread.corpus.model import Document, Span
from doubleread.guideline.places import mends_at, places_of
from tests.diagnosis.conftest import parsed
from tests.guideline.conftest import MILD, PAIN, bracketed

SCALE = Matter(Topic.TRAILING, ("X",), ("scale",))
AND = Matter(Topic.INSIDE, ("X",), ("and",))
SHAM = Matter(Topic.CONCEPT, ("X", "Y"), ("sham",))
RIVALS, SPLIT = Matter(Topic.CONCEPT, ("X", "Y")), Matter(Topic.SPLIT, ("X",))
PASSAGE = Matter(Topic.SPAN, ("X",), ("scar",), whole=False)
POST, STOP = Matter(Topic.LEADING, ("X",), ("post-",)), Matter(Topic.TRAILING, ("X",), (".",))


def reading(marked):
    text, spans = parsed(marked)
    return Document("d", text), [Span(((start, end),), concept) for start, end, concept in spans]


@pytest.mark.parametrize(
    ("matter", "marked", "other", "yes", "no"),
    [
        (PAIN, "Pain, [pain:X], Spain", None, "[Pain:X], [pain:X], Spain", "Pain, pain, Spain"),
        (PAIN, "[chest pain:X] at the [pain clinic:Y]", None, None, None),
        (PAIN, "[pain:Y]", None, "[pain:X]", None),
        (
            MILD,
            "mild [rash:X], [mild flu:X]",
            None,
            "[mild rash:X], [mild flu:X]",
            "mild [rash:X], mild [flu:X]",
        ),
        (MILD, "mild. [Rash:X], mild [tea:Y], [mild:X], [very mild flu:X]", None, None, None),
        (
            POST,
            "post-[stroke:X], [post-op:X]",
            None,
            "[post-stroke:X], [post-op:X]",
            "post-[stroke:X], post-[op:X]",
        ),
        (
            SCALE,
            "[pain:X] scale, [mood scale:X]",
            None,
            "[pain scale:X], [mood scale:X]",
            "[pain:X] scale, [mood:X] scale",
        ),
        (
            STOP,
            "[flu.:X] Then [rash:X].",
            None,
            "[flu.:X] Then [rash.:X]",
            "[flu:X]. Then [rash:X].",
        ),
        (AND, "[a:X] and [b:X] and [c:X]", None, "[a and b and c:X]", None),
        (AND, "[a and b and c:X] and [d:Y]", None, None, "[a:X] and [b:X] and [c:X] and [d:Y]"),
        (
            SHAM,
            "[sham:X], [sham:Y], [sham tDCS:Y]",
            None,
            "[sham:X], [sham:X], [sham tDCS:Y]",
            "[sham:Y], [sham:Y], [sham tDCS:Y]",
        ),
        (RIVALS, "[a b:Y], [c:Y]", "a [b:X], [c:Y]", "[a b:X], [c:Y]", None),
        (
            SPLIT,
            "[a:X], [b:X]; [c d:X]",
            "[a, b:X]; [c:X] [d:X]",
            "[a, b:X]; [c d:X]",
            "[a:X], [b:X]; [c:X] [d:X]",
        ),
        (
            PASSAGE,
            "An old scar is seen.",
            "[An old scar is seen:X].",
            "[An old scar is seen:X].",
            None,
        ),
        (PASSAGE, "[An old scar is seen:X].", "An old scar is seen.", None, "An old scar is seen."),
    ],
)
def test_following_a_rule(matter, marked, other, yes, no):
    """None stands for no change."""
    document, spans = reading(marked)
    others = [reading(other)[1]] if other else []
    for rule, expected in (Rule(matter, True), yes), (Rule(matter, False), no):
        places = places_of(rule, document, spans, others)
        gone, come = mends_at(places, rule, document, spans, others)
        mended = {*spans} - gone | come
        assert bracketed(document.text, mended) == (expected or marked)
        assert all(place.kept for place in places_of(rule, document, mended, others))


def test_a_passage_whose_cue_is_punctuation_alone():
    document, spans = reading("up / down")
    rule = Rule(Matter(Topic.SPAN, ("X",), ("/",), whole=False), True)
    (place,) = places_of(rule, document, spans, [[Span(((3, 4), (5, 9)), "X")]])
    assert bracketed(document.text, place.wanted) == "up [/:X] down"


def test_an_answer_in_words_applies_but_judges_nothing():
    (place,) = places_of(Rule(MILD, None, "Only if graded."), *reading("a mild [rash:X]"))
    assert (place.start, place.end, place.kept, place.wanted) == (2, 6, None, None)
