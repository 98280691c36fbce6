"""The guideline: a text for each concept, and the rules that answer its questions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from doubleread.corpus.model import Fragment
from doubleread.corpus.wordings import Phrase, stems_of

# The kind of the actions that make a rule, or apply it again.
GUIDELINE = "guideline"


class Topic(StrEnum):
    SPAN = "span"  # one marks it, and the other does not
    LEADING = "leading"
    TRAILING = "trailing"
    INSIDE = "inside"  # words that one takes in, and the other skips
    SPLIT = "split"
    CONCEPT = "concept"
    ATTRIBUTE = "attribute"


WORDED = (Topic.SPAN, Topic.LEADING, Topic.TRAILING, Topic.INSIDE)
ANSWERS: dict[bool | None, str] = {True: "yes", False: "no"}  # as scripts give and get them


@dataclass(frozen=True)
class Matter:
    """What a guideline question asks, and a rule answers."""

    topic: Topic
    concepts: tuple[str, ...]  # two rivals, or else those whose spans it is about
    wordings: tuple[str, ...] = ()  # quoted from the documents; none if it is not about words
    whole: bool = True  # about the words themselves, and not the passages that hold them
    attribute: str = ""

    def overlaps(self, other: "Matter") -> bool:
        """Whether an answer to the one is an answer to the other too."""
        shared = {*self.concepts} & {*other.concepts}
        return (
            (self.topic, self.whole, self.attribute) == (other.topic, other.whole, other.attribute)
            and len(shared) >= (2 if self.topic == Topic.CONCEPT else 1)
            and not self._stems().isdisjoint(other._stems())
        )

    def _stems(self) -> set[Phrase]:
        return {stems_of(wording) for wording in self.wordings} or {()}


@dataclass(frozen=True)
class Rule:
    """The answer to a guideline question. One that is not stored yet has the number 0."""

    matter: Matter
    # True is: mark the words, take them in, one span, or the first of two concepts.
    # None is an answer in words alone, which changes no span.
    yes: bool | None
    text: str = ""  # the manager's own words
    why: str = ""
    number: int = 0
    reviewer: str = ""
    at: str = ""
    after_import: int = 0  # the latest when this answer was first given
    exceptions: Mapping[str, Sequence[Fragment]] = field(default_factory=dict)  # by document id

    @property
    def name(self) -> str:
        return f"rule {self.number}"

    @property
    def exception_count(self) -> int:
        return sum(map(len, self.exceptions.values()))


@dataclass(frozen=True)
class Guideline:
    """One version. Version 0 is the empty one, before anything was written."""

    version: int = 0
    at: str = ""
    author: str = ""  # empty where nobody was signed in
    texts: Mapping[str, str] = field(default_factory=dict)  # by concept
    rules: Sequence[Rule] = ()

    def answer_to(self, matter: Matter) -> Rule | None:
        return next((rule for rule in self.rules if rule.matter.overlaps(matter)), None)
