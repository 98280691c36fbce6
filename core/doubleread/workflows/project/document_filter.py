"""The project's one document filter, which every page, run and export obeys."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from doubleread.errors import DoublereadError, StaleError
from doubleread.formats.parsed import clean_name
from doubleread.store import catalogue, connection, documents
from doubleread.store import changes as store_changes
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import figure

_VALUES_LISTED = 20


@dataclass(frozen=True)
class Selection:
    fields: dict[str, list[str]]  # a document must have one of the values of each
    without: dict[str, list[str]]  # and none of these
    excluded: list[str]
    documents: int
    selected: int

    def __str__(self) -> str:
        """Empty where all documents count."""
        parts = [f"{name} is {_either(values)}" for name, values in self.fields.items()]
        parts += [f"{name} is not {_either(values)}" for name, values in self.without.items()]
        if self.excluded:
            parts.append(f"{len(self.excluded):,} excluded")
        counts = f"{self.selected:,} of {self.documents:,} documents"
        return f"Document filter: {'; '.join(parts)}. It leaves {counts}." if parts else ""


def _either(values: Iterable[str]) -> str:
    return " or ".join(value or "(none)" for value in values)


def without_values(notice: str) -> str:
    """A filter's values may be patients' numbers. Any other notice stays as it is."""
    return re.sub(
        r"Document filter: .*\. It leaves", "A document filter leaves", notice, flags=re.S
    )


def selection(path: Path) -> Selection:
    with connection.reading(path) as db:
        total = documents.count(db)
        return Selection(*_filter(db), total, total - len(documents.hidden(db)))


def _filter(
    db: connection.Connection,
) -> tuple[dict[str, list[str]], dict[str, list[str]], list[str]]:
    kept, without = (documents.field_filter(db, s) for s in (documents.KEPT, documents.EXCLUDED))
    return kept, without, store_changes.excluded(db)


@figure(inputs.every_document)
def field_values(path: Path) -> dict[str, Counter[str]]:
    with connection.reading(path) as db:
        return store_changes.field_values(db)


def select(
    path: Path,
    fields: Mapping[str, Iterable[object]] | None = None,
    exclude: Iterable[str] = (),
    include: Iterable[str] = (),
    without: Mapping[str, Iterable[object]] | None = None,
    seen: Selection | None = None,
) -> None:
    """`fields` and `without` each replace their part of the filter, unless they are None."""
    changes = {clean_name(str(document)): False for document in include}
    changes |= {clean_name(str(document)): True for document in exclude}
    with connection.writing(path) as db:
        if seen and (seen.fields, seen.without, seen.excluded) != _filter(db):
            raise StaleError("The filter has been changed meanwhile.")
        for unknown in sorted(changes.keys() - documents.pks(db, changes).keys()):
            raise DoublereadError(f"There is no document “{unknown}”. Check its id.")
        for setting, given in ((documents.KEPT, fields), (documents.EXCLUDED, without)):
            if given is None:
                continue
            known = store_changes.field_values(db)
            wanted = {name: sorted(set(map(str, values))) for name, values in given.items()}
            for name, values in wanted.items():
                _check("field", [name], known)
                _check(name, filter(None, values), known[name])
            stored = {name: values for name, values in wanted.items() if values}
            catalogue.set_setting(db, setting, json.dumps(stored))
        for excluded in (True, False):
            ids = (document for document in changes if changes[document] == excluded)
            store_changes.exclude(db, ids, excluded)
        documents.apply_filter(db)


def _check(what: str, given: Iterable[str], known: Iterable[str]) -> None:
    for unknown in sorted(set(given).difference(known)):
        listed = ", ".join(sorted(known)[:_VALUES_LISTED]) or "none"
        raise DoublereadError(f"No document has the {what} “{unknown}”. There are: {listed}.")
