"""Invented sentences, each with the answer that a clinician would give."""

import random
import textwrap

import pytest

from doubleread.corpus.lexicons import Lexicon, Term
from doubleread.errors import DoublereadError
from doubleread.risk.extractor import Extractor

SHORT = {
    "DM": "DIABETES mention",
    "HTN": "HYPERTENSION mention",
    "HLD": "HYPERLIPIDEMIA mention",
    "CAD": "CAD mention",
    "obese": "OBESE mention",
    "A1c": "DIABETES A1C",
    "glucose": "DIABETES glucose",
    "chol": "HYPERLIPIDEMIA high chol.",
    "LDL": "HYPERLIPIDEMIA high LDL",
    "BP": "HYPERTENSION high bp",
    "BMI": "OBESE BMI",
    "event": "CAD event",
    "test": "CAD test",
    "symptom": "CAD symptom",
    "family": "FAMILY_HIST present",
    **{status: f"SMOKER {status}" for status in ("current", "past", "ever", "never", "unknown")},
}
# After the arrow: the findings, each with its times if they are not the usual ones.
CASES = """
No DM/HTN/CAD. ->
Denies diabetes or hypertension but is obese. -> obese
CRF: +HTN, -DM -> HTN
Diabetes: no  Hypertension: yes -> HTN
CAD (-), Hypertension (+) -> HTN
CAD (-) Hypertension (+) Diabetes mellitus (-) -> HTN
CAD (-), hypertension. -> HTN
(+) HTN (-) DM (+) CAD -> HTN, CAD
(-) DM, HTN, CAD. ->
DM (-), smoking (+) -> current
DM (+), smoking (-) -> DM, never
DM+, HTN-, CAD- -> DM
Diabetes -|on diet alone. -> DM
☐ Diabetes ->
[ ] Diabetes|[x] Hypertension|[ ] History of CAD -> HTN
☐ Type 2 diabetes ☒ Hypertension ☐ CAD -> HTN
Diabetes ☒ Hypertension ☐ -> DM
[ ] Review her diabetes at the next visit. -> DM
Diabetes ☐ Yes ☒ No|Hypertension ☒ Yes ☐ No|CAD ☐ Yes ☐ No -> HTN
Diabetes: Yes [ ] No [x]|Hypertension: Yes [x] No [ ] -> HTN
☐ Yes ☒ No Diabetes|☒ Yes ☐ No Hypertension -> HTN
PMH: ☒ No diabetes ☐ Hypertension ☒ CAD -> CAD
History:|☐ Yes ☒ No Diabetes ->
Diabetes: ☒ No complications -> DM
Diabetes N ->
diabetes no ->
Diabetes: [x] no|Hypertension: [x] yes -> HTN
Diabetes N|Hypertension Y|CAD Y/N -> HTN
Diabetes N Hypertension Y CAD N -> HTN
diabetes no, hypertension yes -> HTN
Diabetes ....... No|Hypertension - Yes -> HTN
Diabetes no complications. -> DM
Diabetes, N/V since Monday. -> DM
☐ Never smoked ☒ Current smoker ☐ Former smoker -> current
☐ Current smoker ☒ Former smoker -> past
Smoker N -> never
HTN (+) DM (-) per patient -> HTN
Diabetes ☐ Yes ☒ No If yes: since when? ->
Tick all that apply ☐ Diabetes ☒ Hypertension -> HTN
- [ ] Diabetes ->
CAD - stable, no angina. DM - no hypoglycemia. -> CAD, DM
Type 2 diabetes without complications, hypertension. -> DM, HTN
No acute distress, obese. -> obese
Abd: soft, obese, NT. ->
No improvement in hypertension. -> HTN
She denies any symptoms from her diabetes. -> DM
A non-diabetic woman at risk for hypertension. ->
Risk factors for CAD include hypertension and diabetes. -> HTN, DM
Pulmonary hypertension, pre-diabetes, gestational diabetes, diabetes insipidus. ->
He lives with his wife and has diabetes. -> DM
Her daughter reports that she has hypertension. -> HTN
A mother of three with diabetes. -> DM
His wife had a stroke and he had an MI in 2010. -> event b
Family History: noncontributory|He has hypertension. -> HTN
He ruled out for MI. ->
Admitted for r/o MI. ->
He thought he was having a heart attack. ->
He presents now with an acute STEMI. -> event d
Ureteral stent placed. s/p gastric bypass. ->
Has CAD. CABG is scheduled for next week. -> CAD
Has CAD. A stent may be required. -> CAD
ETT was negative for ischemia. Cath: no significant stenosis. ->
Stress test to evaluate for ischemia. ->
Cath showed 90% LAD stenosis. -> test b
Cath showed severe aortic stenosis. ->
Chest pain after lifting a box. Endorses dyspnea on exertion. ->
Has CAD. Pleuritic chest pain. -> CAD
Has CAD. Denies chest pain other than his chest congestion. -> CAD
Substernal chest pressure radiating to left arm. -> symptom b
Call if any of the following are noted: angina, fever. ->
A1c 8.2, goal <7. -> A1c b
A1c above goal at 7.9 today. -> A1c d
Goal LDL < 70, currently 130. -> LDL d
HbA1c down from 9.1 to 6.2 today. -> A1c b
A1c was higher than 6.5. -> A1c b
Will check A1c in 9 months. Check A1c and TSH 8.5. A1c on 9/12 was 5.9. ->
Record date: 2091-03-14||Labs 03/14/91 HbA1c 8.1 -> A1c d
Chol 210, TG 300, HDL 35, LDL 115 -> LDL b
LDL cholesterol 250. -> LDL b
chol/HDL/LDL 250/40/90 -> chol b
Cholesterol   185   100-250 mg/dl ->
Glucose 7.8 mmol/L and 9.2 mmol/L. -> glucose d
Glucose 6.9 and 7.0 mmol/L. Total cholesterol 5.2 mmol/L. HbA1c 42 mmol/mol. ->
Total cholesterol 7.1 mmol/L. LDL 3,4. HbA1c 64. -> chol b, LDL b, A1c b
Glucose 162. As noted, glucose was 162. Glucose 110. Urine glucose 500. ->
Sliding scale: glucose 150-200 give 2 units ->
VS: T 98.6 HR 88 BP 162/94 RR 18, BMI 33.4 -> BP d, BMI d
BP last visit was 150/90, today 128/80. -> BP b
BP 120-130/80-95 at home. -> BP b
SBP 160s. -> BP d
DBP 95. -> BP d
Blood pressure is normal and pulse is 150. Call if BP > 180/100. ->
Allergies: codeine|Home meds include aspirin. -> aspirin
Allergies: NKDA|Zocor 20 mg daily -> statin
All: PCN, ASA. Meds: Plavix -> thienopyridine
She is allergic to aspirin and takes Plavix instead. -> thienopyridine
Hyzaar, Janumet -> ARB + diuretic, DPP4 inhibitors + metformin
lisinopril-HCTZ -> ACE inhibitor + diuretic
lisinopril|HCTZ -> ACE inhibitor, diuretic
Continue ASA, hold Plavix, start Crestor. -> aspirin, thienopyridine bd, statin a
We will start him on hydrochlorothiazide. -> diuretic a
Switch from atenolol to amlodipine. -> beta blocker bd, calcium channel blocker a
Lipitor was discontinued due to myalgias. -> statin b
She had a cough on lisinopril, so it was stopped. -> ACE inhibitor b
She stopped taking metformin last year and is now on Lantus. -> metformin b, insulin
Stop taking niacin. -> niacin bd
Meds: HCTZ, Lasix|Plan: stop Lasix. -> diuretic
Start metformin. Side effects of metformin were explained. -> metformin a
He was given aspirin in the ED. -> aspirin d
No chest pain on Imdur. Denies side effects from Zocor. -> nitrate, statin
Not on aspirin. Will consider adding an ACE inhibitor. Avoid NSAIDs and niacin. ->
If LDL remains high, will start a statin. ->
Timolol eye drops. ASA class III. Silver nitrate applied. Insulin resistance. An ACE wrap. ->
Denies tobacco, alcohol or drugs. -> never
Tobacco: none. EtOH: quit 5 years ago. -> never
Alcohol: never|Smoking: 1 ppd -> current
He does not smoke. Wife smokes. -> never
She has never smoked but has secondhand smoke exposure. -> never
He no longer smokes. -> past
He smoked 2 packs a day and was able to stop smoking 4 years ago. -> past
30 pack-year history. He does not smoke. -> past
Former smoker, quit 18 months ago. -> past
Smoked 1 ppd x 30 yrs, quit 2 months ago. -> current
Quit smoking 10 years ago but restarted last year. -> current
Advised to quit smoking. -> current
History of tobacco abuse. -> ever
Smoking status: unknown -> unknown
Smokes marijuana. PPD negative. ->
Father had an MI at 54. -> family
Father had an MI at 55. ->
Her mother, who is 70, had a heart attack at 64. -> family
Sister had CABG at age 65. ->
FH: Mother had MI at 70, brother CABG at age 48. -> family
Father died of an MI in his 60s. ->
Brother had a heart attack in his forties. -> family
Family history of CAD. -> family
Family history significant for early MI in her father. -> family
No family history of premature CAD. ->
Family history of CAD, with mother having an MI at age 80. ->
Family history is notable for a grandfather with MI at 45. ->
His father-in-law had an MI at 45. His mother's brother had an MI at 40. ->
His father had colon cancer at 50 and he has CAD. -> CAD
Her father died young. He had a heart attack at 44. -> family
His wife is diabetic. She injects insulin. ->
His wife is well. She says he injects insulin. -> insulin
Her mother is well. She has diabetes. -> DM
FH - mother with HTN|SH - smokes daily -> current
FHx: colon cancer|Vitals 98.2 80 164/70 -> BP d
s/p CABGx4. -> event b
Stent placed three years ago. -> event b
Has kidney stones. The stent comes out on Friday. ->
A stent to the RCA was placed today. -> event d
Old MI, seen today. -> event b
Cath: LAD 80%, RCA clean. -> test b
Cath: LAD 20%, EF 60%. ->
A pressure in his chest when walking uphill. -> symptom b
Chest pain after meals, and dyspnea on exertion. ->
Chest pain that is unrelated to exertion. ->
PMH: HTN, HL -> HTN, HLD
Takes a DM cough mixture. ->
BMI 37.5 kg/m2 -> BMI d
VS: 99.1 90 176/88 18 -> BP d
HTN: 158/80. -> HTN, BP d
BP: 148/70  Pulse: 66  Pain: 3/10 -> BP d
SBP 170s. Acuity 20/100. -> BP d
BP is fine on Diovan HCT 160/25. -> ARB + diuretic
Point-of-care A1c 8.4. -> A1c d
      HDL  LDL  TRIG|4/7/91  44  163  90 -> LDL b
ASA81, BB daily -> aspirin, beta blocker
She was given a prescription for Zocor. -> statin a
Nitroglycerin 0.4 mg SL prn to begin tomorrow. -> nitrate a
Lasix was started today. -> diuretic da
Received Plavix, to continue for a year. -> thienopyridine da
Hold metformin and restart after the scan. -> metformin ba
Hold metformin and continue Lantus. -> metformin bd, insulin
She was kept on her atenolol. -> beta blocker
She was told not to take aspirin. ->
START taking these medications:|Zetia|STOP taking these medications:|Lopid -> ezetimibe a, fibrate b
Diabetes has never been diagnosed. ->
Denies living with anyone who smokes. ->
No one at home smokes. ->
Fmr smoker. -> past
No cigarettes since 1988. -> past
No tobacco in the past. -> never
Smoked in college. -> past
Tobacco: d/c'd 1990 -> past
She does not smoke now but did for a decade. -> past
He has smoked cigars since the war. -> current
Smoker, amount unknown. -> current
Record date: 2024-09-01|Quit smoking in 2024. -> current
Record date: 2024-02-01|Quit smoking in November 2023. -> current
Record date: 2024-09-01|Quit smoking 3/2023. -> past
Birth date: 2024-09-01|Quit smoking in 2024. -> past
Ex-smoker. Quit date: 6/1/1985 -> past
Non-smoker for 12 years. -> past
Tobacco cessation in 2001. -> past
Tobacco: [ ] yes [x] no -> never
Tobacco:|[ ] yes [x] no|Diabetes?|[x] no -> never
Smoking - [x] no -> never
Tobacco: [x] never smoked -> never
Tobacco: ☒ Never ☐ Former ☐ Current -> never
Denies tobacco. Stopped drinking in 2005. -> never
Stop drinking and use Lipitor. -> statin
She was on Coreg at admission. -> beta blocker
Niaspan caused flushing. -> niacin b
Bumex 1 mg IV x1 -> diuretic d
Angiography found only non-obstructive lesions. ->
Stress test positive for symptoms only. ->
Describes a heaviness across the chest. -> symptom b
Chest pain brought on by mild exertion. -> symptom b
She has chest pain now and then, so she avoids exertion. ->
Draw an A1c and an SMA-7. ->
Has a tobacco history but is not currently smoking. -> past
"""
ROWS = [line.replace("|", "\n").split(" ->") for line in CASES.strip().splitlines()]


