"""Invented patients, and what is true of them at each visit."""

from dataclasses import dataclass

from doubleread.values import replace
from tools.mammography.dice import Dice

DISEASES = {
    "DIABETES": 0.65,
    "HYPERTENSION": 0.65,
    "HYPERLIPIDEMIA": 0.55,
    "CAD": 0.4,
    "OBESE": 0.3,
}
# For each disease, the classes that treat it and how many patients take each.
TREATMENTS = {
    "DIABETES": {
        "metformin": 0.6,
        "sulfonylureas": 0.35,
        "insulin": 0.4,
        "thiazolidinedione": 0.12,
        "DPP4 inhibitors": 0.1,
    },
    "HYPERTENSION": {
        "ACE inhibitor": 0.5,
        "ARB": 0.2,
        "diuretic": 0.35,
        "calcium channel blocker": 0.3,
        "beta blocker": 0.25,
    },
    "HYPERLIPIDEMIA": {"statin": 0.8, "ezetimibe": 0.12, "fibrate": 0.12, "niacin": 0.08},
    "CAD": {"aspirin": 0.9, "beta blocker": 0.7, "thienopyridine": 0.35, "nitrate": 0.35},
}
_NAMES = {
    "metformin": "metformin 500 mg BID|Glucophage 1000 mg twice daily|metformin 850 mg with meals",
    "sulfonylureas": "glyburide 5 mg daily|glipizide 10 mg BID|Amaryl 2 mg qAM|Glucotrol 5 mg qd",
    "insulin": "Lantus 24 units qHS|NPH 18 units BID|Humalog 6 units with meals|insulin 30 units",
    "thiazolidinedione": "pioglitazone 30 mg daily|Actos 15 mg qd|Avandia 4 mg BID",
    "DPP4 inhibitors": "sitagliptin 100 mg daily|Januvia 50 mg qd",
    "ACE inhibitor": "lisinopril 20 mg daily|enalapril 10 mg BID|Zestril 10 mg qd|ramipril 5 mg qd",
    "ARB": "losartan 50 mg daily|Diovan 160 mg qd|irbesartan 150 mg daily|Cozaar 100 mg qd",
    "diuretic": "HCTZ 25 mg qd|hydrochlorothiazide 12.5 mg daily|chlorthalidone 25 mg daily",
    "calcium channel blocker": "amlodipine 5 mg daily|Norvasc 10 mg qd|diltiazem 240 mg daily",
    "beta blocker": "metoprolol 50 mg BID|atenolol 25 mg qd|Coreg 12.5 mg BID|Lopressor 25 mg BID",
    "statin": "atorvastatin 40 mg qHS|Lipitor 20 mg daily|simvastatin 20 mg qHS|Crestor 10 mg qd",
    "ezetimibe": "Zetia 10 mg daily|ezetimibe 10 mg qd",
    "fibrate": "gemfibrozil 600 mg BID|Tricor 145 mg daily|fenofibrate 160 mg qd",
    "niacin": "Niaspan 1000 mg qHS|niacin 500 mg daily",
    "aspirin": "aspirin 81 mg daily|ASA 325 mg qd|ASA 81 mg qd|Ecotrin 81 mg daily",
    "thienopyridine": "Plavix 75 mg daily|clopidogrel 75 mg qd",
    "nitrate": "Imdur 30 mg daily|nitroglycerin 0.4 mg SL prn|NTG 0.4 mg prn|Isordil 10 mg TID",
}
_COMBINATIONS = {
    ("ACE inhibitor", "diuretic"): "Zestoretic 20/12.5 daily",
    ("ARB", "diuretic"): "Hyzaar 100/25 qd",
    ("ezetimibe", "statin"): "Vytorin 10/40 qHS",
    ("metformin", "sulfonylureas"): "Glucovance 5/500 BID",
}


@dataclass(frozen=True)
class Drug:
    name: str
    dose: str
    classes: tuple[str, ...]


