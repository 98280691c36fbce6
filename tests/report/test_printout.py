import csv
import io

import pandas as pd
import plotly.graph_objects as go
import pytest

from doubleread.report import words
from doubleread.report.agreement.figures import amounts_figure, kappa_figure
from doubleread.report.tables import to_csv
from doubleread.workflows import agreement


def test_no_cell_of_a_csv_becomes_a_formula():
    table = pd.DataFrame({"=name": ["=1+1", " @x", "-2+3", "κ"], "value": [-0.5, None, 1, 2]})
    rows = list(csv.reader(io.StringIO(to_csv(table).decode("utf-8-sig"))))
    assert [row[0] for row in rows] == ["'=name", "'=1+1", "' @x", "'-2+3", "κ"]
    assert [row[1] for row in rows[1:3]] == ["-0.5", ""]


@pytest.mark.parametrize(
    ("value", "said"), [(None, "undefined"), (-0.0001, "0.000"), (-0.25, "−0.250")]
)
def test_numbers(value, said):
    assert words.number(value) == said


def test_figures_are_valid_and_keep_names_text(project, jsonl):
    for coder, end in (("<i>ana", 5), ("ben", 11)):
        documents = {"d": ("fever today", [[0, end, "<b>X</b>"]])}
        project.import_files(jsonl("one", documents), coder=coder)
    pair = ("<i>ana", "ben")
    amounts = amounts_figure(agreement.amounts(project.path, pair))
    for figure in (kappa_figure(agreement.agreement(project.path, pair, "token")), amounts):
        assert go.Figure(figure).layout.yaxis.ticktext[0] == "&lt;b&gt;X&lt;/b&gt;"
    assert "&lt;i&gt;ana" in amounts["layout"]["xaxis"]["title"]["text"]
    assert amounts["data"][0]["x"] == [1, 1], "twice as many tokens is one step of the scale"


@pytest.mark.parametrize("measure", ["tokens", "mentions", "length"])
def test_the_amounts_chart_keeps_a_concept_that_one_coder_alone_marked(project, jsonl, measure):
    for coder, own in (("ana", "A"), ("ben", "B")):
        project.import_files(jsonl(coder, {"d": ("fever today", [[0, 5, "X"], [6, 11, own]])}))
    figure = go.Figure(amounts_figure(agreement.amounts(project.path, ("ana", "ben")), measure))
    assert figure.layout.yaxis.ticktext[:3] == ("B", "X", "A")
    sides = {trace.name: (trace.y, trace.x[0] > 0) for trace in figure.data if "Only" in trace.name}
    assert sides == {"Only ana marked any": ((2,), False), "Only ben marked any": ((0,), True)}
