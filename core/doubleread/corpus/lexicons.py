"""Lexicons: the terms that put a span up as a candidate for a concept."""

from dataclasses import dataclass
from typing import Literal

from doubleread.corpus.model import Attributes

Role = Literal["base", "pre-modifier", "post-modifier"]
ROLES: tuple[Role, ...] = ("base", "pre-modifier", "post-modifier")
ValuePattern = Literal["number", "number/number", "number/number or number"]
VALUE_PATTERNS: tuple[ValuePattern, ...] = ("number", "number/number", "number/number or number")


@dataclass(frozen=True, slots=True, order=True)
class Term:
    """A base term starts a match, and the modifiers beside it widen the match.

    The candidate takes the term's attributes; a modifier's replace the base term's of the same
    name. A low-precision term often means something else, and a user may leave all such out.
    """

    text: str
    role: Role = "base"
    attributes: Attributes = ()
    low_precision: bool = False
    note: str = ""
    capitals_only: bool = False  # so that “AT” does not find the word “at”

    @property
    def key(self) -> tuple[Role, str]:
        """A lexicon has one term for each."""
        return self.role, self.text.casefold()


@dataclass(frozen=True, slots=True)
class Measurement:
    """Which numbers to the right of a base term may be its value.

    The range includes its ends, and holds for both halves of a value such as 140/90. The reach
    is how many words may stand between the term and the value. "number/number or number" takes
    the first single number only where there is no pair.
    """

    pattern: ValuePattern = "number"
    lowest: float = 0
    highest: float = 1000
    decimals: int = 2
    reach: int = 8


@dataclass(frozen=True, slots=True)
class Lexicon:
    """With a measurement, a base term is a candidate only together with a value."""

    concept: str
    terms: tuple[Term, ...] = ()
    measurement: Measurement | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    """All that the Lexicons page edits of one concept."""

    concept: str
    lexicon: Lexicon | None
    guideline: str


@dataclass(frozen=True, slots=True)
class Edit:
    before: Entry
    after: Entry
