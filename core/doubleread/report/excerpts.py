"""Quoting a document: the words of spans, and the text around them."""

import re
from collections.abc import Iterable, Sequence

from doubleread.corpus.model import Annotation, Answer, Span, spans_in

_LONGEST = 90  # characters of a quotation in a sentence
_CUT_START, _CUT_END = re.compile(r"^\S{0,20}\s"), re.compile(r"\s\S{0,20}\Z")


def around(text: str, start: int, end: int, reach: int) -> tuple[str, str]:
    """Up to `reach` characters before and after, without half a word, and with “…” where cut."""
    before, after = text[max(0, start - reach) : start], text[end : end + reach]
    if start > reach:
        before = "… " + _CUT_START.sub("", before)
    if end + reach < len(text):
        after = _CUT_END.sub("", after) + " …"
    return before, after


def in_quotes(words: str, shorten: bool = True) -> str:
    words = " ".join(words.split())
    if shorten and len(words) > _LONGEST:
        words = f"{words[: _LONGEST // 2].rstrip()} … {words[-_LONGEST // 2 :].lstrip()}"
    return f"“{words}”"


def overlap_words(spans: Sequence[Span], text: str, *, shorten: bool = False) -> str:
    """Of a coder who has no span in a dispute, but these over its words."""
    return f"has an overlapping span: {option_words(spans, text, shorten=shorten)}"


def option_words(
    annotations: Iterable[Annotation], text: str, *, shorten: bool = False, empty: str = "nothing"
) -> str:
    """As in: DRUG “aspirin” [negated: yes]; DOSE “75 mg”."""
    return "; ".join(_words(annotation, text, shorten) for annotation in annotations) or empty


def _words(annotation: Annotation, text: str, shorten: bool) -> str:
    if isinstance(annotation, Answer):
        return f"{annotation.question}: {annotation.value}"
    attributes = "".join(f" [{name}: {value}]" for name, value in annotation.attributes)
    source, *target = (in_quotes(span.text_in(text), shorten) for span in spans_in([annotation]))
    if isinstance(annotation, Span):
        return f"{annotation.concept} {source}{attributes}"
    return f"{annotation.type} from {source} to {target[0]}{attributes}"
