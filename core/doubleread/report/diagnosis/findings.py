"""A finding is a sentence with its evidence."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from doubleread.diagnosis.evidence import Example
from doubleread.report.excerpts import around, in_quotes, option_words, overlap_words
from doubleread.report.grids import View

_AROUND = 60  # characters on each side of an example
WITHHELD = "[words withheld]"


@dataclass(frozen=True)
class Finding:
    headline: str
    detail: str = ""
    examples: Sequence[Example] = ()
    view: View = field(default_factory=dict)  # that has all of its evidence

    @property
    def disputes(self) -> frozenset[str]:
        return frozenset(example.dispute for example in self.examples)


@dataclass(frozen=True)
class Excerpt:
    document: str
    before: str
    words: str
    after: str
    options: Mapping[str, str]  # what each coder made of it
    view: View


def evidence_view(*subject: object, prefix: str = "") -> View:
    """Named by a hash, so that no words of a patient's record stand in an address."""
    return {"finding": prefix + hashlib.sha256(repr(subject).encode()).hexdigest()[:12]}


def quoted(words: str, text: bool = True) -> str:
    return in_quotes(words) if text else WITHHELD


def marked_as(example: Example, coder: str) -> str:
    text = example.document.text
    if coder in example.overlapping:
        return overlap_words(example.overlapping[coder], text, shorten=True)
    return option_words(example.options[coder], text, shorten=True, empty="not marked")


def excerpts(finding: Finding, count: int) -> list[Excerpt]:
    """The first examples, from as many documents as there are."""
    seen: Counter[str] = Counter()

    def turn(example: Example) -> int:
        seen[example.document.id] += 1
        return seen[example.document.id]

    # Examples of a single coder are in the order of the ways that they show, which must stay.
    ordered = sorted(finding.examples, key=turn) if finding.view else finding.examples
    return list(map(_excerpt, ordered[:count]))


def _excerpt(example: Example) -> Excerpt:
    text, start, end = example.document.text, example.start, example.end
    before, after = around(text, start, end, _AROUND)
    view = {"document": example.document.id}
    view |= {"dispute": example.dispute} if example.dispute else {"at": f"{start}-{end}"}
    options = {coder: marked_as(example, coder) for coder in example.options}
    return Excerpt(example.document.id, before, text[start:end], after, options, view)
