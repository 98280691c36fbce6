import itertools
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from sklearn.metrics import cohen_kappa_score

from doubleread import DoublereadError
from doubleread.agreement.batch_counts import count_documents
from doubleread.agreement.counts import COLUMNS
from doubleread.agreement.scores import measure_agreement
from doubleread.corpus.model import Document, Reading
from doubleread.corpus.tokens import tokenize
from doubleread.corpus.wordings import words_in
from doubleread.diagnosis.concordance import Concordance
from doubleread.diagnosis.differences import differences_in
from doubleread.diagnosis.documents import documents_needed, drift_over, unevenness
from doubleread.diagnosis.evidence import ComparedDocument
from doubleread.diagnosis.gains import disputed_units
from doubleread.disputes import find_differences
from doubleread.report.diagnosis.documents import drift_headline
from doubleread.workflows.compare.counts import pair_counts
from tests.agreement.test_scores import explicit
from tests.diagnosis.conftest import parsed
from tests.strategies import TEXT, numbered, readings

MILD = ("a [fever:SIGN] and then mild [pain:SIGN]", "a [fever:SIGN] and then [mild pain:SIGN]")
DRUG = ("[fever:SIGN] despite [placebo:DRUG]", "[fever:SIGN] despite [placebo:CONTROL]")
MISSED = ("[fever:SIGN] with a [dry cough:SIGN] today", "[fever:SIGN] with a dry cough today")
SPLIT = ("[fever:SIGN], [chills:SIGN] since noon", "[fever, chills:SIGN] since noon")
SAME = ("she has [fever:SIGN] after [aspirin:DRUG] or [sham:CONTROL]",) * 2
LINES = [MILD] * 12 + [DRUG] * 5 + [MISSED] * 4 + [MISSED[::-1]] + [SPLIT] * 3 + [SAME] * 10


def kappa_by_sklearn(lines):
    sides, used = [[], []], {span[2] for line in lines for side in line for span in parsed(side)[1]}
    for (i, line), side, concept in itertools.product(enumerate(lines), (0, 1), used):
        text, spans = parsed(f"{line[side]} ({i})")
        sides[side] += explicit(text, [span[:2] for span in spans if span[2] == concept], "t-unit")
    return cohen_kappa_score(*sides)


def test_questions_are_found_counted_and_ranked(coded):
    questions = coded(LINES).diagnose()["questions"]
    assert questions[["sentence", "count_a", "count_b"]].to_numpy().tolist() == [
        ["Does “mild” belong at the start of a span of SIGN?", 0, 12],
        ["Should “dry cough” be marked as SIGN?", 4, 1],
        ["When is it CONTROL, and when DRUG?", 0, 5],
        ["Are neighbouring mentions of SIGN one span, or several?", 0, 3],
    ]


def test_the_gain_is_that_of_the_answer_that_the_coders_follow_more(coded):
    out, marked = "with itch today", "with [itch:SIGN] today"
    lines = [(out, marked)] * 3 + [(out, out)] * 90 + LINES
    questions = coded(lines).diagnose()["questions"]
    (itch,) = questions.query("words == 'itch'").itertuples()
    assert itch.kappa_gain_yes > questions.kappa_gain.max()  # only by marking a common word
    assert (itch.likelier, itch.kappa_gain) == ("no", itch.kappa_gain_no)
    assert questions.kappa_gain.is_monotonic_decreasing


def test_a_concept_that_a_rule_would_leave_unused_inflates_nothing(coded):
    lines = [DRUG] * 3 + [MISSED] * 2
    (gain,) = coded(lines).diagnose()["questions"].kappa_gain_no
    settled = [(DRUG[0],) * 2] * 3 + [MISSED] * 2
    assert gain == pytest.approx(kappa_by_sklearn(settled) - kappa_by_sklearn(lines))


def test_inflections_are_one_question(coded):
    lines = [(f"had [{word}:X]", f"had {word}") for word in ("Seizure", "seizures", "seizure")]
    lines += [(f"[{word}:X] failed", f"{word} failed") for word in ("organ", "organ", "organism")]
    assert coded(lines).diagnose()["questions"].sentence.tolist() == [
        "Should “Seizure” or “seizures” be marked as X?"
    ]


def test_the_same_leading_word_is_one_question_before_any_term(coded):
    terms = [("mild", "rash:X"), ("mild", "cough:X"), *[("mild to moderate", "pain:X")] * 2]
    terms.append(("mild but lasting", "itch:X"))
    lines = [(f"a [{word} {term}]", f"a {word} [{term}]") for word, term in terms]
    lines.append(("a [mild sedative:Y]", "a mild [sedative:Y]"))
    (row,) = coded(lines).diagnose()["questions"].itertuples()
    assert (row.topic, row.count_a) == ("leading", 6)
    assert (row.wordings, row.concepts) == (["mild", "mild to moderate"], ["X", "Y"])


