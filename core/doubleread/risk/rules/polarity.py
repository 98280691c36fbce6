"""Is a valid candidate a fact about the patient?"""

import re

from doubleread.corpus.i2b2_tags import MEDICATION
from doubleread.corpus.model import Fragment, Span
from doubleread.corpus.risk_factors import DISEASES, EVENT, MEASUREMENTS, TEST
from doubleread.risk.features import name_and_value
from doubleread.risk.findings import Objection
from doubleread.risk.rules.drugs import drug_objection
from doubleread.risk.text.note import Note
from doubleread.risk.text.patterns import pattern
from doubleread.risk.text.triggers import TARGET_WORDS

_OWNED = pattern(r"\b(?:his|her|your|patient's|known)\s+$")
_THE_PATIENT = pattern(r"\b(?:patient|personal)\b")
_TARGET = pattern(
    rf"\b(?:{'|'.join(sorted(TARGET_WORDS - {'objective'}))}|should be|would like|like to see"
    rf"|get)\b"
)
_MET_OR_MISSED = pattern(r"\b(?:at|above|below|over|within|off|near|to|of|met|meets?)\s+(?:\w+ )?$")
_VALUE_GIVEN = pattern(r"(?<![a-z])\d[\d./]*%?(?:,|\)| \(| not)")
_ONLY_OF = pattern(r"\W*(?:of\b\W*)?")
_TARGET_AFTER = pattern(r"^\s*%?\s*(?:(?:is|as|would be) (?:\w+ ){0,2})(?:goal|target|ideal)\b")
_BOUND = pattern(r"(?:<=?|≤|\b(?:less than|lower than|below|under))\s*$")
_INSTRUCTION = pattern(r"\b(?:if|unless|hold|call|notify|sliding scale)\b")
_NEW_RESULT = pattern(r"\b(?:but|now|currently|today|was|however|actual|last)\b|;")
_PLANNED = pattern(
    r"\b(?:schedul\w+|plan(?:s|ned|ning)?|consider\w*|candidate|refer\w*|recommend\w*|await\w*"
    r"|needs?|require|will|may|might|declin\w+|refus\w+|discuss\w*|order\w*)\b(?: (?!for his"
    r"|for her)[\w-]+){0,4} $"
)
_PLANNED_AFTER = pattern(
    r"^ (?:(?:is|was|has been) )?(?:scheduled|planned|recommended|considered|declined|deferred)"
    r"|^ (?:will|to) be\b"
)
_MINUS = pattern(r"(?<=[\s,/:])-$")
_PLUS = pattern(r"(?<![\w+])\+[a-z]")
_HAPPENED = pattern(
    r"\b(?:had|underwent|after|since|following|prior|previous|history|recent|his|her)\b"
)


def polarity_objection(note: Note, span: Span) -> Objection | None:
    context = note.context(span.fragments[0])
    section = note.section(span.start)
    owned = span.concept in DISEASES and note.find_before(_OWNED, span.start)
    if context.other:
        return _because(note, "It is about someone else", context.other)
    if section.kind == "family" and not note.find_before(_THE_PATIENT, span.start):
        return Objection("It stands in the family history, so it is a relative's.")
    if span.concept == MEDICATION:
        return drug_objection(note, span)
    if span.concept in MEASUREMENTS:
        return _not_a_result(note, span)
    if owned:  # "denies symptoms from her diabetes" does not deny the diabetes
        return None
    if context.negated and span.concept != TEST and not _is_over(note, context.negated):
        return _because(note, "It is denied or ruled out", context.negated)
    if note.find_before(_MINUS, span.start) and note.find_around(_PLUS, span):
        return Objection("It has a minus sign, where others have a plus.")
    if context.hypothetical:
        return _because(note, "It is a risk or a condition, not a fact", context.hypothetical)
    if context.uncertain:
        return _because(note, "It is only suspected or being looked for", context.uncertain)
    planned = span.concept in (EVENT, TEST) and note.find_before(_PLANNED, span.start)
    if planned and not _HAPPENED.search(note.lower, *planned):
        return _because(note, "It is only planned or considered", planned)
    if span.concept == EVENT and (planned := note.find_after(_PLANNED_AFTER, span.end)):
        return _because(note, "It is only planned or considered", planned)
    return None


def _is_over(note: Note, cue: Fragment) -> bool:
    """What has resolved did happen, before the note."""
    return bool(re.search("resol|subsided|disappear", note.lower[slice(*cue)]))


def _not_a_result(note: Note, span: Span) -> Objection | None:
    parts = name_and_value(note, span)
    if parts is None:
        return None
    name, value = parts
    if cue := _goal_before(note, name, value) or note.find_after(_TARGET_AFTER, value[1]):
        return _because(note, "It is a goal, not a result", cue)
    if cue := note.find_before(_BOUND, value[0]):
        return _because(note, "It is an upper limit, not a result", cue)
    cue = note.find_before(_INSTRUCTION, value[0])
    if cue and not _NEW_RESULT.search(note.lower, cue[1], value[0]):
        return _because(note, "It is part of an instruction, not a result", cue)
    return None


def _goal_before(note: Note, name: Fragment, value: Fragment) -> Fragment | None:
    """The word that makes this value a goal, as in "aim for an A1c of 7"."""
    cue = note.find_before(_TARGET, value[0])
    if cue is None:
        return None
    to_name, to_value = note.lower[cue[1] : name[0]], note.lower[cue[1] : value[0]]
    if len(note.words(cue[1], name[0])) > 5 or re.search(r"[\d,;]", to_name):
        return None  # it is the goal of something else
    if _VALUE_GIVEN.search(to_value) or _NEW_RESULT.search(to_value):
        return None  # "goal 70, now 130"
    word = note.lower[slice(*cue)]
    judged = word in ("goal", "target") and note.find_before(_MET_OR_MISSED, cue[0])
    # "Above goal at 7.9" gives a result, and "above goal of 7" a goal.
    return None if judged and not _ONLY_OF.fullmatch(to_value) else cue


def _because(note: Note, reason: str, cue: Fragment) -> Objection:
    return Objection(f"{reason} ({note.quote(cue)}).")
