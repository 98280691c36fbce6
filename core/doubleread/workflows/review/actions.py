"""The review as a manager or a program sees it: decide by id, merge by policy, undo, look back."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from doubleread.corpus.decisions import Action, Decision, pks_of
from doubleread.corpus.guideline import GUIDELINE
from doubleread.corpus.labelling import Assignment
from doubleread.corpus.model import Annotation, Reading, Relation, Span
from doubleread.disputes import Kind
from doubleread.errors import DoublereadError, StaleError
from doubleread.formats.parsed import clean_name
from doubleread.review.choices import as_result
from doubleread.review.policies import Policy, Proposal
from doubleread.store import catalogue, comparisons, connection, decisions, documents, queue
from doubleread.store.annotations import as_read
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.wording import listing
from doubleread.workflows.compare.disputes import comparison
from doubleread.workflows.compare.documents import (
    DocumentView,
    document_of,
    reread,
    views,
    views_by_id,
)
from doubleread.workflows.compare.versions import versions
from doubleread.workflows.jobs.progress import CHUNK, Progress, chunks, collector_paused, silent
from doubleread.workflows.labelling import pairs
from doubleread.workflows.review import adjudicated
from doubleread.workflows.review import coders as reviewed
from doubleread.workflows.review import decisions as review_decisions
from doubleread.workflows.review.decisions import Choice, new_action, record, reviewing
from doubleread.workflows.review.queue import Part, query_for, tally
from doubleread.workflows.review.standing import histories


def choose_coders(
    path: Path,
    names: Sequence[str] | None,
    dry_run: bool = False,
    seen: Sequence[str] | None = None,
) -> int:
    """None is every coder, also any who comes later. Returns how many decisions cease to hold.

    They hold again if the coders are changed back. `seen` is whose work the user saw under review.
    """
    names = None if names is None else list(dict.fromkeys(map(clean_name, names)))
    with connection.reading(path) as db:
        every, before = reviewed.every(db), reviewed.under_review(db)
        offered = (*every, *reviewed.models(db))
        if names is not None and (len(names) < 2 or not set(names) <= set(offered)):
            raise DoublereadError(f"Choose two or more of the coders: {', '.join(offered)}.")
        pks = sorted(decisions.latest_in(db))
        lost = len(_holding(db, before, pks) - _holding(db, names or every, pks))
    if not dry_run:
        with connection.writing(path) as db:
            if seen is not None and set(seen) != set(reviewed.under_review(db)):
                raise StaleError("Other coders have been chosen for the review meanwhile.")
            reviewed.name_in(db, reviewed.CHOSEN, names)
    return lost


def decisions_reopened(path: Path, readings: Mapping[str, Mapping[str, Reading]]) -> int:
    """How many decisions would cease to hold with these coders' readings, by document id."""
    with connection.reading_or_empty(path) as db:
        coders = reviewed.under_review(db)
        joining = () if reviewed.is_chosen(db) else readings.keys() - catalogue.layer_pks(db)
        changing = [coder for coder in readings if coder in coders or coder in joining]
        ids = {name for coder in changing for name in readings[coder]}
        pks = sorted(decisions.latest_in(db, documents.pks(db, ids).values()))
        past, lost = histories(db, coders, versions(db, coders, pks)), 0
        for view in views(db, coders, pks):
            name = view.document.id
            new = {c: as_read(db, readings[c][name]) for c in changing if name in readings[c]}
            after = reread(view, past, new)
            lost += len(pks_of(view.in_force.values()) - pks_of(after.in_force.values()))
        return lost


def _holding(db: Connection, coders: Sequence[str], pks: Sequence[int]) -> set[int]:
    return pks_of(
        decision for view in views(db, coders, pks) for decision in view.in_force.values()
    )


def progress(path: Path) -> dict[str, Any]:
    counts, covered = tally(path, Part()), adjudicated.coverage(path)
    return {
        "coders": list(covered.coders),
        "open": counts.open,
        "tie_break": counts.tie_break,
        "settled": counts.settled,
        "documents": covered.documents,
        "settled_documents": covered.settled_documents,
        "outside": asdict(covered.outside) | {"coders": list(covered.outside.coders)},
    }


