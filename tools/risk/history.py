"""Sentences about diagnoses, relatives and smoking."""

from doubleread.corpus.i2b2_tags import FAMILY_HIST, SMOKER, TIMES
from tools.risk.draft import Draft, Meaning, invalid, listed, negative
from tools.risk.patients import DISEASES, Visit

NAMES = {
    "DIABETES": "{diabetes|type 2 diabetes|DM|DM2|diabetes mellitus|NIDDM|type II DM|T2DM"
    "|adult-onset diabetes}",
    "HYPERTENSION": "{hypertension|HTN|HTN|essential hypertension|high blood pressure}",
    "HYPERLIPIDEMIA": "{hyperlipidemia|hypercholesterolemia|dyslipidemia|high cholesterol"
    "|elevated cholesterol|HLD}",
    "CAD": "{CAD|coronary artery disease|coronary disease|three-vessel CAD}",
    "OBESE": "{obesity|obesity|morbid obesity}",
}
_OTHER_PROBLEMS = (
    "GERD|osteoarthritis|hypothyroidism|depression|gout|asthma|sleep apnea|chronic low back pain"
    "|CKD stage 3|migraine|atrial fibrillation|s/p cholecystectomy|psoriasis|anemia|glaucoma"
)
_ABSENT = (
    "{No history of|Denies|$he has never had|No known|There is no evidence of|Negative for} [$x].",
    "$he {does not have|has not been diagnosed with|has never been told of} [$x].",
    "[$x] {was ruled out|has been excluded|is unlikely|: no}.",
    "$he {worries about|asks about|is at risk for|is afraid of} {developing |}[$x].",
    "{Will screen for|We discussed how to prevent|Due for screening for} [$x].",
    "$he {cares for|lives with|drives} {a friend|a neighbor|$his partner} who has [$x].",
    "Work-up for [$x] $when {was negative|came to nothing|was unrevealing}.",
)
_OTHER_SENSES = {
    "DIABETES": (
        "Took Robitussin [DM] for a cough last week.",
        "Was evaluated for [diabetes] insipidus $when.",
        "Volunteers at a [diabetes] camp each summer.",
    ),
    "HYPERTENSION": (
        "Echo $when suggested mild pulmonary [hypertension].",
        "Followed by ophthalmology for ocular [hypertension].",
        "Cirrhosis with portal [HTN] is followed by GI.",
    ),
    "CAD": ("Mammogram $when was read with [CAD] and was benign.", "Works as a [CAD] drafter."),
    "OBESE": ("Abdomen {is |}[obese], soft and nontender.", "[Obese] abdomen, no masses."),
    "HYPERLIPIDEMIA": ("Counseled to avoid [high cholesterol] foods.",),
}
_SMOKING = {
    "never": (
        "{Never|Has never} [smoked].",
        "{Lifelong |}[nonsmoker].",
        "{No|Denies|Denies any} [{tobacco|smoking}], {rare|social|no} alcohol.",
        "[Tobacco]: {never|none|denies}.",
        "$he does not drink and has never used [{tobacco|cigarettes}].",
    ),
    "past": (
        "{Quit|Stopped|Gave up} [{smoking|tobacco|cigarettes}] {10|15|20|six} years ago.",
        "{Former|Ex-|Remote} [smoker], {20|30|45} [pack-years].",
        "[Tobacco]: quit in $year.",
        "$he [smoked] {a [pack a day]|two [packs a day]} until $year.",
        "No [tobacco] since $year.",
    ),
    "current": (
        "{Still|Currently|$he} [smokes] {half a pack|1 ppd|about ten a day}.",
        "{Current|Active|Heavy} [smoker], not ready to quit.",
        "[Tobacco]: {1|1.5|2} ppd x {25|30|40} years.",
        "Has tried to quit [smoking] {twice|many times} without success.",
        "Down to five [cigarettes] a day.",
        "Quit [smoking] {two weeks|a month} ago.",  # under a year still counts as current
    ),
    "ever": (
        "{History of|Positive for} [{tobacco use|smoking}].",
        "{30|40} [pack-year] [smoking] hx.",
    ),
}
_SMOKE_OF_OTHERS = (
    "$his {spouse|son|roommate} [smokes] {outside|in the garage}.",
    "Has working [smoke] detectors at home.",
    "Grew up on a [tobacco] farm.",
)
_FIRST_DEGREE = {"father": 55, "brother": 55, "mother": 65, "sister": 65}  # early means under


