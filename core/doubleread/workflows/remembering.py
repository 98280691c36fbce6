"""The app's memory of figures, which all who use one server share."""

import gc
import pickle
import subprocess
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from inspect import signature
from pathlib import Path
from typing import IO, Any, cast

from doubleread.workflows.jobs.progress import Progress, collector_paused, silent

MOST_KEPT = 200
_TICK_SECONDS = 0.4


@dataclass(frozen=True)
class Calculation:
    """`compute(path, *arguments)`, as it is while the project is in this state."""

    compute: Callable[..., Any]
    path: Path
    arguments: tuple[Any, ...]
    state: Hashable

    @property
    def name(self) -> str:
        return repr((self.compute.__module__, self.compute.__name__, self.path, self.arguments))


@dataclass
class Work:
    state: Hashable
    result: Future[Any] = field(default_factory=Future)
    status: tuple[str, float] = ("Working", 0.0)

    def wait(self, progress: Progress) -> None:
        while not wait([self.result], _TICK_SECONDS).done:
            progress(*self.status)


_kept: OrderedDict[str, Work] = OrderedDict()
_latest: dict[str, Hashable] = {}  # the state in which each figure was last wanted, or ordered
_keeping = threading.Lock()


def remembered(wanted: Calculation, progress: Progress = silent) -> Any:
    with _keeping:
        work, is_new = _work_for(wanted)
    if is_new:
        _start(work, partial(_calculate, wanted, work))
    work.wait(progress)
    return work.result.result()


def begin(task: Callable[..., object]) -> Work:
    """For work that is not remembered, but must not be cut short either."""
    work = Work(None)
    _start(work, partial(_call, task))
    return work


def prepare(calculations: Sequence[Calculation]) -> threading.Thread | None:
    """Have another process compute those that are still missing. It slows no page of this one."""
    with _keeping:
        missing = [one for one in calculations if _latest.get(one.name) != one.state]
        _latest.update((one.name, one.state) for one in missing)
    if not missing:
        return None
    thread = threading.Thread(target=_collect, args=(missing,), daemon=True)
    thread.start()
    return thread


def _work_for(wanted: Calculation) -> tuple[Work, bool]:
    """One for each name, so that the figures of an earlier state do not pile up."""
    work = _kept.get(wanted.name)
    is_new = work is None or work.state != wanted.state
    if work is None or is_new:
        work = _kept[wanted.name] = Work(wanted.state)
    _latest[wanted.name] = wanted.state
    _kept.move_to_end(wanted.name)
    if len(_kept) > MOST_KEPT:
        del _latest[_kept.popitem(last=False)[0]]
    return work, is_new


def _start(work: Work, task: Callable[[Progress], object]) -> None:
    """In a thread of its own, since a click ends the page's at its next sign of progress."""

    def report(step: str, done: float) -> None:
        work.status = step, done

    def run() -> None:
        try:
            work.result.set_result(task(report))
        except Exception as error:
            work.result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()


def _call(task: Callable[..., object], progress: Progress) -> object:
    return task(progress=progress) if "progress" in signature(task).parameters else task()


def _calculate(wanted: Calculation, work: Work, progress: Progress) -> object:
    try:
        return _call(partial(wanted.compute, wanted.path, *wanted.arguments), progress)
    except Exception:
        work.state = object()  # a failure may pass, so the next to ask tries again
        raise


def _collect(missing: Sequence[Calculation]) -> None:
    command = [sys.executable, "-P", "-m", "doubleread.workflows.preparing"]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    # If it fails, nothing is lost: the page that wants the figure computes it, and says why not.
    with (
        suppress(OSError, EOFError, pickle.UnpicklingError),
        subprocess.Popen(command, **pipes, stderr=subprocess.DEVNULL) as process,
    ):
        with cast(IO[bytes], process.stdin) as orders:
            pickle.dump([(one.compute, one.path, *one.arguments) for one in missing], orders)
        for wanted in missing:
            # Only our own process writes to this pipe. No pickle is ever read from a file.
            content = pickle.load(cast(IO[bytes], process.stdout))
            with collector_paused():
                value = pickle.loads(content)
                gc.freeze()  # or the collector would walk all of it again, during somebody's click
            _keep_prepared(wanted, value)


def _keep_prepared(wanted: Calculation, value: object) -> None:
    with _keeping:
        if _latest.get(wanted.name) == wanted.state:  # else the project has changed meanwhile
            work, is_new = _work_for(wanted)
            if is_new:
                work.result.set_result(value)
