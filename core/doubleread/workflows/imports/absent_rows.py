"""Who read what, where files list only spans and a coder has no row for a document."""

import json
from collections.abc import Collection, Mapping, Sequence

from doubleread.corpus.model import Reading
from doubleread.formats.parsed import excerpt
from doubleread.formats.questions import Question, either
from doubleread.store import catalogue, documents
from doubleread.values import replace
from doubleread.wording import counted, listing
from doubleread.workflows.imports.attribution import look_alikes
from doubleread.workflows.imports.choices import Choices, Names, renamed
from doubleread.workflows.imports.draft import Findings, Work
from doubleread.workflows.imports.stored import Stored
from doubleread.workflows.imports.tallies import is_large

# A setting: the coders whose files list only spans, since the other's file may come weeks later.
ONLY_SPANS = "coders who list only spans"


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
    _about_models(work, ids, given, findings)
    coders = {name for name, layer in work.items() if layer.kind == "coder"}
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
        amount = counted(len(lacking), "more document")
        findings.remarks.append(f"“{name}” counts as having read {amount} and found nothing.")
    for name, gone in deleted.items() if answer else ():
        _empty(name, work[name], gone, choices.merge_repeats, findings)


def _about_models(
    work: Mapping[str, Work], ids: Collection[str], all_read: bool | None, findings: Findings
) -> None:
    """A model is mostly run on only some documents, so nothing is asked."""
    for name, layer in work.items():
        if layer.kind != "model" or not layer.only_spans:
            continue
        if all_read:
            layer.readings = dict.fromkeys(ids, Reading()) | layer.readings
        else:
            findings.warnings.append(
                f"The files list only what “{name}” marked, so a document in which it found "
                "nothing counts as unread, which may flatter it. Give such a document a row too."
            )


def _deleted(name: str, work: Work, stored: Stored) -> dict[str, int]:
    """The coder's stored spans in each document of the import for which they now have no row.

    Only files that repeat some of the coder's documents can be a new version of that work.
    """
    recorded, before = {copy.document.id for copy in work.copies}, stored.readings(name)
    if recorded.isdisjoint(before) or all(copy.questions for copy in work.copies):
        return {}
    return {d: len(before[d].spans) for d in sorted(before.keys() - recorded) if before[d].spans}


def _empty(
    name: str, work: Work, gone: Mapping[str, int], adding: bool | None, findings: Findings
) -> None:
    """A few corrected rows beside all the texts must not wipe out the rest unasked."""
    lost = sum(gone.values())
    evidence = (
        f"The files have no row for {counted(len(gone), 'document')} in which “{name}” has "
        f"{counted(lost, 'span')} in the project: {_some(list(gone))}."
    )
    if is_large(lost, sum(len(reading.spans) for reading in work.readings.values())):
        options = either(
            "merge_repeats",
            "Keep them: the files are only a part of this coder's work",
            "Remove them: their rows were deleted",
        )
        text = f"Are the spans of “{name}” that the files lack to stay?"
        question = Question(f"missing rows of {name}", text, [evidence], options, about=list(gone))
        adding = findings.interview.ask(question, adding) is not False
    if not adding:
        work.readings.update(dict.fromkeys(gone, Reading()))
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
    for name in sorted(name for name, layer in work.items() if layer.kind == "coder"):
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
