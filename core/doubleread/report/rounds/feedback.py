"""A coder's page and worklist. The page is short by leaving things out: the worklist has all."""

from collections import Counter
from collections.abc import Iterable, Iterator

from doubleread.corpus.model import spans_in
from doubleread.diagnosis.evidence import Example
from doubleread.diagnosis.feedback import Feedback, Fix
from doubleread.diagnosis.habits import Habit
from doubleread.diagnosis.scorecard import Scorecard
from doubleread.report.diagnosis import coder as of_coder
from doubleread.report.diagnosis.findings import Finding, evidence_view, quoted
from doubleread.report.excerpts import around, option_words
from doubleread.report.guideline.sentences import rule_sentence
from doubleread.report.printout.html import Block, Findings, Section
from doubleread.report.records import Record
from doubleread.values import replace
from doubleread.wording import counted, listing

FIX_COLUMNS = ("document", "start", "end", "passage", "has", "should_have", "rule", "why")
HABIT_COLUMNS = ("problem", "concept", "places", "way", "often")
RULE_COLUMNS = ("rule", "says", "places")
MOST_HABITS, MOST_RULES, _MOST_COMMENTS, _MOST_WORDS = 5, 6, 3, 3
_AROUND = 40  # characters
_ADVICE = {
    "missed": "Look out for more of them.",
    "extra": "Be stricter about what counts.",
    "overlap": "The words were taken for a part of another span.",
    "attribute": "Check the attributes.",
}


def headline(feedback: Feedback) -> str:
    habits = len(feedback.habits[:MOST_HABITS])
    broken = sum(map(bool, feedback.breaking().values()))
    return (
        f"{feedback.coder} has {counted(habits, 'habit')} to work on, breaks "
        f"{counted(broken, 'rule')}, and has {counted(len(feedback.fixes), 'place')} to fix."
    )


def standing_sentences(feedback: Feedback) -> list[str]:
    if (card := feedback.card) is None:
        return [f"Nobody else has read a document of {feedback.coder}’s, so no habits can be told."]
    said = [of_coder.scorecard_headline(card)]
    said += filter(None, (sentence for sentence, _ in of_coder.further_parts(card).values()))
    if feedback.between_equals:
        said.append(
            f"“{card.reference}” is no gold standard, so a difference need not be an error. Only "
            "those that mostly go one way are listed."
        )
    elif card.has_spans:
        said.append(of_coder.overruled_sentence(card))
    return said


def habit_findings(feedback: Feedback, text: bool = True) -> list[Finding]:
    card = feedback.card
    habits = feedback.habits[:MOST_HABITS]
    return [_habit(habit, card, text, feedback.between_equals) for habit in habits] if card else []


def rule_findings(feedback: Feedback, text: bool = True) -> list[Finding]:
    """Those that are broken most come first, and then those that no program can check."""
    breaking, findings = feedback.breaking(), []
    for rule in sorted(feedback.rules, key=lambda rule: -len(breaking[rule.number])):
        fixes = breaking[rule.number]
        if fixes or rule.yes is None:
            detail = f"{counted(len(fixes), 'place')} to fix." if fixes else ""
            examples = [_example(fix, feedback.coder) for fix in fixes]
            says = f"{rule.name.capitalize()}: {rule_sentence(rule, text)}"
            findings.append(Finding(says, detail, examples))
    return findings


def rules_sentence(feedback: Feedback) -> str:
    concerning = len(rule_findings(feedback))
    if not concerning:
        return "No rule is broken." if feedback.rules else "No rule concerns this work yet."
    further = concerning - MOST_RULES
    return f"The guideline has {further:,} more that apply." if further > 0 else ""


def worklist_sentence(feedback: Feedback) -> str:
    fixes = feedback.fixes
    if not fixes:
        return "There is no place to fix."
    by_rules = sum(fix.rule is not None for fix in fixes)
    reasons = {"because of a rule": by_rules, f"to match “{feedback.gold}”": len(fixes) - by_rules}
    documents = counted(len({fix.document.id for fix in fixes}), "document")
    why = [f"{count:,} {reason}" for reason, count in reasons.items() if count]
    said = f"The worklist has {counted(len(fixes), 'place')} to fix in {documents}"
    if len(why) > 1:
        return f"{said}: {listing(why)}."
    return f"{said}, {max(reasons, key=reasons.__getitem__)}."