@dataclass(frozen=True)
class Visit:
    female: bool
    age: int
    year: int
    diseases: tuple[str, ...]
    smoking: str
    # The relative with heart disease and the age at which it began, if there is one.
    relative: tuple[str, int] | None
    allergy: Drug | None
    taking: tuple[Drug, ...] = ()
    stopped: tuple[Drug, ...] = ()  # before this visit
    stopping: Drug | None = None  # at this visit; it is still among those taken
    starting: Drug | None = None
    infarct_today: bool = False

    @property
    def words(self) -> dict[str, str]:
        """The slots that any sentence may use."""
        he, his, man = ("she", "her", "woman") if self.female else ("he", "his", "man")
        past = "|".join(str(self.year - back) for back in range(1, 9))
        return {
            "he": he,
            "his": his,
            "man": man,
            "age": str(self.age),
            "when": f"{{in {{{past}}}|{{two|three|five}} years ago|last {{spring|fall|year}}}}",
            "year": f"{{{past}}}",
            "date": f"{{1|3|4|6|9|11}}/{{2|8|14|19|27}}/{(self.year - 1) % 100:02}",
        }


def draw_visits(dice: Dice) -> list[Visit]:
    diseases = tuple(name for name, share in DISEASES.items() if dice.chance(share))
    relative = dice.pick(["father", "mother", "brother", "sister", "uncle", "grandfather"])
    allergy = drug_of(dice.pick(list(_NAMES)), dice) if dice.chance(0.4) else None
    classes = [
        name
        for disease in diseases
        for name, share in TREATMENTS.get(disease, {}).items()
        if dice.chance(share) and not (allergy and name in allergy.classes)
    ]
    visit = Visit(
        female=dice.chance(0.45),
        age=dice.between(44, 79),
        year=dice.between(2071, 2088),
        diseases=diseases,
        smoking=dice.weighted({"never": 8, "past": 6, "current": 5, "ever": 2}),
        relative=(relative, dice.between(38, 82)) if dice.chance(0.6) else None,
        allergy=allergy,
        taking=_prescribed(list(dict.fromkeys(classes)), dice),
    )
    visits = [_with_changes(visit, dice)]
    for _ in range(dice.between(2, 4)):
        visits.append(_with_changes(_later(visits[-1], dice), dice))
    return visits


def drug_of(drug_class: str, dice: Dice) -> Drug:
    name, _, dose = dice.pick(_NAMES[drug_class].split("|")).partition(" ")
    return Drug(name, dose, (drug_class,))


def untried(visit: Visit, dice: Dice) -> Drug | None:
    """A drug that would suit the patient, of a class that they have had nothing to do with."""
    known = [*visit.taking, *visit.stopped, visit.allergy, visit.starting]
    used = {name for drug in known if drug for name in drug.classes}
    suited = [
        name
        for disease in visit.diseases
        for name in TREATMENTS.get(disease, ())
        if name not in used
    ]
    return drug_of(dice.pick(suited), dice) if suited else None


def _prescribed(classes: list[str], dice: Dice) -> tuple[Drug, ...]:
    if "ACE inhibitor" in classes and "ARB" in classes:
        classes.remove("ARB")
    drugs = []
    for pair, written in _COMBINATIONS.items():
        if set(pair) <= set(classes) and dice.chance(0.35):
            classes = [name for name in classes if name not in pair]
            name, _, dose = written.partition(" ")
            drugs.append(Drug(name, dose, pair))
    return (*drugs, *(drug_of(name, dice) for name in classes))


def _with_changes(visit: Visit, dice: Dice) -> Visit:
    stopping = dice.pick(visit.taking) if visit.taking and dice.chance(0.25) else None
    starting = untried(visit, dice) if dice.chance(0.45) else None
    return replace(visit, stopping=stopping, starting=starting, infarct_today=dice.chance(0.08))


def _later(last: Visit, dice: Dice) -> Visit:
    years = dice.between(1, 3)
    new = [name for name in DISEASES if dice.chance(0.06) or (name == "CAD" and last.infarct_today)]
    taking = [drug for drug in (*last.taking, last.starting) if drug and drug != last.stopping]
    return replace(
        last,
        age=last.age + years,
        year=last.year + years,
        diseases=tuple(dict.fromkeys((*last.diseases, *new))),
        smoking="past" if last.smoking == "current" and years > 1 else last.smoking,
        taking=tuple(taking),
        stopped=(last.stopping,) if last.stopping else last.stopped,
        starting=None,
    )
