"""Does the patient take a drug, and when: before the visit, during it, after it?"""

import re
from dataclasses import dataclass

from doubleread.corpus.i2b2_tags import AFTER, BEFORE, DURING, TIMES, classes_of
from doubleread.corpus.model import Fragment, Span
from doubleread.risk.findings import Objection
from doubleread.risk.text.note import Note
from doubleread.risk.text.patterns import pattern

_DOSE = r"(?:\s+\(?(?:[\d.,/-]+|mg|mcg|units?|daily|bid|qd|qhs|po|sl|prn|therapy|dose|drip)\)?)*"
_ALLERGY = pattern(
    r"\b(?:allerg(?:y|ic|ies)(?: reactions?)? (?:to|include\w*)|intoleran(?:t|ce) (?:to|of)"
    r"|(?:reaction|sensitivity|anaphylaxis|angioedema) (?:to|with|from))\b"
    r"(?:(?!\b(?:but|takes?|taking|on|so|start\w*|continue\w*|switch\w*|now|will|use)\b)[^;])*$"
)
_NOT_FOR_THEM = pattern(
    r"^[\s-]*(?:allergy|intoleran\w+|(?:is |are |was )?(?:contraindicated|not indicated|declined))"
)
_NOT_TAKEN = pattern(
    r"\b(?:avoid\w*|declin\w+|refus\w+|(?:not|n't) (?:\w+ ){0,2}(?:start|begin|need|want|require"
    r"|prescribe|add|use|recommend)\w*|(?:cannot|can't|unable to|not(?: to)?) take"
    r"|no (?:need|indication) for|hold off on|defer\w*|not a candidate for"
    r"|never (?:\w+ ){0,2}(?:on|taken|took|used|tried)"
    r"|(?:not|n't) (?:currently |yet |been )?(?:on|taking|using|requiring)|no"
    r"|without|denies(?: taking| using)?)(?: (?:to|take|taking|start|starting|any|an?|the|other"
    r"|use|of|further|nsaids?(?: and)?|\w+,|\w+ or|or)){0,8} $"
)
_ONLY_CONSIDERED = pattern(
    r"\b(?:consider\w*|(?:may|might|could|would) (?:\w+ )?(?:need|add|start|benefit|require|try"
    r"|use)|option of|possib\w+|candidate for|discuss\w* (?:starting|adding)|benefits of)"
    r"\b(?: [\w-]+){0,5} $"
)
_CONDITION = pattern(r"\b(?:if|unless)\b")

