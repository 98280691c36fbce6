"""Does a candidate refer to its concept at all?"""

from doubleread.corpus.i2b2_tags import SMOKER
from doubleread.corpus.model import Span
from doubleread.corpus.risk_factors import EVENT, MEASUREMENTS, SYMPTOM, TEST
from doubleread.risk.findings import Objection
from doubleread.risk.rules.coronary import result_objection, symptom_objection
from doubleread.risk.rules.senses import ELSEWHERE, HEART, SENSES
from doubleread.risk.rules.smoking import smoker_objection
from doubleread.risk.rules.values import value_objection
from doubleread.risk.text.note import Note
from doubleread.risk.text.patterns import pattern

_HEART = pattern(rf"\b(?:{HEART})")
_ELSEWHERE = pattern(rf"\b(?:{ELSEWHERE})")
_CORONARY = pattern(r"\b(?:coronary|cad|lad|rca|n?stemi|myocardial|heart attack|angina|cabg)\b")
_ANY_VESSEL = pattern(r"(?:balloon )?(?:stent|bypass|angioplasty|atherectomy|revasculari)")


def validity_objection(note: Note, span: Span) -> Objection | None:
    if objection := other_sense(note, span):
        return objection
    if span.concept in MEASUREMENTS:
        return value_objection(note, span)
    if span.concept == EVENT and _ANY_VESSEL.match(note.lower, span.start):
        of_the_heart = note.find_around(_HEART, span) or note.mentions(_CORONARY)
        if not of_the_heart and note.mentions(_ELSEWHERE):
            return Objection("Nothing ties this to the heart, and the note names another site.")
    elif span.concept == TEST:
        return result_objection(note, span)
    elif span.concept == SYMPTOM:
        return symptom_objection(note, span, known_cad=note.mentions(_CORONARY))
    elif span.concept == SMOKER:
        return smoker_objection(note, span)
    return None


def other_sense(note: Note, span: Span) -> Objection | None:
    start, end = span.fragments[0]
    for sense in SENSES.get(span.concept, ()):
        if not sense.term.search(note.lower[start:end]):
            continue
        cue = (
            (sense.before and note.find_before(sense.before, start))
            or (sense.after and note.find_after(sense.after, end))
            or (sense.near and note.find_around(sense.near, span))
        )
        if cue:
            return Objection(f"Here this is {sense.meaning} ({note.quote(cue)}).")
        if sense.unless and not note.find_around(sense.unless, span):
            return Objection(f"Here this seems to be {sense.meaning}.")
    return None
