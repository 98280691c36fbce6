"""Intervals for several systems that were scored on the same notes, and for their differences.

Patients are resampled, since one patient's notes repeat each other. Every system meets the same
resamples, so a difference is far better known than either of its two scores.
"""

from collections.abc import Mapping
from dataclasses import astuple, dataclass

import numpy as np

from doubleread.agreement.bootstrap import RESAMPLES, SEED, Estimate, document_weights, estimate
from doubleread.agreement.coefficients import Values, f1
from doubleread.division import ratio
from doubleread.risk.scores import Scores

AVERAGES = ("micro", "macro")
MEASURES = ("precision", "recall", "f1")


@dataclass(frozen=True)
class Paired:
    # By system, average and measure: the observed value, and then the resampled ones.
    samples: Mapping[tuple[str, str, str], Values]

    def of(self, system: str, average: str = "micro", measure: str = "f1") -> Estimate:
        return estimate(self.samples[system, average, measure])

    def gain(self, system: str, over: str, measure: str = "f1") -> Estimate:
        """In the micro figure."""
        scores, baseline = (self.samples[name, "micro", measure] for name in (system, over))
        return estimate(scores - baseline)


def resample(systems: Mapping[str, Scores], patients: Mapping[str, str]) -> Paired:
    """`patients` has the patient of each note."""
    notes = sorted(patients)
    names, owner = np.unique([patients[note] for note in notes], return_inverse=True)
    drawn = document_weights(np.random.default_rng(SEED), len(names), RESAMPLES)
    weights = np.column_stack([np.ones(len(names)), drawn])
    samples = {}
    for system, scores in systems.items():
        counts = (scores.notes[note] for note in notes)
        rows = [(*astuple(count), count.precision or 0, count.recall or 0, 1) for count in counts]
        by_patient = np.zeros((len(names), 6))
        np.add.at(by_patient, owner, rows)
        tp, fp, fn, precisions, recalls, number = by_patient.T @ weights
        p, r = precisions / number, recalls / number
        micro = ratio(tp, tp + fp), ratio(tp, tp + fn), f1(tp, tp + fp, tp + fn)
        macro = p, r, np.nan_to_num(ratio(2 * p * r, p + r))  # the task's scorer gives 0
        for average, values in zip(AVERAGES, (micro, macro), strict=True):
            for measure, value in zip(MEASURES, values, strict=True):
                samples[system, average, measure] = value
    return Paired(samples)
