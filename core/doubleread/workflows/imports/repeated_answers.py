"""Which answers count where a coder answered one document more than once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from doubleread.formats import losses
from doubleread.formats.alignment import move_between
from doubleread.formats.copies import Copy, annotations_in
from doubleread.formats.links import annotations_of, together
from doubleread.formats.losses import Loss
from doubleread.formats.parsed import Notice
from doubleread.formats.questions import Question, either
from doubleread.values import replace
from doubleread.workflows.imports.draft import Findings, Work, chosen
from doubleread.workflows.imports.tallies import is_large

_ALIKE_PASSES = (
    "Passes over one text add up, though they mark the same concepts. If the later ones are "
    "corrections, take only those (--last-answer)."
)


def settle_repeats(work: Mapping[str, Work], given: bool | None, findings: Findings) -> None:
    """Of a coder's answers to one task the latest counts. Those to different tasks add up."""
    answers = {name: _by_document(layer.copies) for name, layer in work.items()}
    evidence = []
    for name, by_document in answers.items():
        lost = sum(_lost(copies, _latest(copies)) for copies in by_document if copies[1:])
        if lost and is_large(lost, annotations_in(work[name].copies) - lost):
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
    for name, layer in work.items():
        layer.copies = [copy for copy in layer.copies if copy.saved is None]
        for copies in answers[name]:
            counting = copies if merging else _latest(copies)
            if counting[1:] and _lost(counting, corrected := _uncorrected(counting)):
                if merging is False:
                    counting = corrected
                elif merging is None:
                    findings.notices.append(Notice(counting[-1].place, _ALIKE_PASSES, grave=True))
            layer.copies.append(merged := _merged(counting))
            if copies[1:]:
                place, lost = copies[0].place, _lost(copies, counting)
                repeats = annotations_in(copies) - merged.annotations - lost
                dropped = (Loss(reason, place, lost), Loss(losses.REPEATS, place, repeats))
                layer.losses += [loss for loss in dropped if loss.count]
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
    return [*(mark for reading in readings for mark in annotations_of(reading)), *wrong]


def _lost(copies: Sequence[Copy], counting: Sequence[Copy]) -> int:
    """What a later answer repeats is not lost."""
    kept = set(_marks(counting))
    return sum(mark not in kept for mark in _marks(copies))


def _merged(copies: Sequence[Copy]) -> Copy:
    read = [copy for copy in copies if copy.reading]
    if len(read) < 2:
        return (read or copies)[-1]
    last = max(reversed(read), key=lambda copy: copy.status == "finished")
    readings = []
    for copy in read:
        text, target = copy.document.text, last.document.text
        if copy.reading and text == target:
            readings.append(copy.reading)
        elif copy.reading and (move := move_between(text, target)):
            readings.append(copy.reading.following(move))
    wrong = {span.what: span for copy in read for span in copy.wrong}
    return replace(last, reading=together(readings), wrong=tuple(wrong.values()))
