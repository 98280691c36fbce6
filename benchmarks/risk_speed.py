"""How many notes the extractor reads in a second of one core's time.

python -m benchmarks.risk_speed ACI_BENCH_NOTES.jsonl

The baseline is one regular expression that holds every term: it finds words and decides nothing.
The model is trained on random labels, so that every classifier exists. Only its speed means
anything.
"""

import argparse
import random
import re
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.risk_notes import read_notes
from doubleread.corpus.i2b2_tags import STATUSES, TIMES
from doubleread.corpus.model import Reading, Span
from doubleread.risk.extractor import Extractor
from doubleread.risk.model import Model
from doubleread.risk.settings import RUN_1, RUN_2
from doubleread.risk.trainer import train
from doubleread.values import replace
from doubleread.workflows.labelling.shipped_lexicons import shipped_lexicons

REPEATS = 5


def any_model(texts: list[str], extractor: Extractor) -> Model:
    dice = random.Random(0)

    def labelled(span: Span) -> Span:
        # Mostly positive, so that most candidates go through every stage.
        label = dice.choice(["positive"] * 8 + ["negative", "invalid"])
        answers = ("label", label), ("time", dice.choice(TIMES)), ("status", dice.choice(STATUSES))
        return replace(span, attributes=tuple(sorted((*span.attributes, *answers))))

    readings = (Reading(tuple(map(labelled, extractor.candidates(text)))) for text in texts)
    return train(zip(texts, readings, strict=True), rules=False)


def notes_a_second(work: Callable[[str], object], texts: list[str]) -> float:
    """The median of several passes. Nothing about a note is kept from one to the next."""
    seconds = []
    for _ in range(REPEATS):
        start = time.process_time()
        for text in texts:
            work(text)
        seconds.append(time.process_time() - start)
    return len(texts) / sorted(seconds)[REPEATS // 2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", type=Path)
    texts = list(read_notes(parser.parse_args().notes).values())
    lexicons = shipped_lexicons()
    terms = {term.text.lower() for lexicon in lexicons for term in lexicon.terms}
    longest_first = sorted(terms, key=lambda term: (-len(term), term))
    baseline = re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b")
    run_1 = Extractor(lexicons, RUN_1)
    systems = {
        "one regular expression": lambda text: baseline.findall(text.lower()),
        "candidates only": run_1.candidates,
        "rules, Run 2": Extractor(lexicons, RUN_2).extract,
        "rules, Run 1": run_1.extract,
        "trained, Run 1": Extractor(lexicons, RUN_1, any_model(texts, run_1)).extract,
    }
    rates = {name: notes_a_second(work, texts) for name, work in systems.items()}
    print(f"{len(texts)} notes, {len(terms):,} terms")
    for name, rate in rates.items():
        print(f"{name:24} {rate:5.0f} notes/s  {rate / rates['one regular expression']:.2f}×")


if __name__ == "__main__":
    main()
