"""Is this number the value of that measurement?"""

import re

from doubleread.corpus.model import Fragment, Span
from doubleread.corpus.risk_factors import A1C, PRESSURE, WAIST
from doubleread.lexicons.matcher import numbers_in
from doubleread.risk.features import name_and_value
from doubleread.risk.findings import Objection
from doubleread.risk.rules.units import quantity
from doubleread.risk.text.dates import FULL_DATE, MONTHS
from doubleread.risk.text.note import Note
from doubleread.risk.text.patterns import pattern

_OTHER_UNIT = pattern(
    r"(?: ?(?:-|to) ?\d+)?[ -]{0,2}(?:(?:day|week|wk|month|mo|year|yr|hour|hr|minute|min|time|unit"
    r"|pound|lb|point|tablet|pill)s?|kg(?! ?(?:/|per|m))|mcg|ml|mg(?! ?(?:/|%|per))|g(?!/)"
    r"|[ap]\.?m|x|y/?o|st|nd|rd|th|bpm"
    rf"|{MONTHS.replace('|may', '')})\b"
)
_OTHER_TEST = pattern(
    r"\b(?:a1c|hba1c|glucose|sugars?|chol|cholesterol|v?ldl|hdl|tg|trigs?|triglycerides?|ratio|bmi"
    r"|bp|pulse|hr|heart rate|rr|temp|temperature|weight|wt|height|sat|spo2|creatinine|cr|bun|e?gfr"
    r"|sodium|na|potassium|k|chloride|co2|calcium|wbc|hct|hematocrit|hemoglobin|platelets?|plt|tsh"
    r"|alt|ast|inr|psa|microalbumin|eag|age|dose|metformin|insulin|lantus)\b"
)
_OTHER_PAIR = pattern(r"\b(?:vision|acuity|pa|pulmonary|insulin|novolog|humulin|advair)\b")
_LINK = pattern(r"[\s:=]*(?:(?:of|is|was|at)\s+)?")
# What may stand directly before a value. Any other word there is the name of something else.
_LEADS_TO_VALUE = pattern(
    r"of|is|was|are|were|be|been|at|to|from|and|or|in|the|about|around|approximately|near|nearly"
    r"|than|over|under|above|below|between|as|now|today|then|still|only|again|last|recently|high"
    r"|low|elevated|normal|up|down|a?round|reads?|measur\w+|show\w+|reveal\w+|run\w*|ran|rang\w+"
    r"|averag\w+|remain\w+|reach\w+|hit|back|repeat|recheck\w*|previous\w*|prior|was|level|value"
    r"|result|goal|target|fasting|random|morning|am|pm|admission|arrival|home|office|clinic|here"
    r"|visit|year|month|week|ago|yesterday|mid|upper|calc\w*|direct|total|stable|good|excellent"
    r"|currently|usually|typically|initially|[hl]|mg|dl|mmol|mol|range|ref|since|on|systolic"
    r"|diastolic"
    rf"|{MONTHS}"
)
_SAYS_BLOOD_PRESSURE = pattern(r"blood|b[./]?p|stolic")
_GOES_ON = pattern(r"\W*(?:it|this|that|repeat|recheck\w*|today|now|last|most recent|results?)\b")
_REFERENCE = pattern(r"(?:\b(?:ref|reference|normal range|nl|normal:)\b\D{0,14}(?:[\d.]+ ?- ?)?)$")
_RANGE = pattern(r"(?<![\d.])[\d.]+ ?- ?[\d.]+|[<>]=? ?[\d.]+")
_DATE_BEFORE = pattern(rf"\b(?:{MONTHS})\.? (?:\d\d?, )?$")
_ROW_DATE = pattern(FULL_DATE)
_CELL = re.compile(r"[^\s|]+(?: [^\s|]+)*")
_WORD_CELL = re.compile(r"[^\s|]+")
_SLASHED_NAMES = pattern(
    r"((?:[a-z][\w-]* ?/ ?)+[a-z][\w-]*)\W+(?:of |was |were )?((?:[\d.]+ ?/ ?)+[\d.]+)"
)


def value_objection(note: Note, span: Span) -> Objection | None:
    parts = name_and_value(note, span)
    if parts is None:
        return Objection("No value is given.")
    name, value = parts
    if unit := _OTHER_UNIT.match(note.lower, value[1]):
        cue = (value[0], unit.end())
        return _stray(f"The number counts something else ({note.quote(cue)}).")
    placed = _in_its_column(note, name, value)
    if placed is False:
        return _stray("The number stands in another column of the table.")
    objection = None if placed else _in_prose(note, span.concept, name, value)
    if objection is None and quantity(note, span) is None:
        return Objection("The number is not a possible value of this measurement.")
    return objection


