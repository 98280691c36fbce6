"""What a model marked in one document, in the shapes that models and their libraries give."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from doubleread.corpus.model import Attributes, Fragment
from doubleread.corpus.tokens import tokenize
from doubleread.formats.columns import plain_heading
from doubleread.formats.parsed import BadRecordError, RawQuote, RawSpan
from doubleread.formats.records import Record, first_of, object_in
from doubleread.formats.tools.predictions_replies import data_in, unwrapped, wraps
from doubleread.formats.values import as_name, as_offset, attributes_from, shown, whole_number
from doubleread.values import replace

# Keys that hold a list of marks. Any other key with a list names the concept of what is in it.
LISTS = (
    *("entities", "extractions", "spans", "label", "labels", "annotations", "ents", "ner"),
    *("mentions", "quotes", "results", "items"),
)
_GROUPS = ("entities", "extractions", "mentions")
# The keys of a mark, in lower case and without punctuation; the likeliest first.
_WORDS = ("quote", "word", "extractiontext", "entitytext", "spantext", "mention", "span", "phrase")
_WORDS_TOO = ("text", "entity", "entityname", "term", "name", "value")
_CONCEPT = (
    *("entitygroup", "extractionclass", "label", "concept", "entitytype", "type", "category"),
    *("class", "tag", "entity"),
)
_TAG = re.compile(r"(?:([BIESLU])-)?(.+)", re.S)
_PIECE = re.compile(r"^(##|[▁Ġ])")  # how tokenizers show that a piece goes on, or starts, a word
_SHAPE = 'Write each as {"text": "aspirin", "label": "Drug"}.'


class Mark(Struct, frozen=True):
    concept: str  # empty if it has none
    words: str
    at: Fragment | None
    keys: Record  # all that it came with

    @property
    def is_piece(self) -> bool:
        """Of a Hugging Face pipeline: a word piece, or some that it has joined."""
        return "word" in self.keys and bool({"entity", "entitygroup"} & self.keys.keys())

    @property
    def shows_a_model(self) -> bool:
        return self.at is None or self.is_piece or bool({"score", "charinterval"} & {*self.keys})


def marks_in(value: Any, concept: str = "") -> Iterator[Mark]:
    """Raises a BadRecordError if it is in no known shape."""
    if not concept:
        value = unwrapped(value)
        value = data_in(value) if isinstance(value, str) else value
    if isinstance(value, dict) and not is_mark(value, concept):
        yield from _marks_by_key(value, concept)
    elif isinstance(value, list):
        for item in value:
            yield from [_listed(item)] if _is_tuple(item) else _marks_of_item(item, concept)
    else:
        yield from _marks_of_item(value, concept)


def is_mark(record: Record, concept: str = "") -> bool:
    keys = {plain_heading(key) for key, value in record.items() if isinstance(value, str | int)}
    placed = keys.intersection([*_WORDS, *_WORDS_TOO, "start", "startoffset", "startchar"])
    named = keys.intersection(_CONCEPT)
    return bool(placed and (concept or (named and len(placed | named) > 1)))


def has_own_words(record: Record) -> bool:
    """Unlike “text”, these keys cannot be a whole document's."""
    return any(plain_heading(key) in _WORDS for key in record)


def _marks_by_key(record: Record, concept: str) -> Iterator[Mark]:
    """{"entities": [...]}, or {"Drug": ["aspirin"], "Sign": ["fever"]}."""
    if listed := [key for key in record if key.lower() in LISTS and wraps(key, record)]:
        filled = (key for key in listed if key.lower() in _GROUPS and record[key])
        yield from marks_in(record[next(filled, listed[0])] or [], concept)
    elif lists := {key: items for key, items in record.items() if isinstance(items, list)}:
        for key, items in lists.items():
            yield from marks_in(items, as_name(key))
    elif record:
        raise BadRecordError(f"{shown(record)} is no list of predictions.", _SHAPE)


def _marks_of_item(item: object, concept: str) -> Iterator[Mark]:
    if isinstance(item, dict) and any(key.lower() in _GROUPS for key in item):
        yield from marks_in(item, concept)  # of one sentence, say
    elif isinstance(item, dict):
        yield _mark(item, concept)
    elif isinstance(item, list):
        yield from marks_in(item, concept)
    elif concept:
        yield Mark(concept, as_name(item), None, {})
    else:
        raise BadRecordError(f"{shown(item)} is no prediction with a concept.", _SHAPE)


def _is_tuple(item: object) -> bool:
    kinds = list(map(type, item)) if isinstance(item, list) else None
    return kinds in ([str, str], [int, int, str])


