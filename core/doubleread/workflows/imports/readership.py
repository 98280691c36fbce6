"""Who read what, where the files leave that open: missing rows, and empty documents."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from doubleread.agreement.batch_counts import count_documents
from doubleread.agreement.coefficients import defined, kappa
from doubleread.corpus.model import Reading
from doubleread.formats import losses
from doubleread.formats.parsed import excerpt
from doubleread.formats.questions import Question, either
from doubleread.store import catalogue, documents
from doubleread.wording import counted, listing
from doubleread.workflows.imports.attribution import look_alikes
from doubleread.workflows.imports.choices import Choices, Names, renamed
from doubleread.workflows.imports.draft import Findings, Work
from doubleread.workflows.imports.stored import Stored
from doubleread.workflows.imports.tallies import is_large

# A setting: the coders whose files list only spans, since the other's file may come weeks later.
ONLY_SPANS = "coders who list only spans"
_MANY_EMPTY, _MOVES_KAPPA = 10, 0.05
_EMPTY = "empty documents"
_PARTNERS = 3
_CHUNK = 2000  # documents that are counted at once
_Readings = Mapping[str, Reading]


def settle_absent(
    work: dict[str, Work],
    ids: Collection[str],
    stored: Stored,
    names: Names,
    choices: Choices,
    findings: Findings,
) -> None:
    """Gives a coder an empty reading of each document that they read without leaving a row."""
    given = choices.all_read
    coders = {name for name, own in work.items() if own.kind == "coder"}
    listing_spans = {name for name in coders if work[name].only_spans}
    before = json.loads(catalogue.setting(stored.db, ONLY_SPANS) or "[]")
    earlier = {name for old in before if (name := renamed(old, names, stored.layers))}
    if not listing_spans <= earlier:
        findings.settings[ONLY_SPANS] = json.dumps(sorted(earlier | listing_spans))
    # Beside files that list only spans, one that lists its documents is not what the user means.
    meant = listing_spans or (coders if given else set())
    absent = _absent(work, meant, earlier, ids, stored)
    deleted = {name: gone for name in sorted(meant) if (gone := _deleted(name, work[name], stored))}
    rowless = {name: [*absent.get(name, ()), *deleted.get(name, ())] for name in absent | deleted}
    in_doubt = {
        name: lacking for name, lacking in rowless.items() if name in listing_spans | earlier
    }
    answer = given
    if in_doubt and (deleted or len({*work, *stored.layers}) > 1):
        question = _about_absent(in_doubt, [*work, *stored.layers])
        # A coder who comes later may well have read only a sample.
        about = sorted({*in_doubt, *listing_spans})
        answer = findings.interview.ask(replace(question, about=about), given)
    for name, lacking in absent.items() if answer else ():
        work.setdefault(name, Work("coder")).readings.update(dict.fromkeys(lacking, Reading()))
        these = counted(len(lacking), "more document")
        findings.remarks.append(f"“{name}” counts as having read {these} and found nothing.")
    for name, gone in deleted.items() if answer else ():
        _empty(name, work[name], gone, choices.merge_repeats, findings)


def _deleted(name: str, own: Work, stored: Stored) -> dict[str, int]:
    """The coder's stored spans in each document of the import for which they now have no row.

    Only files that repeat some of the coder's documents can be a new version of that work.
    """
    recorded, before = {copy.document.id for copy in own.copies}, stored.readings(name)
    if recorded.isdisjoint(before):
        return {}
    return {d: len(before[d].spans) for d in sorted(before.keys() - recorded) if before[d].spans}


def _empty(
    name: str, own: Work, gone: Mapping[str, int], adding: bool | None, findings: Findings
) -> None:
    """A few corrected rows beside all the texts must not wipe out the rest unasked."""
    lost = sum(gone.values())
    evidence = (
        f"The files have no row for {counted(len(gone), 'document')} in which “{name}” has "
        f"{counted(lost, 'span')} in the project: {_some(list(gone))}."
    )
    if is_large(lost, sum(len(reading.spans) for reading in own.readings.values())):
        options = either(
            "merge_repeats",
            "Keep them: the files are only a part of this coder's work",
            "Remove them: their rows were deleted",
        )
        text = f"Are the spans of “{name}” that the files lack to stay?"
        question = Question(f"missing rows of {name}", text, [evidence], options, about=list(gone))
        adding = findings.interview.ask(question, adding) is not False
    if not adding:
        own.readings.update(dict.fromkeys(gone, Reading()))
        findings.warnings.append(f"{evidence} These spans are removed.")


def _absent(
    work: Mapping[str, Work],
    coders: Collection[str],
    earlier: Collection[str],
    ids: Collection[str],
    stored: Stored,
) -> dict[str, list[str]]:
    """The documents of which neither the files nor the project hold a coder's record.

    Two coders' tables of one batch may come in two imports, so the batch is both together.
    """
    if not coders and not earlier:
        return {}
    absent, joined = {}, set()
    for name in sorted(name for name, own in work.items() if own.kind == "coder"):
        recorded = {copy.document.id for copy in work[name].copies}
        read = stored.read_by(name)
        joining = (recorded & stored.pks.keys()) - read
        joined |= joining
        pks = [stored.pks[document] for document in joining if work[name].only_spans]
        if name in coders:
            absent[name] = {*ids, *documents.imported_with(stored.db, pks)} - recorded - read
    for name in sorted(set(earlier).intersection(stored.coders) - work.keys()):
        if not joined.isdisjoint(read := stored.read_by(name)):
            absent[name] = set(ids) - stored.pks.keys() - read
    return {name: sorted(lacking) for name, lacking in absent.items() if lacking}


def _about_absent(absent: Mapping[str, Sequence[str]], layers: Sequence[str]) -> Question:
    evidence = [
        f"“{name}” has no row for {counted(len(lacking), 'document')}: {_some(lacking)}."
        for name, lacking in absent.items()
    ]
    evidence += look_alikes("coders", absent, layers)  # a misspelt name lacks most documents
    text = "The files list only spans. Did a coder read the documents in which they have none?"
    options = either(
        "all_read",
        "Every coder read every document, and found nothing in these",
        "Each coder read only the documents that they marked, so these are not compared",
    )
    return Question("absent documents", text, evidence, options)


def _some(ids: Sequence[str]) -> str:
    named = [excerpt(name, 30) for name in ids[:3]]
    return listing(named + [f"{len(ids) - 3:,} more"] * (len(ids) > 3))


def settle_empty(
    work: Mapping[str, Work],
    texts: Mapping[str, str],
    stored: Stored,
    given: bool | None,
    findings: Findings,
) -> None:
    """A document without spans may never have been opened. It is asked about where that matters."""
    unsure = {name: ids for name, own in work.items() if (ids := _unsure(own))}
    coders = sorted({*stored.coders, *(name for name, w in work.items() if w.kind == "coder")})

    newcomers = {name for name in coders if name not in stored.layers}
    read = {
        name: {**stored.readings(name), **(work[name].readings if name in work else {})}
        for name in (coders if unsure or newcomers else ())
    }
    readers = defaultdict(list)
    for name, own in read.items():
        for document in own:
            readers[document].append(name)

    def effect(name: str, empty: Collection[str], among: Collection[str]) -> str | None:
        """Against the few who marked most there, since a crowd has too many pairs."""
        marked: Counter[str] = Counter()
        for document in empty:
            others = (other for other in readers[document] if other != name and other in among)
            marked.update({other: 1 + len(read[other][document].spans) for other in others})
        for other, _ in marked.most_common(_PARTNERS):
            if moved := _moves_kappa(read[name], read[other], empty, texts):
                these = counted(len(empty), "document")
                return f"“{name}” marked nothing in {these}. Against “{other}”, {moved}."
        return None

    evidence = [
        said
        for name, ids in unsure.items()
        if name in read and len(ids | stored.read_by(name, only_empty=True)) >= _MANY_EMPTY
        if (said := effect(name, ids, read))
    ]
    answer = given
    if evidence or (unsure and _EMPTY in findings.interview.remembered):
        text = "The tool does not record whether a document was opened. Were the empty ones read?"
        options = either(
            "keep_unsure", "They were read, and nothing was found", "They were never opened"
        )
        answer = findings.interview.ask(Question(_EMPTY, text, evidence, options), given)
    for name in sorted(set(stored.coders) - work.keys()) if newcomers else ():
        empty = [document for document, one in read[name].items() if not one.spans]
        if len(empty) >= _MANY_EMPTY and (said := effect(name, empty, newcomers)):
            remedy = "If they were never opened, exclude them with the document filter."
            findings.warnings.append(f"In the project, {said} {remedy}")
    for name, ids in unsure.items():
        these = f"Of the documents of “{name}”, {len(ids):,} of {len(work[name].readings):,}"
        fate = "They count as read, with nothing found (--drop-unsure leaves them out)."
        if answer is False:
            fate = "They are left out."
            dropped = {copy.document.id: copy for copy in work[name].copies}
            work[name].losses += [
                losses.Loss(losses.CHOSEN, dropped[document].place, count)
                for document in sorted(ids)
                if (count := work[name].readings.pop(document).annotations)
            ]
        said = f"{these} have no spans and may never have been opened. {fate}"
        idle = answer is None and len(ids) == len(work[name].readings) >= _MANY_EMPTY
        (findings.warnings if idle else findings.remarks).append(said)


def _unsure(own: Work) -> set[str]:
    """Work in progress that has nothing in it yet may not have been begun either."""
    sure = {
        copy.document.id
        for copy in own.copies
        if copy.status == "finished" or (copy.status == "unfinished" and copy.annotations)
    }
    return {c.document.id for c in own.copies if c.document.id in own.readings} - sure


def _moves_kappa(
    a: _Readings, b: _Readings, empty: Collection[str], texts: Mapping[str, str]
) -> str | None:
    shared = a.keys() & b.keys() & texts.keys()
    if _is_negligible(shared.intersection(empty), shared, a, b, texts):
        return None
    rest, doubted = (_table(ids, a, b, texts) for ids in (shared - set(empty), shared & set(empty)))
    with_them, without = _kappa(rest, doubted), _kappa(rest)
    if with_them is None or without is None or abs(with_them - without) <= _MOVES_KAPPA:
        return None
    return f"κ is {with_them:.3f} with them and {without:.3f} without"


def _is_negligible(
    some: Collection[str], of: Collection[str], a: _Readings, b: _Readings, texts: Mapping[str, str]
) -> bool:
    """So little of the text and of what is marked cannot move κ by much, and counting is slow."""

    def marked(ids: Collection[str]) -> int:
        spans = (span for side in (a, b) for name in ids for span in side[name].spans)
        return sum(end - start for span in spans for start, end in span.fragments)

    length, whole = (sum(len(texts[name]) for name in ids) for ids in (some, of))
    return length <= whole / 20 and marked(some) <= marked(of) / 50


@dataclass(frozen=True)
class _Table:
    marked: Sequence[int]  # t-units: by both, by the first alone, and by the second alone
    units: int
    concepts: frozenset[str]


def _table(ids: Iterable[str], a: _Readings, b: _Readings, texts: Mapping[str, str]) -> _Table:
    marked, units, concepts, left = np.zeros(3, np.int64), 0, set(), iter(ids)
    while chunk := list(islice(left, _CHUNK)):
        sides = ([{span.mention for span in side[name].spans} for name in chunk] for side in (a, b))
        counts = count_documents([texts[name] for name in chunk], *sides)
        marked += counts.rows[:, :3].sum(axis=0)
        units += int(np.maximum(2 * counts.tokens - 1, 0).sum())
        concepts |= {concept for _, concept in counts.used}
    return _Table(marked.tolist(), units, frozenset(concepts))


def _kappa(*tables: _Table) -> float | None:
    both, only_a, only_b = (sum(cell) for cell in zip(*(t.marked for t in tables), strict=True))
    concepts = len({concept for table in tables for concept in table.concepts})
    cells = concepts * sum(table.units for table in tables)
    return defined(float(kappa(both, only_a, only_b, cells - both - only_a - only_b)))
