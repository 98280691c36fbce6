"""Having a tagger read notes, and what becomes of its predictions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from doubleread.corpus.folds import patient_of
from doubleread.corpus.model import Document, Reading, Span
from doubleread.corpus.tokens import tokenize
from doubleread.errors import DoublereadError, StaleError
from doubleread.formats.registry import writable_formats
from doubleread.formats.written import Readings
from doubleread.report import tagger as worded
from doubleread.store import catalogue, connection, documents
from doubleread.taggers import tagger_file
from doubleread.taggers.pretrained import find_encoder
from doubleread.taggers.tagger import Tagger
from doubleread.values import replace
from doubleread.wording import counted
from doubleread.workflows.experiment.vectors import with_vectors
from doubleread.workflows.imports.choices import AS_GUESSED, mappings, renamed
from doubleread.workflows.jobs.progress import Progress, collector_paused, silent
from doubleread.workflows.predictions import add_predictions
from doubleread.workflows.project import exports

_CHARACTERS_AT_ONCE = 500_000  # so that the features of many notes need no more memory than of few


@dataclass(frozen=True)
class Tagged:
    model: str
    readings: Readings
    notices: Sequence[str]

    @property
    def spans(self) -> int:
        return sum(len(reading.spans) for _, reading in self.readings)

    def as_export(self, format_name: str) -> exports.Export:
        return exports.of_predictions(self.model, self.readings, format_name)

    def save(self, out: Path, format_name: str) -> list[str]:
        """Returns what must be known about the files."""
        exports.save(exported := self.as_export(format_name), out)
        return exported.notices


def destination(out: Path, format_name: str | None, sources: Sequence[Path]) -> tuple[Path, str]:
    """Checked, and with its format: the one named, or that the file's name says, or else JSONL."""
    suffix = out.suffix.lower().removeprefix(".")
    format_name = format_name or (suffix if suffix in writable_formats() else "jsonl")
    exports.check_for_predictions(out, format_name, sources)
    return out, format_name


def with_text(notes: Sequence[Document]) -> Sequence[Document]:
    """A table whose column of texts was not recognised would give nothing but empty notes."""
    if not any(note.text.strip() for note in notes):
        raise DoublereadError(
            "None of these notes has any text. In a table, call its column “text”, or say which "
            "it is (--column HEADING=text)."
        )
    return notes


def tag(
    tagger: Tagger,
    notes: Sequence[Document],
    project: Path | None = None,
    progress: Progress = silent,
) -> Tagged:
    """`project` is the one that the notes are in, if any."""
    readings: list[Reading] = []
    encoder = find_encoder(tagger.recipe.encoder) if tagger.recipe.encoder else None

    def report(_: str, done: float) -> None:
        progress(
            f"Tagging {counted(len(notes), 'note')}",
            (len(readings) + done * len(texts)) / len(notes),
        )

    for texts in _portions([note.text for note in notes]):
        report("", 0)
        with collector_paused():
            tokens = list(map(tokenize, texts))
            features = tagger.features_of(texts, tokens)
        if encoder:
            features = with_vectors(features, texts, encoder, project, report)
        try:
            readings += tagger.read(texts, tokens, features)
        except tagger_file.MALFORMED as error:
            raise tagger_file.damaged("The tagger’s file") from error
    pairs = list(zip(notes, readings, strict=True))
    familiar = _of_known_patients(tagger, pairs, project)
    return Tagged(tagger.name, pairs, worded.about_tagging(tagger, pairs, familiar))


def _portions(texts: Sequence[str]) -> Iterator[list[str]]:
    portion, size = [], 0
    for text in texts:
        portion.append(text)
        if (size := size + len(text)) >= _CHARACTERS_AT_ONCE:
            yield portion
            portion, size = [], 0
    if portion:
        yield portion


def _of_known_patients(tagger: Tagger, pairs: Readings, project: Path | None) -> int:
    """New notes of patients whom it was trained on. Its file names none, so the texts tell."""
    new = [patient_of(note.fields) for note, reading in pairs if not reading.trained_on]
    others = [note for note, _ in pairs]
    if project and any(new):
        with connection.reading(project) as db:
            others = list(documents.every(db).values())
    known = {patient_of(note.fields) for note in others if tagger.has_learned(note.text)} - {""}
    return sum(patient in known for patient in new)


def keep_as_layer(path: Path, tagged: Tagged, layer: str) -> int:
    """Returns how many of its readings are new or changed."""
    with connection.reading(path) as db:
        in_use = {concept.name for concept in catalogue.concepts(db) if concept.in_use}
        new_names = mappings(db, AS_GUESSED).concepts
        stored = documents.by_id(db, (note.id for note, _ in tagged.readings))
    if any(n.id not in stored or stored[n.id].document.text != n.text for n, _ in tagged.readings):
        raise StaleError("The project’s notes have changed since they were tagged.")

    def as_now_called(span: Span) -> Span | None:
        """The project may have renamed a concept since the tagger was trained."""
        concept = span.concept if span.concept in in_use else renamed(span.concept, new_names)
        return replace(span, concept=concept) if concept else None

    predicted = {note.id: reading.following(as_now_called) for note, reading in tagged.readings}
    return add_predictions(path, layer, predicted, f"The tagger “{tagged.model}”")
