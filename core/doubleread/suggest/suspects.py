"""Likely errors where there is no second reading, or where the coders agree."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from scipy.special import expit, logit

from doubleread.corpus.model import Span
from doubleread.corpus.suggestions import Problem, Suspect
from doubleread.disputes import find_differences
from doubleread.review.choices import as_result
from doubleread.suggest import reasons
from doubleread.suggest.candidates import Candidates, Expectations, candidates_of
from doubleread.suggest.evidence import Coded, Evidence, Knowledge
from doubleread.suggest.skill import Skill
from doubleread.suggest.texts import Mark, Progress
from doubleread.suggest.usage import SAME, UNMARKED, Marked
from doubleread.values import replace

LEAST_SCORE = 0.2  # before further readers and the taggers' skill lower it
_EACH_READER = 1.5  # log-odds: an error that a second coder shares is that much less likely
# How much each sign adds to the log-odds of an error. No project has the truth that it would take
# to learn these, so they are fixed. `python -m benchmarks.suspects --fit` derives them.
WEIGHTS: Mapping[str, Mapping[str, float]] = {
    "marked": {
        "always": -1.96,
        "expected": -0.31,
        "expected unmarked": -0.12,
        "surprise": 0.06,
        "other boundary": 1.44,
        "other concept": 0.63,
        "words of another concept": 0.49,
        "odd word": 0.34,
        "ragged": 2.6,
        "unbalanced": 0.73,
        "length": -0.56,
        "nearby count": 0.11,
        "elsewhere count": 0.1,
    },
    "missed": {
        "always": -1.86,
        "expected": 0.18,
        "expected unmarked": -0.28,
        "exact": 0.14,
        "nearby seen": 0.71,
        "unmarked twice": 0.69,
        "words of another concept": -0.53,
        "beside a span": -0.66,
        "density": -0.45,
        "inner gap": -0.89,
        "length": 0.27,
    },
}
_Examined = tuple[int, Evidence, Marked, Candidates]  # a document's position, and its own


@dataclass(frozen=True)
class Doubt:
    """A span that is there, or one that might be missing, with the signs that it is an error."""

    span: Span
    problem: Problem
    proposed: Span | None
    signs: dict[str, float]

    @property
    def kind(self) -> str:
        return "missed" if self.problem == "missed" else "marked"

    @property
    def score(self) -> float:
        weights = WEIGHTS[self.kind]
        return float(expit(sum(weights[name] * self.signs[name] for name in weights)))


@dataclass(frozen=True)
class Suspects:
    ranked: list[tuple[int, Suspect]]  # with each one's document, by position; the worst first
    kappa: float | None  # between the taggers and the coders


def find_suspects(documents: Sequence[Coded], progress: Progress) -> Suspects:
    """Where several coders read a document, its disputes are left to the review."""
    if not any(spans for document in documents for spans in document.readings.values()):
        return Suspects([], None)
    checker = Checker(documents, progress)
    suspects = []
    for count, (i, evidence, doubts) in enumerate(checker.doubts()):
        progress("Looking for likely errors", count / len(documents))
        suspects += [(i, suspect) for suspect in _apart(evidence, doubts, checker.skill)]
    suspects.sort(key=lambda pair: (-pair[1].score, pair[0], pair[1].span))
    return Suspects(suspects, checker.skill.kappa)


class Checker:
    def __init__(self, documents: Sequence[Coded], progress: Progress) -> None:
        self._count, self._known = len(documents), Knowledge(documents, progress)
        self.learned_from = len(self._known.sample)  # texts
        self._sample: list[_Examined] = []
        self.skill = Skill(self._examine_sample(progress))
        examples = [(evidence.text.fold, some) for _, evidence, _, some in self._sample]
        self._expected = Expectations(examples, set(self._known.folds))

    def doubts(self, among: range | None = None) -> Iterator[tuple[int, Evidence, list[Doubt]]]:
        """Of the documents at these positions, or else of all. Only once, and in no set order."""
        among = range(self._count) if among is None else among
        rest = [i for i in among if i not in self._known.sample]
        sample = (self._sample.pop() for _ in self._known.sample)  # which makes room for the rest
        wanted = (examined for examined in sample if examined[0] in among)
        for i, evidence, reading, candidates in chain(wanted, self._examined(rest)):
            yield i, evidence, list(self._doubts(evidence, reading, candidates))

    def _examine_sample(self, progress: Progress) -> Iterator[Evidence]:
        """Keeps each text for later, but not its beliefs."""
        positions = list(self._known.sample)
        for i, evidence, reading, candidates in self._examined(positions):
            yield evidence
            del evidence.beliefs
            self._sample.append((i, evidence, reading, candidates))
            progress("Learning when a phrase is marked", len(self._sample) / len(positions))

    def _examined(self, positions: Sequence[int]) -> Iterator[_Examined]:
        for i, evidence in self._known.about(positions):
            split = find_differences({c: spans.spans for c, spans in evidence.readings.items()})
            agreed = as_result(next(iter(copies.values())) for copies in split.agreed)
            disputed = Marked(
                evidence.text, (s for dispute in split.disputes for s in dispute.spans)
            )
            reading = Marked(evidence.text, agreed)
            yield i, evidence, reading, candidates_of(evidence, reading, disputed)

    def _doubts(
        self, evidence: Evidence, reading: Marked, candidates: Candidates
    ) -> Iterator[Doubt]:
        text = evidence.text
        same, unmarked = (
            self._expected.odds(text.fold, candidates, fate) for fate in (SAME, UNMARKED)
        )

        def signs(at: int) -> dict[str, float]:
            return candidates.features(at) | {
                "expected": same[at],
                "expected unmarked": unmarked[at],
            }

        places: dict[Mark, int] = {}  # of the reading's own among the candidates
        rivals: dict[Mark, list[tuple[float, Mark]]] = {}
        weighed = zip(
            candidates.marks, candidates.fates.tolist(), expit(same).tolist(), strict=True
        )
        for at, (mark, fate, chance) in enumerate(weighed):
            if fate == SAME:
                places[mark] = at
            elif fate == UNMARKED and chance > 0.1:
                own = signs(at)
                own["beside a span"] = max(own["span before"], own["span after"])
                # A place that is surer than this is as likely to have been left out on purpose.
                own["expected"] = min(own["expected"], 2.5)
                own["expected unmarked"] = max(own["expected unmarked"], -3)
                yield Doubt(text.span(mark), "missed", None, own)
            else:
                for there in reading.overlapping(mark[0], mark[1]):
                    rivals.setdefault(there, []).append((chance, mark))
        for span in reading.spans:
            if (mark := text.mark(span)) in places:
                yield self._marked(
                    evidence, reading, span, signs(places[mark]), rivals.get(mark, [])
                )

    def _marked(
        self,
        evidence: Evidence,
        reading: Marked,
        span: Span,
        signs: dict[str, float],
        rivals: Sequence[tuple[float, Mark]],
    ) -> Doubt:
        text, mark = evidence.text, evidence.text.mark(span)
        signs = signs | {
            "surprise": self.skill.surprise(span.concept, signs["chance"]),
            "other boundary": max(
                (p for p, rival in rivals if rival[2] == span.concept), default=0
            ),
            "other concept": max((p for p, rival in rivals if rival[2] != span.concept), default=0),
            "ragged": evidence.is_ragged(span),
            "unbalanced": evidence.is_unbalanced(span),
        }
        chance, rival = max(rivals, default=(0, mark))
        if signs["ragged"] and chance < 0.5:
            return Doubt(span, "boundary", _moved(span, text.span(mark)), signs)
        if chance > max(0.1, expit(signs["expected unmarked"])):
            better = span if rival[:2] == mark[:2] else _moved(span, text.span(rival))
            problem: Problem = "boundary" if rival[2] == span.concept else "concept"
            if problem == "concept":
                better = Span(better.fragments, rival[2])
            # One answer changes one span, so it cannot take in a neighbour of its concept.
            crossed = reading.overlapping(rival[0], rival[1]) - {mark}
            fits = all(crossing[2] != rival[2] for crossing in crossed)
            return Doubt(span, problem, better if fits else None, signs)
        # Without a likely rival, what is left in doubt is whatever the taggers doubt most.
        if signs["unbalanced"] or signs["most covered"] > 0:
            return Doubt(span, "boundary", None, signs)
        return Doubt(span, "concept" if signs["other concepts"] > 0 else "spurious", None, signs)


def _moved(span: Span, to: Span) -> Span:
    """With other ends, but its own attributes and gaps."""
    edges = [edge for fragment in span.fragments for edge in fragment][1:-1]
    gaps = [
        (a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if to.start < a < b < to.end
    ]
    edges = [to.start, *chain(*gaps), to.end]
    return replace(span, fragments=tuple(zip(edges[::2], edges[1::2], strict=True)))


def _apart(evidence: Evidence, doubts: Sequence[Doubt], skill: Skill) -> list[Suspect]:
    """The worst of any that overlap, or whose proposals do."""
    kept: list[Suspect] = []
    taken: set[int] = set()  # characters
    for score, _, doubt in sorted((-doubt.score, i, doubt) for i, doubt in enumerate(doubts)):
        if -score < LEAST_SCORE:
            break
        span = doubt.span
        extents = [range(own.start, own.end) for own in (span, doubt.proposed or span)]
        if all(map(taken.isdisjoint, extents)):
            taken.update(*extents)
            odds = logit(-score) - _EACH_READER * (len(evidence.readings) - 1)
            trusted = round(float(expit(odds)) * skill.trust, 4)
            kept.append(
                Suspect(span, doubt.problem, doubt.proposed, trusted, _why(evidence, doubt))
            )
    return kept


def _why(evidence: Evidence, doubt: Doubt) -> str:
    mark = evidence.text.mark(doubt.span)
    if doubt.problem == "missed":
        said = [reasons.marked_so(evidence, mark, nearby) for nearby in (True, False)]
        usual = f"In other documents, similar wording is often marked as {mark[2]}."
    else:
        faults = {"ragged": reasons.RAGGED, "unbalanced": reasons.UNBALANCED}
        said = [f"The span {words}." for sign, words in faults.items() if doubt.signs[sign]]
        better = evidence.text.mark(doubt.proposed or doubt.span)
        for nearby in (True, False):
            backed = reasons.marked_so(evidence, better, nearby) if better != mark else ""
            said.append(backed or reasons.not_marked_so(evidence, mark, nearby))
        usual = {
            "boundary": "In other documents, spans with such wording start or end differently.",
            "concept": "In other documents, similar wording is given another concept.",
            "spurious": f"In other documents, such wording is seldom marked as {mark[2]}.",
        }[doubt.problem]
    return " ".join([sentence for sentence in said if sentence][:2]) or usual
