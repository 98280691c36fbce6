"""A suggested side for each dispute, with a confidence and a reason."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from math import sqrt

from doubleread.corpus.advice import Suggestion
from doubleread.corpus.model import Span
from doubleread.disputes import Dispute
from doubleread.review.choices import as_result, group_key
from doubleread.suggest import reasons
from doubleread.suggest.attributes import values_of
from doubleread.suggest.choosing import Chooser, Example, choosers
from doubleread.suggest.evidence import Coded, Evidence, Knowledge
from doubleread.suggest.options import Feature, Option, options_of
from doubleread.suggest.texts import FOLDS, Progress, digest_of

_DECISIONS = 2000  # of each fold, at most, are learned from
_SLIGHT = 0.1  # log-odds that are not worth a sentence


@dataclass(frozen=True)
class Reviewed(Coded):
    disputes: Mapping[str, Dispute]  # by id
    answers: Mapping[str, Sequence[Span]]  # to those that a person has settled


_Case = tuple[int, Evidence, list[list[Option]]]


def suggest_sides(documents: Sequence[Reviewed], progress: Progress) -> dict[str, Suggestion]:
    """For every dispute, settled or not. Documents without any are only learned from."""
    disputed = [i for i, one in enumerate(documents) if one.disputes]
    return Sides(documents, progress).suggest(documents, progress) if disputed else {}


class Sides:
    """Holds what does not depend on the decisions."""

    def __init__(self, documents: Sequence[Reviewed], progress: Progress) -> None:
        self._known = Knowledge(documents, progress)

    def suggest(self, documents: Sequence[Reviewed], progress: Progress) -> dict[str, Suggestion]:
        teaching = _teaching(documents)
        rest = [i for i, one in enumerate(documents) if one.disputes and i not in teaching]
        cases: list[_Case] = []
        for case in self._cases(documents, list(teaching)):
            progress("Learning from the decisions", len(cases) / len(teaching))
            cases.append(case)
        examples = [one for i, at, some in cases for one in _examples(documents[i], at, some)]
        models, precedents = choosers(examples), _precedents(examples)
        found = {}
        for done, (i, evidence, listed) in enumerate(chain(cases, self._cases(documents, rest))):
            progress("Weighing the disputes", done / (len(cases) + len(rest)))
            fold = evidence.text.fold
            for key, options in zip(documents[i].disputes, listed, strict=True):
                found[key] = _suggestion(evidence, options, models[fold], precedents[fold])
        return found

    def _cases(self, documents: Sequence[Reviewed], positions: Sequence[int]) -> Iterator[_Case]:
        for i, evidence in self._known.about(positions):
            yield i, evidence, options_of(evidence, list(documents[i].disputes.values()))


def _teaching(documents: Sequence[Reviewed]) -> dict[int, None]:
    """The documents whose decisions are learned from, in an order that their content sets."""
    room, chosen = [_DECISIONS] * FOLDS, dict[int, None]()
    for digest, i in sorted((digest_of(d.text), i) for i, d in enumerate(documents) if d.answers):
        if room[digest % FOLDS] > 0:
            room[digest % FOLDS] -= len(documents[i].answers)
            chosen[i] = None
    return chosen


def _examples(
    document: Reviewed, evidence: Evidence, listed: Sequence[list[Option]]
) -> Iterator[Example]:
    groups = {key: group_key(document.disputes[key], document.text) for key in document.answers}
    repeats = Counter(groups.values())
    for key, options in zip(document.disputes, listed, strict=True):
        if key in document.answers:
            answer = as_result(document.answers[key])
            taken = next((i for i, one in enumerate(options) if one.spans == answer), None)
            # The same dispute ten times in one document is not ten opinions.
            yield Example(evidence.text.fold, options, taken, 1 / sqrt(repeats[groups[key]]))


_Precedents = Counter[tuple[Feature, bool]]


def _precedents(examples: Sequence[Example]) -> list[_Precedents]:
    """For each fold, how often the other folds' reviewers kept each phrase, and how often not."""
    found: list[_Precedents] = [Counter() for _ in range(FOLDS)]
    for one in examples:
        phrases = [{name for name in o.features if name[0] == "phrase"} for o in one.options]
        if one.taken is not None:
            outcomes = [(name, name in phrases[one.taken]) for name in set().union(*phrases)]
            for fold in set(range(FOLDS)) - {one.fold}:
                found[fold].update(outcomes)
    return found


def _suggestion(
    evidence: Evidence, options: Sequence[Option], model: Chooser, precedents: _Precedents
) -> Suggestion:
    scores = model.scores(options)
    best, second = (options[i] for i in sorted(range(len(scores)), key=lambda i: -scores[i])[:2])
    grounds: dict[str, float] = defaultdict(float)
    for sign, option in ((1, best), (-1, second)):
        for name, value in option.features.items():
            grounds[name[0]] += sign * value * model.weights.get(name, 0)
    strongest = sorted((one for one in grounds if grounds[one] > _SLIGHT), key=grounds.__getitem__)
    said = (_in_words(one, evidence, best, second, precedents) for one in reversed(strongest))
    reason = " ".join([one for one in dict.fromkeys(said) if one][:2])
    reason = reason or _in_general(best, second, strongest, model.decisions)
    return Suggestion(best.spans, round(model.confidence(scores), 3), reason, model.decisions)


def _in_words(
    ground: str, evidence: Evidence, best: Option, second: Option, precedents: _Precedents
) -> str:
    """A fact that bears the ground out, if there is one to state."""
    text = evidence.text
    own, other = set(text.marks(best.spans)), set(text.marks(second.spans))
    own, other = own - other, other - own
    said: list[str] = []
    if ground == "votes" and len(best.coders) > len(second.coders):
        did = "marked it so" if best.spans else "marked nothing here"
        said = [f"{len(best.coders)} of the {len(evidence.readings)} coders {did}."]
    elif ground in ("nearby", "elsewhere"):
        said = [reasons.marked_so(evidence, mark, ground == "nearby") for mark in sorted(own)]
        said += [reasons.not_marked_so(evidence, m, ground == "nearby") for m in sorted(other)]
    elif ground == "phrase":
        for mark in (*sorted(own), *sorted(other)):
            name, kept = ("phrase", mark[2], *text.words[mark[0] : mark[1]]), mark in own
            count, against = precedents[name, kept], precedents[name, not kept]
            if count > against:
                said.append(reasons.decided_so(text, mark, kept, count, count + against))
    elif ground in ("ragged", "unbalanced") and second.features.get((ground,)):
        fault = reasons.RAGGED if ground == "ragged" else reasons.UNBALANCED
        said = [f"{'The other version' if best.spans else 'The span'} {fault}."]
    elif ground == "attribute":
        for span in best.spans:
            for key in sorted({n for s in (span, *second.spans) for n, _ in s.attributes}):
                if all(values_of(span, key) != values_of(s, key) for s in second.spans):
                    said.append(reasons.attributed_so(evidence, span, key))
    return next(filter(None, said), "")


def _in_general(best: Option, second: Option, grounds: Sequence[str], decisions: int) -> str:
    """Where no count can be quoted. The grounds are in rising order."""
    if not grounds:
        return "Little speaks for either side."
    if grounds[-1] == "wording":
        how = "more often marked this way" if best.spans else "seldom marked"
        return f"In other documents, similar wording is {how}."
    if decisions:
        return "Going by the answers in other documents, disputes like this tend to go this way."
    if not second.spans:
        return "A span that one coder marked is more often overlooked by the other than wrong."
    if "longer" in grounds:
        return "Little speaks for either side, and the longer version is more often right."
    return "Little speaks for either side."
