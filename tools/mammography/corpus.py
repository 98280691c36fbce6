"""Deals the reports to the coders and renders the files."""

import json
from pathlib import Path

from tools.mammography.beyond_spans import QUESTION, RELATION, prompts, suspicion
from tools.mammography.coders import Mark, read
from tools.mammography.dice import Dice
from tools.mammography.habits import CODERS, CONCEPTS, A, B
from tools.mammography.reports import Report, draw_report

FOLDER = Path(__file__).resolve().parents[2] / "data" / "mammography"
SEED = "mammography"
READERS = [(A, B)] * 119 + [(A,)] * 191 + [(B,)] * 190
WEEKS = 4


def corpus_files() -> dict[str, bytes]:
    """The content of each file, by its name."""
    lines: dict[str, list[str]] = {coder: [] for coder in CODERS}
    for index, readers in enumerate(Dice(f"{SEED}/readers").shuffled(READERS)):
        name = f"report-{index + 1:03}"
        # Each report and each reading has its own dice, so changing a habit changes no text.
        report = draw_report(Dice(f"{SEED}/{name}"))
        for coder in readers:
            marks = read(report, coder, Dice(f"{SEED}/{name}/{coder}"))
            record = {
                "id": name,
                "text": report.text,
                "label": [_as_json(mark) for mark in marks],
                "batch": f"week {1 + index * WEEKS // len(READERS)}",
                "synthetic": True,
                **_beyond_spans(report, marks, coder, Dice(f"{SEED}/{name}/{coder}/beyond spans")),
            }
            lines[coder].append(json.dumps(record, ensure_ascii=False) + "\n")
    files = {f"{coder}.jsonl": "".join(lines[coder]) for coder in CODERS}
    files["concepts.json"] = json.dumps(CONCEPTS, ensure_ascii=False, indent=2) + "\n"
    return {name: content.encode() for name, content in files.items()}


def _beyond_spans(report: Report, marks: list[Mark], coder: str, dice: Dice) -> dict[str, object]:
    keys: dict[str, object] = {}
    if answer := suspicion(report, coder, dice):
        keys["answers"] = {QUESTION: answer}
    if links := prompts(marks, coder, dice):
        keys["relations"] = [{"source": i, "type": RELATION, "target": j} for i, j in links]
    return keys


def _as_json(mark: Mark) -> object:
    extras: dict[str, object] = {}
    if mark.gaps:
        extras["fragments"] = mark.fragments
    if mark.side:
        extras["attributes"] = {"side": mark.side}
    if mark.note:
        extras["note"] = mark.note
    if not extras:
        return [mark.start, mark.end, mark.concept]
    return {"start": mark.start, "end": mark.end, "label": mark.concept, **extras}
