"""Spans whose quotes are not quite the text at their offsets."""

import pytest

from doubleread import DoublereadError
from tests.formats.helpers import asked, lines, marked, planned, said


def quoting(text, *spans):
    """Each has a note of its own, since an exact repeat would count once."""
    listed = [
        {"start": start, "end": end, "label": "S", "quote": quote, "note": str(i)}
        for i, (start, end, quote) in enumerate(spans)
    ]
    return {"ana.jsonl": lines({"id": "d", "text": text, "label": listed})}


@pytest.mark.parametrize(
    ("words", "quote"),
    [
        ("Nausea", "nausea"),
        ("STRASSE", "Straße"),
        ("ödème", "odeme"),
        ("Übelkeit", "Uebelkeit"),
        ("oedeme", "œdème"),
        ("IL-1β", "IL-1b"),
        ("IL-1β", "IL-1beta"),
        ("5 µg", "5 ?g"),
        ("węzły", "wezly"),
        ("10–20", "10-20"),
        ("scan", "scan."),
        ("(scan)", "scan"),
        ("hypertension", "hyper"),
        ("left knee pain", "left kn…"),
    ],
)
def test_a_near_quote_keeps_its_span_and_is_counted(words, quote):
    plan = planned(quoting(f"No {words} here", *[(3, 3 + len(words), quote)] * 2))
    assert marked(plan) == {"ana": {"d": [(words, "S")] * 2}}
    assert "punctuation at an edge. (2 times: ana.jsonl, line 1)" in said(plan)


@pytest.mark.parametrize(
    ("words", "quote"),
    [
        ("rash", "cough"),
        ("cou", "cough"),
        ("hypertension", "tension"),
        ("боль", "pain"),
        ("+", "-"),
    ],
)
def test_any_other_quote_is_a_question(words, quote):
    files = quoting(f"No {words} here", (0, 2, "No"), (3, 3 + len(words), quote))
    assert f"quoted as “{quote}”, but the text there is “{words}”" in str(asked(files))
    assert marked(planned(files, keep_bad_spans=True))["ana"]["d"] == [("No", "S"), (words, "S")]
    assert marked(planned(files, skip_bad_spans=True))["ana"]["d"] == [("No", "S")]


def test_a_near_quote_proves_nothing_in_a_file_that_does_not_fit():
    files = quoting("coughing and a rash", (0, 8, "cough"), (9, 12, "fever"), (15, 19, "pain"))
    assert len(asked(files).evidence) == 3


def test_near_quotes_do_not_hide_how_the_offsets_count():
    table = "document,start,end,concept,quote,text\nd,4,8,S,fever,No Fever.\n"
    assert marked(planned({"ana.csv": table})) == {"ana": {"d": [("Fever", "S")]}}


def test_a_span_outside_its_text_cannot_be_kept():
    files = quoting("rash", (0, 4, "rash"), (2, 9, "cough"))
    assert [option.choices for option in asked(files).options] == [{"skip_bad_spans": True}]
    assert planned(files, keep_bad_spans=True).tallies[0].left_out == 1
    with pytest.raises(DoublereadError, match="both kept and skipped"):
        planned(files, keep_bad_spans=True, skip_bad_spans=True)


def test_spans_that_mostly_run_on_past_their_quotes_are_a_question():
    long, right = (0, 15, "rash"), (0, 4, "rash")
    assert len(asked(quoting("rash and nausea", *[long] * 10)).evidence) == 10
    assert planned(quoting("rash and nausea", *[long, right] * 10)).layers[0].spans == 20
