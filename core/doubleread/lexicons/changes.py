"""What labelling changed about whole documents, compared with the original highlights."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from doubleread.corpus.labelling import is_positive, values_of
from doubleread.corpus.model import Span

Spans = Mapping[int, Sequence[Span]]  # of one concept, by document


@dataclass(frozen=True)
class Change:
    concept: str
    documents: int
    unfinished: int  # documents that do not count yet
    original_only: int
    both: int
    new_only: int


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

    def statements(spans: Spans) -> set[tuple[int, frozenset[str], str]]:
        return {
            (document, kind, value.casefold())
            for document, own in spans.items()
            for span in filter(is_positive, own)
            for kind in [frozenset(v.casefold() for name, v in span.attributes if name in kinds)]
            for value in values_of(span.attributes, asked) or [""]
        }

    before, after = statements(original), statements(new)
    counts = len(before - after), len(before & after), len(after - before)
    return Change(concept, len(new), unfinished, *counts)
