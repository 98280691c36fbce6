"""How far coders agree, overall and on each concept."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from doubleread.agreement.bootstrap import Estimate
from doubleread.agreement.counts import UNITS
from doubleread.agreement.scores import Agreement
from doubleread.report.agreement import grids, other_measures, sentences, tables
from doubleread.report.agreement.figures import kappa_figure
from doubleread.report.words import interval, number
from doubleread.workflows import agreement, relations
from doubleread.workflows.project import questions
from pages.views import answer_agreement
from pages.widgets import url
from pages.widgets.basis import need_pair, state_basis
from pages.widgets.chart import show_chart
from pages.widgets.context import OpenProject
from pages.widgets.table import offer_csv, show_grid
from pages.widgets.text import aside, lead, say

_TILE = 192
_UNITS = (
    "T-units are the words and the gaps between them, so one span over two words differs from two "
    "spans. Tokens are the words alone."
)
_COEFFICIENTS = (
    "Like Cohen’s κ, these are 1 for perfect agreement and 0 for none beyond chance. They take any "
    "number of coders, and documents that only some of them read."
)
_BY_HAND = """\
With *n* = both + only one + only the other + neither:

- Observed agreement *o* = (both + neither) ÷ *n*.
- A coder’s rate is (both + only that coder) ÷ *n*. With rates *a* and *b*, chance agreement
  *c* = *ab* + (1 − *a*)(1 − *b*).
- κ = (*o* − *c*) ÷ (1 − *c*).
- F1 = 2 × both ÷ (2 × both + only one + only the other).
- Mention F1 = 2 × matches ÷ (the two coders’ mentions together).

Intervals hold the middle 95% of 2,000 resamples of the documents, or of the patients where the
documents have the field “patient”."""


def render(project: OpenProject) -> None:
    pair = need_pair(project)
    has_questions = bool(questions.questions(project.path))
    has_spans = not project.has_answers_only
    has_relations = project.cached(relations.has_relations)
    views = {
        "pair": has_spans and ("Spans" if has_questions or has_relations else "These two"),
        "questions": has_questions and "Questions",
        "relations": has_relations and "Relations",
        "all": len(project.overview.coders) > 2 and "All coders",
        "more": has_spans and "More measures",
    }
    view = url.view({key: name for key, name in views.items() if name})
    everyone = project.overview.coders if view == "all" else pair
    project = state_basis(project, everyone, correctable=True, dated=True)
    if view == "questions":
        answer_agreement.of_questions(project, pair)
    elif view == "relations":
        answer_agreement.of_relations(project, pair)
    elif has_spans:
        _of_spans(project, view, pair, everyone)
    if view == "all" and has_questions:
        answer_agreement.of_everyone(project, everyone, leading=not has_spans)


def _of_spans(
    project: OpenProject, view: str, pair: tuple[str, str], everyone: Sequence[str]
) -> None:
    top = st.container()
    unit = url.choice(
        st.segmented_control,
        "Count in",
        "unit",
        UNITS,
        format_func=lambda name: f"{name.capitalize()}s",
        help=_UNITS,
    )
    if view == "pair":
        _of_pair(project, pair, unit, top)
    else:
        _further(project, everyone, unit, top)


def _further(project: OpenProject, coders: Sequence[str], unit: str, top: DeltaGenerator) -> None:
    pairs = project.cached(agreement.pairwise, coders, unit, project.latest)
    group = project.cached(agreement.group, coders, unit, project.latest)
    matches = []
    with top:
        lead(
            other_measures.pairs_headline(pairs)
            if len(coders) > 2
            else other_measures.group_headline(group)
        )
    if len(coders) > 2:
        show_grid(other_measures.pairs_grid(coders, pairs), "Agreement of each pair", project)
        st.header("All together", anchor=False)
        say(other_measures.group_headline(group))
    aside(_COEFFICIENTS)
    show_grid(other_measures.group_grid(group), "Fleiss’ κ and Krippendorff’s α", project)
    if len(coders) == 2:
        matches = [project.cached(agreement.matches, pairs[0].coders, project.latest)]
        st.header("Finding a span, and labelling it", anchor=False)
        show_grid(other_measures.matches_grid(matches[0], pairs[0]), "Mention F1")
        if matches[0].attributes:
            st.header("Attributes", anchor=False)
            show_grid(other_measures.attributes_grid(matches[0]), "Agreement on attributes")
    offer_csv(project, "measures", lambda: other_measures.measures_table(group, pairs, matches))


def _of_pair(project: OpenProject, pair: tuple[str, str], unit: str, top: DeltaGenerator) -> None:
    result = project.cached(agreement.agreement, pair, unit, project.latest)
    with top:
        lead(sentences.agreement_headline(result))
        verdicts = sentences.rule_of_thumb(result), sentences.agreement_extremes(result)
        say(" ".join(filter(None, verdicts)))
        aside(*sentences.agreement_basis(result))
        if not result.documents:
            st.info("Import documents that both have read, or choose two other coders.")
            return
        _overall(result)
    show_chart(project, kappa_figure(result), "kappa by concept", (pair, unit))
    st.header("By concept", anchor=False)
    aside("Under each score is its 95% interval. Click a concept to open its disputes.")
    show_grid(grids.scores_grid(result), "Agreement by concept", project)
    st.header("The counts behind them", anchor=False)
    show_grid(grids.counts_grid(result), "Counts by concept", project)
    offer_csv(project, "agreement", lambda: tables.agreement_table(result))
    with st.expander("Check a figure by hand"):
        st.markdown(_BY_HAND)


def _overall(result: Agreement) -> None:
    overall = result.overall
    figures: list[tuple[str, Estimate, str]] = [
        ("κ", overall.kappa, "Agreement beyond chance: 1 is perfect, and 0 no better than chance."),
        (
            "Mean κ",
            result.mean_kappa,
            "The mean of the concepts’ κ, in which a rare concept counts as much as a common one. "
            "Its interval is unreliable if any concept is rare.",
        ),
        ("F1", overall.f1, "The share of the marked text that both marked, with the same concept."),
        (
            "Mention F1, exact",
            overall.exact_f1,
            "The share of mentions, which are spans, that the other has exactly.",
        ),
        (
            "Mention F1, overlap",
            overall.overlap_f1,
            "The share of mentions that overlap one of the other’s.",
        ),
    ]
    with st.container(horizontal=True):  # the tiles wrap, where columns would cut the figures off
        for name, estimate, meaning in figures:
            with st.container(border=True, gap=None, height="stretch", width=_TILE):
                st.metric(name, number(estimate.value), help=meaning)
                unreliable = not estimate.reliable and estimate.low is not None
                aside(interval(estimate), "(unreliable)" if unreliable else "")
