"""Fleiss' κ, Krippendorff's α, concept-free mention F1 and attributes, against outside values."""

import itertools
import random

import numpy as np
import pytest
from hypothesis import given, settings
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import accuracy_score, cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from doubleread.agreement.bootstrap import Bootstrap
from doubleread.agreement.marked import in_units
from doubleread.agreement.other_measures import measure_group, measure_matches
from doubleread.agreement.unitizing import disagreements
from doubleread.corpus.model import Document, Span
from tests.agreement.test_scores import explicit
from tests.strategies import TEXT, readings

FLEISS_1971 = """
    444444 222555 233335 555555 222444 113333 333355 113334 114444 555555
    144444 124444 222333 144444 224445 333335 111455 111112 224444 133555
    555555 244444 224555 114444 144445 222224 111155 224444 133333 555555"""


def one_word_each(rows):
    """Each item is a document of one word, and its category the concept. “.” is not read."""
    return [
        ("word", {f"c{i}": [Span(((0, 4),), c)] for i, c in enumerate(item) if c != "."})
        for item in zip(*rows, strict=True)
    ]


def group_of(documents, unit="t-unit"):
    documents = [(Document("", text), read) for text, read in documents]
    return measure_group(sorted({c for _, read in documents for c in read}), documents, unit)


def matches_of(pairs):
    read = [(Document("", ""), {"a": a, "b": b}) for a, b in pairs]
    return measure_matches(("a", "b"), read)


def value(measure):
    return measure.estimate.value


def continuum(length, *coders):
    """Each coder is {concept: [(start, length)]}."""
    spans = (
        [Span(((s, s + n),), concept) for concept, units in coder.items() for s, n in units]
        for coder in coders
    )
    return "x" * length, {f"c{i}": own for i, own in enumerate(spans)}


def test_fleiss_1971_through_the_command(jsonl, cli):
    raters = zip(*FLEISS_1971.split(), strict=True)
    files = [
        jsonl(f"c{i}", {f"d{j}": (f"word{j}", [[0, 4, c]]) for j, c in enumerate(ratings)})
        for i, ratings in enumerate(raters)
    ]
    printed = cli("agreement", *files, "--all-measures", "--json")
    kappas = {
        m["concept"]: m["value"] for m in printed["measures"] if m["measure"] == "fleiss_kappa"
    }
    assert kappas.pop(None) == 0.430245
    assert list(kappas.values()) == pytest.approx(
        [0.2448, 0.2448, 0.5200, 0.4711, 0.5661], abs=5e-5
    )
    assert len(printed["pairs"]) == 15


@pytest.mark.parametrize(
    ("rows", "alpha"),
    [
        (["123321412...", "1233224125..", ".33323422513", "12332441251."], 0.743421),
        (["1100000000", "0110010100"], 0.095238),
        (["aabbbbbccccc", "abbbbbcccccc"], 0.734104),
    ],
)
def test_krippendorff_2004_nominal(rows, alpha):
    assert value(group_of(one_word_each(rows)).alpha[None]) == pytest.approx(alpha, abs=1e-6)


def test_krippendorff_2004_unitizing():
    k = [(30, 60), (150, 50)]
    document = continuum(
        300, {"c": [(75, 70), (220, 30)], "k": k}, {"c": [(70, 80), (205, 20), (250, 20)], "k": k}
    )
    alphas = group_of([document], "character").unitizing
    assert [value(alphas[c]) for c in ("c", "k", None)] == pytest.approx(
        [0.728599, 1, 0.858665], abs=1e-6
    )
    ledger = disagreements([in_units(*document, "character")], Bootstrap([""]))
    parts = [ledger.sums((name, "c"))[0] / (2 * 300**2) for name in ("observed", "marked")]
    assert parts == pytest.approx([0.0144, 0.0532], abs=5e-5)