def diagnosis(draft: Draft, disease: str) -> str:
    return draft.say(f"[{NAMES[disease]}]", Meaning(f"{disease} mention", times=TIMES))


def problems(draft: Draft, visit: Visit) -> list[str]:
    """The problem list, which now and then forgets one."""
    dice = draft.dice
    own = [diagnosis(draft, disease) for disease in visit.diseases if dice.chance(0.85)]
    return dice.shuffled([*own, *dice.shuffled(_OTHER_PROBLEMS.split("|"))[: dice.between(1, 3)]])


def introduction(draft: Draft, visit: Visit, reason: str) -> str:
    known = [diagnosis(draft, disease) for disease in visit.diseases if draft.dice.chance(0.5)]
    person = "{$age-year-old|$age yo|$age y.o.} $man"
    if "OBESE" in visit.diseases and draft.dice.chance(0.3):
        person = "$age-year-old [obese] $man"
    with_ = f" {{with|with a history of|with known|w/ h/o}} {listed(known)}" if known else ""
    template = f"{{This is a |Pt is a |A |}}{person}{with_} {reason}."
    return draft.say(template, Meaning("OBESE mention", times=TIMES), **visit.words)


def red_herrings(draft: Draft, visit: Visit) -> list[str]:
    """Diseases that are named although the patient does not have them, or in another sense."""
    said = []
    for disease in DISEASES:
        concept = f"{disease} mention"
        if disease not in visit.diseases and disease != "OBESE":
            said += draft.sometimes(
                0.3, _ABSENT, negative(concept), x=NAMES[disease], **visit.words
            )
        said += draft.sometimes(0.07, _OTHER_SENSES[disease], invalid(concept), **visit.words)
    return said


def family(draft: Draft, visit: Visit) -> list[str]:
    dice, cad, event = draft.dice, negative("CAD mention"), negative("CAD event")
    said = []
    for disease in dice.shuffled(["DIABETES", "HYPERTENSION", "HYPERLIPIDEMIA"])[:2]:
        templates = (
            "{Mother|Father|Sister|An aunt|One brother|Both parents} {had|with|developed} [$x].",
            "[$x] {runs in the family|in $his mother|on $his father's side|in two siblings}.",
            "{Positive|Notable} for [$x].",
        )
        meaning = negative(f"{disease} mention")
        said += draft.sometimes(0.5, templates, meaning, x=NAMES[disease], **visit.words)
    if visit.relative is None:
        none = "{No family history of|Negative for|No relatives with} {early |premature |}[$x]."
        said += draft.sometimes(0.6, none, cad, x=NAMES["CAD"])
        return said or [draft.say("{Noncontributory.|Mother died of breast cancer at 61.}")]
    who, age = visit.relative
    # The relative's own word stands for the family history, which has no candidates.
    early = age < _FIRST_DEGREE.get(who, 0)
    person = draft.say(f"[{who}]", Meaning(FAMILY_HIST)) if early else who
    template, meaning = dice.pick(
        [
            ("$who {had|died of|suffered} {an [MI]|a [heart attack]} at {age |}$n.", event),
            ("$who {had|underwent|needed} [{CABG|bypass surgery}] at $n.", event),
            (
                "$who {with|developed|was diagnosed with} [{CAD|coronary disease}] at {age |}$n.",
                cad,
            ),
        ]
    )
    return dice.shuffled([*said, draft.say(template, meaning, who=person, n=age)])


def habits(draft: Draft, visit: Visit) -> list[str]:
    words = visit.words
    own = Meaning(SMOKER, status=visit.smoking)
    said = [
        *draft.sometimes(0.8, _SMOKING[visit.smoking], own, **words),
        *draft.sometimes(0.12, _SMOKE_OF_OTHERS, invalid(SMOKER), **words),
        *draft.sometimes(
            0.06, "Moved here from Lansing, [MI], $when.", invalid("CAD event"), **words
        ),
    ]
    living = (
        "{Retired|Works as a} {teacher|machinist|bookkeeper|bus driver|nurse's aide}.",
        "Lives {alone|with $his spouse|with a daughter}, {walks most days|little exercise}.",
    )
    return [draft.say(living, **words), *said]
