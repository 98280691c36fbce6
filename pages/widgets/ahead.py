"""On a large project, the slow figures are worked out before anybody asks for them.

A figure is remembered under its arguments, so these must be the very ones that the pages give.
"""

from collections.abc import Iterator
from itertools import islice, product

import streamlit as st

from doubleread.workflows import agreement, diagnosis, remembering
from doubleread.workflows.compare import documents
from doubleread.workflows.labelling import figures, lexicons, pairs
from doubleread.workflows.remembering import Calculation
from pages.widgets.context import OpenProject

# In documents. With fewer, each figure takes under a second; with more, all would fill the memory.
_FEWEST, _MOST = 1_000, 30_000
_CODERS = 3  # whose own figures are prepared
_UNIT, _LATEST = "t-unit", False  # as the pages open


def prepare_figures(project: OpenProject) -> None:
    if project.pair is None or project.overview.documents < _FEWEST:
        return
    wanted = list(_listings(project, project.pair))
    if project.overview.documents < _MOST:
        wanted += [*_of_pair(project, project.pair), *_of_coders(project, project.pair)]
        wanted += [*_of_first_lexicon(project), *_of_labelling(project)]
    remembering.prepare(wanted)


def _listings(project: OpenProject, pair: tuple[str, str]) -> Iterator[Calculation]:
    everything = documents.Filter()  # of the latest readings, as Compare opens
    yield project.calculation(documents.count_disputes, pair, everything, True)
    for worst_first in (True, False):
        yield project.calculation(documents.list_documents, pair, everything, worst_first, True)


def _of_pair(project: OpenProject, pair: tuple[str, str]) -> Iterator[Calculation]:
    yield project.calculation(agreement.agreement, pair, _UNIT, _LATEST)
    for figure in (agreement.amounts, diagnosis.diagnosis, diagnosis.worst, agreement.matches):
        yield project.calculation(figure, pair, _LATEST)
    yield project.calculation(agreement.group, pair, _UNIT, _LATEST)
    for field in project.cached(diagnosis.telling_fields, pair, _LATEST)[:1]:
        yield project.calculation(diagnosis.drift, pair, field, _LATEST)


def _of_first_lexicon(project: OpenProject) -> Iterator[Calculation]:
    for concept, version in islice(lexicons.lexicon_versions(project.path).items(), 1):
        layer = project.overview.references_first[0]
        yield project.calculation(lexicons.try_version, layer, concept, version)


def _of_labelling(project: OpenProject) -> Iterator[Calculation]:
    """Once in a visit, or each judgement of the coders would start a process."""
    key = f"prepared labelling {project.overview.identity}"
    if key not in st.session_state and pairs.assignments_of(project.path):
        st.session_state[key] = True
        for figure in (figures.agreement_at, figures.changes_at):
            yield project.calculation(figure, figures.version(project.path))


def _of_coders(project: OpenProject, pair: tuple[str, str]) -> Iterator[Calculation]:
    coders = project.overview.coders
    first = [name for name in dict.fromkeys([*pair, *coders]) if name in coders][:_CODERS]
    for coder in first:
        yield project.calculation(diagnosis.consistency, coder, _LATEST)
    if len(coders) > 2:
        yield project.calculation(agreement.pairwise, coders, _UNIT, _LATEST)
        yield project.calculation(agreement.group, coders, _UNIT, _LATEST)
    references = [one for one in project.overview.layers.values() if one.kind == "reference"]
    if references:
        largest = max(references, key=lambda layer: layer.documents).name
        for figure, coder in product((diagnosis.scores_only, diagnosis.scorecard), first):
            yield project.calculation(figure, (coder, largest), _LATEST)
