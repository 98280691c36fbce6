"""Which documents belong together, and folds that never part them.

One patient's notes repeat each other. A model that is tested on a patient whom it was trained on
looks too good, and an interval that counts each of the notes as fresh evidence is too narrow.
"""

import hashlib
from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from doubleread.corpus.model import Document

Groups = NDArray[np.int64]  # a number for each document; equal numbers belong together


def patient_of(fields: Mapping[str, str]) -> str:
    """The field `patient`, whose name may be in any case. Empty where there is none."""
    return next((value.strip() for name, value in fields.items() if name.lower() == "patient"), "")


def groups_of(patients: Iterable[str], texts: Iterable[str] = ()) -> Groups:
    """Each document's group, numbered from 0 in the order in which the groups first appear.

    A patient's documents are one group, and a document without a patient stands alone. These are
    the units to resample. For a split, also give the texts: those that are identical but for white
    space then share a group, and so do their patients.
    """
    numbers: dict[Hashable, int] = {}
    own = [numbers.setdefault(patient or i, len(numbers)) for i, patient in enumerate(patients)]
    leaders = list(range(len(numbers)))

    def leader(group: int) -> int:
        while leaders[group] != group:
            leaders[group] = leaders[leaders[group]]  # keeps the way short for the next
            group = leaders[group]
        return group

    first_with: dict[str, int] = {}
    for group, text in zip(own, texts, strict=False):
        first = first_with.setdefault(" ".join(text.split()), group)
        earlier, later = sorted([leader(first), leader(group)])
        leaders[later] = earlier
    return np.unique(list(map(leader, range(len(leaders)))), return_inverse=True)[1][own]


def groups_to_split(documents: Sequence[Document]) -> Groups:
    return groups_of((patient_of(d.fields) for d in documents), (d.text for d in documents))


def deal(groups: Groups, folds: int, seed: int) -> NDArray[np.int64]:
    """Each document's fold. The groups are shuffled and dealt in turn, as cards are."""
    distinct, positions = np.unique(groups, return_inverse=True)
    return (np.random.default_rng([seed, 0]).permutation(len(distinct)) % folds)[positions]


def deal_by_content(patients: Sequence[str], texts: Sequence[str], folds: int) -> list[int]:
    """Each document's fold, for models that are trained again as a project grows.

    A group's fold follows from its own texts, so no other import moves it. The price is that the
    folds are only roughly equal, and that no seed gives other ones. Case plays no part here.
    """
    groups = groups_of(patients, (text.lower() for text in texts)).tolist()
    least = dict(sorted(zip(groups, map(digest_of, texts), strict=True), reverse=True))
    return [least[group] % folds for group in groups]


def digest_of(text: str) -> int:
    """The same for texts that differ only in case and spacing."""
    plain = " ".join(text.lower().split()).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(plain, digest_size=7).digest())
