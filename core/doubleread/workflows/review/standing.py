"""Loads what `review.standing` needs to say which decisions are in force."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from doubleread.corpus.decisions import Decision
from doubleread.corpus.model import Span
from doubleread.disputes import Dispute, dispute_id, find_differences
from doubleread.review.adjudication import agreed_places
from doubleread.review.standing import History, Names, in_force
from doubleread.store import catalogue, changes, decisions, readings
from doubleread.store.connection import Connection
from doubleread.workflows.compare.versions import Versions
from doubleread.workflows.labelling import pairs


@dataclass(frozen=True)
class Histories:
    """Of those documents in which something was decided. They still lack their keys."""

    by_document: Mapping[int, History]
    names: Names
    stored_keys: Mapping[str, str]  # by the names under which an import stores spans
    under_review: bool  # false where a reference or a derived layer is among the layers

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
            return {made.place: self._shown(made) for made, _ in history.decisions}
        places = agreed_places(agreed, key, self.names.keys)
        return in_force(replace(history, key=key), self.names, disputes, places)

    def standing_with(
        self, document: int, key: str, new: Mapping[str, Sequence[Span]]
    ) -> dict[str, Decision]:
        """As it would be if these coders' spans were imported."""
        if (history := self.by_document.get(document)) is None:
            return {}
        keys = {span.concept: f"new {span.concept}" for spans in new.values() for span in spans}
        unknown = {key: name for name, key in keys.items() if name not in self.stored_keys}
        keys |= self.stored_keys
        names = replace(self.names, concepts={**self.names.concepts, **unknown}, keys=keys)
        read = dict(history.readings)
        for coder, spans in new.items():
            stored = [Span(s.fragments, keys[s.concept], s.attributes) for s in spans]
            read[coder] = stored, len(names.merged) - 1
        history = History(key, {*history.coders, *new}, read, history.decisions)
        differences = find_differences(
            {coder: names.shown(read[coder][0]) for coder in history.coders}
        )
        disputes = {dispute_id(dispute, key, keys): dispute for dispute in differences.disputes}
        return in_force(history, names, disputes, agreed_places(differences.agreed, key, keys))

    def _shown(self, made: Decision) -> Decision:
        options = {coder: tuple(self.names.shown(own)) for coder, own in made.options.items()}
        return replace(made, options=options, spans=tuple(self.names.shown(made.spans)))


def histories(db: Connection, layers: Sequence[str], read: Versions) -> Histories:
    """`read` has the readings of these layers that are compared."""
    keys, merges = catalogue.stored_concept_keys(db), changes.concept_merges(db)
    names, layer_pks = _names(db, keys, merges), catalogue.layer_pks(db)
    after_decision, after_reading = [m.decision for m in merges], [m.reading for m in merges]
    made: dict[int, list[tuple[Decision, int]]] = {}
    for decision in pairs.own_decisions(db, layers, decisions.not_undone(db, read, keys)):
        made.setdefault(decision.document, []).append(
            (decision, bisect_left(after_decision, decision.pk))
        )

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
    kinds = {catalogue.layer_kind(db, layer) for layer in layers}
    stored_keys = {name: keys[pk] for name, pk in catalogue.stored_concept_pks(db).items()}
    return Histories(by_document, names, stored_keys, kinds <= {"coder", "judged"})


def _names(db: Connection, keys: Mapping[int, str], merges: Sequence[changes.Merge]) -> Names:
    merged: list[dict[str, str]] = [{}]
    for merge in merges:
        old, into = keys[merge.concept], keys[merge.into]
        so_far = {key: into if other == old else other for key, other in merged[-1].items()}
        merged.append(so_far | {old: into})
    shown = {keys[pk]: name for pk, name in catalogue.concept_names(db).items()}
    return Names(shown, catalogue.concept_keys(db), merged, changes.merged_layers(db))
