"""The concepts that the user renames, merges or leaves out while importing."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

from doubleread.formats import losses
from doubleread.formats.copies import Copy
from doubleread.formats.losses import Loss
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
        layer.copies = [_with_concepts(copy, targets, counts, layer) for copy in layer.copies]
    for old, number in sorted(counts.items()):
        fate = f"is imported as “{targets[old]}”" if targets[old] else "is left out, as chosen"
        stays = " The spans that the project already has under it stay." if old in existing else ""
        findings.remarks.append(f"The concept “{old}” ({counted(number, 'span')}) {fate}.{stays}")


def _with_concepts(copy: Copy, targets: Names, counts: Counter[str], work: Work) -> Copy:
    if copy.reading is None or not any(span.concept in targets for span in copy.reading.spans):
        return copy
    counts.update(span.concept for span in copy.reading.spans if span.concept in targets)
    wanted = [
        replace(span, concept=concept)
        for span in copy.reading.spans
        if (concept := targets.get(span.concept, span.concept))
    ]
    spans = set(wanted)  # merging two concepts can make two spans one
    lost = {
        losses.CHOSEN: len(copy.reading.spans) - len(wanted),
        losses.REPEATS: len(wanted) - len(spans),
    }
    work.losses += [Loss(reason, copy.place, count) for reason, count in lost.items() if count]
    return replace(copy, reading=replace(copy.reading, spans=tuple(sorted(spans))))
