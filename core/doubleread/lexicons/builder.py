"""A lexicon from a layer's spans, and how far that layer bears each term out."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from doubleread.corpus.i2b2_tags import MEDICATION
from doubleread.corpus.labelling import STATUS, is_positive
from doubleread.corpus.lexicons import Lexicon, Term
from doubleread.corpus.model import Attributes, Document, Span
from doubleread.lexicons.boundaries import is_at
from doubleread.lexicons.changes import CLASSES
from doubleread.lexicons.matcher import Matcher, term_key

LONGEST_TERM = 8  # words; a longer span is a clause that will not come again
LONGEST_ABBREVIATION = 5  # letters and digits
_VALUE = re.compile(r"(?:\s+(?:of|was|is|at))?[\s:=<>~]+\d.*|^\d.*", re.I | re.S)

Marked = Sequence[tuple[Document, Sequence[Span]]]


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
        return self.marked / self.matches if self.matches else None


def extended(
    lexicon: Lexicon, layer: Marked, min_count: int = 1, min_precision: float = 0
) -> Lexicon:
    """With a base term for the words of the positive spans that it does not yet match exactly.

    Spelling variants count together, and the commonest is taken. A short term that was marked
    only in capitals is an abbreviation, and will match only in capitals.
    """
    matcher, unmatched = Matcher([lexicon]), defaultdict(list)
    for document, spans in layer:
        marked = [span for span in spans if span.concept == lexicon.concept and is_positive(span)]
        matched = (
            {match.fragments for match in matcher.candidates(document.text)} if marked else set()
        )
        for span in marked:
            if span.fragments not in matched:
                words = _words(document.text, span, lexicon)
                unmatched[term_key(words)].append((words, span.attributes))
    known = {"", *(term_key(term.text) for term in lexicon.terms if term.role == "base")}
    names = {name for term in lexicon.terms for name, _ in term.attributes} - {STATUS}
    names |= set(CLASSES) if lexicon.concept == MEDICATION else set()
    new = [
        _term(spellings, names)
        for key, spellings in sorted(unmatched.items())
        if key not in known and len(spellings) >= min_count
    ]
    if min_precision:
        trial = replace(lexicon, terms=(*lexicon.terms, *new))
        precision = {
            score.term: score.precision for score in term_scores(trial, uses(trial, layer))
        }
        new = [term for term in new if (precision[term.text] or 0) >= min_precision]
    return replace(lexicon, terms=(*lexicon.terms, *new))


def uses(
    lexicon: Lexicon, layer: Iterable[tuple[Document, Sequence[Span]]], only_labelled: bool = False
) -> Iterator[Use]:
    """With `only_labelled`, a match that the layer says nothing about is not counted as wrong."""
    matcher = Matcher([lexicon])
    for document, spans in layer:
        of_concept = [span for span in spans if span.concept == lexicon.concept]
        for match in matcher.matches(document.text):
            there = [span for span in of_concept if is_at(match.span, span)]
            if there or not only_labelled:
                yield Use(match.term.text, document, match.span, any(map(is_positive, there)))


def term_scores(lexicon: Lexicon, term_uses: Iterable[Use]) -> list[TermScore]:
    """Of each base term; first those with most matches that the layer does not mark."""
    counts = Counter((use.term, use.marked) for use in term_uses)
    terms = dict.fromkeys(term.text for term in lexicon.terms if term.role == "base")
    scores = (TermScore(t, counts[t, True] + counts[t, False], counts[t, True]) for t in terms)
    return sorted(
        scores, key=lambda score: (score.marked - score.matches, -score.matches, score.term)
    )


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
