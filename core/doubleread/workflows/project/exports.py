"""A layer as files of another tool."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.corpus.labelling import is_positive
from doubleread.corpus.model import Answer, Document, Reading, Span
from doubleread.errors import DoublereadError
from doubleread.formats.links import kinds_in
from doubleread.formats.registry import all_formats, task_formats, writable_formats
from doubleread.formats.tools.common import flatten
from doubleread.formats.training_sets import SET_FORMATS
from doubleread.formats.written import (
    ATTRIBUTES_DROPPED,
    BLANK_DOCUMENTS_DROPPED,
    FIELDS_DROPPED,
    UNSPLIT_DOCUMENTS_DROPPED,
    Readings,
    Writer,
    Written,
)
from doubleread.store import catalogue, connection, documents
from doubleread.store import readings as stored_readings
from doubleread.values import replace
from doubleread.wording import counted, listing
from doubleread.workflows.compare.versions import Versions, load_versions, versions
from doubleread.workflows.jobs.progress import collector_paused
from doubleread.workflows.labelling import outcome
from doubleread.workflows.project.files import check_out, drafting
from doubleread.workflows.project.layers import caveats
from doubleread.workflows.project.splits import AS_USUAL, Splitting, with_splits
from doubleread.workflows.review import adjudicated, corrections

_HIDDEN = "those in documents that the filter hides"


@dataclass(frozen=True)
class Export:
    files: Mapping[str, bytes]  # a single file may be followed by a README of what it cannot say
    folder: bool
    documents: int
    spans: int  # of the layer's, those that are written
    notices: list[str]  # the first is the sum: all annotations = written + left out
    partial: bool
    contents: str = ""  # in words: the spans that are written, or else the other annotations

    def zipped(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in self.files.items():
                archive.writestr(name, content)
        return buffer.getvalue()


@dataclass(frozen=True)
class _Target:
    write: Writer
    folder: bool
    by_question: bool = False


def format_titles() -> dict[str, str]:
    titles = {name: format_.title for name, format_ in writable_formats().items()}
    return dict(sorted((titles | {name: f.title for name, f in SET_FORMATS.items()}).items()))


def task_titles() -> dict[str, str]:
    """Of the formats in which coders can be given documents, with a model's spans or without."""
    titles = {name: format_.title for name, format_ in task_formats().items()}
    return titles | {"inception": "INCEpTION"}  # what is written is no whole project


def export(
    path: Path,
    layer: str,
    format_name: str,
    single_coded: bool = False,
    splitting: Splitting = AS_USUAL,
) -> Export:
    """With `single_coded`, the adjudicated layer takes in what one of its coders alone read."""
    sets = SET_FORMATS.get(format_name)
    if splitting != AS_USUAL and not sets:
        raise DoublereadError(f"Only the formats {listing(list(SET_FORMATS))} are split into sets.")
    if single_coded and layer != ADJUDICATED:
        raise DoublereadError(f"Only the layer “{ADJUDICATED}” leaves out single-coded documents.")
    # With one coder nothing is adjudicated: the result is that coder's work, as corrected.
    alone = layer == ADJUDICATED and corrections.has_only_coder(path)
    layers = [] if alone else [layer]
    notices = caveats(path, layers)
    with collector_paused():
        with connection.reading(path) as db:
            is_model = not alone and catalogue.layer_named(db, layer).kind == "model"
            target = _Target(sets.write, folder=True) if sets else _target(format_name, is_model)
            whole = {} if target.by_question else stored_readings.whole_labels(db)
            readings = _readings(db, versions(db, layers))
            hidden = _readings(db, versions(db, layers, among=list(documents.hidden(db))))
        if layer == ADJUDICATED:
            added = corrections.single_coded(path, single_coded or alone)
            readings += added.readings
            notices += filter(None, [added.notice])
        readings.sort(key=lambda pair: pair[0].id)
        if whole:  # labels that the project splits into questions go back as they came
            readings, hidden = _with_answers(whole, readings), _with_answers(whole, hidden)
        if partial := "" if alone else _partial(path, layer):
            readings = [
                (replace(d, fields={**d.fields, "coverage": partial}), r) for d, r in readings
            ]
        if sets:
            in_splits, about_splits = with_splits([d for d, _ in readings], splitting)
            readings = list(zip(in_splits, (r for _, r in readings), strict=True))
            notices += about_splits
        return _export(target, layer, readings, hidden, notices, bool(partial))


def of_predictions(model: str, readings: Readings, format_name: str) -> Export:
    """Marked as the model's, where the format can say so."""
    return _export(_target(format_name, is_model=True), model, readings)


def as_tasks(notes: Sequence[Document], format_name: str) -> Export:
    """Documents for coders to read, with no annotations."""
    if format_name not in task_formats():
        raise _no_format(format_name, task_formats())
    exported = of_predictions("", [(note, Reading()) for note in notes], format_name)
    return replace(exported, notices=exported.notices[1:])


