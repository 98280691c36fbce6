"""The formats that a layer can be written in, and what their writers share."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from doubleread.formats.interface import Format
from doubleread.formats.registry import all_formats

# Windows forbids the most, and files that start with a dot or ~$ are passed over as litter.
_UNFIT = re.compile(
    r'[\x00-\x1f<>:"/\\|?*]|^[.~]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))', re.I
)
_NAME_BYTES = 200
RENAMED_DOCUMENTS = "document ids changed to fit a file name"


def writable_formats() -> dict[str, Format]:
    return {name: one for name, one in sorted(all_formats().items()) if one.write}


def file_name(name: str) -> str:
    """The nearest name that every file system takes and that leads into no other folder."""
    short = name.encode()[:_NAME_BYTES].decode(errors="ignore")
    return _UNFIT.sub("_", short) or "_"


def file_names(ids: Iterable[str], changes: Counter[str]) -> dict[str, str]:
    """A file name for each document id, distinct even where upper and lower case are one."""
    names = distinct_names(ids, file_name, str.casefold)
    changes[RENAMED_DOCUMENTS] += sum(name != document for document, name in names.items())
    return names


def distinct_names(
    names: Iterable[str],
    fit: Callable[[str], str],
    key: Callable[[str], str] = str,
    joiner: str = "-",
) -> dict[str, str]:
    """Each name as `fit` makes it, and numbered if it would meet another. Fit names go first."""
    fitted: dict[str, str] = {}
    taken = set()
    for name in sorted(set(names), key=lambda name: (fit(name) != name, name)):
        candidate, copy = fit(name), 1
        while key(candidate) in taken:
            copy += 1
            candidate = f"{fit(name)}{joiner}{copy}"
        taken.add(key(candidate))
        fitted[name] = candidate
    return fitted
