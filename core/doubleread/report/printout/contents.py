"""What the report says, section by section."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, product

from doubleread.diagnosis.documents import unevenness
from doubleread.experiment.curves import MICRO
from doubleread.report.account import account_grid, account_headline
from doubleread.report.agreement import answers, grids, other_measures, relations, sentences
from doubleread.report.diagnosis import causes, coder, documents, questions
from doubleread.report.experiment.advice import advice_sentences, conjecture_sentences
from doubleread.report.experiment.grids import settings_grid, tests_grid
from doubleread.report.experiment.sentences import run_basis, verdict_sentence
from doubleread.report.grids import layers_grid
from doubleread.report.guideline.sentences import guideline_headline, rule_sentence
from doubleread.report.printout.html import Block, Findings, Heading, Section, Summary
from doubleread.report.printout.material import Experiment, Material
from doubleread.report.printout.methods import methods
from doubleread.report.printout.paper import paper_tables
from doubleread.report.printout.shapes import curves_drawing, kappas_drawing
from doubleread.report.rounds import history as rounds
from doubleread.report.words import SYNTHETIC, number
from doubleread.review.account import Account
from doubleread.taggers.learners import LEARNER_NAMES
from doubleread.wording import counted

AGREEMENT, WHY, DOCUMENTS, HABITS = "Agreement", "Why they differ", "By document", "Coder habits"
REVIEW, EXPERIMENT = "Review progress", "What it costs a tagger"
QUESTIONS, RELATIONS = "Questions about documents", "Relations"
ROUNDS = "The guideline and the rounds"
_TO_PASTE = "Click a table to select it with its caption. Then copy it, and paste it into Word."
_FIRST, _LISTED = 3, 10  # findings of one kind: in the summary, and in their section
_Blocks = Iterator[Block | None]


def report_sections(material: Material) -> list[Section]:
    survey = material.survey
    sections: dict[str, Iterable[Block | None]] = {
        "Findings": [Summary([(said, source) for said, source in _summary(material) if said])],
        AGREEMENT: _agreement(material),
        QUESTIONS: _questions(material),
        RELATIONS: _relations(material),
        WHY: _why(material),
        DOCUMENTS: _documents(material),
        HABITS: _habits(material),
        ROUNDS: _rounds(material),
        REVIEW: _review(material.review),
        EXPERIMENT: _experiment(material.experiment, synthetic=SYNTHETIC in material.notices),
        "Tables for a paper": [_TO_PASTE, *paper_tables(material)],
        "Methods": methods(material),
    }
    absent = [] if survey.has_spans else [AGREEMENT, WHY, DOCUMENTS, EXPERIMENT]
    absent += [] if survey.has_spans or material.scorecards else [HABITS]
    absent += [] if survey.answers.questions else [QUESTIONS]
    absent += [] if material.relations.types else [RELATIONS]
    absent += [] if material.guideline.rules or material.history else [ROUNDS]
    return [Section(title, list(own)) for title, own in sections.items() if title not in absent]


def _summary(material: Material) -> Iterator[tuple[str | None, str]]:
    survey, text = material.survey, material.text
    diagnosis = survey.diagnosis
    if survey.has_spans:
        yield sentences.agreement_headline(survey.agreement), AGREEMENT
        yield sentences.agreement_extremes(survey.agreement), AGREEMENT
        if len(material.pairs) > 1:
            yield other_measures.pairs_headline(material.pairs), AGREEMENT
    if survey.answers.questions:
        yield answers.answers_headline(survey.answers), QUESTIONS
        leanings = (answers.leanings(survey.answers, name) for name in survey.answers.questions)
        yield from ((said, QUESTIONS) for said in islice(chain(*leanings), _FIRST))
    if material.relations.types:
        yield relations.relations_headline(material.relations), RELATIONS
    if survey.has_spans and diagnosis.documents:
        yield causes.causes_headline(diagnosis), WHY
        unanswered = (q for q in diagnosis.questions if not material.guideline.answer_to(q.matter))
        for question in islice(unanswered, _FIRST):
            count = counted(len(question.differences), "place")
            asked = f"For the guideline: {questions.asked(question, text)}"
            yield f"{asked} They differ in {count}. {questions.gain_sentence(question)}", WHY
        yield sentences.marking_headline(material.amounts), HABITS
        yield questions.edges_headline(diagnosis), HABITS
        for drift in survey.drifts:
            if (uneven := unevenness(drift.scores())) and uneven.beyond_chance:
                yield documents.drift_headline(drift, text=text), DOCUMENTS
    if material.guideline.rules:
        yield guideline_headline(material.guideline), ROUNDS
    if material.history:
        yield rounds.history_sentences(material.history)[0], ROUNDS
    yield account_headline(material.review), REVIEW
    if survey.has_spans and material.experiment:
        verdicts = list(_verdicts(material.experiment)) or _ends(material.experiment)
        yield from ((said, EXPERIMENT) for said in verdicts)


def _agreement(material: Material) -> _Blocks:
    result = material.survey.agreement
    yield " ".join([sentences.agreement_headline(result), *sentences.agreement_basis(result)])
    yield from (kappas_drawing(result), grids.scores_grid(result))
    yield from (Heading("The counts behind them"), grids.counts_grid(result))
    if len(material.pairs) > 1:
        yield from (Heading("All pairs"), other_measures.pairs_headline(material.pairs))
        yield other_measures.pairs_grid(material.group.coders, material.pairs)
    yield from (Heading("Further measures"), other_measures.group_headline(material.group))
    yield other_measures.group_grid(material.group)
    yield other_measures.matches_grid(material.matches, result)
    yield other_measures.attributes_grid(material.matches) if material.matches.attributes else None
    yield from (Heading("The layers"), layers_grid(material.layers))


def _questions(material: Material) -> _Blocks:
    result = material.survey.answers
    yield from (answers.answers_headline(result), answers.questions_grid(result))
    if len(material.alphas.coders) > 2:
        yield from (Heading("All coders"), answers.alphas_headline(material.alphas))
        yield answers.alphas_grid(material.alphas)
    for name in result.questions:
        yield Heading(name)
        yield f"{answers.question_basis(result, name)} {answers.leaning_sentence(result, name)}"
        yield from answers.detail_grids(result, name).values()
    if not material.survey.has_spans:
        yield from (Heading("The layers"), layers_grid(material.layers))


def _relations(material: Material) -> _Blocks:
    result = material.relations
    yield from (relations.relations_headline(result), relations.relations_cause(result))
    yield relations.relations_grid(result)


def _why(material: Material) -> _Blocks:
    diagnosis, text = material.survey.diagnosis, material.text
    yield from (causes.causes_headline(diagnosis), causes.causes_grid(diagnosis))
    yield Heading("Questions for the guideline")
    yield None if diagnosis.questions else questions.NONE_RECURS
    for asked, raised in (
        (diagnosis.span_questions, "that could raise κ most"),
        (diagnosis.attribute_questions, "on attributes that could raise their own κ most"),
    ):
        if first := [
            questions.question_finding(q, diagnosis.coders, text) for q in asked[:_LISTED]
        ]:
            yield from (f"The {len(first)} of {len(asked):,} {raised}.", Findings(first, text))
    yield Heading("Which concept is taken for which")
    yield causes.confusion_grid(diagnosis)


def _documents(material: Material) -> _Blocks:
    survey, text = material.survey, material.text
    for drift in survey.drifts:
        yield from (Heading(f"By {drift.field}"), documents.drift_headline(drift, text=text))
        yield documents.drift_grid(drift, text=text)
    yield Heading("The worst documents")
    yield documents.worst_headline(survey.worst, survey.agreement.documents)
    yield documents.worst_grid(survey.worst) if text and survey.worst else None
    yield Heading("How many more to code twice")
    yield documents.needed_headline(survey.agreement, survey.width)
    yield documents.needed_grid(survey.agreement, survey.width)


def _habits(material: Material) -> _Blocks:
    if material.survey.has_spans:
        yield from _span_habits(material)
    for card in material.scorecards:
        yield Heading(f"{card.coder}: scorecard")
        overruled = f" {coder.overruled_sentence(card)}" if card.has_spans else ""
        yield coder.scorecard_headline(card) + overruled
        yield coder.accuracy_grid(card) if card.has_spans else None
        yield from chain(*coder.further_parts(card).values())


def _span_habits(material: Material) -> _Blocks:
    diagnosis, text = material.survey.diagnosis, material.text
    yield f"{sentences.marking_headline(material.amounts)} {sentences.MORE_IS_NOT_WRONG}"
    yield from (grids.amounts_grid(material.amounts), Heading("Boundaries"))
    yield from (questions.edges_headline(diagnosis), questions.edges_grid(diagnosis))
    words = diagnosis.edge_words[:_LISTED] if text else []
    yield Findings([questions.edge_finding(word, diagnosis.coders) for word in words], False)
    for result in material.survey.consistencies:
        yield Heading(f"{result.coder}: the same words, coded differently")
        caveat = f" {coder.CONTEXT_MATTERS}" if result.inconsistent else ""
        yield coder.consistency_headline(result) + caveat
        phrases = result.phrases[:_LISTED] if text else []
        yield Findings(list(map(coder.inconsistency_finding, phrases)), with_examples=False)


def _rounds(material: Material) -> _Blocks:
    if history := material.history:
        yield " ".join([*rounds.history_sentences(history), rounds.ONLY_NEW])
        yield rounds.rounds_grid(history)
    if material.guideline.rules:
        yield guideline_headline(material.guideline) + (f" {rounds.ABOUT_RULES}" if history else "")
    effects = {effect.rule.number: effect for effect in history.effects} if history else {}
    for rule in material.guideline.rules:
        yield from (Heading(rule.name.capitalize()), rule_sentence(rule, material.text))
        if history and (effect := effects.get(rule.number)):
            yield " ".join(rounds.effect_sentences(effect))
            yield rounds.effect_grid(effect, history)


def _review(account: Account | None) -> _Blocks:
    yield account_headline(account)
    yield account_grid(account) if account and account.settled else None


def _verdicts(run: Experiment) -> Iterator[str]:
    coders = run.findings.coders
    for comparison in run.comparisons:
        alpha, beta = coders[comparison.alpha], coders[1 - comparison.alpha]
        for cost in comparison.costs[:1]:
            said = verdict_sentence(cost, alpha, beta, comparison.learner, run.tolerance)
            yield f"{said} The data has changed since this run." if run.outdated else said


def _ends(run: Experiment) -> Iterator[str]:
    """What a run without the coder test can say."""
    for learner, alpha in product(run.settings.learners, (0, 1)):
        own, other = (run.findings.at(learner, alpha, share) for share in (0, 100))
        if own and other:
            a, b = run.findings.coders[alpha], run.findings.coders[1 - alpha]
            yield (
                f"Tested against {a}, {LEARNER_NAMES[learner]} has a micro F1 of "
                f"{number(own.score(MICRO, 'f1'))} when trained on {a}’s labels, and "
                f"{number(other.score(MICRO, 'f1'))} on {b}’s. That may be luck: the run left out "
                "the coder test." + (" The data has changed since." if run.outdated else "")
            )


def _experiment(run: Experiment | None, *, synthetic: bool) -> _Blocks:
    if run is None:
        yield "No experiment has finished yet."
        return
    yield f"Run {run.run}. {run_basis(run.findings.coders, run.settings, run.basis)}"
    yield from run.basis.notices
    if run.outdated:
        yield "The readings or the document filter have changed since this run."
    judged = [comparison for comparison in run.comparisons if comparison.costs]
    for verdict, comparison in zip(_verdicts(run), judged, strict=True):
        yield " ".join([verdict, *advice_sentences(run.findings, comparison, run.tolerance)])
    if not judged:
        yield "It left out the coder test, so it gives no verdict."
    yield from conjecture_sentences(run.findings, run.comparisons, synthetic=synthetic)
    for learner in run.settings.learners:
        yield Heading(LEARNER_NAMES[learner])
        yield curves_drawing(run.findings, learner)
    yield settings_grid(run.findings)
    yield tests_grid(run.findings, run.comparisons)