def test_a_discontinuous_span_is_quoted_without_its_gap(project, jsonl):
    span = {"start": 0, "end": 28, "label": "X", "fragments": [[0, 9], [24, 28]]}
    texts = {f"d{i}": f"left knee and right hip pain {i}" for i in range(3)}
    project.import_files(
        jsonl("ana", {name: (text, [span]) for name, text in texts.items()}),
        jsonl("ben", {name: (text, []) for name, text in texts.items()}),
    )
    assert project.diagnose()["questions"].words.tolist() == ["left knee … pain"]


def test_a_questions_disputes_can_be_decided_in_one_go(coded):
    project = coded(LINES)
    project.review.decide(project.diagnose()["questions"].disputes[0], take="ben", reviewer="Kim")
    assert project.review.progress()["settled"] == 12


def test_causes_and_confusion(coded):
    tables = coded(LINES).diagnose()
    causes = tables["causes"].fillna({"concept": "all"}).set_index(["concept", "cause"])["count"]
    assert causes["all"].to_dict() == {"missed": 5, "boundary": 15, "concept": 5, "attribute": 0}
    assert [causes[c, "concept"] for c in ("DRUG", "CONTROL", "SIGN")] == [5, 5, 0]
    assert set(tables["confusion"].fillna("-").itertuples(index=False, name=None)) == {
        ("SIGN", "SIGN", 12 + 5 + 5 + 10 + 15, 15),
        ("DRUG", "DRUG", 10, 0),
        ("CONTROL", "CONTROL", 10, 0),
        ("DRUG", "CONTROL", 5, 5),
        ("SIGN", "-", 4, 4),
        ("-", "SIGN", 1, 1),
    }


def test_never_is_said_only_if_it_is_true(coded):
    tables = coded(LINES).diagnose()
    assert tables["boundary_words"].sentence.tolist() == [
        "ben includes a leading “mild” in SIGN 12 times; ana never does."
    ]
    habits = tables["boundaries"].query("level == 'overall'").set_index("edge").habit_of
    assert habits.dropna().to_dict() == {"leading": "ben"}
    (sentence,) = coded([*LINES, ("[MILD rash:SIGN]",) * 2]).diagnose()["boundary_words"].sentence
    assert sentence.endswith("12 times where ana leaves it out; the reverse never happens.")


def test_punctuation_at_an_edge_is_a_habit_that_kappa_cannot_see(coded):
    questions = coded([("has [fever.:SIGN]", "has [fever:SIGN].")] * 3).diagnose()["questions"]
    assert questions[["topic", "words", "kappa_gain"]].to_numpy().tolist() == [["trailing", ".", 0]]


def test_random_passages_give_no_question(coded):
    dice, lines = random.Random(0), []
    for _ in range(80):
        words = [f"w{int(dice.paretovariate(0.3)) % 3000}" for _ in range(60)]
        marked = [
            " ".join([*words[:i], f"[{' '.join(words[i : i + 12])}:X]", *words[i + 12 :]])
            for i in (dice.randrange(15), dice.randrange(30, 45))
        ]
        lines.append(dice.sample(marked, 2))
    assert coded(lines).diagnose()["questions"].empty


@given(readings())
def test_differences_account_for_every_disputed_unit_and_dispute(read):
    differing, tokens = find_differences(read), tokenize(TEXT)
    disputes = {str(i): dispute for i, dispute in enumerate(differing.disputes)}
    compared = ComparedDocument(
        Document("d", TEXT),
        {c: Reading(tuple(s)) for c, s in read.items()},
        differing.agreed,
        disputes,
    )
    differences = list(differences_in(compared, list(read), tokens))
    rows = count_documents([(TEXT, *map(numbered, read.values()))]).rows
    only = (sum(row[COLUMNS.index(f"t-unit only_{side}")] for row in rows) for side in "ab")
    lots = disputed_units(differences).items()
    assert [sum(n for lot, n in lots if lot.side == side) for side in (0, 1)] == list(only)
    assert {difference.example.dispute for difference in differences} == disputes.keys()


def test_a_phrase_is_found_within_documents_and_an_abbreviation_keeps_its_case():
    concordance = Concordance()
    for text in ("Severe AS, as before. Aortic", "stenosis; severe aortic stenosis"):
        concordance.add(Document(text, text), words_in(text))
    assert len(concordance.find(("AS",))) == len(concordance.find(("as",))) == 1
    (start,) = concordance.find(("aortic", "stenosis"))
    assert concordance.place(start, 2)[1:] == (17, 32)


