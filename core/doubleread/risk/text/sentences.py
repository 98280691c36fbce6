"""Where sentences start, in notes that mix prose, lists and lines wrapped at a fixed width."""

import re

_STOP = re.compile(r"(?<![.!?])[.!?]+[\"')\]]*[ \t]+(?=\S)|(?<![ \t])[ \t]*[\r\n]\s*|•")
_ABBREVIATION = re.compile(
    r"(?:\b(?:dr|mr|mrs|ms|vs|approx|st|e\.g|i\.e|prof|fig|pt|neg|pos|ant|inf|rev)|\b[a-z])$", re.I
)
_DOSING = re.compile(r"\b[a-z]\.[a-z]$|\b(?:mg|mcg|tab|hx|wk|yr|yrs|mo|etc|no)$", re.I)
_ITEM = re.compile(r"[•*#-]|\(?\d+[.)]\s|[^\W\d][\w /]{0,30}:")
_UNFINISHED = re.compile(
    r"(?:,|\b(?:a|an|and|or|nor|of|for|with|without|no|not|any|the|to|in|on|his|her|has|had|is|was"
    r"|denies|denied))$",
    re.I,
)
_PROSE = re.compile(r"\b(?:THE|AND|OR|OF|WITH|WHO|IS|WAS|HAS|HAD|HE|SHE|NOT|DENIES)\b")
_WRAPPED_FROM = 50  # a shorter line was ended on purpose


def sentence_starts(text: str) -> list[int]:
    starts = [0]
    line_start = 0
    for stop in _STOP.finditer(text):
        before = text[max(line_start, stop.start() - 12) : stop.start()]
        following = text[stop.end() : stop.end() + 32]
        if "\n" in stop[0] or "\r" in stop[0]:
            ends = not _runs_on(text[line_start : stop.start()][-200:], following, stop[0])
            line_start = stop.end()
        elif stop[0][0] == "?":
            ends = following[0].isupper() and before[-1:].isalnum()  # not so in "? CAD"
        elif stop[0][0] == ".":
            ends = _full_stop(before, following)
        else:
            ends = True
        if ends:
            starts.append(stop.end())
    return starts


def _full_stop(before: str, following: str) -> bool:
    if _DOSING.search(before) and not before.lower().endswith(("e.g", "i.e")):
        return following[0].isupper()
    if match := _ABBREVIATION.search(before):
        return len(match[0]) == 1 and following[0].isupper()  # "E. coli", but "vitamin D. She"
    return True


def _runs_on(line: str, following: str, gap: str) -> bool:
    before, full = line[-12:], len(line) >= _WRAPPED_FROM
    breaks = len(re.findall(r"\r\n|[\r\n]", gap))
    if breaks > 2 or not following or before.endswith((".", "!", "?")) or _ITEM.match(following):
        return False
    if _UNFINISHED.search(before) and not re.search(r":\s*\w+$", before):
        return breaks == 1 or full
    if line.isupper():  # case tells nothing, so we ask whether it is prose or an item of a list
        return full and bool(_PROSE.search(line))
    return full and following[0].islower()
