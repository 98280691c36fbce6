"""What stands at each of a document's places today, given all that reviewers have decided in it.

A decision is about spans, not about the dispute in which they were shown. Merging, leaving out and
a further coder redraw the disputes, and the same decisions are read against the new ones. Nothing
is rewritten, so the result cannot depend on the order in which those changes were made.

Until the last step, spans are as they were stored, and their concepts are keys.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

from doubleread.corpus.decisions import Decision, joined
from doubleread.corpus.model import Mention, Span, shared_length
from doubleread.disputes import Dispute
from doubleread.review.choices import as_result
from doubleread.review.places import own_place
from doubleread.values import replace


@dataclass(frozen=True)
class Names:
    """What stored concepts and layers go by."""

    concepts: Mapping[str, str]  # by key. One that is left out has no name
    keys: Mapping[str, str]  # by name
    merged: Sequence[Mapping[str, str]]  # what each key counted as after 0, 1, 2, … merges
    coders: Mapping[str, str]  # those that were merged into another

    def after(self, merges: int, span: Span) -> Span:
        concept = self.merged[merges].get(span.concept)
        return replace(span, concept=concept) if concept else span

    def as_shown(self, span: Span) -> Span | None:
        return next(iter(self.shown([span])), None)

    def shown(self, spans: Iterable[Span]) -> list[Span]:
        named = ((span, self.concepts.get(span.concept)) for span in spans)
        return [Span(span.fragments, name, span.attributes) for span, name in named if name]


@dataclass(frozen=True)
class History:
    """One document in one review. Each reading and decision has the number of merges before it.

    Concepts that were one when either of them was made cannot be told apart between the two.
    """

    key: str
    coders: Collection[str]  # those under review who read it
    readings: Mapping[str, tuple[Sequence[Span], int]]  # theirs, and those of any coder decided on
    decisions: Sequence[tuple[Decision, int]]  # in order, without those that were undone


@dataclass(eq=False)
class _Holding:
    """A decision that has not lapsed."""

    decision: Decision
    merges: int
    versions: Mapping[str, set[Span]]  # what each of its coders had there
    kept: list[Span]  # its result, less what later decisions have replaced
    options: Mapping[Mention, set[Span]]  # all that they had


def in_force(
    history: History,
    names: Names,
    disputes: Mapping[str, Dispute],
    agreed: Mapping[str, tuple[Span, ...]],
) -> dict[str, Decision]:
    """By place. A dispute is open while any span in it has never been judged."""
    holding, judges = _still_holding(history, names)
    _replace_earlier(holding, history.key, names)
    options = {place: dispute.options for place, dispute in disputes.items()}
    options |= {place: dict.fromkeys(history.coders, spans) for place, spans in agreed.items()}
    places = {s.mention: p for p, held in options.items() for spans in held.values() for s in spans}
    sources, results = _place_results(holding, history, names, places)

    marked = [set(history.readings[coder][0]) for coder in history.coders]
    undecided, has_merged = set(), _holds_any(history, names.merged[-1])
    for span in set().union(*marked):
        for shown in names.shown([span]):
            place, judge = places[shown.mention], judges.get(span)
            if judge and (judge.options or place in agreed):
                sources[place].add(judge)
            elif place in disputes:
                undecided.add(place)
            elif has_merged and all(span in spans for spans in marked):
                results[place].append(shown)  # it was agreed before a merge brought others here
    nothing = dict.fromkeys(history.coders, ())
    return {
        place: _joined(deciders, place, options.get(place, nothing), results[place], names)
        for place, deciders in sources.items()
        if place not in undecided
    }


def _holds_any(history: History, concepts: Collection[str]) -> bool:
    """A merge changes nothing in a document that never had its concept."""
    read = (spans for spans, _ in history.readings.values())
    decided = (
        spans for made, _ in history.decisions for spans in (made.result, *made.options.values())
    )
    return bool(concepts) and any(
        s.concept in concepts for spans in chain(read, decided) for s in spans
    )


def _still_holding(history: History, names: Names) -> tuple[list[_Holding], dict[Span, _Holding]]:
    """Also the latest of them to judge each stored span."""

    @cache
    def as_seen(coder: str, merges: int) -> dict[Span, list[Span]]:
        """The stored spans behind each one that a reviewer would have been shown."""
        seen: dict[Span, list[Span]] = defaultdict(list)
        for span in history.readings[coder][0]:
            seen[names.after(merges, span)].append(span)
        return dict(seen)

    def behind(span: Span, coder: str, merges: int) -> list[Span]:
        merges = max(merges, history.readings[coder][1])
        return as_seen(coder, merges).get(names.after(merges, span), [])

    @cache
    def at_places(merges: int) -> dict[str, list[Span]]:
        places: dict[str, list[Span]] = defaultdict(list)
        for coder in history.coders:
            for span, stored in as_seen(coder, merges).items():
                places[_stored_place(span, history.key)] += stored
        return places

    holding: list[_Holding] = []
    judges: dict[Span, _Holding] = {}
    for decision, merges in history.decisions:
        versions: dict[str, list[set[Span]]] = defaultdict(list)
        for coder, spans in decision.options.items():
            versions[names.coders.get(coder, coder)].append(set(spans))
        # A person's answer outlasts its coders. A rule's is only as good as they are.
        others = versions if decision.action.by_person else ()
        coders = {*history.coders, *(coder for coder in others if coder in history.readings)}
        now = {
            span: {coder: stored for coder in coders if (stored := behind(span, coder, merges))}
            for spans in decision.options.values()
            for span in spans
        }
        if _has_lapsed(decision, versions, now, coders, names):
            continue
        held_by = {coder: set().union(*own) for coder, own in versions.items()}
        options: dict[Mention, set[Span]] = defaultdict(set)
        for span in now:
            options[span.mention].add(span)
        holding.append(held := _Holding(decision, merges, held_by, list(decision.result), options))
        for holders in now.values():
            judges.update((span, held) for stored in holders.values() for span in stored)
        for span in () if now else at_places(merges).get(decision.place, ()):
            judges.setdefault(span, held)
    return holding, judges


def _has_lapsed(
    decision: Decision,
    versions: Mapping[str, list[set[Span]]],
    now: Mapping[Span, Collection[str]],
    coders: Collection[str],
    names: Names,
) -> bool:
    """Whether coders have since changed its spans, so that one is gone or no longer in dispute."""
    unchanged = (
        {span for span, holders in now.items() if coder in holders} in versions[coder]
        for coder in versions.keys() & coders
    )
    if decision.action.by_person and versions.keys() & coders and all(unchanged):
        return False
    had = [{names.after(-1, span) for span in spans} for spans in decision.options.values()]
    return any(
        not holders
        or (len(holders) == len(coders) and not all(names.after(-1, span) in own for own in had))
        for span, holders in now.items()
    )


def _replace_earlier(holding: Sequence[_Holding], key: str, names: Names) -> None:
    """Takes out of each result what a later decision was made in place of."""
    touching: dict[object, set[_Holding]] = defaultdict(set)
    for later in holding:
        decision, judged = later.decision, later.options.keys()
        extents = [fragments for fragments, _ in judged]
        for earlier in set().union(
            *(touching[link] for link in (*extents, decision.place, decision.supersedes))
        ):
            earlier.kept = [
                span
                for span in earlier.kept
                if earlier.decision.place != decision.place
                and (
                    judged or _stored_place(names.after(later.merges, span), key) != decision.place
                )
                and judged.isdisjoint(
                    names.after(later.merges, anchor).mention
                    for anchor in _anchors(span, earlier, later.versions) or [span]
                )
            ]
        for link in (*extents, *(s.fragments for s in later.kept), decision.place, decision.pk):
            touching[link].add(later)


def _anchors(span: Span, holding: _Holding, coders: Iterable[str]) -> set[Span]:
    """The options with which a span of the result stands and falls, in a review of these coders.

    That is the span itself if one of them marked it, and otherwise what it took the place of.
    """
    versions = [holding.versions[coder] for coder in coders if coder in holding.versions]
    own = holding.options.get(span.mention, set())
    if any(own & version for version in versions):
        return own
    theirs = set[Span]().union(*versions)
    return own | ({s for s in theirs if shared_length(s.fragments, span.fragments)} or theirs)


def _place_results(
    holding: Sequence[_Holding], history: History, names: Names, places: Mapping[Mention, str]
) -> tuple[dict[str, set[_Holding]], dict[str, list[Span]]]:
    """A span whose dispute is gone stands at a place of its own, like one that was added."""
    sources: dict[str, set[_Holding]] = defaultdict(set)
    results: dict[str, list[Span]] = defaultdict(list)
    for place, latest in {held.decision.place: held for held in holding}.items():
        if not latest.options:
            sources[place].add(latest)
    for source in holding:
        for span in source.kept:
            for shown in names.shown([span]):
                anchors = names.shown(_anchors(span, source, history.coders))
                there = {places[anchor.mention] for anchor in anchors if anchor.mention in places}
                if not there and source.options:
                    there = {own_place(shown, history.key, names.keys)}
                for place in there or [source.decision.place]:
                    sources[place].add(source)
                    results[place].append(shown)
    return sources, results


def _joined(
    sources: Collection[_Holding],
    place: str,
    options: Mapping[str, tuple[Span, ...]],
    spans: Iterable[Span],
    names: Names,
) -> Decision:
    last = joined(source.decision for source in sources)
    proposed = tuple(names.shown(last.proposed))
    return replace(last, place=place, options=options, result=as_result(spans), proposed=proposed)


def _stored_place(span: Span, document_key: str) -> str:
    return own_place(span, document_key, {span.concept: span.concept})
