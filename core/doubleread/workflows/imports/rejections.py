"""Documents that a coder rejected or took back, beside the readings that stand."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from doubleread.corpus.model import Reading
from doubleread.formats.copies import Copy
from doubleread.formats.parsed import Notice, excerpt
from doubleread.store import catalogue, readings
from doubleread.store.connection import Connection
from doubleread.workflows.imports.choices import Names, renamed
from doubleread.workflows.imports.draft import Work

# A setting: the ids that each coder rejected, since the other coder's file may come weeks later.
REJECTIONS = "rejections"


def rejected_so_far(
    db: Connection, work: Mapping[str, Work], names: Names
) -> tuple[dict[str, set[str]], dict[str, str]]:
    """The documents that each coder has rejected so far, and the setting, if that changes."""
    before = _earlier_rejections(db, names)
    after = dict(before)
    for name, layer in work.items():
        now = {copy.document.id for copy in layer.copies if copy.status == "rejected"}
        if (ids := (now | before.get(name, set())) - layer.readings.keys()) or name in before:
            after[name] = ids
    written = json.dumps({name: sorted(ids) for name, ids in after.items()})
    return after, {} if after == before else {REJECTIONS: written}


def _earlier_rejections(db: Connection, names: Names) -> dict[str, set[str]]:
    rejected: dict[str, set[str]] = defaultdict(set)
    for coder, ids in json.loads(catalogue.setting(db, REJECTIONS) or "{}").items():
        if name := renamed(coder, names, catalogue.stored_layers(db)):
            rejected[name].update(ids)
    return dict(rejected)


def rejected_but_read(
    db: Connection,
    rejected: Mapping[str, set[str]],
    read: Mapping[str, Mapping[str, Reading]],
    kept: Mapping[str, Copy],
    pks: Mapping[str, int],
) -> Sequence[str]:
    """The import's documents that one coder rejected and another accepted, now or earlier."""
    ids = {name for names in rejected.values() for name in names if name in kept}
    readers = {coder: ids & accepted.keys() for coder, accepted in read.items()}
    stored = {pks[name]: name for name in ids if name in pks}
    for coder, layer in catalogue.layers(db).items():
        if layer.kind == "coder":
            earlier = {stored[pk] for pk in readings.current_of(db, layer, stored)}
            readers[coder] = readers.get(coder, set()) | earlier
    lines = []
    for name in sorted(ids):
        against = sorted(coder for coder, names in rejected.items() if name in names)
        if others := sorted(
            c for c, names in readers.items() if name in names and c not in against
        ):
            lines.append(
                f"{name} {excerpt(kept[name].document.text, 40)}: "
                f"rejected by {', '.join(against)}, accepted by {', '.join(others)}"
            )
    return lines


def withdrawn(db: Connection, work: Mapping[str, Work], pks: Mapping[str, int]) -> Iterator[Notice]:
    """An import removes no reading, not even one that its coder has since taken back."""
    for name, layer in catalogue.layers(db).items():
        copies = work[name].copies if name in work else []
        ids = {c.document.id: c.place for c in copies if c.document.id not in work[name].readings}
        places = {pks[document]: place for document, place in ids.items() if document in pks}
        what = f"An earlier reading by “{name}” stays, though it is now rejected or left out."
        yield from (Notice(places[pk], what) for pk in readings.current_of(db, layer, places))
