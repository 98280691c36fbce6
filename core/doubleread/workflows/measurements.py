"""All that the command `agreement` says, of a project or straight from two coders' files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from doubleread.agreement.amounts import Amounts, measure_amounts
from doubleread.agreement.answer_alpha import AnswerAlphas
from doubleread.agreement.answers import AnswerAgreement, measure_answers
from doubleread.agreement.batch_counts import count_pair
from doubleread.agreement.counts import unit_named
from doubleread.agreement.other_measures import GroupAgreement, Matches
from doubleread.agreement.relations import RelationAgreement, measure_relations
from doubleread.agreement.scores import Agreement, measure_agreement
from doubleread.workflows import agreement, answers, relations
from doubleread.workflows.compare.versions import Latest
from doubleread.workflows.imports.plan import ImportPlan
from doubleread.workflows.jobs.progress import Progress, collector_paused
from doubleread.workflows.project import layers, overview


@dataclass(frozen=True)
class Measurements:
    coders: Sequence[str]  # all who count
    synthetic: bool
    spans: Agreement  # this and the next three are of the pair in front
    amounts: Amounts
    answers: AnswerAgreement
    relations: RelationAgreement
    pairs: Sequence[Agreement]
    notices: Sequence[str]
    alphas: AnswerAlphas | None = None
    group: GroupAgreement | None = None  # this and the next only with all measures
    matches: Sequence[Matches] = ()


def of_project(
    path: Path,
    names: Sequence[str] | None,
    unit: str,
    latest: Latest,
    all_measures: bool,
    progress: Progress,
) -> Measurements:
    pair, coders = agreement.choose_group(path, names)
    spans = agreement.agreement(path, pair, unit, latest, progress)
    answered, are_many = answers.answers(path, pair, latest), len(coders) > 2
    has_alphas = answered.questions and (all_measures or are_many)
    return Measurements(
        tuple(coders),
        overview.overview(path).synthetic,
        spans,
        agreement.amounts(path, pair, latest),
        answered,
        relations.relations(path, pair, latest, progress),
        agreement.pairwise(path, coders, unit, latest, progress) if are_many else [spans],
        layers.caveats(path, coders, latest),
        answers.alphas(path, coders, latest) if has_alphas else None,
        agreement.group(path, coders, unit, latest, progress) if all_measures else None,
        agreement.pairwise_matches(path, coders, latest, progress) if all_measures else (),
    )


@collector_paused()
def of_files(plan: ImportPlan, names: Sequence[str] | None, unit: str) -> Measurements | None:
    """As if they were a project's first import, but without the time that storing them takes.

    None unless they hold two coders' spans and nothing else, and `names` are those two.
    """
    read = {layer.name: layer.new for layer in plan.layers}
    is_plain = all(layer.kind == "coder" and layer.has_only_spans for layer in plan.layers)
    if not is_plain or len(read) != 2 or sorted(names or read) != sorted(read):
        return None
    a, b = names or sorted(read)
    counts = count_pair((a, b), plan.new_documents, read[a], read[b], plan.concepts)
    spans = measure_agreement(counts, unit_named(unit))
    return Measurements(
        (a, b),
        plan.is_synthetic,
        spans,
        measure_amounts(counts),
        measure_answers((a, b), {}, [{}] * spans.documents, counts.bootstrap),
        measure_relations((a, b), (), counts.bootstrap),
        [spans],
        notices=[],
    )
