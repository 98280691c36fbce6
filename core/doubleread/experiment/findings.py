"""A run's points, looked up by name."""

from collections.abc import Sequence
from dataclasses import dataclass

from doubleread.division import quotient
from doubleread.experiment.curves import Point
from doubleread.experiment.results import Series

REFERENCES = {
    Series.UNION: "union",
    Series.INTERSECTION: "intersection",
    Series.BOTH: "both copies",
}


@dataclass(frozen=True)
class Findings:
    """A run's points so far, with the names that their numbers stand for."""

    coders: tuple[str, str]
    learners: Sequence[str]
    concepts: Sequence[str]
    other_layers: Sequence[str]
    points: Sequence[Point]

    def series(self, series: Series, learner: str, alpha: int | None) -> list[Point]:
        wanted = (series, learner, alpha)
        return [
            point for point in self.points if (point.series, point.learner, point.alpha) == wanted
        ]

    def at(self, learner: str, alpha: int | None, share: int) -> Point | None:
        return next((p for p in self.series(Series.MIX, learner, alpha) if p.step == share), None)

    def ends(self, learner: str, alpha: int | None) -> list[Point | None]:
        """Trained on α's labels, and on β's."""
        return [self.at(learner, alpha, 0), self.at(learner, alpha, 100)]

    def references(self, learner: str, alpha: int | None) -> list[Point]:
        return [
            p for kind in (*REFERENCES, Series.LAYER) for p in self.series(kind, learner, alpha)
        ]

    def trained_on(self, point: Point) -> str:
        if point.series == Series.LAYER:
            return self.other_layers[point.step]
        if point.series == Series.MIX:
            return "mixture"
        if point.series in REFERENCES:
            return REFERENCES[point.series]
        if point.alpha is None:
            return "β" if point.series == Series.LEARN_BETA else "α"
        return self.coders[1 - point.alpha if point.series == Series.LEARN_BETA else point.alpha]


def relative_change(before: float | None, after: float | None) -> float | None:
    """In per cent of the value at λ = 0."""
    return None if before is None or after is None else quotient(100 * (after - before), before)
