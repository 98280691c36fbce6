"""A note being written, which remembers what each of its mentions means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from doubleread.corpus.model import Fragment, Span
from doubleread.values import replace
from tools.mammography.dice import Dice

_CHOICE = re.compile(r"\{([^{}]*)\}")
_SLOT = re.compile(r"\$([a-z]+)")
_BRACKETS = re.compile(r"\[([^][]*)\]|«([^«»]*)»")
_MARKED = re.compile("\x01(\\d+)\x02(.*?)\x03")


@dataclass(frozen=True)
class Meaning:
    concept: str
    label: str = "positive"
    times: tuple[str, ...] = ()
    status: str = ""
    classes: tuple[str, ...] = ()
    counts: bool = True  # False for a real value that is within the limit

    def span(self, fragments: Sequence[Fragment]) -> Span:
        pairs = [("label", self.label), ("status", self.status)]
        pairs += [("time", time) for time in self.times]
        pairs += zip(("type1", "type2"), self.classes, strict=False)
        return Span(tuple(fragments), self.concept, tuple(sorted(p for p in pairs if p[1])))


@dataclass(frozen=True)
class Mention:
    fragments: tuple[Fragment, ...]
    meaning: Meaning


def negative(concept: str, classes: tuple[str, ...] = ()) -> Meaning:
    """Negated, a goal, a risk, an allergy, or someone else's."""
    return Meaning(concept, "negative", classes=classes)


def invalid(concept: str, classes: tuple[str, ...] = ()) -> Meaning:
    """The words in another sense."""
    return Meaning(concept, "invalid", classes=classes)


class Draft:
    """Phrases are plain strings that can be joined freely. Their mentions travel inside them."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self._marks: list[tuple[Meaning | None, bool]] = []  # and whether it is a value

    def say(self, templates: str | Sequence[str], *meanings: Meaning, **slots: object) -> str:
        """One of the templates, in which {a|b} is a choice and $name a slot.

        [Words] are a mention, and a «value» makes a measurement with the mention before it. They
        take the meanings in turn, and the last meaning serves for all that are left.
        """
        text = templates if isinstance(templates, str) else self.dice.pick(templates)
        while _SLOT.search(text):
            text = _SLOT.sub(lambda slot: str(slots[slot[1]]), text)
        while _CHOICE.search(text):
            text = _CHOICE.sub(lambda choice: self.dice.pick(choice[1].split("|")), text)
        left, measured = list(meanings), "«" in text

        def mark(brackets: re.Match[str]) -> str:
            is_value = brackets[2] is not None
            meaning = None
            if is_value or not measured:
                meaning = left.pop(0) if len(left) > 1 else left[0]
            self._marks.append((meaning, is_value))
            return f"\x01{len(self._marks) - 1}\x02{brackets[1] or brackets[2]}\x03"

        return _BRACKETS.sub(mark, text)

    def sometimes(
        self, share: float, templates: str | Sequence[str], *meanings: Meaning, **slots: object
    ) -> list[str]:
        return [self.say(templates, *meanings, **slots)] if self.dice.chance(share) else []

    def finish(self, written: str) -> tuple[str, list[Mention]]:
        text, mentions, reached, base = "", [], 0, (0, 0)
        for marked in _MARKED.finditer(written):
            text += written[reached : marked.start()]
            here, reached = (len(text), len(text) + len(marked[2])), marked.end()
            text += marked[2]
            meaning, is_value = self._marks[int(marked[1])]
            if meaning is None:
                base = here
            else:
                mentions.append(Mention((base, here) if is_value else (here,), meaning))
        return text + written[reached:], mentions


def capital(phrase: str) -> str:
    """With its first letter in upper case, even if a mention starts there."""
    return re.sub("^(\x01\\d+\x02)?(.)", lambda m: (m[1] or "") + m[2].upper(), phrase)


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else items[0]


def at(meaning: Meaning, *times: str) -> Meaning:
    return replace(meaning, times=times)
