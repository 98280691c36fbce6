"""The full protocol with ten times the training documents.

python -m benchmarks.growth FIRST.jsonl SECOND.jsonl

Where each coder has documents of their own to test on, 10× is ten copies of the shared ones. Where
both read everything, 60 documents test, the rest train at 10×, and a tenth of those at 1×.
"""

import argparse
import multiprocessing
import random
import resource
import tempfile
import time
from pathlib import Path

from benchmarks.corpora import Records, grown, project_of, read_records

TEST_DOCUMENTS = 30  # for each coder


def sized(coders: dict[str, Records], times: int) -> dict[str, Records]:
    shared = set.intersection(*({record["id"] for record in own} for own in coders.values()))
    if all(len(records) >= len(shared) + TEST_DOCUMENTS for records in coders.values()):
        return {
            name: grown([r for r in records if r["id"] in shared], times)
            + [r for r in records if r["id"] not in shared]
            for name, records in coders.items()
        }
    ids = random.Random(0).sample(sorted(shared), len(shared))
    training = ids[2 * TEST_DOCUMENTS :]
    training = training[: len(training) // 10 * times]
    reads = ({*training, *ids[i * TEST_DOCUMENTS : (i + 1) * TEST_DOCUMENTS]} for i in (0, 1))
    return {
        name: [record for record in records if record["id"] in read]
        for (name, records), read in zip(coders.items(), reads, strict=True)
    }


def measure(paths: list[Path], times: int, learner: str) -> tuple[int, float, float]:
    coders = sized(read_records(paths), times)
    with tempfile.TemporaryDirectory() as folder:
        project = project_of(coders, Path(folder, "benchmark.doubleread"))
        settings = {"learners": learner, "design": "holdout", "refits": 0, "part_of_speech": "none"}
        project.sweep(lambdas=[0], **settings)  # loads the kernels
        began = time.perf_counter()
        scores = project.sweep(**settings)
        seconds = time.perf_counter() - began
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return int(scores.training_documents[0]), seconds, gigabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coders", nargs=2, type=Path)
    parser.add_argument("--learner", default="crf")
    given = parser.parse_args()
    times = []
    for size in (1, 10):
        with multiprocessing.get_context("spawn").Pool(1) as fresh:  # for a peak memory of its own
            documents, seconds, gigabytes = fresh.apply(
                measure, [given.coders, size, given.learner]
            )
        print(f"{documents:,} training documents: {seconds:.1f} s, {gigabytes:.2f} GB")
        times.append(seconds)
    print(f"{times[1] / times[0]:.1f} times as long")


if __name__ == "__main__":
    main()
