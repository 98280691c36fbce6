"""Whether work counts that its coder has not marked as finished."""

from collections.abc import Mapping

from doubleread.formats import losses
from doubleread.formats.copies import annotations_in
from doubleread.formats.questions import Question, either
from doubleread.values import replace
from doubleread.wording import counted
from doubleread.workflows.imports.draft import Findings, Work, chosen
from doubleread.workflows.imports.tallies import is_large


def settle_unfinished(work: Mapping[str, Work], given: bool | None, findings: Findings) -> None:
    """It is left out, unless nothing at all is finished. Where it is much, the user decides."""
    finished = {w.kind for w in work.values() if any(c.status == "finished" for c in w.copies)}
    unfinished = {
        name: copies
        for name, layer in work.items()
        if (copies := [copy for copy in layer.copies if copy.status == "unfinished"])
    }
    if not unfinished:
        return
    evidence = []
    for name, copies in unfinished.items():
        lost, total = annotations_in(copies), annotations_in(work[name].copies)
        if work[name].kind in finished and is_large(lost, total - lost):
            amount = f"{len(copies):,} of {counted(len(work[name].copies), 'document')}"
            evidence.append(f"“{name}”: {amount}, with {lost:,} of {total:,} annotations.")
    text = "Does work count that is not marked as finished?"
    options = either("keep_unfinished", "Count it as read", "Leave it out")
    question = Question("unfinished", text, evidence, options)
    answer = findings.interview.ask_if(bool(evidence), question, given)
    for name, copies in unfinished.items():
        layer = work[name]
        amount = f"Of the documents of “{name}”, {len(copies):,} of {len(layer.copies):,}"
        if answer or (answer is None and layer.kind not in finished):
            why = "" if answer else ", since nothing is marked as finished"
            fate = f"They count as read{why} (--drop-unfinished leaves them out)."
        else:
            fate = "They are left out (--keep-unfinished counts them)."
            asked = evidence or answer is not None
            layer.lose(chosen(losses.UNFINISHED) if asked else losses.UNFINISHED, copies)
            layer.copies = [
                replace(c, reading=None, wrong=()) if c.status == "unfinished" else c
                for c in layer.copies
            ]
        findings.remarks.append(f"{amount} are not marked as finished. {fate}")
