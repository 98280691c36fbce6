"""`Project.risk`: heart-disease risk factors from a program. For research, not for diagnosis.

The extractor is imported when it is wanted, since compiling its patterns takes a while.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from doubleread.corpus.i2b2_tags import labels_of
from doubleread.corpus.model import Document
from doubleread.project.arguments import File, Names, listed
from doubleread.report.risk import findings, scores
from doubleread.report.tables import frame
from doubleread.workflows.project.notes import all_notes
from doubleread.workflows.risk.scores import score_files


class Risk:
    """The project's edited lexicons take the place of the shipped ones."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def extract(
        self,
        notes: str | Mapping[str, str] | None = None,
        *,
        out: File | None = None,
        preset: str = "run2",
        thresholds: Names = (),
        model: File | None = None,
        rules: bool = False,
    ) -> pd.DataFrame:
        """A row for each piece of evidence and each rejected candidate.

        `notes` is a text, texts by their ids, or by default the project's documents. `attrs` has
        each note's `tags`, and `notices`. Given `out`, that folder gets an i2b2 file for each.
        """
        from doubleread.workflows.risk import extraction

        settings = extraction.settings_of(preset, listed(thresholds))
        trained = extraction.choose_model(self._path, Path(model) if model else None, rules)
        if notes is None:
            documents = all_notes(self._path)
        else:
            texts = {"note": notes} if isinstance(notes, str) else notes
            documents = [Document(str(name), text) for name, text in texts.items()]
        batch = extraction.extract(documents, self._path, settings, trained)
        table = frame(findings.candidate_records(batch.extracted), findings.CANDIDATE_COLUMNS)
        table.attrs["tags"] = {note.id: list(labels_of(own.tags)) for note, own in batch.extracted}
        saved = extraction.save(batch, Path(out)) if out else []
        table.attrs["notices"] = [*batch.notices, *saved]
        return table

    def train(
        self, layers: Names = (), *, out: File | None = None, features: str = "rules"
    ) -> dict[str, Any]:
        """Train the project's model, and say on what. Given `out`, it is saved there too."""
        from doubleread.workflows.risk import models

        trained = models.train(self._path, listed(layers), features)
        if out:
            models.save(trained, Path(out))
        models.keep(self._path, trained)
        return trained.summary()

    def score(
        self,
        gold: File,
        system: File,
        *,
        only: Names = (),
        run: str | None = None,
        encoding: str | None = None,
    ) -> pd.DataFrame:
        """A row for each risk factor. `attrs` has `micro`, `macro` and the `missing` notes."""
        scored = score_files(Path(gold), Path(system), listed(only), run, encoding)
        record = scores.scores_record(scored.scores)
        table = frame(record.pop("factors"), scores.FACTOR_COLUMNS)
        table.attrs.update(record, notices=[*scored.notices, *scores.gaps(scored.scores)])
        return table

    def ablate(
        self,
        layers: Names = (),
        *,
        preset: str = "run2",
        thresholds: Names = (),
        features: str = "paper",
        folds: int = 5,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Run the ablation and store it. A row for each setting; `attrs` has the `factors`."""
        from doubleread.report.risk import ablation
        from doubleread.workflows.risk import ablations

        plan = ablations.Plan(
            listed(layers), preset, listed(thresholds), features, int(folds), int(seed)
        )
        result = ablations.run_here(self._path, plan)
        table = frame(ablation.setting_records(result))
        table.attrs.update(ablation.about(result).items())
        return table
