"""Rule 4 of `formats/matching.py`: one text under two names, as when tools name their files."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache

from doubleread.corpus.model import Document
from doubleread.formats.alignment import text_id
from doubleread.formats.copies import Copy
from doubleread.formats.parsed import excerpt
from doubleread.formats.questions import Question, either
from doubleread.store import catalogue
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.wording import counted
from doubleread.workflows.imports.draft import Findings

ALIASES = "document aliases"  # a setting: our id for each name under which a document also came
TEXTS = ""  # as the owner of the copies that are nobody's reading
_WORTH_ASKING = 5


def with_one_name(
    db: Connection,
    owned: Sequence[tuple[str, Copy]],
    stored: Mapping[str, Document],
    given: bool | None,
    findings: Findings,
) -> list[Copy]:
    """The copies, in their order. Each comes with its layer's name.

    Two notes may happen to have one text. So names are taken for aliases only where an owner's
    documents have other names elsewhere more often than the same.
    """
    key = cache(text_id)
    before = json.loads(catalogue.setting(db, ALIASES) or "{}")
    named: dict[str, dict[str, Copy]] = defaultdict(dict)
    aliases: dict[tuple[str, str], str] = {}
    for owner, copy in owned:
        name = copy.document.id
        if not copy.row_number:
            named[owner][name] = copy
            known = stored.get(before.get(name, ""))
            if known and key(known.text) == key(copy.document.text) and given is not False:
                aliases[owner, name] = known.id
    texts = {name: document.text for name, document in stored.items()}  # by the ids so far
    layers = catalogue.layers(db)
    # Ids that the team wrote down stand before the texts' files, and those before the tools'.
    for owner in sorted(named, key=lambda o: (_are_file_names(named[o].values()), o != TEXTS, o)):
        brought = {n: c.document.text for n, c in named[owner].items() if (owner, n) not in aliases}
        pairs, smaller = _pairs(brought, texts, key), min(len(brought), len(texts))
        if pairs and 10 * len(pairs) >= smaller:
            sure = _are_file_names(named[owner].values()) and 2 * len(pairs) >= smaller
            if _same(owner, pairs, sure and owner not in layers, given, findings):
                aliases |= {(owner, name): other for name, other in pairs.items()}
        texts = {
            name: text for name, text in brought.items() if (owner, name) not in aliases
        } | texts
    if not aliases:
        return [copy for _, copy in owned]
    if (after := before | {name: other for (_, name), other in aliases.items()}) != before:
        findings.settings[ALIASES] = json.dumps(after)
    return [
        replace(copy, document=replace(copy.document, id=other))
        if not copy.row_number and (other := aliases.get((owner, copy.document.id)))
        else copy
        for owner, copy in owned
    ]


def _are_file_names(copies: Collection[Copy]) -> bool:
    return all(f"/{c.document.id}." in f"/{c.place.file}" for c in copies)


def _pairs(
    brought: Mapping[str, str], texts: Mapping[str, str], key: Callable[[str], str]
) -> dict[str, str]:
    """The other name of each text that has just one on either side.

    It is empty unless such texts outnumber the names that both sides have.
    """
    unknown = brought.keys() - texts.keys()
    if not texts or len(unknown) <= (shared := len(brought) - len(unknown)):
        return {}
    here, there = Counter(map(key, brought.values())), Counter(map(key, texts.values()))
    others = {key(t): name for name, t in texts.items() if t and there[key(t)] == here[key(t)] == 1}
    pairs = {
        name: others[key(brought[name])] for name in sorted(unknown) if key(brought[name]) in others
    }
    return pairs if len(pairs) > shared else {}


def _same(
    owner: str, pairs: Mapping[str, str], sure: bool, given: bool | None, findings: Findings
) -> bool:
    name, other = next(iter(pairs.items()))
    where = "Among the texts" if owner == TEXTS else f"In the work of “{owner}”"
    evidence = (
        f"{where}, {counted(len(pairs), 'document')} can be found elsewhere under another name, "
        f"as {excerpt(name)} is under {excerpt(other)}."
    )
    if sure:
        if given is not False:
            findings.warnings.append(f"{evidence} Each is one document (--match-by-id parts them).")
        return given is not False
    if len(pairs) < _WORTH_ASKING:
        return bool(given)
    options = either(
        "match_by_text",
        "Each text is one document, whatever it is called",
        "They are different documents, and are not compared",
    )
    question = Question("aliases", "Are documents with the same text one?", [evidence], options)
    return bool(findings.interview.ask(question, given))
