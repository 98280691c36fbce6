import json
import re

import pytest

from doubleread import DoublereadError
from doubleread.corpus.lexicons import Lexicon, Measurement, Term
from doubleread.corpus.model import Document, Span
from doubleread.lexicons import boundaries
from doubleread.lexicons.builder import extended
from doubleread.lexicons.matcher import Matcher
from doubleread.workflows.labelling import lexicons

BEFORE, DURING = ("time", "before DCT"), ("time", "during DCT")
A1C = Lexicon("A1C", (Term("A1c"),), Measurement(highest=100))
DRUGS = Lexicon(
    "DRUG",
    (
        Term("aspirin", attributes=(("type1", "aspirin"),)),
        Term("Hyzaar", attributes=(("type1", "ARB"), ("type2", "diuretic"))),
    ),
)
SMOKER = Lexicon("SMOKER", (Term("ex-smoker", attributes=(("status", "past"),)),))


def at(text, words, concept, *attributes):
    start = text.index(words)
    return Span(((start, start + len(words)),), concept, attributes)


def snapped(text, *spans):
    result = boundaries.snap(text, spans, Matcher([A1C, DRUGS, SMOKER]).candidates(text))
    snapped = [(span.text_in(text), span.attributes) for span in result.spans]
    return snapped, [reason for _, reason in result.missed]


@pytest.mark.parametrize(
    ("text", "highlight", "expected"),
    [
        ("A1c 7.8 19 days ago", "A1c 7.8 19 days", "A1c … 7.8"),
        ("A1c 6.1, now 8.2", "8.2", "A1c … 8.2"),
        ("A1c on 3/12 was 8.2", "A1c on 3/12 was 8.2", "A1c … 8.2"),
    ],
)
def test_a_measurement_snaps_to_the_value_that_was_highlighted(text, highlight, expected):
    assert snapped(text, at(text, highlight, "A1C", BEFORE)) == ([(expected, (BEFORE,))], [])


def test_what_cannot_be_snapped_has_its_reason():
    text = "A1c 7.8 on aspirin and insulin"
    statin = at(text, "aspirin", "DRUG", ("type1", "statin"))
    assert snapped(text, at(text, "A1c", "A1C"), statin, at(text, "insulin", "DRUG")) == (
        [],
        [boundaries.NO_VALUE, boundaries.OTHER_ATTRIBUTES, boundaries.NO_MATCH],
    )


def test_a_wide_highlight_goes_to_the_drug_of_its_class():
    text = "on aspirin and Hyzaar"
    as_arb = at(text, text, "DRUG", BEFORE, ("type1", "ARB"))
    as_diuretic = at(text, "Hyz", "DRUG", DURING, ("type1", "diuretic"))
    classes = ("type1", "ARB"), ("type2", "diuretic")
    assert snapped(text, as_arb, as_diuretic) == ([("Hyzaar", (BEFORE, DURING, *classes))], [])


def test_a_persons_status_overrides_the_lexicons():
    text, ever = "an ex-smoker", ("status", "ever")
    assert snapped(text, at(text, "smoker", "SMOKER", ever)) == ([("ex-smoker", (ever,))], [])


def test_building_counts_spellings_together_and_takes_a_measurements_name():
    text = "Dry cough, dry-cough, dry cough, rash, no fever; HbA1c of 7.1"
    spans = [at(text, w, "SIGN") for w in ("Dry cough", "dry-cough", "dry cough", "rash")]
    spans += [at(text, "fever", "SIGN", ("label", "invalid")), at(text, "HbA1c of 7.1", "A1C")]
    layer = [(Document("d", text), spans)]

    def terms(lexicon, *how):
        return [term.text.lower() for term in extended([lexicon], *how)[0].terms]

    assert terms(Lexicon("SIGN"), layer) == ["dry cough", "rash"]
    assert terms(Lexicon("SIGN"), layer, 2) == ["dry cough"]
    twice = [(Document("d", f"{text}, no rash"), spans)]
    assert [terms(Lexicon("SIGN"), twice, 1, share)[1:] for share in (0.5, 0.6)] == [["rash"], []]
    assert terms(A1C, layer) == ["a1c", "hba1c"]


def test_term_precision_by_hand(labelling):
    table = labelling.term_precision("ben").set_index("term")[["matches", "marked", "precision"]]
    assert table.T.to_dict("list") == {
        "aspirin": [4, 4, 1],
        "cough": [4, 0, 0],
        "fever": [8, 4, 0.5],
    }


