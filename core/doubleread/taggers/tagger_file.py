"""A tagger as a file: a zip of JSON and of NumPy's plain arrays. Nothing in it is ever run."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import msgspec
import numpy as np

from doubleread.errors import DoublereadError
from doubleread.taggers.features import LANGUAGES
from doubleread.taggers.learners import LEARNERS
from doubleread.taggers.tagger import Recipe, Tagger, Training

SUFFIX = ".tagger"
# Raise this when an older file would tag differently: its tokens, features or arrays have changed.
FORMAT = 1
MOST_BYTES = 2**31  # unpacked
_KIND = "doubleread tagger"
_ABOUT, _NAMES, _TEXTS, _CHECKSUM = "tagger.json", "features.json", "texts.json", "sha256"
_ARRAY = ".npy"
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError)
MALFORMED = (ValueError, LookupError, TypeError, AttributeError)


def to_bytes(tagger: Tagger) -> bytes:
    """The same tagger always gives the same bytes."""
    about = {"recipe": asdict(tagger.recipe), "training": asdict(tagger.training)}
    members = {
        _ABOUT: json.dumps({"kind": _KIND, "format": FORMAT, **about}, indent=1).encode(),
        _NAMES: json.dumps(list(tagger.feature_names)).encode(),
        _TEXTS: json.dumps(sorted(tagger.texts)).encode(),
    }
    for name, array in tagger.weights.items():
        np.save(saved := io.BytesIO(), array, allow_pickle=False)
        members[name + _ARRAY] = saved.getvalue()
    if sum(map(len, members.values())) >= MOST_BYTES:
        raise DoublereadError("The tagger would take over 2 GB. Train it on fewer concepts.")
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, member in {**members, _CHECKSUM: _checksum(members)}.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def from_bytes(content: bytes, file: str) -> Tagger:
    """`file` is what errors call it."""
    try:
        members = _members(content)
        about = json.loads(members.get(_ABOUT, "{}"))
        if about.get("kind") != _KIND:
            raise DoublereadError(f"{file} is no tagger. Give a file that “train” has saved.")
        if about["format"] != FORMAT or about["recipe"]["learner"] not in LEARNERS:
            raise DoublereadError(
                f"{file} was saved by another version of Doubleread. Upgrade, or train it again."
            )
        if members.pop(_CHECKSUM) != _checksum(members):
            raise damaged(file)
        return _tagger(about, members)
    except (*_UNREADABLE, *MALFORMED) as error:
        raise damaged(file) from error


def damaged(file: str) -> DoublereadError:
    return DoublereadError(
        f"{file} is damaged, or was changed after it was saved. Copy it again, or train it again."
    )


def _members(content: bytes) -> dict[str, bytes]:
    """None of a file that is no zip, or that holds far more than a tagger can."""
    if not content.startswith(b"PK"):
        return {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        listed = archive.infolist()
        # Python unpacks the other methods without regard to the size that is listed.
        usual = {m.compress_type for m in listed} <= {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
        is_small = sum(member.file_size for member in listed) <= MOST_BYTES + 64
        if not (usual and is_small and _ABOUT in archive.namelist()):
            return {}
        return {m.filename: archive.open(m).read(m.file_size + 1) for m in listed}


def _checksum(members: Mapping[str, bytes]) -> bytes:
    each = [(name, hashlib.sha256(members[name]).hexdigest()) for name in sorted(members)]
    return hashlib.sha256(json.dumps(each).encode()).hexdigest().encode()


def _tagger(about: Mapping[str, Any], members: Mapping[str, bytes]) -> Tagger:
    recipe = msgspec.convert(about["recipe"], Recipe)
    if recipe.language not in LANGUAGES:
        raise ValueError("There is no such language.")
    if LEARNERS[recipe.learner].needs_vectors != isinstance(recipe.encoder, str):
        raise ValueError("The encoder does not fit the learner.")
    weights = {
        name.removesuffix(_ARRAY): np.load(io.BytesIO(member), allow_pickle=False)
        for name, member in members.items()
        if name.endswith(_ARRAY)
    }
    texts, names = (
        msgspec.convert(json.loads(members[name]), list[str]) for name in (_TEXTS, _NAMES)
    )
    training = msgspec.convert(about["training"], Training)
    return Tagger(recipe, training, frozenset(texts), names, weights)
