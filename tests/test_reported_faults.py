"""Faults that users reported in other tools, each as its smallest input and the right answer."""

import pandas as pd
import pytest

from doubleread.workflows.compare import documents


def letters(labels):
    spans = [[2 * i, 2 * i + 1, label] for i, label in enumerate(labels.split()) if label != "O"]
    return {"d": ("a b c d e f g h i j", spans)}


def stored(project, coder="ana"):
    view = documents.view_document(project.path, [coder], "d")
    return view.document.text, view.readings[coder].spans


@pytest.fixture
def brat(tmp_path):
    def write(coder, text, annotations):
        folder = tmp_path / coder
        folder.mkdir()
        (folder / "d.txt").write_bytes(text.encode())
        (folder / "d.ann").write_bytes(annotations.encode())
        return folder

    return write


def test_unmatched_spans_count_against_kappa(project, jsonl):
    ana, ben = letters("P D P D O O O O O O"), letters("P D O O P D O O O O")
    project.import_files(jsonl("ana", ana), jsonl("ben", ben))
    assert project.agreement(unit="token").kappa[0] == pytest.approx(0.375)
    assert project.agreement().kappa[0] == pytest.approx(0.441176, abs=1e-6)
    assert project.agreement().exact_f1[0] == 0.5


def test_coders_who_finished_different_documents_get_no_score(jsonl, cli):
    ana = jsonl("ana", {"one": ("Foo bar", [[0, 3, "X"]])})
    ben = jsonl("ben", {"two": ("The test", [[0, 3, "X"]])})
    result = cli("agreement", ana, ben, "--json")
    assert (result["documents"], result["kappa"], result["f1"]) == (0, None, None)
    assert result["single_coded"] == {"ana": 1, "ben": 1}
    assert "no document in common" in result["undefined_because"]


def test_coders_who_marked_nothing_neither_vanish_nor_agree(project, jsonl):
    for coder, spans in (("ana", [[0, 1, "X"]]), ("ben", []), ("cy", [])):
        project.import_files(jsonl(coder, {"d": ("a bcdefghijklmnopqrs", spans)}))
    assert list(project.info().layer) == ["ana", "ben", "cy"]
    assert project.agreement(["ana", "ben"]).kappa[0] == 0
    assert pd.isna(project.agreement(["ben", "cy"]).kappa[0])
    (options,) = project.disputes(["ana", "ben", "cy"]).options
    assert options == {"ana": [{"start": 0, "end": 1, "concept": "X"}], "ben": [], "cy": []}


def test_an_unused_concept_is_undefined_and_inflates_nothing(project, brat):
    ana = brat("ana", "fever and cough", "T1\tSYMPTOM 0 5\tfever\nT2\tSYMPTOM 10 15\tcough\n")
    (ana / "annotation.conf").write_text("[entities]\nSYMPTOM\nDRUG\n")
    project.import_files(ana, brat("ben", "fever and cough", "T1\tSYMPTOM 0 5\tfever\n"))
    overall, drug, symptom = project.agreement().itertuples()
    assert pd.isna(drug.kappa)
    assert "neither coder marked any" in drug.undefined_because
    # Of 5 t-units, 4 agree; chance is 2/5 × 1/5 + 3/5 × 4/5 = 14/25.
    assert overall.kappa == symptom.kappa == pytest.approx((20 - 14) / (25 - 14))


@pytest.mark.parametrize("order", [1, -1])
def test_one_span_is_matched_once_in_either_order(project, jsonl, order):
    project.import_files(
        jsonl("ana", {"d": ("a b c d e", [[0, 7, "X"]])}),
        jsonl("ben", {"d": ("a b c d e", [[0, 3, "X"], [0, 7, "X"]][::order])}),
    )
    overall = project.agreement().iloc[0]
    assert (overall.exact_matches, overall.overlap_matches, overall.mentions_b) == (1, 1, 2)
    assert overall.exact_f1 == overall.overlap_f1 == 2 / 3


