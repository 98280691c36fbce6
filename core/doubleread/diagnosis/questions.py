"""Groups differences that are about the same thing, so that one rule would settle each group."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, product
from statistics import fmean, mode

from doubleread.corpus.guideline import WORDED, Matter, Topic
from doubleread.corpus.tokens import tokenize
from doubleread.corpus.wordings import Phrase, stems
from doubleread.diagnosis.attribute_gains import AttributeTables
from doubleread.diagnosis.concordance import Concordance
from doubleread.diagnosis.differences import Difference
from doubleread.diagnosis.evidence import Example
from doubleread.diagnosis.rule_gains import Answered
from doubleread.values import replace

FEWEST_DOCUMENTS = 3
LONGEST_CUE = 4  # words
# A cue must stand in a disputed passage at this share of its occurrences. “The” does not.
CUE_SHARE = 1 / 3
_LEVEL = 0.05


@dataclass(frozen=True)
class Question:
    """A recurring difference."""

    matter: Matter  # its topic is SPAN too where the differences are of several topics
    differences: Sequence[Difference]  # the most typical first
    # How often each coder has the words in a span of the concepts, and how often both do.
    marked: tuple[int, int, int] | None = None
    answers: tuple[Answered, Answered] | None = None  # yes and no. An attribute has neither
    attribute_gain: float | None = None  # of an attribute's own κ, which the overall one ignores

    @property
    def documents(self) -> int:
        return _documents(self.differences)

    @property
    def examples(self) -> list[Example]:
        return [difference.example for difference in self.differences]

    @property
    def disputes(self) -> list[str]:
        return list(dict.fromkeys(example.dispute for example in self.examples))

    @property
    def likelier(self) -> bool | None:
        """The answer that the coders follow in more places already, if there is one."""
        if not (self.answers and self.matter.wordings):
            return None  # between rivals, each place has one coder on either side
        yes, no = (answer.breaches or 0 for answer in self.answers)
        return None if yes == no else yes < no

    @property
    def gain(self) -> float:
        """That of the likelier answer, or else of the better.

        Marking any common word everywhere would raise κ, so the better answer is no guide.
        """
        gains = [answer.gain or 0 for answer in self.answers or ()]
        return max(gains, default=0) if self.likelier is None else gains[not self.likelier]

    def by(self, side: int | None) -> int:
        return sum(difference.side == side for difference in self.differences)


def questions_in(differences: Sequence[Difference], concordance: Concordance) -> list[Question]:
    """No difference is in two."""
    groups = _edge_habits(differences)
    taken = {id(difference) for _, members in groups for difference in members}
    buckets: dict[tuple[Topic, tuple[str, ...]], list[Difference]] = defaultdict(list)
    for difference in differences:
        if id(difference) not in taken:
            topic = Topic.SPAN if difference.topic in WORDED else difference.topic
            buckets[topic, difference.subject].append(difference)
    for (topic, _), bucket in sorted(buckets.items()):
        if _documents(bucket) >= FEWEST_DOCUMENTS:
            groups += _by_words(bucket, concordance) if topic == Topic.SPAN else [((), bucket)]
    return [_question(cue, members, concordance) for cue, members in groups]


def ranked(
    questions: Iterable[Question],
    answers: Mapping[Matter, tuple[Answered, Answered]],
    attributes: AttributeTables,
) -> list[Question]:
    """Those on attributes come last, since one attribute's κ is not the overall one."""
    with_gains = (
        replace(q, attribute_gain=attributes.gain(q.matter.concepts[0], q.matter.attribute))
        if q.matter.topic == Topic.ATTRIBUTE
        else replace(q, answers=answers[q.matter])
        for q in questions
    )
    return sorted(
        with_gains,
        key=lambda q: (q.answers is None, -(q.attribute_gain or q.gain), -len(q.differences)),
    )


# The words that all of some differences hold, and those differences. There are no such words
# where each difference is a wording of its own, or where the question is not about words.
_Group = tuple[Phrase, list[Difference]]


