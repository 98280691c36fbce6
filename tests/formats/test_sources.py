"""Folders, zips and their limits, and offsets that count in other ways."""

import tracemalloc
import unicodedata
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from doubleread.corpus.model import Span
from doubleread.errors import SourceError
from doubleread.formats import sources, texts
from doubleread.formats.alignment import bare, differences, move_between
from doubleread.formats.tools import table_xlsx
from tests.formats.helpers import lines, marked, planned, said, workbook, zipped

BRAT = {"d.txt": "fever", "d.ann": "T1\tS 0 5\tfever\n"}
FOUND = {"d": [("fever", "S")]}


def under(folder, files=BRAT):
    return {f"{folder}/{name}": content for name, content in files.items()}


def test_litter_and_a_top_folder_change_nothing():
    litter = {"__MACOSX/top/ana/._d.ann": b"\0\5", "top/.DS_Store": b"\0", "top/README.txt": "Hi"}
    plan = planned({"x.zip": zipped(under("top/ana") | under("top/ben") | litter)})
    assert marked(plan) == {"ana": FOUND, "ben": FOUND}
    assert plan.notices == [
        f"Annotations of “{coder}”: 1 found = 1 kept + 0 left out." for coder in ("ana", "ben")
    ]


def test_folders_without_shared_documents_are_one_coders():
    files = under("ana/week1") | under("ana/week2", {"e.txt": "cough", "e.ann": ""})
    assert marked(planned(files)) == {"ana": {**FOUND, "e": []}}


def test_a_zips_paths_stay_inside_it():
    (source,) = sources.uploaded_sources([("x.zip", zipped({"../../a.txt": "", "/b.txt": ""}))])
    assert [str(file.path) for file in source.files] == ["x.zip/a.txt", "x.zip/b.txt"]


@pytest.mark.parametrize("name", ["bomb.zip", "bomb.xlsx"])
def test_what_would_swell_is_refused_without_being_unpacked(name):
    content = zipped({"a.jsonl": b" " * 30_000_000})
    tracemalloc.start()
    try:
        with pytest.raises(SourceError, match="200 times its size"):
            planned({name: content})
        assert tracemalloc.get_traced_memory()[1] < 15_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("module", "limit", "files", "message"),
    [
        (sources, "MAX_FILE_BYTES", under("ana"), "larger than"),
        (sources, "MAX_UNPACKED_BYTES", {"a.zip": zipped(BRAT)}, "Import it in parts"),
        (sources, "MAX_FILES", under("ana"), "more than 1 files"),
        (sources, "MAX_ZIP_DEPTH", {"a.zip": zipped({"b.zip": zipped(BRAT)})}, "nested"),
        (texts, "MAX_DOCUMENT_CHARACTERS", under("ana"), "more than 1 characters"),
        (texts, "MAX_DOCUMENT_CHARACTERS", {"d.txt": "fever"}, "more than 1 characters"),
        (table_xlsx, "MAX_UNPACKED_BYTES", {"a.xlsx": workbook(S=[])}, "when unpacked"),
        (table_xlsx, "MAX_ROWS", {"a.xlsx": workbook(S=[[1], [2]])}, "1 rows"),
    ],
)
def test_limits(monkeypatch, module, limit, files, message):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(SourceError, match=message):
        planned(files)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.zip": zipped(BRAT, zipfile.ZIP_BZIP2)}, "unusual way"),
        ({"a.zip": zipped(BRAT)[:-30]}, "damaged"),
        ({"a.jsonl": '{"text": ' + "[" * 100_000}, "too deep"),
        ({"a.pdf": "%PDF"}, "No annotations or texts"),
    ],
)
def test_refusals(files, message):
    with pytest.raises(SourceError, match=message):
        planned(files)


@pytest.mark.parametrize(
    ("text", "offsets", "how"),
    [
        ("😀 fever", "3 8", "UTF-16 units"),
        ("é fever", "3 8", "UTF-8 bytes"),
        ("e\u0301 fever", "2 7", "accent as one"),
        ("a\r\nb\r\nfever", "4 9", "line end as one character"),
        ("a\nb\nfever", "6 11", "line end as two characters"),
        ("\ufefffever", "0 5", "skip the byte-order mark"),
    ],
)
def test_offsets_are_repaired_by_their_quotes(text, offsets, how):
    plan = planned(under("ana", {"d.txt": text, "d.ann": f"T1\tS {offsets}\tfever"}))
    assert marked(plan) == {"ana": FOUND}
    assert how in said(plan)


def test_a_part_of_a_word_is_not_taken_for_a_shift():
    # As UTF-8 bytes, 3-8 would be the whole word.
    plan = planned({"ana.jsonl": lines({"id": "d", "text": "é fevers", "label": [[3, 8, "S"]]})})
    assert marked(plan) == {"ana": {"d": [("evers", "S")]}}


def test_spans_that_cut_many_words_are_pointed_out():
    line = {"id": "d", "text": "<b>fever and cough", "label": [[0, 5, "S"], [10, 15, "S"]]}
    assert "inside a word" in said(planned({"ana.jsonl": lines(line)}))


WORDS = st.lists(st.sampled_from(["a", "é", "한", "😀", "ab", "."]), min_size=1, max_size=8)
GAPS = st.sampled_from(["", " ", "\r\n", "\n ", "\u00a0"])


@given(WORDS, st.data())
def test_a_span_keeps_its_words_under_any_spacing_and_normal_form(words, data):
    def spelled(form):
        text, places = data.draw(GAPS), []
        for word in (unicodedata.normalize(form, word) for word in words):
            places.append(Span(((len(text), len(text) + len(word)),), "X"))
            text += word + data.draw(GAPS)
        return text, tuple(places)

    (first, here), (other, there) = spelled("NFC"), spelled("NFD")
    assert bare(first) == bare(other)
    assert tuple(map(move_between(first, other), here)) == there
    assert tuple(map(move_between(other, first), there)) == here


def test_a_diff_shows_each_change_in_its_context():
    shown = differences(
        "There is no focal mass in the left breast", "There is a focal mass in the breast"
    )
    assert shown == "“There is [no → a] focal mass in”, “mass in the [left → (nothing)] breast”"
