"""The risk factors' concepts, grouped by how the extractor treats them."""

from collections.abc import Sequence

from doubleread.corpus.i2b2_tags import MEDICATION
from doubleread.corpus.lexicons import Lexicon
from doubleread.errors import SHOWN_PROBLEMS, DoublereadError

DIABETES, CAD = "DIABETES mention", "CAD mention"
HYPERLIPIDEMIA, HYPERTENSION = "HYPERLIPIDEMIA mention", "HYPERTENSION mention"
OBESITY = "OBESE mention"
EVENT, TEST, SYMPTOM = "CAD event", "CAD test", "CAD symptom"
A1C, GLUCOSE = "DIABETES A1C", "DIABETES glucose"
CHOLESTEROL, LDL = "HYPERLIPIDEMIA high chol.", "HYPERLIPIDEMIA high LDL"
PRESSURE, BMI, WAIST = "HYPERTENSION high bp", "OBESE BMI", "OBESE waist circum."

DISEASES = (DIABETES, CAD, HYPERLIPIDEMIA, HYPERTENSION, OBESITY)  # always get all three times
MEASUREMENTS = (A1C, GLUCOSE, CHOLESTEROL, LDL, PRESSURE, BMI, WAIST)
ONE_TIME = (*MEASUREMENTS, EVENT, TEST, SYMPTOM)
TIMED = (*ONE_TIME, MEDICATION)


def refuse(faults: Sequence[str]) -> None:
    """Raises an error that lists them, if there are any."""
    if faults:
        more = len(faults) - SHOWN_PROBLEMS
        rest = [f"… and {more:,} more."] if more > 0 else []
        raise DoublereadError("\n".join([*faults[:SHOWN_PROBLEMS], *rest]))


def faults(lexicon: Lexicon) -> list[str]:
    """What keeps the extractor from using a lexicon, each with its remedy."""
    if lexicon.concept in MEASUREMENTS and not lexicon.measurement:
        return [
            f"The lexicon {lexicon.concept} has no “value” row, but is a measurement. Add that row "
            "to its file, or choose a value under “A measurement” in its editor."
        ]
    return [
        f"The drug “{term.text}” has no class. In the lexicon {MEDICATION}, give it an attribute "
        "such as type1=statin, or remove it."
        for term in lexicon.terms
        if lexicon.concept == MEDICATION and term.role == "base"
        if "type1" not in dict(term.attributes)
    ]
