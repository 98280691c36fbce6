"""The sentences on enhancement: the background, the lesion, and the rest of the breasts."""

from dataclasses import dataclass

from tools.mammography.cases import Diagnosis
from tools.mammography.dictation import Sentence, Voice

LEAD_IN = (
    "<lead-in {after administration of contrast medium|following injection of the contrast agent"
    "|on review of the $images|in the post-contrast phase of the study}>,"
)


@dataclass(frozen=True)
class Look:
    """How a lesion of one diagnosis appears."""

    finding: str  # follows its size
    features: str  # follows "with" or "shows"
    curve: str | None  # on dynamic MRI
    conspicuity: str | None  # on contrast-enhanced mammography


SLOW = "{slow|gradual|medium} initial uptake and a persistent {delayed phase|curve|type I curve}"
PLATEAU = "{rapid|medium|brisk} initial uptake {followed by|and then} a plateau{ (type II curve)|}"
WASHOUT = "{rapid|fast|intense} early uptake {followed by|and delayed} washout{ (type III curve)|}"
BENIGN_MASS = Look(
    "{oval|gently lobulated} {enhancing mass|enhancing nodule}",
    "{circumscribed|smooth|well-defined} margins and {homogeneous internal enhancement"
    "|uniform uptake of contrast|thin non-enhancing septations}",
    SLOW,
    "{low|faint|mild}",
)
MALIGNANT_MASS = Look(
    "irregular {enhancing mass|avidly enhancing mass|enhancing lesion}",
    "{spiculated|coarsely spiculated} margins and {heterogeneous internal enhancement"
    "|thick rim enhancement|uneven enhancement around a necrotic center}",
    WASHOUT,
    "{high|marked|strong}",
)
LOOKS: dict[Diagnosis, Look] = {
    "cyst": Look(
        "{round|oval} {rim-enhancing|peripherally enhancing} {lesion|structure}",
        "a {thin, even|smooth, thin} wall and no {enhancing contents|mural nodule|solid part}",
        None,
        None,
    ),
    "fibroadenoma": BENIGN_MASS,
    "fat necrosis": Look(
        "{rim-enhancing|peripherally enhancing} {lesion|area} {beside the scar|at the scar}",
        "a {fatty center|center of fat} and {thin|faint, smooth} {peripheral|marginal} uptake",
        SLOW,
        "{low|faint}",
    ),
    "probably benign": BENIGN_MASS,
    "suspicious mass": Look(
        "{round|oval|irregular} {enhancing mass|enhancing nodule|enhancing lesion}",
        "{irregular|non-circumscribed|partly ill-defined} margins and {heterogeneous|uneven"
        "|mildly heterogeneous} {internal enhancement|uptake of contrast}",
        PLATEAU,
        "{moderate|intermediate}",
    ),
    "suspicious non-mass": Look(
        "{area|zone} of non-mass enhancement",
        "a {segmental|linear|branching linear} distribution {toward the nipple |}and a "
        "{clumped|heterogeneous} internal pattern",
        PLATEAU,
        "{moderate|intermediate}",
    ),
    "recurrence": Look(
        "{enhancing nodule|enhancing mass} {abutting the scar|at the edge of the surgical bed}",
        "{irregular|ill-defined} margins{, no central fat|} and {heterogeneous|uneven} "
        "{internal enhancement|uptake of contrast}",
        WASHOUT,
        "{moderate|high}",
    ),
    "likely cancer": MALIGNANT_MASS,
    "known cancer": MALIGNANT_MASS,
    "treated cancer": Look(
        "residual {enhancing mass|enhancing lesion}",
        "{irregular|ill-defined} margins and {patchy|heterogeneous} uptake {around|next to} the "
        "marker clip",
        SLOW,
        "{low|mild}",
    ),
}


def enhancement(voice: Voice) -> list[Sentence]:
    said = _background(voice)
    if voice.case.diagnosis is None:
        return said + _no_lesion(voice)
    look = LOOKS[voice.case.diagnosis]
    said += _lesion(voice, look) + _kinetics(voice, look) + _signal(voice)
    return said + _extent(voice) + _rest(voice)


def _background(voice: Voice) -> list[Sentence]:
    dense = voice.case.density in "CD" and voice.case.indication != "response"
    level = voice.dice.pick(("mild", "moderate", "moderate") if dense else ("minimal", "mild"))
    # Radiotherapy damps the treated breast's background, so it is not called symmetric.
    spread = "" if voice.case.operation == "lumpectomy" else "{ and symmetric| in both breasts|}"
    said = voice.sometimes(
        0.9,
        f"<background background parenchymal enhancement is {level}{spread}>",
        f"<background {{there is|the glandular tissue shows}} {level} background enhancement>",
        f"<background {level} background parenchymal enhancement{{, which does not limit the "
        "reading|}>",
    )
    if level != "minimal":
        said += voice.sometimes(
            0.15,
            "<foci {a few|several|scattered} {tiny|punctate} enhancing foci {are present|are "
            "seen} {bilaterally|on both sides}, {none of them dominant|all of similar appearance}>",
        )
    return said