def expected(listed):
    answers = {}
    for answer in filter(None, listed.strip().split(", ")):
        name, _, times = answer.rpartition(" ")
        if times not in ("a", "b", "d", "bd", "ba", "da"):
            name, times = answer, "bda"
        factor = SHORT.get(name, f"MEDICATION {name}")
        answers[factor] = "" if factor.startswith(("SMOKER", "FAMILY")) else times
    return answers


@pytest.mark.parametrize(("text", "listed"), ROWS)
def test_rules(factors_in, text, listed):
    assert factors_in(text) == expected(listed)


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "  "),
        lambda text: text.replace(" ", "\u00a0").replace("'", "’"),
        lambda text: text.upper(),
        lambda text: f"İ 😀.\n\n{text}\n",
    ],
)
def test_the_way_a_note_is_typed_changes_nothing(factors_in, retyped):
    assert [text for text, listed in ROWS if factors_in(retyped(text)) != expected(listed)] == []


def test_a_wrapped_line_does_not_end_a_denial(factors_in):
    first = "She is doing well and has no known history of any heart problems or"
    assert factors_in(f"{first}\n\ndiabetes.") == {}
    assert factors_in("No asthma\nDiabetes") == {"DIABETES mention": "bda"}


@pytest.mark.parametrize("line_end", ["\n", "\n\n", "\r\n\r\n"])
@pytest.mark.parametrize("case", [str, str.upper])
def test_a_note_may_be_wrapped_at_any_width(factors_in, line_end, case):
    text = case(
        "This retired teacher is followed in our clinic for coronary artery disease and high blood "
        "pressure. She has not had any recent fever, weight loss, leg swelling, shortness of "
        "breath, fainting spells, heart attack or exertional chest pain. She was told never to "
        "lift heavy things and not to take aspirin."
    )
    for width in range(62, 81):
        wrapped = line_end.join(textwrap.wrap(text, width))
        assert factors_in(wrapped) == {"CAD mention": "bda", "HYPERTENSION mention": "bda"}, width


