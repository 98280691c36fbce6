"""Checklists, in which each item has its own answer: "CAD (-)", "☐ Diabetes", "Smoker N"."""

import re
from dataclasses import dataclass

from doubleread.corpus.model import Fragment

_TICKED, _EMPTY = r"[☒☑✓✔■]|\[ ?[x✓✔] ?\]|\(x\)", r"[☐□]|\[[ _]{0,2}\]|\( \)"
_BOX = f"(?:{_TICKED}|{_EMPTY})"
_YES, _NO = r"(?:yes|y)\b", r"(?:no|n|never)\b"
_OPTION = f"(?:{_YES}|{_NO})"
_MARK = re.compile(
    rf"(?P<boxed>(?:{_BOX}[ \t]*{_OPTION}[ \t/]*){{2}})"
    rf"|(?P<labelled>(?:\b{_OPTION}[ \t]*{_BOX}[ \t/]*){{2}})"
    rf"|(?P<open>\b{_YES} ?/ ?{_NO})"
    rf"|(?P<box>{_BOX})|(?P<sign>\([-+]\))"
    rf"|(?P<word>(?<![\w/])(?:yes|no|y|n)(?![\w/]))"
    rf"|(?P<bare>[-+](?![\w+-]))"
)
_TICKED_YES = {
    "boxed": re.compile(rf"(?:{_TICKED})[ \t]*{_YES}"),
    "labelled": re.compile(rf"{_YES}[ \t]*(?:{_TICKED})"),
}
_MAY_LEAD = ("box", "sign", "boxed", "labelled")
# What may stand between a mark and the mention. Other words make it a sentence or a task.
_LEADING = re.compile(r"(?:\s|\b(?:history|hx|of|type|[12]|ii?|known|current|former|ex)\b-?)*")
_TRAILING = re.compile(r"(?:[\s:?=|.]|-\s|\b(?:mellitus|use|history|hx|status|type|[12]|ii?)\b)*")
# After a question, perhaps on the next line, the ticked option may be all that is printed.
_QUESTION_END = re.compile(r"(?: +(?:mellitus|use|status|history|hx))? *[:?-]\s*")
_CHOSEN = re.compile(
    rf"(?P<boxed>(?:{_BOX} *{_OPTION} *)?(?:{_TICKED}) *{_OPTION})(?! *(?!use|smoke|\w+:)\w)"
)
_END_OF_LIST = re.compile(r"[,;\r\n]|(?<!\.)\.(?![.\d])")
_REACH = 200  # characters


@dataclass(frozen=True, slots=True)
class Answer:
    yes: bool
    mark: Fragment
    item: Fragment  # the mention with its mark
    ticked: bool
    blank: bool  # an empty box or an open choice, which may also mean that nobody asked


def answer_to(lower: str, mention: Fragment) -> Answer | None:
    """The mention's own mark, in a text in lower case."""
    start, end = mention
    if (asked := _QUESTION_END.match(lower, end)) and (chosen := _CHOSEN.match(lower, asked.end())):
        return _answer(chosen, (start, chosen.end()))
    marks, side = _marks_around(lower, start, end)
    if side == "after":
        mark = next((mark for mark in marks if mark.start() >= end and not _is_dash(mark)), None)
        if mark and _TRAILING.fullmatch(lower, end, mark.start()):
            return _answer(mark, (start, mark.end()))
    elif side == "before":
        mark = next((mark for mark in reversed(marks) if mark.end() <= start), None)
        if mark and mark.lastgroup in _MAY_LEAD and _LEADING.fullmatch(lower, mark.end(), start):
            return _answer(mark, (mark.start(), end))
    return None


def answers_another(lower: str, cue: Fragment, mention: Fragment) -> bool:
    """Whether the cue closes an earlier item, as the minus in "CAD (-), hypertension" does."""
    marks, side = _marks_around(lower, *cue)
    return side == "after" and cue[1] <= mention[0] and any(mark.span() == cue for mark in marks)


def _marks_around(lower: str, start: int, end: int) -> tuple[list[re.Match[str]], str]:
    """Those up to the nearest commas or line ends, and on which side of their items they stand."""
    first = max(0, start - _REACH)
    first = max((stop.end() for stop in _END_OF_LIST.finditer(lower, first, start)), default=first)
    stop = _END_OF_LIST.search(lower, end, end + _REACH)
    last = stop.start() if stop else min(len(lower), end + _REACH)
    marks = list(_MARK.finditer(lower, first, last))
    if not marks:
        return marks, ""
    opening = lower[first : marks[0].start()].strip(" \t•*")
    ends_in_one = not lower[marks[-1].end() : last].strip(" \t|")
    if opening and (ends_in_one or marks[0].lastgroup in _TICKED_YES):
        return marks, "after"
    # Between two words, a sign could belong to either. A box belongs to the next.
    plain = not opening or opening.endswith(":") or marks[0].lastgroup == "box"
    return marks, "before" if plain else ""


def _is_dash(mark: re.Match[str]) -> bool:
    """A bare minus is one only on a line that has a plus too."""
    text, at = mark.string, mark.start()
    before, after = text[max(0, at - _REACH) : at], text[at : at + _REACH]
    return mark[0] == "-" and "+" not in before.rpartition("\n")[2] + after.partition("\n")[0]


def _answer(mark: re.Match[str], item: Fragment) -> Answer:
    kind, written = mark.lastgroup or "", mark[0]
    ticked = bool(re.search(_TICKED, written))
    if kind in _TICKED_YES:
        yes = bool(_TICKED_YES[kind].search(written))
    else:
        yes = ticked or written in ("(+)", "+", "yes", "y")
    blank = kind == "open" or (kind in (*_TICKED_YES, "box") and not ticked)
    place = mark.start(), mark.start() + len(written.rstrip(" \t/"))
    return Answer(yes, place, item, ticked, blank)
