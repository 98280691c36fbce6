"""Family history: early coronary disease in a parent, sibling or child. It is always a rule."""

import re
from bisect import bisect_left

from doubleread.corpus.i2b2_tags import FAMILY_HIST
from doubleread.corpus.model import Fragment, Span, united
from doubleread.corpus.risk_factors import CAD, EVENT
from doubleread.risk.findings import Rejection, Stage
from doubleread.risk.rules.validity import other_sense
from doubleread.risk.text.note import Note
from doubleread.risk.text.patterns import pattern
from doubleread.risk.text.triggers import OTHER_PEOPLE

WINDOW = 10  # words
_NEARBY = 1000  # characters; it keeps the work in step with the length of the note
EARLY_BELOW = {"male": 55, "female": 65, "either": 55}

_PERSON = pattern(rf"\b(?:{'|'.join(sorted(OTHER_PEOPLE))})\b")
_SAID_OF = re.compile(r"(?:\bin (?:\w+ ){0,2}|\( ?)$")
_DISTANT_BEFORE = pattern(rf"(?:\b(?:step|half|grand|great|foster)[ -]?|{_PERSON.pattern}'s )$")
_DISTANT_AFTER = pattern(rf"^(?:[ -]in[ -]law|'s (?:side|family|{_PERSON.pattern}))")
_DECADES = {"twenties": 20, "thirties": 30, "forties": 40, "fifties": 50, "sixties": 60}
_DECADES |= {"seventies": 70, "eighties": 80, "nineties": 90}
_AGE = pattern(
    r"(?:(?P<bound>before|under|<|younger than|prior to) ?(?:the )?(?:age (?:of )?)?"
    r"|(?P<part>early|mid|late)[ -]?)?"
    rf"(?:(?<![\d/.x-])(?P<years>[1-9]\d)(?P<decade>'?s)?|(?P<word>{'|'.join(_DECADES)}))"
    r"(?![\d/%]|\.\d| ?(?:years?|yrs?|months?) ago| ?(?:mg|pack))"
)
_AGE_NOW = pattern(r"\b(?:is|now|alive(?: at)?|living(?: at)?|currently)(?: age)? $")
_EARLY = pattern(r"\b(?:premature|early|young)\b")


def family_history(note: Note, candidates: list[Span]) -> tuple[list[Span], list[Rejection]]:
    """The evidence for it, and each relative's coronary disease that does not count."""
    words_for_family = [span for span in candidates if span.concept == FAMILY_HIST]
    starts = [span.start for span in words_for_family]
    evidence, rejections = [], []
    for disease in candidates:
        if disease.concept not in (CAD, EVENT) or other_sense(note, disease):
            continue
        context = note.context(disease.fragments[0])
        if not context.other and note.section(disease.start).kind != "family":
            continue
        places: list[Fragment]
        if context.negated:
            present, words, places = False, f"It is denied ({note.quote(context.negated)}).", []
        else:
            first, last = (bisect_left(starts, disease.start + by) for by in (-_NEARBY, _NEARBY))
            present, words, places = _judged(note, disease, words_for_family[first:last])
        fragments = united([*disease.fragments, *places])
        if present:
            evidence.append(Span(fragments, FAMILY_HIST, (("indicator", "present"),), words))
        else:
            stage: Stage = "polarity" if context.negated else "threshold"
            rejections.append(Rejection(Span(fragments, FAMILY_HIST), stage, words))
    return evidence, rejections


def _judged(note: Note, disease: Span, family: list[Span]) -> tuple[bool, str, list[Fragment]]:
    person = _person(note, disease)
    places = []
    sex = "either"
    if person:
        places.append(person)
        listed = next((s for s in family if s.start <= person[0] < s.end and s.attributes), None)
        distant = note.find_before(_DISTANT_BEFORE, person[0])
        if not listed or distant or note.find_after(_DISTANT_AFTER, person[1]):
            return False, "The relative is not a parent, sibling or child.", places
        sex = dict(listed.attributes).get("sex", "either")
    limit = EARLY_BELOW.get(sex, EARLY_BELOW["either"])
    if age := _age(note, disease, person):
        years, place = age
        verdict = "is" if years < limit else "is not"
        words = f"The age, {note.quote(place)}, {verdict} under {limit}."
        return years < limit, words, [*places, place]
    early = _EARLY.search(note.lower, max(0, disease.start - 12), disease.end + 16)
    if early:
        return True, f"It is called early ({note.quote(early.span())}).", places
    for phrase in family:
        if not phrase.attributes and _distance(note, phrase.fragments[0], disease) <= WINDOW:
            words = "A family history is stated, with no age."
            return True, words, [*places, phrase.fragments[0]]
    return False, "No age is given, so it is not known to be early.", places


def _person(note: Note, disease: Span) -> Fragment | None:
    """Whom the disease is said of: "MI in her father", or else the last person named before it."""
    start, end = note.sentence(disease.start, disease.end)
    cue = note.context(disease.fragments[0]).other
    after = _PERSON.search(note.lower, disease.end, end)
    if after and _SAID_OF.search(note.lower[disease.end : after.start()]):
        return after.span() if _distance(note, after.span(), disease) <= WINDOW else None
    if cue:
        start = min(start, cue[0])
    else:  # under the heading, "Father died at 50. He had an MI."
        start = max(note.section(disease.start).start, disease.start - 150)
    earlier = [match.span() for match in _PERSON.finditer(note.lower, start, disease.start)]
    if earlier:
        return earlier[-1]
    return after.span() if after and _distance(note, after.span(), disease) <= 3 else None


def _age(note: Note, disease: Span, person: Fragment | None) -> tuple[float, Fragment] | None:
    """The age nearest to the disease, short of the next relative. A decade counts as its middle."""
    start, end = note.sentence(disease.start, disease.end)
    if person and person[0] < disease.start:
        start = max(person[1], disease.start - 150)
    following = _PERSON.search(note.lower, max(disease.end, person[1] if person else 0), end)
    ages = []
    for match in _AGE.finditer(note.lower, start, following.start() if following else end):
        distance = _distance(note, match.span(), disease)
        if distance > WINDOW or note.find_before(_AGE_NOW, match.start()):
            continue
        if not person and match.start() < disease.start:
            continue  # the patient's own: "a 45-year-old with a family history of CAD"
        years = float(match["years"] or _DECADES[match["word"]])
        if match["bound"]:
            years -= 1
        elif match["decade"] or match["word"]:
            years += {"early": 2, "late": 8}.get(match["part"], 5)
        ages.append((distance, match.start() < disease.start, years, match.span()))
    return min(ages)[2:] if ages else None


def _distance(note: Note, place: Fragment, disease: Span) -> int:
    return len(note.words(min(place[1], disease.end), max(place[0], disease.start)))
