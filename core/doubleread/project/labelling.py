"""`Project.labelling`: lexicons, and the labelling of their candidates, from a program."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from doubleread.corpus.labelling import STATUS, TIME
from doubleread.errors import DoublereadError
from doubleread.project.arguments import File, Names, listed
from doubleread.report import labelling as worded
from doubleread.report.tables import frame
from doubleread.workflows.labelling import (
    assignments,
    figures,
    judgements,
    lexicons,
    outcome,
    seats,
    snapped_layers,
)
from doubleread.workflows.labelling.assignments import Share
from doubleread.workflows.project import layers

Numbers = int | Iterable[int]


class Labelling:
    """Wherever `concepts` is left out, all that have a lexicon are meant.

    A pair's differences are settled with `Project.review.decide`, by the ids in `candidates`. The
    outcome is the layer `labelled`.
    """

    def __init__(self, path: Path) -> None:
        self._path = path

    def add_lexicons(self, file: File | None = None, *, encoding: str | None = None) -> list[str]:
        """A CSV file's, or else the shipped ones. Returns the concepts whose lexicon changed.

        A file replaces the lexicons of its concepts. The shipped ones replace none.
        """
        return lexicons.add(self._path, None if file is None else Path(file), encoding)

    def export_lexicons(self, out: File, *, concepts: Names = ()) -> None:
        """As a CSV file that `add_lexicons` reads."""
        lexicons.export(self._path, Path(out), listed(concepts))

    def remove_lexicon(self, concept: str) -> None:
        lexicons.remove(self._path, concept)

    def undo_lexicons(self) -> str:
        """Take back the latest change that was made without a sign-in. Returns what it was."""
        return lexicons.undo(self._path)

    def build_lexicons(
        self, layer: str, *, concepts: Names = (), min_count: int = 1, min_precision: float = 0
    ) -> dict[str, int]:
        """Add the words of a layer's spans as terms. Returns how many each concept gained."""
        return lexicons.build(self._path, layer, listed(concepts), min_count, min_precision)

    def term_precision(self, layer: str, *, concepts: Names = ()) -> pd.DataFrame:
        """For each base term, how many of its matches the layer marks."""
        tried = lexicons.try_on(self._path, layer, listed(concepts))
        scores = {concept: own for concept, (own, _) in tried.items()}
        return self._noted(frame(worded.term_records(scores), worded.TERM_COLUMNS))

    def snap(
        self,
        layer: str,
        *,
        name: str | None = None,
        concepts: Names = (),
        drop_unsnapped: bool = False,
    ) -> pd.DataFrame:
        """Make a layer whose boundaries are the lexicons'. Returns what could not be snapped.

        `attrs` has the new `layer`, and a summary in `notices`.
        """
        done = snapped_layers.snap_layer(self._path, layer, name, listed(concepts), drop_unsnapped)
        table = frame(worded.missed_records(done.missed), worded.MISSED_COLUMNS)
        table.attrs |= {"layer": done.layer, "notices": [str(done)]}
        return table

    def assign(
        self,
        coders: Sequence[str],
        *,
        concepts: Names = (),
        share: str = "all",
        fields: Mapping[str, object] | None = None,
        documents: Names | None = None,
        highlights: str | None = None,
        time: bool = True,
    ) -> int:
        """Put the lexicons' matches up for two coders. Returns the assignment's number.

        `share` is all, odd or even. The spans of the layer `highlights` start as positive. With
        `time`, a positive candidate is also given its time.
        """
        wanted = {name: listed(values) for name, values in (fields or {}).items()}
        chosen = Share(share, wanted, None if documents is None else listed(documents))
        return assignments.assign(
            self._path, listed(coders), listed(concepts), chosen, highlights, time
        ).number

    def update(self, assignment: int) -> dict[str, int]:
        """Follow changed lexicons and highlights. Counts the candidates `added` and `withdrawn`."""
        added, withdrawn = assignments.update(self._path, int(assignment))
        return {"added": added, "withdrawn": withdrawn}

    def rename_coder(self, assignment: int, old: str, new: str) -> None:
        """Correct a coder's name. Their labels take the new one too."""
        seats.rename(self._path, int(assignment), old, new)

    def replace_coder(self, assignment: int, old: str, new: str) -> int:
        """Have someone else label what is left. Returns the assignment in which they do."""
        return seats.replace(self._path, int(assignment), old, new)

    def unassign(self, assignment: int) -> None:
        """Remove an assignment in which no coder has labelled."""
        assignments.remove(self._path, int(assignment))

    def candidates(self, assignment: int | None = None) -> pd.DataFrame:
        """A row for each candidate, with both answers, its dispute's id and the settled answer."""
        rows = figures.records(self._path, None if assignment is None else int(assignment))
        return frame(rows, worded.CANDIDATE_COLUMNS)

    def label(
        self, candidates: Numbers, label: str, *, coder: str, time: Names = (), status: str = ""
    ) -> None:
        """Positive, negative or invalid. It replaces the coder's earlier answer."""
        values = {TIME: listed(time), STATUS: listed(status or ())}
        answer = judgements.answer_from(label, values)
        judgements.label(self._path, coder, dict.fromkeys(_numbers(candidates), answer))

    def undo(self, assignment: int, *, coder: str) -> int:
        """Take back the coder's latest judgement. Returns its candidate."""
        return judgements.undo(self._path, int(assignment), coder)

    def drop_highlights(self, candidates: Numbers, *, reviewer: str, restore: bool = False) -> None:
        """Wrong highlights cease to be positive, and go to the two coders."""
        judgements.drop_highlights(self._path, _numbers(candidates), reviewer, restore)

    def history(self) -> pd.DataFrame:
        """Every judgement ever made, the latest first."""
        return worded.history_table(figures.history(self._path))

    def progress(self) -> pd.DataFrame:
        """A row for each assignment."""
        rows = worded.progress_records(outcome.progress(self._path))
        return self._noted(frame(rows, worded.PROGRESS_COLUMNS))

    def agreement(self) -> pd.DataFrame:
        """Accuracy and Cohen's κ by concept and pair, `on` the label and on the time or status."""
        rows = worded.agreement_records(figures.agreement(self._path))
        return self._noted(frame(rows, worded.AGREEMENT_COLUMNS))

    def changes(self) -> pd.DataFrame:
        """Document-level annotations in the original highlights only, in both, and new only."""
        rows = worded.change_records(figures.changes(self._path))
        return self._noted(frame(rows, worded.CHANGE_COLUMNS))

    def _noted(self, table: pd.DataFrame) -> pd.DataFrame:
        table.attrs["notices"] = layers.caveats(self._path, [])
        return table


def _numbers(candidates: Numbers) -> list[int]:
    try:
        return [int(candidate) for candidate in listed(candidates)]
    except ValueError as error:
        raise DoublereadError("A candidate is named by its number. List the candidates.") from error
