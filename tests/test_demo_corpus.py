"""The demo corpus is what its generator writes, and has the shape that docs/demo.md gives."""

import json
import re
from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from tools.mammography.corpus import FOLDER, corpus_files
from tools.mammography.habits import CODERS, CONCEPTS, HABITS, A, B
from tools.mammography.measure import Corpus, kappa, micro_f1, volume


@pytest.fixture(scope="module")
def corpus():
    return Corpus()


def all_spans(corpus):
    for coder in CODERS:
        for name, spans in corpus.spans[coder].items():
            for span in spans:
                yield corpus.texts[name], span


def overlap(a, b):
    return a.start < b.end and b.start < a.end


def test_the_committed_files_are_the_generators_output():
    assert {path.name: path.read_bytes() for path in FOLDER.iterdir()} == corpus_files()


def test_500_distinct_reports_of_which_119_are_shared(corpus):
    a, b = (set(corpus.spans[coder]) for coder in CODERS)
    assert (len(a & b), len(a - b), len(b - a)) == (119, 191, 190)
    assert len(set(corpus.texts.values())) == 500
    assert 130 <= np.mean([len(tokens) for tokens in corpus.tokens.values()]) <= 220


def test_every_record_says_it_is_synthetic_and_shared_texts_match(corpus):
    for coder in CODERS:
        for line in (FOLDER / f"{coder}.jsonl").read_bytes().splitlines():
            record = json.loads(line)
            assert record["synthetic"] is True
            assert record["text"] == corpus.texts[record["id"]]


def test_no_template_markup_is_left_in_a_text(corpus):
    assert not [text for text in corpus.texts.values() if re.search(r"[{}<>|$]|  | [,.]", text)]


def test_both_coders_use_the_nine_concepts(corpus):
    nine = {"BIR", "ITE", "IES", "TFU", "DEE", "PAE", "ECH", "DEP", "LLO"}
    assert set(json.loads((FOLDER / "concepts.json").read_bytes())) == nine
    for coder in CODERS:
        assert {s.concept for name in corpus.shared for s in corpus.spans[coder][name]} == nine


def test_fragments_lie_in_the_text_and_are_trimmed(corpus):
    for text, span in all_spans(corpus):
        assert span.end <= len(text)
        assert all(text[start:end] == text[start:end].strip() for start, end in span.fragments)


def test_spans_are_long_and_overlap_across_concepts(corpus):
    marked = [span.text_in(text) for text, span in all_spans(corpus)]
    assert 14 <= np.mean([len(re.findall(r"\w+", words)) for words in marked]) <= 20
    assert sum(". " in words for words in marked) > 500
    for coder in CODERS:
        pairs = [pair for spans in corpus.spans[coder].values() for pair in combinations(spans, 2)]
        overlapping = [(a, b) for a, b in pairs if overlap(a, b)]
        assert len(overlapping) > 100
        assert all(a.concept != b.concept for a, b in overlapping)


def test_every_kind_of_dispute_occurs(corpus):
    kinds = set()
    for name in corpus.shared:
        by_a, by_b = (corpus.spans[coder][name] for coder in CODERS)
        for b in by_b:
            rivals = [a for a in by_a if overlap(a, b)]
            alike = [a for a in rivals if a.concept == b.concept]
            if not rivals:
                kinds.add("one only")
            elif not alike:
                same_place = rivals[0].fragments == b.fragments
                kinds.add("concept" if same_place else "concept and boundary")
            elif len(alike) > 1:
                kinds.add("split")
            elif alike[0].fragments != b.fragments:
                kinds.add("boundary")
            elif alike[0].attributes != b.attributes:
                kinds.add("attribute")
    assert kinds == {
        "one only",
        "concept",
        "concept and boundary",
        "split",
        "boundary",
        "attribute",
    }
    shared = [span for name in corpus.shared for span in corpus.spans[A][name]]
    assert any(len(span.fragments) > 1 for span in shared)
    assert any(span.note for span in shared)


def explicit_units(corpus, coder):
    """One 0 or 1 for each t-unit and concept, made without the library's tokens or bit sets."""
    rows = []
    for name in corpus.shared:
        words = [word.span() for word in re.finditer(r"[A-Za-z0-9]+", corpus.texts[name])]
        for concept in CONCEPTS:
            row = np.zeros(2 * len(words) - 1, dtype=np.int8)
            spans = [span for span in corpus.spans[coder][name] if span.concept == concept]
            for start, end in (fragment for span in spans for fragment in span.fragments):
                inside = [i for i, (s, e) in enumerate(words) if s < end and start < e]
                row[2 * inside[0] : 2 * inside[-1] + 1] = 1
            rows.append(row)
    return np.concatenate(rows)


def test_kappa_is_near_074(corpus):
    independent = cohen_kappa_score(explicit_units(corpus, A), explicit_units(corpus, B))
    assert 0.73 <= independent <= 0.75
    assert kappa(corpus, CONCEPTS) == pytest.approx(independent)


def test_coder_b_marks_more_and_longer(corpus):
    mentions, tokens = np.divide(volume(corpus, B, CONCEPTS), volume(corpus, A, CONCEPTS))
    assert 1.1 <= mentions <= 1.25
    assert 1.1 <= tokens / mentions <= 1.25
    assert 1.35 <= tokens <= 1.45


@pytest.mark.parametrize("concept", CONCEPTS)
def test_the_gap_lies_in_the_concepts_with_habits(corpus, concept):
    ratio = volume(corpus, B, [concept])[1] / volume(corpus, A, [concept])[1]
    if concept in {habit.b.concept for habit in HABITS}:
        assert ratio > 1.2
    else:
        assert 0.9 < ratio < 1.1


def test_a_crf_learns_a_coder_well_but_not_perfectly(corpus):
    # One coder is enough to guard the difficulty; nine fits take about 20 seconds.
    scores = micro_f1(corpus, A, "paper")
    assert 0.75 <= scores[A] <= 0.85
    assert scores[B] < scores[A] - 0.05
