"""Groups differences that are about the same thing, so that one rule would settle each group."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import fmean, mode

from doubleread.corpus.tokens import tokenize
from doubleread.diagnosis.attribute_gains import AttributeTables
from doubleread.diagnosis.concordance import Concordance, Phrase
from doubleread.diagnosis.differences import Difference, Topic
from doubleread.diagnosis.gains import Table, answer_gains, kappa_gain

FEWEST_DOCUMENTS = 3
LONGEST_CUE = 4  # words
# A cue must stand in a disputed passage at this share of its occurrences. “The” does not.
CUE_SHARE = 1 / 3
_LEVEL = 0.05
_WORDED = (Topic.SPAN, Topic.LEADING, Topic.TRAILING, Topic.INSIDE)


@dataclass(frozen=True)
class Question:
    """A recurring difference."""

    topic: Topic  # SPAN too where its differences are of several topics
    subject: tuple[str, ...]
    words: str  # empty if it is not about particular words
    whole: bool  # the words are all that is in dispute, and not only a part of it
    differences: Sequence[Difference]  # the most typical first
    gain: float | None  # of the overall κ, at the least, if it were settled
    # The gains of “yes” and “no”, where it is about words that a rule can simply name.
    answers: tuple[float | None, float | None] | None
    # How often each coder has the words in a span of the concept, and how often both do.
    marked: tuple[int, int, int] | None
    attribute_gain: float | None = None  # of an attribute's own κ, which the overall one ignores

    @property
    def documents(self) -> int:
        return _documents(self.differences)

    @property
    def concepts(self) -> tuple[str, ...]:
        return self.subject if self.topic == Topic.CONCEPT else self.subject[:1]

    @property
    def disputes(self) -> list[str]:
        return list(dict.fromkeys(difference.example.dispute for difference in self.differences))

    @property
    def best_gain(self) -> float:
        return max(gain or 0 for gain in self.answers or [self.gain])

    def by(self, side: int | None) -> int:
        return sum(difference.side == side for difference in self.differences)


def questions_in(
    differences: Sequence[Difference], concordance: Concordance, table: Table
) -> list[Question]:
    """The one that would raise κ most comes first. No difference is in two."""
    buckets: dict[tuple[Topic, tuple[str, ...]], list[Difference]] = defaultdict(list)
    for difference in differences:
        topic = Topic.SPAN if difference.topic in _WORDED else difference.topic
        buckets[topic, difference.subject].append(difference)
    questions = []
    for (topic, _), bucket in sorted(buckets.items()):
        if _documents(bucket) < FEWEST_DOCUMENTS:
            continue
        groups = _by_words(bucket, concordance) if topic == Topic.SPAN else [((), bucket)]
        questions += [
            _question(phrase, members, concordance, table)
            for phrase, members in groups
            if _documents(members) >= FEWEST_DOCUMENTS
        ]
    return sorted(questions, key=lambda question: (-question.best_gain, -len(question.differences)))


def by_own_gain(questions: Sequence[Question], attributes: AttributeTables) -> list[Question]:
    """Those on attributes come last, since one attribute's κ is not the overall one."""
    on_attributes = [
        replace(question, attribute_gain=attributes.gain(*question.subject))
        for question in questions
        if question.topic == Topic.ATTRIBUTE
    ]
    on_attributes.sort(key=lambda question: -(question.attribute_gain or 0))
    return [*(q for q in questions if q.topic != Topic.ATTRIBUTE), *on_attributes]


def _question(
    phrase: Phrase, members: Sequence[Difference], concordance: Concordance, table: Table
) -> Question:
    topics, subject = {member.topic for member in members}, members[0].subject
    topic = topics.pop() if len(topics) == 1 else Topic.SPAN
    whole = all(member.words == phrase for member in members)
    answers = answer_gains(table, topic, phrase, members, concordance) if whole else None
    gains = answers or [kappa_gain(table, members)]
    return Question(
        topic,
        subject,
        _usual_spelling(phrase, members),
        whole,
        _typical_first(members, bool(phrase)),
        min((gain for gain in gains if gain is not None), default=None),
        answers,
        _marked(phrase, subject[0], members, concordance),
    )


def _documents(differences: Sequence[Difference]) -> int:
    return len({difference.example.document.id for difference in differences})