def test_a_value_is_not_sought_past_the_end_of_a_paragraph(run_1):
    text = "A1c is 8.1%.\nPlan: walk 30 minutes."
    assert [text[slice(*span.fragments[-1])] for span in run_1.candidates(text)] == ["8.1"]


def test_every_candidate_is_evidence_or_rejected_in_any_jumble_of_words(run_1):
    dice = random.Random(7)
    words = [*CASES.split(), *"\n\n\r\t:()/-.,?", "\uff11\uff12", "٣", "²", "\0"] * 2
    for _ in range(300):
        text = dice.choice([" ", " ", "", "\n"]).join(dice.choices(words, k=40))
        extraction = run_1.extract(text)
        evidence = [span for finding in extraction.findings for span in finding.evidence]
        settled = evidence + [rejection.span for rejection in extraction.rejections]
        assert sorted(s.mention for s in settled if s.concept != "FAMILY_HIST") == sorted(
            s.mention for s in run_1.candidates(text) if s.concept != "FAMILY_HIST"
        )
        elements = [tag.element for tag in extraction.tags]
        assert elements.count("SMOKER") == elements.count("FAMILY_HIST") == 1
        assert not any(tag.unknown_values() for tag in extraction.tags)


@pytest.mark.parametrize(
    ("lexicon", "words"),
    [
        (Lexicon("DIABETES A1C", (Term("A1c"),)), "no “value” row"),
        (Lexicon("MEDICATION", (Term("newdrug"),)), "“newdrug” has no class"),
    ],
)
def test_an_edited_lexicon_that_cannot_work_is_refused(lexicon, words):
    with pytest.raises(DoublereadError, match=words):
        Extractor([lexicon])
