"""The methods of `Project` that train taggers: to keep, and for the λ experiment."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

import pandas as pd

from doubleread.experiment.execution import Workers
from doubleread.experiment.settings import make_settings
from doubleread.project.arguments import File, Names
from doubleread.project.runs import sweep
from doubleread.project.tagger import scores_table, spans_table
from doubleread.taggers import pretrained
from doubleread.taggers.features import FeatureSet
from doubleread.taggers.tagger import Recipe
from doubleread.workflows.jobs.progress import silent
from doubleread.workflows.project.notes import all_notes
from doubleread.workflows.tagger import tagging, training


class Training:
    _path: Path

    def train(
        self,
        out: File,
        *,
        layer: str,
        learner: str = Recipe.learner,
        encoder: File | None = None,
        features: FeatureSet = Recipe.features,
        language: str = Recipe.language,
        l2: float | Literal["auto"] | None = None,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Train a tagger on a layer, and save it. Returns its scores, as `Tagger.scores` does."""
        training.check_file(Path(out))
        named = str(encoder) if encoder else None
        recipe = Recipe(layer, learner, features, language, l2, seed, named)
        tagger = training.train(self._path, recipe)
        training.save(tagger, Path(out))
        return scores_table(tagger)

    def tag(
        self,
        tagger: File,
        *,
        unread: bool = False,
        layer: str | None = None,
        out: File | None = None,
        format: str | None = None,
        encoder: File | None = None,
    ) -> pd.DataFrame:
        """A row for each span that a saved tagger marks in the project's documents.

        `layer` keeps them as a model's layer, and `out` gets them as pre-annotations.
        """
        target = tagging.destination(Path(out), format, [Path(tagger)]) if out else None
        loaded = training.load(Path(tagger), encoder)
        tagged = tagging.tag(loaded, tagging.with_text(all_notes(self._path, unread)), self._path)
        if layer:
            tagging.keep_as_layer(self._path, tagged, layer)
        return spans_table(tagged, target)

    @staticmethod
    def download_encoder(name: str = pretrained.DEFAULT_ENCODER) -> Path:
        """Fetch a pretrained encoder by its name on the hub, and return its folder."""
        return pretrained.download(name, silent).folder

    def sweep(
        self,
        coders: Sequence[str] | None = None,
        *,
        learners: Names = "crf",
        engine: str = "fast",
        design: str | None = None,
        features: str = "paper",
        l2: float | str | None = None,
        language: str = "english",
        part_of_speech: str = "auto",
        lambdas: Iterable[int] = range(0, 101, 10),
        repeats: int = 10,
        refits: int | None = None,
        exact_refits: bool = False,
        seed: int = 0,
        combinations: bool = False,
        other_layers: Names = (),
        learning_curve: bool = False,
        self_consistency: bool = False,
        after_correction: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        encoder: File | None = None,
    ) -> pd.DataFrame:
        """Run the λ experiment, store it, and return its scores."""
        settings = make_settings(
            learners=learners,
            encoder=encoder,
            engine=engine,
            design=design,
            features=features,
            l2=l2,
            language=language,
            part_of_speech=part_of_speech,
            lambdas=lambdas,
            repeats=repeats,
            refits=refits,
            exact_refits=exact_refits,
            seed=seed,
            combinations=combinations,
            other_layers=other_layers,
            learning_curve=learning_curve,
            self_consistency=self_consistency,
            after_correction=after_correction,
        )
        return sweep(self._path, coders, settings, Workers(jobs, scheduler))
