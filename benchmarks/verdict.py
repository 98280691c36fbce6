"""The whole `sweep` command with its verdict, against another checkout of Doubleread.

python -m benchmarks.verdict FIRST.jsonl SECOND.jsonl --baseline ../earlier/.venv/bin/python

The baseline is the Python of the other checkout. Both sides use one worker and are timed in
processor seconds. Further options go to both commands.
"""

import argparse
import json
import resource
import subprocess
import sys
from typing import Any


def sweep(python: str, arguments: list[str]) -> tuple[float, dict[str, Any]]:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    command = [python, "-m", "doubleread", "sweep", *arguments, "--jobs", "1", "--json"]
    compiling = ["--lambdas", "0", "--refits", "0", "--part-of-speech", "none"]
    subprocess.run([*command, *compiling], capture_output=True, check=True)
    before = spent()
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    return spent() - before, json.loads(printed)


def described(cost: dict[str, Any]) -> str:
    loss, low, high = (100 * cost[name] for name in ("loss", "loss_low", "loss_high"))
    return f"{loss:.2f} ({low:.2f} to {high:.2f}), p {cost['p']:.2f}, {cost['verdict']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", required=True, help="the Python of another checkout")
    given, arguments = parser.parse_known_args()
    their_seconds, theirs = sweep(given.baseline, arguments)
    print(f"The baseline: {their_seconds:.0f} s", flush=True)
    seconds, ours = sweep(sys.executable, arguments)
    print(f"This checkout: {seconds:.0f} s, {their_seconds / seconds:.1f}× faster")
    points = zip(ours["points"], theirs["points"], strict=True)
    apart = max(abs(own["micro"]["f1"] - other["micro"]["f1"]) for own, other in points)
    print(f"The curves' micro F1 differs by at most {apart:.4f}")
    for own, other in zip(ours["tests"], theirs["tests"], strict=True):
        print(f"α = {own['authoritative']}: {described(own)}; the baseline: {described(other)}")
        for concept, cost in own["concepts"].items():
            print(f"  {concept}: {described(cost)}; {described(other['concepts'][concept])}")


if __name__ == "__main__":
    main()
