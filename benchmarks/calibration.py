"""How often each test tells interchangeable coders apart. A sound one does so 5% of the time.

python -m benchmarks.calibration FIRST.jsonl SECOND.jsonl --studies 100

Each study draws new documents that both coders read, exchanges the two coders' readings in a random
half of them, and runs the product's whole comparison with its 99 refits. It gives two tests, one
for each coder as α.
"""

import argparse
import random
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.corpora import Records, project_of, read_records

TRAINING, OWN = 119, 190


def interchangeable(coders: list[Records], seed: int) -> dict[str, Records]:
    chance = random.Random(seed)
    first, second = ({record["id"]: record for record in records} for records in coders)
    mixed: dict[str, Records] = {"one": [], "other": []}
    for i, key in enumerate(
        chance.sample(sorted(first.keys() & second.keys()), TRAINING + 2 * OWN)
    ):
        one, other = chance.sample([first[key], second[key]], 2)
        if i < TRAINING + OWN:
            mixed["one"].append(one)
        if not TRAINING <= i < TRAINING + OWN:
            mixed["other"].append(other)
    return mixed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coders", nargs=2, type=Path)
    parser.add_argument("--studies", type=int, default=100)
    parser.add_argument("--design", default="holdout")
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    coders, verdicts = list(read_records(given.coders).values()), []
    for seed in range(given.studies):
        with tempfile.TemporaryDirectory() as folder:
            project = project_of(interchangeable(coders, seed), Path(folder, "study.doubleread"))
            settings = {"design": given.design, "part_of_speech": "none", "jobs": given.jobs}
            run = project.sweep(lambdas=[0, 100], seed=seed, **settings).attrs["run"]
            verdicts.append(project.runs.verdicts(run))
        if (seed + 1) % 10 == 0 or seed + 1 == given.studies:
            report(pd.concat(verdicts))


def report(verdicts: pd.DataFrame) -> None:
    overall = verdicts[verdicts.level == "overall"]
    concepts = verdicts[(verdicts.level == "concept") & verdicts.verdict.notna()]
    rates = {
        "paper's test": overall.paper_p_micro <= 0.05,
        "coder test": overall.p <= 0.05,
        "coder test, concepts with a verdict": concepts.p <= 0.05,
        "called harmful": overall.verdict == "harmful",
    }
    print(
        "; ".join(f"{name}: {x.sum()} of {len(x)} ({x.mean():.1%})" for name, x in rates.items()),
        flush=True,
    )


if __name__ == "__main__":
    main()
