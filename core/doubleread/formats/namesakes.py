"""Sources with one name, such as ana/batch1 and ben/batch1: one coder's work, or several's?"""

from collections import defaultdict
from collections.abc import Sequence

from doubleread.formats.alignment import bare, common_start
from doubleread.formats.coders import share_documents
from doubleread.formats.copies import Part
from doubleread.formats.parsed import clean_name
from doubleread.formats.questions import Interview, Question, either
from doubleread.formats.sources import Source
from doubleread.values import replace
from doubleread.wording import counted, listing

_Owned = tuple[Source, list[Part]]


def with_sources_told_apart(
    by_source: Sequence[_Owned], one_coder: bool | None, interview: Interview
) -> list[Part]:
    """Only where they share documents is it a question. Otherwise they are one coder's batches."""
    namesakes: dict[str, list[_Owned]] = defaultdict(list)
    for source, parts in by_source:
        name = clean_name(source.name)
        if named := [part for part in parts if part.coder == name and not part.reference]:
            namesakes[name].append((source, named))
    renamed: dict[str, str] = {}
    for name, group in namesakes.items():
        if len(group) == 1:
            continue
        texts = [
            {bare(c.document.text) or c.document.id for p in parts for c in p.copies}
            for _, parts in group
        ]
        names = _distinct_names([source for source, _ in group], texts)
        question = _question(name, group, names)
        if interview.ask_if(share_documents(texts), question, one_coder) is False:
            for (_, parts), coder in zip(group, names, strict=True):
                renamed |= {part.origin: coder for part in parts}
    return [
        replace(part, coder=renamed.get(part.origin, part.coder))
        for _, parts in by_source
        for part in parts
    ]


def _distinct_names(sources: Sequence[Source], texts: Sequence[set[str]]) -> list[str]:
    """The nearest folder that parts those who share documents; else all that differs in a path."""
    paths = [source.path.parts for source in sources]
    for folders in zip(*(path[::-1] for path in paths), strict=False):
        alike = defaultdict(list)
        for folder, source_texts in zip(folders, texts, strict=True):
            alike[folder].append(source_texts)
        if len(alike) > 1 and not any(map(share_documents, alike.values())):
            return list(folders)
    start = min(common_start(paths[0], path) for path in paths)
    end = min(common_start(paths[0][::-1], path[::-1]) for path in paths)
    return ["/".join(path[start : len(path) - end] or path[-1:]) for path in paths]


def _question(name: str, group: Sequence[_Owned], names: Sequence[str]) -> Question:
    evidence = [
        f"{source.path}: {counted(sum(len(part.copies) for part in parts), 'document')}"
        for source, parts in group
    ]
    coders = listing([f"“{coder}”" for coder in dict.fromkeys(names)])
    return Question(
        f"sources called {name}",
        f"{len(group)} sources are called “{name}”. Whose are they?",
        evidence,
        either("one_coder", f"They are all by one coder, “{name}”", f"They are by {coders}")[::-1],
    )
