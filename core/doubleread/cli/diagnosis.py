"""The commands that say why coders differ, and write it down."""

from pathlib import Path
from typing import Annotated

import typer

from doubleread.cli.agreement import MinKappa, print_answers, require_kappa
from doubleread.cli.arguments import (
    AfterCorrection,
    Coders,
    Data,
    Json,
    SplitField,
    SplitSeed,
    SplitShares,
    SplitTable,
    Text,
    project_of,
)
from doubleread.cli.output import note, print_grid, print_json, progress_bar, say
from doubleread.diagnosis.documents import WIDTH
from doubleread.experiment.verdict import TOLERANCE
from doubleread.report.agreement import sentences
from doubleread.report.agreement.answers import answers_headline
from doubleread.report.diagnosis import causes, documents, questions, tables
from doubleread.report.diagnosis import coder as of_coder
from doubleread.report.diagnosis.findings import Finding
from doubleread.report.printout.material import Survey, survey_tables
from doubleread.report.tables import to_records
from doubleread.report.words import SYNTHETIC
from doubleread.wording import listing
from doubleread.workflows import agreement
from doubleread.workflows import diagnosis as diagnosis_workflow
from doubleread.workflows import report as report_workflow
from doubleread.workflows.project import layers, overview
from doubleread.workflows.project.splits import splitting_of
from doubleread.workflows.rounds import feedback

By = Annotated[
    list[str] | None,
    typer.Option(metavar="FIELD", help="Split agreement by this field of the documents."),
]
Width = Annotated[float, typer.Option(help="How wide you want κ's 95% interval to be.")]
_PRINTED = 10


def diagnose(
    data: Data,
    coders: Coders = None,
    by: By = None,
    width: Width = WIDTH,
    after_correction: AfterCorrection = False,
    json: Json = False,
) -> None:
    """Say why two coders differ, and what to fix."""
    options = report_workflow.Options(by=by, width=width, after_correction=after_correction)
    with project_of(data) as path, progress_bar() as progress:
        pair = layers.choose_pair(path, coders)
        survey = report_workflow.survey(path, pair, options, progress)
        notices = layers.caveats(path, pair, after_correction)
        synthetic = overview.overview(path).synthetic
    note(*notices)
    if json:
        basis = {"coders": pair, "documents": survey.agreement.documents, "notices": notices}
        records = {name: to_records(table) for name, table in survey_tables(survey).items()}
        print_json(basis | {"synthetic": synthetic} | records)
    elif survey.has_spans:
        _print_survey(survey)
    else:
        print_answers(survey.answers)


def scorecard(
    data: Data,
    coder: Annotated[str, typer.Option(help="Whose work is scored.")],
    against: Annotated[
        str | None,
        typer.Option(metavar="LAYER", help="Else the largest reference, or adjudicated."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write the coder's page, as “feedback” does.")
    ] = None,
    text: Text = False,
    after_correction: AfterCorrection = False,
    json: Json = False,
) -> None:
    """Score one coder against the adjudicated layer or a reference."""
    if out:
        report_workflow.check_html_name(out)
    with project_of(data) as path, progress_bar() as progress:
        pair = diagnosis_workflow.choose_scored(path, coder, against)
        card = diagnosis_workflow.scorecard(path, pair, after_correction, progress)
        notices = layers.caveats(path, pair, after_correction)
        synthetic = overview.overview(path).synthetic
        if out:
            given = feedback.feedback(path, *pair, after_correction, progress)
            feedback.save(path, given, out, None, text, after_correction)
    note(*notices)
    if json:
        records = {name: to_records(table) for name, table in tables.scorecard_tables(card).items()}
        basis = {"coder": card.coder, "reference": card.reference, "documents": card.documents}
        print_json(basis | {"notices": notices, "synthetic": synthetic} | records)
        return
    say(of_coder.scorecard_headline(card))
    if card.has_spans:
        print_grid(of_coder.accuracy_grid(card))
        _print_findings(of_coder.overruled_sentence(card), of_coder.overruled_findings(card, text))
    for sentence, grid in of_coder.further_parts(card).values():
        say(f"\n{sentence}".rstrip())
        print_grid(grid)


def report(
    data: Data,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The report.")],
    xlsx: Annotated[
        Path | None, typer.Option(metavar="FILE.xlsx", help="Also write its tables as a workbook.")
    ] = None,
    latex: Annotated[
        Path | None,
        typer.Option(metavar="FILE.tex", help="Also write its main tables and methods as LaTeX."),
    ] = None,
    text: Text = False,
    coders: Coders = None,
    by: By = None,
    width: Width = WIDTH,
    tolerance: Annotated[
        float, typer.Option(help="The loss, in F1 points, that the verdict tolerates.")
    ] = TOLERANCE,
    min_kappa: MinKappa = None,
    after_correction: AfterCorrection = False,
    splits: SplitTable = None,
    split_field: SplitField = None,
    seed: SplitSeed = None,
    shares: SplitShares = None,
) -> None:
    """Write the findings, the tables and the methods as one HTML file."""
    splitting = splitting_of(splits, split_field, seed, shares)
    options = report_workflow.Options(text, by, width, tolerance, after_correction, splitting)
    with project_of(data, xlsx) as path, progress_bar() as progress:
        chosen = agreement.choose_group(path, coders)
        material = report_workflow.write_report(path, *chosen, options, out, xlsx, latex, progress)
    note(*(notice for notice in material.notices if notice != SYNTHETIC))  # said already
    survey = material.survey
    say(
        sentences.agreement_headline(survey.agreement)
        if survey.has_spans
        else answers_headline(survey.answers)
    )
    say(f"Wrote {listing([str(file) for file in (out, xlsx, latex) if file])}.")
    require_kappa(survey.agreement, survey.answers, min_kappa)


def _print_survey(survey: Survey) -> None:
    diagnosis, coders = survey.diagnosis, survey.diagnosis.coders
    say(sentences.agreement_headline(survey.agreement))
    if not diagnosis.documents:
        return
    say(causes.causes_headline(diagnosis))
    print_grid(causes.causes_grid(diagnosis))
    _print_findings(
        "Questions for the guideline:" if diagnosis.questions else questions.NONE_RECURS,
        [questions.question_finding(question, coders) for question in diagnosis.span_questions],
    )
    if findings := [questions.question_finding(q, coders) for q in diagnosis.attribute_questions]:
        _print_findings(f"{questions.ON_ATTRIBUTES}:", findings)
    print_grid(causes.confusion_grid(diagnosis))
    _print_findings(
        questions.edges_headline(diagnosis) or questions.NO_EDGE_HABIT,
        [questions.edge_finding(word, coders) for word in diagnosis.edge_words],
    )
    for result in survey.consistencies:
        findings = list(map(of_coder.inconsistency_finding, result.phrases))
        _print_findings(of_coder.consistency_headline(result), findings)
    for drift in survey.drifts:
        say(f"\n{documents.drift_headline(drift)}")
        print_grid(documents.drift_grid(drift))
    say(f"\n{documents.worst_headline(survey.worst, diagnosis.documents)}")
    print_grid(documents.worst_grid(survey.worst))
    say(documents.needed_headline(survey.agreement, survey.width))


def _print_findings(headline: str, findings: list[Finding]) -> None:
    say(f"\n{headline}")
    for rank, finding in enumerate(findings[:_PRINTED], start=1):
        say(f"{rank:>3}. {finding.headline} {finding.detail}".rstrip())
