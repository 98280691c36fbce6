"""A figure as JSON, since a project file may come from anyone and must hold no pickle.

Each container is a row of its kind and its parts. A part is a plain value, or `[n]` for row n, so
that what a figure holds many times is stored once. A document is stored as its id.
"""

import json
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from itertools import chain
from typing import Any, get_args, get_type_hints

import numpy as np
from msgspec import Struct, structs

from doubleread.corpus.model import Document
from doubleread.store import documents
from doubleread.store.connection import Connection

_MOST_UNPACKED = 1_000_000_000  # bytes
_PLAIN = {type(None), bool, int, float, str}
_Maker = Callable[[Sequence[Any]], object]
_CONTAINERS: dict[str, _Maker] = {
    "tuple": tuple,
    "list": list,
    "dict": lambda parts: dict(zip(parts[::2], parts[1::2], strict=True)),
    "Counter": lambda parts: Counter(dict(zip(parts[::2], parts[1::2], strict=True))),
}


class UnreadableError(Exception):
    """The content is damaged, or is not of the type that was expected."""


def encoded(figure: object) -> bytes:
    rows: list[list[object]] = []
    places: dict[int, list[int]] = {}

    def part(value: Any) -> object:
        if type(value) in _PLAIN:
            return value
        if isinstance(value, np.generic):
            return value.item()
        if id(value) not in places:
            rows.append([type(value).__name__, *map(part, _parts(value))])
            places[id(value)] = [len(rows) - 1]
        return places[id(value)]

    part([figure])
    return zlib.compress(json.dumps(rows, separators=(",", ":")).encode(), 1)


def decoded(db: Connection, content: bytes, annotation: object) -> object:
    """It makes only containers, and those classes that the figure's `annotation` leads to."""
    makers, values = _makers(annotation, dict(_CONTAINERS)), list[Any]()
    try:
        rows = json.loads(zlib.decompressobj().decompress(content, _MOST_UNPACKED))
        stored = documents.by_id(db, (row[1] for row in rows if row[0] == "Document"))
        makers["Document"] = lambda parts: stored[parts[0]].document
        for kind, *parts in rows:
            values.append(makers[kind]([values[p[0]] if type(p) is list else p for p in parts]))
        return values[-1][0]
    except (zlib.error, ValueError, TypeError, LookupError, RecursionError) as error:
        raise UnreadableError from error


def _parts(value: Any) -> Sequence[object]:
    if isinstance(value, Document):
        return [value.id]
    if isinstance(value, Enum):
        return [value.value]
    if isinstance(value, Struct):
        return structs.astuple(value)
    if is_dataclass(value):
        return [getattr(value, field.name) for field in fields(value)]
    if type(value).__name__ not in _CONTAINERS:
        raise TypeError(f"A stored figure cannot hold a {type(value).__name__}.")
    return list(chain.from_iterable(value.items()) if isinstance(value, dict) else value)


def _makers(annotation: Any, known: dict[str, _Maker]) -> dict[str, _Maker]:
    inner = get_args(annotation)
    if isinstance(annotation, type) and annotation.__name__ not in known:
        has_fields = is_dataclass(annotation) or issubclass(annotation, Struct)
        if has_fields or issubclass(annotation, Enum):
            known[annotation.__name__] = lambda parts: annotation(*parts)
        if has_fields:
            inner = tuple(get_type_hints(annotation).values())
    for part in inner:
        _makers(part, known)
    return known
