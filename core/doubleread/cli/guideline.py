"""The commands that answer guideline questions, and hand the guideline out."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from doubleread.cli.arguments import AfterCorrection, Coders, Json, ProjectFile, group, open_project
from doubleread.cli.output import note, print_grid, print_json, progress_bar, say
from doubleread.report.diagnosis.questions import NONE_RECURS, question_finding, question_id
from doubleread.report.guideline import places, sentences, tables
from doubleread.report.tables import to_records
from doubleread.values import replace
from doubleread.wording import counted
from doubleread.workflows.guideline import breaches as breach_workflow
from doubleread.workflows.guideline import document, rules
from doubleread.workflows.guideline import questions as question_workflow
from doubleread.workflows.guideline import versions as version_workflow
from doubleread.workflows.project import layers
from doubleread.workflows.project.files import save_file
from doubleread.workflows.report import check_html_name

Reviewer = Annotated[str, Option(help="Who decides.")]
Number = Annotated[int, Argument(metavar="RULE", help="The rule's number.")]
Version = Annotated[int | None, Option(help="An earlier version.")]
Exceptions = Annotated[
    list[str] | None,
    Option("--except", metavar="ID", help="A place of the preview to leave alone; repeatable."),
]
Seen = Annotated[
    str | None, Option(metavar="CODE", help="From the preview: refuse if that has changed since.")
]
DryRun = Annotated[bool, Option("--dry-run", help="Show the preview, but write nothing.")]


def questions(
    project: ProjectFile,
    coders: Coders = None,
    after_correction: AfterCorrection = False,
    json: Json = False,
) -> None:
    """List the questions with their ids. The one whose rule gains most comes first."""
    open_project(project)
    with progress_bar() as progress:
        asked = question_workflow.diagnosed(project, coders, after_correction, progress)
    note(*layers.caveats(project, asked.coders, after_correction))
    current = version_workflow.current(project)
    if json:
        print_json(to_records(tables.answered_table(asked, current)))
        return
    for question in asked.questions:
        finding, rule = question_finding(question, asked.coders), current.answer_to(question.matter)
        detail = f"Answered by {rule.name}." if rule else finding.detail
        say(f"{question_id(question)}  {finding.headline} {detail}")
    if not asked.questions:
        say(NONE_RECURS)


def answer(
    project: ProjectFile,
    question: Annotated[str, Argument(metavar="ID", help="From “guideline questions”.")],
    reviewer: Reviewer,
    answer: Annotated[
        str | None, Argument(help="yes, no, or the concept that wins. Else give --text alone.")
    ] = None,
    text: Annotated[str, Option(help="The answer, or more about it, in your own words.")] = "",
    why: Annotated[str, Option(help="The reason.")] = "",
    word: Annotated[
        list[str] | None, Option(help="A wording in place of the question's own; repeatable.")
    ] = None,
    concept: Annotated[
        list[str] | None, Option(help="A concept in place of the question's own; repeatable.")
    ] = None,
    exceptions: Exceptions = None,
    seen: Seen = None,
    dry_run: DryRun = False,
    coders: Coders = None,
    after_correction: AfterCorrection = False,
    json: Json = False,
) -> None:
    """Make the answer to a question a rule, and apply it to the review."""
    open_project(project)
    with progress_bar() as progress:
        asked = question_workflow.diagnosed(project, coders, after_correction, progress)
        chosen = question_workflow.answered(asked, question, answer, word or (), concept or ())
        preview = rules.preview(project, *chosen, progress)
    preview.require(seen)
    if dry_run:
        _print_preview(replace(preview, rule=replace(preview.rule, text=text)), json)
    else:
        _print_outcome(rules.adopt(project, preview, reviewer, text, why, exceptions or ()), json)


def apply(
    project: ProjectFile,
    rule: Number,
    reviewer: Reviewer,
    exceptions: Exceptions = None,
    seen: Seen = None,
    dry_run: DryRun = False,
    json: Json = False,
) -> None:
    """Apply a rule to what has been imported or decided since it was made."""
    open_project(project)
    with progress_bar() as progress:
        preview = rules.preview_again(project, rule, progress)
    preview.require(seen)
    if dry_run:
        _print_preview(preview, json)
    else:
        _print_outcome(rules.adopt(project, preview, reviewer, exceptions=exceptions or ()), json)


def undo(project: ProjectFile, rule: Number, reviewer: Reviewer) -> None:
    """Take a rule back, with all that it changed."""
    open_project(project)
    say(sentences.undone_sentence(rule, *rules.undo(project, rule, reviewer)))


def show(project: ProjectFile, version: Version = None, json: Json = False) -> None:
    """Print the concepts' texts and the rules."""
    open_project(project)
    shown = version_workflow.version(project, version)
    if json:
        records = list(map(tables.rule_record, shown.rules))
        print_json({"version": shown.version, "texts": shown.texts, "rules": records})
        return
    say(sentences.guideline_headline(shown))
    for concept, text in shown.texts.items():
        say(f"\n{concept}\n{text}")
    for rule in shown.rules:
        say(f"\n{rule.name.capitalize()}. {sentences.rule_sentence(rule)}")
        say(sentences.made_by(rule, rule.at[:10]))


