"""What the user decides about an import, and what the project remembers of that."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from doubleread.corpus.model import LayerKind
from doubleread.errors import DoublereadError
from doubleread.formats.columns import ROLES
from doubleread.formats.parsed import clean_name
from doubleread.store import catalogue
from doubleread.store.connection import Connection

Names = Mapping[str, str | None]  # from the name in the files to ours; None leaves it out
CODER_NAMES, CONCEPT_NAMES, COLUMNS = "coder names", "concept names", "columns"
CONCEPT_FROM = "concept from"


@dataclass(frozen=True)
class Choices:
    batch: str | None = None  # else the day's date
    rename_coders: Names = field(default_factory=dict)
    rename_concepts: Names = field(default_factory=dict)
    columns: Names = field(default_factory=dict)
    concept_from: str | None = None
    keep_unsure: bool = True
    keep_unfinished: bool | None = None  # else only where nothing at all is finished
    all_read: bool = False  # a document that a coder has no record of was read, with nothing found
    skip_bad_spans: bool = False
    # These hold for one import only: the coder of a part, by its origin, and a layer's kind.
    coders: Names = field(default_factory=dict)
    kinds: Mapping[str, LayerKind] = field(default_factory=dict)


AS_GUESSED = Choices()


@dataclass(frozen=True)
class Mappings:
    """Those that the project remembers, with the user's choices laid over them."""

    coders: Names
    concepts: Names
    columns: Names
    concept_from: str | None
    to_remember: Mapping[str, str]  # the settings that the choices change


def mappings(db: Connection, choices: Choices) -> Mappings:
    for role in choices.columns.values():
        if role and clean_name(role).lower() not in ROLES:
            raise DoublereadError(f"A column cannot be “{role}”. Choose from: {', '.join(ROLES)}.")
    columns = {heading: role and role.lower() for heading, role in choices.columns.items()}
    given = {CODER_NAMES: choices.rename_coders, CONCEPT_NAMES: choices.rename_concepts}
    found, to_remember = {}, {}
    for name, chosen in (given | {COLUMNS: columns}).items():
        before = json.loads(catalogue.setting(db, name) or "{}")
        found[name] = _overlaid(before, chosen, renaming=name != COLUMNS)
        if found[name] != before:
            to_remember[name] = json.dumps(found[name])
    feature = catalogue.setting(db, CONCEPT_FROM) or ""
    if choices.concept_from not in (None, feature):
        feature = to_remember[CONCEPT_FROM] = choices.concept_from or ""
    return Mappings(
        found[CODER_NAMES], found[CONCEPT_NAMES], found[COLUMNS], feature or None, to_remember
    )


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
            present = [one for one in chain if one in existing]
            return present[0] if len(present) == 1 else names[name]
        chain.append(following)
    return chain[-1]
