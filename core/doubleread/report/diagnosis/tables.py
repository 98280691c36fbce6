"""A diagnosis as DataFrames. Scripts depend on their names and columns."""

from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from doubleread.agreement.scores import Agreement
from doubleread.diagnosis.consistency import Consistency
from doubleread.diagnosis.documents import Drift, WorstDocument, documents_needed
from doubleread.diagnosis.pair import Diagnosis
from doubleread.diagnosis.recurring import Question
from doubleread.diagnosis.scorecard import Scorecard
from doubleread.report.diagnosis.coder import concept_of, way_words
from doubleread.report.diagnosis.documents import group_names
from doubleread.report.diagnosis.findings import WITHHELD, marked_as
from doubleread.report.diagnosis.questions import asked, edge_finding
from doubleread.report.records import Record, estimate_record
from doubleread.report.tables import frame

_QUESTION = ("sentence", "topic", "concept", "other", "words", "count", "documents")
_QUESTION_COUNTS = ("count_a", "count_b", "kappa_gain", "disputes")
_SCORES = ("kappa", "kappa_low", "kappa_high", "kappa_reliable")


def pair_tables(diagnosis: Diagnosis, text: bool = True) -> dict[str, pd.DataFrame]:
    coders, names = diagnosis.coders, [*diagnosis.concepts, None]
    causes = (
        _scope(concept) | {"cause": name, "count": len(cause.disputes), "kappa_gain": cause.gain}
        for concept, by_cause in diagnosis.causes.items()
        for name, cause in by_cause.items()
    )
    confusion = (
        (*cell, count, len(diagnosis.confusion.disputes.get(cell, ())))
        for cell in ((a, b) for a in names for b in names)
        if (count := diagnosis.confusion.count(cell))
    )
    boundaries = (
        _scope(concept)
        | {"edge": topic.value, "count_a": len(edge.further[0]), "count_b": len(edge.further[1])}
        | {"p": edge.p, "habit_of": None if edge.habit_of is None else coders[edge.habit_of]}
        for concept, edges in diagnosis.edges.items()
        for topic, edge in edges.items()
    )
    return {
        "questions": questions_table(diagnosis, text),
        "causes": frame(causes),
        "confusion": _table(confusion, ("concept_a", "concept_b", "count", "disputed")),
        "boundaries": frame(boundaries),
        "boundary_words": edge_words_table(diagnosis, text),
    }


def questions_table(diagnosis: Diagnosis, text: bool = True) -> pd.DataFrame:
    return _questions([(asked(one, text), one) for one in diagnosis.questions], text)


def edge_words_table(diagnosis: Diagnosis, text: bool = True) -> pd.DataFrame:
    found = diagnosis.edge_words
    return _questions([(edge_finding(q, diagnosis.coders, text).headline, q) for q in found], text)


def scorecard_tables(card: Scorecard) -> dict[str, pd.DataFrame]:
    return {"scores": accuracy_table([card]), "overruled": overruled_table(card)}


def inconsistencies_table(results: Iterable[Consistency], text: bool = True) -> pd.DataFrame:
    rows = (
        (result.coder, rank, phrase.words if text else WITHHELD, way_words(way), count)
        for result in results
        for rank, phrase in enumerate(result.phrases, start=1)
        for way, count in phrase.ways.items()
    )
    return _table(rows, ("coder", "rank", "words", "coded_as", "count"))


def groups_table(drifts: Iterable[Drift], text: bool = True) -> pd.DataFrame:
    rows = (
        {"field": drift.field, "value": name, **_scope(concept), "documents": group.documents}
        | estimate_record("kappa", scores.kappa)
        | {"documents_holding": scores.documents}
        for drift in drifts
        for name, group in zip(
            group_names(drift, text).values(), drift.groups.values(), strict=True
        )
        for concept, scores in [(None, group.overall), *group.concepts.items()]
    )
    basis = ("field", "value", "level", "concept", "documents")
    return frame(rows, (*basis, *_SCORES, "documents_holding"))


def worst_table(worst: Iterable[WorstDocument]) -> pd.DataFrame:
    rows = ((one.id, one.units, one.share, one.f1) for one in worst)
    return _table(rows, ("document", "disputed_units", "share", "f1"))


def needed_table(result: Agreement, width: float) -> pd.DataFrame:
    return frame(
        _scope(concept)
        | estimate_record("kappa", scores.kappa)
        | {"width": width}
        | {"more_documents": documents_needed(scores, result.documents, width)}
        for concept, scores in [(None, result.overall), *result.concepts.items()]
    )


def accuracy_table(cards: Iterable[Scorecard]) -> pd.DataFrame:
    def rows(card: Scorecard) -> Iterator[Record]:
        for concept, one in sorted(card.concepts.items(), key=lambda item: item[0] is not None):
            record: Record = {"coder": card.coder, "reference": card.reference, **_scope(concept)}
            for prefix, accuracy in (("", one.units), ("exact_", one.mentions)):
                for name in ("precision", "recall", "f1"):
                    record |= estimate_record(prefix + name, getattr(accuracy, name))
            basis = {"documents": card.documents, "documents_holding": one.documents}
            yield record | basis

    return frame(row for card in cards for row in rows(card))


def overruled_table(card: Scorecard) -> pd.DataFrame:
    rows = (
        (
            *(place.document.id, place.start, place.end, one.problem, concept_of(one, card)),
            *(
                marked_as(place.options[n], place.document.text)
                for n in (card.coder, card.reference)
            ),
            *(one.cause, one.comment, one.by_rule),
        )
        for one in card.overruled
        for place in [one.example]
    )
    where = ("document", "start", "end", "problem", "concept")
    return _table(rows, (*where, "marked", "should_be", "cause", "comment", "by_rule"))


def _questions(questions: Sequence[tuple[str, Question]], text: bool) -> pd.DataFrame:
    rows = (
        (
            *(sentence, one.topic.value, one.subject[0], next(iter(one.subject[1:]), None)),
            (one.words if text else WITHHELD) if one.words else None,
            *(len(one.differences), one.documents, one.by(0), one.by(1), one.gain),
            list(dict.fromkeys(difference.example.dispute for difference in one.differences)),
        )
        for sentence, one in questions
    )
    return _table(rows, (*_QUESTION, *_QUESTION_COUNTS))


def _scope(concept: str | None) -> Record:
    return {"level": "overall" if concept is None else "concept", "concept": concept}


def _table(rows: Iterable[Sequence[object]], columns: Sequence[str]) -> pd.DataFrame:
    return frame((dict(zip(columns, row, strict=True)) for row in rows), columns)
