"""Which of an export's documents go into the training, the development and the test set."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isfinite
from numbers import Integral
from os import PathLike
from pathlib import Path

from doubleread.corpus.folds import groups_to_split, patient_of
from doubleread.corpus.model import Document
from doubleread.corpus.splits import SPLIT, SPLIT_TITLES, SPLITS, draw_splits, split_of
from doubleread.errors import DoublereadError
from doubleread.formats.matching import ids_of, plain_id
from doubleread.formats.parsed import excerpt
from doubleread.formats.sources import SourceFile, source_at
from doubleread.formats.split_table import SPLIT_NAMES, read_split_table
from doubleread.values import replace
from doubleread.wording import counted, listing

SHARES = (80.0, 10.0, 10.0)
_OR_DRAW = "or have the sets drawn by a seed (--seed 0)"


@dataclass(frozen=True)
class Splitting:
    """With nothing chosen: by the field `split` if documents have it, or else by the seed 0."""

    table: SourceFile | None = None
    field: str | None = None  # of the documents, or the table's column
    seed: int | None = None
    shares: Sequence[float] | None = None

    def __post_init__(self) -> None:
        if self.is_drawn and (self.table or self.field):
            raise DoublereadError(
                "Split by a table or field, or by a seed and shares, not by both."
            )
        if self.seed is not None and not (isinstance(self.seed, int) and self.seed >= 0):
            raise DoublereadError(f"The seed is “{self.seed}”. Give a whole number from 0 up.")
        shares = SHARES if self.shares is None else self.shares
        if len(shares) != 3 or not all(isfinite(s) and s >= 0 for s in shares) or not any(shares):
            raise DoublereadError(
                "Give three shares, for training, development and test, such as 80 10 10."
            )

    @property
    def is_drawn(self) -> bool:
        return self.seed is not None or self.shares is not None


AS_USUAL = Splitting()


def splitting_of(
    table: str | PathLike[str] | None,
    field: str | None = None,
    seed: int | None = None,
    shares: Sequence[float] | None = None,
) -> Splitting:
    """As the command line and the library give it."""
    files = source_at(Path(table)).files if table else [None]
    if len(files) != 1:
        raise DoublereadError(f"{table} is not one table. Name a CSV or .xlsx file.")
    seed = int(seed) if isinstance(seed, Integral) else seed  # it may be NumPy's
    return Splitting(files[0], field, seed, shares)


def with_splits(
    documents: Sequence[Document], splitting: Splitting
) -> tuple[list[Document], list[str]]:
    """The documents, each with its field `split`, which is empty if it is in none; and notices."""
    filled = [document for document in documents if document.text.strip()]
    field = splitting.field or SPLIT
    unmatched: list[str] = []
    if splitting.table:
        splits, unmatched = _from_table(filled, splitting.table, field)
        how = f"as {splitting.table.path.name} says"
    elif splitting.field or (not splitting.is_drawn and any(split_of(d.fields) for d in filled)):
        splits, how = _from_field(filled, field), f"by the field “{field}”"
    else:
        splits = draw_splits(
            groups_to_split(filled), splitting.shares or SHARES, splitting.seed or 0
        )
        how = f"at random, with the seed {splitting.seed or 0}"
    _refuse_parted([(d, split) for d, split in zip(filled, splits, strict=True) if split])
    by_id = {document.id: split for document, split in zip(filled, splits, strict=True)}
    sizes = Counter(splits)
    sets = listing([f"{sizes[split]:,} for {SPLIT_TITLES[split]}" for split in SPLITS])
    together = (
        "Each patient's documents are in one set, as are copies of a text."
        if any(patient_of(document.fields) for document in filled)
        else "Copies of a text are in one set. No document has the field “patient”, so one "
        "patient's notes may be in several."
    )
    notices = [f"The documents are split {how}: {sets}. {together}", *unmatched]
    return [_in_split(document, by_id.get(document.id, "")) for document in documents], notices


def _in_split(document: Document, split: str) -> Document:
    others = {name: value for name, value in document.fields.items() if name.lower() != SPLIT}
    return replace(document, fields=others | {SPLIT: split})


def _from_field(documents: Sequence[Document], field: str) -> list[str]:
    splits = [split_of(document.fields, field) for document in documents]
    if not any(splits):
        raise DoublereadError(
            f"None of these documents has the field “{field}”. Import a table with it, {_OR_DRAW}."
        )
    for document, split in zip(documents, splits, strict=True):
        if split and split not in SPLITS:
            raise DoublereadError(
                f"The field “{field}” of {excerpt(document.id)} is {excerpt(split)}, which is no "
                f"split. {SPLIT_NAMES[:-1]}, {_OR_DRAW}."
            )
    return splits


def _from_table(
    documents: Sequence[Document], file: SourceFile, column: str
) -> tuple[list[str], list[str]]:
    table = read_split_table(file, column)
    if table.by_patient:
        known = {patient: patient for d in documents if (patient := patient_of(d.fields))}
    else:
        known = {name: document.id for name, document in ids_of(documents).items()}
    meant, strangers = _speller(known), []
    splits: dict[str, str] = {}
    for name, split in table.splits.items():
        if (key := meant(name)) is None:
            strangers.append(name)
        elif splits.setdefault(key, split) != split:
            raise DoublereadError(
                f"{file.path} puts {excerpt(key)} in {splits[key]} and in {split}. Keep one row."
            )
    kind = "patient" if table.by_patient else "document"
    if not splits:
        raise DoublereadError(
            f"{file.path} names no {kind} that this layer has read. Check the table and the layer."
        )
    keys = (patient_of(d.fields) if table.by_patient else d.id for d in documents)
    unmatched = [
        f"The table names {counted(len(strangers), kind)} that the export does not have, such as "
        f"{excerpt(stranger)}."
        for stranger in strangers[:1]
    ]
    return [splits.get(key, "") for key in keys], unmatched


def _speller(known: dict[str, str]) -> Callable[[str], str | None]:
    """A spreadsheet makes 12 of 0012. That is put right where only one name can be meant."""
    uses = Counter(map(plain_id, known))
    plain = {plain_id(name): key for name, key in known.items() if uses[plain_id(name)] == 1}
    return lambda name: known.get(name) or plain.get(plain_id(name))


def _refuse_parted(placed: Sequence[tuple[Document, str]]) -> None:
    """A tagger that is tested on a patient, or a text, that it was trained on looks too good."""
    ties: dict[str, Callable[[Document], str]] = {
        "are of one patient": lambda document: patient_of(document.fields),
        "have the same text": lambda document: " ".join(document.text.split()),
    }
    for kind, tie in ties.items():
        first_with: dict[str, tuple[Document, str]] = {}
        parted = {}
        for document, split in placed:
            first, its_split = first_with.setdefault(key := tie(document), (document, split))
            if key and split != its_split:
                parted[key] = (
                    f"{excerpt(first.id)} ({its_split}) and {excerpt(document.id)} ({split})"
                )
        if parted:
            example, *more = parted.values()
            others = f" The same holds in {counted(len(more), 'more case')}." if more else ""
            raise DoublereadError(
                f"{example} {kind}, but in different sets, so a test score would be too good."
                f"{others} Put them in one set, {_OR_DRAW}."
            )
