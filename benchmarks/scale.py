"""Import, agreement, disputes and export at 1, 10 and 100 times a corpus.

python -m benchmarks.scale FIRST.jsonl SECOND.jsonl

Each size also has a document of 20,000 tokens, and its concepts are split into 100. Every step is
the real command, in a process of its own. With `--concepts 0`, a plain script is timed at 10 times.
"""

import argparse
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.corpora import enlarged, read_records, with_all_kinds, write_records

PLAIN = [sys.executable, "-m", "benchmarks.plain_kappa"]
OURS = [sys.executable, "-m", "doubleread"]


def run(command: list[object], out: Path) -> tuple[float, float]:
    """Its processor seconds, and its peak memory in GB."""
    with out.open("wb") as printed:
        process = subprocess.Popen(
            list(map(str, command)), stdout=printed, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        sys.exit(f"{command} failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def against_plain_script(files: list[Path], project: Path, folder: Path) -> None:
    uncached = shutil.copy(project, folder / "uncached.doubleread")
    with closing(sqlite3.connect(uncached)) as db:
        db.executescript("PRAGMA foreign_keys = ON; DELETE FROM comparison")
    plain, _ = run([*PLAIN, *files], folder / "plain")
    kappa = json.loads((folder / "plain").read_bytes())["kappa"]
    print(f"10× plain script: {plain:.1f} s, κ {kappa:.6f}")
    starts = {
        "the project": [project],
        "the project without caches": [uncached],
        "the files": files,
        "the files, through a temporary project": [*files, "--as-of", "1"],
    }
    for name, data in starts.items():
        ours, _ = run([*OURS, "agreement", *data, "--json"], folder / "ours")
        kappa = json.loads((folder / "ours").read_bytes())["kappa"]
        print(f"10× agreement from {name}: {ours:.1f} s, {plain / ours:.1f}× faster, κ {kappa:.6f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coders", nargs=2, type=Path)
    parser.add_argument("--sizes", nargs="+", type=int, default=[1, 10, 100])
    parser.add_argument("--concepts", type=int, default=100, help="0 keeps the corpus's own")
    parser.add_argument("--keep", type=Path, help="a folder in which the projects stay")
    parser.add_argument("--all-kinds", action="store_true", help="add answers and relations")
    given = parser.parse_args()
    records, before = read_records(given.coders), {}
    for size in given.sizes:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            larger = enlarged(records, size, given.concepts)
            files = write_records(with_all_kinds(larger) if given.all_kinds else larger, folder)
            project = (given.keep or folder) / f"times {size}.doubleread"
            export = ["--layer", files[0].stem, "--format", "jsonl"]
            steps = {
                "import": ["import", project, *files],
                "agreement": ["agreement", project, "--json"],
                "disputes": ["disputes", project, "--json"],
                "export": ["export", project, folder / "out.jsonl", *export],
            }
            for step, arguments in steps.items():
                seconds, memory = run([*OURS, *arguments], folder / step)
                growth = f", {seconds / before[step]:.1f}× as long" if step in before else ""
                print(f"{size}× {step}: {seconds:.1f} s, {memory:.2f} GB{growth}", flush=True)
                before[step] = seconds
            # Its work grows with the concepts and ours does not, so the fewest are the fair test.
            if size == 10 and not (given.concepts or given.all_kinds):
                against_plain_script(files, project, folder)


if __name__ == "__main__":
    main()
