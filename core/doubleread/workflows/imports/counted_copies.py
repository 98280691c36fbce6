"""What of a coder's copies counts: unfinished work, repeated answers, and spans that do not fit."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from doubleread.corpus.model import Reading, Span
from doubleread.formats import losses
from doubleread.formats.alignment import moved_spans
from doubleread.formats.copies import Copy, WrongSpan
from doubleread.formats.losses import Loss
from doubleread.formats.parsed import Notice
from doubleread.formats.questions import Option, Question, either
from doubleread.wording import counted
from doubleread.workflows.imports.choices import Choices
from doubleread.workflows.imports.draft import Findings, Work, chosen
from doubleread.workflows.imports.tallies import is_large

_ALIKE_PASSES = (
    "Passes over one text add up, though they mark the same concepts. If the later ones are "
    "corrections, take only those (--last-answer)."
)


def settle_unfinished(work: Mapping[str, Work], given: bool | None, findings: Findings) -> None:
    """It is left out, unless nothing at all is finished. Where it is much, the user decides."""
    finished = {w.kind for w in work.values() if any(c.status == "finished" for c in w.copies)}
    unfinished = {
        name: copies
        for name, own in work.items()
        if (copies := [copy for copy in own.copies if copy.status == "unfinished"])
    }
    evidence = []
    for name, copies in unfinished.items():
        lost, every = _size(copies), _size(work[name].copies)
        if work[name].kind in finished and is_large(lost, every - lost):
            these = f"{len(copies):,} of {counted(len(work[name].copies), 'document')}"
            evidence.append(f"“{name}”: {these}, with {lost:,} of {every:,} annotations.")
    answer = given
    if evidence or (unfinished and "unfinished" in findings.interview.remembered):
        text = "Does work count that is not marked as finished?"
        options = either("keep_unfinished", "Count it as read", "Leave it out")
        answer = findings.interview.ask(Question("unfinished", text, evidence, options), given)
    for name, copies in unfinished.items():
        own = work[name]
        these = f"Of the documents of “{name}”, {len(copies):,} of {len(own.copies):,}"
        if answer or (answer is None and own.kind not in finished):
            why = "" if answer else ", since nothing is marked as finished"
            fate = f"They count as read{why} (--drop-unfinished leaves them out)."
        else:
            fate = "They are left out (--keep-unfinished counts them)."
            asked = evidence or answer is not None
            own.lose(chosen(losses.UNFINISHED) if asked else losses.UNFINISHED, copies)
            own.copies = [
                replace(c, reading=None, wrong=()) if c.status == "unfinished" else c
                for c in own.copies
            ]
        findings.remarks.append(f"{these} are not marked as finished. {fate}")


def settle_repeats(work: Mapping[str, Work], given: bool | None, findings: Findings) -> None:
    """Of a coder's answers to one task the latest counts. Those to different tasks add up."""
    answers = {name: _by_document(own.copies) for name, own in work.items()}
    evidence = []
    for name, by_document in answers.items():
        lost = sum(_lost(copies, _latest(copies)) for copies in by_document if copies[1:])
        if is_large(lost, _size(work[name].copies) - lost):
            evidence.append(f"“{name}”: only the earlier answers have {lost:,} annotations.")
    merging = given
    if evidence:
        text = "A coder answered the same tasks more than once, and differently. Which counts?"
        options = either(
            "merge_repeats",
            "All answers together: they were passes for different concepts",
            "The last answer: it corrects the earlier ones",
        )
        merging = findings.interview.ask(Question("repeats", text, evidence, options), given)
    asked = evidence or merging is not None
    reason = chosen(losses.SUPERSEDED) if asked else losses.SUPERSEDED
    for name, own in work.items():
        own.copies = [copy for copy in own.copies if copy.saved is None]
        for copies in answers[name]:
            counting = copies if merging else _latest(copies)
            if counting[1:] and _lost(counting, corrected := _uncorrected(counting)):
                if merging is False:
                    counting = corrected
                elif merging is None:
                    findings.notices.append(Notice(counting[-1].place, _ALIKE_PASSES, grave=True))
            own.copies.append(merged := _merged(counting))
            if copies[1:]:
                place, lost = copies[0].place, _lost(copies, counting)
                repeats = _size(copies) - merged.annotations - lost
                every = (Loss(reason, place, lost), Loss(losses.REPEATS, place, repeats))
                own.losses += [loss for loss in every if loss.count]
                fate = "add up" if len(counting) > 1 else "are left out, but for the last"
                what = f"“{name}” answered a document more than once. The answers {fate}."
                findings.notices.append(Notice(place, what))


