"""Measurements: in sentences, among vital signs, in tables, and as goals."""

from dataclasses import dataclass

from doubleread.corpus.i2b2_tags import BEFORE, DURING
from tools.mammography.dice import Dice
from tools.risk.draft import Draft, Meaning, negative
from tools.risk.patients import Visit


@dataclass(frozen=True)
class Test:
    concept: str
    names: str
    healthy: tuple[int, int]
    ill: tuple[int, int]
    limit: int  # the task's: a value over it counts
    goal: str
    unit: str = " mg/dL"
    tenths: bool = False

    def draw(self, visit: Visit, dice: Dice, time: str) -> tuple[str, Meaning]:
        ill = self.concept.split()[0] in visit.diseases
        value = dice.between(*(self.ill if ill else self.healthy))
        written = f"{value / 10:.1f}" if self.tenths else str(value)
        return written, Meaning(self.concept, times=(time,), counts=value > self.limit)


A1C = Test(
    "DIABETES A1C",
    "{A1c|HbA1c|hemoglobin A1c|HgbA1C}",
    (50, 62),
    (59, 112),
    65,
    "{7|7.0}",
    "%",
    True,
)
GLUCOSE = Test("DIABETES glucose", "{glucose|blood sugar}", (78, 124), (95, 260), 126, "{130|140}")
LDL = Test("HYPERLIPIDEMIA high LDL", "{LDL|LDL|LDL-C}", (62, 112), (68, 178), 100, "{70|100|130}")
CHOLESTEROL = Test(
    "HYPERLIPIDEMIA high chol.",
    "{total cholesterol|cholesterol}",
    (140, 215),
    (160, 295),
    240,
    "200",
)
BMI = Test(
    "OBESE BMI", "{BMI|BMI|body mass index}", (215, 298), (304, 440), 300, "{25|32}", "", True
)
PRESSURE = "HYPERTENSION high bp"
_EARLIER = (
    "{Last|Most recent|$his previous} [$x] was «$v»$unit{| $when| on $date}.",
    "[$x] {on $date|three months ago|at the last visit} {was |of |}«$v».",
    "Labs from $date {showed|were notable for} [$x] «$v»$unit.",
)
_TODAY = (
    "[$x] {today|this morning} is «$v»$unit.",
    "{Today's|Point-of-care} [$x] {is |= |}«$v».",
)
_GOALS = (
    "{Goal|Target} [$x] {is |}{<|under |less than |below }«$v».",
    "{Aim for|Would like|Hoping for|Need to get} [$x] {under|below|near} «$v».",
    "Will {intensify therapy|call the patient} if [$x] {is over|exceeds|stays above} «$v».",
)
_OTHER_ROWS = (
    ("Sodium", "{136|139|141}", "135-145"),
    ("Creatinine", "{0.9|1.1|1.6}", "0.6-1.3"),
    ("Triglycerides", "{132|188|264|310}", "40-150"),
    ("HDL", "{34|41|56}", "40-90"),
    ("Platelets", "{188|245|302}", "150-400"),
)
_RANGES = {A1C: "4.3-6.1", GLUCOSE: "70-110", LDL: "50-129", CHOLESTEROL: "120-199"}


def vital_signs(draft: Draft, visit: Visit) -> list[str]:
    dice = draft.dice
    value, meaning = _pressure(visit, dice, DURING)
    templates = (
        "[BP] «$v», HR {64|72|88}, RR {14|16|18}, weight {168|184|212} lb.",
        "[Blood pressure] {is |today is |}«$v» and pulse {60|76|92}.",
        "T {97.8|98.6} P {66|74|90} [BP] «$v» O2 sat {95|98}% RA.",
        "[BP]: «$v»  Pulse: {58|70|84}  Pain: {0|2|4}/10",
    )
    said = [draft.say(templates, meaning, v=value)]
    value, meaning = _pressure(visit, dice, DURING)
    said += draft.sometimes(0.15, "{Repeat|Recheck|Seated} [BP] «$v».", meaning, v=value)
    value, meaning = BMI.draw(visit, dice, DURING)
    return said + draft.sometimes(0.35, "[$x] {is |of |}«$v».", meaning, x=BMI.names, v=value)


def recalled(draft: Draft, visit: Visit) -> list[str]:
    """Values from before the visit, as the history gives them."""
    dice = draft.dice
    value, meaning = _pressure(visit, dice, BEFORE)
    home = "{Home|At the pharmacy last week,|At the last visit} [{BP|blood pressure}] was «$v»."
    said = draft.sometimes(0.2, home, meaning, v=value)
    if "DIABETES" in visit.diseases:
        (a, first), (b, second) = (GLUCOSE.draw(visit, dice, BEFORE) for _ in range(2))
        log = "{Fasting|Home|Morning} [{glucose|blood sugars}] {ran|have been} «$a» {to|and} «$b»."
        said += draft.sometimes(0.3, log, first, second, a=a, b=b)
    return said


def laboratory(draft: Draft, visit: Visit) -> list[str]:
    dice = draft.dice
    tests = [test for test in _RANGES if dice.chance(0.45)]
    if tests and dice.chance(0.35):
        return [_table(draft, visit, tests)]
    said = []
    for test in tests:
        time = dice.pick([BEFORE, BEFORE, DURING])
        value, meaning = test.draw(visit, dice, time)
        slots = {"x": test.names, "v": value, "unit": f"{{{test.unit}|}}", **visit.words}
        said.append(draft.say(_EARLIER if time == BEFORE else _TODAY, meaning, **slots))
    return said


def goals(draft: Draft, visit: Visit) -> list[str]:
    aims = [(t.concept, t.names, t.goal) for t in (A1C, GLUCOSE, LDL, BMI)]
    aims.append((PRESSURE, "{BP|blood pressure}", "{130/80|140/90|150/90|160/100}"))
    said = []
    for concept, names, goal in aims:
        share = 0.22 if concept.split()[0] in visit.diseases else 0.03
        said += draft.sometimes(share, _GOALS, negative(concept), x=names, v=goal)
    again = "{Recheck|Repeat|Will check} {A1c|LDL|BP|glucose} in {3|6|12} {weeks|months}."
    return said + draft.sometimes(0.4, again)


def _table(draft: Draft, visit: Visit, tests: list[Test]) -> str:
    dice = draft.dice
    time = dice.pick([BEFORE, DURING])
    with_ranges = dice.chance(0.6)
    rows = []
    for test in tests:
        name, (value, meaning) = draft.say(test.names), test.draw(visit, dice, time)
        name = name[0].upper() + name[1:]
        row = f"[{name}]{' ' * (20 - len(name))}«{value}»"
        rows.append(draft.say(row + with_ranges * f"{_RANGES[test]:>{17 - len(value)}}", meaning))
    for name, values, normal in dice.shuffled(_OTHER_ROWS)[:2]:
        value = draft.say(values)
        rows.append(f"{name:20}{value}" + with_ranges * f"{normal:>{17 - len(value)}}")
    title = "Collected $date" if time == BEFORE else "{Drawn today|Results from this visit}"
    head = "Test                Result" + with_ranges * "      Range"
    return "\n".join([draft.say(title, **visit.words), head, *dice.shuffled(rows)])


def _pressure(visit: Visit, dice: Dice, time: str) -> tuple[str, Meaning]:
    raised = 20 * ("HYPERTENSION" in visit.diseases)
    high = 2 * dice.between(52, 72) + raised
    low = 2 * dice.between(31, 43) + raised // 2
    return f"{high}/{low}", Meaning(PRESSURE, times=(time,), counts=high > 140 or low > 90)
