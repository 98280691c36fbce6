"""A finding is a sentence with its evidence."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from doubleread.corpus.model import Span
from doubleread.diagnosis.evidence import Example
from doubleread.report.grids import View

_AROUND = 60  # characters on each side of an example
_LONGEST = 90  # of a quotation in a sentence
WITHHELD = "[words withheld]"


@dataclass(frozen=True)
class Finding:
    headline: str
    detail: str = ""
    examples: Sequence[Example] = ()
    view: View = field(default_factory=dict)  # that has all of its evidence
    pair: tuple[str, ...] = ()  # whom to compare there, if not the two who are chosen anyway


@dataclass(frozen=True)
class Excerpt:
    document: str
    before: str
    words: str
    after: str
    options: Mapping[str, str]  # what each coder made of it
    view: View


def evidence_view(*subject: object) -> View:
    """Named by a hash, so that no words of a patient's record stand in an address."""
    return {"finding": hashlib.sha256(repr(subject).encode()).hexdigest()[:12]}


def quoted(words: str, text: bool = True) -> str:
    if not text:
        return WITHHELD
    words = " ".join(words.split())
    if len(words) > _LONGEST:
        words = f"{words[: _LONGEST // 2].rstrip()} … {words[-_LONGEST // 2 :].lstrip()}"
    return f"“{words}”"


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
    before, after = text[max(0, start - _AROUND) : start], text[end : end + _AROUND]
    if start > _AROUND:
        before = "…" + (before[before.find(" ") :] if " " in before else before)
    if end + _AROUND < len(text):
        after = (after[: after.rfind(" ") + 1] or after) + "…"
    view = {"document": example.document.id}
    view |= {"dispute": example.dispute} if example.dispute else {"at": f"{start}-{end}"}
    options = {coder: marked_as(spans, text) for coder, spans in example.options.items()}
    return Excerpt(example.document.id, before, text[start:end], after, options, view)


def marked_as(spans: Sequence[Span], text: str) -> str:
    worded = (
        f"{span.concept} {quoted(span.text_in(text))}"
        + "".join(f" [{name}: {value}]" for name, value in span.attributes)
        for span in spans
    )
    return "; ".join(worded) or "not marked"
