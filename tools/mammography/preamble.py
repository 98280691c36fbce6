"""The sentences that open a report: why the study was done, and how."""

from tools.mammography.cases import Indication, Operation
from tools.mammography.dictation import Sentence, Voice

PATIENT = "{$age-year-old woman|$age-year-old patient|woman aged $age|female, $age years,}"
REFERRALS: dict[Indication, str] = {
    "risk": "{with a BRCA1 mutation|with a BRCA2 mutation|with a strong family history of breast "
    "cancer|with a lifetime risk above 20%}, {for screening|asymptomatic|no current complaints}",
    "surveillance": "{under surveillance after|in follow-up for|previously treated for} "
    "{$side breast cancer|$histology of the $side breast}",
    "recall": "{recalled from screening for|referred for work-up of} "
    "{an abnormality|a mammographic finding} in the $side breast",
    "lump": "{with|presenting with|referred for} a {palpable lump|lump|palpable thickening} in "
    "{the $side breast|$site}",
    "discharge": "with {bloody|spontaneous clear|single-duct} discharge from the $side nipple",
    "staging": "with {newly diagnosed|biopsy-proven} $histology of the $side breast, "
    "{for local staging|for extent of disease|for preoperative assessment}",
    "response": "{on|nearing the end of} neoadjuvant chemotherapy for $histology of the $side "
    "breast, {for restaging|to assess response}",
}
PAST_OPERATIONS: dict[Operation, str] = {
    "lumpectomy": "{status post|she underwent|treated with} $side {lumpectomy|wide local "
    "excision|breast-conserving surgery} {and sentinel node biopsy |with clear margins |}"
    "$years years ago{, followed by radiotherapy|, with adjuvant radiation|}",
    "excision": "{a benign lesion was excised from the $other breast|surgical biopsy of the "
    "$other breast, with benign histology,|excision of a papilloma from the $other breast} "
    "$years years ago",
    "reduction": "{she had|history of|status post} bilateral {reduction mammoplasty|breast "
    "reduction} $years years ago",
}


def history(voice: Voice) -> list[Sentence]:
    case = voice.case
    said = voice.say(f"{PATIENT} {REFERRALS[case.indication]}")
    if case.operation:
        said += voice.say(f"<past-operation {PAST_OPERATIONS[case.operation]}>")
    if case.has_priors:
        return said + voice.sometimes(
            0.5,
            "{comparison is made with|compared with|read alongside} {the previous examinations"
            "|earlier breast imaging|the prior studies on file}",
            "prior {studies|images} {were reviewed|are available for comparison}",
        )
    return said + voice.sometimes(
        0.4,
        "no {earlier|prior|previous} contrast study is available{ for comparison|}",
        "this is her first $study examination",
    )


def technique(voice: Voice) -> list[Sentence]:
    return _mri(voice) if voice.case.mri else _contrast_mammography(voice)


def _mri(voice: Voice) -> list[Sentence]:
    said = voice.say(
        "<technique {digital mammography|bilateral mammography|tomosynthesis} {and|followed by} "
        "breast MRI {at|on a scanner operating at} {1.5|3} T{, prone| with a dedicated coil|}>",
        "the {examination|study} {consists of|comprises} <technique {two-view|bilateral} "
        "mammography and {1.5|3} T MRI of both breasts{ in the prone position|}>",
        "<technique {craniocaudal and mediolateral oblique|standard} mammograms were {obtained"
        "|taken}, and MRI was {performed|acquired} {the same day |}at {1.5|3} T>",
    )
    said += voice.say(
        "<technique {axial|multiplanar} {T2-weighted|STIR} and dynamic T1-weighted {sequences"
        "|images} were acquired before and after {intravenous $agent|$agent 0.1 mmol/kg}>",
        "<technique {sequences|protocol}: {T2|STIR}, diffusion-weighted imaging and "
        "{fat-suppressed|3D} T1 before and {four|five|six} times after {injection of |}$agent>",
        "<technique $agent was {given|injected} at {2 mL/s|0.1 mmol/kg} for the dynamic "
        "{series|study}, with {subtraction and MIP reconstructions|kinetic analysis}>",
        agent=voice.dice.pick(("gadobutrol", "gadoterate meglumine", "gadoteridol")),
    )
    if voice.case.implants:
        said += voice.sometimes(
            0.5,
            "<technique implant-displaced {views|mammograms} were {added|also obtained}>",
        )
    return said + _mri_detail(voice) + _remark(voice)


def _mri_detail(voice: Voice) -> list[Sentence]:
    return voice.sometimes(
        0.8,
        "<detail the {slice|section} thickness was {1|1.2|1.5} mm, and each dynamic phase "
        "{lasted|took} {about |}{60|75|90} seconds>",
        "<detail {motion correction|image registration} was applied before the {data|images} were "
        "{read|reviewed} on a {dedicated|breast} workstation>",
        "<detail {sagittal|coronal} reformats of both breasts were {made|generated} from the "
        "{first|second|last} post-contrast series>",
    )


def _contrast_mammography(voice: Voice) -> list[Sentence]:
    said = voice.say(
        "<technique {bilateral|dual-energy} contrast-enhanced mammography {was performed |}"
        "{two minutes after|following} intravenous {injection|administration} of $dose mL of "
        "$agent>",
        "the {examination|study} {consists of|comprises} <technique contrast-enhanced "
        "mammography of both breasts with $dose mL of $agent{ at 3 mL/s| and a saline flush|}>",
        "<technique $dose mL of $agent {was given|was delivered} {by power injector|through an "
        "antecubital vein} for {bilateral|dual-energy} contrast-enhanced mammography>",
        agent=voice.dice.pick(("iohexol 350", "iopamidol 370", "iopromide 300")),
        dose=5 * voice.dice.between(16, 24),
    )
    said += voice.say(
        "<technique low-energy and recombined images were {obtained|acquired|reviewed} in "
        "{craniocaudal and mediolateral oblique|the standard} {views|projections}>",
        "<technique {paired|successive} low- and high-energy exposures were {made|taken} in two "
        "projections of each breast{, starting on the $side|, with delayed views at 7 minutes|}>",
        "<technique views: craniocaudal and mediolateral oblique{ on each side|, with "
        "tomosynthesis|, plus a $side lateral}>",
    )
    said += voice.sometimes(
        0.8,
        "<detail {all exposures|the acquisitions} were completed within {eight|nine|ten} minutes "
        "of the {start of the |}injection>",
        "<detail compression was {released|eased} between {views|projections} so as not to "
        "{restrict|reduce} blood flow to the breast>",
        "<detail automatic exposure control was used, with a {copper|titanium} filter for the "
        "high-energy {beam|images}>",
    )
    return said + _remark(voice)


def _remark(voice: Voice) -> list[Sentence]:
    return voice.sometimes(
        0.25,
        "<quality {image quality is good|the images are of diagnostic quality|there is slight "
        "motion artifact, which does not limit interpretation}>",
        "<quality the {injection|contrast agent} was {well tolerated|tolerated without reaction}>",
        "{consent was obtained|renal function was checked} {beforehand|before the injection}",
    )
