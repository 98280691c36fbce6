"""The sentences that close a report: what the study means, its category, and what comes next."""

from tools.mammography.cases import Diagnosis
from tools.mammography.dictation import Sentence, Voice

MEANINGS: dict[Diagnosis | None, str] = {
    None: "{no evidence of malignancy|nothing to suggest malignancy|no imaging sign of cancer} "
    "{in either breast|on mammography or the contrast study}",
    "cyst": "the {$side breast finding|lesion on the $side} {is typical of|has the appearance of} "
    "{an inflamed cyst|a benign inflammatory cyst}",
    "fibroadenoma": "{stable|unchanged} $side breast {mass|nodule}, {in keeping with|consistent "
    "with|typical of} a fibroadenoma",
    "fat necrosis": "{the appearance at|the finding near} the $side {scar|surgical bed} {is that "
    "of|represents} fat necrosis, {with no sign of recurrence|not recurrent tumor}",
    "probably benign": "{small|circumscribed} $side breast {mass|nodule} {with benign features"
    "|without suspicious features}, {most likely|probably} a fibroadenoma",
    "suspicious mass": "{the $size mass|the enhancing lesion} in the $side breast {is "
    "indeterminate, and malignancy is not excluded|is suspicious|raises concern for carcinoma}",
    "suspicious non-mass": "{the non-mass enhancement|the abnormal area} in the $side breast "
    "{is suspicious for|raises concern for|may represent} ductal carcinoma in situ",
    "recurrence": "{new enhancement|the nodule} at the $side {lumpectomy site|scar} {is "
    "suspicious for|raises concern for} {local recurrence|recurrent tumor}",
    "likely cancer": "{the $size mass|the irregular lesion} in the $side breast {has the features "
    "of|very likely represents|is highly suspicious for} {invasive carcinoma|a primary cancer}",
    "known cancer": "{the known|the biopsy-proven} $side breast {carcinoma|cancer} {is unifocal"
    "|appears solitary} and measures $size{ in greatest diameter|}",
    "treated cancer": "{partial|good but incomplete} response of the $side breast {carcinoma"
    "|tumor} to {chemotherapy|treatment}, with $size of residual {disease|enhancement}",
}
CATEGORIES = {
    1: "negative",
    2: "benign",
    3: "probably benign",
    4: "suspicious",
    5: "highly suggestive of malignancy",
    6: "known malignancy",
}


def conclusion(voice: Voice) -> list[Sentence]:
    meaning = MEANINGS[voice.case.diagnosis]
    side = voice.case.side if voice.case.diagnosis else None
    if voice.case.nodes == "suspicious":
        meaning += "; <nodes {the $side axillary findings suggest|there is probable} nodal spread>"
    if voice.dice.chance(0.3):
        said = voice.say(f"<meaning {meaning} (<category $scale $category>)>", about=side)
        said += _comment(voice) + _implant_rupture(voice)
    else:
        said = voice.say(f"<meaning {meaning}>", about=side)
        said += _comment(voice) + _implant_rupture(voice) + _category(voice)
    return said + _advice(voice) + _sign_off(voice)


def _comment(voice: Voice) -> list[Sentence]:
    if voice.case.diagnosis is None:
        return voice.sometimes(
            0.6,
            "<comment the lack of suspicious enhancement makes {an occult|a hidden} invasive "
            "tumor {very |}unlikely>",
            "<comment the contrast study {adds nothing of concern to|agrees with} the "
            "{conventional|unenhanced} mammographic {views|assessment}>",
        )
    return voice.sometimes(
        0.6,
        "<comment the mammographic and contrast findings {agree|correspond} in {site and extent"
        "|position and size}>",
        "<comment {nothing of concern is found|there is no sign of malignancy} in the "
        "{rest|remainder} of the $side breast or on the $other>",
    )


def _implant_rupture(voice: Voice) -> list[Sentence]:
    implants = voice.case.implants
    if implants is None or implants.ruptured_side is None:
        return []
    return voice.say(
        "<meaning <implant intracapsular rupture of the $torn implant>>, for which <advice a "
        "plastic surgery {opinion|consultation} is {advised|suggested}>",
        torn=implants.ruptured_side,
    )


