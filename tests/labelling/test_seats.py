"""Renaming and replacing a coder loses no label, and gives none to the wrong person."""

import pytest

from doubleread import DoublereadError
from doubleread.errors import StaleError
from doubleread.workflows.labelling import assignments, pairs


@pytest.fixture
def begun(project, labelling):
    """Lee has labelled 1 to 8 of the 16. Kmi has done 1 to 6, and Review has overruled her on 1."""
    labelling.assign(["Kmi", "Lee"], time=False)
    labelling.label(range(1, 9), "positive", coder="Lee")
    labelling.label([1, 2], "negative", coder="kmi")
    labelling.label([3, 4, 5, 6], "positive", coder="Kmi")
    project.review.decide(labelling.candidates().dispute[0], take="Lee", reviewer="Max")
    return labelling


def answers(labelling):
    """Who gave which answer to which candidate."""
    return {
        (row["candidate"], row[f"coder_{side}"], row[f"answer_{side}"])
        for row in labelling.candidates().to_dict("records")
        for side in "ab"
        if row[f"answer_{side}"]
    }


@pytest.mark.parametrize("name", ["Kim", "Zoe", "KMI"])
def test_a_rename_carries_labels_and_decisions(begun, exported, name):
    before, outcome, statuses = answers(begun), exported(), list(begun.candidates().status)
    begun.rename_coder(1, "Kmi", name)
    assert answers(begun) == {(pk, who.replace("Kmi", name), said) for pk, who, said in before}
    assert set(begun.history().coder) == {name, "Lee"}
    assert (exported(), list(begun.candidates().status)) == (outcome, statuses)
    begun.label(7, "positive", coder=name)
    assert begun.progress().compared[0] == 7


def test_a_replaced_coder_keeps_her_labels_and_the_new_one_gets_the_rest(project, begun, exported):
    before, outcome, history = answers(begun), exported(), begun.history()
    assert begun.replace_coder(1, "Kmi", "Noa") == 2
    assert (answers(begun), exported()) == (before, outcome)
    assert begun.history().equals(history)
    columns = ["coder_a", "coder_b", "candidates", "labelled_a", "labelled_b", "unsettled"]
    assert begun.progress()[columns].values.tolist() == [
        ["Kmi", "Lee", 6, 6, 6, 1],
        ["Noa", "Lee", 10, 0, 2, 0],
    ]
    for refused in (
        lambda: begun.replace_coder(1, "Kmi", "Noa"),
        lambda: begun.label(1, "invalid", coder="Noa"),
        lambda: begun.label(7, "invalid", coder="Kmi"),
        lambda: begun.unassign(2),
    ):
        with pytest.raises(DoublereadError):
            refused()
    begun.label(range(7, 17), "positive", coder="Noa")
    begun.label(range(9, 17), "positive", coder="Lee")
    compared = begun.agreement().groupby("coder_a").compared.sum().to_dict()
    assert compared == {"Kmi": 6, "Noa": 10}
    assert sum(map(len, exported().values())) == 15  # all but the difference that is still open
    assert not project.check()


def test_new_matches_go_to_the_new_coder(project, begun, lexicon_file):
    begun.replace_coder(1, "Kmi", "Noa")
    seen = pairs.assignments_of(project.path)[2].basis
    begun.add_lexicons(lexicon_file("concept,term\nDRUG,aspirin\nDRUG,took\n"))
    assert pairs.outdated(project.path) == [2]
    with pytest.raises(DoublereadError, match="was replaced"):
        begun.update(1)
    assert assignments.update(project.path, 2, seen) == (4, 0)
    with pytest.raises(StaleError):
        assignments.update(project.path, 2, seen)


def test_a_coder_who_has_not_begun_is_replaced_in_place(project, labelling, cli):
    labelling.assign(["Kmi", "Lee"], time=False)
    labelling.label(1, "positive", coder="Lee")
    assert "takes the place" in cli("candidates", "replace", project.path, "1", "Kmi", "Nao").stdout
    cli("candidates", "rename", project.path, "1", "Nao", "Noa")
    columns = ["coder_a", "coder_b", "candidates", "labelled_b"]
    assert labelling.progress()[columns].values.tolist() == [["Noa", "Lee", 16, 1]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("Kim", "Noa", "are Kmi and Lee"), ("Kmi", "lee", "other coder"), ("Kmi", " ", "empty")],
)
def test_bad_names_are_refused(begun, old, new, message):
    for change in (begun.rename_coder, begun.replace_coder):
        with pytest.raises(DoublereadError, match=message):
            change(1, old, new)


def test_the_list_of_candidates_has_the_settled_answer(project, begun):
    assert list(begun.candidates().settled_answer[:7]) == ["positive", "", *["positive"] * 4, ""]
    project.review.decide(begun.candidates().dispute[1], spans=[], reviewer="Max")
    assert begun.candidates().settled_answer[1] == "left out"
