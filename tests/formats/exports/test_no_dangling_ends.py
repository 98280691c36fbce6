"""Random readings through every writer: each link is whole, or counted as left out."""

import random

import pytest

from doubleread.corpus.model import Answer, Document, Event, Reading, Relation, Span
from doubleread.formats import losses
from doubleread.formats.registry import writable_formats
from tests.formats.helpers import planned, sums

TEXT = "😀 Left knee and hip pain.\n\n  No fièvre,\x0cnor dry cough.   Aspirin 5 mg"
HOLD_NO_LINKS = ("conll", "gate", "i2b2-risk", "wide")


def random_reading(dice):
    """Each span has its own concept, by which it is known after any cutting or trimming."""
    spans = [Span(((2, 6),), "C"), Span(((25, 28),), "Blank")]
    for i in range(dice.randrange(1, 6)):
        edges = sorted(dice.sample(range(len(TEXT)), dice.choice([2, 2, 4])))
        fragments = tuple(zip(edges[::2], edges[1::2], strict=True))
        if all(TEXT[start:end].strip() for start, end in fragments):
            spans.append(Span(fragments, f"C{i}"))
    relations = [Relation(dice.choice(spans), f"R{i}", dice.choice(spans)) for i in range(4)]
    events = [
        Event(dice.choice(spans), tuple((f"A{i}{x}", dice.choice(spans)) for x in "xy"[:i]))
        for i in range(3)
    ]
    if not dice.randrange(3):
        return Reading(tuple(sorted(spans)), (Answer("q", "a"),))
    parts = spans, [Answer("q", "a")], relations, events
    return Reading(*(tuple(sorted(part)) for part in parts))


def named(links):
    return {(link.source.concept, link.type, link.target.concept) for link in links}


@pytest.mark.parametrize("name", writable_formats())
def test_every_link_is_whole_or_counted(name):
    dice = random.Random(name)
    readings = [(Document(f"d{i}", f"{TEXT} {i}"), random_reading(dice)) for i in range(25)]
    if name not in ("brat", "conll", "webanno-tsv"):  # they write a blank span, which we refuse
        readings = [
            (d, r.following(lambda s: None if s.concept == "Blank" else s)) for d, r in readings
        ]
    written = writable_formats()[name].write("ana", readings)
    plan = planned({f"ana/{path}": content for path, content in written.files.items()})
    reasons = sums(plan)["ana"][2] if plan.tallies else {}
    assert losses.END_LEFT_OUT.words not in reasons
    assert "without an argument" not in " ".join(plan.notices)
    back, missing = plan.layers[0].new, 0
    for document, reading in readings:
        links = named(back[document.id].links)
        whole = {link for link in named(reading.links) if "Blank" not in link}
        assert links == (set() if name in HOLD_NO_LINKS else whole)
        missing += len(named(reading.relations) - links)
        missing += len(reading.answers) - len(back[document.id].answers)
        if back[document.id].events or name == "brat":
            missing += len(reading.events) - len(back[document.id].events)
        else:
            missing += sum(links.isdisjoint(named(event.links)) for event in reading.events)
    # Two events may become equal by losing an argument. Both are written, and read as one.
    missing -= reasons.get(losses.REPEATS.words, 0)
    assert sum(written.others_left_out.values()) == missing
