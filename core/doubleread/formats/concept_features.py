"""Which feature of a tag or layer names its concept: one rule for each, across the import."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from doubleread.corpus.model import Code
from doubleread.errors import Place
from doubleread.formats import losses
from doubleread.formats.parsed import Notice, Parsed, RawReading, RawSpan, Tagging, excerpt
from doubleread.formats.questions import Interview, Option, Question
from doubleread.values import replace
from doubleread.wording import counted

EVERY_TAG = ""  # among the user's choices, the one that holds where a tag has none of its own
BY_NAME = "layer"  # as a choice: no feature, but the layer's or tag's own name
LEFT_OUT = "none"  # as a choice: the layer is not imported
_TELLING = re.compile(r"label|concept|value|kind|type|category|class|tag", re.I)
_AS_BUILT_IN = ("value", "label", "Label", "kind", "type")
_TELLING_END = re.compile(rf".*({_TELLING.pattern})s?", re.I)
_SAYS_NOTHING = re.compile(
    r".*(entit(y|ies)|span|annotation|mention|concept|label|tag|ner)s?", re.I
)
_MODIFIER = re.compile(
    r".*(polarity|negat|certain|assert|status|severity|tempor|tense|lateral|experiencer|subject"
    r"|modal|confidence).*",
    re.I,
)
_NO_CONCEPT = re.compile(r"(?i:comments?|notes?|id|identifier)|.*(ID|Id|_id)")
# The features in which PubTator, BioC, INCEpTION and cTAKES hold an entry of a terminology.
_CODES = {"identifier", "cui", "concept_id", "mesh"}
_FLAG_OR_NUMBER = re.compile(r"true|false|[-\d. ]+")
_MANY_SPANS, _MANY_VALUES = 20, 50
_NEARLY_ALL = 0.9  # of the spans, for a tag to be as good as alone


@dataclass
class _Usage:
    """How one tag is used in all the files."""

    tagging: Tagging
    parsed: Parsed  # the first file that has it
    place: Place
    spans: int = 0
    values: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    echoes: Counter[str] = field(default_factory=Counter)  # values that repeat the marked words
    covered: int = 0  # characters, of all those in its documents
    characters: int = 0


def name_concepts(files: Sequence[Parsed], chosen: Mapping[str, str], interview: Interview) -> None:
    """Until now, a span of a format with features has had its tag as its concept."""
    tagged = [(parsed, parsed.tagging) for parsed in files if parsed.tagging]
    usages = _usages(tagged)
    spans = sum(usage.spans for usage in usages.values())
    features = {
        tag: _feature(tag, usage, usage.spans >= _NEARLY_ALL * spans, chosen, interview)
        for tag, usage in sorted(usages.items())
    }
    for parsed, tagging in tagged:
        parsed.readings = [_named(raw, features, tagging, parsed) for raw in parsed.readings]
    for tag, usage in usages.items():
        if what := _remark(tag, usage, features[tag], chosen):
            usage.parsed.notices.append(Notice(usage.place, what))
        if usage.tagging.layered and features[tag] == BY_NAME and _covers_all(usage):
            what = (
                f"The layer “{tag}” covers nearly all of the text. If it only marks the structure, "
                "leave that concept out, or it will raise the overall agreement."
            )
            usage.parsed.notices.append(Notice(usage.place, what, grave=True))


def _usages(tagged: Iterable[tuple[Parsed, Tagging]]) -> dict[str, _Usage]:
    usages: dict[str, _Usage] = {}
    for parsed, tagging in tagged:
        for reading in (reading for reading in parsed.readings if reading.status != "machine"):
            for span in reading.spans:
                if span.concept not in usages:
                    usages[span.concept] = _Usage(tagging, parsed, reading.place.whole_file)
                usage = usages[span.concept]
                usage.spans += 1
                usage.covered += sum(end - start for start, end in span.fragments)
                words = (span.quote or "").casefold().split()
                for name, value in span.attributes:
                    usage.values[name][value] += 1
                    usage.echoes[name] += value.casefold().split() == words
            for tag in {span.concept for span in reading.spans}:
                usages[tag].characters += len(reading.text or "")
    return usages


def _feature(
    tag: str, usage: _Usage, alone: bool, chosen: Mapping[str, str], interview: Interview
) -> str:
    given = _given(tag, usage, chosen)
    candidates = _candidates(tag, usage)
    question = _question(tag, usage, candidates)
    # A rule that files have settled holds for later ones, or coders would not be comparable.
    rule = f"{question.key}, by the files"
    earlier, settled = interview.remembered.get(rule), _settled(tag, usage, candidates, alone)
    if settled is None or not candidates:
        settled = earlier or settled
    if settled is None or earlier not in (None, settled):
        return interview.ask(question, given) or BY_NAME
    if usage.tagging.layered and candidates and not given:
        interview.settled[rule] = settled
    return given or settled


def _given(tag: str, usage: _Usage, chosen: Mapping[str, str]) -> str | None:
    wanted = chosen.get(tag) or chosen.get(EVERY_TAG, "")
    spelled = {name.lower(): name for name in (LEFT_OUT, *usage.values, BY_NAME)}
    if usage.tagging.kept_as:
        spelled.setdefault(usage.tagging.kept_as, BY_NAME)
    return spelled.get(wanted.lower())


def _candidates(tag: str, usage: _Usage) -> list[str]:
    """The features whose values could be concepts. Where a project has tagsets, only those."""
    listed = usage.tagging.tagsets.get(tag, ())
    candidates = [
        name
        for name, values in sorted(usage.values.items())
        if name in listed
        or _TELLING.fullmatch(name)
        or not (
            _NO_CONCEPT.fullmatch(name)
            or all(map(_FLAG_OR_NUMBER.fullmatch, values))
            or 2 * usage.echoes[name] > values.total()
        )
    ]
    return [name for name in candidates if name in listed] or candidates


def _settled(tag: str, usage: _Usage, candidates: Sequence[str], alone: bool) -> str | None:
    """None where the files leave it open."""
    tagging, nameless = usage.tagging, bool(_SAYS_NOTHING.fullmatch(tag))
    telling = [name for name in candidates if _TELLING.fullmatch(name)]
    telling = telling or [name for name in candidates if _TELLING_END.fullmatch(name)]
    if not tagging.layered:
        if tagging.usual in usage.values:
            return tagging.usual
        # Some teams have one tag, such as Mention, and say in a feature what it is a mention of.
        varied = any(len(usage.values[name]) > 1 for name in telling)
        return None if varied and (alone or nameless) else BY_NAME
    usual = [name for name in candidates if 2 * usage.values[name].total() > usage.spans]
    if tag in tagging.tagsets and not (alone or nameless):
        # A project with the layers Drug and Duration has named its concepts. Their features are
        # attributes, such as a duration's Value, unless their tagset or their name says otherwise.
        listed = tagging.tagsets[tag]
        telling, usual = [name for name in telling if name in listed or name in _AS_BUILT_IN], []
    likely = [name for name in telling if name in usual] or telling
    likely = likely or [name for name in usual if not _MODIFIER.fullmatch(name)]
    if likely:
        sure = len(likely) == 1 and (alone or _TELLING.fullmatch(likely[0]))
        return likely[0] if sure and not _is_free_text(usage.values[likely[0]]) else None
    return None if _covers_all(usage) and tag not in tagging.tagsets else BY_NAME


def _is_free_text(values: Counter[str]) -> bool:
    return len(values) > max(_MANY_VALUES, values.total() / 2)


def _covers_all(usage: _Usage) -> bool:
    """As a program's tokens or sentences do, on which any two coders seem to agree."""
    return usage.spans >= _MANY_SPANS and usage.covered > 0.75 * usage.characters


