"""The methods of `Project` that fill it, change what it holds, and export that."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from doubleread.project.arguments import File, Names, listed
from doubleread.report import tables
from doubleread.report.agreement.answer_tables import questions_table
from doubleread.store.catalogue import IMPORT_SUMMARY
from doubleread.workflows.imports import importer
from doubleread.workflows.imports.choices import Choices
from doubleread.workflows.imports.plan import SUMMARY, TALLY
from doubleread.workflows.project import (
    document_filter,
    exports,
    names,
    overview,
    questions,
    stage,
)
from doubleread.workflows.project.splits import splitting_of
from doubleread.workflows.project.undo_import import undo_import
from doubleread.workflows.review import adjudicated


class Contents:
    _path: Path

    def import_files(
        self,
        *sources: File,
        coder: str | None = None,
        reference: bool = False,
        model: bool | None = None,
        format: str | None = None,
        batch: str | None = None,
        rename_coders: Mapping[str, str | None] | None = None,
        rename_concepts: Mapping[str, str | None] | None = None,
        columns: Mapping[str, str | None] | None = None,
        concept_from: str | Mapping[str, str] | None = None,
        keep_unsure: bool | None = None,
        keep_unfinished: bool | None = None,
        all_read: bool | None = None,
        skip_bad_spans: bool = False,
        dry_run: bool = False,
        keep_bad_spans: bool = False,
        text_from: str | Mapping[str, str] | None = None,
        encoding: str | None = None,
        offsets: str | None = None,
        merge_repeats: bool | None = None,
        accept_losses: bool = False,
        one_coder: bool | None = None,
        new_coders: Names = (),
        match_by_text: bool | None = None,
        widen_filter: bool | None = None,
    ) -> pd.DataFrame:
        """Import files, folders or zips, all or nothing. Returns a row for each layer found.

        The report is in the result's `attrs["notices"]`, each coder's annotations found, kept
        and left out in `attrs["annotations"]`, and the number of decisions that no longer hold in
        `attrs["reopened"]`. What the files leave open raises a QuestionError, whose options
        give the keywords that answer it.
        """
        choices = Choices(
            coder=coder,
            reference=reference,
            model=model,
            format=format,
            batch=batch,
            rename_coders=rename_coders or {},
            rename_concepts=rename_concepts or {},
            columns=columns or {},
            concept_from=concept_from,
            keep_unsure=keep_unsure,
            keep_unfinished=keep_unfinished,
            all_read=all_read,
            skip_bad_spans=skip_bad_spans,
            keep_bad_spans=keep_bad_spans,
            text_from=text_from,
            encoding=encoding,
            offsets=offsets,
            merge_repeats=merge_repeats,
            accept_losses=accept_losses,
            one_coder=one_coder,
            new_coders=listed(new_coders),
            match_by_text=match_by_text,
            widen_filter=widen_filter,
        )
        plan = importer.plan_paths(self._path, map(Path, sources), choices)
        if not dry_run:
            importer.apply_and_compare(self._path, plan)
        table = tables.frame((layer.summary() for layer in plan.layers), (*SUMMARY, *TALLY))
        table.attrs["notices"] = list(plan.notices)
        table.attrs["reopened"] = plan.reopened
        table.attrs["annotations"] = [tally.record() for tally in plan.tallies]
        return table

    def imports(self) -> pd.DataFrame:
        """A row for each import with its report, the latest first."""
        summaries = (past.summary() for past in overview.past_imports(self._path))
        return pd.DataFrame(list(summaries), columns=IMPORT_SUMMARY)

    def undo_import(self) -> int:
        """Take back the latest import. Returns how many decisions that reopens.

        A tagger or risk-factor model in the project is deleted if it learned from texts that go.
        """
        return undo_import(self._path).reopened

    def rename_layer(self, old: str, new: str | None, *, merge: bool = False) -> None:
        """None leaves it out, and its own name brings it back. Another's name needs `merge`."""
        names.rename_layer(self._path, old, new, merge)

    def rename_concept(self, old: str, new: str | None, *, merge: bool = False) -> None:
        """As `rename_layer`. Decisions are carried over to the disputes that this redraws."""
        names.rename_concept(self._path, old, new, merge)

    def select(
        self,
        fields: Mapping[str, object] | None = None,
        *,
        exclude: Names = (),
        include: Names = (),
        without: Mapping[str, object] | None = None,
    ) -> str:
        """Set the document filter, and return it in words. A field has one value or several."""
        wanted, unwanted = (
            None if given is None else {name: listed(v) for name, v in given.items()}
            for given in (fields, without)
        )
        document_filter.select(self._path, wanted, listed(exclude), listed(include), unwanted)
        return str(document_filter.selection(self._path))

    def questions(self) -> pd.DataFrame:
        """A row for each question about whole documents, with its kind and its values in order."""
        return questions_table(questions.questions(self._path))

    def set_question(self, name: str, kind: str = "ordered", *, order: Names = ()) -> None:
        """The kind is one, several, ordered or number. `order` runs from the lowest value up."""
        questions.set_question(self._path, name, kind, listed(order))

    def split_labels(self, separator: str | None = ":") -> None:
        """Read labels such as “Study type: cohort” as questions and values. None undoes that."""
        questions.split_labels(self._path, separator or "")

    def info(self) -> pd.DataFrame:
        """A row for each layer. `attrs` has the project's `documents` and `concepts`."""
        adjudicated.refresh(self._path)
        held = overview.overview(self._path)
        table = tables.layers_table(overview.contents(self._path))
        table.attrs["documents"] = held.documents
        table.attrs["concepts"] = [concept.name for concept in held.concepts]
        return table

    def next_step(self, reviewer: str | None = None) -> dict[str, Any]:
        """What the project needs next and where its work `stands`, or what awaits a reviewer."""
        return stage.summary(self._path, reviewer)

    def export(
        self,
        out: File,
        *,
        layer: str,
        format: str,
        single_coded: bool = False,
        splits: File | None = None,
        split_field: str | None = None,
        seed: int | None = None,
        shares: Sequence[float] | None = None,
    ) -> list[str]:
        """Write a layer in another tool's format. Returns what must be known about the files.

        The last four say how the formats `spacy` and `huggingface` are split into sets.
        """
        splitting = splitting_of(splits, split_field, seed, shares)
        exported = exports.export(self._path, layer, format, single_coded, splitting)
        exports.save(exported, Path(out))
        return exported.notices
