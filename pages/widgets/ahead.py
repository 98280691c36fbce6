"""On a large project, the slow figures are worked out before anybody asks for them."""

from doubleread.workflows import browsing, diagnosing, measuring, remembering
from pages.widgets.context import OpenProject

# Documents. With fewer, each figure takes under a second; with more, all would fill the memory.
_SIZES = range(1_000, 30_000)
_CODERS = 3  # whose own figures are prepared


def prepare_figures(project: OpenProject) -> None:
    """With the very arguments that the pages give, since a figure is remembered under them."""
    pair, coders = project.pair, project.overview.coders
    if pair is None or project.overview.documents < _SIZES.start:
        return
    calculation = project.calculation
    listings = [
        calculation(browsing.count_disputes, pair),
        *(
            calculation(browsing.list_documents, pair, browsing.Filter(), by)
            for by in (True, False)
        ),
    ]
    if project.overview.documents not in _SIZES:
        remembering.prepare(listings)
        return
    first = [name for name in dict.fromkeys([*pair, *coders]) if name in coders][:_CODERS]
    wanted = [
        *listings,
        calculation(measuring.agreement, pair, "t-unit", False),
        calculation(measuring.amounts, pair, False),
        calculation(diagnosing.diagnosis, pair, False),
        calculation(measuring.group, pair, "t-unit", False),
        calculation(measuring.matches, pair, False),
        *(calculation(diagnosing.consistency, coder, False) for coder in first),
    ]
    wanted.append(calculation(diagnosing.worst, pair, False))
    for field in project.cached(diagnosing.telling_fields, pair, False)[:1]:
        wanted.append(calculation(diagnosing.drift, pair, field, False))
    if len(coders) > 2:
        for measure in (measuring.pairwise, measuring.group):
            wanted.append(calculation(measure, coders, "t-unit", False))
    references = [one for one in project.overview.layers.values() if one.kind == "reference"]
    if references:
        largest = max(references, key=lambda layer: layer.documents).name
        wanted += [calculation(diagnosing.scorecard, (c, largest), False) for c in first]
    remembering.prepare(wanted)
