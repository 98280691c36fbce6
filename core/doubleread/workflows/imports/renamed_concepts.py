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
    found: Counter[str] = Counter()
    for one in work.values():
        one.copies = [_with_concepts(copy, targets, found, one) for copy in one.copies]
    for old, number in sorted(found.items()):
        fate = f"is imported as “{targets[old]}”" if targets[old] else "is left out, as chosen"
        stays = " The spans that the project already has under it stay." if old in existing else ""
        findings.remarks.append(f"The concept “{old}” ({counted(number, 'span')}) {fate}.{stays}")


def _with_concepts(copy: Copy, targets: Names, found: Counter[str], own: Work) -> Copy:
    if copy.reading is None or not any(span.concept in targets for span in copy.reading.spans):
        return copy
    found.update(span.concept for span in copy.reading.spans if span.concept in targets)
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
    own.losses += [Loss(reason, copy.place, count) for reason, count in lost.items() if count]
    return replace(copy, reading=replace(copy.reading, spans=tuple(sorted(spans))))
