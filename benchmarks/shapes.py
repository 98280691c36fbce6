"""How every command's cost grows with long notes, many coders, many concepts and many spans.

python -m benchmarks.shapes FIRST.jsonl [--shapes notes coders] [--commands diagnose report]

The texts and the reference's spans come from the file. The coders are synthetic: each drops, widens
and relabels some of the reference's spans. Every step is the real command, in a process of its own.
"""

import argparse
import json
import math
import random
import re
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from benchmarks.corpora import Records, read_records, write_records
from benchmarks.scale import OURS, run

WORDS = 84_000  # in all the notes together, whatever their length
READERS = 3
REFERENCE = "reference"
# In this order, since some of them change the project.
COMMANDS = {
    "agreement": "agreement {project} --json",
    "all-measures": "agreement {project} --all-measures",
    "disputes": "disputes {project} --json",
    "diagnose": "diagnose {project}",
    "scorecard": "scorecard {project} --coder coder0 --json",
    "stand-in": "stand-in {project} --candidate reference --coders coder0 coder1 --json",
    "report": "report {project} --text --out {folder}/report.html --xlsx {folder}/report.xlsx",
    "suggestions": "suggestions {project} --json",
    "suspects": "suspects {project} --coder coder0 --json",
    # From one coder's file, since in the project every document has been read twice.
    "next": "next {folder}/coder0.jsonl --keep-unsure --coder coder0 --share 1 --json",
    "questions": "guideline questions {project} --json",
    "answer": "guideline answer {project} {question} yes --reviewer Kim --json",
    "breaches": "guideline breaches {project} --json",
    "feedback": "feedback {project} --coder coder0 --out {folder}/coder.html",
    "rounds": "rounds {project} --json",
    "info": "info {project} --json",
    "intersection": "merge {project} intersection --reviewer Kim",
    "export": "export {project} {folder}/out.jsonl --layer adjudicated --format jsonl",
    "conll": "export {project} {folder}/out.conll --layer coder0 --format conll",
    "check": "check {project}",
    "builtin": "lexicon add {project}",
    "lexicon": "lexicon build {project} reference",
    "precision": "lexicon precision {project} coder0",
    "snap": "lexicon snap {project} coder0 --json",
    "risk": "risk extract {project} --json",
}
Layers = dict[str, Records]


