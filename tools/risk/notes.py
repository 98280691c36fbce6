"""Puts a visit's sentences into sections, in one of several writers' styles."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tools.mammography.dice import Dice
from tools.risk import heart, history, results, treatment
from tools.risk.draft import Draft, Mention, capital, listed
from tools.risk.patients import Visit

_WIDTH = 76
_HEADINGS = {
    "story": "{History of present illness|HPI|Interval history|Subjective}",
    "problems": "{Past medical history|PMH|Problems|Problem list}",
    "drugs": "{Medications|Current medications|Meds|Home medications}",
    "allergies": "{Allergies|Allergies|Adverse reactions}",
    "family": "{Family history|FH|Family Hx}",
    "habits": "{Social history|SH|Habits}",
    "exam": "{Physical exam|Examination|Vitals|Objective}",
    "labs": "{Labs|Laboratory data|Results|Data}",
    "plan": "{Assessment and plan|A/P|Impression|Plan}",
}
# A letter has no headings, so its lists are sentences.
_IN_A_LETTER = {
    "problems": "$his {history includes|other problems are} $items.",
    "drugs": "$he {takes|is maintained on|is currently on} $items.",
    "allergies": "{Allergies are listed as|As to allergies, the chart has} $items.",
}
_REASONS = (
    "{here|seen|who returns} for {follow-up|an annual exam|a routine visit}",
    "{who presents with|seen for} {knee pain|a cough|fatigue|dizziness|a foot ulcer}",
    "referred for {preoperative evaluation|a second opinion}",
)
_SMALL_TALK = (
    "$he feels {well|about the same|tired} {overall|on most days}.",
    "Sleep has been {poor|fine|better}, and appetite is {good|unchanged}.",
    "Weight is {up|down} {3|5|8} pounds since the last visit.",
)
_EXAM = (
    "{Lungs clear|Chest clear to auscultation}. {Regular rhythm, no murmur|RRR, normal S1 and S2}.",
    "{No edema|Trace ankle edema}, {pulses intact|feet without lesions}.",
)
_COURSE = "{stable|well controlled|not at goal|improving|diet and exercise reviewed}"


@dataclass(frozen=True)
class Note:
    text: str
    mentions: Sequence[Mention]


def write_note(visit: Visit, dice: Dice) -> Note:
    draft = Draft(dice)
    style = dice.weighted({"colon": 4, "capitals": 3, "inline": 3, "letter": 2})
    sections = [
        _section(draft, visit, style, name, content)
        for name, content in _contents(draft, visit).items()
        if content
    ]
    date = f"Record date: {visit.year}-{dice.between(1, 12):02}-{dice.between(1, 28):02}"
    if style == "letter":
        sections = ["Dear colleague,", *sections, "Thank you for the referral."]
    text, mentions = draft.finish("\n\n".join([date, *sections]) + "\n")
    return Note(_wrapped(text) if dice.chance(0.3) else text, mentions)


def _contents(draft: Draft, visit: Visit) -> dict[str, list[str]]:
    dice = draft.dice
    reason = "brought in by ambulance" if visit.infarct_today else dice.pick(_REASONS)
    story = [
        *heart.cardiac_history(draft, visit),
        *history.red_herrings(draft, visit),
        *treatment.drug_history(draft, visit),
        *results.recalled(draft, visit),
        draft.say(_SMALL_TALK, **visit.words),
    ]
    assessed = [
        draft.say(f"{history.diagnosis(draft, disease)}{{:| -| is}} {_COURSE}.")
        for disease in visit.diseases
        if dice.chance(0.45)
    ]
    actions = [*treatment.drug_plan(draft, visit), *results.goals(draft, visit)]
    return {
        "story": [
            history.introduction(draft, visit, reason),
            *(heart.infarct(draft, visit) if visit.infarct_today else []),
            *dice.shuffled(story),
        ],
        "problems": history.problems(draft, visit) if dice.chance(0.75) else [],
        "drugs": treatment.medication_list(draft, visit) if dice.chance(0.9) else [],
        "allergies": treatment.allergies(draft, visit) if dice.chance(0.7) else [],
        "family": history.family(draft, visit) if dice.chance(0.55) else [],
        "habits": history.habits(draft, visit) if dice.chance(0.75) else [],
        "exam": [*results.vital_signs(draft, visit), draft.say(_EXAM)],
        "labs": results.laboratory(draft, visit),
        "plan": [*assessed, *actions, draft.say("{Return|Follow up} in {3|4|6} months.")],
    }


def _section(draft: Draft, visit: Visit, style: str, name: str, content: list[str]) -> str:
    dice = draft.dice
    if name in _IN_A_LETTER and style == "letter":
        body = capital(draft.say(_IN_A_LETTER[name], items=listed(content), **visit.words))
    elif name in _IN_A_LETTER and (style == "inline" or dice.chance(0.3)):
        body = capital(", ".join(content))
    elif name in _IN_A_LETTER or (name == "plan" and style != "letter" and dice.chance(0.6)):
        bullet = dice.pick(["", "- ", "{}. "])
        body = "\n".join(bullet.format(i) + capital(item) for i, item in enumerate(content, 1))
    else:
        body = " ".join(map(capital, content))
    if style == "letter":
        return f"As for the family: {body}" if name == "family" else body
    heading = draft.say(_HEADINGS[name])
    if style == "capitals":
        return f"{heading.upper()}\n{body}"
    return f"{heading}: {body}" if style == "inline" and "\n" not in body else f"{heading}:\n{body}"


def _wrapped(text: str) -> str:
    """As transcription systems break lines. A space becomes the break, so no offset moves."""
    return re.sub(rf"(?=[^\n]{{{_WIDTH + 1}}})([^\n]{{1,{_WIDTH}}}) ", "\\1\n", text)
