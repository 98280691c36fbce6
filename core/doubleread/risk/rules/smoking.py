"""Smoking status. Someone who stopped less than a year ago still counts as a current smoker."""

import re

from doubleread.corpus.model import Span
from doubleread.risk.findings import Objection
from doubleread.risk.text.dates import within_last_year
from doubleread.risk.text.forms import answer_to
from doubleread.risk.text.note import Note
from doubleread.risk.text.patterns import pattern

# Where a note says several things: "does not smoke; quit in 1990" is past.
PRECEDENCE = ("current", "past", "ever", "never", "unknown")

_QUIT = pattern(
    r"\b(?:(?:was able|managed) to (?:quit|stop)|quit|quitting|stopped|gave (?:it )?up|given up"
    r"|discontinued|no longer|used to|former\w*|ex|remote|distant|previous\w*|prior(?! to)"
    r"|in the past|past(?= (?:smok|tob|cig|use|history of))|reformed|until|abstinen\w+|any ?more"
    r"|d/c'?e?d|dc'?e?d|but (?:s?he )?did(?! not)|cessation(?= (?:in )?(?:19|20)\d\d)"
    r"|fmr|not since|as an? (?:teen\w*|young \w+|youth)|in (?:college|(?:his|her) (?:youth|teens))"
    r"|(?P<lapse>(?:none|not smoked|n't smoked)(?: \w+)? (?:since|for|in|x)"
    r"|non[ -]?smoker (?:since|(?:for|x) \d+)"
    r"|no (?:tobacco|smoking|cigarettes|cigs|tob)(?: use)? (?:since|for|x|in(?! the past))))\b"
)
_NOT_YET = pattern(
    r"\b(?:to|not|n't|never|will|should|must|about|on|of|in|\w+ing|discussed"
    r"|recommend\w*) (?:\w+ly )?$"
)
_FEW = r"an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|few|several|couple(?: of)?"
_UNDER_A_YEAR = rf"(?:(?:\d+|{_FEW}) (?:day|week|wk)|(?<![\d.])(?:\d|1[01]|{_FEW}) (?:month|mo))s?"
_RECENTLY = pattern(
    rf"\b(?:{_UNDER_A_YEAR} ago|(?:for|in|x) {_UNDER_A_YEAR}|(?:last|this) (?:week|month)|this year"
    r"|yesterday|recently|just)\b"
)
_STILL = pattern(
    r"\b(?:smokes|still|continu\w+|current(?:ly)?|active(?:ly)?|resumed|restarted|relapsed|again"
    r"|is (?:an? )?(?:\w+ )?smok(?:er|ing)|cut(?:ting)? (?:down|back)|down to|every day"
    r"|ha(?:s|ve) (?:smoked|been smoking)(?: [\w/.]+){0,6} (?:since|for the (?:past|last)))\b"
)
_ADVICE = pattern(r"\b(?:cessation|quit|quitting|stop|counsel\w*|patch|gum|chantix|varenicline)\b")
_HISTORY = pattern(r"\b(?:history|hx|h/o|smoked|pack[ -]?(?:year|yr)s?|pk[ -]?yrs?)\b")
_NEVER = pattern(r"\b(?:never|non)(?![a-z])|nonsmok")
_UNKNOWN = pattern(r"\b(?:unknown|unclear|not (?:known|assessed|asked|on file|documented))\b")
_DETAIL = pattern(r"\b(?:details?|amount|quantity|duration|how (?:much|long|many)|when|quit)\b")
_OTHER_HABIT = pattern(
    r"\b(?:alcohol|etoh|drink\w*|drank|drugs?|cocaine|marijuana|ivdu|beer|wine)\b"
)
_THEN_QUIT = pattern(
    r"(?:(?:he|she|but|patient|has|then) ){0,3}(?:quit|stopped)\b"
    r"(?! (?:(?!smoking)\w+ing|alcohol|etoh|his|her|the)\b)"
)
_GENERAL = pattern(r"\b(?:avoid\w*|such as)\b")
_LABEL = pattern(r"^(?: (?:use|status|history|hx))?\s*[:?-]\s*")
_NO = pattern(r"(?:no|none|never|denie[sd]|neg|negative|nil|0|n)\b(?![./]\w)")


