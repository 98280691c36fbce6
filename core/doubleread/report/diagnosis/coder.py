"""One coder's consistency and scorecard, in words and grids."""

from collections import Counter
from collections.abc import Iterable

from doubleread.diagnosis.consistency import Consistency, Inconsistency, Way
from doubleread.diagnosis.habits import by_problem
from doubleread.diagnosis.scorecard import Overruling, Scorecard
from doubleread.report.agreement import answers, relations
from doubleread.report.diagnosis.findings import Finding, evidence_view, quoted
from doubleread.report.grids import HOLDING, Grid, Row, interval_notes, with_interval
from doubleread.report.words import OVERALL, in_a_sentence
from doubleread.wording import counted, listing, percent, times

PROBLEM_NAMES = {
    "missed": "Missed",
    "overlap": "Overlaps another span",
    "extra": "Marked, but not kept",
    "boundary": "Other boundaries",
    "concept": "Other concept",
    "attribute": "Other attributes",
}
CONTEXT_MATTERS = (
    "Not every such case is a slip: the same words can mean different things, or be negated."
)
OVERRULED = "overruled-"  # starts the name of a finding whose evidence is in a scorecard


def consistency_headline(result: Consistency) -> str:
    read = f"In the {counted(result.documents, 'document')} that {result.coder} read"
    if not result.repeated:
        return f"{read}, no marked phrase occurs twice."
    phrases = counted(result.repeated, "recurring phrase")
    if not result.inconsistent:
        return f"{read}, no marked phrase is coded in more than one way, among {phrases}."
    share = percent(result.inconsistent / result.repeated)
    verb = "is" if result.inconsistent == 1 else "are"
    return (
        f"{read}, {result.inconsistent:,} of {phrases} ({share}) {verb} coded in more than one way."
    )


def way_words(way: Way) -> str:
    return " and ".join(way) or "not marked"


def inconsistency_finding(phrase: Inconsistency) -> Finding:
    ways = [f"{' and '.join(way) or 'unmarked'} {times(n)}" for way, n in phrase.ways.items()]
    return Finding(f"{quoted(phrase.words)}: {', '.join(ways)}.", "", phrase.examples)


def scorecard_headline(card: Scorecard) -> str:
    if not card.documents:
        return f"{card.coder} has read no document of “{card.reference}”."
    if not card.has_spans:
        return _answers_sentence(card)
    overall = card.concepts[None].units
    precision, recall = in_a_sentence(overall.precision), in_a_sentence(overall.recall)
    return (
        f"Against “{card.reference}”, on {counted(card.documents, 'document')}, {card.coder} has "
        f"a precision of {precision} and a recall of {recall}."
    )


def further_parts(card: Scorecard) -> dict[str, tuple[str, Grid]]:
    """By title, a sentence and a grid for the answers and for the relations, if there are any."""
    parts = {}
    if card.answers.questions:
        said = [_answers_sentence(card)] if card.has_spans else []
        said += (s for name in card.answers.questions for s in answers.leanings(card.answers, name))
        parts["Questions"] = " ".join(said), answers.questions_grid(card.answers)
    if card.relations.types:
        related = card.relations
        parts["Relations"] = relations.accuracy_sentence(related), relations.accuracy_grid(related)
    return parts


def _answers_sentence(card: Scorecard) -> str:
    scores = card.answers.questions.values()
    compared, differing = sum(q.documents for q in scores), sum(q.differing for q in scores)
    if not compared:
        return f"{card.coder} and “{card.reference}” have no answers that can be compared."
    return (
        f"Of {counted(compared, 'answer')} that can be compared, {card.coder} has "
        f"{compared - differing:,} ({percent(1 - differing / compared)}) as in “{card.reference}”."
    )


def overruled_sentence(card: Scorecard) -> str:
    if not card.overruled:
        return f"{card.coder} was overruled {'on no span' if further_parts(card) else 'nowhere'}."
    problems = Counter(overruling.problem for overruling in card.overruled).most_common()
    parts = [f"{PROBLEM_NAMES[name].lower()} {count:,}" for name, count in problems]
    said = f"Overruled in {counted(len(card.overruled), 'place')}: {'; '.join(parts)}."
    if causes := _causes(card.overruled):
        said += f" Reviewers gave as the cause: {listing([f'{c} ({n:,})' for c, n in causes])}."
    if ruled := sum(overruling.by_rule for overruling in card.overruled):
        said += f" A rule, and not a person, settled {ruled:,}."
    return said


def accuracy_grid(card: Scorecard) -> Grid:
    rows = []
    for concept, accuracy in card.concepts.items():
        cells = [concept or OVERALL, f"{accuracy.documents:,}"]
        for scores in (accuracy.units, accuracy.mentions):
            cells += map(with_interval, (scores.precision, scores.recall, scores.f1))
        rows.append(Row(cells, concept, not concept))
    headings = [
        f"{measure}\n{unit}"
        for unit in ("t-units", "exact spans")
        for measure in ("Precision", "Recall", "F1")
    ]
    notes = [
        f"Precision is the share of {card.coder}’s marks that “{card.reference}” has too; recall, "
        f"the share of its marks that {card.coder} made. Under each is its 95% interval."
    ]
    notes += interval_notes(rows, card.resampled)
    return Grid(["Concept", HOLDING, *headings], rows, notes)


def overruled_findings(card: Scorecard, text: bool = True) -> list[Finding]:
    """One for each problem and concept, the most frequent first."""
    findings = []
    for (problem, concept), group in by_problem(card).items():
        examples = [overruling.example for overruling in group]
        phrases = Counter(example.words.lower() for example in examples)
        examples.sort(key=lambda example: -phrases[example.words.lower()])
        written = {example.words.lower(): example.words for example in examples}
        often = [f"{quoted(written[words])} ({n})" for words, n in phrases.most_common(3) if n > 1]
        detail = f"Most often: {listing(often)}. " if text and often else ""
        if causes := _causes(group):
            detail += f"Cause: {listing([f'{cause} ({n})' for cause, n in causes])}."
        headline = f"{concept}, {PROBLEM_NAMES[problem].lower()}: {counted(len(group), 'place')}."
        view = evidence_view(problem, concept, prefix=OVERRULED)
        findings.append(Finding(headline, detail.strip(), examples, view))
    return findings


def _causes(overruled: Iterable[Overruling]) -> list[tuple[str, int]]:
    return Counter(overruling.cause for overruling in overruled if overruling.cause).most_common()


def reason_of(overruling: Overruling) -> str:
    return ": ".join(filter(None, [overruling.cause, overruling.comment]))