def describe(
    project: ProjectFile,
    concept: str,
    text: Annotated[str, Argument(help="What coders and reviewers are told about it.")],
    reviewer: Reviewer,
) -> None:
    """Write a concept's text."""
    open_project(project)
    version_workflow.set_text(project, concept, text, author=reviewer)
    say(sentences.guideline_headline(version_workflow.current(project)))


def versions(project: ProjectFile, json: Json = False) -> None:
    """List the versions, with what changed in each."""
    open_project(project)
    every = version_workflow.every_version(project)
    if json:
        print_json(tables.version_records(every))
    else:
        print_grid(tables.versions_grid(every))


def breaches(
    project: ProjectFile,
    coder: Annotated[str | None, Option(help="Only this coder's.")] = None,
    json: Json = False,
) -> None:
    """List the places where the coders' latest work breaks a rule."""
    open_project(project)
    with progress_bar() as progress:
        broken = breach_workflow.breaches(project, coder or breach_workflow.ALL_CODERS, progress)
    if json:
        print_json(list(map(places.breach_record, broken)))
        return
    for breach in broken:
        say(f"{places.breach_line(breach)}.")
    say(f"A rule is broken in {counted(len(broken), 'place')}.")


def write(
    project: ProjectFile,
    out: Annotated[Path, Argument(metavar="FILE.html")],
    version: Version = None,
    text: Annotated[
        bool, Option("--text/--no-text", help="Take examples from the documents.")
    ] = False,
) -> None:
    """Write the guideline as one file, to hand to the coders."""
    check_html_name(out)
    open_project(project)
    save_file(document.guideline_html(project, version, text), out)
    say(f"Wrote {out}.")


def _print_preview(preview: rules.Preview, json: bool) -> None:
    if json:
        records = list(map(places.change_record, preview.changes))
        print_json({"seen": preview.token, "left_open": preview.left_open, "places": records})
        return
    if preview.changes:
        print_grid(places.changes_grid(preview.changes))
    say(sentences.rule_sentence(preview.rule))
    say(places.changes_headline(preview.changes, preview.left_open))
    note(*map(sentences.replacing, preview.replaces))
    say(f"Nothing was written. To make just these changes, repeat it with --seen {preview.token}.")


def _print_outcome(outcome: rules.Outcome, json: bool) -> None:
    if json:
        records = list(map(places.change_record, outcome.changes))
        print_json(tables.rule_record(outcome.rule) | {"places": records})
    else:
        say(places.outcome_sentence(outcome.rule, outcome.changes))


guideline = group(
    "Answer guideline questions, and hand the rules to the coders.",
    *(questions, answer, apply, undo, show, describe, versions, breaches, write),
)
