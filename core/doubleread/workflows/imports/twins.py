"""A new coder whose work is nearly all another's, as when a file was downloaded twice."""

import re
from collections.abc import Collection, Iterable, Mapping

from doubleread.corpus.model import Reading
from doubleread.formats.questions import Option, Question
from doubleread.workflows.imports.draft import Findings, Work
from doubleread.workflows.imports.stored import Stored

_NEARLY_ALL = 0.9
_MANY_SPANS = 20  # fewer may well be equal by agreement
_OF_A_COPY = re.compile(r"(?i)[\s_-]*(\(\d+\)|\bcopy( of| \d+)?\b)\s*")


def ask_about_twins(
    work: Mapping[str, Work], stored: Stored, named: Collection[str], findings: Findings
) -> None:
    """`named` are those whom the user has said to be somebody else."""
    new = [
        name for name, layer in work.items() if layer.kind == "coder" and name not in stored.layers
    ]
    for name in (name for name in new if name not in named):
        original = _OF_A_COPY.sub("", name)
        # Coders who arrive together are as many as the team meant to send, unless a name says not.
        beside = [original] if original in new and original != name else []
        for other in [*stored.coders, *beside]:
            other_readings = work[other].readings if other in beside else stored.readings(other)
            if evidence := _likeness(
                work[name].readings, other_readings, 1 if other == original else _MANY_SPANS
            ):
                findings.interview.ask(_question(name, other, evidence), None)
                break


def _likeness(
    first: Mapping[str, Reading], second: Mapping[str, Reading], least: int
) -> str | None:
    """Readings without spans are alike whoever made them."""
    shared = [d for d in first.keys() & second.keys() if first[d].spans or second[d].spans]
    equal = [document for document in shared if first[document] == second[document]]
    if len(equal) < _NEARLY_ALL * len(shared) or _spans(first[d] for d in equal) < least:
        return None
    return f"{len(equal):,} of the {len(shared):,} readings that they share are the very same."


def _spans(readings: Iterable[Reading]) -> int:
    return sum(len(reading.spans) for reading in readings)


def _question(name: str, other: str, evidence: str) -> Question:
    options = [
        Option(other, f"It is more of the work of “{other}”", {"rename_coders": {name: other}}),
        Option(name, "It is another person's work", {"new_coders": [name]}),
    ]
    return Question(f"twin {name}", f"Is “{name}” the coder “{other}”?", [evidence], options)
