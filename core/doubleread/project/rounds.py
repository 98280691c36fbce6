"""`Project.rounds`: from one round of coding to the next."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from doubleread.corpus.batches import RANDOM, SHARE, Batch, Budget
from doubleread.project.arguments import File
from doubleread.report.rounds import batches as worded
from doubleread.report.rounds import tables
from doubleread.report.rounds.feedback import feedback_records
from doubleread.report.tables import frame, with_notices
from doubleread.workflows.project import exports, layers
from doubleread.workflows.rounds import batches, feedback, history


class Rounds:
    """Each table of figures has its `notices` in `attrs`."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def history(self, coders: Sequence[str] | None = None) -> dict[str, pd.DataFrame]:
        """Agreement at each of the `imports`, and before and after each of the `rules`."""
        pair = layers.choose_pair(self._path, coders)
        result = history.history(self._path, pair)
        named_tables = {
            "imports": frame(tables.round_records(result), tables.ROUND_COLUMNS),
            "rules": frame(tables.rule_records(result), tables.RULE_COLUMNS),
        }
        return with_notices(named_tables, layers.caveats(self._path, pair))

    def mend(self, imported: int, mends: bool = True) -> None:
        """Declare that an import only mended wrong files, so that it is a part of the baseline."""
        history.mend(self._path, int(imported), mends)

    def next(
        self,
        coder: str,
        *,
        share: float = SHARE,
        random: float = RANDOM,
        seed: int = 0,
        out: File | None = None,
        format: str = "jsonl",
        dry_run: bool = False,
    ) -> pd.DataFrame:
        """Make a batch of documents that only this coder has read, for another to read again.

        `share` is of those documents' words, and `random` the share of that to draw by lot. The
        batch's number is in `attrs["batch"]`.
        """
        batches.check_format(format)
        budget = Budget(share, random, int(seed))
        choice = batches.choose(self._path, layers.choose_layer(self._path, coder), budget)
        table = frame(worded.choice_records(choice), worded.CHOICE_COLUMNS)
        said = [] if dry_run or out is None else self._write(choice.batch, out, format)
        table.attrs["notices"] = [*choice.notices, *said]
        table.attrs["batch"] = None if dry_run else batches.make(self._path, choice.batch).number
        return table

    def batches(self) -> pd.DataFrame:
        """A row for each batch, the latest first."""
        rows = map(worded.batch_record, batches.every_batch(self._path))
        return frame(rows, worded.BATCH_COLUMNS)

    def export_batch(self, batch: int, out: File, *, format: str = "jsonl") -> list[str]:
        """Write its texts, without any span. Returns what must be known about the files."""
        return self._write(batches.batch_numbered(self._path, int(batch)), out, format)

    def withdraw_batch(self, batch: int, withdrawn: bool = True) -> None:
        """Its documents can then be chosen again, and count like any others."""
        batches.withdraw(self._path, int(batch), withdrawn)

    def feedback(
        self,
        coder: str,
        *,
        against: str | None = None,
        out: File | None = None,
        worklist: File | None = None,
        text: bool = False,
        after_correction: bool = False,
    ) -> dict[str, pd.DataFrame]:
        """A coder's `habits`, the `rules` and their `worklist`.

        `out` is their page as HTML, which quotes the documents only if `text` is true. `worklist`
        is a CSV file, which always does.
        """
        page, places = (None if file is None else Path(file) for file in (out, worklist))
        feedback.check_names(page, places)
        given = feedback.feedback(self._path, coder, against, after_correction)
        feedback.save(self._path, given, page, places, text, after_correction)
        named_tables = {
            name: frame(rows, columns) for name, (columns, rows) in feedback_records(given).items()
        }
        notices = layers.caveats(self._path, given.layers, after_correction)
        return with_notices(named_tables, notices)

    def _write(self, batch: Batch, out: File, format_name: str) -> list[str]:
        exported = batches.export(self._path, batch, format_name)
        exports.save(exported, Path(out))
        return exported.notices
