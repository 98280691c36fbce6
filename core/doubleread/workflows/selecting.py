"""The project's one document filter, which every page, run and export obeys."""

import json
from pathlib import Path

from doubleread.store import catalogue, connection

_FILTER = "document filter"


def current_filter(path: Path) -> dict[str, list[str]]:
    with connection.reading(path) as db:
        wanted: dict[str, list[str]] = json.loads(catalogue.setting(db, _FILTER) or "{}")
    return wanted


def describe(path: Path) -> str | None:
    return None
