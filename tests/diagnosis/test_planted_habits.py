"""The diagnosis knows nothing of the demo's generator, and must find what that planted."""

import pytest

from doubleread.workflows import diagnosis as diagnosis_workflow
from tools.mammography.corpus import SEED
from tools.mammography.dice import Dice
from tools.mammography.habits import CODERS, CUTS_OUT, HABITS, SPLITS_BY_SENTENCE, A
from tools.mammography.reports import draw_report


@pytest.fixture(scope="module")
def diagnosis(demo):
    return diagnosis_workflow.diagnosis(demo.path, CODERS)


@pytest.fixture(scope="module")
def topics(diagnosis):
    """For each question, the topics of the phrases that each of its places overlaps."""
    phrases = {}

    def at(example):
        name = example.document.id
        if name not in phrases:
            sentences = draw_report(Dice(f"{SEED}/{name}")).sentences
            phrases[name] = [(s.start, phrase) for s in sentences for phrase in s.sentence.phrases]
        return {
            phrase.topic
            for start, phrase in phrases[name]
            if start + phrase.start < example.end and example.start < start + phrase.end
        }

    return [(q, [at(d.example) for d in q.differences]) for q in diagnosis.questions]


def about(topics, topic):
    return [q for q, places in topics if sum(topic in place for place in places) > len(places) / 2]


@pytest.mark.parametrize("habit", HABITS, ids=lambda habit: habit.topic)
def test_each_habit_is_a_question_with_the_right_coder(topics, habit):
    concepts = tuple(sorted({habit.a.concept, habit.b.concept}))
    side = int(habit.b.concept == concepts[0])
    matching = [
        question for question in about(topics, habit.topic) if question.matter.concepts == concepts
    ]
    assert any(question.by(side) >= 0.8 * len(question.differences) for question in matching)


def test_splitting_by_sentence(diagnosis):
    (question,) = (q for q in diagnosis.questions if q.matter.topic == "split")
    assert (question.matter.concepts, question.by(0)) == (SPLITS_BY_SENTENCE[A], 0)


def test_cutting_references_out(topics):
    (topic,) = CUTS_OUT[A]
    assert any(q.matter.topic == "inside" and not q.by(0) for q in about(topics, topic))


def test_the_first_questions_are_habits_and_not_slips(topics):
    planted = {habit.topic for habit in HABITS}
    for _, places in topics[:8]:
        assert sum(bool(planted & place) for place in places) > len(places) / 2


def test_the_coder_who_marks_longer_is_named(diagnosis):
    named = {edge.habit_of for edges in diagnosis.edges.values() for edge in edges.values()}
    assert named == {1, None}
    assert diagnosis.edges["PAE"]["leading"].habit_of == diagnosis.edges["TFU"]["trailing"].habit_of
    assert diagnosis.edges["PAE"]["leading"].habit_of == 1
