"""Projects for the benchmarks, made from coders' JSON Lines files."""

import json
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from itertools import accumulate
from pathlib import Path
from typing import Any

from doubleread import Project
from doubleread.corpus.tokens import tokenize

LONG = 20_000  # tokens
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


def enlarged(coders: Mapping[str, Records], times: int, concepts: int) -> dict[str, Records]:
    """Grown, with one long document more, and with the concepts split to make that many."""
    first = next(iter(coders.values()))
    shared = set.intersection(*({record["id"] for record in own} for own in coders.values()))
    ids = [record["id"] for record in first if record["id"] in shared]
    lengths = accumulate(len(tokenize(r["text"])) for r in first if r["id"] in shared)
    parts = ids[: bisect_left(list(lengths), LONG) + 1]
    names = sorted({span[2] for own in coders.values() for r in own for span in r["label"]})

    def split(record: dict[str, Any]) -> dict[str, Any]:
        # The same for both coders of a document, so that they agree where they did before.
        turn = zlib.crc32(str(record["id"]).encode())
        new = {
            name: f"{name} {turn % len(range(i, concepts, len(names))) + 1}"
            for i, name in enumerate(names)
        }
        return record | {"label": [[start, end, new[c]] for start, end, c in record["label"]]}

    larger = {name: [*grown(own, times), _joined(own, parts)] for name, own in coders.items()}
    return {name: list(map(split, own)) for name, own in larger.items()} if concepts else larger


def with_all_kinds(coders: Mapping[str, Records]) -> dict[str, Records]:
    """With a synthetic answer for each document, attribute for each span and relation for each two.

    Each coder departs from the others in about a tenth of them.
    """

    def pick(coder: str, about: object, values: tuple[str, str]) -> str:
        departs = zlib.crc32(f"{about} {coder}".encode()) % 10 == 0
        return values[(zlib.crc32(str(about).encode()) + departs) % 2]

    def enriched(coder: str, record: dict[str, Any]) -> dict[str, Any]:
        marked, name = sorted(record["label"]), record["id"]
        spans = [
            {"start": start, "end": end, "label": concept}
            | {"attributes": {"status": pick(coder, (name, start), ("present", "absent"))}}
            for start, end, concept in marked
        ]
        relations = [
            {"source": i, "type": pick(coder, (name, marked[i]), ("with", "for")), "target": i + 1}
            for i in range(0, len(spans) - 1, 2)
        ]
        answers = {"eligible": pick(coder, name, ("yes", "no"))}
        return record | {"label": spans, "relations": relations, "answers": answers}

    return {coder: [enriched(coder, record) for record in own] for coder, own in coders.items()}


def _joined(records: Records, ids: list[str]) -> dict[str, Any]:
    by_id, text, spans = {record["id"]: record for record in records}, "", []
    for record in map(by_id.__getitem__, ids):
        spans += [[len(text) + start, len(text) + end, c] for start, end, c in record["label"]]
        text += record["text"] + "\n\n"
    return {"id": "long", "text": text, "label": spans}


def write_records(coders: Mapping[str, Records], folder: Path) -> list[Path]:
    files = [folder / f"{coder}.jsonl" for coder in coders]
    for file, records in zip(files, coders.values(), strict=True):
        file.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return files


def project_of(coders: Mapping[str, Records], path: Path) -> Project:
    project = Project.create(path)
    project.import_files(*write_records(coders, path.parent), keep_unsure=True)
    return project
