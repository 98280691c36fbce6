import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doubleread.corpus.model import Span
from doubleread.corpus.tokens import token_edges, tokenize
from doubleread.taggers.tags import count_errors, fragments_of, tags_of


def words(text):
    tokens = tokenize(text)
    return [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]


def tags(text, *fragments):
    tokens = tokenize(text)
    return "".join("OBI"[tag] for tag in tags_of(tokens.covered(fragments), len(tokens)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("BI-RADS 4a, 3.5cm_x", ["BI", "RADS", "4a", "3", "5cm", "x"]),
        ("perche\u0301 β2 m²", ["perche\u0301", "β2", "m²"]),
        ("发烧CT検査です", ["发", "烧", "CT", "検", "査", "で", "す"]),
        ("ไข้สูง", ["ไ", "ข้", "สู", "ง"]),
        ("حُمّى شديدة", ["حُمّى", "شديدة"]),
        ("두통 있음", ["두통", "있음"]),
        ("😀 + %。", []),
    ],
)
def test_tokens(text, expected):
    assert words(text) == expected


@given(st.text(st.characters(max_codepoint=127)))
def test_the_shortcut_for_ascii_follows_the_general_rule(text):
    assert words(text) == words(f"{text} é")[:-1]


@given(st.text(st.sampled_from("ab1 .\n\u0301\u0e49ไ发ー\u02bc😀\ud800") | st.characters()))
def test_the_way_for_a_whole_corpus_follows_the_general_rule(text):
    tokens = tokenize(text)
    assert [edges.tolist() for edges in token_edges(text)] == [tokens.starts, tokens.ends]


def test_a_fragment_covers_every_token_that_it_touches():
    assert tags("dry cough today", (2, 5)) == "BIO"
    assert tags("dry cough today", (3, 4)) == "OOO"


def test_two_spans_differ_from_one_over_the_same_words():
    assert tags("fever cough", (0, 5), (6, 11)) == "BB"
    assert tags("fever cough", (0, 11)) == "BI"


def test_overlapping_spans_are_united():
    assert tags("a b c d", (0, 3), (2, 5)) == "BIIO"


def test_in_a_prediction_i_after_o_opens_a_mention():
    predicted = np.array([0, 2, 2, 1], np.int8)
    assert fragments_of(predicted, tokenize("a b c d")) == [(2, 5), (6, 7)]
    # Truth B I I I has 7 t-units, of which b, the gap b-c, c and d are found.
    truth = np.array([1, 2, 2, 2], np.int8)
    assert count_errors(truth, predicted, np.array([0, 4])).tolist() == [[4, 0, 3]]


def test_no_separator_joins_two_documents():
    truth, predicted = np.array([1, 1], np.int8), np.array([1, 2], np.int8)
    counts = count_errors(truth, predicted, np.array([0, 1, 1, 2]))
    assert counts.tolist() == [[1, 0, 0], [0, 0, 0], [1, 0, 0]]


@pytest.mark.parametrize("fragments", [(), ((5, 5),), ((7, 3),), ((-1, 3),), ((4, 8), (0, 5))])
def test_a_span_refuses_impossible_fragments(fragments):
    with pytest.raises(ValueError, match=r"(?i)fragment"):
        Span(fragments, "DRUG")