def kind_of(take: Sequence[str], own: Sequence[Annotation]) -> str:
    return "edit" if own else ("neither", "take", "both")[min(len(take), 2)]


def decide(
    path: Path,
    ids: Sequence[str],
    action: Action,
    take: Sequence[str] = (),
    own: Sequence[Annotation] = (),
    overrule: bool = False,
) -> int:
    """As one action, give these disputes what the coders in `take` have there, and `own`.

    Returns the assignment whose differences they are, or 0 for the project's coders.
    """
    if not ids or (own and len(ids) > 1):
        raise DoublereadError("Name a dispute; only one, if you give spans of your own.")
    assignment = _assignment_with(path, ids[0])
    coders: Sequence[str] = assignment.layers if assignment else _coders_with(path, ids[0])
    if assignment:
        seats = ((name, assignment.seat_of(name)) for name in take)
        take = [name if seat is None else coders[seat] for name, seat in seats]
    with comparison(path, coders) as (db, compared):
        holders = {key: comparisons.document_of(db, compared, key) for key in ids}
    with reviewing(path, coders) as (db, coders):
        by_id = views_by_id(db, coders, filter(None, holders.values()))
        answers = []
        for key, document in holders.items():
            view = by_id.get(document or "")
            if view is None or key not in view.asked:
                raise DoublereadError(
                    f"There is no dispute {key} between {listing(coders)}, whose work is "
                    "under review. List the disputes again, or choose other coders for the review."
                )
            options = view.asked[key].options
            for coder in set(take) - options.keys():
                raise DoublereadError(f"“{coder}” is no party to it. Choose: {', '.join(options)}.")
            result = (*(held for coder in take for held in options[coder]), *own)
            answers.append(
                Choice(view.document.id, key, result, _in_force(view, key), None, overrule)
            )
        clash = record(db, coders, action, answers)
    if clash:
        raise DoublereadError(clash)
    return assignment.number if assignment else 0


def _assignment_with(path: Path, dispute: str) -> Assignment | None:
    for number, assignment in pairs.assignments_of(path).items():
        if document_of(path, pairs.layers_of(path, number), dispute):
            return assignment
    return None


def mark(
    path: Path, document: str, marked: Span | Relation, action: Action, overrule: bool = False
) -> None:
    """Add what all coders missed or, if the action is "remove", take out what stands."""
    with reviewing(path) as (db, coders):
        view = views_by_id(db, coders, [document]).get(document)
        answers = [Choice(document, None, (marked,), overrule=overrule)]
        if view and action.kind == "remove":
            answers = [
                Choice(document, place, rest, _in_force(view, place), overrule=overrule)
                for place, rest in _without(marked, view).items()
            ]
        clash = record(db, coders, action, answers)
    if clash:
        raise DoublereadError(clash)


def _without(marked: Span | Relation, view: DocumentView) -> dict[str, tuple[Any, ...]]:
    """Each place where it stands, with what else stands there."""
    there: Mapping[str, tuple[Any, ...]] = view.standing_links
    if isinstance(marked, Span):
        there = view.agreed_places | {place: made.result for place, made in view.standing.items()}
    # Attributes need to be given only to tell it from another that is the same without them.
    is_exact = any(marked in held for held in there.values())
    rest = {
        place: tuple(a for a in held if (a != marked if is_exact else _plain(a) != _plain(marked)))
        for place, held in there.items()
    }
    if changed := {place: held for place, held in rest.items() if held != there[place]}:
        return changed
    what = "span" if isinstance(marked, Span) else "relation"
    raise DoublereadError(f"That {what} is neither agreed, added nor settled. Check its offsets.")


def _plain(marked: Span | Relation) -> object:
    if isinstance(marked, Span):
        return marked.mention
    return marked.source.mention, marked.type, marked.target.mention