def _listed(item: Sequence[Any]) -> Mark:
    """["aspirin", "Drug"], or [5, 12, "Drug"]."""
    names = ("text", "label") if len(item) == 2 else ("start", "end", "label")
    return _mark(dict(zip(names, item, strict=True)), "")


def _mark(item: Record, concept: str) -> Mark:
    keys = {plain_heading(key): value for key, value in item.items()}
    given = {key: as_name(v) for key, v in keys.items() if isinstance(v, str | int | float)}
    words_key = next((key for key in (*_WORDS, *_WORDS_TOO) if key in given), "")
    own = next((given[key] for key in _CONCEPT if key in given and key != words_key), "")
    interval = object_in(keys, "charinterval")  # LangExtract's
    start = first_of(keys | interval, "start", "startoffset", "startchar", "start_pos")
    end = first_of(keys | interval, "end", "endoffset", "endchar", "end_pos")
    words = given.get(words_key, "")
    # Beside a quote, “start” and “end” may as well be those of a treatment.
    numbers = all(whole_number(as_name(offset)) is not None for offset in (start, end))
    at = (as_offset(start), as_offset(end)) if numbers else None
    return Mark(own or concept, words, at, keys)


def joined(marks: Sequence[Mark]) -> list[Mark]:
    """With a pipeline's word pieces joined into mentions, and its tags made concepts."""
    mentions: list[Mark] = []
    is_open = False
    for mark in marks:
        if not mark.is_piece:
            mentions.append(mark)
            continue
        tag = _TAG.fullmatch(mark.concept)
        prefix, concept = tag.groups("") if tag else ("", "")
        piece, last = replace(mark, concept=concept), mentions[-1] if mentions else None
        same = last is not None and last.is_piece and last.concept == concept
        goes_on = is_open and prefix not in ("B", "S", "U") and "entitygroup" not in mark.keys
        if last and same and _follows(last, piece) and (goes_on or _in_one_word(last, piece)):
            at = (last.at[0], piece.at[1]) if last.at and piece.at else None
            gap = "" if _in_one_word(last, piece) else " "
            words = f"{last.words}{gap}{_PIECE.sub('', piece.words)}"
            mentions[-1] = replace(piece, words=words, at=at)
        else:
            mentions.append(piece)
        is_open = prefix not in ("E", "L", "S", "U")
    return [mark for mark in mentions if not (mark.is_piece and mark.concept == "O")]


def _follows(last: Mark, piece: Mark) -> bool:
    """The pipeline leaves out the pieces between mentions, and numbers those that it keeps."""
    before, after = last.keys.get("index"), piece.keys.get("index")
    if isinstance(before, int) and isinstance(after, int):
        return after == before + 1
    return not (last.at and piece.at) or 0 <= piece.at[0] - last.at[1] <= 1


def _in_one_word(last: Mark, piece: Mark) -> bool:
    """Many models begin a mention anew at each piece of its first word."""
    touching = last.at and piece.at and last.at[1] == piece.at[0]
    if shown_by := _PIECE.match(piece.words):
        return shown_by[0] == "##" and bool(touching or not piece.at)
    if not (touching and piece.at) or piece.at[1] - piece.at[0] > len(piece.words):
        return False  # or its offsets take in the space before it
    return len(tokenize(edge := last.words[-1:] + piece.words[:1])) == 1 and edge.isalnum()


def as_span(mark: Mark, line: int) -> RawSpan | None:
    """None unless a program counted its offsets, or there is nothing else to go by."""
    if mark.at is None or (mark.words and not mark.is_piece and "charinterval" not in mark.keys):
        return None
    # Words that a tokenizer has spelled anew check the offsets only where they are plain.
    words = _PIECE.sub("", mark.words)
    is_plain = mark.is_piece and words.isascii() and not re.search(r"(?i)[\[<]unk[\]>]", words)
    quote = words if is_plain and words else None
    return RawSpan(line, (mark.at,), mark.concept, quote, _attributes(mark))


def as_raw_quote(mark: Mark, line: int) -> RawQuote:
    def said(*keys: str) -> str:
        return as_name(first_of(mark.keys, *keys))

    return RawQuote(
        line,
        (_PIECE.sub("", mark.words) if mark.is_piece else "") or mark.words,
        mark.concept,
        _attributes(mark),
        context=said("context", "sentence", "snippet"),
        before=said("before", "prefix", "leftcontext", "contextbefore", "left"),
        after=said("after", "suffix", "rightcontext", "contextafter", "right"),
        occurrence=whole_number(said("occurrence", "nth")) or 0,
        start=mark.at[0] if mark.at and mark.at[0] >= 0 else None,
    )


def _attributes(mark: Mark) -> Attributes:
    return attributes_from(object_in(mark.keys, "attributes"))
