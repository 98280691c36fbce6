"""ConText (Harkema et al. 2009): is a mention negated, historical, hypothetical or another's?

A trigger holds from where it stands to a terminator or the end of its sentence. We add
"uncertain", and heed brackets and "label: answer" forms.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from doubleread.corpus.model import Fragment
from doubleread.risk.text import triggers

Role = tuple[str, str]  # what a phrase does, and to which kind of context
_SHORT_REACH = 4
_BACKWARD_REACH = 5
_LIST_REACH = 20  # of "were negative", which can end a list
_ANSWERS = frozenset({"no", "none", "denies", "denied", "never", "nil", "negative", "neg"})
_LINKS = frozenset(
    {"is", "was", "are", "were", "been", "has", "had", "have", "remained", "remains"}
)
_LIST_MARKS = frozenset({",", ":", "and", "include", "includes", "including", "are", "such"})
_NEW_ITEM = frozenset({"history", "h/o", "hx", "s/p", "known", "has", "is", "on", "with", "and"})


@dataclass(frozen=True, slots=True)
class Cue:
    first: int  # tokens, half-open
    last: int
    place: Fragment
    roles: frozenset[Role]


@dataclass(frozen=True, slots=True)
class Context:
    """For each kind, where its trigger stands, if one holds."""

    negated: Fragment | None = None
    historical: Fragment | None = None
    hypothetical: Fragment | None = None
    uncertain: Fragment | None = None
    other: Fragment | None = None


@cache
def _phrases() -> tuple[dict[tuple[str, ...], frozenset[Role]], dict[str, int]]:
    """Each phrase's roles, and the length of the longest phrase that each word starts."""
    roles: dict[tuple[str, ...], set[Role]] = defaultdict(set)
    tables = {
        "forward": triggers.FORWARD,
        "backward": triggers.BACKWARD,
        "stop": triggers.TERMINATORS,
        "short": triggers.SHORT,
        "false": {"": triggers.FALSE_TRIGGERS},
    }
    for action, table in tables.items():
        for kind, phrases in table.items():
            for phrase in phrases:
                roles[phrase].add((action, kind))
    longest: dict[str, int] = {}
    for phrase in roles:
        longest[phrase[0]] = max(len(phrase), longest.get(phrase[0], 0))
    return {phrase: frozenset(phrase_roles) for phrase, phrase_roles in roles.items()}, longest


def find_cues(tokens: list[str], starts: list[int], ends: list[int]) -> list[Cue]:
    """The longest trigger at each place. A terminator hides no trigger inside it."""
    roles, longest = _phrases()
    cues = []
    reached = 0
    for first, token in enumerate(tokens):
        for last in range(min(first + longest.get(token, 0), len(tokens)), first, -1):
            phrase_roles = roles.get(tuple(tokens[first:last]))
            if phrase_roles is None or first < reached or _bystander(tokens, first):
                continue
            cues.append(Cue(first, last, (starts[first], ends[last - 1]), phrase_roles))
            if any(action != "stop" for action, _ in phrase_roles):
                reached = last
    return cues


def _bystander(tokens: list[str], at: int) -> bool:
    if tokens[at].removesuffix("'s") not in triggers.OTHER_PEOPLE:
        return False
    before = [t for t in tokens[max(0, at - 3) : at] if t not in ("his", "her", "the", "patient's")]
    return not (
        triggers.BEFORE_A_COMPANION.isdisjoint(before[-1:])
        and triggers.AFTER_AN_INFORMANT.isdisjoint(tokens[at + 1 : at + 2])
    ) and before[-2:] not in (["significant", "for"], ["notable", "for"], ["positive", "for"])


def context_of(tokens: list[str], cues: list[Cue], sentence: range, mention: range) -> Context:
    first, middle, last = (
        bisect_left(cues, at, key=lambda cue: cue.first)
        for at in (sentence.start, mention.start, sentence.stop)
    )
    before = [cue for cue in cues[first:middle] if cue.last <= mention.start]
    after = [cue for cue in cues[middle:last] if cue.first >= mention.stop]
    by_role = dict(_backward(tokens, after, mention, sentence))
    by_role |= dict(_forward(tokens, before, mention))
    return Context(**by_role)


def _forward(tokens: list[str], cues: list[Cue], mention: range) -> Iterator[tuple[str, Fragment]]:
    settled = set()
    for cue in reversed(cues):
        between = tokens[cue.last : mention.start]
        for action, kind in cue.roles:
            if kind in settled or action not in ("forward", "short") or _bracket_closes(between):
                continue
            if action == "short" and not _just_after(tokens[cue.first], between):
                continue
            if kind == "negated" and _another_item(tokens, cue, mention):
                continue
            if kind == "uncertain" and ("," in between or len(between) > _BACKWARD_REACH):
                continue
            if kind == "other" and triggers.NOT_THIS_PERSON.get(tokens[cue.first]) in between:
                continue
            settled.add(kind)
            yield kind, cue.place
        settled |= {kind for action, kind in cue.roles if action == "stop"}


def _just_after(trigger: str, between: list[str]) -> bool:
    if trigger == "non":
        return between in ([], ["-"])
    reach = 1 if trigger in ("negative", "absent") else _SHORT_REACH
    return len(between) <= reach and _LIST_MARKS.isdisjoint(between)


def _bracket_closes(between: list[str]) -> bool:
    return between.count(")") > between.count("(")


def _another_item(tokens: list[str], cue: Cue, mention: range) -> bool:
    """As in "no fever, known CAD", or in "Asthma: no Diabetes: yes"."""
    between = tokens[cue.last : mention.start]
    if tokens[cue.first - 1 : cue.first] == [":"] and ":" in tokens[cue.last : mention.stop + 1]:
        return tokens[cue.last] != ":"
    return any(
        token == "," and following in _NEW_ITEM and (following != "and" or between.count(",") == 1)
        for token, following in zip(between, [*between[1:], ""], strict=False)
    )


def _backward(
    tokens: list[str], cues: list[Cue], mention: range, sentence: range
) -> Iterator[tuple[str, Fragment]]:
    if _answered_no(tokens[mention.stop : sentence.stop][:6]):
        cue = next((cue for cue in cues if cue.first == mention.stop + 1), None)
        if cue:
            yield "negated", cue.place
    settled = set()
    for cue in cues:
        between = tokens[mention.stop : cue.first]
        for action, kind in cue.roles:
            if kind in settled or action != "backward":
                continue
            if _reaches(tokens, cue, kind, between):
                settled.add(kind)
                yield kind, cue.place
        settled |= {kind for action, kind in cue.roles if action == "stop"}


def _answered_no(following: list[str]) -> bool:
    """As in "Diabetes: no", but not in "CAD: no chest pain"."""
    if len(following) < 2 or following[0] not in ":-?=" or following[1] not in _ANSWERS:
        return False
    rest = following[2:]
    return not rest or not rest[0][0].isalnum() or ":" in rest[:2]


def _reaches(tokens: list[str], cue: Cue, kind: str, between: list[str]) -> bool:
    word = tokens[cue.first]
    if between.count("(") > between.count(")") and between != ["("]:
        return False
    if kind in ("hypothetical", "uncertain") and cue.last - cue.first == 1:
        return not between
    if word in ("free", "-"):
        return not between
    if word in ("were", "are") or (kind == "other" and word != "("):
        return len(between) <= _LIST_REACH and _LINKS.isdisjoint(between)
    if word in _LINKS or kind != "negated" or _LINKS.intersection(between[-2:]):
        return len(between) <= _BACKWARD_REACH and "," not in between
    return len(between) <= 1 and "," not in between