def _by_document(copies: Sequence[Copy]) -> list[list[Copy]]:
    """The logged answers, the oldest first."""
    grouped = defaultdict(list)
    for copy in sorted((c for c in copies if c.saved is not None), key=lambda c: c.saved or 0):
        grouped[copy.document.id].append(copy)
    return list(grouped.values())


def _latest(copies: Sequence[Copy]) -> list[Copy]:
    return list({copy.task: copy for copy in copies}.values())


def _uncorrected(copies: Sequence[Copy]) -> list[Copy]:
    """Without each pass that has a concept in common with a later one."""
    kept: list[Copy] = []
    later: set[str] = set()
    for copy in reversed(copies):
        concepts = {span.concept for span in copy.reading.spans} if copy.reading else set()
        kept += [copy] if later.isdisjoint(concepts) else []
        later |= concepts
    return kept[::-1]


def _marks(copies: Sequence[Copy]) -> list[object]:
    readings = [copy.reading for copy in copies if copy.reading]
    wrong = [span.what for copy in copies for span in copy.wrong]
    return [*(mark for one in readings for mark in (*one.spans, *one.labels)), *wrong]


def _lost(copies: Sequence[Copy], counting: Sequence[Copy]) -> int:
    """What a later answer repeats is not lost."""
    kept = set(_marks(counting))
    return sum(mark not in kept for mark in _marks(copies))


def _merged(copies: Sequence[Copy]) -> Copy:
    read = [copy for copy in copies if copy.reading]
    if len(read) < 2:
        return (read or copies)[-1]
    last = max(reversed(read), key=lambda copy: copy.status == "finished")
    spans: set[Span] = set()
    labels: set[str] = set()
    for copy in read:
        if reading := copy.reading:
            text, target = copy.document.text, last.document.text
            moved = reading.spans if text == target else moved_spans(reading.spans, text, target)
            spans.update(moved or ())
            labels.update(reading.labels)
    wrong = {span.what: span for copy in read for span in copy.wrong}
    reading = Reading(tuple(sorted(spans)), tuple(sorted(labels)))
    return replace(last, reading=reading, wrong=tuple(wrong.values()))


def settle_wrong_spans(
    work: Mapping[str, Work], choices: Choices, wanted: Callable[[str], bool], findings: Findings
) -> dict[str, list[WrongSpan]]:
    """Returns them under a heading that says their fate. `wanted` is asked of a concept."""
    wrong = [s for w in work.values() for c in w.copies for s in c.wrong if wanted(s.concept)]
    given = "keep" if choices.keep_bad_spans else "skip" if choices.skip_bad_spans else None
    # What was said of a few spans does not hold for much of a coder's work.
    many = [name for name, own in work.items() if _is_much_wrong(own.copies)]
    answer = findings.interview.ask(_about_wrong(wrong, many), given) if wrong else None
    keeping = answer == "keep"
    for own in work.values():
        for i, copy in enumerate(own.copies):
            if copy.wrong and copy.reading:
                kept = [s.at_offsets for s in copy.wrong if s.at_offsets and keeping]
                own.losses += [
                    Loss(losses.WRONG if wanted(span.concept) else losses.CHOSEN, span.place)
                    for span in copy.wrong
                    if not (span.at_offsets and keeping)
                ]
                reading = replace(copy.reading, spans=tuple(sorted([*copy.reading.spans, *kept])))
                own.copies[i] = replace(copy, reading=reading, wrong=())
    return {
        "Misquoted spans that are kept": [s for s in wrong if s.at_offsets and keeping],
        "Wrong spans that are left out": [s for s in wrong if not (s.at_offsets and keeping)],
    }


def _is_much_wrong(copies: Sequence[Copy]) -> bool:
    wrong = sum(len(copy.wrong) for copy in copies)
    return is_large(wrong, _size(copies) - wrong)


def _about_wrong(wrong: Sequence[WrongSpan], many: Sequence[str]) -> Question:
    options = [Option("skip", "Leave them out, and import the rest", {"skip_bad_spans": True})]
    if inside := sum(span.at_offsets is not None for span in wrong):
        rest = "" if inside == len(wrong) else ", and leave out those that mark nothing"
        options.append(
            Option("keep", f"Keep them at their offsets{rest}", {"keep_bad_spans": True})
        )
    return Question(
        "wrong spans",
        "What is to become of the spans that do not fit their text?",
        [f"{span.place}: {span.what}" for span in wrong],
        options,
        "Otherwise stop here, and correct the files.",
        about=many,
    )


def _size(copies: Sequence[Copy]) -> int:
    return sum(copy.annotations for copy in copies)
