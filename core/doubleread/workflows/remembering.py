"""The app's memory of figures, which all who use one server share."""

import pickle
import subprocess
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from inspect import signature
from pathlib import Path
from typing import IO, Any, cast

from doubleread.workflows.progress import Progress, collector_paused, silent

MOST_KEPT = 200
_TICK_SECONDS = 0.4


@dataclass(frozen=True)
class Figure:
    """`compute(path, *arguments)`, as it is while the project is in this state."""

    compute: Callable[..., Any]
    path: Path
    arguments: tuple[Any, ...]
    state: Hashable

    @property
    def name(self) -> str:
        return repr((self.compute.__module__, self.compute.__name__, self.path, self.arguments))


@dataclass
class _Work:
    state: Hashable
    result: Future[Any] = field(default_factory=Future)
    status: tuple[str, float] = ("Calculating", 0.0)


_kept: OrderedDict[str, _Work] = OrderedDict()
_prepared: dict[str, Hashable] = {}
_keeping = threading.Lock()


def remembered(figure: Figure, progress: Progress = silent) -> Any:
    """It is computed in a thread of its own, so that a click on the page does not cut it short."""
    work, is_new = _work_for(figure)
    if is_new:
        threading.Thread(target=_compute, args=(figure, work), daemon=True).start()
    while not wait([work.result], _TICK_SECONDS).done:
        progress(*work.status)
    return work.result.result()


def prepare(figures: Sequence[Figure]) -> threading.Thread | None:
    """Have another process compute those that are still missing. It slows no page of this one."""
    with _keeping:
        missing = [one for one in figures if _prepared.get(one.name) != one.state]
        _prepared.update((one.name, one.state) for one in missing)
    if not missing:
        return None
    thread = threading.Thread(target=_collect, args=(missing,), daemon=True)
    thread.start()
    return thread


def _work_for(figure: Figure) -> tuple[_Work, bool]:
    """One for each name, so that the figures of an earlier state do not pile up."""
    with _keeping:
        work = _kept.get(figure.name)
        is_new = work is None or work.state != figure.state
        if work is None or is_new:
            work = _kept[figure.name] = _Work(figure.state)
        _kept.move_to_end(figure.name)
        if len(_kept) > MOST_KEPT:
            _kept.popitem(last=False)
    return work, is_new


def _compute(figure: Figure, work: _Work) -> None:
    def report(step: str, done: float) -> None:
        work.status = step, done

    more = {"progress": report} if "progress" in signature(figure.compute).parameters else {}
    try:
        work.result.set_result(figure.compute(figure.path, *figure.arguments, **more))
    except Exception as error:
        with _keeping:  # a failure may pass, so it is not remembered
            if _kept.get(figure.name) is work:
                del _kept[figure.name]
        work.result.set_exception(error)


def _collect(figures: Sequence[Figure]) -> None:
    command = [sys.executable, "-P", "-m", "doubleread.workflows.preparing"]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    # If it fails, nothing is lost: the page that wants the figure computes it, and says why not.
    with (
        suppress(OSError, EOFError, pickle.UnpicklingError),
        subprocess.Popen(command, **pipes, stderr=subprocess.DEVNULL) as process,
    ):
        with cast(IO[bytes], process.stdin) as orders:
            pickle.dump([(one.compute, one.path, *one.arguments) for one in figures], orders)
        for figure in figures:
            # Only our own process writes to this pipe. No pickle is ever read from a file.
            content = pickle.load(cast(IO[bytes], process.stdout))
            with collector_paused():
                value = pickle.loads(content)
            work, is_new = _work_for(figure)
            if is_new:
                work.result.set_result(value)
