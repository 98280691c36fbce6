"""A diagnosis as DataFrames. Scripts depend on their names and columns."""

from collections.abc import Iterable, Sequence

import pandas as pd

from doubleread.agreement.scores import Agreement
from doubleread.corpus.guideline import ANSWERS, Topic
from doubleread.diagnosis.consistency import Consistency
from doubleread.diagnosis.documents import Drift, WorstDocument, documents_needed
from doubleread.diagnosis.habits import concept_of
from doubleread.diagnosis.pair import Diagnosis
from doubleread.diagnosis.questions import Question
from doubleread.diagnosis.scorecard import Overruling, Scorecard
from doubleread.report.agreement.answer_tables import answer_tables
from doubleread.report.agreement.relations import relations_table
from doubleread.report.diagnosis.coder import way_words
from doubleread.report.diagnosis.documents import group_names
from doubleread.report.diagnosis.findings import WITHHELD, Finding, excerpts, marked_as
from doubleread.report.diagnosis.questions import edge_finding, question_finding
from doubleread.report.records import Record, estimate_record, resampled_record, scope_record
from doubleread.report.tables import frame

_EXAMPLES = 3  # of each question
# The columns of the wide tables that can be empty.
_QUESTIONS = (
    "sentence topic concept other words count documents count_a count_b kappa_gain disputes "
    "kappa_gain_yes kappa_gain_no examples attribute_kappa_gain id likelier concepts wordings"
)
_GROUPS = (
    "field value level concept documents kappa kappa_low kappa_high kappa_reliable "
    "documents_holding resampled resampled_count"
)
_OVERRULED = "document start end problem concept marked should_be cause comment by_rule"


def pair_tables(diagnosis: Diagnosis, text: bool = True) -> dict[str, pd.DataFrame]:
    return {
        "questions": questions_table(diagnosis, text),
        "causes": causes_table(diagnosis),
        "confusion": confusion_table(diagnosis),
        "boundaries": _boundaries_table(diagnosis),
        "boundary_words": edge_words_table(diagnosis, text),
    }


def causes_table(diagnosis: Diagnosis) -> pd.DataFrame:
    return frame(
        scope_record(concept)
        | {"cause": name, "count": len(cause.disputes), "kappa_gain": cause.gain}
        for concept, by_cause in diagnosis.causes.items()
        for name, cause in by_cause.items()
    )


def confusion_table(diagnosis: Diagnosis) -> pd.DataFrame:
    confusion = diagnosis.confusion
    places = {concept: i for i, concept in enumerate([*diagnosis.concepts, None])}
    cells = {*confusion.disputes, *((concept, concept) for concept in confusion.agreed)}
    rows = (
        (a, b, confusion.count((a, b)), len(confusion.disputes.get((a, b), ())))
        for a, b in sorted(cells, key=lambda cell: (places[cell[0]], places[cell[1]]))
    )
    return frame(rows, ["concept_a", "concept_b", "count", "disputed"])


def questions_table(diagnosis: Diagnosis, text: bool = True) -> pd.DataFrame:
    asked, coders = diagnosis.questions, diagnosis.coders
    rows = (_question_row(q, question_finding(q, coders, text), text) for q in asked)
    return frame(rows, _QUESTIONS.split())


def edge_words_table(diagnosis: Diagnosis, text: bool = True) -> pd.DataFrame:
    asked, coders = diagnosis.edge_words, diagnosis.coders
    rows = (_question_row(q, edge_finding(q, coders, text), text) for q in asked)
    return frame(rows, _QUESTIONS.split())


def scorecard_tables(card: Scorecard) -> dict[str, pd.DataFrame]:
    of_spans = {"scores": accuracy_table([card]), "overruled": overruled_table(card)}
    return of_spans | further_scores([card])


def further_scores(cards: Sequence[Scorecard], prefix: str = "") -> dict[str, pd.DataFrame]:
    """On answers and on relations, where there are any. The coder is a, and the reference b."""
    tables = {
        "answers": [answer_tables(c.answers)["answers"] for c in cards if c.answers.questions],
        "relations": [relations_table(c.relations, True) for c in cards if c.relations.types],
    }
    return {prefix + name: pd.concat(own, ignore_index=True) for name, own in tables.items() if own}


def inconsistencies_table(results: Iterable[Consistency], text: bool = True) -> pd.DataFrame:
    rows = (
        (result.coder, rank, phrase.words if text else WITHHELD, way_words(way), count)
        for result in results
        for rank, phrase in enumerate(result.phrases, start=1)
        for way, count in phrase.ways.items()
    )
    return frame(rows, ["coder", "rank", "words", "coded_as", "count"])


