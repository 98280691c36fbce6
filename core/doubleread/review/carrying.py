"""Decisions outlive a merging or dropping of concepts, although that redraws their disputes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from doubleread.corpus.decisions import Decision
from doubleread.corpus.model import Mention, Span, shared_length
from doubleread.review.choices import as_result

_Options = Mapping[str, tuple[Span, ...]]


@dataclass(frozen=True)
class Carried:
    place: str
    options: _Options
    spans: tuple[Span, ...]
    sources: Sequence[Decision]


def carry(earlier: Sequence[Decision], places: Mapping[str, _Options]) -> Iterator[Carried]:
    """Answers for today's places, where earlier decisions cover all the spans there."""
    for place, options in places.items():
        here = _mentions(options)
        sources = [one for one in earlier if _mentions(one.options) & here]
        if sources and here <= set().union(*(_mentions(one.options) for one in sources)):
            spans = as_result(
                span
                for one in sources
                for span in one.spans
                # A decision whose dispute has come apart gives each part what lies there.
                if _mentions(one.options) <= here
                or any(shared_length(span.fragments, fragments) for fragments, _ in here)
            )
            yield Carried(place, options, spans, sources)


def _mentions(options: _Options) -> set[Mention]:
    return {span.mention for spans in options.values() for span in spans}
