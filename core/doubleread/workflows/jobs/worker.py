"""The process in which a job launched from the app goes on. Its order comes on standard input."""

import _thread
import json
import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

from doubleread import pool
from doubleread.experiment.execution import Workers
from doubleread.store import connection, jobs
from doubleread.taggers.learners import load_engine
from doubleread.workflows.experiment import trainer
from doubleread.workflows.jobs import runner
from doubleread.workflows.suggest import suggestions
from doubleread.workflows.tagger import project_tagger

PATIENCE_SECONDS = 1800


def main() -> None:
    if runner.NO_TAGGERS not in sys.argv:
        pool.begin(_warm_up)
    giving_up = threading.Timer(PATIENCE_SECONDS, os._exit, [0])
    giving_up.start()
    order = sys.stdin.readline()  # empty once the server has gone
    giving_up.cancel()
    # A server started in the background hands down an ignored interrupt signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # How the run ended is in the project; nobody reads this process's output.
    with suppress(Exception, KeyboardInterrupt):
        path, job, number = json.loads(order)
        with runner.attempting(
            Path(path), job, number, on_cancel=_thread.interrupt_main
        ) as attempt:
            _work(attempt)
    os._exit(0)  # without waiting for a cancelled run's threads


def _work(attempt: runner.Attempt) -> None:
    with connection.reading(attempt.path) as db:
        kind = (job := jobs.get(db, attempt.job)) and job.kind
    if kind == "run":
        trainer.train(attempt, Workers())
    elif kind == "ablation":
        from doubleread.workflows.risk import ablations  # a λ run need not wait for the extractor

        ablations.work(attempt)
    elif kind == "tagger":
        project_tagger.work(attempt)
    elif kind == "suggestion":
        suggestions.learn_sides(attempt.path, attempt.report)
    elif kind == "suspect":
        suggestions.learn_suspects(attempt.path, attempt.report)


def _warm_up() -> None:
    load_engine("crf", "fast")
    pool.cores()


if __name__ == "__main__":
    main()