def groups_table(drifts: Iterable[Drift], text: bool = True) -> pd.DataFrame:
    rows = (
        {"field": drift.field, "value": name, **scope_record(concept), "documents": group.documents}
        | estimate_record("kappa", scores.kappa)
        | {"documents_holding": scores.documents}
        | resampled_record(group.resampled)
        for drift in drifts
        for name, group in zip(
            group_names(drift, text).values(), drift.groups.values(), strict=True
        )
        for concept, scores in [(None, group.overall), *group.concepts.items()]
    )
    return frame(rows, _GROUPS.split())


def worst_table(worst: Iterable[WorstDocument]) -> pd.DataFrame:
    rows = ((document.id, document.units, document.share, document.f1) for document in worst)
    return frame(rows, ["document", "disputed_units", "share", "f1"])


def needed_table(result: Agreement, width: float) -> pd.DataFrame:
    return frame(
        scope_record(concept)
        | estimate_record("kappa", scores.kappa)
        | {"width": width}
        | {"more_documents": documents_needed(scores, result.documents, width)}
        | resampled_record(result.resampled)
        for concept, scores in [(None, result.overall), *result.concepts.items()]
    )


def accuracy_table(cards: Iterable[Scorecard]) -> pd.DataFrame:
    rows = []
    for card in cards:
        for concept, own in sorted(card.concepts.items(), key=lambda item: item[0] is not None):
            row = {"coder": card.coder, "reference": card.reference} | scope_record(concept)
            for prefix, accuracy in (("", own.units), ("exact_", own.mentions)):
                for name in ("precision", "recall", "f1"):
                    row |= estimate_record(prefix + name, getattr(accuracy, name))
            basis = {"documents": card.documents, "documents_holding": own.documents}
            rows.append(row | basis | resampled_record(card.resampled))
    return frame(rows)


def overruled_table(card: Scorecard) -> pd.DataFrame:
    def row(overruling: Overruling) -> Record:
        place = overruling.example
        return {
            "document": place.document.id,
            "start": place.start,
            "end": place.end,
            "problem": overruling.problem,
            "concept": concept_of(overruling, card),
            "marked": marked_as(place, card.coder),
            "should_be": marked_as(place, card.reference),
            "cause": overruling.cause,
            "comment": overruling.comment,
            "by_rule": overruling.by_rule,
        }

    return frame(map(row, card.overruled), _OVERRULED.split())


def _boundaries_table(diagnosis: Diagnosis) -> pd.DataFrame:
    return frame(
        scope_record(concept)
        | {
            "edge": topic.value,
            "count_a": len(edge.further[0]),
            "count_b": len(edge.further[1]),
            "p": edge.p,
            "habit_of": None if edge.habit_of is None else diagnosis.coders[edge.habit_of],
        }
        for concept, edges in diagnosis.edges.items()
        for topic, edge in edges.items()
    )


def _examples(finding: Finding) -> str:
    """Each with its document, the words at issue in brackets, and what each coder has."""
    lines = (
        f"{excerpt.document}: {excerpt.before}[{excerpt.words}]{excerpt.after} "
        f"({'; '.join(f'{coder}: {marked}' for coder, marked in excerpt.options.items())})"
        for excerpt in excerpts(finding, _EXAMPLES)
    )
    return " | ".join(" ".join(line.split()) for line in lines)


def _question_row(question: Question, finding: Finding, text: bool) -> Record:
    matter, gains = question.matter, [answer.gain for answer in question.answers or ()]
    wordings = list(matter.wordings) if text else [WITHHELD] * bool(matter.wordings)
    return {
        "sentence": finding.headline,
        "topic": matter.topic.value,
        "concept": matter.concepts[0],
        "other": matter.concepts[1] if matter.topic == Topic.CONCEPT else matter.attribute or None,
        "words": next(iter(wordings), None),
        "count": len(question.differences),
        "documents": question.documents,
        "count_a": question.by(0),
        "count_b": question.by(1),
        "kappa_gain": question.gain if gains else None,
        "disputes": question.disputes,
        **dict(zip(("kappa_gain_yes", "kappa_gain_no"), gains, strict=False)),
        "attribute_kappa_gain": question.attribute_gain,
        "examples": _examples(finding) if text else WITHHELD,
        "id": finding.view["finding"],
        "likelier": ANSWERS.get(question.likelier),
        "concepts": list(matter.concepts),
        "wordings": wordings,
    }
