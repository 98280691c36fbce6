"""Who the users in a file are. In two copies of a tool, for one, user 1 is two people."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from doubleread.errors import Place
from doubleread.formats.alignment import bare, text_id
from doubleread.formats.coders import share_documents
from doubleread.formats.decoding import BOM
from doubleread.formats.parsed import Notice, Parsed
from doubleread.values import replace

# When a coder first saved each text, which stays the same from one export to the next.
Times = dict[str, str]


@dataclass(frozen=True)
class KnownCoders:
    """What the project knows of its coders."""

    names: Collection[str]
    times: Mapping[str, Times]  # by layer
    layer_of: Callable[[str], str | None]  # given a name in the files


def is_numbered(coder: str | None) -> bool:
    return bool(re.fullmatch(r"user \d+", coder or ""))


def times_of(saved: Iterable[tuple[str | None, str]]) -> Times:
    """Given each text and its time."""
    return {text_id(text.removeprefix(BOM)): time for text, time in saved if text and time}


def drop_authors(files: Sequence[Parsed]) -> None:
    """A user who stands beside the same texts in several files wrote them, and is no coder."""
    named = [parsed for parsed in files if parsed.user_key]
    holders = Counter(pair for p in named for pair in {(r.text, r.coder) for r in p.readings})
    for parsed in named:
        pairs = [(reading.text, reading.coder) for reading in parsed.readings]
        once_each = len({text for text, _ in pairs}) == len(set(pairs))
        several = len({coder for _, coder in pairs}) > 1
        if once_each and several and 2 * sum(holders[pair] > 1 for pair in pairs) >= len(pairs):
            parsed.readings = [
                replace(raw, coder=None, fields={**raw.fields, parsed.user_key: raw.coder or ""})
                for raw in parsed.readings
            ]
            parsed.losses = [replace(loss, coder=None) for loss in parsed.losses]


def settle_accounts(files: Iterable[Parsed], known: KnownCoders) -> None:
    """Names the coder anew in each file that holds one numbered account, if it is someone else."""
    alone: dict[str, list[Parsed]] = defaultdict(list)
    for parsed in files:
        coders = {
            raw.coder for raw in parsed.readings if raw.coder and not (raw.reference or raw.model)
        }
        if len(coders) == 1 and is_numbered(account := coders.pop()):
            alone[account].append(parsed)
    for account, account_files in alone.items():
        texts = [
            {bare(raw.text or raw.document) for raw in parsed.readings} for parsed in account_files
        ]
        several = share_documents(texts)
        for parsed in account_files:
            name = _who(account, parsed, several, known)
            if name == account:
                continue
            what = (
                f"“{account}” is taken to be “{name}”, whose earlier annotations the file holds."
                if name
                else f"“{account}” is someone else in each copy of a tool, so files name the "
                "coders. If it is one person, give that name (--coder NAME)."
            )
            parsed.notices.append(Notice(Place(str(parsed.origin)), what))
            parsed.readings = [
                replace(raw, coder=name) if raw.coder == account else raw for raw in parsed.readings
            ]
            parsed.losses = [
                replace(loss, coder=name) if loss.coder == account else loss
                for loss in parsed.losses
            ]


def _who(account: str, parsed: Parsed, several: bool, known: KnownCoders) -> str | None:
    """None leaves it to the file's name."""
    times = times_of((raw.text, raw.created) for raw in parsed.readings if raw.coder == account)
    owners = [name for name, earlier in known.times.items() if earlier.items() & times.items()]
    if known.layer_of(account) in owners:
        return account
    if len(owners) == 1 and known.layer_of(owners[0]) == owners[0]:
        return owners[0]
    # The same texts, saved at other times, are not that layer's work.
    other = known.times.get(known.layer_of(account) or "", {}).keys() & times.keys()
    return None if several or other or parsed.origin.stem in known.names else account
