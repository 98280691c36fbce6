"""Projects for the benchmarks, made from coders' JSON Lines files."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from doubleread import Project

Records = list[dict[str, Any]]


def read_records(paths: Iterable[Path]) -> dict[str, Records]:
    return {path.stem: list(map(json.loads, path.read_bytes().splitlines())) for path in paths}


def grown(records: Records, times: int) -> Records:
    """Copies of each document, each with an id and a text of its own."""
    return [
        record | {"id": f"{record['id']}-{copy}", "text": f"{record['text']} Copy {copy}."}
        for copy in range(times)
        for record in records
    ]


def project_of(coders: Mapping[str, Records], path: Path) -> Project:
    files = [path.with_name(f"{coder}.jsonl") for coder in coders]
    for file, records in zip(files, coders.values(), strict=True):
        file.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    project = Project.create(path)
    project.import_files(*files)
    return project