def smoker_objection(note: Note, span: Span) -> Objection | None:
    if cue := note.context(span.fragments[0]).other:
        return Objection(f"It is about someone else ({note.quote(cue)}).")
    words = note.lower[span.start : span.end]
    if note.section(span.start).kind == "family" and re.search(r"\bsmok(?:ers|ed)\b", words):
        return Objection("It stands in the family history, so it is a relative's.")
    return None


def note_status(note: Note, spans: list[Span]) -> str:
    """What is said outright outweighs what is only implied, as by "1 ppd" or advice to stop."""
    statements = [_status(note, span) for span in spans]
    outright = {status for status, sure in statements if sure}
    implied = {status for status, sure in statements if not sure}
    if outright == {"never"} and "ever" in implied:  # "30 pack-years. Does not smoke."
        return "past"
    return next((s for group in (outright, implied) for s in PRECEDENCE if s in group), "unknown")


def _status(note: Note, span: Span) -> tuple[str, bool]:
    """One mention's status, and whether it is said outright."""
    answer = answer_to(note.lower, span.fragments[0])
    if answer and answer.blank:
        return "unknown", False
    # In "☒ Current smoker ☐ Former smoker", the other options say nothing about this one.
    start, end = answer.item if answer and answer.ticked else _clause(note, span)
    clause, words = note.lower[start:end], note.lower[span.start : span.end]
    context = note.context(span.fragments[0])
    label = _LABEL.match(note.lower[span.end : span.end + 30])
    answered_no = label and _NO.match(note.lower, span.end + label.end())
    negated = context.negated or answered_no or (answer and not answer.yes) or _NEVER.search(words)
    if _UNKNOWN.search(clause) and not _DETAIL.search(clause):
        return "unknown", False
    if stopped := _after_stopping(note, start, end, negated=bool(negated)):
        return stopped
    if negated:
        return "never", True
    if context.hypothetical or note.find_before(_GENERAL, span.start):
        return "unknown", False
    if any(note.is_fact(match.span()) for match in _STILL.finditer(note.lower, start, end)):
        return "current", True
    nearby = _HISTORY.search(note.lower, max(start, span.start - 25), min(end, span.end + 25))
    if nearby and not _ADVICE.search(clause):
        return "ever", False
    return "current", False


def _after_stopping(note: Note, start: int, end: int, *, negated: bool) -> tuple[str, bool] | None:
    """The status, if the clause speaks of stopping."""
    for match in _QUIT.finditer(note.lower, start, end):
        verb = match[0].startswith(("quit", "stop"))
        if verb and note.find_before(_NOT_YET, match.start()):
            return "current", False
        if negated and not (verb or match["lapse"] or re.search("longer|more|since|did", match[0])):
            continue  # "no prior tobacco use"
        still = _STILL.search(note.lower, match.end(), end)
        relapsed = still and note.is_fact(still.span()) and not negated
        recently = _RECENTLY.search(note.lower, max(start, match.start() - 10), end)
        current = relapsed or recently or within_last_year(note, match.end(), end)
        return "current" if current else "past", True
    return None


def _clause(note: Note, span: Span) -> tuple[int, int]:
    """The sentence, with the next if that says when they stopped, less what is on other habits."""
    start, end = note.sentence(span.start, span.end)
    if _THEN_QUIT.match(note.lower, end) or note.lower[span.end : end].strip() == ":":
        end = note.sentence(end, end)[1]
    start = max(start, min(note.section(span.start).body, span.start))
    for habit in _OTHER_HABIT.finditer(note.lower, start, end):
        if habit.end() <= span.start:
            cut = re.search(r"[,;]|\bbut\b", note.lower[habit.end() : span.start])
            start = habit.end() + cut.end() if cut else start
        else:
            cuts = list(re.finditer(r"[,;.]|\b(?:but|and)\b", note.lower[span.end : habit.start()]))
            return start, span.end + cuts[-1].start() if cuts else end
    return start, end
