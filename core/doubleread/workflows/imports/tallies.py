"""For each coder, the annotations found, kept and left out. A large loss is a question."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from doubleread.errors import Place
from doubleread.formats.links import kinds_in
from doubleread.formats.losses import Loss, Reason
from doubleread.formats.questions import Option, Question
from doubleread.wording import counted, percent
from doubleread.workflows.imports.draft import Findings, Work

NOBODY = "(no coder)"
# Whatever a step dropped without saying so. It would be a fault of ours, but never a silent one.
UNEXPLAINED = Reason("not accounted for, by a fault in Doubleread", doubtful=True)
_LARGE_SHARE, _LARGE_COUNT = 0.2, 10


@dataclass(frozen=True)
class Tally:
    """An annotation is a span, an answer, a relation or an event."""

    coder: str
    found: int
    kept: int
    losses: Sequence[Loss]  # one for each reason, with its first place; the largest first
    kinds: str = ""  # what is kept, in words, where that is more than spans

    @property
    def left_out(self) -> int:
        return sum(loss.count for loss in self.losses)

    def record(self) -> dict[str, object]:
        reasons = [{"reason": loss.reason.words, "count": loss.count} for loss in self.losses]
        sums = {"found": self.found, "kept": self.kept, "left_out": self.left_out}
        return {"coder": self.coder, **sums, "reasons": reasons}

    def __str__(self) -> str:
        sum_ = f"{self.found:,} found = {self.kept:,} kept + {self.left_out:,} left out."
        sum_ += f" Kept: {self.kinds}." if self.kinds else ""
        reasons = f" Left out: {'; '.join(map(_in_words, self.losses))}." if self.losses else ""
        owner = "of no coder" if self.coder == NOBODY else f"of “{self.coder}”"
        return f"Annotations {owner}: {sum_}{reasons}"


def is_large(lost: int, rest: int) -> bool:
    return lost >= _LARGE_COUNT and lost >= _LARGE_SHARE * (lost + rest)


def tallies_of(work: Mapping[str, Work], accepted: bool, findings: Findings) -> list[Tally]:
    tallies, evidence, reasons = [], [], set()
    for coder, layer in work.items():
        kept = sum(reading.annotations for reading in layer.readings.values())
        losses = list(layer.losses)
        if missing := layer.found - kept - sum(loss.count for loss in losses):
            losses.append(Loss(UNEXPLAINED, Place("the import"), missing))
        if layer.found or layer.readings:
            tallies.append(
                Tally(
                    coder, layer.found, kept, _by_reason(losses), kinds_in(layer.readings.values())
                )
            )
        doubtful = _by_reason(loss for loss in losses if loss.reason.doubtful)
        spans = sum(len(reading.spans) for reading in layer.readings.values())
        if is_large(lost := sum(loss.count for loss in doubtful), spans):
            share = f"{counted(lost, 'annotation')}, or {percent(lost / (lost + spans))}"
            evidence.append(f"“{coder}” loses {share}: {'; '.join(map(_in_words, doubtful))}.")
            reasons.add(doubtful[0].reason.words)
        elif layer.readings and not kept and layer.found >= _LARGE_COUNT:
            findings.warnings.append(f"Nothing that the files hold for “{coder}” is kept.")
    if evidence:
        question = Question(
            f"losses: {'; '.join(sorted(reasons))}",
            "Much of a coder's work cannot be kept. Import the rest?",
            evidence,
            [Option(True, "Import the rest", {"accept_losses": True})],
            "Otherwise correct the files, or export them again.",
        )
        findings.interview.ask(question, accepted or None)
    return tallies


def _by_reason(losses: Iterable[Loss]) -> list[Loss]:
    alike = defaultdict(list)
    for loss in losses:
        alike[loss.reason.words].append(loss)
    summed = (
        Loss(group[0].reason, group[0].place, sum(loss.count for loss in group))
        for group in alike.values()
    )
    return sorted(summed, key=lambda loss: -loss.count)


def _in_words(loss: Loss) -> str:
    return f"{loss.reason.words} ({loss.count:,}, first in {loss.place})"
