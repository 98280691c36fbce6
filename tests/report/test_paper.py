"""The tables that go into a paper: the corpus by split, and all of them in LaTeX and Word."""

import json
import re
import shutil
import subprocess
from collections import Counter

import openpyxl
import pandas as pd
import pytest
from lxml import html

from doubleread import DoublereadError, Project
from doubleread.report.grids import Grid, Row
from doubleread.report.printout.html import Captioned
from doubleread.report.printout.latex import escaped, to_latex
from doubleread.workflows.project.census import census
from doubleread.workflows.project.splits import Splitting, splitting_of

ODD = r"[a]_b & 5% #1 \end{tabular} $x^2$ ~{"
TEXT = "fever and a cough"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Six notes of five tokens, of three patients. Only ana has read the last."""
    folder = tmp_path_factory.mktemp("paper")
    splits = ["Training", "train", "train", "test", "", "test"]
    marks = {"ana": [[0, 5, ODD], [12, 17, "TNF-α"]], "ben": [[0, 5, ODD]]}
    for coder, spans in marks.items():
        records = (
            {"id": f"n{i}", "text": f"{TEXT} {i}", "label": spans}
            | {"split": splits[i], "patient": f"p{i // 2}"}
            for i in range(6 if coder == "ana" else 5)
        )
        (folder / f"{coder}.jsonl").write_text("\n".join(map(json.dumps, records)))
    project = Project.create(folder / "study.doubleread")
    project.import_files(folder / "ana.jsonl", folder / "ben.jsonl")
    project.review.decide(project.disputes().id[:4], take="ana", reviewer="K_m")
    project.report(folder / "r.html", xlsx=folder / "r.xlsx", latex=folder / "r.tex")
    return project


def paper_tables(study):
    page = html.parse(str(study.path.with_name("r.html")))
    return [
        [[list(cell.itertext()) for cell in row] for row in table.iter("tr")]
        for table in page.xpath("//div[@class='paper']//table")
    ]


def test_the_corpus_by_split(study):
    rows = [["".join(cell).strip() for cell in row] for row in paper_tables(study)[0]]
    assert rows == [
        ["", "Training", "Test", "In no split", "All"],
        ["Documents", "3", "2", "1", "6"],
        ["Patients", "2", "2", "1", "3"],
        ["Tokens", "15", "10", "5", "30"],
        ["Documents read by two or more coders", "3", "1", "1", "5"],
        ["Documents in “adjudicated”", "3", "1", "0", "4"],
        ["TNF-α", "3", "1", "0", "4"],
        [ODD, "3", "1", "0", "4"],
        ["All concepts", "6", "2", "0", "8"],
    ]
    assert "of 1 patient lie in more than one" in study.path.with_name("r.html").read_text("utf-8")
    sheet = list(openpyxl.load_workbook(study.path.with_name("r.xlsx"))["corpus"].values)
    assert sheet[-1] == ("mentions", "adjudicated", None, 6, 2, 0, 8)


def test_drawn_splits_are_those_of_the_export(study, tmp_path):
    study.export(tmp_path / "sets", layer="ana", format="huggingface", seed=3, shares=[1, 1, 1])
    counted = census(study.path, ["ana"], Splitting(seed=3, shares=[1, 1, 1]))
    for stem, size in zip(("train", "validation", "test"), counted.splits.values(), strict=True):
        ids = set(pd.read_parquet(tmp_path / "sets" / f"{stem}.parquet").id)
        assert (size.documents, size.read_twice) == (len(ids), len(ids - {"n5"}))
    assert not counted.parted_patients


def test_the_workbook_never_replaces_the_table_of_splits(study, tmp_path):
    table = tmp_path / "splits.xlsx"
    pd.DataFrame({"id": ["n0", "n1"], "split": ["train", "test"]}).to_excel(table, index=False)
    with pytest.raises(DoublereadError, match="among the files that are read"):
        study.report(tmp_path / "r.html", xlsx=table, splits=table)
    assert list(pd.read_excel(table).split) == ["train", "test"]


def test_a_real_corpus_against_a_plain_count(project, neurotrialner):
    source, table = neurotrialner / "paper-split" / "sed.jsonl", neurotrialner / "splits.csv"
    project.import_files(source)
    split_of = dict(line.split(",") for line in table.read_text().split())
    tokens, mentions = Counter(), Counter()
    for record in map(json.loads, source.read_text("utf-8").splitlines()):
        tokens[split_of[record["id"]]] += len(re.findall(r"[^\W_]+", record["text"]))
        mentions[split_of[record["id"]]] += len(record["label"])
    counted = census(project.path, ["sed"], splitting_of(table)).splits
    assert {split: size.tokens for split, size in counted.items()} == tokens
    assert {split: size.mentions.total() for split, size in counted.items()} == mentions
    assert not census(project.path, ["sed"]).splits, "none is drawn unasked"


def test_latex_has_the_same_tables_and_the_methods(study):
    source = study.path.with_name("r.tex").read_text("utf-8")
    assert re.findall(r"\\label\{tab:(\w+)", source) == ["corpus", "agreement", "adjudication"]
    assert len(paper_tables(study)) == source.count(r"\end{tabular}") == 3
    assert r"TNF-$\alpha$ & 3 & 1 & 0 & 4 \\" in source
    assert r"One reviewer, K\_m, decided 4 disputes" in source
    assert "fever" not in source


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (r"\input{a}", r"\textbackslash{}input\{a\}"),
        ("^^5c 5% a--b", r"\textasciicircum{}\textasciicircum{}5c 5\% a-{}-{}b"),
        ("[1]*\n\n\x00<κ", r"{[}1]{*} \textless{}$\kappa$"),
        ("e\u0301 −0.5", "é $-$0.5"),
    ],
)
def test_words_never_become_commands(words, code):
    assert escaped(words) == code


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdfLaTeX is not installed.")
def test_pdflatex_sets_any_name_and_any_size_of_table(tmp_path):
    every = "".join(map(chr, [*range(0x460), *range(0x2010, 0x2040), 0x75C5, 0x1F600]))
    names = [ODD, "*", *(every[i : i + 8] for i in range(0, len(every), 8))]
    rows = [Row([name, *["0.5\n0.4 to 0.6 †"] * 12]) for name in names]
    table = Captioned("all", ODD, Grid([ODD] * 13, rows, [ODD]))
    (tmp_path / "r.tex").write_bytes(to_latex(ODD, [ODD], [" ".join(names)], [table]))
    command = ["pdflatex", "-halt-on-error", "-draftmode", "r.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout[-600:]
    assert b"too large" not in done.stdout


def test_a_slip_of_the_hand_overwrites_no_other_file(study, tmp_path):
    with pytest.raises(DoublereadError, match=r"not a \.tex file"):
        study.report(tmp_path / "r.html", latex=study.path.with_name("ana.jsonl"))
    assert not (tmp_path / "r.html").exists()
