"""A version of the guideline as one HTML file, to hand to the coders."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from doubleread.corpus.guideline import Rule
from doubleread.corpus.model import Document, SpanIndex
from doubleread.errors import DoublereadError
from doubleread.guideline.places import Place, places_of
from doubleread.report.guideline.document import (
    WITH_TEXT,
    WITHOUT_TEXT,
    Examples,
    guideline_sections,
)
from doubleread.report.printout.html import to_html
from doubleread.report.words import SYNTHETIC
from doubleread.workflows.guideline import versions
from doubleread.workflows.guideline.breaches import coded_documents
from doubleread.workflows.project.overview import overview

_EXAMPLES = 3  # for each rule


def guideline_html(path: Path, version: int | None = None, text: bool = False) -> bytes:
    """The current version, unless another is named. Only with `text` does it quote documents."""
    guideline, project = versions.version(path, version), overview(path)
    if not guideline.version:
        raise DoublereadError("The guideline is still empty. Answer a question first.")
    examples = _examples(path, guideline.rules, project.coders) if text else {}
    notices = [*([SYNTHETIC] if project.synthetic else []), WITH_TEXT if text else WITHOUT_TEXT]
    sections = guideline_sections(versions.every_version(path)[: guideline.version], examples)
    title = f"Annotation guideline, version {guideline.version}"
    return to_html(title, f"As of {guideline.at[:10]}.", notices, sections)


def _examples(path: Path, rules: Sequence[Rule], coders: Sequence[str]) -> Examples:
    """From different documents. Those come first where one coder is right, and another wrong."""
    mistakes: dict[int, list[tuple[Document, Place]]] = defaultdict(list)
    others: dict[int, list[tuple[Document, Place]]] = defaultdict(list)
    for document, readings in coded_documents(path, coders):
        every = list(map(SpanIndex, readings.values()))
        marked = {span.mention for spans in every for span in spans}
        for rule in (rule for rule in rules if len(mistakes[rule.number]) < _EXAMPLES):
            places = [p for spans in every for p in places_of(rule, document, spans, every)]
            if mended := [
                place
                for place in places
                if place.wanted is not None and marked >= {span.mention for span in place.wanted}
            ]:
                mistakes[rule.number].append((document, mended[0]))
            elif kept := [place for place in places if place.kept is not False]:
                others[rule.number].append((document, kept[0]))
    return {r.number: [*mistakes[r.number], *others[r.number]][:_EXAMPLES] for r in rules}
