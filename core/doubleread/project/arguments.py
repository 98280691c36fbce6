"""What the library's methods accept."""

from collections.abc import Iterable
from os import PathLike

File = str | PathLike[str]
Names = str | Iterable[str]


def listed(values: object) -> tuple[str, ...]:
    """One value or several, as strings."""
    if isinstance(values, Iterable) and not isinstance(values, str):
        return tuple(map(str, values))
    return (str(values),)
