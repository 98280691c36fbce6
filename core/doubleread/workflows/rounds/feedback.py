"""One page and one worklist for each coder."""

from pathlib import Path

from doubleread.corpus.model import extent_of
from doubleread.diagnosis.feedback import Feedback, Fix, worklist
from doubleread.diagnosis.habits import habits_of
from doubleread.report.diagnosis.coder import reason_of
from doubleread.report.rounds.feedback import feedback_records
from doubleread.report.tables import frame, to_csv
from doubleread.store import catalogue, connection, guideline
from doubleread.workflows import diagnosis, report
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import cached, figure
from doubleread.workflows.compare.documents import all_documents
from doubleread.workflows.guideline.breaches import breaches
from doubleread.workflows.jobs.progress import Progress, collector_paused, silent
from doubleread.workflows.project import layers
from doubleread.workflows.project.files import save_file
from doubleread.workflows.project.overview import overview
from doubleread.workflows.project.questions import question_input

_GOLD = ("reference", "adjudicated")


def yardsticks(path: Path, coder: str) -> list[str]:
    """The layers that share documents with the coder. The fittest to tell their habits is first.

    That is a gold standard, unless it has under half as many as a colleague: the first documents
    to be settled are those with fewest disputes, and so show little.
    """
    golden = diagnosis.references(path)
    shared = {
        name: cached(path, layers.count_documents, (coder, name))
        for name in (*golden, *overview(path).coders)
        if name != coder
    }
    ranked = sorted(shared, key=lambda name: -shared[name] * (2 if name in golden else 1))
    return [name for name in ranked if shared[name]]


def feedback(
    path: Path,
    coder: str,
    against: str | None = None,
    latest: bool = False,
    progress: Progress = silent,
) -> Feedback:
    """The habits are of the baseline, unless `latest`. The places to fix are of the latest work."""
    coder = layers.choose_layer(path, coder)
    named = [layers.choose_pair(path, [coder, against])[1]] if against else []
    usable = [*named, *yardsticks(path, coder)]
    with connection.reading(path) as db:
        known, rules = catalogue.layers(db), guideline.current(db).rules
    gold = next((name for name in usable if known[name].kind in _GOLD), None)
    card = None
    if usable:
        card = cached(path, diagnosis.scorecard, (coder, usable[0]), latest, progress=progress)
    between_equals = card is not None and card.reference != gold
    broken = [
        Fix(b.document, b.place.start, b.place.end, b.place.spans, b.place.wanted, b.rule)
        for b in cached(path, breaches, coder, progress=progress)
    ]
    differing = cached(path, _differences, (coder, gold), progress=progress) if gold else []
    habits = habits_of(card, between_equals) if card else []
    return Feedback(coder, card, between_equals, habits, rules, gold, worklist(broken, differing))


def worklist_csv(given: Feedback) -> bytes:
    """It quotes the documents, as an export does."""
    columns, rows = feedback_records(given)["worklist"]
    return to_csv(frame(rows, columns))


def check_names(page: Path | None, places: Path | None) -> None:
    """Before the work, and so that a slip of the hand overwrites no source or project."""
    if page:
        report.check_html_name(page)
    if places:
        report.check_csv_name(places)


def save(
    path: Path, given: Feedback, page: Path | None, places: Path | None, text: bool, latest: bool
) -> None:
    if page:
        save_file(report.feedback_html(path, given, text, latest), page)
    if places:
        save_file(worklist_csv(given), places)


@figure(inputs.concepts, question_input, layers="pair")
def _differences(path: Path, pair: tuple[str, str], progress: Progress = silent) -> list[Fix]:
    """Of a coder's latest work from a gold standard."""
    card = cached(path, diagnosis.scorecard, pair, True, progress=progress)
    comments = {o.example.dispute: reason_of(o) for o in card.overruled if not o.by_rule}
    fixes = []
    with collector_paused():
        for view in all_documents(path, pair, progress=progress):
            for key, dispute in view.asked.items():
                has, wanted = (dispute.options[name] for name in pair)
                place, comment = extent_of([*has, *wanted]), comments.get(key, "")
                fixes.append(Fix(view.document, *place, has, wanted, None, comment))
    return fixes
