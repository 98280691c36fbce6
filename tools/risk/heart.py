"""Sentences about coronary events, tests and symptoms."""

from doubleread.corpus.i2b2_tags import BEFORE, DURING
from tools.risk.draft import Draft, Meaning, at, invalid, negative
from tools.risk.patients import Visit

EVENT, TEST, SYMPTOM = (Meaning(f"CAD {name}") for name in ("event", "test", "symptom"))
_PAIN = "{chest pain|chest pressure|angina|chest tightness|CP|chest discomfort}"
_STRESS = "{stress test|ETT|exercise stress test|nuclear stress test}"
_CATH = "{cath|cardiac catheterization|catheterization|coronary angiography}"
_PAST_EVENTS = (
    "$he {had|suffered|was admitted with} an [{MI|NSTEMI|inferior MI|anterior STEMI}] $when.",
    "{S/p|Status post|Underwent} [{CABG|PCI|angioplasty|PTCA}] $when.",
    "A [stent] was placed in the {LAD|RCA|circumflex} $when.",
    "$his course $when was complicated by a [{myocardial infarction|cardiac arrest}].",
)
_NO_EVENTS = (
    "{No prior|Has never had an|No history of} [MI].",
    "$he {ruled out for|was ruled out for} [{MI|myocardial infarction}] $when.",
    "{Would need|May come to|Declined} [{CABG|PCI}] {if things progress|for now}.",
    "We reviewed the warning signs of a [heart attack].",
)
_OTHER_EVENTS = (
    "A {ureteral|biliary} [stent] was removed $when.",
    "MRI $when showed an old lacunar [infarction].",
    "Had [angioplasty] of the left {femoral|iliac} artery $when.",
)
_ABNORMAL = (
    f"[{_STRESS}] $at {{showed|revealed|was positive for}} {{inferior|anterior|lateral}} ischemia.",
    f"[{_CATH}] $at {{showed|found|demonstrated}} {{a 90%|an 80%|a tight}} {{LAD|RCA}} stenosis.",
    f"{{Positive|Abnormal}} [{_STRESS}] $at with a reversible defect.",
)
_NORMAL = (
    f"[{_STRESS}] $when {{was normal|showed no ischemia|was negative|was unremarkable}}.",
    f"[{_CATH}] $when showed {{clean coronaries|normal vessels|no significant disease}}.",
    "[{ECG|EKG}] {today |}{shows|with} {normal sinus rhythm|no acute changes|NSR at 72}.",
    f"{{Will arrange a|Consider a|Scheduled for a}} [{_STRESS}] {{in May|next month}}.",
)
_SYMPTOMS = (
    f"$he {{reports|describes|has had}} exertional [{_PAIN}] {{for two months|since the winter}}.",
    f"{{Last week|A month ago|On Sunday}} $he had [{_PAIN}] {{on the stairs|while shoveling}}.",
    f"{{Occasional|Stable}} [{_PAIN}] with hills, relieved by rest.",
)
_NO_SYMPTOMS = (
    f"{{Denies|No|$he has had no}} [{_PAIN}], {{dyspnea|palpitations|orthopnea}} or edema.",
    f"{{Denies|No}} {{fever, cough|syncope, dyspnea|nausea, sweats}} or [{_PAIN}].",
    f"$he {{walks two miles|climbs stairs|swims}} {{without|free of|with no}} [{_PAIN}].",
    f"{{Knows to call|Will go to the ED|Should return}} {{if $he has|for any}} [{_PAIN}].",
)
_OTHER_SYMPTOMS = (
    "Has [chest pain] {when coughing|on pressing the ribs|after spicy meals}, not cardiac.",
    "A nephew with [CP] uses a wheelchair.",
)


def cardiac_history(draft: Draft, visit: Visit) -> list[str]:
    ill, words = "CAD" in visit.diseases, visit.words
    said = [
        *draft.sometimes(0.6 * ill, _PAST_EVENTS, at(EVENT, BEFORE), **words),
        *draft.sometimes(0.35 * ill, _ABNORMAL, at(TEST, BEFORE), at=words["when"], **words),
        *draft.sometimes(0.2 * (not ill), _NO_EVENTS, negative(EVENT.concept), **words),
        *draft.sometimes(0.1, _OTHER_EVENTS, invalid(EVENT.concept), **words),
        *draft.sometimes(0.35, _NORMAL, negative(TEST.concept), **words),
    ]
    if visit.infarct_today:
        return said
    if draft.dice.chance(0.35 if ill else 0.05):
        return [*said, draft.say(_SYMPTOMS, at(SYMPTOM, BEFORE), **words)]
    if draft.dice.chance(0.1):
        return [*said, draft.say(_OTHER_SYMPTOMS, invalid(SYMPTOM.concept), **words)]
    return [*said, *draft.sometimes(0.7, _NO_SYMPTOMS, negative(SYMPTOM.concept), **words)]


def infarct(draft: Draft, visit: Visit) -> list[str]:
    pain = f"{{On arrival|In the ED|Currently}} $he has {{crushing|8/10|ongoing}} [{_PAIN}]."
    event = (
        "Troponin is rising, consistent with {an acute|a new} [{MI|NSTEMI}].",
        "$he {ruled in for|is admitted with} an [{NSTEMI|inferior STEMI}] {today|this morning}.",
    )
    return [
        draft.say(pain, at(SYMPTOM, DURING), **visit.words),
        draft.say(event, at(EVENT, DURING), **visit.words),
        *draft.sometimes(0.7, _ABNORMAL[1], at(TEST, DURING), at="{today|this afternoon}"),
    ]
