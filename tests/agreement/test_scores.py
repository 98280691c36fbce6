import itertools
import json
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from scipy import stats
from sklearn.metrics import cohen_kappa_score, f1_score

from doubleread import Project
from doubleread.agreement.batch_counts import count_documents
from doubleread.agreement.coefficients import kappa
from doubleread.agreement.counts import COLUMNS
from tests.strategies import CONCEPTS, TEXT, numbered, readings


def explicit(text, fragments, unit):
    """The yes/no labelling of each unit, written out the slow and obvious way."""
    if unit == "character":
        return [any(s <= i < e for s, e in fragments) for i in range(len(text))]
    tokens = [match.span() for match in re.finditer(r"[^\W_]+", text)]
    touched = [[s < end and e > start for start, end in tokens] for s, e in fragments]
    labels = [any(row[i] for row in touched) for i in range(len(tokens))]
    gaps = [any(row[i] and row[i + 1] for row in touched) for i in range(len(tokens) - 1)]
    return labels if unit == "token" else labels + gaps


def largest_matching(a, b):
    def meet(mention, other):
        return any(s < f and t < e for s, e in mention for t, f in other)

    small, large = sorted((a, b), key=len)
    return max(sum(map(meet, small, order)) for order in itertools.permutations(large, len(small)))


def test_kappa_of_a_published_table():
    """Artstein and Poesio 2008, p. 558: observed 0.70 and κ 0.348."""
    assert kappa(20, 10, 20, 50) == pytest.approx(0.347826, abs=1e-6)


@settings(max_examples=150)
@given(st.lists(readings(), max_size=3))
def test_counts_match_explicit_labellings(documents):
    sides = [[numbered(read[c]) for read in documents] for c in ("ana", "ben")]
    counted = count_documents(zip([TEXT] * len(documents), *sides, strict=True))
    assert counted.tokens.tolist() == [11] * len(documents)
    used = zip(counted.document.tolist(), (CONCEPTS[i] for i in counted.concept), strict=True)
    counts = dict(zip(used, counted.rows.tolist(), strict=True))
    for (i, read), concept in itertools.product(enumerate(documents), CONCEPTS):
        a, b = ({s.fragments for s in spans if s.concept == concept} for spans in read.values())
        if not a and not b:
            assert (i, concept) not in counts
            continue
        row = dict(zip(COLUMNS, counts[i, concept], strict=True))
        for unit in ("t-unit", "token", "character"):
            x, y = (np.array(explicit(TEXT, [f for m in own for f in m], unit)) for own in (a, b))
            cells = [row[f"{unit} {cell}"] for cell in ("both", "only_a", "only_b")]
            assert cells == [sum(x & y), sum(x & ~y), sum(~x & y)]
        assert (row["mentions_a"], row["mentions_b"]) == (len(a), len(b))
        assert row["exact_matches"] == len(a & b)
        assert row["overlap_matches"] == largest_matching(list(a), list(b))
        assert row["tokenless"] == sum(not any(explicit(TEXT, m, "token")) for m in (*a, *b))


@pytest.fixture
def corpus():
    random = np.random.default_rng(1)
    text = " ".join(["word"] * 30)

    def spans():
        starts = random.integers(0, 27, random.integers(0, 5))
        return [[int(5 * s), int(5 * s + random.choice([4, 9])), "XY"[s % 2]] for s in starts]

    ana = {f"d{i:02}": (text, spans()) for i in range(60)}
    ben = {
        key: (text, marked[: random.integers(5)] + spans()[:1]) for key, (_, marked) in ana.items()
    }
    return ana, ben


def labellings(documents, concept, unit="t-unit"):
    return np.array(
        [
            explicit(text, [span[:2] for span in spans if span[2] == concept], unit)
            for text, spans in documents.values()
        ]
    )


@pytest.mark.parametrize("unit", ["t-unit", "token", "character"])
def test_scores_match_scikit_learn(project, jsonl, corpus, unit):
    project.import_files(jsonl("ana", corpus[0]), jsonl("ben", corpus[1]))
    overall, *each = project.agreement(unit=unit).itertuples()
    pairs = [[labellings(coded, concept, unit).ravel() for coded in corpus] for concept in "XY"]
    for row, pair in zip([*each, overall], [*pairs, np.hstack(pairs)], strict=True):
        assert row.kappa == pytest.approx(cohen_kappa_score(*pair))
        assert row.f1 == pytest.approx(f1_score(*pair))
    assert overall.mean_kappa == pytest.approx(np.mean([cohen_kappa_score(*p) for p in pairs]))


