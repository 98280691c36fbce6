"""What labelling changed about whole documents, compared with the original highlights."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from doubleread.corpus.labelling import is_positive, values_of
from doubleread.corpus.model import Span

Spans = Mapping[str, Sequence[Span]]  # of one concept, by the document's id
# A document, a span that says it, and the time or status that is said.
Statement = tuple[str, Span, str]


@dataclass(frozen=True)
class Change:
    concept: str
    documents: int
    unfinished: int  # documents that do not count yet
    removed: Sequence[Statement]
    both: int
    added: Sequence[Statement]

    @property
    def original_only(self) -> int:
        return len(self.removed)

    @property
    def new_only(self) -> int:
        return len(self.added)


def count_changes(
    concept: str, original: Spans, new: Spans, asked: str, kinds: Collection[str], unfinished: int
) -> Change:
    """Counts statements such as “this note has a statin, before its date”, not mentions.

    `asked` is the time or status, and `kinds` are the attributes that the lexicon gives, such as
    a drug's classes. Either is passed over where the original never has it.
    """
    used = {name for spans in original.values() for span in spans for name, _ in span.attributes}
    if any(original.values()):
        asked, kinds = asked * (asked in used), () if used.isdisjoint(kinds) else kinds

    def statements(spans: Spans) -> dict[tuple[str, frozenset[str], str], Statement]:
        return {
            (document, kind, value.casefold()): (document, span, value)
            for document, own in spans.items()
            for span in filter(is_positive, own)
            for kind in [frozenset(v.casefold() for name, v in span.attributes if name in kinds)]
            for value in values_of(span.attributes, asked) or [""]
        }

    before, after = statements(original), statements(new)
    removed = sorted(before[key] for key in before.keys() - after.keys())
    added = sorted(after[key] for key in after.keys() - before.keys())
    return Change(concept, len(new), unfinished, removed, len(before) - len(removed), added)
