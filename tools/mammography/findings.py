"""The findings other than enhancement: mammogram, surgery, implants and lymph nodes."""

from tools.mammography.cases import Diagnosis, Operation
from tools.mammography.dictation import Sentence, Voice

DENSITIES = {
    "A": "{the breasts are almost wholly fatty|predominantly fatty breasts}",
    "B": "{scattered fibroglandular tissue|the breasts contain scattered glandular tissue}",
    "C": "{heterogeneously dense breasts|the parenchyma is heterogeneously dense}",
    "D": "{extremely dense breasts|the glandular tissue is extremely dense}",
}
CORRELATES: dict[Diagnosis, str] = {
    "cyst": "a {circumscribed|smooth} low-density mass",
    "fibroadenoma": "a {stable|known} {circumscribed|coarsely calcified} mass",
    "fat necrosis": "a {lucent|fat-containing} lesion{ with rim calcification|}",
    "probably benign": "a {small|faint} {oval|circumscribed} {mass|density}",
    "suspicious mass": "a {partly obscured mass|focal asymmetry|mass with indistinct margins}",
    "suspicious non-mass": "{fine pleomorphic|amorphous|fine linear} calcifications",
    "recurrence": "{increasing density|a new density} at the scar",
    "likely cancer": "a {spiculated|dense, irregular} mass{ with distortion|}",
    "known cancer": "a {spiculated|dense, irregular} mass containing a biopsy clip",
    "treated cancer": "a {shrinking|smaller} mass with a marker clip",
}
SCARS: dict[Operation, str] = {
    "lumpectomy": "{postoperative scarring|architectural distortion from the lumpectomy"
    "|post-surgical change with clips|a retracted surgical scar} is {seen|present|again noted} "
    "in $site",
    "excision": "{a thin scar|minor distortion|a small area of scarring} in the $other breast "
    "{marks the site of|corresponds to} the {previous|earlier} {excision|surgery}",
    "reduction": "{both breasts show|there is} {inferior scarring|redistribution of the "
    "parenchyma} {from|in keeping with|typical of} {the reduction|reduction surgery}",
}


def mammogram(voice: Voice) -> list[Sentence]:
    case = voice.case
    said = voice.say(
        DENSITIES[case.density] + "{ (category $density)| (ACR $density)|}", density=case.density
    )
    views = "the {mammograms|mammographic views}" if case.mri else "the low-energy images"
    if case.diagnosis:
        return said + voice.say(
            f"{views} {{show|demonstrate}} {CORRELATES[case.diagnosis]} {{on the $side"
            "|in the $side breast}"
        )
    if case.indication == "recall":
        return said + voice.say(
            "the recalled finding {does not persist|proves to be overlapping tissue} on " + views
        )
    return said + voice.say(
        f"{views} show no {{suspicious mass or calcifications|suspicious finding}}",
        f"no {{suspicious|worrisome}} mass or {{calcification|microcalcification}} on {views}",
    )


def surgery(voice: Voice) -> list[Sentence]:
    case = voice.case
    if case.operation is None:
        return []
    said = voice.say(f"<scar {SCARS[case.operation]}>")
    if case.operation == "lumpectomy":
        said += voice.sometimes(
            0.8,
            "<aftermath {mild|slight} {skin thickening|skin retraction|volume loss} on that side "
            "{reflects|is attributable to|is expected after} {the treatment|surgery}>",
            "<aftermath {no seroma or hematoma remains|there is no residual fluid collection} "
            "{at the operative site|in the surgical bed}>",
        )
    if case.diagnosis not in ("recurrence", "fat necrosis"):
        said += voice.sometimes(
            0.6,
            "<quiet-scar the {scar tissue|operated tissue} {does not enhance|shows no abnormal "
            "enhancement|takes up no contrast}>",
            "<quiet-scar there is no {nodular|suspicious} enhancement {along|within} the scarring>",
        )
    return said