# The last of these before the drug says what happens to it.
_ACTIONS = {
    "goes on": r"continu\w+|remains? on|stay on|maintain\w*|refill\w*|renew\w*|increas\w+"
    r"|decreas\w+|reduc\w+|titrat\w+|doubl\w+|adjust\w*|takes|taking|is (?:\w+ )?on|(?:has"
    r"|have) been (?:\w+ )?on|complian\w+|currently|uses|using|(?:controlled|managed|stable"
    r"|well) (?:on|with)|now on|(?:was|were|been) (?:\w+ )?(?:started|placed|put|prescribed"
    r"|switched|changed|continued|maintained|kept|discharged)(?: \w+ to)?"
    r"|restart\w*|resum\w+|in addition to|along with",
    "starts": r"start|begin|initiate|add|prescribe|(?:prescription|script|rx)s? (?:for|of)|order"
    r"|trial of|try"
    r"|(?:put|place) (?:him|her|the patient) on|(?:i|we)(?: have|'ve| am| are)? (?:also )?"
    r"(?:prescrib|start|order|add)(?:ed|ing)|recommend\w*(?: \w+){0,3} (?:start\w*|tak\w+)"
    r"|(?:will|to) be (?:started|placed|prescribed)|(?:switch|change) (?:[\w-]+ ){0,4}to|will give",
    "started": r"started|starting|began|initiated|initiating|added|adding|prescribed|prescribing",
    "stops": r"stop|discontinue|d/c|dc|hold|holding|stopping|discontinuing|switch(?: \w+)? from"
    r"|come off|instead of|in place of|replace",
    "stopped": r"stopped|discontinued|d/c'?e?d|dc'?e?d|held|off(?: of)?|no longer(?: \w+)?"
    r"|quit(?: taking)?|(?:stopped|was|were|had been) (?:\w+ )?(?:taking|on|using)"
    r"|previously(?: \w+){0,2}|formerly(?: \w+)?|used to \w+|tried|failed|(?:switched"
    r"|changed) from|(?:not|n't|unable to) tolerate|ran out of",
    "given": r"given|received|administered|gave|loaded with|bolus\w*",
}
_ACTION = pattern(
    "|".join(
        rf"\b(?P<{name.replace(' ', '_')}>{form})(?: taking| using)?\b"
        for name, form in _ACTIONS.items()
    )
)
_ACTIONS_AFTER = {
    "stopped": r"(?:,? ?(?:which|(?:so|but|and) (?:it|this)) )?"
    r"(?:was|were|has been|had been) (?:\w+ )?(?:stopped|discontinued|held|d/c'?e?d"
    r"|(?:changed|switched) to)|[(,:-]? ?(?:stopped|discontinued|d/c'?e?d)(?! \w+ing)|in the past"
    r"|caused",
    "stops": r"(?:will|should|to) be (?:stopped|discontinued|held)|(?:is )?on hold",
    "starts": r"(?:will|to) (?:be (?:started|added|prescribed|initiated)|begin|start)(?! \w+ing)"
    r"|(?:was |is )?(?:prescribed|added|ordered|provided) today",
    "begun": r"(?:was |is )?(?:started|begun|initiated) today",
    "given": r"(?:was|were) (?:given|administered)|iv ?x ?[12]",
}
_ACTION_AFTER = pattern(
    rf"{_DOSE}\s*(?:{'|'.join(f'(?P<{name}>{form})' for name, form in _ACTIONS_AFTER.items())})\b"
)
_OBJECT = pattern(r"^(?: (?:him|her|them|the patient|patient|pt))?(?: back)? (?:on|with|to)\b")
_NO_LONGER = pattern(r"(?:\bnot|n't) (?:been )?$")
_NOT = pattern(r"(?:\b(?:not|never)|n't) $")
_ANOTHER_OBJECT = pattern(
    r"^ (?:smoking|drinking|tobacco|alcohol)|\b(?:on|with|while|for|despite|after|since|to)\b"
)
_WAS_ON = pattern(r"(?:was|were) (?:on|taking)")
_ON_ARRIVAL = pattern(r"\b(?:on|at|at the time of) (?:admission|arrival|presentation)")
_OWN = pattern(r"\b(?:his|her) $")
_ACTION_REACH = 8
_EARLIER = pattern(r"\b(?:ago|last|previous\w*|since|in (?:19|20)\d\d|yesterday|recently)\b")
# "Resume at discharge" and "to continue for a year" name no other drug, so they mean this one.
_GOES_ON_LATER = pattern(
    r"\b(?:resum|restart|continu)e?d?(?: (?:it|this|them|at|on|for|after|in|when|once)\b|\W*$)"
)
_IF_IT_GOES_ON = {"given": "begun", "stops": "paused"}
_TIMES = {
    "goes_on": (TIMES, "It goes on"),
    "starts": ((AFTER,), "It starts with this visit"),
    "stops": ((BEFORE, DURING), "It stops with this visit"),
    "stopped": ((BEFORE,), "It was taken earlier"),
    "begun": ((DURING, AFTER), "It was begun at this visit"),
    "paused": ((BEFORE, AFTER), "It is held for now"),
    "given": ((DURING,), "It was given at this visit"),
}


@dataclass(frozen=True, slots=True)
class Timing:
    times: tuple[str, ...]
    why: str = ""


