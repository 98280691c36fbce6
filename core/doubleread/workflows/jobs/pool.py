"""The threads in which work goes on, since a click ends a page's own at its next output.

Each task has a thread at once. With a limit, an action or a quick figure would wait behind slow
figures, and a figure that asks for another could wait for ever. Python runs one at a time anyway.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from inspect import signature
from typing import Any

from doubleread.workflows.jobs.progress import Progress

_TICK_SECONDS = 0.4


@dataclass
class Work:
    result: Future[Any] = field(default_factory=Future)
    status: tuple[str, float] = ("Working", 0.0)

    @property
    def has_failed(self) -> bool:
        return self.result.done() and self.result.exception() is not None

    def wait(self, progress: Progress) -> None:
        while not wait([self.result], _TICK_SECONDS).done:
            progress(*self.status)


def begin(task: Callable[..., object]) -> Work:
    work = Work()

    def report(step: str, done: float) -> None:
        work.status = step, done

    def run() -> None:
        try:
            work.result.set_result(call(task, report))
        except Exception as error:
            work.result.set_exception(error)

    # A daemon, so that a slow figure cannot keep a server from stopping.
    threading.Thread(target=run, daemon=True).start()
    return work


def call(task: Callable[..., object], progress: Progress) -> object:
    """It is given `progress` if it has such a parameter."""
    return task(progress=progress) if "progress" in signature(task).parameters else task()
