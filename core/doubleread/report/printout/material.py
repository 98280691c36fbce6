"""Everything that a report is made from, and the same as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from doubleread.agreement.amounts import Amounts
from doubleread.agreement.other_measures import GroupAgreement, Matches
from doubleread.agreement.scores import Agreement
from doubleread.corpus.model import Layer
from doubleread.diagnosis.consistency import Consistency
from doubleread.diagnosis.documents import Drift, WorstDocument
from doubleread.diagnosis.pair import Diagnosis
from doubleread.diagnosis.scorecard import Scorecard
from doubleread.experiment.findings import Findings
from doubleread.experiment.results import Basis
from doubleread.experiment.settings import Settings
from doubleread.experiment.verdict import Comparison
from doubleread.report.agreement import other_measures, tables
from doubleread.report.diagnosis import tables as diagnosis_tables
from doubleread.report.experiment.tables import scores_table, tests_table
from doubleread.report.records import Record
from doubleread.report.tables import frame, layers_table


@dataclass(frozen=True)
class Survey:
    """All of one pair's diagnosis."""

    agreement: Agreement
    diagnosis: Diagnosis
    consistencies: Sequence[Consistency]
    drifts: Sequence[Drift]
    worst: Sequence[WorstDocument]
    width: float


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
    layers: Mapping[str, Layer]
    survey: Survey
    amounts: Amounts
    pairs: Sequence[Agreement]
    group: GroupAgreement
    matches: Matches
    scorecards: Sequence[Scorecard]
    review: Record | None
    experiment: Experiment | None


def survey_tables(survey: Survey, text: bool = True) -> dict[str, pd.DataFrame]:
    found = diagnosis_tables.pair_tables(survey.diagnosis, text) | {
        "inconsistencies": diagnosis_tables.inconsistencies_table(survey.consistencies, text),
        "groups": diagnosis_tables.groups_table(survey.drifts, text),
        "documents_needed": diagnosis_tables.needed_table(survey.agreement, survey.width),
    }
    return found | ({"worst_documents": diagnosis_tables.worst_table(survey.worst)} if text else {})


def report_tables(material: Material) -> dict[str, pd.DataFrame]:
    found = {
        "layers": layers_table(material.layers),
        "agreement": tables.agreement_table(material.survey.agreement),
        "measures": other_measures.measures_table(
            material.group, material.pairs, [material.matches]
        ),
        "amounts": tables.amounts_table(material.amounts),
    }
    for name, table in survey_tables(material.survey, material.text).items():
        found[name] = table.drop(columns="disputes", errors="ignore")
    if material.scorecards:
        found["scorecards"] = diagnosis_tables.accuracy_table(material.scorecards)
    if material.review:
        found["review"] = frame([material.review])
    if run := material.experiment:
        found["scores"] = scores_table(run.findings)
        found["verdicts"] = tests_table(run.findings, run.comparisons, run.tolerance)
    return found
