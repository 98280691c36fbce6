"""Where coders' answers about a whole document differ."""

from collections import defaultdict
from collections.abc import Mapping

from doubleread.corpus.model import Answer, Reading
from doubleread.disputes import Dispute, Kind


def answer_disputes(readings: Mapping[str, Reading]) -> list[Dispute[Answer]]:
    """A question's differing values are rivals if nobody gave two of them.

    Otherwise each is a dispute of its own, to be kept or dropped.
    """
    given = {coder: set(reading.answers) for coder, reading in readings.items()}
    differing: dict[str, set[Answer]] = defaultdict(set)
    for answer in sorted(set[Answer]().union(*given.values())):
        if not all(answer in own for own in given.values()):
            differing[answer.question].add(answer)
    disputes = []
    for answers in differing.values():
        are_rivals = all(len(own & answers) < 2 for own in given.values())
        for place in [answers] if are_rivals else [{answer} for answer in sorted(answers)]:
            options = {coder: tuple(own & place) for coder, own in given.items()}
            disputes.append(Dispute(Kind.ANSWER, options))
    return disputes
