"""When did it hold: before the note's date, on it, or after it?"""

import re

from doubleread.corpus import risk_factors as c
from doubleread.corpus.i2b2_tags import BEFORE, DURING, MEDICATION
from doubleread.corpus.model import Fragment, Span
from doubleread.risk.rules.drugs import Timing, drug_times
from doubleread.risk.text.dates import FULL_DATE, MONTHS, is_record_date
from doubleread.risk.text.note import Note
from doubleread.risk.text.patterns import pattern

_CUE = pattern(
    r"\b(?:(?P<now>today|this (?:morning|afternoon|evening|visit|admission)|now|currently"
    r"|at present|on (?:arrival|admission|presentation|exam\w*)|in (?:the )?(?:office|clinic)|here"
    r"|poc|point[ -]of[ -]care)"
    rf"|(?P<date>{FULL_DATE})"
    r"|(?P<past>ago|last|previous\w*|prior|yesterday|earlier|recent\w*|at home|home|history|h/o|s/p"
    r"|(?:up|down|improved|increased|decreased) from|ha(?:s|ve|d) been|in the past|outside"
    rf"|(?:19|20)\d\d|(?:in|on|from) (?:{MONTHS}|\d\d?/10)"
    r"|(?:0?[1-9]|1[0-2])/(?!10\b)\d\d(?:\d\d)?))\b"  # a bare "7/10" is a pain score
)
_FROM = pattern(r"\bfrom (?:an? |\w+ of )?$")
_CLAUSE_END = pattern(r"[;,]|\b(?:but|and|from|compared)\b")
_DONE = ("performed", "done", "placed", "completed", "occurred", "began", "started", "earlier")
_AT_THE_VISIT = (c.PRESSURE, c.BMI, c.WAIST, c.GLUCOSE)  # the others come back from a laboratory


def rule_times(note: Note, spans: list[Span]) -> list[Timing]:
    """For the accepted candidates of one note. All but drugs get exactly one time."""
    drugs = iter(drug_times(note, [span for span in spans if span.concept == MEDICATION]))
    return [next(drugs) if span.concept == MEDICATION else _one_time(note, span) for span in spans]


def _one_time(note: Note, span: Span) -> Timing:
    value = span.fragments[-1]
    cue = note.find_before(_FROM, value[0]) if span.concept in c.MEASUREMENTS else None
    if cue:
        return Timing((BEFORE,), "It is the earlier of two values.")
    if nearest := _nearest_cue(note, span):
        if nearest["now"] or (nearest["date"] and is_record_date(note, nearest["date"])):
            return Timing((DURING,), f"It is from this visit ({note.quote(nearest.span())}).")
        return Timing((BEFORE,), f"It is from before the visit ({note.quote(nearest.span())}).")
    kind = note.section(span.start).kind
    reported = kind in ("story", "past") and not re.search(r"\bis\b", note.before(value[0]))
    return Timing((DURING,) if span.concept in _AT_THE_VISIT and not reported else (BEFORE,))


def _nearest_cue(note: Note, span: Span) -> re.Match[str] | None:
    """The nearest in the value's own clause, or else the last earlier one in the sentence."""
    value = span.fragments[-1]
    start, end = note.sentence(span.start, span.end)
    stop = _CLAUSE_END.search(note.lower, value[1], end)
    cues = [
        match
        for match in _CUE.finditer(note.lower, start, stop.start() if stop else end)
        if not value[0] <= match.start() < value[1]
    ]
    if span.concept not in c.MEASUREMENTS:  # "seen today for her old MI" does not date the MI
        cues = [cue for cue in cues if not cue["now"] or _beside(note, cue.span(), span)]
    breaks = [match.end() for match in _CLAUSE_END.finditer(note.lower, start, value[0])]
    in_clause = [cue for cue in cues if cue.start() >= max(breaks, default=start)]
    return min(in_clause or cues, key=lambda cue: abs(cue.start() - value[0]), default=None)


def _beside(note: Note, cue: Fragment, span: Span) -> bool:
    between = note.words(min(cue[1], span.end), max(cue[0], span.start))
    if cue[0] >= span.end:  # "stent to the LAD placed today", but not "old MI, seen today"
        return not between or between[-1] in _DONE
    return len(between) <= 3 and not {"for", "s/p", "post", "of"}.intersection(between)