def _question(tag: str, usage: _Usage, candidates: Collection[str]) -> Question:
    def option(value: str, label: str) -> Option:
        return Option(value, label, {"concept_from": {tag: value}})

    options = []
    for name in candidates:
        values = usage.values[name]
        examples = ", ".join(excerpt(value, 30) for value, _ in values.most_common(4))
        amounts = f"{counted(len(values), 'value')} on {counted(values.total(), 'span')}"
        options.append(option(name, f"Its feature “{name}”, with {amounts}: {examples}"))
    options.append(option(BY_NAME, f"All are the one concept “{tag}”, and features are attributes"))
    options.append(option(LEFT_OUT, "Leave them out: they are not to be compared"))
    evidence = [f"The files have {counted(usage.spans, 'span')} of “{tag}”."]
    if _covers_all(usage):
        evidence.append("They cover nearly all of the text, as a program's tokens or sentences do.")
    return Question(
        f"concept of {tag}", f"What is the concept of a “{tag}” span?", evidence, options
    )


def _remark(tag: str, usage: _Usage, feature: str, chosen: Mapping[str, str]) -> str | None:
    taken = "its name" if feature == BY_NAME else f"its feature “{feature}”"
    if _given(tag, usage, chosen) or feature == LEFT_OUT:
        return None
    if wanted := chosen.get(tag) or chosen.get(EVERY_TAG):
        return f"“{tag}” has no “{wanted}”, so its concept is {taken}."
    others = ", ".join(sorted(usage.values.keys() - {feature}))
    if usage.tagging.layered and (
        others or not (feature == BY_NAME or _TELLING.fullmatch(feature))
    ):
        return f"The concept in the layer “{tag}” is {taken}, and not: {others or 'its name'}."
    return None


def _named(
    reading: RawReading, features: Mapping[str, str], tagging: Tagging, parsed: Parsed
) -> RawReading:
    """A span stands once for each value of its feature."""
    spans: list[RawSpan] = []
    for span in reading.spans:
        feature, place = features.get(span.concept, BY_NAME), reading.place.at(span.line)
        values = [value for name, value in span.attributes if name == feature]
        if feature == LEFT_OUT:
            parsed.leave_out(losses.CHOSEN, place, coder=reading.coder)
        elif all(start == end for start, end in span.fragments):
            parsed.leave_out(losses.NO_TEXT, place, coder=reading.coder)
        elif feature == BY_NAME:
            spans.append(span)
        elif not values:
            what = f"Spans with no value for “{feature}” take their layer's or tag's name."
            parsed.notices.append(Notice(place, what))
            spans.append(span)
        else:
            others = {pair for pair in span.attributes if pair[0] != feature}
            others |= {(tagging.kept_as, span.concept)} if tagging.kept_as else set()
            spans += [replace(span, concept=v, attributes=tuple(sorted(others))) for v in values]
    codes = {Code(*pair) for span in spans for pair in span.attributes if pair[0].lower() in _CODES}
    return replace(reading, spans=tuple(spans), codes=(*reading.codes, *codes))
