"""Which document each copy is of, and so which readings are compared.

Copies that end with one id are of one document. `matched` applies six rules in order, each in a
function of its own.

A copy is *numbered* (`Copy.row_number`) if its id is only a tool's, and otherwise *named*. A stored
document is *nameless* if it came from numbered copies alone. Texts are *the same* if they have one
`text_id`, which disregards white space and Unicode form.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count

from doubleread.corpus.model import Document
from doubleread.errors import Place
from doubleread.formats.alignment import common_start, differences, text_id
from doubleread.formats.copies import Copy
from doubleread.formats.parsed import Notice, excerpt
from doubleread.values import replace
from doubleread.wording import natural_order

MATCHED_BY = "matched by"  # the field of a nameless document that kept its number as its id
OTHER_ID = "other id"  # the field that holds the name which a nameless document got later
_TEXT_ID = re.compile(r"text-[0-9a-f]{12}(-\d+)?")
_ID_SPELLING = re.compile(r"^0+(?=[0-9]+(\.0|\.txt)?$)|(?<=[0-9])\.0$|(?<=.)\.txt$")
_CODERS_MARK = re.compile(r"^[A-Z]_(?=.)|(?<=.)_a[0-9]$")  # as MedTator and MAE name their files
_PROJECT = ""  # in place of a file, as the holder of the stored documents
_NEARLY_THE_SAME = 0.75  # of the words, counted from both ends
_IdsByHolder = dict[str, set[str]]


@dataclass(frozen=True)
class _Matching:
    stored: Sequence[Document]
    notices: list[Notice]
    text_id: Callable[[str], str]  # cached, since every rule asks


def matched(
    copies: list[Copy],
    stored: Sequence[Document],
    with_aliases: Callable[[list[Copy]], list[Copy]],
    notices: list[Notice],
) -> list[Copy]:
    """The copies, in their order, each under the id that its document has or will have.

    The caller gives rule 4, since that one asks the user, and the project remembers its outcome.
    """
    matching = _Matching(stored, notices, cache(text_id))
    copies = _with_one_spelling(copies, matching)  # 1
    copies = _with_row_numbers_exposed(copies, matching)  # 2
    copies = _with_nameless_documents_found(copies, matching)  # 3
    copies = with_aliases(copies)  # 4
    copies = _with_rebuilt_texts_recognised(copies, matching)  # 5
    return _with_numbers_replaced(copies, matching)  # 6


def ids_of(stored: Collection[Document]) -> dict[str, Document]:
    """By each id that a file may use. The team's own id goes before a tool's row number."""
    return (
        {document.id: document for document in stored}
        | {doc.fields[OTHER_ID]: doc for doc in stored if OTHER_ID in doc.fields}
        | {document.id: document for document in stored if not _is_nameless(document)}
    )


def plain_id(name: str) -> str:
    """What 0012, 12, 12.0 and 12.txt have in common."""
    return _ID_SPELLING.sub("", name)


def _with_one_spelling(copies: list[Copy], matching: _Matching) -> list[Copy]:
    """Rule 1: 0012, 12, 12.0, 12.txt and A_12 are one id if they have the same text, and no file,
    folder or project holds two of them. The project's spelling wins, or else the least mangled.
    """
    stored = [document for document in matching.stored if not _is_nameless(document)]
    named = [copy for copy in copies if not copy.row_number]
    names = {document.id for document in stored} | {copy.document.id for copy in named}
    plain = {name: plain_id(_CODERS_MARK.sub("", name)) for name in names}
    if len(set(plain.values())) == len(names):
        return copies
    by_plain_id = defaultdict(list)
    for holder, document in [
        *((_PROJECT, document) for document in stored),
        *((_holder(copy), copy.document) for copy in named),
    ]:
        by_plain_id[plain[document.id]].append((holder, document))
    new_ids: dict[str, str] = {}
    for alike in by_plain_id.values():
        spellings = {document.id for _, document in alike}
        if len(spellings) == 1:
            continue
        by_holder = _grouped((holder, document.id) for holder, document in alike)
        same_text = len({matching.text_id(doc.text) for _, doc in alike if doc.text}) <= 1
        if same_text and all(len(ids) == 1 for ids in by_holder.values()):
            best = min(by_holder.get(_PROJECT, spellings), key=_mangling)
            new_ids |= dict.fromkeys(spellings - {best}, best)
    what = "Ids that differ only as 0012, 12, 12.txt and A_12 do, with one text, are one document."
    return _renamed(copies, new_ids, what, matching)


def _holder(copy: Copy) -> str:
    """The file that holds the copy, or the folder where each document is a file."""
    folder, _, name = copy.place.file.rpartition("/")
    return f"{folder}/" if name.startswith(f"{copy.document.id}.") else copy.place.file


def _mangling(name: str) -> tuple[bool, int, int, str]:
    """Tools add marks and suffixes to an id, and spreadsheets drop its zeros."""
    return bool(_CODERS_MARK.search(name)), name.count("."), -len(name), name


def _with_row_numbers_exposed(copies: list[Copy], matching: _Matching) -> list[Copy]:
    """Rule 2: a file's bare numbers are row numbers if a tenth of their texts have another id
    elsewhere, or are nameless in the project. A text that recurs in one place is no evidence.
    """
    doubted = [copy for copy in copies if copy.maybe_row_number and not copy.row_number]
    if not doubted:
        return copies
    stored = [(_PROJECT, document) for document in matching.stored]
    by_text = _ids_by_text(stored + [(copy.place.file, copy.document) for copy in copies], matching)
    nameless = {matching.text_id(doc.text) for doc in matching.stored if _is_nameless(doc)}

    def is_evidence(document: Document) -> bool:
        text = matching.text_id(document.text)
        if any(len(ids) > 1 for ids in by_text[text].values()):
            return False
        return text in nameless or any(document.id not in ids for ids in by_text[text].values())

    sizes = Counter(copy.place.file for copy in doubted)
    evidence = Counter(copy.place.file for copy in doubted if is_evidence(copy.document))
    exposed = {file for file, size in sizes.items() if 10 * evidence[file] >= size}
    what = "The ids are taken for row numbers, since the same texts have other ids elsewhere."
    matching.notices.extend(Notice(Place(file), what) for file in sorted(exposed))
    return [
        replace(copy, row_number=True)
        if copy.maybe_row_number and copy.place.file in exposed
        else copy
        for copy in copies
    ]


def _with_nameless_documents_found(copies: list[Copy], matching: _Matching) -> list[Copy]:
    """Rule 3: a new name with the text of a nameless document is that document, and becomes its
    other id. Each nameless document takes one name at most.
    """
    nameless = [document for document in matching.stored if _is_nameless(document)]
    if not nameless:
        return copies
    texts = {c.document.id: matching.text_id(c.document.text) for c in copies if not c.row_number}
    # These ids are right as they stand.
    settled = {document.id for document in matching.stored if not _is_nameless(document)}
    settled |= {doc.id for doc in nameless if texts.get(doc.id) == matching.text_id(doc.text)}
    new_ids = {doc.fields[OTHER_ID]: doc.id for doc in nameless if OTHER_ID in doc.fields}
    unclaimed = defaultdict(list)
    for document in nameless:
        if document.id not in settled and OTHER_ID not in document.fields:
            unclaimed[matching.text_id(document.text)].append(document.id)
    for name in _in_order(texts.keys() - settled - new_ids.keys()):
        if unclaimed[texts[name]]:
            new_ids[name] = unclaimed[texts[name]].pop(0)
    new_ids = {name: stored_id for name, stored_id in new_ids.items() if name not in settled}
    what = "Documents that the project holds without an id of their own were found by their text."
    return _renamed(copies, new_ids, what, matching, keep_old_id=True)


def _with_rebuilt_texts_recognised(copies: list[Copy], matching: _Matching) -> list[Copy]:
    """Rule 5: a text rebuilt from tokens often has only its file's name for an id. If that id is
    unknown and the text is known, the copy counts as numbered.
    """
    if not any(copy.rebuilt for copy in copies):
        return copies
    known = [*matching.stored, *(c.document for c in copies if not (c.row_number or c.rebuilt))]
    ids = {document.id for document in known}
    texts = {matching.text_id(document.text) for document in known}
    return [
        replace(c, row_number=True)
        if c.rebuilt and c.document.id not in ids and matching.text_id(c.document.text) in texts
        else c
        for c in copies
    ]


def _with_numbers_replaced(copies: list[Copy], matching: _Matching) -> list[Copy]:
    """Rule 6: a numbered copy is of the document with the same text."""
    numbered = [copy for copy in copies if copy.row_number]
    if not numbered:
        return copies
    known = [*matching.stored, *(copy.document for copy in copies if not copy.row_number)]
    known_ids = _grouped((matching.text_id(document.text), document.id) for document in known)
    taken = {document.id for document in known}
    by_number: dict[str, dict[str, Copy]] = defaultdict(dict)  # a copy of each text under it
    for copy in numbered:
        by_number[copy.document.id][matching.text_id(copy.document.text)] = copy
    contested = {
        number: list(texts.values()) for number, texts in by_number.items() if len(texts) > 1
    }
    for first, second, *_ in contested.values():
        matching.notices.extend(_if_nearly_the_same(first, second))
    unusable = taken | contested.keys()
    numbers = _ids_by_text(((copy.place.file, copy.document) for copy in numbered), matching)
    new_ids = {
        text: _ids_for_text(text, by_file, known_ids.get(text, set()), unusable)
        for text, by_file in numbers.items()
    }

    def by_text(copy: Copy) -> Copy:
        text = matching.text_id(copy.document.text)
        what = "Documents without ids of their own are matched by their text."
        matching.notices.append(Notice(copy.place.whole_file, what))
        if any(len(ids) > 1 for ids in (known_ids.get(text, ()), *numbers[text].values())):
            what = "Documents with the same text are told apart by number, or else by order."
            matching.notices.append(Notice(copy.place, what))
        new_id = new_ids[text][copy.place.file, copy.document.id]
        keeps_number = new_id not in taken and not _TEXT_ID.fullmatch(new_id)
        return _under(new_id, copy, {MATCHED_BY: "text"} if keeps_number else {})

    return [by_text(copy) if copy.row_number else copy for copy in copies]


def _ids_for_text(
    text: str, by_file: _IdsByHolder, known_ids: set[str], unusable: set[str]
) -> dict[tuple[str, str], str]:
    """The id for each file and number under which one text occurs. Mostly there is one in all."""
    # The text is as many documents as it has numbers in the file that repeats it most.
    fullest = max(by_file.values(), key=len)
    in_order = _in_order(fullest)
    files_agree = all(numbers <= fullest for numbers in by_file.values())
    spare_ids = _in_order(known_ids - fullest)
    made_up = (text if n == 1 else f"{text}-{n}" for n in count(1))
    # A line without any id has the text's id for its number, and sorts after the real numbers.
    fresh_ids = (name for name in made_up if name not in unusable and name not in in_order[1:])
    ids = {}
    for number in in_order:
        if number in known_ids:  # a known document with this text has this very id
            ids[number] = number
        elif spare_ids:  # a known document has this text, under another id
            ids[number] = spare_ids.pop(0)
        elif files_agree and number not in unusable:  # a new document keeps its number
            ids[number] = number
        else:
            ids[number] = next(fresh_ids)
    # A file with other numbers than the fullest is paired with it by order.
    return {
        (file, number): ids[number if numbers <= fullest else in_order[rank]]
        for file, numbers in by_file.items()
        for rank, number in enumerate(_in_order(numbers))
    }


def _if_nearly_the_same(first: Copy, second: Copy) -> Iterator[Notice]:
    """The same number with almost the same text is likely one document that someone edited."""
    a, b = first.document.text.split(), second.document.text.split()
    shared = common_start(a, b) + common_start(a[::-1], b[::-1])
    if shared >= _NEARLY_THE_SAME * max(len(a), len(b)):
        what = (
            f"Number {excerpt(first.document.id)} has nearly the same text in "
            f"{first.place}: {differences(first.document.text, second.document.text)}. "
            "The two count as different documents, and are not compared."
        )
        yield Notice(second.place, what)


def _is_nameless(document: Document) -> bool:
    return MATCHED_BY in document.fields or bool(_TEXT_ID.fullmatch(document.id))


def _in_order(ids: Iterable[str]) -> list[str]:
    return sorted(ids, key=lambda name: (natural_order(name), name))  # 1 and 01 would tie


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    groups = defaultdict(set)
    for key, member in pairs:
        groups[key].add(member)
    return groups


def _ids_by_text(
    holdings: Iterable[tuple[str, Document]], matching: _Matching
) -> dict[str, _IdsByHolder]:
    by_text: dict[str, _IdsByHolder] = defaultdict(lambda: defaultdict(set))
    for holder, document in holdings:
        by_text[matching.text_id(document.text)][holder].add(document.id)
    return by_text


def _renamed(
    copies: list[Copy],
    new_ids: Mapping[str, str],
    why: str,
    matching: _Matching,
    keep_old_id: bool = False,
) -> list[Copy]:
    """Only named copies are renamed, and each leaves a notice."""
    renamed = []
    for copy in copies:
        if not copy.row_number and (old_id := copy.document.id) in new_ids:
            matching.notices.append(Notice(copy.place, why))
            copy = _under(new_ids[old_id], copy, {OTHER_ID: old_id} if keep_old_id else {})
        renamed.append(copy)
    return renamed


def _under(new_id: str, copy: Copy, fields: Mapping[str, str]) -> Copy:
    document = Document(new_id, copy.document.text, {**copy.document.fields, **fields})
    return replace(copy, document=document)