@pytest.mark.parametrize(
    ("length", "coders", "alpha"),
    [
        (24, [[(2, 8), (14, 6)], [(4, 4), (15, 2)]], 0.515288),
        (24, [[(0, 18)], [(0, 2), (2, 1), (3, 1), (4, 1), (5, 1), (6, 3), (9, 1)]], -1.081079),
        (
            24,
            [[(2, 6), (10, 2), (14, 4), (20, 2)], [(0, 2), (4, 4), (10, 4), (16, 2), (20, 2)]],
            0.603348,
        ),
        (
            24,
            [
                [(0, 2), (2, 8), (10, 4), (14, 6), (20, 4)],
                [(0, 4), (4, 4), (8, 7), (15, 2), (17, 7)],
            ],
            -0.206849,
        ),
        (10, [[(1, 8)], [(2, 1), (4, 1), (6, 1)]], -0.700346),
        (20, [[(0, 1)], [], []], 0),
        (20, [[], [], []], None),
    ],
)
def test_krippendorff_1995_and_dkpro_unitizing(length, coders, alpha):
    result = group_of([continuum(length, *({"X": units} for units in coders))], "character")
    assert value(result.unitizing[None]) == pytest.approx(alpha, abs=1e-6)
    assert len(result.coders) == len(coders)


def test_unitizing_alpha_can_rise_when_a_match_gets_worse():
    a = {"X": [(start, 5) for start in range(0, 100, 20)]}
    results = [group_of([continuum(100, a, {"X": [(0, n)]})], "character") for n in (5, 7)]
    assert [value(result.unitizing[None]) for result in results] == pytest.approx(
        [0.1629, 0.2327], abs=5e-5
    )


def test_documents_are_laid_end_to_end():
    halves = [continuum(12, {"X": [(2, 8)]}, {"X": [(4, 4)]})]
    halves.append(continuum(12, {"X": [(2, 6)]}, {"X": [(3, 2)]}))
    assert value(group_of(halves, "character").unitizing[None]) == pytest.approx(0.515288, abs=1e-6)


@pytest.mark.parametrize("unit", ["t-unit", "token", "character"])
@settings(max_examples=15)
@given(readings(("a", "b", "c")), readings(("a", "b", "c")), readings(("b", "d")))
def test_each_concept_against_statsmodels_and_nltk(unit, first, second, partly):
    def labels(read, concept):
        fragments = ([f for s in own if s.concept == concept for f in s.fragments] for own in read)
        return [explicit(TEXT, own, unit) for own in fragments]

    complete = group_of([(TEXT, first), (TEXT, second)], unit)
    for concept in complete.fleiss.keys() - {None}:
        table = np.hstack([labels(read.values(), concept) for read in (first, second)]).T
        wanted = fleiss_kappa(aggregate_raters(table)[0]) if 0 < table.mean() < 1 else None
        assert value(complete.fleiss[concept]) == pytest.approx(wanted)
    partial = group_of([(TEXT, first), (TEXT, partly)], unit)
    for concept in partial.alpha.keys() - {None}:
        judged = [
            (coder, (document, i), label)
            for document, read in enumerate((first, partly))
            for coder, row in zip(read, labels(read.values(), concept), strict=True)
            for i, label in enumerate(row)
        ]
        wanted = AnnotationTask(judged).alpha() if len({j[2] for j in judged}) > 1 else None
        assert value(partial.alpha[concept]) == pytest.approx(wanted)


def test_fleiss_with_two_and_three_readers_by_hand():
    """Items XXY, XX., YY.: observed (1/3 + 1 + 1) ÷ 3, and X's share (2/3 + 1 + 0) ÷ 3."""
    observed, chance = 7 / 9, (5 / 9) ** 2 + (4 / 9) ** 2
    result = group_of(one_word_each(["XXY", "XXY", "Y.."]))
    assert value(result.fleiss[None]) == pytest.approx((observed - chance) / (1 - chance))
    assert (result.documents, result.read_by_all) == (3, 1)


def test_the_semeval_2013_schemes(project, jsonl):
    """Missed, spurious, other boundary, other label, exact, both wrong, and exact again."""
    cases = [([[0, 5, "A"]], []), ([], [[0, 5, "A"]]), ([[0, 5, "A"]], [[0, 11, "A"]])]
    cases += [([[0, 5, "A"]], [[0, 5, "B"]]), ([[0, 5, "A"]], [[0, 5, "A"]])]
    cases += [([[0, 5, "A"]], [[0, 11, "B"]]), ([[0, 5, "B"]], [[0, 5, "B"]])]
    project.import_files(
        *(
            jsonl(
                coder, {f"d{i}": (f"fever cough {i}", case[side]) for i, case in enumerate(cases)}
            )
            for side, coder in enumerate(("ana", "ben"))
        )
    )
    f1 = project.measures().query("level == 'overall'").set_index("measure").value
    assert [f1.exact_f1, f1.exact_f1_any_concept, f1.overlap_f1] == pytest.approx(
        [1 / 3, 1 / 2, 1 / 2]
    )
    assert (f1.exact_f1_any_concept + f1.overlap_f1_any_concept) / 2 == pytest.approx(2 / 3)


