"""From parsed files to each coder's checked readings, with all that was lost on the way."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from doubleread.corpus.model import Document
from doubleread.formats import losses
from doubleread.formats.accounts import KnownCoders, drop_authors, settle_accounts
from doubleread.formats.alignment import bare
from doubleread.formats.coders import guess_coders
from doubleread.formats.concept_features import name_concepts
from doubleread.formats.convention_choice import conventions_of
from doubleread.formats.conventions import Convention
from doubleread.formats.copies import Copy, Loaded, Part
from doubleread.formats.decoding import BOM
from doubleread.formats.losses import Loss
from doubleread.formats.namesakes import with_sources_told_apart
from doubleread.formats.offsets import Located, checked_spans
from doubleread.formats.parsed import Notice, Parsed, RawReading
from doubleread.formats.placement import with_quotes
from doubleread.formats.questions import Interview
from doubleread.formats.sources import Source
from doubleread.formats.texts import WITH_SPANS, StoredTexts, fits, with_texts
from doubleread.values import replace

_NO_READING = {
    "rejected": ("Documents that a coder rejected are not readings.", losses.REJECTED),
    "skipped": ("Documents that a coder skipped are not readings.", losses.REJECTED),
    "machine": ("", losses.MACHINE),
    "unopened": ("", losses.UNOPENED),
}
_Owner = tuple[PurePosixPath, str | None, bool]  # an origin, its coder, and whether a reference


@dataclass(frozen=True)
class Guidance:
    """What the user has said, and what the project knows."""

    concept_from: Mapping[str, str]
    offsets: str | None
    one_coder: bool | None
    stored_texts: StoredTexts
    known_coders: KnownCoders
    interview: Interview


@dataclass
class _Gathered:
    copies: list[Copy] = field(default_factory=list)
    only_spans: bool = False
    model: bool = False
    found: int = 0
    losses: list[Loss] = field(default_factory=list)


def load(
    by_source: Sequence[tuple[Source, list[Parsed]]],
    guidance: Guidance,
    progress: Callable[[float], None],
) -> Loaded:
    """Lists every problem in every file, rather than stopping at the first."""
    files = [parsed for _, source_files in by_source for parsed in source_files]
    parts: list[Part] = []
    unread: list[Copy] = []
    unowned: list[Loss] = []
    if not any(parsed.problems for parsed in files) and not guidance.interview.open:
        drop_authors(files)
        settle_accounts(files, guidance.known_coders)
        name_concepts(files, guidance.concept_from, guidance.interview)
        for parsed in files:
            parsed.readings = [_without_idle_spans(raw, parsed) for raw in parsed.readings]
        located = list(zip(files, with_texts(files, guidance.stored_texts), strict=True))
        conventions = conventions_of(located, guidance.offsets, guidance.interview)
        ready = ((*pair, how) for pair, how in zip(located, conventions, strict=True))
        parts_by_source = []
        for done, (source, source_files) in enumerate(by_source):
            progress(done / len(by_source))
            checked = [next(ready) for _ in source_files]
            parts_by_source.append((source, _parts(source, checked, unread, unowned)))
        parts = with_sources_told_apart(parts_by_source, guidance.one_coder, guidance.interview)
        unread += _unread_texts(files, parts)
    problems = tuple(problem for parsed in files for problem in parsed.problems)
    return Loaded(
        sources=tuple(str(source.path) for source, _ in by_source),
        formats=tuple(sorted({parsed.format for parsed in files if parsed.readings})),
        parts=() if problems else tuple(parts),
        unread=tuple(unread),
        losses=tuple(unowned),
        concepts=tuple(concept for parsed in files for concept in parsed.concepts),
        columns=tuple({c.heading: c for parsed in files for c in parsed.columns}.values()),
        notices=tuple(notice for parsed in files for notice in parsed.notices),
        problems=problems,
        interview=guidance.interview,
        has_both=any(parsed.has_both for parsed in files),
    )


def _without_idle_spans(raw: RawReading, parsed: Parsed) -> RawReading:
    """What is no reading keeps only its text."""
    if raw.status in WITH_SPANS:
        return raw
    what, reason = _NO_READING[raw.status]
    parsed.notices += [Notice(raw.place, what)] if what else []
    parsed.leave_out(reason, raw.place, raw.annotations, raw.coder)
    return replace(raw, spans=(), answers=(), relations=(), events=())


def _parts(
    source: Source,
    files: Sequence[tuple[Parsed, list[Located], Convention]],
    unread: list[Copy],
    unowned: list[Loss],
) -> list[Part]:
    gathered: dict[_Owner, _Gathered] = defaultdict(_Gathered)
    for parsed, located, convention in files:
        _gather(parsed, located, convention, gathered, unread, unowned)
    # A coder may have nothing but losses in one file of a folder, and readings in another.
    for owner in [owner for owner, work in gathered.items() if not work.copies]:
        unowned += gathered.pop(owner).losses
    documents = _documents_by_origin(gathered)
    members = {parsed.origin for parsed, _, _ in files if parsed.named_for_member}
    guessed = guess_coders(source, documents, members)
    return [
        Part(
            f"{origin} ({coder or 'reference'})" if coder or reference else str(origin),
            coder or guessed[origin],
            tuple(work.copies),
            reference,
            work.only_spans and all(copy.annotations for copy in work.copies),
            work.found,
            tuple(work.losses),
            work.model,
        )
        for (origin, coder, reference), work in gathered.items()
    ]


def _gather(
    parsed: Parsed,
    located: Sequence[Located],
    convention: Convention,
    gathered: dict[_Owner, _Gathered],
    unread: list[Copy],
    unowned: list[Loss],
) -> None:
    owners = {(parsed.origin, raw.coder, raw.reference) for raw in parsed.readings}
    for owner in sorted(owners, key=str):
        gathered[owner].only_spans |= parsed.only_spans
    # What the check of the spans loses is counted as found with its reading.
    lost_in_reading = len(parsed.losses)
    for (raw, _), checked in zip(located, checked_spans(located, convention, parsed), strict=True):
        reading, places = checked.reading, 0
        if raw.quotes:
            reading, nowhere = with_quotes(reading, raw.quotes, checked.text)
            places = len(reading.spans) - len(checked.reading.spans) + len(nowhere)
            for quote in nowhere:
                parsed.leave_out(losses.NOWHERE, raw.place.at(quote.line), coder=raw.coder)
        if raw.trained_on:
            reading = replace(reading, trained_on=True)
        copy = Copy(
            raw.place,
            Document(raw.document, checked.text, raw.fields),
            reading if raw.status in WITH_SPANS else None,
            raw.status,
            raw.row_number,
            raw.maybe_row_number,
            raw.rebuilt,
            raw.saved,
            raw.task,
            raw.created,
            checked.wrong,
            raw.questions,
            len(raw.quotes),
        )
        work = gathered[parsed.origin, raw.coder, raw.reference]
        work.found += raw.annotations - len(raw.quotes) + places  # a quote counts at each place
        work.model |= raw.model
        (work.copies if copy.reading or raw.status == "rejected" else unread).append(copy)
    for i, loss in enumerate(parsed.losses):
        if loser := _owner_of(loss, parsed, owners):
            gathered[loser].losses.append(loss)
            gathered[loser].found += loss.count if i < lost_in_reading else 0
        else:
            unowned.append(loss)


def _owner_of(loss: Loss, parsed: Parsed, owners: set[_Owner]) -> _Owner | None:
    """The coder that the loss names, or else the only one in its file."""
    named = sorted((owner for owner in owners if owner[1] == loss.coder), key=lambda o: o[2])
    if named:
        return named[0]
    if loss.coder is not None:
        return parsed.origin, loss.coder, False
    return next(iter(owners)) if len(owners) == 1 else None


def _documents_by_origin(gathered: Mapping[_Owner, _Gathered]) -> dict[PurePosixPath, set[str]]:
    """The documents of each file or folder: by id, or by text if any id is in doubt."""
    doubt = any(c.row_number or c.rebuilt for work in gathered.values() for c in work.copies)
    documents: dict[PurePosixPath, set[str]] = defaultdict(set)
    for (origin, _, _), work in gathered.items():
        for copy in work.copies:
            documents[origin].add((doubt and bare(copy.document.text)) or copy.document.id)
            if copy.maybe_row_number:
                documents[origin].add(bare(copy.document.text))
    return documents


def _unread_texts(files: Iterable[Parsed], parts: Iterable[Part]) -> list[Copy]:
    read = {c.document.id for p in parts for c in p.copies if c.document.text and not c.row_number}
    return [
        Copy(text.place, Document(text.document, text.text.removeprefix(BOM), text.fields))
        for parsed in files
        for text in parsed.texts
        if (text.fields or text.document not in read) and fits(text.text, text.place, parsed)
    ]
