"""A test counts only if it showed coronary disease, and chest pain only if it is like angina."""

import re

from doubleread.corpus.model import Fragment, Span
from doubleread.risk.findings import Objection
from doubleread.risk.text.note import Note
from doubleread.risk.text.patterns import pattern

_ARTERY = r"(?:lad|rca|lcx|circ|om|left main)"
_NARROWED = r"(?:[5-9]\d|100) ?%"
_ABNORMAL = pattern(
    r"\b(?:ischa?emi[ac]|stenos[ie]s|stenotic|occlu(?:sion|ded)s?|lesions?|blockages?|narrowing"
    r"|(?:reversible|perfusion) (?:\w+ )?defects?|(?:vessel|coronary|artery|main) disease|cad"
    r"|[123]vd|positive(?! for (?:chest|symptoms))|abnormal|st[ -](?:segment )?depressions?|"
    rf"{_NARROWED} (?=(?:\w+ ){{0,2}}{_ARTERY})|{_ARTERY}\d?:? (?:\w+ ){{0,2}}{_NARROWED})"
)
_NOT_CORONARY = pattern(r"(?:aortic|mitral|valv\w+|spinal|carotid|renal(?: artery)?) $")
_TOO_SLIGHT = pattern(r"(?:non[ -]?(?:obstructive|critical)|insignificant|minimal) $")
_ECG = pattern(r"e[ck]g$|electrocardiogram")
_ISCHEMIC = pattern(r"ischa?emi|st[ -]")
_REPORTS = pattern(r"\W*(?:it|this|that|which|the (?:study|test)|results?|findings|impression)\b")
_STILL_THE_PAIN = pattern(r"\W*(?:it|this|(?:\w+ ){0,3}(?:pain|discomfort|episodes?|symptoms))\b")
_PAIN = pattern(r"\b(?:pain|discomfort|pressure|tightness|heaviness)")
_BREATHLESS = pattern(r"dyspno?ea|\bdoe\b")
_BREATHLESS_BEFORE = pattern(r"\b(?:dyspno?ea|sob|breath|fatigue) $")
_BREATHLESS_AFTER = pattern(r"^ (?:dyspno?ea|sob|shortness|fatigue)")
_NOT_ANGINA = pattern(
    r"\b(?:atypical|non-?cardiac|non-?anginal|pleuritic|musculoskeletal|reproducible|costochondr\w+"
    r"|chest wall|(?:with|on|when) (?:\w+ )?(?:cough\w*|palpation|inspiration|breath\w*"
    r"|swallowing)|non-?exertional|(?:unrelated|not related) to (?:exertion|exercise|activity))"
)
_LIKE_ANGINA = pattern(
    r"\b(?:angina\w*|exertional|substernal|retrosternal|sscp|crushing|squeezing|diaphore\w+"
    r"|chest (?:pressure|heaviness)|radiat\w+ (?:\w+ ){1,4}(?:arms?|jaw|neck|shoulder)|nitro\w*|ntg"
    r"|(?:pressure|heaviness) (?:in|across) (?:\w+ )?chest"
    r"|(?:with|on|upon|during|by|after|to) (?:\w+ ){0,2}exertion"
    r"|(?:relieved|resolves?|improves?) (?:by|with) rest|(?:with|when|while|on) (?:\w+ )?"
    r"(?:exercis\w+|walk\w*|climb\w*|stairs|activity))"
)


def result_objection(note: Note, span: Span) -> Objection | None:
    """The result may be in the test's sentence, or in the next if that goes on about it."""
    start, end = note.sentence(span.start, span.end)
    if _REPORTS.match(note.lower, end) or note.lower[span.end : end].strip().endswith(":"):
        end = note.sentence(end, end)[1]
    for match in _ABNORMAL.finditer(note.lower, start, end):
        if match.start() < span.start and not _leads_to_the_test(note, match, span):
            continue  # what stands before a test is usually the reason for it
        if _ECG.match(note.lower[span.start : span.end]) and not _ISCHEMIC.match(match[0]):
            continue
        if any(note.find_before(form, match.start()) for form in (_NOT_CORONARY, _TOO_SLIGHT)):
            continue
        if note.is_fact(match.span()):
            return None
    return Objection("The note gives no result of this test that shows ischemia or stenosis.")


def _leads_to_the_test(note: Note, result: re.Match[str], span: Span) -> bool:
    """As in "positive stress test", or in "ischemia on the stress test"."""
    gap = note.lower[result.end() : span.start]
    adjective = result[0] in ("positive", "abnormal") and len(gap) <= 1
    return adjective or bool(re.fullmatch(r"(?: \w+)? (?:on|by|at) (?:\w+ )?", gap))


def symptom_objection(note: Note, span: Span, *, known_cad: bool) -> Objection | None:
    if "angina" in note.lower[span.start : span.end] or not note.is_fact(span.fragments[0]):
        return None  # if it is denied, that is the better reason to give
    start, end = note.sentence(span.start, span.end)
    words = note.lower[span.start : span.end]
    pains = _PAIN.finditer(note.lower, start, end)
    if words.endswith("chest") and not any(note.is_fact(match.span()) for match in pains):
        return Objection("Here this is the chest, with no pain in it.")
    if _BREATHLESS.search(words) and not known_cad:
        return Objection("Breathlessness has many causes, and the note names no coronary disease.")
    for match in _NOT_ANGINA.finditer(note.lower, start, end):
        if note.is_fact(match.span()):
            return Objection(f"The pain is not described like angina ({note.quote(match.span())}).")
    if _STILL_THE_PAIN.match(note.lower, end):
        end = note.sentence(end, end)[1]
    like = _LIKE_ANGINA.finditer(note.lower, start, end)
    if known_cad or any(_describes_the_pain(note, match.span()) for match in like):
        return None
    return Objection("Nothing describes this as angina, and the note names no coronary disease.")


def _describes_the_pain(note: Note, cue: Fragment) -> bool:
    """In "chest pain, and dyspnea on exertion", the exertion belongs to the dyspnea."""
    before = note.find_before(_BREATHLESS_BEFORE, cue[0])
    return note.is_fact(cue) and not (before or note.find_after(_BREATHLESS_AFTER, cue[1]))