def with_value(name, concept="X", start=0):
    return Span(((start, start + 1),), concept, (("side", name),) if name else ())


@pytest.mark.parametrize(
    ("table", "kappa"),
    [
        ([[46, 0, 0], [6, 32, 6], [0, 0, 10]], 0.801325),  # Artstein and Poesio 2008, p. 568
        ([[88, 14, 18], [10, 40, 10], [2, 6, 12]], 0.491525),  # Cohen 1960, p. 45
        ([[12, 9, 9], [9, 14, 9], [9, 9, 20]], 0.185766),
        ([[12, 18, 18], [0, 14, 18], [0, 0, 20]], 0.258242),
    ],
)
def test_attribute_kappa_of_published_tables(table, kappa):
    documents = [
        ([with_value("abc"[i])], [with_value("abc"[j])])
        for i, j in itertools.product(range(3), repeat=2)
        for _ in range(table[i][j])
    ]
    scores = matches_of(documents).attributes["side"]
    assert value(scores.kappa) == pytest.approx(kappa, abs=1e-6)
    assert value(scores.accuracy) == pytest.approx(np.trace(table) / np.sum(table))


def test_attributes_count_on_matched_spans_of_the_concepts_that_carry_them():
    values = [random.Random(seed).choices(["left", "right", ""], k=40) for seed in (1, 2)]
    documents = [
        (
            [with_value(a), with_value("", "PLAIN"), with_value("left", start=5)],
            [with_value(b), with_value("", "PLAIN")],
        )
        for a, b in zip(*values, strict=True)
    ]
    scores = matches_of(documents).attributes["side"]
    assert scores.spans == 40
    assert value(scores.accuracy) == pytest.approx(accuracy_score(*values))
    assert value(scores.kappa) == pytest.approx(cohen_kappa_score(*values))


def test_attributes_also_count_on_overlapping_spans_paired_by_the_best_fit():
    def span(start, end, side, concept="X"):
        return Span(((start, end),), concept, (("side", side),))

    a = [span(0, 5, "left"), span(10, 20, "right"), span(30, 35, "left"), span(40, 45, "left")]
    b = [span(0, 5, "left"), span(0, 4, "right"), span(9, 11, "left"), span(12, 20, "right")]
    b += [span(30, 36, "right"), span(40, 45, "left", "Y")]
    for pair in ((a, b), (b[::-1], a[::-1])):
        matches = matches_of([pair])
        alike, overlapping = matches.attributes["side"], matches.overlap_attributes["side"]
        assert (alike.spans, value(alike.accuracy), overlapping.spans) == (1, 1, 3)
        expected = cohen_kappa_score(["left", "right", "left"], ["left", "right", "right"])
        assert value(overlapping.kappa) == pytest.approx(expected)


def test_spans_with_one_extent_are_paired_with_the_most_alike():
    def twins(*described):
        return [Span(((0, 9),), "X", (("sign", s), ("status", t))) for s, t in described]

    ana = twins(("fever", "absent"), ("pain", "present"))
    crossed = matches_of([(ana, twins(("fever", "present"), ("pain", "absent")))]).attributes
    assert sorted(value(scores.accuracy) for scores in crossed.values()) == [0, 1]
    near = matches_of([(ana, twins(("pain", "possible"), ("fever", "absent")))]).attributes
    assert {name: value(own.accuracy) for name, own in near.items()} == {"sign": 1, "status": 0.5}
    lone = matches_of([(ana, ana[1:])]).attributes["status"]
    assert (lone.spans, value(lone.accuracy)) == (1, 1)


def test_three_coders_of_whom_no_two_read_everything(shared, cli):
    printed = cli(
        "agreement", shared / "corpora" / "infolossqa" / "brat", "--all-measures", "--json"
    )
    assert sorted(pair["documents"] for pair in printed["pairs"]) == [19, 29, 56]
    together = [m for m in printed["measures"] if len(m["coders"]) == 3]
    assert {m["documents"] for m in together} == {104}
    assert all(m["low"] < m["value"] < m["high"] for m in together)


def test_coders_with_nothing_in_common_get_no_figure(project, jsonl):
    project.import_files(*(jsonl(c, {c: (f"fever {c}", [[0, 5, "X"]])}) for c in "abc"))
    assert project.measures().value.isna().all()
