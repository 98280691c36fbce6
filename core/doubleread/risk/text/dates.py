"""The note's own date, and other dates set against it. Numeric dates are read month first."""

import re

from doubleread.risk.text.note import Note
from doubleread.risk.text.patterns import pattern

MONTHS = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
FULL_DATE = r"\d\d?/\d\d?/\d{2,4}|\d{4}-\d\d-\d\d"

_IN_ORDER = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# Not just any "date:", which may be that of birth, or of quitting.
_HEADER = pattern(
    r"(?:(?<![^\r\n])[^\S\r\n]*date|\b(?:record|visit|note|encounter|service) date"
    r"|\bdate of (?:visit|service)): *([\d/-]+)"
)
_HEADER_REACH = 500  # characters
_MONTH_AND_YEAR = pattern(
    rf"\b(?:(?:(?P<name>{MONTHS}),? (?:of )?|(?P<month>\d\d?)/(?:\d\d?/)?)?(?P<year>(?:19|20)\d\d)"
    r"|(?P<short_month>0?[1-9]|1[0-2])/(?:\d\d?/)?(?P<short_year>\d\d))\b"
)


def is_record_date(note: Note, written: str) -> bool:
    return _day(written) == _record_day(note)


def within_last_year(note: Note, start: int, end: int) -> bool:
    """Whether a date between the offsets is known to be under a year before the note's own."""
    today = _record_day(note)
    if len(today) != 3:
        return False
    for match in _MONTH_AND_YEAR.finditer(note.lower, start, end):
        year = int((match["year"] or match["short_year"])[-2:])
        written_month = match["month"] or match["short_month"] or 1  # a bare year: its start
        month = _IN_ORDER.index(match["name"][:3]) + 1 if match["name"] else int(written_month)
        if 0 <= (today[2] - year) % 100 * 12 + today[0] - month < 12:
            return True
    return False


def _record_day(note: Note) -> tuple[int, ...]:
    header = _HEADER.search(note.lower, 0, _HEADER_REACH)
    return _day(header[1]) if header else ()


def _day(written: str) -> tuple[int, ...]:
    """Month, day and the year's last two digits."""
    parts = re.findall(r"\d+", written)
    ordered = parts[1:] + parts[:1] if parts and len(parts[0]) == 4 else parts
    return tuple(int(part[-2:]) for part in ordered)
