"""Stored readings that an import would replace with something that may be no new version."""

import re
from collections.abc import Collection, Mapping

from doubleread.corpus.model import Reading, concepts_in
from doubleread.formats.links import together
from doubleread.formats.questions import Option, Question, either
from doubleread.values import replace
from doubleread.wording import counted, listing
from doubleread.workflows.imports.choices import Choices, Names
from doubleread.workflows.imports.draft import Findings, Work
from doubleread.workflows.imports.earlier_answers import with_what_stays
from doubleread.workflows.imports.stored import Stored
from doubleread.workflows.imports.tallies import is_large

# What tools and people call a file whoever coded it.
_NOBODYS_NAME = re.compile(
    r"(all|admin|export|annotations?|data|output|upload|batch|final|spans)[\W_\d]*", re.I
)


def ask_about_replaced(
    work: Mapping[str, Work], stored: Stored, choices: Choices, findings: Findings
) -> dict[str, dict[str, Reading]]:
    """Returns each layer's readings as they are to be stored."""
    result = {}
    for name, layer in work.items():
        before = {d: old for d, old in stored.readings(name).items() if d in layer.readings}
        if not before:
            result[name] = layer.readings
            continue
        staying = with_what_stays(name, layer, stored, choices.merge_repeats, findings)
        whole = replace(layer, readings=layer.readings | staying)
        result[name] = whole.readings | _with_other_passes(
            name, whole, before, stored.hidden, choices, findings
        )
        changed = sum(_differs(result[name][document], old) for document, old in before.items())
        if changed <= max(2, len(before) / 5):
            continue
        evidence = f"{changed:,} of the {len(before):,} readings that “{name}” had before change."
        remedy = "If this is another person's work, give it another name (--coder NAME)."
        if _NOBODYS_NAME.fullmatch(name) and choices.coder is None:
            same = Option(True, "It is the same coder's later version", {"one_coder": True})
            text = f"Is this the work of the project's “{name}”?"
            question = Question(f"the same {name}", text, [evidence], [same], remedy)
            findings.interview.ask(question, choices.one_coder or None)
        elif changed > len(before) / 2:
            findings.warnings.append(f"{evidence} {remedy}")
    return result


def _differs(now: Reading, old: Reading) -> bool:
    """The same spans with more about them are no sign of another person."""
    return (
        now.spans != old.spans
        if old.spans
        else not {*old.answers} <= {*now.answers} or bool(now.spans)
    )


def _with_other_passes(
    name: str,
    work: Work,
    before: Mapping[str, Reading],
    hidden: Names,
    choices: Choices,
    findings: Findings,
) -> dict[str, Reading]:
    """Where whole concepts would vanish, the files may be a pass for the other concepts."""
    present = set(concepts_in(work.readings.values()))
    present |= {hidden.get(concept) or concept for concept in present}  # merged ones are one
    present |= {concept for concept, counts_as in hidden.items() if counts_as in present}
    missing = {
        document: spans
        for document, reading in before.items()
        if (spans := [span for span in reading.spans if span.concept not in present])
    }
    lost = sum(map(len, missing.values()))
    if not present or not is_large(lost, sum(len(work.readings[d].spans) for d in before)):
        return {}
    concepts = sorted({f"“{span.concept}”" for spans in missing.values() for span in spans})
    evidence = (
        f"In these documents, “{name}” has {counted(lost, 'span')} of {listing(concepts[:10])} "
        "in the project, and the files have none."
    )
    options = either(
        "merge_repeats",
        "Add them: they are a pass for other concepts",
        "Replace the earlier readings",
    )
    text = f"Do the files add to the readings of “{name}”, or replace them?"
    question = Question(f"later pass of {name}", text, [evidence], options)
    if not findings.interview.ask(question, choices.merge_repeats):
        return {}
    return {d: _with_pass(work.readings[d], before[d], present) for d in missing}


def _with_pass(now: Reading, before: Reading, present: Collection[str]) -> Reading:
    """The other concepts' spans stay, and so do their links to spans that the files still have."""
    spans = {span.bare for span in now.spans}
    before = before.following(
        lambda span: span if span.concept not in present or span.bare in spans else None
    )
    other_pass = Reading(
        tuple(span for span in before.spans if span.concept not in present),
        relations=tuple(
            link
            for link in before.relations
            if link.source.concept not in present or link.target.concept not in present
        ),
        events=tuple(event for event in before.events if event.trigger.concept not in present),
        codes=before.codes,
    )
    return together([now, other_pass])
