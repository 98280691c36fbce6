"""The methods of `Project` that measure agreement, and explain it."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from doubleread.diagnosis.documents import WIDTH
from doubleread.experiment.verdict import TOLERANCE, check_tolerance
from doubleread.project.arguments import File, Names, listed
from doubleread.project.rounds import Rounds
from doubleread.report import records, tables
from doubleread.report import stand_in as stand_in_report
from doubleread.report.agreement import other_measures
from doubleread.report.agreement.answer_tables import alphas_table, answer_tables
from doubleread.report.agreement.relations import relations_table
from doubleread.report.agreement.tables import agreement_table, amounts_table
from doubleread.report.diagnosis.tables import scorecard_tables
from doubleread.report.printout.material import survey_tables
from doubleread.report.tables import with_notices
from doubleread.workflows import agreement, answers, diagnosis, relations, report, stand_in
from doubleread.workflows.compare import documents
from doubleread.workflows.compare.versions import Latest
from doubleread.workflows.project.layers import caveats, choose_disputants, choose_pair
from doubleread.workflows.project.splits import splitting_of
from doubleread.workflows.rounds.history import choose_version


class Figures:
    _path: Path

    def agreement(
        self,
        coders: Sequence[str] | None = None,
        *,
        unit: str = "t-unit",
        after_correction: bool = False,
        as_of: int | None = None,
    ) -> pd.DataFrame:
        """κ and F1 with intervals and counts: the overall row, then one for each concept."""
        pair, latest = self._basis(coders, after_correction, as_of)
        table = agreement_table(agreement.agreement(self._path, pair, unit, latest))
        return self._noted(table, pair, latest)

    def answer_agreement(
        self,
        coders: Sequence[str] | None = None,
        *,
        after_correction: bool = False,
        as_of: int | None = None,
    ) -> dict[str, pd.DataFrame]:
        """The first two coders' agreement on each question, and the α of all, as tables by name."""
        latest = choose_version(self._path, after_correction, as_of)
        pair, everyone = agreement.choose_group(self._path, coders)
        named_tables = answer_tables(answers.answers(self._path, pair, latest))
        alphas = alphas_table(answers.alphas(self._path, everyone, latest))
        return with_notices(
            named_tables | {"answer_alphas": alphas}, caveats(self._path, everyone, latest)
        )

    def relation_agreement(
        self,
        coders: Sequence[str] | None = None,
        *,
        after_correction: bool = False,
        as_of: int | None = None,
    ) -> pd.DataFrame:
        """F1 overall and for each type, among all relations and among those whose ends agree."""
        pair, latest = self._basis(coders, after_correction, as_of)
        table = relations_table(relations.relations(self._path, pair, latest))
        return self._noted(table, pair, latest)

    def amounts(
        self,
        coders: Sequence[str] | None = None,
        *,
        after_correction: bool = False,
        as_of: int | None = None,
    ) -> pd.DataFrame:
        """How much each coder marks, and the second's amounts divided by the first's."""
        pair, latest = self._basis(coders, after_correction, as_of)
        table = amounts_table(agreement.amounts(self._path, pair, latest))
        return self._noted(table, pair, latest)

    def measures(
        self,
        coders: Sequence[str] | None = None,
        *,
        unit: str = "t-unit",
        after_correction: bool = False,
        as_of: int | None = None,
    ) -> pd.DataFrame:
        """Fleiss' κ and Krippendorff's α of all coders, then each pair's scores and attributes."""
        latest = choose_version(self._path, after_correction, as_of)
        _, everyone = agreement.choose_group(self._path, coders)
        table = other_measures.measures_table(
            agreement.group(self._path, everyone, unit, latest),
            agreement.pairwise(self._path, everyone, unit, latest),
            agreement.pairwise_matches(self._path, everyone, latest),
        )
        return self._noted(table, everyone, latest)

    def diagnose(
        self,
        coders: Sequence[str] | None = None,
        *,
        by: Names = (),
        width: float = WIDTH,
        after_correction: bool = False,
    ) -> dict[str, pd.DataFrame]:
        """Why two coders differ, as tables by name."""
        pair = choose_pair(self._path, coders)
        options = report.Options(by=listed(by), width=width, after_correction=after_correction)
        named_tables = survey_tables(report.survey(self._path, pair, options))
        return with_notices(named_tables, caveats(self._path, pair, after_correction))

    def scorecard(
        self,
        coder: str,
        *,
        against: str | None = None,
        out: File | None = None,
        text: bool = False,
        after_correction: bool = False,
    ) -> dict[str, pd.DataFrame]:
        """A coder's `scores`, and where they were `overruled`.

        `out` is the coder's page to write, as HTML. It quotes the documents only if `text` is true.
        """
        pair = diagnosis.choose_scored(self._path, coder, against)
        card = diagnosis.scorecard(self._path, pair, after_correction)
        if out is not None:
            Rounds(self._path).feedback(
                coder, against=pair[1], out=out, text=text, after_correction=after_correction
            )
        return with_notices(scorecard_tables(card), caveats(self._path, pair, after_correction))

    def stand_in(
        self,
        candidate: str,
        coders: Sequence[str] | None = None,
        *,
        unit: str = "t-unit",
        tolerance: float = TOLERANCE,
        after_correction: bool = False,
    ) -> pd.DataFrame:
        """Whether a model or a new coder agrees with the team as well as the team with itself.

        The overall row is followed by one for each concept.
        """
        check_tolerance(tolerance)
        names = stand_in.choose(self._path, candidate, coders)
        result = stand_in.stand_in(self._path, names, unit, after_correction)
        table = stand_in_report.stand_in_table(result, tolerance)
        table.attrs["notices"] = [
            *caveats(self._path, names, after_correction, of_models=False),
            *stand_in_report.basis(result),
            *stand_in.remarks(self._path, names),
        ]
        return table

    def report(
        self,
        out: File,
        coders: Sequence[str] | None = None,
        *,
        xlsx: File | None = None,
        latex: File | None = None,
        text: bool = False,
        by: Names = (),
        width: float = WIDTH,
        tolerance: float = TOLERANCE,
        after_correction: bool = False,
        splits: File | None = None,
        split_field: str | None = None,
        seed: int | None = None,
        shares: Sequence[float] | None = None,
    ) -> None:
        """Write the report as HTML, and its tables as a workbook and as LaTeX if those are named.

        They quote the documents only if `text` is true. The last four split the corpus table.
        """
        splitting = splitting_of(splits, split_field, seed, shares)
        options = report.Options(text, listed(by), width, tolerance, after_correction, splitting)
        chosen = agreement.choose_group(self._path, coders)
        workbook, source = (Path(file) if file else None for file in (xlsx, latex))
        report.write_report(self._path, *chosen, options, Path(out), workbook, source)

    def disputes(self, coders: Sequence[str] | None = None) -> pd.DataFrame:
        """A row for each place where two or more coders differ. Relations wait for their ends."""
        names = choose_disputants(self._path, coders)
        rows = (
            records.dispute_record(key, view.document, dispute, view.status(key))
            for view in documents.all_documents(self._path, names)
            for key, dispute in view.asked.items()
        )
        return tables.frame(rows, records.DISPUTE_COLUMNS)

    def _basis(
        self, coders: Sequence[str] | None, after_correction: bool, as_of: int | None
    ) -> tuple[tuple[str, str], Latest]:
        latest = choose_version(self._path, after_correction, as_of)
        return choose_pair(self._path, coders), latest

    def _noted(self, table: pd.DataFrame, coders: Sequence[str], latest: Latest) -> pd.DataFrame:
        table.attrs["notices"] = caveats(self._path, coders, latest)
        return table
