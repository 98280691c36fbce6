"""What the user decides about an import, and what the project remembers of that."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from doubleread.corpus.model import LayerKind
from doubleread.errors import DoublereadError
from doubleread.formats.columns import DECIMAL_MARKS, NUMBER, ROLES
from doubleread.formats.concept_features import EVERY_TAG
from doubleread.formats.conventions import convention_named
from doubleread.formats.decoding import check_encoding
from doubleread.formats.parsed import clean_name
from doubleread.store import catalogue
from doubleread.store.connection import Connection
from doubleread.values import replace

Names = Mapping[str, str | None]  # from the name in the files to ours; None leaves it out
CODER_NAMES, CONCEPT_NAMES, COLUMNS = "coder names", "concept names", "columns"
# The feature that names the concept of any tag, those of single tags, and answers to questions.
CONCEPT_FROM, CONCEPT_FEATURES, ANSWERS = "concept from", "concept features", "answers"
ByName = str | Mapping[str, str] | None  # one value for all, or one for each name


@dataclass(frozen=True)
class Choices:
    """docs/reference/importing.md describes each. None leaves it to the files, or to a question."""

    coder: str | None = None
    reference: bool = False
    model: bool | None = None
    format: str | None = None
    batch: str | None = None
    rename_coders: Names = field(default_factory=dict)
    rename_concepts: Names = field(default_factory=dict)
    columns: Names = field(default_factory=dict)
    concept_from: ByName = None
    text_from: ByName = None
    encoding: str | None = None
    offsets: str | None = None
    keep_unsure: bool | None = None
    keep_unfinished: bool | None = None
    all_read: bool | None = None
    skip_bad_spans: bool = False
    keep_bad_spans: bool = False
    merge_repeats: bool | None = None
    accept_losses: bool = False
    one_coder: bool | None = None
    new_coders: Collection[str] = ()
    match_by_text: bool | None = None
    widen_filter: bool | None = None
    # From the page, for one import only: the coder of a part, by its origin, and a layer's kind.
    coders: Names = field(default_factory=dict)
    kinds: Mapping[str, LayerKind] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.skip_bad_spans and self.keep_bad_spans:
            raise DoublereadError("Bad spans cannot be both kept and skipped. Choose one.")
        if self.reference and self.model:
            raise DoublereadError("The work cannot be both a reference and a model's. Choose one.")
        if self.encoding is not None:
            check_encoding(self.encoding)
        if self.offsets is not None:
            convention_named(self.offsets)

    def for_reading(self) -> "Choices":
        """Those after which the files must be read again."""
        return Choices(
            model=self.model,
            format=self.format,
            columns=self.columns,
            concept_from=self.concept_from,
            text_from=self.text_from,
            encoding=self.encoding,
            offsets=self.offsets,
            one_coder=self.one_coder,
        )

    def answered(self, answer: Mapping[str, Any]) -> "Choices":
        """With the choices of a question's option added."""
        changes = dict(answer)
        for name, value in answer.items():
            if isinstance(value, Mapping):
                changes[name] = {**by_name(getattr(self, name)), **value}
            elif isinstance(value, list):
                changes[name] = (*getattr(self, name), *value)
        return replace(self, **changes)


AS_GUESSED = Choices()


@dataclass(frozen=True)
class Mappings:
    """Those that the project remembers, with the user's choices laid over them."""

    coders: Names
    concepts: Names
    columns: Names
    concept_from: Mapping[str, str]  # by tag
    answers: Mapping[str, Any]  # by question
    to_remember: Mapping[str, str]  # the settings that the choices change


def by_name(choice: ByName) -> Mapping[str, str]:
    """The value for all stands under the empty name."""
    return {"": choice} if isinstance(choice, str) else choice or {}


def mappings(db: Connection, choices: Choices) -> Mappings:
    for role in choices.columns.values():
        if role and clean_name(role).lower() not in ROLES:
            raise DoublereadError(f"A column cannot be “{role}”. Choose from: {', '.join(ROLES)}.")
    columns = {heading: role and role.lower() for heading, role in choices.columns.items()}
    given = {CODER_NAMES: choices.rename_coders, CONCEPT_NAMES: choices.rename_concepts}
    overlaid, to_remember = {}, {}
    for name, chosen in (given | {COLUMNS: columns}).items():
        before = json.loads(catalogue.setting(db, name) or "{}")
        overlaid[name] = _overlaid(before, chosen, renaming=name != COLUMNS)
        lasting = _without_marks(overlaid[name]) if name == COLUMNS else overlaid[name]
        if lasting != before:
            to_remember[name] = json.dumps(lasting)
    features = _features(db, by_name(choices.concept_from), to_remember)
    answers = json.loads(catalogue.setting(db, ANSWERS) or "{}")
    return Mappings(
        overlaid[CODER_NAMES],
        overlaid[CONCEPT_NAMES],
        overlaid[COLUMNS],
        features,
        answers,
        to_remember,
    )


def _without_marks(columns: Names) -> Names:
    """A decimal mark is that of these files. In another's, it could make 1.125 over a thousand."""
    return {heading: NUMBER if role in DECIMAL_MARKS else role for heading, role in columns.items()}


def _features(
    db: Connection, chosen: Mapping[str, str], to_remember: dict[str, str]
) -> dict[str, str]:
    """A new choice for all tags takes the place of those for single ones."""
    feature = catalogue.setting(db, CONCEPT_FROM) or ""
    before = json.loads(catalogue.setting(db, CONCEPT_FEATURES) or "{}")
    by_tag = {tag: name for tag, name in chosen.items() if tag != EVERY_TAG}
    if chosen.get(EVERY_TAG, feature) != feature:
        feature = to_remember[CONCEPT_FROM] = chosen[EVERY_TAG]
    if EVERY_TAG not in chosen:
        by_tag = before | by_tag
    if by_tag != before:
        to_remember[CONCEPT_FEATURES] = json.dumps(by_tag)
    return {tag: name for tag, name in (by_tag | {EVERY_TAG: feature}).items() if name}


def _overlaid(before: Names, chosen: Names, renaming: bool) -> dict[str, str | None]:
    """A name that is mapped to itself, or back to where it came from, is forgotten."""
    chosen = {clean_name(str(old)): clean_name(new or "") or None for old, new in chosen.items()}
    kept = {
        old: new
        for old, new in before.items()
        if old not in chosen and not (renaming and new and chosen.get(new) == old)
    }
    return kept | {old: new for old, new in chosen.items() if not (renaming and old == new)}


def renamed(name: str, names: Names, existing: Collection[str] = ()) -> str | None:
    """Follows one renaming after another. Names that lead in a circle were swapped or restored."""
    chain = [name]
    while chain[-1] in names:
        following = names[chain[-1]]
        if following is None:
            return None
        if following in chain:
            present = [link for link in chain if link in existing]
            return present[0] if len(present) == 1 else names[name]
        chain.append(following)
    return chain[-1]