def test_a_coder_who_codes_one_phrase_in_several_ways(coded):
    own = ["[Pain:SIGN] here"] * 5 + ["no pain"] * 2 + ["[pain:DISEASE]", "[chest pain:SIGN]"]
    own += ["[fever:SIGN]"] * 3
    table = coded([(line, line.replace("DISEASE", "SIGN")) for line in own]).diagnose()
    rows = table["inconsistencies"].query("coder == 'ana'")[["words", "coded_as", "count"]]
    assert [(w.lower(), way, n) for w, way, n in rows.itertuples(index=False)] == [
        ("pain", "SIGN", 5),
        ("pain", "not marked", 2),
        ("pain", "DISEASE", 1),
    ]


def test_each_group_has_the_kappa_that_the_document_filter_gives(project, neurotrialner):
    project.import_files(neurotrialner / "paper-split")
    groups = project.diagnose(by="round")["groups"].query("level == 'overall'")
    assert groups.value.tolist() == ["1", "2", "3"]
    for group in groups.itertuples():
        project.select({"round": group.value})
        filtered = project.agreement().iloc[0]
        assert (group.kappa, group.kappa_low) == (filtered.kappa, filtered.kappa_low)
    with pytest.raises(DoublereadError, match="There are: batch, round"):
        project.diagnose(by="ward")


def test_drift_is_called_where_it_is_and_seldom_where_it_is_not(coded, demo):
    project = coded([SAME] * 25 + [MISSED] * 5 + [MISSED, DRUG] * 12 + [SAME] * 6)
    counts = pair_counts(project.path, ("ana", "ben"))
    drift = drift_over(counts, "batch", ["week 10"] * 30 + ["week 9"] * 30)
    assert list(drift.groups) == ["week 9", "week 10"]
    assert unevenness(drift.scores()).lowest == "week 9"
    assert unevenness(drift.scores()).p < 0.001
    with_small = drift_over(counts, "week", ["1"] * 25 + ["2"] * 25 + ["3"] * 10)
    assert drift_headline(with_small).endswith("with spans. That leaves out 1 group.")

    counts, dice = pair_counts(demo.path, ("coder-A", "coder-B")), random.Random(0)
    shuffled = (drift_over(counts, "f", dice.choices("ab", k=119)) for _ in range(20))
    assert sum(unevenness(drift.scores()).beyond_chance for drift in shuffled) <= 3


def test_that_many_more_documents_give_about_that_width(demo):
    counts = pair_counts(demo.path, ("coder-A", "coder-B"))
    more = documents_needed(measure_agreement(counts).overall, 119, 0.015)
    grown = counts.of_documents(np.random.default_rng(0).integers(119, size=119 + more))
    kappa = measure_agreement(grown).overall.kappa
    assert kappa.high - kappa.low == pytest.approx(0.015, rel=0.12)
    with pytest.raises(DoublereadError, match="width"):
        demo.diagnose(width=0)


def test_the_worst_document_comes_first(coded):
    worst = coded([SAME, MILD, MISSED]).diagnose()["worst_documents"]
    assert worst[["document", "disputed_units"]].to_numpy().tolist() == [["d002", 3], ["d001", 2]]
    assert worst.share.tolist() == pytest.approx([0.6, 0.4])


def test_corrections_after_review_do_not_hide_a_habit(coded):
    project = coded(LINES)
    project.review.merge("prefer", coder="ben", reviewer="Kim")
    coded([(line[1],) * 2 for line in LINES])
    assert len(project.diagnose()["questions"]) == 4
    assert project.diagnose(after_correction=True)["questions"].empty


@pytest.mark.parametrize("lines", [[SAME], [("nothing here",) * 2], [("[+:X]", "+")]])
def test_the_command_copes_with_next_to_nothing(coded, cli, lines):
    path = coded(lines).path
    assert cli("diagnose", path, "--json")["questions"] == []
    assert "ana" in cli("diagnose", path).stdout


@pytest.mark.parametrize("corpus", ["neurotrialner/full", "infolossqa/brat"])
def test_real_corpora_add_up(project, shared, corpus):
    project.import_files(shared / "corpora" / corpus)
    tables, pair = project.diagnose(), project.agreement().loc[0, ["coder_a", "coder_b"]]
    disputes = project.disputes(list(pair))
    causes = tables["causes"].query("level == 'overall'").set_index("cause")["count"]
    kinds = Counter(disputes.kind)
    assert causes.missed + causes.get("overlap", 0) == kinds["one-only"]
    assert causes.boundary == kinds["boundary"] + kinds["split-merge"]
    assert causes.sum() == len(disputes)
    assert set(tables["questions"].disputes.sum()) <= set(disputes.id)