def _target(format_name: str, is_model: bool) -> _Target:
    format_ = all_formats().get(format_name)
    if format_ and (write := (format_.write_tasks if is_model else None) or format_.write):
        return _Target(write, format_.folder, format_.by_question)
    raise _no_format(format_name, task_formats() if is_model else format_titles())


def _no_format(name: str, choices: Iterable[str]) -> DoublereadError:
    return DoublereadError(f"There is no format “{name}”. Choose: {', '.join(choices)}.")


def _export(
    target: _Target,
    layer: str,
    readings: Readings,
    hidden: Readings = (),
    about_layer: Sequence[str] = (),
    partial: bool = False,
) -> Export:
    written = _without_false_positives(target.write, layer, readings)
    notices = [_sum(layer, readings, hidden, written), *about_layer]
    if written.changes:
        notices.append(f"Changed to fit the format: {_with_counts(written.changes)}.")
    if unplaced := sum(len(reading.unplaced) for _, reading in readings):
        notices.append(f"Not written: {counted(unplaced, 'quote')} found nowhere in the text.")
    notices += filter(None, [written.advice])
    if partial and (target.folder or FIELDS_DROPPED in written.changes):
        written.files.setdefault("README.md", "\n\n".join(notices).encode())
    spans = _spans(readings) - written.spans_left_out.total()
    others = sum(reading.annotations - len(reading.spans) for _, reading in readings)
    others -= written.others_left_out.total()
    dropped = (BLANK_DOCUMENTS_DROPPED, UNSPLIT_DOCUMENTS_DROPPED)
    return Export(
        written.files,
        target.folder,
        len(readings) - sum(written.changes[reason] for reason in dropped),
        spans,
        notices,
        partial,
        counted(others, "annotation") if others and not spans else counted(spans, "span"),
    )


def _with_answers(
    instead: Mapping[Answer, Answer], readings: Readings
) -> list[tuple[Document, Reading]]:
    return [
        (document, replace(r, answers=tuple(sorted(instead.get(a, a) for a in r.answers))))
        for document, r in readings
    ]


def _readings(db: connection.Connection, wanted: Versions) -> list[tuple[Document, Reading]]:
    loaded = load_versions(db, wanted)
    return [(stored.document, reading) for stored, read in loaded for reading in read.values()]


def _without_false_positives(write: Writer, layer: str, readings: Readings) -> Written:
    """Without the attribute that holds its label, a rejected candidate would pass for positive."""
    written = write(layer, readings)
    if ATTRIBUTES_DROPPED not in written.changes:
        return written
    lost = Written()
    positive = [(d, flatten.following(r, _if_positive, lost)) for d, r in readings]
    if not (rejected := _spans(readings) - _spans(positive)):
        return written
    written = write(layer, positive)
    reason = "negative and invalid candidates, which would pass for positive here"
    written.changes = lost.changes + written.changes
    written.spans_left_out = Counter({reason: rejected}) + written.spans_left_out
    written.others_left_out = lost.others_left_out + written.others_left_out
    return written


def _if_positive(span: Span) -> Span | None:
    return span if is_positive(span) else None


def _sum(layer: str, readings: Readings, hidden: Readings, written: Written) -> str:
    """The layer's annotations = written + left out, with each reason."""
    every = [reading for _, reading in [*readings, *hidden]]
    total, kinds = sum(reading.annotations for reading in every), kinds_in(every)
    left_out = written.spans_left_out + written.others_left_out
    left_out += Counter({_HIDDEN: sum(reading.annotations for _, reading in hidden)})
    reasons = f": {_with_counts(left_out)}" if left_out else ""
    return (
        f"“{layer}” has {counted(total, 'annotation')}{f' ({kinds})' if kinds else ''} "
        f"= {total - left_out.total():,} written + {left_out.total():,} left out{reasons}."
    )


def _spans(readings: Readings) -> int:
    return sum(len(reading.spans) for _, reading in readings)


def _with_counts(counts: Counter[str]) -> str:
    return "; ".join(f"{what} ({count:,})" for what, count in counts.most_common())


def _partial(path: Path, layer: str) -> str:
    """For the files themselves to say, since they travel without the page that made them."""
    if layer == outcome.name_of(path):
        return outcome.coverage(path).shortfall
    return adjudicated.coverage(path).shortfall if layer == ADJUDICATED else ""


def check_for_predictions(out: Path, format_name: str, sources: Iterable[Path]) -> None:
    """Before the long work of making them."""
    check_out(out, _target(format_name, is_model=True).folder and not _is_zip(out), sources)


def _is_zip(out: Path) -> bool:
    return out.suffix.lower() == ".zip"


def save(exported: Export, out: Path) -> None:
    zipped = _is_zip(out)
    as_folder = exported.folder and not zipped
    with drafting(out) as draft:
        check_out(out, as_folder)
        if not as_folder:
            draft.write_bytes(exported.zipped() if zipped else next(iter(exported.files.values())))
            return
        draft.mkdir()
        for name, content in exported.files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        if out.exists():
            out.rmdir()