def test_the_interval_matches_scipys_bootstrap_over_documents(project, jsonl, corpus):
    project.import_files(jsonl("ana", corpus[0]), jsonl("ben", corpus[1]))
    a, b = (labellings(coded, "X") for coded in corpus)

    def statistic(documents):
        x, y = a[documents], b[documents]
        chance = x.mean() * y.mean() + (1 - x.mean()) * (1 - y.mean())
        return ((x == y).mean() - chance) / (1 - chance)

    expected = stats.bootstrap([np.arange(60)], statistic, method="percentile", rng=0)
    row = project.agreement().iloc[1]
    assert [row.kappa_low, row.kappa_high] == pytest.approx(expected.confidence_interval, abs=0.012)


def test_swapping_reordering_and_renaming_change_no_figure(project, jsonl, corpus, tmp_path):
    project.import_files(jsonl("ana", corpus[0]), jsonl("ben", corpus[1]))
    names = {"X": "b", "Y": "a"}
    turned = [
        {
            k: (t, [[s, e, names[c]] for s, e, c in spans[::-1]])
            for k, (t, spans) in reversed(coded.items())
        }
        for coded in corpus
    ]
    other = Project.create(tmp_path / "other.doubleread")
    other.import_files(jsonl("zoe", turned[0]))
    other.import_files(jsonl("abe", turned[1]))
    first, second = project.agreement(), other.agreement().iloc[[0, 2, 1]].reset_index(drop=True)
    symmetric = [name for name in first if re.search("kappa|f1|both|neither|matches", name)]
    assert_frame_equal(first[symmetric], second[symmetric])
    assert list(first.only_a) == list(second.only_b) != list(first.only_b)
    assert list(other.agreement(["zoe", "abe"]).only_a.iloc[[0, 2, 1]]) == list(first.only_a)


def test_a_rare_concept_is_unreliable_and_its_undefined_resamples_are_counted(project, jsonl):
    documents = {f"d{i}": ("fever today", [[0, 5, "COMMON"]]) for i in range(20)}
    documents["d0"][1].append([6, 11, "RARE"])
    half = {f"d{i}": ("fever today", []) for i in range(10, 20)}
    project.import_files(jsonl("ana", documents), jsonl("ben", documents | half), keep_unsure=True)
    table = project.agreement().set_index("concept")
    assert (table.kappa_reliable["COMMON"], table.kappa_reliable["RARE"]) == (True, False)
    assert table.dropped_resamples["RARE"] == pytest.approx(2000 * 0.95**20, rel=0.1)


def test_an_interval_that_rests_on_a_few_differences_is_unreliable(project, jsonl):
    documents = {f"d{i}": ("high fever", [[0, 10, "X"]]) for i in range(200)}
    shorter = {f"d{i}": ("high fever", [[5, 10, "X"]]) for i in range(10)}
    project.import_files(jsonl("ana", documents), jsonl("ben", documents | shorter))
    overall = project.agreement().iloc[0]
    assert (overall.kappa_reliable, overall.overlap_f1_reliable) == (True, False)
    project.select(exclude="d0")
    assert not project.agreement().iloc[0].kappa_reliable


def test_a_mention_without_a_token_counts_as_a_mention_only(jsonl, cli):
    ana = jsonl("ana", {"d": ("ER + fever", [[3, 4, "X"], [5, 10, "X"]])})
    ben = jsonl("ben", {"d": ("ER + fever", [[5, 10, "X"]])})
    result = cli("agreement", ana, ben, "--json")
    assert (result["kappa"], result["exact_f1"]) == (1.0, 0.666667)
    assert "t-unit figures cannot see them" in cli("agreement", ana, ben).stdout
    assert len(cli("disputes", ana, ben, "--json")) == 1


def test_a_changed_reading_changes_the_cached_figures(project, jsonl):
    same = {name: ("fever today", [[0, 5, "X"]]) for name in ("d1", "d2")}
    project.import_files(jsonl("ana", same), jsonl("ben", same))
    assert (project.agreement().f1[0], len(project.disputes())) == (1.0, 0)
    project.import_files(jsonl("ben", {"d2": ("fever today", [])}))
    assert (project.agreement(after_correction=True).f1[0], project.agreement().f1[0]) == (2 / 3, 1)
    assert list(project.disputes().document) == ["d2"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("neurotrialner/full", "neurotrialner/expected-agreement-full.json"),
        ("neurotrialner/paper-split", "neurotrialner/expected-agreement-paper-split.json"),
        ("infolossqa/brat", "infolossqa/expected-agreement.json"),
    ],
)
def test_real_corpora_give_the_independently_computed_values(shared, cli, source, expected):
    result = cli("agreement", shared / "corpora" / source, "--json")
    wanted = json.loads((shared / "corpora" / expected).read_text())
    concepts = wanted.pop("concepts")
    assert {key: result[key] for key in wanted} == wanted
    assert result["concepts"].keys() == concepts.keys()
    for name, values in concepts.items():
        assert {key: result["concepts"][name][key] for key in values} == values
