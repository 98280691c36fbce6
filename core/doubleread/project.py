"""The library's one way in. It opens the file and delegates."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

import pandas as pd

from doubleread.experiment.execution import Workers
from doubleread.experiment.settings import make_settings
from doubleread.experiment.verdict import TOLERANCE, check_tolerance
from doubleread.report import records, study, tables
from doubleread.workflows import browsing, importing, launching, measuring, projects, runs


class Project:
    """A project file. Wherever `coders` is left out, the two who share most documents are meant."""

    def __init__(self, path: str | PathLike[str]) -> None:
        """Open an existing project."""
        projects.open_project(Path(path))
        self._path = Path(path).absolute()

    @classmethod
    def create(cls, path: str | PathLike[str]) -> Self:
        """Create an empty project. An existing file is never overwritten."""
        projects.create_project(Path(path))
        return cls(path)

    @property
    def path(self) -> Path:
        return self._path

    def __repr__(self) -> str:
        return f"Project({str(self._path)!r})"

    def import_files(
        self,
        *sources: str | PathLike[str],
        coder: str | None = None,
        reference: bool = False,
        format: str | None = None,
        dry_run: bool = False,
    ) -> pd.DataFrame:
        """Import files, folders or zips, all or nothing. Returns a row for each layer found.

        What was assumed, repaired or left out is in the result's `attrs["notices"]`.
        """
        plan = importing.plan_paths(self._path, map(Path, sources), coder, reference, format)
        if not dry_run:
            importing.apply_import(self._path, plan)
        table = tables.frame((layer.summary() for layer in plan.layers), importing.SUMMARY)
        table.attrs["notices"] = list(plan.notices)
        return table

    def info(self) -> pd.DataFrame:
        """A row for each layer. `attrs` has the project's `documents` and `concepts`."""
        overview = projects.overview(self._path)
        table = tables.layers_table(overview.layers)
        table.attrs["documents"] = overview.documents
        table.attrs["concepts"] = [concept.name for concept in overview.concepts]
        return table

    def agreement(
        self, coders: Sequence[str] | None = None, *, unit: str = "t-unit"
    ) -> pd.DataFrame:
        """κ and F1 with intervals and counts: the overall row, then one for each concept."""
        pair = projects.choose_pair(self._path, coders)
        return tables.agreement_table(measuring.agreement(self._path, pair, unit))

    def amounts(self, coders: Sequence[str] | None = None) -> pd.DataFrame:
        """How much each coder marks, and the second's amounts divided by the first's."""
        pair = projects.choose_pair(self._path, coders)
        return tables.amounts_table(measuring.amounts(self._path, pair))

    def disputes(self, coders: Sequence[str] | None = None) -> pd.DataFrame:
        """A row for each place where the spans of two or more coders differ."""
        names = projects.choose_layers(self._path, coders)
        found = (
            records.dispute_record(key, view.document.id, dispute)
            for view in browsing.all_documents(self._path, names)
            for key, dispute in view.disputes.items()
        )
        return tables.frame(found, ["id", "document", "kind", "options"])

    def sweep(
        self,
        coders: Sequence[str] | None = None,
        *,
        learners: str | Iterable[str] = "crf",
        engine: str = "fast",
        design: str | None = None,
        features: str = "paper",
        l2: float | str | None = None,
        language: str = "english",
        part_of_speech: str = "auto",
        lambdas: Iterable[int] = range(0, 101, 10),
        repeats: int = 10,
        refits: int | None = None,
        seed: int = 0,
        combinations: bool = False,
        other_layers: str | Iterable[str] = (),
        learning_curve: bool = False,
        self_consistency: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> pd.DataFrame:
        """Run the λ experiment, store it, and return its `scores`."""
        settings = make_settings(
            learners=learners,
            engine=engine,
            design=design,
            features=features,
            l2=l2,
            language=language,
            part_of_speech=part_of_speech,
            lambdas=lambdas,
            repeats=repeats,
            refits=refits,
            seed=seed,
            combinations=combinations,
            other_layers=other_layers,
            learning_curve=learning_curve,
            self_consistency=self_consistency,
        )
        workers = Workers(jobs, scheduler)
        start = launching.new_run(self._path, projects.choose_pair(self._path, coders), settings)
        return self.scores(launching.run_here(self._path, start, workers))

    def resume(
        self, run: int, *, jobs: int | None = None, scheduler: str | None = None
    ) -> pd.DataFrame:
        """Finish a run that was cancelled or killed, without repeating its finished work."""
        workers = Workers(jobs, scheduler)
        start = launching.reopen_run(self._path, int(run))
        return self.scores(launching.run_here(self._path, start, workers))

    def runs(self) -> pd.DataFrame:
        """A row for each stored run, the newest first."""
        rows: list[dict[str, Any]] = [
            runs.summary(self._path, run) for run in runs.list_runs(self._path)
        ]
        return tables.frame(rows, runs.SUMMARY)

    def scores(self, run: int) -> pd.DataFrame:
        """A run's precision, recall and F1 so far. `attrs` has its `run` number and `notices`."""
        stored = runs.get_run(self._path, int(run))
        table = study.scores_table(runs.run_findings(self._path, stored))
        table.attrs |= {
            "run": stored.number,
            "notices": stored.basis.notices if stored.basis else [],
        }
        return table

    def verdicts(self, run: int, *, tolerance: float = TOLERANCE) -> pd.DataFrame:
        """A run's significance tests and verdicts, given the tolerated loss in F1 points."""
        check_tolerance(tolerance)
        stored = runs.get_run(self._path, int(run))
        findings = runs.run_findings(self._path, stored)
        return study.tests_table(findings, runs.run_comparisons(self._path, stored), tolerance)
