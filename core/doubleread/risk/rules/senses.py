"""Where a term means something else. Patterns are in lower case, and see one sentence."""

import re
from dataclasses import dataclass

from doubleread.corpus import risk_factors as c
from doubleread.corpus.i2b2_tags import MEDICATION, SMOKER
from doubleread.risk.text.patterns import pattern


@dataclass(frozen=True, slots=True)
class Sense:
    """If `term` is found in the mention, then any one of the other parts makes it `meaning`."""

    meaning: str
    term: re.Pattern[str]
    before: re.Pattern[str] | None  # just before the mention
    after: re.Pattern[str] | None  # just after it
    near: re.Pattern[str] | None  # anywhere in the sentence
    unless: re.Pattern[str] | None  # the sentence lacks it


def _sense(
    meaning: str,
    term: str = "",
    *,
    before: str = "",
    after: str = "",
    near: str = "",
    unless: str = "",
) -> Sense:
    def compiled(source: str, frame: str) -> re.Pattern[str] | None:
        return pattern(frame.format(source)) if source else None

    return Sense(
        meaning,
        pattern(term),
        compiled(before, r"\b(?:{})[\s-]*$"),
        compiled(after, r"^[\s-]*(?:{})(?![^\W\d])"),
        compiled(near, r"\b(?:{})"),
        compiled(unless, r"\b(?:{})"),
    )


HEART = (
    r"coronary|cardiac|cardiolog|heart|cad\b|lad\b|rca\b|lcx|circumflex|left main|diagonal|om\d?\b"
    r"|marginal|pda\b|lima\b|svg\b|n?stemi\b|mi\b|myocard|angina|cath\b|ptca|pci\b|cabg|chest pain"
    r"|troponin|vessel|ischemi|descending"
)
ELSEWHERE = (
    r"ureter|biliary|bile|pancrea|esophag|gastric|roux|bariatric|renal arter|kidney stone|carotid"
    r"|iliac|femor|fem-|fem\b|poplit|tibial|sfa\b|peripheral|subclavian|mesenteric|cerebr|urolog"
    r"|lithotrips|nephro|ercp|bronch|trache|extremity|leg\b|fistula|aorto"
)
_DOSE = r"\d+(?:\.\d+)? ?(?:mg|mcg|units?|u\b)|daily|sl\b|prn|sublingual|drip|gtt|patch|dose"
_PLACE = r"association|cent(?:er|re)|society|foundation|institute"
_PROCEDURE = r"stent|bypass|angioplasty|atherectomy|revasculari"

