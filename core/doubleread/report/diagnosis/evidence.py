"""From a link back to the disputes behind a finding."""

from collections.abc import Iterator, Sequence

from doubleread.diagnosis.evidence import Example
from doubleread.diagnosis.pair import Diagnosis
from doubleread.diagnosis.scorecard import Scorecard
from doubleread.report.diagnosis.causes import CAUSE_NAMES
from doubleread.report.diagnosis.coder import overruled_findings
from doubleread.report.diagnosis.findings import evidence_view
from doubleread.report.diagnosis.questions import ENDS, asked, edge_finding, question_view
from doubleread.report.grids import View
from doubleread.report.words import OVERALL


def evidence_for(source: Diagnosis | Scorecard, finding: str) -> tuple[str, frozenset[str]] | None:
    """What a link's finding is about, and the ids of its disputes."""
    every = _all_evidence(source) if isinstance(source, Diagnosis) else _overruled(source)
    for view, title, examples in every:
        if view["finding"] == finding:
            return title, frozenset(example.dispute for example in examples)
    return None


def _overruled(card: Scorecard) -> Iterator[tuple[View, str, Sequence[Example]]]:
    return (
        (finding.view, finding.headline, finding.examples) for finding in overruled_findings(card)
    )


def _all_evidence(diagnosis: Diagnosis) -> Iterator[tuple[View, str, Sequence[Example]]]:
    coders = diagnosis.coders
    for question in diagnosis.questions:
        yield question_view(question), asked(question), [d.example for d in question.differences]
    for question in diagnosis.edge_words:
        finding = edge_finding(question, coders)
        yield finding.view, finding.headline, finding.examples
    for concept, causes in diagnosis.causes.items():
        for name, cause in causes.items():
            title = f"{concept or OVERALL}: {CAUSE_NAMES[name].lower()}"
            yield evidence_view(concept, name), title, cause.disputes
        for topic, edge in diagnosis.edges[concept].items():
            for side, examples in enumerate(edge.further):
                title = f"{concept or OVERALL}: {coders[side]} reaches further at the {ENDS[topic]}"
                yield evidence_view(concept, topic.value, side), title, examples
    for cell, examples in diagnosis.confusion.disputes.items():
        sides = (f"{c}: {concept or 'not marked'}" for c, concept in zip(coders, cell, strict=True))
        yield evidence_view(cell), "; ".join(sides), examples