def notes(corpus: Records, words: int, in_all: int = WORDS) -> Layers:
    return _read(list(islice(_joined(corpus, words), in_all // words)), coders=2)


def coders(corpus: Records, count: int) -> Layers:
    return _read(list(islice(_joined(corpus, 100), 10 * count)), count)


def concepts(corpus: Records, count: int) -> Layers:
    """Codes as concepts, in 1,000 documents."""
    codes = cycle(random.Random(0).sample(range(count), count))
    documents = [
        note | {"label": [[start, end, f"C{next(codes)}"] for start, end, _ in note["label"]]}
        for note in islice(_joined(corpus, 100), 1000)
    ]
    return _read(documents, coders=2)


def spans(corpus: Records, count: int) -> Layers:
    """One document, with a span on every third word."""
    note = next(_joined(corpus, 3 * count))
    names = cycle(concept for *_, concept in note["label"])
    label = [[*word.span(), next(names)] for word in _words(note["text"])[::3][:count]]
    return _read([note | {"label": label}], coders=2)


def overlapping(corpus: Records, count: int, concepts: int = 2) -> Layers:
    """One document of 3,000 words, in which each span runs between two random words."""
    note = next(_joined(corpus, 3000))
    words, names = _words(note["text"]), [f"C{i}" for i in range(concepts)]

    def marked(layer: str) -> Records:
        draw = random.Random(layer)
        ends = (sorted(draw.sample(words, 2), key=re.Match.start) for _ in range(count))
        return [note | {"label": [[a.start(), b.end(), draw.choice(names)] for a, b in ends]}]

    return {layer: marked(layer) for layer in (REFERENCE, "coder0", "coder1")}


# Each with its sizes. The first is the one that the others are set against.
SHAPES: dict[str, tuple[Callable[[Records, int], Layers], tuple[int, ...]]] = {
    "notes": (notes, (300, 3000, 28_000)),
    "coders": (coders, (20, 200)),
    "concepts": (concepts, (500, 5000)),
    "spans": (spans, (2000, 20_000)),
    "overlapping": (overlapping, (100, 1000)),
    "codes": (partial(overlapping, concepts=5000), (100, 1000)),
}


def _words(text: str) -> list[re.Match[str]]:
    return list(re.finditer(r"\w+", text))


def _joined(corpus: Records, words: int) -> Iterator[dict[str, Any]]:
    """The corpus's documents, over and over, joined into notes of so many words on average."""
    text, label, number, so_far = "", [], 0, 0
    for record in cycle(corpus):
        label += [[len(text) + start, len(text) + end, c] for start, end, c in record["label"]]
        text += record["text"] + "\n\n"
        so_far += len(record["text"].split())
        if so_far >= words * (number + 1):
            yield {"id": f"note{number}", "text": f"{text}Note {number}.", "label": label}
            text, label, number = "", [], number + 1


def _read(documents: Records, coders: int) -> Layers:
    draw = random.Random(0)
    names = sorted({concept for note in documents for *_, concept in note["label"]})
    layers: Layers = {REFERENCE: documents} | {f"coder{i}": [] for i in range(coders)}
    for note in documents:
        for i in draw.sample(range(coders), min(READERS, coders)):
            slips = map(partial(_slipped, draw, note["text"], names), note["label"])
            layers[f"coder{i}"].append(note | {"label": list(filter(None, slips))})
    return layers


def _slipped(draw: random.Random, text: str, names: list[str], span: list[Any]) -> list[Any] | None:
    (start, end, concept), luck = span, draw.random()
    if luck < 0.05:
        return [start, end, draw.choice(names)]
    if luck < 0.1 and (next_word := re.compile(r" \w+").match(text, end)):
        return [start, next_word.end(), concept]
    return span if luck < 0.9 else None


def costs(layers: Layers, folder: Path, commands: list[str]) -> Iterator[tuple[float, float]]:
    """Of the import, and then of each command."""
    reference, *files = write_records(layers, folder)
    project, printed = folder / "shape.doubleread", folder / "printed"
    importing = [*OURS, "import", project, "--keep-unsure"]
    run([*importing, reference, "--reference"], printed)
    yield run([*importing, *files], printed)
    for name in commands:
        command, question = COMMANDS[name], ""
        if "{question}" in command and not (question := _first_question(project, printed)):
            yield math.nan, math.nan
            continue
        words = [
            w.format(project=project, folder=folder, question=question) for w in command.split()
        ]
        yield run([*OURS, *words], printed)


def _first_question(project: Path, printed: Path) -> str:
    """There is none where the two coders share too few documents, and then nothing is timed."""
    run([*OURS, "guideline", "questions", project, "--json"], printed)
    return next((question["id"] for question in json.loads(printed.read_bytes())), "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=list(COMMANDS))
    given = parser.parse_args()
    (corpus,) = read_records([given.corpus]).values()
    for shape in given.shapes:
        make, sizes = SHAPES[shape]
        print(f"{shape}: {', '.join(f'{size:,}' for size in sizes)}")
        with tempfile.TemporaryDirectory() as scratch:
            each = [
                costs(make(corpus, size), Path(tempfile.mkdtemp(dir=scratch)), given.commands)
                for size in sizes
            ]
            for name, (seconds, memory), *larger in zip(
                ["import", *given.commands], *each, strict=True
            ):
                grown = (
                    f"{s:6.1f} s ({s / seconds:4.1f}×) {m * 1024:5.0f} MB ({m / memory:.1f}×)"
                    for s, m in larger
                )
                first = f"  {name:13}{seconds:5.1f} s {memory * 1024:4.0f} MB"
                print(first, *grown, sep="  |", flush=True)


if __name__ == "__main__":
    main()
