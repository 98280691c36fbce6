"""A document's answers and relations under review: what is agreed, asked and decided.

As with spans, a decision is about annotations, and is read against today's disputes. These have no
boundaries to overlap, so each annotation is simply kept or not by the latest decision to judge it.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from doubleread.corpus.decisions import Decision, joined
from doubleread.corpus.model import Annotation, Answer, Reading, Relation
from doubleread.disputes import Dispute, Kind, by_id, dispute_id
from doubleread.review.choices import as_result
from doubleread.review.places import is_own_place, own_place
from doubleread.review.relations import Ends, between_places
from doubleread.values import replace

_Options = Mapping[str, tuple[Any, ...]]
_Keys = tuple[str, Mapping[str, str]]  # the document's, and the concepts'


@dataclass(frozen=True)
class BeyondSpans:
    """By place. Relations are between the spans as they are settled."""

    disputes: Mapping[str, Dispute[Any]] = field(default_factory=dict)
    agreed: Mapping[str, tuple[Annotation, ...]] = field(default_factory=dict)
    standing: Mapping[str, Decision[Any]] = field(default_factory=dict)
    unasked: Collection[str] = ()  # relations that wait for an end, or no longer differ


def has_only_spans(readings: Mapping[str, Reading]) -> bool:
    return not any(read.answers or read.relations or read.events for read in readings.values())


def possible_disputes(
    readings: Mapping[str, Reading], disputes: Mapping[str, Dispute]
) -> list[Dispute[Any]]:
    """All that may be asked besides these disputes over spans, whatever is decided there."""
    if has_only_spans(readings):
        return []
    linked = between_places(readings, disputes)
    return [*_answer_disputes(readings), *(links for links in linked if _differ(links.options))]


def review_beyond_spans(
    readings: Mapping[str, Reading],
    disputes: Mapping[str, Dispute],
    ends: Ends,
    decisions: Sequence[Decision[Any]],
    keys: _Keys,
    several: Collection[str],
) -> BeyondSpans:
    """`decisions` are those on answers and relations, in order. `keys` make the places' ids.

    `several` are the questions that take several values.
    """
    asked: dict[str, Dispute[Any]] = by_id(_answer_disputes(readings), *keys)
    agreed: set[Any] = set.intersection(*({*read.answers} for read in readings.values()))
    unasked = []
    for links in between_places(readings, disputes):
        options: _Options = {}
        if ends.are_settled(links.annotations):
            followed = {coder: ends.followed(own) for coder, own in links.options.items()}
            common = set.intersection(*map(set, followed.values()))
            options = {c: tuple(r for r in own if r not in common) for c, own in followed.items()}
            agreed |= common
        if _differ(options):
            asked[dispute_id(links, *keys)] = replace(links, options=options)
        elif _differ(links.options):
            unasked.append(dispute_id(links, *keys))
    by_place = {own_place(annotation, *keys): (annotation,) for annotation in agreed}
    places = {place: dict.fromkeys(readings, held) for place, held in by_place.items()}
    standing = _in_force(
        [now for decision in decisions if (now := _followed(decision, ends))],
        places | {place: dispute.options for place, dispute in asked.items()},
        readings.keys(),
        lambda annotation: own_place(annotation, *keys),
    )
    return BeyondSpans(asked, by_place, _with_one_value(standing, by_place, several), unasked)


def _answer_disputes(readings: Mapping[str, Reading]) -> list[Dispute[Answer]]:
    """A question's differing values are rivals if nobody gave two of them.

    Otherwise each is a dispute of its own, to be kept or dropped.
    """
    given = {coder: set(reading.answers) for coder, reading in readings.items()}
    differing: dict[str, set[Answer]] = defaultdict(set)
    for answer in sorted(set[Answer]().union(*given.values())):
        if not all(answer in own for own in given.values()):
            differing[answer.question].add(answer)
    disputes = []
    for answers in differing.values():
        are_rivals = all(len(own & answers) < 2 for own in given.values())
        for place in [answers] if are_rivals else [{answer} for answer in sorted(answers)]:
            options = {coder: tuple(own & place) for coder, own in given.items()}
            disputes.append(Dispute(Kind.ANSWER, options))
    return disputes


def _differ(options: _Options) -> bool:
    return len(set(options.values())) > 1


def _followed(decision: Decision[Any], ends: Ends) -> Decision[Any] | None:
    """A decision on relations waits while an end is open again, and goes with a dropped one."""
    if not any(isinstance(annotation, Relation) for annotation in decision.annotations):
        return decision
    return decision.following(ends.followed) if ends.are_settled(decision.annotations) else None


def _in_force(
    decisions: Sequence[Decision[Any]],
    options: Mapping[str, _Options],
    coders: Collection[str],
    place_of: Callable[[Annotation], str],
) -> dict[str, Decision[Any]]:
    """By place. A dispute is open while anything in it has never been judged."""
    places = {a: place for place, held in options.items() for own in held.values() for a in own}
    at_place = {d.place: d for d in decisions if not _has_lapsed(d, options, places, coders)}
    holding = sorted(at_place.values(), key=lambda decision: decision.pk)
    judges: dict[Annotation, Decision[Any]] = {}
    for decision in holding:
        for earlier in {judges[a].pk: judges[a] for a in decision.judged & judges.keys()}.values():
            # What an earlier one chose in place of these is no longer chosen, unless among others.
            for chosen in earlier.result if len(earlier.result) == 1 else ():
                if judges.get(chosen) is not earlier:
                    continue
                if places.get(chosen) in map(places.get, decision.judged):
                    judges[chosen] = decision
                else:
                    del judges[chosen]
        judges.update(dict.fromkeys(decision.judged, decision))
    sources: dict[str, list[Decision[Any]]] = defaultdict(list)
    results: dict[str, set[Annotation]] = defaultdict(set)
    for annotation in judges.keys() & places.keys():
        sources[places[annotation]].append(judges[annotation])
        results[places[annotation]].update({annotation} & set(judges[annotation].result))
    for decision in holding:
        # What the reviewer gave of their own stands until the rest is judged anew.
        own = [
            annotation
            for annotation in decision.result
            if (annotation not in places or annotation not in decision.judged)
            and judges.get(annotation, decision).pk <= decision.pk
        ]
        if own and all(judges.get(annotation) is decision for annotation in decision.judged):
            homes = [places[annotation] for annotation in decision.judged if annotation in places]
            apart = decision.place if is_own_place(decision.place) else place_of(own[0])
            sources[home := min(homes, default=apart)].append(decision)
            results[home].update(own)
    undecided = {place for annotation, place in places.items() if annotation not in judges}
    return {
        place: replace(
            joined(deciders),
            place=place,
            options=options.get(place, dict.fromkeys(coders, ())),
            result=as_result(results[place]),
        )
        for place, deciders in sources.items()
        if place not in undecided
    }


def _with_one_value(
    standing: Mapping[str, Decision[Any]],
    agreed: Mapping[str, tuple[Annotation, ...]],
    several: Collection[str],
) -> dict[str, Decision[Any]]:
    """Where a question takes one value, a decision that would give it a second does not hold."""
    values: dict[str, set[Answer]] = defaultdict(set)

    def fits(held: Iterable[Annotation]) -> bool:
        answers = {a for a in held if isinstance(a, Answer) and a.question not in several}
        if not answers:
            return True
        given = values[min(answers).question]
        if len(given | answers) == 1:
            given |= answers
        return given == answers

    for place in agreed.keys() - standing.keys():
        fits(agreed[place])
    latest_first = sorted(standing.items(), key=lambda item: -item[1].pk)
    return {place: decision for place, decision in latest_first if fits(decision.result)}


def _has_lapsed(
    decision: Decision[Any],
    options: Mapping[str, _Options],
    places: Mapping[Annotation, str],
    coders: Collection[str],
) -> bool:
    """Whether one of its disputes has ended. A person's answer outlasts a coder who is left out."""
    for annotation in decision.judged:
        now = options[places[annotation]] if annotation in places else dict.fromkeys(coders, ())
        changed = (
            (annotation in then) != (annotation in now[coder])
            for coder, then in decision.options.items()
            if coder in now
        )
        if not _differ(now) and (any(changed) or not decision.action.by_person):
            return True
    return False
