"""How a file's offsets count: settled by its quotes or by the edges of words, or else asked."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from doubleread.corpus.model import Fragments
from doubleread.errors import Place
from doubleread.formats.conventions import (
    SHIFTS,
    Convention,
    convention_named,
    conventions_for,
    converted,
    departures_in,
    in_words,
    name_of,
)
from doubleread.formats.offsets import Located, fit_of
from doubleread.formats.parsed import Notice, Parsed, excerpt
from doubleread.formats.questions import Interview, Option, Question

# Between two letters or digits, or before an accent. Scripts without spaces show no word's edge.
_IN_A_WORD = re.compile(r"(?<=[^\W_])(?![\u0e00-\u0eff\u3040-\u9fff])[^\W_]|[\u0300-\u036f]")
_MANY, _SAMPLE = 4000, 250  # among so many readings, a sample shows a convention as well as all do
_EXAMPLES = 3


@dataclass(frozen=True)
class _Evidence:
    """What some files, which count alike, show of each convention."""

    parsed: Parsed  # the first of them
    located: Sequence[Located]
    quoted: bool
    own: Convention  # the format's
    misfits: int  # under that
    better: Sequence[Convention]  # those that fit far better, and equally well
    convincing: bool


def conventions_of(
    files: Sequence[tuple[Parsed, Sequence[Located]]], given: str | None, interview: Interview
) -> list[Convention]:
    """One for each file. Quotes settle a file by itself; a folder without any is judged whole."""
    quoted = [_quoted(located) for _, located in files]
    groups: dict[object, list[int]] = defaultdict(list)
    for i, (parsed, _) in enumerate(files):
        groups[i if quoted[i] else (parsed.origin, parsed.format, parsed.unit)].append(i)
    weighed = [
        _weigh(files[group[0]][0], [pair for i in group for pair in files[i][1]], quoted[group[0]])
        for group in groups.values()
    ]
    answer = given
    if doubtful := [evidence for evidence in weighed if _in_doubt(evidence)]:
        answer = interview.ask(_question(doubtful), given)
    chosen: dict[int, Convention] = {}
    for group, evidence in zip(groups.values(), weighed, strict=True):
        named = answer if _in_doubt(evidence) else given
        convention = _choose(evidence, None if named is None else convention_named(named))
        chosen |= dict.fromkeys(group, convention)
    return [chosen[i] for i in range(len(files))]


def _quoted(located: Sequence[Located]) -> bool:
    return any(span.quote is not None for reading, _ in located for span in reading.spans)


def _weigh(parsed: Parsed, located: Sequence[Located], quoted: bool) -> _Evidence:
    by_script = parsed.format == "jsonl" and parsed.unit == "code points"  # and not by doccano
    departures = [departures_in(text) for _, text in located]
    possible = (SHIFTS if parsed.hand_made or by_script else frozenset()).union(*departures)
    stated, *others = conventions_for(possible, parsed.unit)
    if len(located) > _MANY:
        located = _sample(located, departures)
    misfits = _misfits(located, stated, quoted) if others or not quoted else 0
    fewest = misfits - 1 if quoted else (misfits - 1) // 4
    better: list[Convention] = []
    for other in others if misfits else ():
        if quoted or misfits >= _evidence_needed(other, parsed)[0]:
            count = _misfits(located, other, quoted, most=fewest)
            if count < fewest or (count == fewest and not better):
                better, fewest = [other], count
            elif count == fewest and not any(simpler < other for simpler in better):
                better.append(other)
    convincing = bool(better) and (
        quoted
        or (
            misfits >= max(10 * fewest, _evidence_needed(better[0], parsed)[1])
            and all(_marked(located, other) == _marked(located, better[0]) for other in better[1:])
        )
    )
    return _Evidence(parsed, located, quoted, stated, misfits, better, convincing)


def _sample(located: Sequence[Located], departures: Sequence[Convention]) -> list[Located]:
    """Some of the readings whose spans each departure would move, and all if those are few.

    A single emoji may be all that shows UTF-16, and only if a span follows it.
    """
    by_kind: dict[Convention, list[Located]] = defaultdict(list)
    for (reading, text), kind in zip(located, departures, strict=True):
        if not reading.spans:
            continue
        if kind:
            last = max((end for span in reading.spans for _, end in span.fragments), default=0)
            kind = departures_in(text[: last + 2])  # the end may be included, or cut a line end
        by_kind[kind].append((reading, text))
    return [pair for own in by_kind.values() for pair in own[:: 1 + len(own) // _SAMPLE]]


def _evidence_needed(convention: Convention, parsed: Parsed) -> tuple[int, float]:
    """The misfits that it takes to ask, and to be sure: a coder may mark parts of words."""
    if convention & SHIFTS:
        return (1, 10) if parsed.hand_made else (10, float("inf"))
    return (2, 3) if "utf-8" in convention else (1, 1)


def _misfits(
    located: Sequence[Located], convention: Convention, quoted: bool, most: float = float("inf")
) -> int:
    count = 0
    for reading, written in located:
        text, placed = converted(reading.spans, written, convention)
        for raw in placed:
            count += fit_of(raw, text) if quoted else not _fits_words(text, raw.fragments)
        if count > most:
            break
    return count


def _fits_words(text: str, fragments: Fragments) -> bool:
    for start, end in fragments:
        if not 0 <= start < end <= len(text) or text[start].isspace() or text[end - 1].isspace():
            return False
        if _IN_A_WORD.match(text, start) or _IN_A_WORD.match(text, end):
            return False
    return bool(fragments)


def _marked(located: Sequence[Located], convention: Convention) -> list[str]:
    return [
        " ".join(text[max(start, 0) : end] for start, end in raw.fragments)
        for reading, written in located
        for text, placed in [converted(reading.spans, written, convention)]
        for raw in placed
    ]


def _in_doubt(evidence: _Evidence) -> bool:
    return bool(evidence.better) and not evidence.convincing


def _question(doubtful: Sequence[_Evidence]) -> Question:
    first = doubtful[0]
    conventions = dict.fromkeys([*(c for evidence in doubtful for c in evidence.better), first.own])
    marked = [_marked(first.located, convention) for convention in conventions]
    telling = [i for i, words in enumerate(zip(*marked, strict=True)) if len(set(words)) > 1]
    options = []
    for convention, words in zip(conventions, marked, strict=True):
        examples = ", ".join(excerpt(words[i], 30) for i in telling[:_EXAMPLES])
        name = name_of(convention)
        options.append(Option(name, f"They {in_words(convention)}: {examples}", {"offsets": name}))
    evidence = [
        f"{_place(files)}: as they stand, the offsets of {files.misfits:,} of "
        f"{_spans(files):,} spans cut a word or miss the text."
        for files in doubtful
    ]
    return Question("offsets", "How do the offsets count?", evidence, options)


def _choose(evidence: _Evidence, named: Convention | None) -> Convention:
    """What the user names holds, except for files that show it to be meant for others."""
    chosen = evidence.better[0] if evidence.convincing else evidence.own
    basis = "judging by its quotes" if evidence.quoted else "judging by the edges of words"
    if chosen == evidence.own:
        basis = "as its tool does"
    if named is not None and (_in_doubt(evidence) or _may_hold(evidence, named)):
        chosen, basis = named, "as chosen"
    notices = evidence.parsed.notices
    if chosen:
        what = f"The offsets {in_words(chosen)}, {basis}. They were converted."
        notices.append(Notice(_place(evidence), what))
    elif not evidence.quoted and evidence.misfits > max(1, _spans(evidence) / 3):
        what = "Many spans start or end inside a word. Check that the text was not edited since."
        notices.append(Notice(_place(evidence), what, grave=True))
    return chosen


def _may_hold(evidence: _Evidence, named: Convention) -> bool:
    if evidence.quoted or not _spans(evidence):
        return False
    return _misfits(evidence.located, named, quoted=False) <= evidence.misfits


def _spans(evidence: _Evidence) -> int:
    return sum(len(reading.spans) for reading, _ in evidence.located)


def _place(evidence: _Evidence) -> Place:
    files = {reading.place.file for reading, _ in evidence.located}
    return Place(files.pop() if len(files) == 1 else str(evidence.parsed.origin))
