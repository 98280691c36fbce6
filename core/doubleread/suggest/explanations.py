"""Why a side is suggested: the grounds that weighed most, each with a fact that bears it out."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations

from doubleread.suggest import reasons
from doubleread.suggest.attributes import values_of
from doubleread.suggest.choice_model import START, Example, Weights
from doubleread.suggest.evidence import Evidence
from doubleread.suggest.options import Feature, Option
from doubleread.suggest.texts import FOLDS

# How often reviewers took a phrase, or made a kind of choice, and how often not.
Precedents = Counter[tuple[Feature, bool]]
_SLIGHT = 0.1  # log-odds that are not worth a sentence
_ENOUGH = 5  # precedents, to speak of a kind of choice


def precedents_by_fold(examples: Sequence[Example]) -> list[Precedents]:
    """Each fold's are counted in the others."""
    by_fold: list[Precedents] = [Counter() for _ in range(FOLDS)]
    for example in examples:
        if example.taken is not None:
            taken = example.options[example.taken]
            phrases = {name for o in example.options for name in o.features if name[0] == "phrase"}
            outcomes = [(name, name in taken.features) for name in phrases]
            outcomes += [
                ((_choice(a, b),), a is taken)
                for a, b in permutations(example.options, 2)
                if a is taken or b is taken
            ]
            for fold in set(range(FOLDS)) - {example.fold}:
                by_fold[fold].update(outcomes)
    return by_fold


def explain(
    evidence: Evidence, best: Option, second: Option, weights: Weights, precedents: Precedents
) -> str:
    grounds: dict[str, float] = defaultdict(float)
    learned = 0.0  # the part of the lead that is owed to decisions
    for sign, option in ((1, best), (-1, second)):
        for name, value in option.features.items():
            grounds[name[0]] += sign * value * weights.get(name, 0)
            learned += sign * value * (weights.get(name, 0) - START.get(name, 0))
    strongest = sorted(
        (ground for ground in grounds if grounds[ground] > _SLIGHT), key=lambda g: -grounds[g]
    )
    said = (_in_words(ground, evidence, best, second, precedents) for ground in strongest)
    if facts := [sentence for sentence in dict.fromkeys(said) if sentence][:2]:
        return " ".join(facts)
    choice = _choice(best, second)
    count, against = precedents[(choice,), True], precedents[(choice,), False]
    if choice and count > against and count + against >= _ENOUGH:
        return f"In other documents, reviewers {choice} {reasons.times(count, count + against)}."
    if strongest[:1] == ["wording"]:
        how = "more often marked this way" if best.spans else "seldom marked"
        return f"In other documents, similar wording is {how}."
    if learned > max(_SLIGHT, sum(grounds.values()) / 2):
        return "It resembles disputes in other documents that reviewers settled this way."
    if not second.spans:
        return "Such a span is more often overlooked by one coder than invented by another."
    if "longer" in strongest:
        return "Little speaks for either side, and the longer version is more often right."
    return "Little speaks for either side."


def _choice(taken: Option, left: Option) -> str:
    """What kind of choice it is to take one and leave the other. Empty if it has no plain name."""
    ours, theirs = (
        " + ".join(sorted({s.concept for s in option.spans})) for option in (taken, left)
    )
    if not (ours and theirs):
        return f"{'kept' if ours else 'dropped'} a disputed {ours or theirs} span"
    if ours != theirs:
        return f"chose {ours} over {theirs}"
    if len(taken.spans) != len(left.spans):
        return f"{'split' if len(taken.spans) > len(left.spans) else 'joined'} {ours} spans"
    own, other = (sum(s.end - s.start for s in option.spans) for option in (taken, left))
    return f"took the {'longer' if own > other else 'shorter'} {ours} span" if own != other else ""


def _in_words(
    ground: str, evidence: Evidence, best: Option, second: Option, precedents: Precedents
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
