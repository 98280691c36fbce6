"""What labelling changed about whole documents, compared with the original highlights."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from doubleread.corpus.i2b2_tags import CLASSES
from doubleread.corpus.labelling import is_positive, values_of
from doubleread.corpus.model import Span

# A document, a span that says it, and the class, time or status that is said.
Statement = tuple[str, Span, str]


@dataclass
class Sides:
    """One concept in one document."""

    asked: str  # the time or status, if the coders gave it there
    original: list[Span] = field(default_factory=list)
    snapped: list[Span] = field(default_factory=list)  # what labelling began from
    new: list[Span] = field(default_factory=list)
    finished: bool = True


@dataclass(frozen=True)
class Change:
    concept: str
    documents: int
    unfinished: int  # documents that do not count yet
    removed: Sequence[Statement]  # by labelling, as are those added
    both: int
    added: Sequence[Statement]
    lost: Sequence[Statement]  # in snapping: no match took the highlight
    gained: Sequence[Statement]  # in snapping, such as a combination drug's other class

    @property
    def original_only(self) -> int:
        return len(self.removed) + len(self.lost)

    @property
    def new_only(self) -> int:
        return len(self.added) + len(self.gained)


def count_changes(concept: str, documents: Mapping[str, Sides], kinds: Collection[str]) -> Change:
    """Counts statements such as “this note has a statin, before its date”, not mentions.

    `kinds` are the attributes that the lexicon gives, such as a drug's classes. They, or what was
    asked, are passed over where the original never has them.
    """
    done = {document: work for document, work in documents.items() if work.finished}
    originals = [span for work in done.values() for span in work.original]
    used = {name for span in originals for name, _ in span.attributes}
    if originals and used.isdisjoint(kinds):
        kinds = ()
    removed, both, added = list[Statement](), 0, list[Statement]()
    lost, gained = list[Statement](), list[Statement]()
    for document, work in done.items():
        asked = work.asked if work.asked in used or not originals else ""
        before, after = (_statements(spans, asked, kinds) for spans in (work.original, work.new))
        snapped = _statements(work.snapped, asked, kinds)
        for key in before.keys() - after.keys():
            (removed if key in snapped else lost).append((document, *before[key]))
        for key in after.keys() - before.keys():
            (gained if key in snapped else added).append((document, *after[key]))
        both += len(before.keys() & after.keys())
    unfinished = len(documents) - len(done)
    removed, added, lost, gained = map(sorted, (removed, added, lost, gained))
    return Change(concept, len(done), unfinished, removed, both, added, lost, gained)


def _statements(
    spans: Sequence[Span], asked: str, kinds: Collection[str]
) -> dict[tuple[frozenset[str], str, str], tuple[Span, str]]:
    """Each class counts by itself, since a combination may be marked whole or in its parts."""
    statements = {}
    for span in filter(is_positive, spans):
        given = [pair for pair in span.attributes if pair[0] in kinds]
        kind = frozenset(value.casefold() for name, value in given if name not in CLASSES)
        for drug_class in [value for name, value in given if name in CLASSES] or [""]:
            for value in values_of(span.attributes, asked) or [""]:
                words = ", ".join(filter(None, [drug_class, value]))
                statements[kind, drug_class.casefold(), value.casefold()] = span, words
    return statements
