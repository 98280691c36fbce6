"""What the library's methods accept."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from os import PathLike
from pathlib import Path

from doubleread.workflows.project.splits import Splitting, table_at

File = str | PathLike[str]
Names = str | Iterable[str]


def listed(values: object) -> tuple[str, ...]:
    """One value or several, as strings."""
    if isinstance(values, Iterable) and not isinstance(values, str):
        return tuple(map(str, values))
    return (str(values),)


def splitting_of(
    table: File | None, field: str | None, seed: int | None, shares: Sequence[float] | None
) -> Splitting:
    seed = int(seed) if isinstance(seed, Integral) else seed  # it may be NumPy's
    return Splitting(table_at(Path(table)) if table else None, field, seed, shares)
