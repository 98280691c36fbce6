"""From a link back to the disputes behind a finding."""

from collections.abc import Iterator

from doubleread.diagnosis.pair import Diagnosis
from doubleread.diagnosis.scorecard import Scorecard
from doubleread.report.diagnosis.causes import CAUSE_NAMES
from doubleread.report.diagnosis.coder import overruled_findings
from doubleread.report.diagnosis.findings import Finding, evidence_view
from doubleread.report.diagnosis.questions import ENDS, edge_finding, question_finding
from doubleread.report.words import OVERALL


def evidence_for(source: Diagnosis | Scorecard, finding: str) -> tuple[str, frozenset[str]] | None:
    """What a link's finding is about, and the ids of its disputes."""
    every = _findings(source) if isinstance(source, Diagnosis) else overruled_findings(source)
    return next(((f.headline, f.disputes) for f in every if f.view["finding"] == finding), None)


def _findings(diagnosis: Diagnosis) -> Iterator[Finding]:
    coders = diagnosis.coders
    yield from (question_finding(question, coders) for question in diagnosis.questions)
    yield from (edge_finding(question, coders) for question in diagnosis.edge_words)
    for concept, causes in diagnosis.causes.items():
        for name, cause in causes.items():
            title = f"{concept or OVERALL}: {CAUSE_NAMES[name].lower()}"
            yield Finding(title, "", cause.disputes, evidence_view(concept, name))
        for topic, edge in diagnosis.edges[concept].items():
            for side, examples in enumerate(edge.further):
                title = f"{concept or OVERALL}: {coders[side]} reaches further at the {ENDS[topic]}"
                yield Finding(title, "", examples, evidence_view(concept, topic.value, side))
    for cell, examples in diagnosis.confusion.disputes.items():
        sides = (f"{c}: {concept or 'not marked'}" for c, concept in zip(coders, cell, strict=True))
        yield Finding("; ".join(sides), "", examples, evidence_view(cell))
