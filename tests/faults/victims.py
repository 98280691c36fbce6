"""Work for a process that is to be killed at a chosen moment."""

import itertools
import os
import signal
import sqlite3
from pathlib import Path

from doubleread import Project
from doubleread.store import schema
from doubleread.workflows.imports import importer

SWEEP = {"part_of_speech": "none", "design": "cv", "lambdas": [0, 50, 100], "repeats": 2}
SWEEP |= {"refits": 0, "jobs": 1, "engine": "crfsuite", "l2": 1.0}
NEXT_VERSION = (
    "ALTER TABLE document ADD COLUMN shouted TEXT",
    "UPDATE document SET shouted = upper(text) || hex(zeroblob(2000))",
    "CREATE INDEX document_shouted ON document (shouted)",
)


def import_notes(path):
    """As the command does it, which creates a project that is not there."""
    sources = sorted(Path(path.parent, "more").iterdir())
    importer.apply_import(path, importer.plan_paths(path, sources))


def decide_all(path):
    Project(path).review.merge("union", reviewer="Kim")


def migrate(path):
    schema.MIGRATIONS = (*schema.MIGRATIONS, NEXT_VERSION)
    Project(path)


def sweep(path):
    Project(path).sweep(**SWEEP)


def until_statement(work, path, last, counted):
    """SIGKILL comes just before that SQL statement. `counted` is told how many there were."""
    connect, numbers = sqlite3.connect, itertools.count(1)

    def count(statement):
        counted.value = number = next(numbers)
        if number == last:
            os.kill(os.getpid(), signal.SIGKILL)

    def watched(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_trace_callback(count)
        return db

    sqlite3.connect = watched
    work(path)


def until_size(work, path, size):
    """The system kills it as a file grows past this size, which is in the middle of a commit."""
    import resource

    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    work(path)
