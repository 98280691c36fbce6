"""The open project, as a page is given it, with its cache of figures."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import streamlit as st

from doubleread import pool
from doubleread.report.basis import FigureBasis
from doubleread.report.words import SYNTHETIC
from doubleread.workflows.cache import figures
from doubleread.workflows.compare.versions import AsOf, Latest
from doubleread.workflows.experiment import runs
from doubleread.workflows.jobs.progress import Progress
from doubleread.workflows.project.overview import Overview
from doubleread.workflows.project.questions import questions
from pages.widgets.text import plain

T = TypeVar("T")
figures.code_hash()  # now, before an upgrade can replace the files of the code that is running


@dataclass(frozen=True)
class OpenProject:
    name: str
    path: Path
    overview: Overview
    pair: tuple[str, str] | None
    # What the page's figures are of. Their links, downloads and pictures carry it.
    caveats: tuple[str, ...] = ()
    coders: tuple[str, ...] = ()
    documents: int | None = None
    readings: str = ""  # "before" or "after" correction, or the number of an import

    @property
    def latest(self) -> Latest:
        """Which readings count, as the workflows take it."""
        return AsOf(int(self.readings)) if self.readings.isdigit() else self.readings == "after"

    @property
    def has_answers_only(self) -> bool:
        """As in chart abstraction. What is about spans then stays out of sight."""
        return not self.overview.concepts and bool(questions(self.path))

    @property
    def short_guidelines(self) -> dict[str, str]:
        """Where a guideline opens with a name and a colon, that name explains a concept's code."""
        matches = (
            (c.name, re.match(r"([^:\n]{1,50}):", c.guideline)) for c in self.overview.concepts
        )
        return {name: match[1] for name, match in matches if match}

    def basis(self, unit: str = "", notes: Sequence[str] = ()) -> FigureBasis:
        said = [*([SYNTHETIC] if self.overview.synthetic else []), *self.caveats, *notes]
        return FigureBasis(self.coders, self.documents, self.readings, unit, said)

    def file_name(self, content: str) -> str:
        mark = "synthetic" if self.overview.synthetic else ""
        return "-".join(re.findall(r"\w+", f"{self.name} {mark} {content}"))

    def has_outdated(self, run: runs.Run) -> bool:
        return (
            self.cached(runs.current_hash, run.layers, run.settings.after_correction)
            != run.readings
        )

    def cached(self, compute: Callable[..., T], *arguments: Any) -> T:
        """`compute(path, *arguments)`, kept until one of the inputs that it declares changes."""
        with progress_bar() as progress:
            return figures.cached(self.path, compute, *arguments, progress=progress)


def with_progress(task: Callable[..., T], *arguments: Any) -> T:
    """`task(*arguments, progress=…)`, which the next click does not cut short."""
    work = pool.begin(partial(task, *arguments))
    with progress_bar() as show:
        work.wait(show)
    return cast(T, work.result.result())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """It takes no room on the page unless there is progress to show."""
    place = cache(st.empty)

    def show(step: str, done: float) -> None:
        place().progress(done, plain(step))

    try:
        yield show
    finally:
        if place.cache_info().currsize:
            place().empty()
