import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doubleread import delimited
from doubleread.formula_guard import guarded, unguarded
from doubleread.report.tables import to_csv

CELLS = st.text("'=+-@ \t\r\na1", max_size=6)


@pytest.mark.parametrize("cell", ["=1+1", "+ve", "-2+3", "@x", " =x", "\tx", "\rx", "'=x"])
def test_what_a_spreadsheet_could_run_gets_an_apostrophe(cell):
    assert guarded(cell) == "'" + cell


@pytest.mark.parametrize("cell", ["", "a=b", "'tis", -0.5, None])
def test_anything_else_is_written_as_it_is(cell):
    assert guarded(cell) == cell


@given(CELLS)
def test_reading_takes_off_just_what_writing_put_on(cell):
    assert not guarded(cell).lstrip().startswith(tuple("=+-@"))
    assert unguarded(guarded(cell)) == cell


def test_a_table_of_results_reads_back_as_it_was():
    rows = [["=a", "b", "c"], ["'=x", "-y", "'z"]]
    content = to_csv(pd.DataFrame(rows[1:], columns=rows[0])).decode()
    assert [cells for _, cells in delimited.rows(content, "a.csv", len)] == rows
