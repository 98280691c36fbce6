import io
import json
import pickle
import random
import zipfile

import numpy as np
import pytest

from doubleread import DoublereadError, Tagger
from doubleread.taggers import tagger_file
from doubleread.values import replace
from tests.formats.helpers import zipped
from tests.tagger.corpus import NEW


def members_of(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_it_is_data_that_any_program_can_read(saved):
    members = members_of(saved)
    assert "word=warfarin" in json.loads(members["features.json"])
    for name in members.keys() - {"sha256"}:
        if name.endswith(".npy"):
            assert np.load(io.BytesIO(members[name]), allow_pickle=False).dtype.kind in "if"
        else:
            assert json.loads(members[name])


def test_damage_is_refused_or_changes_nothing(saved):
    content, dice = saved.read_bytes(), random.Random(0)
    for _ in range(150):
        at = dice.choice([dice.randrange(len(content)), len(content) - dice.randrange(1, 500)])
        flipped = content[:at] + bytes([content[at] ^ 1 << dice.randrange(8)]) + content[at + 1 :]
        try:
            loaded = tagger_file.from_bytes(dice.choice([flipped, content[:at]]), "t")
        except DoublereadError:
            continue
        assert tagger_file.to_bytes(loaded) == content


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        (b'"Drug"', b'"Dose"', "damaged, or was changed"),
        (b'"format": 1', b'"format": 2', "another version"),
        (b'"crf"', b'"os"', "another version"),
        (b"doubleread tagger", b"other", "is no tagger"),
    ],
)
def test_an_edited_file_is_refused(old, new, error, saved):
    members = members_of(saved)
    members["tagger.json"] = members["tagger.json"].replace(old, new)
    with pytest.raises(DoublereadError, match=error):
        tagger_file.from_bytes(zipped(members), "t")


@pytest.mark.parametrize("content", [b"", b"{}", pickle.dumps([1]), zipped({"a.txt": b"Fever"})])
def test_another_kind_of_file_is_refused(content):
    with pytest.raises(DoublereadError, match="is no tagger"):
        tagger_file.from_bytes(content, "t")


def test_a_pickle_inside_is_never_loaded_even_with_a_fitting_checksum(saved):
    members = members_of(saved)
    np.save(pickled := io.BytesIO(), np.array([{}], object))
    del members["sha256"]
    members["rows.npy"] = pickled.getvalue()
    members["sha256"] = tagger_file._checksum(members)
    with pytest.raises(DoublereadError, match="damaged"):
        tagger_file.from_bytes(zipped(members), "t")


@pytest.mark.parametrize("change", [lambda rows: rows + 10**6, np.negative, lambda rows: rows[:3]])
def test_arrays_that_do_not_fit_together_never_reach_the_kernels(change, saved, tmp_path):
    tagger = tagger_file.from_bytes(saved.read_bytes(), "t")
    weights = tagger.weights | {"rows": change(tagger.weights["rows"])}
    (tmp_path / "t").write_bytes(tagger_file.to_bytes(replace(tagger, weights=weights)))
    with pytest.raises(DoublereadError, match="damaged"):
        Tagger(tmp_path / "t").tag(NEW)


@pytest.mark.parametrize("member", ["tagger.json", "features.json"])
def test_values_of_the_wrong_type_are_refused_even_with_a_fitting_checksum(member, saved):
    members = members_of(saved)
    del members["sha256"]
    wrong = members[member].replace(b'"documents": 30', b'"documents": "30"')
    members[member] = wrong.replace(b'"word=warfarin"', b"[]")
    members["sha256"] = tagger_file._checksum(members)
    with pytest.raises(DoublereadError, match="damaged"):
        tagger_file.from_bytes(zipped(members), "t")
