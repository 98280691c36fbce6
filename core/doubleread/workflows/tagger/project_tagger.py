"""The project's own tagger. The app trains it in another process, and keeps only the latest."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from doubleread.errors import DoublereadError, StaleError
from doubleread.store import connection, documents, jobs
from doubleread.store import tagger as stored_taggers
from doubleread.store.connection import Connection
from doubleread.taggers import tagger_file
from doubleread.taggers.tagger import Recipe, Tagger, digest_of
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.jobs import runner
from doubleread.workflows.project.names import layer_now_called
from doubleread.workflows.tagger import training


@dataclass(frozen=True)
class State:
    job: jobs.Job | None  # the latest, however it went
    trained: int | None  # the job that has given the tagger
    outdated: bool  # that tagger's layer has changed since


def _trained(db: Connection) -> stored_taggers.StoredTagger | None:
    return stored_taggers.latest(db, trained=True)


def state(path: Path) -> State:
    with connection.reading(path) as db:
        trained = _trained(db)
        layer = layer_now_called(db, trained.recipe["layer"]) if trained else ""
        outdated = bool(trained and trained.readings != readings_stamp(db, layer))
        return State(jobs.latest(db, "tagger"), trained.job if trained else None, outdated)


def launch(path: Path, recipe: Recipe, seen: int) -> None:
    """`seen` is the latest job that the user knew of, or 0."""
    recipe = training.checked(path, recipe)
    with connection.writing(path) as db:
        if (job := jobs.latest(db, "tagger")) and runner.makes_needless(job, seen):
            if (latest := stored_taggers.latest(db)) and latest.recipe == asdict(recipe):
                return
            raise StaleError("Someone has had another tagger trained in the meantime.")
        number = stored_taggers.add(db, asdict(recipe), readings_stamp(db, recipe.layer))
    runner.detach(path, number, 0)


def work(attempt: runner.Attempt) -> None:
    with attempt.writing() as db:
        latest = stored_taggers.latest(db)
    assert latest is not None  # writing has made sure that the job is still there
    tagger = training.train(attempt.path, Recipe(**latest.recipe), attempt.report)
    content = tagger_file.to_bytes(tagger)
    with attempt.writing() as db:
        if not _has_texts_of(db, tagger):
            raise DoublereadError("An import that it was learning from has been undone. Try again.")
        stored_taggers.set_content(db, attempt.job, content)


def delete_if_texts_left(db: Connection) -> bool:
    """The project keeps no words of a text that has left it. Returns whether a tagger went."""
    if (trained := _trained(db)) is None:
        return False
    with suppress(DoublereadError):  # one that cannot be read may hold any text
        content = stored_taggers.content(db, trained.job) or b""
        if _has_texts_of(db, tagger_file.from_bytes(content, "The project’s tagger")):
            return False
    jobs.delete(db, trained.job)
    return True


def _has_texts_of(db: Connection, tagger: Tagger) -> bool:
    return tagger.texts.issubset(map(digest_of, documents.texts(db)))


def file_of(path: Path, job: int) -> bytes:
    with connection.reading(path) as db:
        content = stored_taggers.content(db, job)
    if content is None:
        raise StaleError("That tagger has been replaced or deleted in the meantime.")
    return content


@figure(_trained)
def tagger_of(path: Path) -> Tagger | None:
    with connection.reading(path) as db:
        content = stored_taggers.content(db, trained.job) if (trained := _trained(db)) else None
    return tagger_file.from_bytes(content, "The project’s tagger") if content else None


def readings_stamp(db: Connection, layer: str) -> str:
    return inputs.stamp(db, [inputs.layers([layer])])
