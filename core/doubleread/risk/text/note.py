"""A note, cut once into words, sentences and sections, for the features and rules to share."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property

from doubleread.corpus.model import Fragment, Span
from doubleread.risk.text.context import Context, Cue, context_of, find_cues
from doubleread.risk.text.forms import answer_to, answers_another
from doubleread.risk.text.sections import Section, find_sections
from doubleread.risk.text.sentences import sentence_starts
from doubleread.values import replace

_TOKEN = re.compile(r"\b[a-z]/[a-z]\b|[^\W_]+(?:'[a-z]+|(?<=\d)\.\d+)*|\S")
# İ is the one letter that grows when it is lowered, which would shift the offsets.
_PLAIN = str.maketrans("İ\u2019\u2018\u00a0\u202f\u2010\u2011\u2013\u2014\u2212", "I''  -----")
_PRONOUN = re.compile(r"(she|he)\b")
_RELATIVE_AND_PATIENT = {
    "she": (
        re.compile(r"\bhis\s+(wife|mother|mom|sister|daughter|aunt|grandmother|girlfriend)\b"),
        re.compile(r"\b(?:he|him|his|patient|pt)\b"),
    ),
    "he": (
        re.compile(r"\bher\s+(husband|father|dad|brother|son|uncle|grandfather|boyfriend)\b"),
        re.compile(r"\b(?:she|her|patient|pt)\b"),
    ),
}
_WINDOW = 250  # characters; it bounds the work on a note that has no full stops


class Note:
    """Make one for a text that is used many times: it keeps what was worked out."""

    def __init__(self, text: str) -> None:
        self.text = text
        plain = text.translate(_PLAIN)
        self.lower = plain.lower()
        tokens = list(_TOKEN.finditer(self.lower))
        self.tokens = [token[0] for token in tokens]  # words and punctuation
        self.starts = [token.start() for token in tokens]
        self.ends = [token.end() for token in tokens]
        self.sections = find_sections(plain)
        self._section_starts = [section.start for section in self.sections]
        self._sentence_starts = sorted({*sentence_starts(plain), *self._section_starts})
        self._contexts: dict[Fragment, Context] = {}
        self._mentioned: dict[re.Pattern[str], bool] = {}
        self.features: dict[tuple[str, Span], frozenset[str]] = {}

    @cached_property
    def cues(self) -> list[Cue]:
        return find_cues(self.tokens, self.starts, self.ends)

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.tokens)

    def section(self, at: int) -> Section:
        return self.sections[bisect_right(self._section_starts, at) - 1]

    def sentence(self, start: int, end: int) -> Fragment:
        """The sentence, or the sentences, that the characters lie in."""
        starts = self._sentence_starts
        after = bisect_left(starts, max(end, start + 1))
        first = starts[bisect_right(starts, start) - 1]
        last = starts[after] if after < len(starts) else len(self.text)
        return max(first, start - 4 * _WINDOW), min(last, end + 4 * _WINDOW)

    def token_range(self, start: int, end: int) -> range:
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def words(self, start: int, end: int) -> list[str]:
        """Those that lie wholly between the offsets, in lower case, without punctuation."""
        tokens = self.tokens[bisect_left(self.starts, start) : bisect_right(self.ends, end)]
        return [token for token in tokens if token[0].isalnum()]

    def before(self, at: int) -> str:
        """The sentence up to here, in lower case."""
        return self.lower[max(self.sentence(at, at)[0], at - _WINDOW) : at]

    def after(self, at: int) -> str:
        """The rest of the sentence, in lower case."""
        return self.lower[at : min(self.sentence(at - 1, at)[1], at + _WINDOW)]

    def find_before(self, pattern: re.Pattern[str], at: int) -> Fragment | None:
        """The last match in the sentence up to here; in the pattern, $ stands for here."""
        before = self.before(at)
        places = [match.span() for match in pattern.finditer(before)]
        shift = at - len(before)
        return (shift + places[-1][0], shift + places[-1][1]) if places else None

    def find_after(self, pattern: re.Pattern[str], at: int) -> Fragment | None:
        """The first match in the rest of the sentence; in the pattern, ^ stands for here."""
        match = pattern.search(self.after(at))
        return (at + match.start(), at + match.end()) if match else None

    def find_around(self, pattern: re.Pattern[str], span: Span) -> Fragment | None:
        """A match anywhere in the span's sentence."""
        match = pattern.search(self.lower, *self.sentence(span.start, span.end))
        return match.span() if match else None

    def mentions(self, pattern: re.Pattern[str]) -> bool:
        """Whether it occurs anywhere as a fact about the patient."""
        if pattern not in self._mentioned:
            self._mentioned[pattern] = any(
                self.is_fact(match.span()) for match in pattern.finditer(self.lower)
            )
        return self._mentioned[pattern]

    def is_fact(self, fragment: Fragment) -> bool:
        context = self.context(fragment)
        doubted = context.negated or context.hypothetical or context.uncertain or context.other
        return not doubted and self.section(fragment[0]).kind != "family"

    def quote(self, fragment: Fragment) -> str:
        words = " ".join(self.text[fragment[0] : fragment[1]].split()).strip(" ,;:.")
        return f"“{words}”"

    def context(self, fragment: Fragment) -> Context:
        if fragment not in self._contexts:
            sentence = self.token_range(*self.sentence(*fragment))
            mention = self.token_range(*fragment)
            context = context_of(self.tokens, self.cues, sentence, mention)
            if answer := answer_to(self.lower, fragment):
                context = replace(context, negated=None if answer.yes else answer.mark)
            elif context.negated and answers_another(self.lower, context.negated, fragment):
                context = replace(context, negated=None)
            if not context.other:
                context = replace(context, other=self._still_the_relative(fragment[0]))
            self._contexts[fragment] = context
        return self._contexts[fragment]

    def _still_the_relative(self, at: int) -> Fragment | None:
        """In "His wife is ill. She takes insulin", "she" cannot be the patient."""
        start = self.sentence(at, at)[0]
        pronoun = _PRONOUN.match(self.lower, start)
        if not pronoun or not start:
            return None
        relative, patient = _RELATIVE_AND_PATIENT[pronoun[1]]
        match = relative.search(self.lower, *self.sentence(start - 1, start - 1))
        return match.span(1) if match and not patient.search(self.lower, start, at) else None
