"""The formats that a layer can be written in, and what their writers share."""

import re
from collections import Counter
from collections.abc import Iterable

from doubleread.formats.interface import Format
from doubleread.formats.registry import all_formats

# Windows forbids the most, and files that start with a dot or ~$ are passed over as litter.
_UNFIT = re.compile(
    r'[\x00-\x1f<>:"/\\|?*]|^[.~]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))', re.I
)
_NAME_BYTES = 200


def writable_formats() -> dict[str, Format]:
    return {name: one for name, one in sorted(all_formats().items()) if one.write}


def file_name(name: str) -> str:
    """The nearest name that every file system takes and that leads into no other folder."""
    short = name.encode()[:_NAME_BYTES].decode(errors="ignore")
    return _UNFIT.sub("_", short) or "_"


def file_names(ids: Iterable[str], losses: Counter[str]) -> dict[str, str]:
    """A file name for each document id, distinct even where upper and lower case are one."""
    names: dict[str, str] = {}
    taken = set()
    for document in sorted(ids, key=lambda document: (file_name(document) != document, document)):
        name, copy = file_name(document), 1
        while name.casefold() in taken:
            copy += 1
            name = f"{file_name(document)}-{copy}"
        taken.add(name.casefold())
        names[document] = name
        if name != document:
            losses["document ids changed to fit a file name"] += 1
    return names