def _no_lesion(voice: Voice) -> list[Sentence]:
    lead_in = f"{LEAD_IN} " if voice.dice.chance(0.7) else ""
    said = voice.say(
        f"{lead_in}<presence {{there is no|we see no}} {{suspicious|abnormal}} {{mass or non-mass "
        "enhancement|enhancement|contrast uptake} {in either breast|on either side}>",
        f"{lead_in}<presence neither breast {{shows|contains}} {{an enhancing mass or suspicious "
        "non-mass enhancement|an area of abnormal enhancement}>",
    )
    if voice.case.indication in ("lump", "recall", "discharge"):
        said += voice.say(
            "in particular, <presence {nothing enhances abnormally|there is no abnormal uptake} "
            "in the {area of concern|region in question} on the $side>"
        )
    return said


def _lesion(voice: Voice, look: Look) -> list[Sentence]:
    side = voice.case.side
    lead_in = f"{LEAD_IN} " if voice.dice.chance(0.7) else ""
    image = ""
    if voice.case.mri and voice.dice.chance(0.25):
        series, number = voice.dice.between(5, 12), voice.dice.between(30, 140)
        image = f"<image (series {series}, image {number})> "
    place = "<place in $site{, $distance cm from the nipple|, at middle depth|, posteriorly|}>"
    facts = {"distance": voice.dice.between(3, 8)}
    finding, features = look.finding, look.features
    if voice.dice.chance(0.5):
        return voice.say(
            f"{lead_in}{place}, <presence {{there is|we see}} <shape a $size {finding}>> "
            f"<shape {image}with {features}>",
            about=side,
            **facts,
        )
    return voice.say(
        f"{lead_in}<presence a $size {finding} is {{seen|identified|present|noted}}> {place}",
        f"{lead_in}<presence {{there is|we note}} a {finding}, {{measuring|spanning}} $size>, "
        f"{place}",
        about=side,
        **facts,
    ) + voice.say(
        f"<shape {{the lesion|the finding}} {image}{{shows|has|is characterized by}} {features}>",
        about=side,
    )


def _kinetics(voice: Voice, look: Look) -> list[Sentence]:
    if look.curve is None:
        return []
    if voice.case.mri:
        return voice.say(
            f"<kinetics {{kinetic analysis|the dynamic series|time-intensity analysis}} "
            f"{{shows|demonstrates}} {look.curve}>",
            f"<kinetics there is {look.curve}>",
            about=voice.case.side,
        )
    return voice.say(
        f"<kinetics {{its uptake|the enhancement}} is {look.conspicuity} {{relative to the "
        "background|compared with the surrounding tissue}{ in both projections|}>",
        f"<kinetics the degree of enhancement is {look.conspicuity}{{ on both views|}}>",
        about=voice.case.side,
    )


def _signal(voice: Voice) -> list[Sentence]:
    case = voice.case
    if not case.mri or case.diagnosis in ("fat necrosis", "treated cancer"):
        return []
    level = "{high|very high}" if case.category <= 3 else "{intermediate|low to intermediate}"
    return voice.say(
        f"<signal {{the same area|it}} has {level} signal on the fluid-sensitive images and is "
        "{dark|hypointense} on unenhanced T1>",
        f"<signal before contrast its signal is {level} on the fluid-sensitive sequence and low "
        "on T1>",
        about=case.side,
    )


def _extent(voice: Voice) -> list[Sentence]:
    case = voice.case
    if case.diagnosis == "treated cancer":
        return voice.say(
            "<change {before treatment|at baseline} the enhancement {measured|extended over} "
            "$before{ and was more intense|}>",
            about=case.side,
            before=voice.length(case.size + voice.dice.between(14, 30)),
        )
    if case.diagnosis == "fibroadenoma":
        return voice.say(
            "<change {its size and enhancement have|the appearance has} not changed {in|over} "
            "{two|three} years>",
            about=case.side,
        )
    if case.category >= 4:
        return voice.sometimes(
            0.8,
            "<reach the enhancement does not {reach|extend to} the {skin|skin surface} or the "
            "{chest wall|underlying pectoral muscle}>",
            "<reach a {clear|preserved} plane of fat separates the {abnormality|lesion} from the "
            "{chest wall|pectoral muscle}>",
        )
    return []


def _rest(voice: Voice) -> list[Sentence]:
    return voice.sometimes(
        0.75,
        "<elsewhere no {other|further|additional} {suspicious|abnormal} enhancement {is seen |}"
        "{in either breast|on either side}>",
        "<elsewhere the $other breast {shows no|is free of} {suspicious|abnormal} {enhancement"
        "|contrast uptake}>",
        "<elsewhere elsewhere there is no {enhancing mass|suspicious uptake}>",
    )
