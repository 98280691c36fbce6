"""Running the risk-factor extractor over notes, and writing what it finds as i2b2 files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from doubleread.corpus.folds import patient_of
from doubleread.corpus.i2b2_tags import labels_of
from doubleread.corpus.model import Document, Reading, as_labels
from doubleread.errors import DoublereadError
from doubleread.formats.tools import i2b2_risk
from doubleread.formats.written import FIELDS_DROPPED
from doubleread.report.risk.findings import for_lack_of_data
from doubleread.risk.extractor import Extractor
from doubleread.risk.findings import Extraction
from doubleread.risk.settings import PRESETS, Settings
from doubleread.wording import counted
from doubleread.workflows.jobs.progress import Progress, reported, silent
from doubleread.workflows.project import exports
from doubleread.workflows.project.exports import Export
from doubleread.workflows.project.notes import notes_named
from doubleread.workflows.risk import models, training_layers
from doubleread.workflows.risk.models import Trained

PRESET = "run2"


@dataclass(frozen=True)
class Batch:
    extracted: Sequence[tuple[Document, Extraction]]
    trained: Trained | None
    of_known_patients: int  # notes that the model was not trained on, of patients whom it was

    @property
    def notices(self) -> list[str]:
        """What decided, and what would flatter a score."""
        empty = [note.id for note, _ in self.extracted if not note.text.strip()]
        said = [f"Notes without any text: {len(empty):,}, such as “{empty[0]}”."] if empty else []
        if self.trained is None:
            return ["No trained model was used: rules made every decision.", *said]
        said += [f"The extractor used {self.trained.origin}."]
        if on_rules := {part for _, extraction in self.extracted for part in extraction.on_rules}:
            said.append(for_lack_of_data(sorted(on_rules)))
        if seen := len({note.id for note, _ in self.extracted} & set(self.trained.origin.notes)):
            these = "this note" if len(self.extracted) == 1 else f"{seen:,} of these notes"
            said.append(f"It was trained on {these}, and will do worse on new ones.")
        if self.of_known_patients:
            said.append(
                f"It was trained on other notes of the same patients as {self.of_known_patients:,} "
                "of these, and will do worse on new patients."
            )
        return said


def settings_of(preset: str, thresholds: Iterable[str] = ()) -> Settings:
    if (chosen := PRESETS.get(preset.lower().replace(" ", ""))) is None:
        raise DoublereadError(f"There is no preset “{preset}”. Choose: {', '.join(PRESETS)}.")
    thresholds = list(thresholds)
    settings = chosen.with_thresholds(*thresholds)
    if not settings.glucose and any("glucose" in change.lower() for change in thresholds):
        raise DoublereadError("Run 2 leaves glucose out. Choose the preset run1 for its threshold.")
    return settings


def choose_model(path: Path | None, file: Path | None, rules: bool) -> Trained | None:
    """The file's, or else the project's."""
    if rules and file:
        raise DoublereadError("Ask for rules alone or for a model, not for both.")
    if file:
        return models.from_file(file)
    return models.kept(path) if path and not rules else None


def extract(
    notes: Sequence[Document],
    project: Path | None,
    settings: Settings,
    trained: Trained | None,
    progress: Progress = silent,
) -> Batch:
    """With the project's lexicons, or without a project the shipped ones."""
    model = trained.model if trained else None
    extractor = Extractor(training_layers.lexicons_of(project), settings, model)
    reading = reported(notes, f"Reading {counted(len(notes), 'note')}", progress)
    extracted = [(note, extractor.extract(note.text)) for note in reading]
    learned = notes_named(project, trained.origin.notes) if project and trained else []
    ids, patients = {note.id for note in learned}, {patient_of(n.fields) for n in learned} - {""}
    known = sum(note.id not in ids and patient_of(note.fields) in patients for note in notes)
    return Batch(extracted, trained, known)


def as_export(batch: Batch) -> Export:
    """The gold form, a file for each note."""
    readings = [
        (note, Reading((), as_labels(labels_of(extraction.tags))))
        for note, extraction in batch.extracted
    ]
    written = i2b2_risk.write("system", readings)
    losses = {what: n for what, n in written.changes.items() if what != FIELDS_DROPPED}
    notices = [f"In the files: {what} ({n:,})." for what, n in losses.items()]
    return Export(written.files, True, len(readings), 0, notices, False)


def save(batch: Batch, out: Path) -> list[str]:
    exported = as_export(batch)
    exports.save(exported, out)
    return exported.notices
