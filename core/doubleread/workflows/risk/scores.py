"""Scores one set of files against another. Only the tags count, so no offset is checked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from doubleread.corpus.i2b2_tags import Tag, tags_in
from doubleread.corpus.model import is_synthetic
from doubleread.errors import DoublereadError, Place, Problem, SourceError
from doubleread.formats.detection import parse_sources
from doubleread.formats.interface import Context
from doubleread.formats.parsed import Notice, RawReading, excerpt, summarise
from doubleread.formats.sources import source_at
from doubleread.formats.tools.i2b2_risk import NO_RISK_FACTOR
from doubleread.risk.scores import Scores, score


@dataclass(frozen=True)
class Scored:
    scores: Scores
    notices: Sequence[str]
    synthetic: bool


def score_files(
    gold: Path,
    system: Path,
    only: Iterable[str] = (),
    run: str | None = None,
    encoding: str | None = None,
) -> Scored:
    notices: list[Notice] = []
    truth, predicted = _readings(gold, encoding, notices), _readings(system, encoding, notices)
    if not any(tags_in(reading.labels) for reading in truth):
        what = "No note here has a risk-factor tag."
        raise SourceError(Problem(Place(str(gold)), what, "Name the gold standard first."))
    scores = score(_tags(truth), _tags(_of_run(predicted, run)), only)
    synthetic = any(is_synthetic(copy.fields) for copy in truth)
    return Scored(scores, summarise(notices), synthetic)


def _readings(path: Path, encoding: str | None, notices: list[Notice]) -> list[RawReading]:
    context = Context({})
    (files,) = parse_sources([source_at(path)], None, encoding, context)
    context.interview.require_answers()
    if problems := [problem for parsed in files for problem in parsed.problems]:
        raise SourceError(*problems)
    notices += [notice for parsed in files for notice in parsed.notices]
    lost = (loss for parsed in files for loss in parsed.losses if loss.reason is NO_RISK_FACTOR)
    notices += [
        Notice(loss.place, "Elements that are no risk factors are left out.") for loss in lost
    ]
    if not (readings := [reading for parsed in files for reading in parsed.readings]):
        what, remedy = "It holds texts, but no tags.", "Name a folder of i2b2 XML files."
        raise SourceError(Problem(Place(str(path)), what, remedy))
    return readings


def _of_run(readings: Sequence[RawReading], run: str | None) -> list[RawReading]:
    """A system's folder may hold several runs, as in 100-01first.xml and 100-01second.xml."""
    runs = sorted({reading.coder or "" for reading in readings})
    if run not in runs and (run is not None or len(runs) > 1):
        names = ", ".join(f"“{name}”" for name in runs)
        raise DoublereadError(f"The system's files name the runs {names}. Choose one (--run NAME).")
    return [reading for reading in readings if run in (None, reading.coder or "")]


def _tags(readings: Iterable[RawReading]) -> dict[str, frozenset[Tag]]:
    copies = defaultdict(list)
    for reading in readings:
        copies[reading.document].append(reading)
    problems = [
        Problem(other.place, f"Note {excerpt(name)} has other tags in {first.place}.", "Keep one.")
        for name, (first, *others) in copies.items()
        for other in others
        if other.labels != first.labels
    ]
    if problems:
        raise SourceError(*problems)
    return {name: tags_in(own_copies[0].labels) for name, own_copies in copies.items()}
