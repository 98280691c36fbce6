"""Lexicons and candidate labelling in words and tables."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict

import pandas as pd

from doubleread.agreement.candidates import ItemAgreement, LabelAgreement
from doubleread.corpus.i2b2_tags import TIMES
from doubleread.corpus.labelling import LABEL, STATUS, TIME, Candidate, Judgement, values_of
from doubleread.corpus.lexicons import ROLES, Lexicon
from doubleread.corpus.model import Attributes, Document, Span
from doubleread.lexicons.builder import TermScore
from doubleread.lexicons.changes import Change
from doubleread.report.grids import Grid, Row, interval_notes, with_interval
from doubleread.report.records import Record, estimate_record, resampled_record
from doubleread.report.tables import frame
from doubleread.report.words import number
from doubleread.review.candidates import LabelProgress, Listed
from doubleread.wording import counted, listing, percent

_PLACE = ("document", "concept", "start", "end", "words")
TERM_COLUMNS = ("concept", "term", "matches", "marked", "precision")
MISSED_COLUMNS = (*_PLACE, "reason")
CANDIDATE_COLUMNS = (
    *("candidate", "assignment", *_PLACE, "fragments"),
    *("status", "coder_a", "answer_a", "coder_b", "answer_b", "dispute", "settled_answer"),
)
HISTORY_COLUMNS = ("judgement", "at", "coder", "action", "answer", "undone", "candidate", *_PLACE)
PROGRESS_COLUMNS = (
    *("assignment", "coder_a", "coder_b", "documents", "concepts", "highlights", "candidates"),
    *("labelled_a", "labelled_b", "compared", "unsettled"),
)
AGREEMENT_COLUMNS = (
    *("concept", "coder_a", "coder_b", "on", "compared", "documents", "accuracy"),
    *("kappa", "kappa_low", "kappa_high", "kappa_reliable"),
    *("undefined_because", "resampled", "resampled_count"),
)
CHANGE_COLUMNS = ("concept", "documents", "unfinished", "original_only", "both", "new_only")


def answer_words(answer: Attributes) -> str:
    times = sorted(values_of(answer, TIME), key=lambda x: TIMES.index(x) if x in TIMES else 3)
    values = [*(time.removesuffix(" DCT") for time in times), *values_of(answer, STATUS)]
    return ", ".join(filter(None, [*values_of(answer, LABEL), " + ".join(values)]))


def both_answers(row: Listed) -> str:
    said = zip(row.coders, row.candidate.answers, strict=True)
    return " · ".join([*(f"{coder}: {answer_words(x or ())}" for coder, x in said), row.status])


def lexicon_summary(lexicon: Lexicon) -> str:
    roles = Counter(term.role for term in lexicon.terms)
    parts = [counted(roles["base"], "base term")]
    parts += [counted(roles[role], role) for role in ROLES[1:] if roles[role]]
    value = lexicon.measurement
    paired = f", paired with a value from {value.lowest:g} to {value.highest:g}" if value else ""
    return f"{lexicon.concept} has {', '.join(parts)}{paired}."


def _place(document: Document, span: Span) -> Record:
    values = (document.id, span.concept, span.start, span.end, span.text_in(document.text))
    return dict(zip(_PLACE, values, strict=True))


def term_records(scores: Mapping[str, Sequence[TermScore]]) -> list[Record]:
    return [
        {"concept": concept, **asdict(score), "precision": score.precision}
        for concept, own in scores.items()
        for score in own
    ]


def terms_grid(scores: Iterable[TermScore]) -> Grid:
    rows = []
    for score in scores:
        figures = f"{score.matches:,}", f"{score.marked:,}", number(score.precision, 2)
        rows.append(Row([score.term, *figures], score.term))
    return Grid(["Term", "Matches", "Marked", "Precision"], rows)


def precision_headline(scores: Sequence[TermScore], layer: str) -> str:
    matches, marked = sum(score.matches for score in scores), sum(score.marked for score in scores)
    if not matches:
        return f"No term of this lexicon has a match in the documents of “{layer}”."
    share = percent(marked / matches)
    every = f"{matches:,} {'match' if matches == 1 else 'matches'}"
    return f"“{layer}” marks {marked:,} of this lexicon’s {every} ({share})."


def missed_records(missed: Iterable[tuple[Document, Span, str]]) -> list[Record]:
    return [_place(document, span) | {"reason": reason} for document, span, reason in missed]


def candidate_records(listed: Iterable[Listed], settled: Mapping[int, Span | None]) -> list[Record]:
    """`settled` has what became of each finished candidate. None is that Review left it out."""
    records = []
    for row in listed:
        candidate = row.candidate
        record = {
            "candidate": candidate.pk,
            "assignment": candidate.assignment,
            **_place(row.document, candidate.span),
            "fragments": [list(pair) for pair in candidate.span.fragments],
            "status": row.status,
        }
        for side, coder, answer in zip("ab", row.coders, candidate.answers, strict=True):
            record |= {f"coder_{side}": coder, f"answer_{side}": answer_words(answer or ())}
        final = ""
        if candidate.pk in settled:
            final = answer_words(span.attributes) if (span := settled[candidate.pk]) else "left out"
        records.append(record | {"dispute": row.dispute, "settled_answer": final})
    return records


def history_table(history: Iterable[tuple[Judgement, Candidate, Document]]) -> pd.DataFrame:
    records = []
    for said, candidate, document in history:
        row = said.pk, said.at, said.coder, said.kind, answer_words(said.answer), bool(said.undone)
        place = _place(document, candidate.span).values()
        records.append(dict(zip(HISTORY_COLUMNS, (*row, candidate.pk, *place), strict=True)))
    return frame(records, HISTORY_COLUMNS)


def progress_records(progress: Iterable[LabelProgress]) -> list[Record]:
    rows = (
        [
            *(row.assignment.number, *row.assignment.coders, row.documents),
            *(list(row.assignment.asked), row.highlights, row.candidates, *row.labelled),
            *(row.compared, row.unsettled),
        ]
        for row in progress
    )
    return [dict(zip(PROGRESS_COLUMNS, row, strict=True)) for row in rows]


def progress_headline(progress: Sequence[LabelProgress]) -> str:
    pairs = {row.assignment.pair for row in progress}
    who = " and ".join(progress[0].assignment.coders)
    who = f"{who} have both" if len(pairs) == 1 else "Both coders of a pair have"
    both, every = sum(x.compared for x in progress), sum(x.candidates for x in progress)
    unsettled = sum(row.unsettled for row in progress)
    left = counted(unsettled, "difference") if unsettled else "No differences"
    return f"{who} labelled {both:,} of {counted(every, 'candidate')}. {left} to settle."


def renamed(assignment: int, old: str, new: str) -> str:
    return f"In assignment {assignment}, “{old}” is now called “{new}”."


def replaced(assignment: int, old: str, new: str, continued_in: int) -> str:
    if continued_in == assignment:
        return f"“{new}” takes the place of “{old}” in assignment {assignment}."
    return (
        f"Assignment {assignment} keeps what “{old}” labelled. The rest is now assignment "
        f"{continued_in}, with “{new}”. Send its link to both its coders."
    )


def progress_grid(progress: Iterable[LabelProgress]) -> Grid:
    rows = []
    for row in progress:
        assignment, names = row.assignment, list(row.assignment.asked)
        concepts = ", ".join(names) if len(names) < 4 else counted(len(names), "concept")
        continues = f", the rest of {assignment.continues}" if assignment.continues else ""
        cells = [
            f"{assignment.number}{continues}\n{concepts}",
            f"{row.documents:,}\n{_narrow(assignment.documents)}",
        ]
        given = _narrow(f"and {counted(row.highlights, 'highlight')}") if row.highlights else ""
        cells.append(f"{row.candidates:,}\n{given}".strip())
        cells += [
            f"{n:,}\n{coder}" for n, coder in zip(row.labelled, assignment.coders, strict=True)
        ]
        rows.append(Row([*cells, f"{row.compared:,}", f"{row.unsettled:,}"]))
    headings = ["Assignment", "Documents", "Candidates"]
    headings += ["Labelled\nby the first", "Labelled\nby the second", "Labelled\nby both"]
    return Grid([*headings, "Differences\nto settle"], rows)


def agreement_records(measured: Iterable[LabelAgreement]) -> list[Record]:
    rows = (
        [
            *(pair.concept, *pair.coders, on, part.items, part.documents, part.accuracy),
            *(*estimate_record("kappa", part.kappa).values(), part.undefined_because),
            *resampled_record(part.resampled).values(),
        ]
        for pair in measured
        for on, part in ((LABEL, pair.label), (pair.attribute, pair.value))
        if on
    )
    return [dict(zip(AGREEMENT_COLUMNS, row, strict=True)) for row in rows]


def agreement_headline(measured: Sequence[LabelAgreement]) -> str:
    items, agreed = (sum(getattr(x.label, name) for x in measured) for name in ("items", "agreed"))
    if not items:
        return "No candidate has been labelled by both of its coders yet."
    said = f"Of {counted(items, 'candidate')} that both coders labelled, {agreed / items:.1%} got "
    said += "the same label."
    if timed := [pair.value for pair in measured if pair.attribute == TIME and pair.value.items]:
        items, agreed = sum(pair.items for pair in timed), sum(pair.agreed for pair in timed)
        said += f" Of {items:,} that both called positive, {agreed / items:.1%} got the same time."
    return said


def agreement_grid(measured: Sequence[LabelAgreement]) -> Grid:
    timed = any(pair.attribute for pair in measured)
    rows = []
    for pair in measured:
        cells = [f"{pair.concept}\n{' and '.join(pair.coders)}", *_cells(pair.label)]
        if pair.label.items < pair.candidates:
            cells[1] += f"\nof {pair.candidates:,}"
        if timed:
            cells += _cells(pair.value) if pair.attribute else ["not asked", "", ""]
        if pair.attribute == STATUS:
            cells[4] += "\nstatus"
        rows.append(Row(cells, pair.concept))
    headings = ["Concept\nand pair", "Compared", "Same label\naccuracy", "κ\nvalidity/polarity"]
    if timed:
        headings += ["Both\npositive", "Same time\naccuracy", "κ\ntime"]
    notes = ["This is the paper’s Table 2. Under each κ is its 95% interval."]
    notes += interval_notes(rows, *(pair.label.resampled for pair in measured))
    return Grid(headings, rows, notes)


def _narrow(words: str) -> str:
    """A cell of numbers does not wrap by itself, and would push the last columns out of sight."""
    return textwrap.fill(words, 14)


def _cells(part: ItemAgreement) -> list[str]:
    if not part.items:
        return ["0", "none yet", ""]
    why = f"\n{_narrow(part.undefined_because)}" if part.undefined_because else ""
    return [f"{part.items:,}", number(part.accuracy), with_interval(part.kappa, 3) + why]


def change_records(changes: Iterable[Change]) -> list[Record]:
    return [{name: getattr(change, name) for name in CHANGE_COLUMNS} for change in changes]


def changes_headline(changes: Sequence[Change]) -> str:
    if not any(change.documents for change in changes):
        return "No document has all its candidates of a concept labelled and settled yet."
    removed, added, lost, gained = (
        sum(len(getattr(change, name)) for change in changes)
        for name in ("removed", "added", "lost", "gained")
    )
    said = f"Labelling added {counted(added, 'document-level annotation')} and removed {removed:,}."
    snapping = [f"{did} {count:,}" for did, count in (("lost", lost), ("added", gained)) if count]
    return f"{said} Before that, snapping {listing(snapping)}." if snapping else said


def changes_grid(changes: Sequence[Change]) -> Grid:
    columns = {
        "Lost in snapping\noriginal only": [len(change.lost) for change in changes],
        "Removed\noriginal only": [len(change.removed) for change in changes],
        "Kept\nboth": [change.both for change in changes],
        "Added\nnew only": [len(change.added) for change in changes],
        "Added in snapping\nnew only": [len(change.gained) for change in changes],
    }
    columns = {name: own for name, own in columns.items() if any(own) or "snapping" not in name}
    rows = []
    for i, changed in enumerate(changes):
        documents = f"{changed.documents:,}"
        if changed.unfinished:
            documents += f"\n{changed.unfinished:,} unfinished"
        counts = (f"{own[i]:,}" for own in columns.values())
        rows.append(Row([changed.concept, documents, *counts], changed.concept))
    rows.append(Row(["Total", "", *(f"{sum(own):,}" for own in columns.values())], total=True))
    notes = ["Counts are by document and time, and by class for drugs; not by mention."]
    notes.append("Under each heading is the column of the paper’s Table 1 that it counts towards.")
    if any(change.unfinished for change in changes):
        notes.append(
            "Unfinished documents do not count yet, which favours those with little to label."
        )
    return Grid(["Concept", "Documents", *columns], rows, notes)