def _by_words(
    bucket: Sequence[Difference], concordance: Concordance
) -> Iterator[tuple[Phrase, list[Difference]]]:
    """Again and again, the wording that accounts best for the differences not yet grouped."""
    candidates = [*_same_words(bucket), *_shared_cues(bucket, concordance)]

    def rank(number: int, members: Sequence[int]) -> tuple[float, int, int]:
        phrase, weight, _ = candidates[number]
        return -weight * len(members), -len(phrase), number

    waiting = sorted(rank(i, members) for i, (*_, members) in enumerate(candidates))
    taken: set[int] = set()
    while waiting:
        *_, number = earlier = heapq.heappop(waiting)
        phrase, _, members = candidates[number]
        members = [i for i in members if i not in taken]
        group = [bucket[i] for i in members]
        if _documents(group) < FEWEST_DOCUMENTS:
            continue
        if rank(number, members) == earlier:
            taken.update(members)
            yield _widened(phrase, group), group
        else:
            heapq.heappush(waiting, rank(number, members))


# A wording, how well it tells its differences from other text, and their places in the bucket.
_Candidate = tuple[Phrase, float, list[int]]


def _same_words(bucket: Sequence[Difference]) -> list[_Candidate]:
    """But for their numbers: “image 7” and “image 12” raise the same question."""
    alike: dict[tuple[Phrase, Topic], list[int]] = defaultdict(list)
    for i, difference in enumerate(bucket):
        blanked = tuple("" if word.isdigit() else word for word in difference.words)
        alike[blanked if any(blanked) else difference.words, difference.topic].append(i)
    return [
        (max((tuple(run) for kept, run in groupby(words, bool) if kept), key=len), 1, members)
        for (words, _), members in alike.items()
        if len(members) > 2
    ]


def _shared_cues(bucket: Sequence[Difference], concordance: Concordance) -> list[_Candidate]:
    """Long passages seldom repeat whole, but those on one matter have a few words in common."""
    from scipy.special import bdtrc

    holding: dict[Phrase, list[int]] = defaultdict(list)
    for i, difference in enumerate(bucket):
        words = difference.words
        sizes = range(1, LONGEST_CUE + 1)
        for cue in {words[j : j + n] for n in sizes for j in range(len(words) - n + 1)}:
            holding[cue].append(i)
    disputed = min(1, sum(len(difference.words) for difference in bucket) / len(concordance))
    cues: list[_Candidate] = []
    for cue, members in sorted(item for item in holding.items() if len(item[1]) > 2):
        occurrences = len(concordance.find(cue))
        if not len(members) <= occurrences <= len(members) / CUE_SHARE:
            continue
        # Among thousands of words, some stand in disputed passages by chance alone.
        chance = bdtrc(_documents([bucket[i] for i in members]) - 1, occurrences, disputed)
        if chance < _LEVEL / len(concordance.vocabulary):
            cues.append((cue, len(members) / occurrences, members))
    return cues


def _widened(phrase: Phrase, group: Sequence[Difference]) -> Phrase:
    """With the neighbouring words that all of the group have too."""
    words = group[0].words
    start = _start_of(phrase, words)
    end = start + len(phrase)

    def shared(longer: Phrase) -> bool:
        return all(_start_of(longer, member.words) >= 0 for member in group)

    while start and shared(words[start - 1 : end]):
        start -= 1
    while end < len(words) and shared(words[start : end + 1]):
        end += 1
    return words[start:end]


def _start_of(phrase: Phrase, words: Phrase) -> int:
    return next((i for i in range(len(words)) if words[i : i + len(phrase)] == phrase), -1)


def _typical_first(members: Sequence[Difference], worded: bool) -> list[Difference]:
    # By document, so that one which repeats its own term does not set the tone.
    held = {(member.example.document.id, word) for member in members for word in member.words}
    holding, documents = Counter(word for _, word in held), _documents(members)

    def oddness(member: Difference) -> int:
        """About how many words it and each of the others do not share."""
        return sum(documents - 2 * holding[word] for word in set(member.words))

    def rarity(member: Difference) -> float:
        return -fmean(holding[word] for word in member.words)

    return sorted(members, key=oddness if worded else rarity)


def _usual_spelling(phrase: Phrase, members: Sequence[Difference]) -> str:
    return mode(_as_written(phrase, member) for member in members) if phrase else ""


def _as_written(phrase: Phrase, member: Difference) -> str:
    written = member.example.words
    if phrase == member.words:
        return written
    tokens, start = tokenize(written), _start_of(phrase, member.words)
    return written[tokens.starts[start] : tokens.ends[start + len(phrase) - 1]]


def _marked(
    phrase: Phrase, concept: str, members: Sequence[Difference], concordance: Concordance
) -> tuple[int, int, int] | None:
    starts = concordance.find_in_any_case(phrase)
    a, b = (concordance.inside((side, concept), starts, len(phrase)) for side in (0, 1))
    # Punctuation and parts of words are not in the concordance.
    findable = (a | b).sum() >= len(members)
    return (int(a.sum()), int(b.sum()), int((a & b).sum())) if findable else None
