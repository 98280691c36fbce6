"""Who coded which file or folder, where the data does not say."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import combinations
from pathlib import PurePosixPath

from doubleread.formats.parsed import clean_name
from doubleread.formats.sources import Source, is_archive, stem

_FILE_SUFFIXES = {".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx", ".xml", ".conll"}
_RANDOM_NAME = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_Paths = Collection[PurePosixPath]
_Documents = Mapping[PurePosixPath, set[str]]


def guess_coders(
    source: Source, documents: _Documents, members: _Paths
) -> dict[PurePosixPath, str]:
    """A coder for each file or folder, given the documents that each holds.

    Neighbours that share a tenth or more of their documents are several coders; otherwise they
    are one coder's batches, unless they are `members`: files that a tool named for its users.
    """
    name = clean_name(source.name) or "coder"
    return _guess(documents, members, len(source.path.parts), name, prefix="")


def _guess(
    documents: _Documents, members: _Paths, depth: int, name: str, prefix: str
) -> dict[PurePosixPath, str]:
    children: dict[str, dict[PurePosixPath, set[str]]] = defaultdict(dict)
    for origin, ids in documents.items():
        children["".join(origin.parts[depth : depth + 1])][origin] = ids
    several = len(children) > 1 and share_documents(
        [set().union(*child.values()) for child in children.values()]
    )
    if all(origin in members and len(origin.parts) == depth + 1 for origin in documents):
        # Of one file, such as admin.jsonl, the zip says more, if someone has named it.
        several = len(children) > 1 or bool(_RANDOM_NAME.match(name))
    coders: dict[PurePosixPath, str] = {}
    for part, child in children.items():
        if not part:
            coders |= dict.fromkeys(child, name)
        elif several:
            # The prefix keeps ana/final and ben/final apart.
            coder = prefix + _without_suffix(part)
            coders |= _guess(child, members, depth + 1, coder, f"{coder}/")
        else:
            coders |= _guess(child, members, depth + 1, name, prefix)
    return coders


def share_documents(sets: list[set[str]]) -> bool:
    """Whether any two share a tenth or more of their documents."""
    holders = defaultdict(list)
    for i, documents in enumerate(sets):
        for document in documents:
            holders[document].append(i)
    shared = Counter(pair for indices in holders.values() for pair in combinations(indices, 2))
    return any(10 * count >= min(len(sets[i]), len(sets[j])) for (i, j), count in shared.items())


def _without_suffix(part: str) -> str:
    path = PurePosixPath(part)
    is_file = is_archive(path) or path.suffix.lower() in _FILE_SUFFIXES
    return clean_name(stem(path) if is_file else part)
