"""The clinical facts behind a report. Each draw depends on the earlier ones, so they agree."""

from dataclasses import dataclass
from typing import Literal

from tools.mammography.dice import Dice

Indication = Literal["risk", "surveillance", "recall", "lump", "discharge", "staging", "response"]
Diagnosis = Literal[
    "cyst",
    "fibroadenoma",
    "fat necrosis",
    "probably benign",
    "suspicious mass",
    "suspicious non-mass",
    "recurrence",
    "likely cancer",
    "known cancer",
    "treated cancer",
]
Operation = Literal["lumpectomy", "excision", "reduction"]
Nodes = Literal["normal", "reactive", "suspicious"]

INDICATIONS: dict[Indication, int] = {
    "risk": 20,
    "surveillance": 26,
    "recall": 17,
    "lump": 14,
    "discharge": 4,
    "staging": 13,
    "response": 6,
}
# What each kind of referral turns out to be. None is a study without a lesion.
OUTCOMES: dict[Indication, dict[Diagnosis | None, int]] = {
    "risk": {None: 4, "cyst": 1, "fibroadenoma": 3, "probably benign": 3, "suspicious mass": 2},
    "surveillance": {None: 5, "fat necrosis": 3, "fibroadenoma": 1, "recurrence": 3},
    "recall": {
        None: 2,
        "probably benign": 3,
        "suspicious mass": 3,
        "suspicious non-mass": 2,
        "likely cancer": 2,
    },
    "lump": {None: 1, "cyst": 2, "probably benign": 2, "suspicious mass": 3, "likely cancer": 3},
    "discharge": {None: 1, "suspicious non-mass": 3},
    "staging": {"known cancer": 1},
    "response": {"treated cancer": 1},
}
# The BI-RADS category, and the least and greatest size in millimetres.
LESIONS: dict[Diagnosis, tuple[int, int, int]] = {
    "cyst": (2, 10, 28),
    "fibroadenoma": (2, 7, 19),
    "fat necrosis": (2, 8, 22),
    "probably benign": (3, 6, 14),
    "suspicious mass": (4, 8, 21),
    "suspicious non-mass": (4, 16, 45),
    "recurrence": (4, 7, 18),
    "likely cancer": (5, 15, 38),
    "known cancer": (6, 12, 42),
    "treated cancer": (6, 7, 19),
}
# Clock positions in the right breast; the left is their mirror image.
QUADRANTS = {
    "upper outer": (10, 11),
    "upper inner": (1, 2),
    "lower inner": (4, 5),
    "lower outer": (7, 8),
}
OPPOSITE = {"left": "right", "right": "left"}


@dataclass(frozen=True)
class Implants:
    filling: str
    plane: str
    ruptured_side: str | None


@dataclass(frozen=True)
class Case:
    """One examination. The complaint, the lesion and any lumpectomy share a side and a site."""

    age: int
    indication: Indication
    mri: bool  # else contrast-enhanced mammography
    has_priors: bool
    density: str  # the BI-RADS composition category
    side: str
    quadrant: str
    clock: int
    diagnosis: Diagnosis | None
    size: int
    operation: Operation | None
    years_since_operation: int
    implants: Implants | None
    nodes: Nodes

    @property
    def category(self) -> int:
        if self.diagnosis:
            return LESIONS[self.diagnosis][0]
        return 2 if self.operation or self.implants or self.nodes == "reactive" else 1


def draw_case(dice: Dice) -> Case:
    indication = dice.weighted(INDICATIONS)
    diagnosis = dice.weighted(OUTCOMES[indication])
    age = dice.between(32, 62) if indication == "risk" else dice.between(42, 76)
    side = dice.pick(("left", "right"))
    quadrant = "upper outer" if dice.chance(0.3) else dice.pick(list(QUADRANTS))
    clock = dice.pick(QUADRANTS[quadrant])
    operation = _operation(dice, indication)
    implants = _implants(dice) if operation != "reduction" and dice.chance(0.2) else None
    return Case(
        age=age,
        indication=indication,
        # Implants degrade the recombined images of contrast-enhanced mammography.
        mri=implants is not None or dice.chance(0.5),
        has_priors=(
            indication in ("surveillance", "recall", "response")
            or diagnosis == "fibroadenoma"
            # A lesion that is new, or long stable, would not be called probably benign.
            or (diagnosis != "probably benign" and dice.chance(0.6))
        ),
        density=dice.pick("BCCCDD" if age < 55 else "ABBBCCD"),
        side=side,
        quadrant=quadrant,
        clock=clock if side == "right" else 12 - clock,
        diagnosis=diagnosis,
        size=dice.between(*LESIONS[diagnosis][1:]) if diagnosis else 0,
        operation=operation,
        years_since_operation=dice.between(2, 9),
        implants=implants,
        nodes=_nodes(dice, diagnosis),
    )


def _operation(dice: Dice, indication: Indication) -> Operation | None:
    if indication == "surveillance":
        return "lumpectomy"
    others: dict[Operation | None, int] = {None: 15, "excision": 3, "reduction": 2}
    return dice.weighted(others)


def _implants(dice: Dice) -> Implants:
    filling = dice.weighted({"silicone": 4, "saline": 1})
    # A ruptured saline implant deflates, so it is no incidental finding.
    ruptured = filling == "silicone" and dice.chance(0.25)
    return Implants(
        filling=filling,
        plane=dice.pick(("subpectoral", "retropectoral", "subglandular", "prepectoral")),
        ruptured_side=dice.pick(("left", "right")) if ruptured else None,
    )


def _nodes(dice: Dice, diagnosis: Diagnosis | None) -> Nodes:
    if diagnosis in ("likely cancer", "known cancer"):
        return "suspicious" if dice.chance(0.55) else "normal"
    harmless = diagnosis is None or LESIONS[diagnosis][0] == 2
    return "reactive" if harmless and dice.chance(0.2) else "normal"