SENSES: dict[str, tuple[Sense, ...]] = {
    c.DIABETES: (
        _sense("diabetes insipidus", after="insipidus", before="nephrogenic|central"),
        _sense("diabetes of pregnancy", before="gestational", after="(?:of|in|during) pregnancy"),
        _sense("prediabetes", before="pre|borderline"),
        _sense("a kind of drug", before="anti"),
        _sense("the name of an institution", after=_PLACE),
        _sense(
            "a cough medicine or dermatomyositis",
            r"^dm$",
            before="robitussin|mucinex|tussin|guaifenesin|promethazine|bromfed",
            after="cough|syrup",
            near="myositis",
        ),
        _sense("people with diabetes in general", "diabetics", unless="is one of"),
    ),
    c.HYPERTENSION: (
        _sense(
            "raised pressure somewhere other than the systemic arteries",
            before=r"pulmonary(?: artery| venous)?|pulm\.?|portal|intracranial|ocular|venous",
        ),
        _sense(
            "hypertension of pregnancy",
            before="gestational|pregnancy[ -]induced",
            after="(?:of|in|during) (?:her )?pregnancy",
        ),
        _sense("not yet hypertension", before="pre|borderline|white[ -]coat"),
        _sense("a kind of drug", before="anti"),
        _sense("a response to exercise", "hypertensive", after="response"),
        _sense("height", "^ht$", after=r":?\s*\d+"),
    ),
    c.HYPERLIPIDEMIA: (
        _sense("a kind of food", after="foods?|diet|meals?"),
        _sense("not yet hyperlipidemia", before="borderline"),
        _sense(
            "a test, not a diagnosis",
            "^(?:cholesterol|lipids)$",
            unless=r"(?:high|elevated|raised)\b(?! density)|for (?:his |her )?(?:cholesterol"
            r"|lipids)",
        ),
        _sense("something other than lipids", "^hl$", unless="htn|dm|cad|statin|lipid|hypertens"),
    ),
    c.OBESITY: (
        _sense(
            "the shape of the abdomen",
            "obese",
            after="abdomen|abd|belly",
            before=r"(?:abdomen|abd|abdominal|belly|gi)\b(?:\W+(?:is|was|exam|soft|non-?\w+|nt"
            r"|nd|and|round|but))*\W*|soft,?",
        ),
        _sense("a weight short of obesity", "overweight", unless="(?:very|markedly|grossly) over"),
    ),
    c.CAD: (
        _sense(
            "another kind of heart disease",
            r"(?:heart|cardiac) disease|chd",
            before="congenital|valvular|rheumatic|hypertensive|structural",
        ),
        _sense("a risk score", after=r"(?:risk )?score|risk|equivalent"),
        _sense("computer-aided detection", "^cad$", near="mammogra|computer"),
    ),
    c.EVENT: (
        _sense("a procedure outside the heart", rf"^(?:balloon )?(?:{_PROCEDURE})", near=ELSEWHERE),
        _sense("the heart-lung machine", "bypass", before="cardiopulmonary"),
        _sense(
            "Michigan, or miles",
            "^mi$",
            after=r"\d{5}|(?:per|a|/) ?(?:day|week)",
            before=r"(?:walks?|runs?|walking|running) [\d.]+|detroit,|ann arbor,|lansing,",
        ),
        _sense("the prefix “semi”", "^semi$", unless=HEART + "|s/p|stent"),
        _sense("something other than a stent", "^(?:des|bms)$", unless=HEART + "|stent"),
        _sense(
            "something other than a heart attack",
            "^(?:mis|ami|imi|acs)$",
            after="guidelines?|[a-z]+ed",
        ),
        _sense(
            "an infarct or arrest outside the heart",
            r"^(?:acute )?(?:infarct|arrest)",
            before=r"cerebral|cerebellar|lacunar|brain|mca|pontine|splenic|renal|bowel|pulmonary"
            r"|bone|respiratory|growth|sinus",
            unless=HEART + "|ekg|ecg|wall",
        ),
    ),
    c.TEST: (
        _sense(
            "a test or catheter outside the heart",
            r"^(?:cath|angiogra)",
            before=r"foley|urinary|straight|self|bladder|ct|mr|pulmonary|fluorescein|port-a|renal",
            near=ELSEWHERE,
        ),
        _sense("a breathing tube", "^ett$", near="intubat|tube|carina|ventilat"),
        _sense("stress of another kind", "^stress$", unless="ischemi|perfusion|mets|reversible"),
        _sense("a test of a joint", "stress test", before="valgus|varus|ligament|cough"),
    ),
    c.SYMPTOM: (
        _sense("a throat infection or bowel pain", before="ludwig'?s?|vincent'?s?|intestinal"),
        _sense("a kind of drug", before="anti"),
        _sense("cerebral palsy", "^cp$", near="palsy|spastic"),
    ),
    c.GLUCOSE: (
        _sense(
            "glucose outside the blood",
            before=r"urine|urinary|csf|fluid|pleural",
            near=r"urinalysis|csf\b|ua:",
        ),
        _sense("bowel or breath sounds", "^bs$", near="abd|bowel|lung|breath"),
        _sense("fractional shortening", "^fs$", near=r"echo|ef\b"),
    ),
    c.CHOLESTEROL: (
        _sense(
            "a fraction of the cholesterol, not the total",
            before=r"v?ldl|hdl|lipoprotein|good|bad",
            after=r"/ ?hdl(?: ratio)?(?!/)|,? ?\(?(?:in )?[hl]dl\)?(?=:? *\d)|ratio",
        ),
    ),
    c.LDL: (
        _sense("another lipoprotein or a ratio", before="very", after="/ ?hdl ratio|particle"),
    ),
    c.PRESSURE: (
        _sense(
            "a pressure other than blood pressure",
            "^pressure",
            before=r"pa|pulmonary(?: artery)?|rv|lv|ventricular|wedge|intraocular|eye|bipap|airway",
        ),
        _sense("“versus”", "^vs$", unless=r"hr\b|pulse|temp|rr\b|afeb|[tp]:? ?\d|vs ?:|\d+ ?% ?ra"),
    ),
    MEDICATION: (
        _sense(
            "a nasogastric tube, or nanograms",
            "^ng$",
            after="tube|lavage|/ ?[md]?l|suction|output",
            before=r"[\d.]+|per|via",
            unless=_DOSE,
        ),
        _sense(
            "a bandage or a blood test", "^ace$", after="wraps?|bandages?|wrapped|levels?|wrapping"
        ),
        _sense(
            "an anaesthetic risk class, or a bowel drug",
            "^asa$",
            after=r"(?:class|score|status|grade|physical)|:? ?(?:[1-5]|i{1,3}|iv)e?(?![\d.]| ?tab)",
            before="5",
        ),
        _sense(
            "the body's own insulin",
            "^insulin$",
            after="resistan(?:ce|t)|levels?|like|sensitivity|antibod(?:y|ies)|secretion|production",
            before="fasting|serum",
        ),
        _sense("a kind of diabetes, not a prescription", "^insulin$", after="dependent|requiring"),
        _sense("normal-pressure hydrocephalus", "^nph$", near="hydroceph|shunt|gait|dementia"),
        _sense(
            "a chemical or a urine test",
            "^nitrate",
            before="silver|miconazole|econazole|potassium",
            near=r"urin|ua\b|leuk",
        ),
        _sense("eye drops", "timolol|betaxolol", near=r"eye|ophth|drop|glaucoma|gtt|\d ?%"),
        _sense(
            "something other than a drug",
            "^(?:bb|ssi|iss|bayer)$",
            unless=_DOSE + "|asa|aspirin|statin|insulin|ace|lantus|nph|continue|start",
        ),
    ),
    SMOKER: (
        _sense(
            "a tuberculin test",
            "^ppd$",
            near=r"tb\b|tubercul|induration|skin test|quantiferon|inh\b",
            before="positive|negative",
            after=r"(?:was |is )?(?:positive|negative|neg|placed|test)",
        ),
        _sense(
            "smoke from another source",
            before=r"second[ -]?hand|passive|exposure to|exposed to|wood|around",
            after="exposure|detectors?|alarms?|inhalation|free|salmon|fish|meats?",
        ),
        _sense(
            "something other than smoked tobacco",
            before=r"chew(?:s|ing|ed)?|smokeless|e|electronic|marijuana|cannabis|vap(?:es|ing)",
            after=r"(?:\w+ )?(?:marijuana|cannabis|weed|pot|crack|cocaine|meth)(?! (?:and"
            r"|or) (?:cig|tob))",
        ),
        _sense(
            "someone else's smoking",
            before=r"(?:anyone|anybody|someone|somebody|people|others|those) (?:who|that)"
            r"|(?:no one|nobody|anyone)(?: else)?(?: (?:at|in the) (?:home|house\w*))?"
            r"|liv(?:es?|ing) with(?: an?| two)?",
        ),
        _sense("someone else's smoking", "smokers", after=r"(?:at|in the) (?:home|house\w*)"),
        _sense("something other than smoking", "^(?:pipe|substance|habits)", unless="smok|tob|cig"),
    ),
}
