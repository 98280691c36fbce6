"""Everything that a report is made from, and the same as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from doubleread.agreement.amounts import Amounts
from doubleread.agreement.answer_alpha import AnswerAlphas
from doubleread.agreement.answers import AnswerAgreement
from doubleread.agreement.other_measures import GroupAgreement, Matches
from doubleread.agreement.relations import RelationAgreement
from doubleread.agreement.scores import Agreement
from doubleread.corpus.census import Census
from doubleread.corpus.guideline import Guideline
from doubleread.diagnosis.consistency import Consistency
from doubleread.diagnosis.documents import Drift, WorstDocument
from doubleread.diagnosis.pair import Diagnosis
from doubleread.diagnosis.rounds import History
from doubleread.diagnosis.scorecard import Scorecard
from doubleread.experiment.findings import Findings
from doubleread.experiment.results import Basis
from doubleread.experiment.settings import Settings
from doubleread.experiment.verdict import Comparison
from doubleread.report.account import account_record
from doubleread.report.agreement import other_measures, tables
from doubleread.report.agreement.answer_tables import alphas_table, answer_tables
from doubleread.report.agreement.relations import relations_table
from doubleread.report.census import census_table
from doubleread.report.diagnosis import tables as diagnosis_tables
from doubleread.report.experiment.tables import scores_table, tests_table
from doubleread.report.records import Record
from doubleread.report.rounds import tables as rounds_tables
from doubleread.report.tables import frame, layers_table
from doubleread.review.account import Account


@dataclass(frozen=True)
class Survey:
    """All of one pair's diagnosis."""

    agreement: Agreement
    answers: AnswerAgreement
    diagnosis: Diagnosis
    consistencies: Sequence[Consistency]
    drifts: Sequence[Drift]
    worst: Sequence[WorstDocument]
    width: float

    @property
    def has_spans(self) -> bool:
        return not self.answers.are_all_of(self.agreement)


@dataclass(frozen=True)
class Experiment:
    run: int
    settings: Settings
    basis: Basis
    findings: Findings
    comparisons: Sequence[Comparison]
    tolerance: float
    outdated: bool


@dataclass(frozen=True)
class Material:
    about: str  # when, and with which version
    notices: Sequence[str]
    selection: str  # the document filter, if there is one
    text: bool  # whether anything of the documents may be shown
    after_correction: bool
    targeted: int  # documents that were read a second time for their likely errors
    layers: Mapping[str, Record]
    survey: Survey
    amounts: Amounts
    pairs: Sequence[Agreement]
    group: GroupAgreement
    matches: Matches
    alphas: AnswerAlphas
    relations: RelationAgreement
    scorecards: Sequence[Scorecard]
    census: Census
    guideline: Guideline
    history: History | None  # if there is more than one round
    review: Account | None
    experiment: Experiment | None


def survey_tables(survey: Survey, text: bool = True) -> dict[str, pd.DataFrame]:
    sheets = diagnosis_tables.pair_tables(survey.diagnosis, text) | {
        "inconsistencies": diagnosis_tables.inconsistencies_table(survey.consistencies, text),
        "groups": diagnosis_tables.groups_table(survey.drifts, text),
        "documents_needed": diagnosis_tables.needed_table(survey.agreement, survey.width),
    }
    if not survey.has_spans:
        sheets |= answer_tables(survey.answers)
    if text:
        sheets["worst_documents"] = diagnosis_tables.worst_table(survey.worst)
    return sheets


def report_tables(material: Material) -> dict[str, pd.DataFrame]:
    survey, sheets = material.survey, {"layers": layers_table(material.layers)}
    sheets["corpus"] = census_table(material.census)
    if survey.has_spans:
        sheets |= _span_tables(material)
    if survey.answers.questions:
        sheets |= answer_tables(survey.answers) | {"answer_alphas": alphas_table(material.alphas)}
    if material.relations.types:
        sheets["relations"] = relations_table(material.relations)
    sheets |= diagnosis_tables.further_scores(material.scorecards, "scorecard_")
    if history := material.history:
        sheets["rounds"] = frame(rounds_tables.round_records(history), rounds_tables.ROUND_COLUMNS)
        if history.effects:
            sheets["rules"] = frame(rounds_tables.rule_records(history), rounds_tables.RULE_COLUMNS)
    if material.review:
        sheets["review"] = pd.DataFrame([account_record(material.review)])
    if run := material.experiment:
        sheets["scores"] = scores_table(run.findings)
        sheets["verdicts"] = tests_table(run.findings, run.comparisons, run.tolerance)
    return sheets


def _span_tables(material: Material) -> dict[str, pd.DataFrame]:
    sheets = {
        "agreement": tables.agreement_table(material.survey.agreement),
        "measures": other_measures.measures_table(
            material.group, material.pairs, [material.matches]
        ),
        "amounts": tables.amounts_table(material.amounts),
    }
    for name, table in survey_tables(material.survey, material.text).items():
        sheets[name] = table.drop(columns="disputes", errors="ignore")
    if material.scorecards:
        sheets["scorecards"] = diagnosis_tables.accuracy_table(material.scorecards)
    return sheets
