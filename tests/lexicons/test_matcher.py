import pytest

from doubleread.corpus.i2b2_tags import DRUG_CLASSES, INDICATORS
from doubleread.corpus.lexicons import Lexicon, Measurement, Term
from doubleread.lexicons.matcher import Matcher, numbers_in, term_key


def matched(text, *terms, measurement=None, **options):
    terms = tuple(Term(term) if isinstance(term, str) else term for term in terms)
    matcher = Matcher([Lexicon("X", terms, measurement)], **options)
    return [span.text_in(text) for span in matcher.candidates(text)]


@pytest.mark.parametrize(
    ("term", "text", "expected"),
    [
        ("non-smoker", "Non smoker, NONSMOKER, non–smoker", "Non smoker|NONSMOKER|non–smoker"),
        ("prediabetes", "pre-diabetes, pre diabetes", "pre-diabetes"),
        ("DM2", "DM 2, dm-2, DM22, DM 2.5", "DM 2|dm-2"),
        ("ASA", "as a rule, nasal, ASA3, (ASA)", "ASA"),
        ("aspirin", "aspirin81mg, aspirins", "aspirin"),
        ("heart attack", "heart\r\n attack; heart\n\nattack; heart\n- attack", "heart\r\n attack"),
        ("a/b", "a-b, a / b, a b, a\nb", "a-b|a / b"),
        ("HER2-", "HER2+ or HER2- or HER2", "HER2-"),
        ("HER2+", "HER2+ or HER2-", "HER2+"),
        ("type 1 2", "type 12, type 1-2", "type 1-2"),
        ("Crohn's", "Crohn’s", "Crohn’s"),
        ("Fußgeschwür", "İİ FUSSGESCHWÜR, Fußgeschwu\u0308r", "FUSSGESCHWÜR|Fußgeschwu\u0308r"),
        ("диабет", "😀 Диабет, диабета", "Диабет"),
        ("糖尿病", "患者有2型糖尿病史", "糖尿病"),
        ("(.*)", "anything (.*)", "(.*)"),
    ],
)
def test_spelling_may_vary_but_words_stay_whole(term, text, expected):
    assert matched(text, term) == expected.split("|")


DIABETES = (
    "diabetes",
    "diabetes mellitus",
    Term("type 2", "pre-modifier"),
    Term("adult onset", "pre-modifier"),
    Term("type II", "post-modifier"),
    Term("type 2", "post-modifier"),
    Term("2", "post-modifier"),
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no type 2 diabetes", ["type 2 diabetes"]),
        ("adult-onset type 2 diabetes mellitus.", ["adult-onset type 2 diabetes mellitus"]),
        ("diabetes mellitus, type II", ["diabetes mellitus, type II"]),
        ("1. diabetes\n2. asthma; diabetes, 2 years", ["diabetes", "diabetes"]),
        ("diabetes, type 2 diabetes", ["diabetes", "type 2 diabetes"]),
        ("Herpes: type 2\nDiabetes", ["Diabetes"]),
        ("type 2 alone", []),
    ],
)
def test_a_match_takes_its_widest_span(text, expected):
    assert matched(text, *DIABETES) == expected


def test_a_match_names_its_base_term_and_takes_a_modifiers_attribute():
    base = Term("smoker", attributes=(("kind", "habit"), ("status", "current")))
    former = Term("former", "pre-modifier", (("status", "past"),))
    (match,) = Matcher([Lexicon("X", (base, former))]).matches("A former smoker")
    assert (match.term, match.span.fragments) == (base, ((2, 15),))
    assert match.span.attributes == (("kind", "habit"), ("status", "past"))


def test_low_precision_terms_can_be_left_out():
    terms = Term("chest", low_precision=True), "chest pain"
    assert matched("chest, chest pain", *terms) == ["chest", "chest pain"]
    assert matched("chest, chest pain", *terms, low_precision=False) == ["chest pain"]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("A1c 7.8 19 days ago", ["7.8", "19"]),
        ("A1c7,4", ["7,4"]),
        ("A1c\n\n6.50", ["6.50"]),
        ("A1c 6.501, 101, B12, on 3/4/2019 at 10:30", []),
        ("A1c a b c d 7 8", ["7"]),
        ("A1c 7, A1c 8", ["7", "8"]),
        ("A1c ordered.\n2. Asthma", []),
    ],
)
def test_a_measurement_pairs_its_term_with_each_fitting_number(text, values):
    measurement = Measurement("number", 0, 100, decimals=2, reach=4)
    assert matched(text, "A1c", measurement=measurement) == [f"A1c … {v}" for v in values]


def test_a_single_number_stands_in_only_for_a_missing_pair():
    pressure = Measurement("number/number or number", 20, 320, 0)
    text = "BP at 72 kg 140 / 90, BP 160 then 150, BP 10/25/2019"
    assert matched(text, "BP", measurement=pressure) == ["BP … 140 / 90", "BP … 160"]


@pytest.mark.parametrize(
    ("value", "numbers"),
    [("7,4", (7.4,)), ("1,200", (1200,)), ("130-150/80-95", (150, 95)), ("150 over 90", (150, 90))],
)
def test_numbers_in_a_value(value, numbers):
    assert numbers_in(value) == numbers


def test_the_shipped_lexicons_cover_the_task(lexicons):
    by_concept = {lexicon.concept: lexicon for lexicon in lexicons}
    wanted = {f"{e} {i}" for e, names in INDICATORS.items() for i in names if e != "FAMILY_HIST"}
    assert set(by_concept) == wanted | {"MEDICATION", "SMOKER", "FAMILY_HIST"}
    drugs = [term for term in by_concept["MEDICATION"].terms if term.role == "base"]
    assert {value for term in drugs for _, value in term.attributes} == set(DRUG_CLASSES)
    assert len({term_key(term.text) for term in drugs}) == len(drugs)


def test_each_shipped_term_finds_itself(lexicons):
    for lexicon in lexicons:
        matcher = Matcher([Lexicon(lexicon.concept, lexicon.terms)])
        for term in lexicon.terms:
            if term.role == "base":
                (span,) = matcher.candidates(term.text.upper())
                assert (span.fragments, span.attributes) == (
                    ((0, len(term.text)),),
                    term.attributes,
                )