def _question(cue: Phrase, members: Sequence[Difference], concordance: Concordance) -> Question:
    topics, subject = {member.topic for member in members}, members[0].subject
    topic = topics.pop() if len(topics) == 1 else Topic.SPAN
    if topic == Topic.ATTRIBUTE:
        return Question(Matter(topic, subject[:1], attribute=subject[1]), _typical_first(members))
    if topic not in WORDED:
        return Question(Matter(topic, subject), _typical_first(members))
    whole = all(member.words == (cue or member.words) for member in members)
    worded: dict[Phrase, list[Difference]] = defaultdict(list)
    for member in members:
        worded[cue or member.words].append(member)
    # A longer phrase that one document alone has is a case of the habit, and no part of its rule.
    shortest = min(len(stems(phrase)) for phrase in worded)
    wordings = tuple(
        mode(_as_written(phrase, member) for member in own)
        for phrase, own in sorted(worded.items(), key=lambda item: -len(item[1]))
        if _documents(own) > 1 or len(stems(phrase)) == shortest
    )
    concepts = tuple(name for name, _ in Counter(m.subject[0] for m in members).most_common())
    marked = _marked(list(worded), concepts, concordance)
    # Punctuation and parts of words are not in the concordance.
    findable = marked[0] + marked[1] - marked[2] >= len(members)
    matter = Matter(topic, concepts, wordings, whole)
    return Question(matter, _typical_first(members, worded=True), marked if findable else None)


def _edge_habits(differences: Sequence[Difference]) -> list[_Group]:
    """The same outermost word, whatever the concept: “mild” goes with “mild to moderate”."""
    at_edges = [
        (difference, stems(difference.words))
        for difference in differences
        if difference.topic in (Topic.LEADING, Topic.TRAILING)
        and len(difference.words) <= LONGEST_CUE
        and not any(word.isdigit() for word in difference.words)
    ]
    seen = {(difference.topic, words) for difference, words in at_edges}
    habits: dict[tuple[Topic, Phrase], list[Difference]] = defaultdict(list)
    for difference, words in at_edges:
        topic = difference.topic
        # A trailing word is the head of its phrase, so what stands before it makes another term.
        first = words[:1] if topic == Topic.LEADING else words
        habits[topic, first if (topic, first) in seen else words].append(difference)
    return [((), own) for _, own in sorted(habits.items()) if _documents(own) >= FEWEST_DOCUMENTS]


def _documents(differences: Sequence[Difference]) -> int:
    return len({difference.example.document.id for difference in differences})


def _by_words(bucket: Sequence[Difference], concordance: Concordance) -> Iterator[_Group]:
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
            inflected = len({stems(member.words) for member in group}) == 1
            yield () if inflected else _widened(phrase, group), group
        else:
            heapq.heappush(waiting, rank(number, members))


# A wording, how well it tells its differences from other text, and their places in the bucket.
_Candidate = tuple[Phrase, float, list[int]]


def _same_words(bucket: Sequence[Difference]) -> list[_Candidate]:
    """But for their endings and numbers: “image 7” and “image 12” raise the same question."""
    alike: dict[tuple[Phrase, Topic], list[int]] = defaultdict(list)
    for i, difference in enumerate(bucket):
        blanked = tuple("" if word.isdigit() else word for word in difference.words)
        numbered = any(blanked) and not all(blanked)
        alike[blanked if numbered else stems(difference.words), difference.topic].append(i)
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


def _typical_first(members: Sequence[Difference], worded: bool = False) -> list[Difference]:
    # By document, so that one which repeats its own term does not set the tone.
    held = {(member.example.document.id, word) for member in members for word in member.words}
    holding, documents = Counter(word for _, word in held), _documents(members)

    def oddness(member: Difference) -> int:
        """About how many words it and each of the others do not share."""
        return sum(documents - 2 * holding[word] for word in set(member.words))

    def rarity(member: Difference) -> float:
        return -fmean(holding[word] for word in member.words)

    return sorted(members, key=oddness if worded else rarity)


def _as_written(phrase: Phrase, member: Difference) -> str:
    written = member.example.words
    if phrase == member.words:
        return written
    tokens, start = tokenize(written), _start_of(phrase, member.words)
    return written[tokens.starts[start] : tokens.ends[start + len(phrase) - 1]]


def _marked(
    phrases: Sequence[Phrase], concepts: Sequence[str], concordance: Concordance
) -> tuple[int, int, int]:
    a, b = set[int](), set[int]()
    for phrase in phrases:
        starts = concordance.find_in_any_case(phrase)
        for (side, own), concept in product(enumerate((a, b)), concepts):
            own.update(starts[concordance.inside((side, concept), starts, len(phrase))].tolist())
    return len(a), len(b), len(a & b)