def _in_force(view: DocumentView, place: str) -> int | None:
    """A program has no screen, so it is taken to know what stands."""
    return view.in_force[place].pk if place in view.in_force else None


def _coders_with(path: Path, dispute: str) -> Sequence[str]:
    """Those under review, or else some of them whose disputes were last listed."""
    coders = adjudicated.review_coders(path)
    with connection.reading(path) as db:
        listed = reviewed.named_in(db, reviewed.LISTED)
    if len(listed) > 1 and set(listed) < set(coders) and not document_of(path, coders, dispute):
        return listed
    return coders


@collector_paused()
def propose(
    path: Path, policy: Policy, part: Part, on_progress: Progress = silent
) -> list[Proposal]:
    """Only for open disputes, so that a policy never overwrites a decision."""
    coders = adjudicated.review_coders(path, part.assignment)
    if policy.coder is not None and policy.coder not in coders:
        raise DoublereadError(f"“{policy.coder}” is not under review. Choose: {', '.join(coders)}.")
    if part.status not in ("open", "all"):
        return []
    with comparison(path, coders) as (db, compared):
        entries = queue.entries(db, query_for(db, compared, replace(part, status="open")))
    wanted, pks = {entry.id for entry in entries}, sorted({entry.document for entry in entries})
    proposals = []
    for chunk in chunks(pks, "Trying the rule", on_progress if len(pks) > CHUNK else silent):
        with connection.reading(path) as db:
            loaded = views(db, coders, chunk)
        for view in loaded:
            own = [
                Proposal(view.document, key, dispute, policy.apply(dispute, view.several))
                for key, dispute in view.asked.items()
                if key in wanted and dispute.kind != Kind.RELATION
            ]
            proposals += own + _for_relations(view, own, policy, part)
    return proposals


def _for_relations(
    view: DocumentView, earlier: Sequence[Proposal], policy: Policy, part: Part
) -> list[Proposal]:
    """For the relations that would be open once the policy has settled these spans."""
    if not view.beyond.disputes and not view.beyond.unasked:
        return []
    action = Action("", "rule", "")
    after = view.assuming(
        Decision(view.pk, new.id, new.dispute.options, as_result(new.result), "settled", action)
        for new in earlier
        if new.id in view.disputes and new.result is not None
    )
    return [
        Proposal(view.document, key, dispute, policy.apply(dispute))
        for key, dispute in after.beyond.disputes.items()
        if dispute.kind == Kind.RELATION
        and after.status(key) == "open"
        and part.admits(key, dispute)
    ]


@collector_paused()
def merge(
    path: Path,
    policy: Policy,
    proposals: Sequence[Proposal],
    reviewer: str,
    coders: Sequence[str] = (),
) -> int:
    """Returns how many disputes it settled: not those that someone decided since the preview."""
    with reviewing(path, coders) as (db, coders):
        decided = decisions.in_force_at(db, (proposal.id for proposal in proposals))
        answers = [
            Choice(proposal.document.id, proposal.id, proposal.result)
            for proposal in proposals
            if proposal.result is not None and proposal.id not in decided
        ]
        if answers:
            record(db, coders, new_action(reviewer, "rule", rule=str(policy)), answers)
    return len(answers)


def last_merge(path: Path, coders: Sequence[str] = ()) -> decisions.Done | None:
    with connection.reading(path) as db:
        return pairs.own_action(db, coders, decisions.last_undoable(db, None, rules_only=True))


def undo(path: Path, reviewer: str, token: str | None = None) -> tuple[int, str]:
    """Take back the action with this token, or else the reviewer's latest."""
    with connection.writing(path) as db:
        last = decisions.last_undoable(db, clean_name(reviewer))
        token = token or (last.token if last else "")
        undone, remark = review_decisions.undo(db, new_action(reviewer, "undo"), token)
    if last and (last.token, last.kind) == (token, GUIDELINE):
        remark = f"That action was {last.rule} of the guideline. {remark}".strip()
    return undone, remark