def page_sections(feedback: Feedback, text: bool) -> list[Section]:
    def with_an_example(findings: Iterable[Finding]) -> Findings:
        return Findings([replace(f, examples=f.examples[:1]) for f in findings], text)

    habits: list[Block] = [" ".join(standing_sentences(feedback))]
    habits.append(with_an_example(habit_findings(feedback, text)))
    habits += _comments(feedback.card) if feedback.card and text else ()
    rules = with_an_example(rule_findings(feedback, text)[:MOST_RULES])
    return [
        Section("Habits", habits),
        Section("Rules", [rules, rules_sentence(feedback)]),
        Section("Places to fix", [worklist_sentence(feedback)]),
    ]


def feedback_records(feedback: Feedback) -> dict[str, tuple[tuple[str, ...], list[Record]]]:
    """By name, each table's columns and rows."""
    breaking = feedback.breaking()
    tables: dict[str, tuple[tuple[str, ...], Iterable[tuple[object, ...]]]] = {
        "habits": (
            HABIT_COLUMNS,
            ((h.problem, h.concept, len(h.places), h.way, h.often) for h in feedback.habits),
        ),
        "rules": (
            RULE_COLUMNS,
            ((r.number, rule_sentence(r), len(breaking[r.number])) for r in feedback.rules),
        ),
        "worklist": (FIX_COLUMNS, (_fix_row(fix, feedback.gold) for fix in feedback.fixes)),
    }
    return {
        name: (columns, [dict(zip(columns, row, strict=True)) for row in rows])
        for name, (columns, rows) in tables.items()
    }


def _habit(habit: Habit, card: Scorecard, text: bool, between_equals: bool) -> Finding:
    problem = of_coder.PROBLEM_NAMES[habit.problem].lower()
    if between_equals and habit.problem in ("missed", "extra"):
        problem = f"marked only by {card.reference if habit.problem == 'missed' else card.coder}"
    lead_in, detail = "Most often:", "" if between_equals else _ADVICE.get(habit.problem, "")
    if habit.problem == "boundary":
        detail = f"In {habit.often:,} of them, {card.coder}’s span is {habit.way}."
        lead_in = f"Most often it {'lacks' if habit.way == 'shorter' else 'takes in'}"
    elif habit.problem == "concept":
        detail = f"In {habit.often:,} of them, {card.coder} chose {habit.way}."
    if text and habit.wordings:
        often = [f"{quoted(words)} ({count})" for words, count in habit.wordings[:_MOST_WORDS]]
        detail += f" {lead_in} {listing(often)}."
    return Finding(
        f"{habit.concept}, {problem}: {counted(len(habit.places), 'place')}.",
        detail.strip(),
        [place.example for place in habit.places],
        evidence_view(habit.problem, habit.concept, prefix=of_coder.OVERRULED),
    )


def _comments(card: Scorecard) -> Iterator[str]:
    said = Counter(of_coder.reason_of(place) for place in card.overruled if place.comment)
    if often := [quoted(comment) for comment, _ in said.most_common(_MOST_COMMENTS)]:
        yield f"Reviewers wrote: {listing(often)}"


def _example(fix: Fix, coder: str) -> Example:
    return Example(fix.document, fix.start, fix.end, {coder: tuple(spans_in(fix.has))})


def _fix_row(fix: Fix, gold: str | None) -> tuple[object, ...]:
    text, passage = fix.document.text, ""
    if fix.start < fix.end:
        before, after = around(text, fix.start, fix.end, _AROUND)
        passage = " ".join(f"{before}[{text[fix.start : fix.end]}]{after}".split())
    has = option_words(fix.has, text)
    wanted = "see the rule" if fix.wanted is None else option_words(fix.wanted, text)
    rule = fix.rule.name if fix.rule else ""
    why = rule_sentence(fix.rule) if fix.rule else f"As in “{gold}”. {fix.comment}".strip()
    return fix.document.id, fix.start, fix.end, passage, has, wanted, rule, why
