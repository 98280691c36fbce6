"""The diagnosis of two coders, from one pass over the documents that both read."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from doubleread.agreement.counts import PairCounts
from doubleread.corpus.guideline import Topic
from doubleread.corpus.tokens import tokenize
from doubleread.corpus.wordings import words_in
from doubleread.diagnosis.attribute_gains import AttributeTables
from doubleread.diagnosis.boundaries import EDGES, Edge, edges_of
from doubleread.diagnosis.causes import Cause, Confusion, causes_of, confusion_of
from doubleread.diagnosis.concordance import Concordance
from doubleread.diagnosis.differences import Difference, differences_in
from doubleread.diagnosis.evidence import ComparedDocument
from doubleread.diagnosis.gains import overall_table
from doubleread.diagnosis.questions import Question, questions_in, ranked
from doubleread.diagnosis.rule_gains import Coded, rule_gains
from doubleread.values import replace


@dataclass(frozen=True)
class Diagnosis:
    coders: tuple[str, str]
    documents: int
    concepts: Sequence[str]  # that either coder used
    causes: Mapping[str | None, Mapping[str, Cause]]
    confusion: Confusion
    questions: Sequence[Question]
    edges: Mapping[str | None, Mapping[Topic, Edge]]
    edge_words: Sequence[Question]  # the most frequent first

    @property
    def disputes(self) -> int:
        return sum(len(cause.disputes) for cause in self.causes[None].values())

    @property
    def span_questions(self) -> list[Question]:
        return [question for question in self.questions if question.matter.topic != Topic.ATTRIBUTE]

    @property
    def attribute_questions(self) -> list[Question]:
        return [question for question in self.questions if question.matter.topic == Topic.ATTRIBUTE]

    def asking_about(self, concept: str) -> "Diagnosis":
        """With the questions on this concept alone."""
        return replace(self, questions=[q for q in self.questions if concept in q.matter.concepts])


def diagnose(
    counts: PairCounts,
    documents: Iterable[ComparedDocument],
    progress: Callable[[str, float], None],
) -> Diagnosis:
    concordance, agreed, attributes = Concordance(), Counter[str](), AttributeTables()
    differences: list[Difference] = []
    coded = []
    for compared in documents:
        tokens = tokenize(compared.document.text)
        concordance.add(compared.document, words_in(compared.document.text, tokens))
        for side, coder in enumerate(counts.coders):
            for span in compared.readings[coder].spans:
                stretches = (tokens.within(*fragment) for fragment in span.fragments)
                concordance.mark((side, span.concept), stretches)
        spans = tuple(compared.readings[coder].spans for coder in counts.coders)
        disputed = {concept for d in compared.disputes.values() for concept in d.concepts}
        coded.append(Coded(compared.document, spans, disputed))
        attributes.add(*spans)
        agreed.update(copies[counts.coders[0]].concept for copies in compared.agreed)
        differences += differences_in(compared, counts.coders, tokens)

    table = overall_table(counts)
    concepts = counts.concepts_used()
    questions = questions_in(differences, concordance)
    edge_words = [
        question
        for topic in EDGES
        for question in questions_in([d for d in differences if d.topic == topic], concordance)
    ]
    answers = rule_gains(
        (q.matter for q in (*questions, *edge_words)), coded, concordance, table, progress
    )
    edge_words = ranked(edge_words, answers, attributes)
    return Diagnosis(
        coders=counts.coders,
        documents=len(counts.tokens),
        concepts=concepts,
        causes=causes_of(differences, concepts, table),
        confusion=confusion_of(differences, agreed, counts.coders),
        questions=ranked(questions, answers, attributes),
        edges=edges_of(differences, concepts),
        edge_words=sorted(edge_words, key=lambda question: -len(question.differences)),
    )
