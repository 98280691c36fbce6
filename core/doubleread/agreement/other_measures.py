"""The measures beyond Cohen's κ and F1, which are there when asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from doubleread.agreement.attributes import AttributeScores, measure_attributes
from doubleread.agreement.bootstrap import Bootstrap, Resampled
from doubleread.agreement.counts import Unit
from doubleread.agreement.marked import ByConcept, Measure, Readers, in_units
from doubleread.agreement.matches import measure_extents
from doubleread.agreement.nominal import measure_nominal
from doubleread.agreement.unitizing import measure_unitizing
from doubleread.corpus.folds import patient_of
from doubleread.corpus.model import Document


@dataclass(frozen=True)
class GroupAgreement:
    """Of two or more coders together, on the documents that any two of them read."""

    coders: tuple[str, ...]
    unit: Unit
    documents: int
    resampled: Resampled
    read_by_all: int
    fleiss: ByConcept
    alpha: ByConcept
    unitizing: ByConcept


@dataclass(frozen=True)
class Matches:
    coders: tuple[str, str]
    documents: int
    resampled: Resampled
    exact: Measure  # mention F1 without the concept
    overlap: Measure
    attributes: dict[str, AttributeScores]  # of spans with the same extent
    overlap_attributes: dict[str, AttributeScores]


def measure_group(
    coders: Sequence[str], documents: Iterable[tuple[Document, Readers]], unit: Unit = "t-unit"
) -> GroupAgreement:
    marked, patients = [], []
    for document, readers in documents:
        if len(readers) > 1:
            marked.append(in_units(document.text, readers, unit))
            patients.append(patient_of(document.fields))
    bootstrap = Bootstrap(patients)
    concepts = sorted({concept for document in marked for concept in document.stretches})
    fleiss, alpha = measure_nominal(marked, concepts, bootstrap)
    return GroupAgreement(
        coders=tuple(coders),
        unit=unit,
        documents=len(marked),
        resampled=bootstrap.resampled,
        read_by_all=sum(len(document.readers) == len(coders) for document in marked),
        fleiss=fleiss,
        alpha=alpha,
        unitizing=measure_unitizing(marked, concepts, bootstrap),
    )


def measure_matches(
    coders: tuple[str, str], documents: Sequence[tuple[Document, Readers]]
) -> Matches:
    """Of documents that both read."""
    pairs = [(readers[coders[0]], readers[coders[1]]) for _, readers in documents]
    bootstrap = Bootstrap([patient_of(document.fields) for document, _ in documents])
    extents, attributes = measure_extents(pairs, bootstrap), measure_attributes(pairs, bootstrap)
    return Matches(coders, len(pairs), bootstrap.resampled, *extents, *attributes)
