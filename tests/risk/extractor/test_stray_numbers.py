"""A measurement's name, paired with a number that belongs to something else."""

import pytest

from doubleread.risk.extractor import Extractor
from doubleread.workflows.labelling.shipped_lexicons import shipped_lexicons

UNNAMED = "Something else is named between the measurement and this number."


@pytest.fixture(scope="module")
def rejected():
    extractor = Extractor(shipped_lexicons())
    return lambda text: {
        rejection.span.text_in(text): rejection for rejection in extractor.extract(text).rejections
    }


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("BP 152/94, HbA1c 8.1%, LDL 88, BMI 33.", "The number belongs to “BMI”."),
        ("HbA1c 8.1%, LDL 88 and BMI was 33.", "The number belongs to “BMI”."),
        ("HbA1c 8.1%, LDL 88, ferritin 33.", UNNAMED),
        ("HbA1c 8.1%, weight up, ferritin 33.", UNNAMED),
        ("HbA1c 8.1%, HDL and LDL 33 and 88.", UNNAMED),
    ],
)
def test_no_wrong_owner_is_named(rejected, text, reason):
    rejection = rejected(text)["HbA1c … 33"]
    assert (rejection.reason, rejection.stray) == (reason, True)


def test_a_measurements_own_number_is_no_stray(rejected):
    rejections = rejected("HbA1c 8.1%, LDL 88, BMI 33. Goal A1c under 7.")
    assert {words for words, rejection in rejections.items() if not rejection.stray} == {
        "LDL … 88",
        "A1c … 7",
    }
