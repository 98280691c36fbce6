"""Loads what `review.standing` needs to say which decisions are in force."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from doubleread.corpus.decisions import Decision
from doubleread.corpus.model import Reading, Relation, Span
from doubleread.disputes import Dispute
from doubleread.review.places import agreed_places
from doubleread.review.standing import History, Names, in_force
from doubleread.store import catalogue, changes, decisions, readings
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.workflows.compare.versions import Versions
from doubleread.workflows.labelling import pairs
from doubleread.workflows.review import coders as reviewed


@dataclass(frozen=True)
class Histories:
    """Of those documents in which something was decided. They still lack their keys."""

    by_document: Mapping[int, History]
    other_decisions: Mapping[int, Sequence[Decision[Any]]]  # on answers and relations
    names: Names
    stored_keys: Mapping[str, str]  # by the names under which an import stores spans
    under_review: bool  # false with a reference, a derived layer or a model outside the review

    def standing(
        self,
        document: int,
        key: str,
        disputes: Mapping[str, Dispute],
        agreed: Iterable[Mapping[str, Span]],
    ) -> dict[str, Decision]:
        history = self.by_document.get(document)
        if history is None:
            return {}
        if not self.under_review:
            return {made.place: _as_shown(made, self.names) for made, _ in history.decisions}
        places = agreed_places(agreed, key, self.names.keys)
        return in_force(replace(history, key=key), self.names, disputes, places)

    def with_readings(
        self, document: int, new: Mapping[str, Reading]
    ) -> tuple["Histories", dict[str, Reading]]:
        """As after an import of these coders' readings, and those readings as they would show."""
        keys = {span.concept: f"new {span.concept}" for own in new.values() for span in own.spans}
        unknown = {key: name for name, key in keys.items() if name not in self.stored_keys}
        keys |= self.stored_keys
        names = replace(self.names, concepts={**self.names.concepts, **unknown}, keys=keys)
        history = self.by_document.get(document) or History("", (), {}, ())
        read, shown = dict(history.readings), {}
        for coder, reading in new.items():
            stored = reading.following(lambda s: Span(s.fragments, keys[s.concept], s.attributes))
            read[coder] = stored.spans, len(names.merged) - 1
            shown[coder] = stored.following(names.as_shown)
        history = replace(history, coders={*history.coders, *new}, readings=read)
        by_document = {document: history} if history.decisions else {}
        return replace(self, by_document=by_document, names=names), shown


def histories(db: Connection, layers: Sequence[str], read: Versions) -> Histories:
    """`read` has the readings of these layers that are compared."""
    keys, merges = catalogue.stored_concept_keys(db), changes.concept_merges(db)
    names, layer_pks = _names(db, keys, merges), catalogue.layer_pks(db)
    after_decision, after_reading = [m.decision for m in merges], [m.reading for m in merges]
    made: dict[int, list[tuple[Decision, int]]] = {}
    others: dict[int, list[Decision[Any]]] = {}
    every = pairs.own_decisions(db, layers, decisions.not_undone(db, read, keys))
    latest = {decision.place: decision for decision in every}
    for decision in every:
        # To remove what a reviewer added is a decision that holds nothing, of whichever type.
        held = _type_held(decision) or _type_held(latest[decision.place])
        if held in (Span, None):
            merged = bisect_left(after_decision, decision.pk)
            made.setdefault(decision.document, []).append((decision, merged))
        if held is not Span:
            others.setdefault(decision.document, []).append(_as_shown(decision, names))
    wanted = {document: dict(read[document]) for document in made}
    named = {coder for own in made.values() for decision, _ in own for coder in decision.options}
    for coder in {names.coders.get(coder, coder) for coder in named} - set(layers):
        for document, pk in readings.current_by_pk(db, layer_pks[coder], made).items():
            wanted[document][coder] = pk
    spans = readings.stored_spans(db, (pk for own in wanted.values() for pk in own.values()), keys)
    by_document = {
        document: History(
            "",
            list(read[document]),
            {coder: (spans[pk], bisect_left(after_reading, pk)) for coder, pk in own.items()},
            made[document],
        )
        for document, own in wanted.items()
    }
    kinds = {catalogue.layer_kind(db, layer) for layer in {*layers} - {*reviewed.under_review(db)}}
    stored_keys = {name: keys[pk] for name, pk in catalogue.stored_concept_pks(db).items()}
    under_review = kinds <= {"coder", "judged"}
    return Histories(by_document, others if under_review else {}, names, stored_keys, under_review)


def _type_held(decision: Decision[Any]) -> type | None:
    held = (decision.result, *decision.options.values())
    return next((type(own[0]) for own in held if own), None)


def _as_shown(decision: Decision[Any], names: Names) -> Decision[Any]:
    def shown(held: Any) -> Any:
        if isinstance(held, Span):
            return names.as_shown(held)
        return held.following(names.as_shown) if isinstance(held, Relation) else held

    options = {names.coders.get(coder, coder): own for coder, own in decision.options.items()}
    renamed = replace(decision, options=options)
    return renamed.following(lambda own: tuple(filter(None, map(shown, own))))


def _names(db: Connection, keys: Mapping[int, str], merges: Sequence[changes.Merge]) -> Names:
    merged: list[dict[str, str]] = [{}]
    for merge in merges:
        old, into = keys[merge.concept], keys[merge.into]
        so_far = {key: into if other == old else other for key, other in merged[-1].items()}
        merged.append(so_far | {old: into})
    shown = {keys[pk]: name for pk, name in catalogue.concept_names(db).items()}
    return Names(shown, catalogue.concept_keys(db), merged, changes.merged_layers(db))
