"""κ the plain way: t-unit arrays and scikit-learn, with no interval. `scale` runs it as a baseline.

python -m benchmarks.plain_kappa FIRST.jsonl SECOND.jsonl
"""

import json
import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from pathlib import Path

import numpy as np
import regex
from sklearn.metrics import cohen_kappa_score

TOKEN = regex.compile(r"[\p{L}\p{N}\p{M}]+")


def main() -> None:
    coders = [
        {record["id"]: record for record in map(json.loads, Path(name).read_bytes().splitlines())}
        for name in sys.argv[1:3]
    ]
    marked, units = defaultdict(list), 0
    for name in coders[0].keys() & coders[1].keys():
        tokens = [match.span() for match in TOKEN.finditer(coders[0][name]["text"])]
        starts, ends = [start for start, _ in tokens], [end for _, end in tokens]
        for side, coder in enumerate(coders):
            for start, end, concept in coder[name]["label"]:
                first, last = bisect_right(ends, start), bisect_left(starts, end) - 1
                marked[concept].append((side, units + 2 * first, units + 2 * last + 1))
        units += max(0, 2 * len(tokens) - 1)
    arrays = {concept: np.zeros((2, units), bool) for concept in marked}
    for concept, stretches in marked.items():
        for side, start, end in stretches:
            arrays[concept][side, start:end] = True
    kappas = {concept: cohen_kappa_score(*both) for concept, both in arrays.items()}
    overall = cohen_kappa_score(*np.hstack(list(arrays.values())))
    print(json.dumps({"kappa": overall, "concepts": kappas}))


if __name__ == "__main__":
    main()