@pytest.mark.parametrize(("start", "repaired"), [(3, True), (2, False)])
def test_offsets_after_an_emoji(project, brat, start, repaired):
    layers = project.import_files(brat("ana", "😀 fever", f"T1\tX {start} {start + 5}\tfever\n"))
    assert stored(project)[1][0].fragments == ((2, 7),)
    assert any("UTF-16" in notice for notice in layers.attrs["notices"]) == repaired


def test_a_trailing_space_is_no_disagreement(project, jsonl):
    for coder, end in (("ana", 6), ("ben", 5)):
        project.import_files(jsonl(coder, {"d": ("fever today", [[0, end, "X"]])}))
    assert stored(project)[1][0].fragments == ((0, 5),)
    assert project.disputes().empty
    assert (project.agreement().both[0], project.agreement().neither[0]) == (1, 2)


def test_a_quote_that_lost_a_double_space_moves_nothing(project, brat):
    project.import_files(brat("ana", "BP  high", "T1\tX 0 8\tBP high\n"))
    assert stored(project)[1][0].fragments == ((0, 8),)


def test_neighbouring_spans_are_not_fused(project, jsonl):
    project.import_files(
        jsonl("ana", {"d": ("fever cough", [[0, 5, "X"], [6, 11, "X"]])}),
        jsonl("ben", {"d": ("fever cough", [[0, 11, "X"]])}),
    )
    assert project.agreement().exact_f1[0] == 0
    assert project.agreement(unit="token").f1[0] == 1
    assert list(project.disputes().kind) == ["split-merge"]


def test_a_discontinuous_span_leaves_its_gap_out(project, brat):
    line = "T1\tX 0 9;18 22\tleft knee pain\n"
    project.import_files(*(brat(coder, "left knee and hip pain", line) for coder in ("ana", "ben")))
    assert [span.fragments for span in stored(project)[1]] == [((0, 9), (18, 22))]
    assert (project.agreement().tokens_a[0], project.agreement().both[0]) == (3, 4)


@pytest.mark.parametrize(
    ("text", "annotations"),
    [
        ("fever today", "\ufeffT1\tX 0 5\tfever\n"),
        ("\ufefffever today", "T1\tX 0 5\tfever\n"),
        ("\ufefffever today", "T1\tX 1 6\tfever\n"),
    ],
)
def test_a_byte_order_mark_leaks_nowhere(project, brat, text, annotations):
    project.import_files(brat("ana", text, annotations))
    kept, (span,) = stored(project)
    assert (kept, span.fragments) == ("fever today", ((0, 5),))


def test_a_note_is_no_conflict_and_stays_visible(project, brat):
    line = "T1\tX 0 5\tfever\n"
    noted = brat("ana", "fever today", f"{line}#1\tAnnotatorNotes T1\tmeasured?\n")
    project.import_files(noted, brat("ben", "fever today", line))
    view = documents.view_document(project.path, ["ana", "ben"], "d")
    assert (view.disputes, view.agreed[0]["ana"].note) == ({}, "measured?")


def test_an_empty_reading_differs_from_no_reading(project, jsonl):
    marked = ("fever", [[0, 5, "X"]])
    project.import_files(jsonl("ana", {"d1": marked, "d2": marked}), jsonl("ben", {"d1": marked}))
    assert (project.agreement().documents[0], project.agreement().f1[0]) == (1, 1)
    project.import_files(jsonl("ben", {"d1": marked, "d2": ("fever", [])}))
    assert (project.agreement().documents[0], project.agreement().f1[0]) == (2, 2 / 3)


def test_different_texts_are_never_compared(tmp_path, jsonl, cli):
    ana = jsonl("ana", {"d": ("no fever", [[3, 8, "X"]])})
    ben = jsonl("ben", {"d": ("hi fever", [[3, 8, "X"]])})
    message = cli("agreement", ana, ben, exit_code=2).stderr
    assert "ben.jsonl, line 1" in message
    assert "ana.jsonl, line 1" in message
