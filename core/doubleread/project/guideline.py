"""`Project.guideline`: answering guideline questions from a program."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from doubleread.project.arguments import File, Names, listed
from doubleread.report.guideline import places, tables
from doubleread.report.tables import frame
from doubleread.workflows.guideline import breaches, document, questions, rules, versions
from doubleread.workflows.guideline.rules import Preview
from doubleread.workflows.project.files import save_file
from doubleread.workflows.report import check_html_name


class Guideline:
    """The texts of the concepts, and the rules that answer the guideline's questions."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def questions(
        self, coders: Sequence[str] | None = None, *, after_correction: bool = False
    ) -> pd.DataFrame:
        """Two coders' questions, each with its `id`, and the `rule` that answers it if any does."""
        asked = questions.diagnosed(self._path, coders, after_correction)
        return tables.answered_table(asked, versions.current(self._path))

    def answer(
        self,
        question: str,
        answer: str | None = None,
        *,
        reviewer: str,
        text: str = "",
        why: str = "",
        words: Names = (),
        concepts: Names = (),
        exceptions: Names = (),
        seen: str | None = None,
        dry_run: bool = False,
        coders: Sequence[str] | None = None,
        after_correction: bool = False,
    ) -> pd.DataFrame:
        """Make an answer a rule: "yes", "no", the concept that wins, or None for `text` alone.

        Returns the places that it changes, and the rule's number in `attrs["rule"]`. A dry run
        gives their ids, for `exceptions`, and `attrs["seen"]`: given that, the call is refused if
        the places have changed since.
        """
        asked = questions.diagnosed(self._path, coders, after_correction)
        chosen = questions.answered(asked, question, answer, listed(words), listed(concepts))
        preview = rules.preview(self._path, *chosen)
        return self._adopt(preview, reviewer, text, why, exceptions, seen, dry_run)

    def apply(
        self,
        rule: int,
        *,
        reviewer: str,
        exceptions: Names = (),
        seen: str | None = None,
        dry_run: bool = False,
    ) -> pd.DataFrame:
        """Apply a rule to what has been imported or decided since it was made. As `answer`."""
        preview = rules.preview_again(self._path, rule)
        return self._adopt(preview, reviewer, "", "", exceptions, seen, dry_run)

    def undo(self, rule: int, *, reviewer: str) -> int:
        """Take a rule back, with all that it changed. Returns how many decisions that undid."""
        return rules.undo(self._path, int(rule), reviewer)[0]

    def rules(self, version: int | None = None) -> pd.DataFrame:
        """A row for each rule that is in force, or that was in an earlier version."""
        in_force = versions.version(self._path, version).rules
        return frame(map(tables.rule_record, in_force), tables.RULE_COLUMNS)

    def versions(self) -> pd.DataFrame:
        """A row for each version with what changed in it, the oldest first."""
        records = tables.version_records(versions.every_version(self._path))
        return frame(records, tables.VERSION_COLUMNS)

    def breaches(self, coder: str | None = None) -> pd.DataFrame:
        """The places where the latest work of one coder, or of all, breaks a rule."""
        broken = breaches.breaches(self._path, coder or breaches.ALL_CODERS)
        return pd.DataFrame(map(places.breach_record, broken), columns=places.BREACH_COLUMNS)

    def write(self, out: File, *, version: int | None = None, text: bool = False) -> None:
        """Write it as HTML, for the coders. Its examples quote documents only if `text` is true."""
        check_html_name(Path(out))
        save_file(document.guideline_html(self._path, version, text), Path(out))

    def _adopt(
        self,
        preview: Preview,
        reviewer: str,
        text: str,
        why: str,
        exceptions: Names,
        seen: str | None,
        dry_run: bool,
    ) -> pd.DataFrame:
        rule, changes = preview.rule, preview.changes
        preview.require(seen)
        if not dry_run:
            outcome = rules.adopt(self._path, preview, reviewer, text, why, listed(exceptions))
            rule, changes = outcome.rule, outcome.changes
        table = pd.DataFrame(map(places.change_record, changes), columns=places.CHANGE_COLUMNS)
        table.attrs = {"rule": rule.number or None, "seen": preview.token}
        table.attrs["left_open"] = preview.left_open
        return table
