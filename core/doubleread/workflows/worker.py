"""The process in which a run launched from the app goes on."""

import _thread
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from doubleread.experiment.execution import Workers
from doubleread.workflows import jobs, training


def main() -> None:
    path, job, number = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    # A server started in the background hands down an ignored interrupt signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # How the run ended is in the project; nobody reads this process's output.
    with (
        suppress(Exception, KeyboardInterrupt),
        jobs.attempting(path, job, number, on_cancel=_thread.interrupt_main) as attempt,
    ):
        training.train(attempt, Workers())
    os._exit(0)  # without waiting for a cancelled run's threads


if __name__ == "__main__":
    main()