def _category(voice: Voice) -> list[Sentence]:
    case = voice.case
    templates = [
        "<category $scale {category |}$category{: $name|, $name| ($name)|}>",
        "{assessment|overall assessment|final category}: <category $scale $category{, $name|}>",
        "the {study|examination} is {classified|assessed} as <category $scale $category>",
    ]
    if case.category > 2:
        other = 2 if case.implants or case.operation in ("excision", "reduction") else 1
        templates.append(
            f"<category $side breast $scale $category, $other breast $scale {other}>",
        )
    return voice.say(*templates, name=CATEGORIES[case.category])


def _advice(voice: Voice) -> list[Sentence]:
    case = voice.case
    if case.category <= 2:
        return _routine_advice(voice)
    if case.category == 3:
        action = "{short-interval follow-up with|repeat} $study {in|after} {6|six} months"
        reason = "to {confirm|document} that the {mass|finding} is {stable|not growing}"
    elif case.diagnosis == "suspicious non-mass":
        action = "{stereotactic|tomosynthesis-guided} vacuum-assisted biopsy of the calcifications"
        reason = "to {obtain a tissue diagnosis|establish the histology before any surgery}"
    elif case.category < 6:
        action = "{targeted ultrasound followed by|ultrasound-guided|14-gauge} core biopsy of the "
        action += "$side breast lesion{ with clip placement|}"
        reason = "{to obtain a tissue diagnosis|so that the lesion can be characterized"
        reason += "|for histological assessment of the finding}"
    else:
        action = "{surgical consultation|review by the multidisciplinary team|referral to the "
        action += "breast surgeon}"
        reason = "{to plan definitive treatment|to decide on the type and timing of surgery}"
    said = voice.say(
        f"<advice {action} is {{recommended|advised|indicated}}> <reason {reason}>",
        f"<advice we {{recommend|suggest|advise}} {action}>, <reason {reason}>",
        f"<reason {reason}>, <advice {action} {{should be arranged|is proposed}}>",
        f"{{recommendation|plan}}: <advice {action}>",
    )
    if case.nodes == "suspicious":
        said += voice.say(
            "<advice {needle sampling|ultrasound-guided biopsy} of <nodes the {most |}abnormal "
            "$side axillary node> {is also advised|should be added}>"
        )
    return said


def _routine_advice(voice: Voice) -> list[Sentence]:
    case = voice.case
    if case.indication == "risk":
        action = "{continued |}{annual|yearly} {high-risk |}screening of both breasts with $study"
        reason = "{in view of|because of|given} her {increased|elevated} risk of breast cancer"
    elif case.indication == "surveillance":
        action = "{surveillance|follow-up} {imaging|mammography} in {12 months|one year}"
        reason = "{as part of|in line with} her {oncological care|post-treatment schedule}"
    else:
        action = "{a return to routine|continued} screening {with mammography|of both breasts}"
        reason = "{at the usual interval for her age|as no further imaging is needed now}"
    said = voice.say(
        f"<advice {action} is {{recommended|advised|appropriate}}>, <reason {reason}>",
        f"<advice we {{recommend|suggest}} {action}>, <reason {reason}>",
        f"{{recommendation|plan}}: <advice {action}>",
    )
    if case.indication in ("lump", "discharge"):
        said += voice.say(
            "<clinical {any persisting symptom|the presenting complaint} should be {managed on "
            "clinical grounds|reassessed at clinical examination}>"
        )
    return said


def _sign_off(voice: Voice) -> list[Sentence]:
    return voice.sometimes(
        0.2,
        "the {results|findings} were {discussed with|explained to} the patient",
        "{a copy of this report goes|the result has been sent} to the referring {physician|team}",
        "<clinical she {was asked|is advised} to {return|report back} if she notices any "
        "{new change|new breast symptom}>",
        "{report electronically signed|dictated with speech recognition}",
    )
