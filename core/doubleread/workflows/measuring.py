"""Agreement and amounts of a project's layers."""

from pathlib import Path

from doubleread.agreement.amounts import Amounts, measure_amounts
from doubleread.agreement.counts import UNITS
from doubleread.agreement.scores import Agreement, measure_agreement
from doubleread.errors import DoublereadError
from doubleread.workflows.comparing import pair_counts
from doubleread.workflows.progress import Progress, silent


def agreement(
    path: Path, pair: tuple[str, str], unit: str, latest: bool = False, progress: Progress = silent
) -> Agreement:
    for known in UNITS:
        if unit == known:
            return measure_agreement(pair_counts(path, pair, progress, latest), known)
    raise DoublereadError(f"There is no unit “{unit}”. Choose from: {', '.join(UNITS)}.")


def amounts(path: Path, pair: tuple[str, str], latest: bool = False) -> Amounts:
    return measure_amounts(pair_counts(path, pair, latest=latest))
