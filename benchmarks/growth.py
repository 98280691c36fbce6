"""The full protocol with ten times the training documents, all of them distinct.

python -m benchmarks.growth FIRST.jsonl SECOND.jsonl

Both coders must have read the same documents. 60 are kept for testing; the rest train at 10×, and
a random tenth of them at 1×.
"""

import argparse
import multiprocessing
import random
import resource
import tempfile
import time
from pathlib import Path

from benchmarks.corpora import project_of, read_records

TEST_DOCUMENTS = 30  # for each coder


def measure(paths: list[Path], tenths: int, learner: str) -> tuple[int, float, float]:
    coders = read_records(paths)
    ids = sorted(set.intersection(*({r["id"] for r in records} for records in coders.values())))
    random.Random(0).shuffle(ids)
    training = ids[2 * TEST_DOCUMENTS :]
    training = training[: len(training) // 10 * tenths]
    for i, (name, records) in enumerate(coders.items()):
        read = {*training, *ids[i * TEST_DOCUMENTS : (i + 1) * TEST_DOCUMENTS]}
        coders[name] = [record for record in records if record["id"] in read]
    with tempfile.TemporaryDirectory() as folder:
        project = project_of(coders, Path(folder, "benchmark.doubleread"))
        settings = {"learners": learner, "design": "holdout", "refits": 0, "part_of_speech": "none"}
        project.sweep(lambdas=[0], **settings)  # loads the kernels
        began = time.perf_counter()
        project.sweep(**settings)
        seconds = time.perf_counter() - began
    return len(training), seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coders", nargs=2, type=Path)
    parser.add_argument("--learner", default="crf")
    given = parser.parse_args()
    times = []
    for tenths in (1, 10):
        with multiprocessing.get_context("spawn").Pool(1) as fresh:  # for a peak memory of its own
            documents, seconds, gigabytes = fresh.apply(
                measure, [given.coders, tenths, given.learner]
            )
        print(f"{documents:,} training documents: {seconds:.1f} s, {gigabytes:.2f} GB")
        times.append(seconds)
    print(f"{times[1] / times[0]:.1f} times as long")


if __name__ == "__main__":
    main()
