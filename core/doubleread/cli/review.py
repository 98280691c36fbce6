"""The commands that settle disputes and give the result."""

from pathlib import Path
from typing import Annotated

import typer

from doubleread.cli.arguments import (
    Json,
    ProjectFile,
    SplitField,
    SplitSeed,
    SplitShares,
    SplitTable,
)
from doubleread.cli.output import note, print_grid, print_json, say, warn
from doubleread.errors import DoublereadError
from doubleread.report import review as worded
from doubleread.report.words import SYNTHETIC
from doubleread.review.policies import POLICIES, Policy
from doubleread.wording import counted
from doubleread.workflows.project import exports, overview
from doubleread.workflows.project.splits import splitting_of
from doubleread.workflows.review import actions, adjudicated, queue
from doubleread.workflows.review.decisions import new_action
from doubleread.workflows.review.history import every_decision
from doubleread.workflows.review.queue import Part

Option = typer.Option
Reviewer = Annotated[str, Option(help="Who decides.")]


def decide(
    project: ProjectFile,
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="From “disputes”.")],
    reviewer: Reviewer,
    take: Annotated[
        list[str] | None, Option(metavar="CODER", help="Repeat it to keep both.")
    ] = None,
    none: Annotated[bool, Option("--none", help="Nothing belongs here.")] = False,
    flag: Annotated[bool, Option("--flag", help="Put it in the tie-break list.")] = False,
    comment: Annotated[str, Option(help="Why.")] = "",
    cause: Annotated[str, Option(help="slip, unclear guideline or ambiguous text.")] = "",
    overrule: Annotated[bool, Option("--overrule", help="Replace another's decision.")] = False,
) -> None:
    """Settle one dispute, or several as one action."""
    if bool(take) + none + flag != 1:
        raise DoublereadError("Give one of --take CODER, --none and --flag.")
    overview.open_project(project)
    kind = "flag" if flag else actions.kind_of(take or (), ())
    assignment = actions.decide(
        project, ids, new_action(reviewer, kind, comment, cause), take or (), (), overrule
    )
    say(worded.queue_headline(queue.tally(project, Part(assignment=assignment)), "open"))


def merge(
    project: ProjectFile,
    rule: Annotated[str, typer.Argument(help=f"{', '.join(POLICIES)}.")],
    reviewer: Reviewer,
    coder: Annotated[str | None, Option(help="Whom to prefer.")] = None,
    concept: Annotated[list[str] | None, Option(help="Only its disputes; repeatable.")] = None,
    kind: Annotated[list[str] | None, Option(help="Only this kind; repeatable.")] = None,
    topic: Annotated[
        list[str] | None, Option(help="Only this question or type of relation; repeatable.")
    ] = None,
    document: Annotated[str, Option(help="Only this document.")] = "",
    dry_run: Annotated[bool, Option("--dry-run", help="Show it, but write nothing.")] = False,
    json: Json = False,
) -> None:
    """Settle open disputes by a rule."""
    overview.open_project(project)
    chosen, concepts, kinds = Policy(rule, coder), tuple(concept or ()), tuple(kind or ())
    part = Part("open", concepts, kinds, document, topics=tuple(topic or ()))
    proposals = actions.propose(project, chosen, part)
    settled = sum(proposal.result is not None for proposal in proposals)
    if not dry_run:
        settled = actions.merge(project, chosen, proposals, reviewer)
    if json:
        print_json(list(map(worded.proposal_record, proposals)))
        return
    if dry_run:
        print_grid(worded.proposals_grid(proposals))
    say(
        f"{'Would settle' if dry_run else 'Settled'} {settled:,} of "
        f"{counted(len(proposals), 'open dispute')}."
    )


def undo(project: ProjectFile, reviewer: Reviewer) -> None:
    """Take back the reviewer's latest action."""
    overview.open_project(project)
    undone, outcome = actions.undo(project, reviewer)
    say(f"Undid {counted(undone, 'decision')}. {outcome}".strip())


def review(
    project: ProjectFile,
    coders: Annotated[
        list[str] | None, Option(metavar="A B", help="Review only these coders' work.")
    ] = None,
    all_coders: Annotated[bool, Option("--all-coders", help="Review everyone's again.")] = False,
    json: Json = False,
) -> None:
    """Show how far the review is, or choose whose work is reviewed."""
    if coders and all_coders:
        raise DoublereadError("Give --coders or --all-coders, not both.")
    overview.open_project(project)
    if coders or all_coders:
        reopened = actions.choose_coders(project, coders or None)
        note(f"This reopened {counted(reopened, 'decision')}.")
    if json:
        print_json(actions.progress(project))
        return
    say(f"Under review: {', '.join(adjudicated.review_coders(project))}.")
    say(worded.queue_headline(queue.tally(project, Part()), "open"))
    say(str(adjudicated.coverage(project)))


def history(project: ProjectFile, json: Json = False) -> None:
    """List every decision, the latest first."""
    overview.open_project(project)
    decisions = every_decision(project)
    if json:
        print_json(worded.history_records(decisions))
    else:
        print_grid(worded.history_grid(decisions))


def export(
    project: ProjectFile,
    out: Annotated[Path, typer.Argument(help="A file; for some formats, a folder or a .zip.")],
    layer: Annotated[str, Option(help="A coder, a reference, or adjudicated.")],
    format_: Annotated[str, Option("--format", help="Such as jsonl, brat or csv.")],
    single_coded: Annotated[
        bool, Option("--single-coded", help="Add what one coder alone read to adjudicated.")
    ] = False,
    splits: SplitTable = None,
    split_field: SplitField = None,
    seed: SplitSeed = None,
    shares: SplitShares = None,
) -> None:
    """Write a layer in another tool's format, or as training, development and test sets."""
    overview.open_project(project)
    splitting = splitting_of(splits, split_field, seed, shares)
    exported = exports.export(project, layer, format_, single_coded, splitting)
    exports.save(exported, out)
    note(*exported.notices)
    if overview.overview(project).synthetic:
        warn(SYNTHETIC)
    say(f"Wrote {counted(exported.documents, 'document')} with {exported.contents} to {out}.")
