"""A lexicon from a layer's spans, and how far that layer bears each term out."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from doubleread.corpus.i2b2_tags import CLASSES, MEDICATION
from doubleread.corpus.labelling import STATUS, is_positive
from doubleread.corpus.lexicons import Lexicon, Term
from doubleread.corpus.model import Attributes, Document, Span, SpanIndex
from doubleread.division import quotient
from doubleread.lexicons.boundaries import spans_at
from doubleread.lexicons.matcher import Matcher, term_key
from doubleread.values import replace

LONGEST_TERM = 8  # words; a longer span is a clause that will not come again
LONGEST_ABBREVIATION = 5  # letters and digits
_VALUE = re.compile(r"(?:\s+(?:of|was|is|at))?[\s:=<>~]+\d.*|^\d.*", re.I | re.S)

Marked = Sequence[tuple[Document, Sequence[Span]]]
_Spellings = dict[str, list[tuple[str, Attributes]]]  # by the key of their term


@dataclass(frozen=True, slots=True)
class Use:
    """One match of a base term."""

    term: str
    document: Document
    span: Span
    marked: bool  # the layer has a positive span of its concept there


@dataclass(frozen=True, slots=True)
class TermScore:
    term: str
    matches: int
    marked: int

    @property
    def precision(self) -> float | None:
        return quotient(self.marked, self.matches)


def extended(
    lexicons: Sequence[Lexicon],
    layer: Marked,
    min_count: int = 1,
    min_precision: float = 0,
    on_done: Callable[[float], None] = lambda share: None,
) -> list[Lexicon]:
    """Each with a base term for the words of the positive spans that it does not match exactly.

    Spelling variants count together, and the commonest is taken. A short term that was marked
    only in capitals is an abbreviation, and will match only in capitals.
    """
    matcher, by_concept = Matcher(lexicons), {lexicon.concept: lexicon for lexicon in lexicons}
    unmatched: dict[str, _Spellings] = {concept: defaultdict(list) for concept in by_concept}
    for done, (document, spans) in enumerate(layer):
        on_done(done / len(layer))
        marked = [span for span in spans if span.concept in by_concept and is_positive(span)]
        matched = {span.mention for span in matcher.candidates(document.text)} if marked else set()
        for span in marked:
            if span.mention not in matched:
                words = _words(document.text, span, by_concept[span.concept])
                unmatched[span.concept][term_key(words)].append((words, span.attributes))
    new = [_new_terms(lexicon, unmatched[lexicon.concept], min_count) for lexicon in lexicons]

    def with_new_terms() -> list[Lexicon]:
        pairs = zip(lexicons, new, strict=True)
        return [replace(lexicon, terms=(*lexicon.terms, *terms)) for lexicon, terms in pairs]

    if min_precision:
        trials = with_new_terms()
        used = uses(trials, layer)
        for trial, terms in zip(trials, new, strict=True):
            precision = {s.term: s.precision for s in term_scores(trial, used[trial.concept])}
            terms[:] = [term for term in terms if (precision[term.text] or 0) >= min_precision]
    return with_new_terms()


def _new_terms(lexicon: Lexicon, unmatched: _Spellings, min_count: int) -> list[Term]:
    known = {"", *(term_key(term.text) for term in lexicon.terms if term.role == "base")}
    names = {name for term in lexicon.terms for name, _ in term.attributes} - {STATUS}
    names |= set(CLASSES) if lexicon.concept == MEDICATION else set()
    return [
        _term(spellings, names)
        for key, spellings in sorted(unmatched.items())
        if key not in known and len(spellings) >= min_count
    ]


def uses(
    lexicons: Sequence[Lexicon],
    layer: Iterable[tuple[Document, Sequence[Span]]],
    only_labelled: bool = False,
) -> dict[str, list[Use]]:
    """By concept. With `only_labelled`, a match that the layer says nothing about is left out."""
    matcher = Matcher(lexicons)
    used: dict[str, list[Use]] = {lexicon.concept: [] for lexicon in lexicons}
    for document, spans in layer:
        index = SpanIndex(spans)
        for match in matcher.matches(document.text):
            there = spans_at(match.span, index)
            if there or not only_labelled:
                use = Use(match.term.text, document, match.span, any(map(is_positive, there)))
                used[match.span.concept].append(use)
    return used


def term_scores(lexicon: Lexicon, term_uses: Iterable[Use]) -> list[TermScore]:
    """Of each base term; first those with most matches that the layer does not mark."""
    counts = Counter((use.term, use.marked) for use in term_uses)
    terms = dict.fromkeys(term.text for term in lexicon.terms if term.role == "base")
    scores = (TermScore(t, counts[t, True] + counts[t, False], counts[t, True]) for t in terms)
    return sorted(scores, key=lambda s: (s.marked - s.matches, -s.matches, s.term))


def _words(text: str, span: Span, lexicon: Lexicon) -> str:
    """Empty where the span can give no term."""
    start, end = span.fragments[0]
    if lexicon.measurement:
        words = _VALUE.sub("", text[start:end]).split()
    else:
        words = text[start:end].split() if len(span.fragments) == 1 else []
    usable = len(words) <= LONGEST_TERM and any(map(str.isalnum, "".join(words)))
    return " ".join(words) if usable else ""


def _term(spellings: Sequence[tuple[str, Attributes]], names: Collection[str]) -> Term:
    ((words, _),) = Counter(words for words, _ in spellings).most_common(1)
    wanted = (tuple(pair for pair in attributes if pair[0] in names) for _, attributes in spellings)
    ((attributes, _),) = Counter(wanted).most_common(1)
    short = sum(map(str.isalnum, words)) <= LONGEST_ABBREVIATION
    abbreviation = short and all(spelt.isupper() for spelt, _ in spellings)
    return Term(words, attributes=attributes, capitals_only=abbreviation)