def drug_objection(note: Note, span: Span) -> Objection | None:
    action = _action(note, span)
    if note.section(span.start).kind == "allergies" and not (action and action[0] == "goes_on"):
        return Objection("It is listed under allergies.")
    cue = note.find_before(_ALLERGY, span.start) or note.find_after(_NOT_FOR_THEM, span.end)
    if cue:
        return Objection(f"The patient cannot take it ({note.quote(cue)}).")
    if cue := note.find_before(_NOT_TAKEN, span.start):
        return Objection(f"The patient does not take it ({note.quote(cue)}).")
    cue = note.find_before(_ONLY_CONSIDERED, span.start)
    if cue and action and action[0] not in ("starts", "started") and action[1] > cue:
        cue = None  # "consider increasing her metformin"
    if not cue and action and action[0] == "starts":
        cue = note.find_before(_CONDITION, action[1][0])
    return Objection(f"It is only being considered ({note.quote(cue)}).") if cue else None


def drug_times(note: Note, spans: list[Span]) -> list[Timing]:
    """A bare mention follows what the note says of the drug elsewhere, and so does a list."""
    stated = [_stated(note, span) for span in spans]
    by_class: dict[object, set[str]] = {}
    last_word: dict[str, Timing] = {}
    for span, timing in zip(spans, stated, strict=True):
        if timing:
            by_class.setdefault(classes_of(span), set()).update(timing.times)
            if timing.why:
                last_word[_name(note, span)] = timing
    timings = []
    for span, timing in zip(spans, stated, strict=True):
        if timing is None:
            known = by_class.get(classes_of(span), TIMES)
            in_use = note.section(span.start).kind == "story" or note.find_before(_OWN, span.start)
            if in_use and known == {AFTER}:  # so the new prescription renews an old one
                known = TIMES
            timing = Timing(tuple(time for time in TIMES if time in known))
        last = last_word.get(_name(note, span))
        if last and last.times == (BEFORE, DURING) and timing.times == TIMES:
            timing = last
        timings.append(timing)
    return timings


def _name(note: Note, span: Span) -> str:
    return max(note.words(span.start, span.end), key=len, default="")


def _stated(note: Note, span: Span) -> Timing | None:
    kind = note.section(span.start).kind
    if action := _action(note, span):
        name, cue = action
        earlier = note.find_around(_EARLIER, span)
        if name == "started":
            name = "starts" if kind == "plan" and not earlier else "goes_on"
        elif name == "given" and earlier:
            name = "stopped"
        elif name == "stopped" and "today" in note.after(span.end):
            name = "stops"
        elif name == "stopped" and _was_on_it_on_arrival(note, cue):
            name = "goes_on"
        elif name in _IF_IT_GOES_ON and _GOES_ON_LATER.search(note.after(span.end)):
            name = _IF_IT_GOES_ON[name]
        times, why = _TIMES[name]
        return Timing(times, f"{why} ({note.quote(cue)}).")
    listed = {"medications": TIMES, "old medications": (BEFORE,), "new medications": (AFTER,)}
    return Timing(listed[kind]) if kind in listed else None


def _was_on_it_on_arrival(note: Note, cue: Fragment) -> bool:
    return bool(_WAS_ON.fullmatch(note.lower, *cue)) and bool(note.find_after(_ON_ARRIVAL, cue[1]))


def _action(note: Note, span: Span) -> tuple[str, Fragment] | None:
    if match := _ACTION_AFTER.match(note.after(span.end)):
        name = match.lastgroup or ""
        return name, (span.end + match.start(name), span.end + match.end())
    before = note.before(span.start)
    shift = span.start - len(before)
    for match in reversed(list(_ACTION.finditer(before))):
        gap = _OBJECT.sub("", before[match.end() :])
        name = match.lastgroup or ""
        if len(re.findall(r"[a-z]{3,}", gap)) > _ACTION_REACH or ";" in gap:
            return None
        if name in ("stops", "stopped") and _NOT.search(before, 0, match.start()):
            name = "goes_on"
        elif match[0] == "taking" and _NO_LONGER.search(before, 0, match.start()):
            name = "stopped"
        elif name != "goes_on" and _ANOTHER_OBJECT.search(gap):
            return None  # the verb was about something else: "stopped smoking while on aspirin"
        return name, (shift + match.start(), shift + match.end())
    return None
