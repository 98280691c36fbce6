import numpy as np
import pytest
from scipy import stats

from doubleread.agreement.amounts import holm, swap_test
from doubleread.report.agreement import sentences
from doubleread.workflows import agreement

TEXT = "mild dry cough and some fever today"


def import_lengths(project, jsonl, documents):
    """Ana marks "cough" and "fever"; Ben marks "mild dry cough" and "fever"."""
    for coder, start in (("ana", 9), ("ben", 0)):
        spans = [[start, 14, "COUGH"], [24, 29, "FEVER"]]
        project.import_files(jsonl(coder, {f"d{i}": (TEXT, spans) for i in range(documents)}))


def test_amounts_by_hand(project, jsonl):
    import_lengths(project, jsonl, 20)
    overall, cough, fever = project.amounts().itertuples()
    assert (cough.tokens_a, cough.tokens_b, cough.tokens_ratio) == (20, 60, 3)
    assert (overall.mentions_ratio, overall.length_a, overall.length_b) == (1, 1, 2)
    assert (overall.marks_more, cough.marks_more, fever.p) == ("ben", "ben", 1)


@pytest.mark.parametrize("pair", [("ana", "ben"), ("ben", "ana")])
def test_the_sentence_is_the_same_in_either_order(project, jsonl, pair):
    import_lengths(project, jsonl, 20)
    said = sentences.marking_headline(agreement.amounts(project.path, pair))
    assert said == "ben marks 100% more than ana, counted in tokens (95% interval 100% to 100%)."


def test_nobody_is_named_on_fewer_than_twenty_documents(project, jsonl):
    import_lengths(project, jsonl, 19)
    assert project.amounts().marks_more.isna().all()


def test_a_coder_who_marks_nothing_has_no_ratio_but_a_sentence(project, jsonl):
    for coder, spans in (("ana", []), ("ben", [[24, 29, "FEVER"]])):
        project.import_files(jsonl(coder, {f"d{i}": (TEXT, spans) for i in range(20)}))
    assert project.amounts().tokens_ratio.isna().all()
    said = sentences.marking_headline(agreement.amounts(project.path, ("ana", "ben")))
    assert said == "ben marks 20 tokens, and ana none."


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_the_swap_test_is_close_to_sampling_the_swaps():
    gaps = np.random.default_rng(0).normal(0.4, 1, 40)
    sampled = stats.permutation_test([gaps], np.sum, permutation_type="samples", rng=0).pvalue
    assert swap_test(gaps) == pytest.approx(sampled, abs=0.01)


def test_interchangeable_coders_are_rarely_told_apart():
    random = np.random.default_rng(0)
    sizes = random.geometric(0.2, (2000, 8, 25)) * random.choice([-1.0, 1.0], (2000, 8, 25))
    named = [min(holm([swap_test(gaps) for gaps in concepts])) < 0.05 for concepts in sizes]
    assert np.mean(named) <= 0.05
