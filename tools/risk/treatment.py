"""Sentences about drugs: taken, stopped, planned, only talked about, and not tolerated."""

from doubleread.corpus.i2b2_tags import AFTER, BEFORE, DURING, MEDICATION, TIMES
from tools.risk.draft import Draft, Meaning, invalid, negative
from tools.risk.patients import Drug, Visit, untried

_OTHER_DRUGS = (
    "omeprazole 20 mg daily|levothyroxine 75 mcg daily|sertraline 50 mg qd|allopurinol 300 mg qd"
    "|albuterol 2 puffs prn|multivitamin daily|acetaminophen 650 mg prn|gabapentin 300 mg TID"
)
_STOPPED = (
    "[$x] was {stopped|discontinued|d/c'd} {$when|at the last visit} because of $harm.",
    "{Previously on|Used to take|Was once on|Had a trial of} [$x]{, which caused $harm|}.",
    "$he {came off|has been off|no longer takes|ran out of and never resumed} [$x].",
)
_STOPPING = (
    "{Stop|Discontinue|Will d/c|Will stop} [$x] {today|now} {given|because of} $harm.",
    "I {asked|told} the patient to {stop|come off} [$x].",
)
_STARTING = (
    "{Start|Will start|Add|Will add|Begin} [$x] $dose.",
    "{Prescription given for|I have prescribed|$he agrees to try} [$x]{ $dose|}.",
    "[$x] $dose to begin {tomorrow|next week}.",
)
_CONTINUING = (
    "{Continue|Cont.|Refilled|Increase} [$x].",
    "{Doing well on|Tolerating|Remains on|No trouble with} [$x].",
)
_TALKED_ABOUT = (
    "{May need|Would consider|Could add|Might benefit from} [$x] if {no better|this persists}.",
    "$he {declines|refuses|does not want|is not interested in} [$x].",
    "{Not a candidate for|Would avoid|Not on|Has never taken} [$x].",
    "$his {spouse|sister|neighbor} takes [$x], and $he asks about it.",
    "$he saw an advertisement for [$x].",
)
_OTHER_SENSES = (
    ("[ASA] class {II|III} for the planned {colonoscopy|knee surgery}.", "aspirin"),
    ("Needed an [NG] tube for an ileus $when.", "nitrate"),
    ("We talked about [insulin] resistance and exercise.", "insulin"),
    ("Urinalysis was negative for [nitrates] and leukocytes.", "nitrate"),
    ("Head CT $when showed no sign of [NPH].", "insulin"),
)
_HARM = "{cough|myalgias|dizziness|diarrhea|a rash|leg swelling|cost|a rising creatinine}"


def medication_list(draft: Draft, visit: Visit) -> list[str]:
    dice = draft.dice
    template = dice.pick(["[$x] $dose", "[$x] $dose", "[$x]"])
    own = [_about(draft, visit, template, drug, *_times(visit, drug)) for drug in visit.taking]
    others = dice.shuffled(_OTHER_DRUGS.split("|"))[: dice.between(1, 2)]
    return dice.shuffled([*own, *(o if "dose" in template else o.split()[0] for o in others)])


def allergies(draft: Draft, visit: Visit) -> list[str]:
    if visit.allergy is None:
        return [draft.say("{NKDA|No known drug allergies|penicillin (hives)|sulfa}")]
    template = "[$x]{| (rash)| - hives| (angioedema)|, GI upset}"
    unrelated = [*draft.sometimes(0.5, "{penicillin|codeine|shellfish|latex}")]
    return [*unrelated, _about(draft, visit, template, visit.allergy)]


def drug_history(draft: Draft, visit: Visit) -> list[str]:
    dice = draft.dice
    said = [_about(draft, visit, _STOPPED, d, BEFORE) for d in visit.stopped if dice.chance(0.7)]
    if visit.infarct_today and not any("nitrate" in drug.classes for drug in visit.taking):
        given = Drug(dice.pick(["nitroglycerin", "NTG"]), "", ("nitrate",))
        said.append(_about(draft, visit, "{Given|Received} [$x] in the ED.", given, DURING))
    template, drug_class = dice.pick(_OTHER_SENSES)
    return said + draft.sometimes(0.2, template, invalid(MEDICATION, (drug_class,)), **visit.words)


def drug_plan(draft: Draft, visit: Visit) -> list[str]:
    dice = draft.dice
    kept = [drug for drug in visit.taking if drug != visit.stopping and dice.chance(0.3)]
    said = [_about(draft, visit, _CONTINUING, drug, *TIMES) for drug in kept]
    if visit.stopping:
        said.append(_about(draft, visit, _STOPPING, visit.stopping, BEFORE, DURING))
    if visit.starting:
        said.append(_about(draft, visit, _STARTING, visit.starting, AFTER))
    if dice.chance(0.4) and (drug := untried(visit, dice)):
        said.append(_about(draft, visit, _TALKED_ABOUT, drug))
    return said


def _times(visit: Visit, drug: Drug) -> tuple[str, ...]:
    """The list does not show that the plan stops a drug, and that makes its time hard to tell."""
    return (BEFORE, DURING) if drug == visit.stopping else TIMES


def _about(
    draft: Draft, visit: Visit, templates: str | tuple[str, ...], drug: Drug, *times: str
) -> str:
    """Without a time, the patient does not take the drug."""
    taken = Meaning(MEDICATION, times=times, classes=drug.classes)
    meaning = taken if times else negative(MEDICATION, drug.classes)
    return draft.say(templates, meaning, x=drug.name, dose=drug.dose, harm=_HARM, **visit.words)
