"""Checks a file's spans against their texts. No span is ever moved on its own."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from doubleread.corpus.model import Fragment, Fragments, Reading, Span, united
from doubleread.formats import losses
from doubleread.formats.conventions import Convention, converted
from doubleread.formats.copies import WrongSpan
from doubleread.formats.links import linked_reading
from doubleread.formats.parsed import Notice, Parsed, RawReading, RawSpan, excerpt
from doubleread.formats.quotes import Fit, fit

Located = tuple[RawReading, str]  # a reading and the text that its offsets are meant for
_MANY = 10
_NEAR = (
    "Spans are kept at their offsets, though their quotes are cut off or differ in case, in "
    "accents or in punctuation at an edge."
)


class Checked(Struct, frozen=True):
    text: str
    reading: Reading  # its relations and events may end at the wrong spans, too
    wrong: tuple[WrongSpan, ...]


def checked_spans(
    located: Sequence[Located], convention: Convention, parsed: Parsed
) -> list[Checked]:
    """Each reading and its text. What was repaired or lost is added to `parsed`."""
    checked: dict[int, Checked] = {}
    doubtful, all_fits, plain = {}, Counter[Fit](), 0
    for i, (reading, written) in enumerate(located):
        text, placed = converted(reading.spans, written, convention)
        if (spans := _plain_spans(placed, text)) is not None:
            checked[i] = Checked(text, linked_reading(reading, spans, spans, parsed), ())
            plain += len(spans)
        else:
            fits = [fit_of(raw, text) for raw in placed]
            doubtful[i] = reading, text, [raw.fragments for raw in placed], fits
            all_fits.update(fits)
    all_fits[Fit.EXACT] += plain
    bearable = _bearable(all_fits)
    checked |= {i: _checked(*conversion, bearable, parsed) for i, conversion in doubtful.items()}
    return [checked[i] for i in range(len(located))]


def _plain_spans(placed: Sequence[RawSpan], text: str) -> list[Span] | None:
    """None if any needs a closer look. In most readings none does."""
    spans, length = [], len(text)
    for raw in placed:
        if len(raw.fragments) != 1:
            return None
        start, end = raw.fragments[0]
        if not 0 <= start < end <= length or text[start].isspace() or text[end - 1].isspace():
            return None
        if raw.quote is not None and raw.quote != text[start:end]:
            return None
        spans.append(Span(raw.fragments, raw.concept, raw.attributes, raw.note))
    return spans


def _bearable(fits: Counter[Fit]) -> Fit:
    """The worst fit that is still kept, which depends on how the file fits as a whole."""
    if 2 * fits[Fit.WRONG] > fits.total():  # one that nearly fits may then do so by chance
        return Fit.EXACT
    # Where most spans run on past their quotes, it is their ends that are wrong.
    if fits[Fit.SHORT] >= _MANY and 2 * (fits[Fit.SHORT] + fits[Fit.WRONG]) > fits.total():
        return Fit.NEAR
    return Fit.SHORT


def fit_of(raw: RawSpan, text: str) -> Fit:
    if _outside(raw.fragments, text):
        return Fit.WRONG
    return Fit.EXACT if raw.quote is None else fit(raw.quote, raw.fragments, text)


def _checked(
    reading: RawReading,
    text: str,
    places: Sequence[Fragments],
    fits: Sequence[Fit],
    bearable: Fit,
    parsed: Parsed,
) -> Checked:
    spans, wrong = [], []
    every = []
    for raw, fragments, fitting in zip(reading.spans, places, fits, strict=True):
        outside = _outside(fragments, text) if fitting else None
        tidy = () if outside else _tidy(fragments, text, parsed.split_at_line_breaks)
        span = Span(tidy, raw.concept, raw.attributes, raw.note) if tidy else None
        every.append(span)
        if fitting > bearable:
            what = _misfit(raw, reading.document, outside or _misquoted(raw, fragments, text))
            wrong.append(WrongSpan(raw.concept, reading.place.at(raw.line), what, span))
        elif span is None:
            parsed.leave_out(losses.NO_TEXT, reading.place.at(raw.line), coder=reading.coder)
        else:
            spans.append(span)
            if fitting:
                parsed.notices.append(Notice(reading.place.at(raw.line), _NEAR))
            if tidy != fragments and (change := _change(fragments, tidy)):
                parsed.notices.append(Notice(reading.place.at(raw.line), change))
    return Checked(text, linked_reading(reading, spans, every, parsed), tuple(wrong))


def _outside(fragments: Fragments, text: str) -> str | None:
    empty = True
    for start, end in fragments:
        if start < 0:
            return "starts before the text"
        if start > end:
            return "ends before it starts"
        if end > len(text):
            return f"ends after the text ({len(text):,} characters)"
        empty = empty and start == end
    return "is empty" if empty else None


def _misquoted(raw: RawSpan, fragments: Fragments, text: str) -> str:
    marked = " ".join(text[start:end] for start, end in fragments)
    return f"is quoted as {excerpt(raw.quote or '')}, but the text there is {excerpt(marked)}"


def _misfit(raw: RawSpan, document: str, fault: str) -> str:
    offsets = ";".join(f"{start}-{end}" for start, end in raw.fragments)
    return f"The span {offsets} in document {excerpt(document)} {fault}."


def _tidy(fragments: Fragments, text: str, join_lines: bool) -> Fragments:
    tidy: list[Fragment] = []
    for start, end in _trimmed(united(fragments) if len(fragments) > 1 else fragments, text):
        gap = text[tidy[-1][1] : start] if tidy else ""
        if join_lines and gap.isspace() and "\n" in gap:
            start = tidy.pop()[0]
        tidy.append((start, end))
    return tuple(tidy)


def _trimmed(fragments: Fragments, text: str) -> Iterator[Fragment]:
    for start, end in fragments:
        piece = text[start:end]
        if length := len(piece.strip()):
            start += len(piece) - len(piece.lstrip())
            yield start, start + length


def _change(fragments: Fragments, tidy: Fragments) -> str | None:
    if len(tidy) < len(fragments):
        return "Fragments that overlap, or that only a line break parts, were joined."
    return None if sorted(fragments) == list(tidy) else "White space was trimmed from spans' edges."
