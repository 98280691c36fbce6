"""From a file's name to a document's id, and from ids to names that every file system takes."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from doubleread.formats.parsed import clean_name
from doubleread.formats.written import Readings

# Windows forbids the most, and files that start with a dot or ~$ are passed over as litter.
_UNFIT = re.compile(
    r'[\x00-\x1f<>:"/\\|?*]|^[.~]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))', re.I
)
# GATE numbers the files that it loads, as in note.txt_0002A, and differently each time.
_EXTENSIONS = re.compile(
    r"(?<=.)(\.(txt|xml|xmi|json|tsv|conll|iob|bio|knowtator)(_0[0-9A-F]{4})?)+$", re.I
)
_NAME_BYTES = 200
RENAMED_DOCUMENTS = "document ids changed to fit a file name"


def document_id(file_name: str) -> str:
    """Without the extensions that tools pile up, so that note.txt.xml meets brat's note.txt."""
    return clean_name(_EXTENSIONS.sub("", file_name)) or file_name


def file_name(name: str) -> str:
    """The nearest name that every file system takes and that leads into no other folder."""
    short = name.encode()[:_NAME_BYTES].decode(errors="ignore")
    return _UNFIT.sub("_", short) or "_"


def file_names(ids: Iterable[str], changes: Counter[str]) -> dict[str, str]:
    """A file name for each document id, distinct even where upper and lower case are one."""
    names = distinct_names(ids, file_name, str.casefold)
    changes[RENAMED_DOCUMENTS] += sum(name != document for document, name in names.items())
    return names


def document_files(readings: Readings, suffix: str) -> dict[str, str]:
    """A safe and distinct file name for each document id."""
    ids = sorted({document.id for document, _ in readings}, key=lambda name: (len(name), name))
    stems, read_as = {}, set()
    for name in ids:
        stem = name
        # Readers drop extensions, so the ids a and a.txt must differ in more than that.
        while document_id(stem) in read_as:
            stem = f"_{stem}"
        stems[name] = stem
        read_as.add(document_id(stem))
    fitted = file_names(stems.values(), Counter())
    return {name: fitted[stem] + suffix for name, stem in stems.items()}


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