def implants(voice: Voice) -> list[Sentence]:
    placed = voice.case.implants
    if placed is None:
        return []
    said = voice.say(
        "<implant bilateral $plane $filling implants {are in place|are present|are noted}"
        "{, symmetric in position|, with smooth contours|}>",
        "{the patient has|there are} <implant {single-lumen |}$filling {implants|prostheses} in "
        "the $plane {plane|position} {on both sides|bilaterally}>",
        plane=placed.plane,
        filling=placed.filling,
    )
    if placed.ruptured_side:
        return said + voice.say(
            "<implant the $torn implant {shows|has} {collapsed shell lines (linguine sign)"
            "|keyhole and subcapsular line signs}, {indicating|consistent with} intracapsular "
            "rupture>{; <intact no silicone is seen outside the capsule>|}",
            torn=placed.ruptured_side,
        )
    said += voice.sometimes(
        0.4,
        "<implant {a few|shallow} radial folds are {visible|seen} {in each implant|on both sides}>",
    )
    return said + voice.say(
        "<intact there is no {sign|evidence} of {rupture|shell failure} {or|and no} "
        "{peri-implant fluid|fluid around the implants|capsular thickening}>",
        "<intact {both shells|the envelopes} are intact, {without|with no} {surrounding "
        "effusion|periprosthetic collection|capsular mass}>",
    )


def nodes(voice: Voice) -> list[Sentence]:
    said = _axillae(voice)
    if voice.case.mri and said:
        said += voice.sometimes(
            0.8,
            "<mammary-chain no {enlarged|abnormal} {internal mammary nodes|nodes along the "
            "internal mammary chains} {are seen|are identified|on either side}>",
            "<mammary-chain the internal mammary {chains|regions} are {clear|unremarkable"
            "|free of adenopathy}>",
        )
    return said


def _axillae(voice: Voice) -> list[Sentence]:
    case = voice.case
    if case.nodes == "suspicious":
        return voice.say(
            "<nodes {two|three|several} {rounded|enlarged} {level I |}nodes in the $side axilla "
            "{show|have} {cortical thickening|a bulging cortex|an effaced hilum}, the "
            "largest measuring $node>",
            "in the $side axilla there is <nodes a $node lymph node with {a thickened cortex"
            "|a rounded outline} and {an effaced|no visible} hilum>",
            node=voice.length(voice.dice.between(13, 26)),
        ) + voice.sometimes(0.6, "<nodes the $other axillary nodes {are normal|look normal}>")
    if case.nodes == "reactive":
        return voice.say(
            "{there are|we note} <nodes {a few|some} {mildly prominent|slightly prominent} nodes "
            "in both axillae, up to $node, with {preserved fatty hila|a thin, even cortex}, "
            "{reactive in appearance|of benign appearance}>",
            node=voice.length(voice.dice.between(10, 15)),
        )
    if case.operation == "lumpectomy" and voice.dice.chance(0.4):
        return voice.say(
            "<nodes <scar {surgical clips|postoperative changes} are {present|seen} in the $side "
            "axilla>, {without|with no} {enlarged|suspicious} nodes on either side>"
        )
    return voice.sometimes(
        0.92,
        "<nodes the {visible|imaged|included} axillary {lymph |}nodes are normal in {size and "
        "shape|appearance}{, with preserved fatty hila| on both sides}>",
        "<nodes {small|a few} {oval |}nodes with {a thin cortex|fatty hila} are {seen|present} in "
        "{both axillae|each axilla}>{, none of them suspicious|}",
        "<nodes {both axillae contain|the axillae show} only small lymph nodes"
        "{ of normal morphology|}>",
        "<no-nodes {there is no|no} {axillary lymphadenopathy|suspicious axillary adenopathy} "
        "{on either side|in the field of view}>",
        "<no-nodes no {enlarged|abnormal|suspicious} {lymph |}nodes are {seen|identified} in "
        "{either axilla|the visible part of the axillae}>",
    )
