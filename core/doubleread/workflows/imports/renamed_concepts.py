"""The concepts that the user renames, merges or leaves out while importing."""

from collections import Counter
from collections.abc import Collection, Mapping

from doubleread.corpus.model import Quote, Span
from doubleread.formats import losses
from doubleread.formats.copies import Copy
from doubleread.formats.links import followed
from doubleread.formats.losses import Loss
from doubleread.values import replace
from doubleread.wording import counted
from doubleread.workflows.imports.choices import Names, renamed
from doubleread.workflows.imports.draft import Findings, Work


def rename_concepts(
    work: Mapping[str, Work], names: Names, existing: Collection[str], findings: Findings
) -> None:
    if not names:
        return
    targets = {old: new for old in names if (new := renamed(old, names, existing)) != old}
    counts: Counter[str] = Counter()
    for layer in work.values():
        layer.copies = [
            _with_concepts(copy, targets, counts, layer, findings) for copy in layer.copies
        ]
    for old, number in sorted(counts.items()):
        fate = f"is imported as “{targets[old]}”" if targets[old] else "is left out, as chosen"
        stays = " The spans that the project already has under it stay." if old in existing else ""
        findings.remarks.append(f"The concept “{old}” ({counted(number, 'span')}) {fate}.{stays}")


def _with_concepts(
    copy: Copy, targets: Names, counts: Counter[str], work: Work, findings: Findings
) -> Copy:
    if copy.reading and copy.reading.unplaced:
        named = ((q.words, targets.get(q.concept, q.concept)) for q in copy.reading.unplaced)
        unplaced = tuple(sorted({Quote(words, concept) for words, concept in named if concept}))
        copy = replace(copy, reading=replace(copy.reading, unplaced=unplaced))
    if copy.reading is None or not any(span.concept in targets for span in copy.reading.spans):
        return copy
    counts.update(span.concept for span in copy.reading.spans if span.concept in targets)

    def change(span: Span) -> Span | None:
        concept = targets.get(span.concept, span.concept)
        return replace(span, concept=concept) if concept else None

    if unwanted := sum(change(span) is None for span in copy.reading.spans):
        work.losses.append(Loss(losses.CHOSEN, copy.place, unwanted))
    reading = followed(copy.reading, change, copy.place, work.losses, findings.notices)
    return replace(copy, reading=reading)
