"""Draws the patients and renders the demo's files."""

import json
from dataclasses import dataclass
from pathlib import Path

from doubleread.corpus.model import Document, Reading
from doubleread.formats.tools import jsonl
from tools.mammography.dice import Dice
from tools.risk.highlighting import highlights, truth
from tools.risk.notes import write_note
from tools.risk.patients import draw_visits

FOLDER = Path(__file__).resolve().parents[2] / "data" / "risk"
SEED = "risk"
PATIENTS = 45


@dataclass(frozen=True)
class Record:
    document: Document
    highlights: Reading
    truth: Reading


def draw_corpus(patients: int = PATIENTS, seed: str = SEED) -> list[Record]:
    records = []
    for patient in map(str, range(101, 101 + patients)):
        for number, visit in enumerate(draw_visits(Dice(f"{seed}/{patient}")), start=1):
            name = f"{patient}-{number:02}"
            # The highlights have their own dice, so changing a rate changes no text.
            note = write_note(visit, Dice(f"{seed}/{name}"))
            document = Document(name, note.text, {"patient": patient, "synthetic": "true"})
            marked = highlights(note, Dice(f"{seed}/{name}/highlights"))
            records.append(Record(document, marked, truth(note)))
    return records


def corpus_files(records: list[Record] | None = None) -> dict[str, bytes]:
    """The content of each file, by its name."""
    records = records or draw_corpus()
    coarse = jsonl.write("highlights", [(record.document, record.highlights) for record in records])
    fine = jsonl.write("fine-grained", [(record.document, record.truth) for record in records])
    return {name: _compact(content) for name, content in {**coarse.files, **fine.files}.items()}


def _compact(content: bytes) -> bytes:
    lines = (json.dumps(json.loads(line), separators=(",", ":")) for line in content.splitlines())
    return "".join(f"{line}\n" for line in lines).encode()