def _in_prose(note: Note, concept: str, name: Fragment, value: Fragment) -> Objection | None:
    text = note.lower
    between = text[name[1] : value[0]]
    pair = concept == PRESSURE and len(numbers_in(text[slice(*value)])) == 2
    if concept == PRESSURE and not pair and not _SAYS_BLOOD_PRESSURE.search(text, *name):
        return Objection("Nothing says that this number is a blood pressure.")
    if pair:  # its form sets it apart, even in a row of vital signs
        other = _OTHER_PAIR.search(between)
    else:
        other = _OTHER_TEST.search(between)
        if _is_date(text, value):
            return _stray("The number is part of a date.")
        if concept not in (A1C, WAIST) and text.startswith("%", value[1]):
            return _stray("The number is a percentage.")
    if other and not (concept == A1C and other[0] in ("a1c", "hba1c", "hemoglobin")):
        return _of_another(note, list(other.re.finditer(between)), name[1])
    if _is_reference(note, name, value):
        return _stray("The number is part of the laboratory's reference range.")
    sentence_end = note.sentence(*name)[1]
    if value[0] >= sentence_end and not pair:
        bare = not re.search(r"\w", between) and not re.match(r"[.)]\s+[a-z]", text[value[1] :][:9])
        if not bare and not _GOES_ON.match(text, sentence_end):
            return _stray("The number stands in another sentence.")
    last = re.search(r"([a-z]+)(?:-|[\s:=]*)$", between)
    if last and not pair and not _LEADS_TO_VALUE.fullmatch(last[1]):
        cue = (name[1] + last.start(1), name[1] + last.end(1))
        return _stray(f"The number follows {note.quote(cue)}, and seems to go with that.")
    return None


def _of_another(note: Note, others: list[re.Match[str]], offset: int) -> Objection:
    """An owner is named only if it leads straight to the number, and is not one of a list."""
    last = others[-1]
    cue = (offset + last.start(), offset + last.end())
    listed = len(others) > 1 and not re.search(r"\d", last.string[others[-2].end() : last.start()])
    if not listed and _LINK.fullmatch(last.string, last.end()):
        return _stray(f"The number belongs to {note.quote(cue)}.")
    return _stray("Something else is named between the measurement and this number.")


def _stray(reason: str) -> Objection:
    return Objection(reason, stray=True)


def _is_date(text: str, value: Fragment) -> bool:
    start, end = value
    written = text[start:end]
    if "." in written:
        return False
    before, after = text[max(0, start - 16) : start], text[end : end + 6]
    if re.fullmatch(r"(?:19|20)\d\d", written):
        return True
    if len(written) > 2:
        return False
    return bool(
        _DATE_BEFORE.search(before)
        or re.search(r"(?<![\d.])\d\d?/$", before)
        or (int(written) <= 12 and re.match(r"/\d", after))
    )


def _is_reference(note: Note, name: Fragment, value: Fragment) -> bool:
    """A range that is called so, or that stands in brackets or a column after the result."""
    text = note.lower
    if _REFERENCE.search(text[name[1] : value[0]]):
        return True
    for match in _RANGE.finditer(text, name[1], value[1] + 12):
        if match.start() <= value[0] < match.end():
            before = text[name[1] : match.start()]
            after_result = re.search(r"\d[\s%*]*(?:[hl]|high|low|m\w+/\w+)?[\s|]+$", before)
            return bool(after_result) or before.rstrip().endswith(("(", "["))
    return False


def _in_its_column(note: Note, name: Fragment, value: Fragment) -> bool | None:
    """For names in one row and values in the next, or "HDL/LDL 40/160". None if it is neither."""
    text = note.lower
    line = _line(text, name[0])
    if value[0] < line[1]:
        for match in _SLASHED_NAMES.finditer(text, *line):
            names, values = match[1].count("/"), match[2].count("/")
            in_names = match.start() < name[1] <= match.end(1)
            if names == values and in_names and value[0] < match.end():
                column = text.count("/", match.start(), name[0])
                return column == text.count("/", match.start(2), value[0])
        return None
    row = _line(text, value[0])
    if re.search(r"(?<![a-z])\d", text[slice(*line)]) or re.search(r"\w", text[line[1] : row[0]]):
        return None
    for cell in _CELL, _WORD_CELL:
        heads = [match.end() for match in cell.finditer(text, *line)]
        cells = list(cell.finditer(text, *row))
        if len(cells) == len(heads) + 1 and _ROW_DATE.fullmatch(cells[0][0]):
            del cells[0]  # the column of dates often has no heading
        numeric = sum(match[0][0].isdigit() for match in cells)
        if len(heads) == len(cells) > 1 and numeric > len(cells) / 2:
            column = sum(end <= name[0] for end in heads)
            return cells[column].start() <= value[0] < cells[column].end()
    return None


def _line(text: str, at: int) -> Fragment:
    floor, ceiling = max(0, at - 300), min(len(text), at + 300)
    start = max(text.rfind("\n", floor, at) + 1, text.rfind("\r", floor, at) + 1, floor)
    ends = [end for mark in "\r\n" if (end := text.find(mark, at, ceiling)) >= 0]
    return start, min(ends, default=ceiling)
