"""Everything that an import would write, for the user to see first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from doubleread.corpus.model import Document, LayerKind, Reading, is_synthetic
from doubleread.formats.questions import Asked
from doubleread.store.recodings import Change
from doubleread.wording import counted
from doubleread.workflows.imports.tallies import Tally

SUMMARY = ("layer", "kind", "documents", "spans", "new", "changed", "unchanged")
TALLY = ("found", "kept", "left_out")
CHANGED = "Readings that change"


@dataclass(frozen=True)
class LayerPlan:
    name: str
    kind: LayerKind
    documents: int
    spans: int
    new: Mapping[str, Reading]  # by document id
    changed: Mapping[str, Reading]
    tally: Tally
    recodings: Mapping[str, Change]  # among the changed ones

    @property
    def has_only_spans(self) -> bool:
        readings = (*self.new.values(), *self.changed.values())
        return not any(r.answers or r.relations or r.events or r.unplaced for r in readings)

    def summary(self) -> dict[str, str | int]:
        new, changed = len(self.new), len(self.changed)
        counts = (self.documents, self.spans, new, changed, self.documents - new - changed)
        sums = (self.tally.found, self.tally.kept, self.tally.left_out)
        values: list[str | int] = [self.name, self.kind, *counts, *sums]
        return dict(zip((*SUMMARY, *TALLY), values, strict=True))


@dataclass(frozen=True)
class ImportPlan:
    """Everything that an import would write."""

    sources: Sequence[str]
    batch: str
    documents: int
    new_documents: Sequence[Document]
    with_new_fields: Sequence[Document]
    with_new_texts: Sequence[Document]  # so far they had only answers
    concepts: Sequence[str]
    questions: Sequence[str]
    newly_declared: Sequence[str]
    layers: Sequence[LayerPlan]
    tallies: Sequence[Tally]  # also of work that becomes no layer
    answers: Sequence[Asked]
    settings: Mapping[str, str]  # those that change
    warnings: Sequence[str]  # likely mistakes
    remarks: Sequence[str]  # what was assumed or repaired
    lists: Mapping[str, Sequence[str]]  # by their headings
    state: object  # the plan holds only while the project is in this state
    reopened: int = 0  # decisions that would no longer hold

    @property
    def cautions(self) -> list[str]:
        """What the user should see before confirming."""
        amount = counted(self.reopened, "decision")
        reopens = [f"This import reopens {amount}, since the spans at issue change."]
        # Any bytes can be read in a wrong code page, so only a person can tell.
        spelling = [
            f"Check the spelling. {asked}"
            for asked in self.answers
            if asked.remembered and asked.question.open_ended
        ]
        return [*(reopens if self.reopened else ()), *spelling, *self.warnings]

    @property
    def notices(self) -> list[str]:
        """The report that stays in the project, with what matters most first."""
        lists = (f"{heading}: {'; '.join(lines)}" for heading, lines in self.lists.items())
        return [*self.cautions, *map(str, [*self.tallies, *self.answers]), *self.remarks, *lists]

    @property
    def is_synthetic(self) -> bool:
        return any(is_synthetic(document.fields) for document in self.new_documents)

    @property
    def changes_nothing(self) -> bool:
        changed = any(layer.new or layer.changed for layer in self.layers) or self.settings
        documents = self.new_documents or self.with_new_fields or self.with_new_texts
        return not (changed or documents or self.newly_declared)
