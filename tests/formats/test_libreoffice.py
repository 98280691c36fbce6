"""Tables that a real spreadsheet program has opened and saved."""

import os
import shutil
import subprocess

import pytest

from doubleread.corpus.model import Document, Reading, Span
from doubleread.errors import SourceError
from doubleread.formats.registry import format_named
from tests.formats.helpers import asked, planned, workbook

TEXT = 'Gorączka; "dry" cough,\nno =rash'
READINGS = [
    (
        Document("007", TEXT, {"ward": "4"}),
        Reading(
            (
                Span(((0, 8),), "Objaw", (("side", "l"),), "ask, twice"),
                Span(((11, 14), (16, 21)), "NA"),
                Span(((26, 31),), "=Sign"),
            )
        ),
    ),
    (Document("n2", "Well."), Reading()),
]
# The separator, the quotation mark and the character set, by LibreOffice's numbers.
AS_CSV = {"commas": "44,34,76", "semicolons": "59,34,76", "tabs, UTF-16": "9,34,65535"}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    program = shutil.which("soffice")
    if not program and not os.environ.get("CI"):
        pytest.skip("LibreOffice (soffice) is not on the PATH.")
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    def save(name, content, suffix, settings=""):
        folder = tmp_path_factory.mktemp("table")
        (folder / name).write_bytes(content)
        kind = f"csv:Text - txt - csv (StarCalc):{settings}" if suffix == "csv" else suffix
        opening = ["--infilter=CSV:44,34,76,1,,0,true"] if name.endswith(".csv") else []
        command = [program, profile, "--headless", *opening, "--convert-to", kind]
        subprocess.run([*command, "--outdir", folder / "out", folder / name], check=True)
        return {f"ana.{suffix}": (folder / "out" / f"ana.{suffix}").read_bytes()}

    return save


def written(name):
    ((path, content),) = format_named(name).write("ana", READINGS).files.items()
    return path, content


def as_read(plan):
    (layer,) = plan.layers
    return [(document.id, document.text, layer.new[document.id]) for document in plan.new_documents]


WHOLE = [(document.id, document.text, reading) for document, reading in READINGS]


@pytest.mark.parametrize("way", AS_CSV)
def test_our_workbook_saved_as_csv(saved, way):
    assert as_read(planned(saved(*written("xlsx"), "csv", AS_CSV[way]))) == WHOLE


@pytest.mark.parametrize(("ours", "theirs"), [("xlsx", "xlsx"), ("csv", "xlsx"), ("csv", "csv")])
def test_our_tables_opened_and_saved(saved, ours, theirs):
    assert as_read(planned(saved(*written(ours), theirs, AS_CSV["commas"]))) == WHOLE


def test_a_code_page_is_asked_about(saved):
    files = saved(*written("xlsx"), "csv", "59,34,33")  # Windows-1250
    assert any("Gorączka" in option.label for option in asked(files).options)
    assert as_read(planned(files, encoding="cp1250")) == WHOLE


def test_an_error_names_the_row_that_the_sheet_shows(saved):
    header = ["document", "start", "end", "concept", "text"]
    rows = [
        ["Week 3"],
        [],
        header,
        ["n1", 0, 3, "S", "One\ntwo\nthree"],
        ["n2", 0, 4, None, "Pain"],
    ]
    book = workbook(Spans=rows)
    for files in ({"ana.xlsx": book}, saved("ana.xlsx", book, "csv", AS_CSV["semicolons"])):
        with pytest.raises(SourceError, match=r"row 5: The span has no concept.*document “n2”"):
            planned(files)
