"""How long a key press takes to save when ten reviewers decide without a pause during a sweep.

python -m benchmarks.crowd FIRST.jsonl SECOND.jsonl

Each reviewer is a process. The baseline is one reviewer alone, during the same sweep.
"""

import argparse
import multiprocessing
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.corpora import grown, project_of, read_records
from doubleread import Project
from doubleread.workflows.review import outbox, queue, widget_data

PRESSES = 40


def review(path: Path, name: str, start) -> list[float]:
    sitting, seconds = widget_data.Sitting(name, queue.Part()), []
    item = widget_data.serve(path, sitting)["items"][0]
    start.wait()
    for press in range(PRESSES):
        answer = {"document": item["document"], "place": item["id"], "seen": None, "result": []}
        event = {"kind": "neither", "token": f"{name} {press}", "client": name, "answers": [answer]}
        began = time.perf_counter()
        if any(outbox.receive(path, name, [event]).values()):
            raise SystemExit("An answer was refused.")
        item = widget_data.serve(path, sitting)["items"][0]
        queue.tally(path, sitting.part)
        seconds.append(time.perf_counter() - began)
    return seconds


def sweep(path: Path) -> None:
    Project(path).sweep(part_of_speech="none", design="cv", repeats=100, refits=0, jobs=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coders", nargs=2, type=Path)
    parser.add_argument("--times", type=int, default=1, help="copies of each document")
    given = parser.parse_args()
    coders = {k: grown(records, given.times) for k, records in read_records(given.coders).items()}
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder, context.Manager() as shared:
        project = project_of(coders, Path(folder, "benchmark.doubleread"))
        project.review.progress()
        sweeping = context.Process(target=sweep, args=[project.path], daemon=True)
        sweeping.start()
        while project.runs.list().empty and sweeping.is_alive():
            time.sleep(0.2)
        means = []
        for count in (1, 10):
            start, names = shared.Barrier(count), [f"{i} of {count}" for i in range(count)]
            with ProcessPoolExecutor(count, context) as pool:
                work = [pool.submit(review, project.path, name, start) for name in names]
            seconds = [press for done in work for press in done.result()]
            means.append(statistics.mean(seconds))
            print(f"{count} at once: mean {means[-1]:.2f} s, longest {max(seconds):.2f} s")
        print(f"The mean is {means[1] / means[0]:.1f} times as long.")
        print(f"Settled: {project.review.progress()['settled']} of {11 * PRESSES} presses.")
        print(f"The sweep is {project.runs.list().state[0]}.")
        sweeping.kill()
        sweeping.join()


if __name__ == "__main__":
    main()
