"""The agreement of every two coders of a team."""

from itertools import combinations

from doubleread.workflows import agreement

TEXT = "fever and dry cough"


def team(project, jsonl, size):
    """Each coder shares a document with the next, and two with the one after."""
    coders = [f"c{i:02}" for i in range(size)]
    files = [
        jsonl(
            coder,
            {
                f"d{n}": (f"{TEXT} {n}", [[0, 5, "X"], [10 + 4 * (i % 2), 19, f"Y{n % 3}"]])
                for n in (i, i + 1, i + 2)
            },
        )
        for i, coder in enumerate(coders)
    ]
    project.import_files(*files, new_coders=coders)
    return coders


def test_each_pair_has_the_figures_that_it_has_alone(project, jsonl):
    coders = team(project, jsonl, 4)[::-1]
    alone = [agreement.agreement(project.path, pair, "token") for pair in combinations(coders, 2)]
    assert [pair.documents for pair in alone] == [2, 1, 0, 2, 1, 2]
    assert agreement.pairwise(project.path, coders, "token") == alone


def test_a_large_team_lists_only_the_pairs_that_share_a_document(project, jsonl, cli):
    coders = team(project, jsonl, 31)
    pairs = agreement.pairwise(project.path, coders, "t-unit")
    assert len(pairs) == 30 + 29
    alone = agreement.agreement(project.path, ("c00", "c02"), "t-unit")
    assert pairs[1].overall == alone.overall
    assert pairs[1].concepts == {concept: alone.concepts[concept] for concept in ("X", "Y2")}
    assert "stands in for the matrix" in cli("agreement", project.path, "--all-measures").stdout
