"""What a rename, a merge and undoing an import cost among many decisions.

python -m benchmarks.changes FIRST.jsonl SECOND.jsonl --baseline ../earlier/.venv/bin/python

The baseline is the Python of another checkout. The corpus grows as in `scale`, and a rule makes
the decisions. Each change is timed with what a team does next: it counts the queue, and measures
the agreement. Each step has a process of its own, whose start-up is not timed. It needs Linux.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.corpora import Records, grown, read_records, write_records

# It uses only the public API, which the baseline has too.
STEP = """
import json, re, sys, time
import doubleread
project = doubleread.Project(sys.argv[1])
first, second, concept, other, files = json.loads(sys.argv[2])
began = time.process_time()
{}
spent = time.process_time() - began
# getrusage would count what the parent held when it started this process.
peak = re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]
print(json.dumps([spent, int(peak) / 2**10]))
"""
IMPORT = "project.import_files(*files, keep_unsure=True)"
RULE = "project.review.merge('prefer', coder=first, reviewer='benchmark')"
EXPORT = "project.export(sys.argv[1] + '.jsonl', layer='adjudicated', format='jsonl')"
NEXT = "project.review.progress(); project.agreement()"
MERGE = "project.rename_concept(concept, other, merge=True)"
CHANGES = {
    "rename a concept": f"project.rename_concept(concept, 'renamed'); {NEXT}",
    "rename a coder": f"project.rename_layer(first, 'renamed'); {NEXT}",
    "undo an import": f"project.undo_import(); {NEXT}",
}
MERGES = {"merge two concepts, alone": MERGE, "merge two concepts": f"{MERGE}; {NEXT}"}
DIAGNOSE = """from doubleread.workflows import cache, diagnosis
cache.figures.cached(project.path, diagnosis.diagnosis, (first, second))"""
Cost = tuple[float, float]  # processor seconds, and peak memory in MB
Coders = dict[str, Records]


def run(python: str, code: str, project: Path, coders: Coders, files: list[Path]) -> Cost:
    concepts = sorted(
        {span[2] for record in next(iter(coders.values())) for span in record["label"]}
    )
    given = json.dumps([*coders, *concepts[:2], list(map(str, files))])
    command = [python, "-P", "-c", STEP.format(code), str(project), given]
    seconds, memory = json.loads(subprocess.check_output(command))
    return seconds, memory


def costs(
    python: str, coders: Coders, changes: dict[str, str], diagnose: bool = False
) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as name:
        project, copy = Path(name, "settled.doubleread"), Path(name, "changed.doubleread")
        files = write_records(coders, project.parent)
        create = f"import doubleread; doubleread.Project.create({str(project)!r})"
        subprocess.run([python, "-P", "-c", create], check=True)
        run(python, IMPORT, project, coders, files)
        spent = {
            "merge by rule": run(python, RULE, project, coders, files),
            "first export": run(python, EXPORT, project, coders, files),
        }
        if "undo an import" in changes:
            late = {
                coder: [record | {"id": f"late {i}"} for i, record in enumerate(grown(own[:2], 1))]
                for coder, own in coders.items()
            }
            run(python, f"{IMPORT}; {NEXT}", project, coders, write_records(late, project.parent))
        for change, code in changes.items():
            shutil.copy(project, copy)
            spent[change] = run(python, code, copy, coders, files)
        if diagnose:
            first, again = (run(python, DIAGNOSE, project, coders, files) for _ in range(2))
            compare(
                "After a restart", {"the stored diagnosis": again}, {"the stored diagnosis": first}
            )
    return spent


def one_document(coders: Coders, spans: int) -> Coders:
    """The corpus's documents, joined until the first coder has so many spans."""
    first = next(iter(coders))
    by_id = {coder: {r["id"]: r["label"] for r in grown(own, 5)} for coder, own in coders.items()}
    text, marked = "", {coder: [] for coder in coders}
    for record in grown(coders[first], 5):
        if len(marked[first]) >= spans:
            break
        for coder, own in marked.items():
            own += [[len(text) + a, len(text) + b, c] for a, b, c in by_id[coder][record["id"]]]
        text += record["text"] + "\n\n"
    return {coder: [{"id": "long", "text": text, "label": own}] for coder, own in marked.items()}


def compare(title: str, ours: dict[str, Cost], theirs: dict[str, Cost]) -> None:
    print(title)
    for step, (seconds, memory) in ours.items():
        other_seconds, other_memory = theirs[step]
        print(
            f"  {step}: {seconds:.3f} s against {other_seconds:.3f} s "
            f"({seconds / other_seconds:.3f}×), {memory:.0f} MB ({memory / other_memory:.1f}×)",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coders", nargs=2, type=Path)
    parser.add_argument("--baseline", required=True, help="the Python of another checkout")
    parser.add_argument("--times", type=int, default=15, help="how often the corpus is copied")
    parser.add_argument("--spans", type=int, default=20_000, help="in the long document")
    given = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads would count as processor time
    corpus = read_records(given.coders)
    large = {coder: grown(own, given.times) for coder, own in corpus.items()}
    tenth = {record["id"] for record in next(iter(large.values()))[::10]}
    small = {coder: [r for r in own if r["id"] in tenth] for coder, own in large.items()}
    ours = costs(sys.executable, large, CHANGES, diagnose=True)
    compare(
        f"{given.times} copies against a tenth of them", ours, costs(sys.executable, small, CHANGES)
    )
    compare(
        f"{given.times} copies against the baseline", ours, costs(given.baseline, large, CHANGES)
    )
    long, short = (
        costs(sys.executable, one_document(corpus, spans), MERGES)
        for spans in (given.spans, given.spans // 10)
    )
    compare(f"One document of {given.spans:,} spans against a tenth of it", long, short)


if __name__ == "__main__":
    main()