def test_a_term_without_a_match_has_no_precision(labelling, lexicon_file):
    labelling.add_lexicons(lexicon_file("concept,term\nSIGN,rash\n"))
    assert labelling.term_precision("ana", concepts="SIGN").precision.isna().all()


def test_snapping_makes_a_derived_layer_and_leaves_the_source(
    project, labelling, exported, lexicon_file, jsonl
):
    labelling.add_lexicons(lexicon_file("concept,term\nDRUG,insulin\n"))
    missed = labelling.snap("ben")
    assert list(missed.words) == ["aspirin"] * 4
    assert set(exported("ben snapped")["d1"]) == {("Mild fever", "SIGN"), ("aspirin", "DRUG")}
    assert ("fever", "SIGN") in exported("ben")["d1"]
    labelling.snap("ben", drop_unsnapped=True)
    assert project.info().set_index("layer").loc["ben snapped"].tolist() == ["derived", 4, 4, 0, 0]
    assert set(project.agreement().coder_b) == {"ben"}
    with pytest.raises(DoublereadError, match="is taken"):
        labelling.snap("ben", name="ana")
    with pytest.raises(DoublereadError, match="itself"):
        project.import_files(jsonl("ben snapped", {"d9": ("fever", [[0, 5, "SIGN"]])}))


def test_lexicons_survive_a_download_and_the_shipped_ones_replace_no_edit(
    project, labelling, lexicon_file, tmp_path
):
    labelling.add_lexicons(lexicon_file("concept,term\nSMOKER,=vapes\n"))
    assert "MEDICATION" in (added := labelling.add_lexicons())
    assert "SMOKER" not in added
    labelling.export_lexicons(tmp_path / "all.csv")
    assert labelling.add_lexicons(tmp_path / "all.csv") == []
    assert project.info().attrs["concepts"] == ["DRUG", "SIGN"]
    with pytest.raises(DoublereadError, match="project's name"):
        labelling.export_lexicons(project.path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_a_spreadsheet_saves_it(encoding):
    content = "Concept;Term\r\nSIGN;fièvre\r\n".encode(encoding)
    read = lexicons.read_lexicons("a.csv", content, "cp1252")
    assert read == (Lexicon("SIGN", (Term("fièvre"),)),)
    with pytest.raises(DoublereadError, match="as CSV"):
        lexicons.read_lexicons("a.xlsx", b"PK\x03\x04" + content)


def test_a_real_tagset_against_a_plain_search(project, neurotrialner):
    gold = neurotrialner / "full" / "gold.jsonl"
    project.import_files(gold)
    labelling = project.labelling
    labelling.build_lexicons("gold", concepts="DRUG", min_count=2)
    table = labelling.term_precision("gold")
    table = table.set_index(table.term.str.lower())
    records = list(map(json.loads, gold.read_text("utf-8").splitlines()))
    for term in ("chemotherapy", "donepezil", "melatonin"):
        marked = [
            any(c == "DRUG" and s < hit.end() and hit.start() < e for s, e, c in record["label"])
            for record in records
            for hit in re.finditer(rf"\b{term}\b(?! (?:hydrochloride|HCl))", record["text"], re.I)
        ]
        assert (table.matches[term], table.marked[term]) == (len(marked), sum(marked)), term


def test_a_built_abbreviation_matches_only_in_capitals(project, jsonl, tmp_path):
    text = "AT at home. At night AT; MRI, mri, Mri; PLACEBO or placebo"
    marked = [at(text, words, "X").fragments[0] for words in ("AT", "MRI", "mri", "PLACEBO")]
    project.import_files(jsonl("gold", {"d": (text, [[*place, "X"] for place in marked])}))
    labelling = project.labelling
    labelling.build_lexicons("gold")
    labelling.export_lexicons(tmp_path / "built.csv")
    assert labelling.add_lexicons(tmp_path / "built.csv") == []
    matches = labelling.term_precision("gold").set_index("term").matches.to_dict()
    assert matches == {"AT": 2, "MRI": 3, "PLACEBO": 2}


def test_an_abbreviation_of_any_other_lexicon_matches_in_any_case():
    assert len(Matcher([Lexicon("X", (Term("HTN"),))]).candidates("HTN, Htn, htn")) == 3


def test_snapping_says_how_many_spans_it_joined(project, jsonl, labelling):
    project.import_files(jsonl("cy", {"d9": ("mild fever", [[0, 4, "SIGN"], [5, 10, "SIGN"]])}))
    (said,) = labelling.snap("cy").attrs["notices"]
    assert said.startswith("2 spans fit")
    assert "Joined to another on the same match: 1." in said
