"""The extractor on whole notes, against a model-labelled reference.

python -m benchmarks.risk_notes ACI_BENCH_NOTES.jsonl

The notes are ACI-BENCH's (Yim et al. 2023, CC BY 4.0), which have no risk-factor labels. Among
those that a crude word search picks out, a seeded draw gives 40 on which the rules were corrected
and 20 others that a language model labelled, before the extractor's output on them was seen.
"""

import json
import random
import re
from pathlib import Path

# It does not use the lexicons, so that a note that they would miss can still be drawn.
PLAUSIBLE = re.compile(
    r"diabet|a1c|hypertens|blood pressure|coronary|heart|cholesterol|lipid|obes|smok|tobacco", re.I
)
SEED = 2014
STUDIED, HELD_OUT = 40, 20


def read_notes(path: Path) -> dict[str, str]:
    return {row["id"]: row["text"] for row in map(json.loads, path.read_bytes().splitlines())}


def drawn(notes: dict[str, str]) -> tuple[list[str], list[str]]:
    """The ids of the studied notes, and of the held-out ones."""
    pool = sorted(key for key, text in notes.items() if PLAUSIBLE.search(text))
    sample = random.Random(SEED).sample(pool, STUDIED + HELD_OUT)
    return sample[:STUDIED], sample[STUDIED:]
