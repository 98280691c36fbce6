"""The commands that lead from one round of coding to the next."""

from pathlib import Path
from typing import Annotated

import typer

from doubleread.cli.arguments import (
    AfterCorrection,
    Coders,
    Data,
    Json,
    ProjectFile,
    Text,
    project_of,
)
from doubleread.cli.output import note, print_grid, print_json, progress_bar, say, warn
from doubleread.corpus.batches import RANDOM, SHARE, Batch, Budget
from doubleread.errors import DoublereadError
from doubleread.report.grids import records_grid
from doubleread.report.guideline.sentences import rule_sentence
from doubleread.report.rounds import batches as worded_batches
from doubleread.report.rounds import feedback as worded_feedback
from doubleread.report.rounds import history as worded_history
from doubleread.report.rounds.tables import round_records, rule_records
from doubleread.workflows.project import exports, layers, overview
from doubleread.workflows.rounds import batches as batches_workflow
from doubleread.workflows.rounds import history

Out = Annotated[Path | None, typer.Option(help="Write the texts here, without any span.")]
Format = Annotated[str, typer.Option("--format", help="The coders' tool, such as label-studio.")]


def rounds(
    data: Data,
    coders: Coders = None,
    mend: Annotated[
        int | None,
        typer.Option(metavar="IMPORT", help="It only mended wrong files: make it the baseline."),
    ] = None,
    unmend: Annotated[int | None, typer.Option(metavar="IMPORT", help="Take that back.")] = None,
    json: Json = False,
) -> None:
    """Show agreement from import to import, and before and after each rule."""
    with project_of(data) as path, progress_bar() as progress:
        pair = layers.choose_pair(path, coders)
        for imported, mends in ((mend, True), (unmend, False)):
            if imported is not None:
                history.mend(path, imported, mends)
        result, notices = history.history(path, pair, progress), layers.caveats(path, pair)
        held = overview.overview(path)
    note(*notices)
    if json:
        basis = {"coders": pair, "unit": "t-unit", "notices": notices, "synthetic": held.synthetic}
        print_json(basis | {"imports": round_records(result), "rules": rule_records(result)})
        return
    if held.concepts:
        say(" ".join(worded_history.history_sentences(result)))
    print_grid(worded_history.rounds_grid(result, kappas=bool(held.concepts)))
    for effect in result.effects:
        say(f"\n{effect.rule.name.capitalize()}: {rule_sentence(effect.rule)}")
        say(" ".join(worded_history.effect_sentences(effect)))
        print_grid(worded_history.effect_grid(effect, result))


def next_(
    data: Data,
    coder: Annotated[str, typer.Option(help="Whose documents to read again.")],
    share: Annotated[
        float, typer.Option(help="The budget, as a share of the words that only they have read.")
    ] = SHARE,
    random: Annotated[float, typer.Option(help="The share of the budget to draw by lot.")] = RANDOM,
    seed: Annotated[int, typer.Option(help="Another seed draws other documents.")] = 0,
    out: Out = None,
    format_: Format = "jsonl",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show it, but make no batch.")] = False,
    json: Json = False,
) -> None:
    """Choose which of one coder's documents another should read again."""
    budget, is_kept = Budget(share, random, seed), any(map(overview.is_project, data.paths))
    batches_workflow.check_format(format_)
    with project_of(data, out) as path, progress_bar() as progress:
        choice = batches_workflow.choose(path, layers.choose_layer(path, coder), budget, progress)
        if out and not dry_run:
            _write(path, choice.batch, out, format_)
        made = batches_workflow.make(path, choice.batch) if is_kept and not dry_run else None
    note(*choice.notices, *([] if is_kept else [worded_batches.NOT_KEPT]))
    records = worded_batches.choice_records(choice)
    if json:
        print_json(records)
    else:
        say(worded_batches.choice_headline(choice))
        print_grid(records_grid(records, worded_batches.CHOICE_COLUMNS))
    if made or dry_run:
        warn(f"This is batch {made.number}." if made else "Nothing was written (--dry-run).")


def batches(
    project: ProjectFile,
    number: Annotated[int | None, typer.Argument(metavar="[BATCH]", help="One to act on.")] = None,
    out: Out = None,
    format_: Format = "jsonl",
    withdraw: Annotated[
        bool | None,
        typer.Option("--withdraw/--bring-back", help="Let its documents count like any others."),
    ] = None,
    json: Json = False,
) -> None:
    """List the batches that “next” has made, write one again, or withdraw it."""
    overview.open_project(project)
    if number is None and (out or withdraw is not None):
        raise DoublereadError("Give the batch’s number after the project’s name.")
    if number is not None and withdraw is not None:
        batches_workflow.withdraw(project, number, withdraw)
    if number is None:
        listed = batches_workflow.every_batch(project)
    else:
        listed = [batches_workflow.batch_numbered(project, number)]
        if out:
            _write(project, listed[0], out, format_)
    if json:
        print_json(list(map(worded_batches.batch_record, listed)))
    else:
        print_grid(worded_batches.batches_grid(listed))


def feedback(
    data: Data,
    coder: Annotated[str, typer.Option(help="Whom it is for.")],
    against: Annotated[
        str | None, typer.Option(metavar="LAYER", help="Else a gold standard, or a colleague.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write the page.")] = None,
    worklist: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write the places to fix, with text.")
    ] = None,
    text: Text = False,
    after_correction: AfterCorrection = False,
    json: Json = False,
) -> None:
    """Give a coder one page with their habits and rules, and a worklist of places to fix."""
    from doubleread.workflows.rounds import feedback as feedback_workflow  # which loads pandas

    feedback_workflow.check_names(out, worklist)
    with project_of(data, worklist) as path, progress_bar() as progress:
        given = feedback_workflow.feedback(path, coder, against, after_correction, progress)
        feedback_workflow.save(path, given, out, worklist, text, after_correction)
        notices = layers.caveats(path, given.layers, after_correction)
        synthetic = overview.overview(path).synthetic
    note(*notices)
    if json:
        basis = {"coder": given.coder, "against": given.card and given.card.reference}
        tables = {name: rows for name, (_, rows) in worded_feedback.feedback_records(given).items()}
        print_json(basis | {"notices": notices, "synthetic": synthetic} | tables)
        return
    say(worded_feedback.headline(given))
    say(" ".join(worded_feedback.standing_sentences(given)))
    habits, rules = worded_feedback.habit_findings, worded_feedback.rule_findings
    for finding in (*habits(given, text), *rules(given, text)):
        say(f"- {finding.headline} {finding.detail}".rstrip())
    say(worded_feedback.worklist_sentence(given))


def _write(path: Path, batch: Batch, out: Path, format_name: str) -> None:
    exported = batches_workflow.export(path, batch, format_name)
    exports.save(exported, out)
    note(*exported.notices)
    warn(f"Wrote {out}.")
