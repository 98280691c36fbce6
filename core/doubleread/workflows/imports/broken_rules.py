"""The readings that an import brings, checked against the guideline's rules."""

from collections import Counter
from collections.abc import Mapping, Sequence

from doubleread.corpus.model import Document, Span
from doubleread.guideline.breaches import Breach, breaches_in
from doubleread.report.guideline.places import breach_line
from doubleread.report.guideline.sentences import rule_sentence
from doubleread.store import guideline
from doubleread.values import replace
from doubleread.wording import counted, listing
from doubleread.workflows.imports.draft import Findings
from doubleread.workflows.imports.plan import LayerPlan
from doubleread.workflows.imports.stored import Stored

BROKEN = "Places that break a rule of the guideline"


def broken_rules(
    layers: Sequence[LayerPlan],
    documents: Mapping[str, Document],
    stored: Stored,
    findings: Findings,
) -> list[str]:
    """Warns of each rule that is broken, and returns the places. Nothing is refused or mended."""
    rules = [rule for rule in guideline.current(stored.db).rules if rule.yes is not None]
    written = {layer.name: {**layer.new, **layer.changed} for layer in layers}
    if not (rules and any(written.values())):
        return []
    coders = {*stored.coders, *(layer.name for layer in layers if layer.kind == "coder")}
    read = {
        name: {**stored.readings(name), **written.get(name, {})} for name in {*coders, *written}
    }
    breaches: list[Breach] = []
    for name in sorted(set().union(*written.values())):
        spans = {
            layer: _as_counted(own[name].spans, stored.hidden)
            for layer, own in sorted(read.items())
            if name in own
        }
        checked = [layer for layer in written if name in written[layer]]
        breaches += breaches_in(rules, documents[name], spans, checked, coders)
    for rule in rules:
        by_layer = Counter(breach.coder for breach in breaches if breach.rule is rule)
        places = [f"by “{name}” in {counted(n, 'place')}" for name, n in sorted(by_layer.items())]
        if places:
            broken = f"{rule.name.capitalize()} is broken {listing(places)}"
            findings.warnings.append(f"{broken}: {rule_sentence(rule)}")
    if breaches:
        findings.remarks.append("No rule changes the new work until you apply it again.")
    else:
        findings.remarks.append("The import was checked against the guideline, and breaks no rule.")
    return list(map(breach_line, breaches))


def _as_counted(spans: Sequence[Span], hidden: Mapping[str, str | None]) -> list[Span]:
    shown = ((span, hidden.get(span.concept, span.concept)) for span in spans)
    return [
        span if name == span.concept else replace(span, concept=name)
        for span, name in shown
        if name
    ]
