"""A project's lexicons: taking, changing, building and trying them."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

from doubleread.corpus.lexicons import Edit, Entry, Lexicon
from doubleread.corpus.risk_factors import faults
from doubleread.errors import DoublereadError, SourceError, StaleError
from doubleread.formats.decoding import EncodingError, decode
from doubleread.formats.encoding_question import as_answered, encoding_question
from doubleread.formats.parsed import clean_name
from doubleread.formats.questions import QuestionError
from doubleread.formats.sources import in_memory
from doubleread.lexicons import builder
from doubleread.lexicons.builder import Marked, TermScore, Use
from doubleread.lexicons.edits import applied, edits_in_words
from doubleread.lexicons.files import parse_lexicons, write_lexicons
from doubleread.store import catalogue, changes, connection, lexicons
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.wording import listing
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.compare.versions import load_versions, versions
from doubleread.workflows.imports.choices import CONCEPT_NAMES, renamed
from doubleread.workflows.installation import app_folder
from doubleread.workflows.jobs.progress import Progress, collector_paused, reported, silent
from doubleread.workflows.labelling import outcome
from doubleread.workflows.labelling.shipped_lexicons import shipped_lexicons
from doubleread.workflows.project import layers
from doubleread.workflows.project.files import read_file, save_file


def project_lexicons(path: Path) -> tuple[Lexicon, ...]:
    """In the order of their concepts' names. Empty if the project has none."""
    with connection.reading(path) as db:
        return tuple(lexicons.current(db).values())


def lexicon_versions(path: Path) -> dict[str, int]:
    with connection.reading(path) as db:
        return lexicons.versions(db)


def entries(path: Path) -> dict[str, Entry]:
    with connection.reading(path) as db:
        return lexicons.entries(db)


def for_extractor(path: Path) -> list[Lexicon]:
    with connection.reading(path) as db:
        return lexicons.for_extractor(db)


def held_faults(path: Path) -> list[str]:
    """What stops the extractor. An earlier Doubleread saved such terms without a word."""
    return [fault for lexicon in for_extractor(path) for fault in faults(lexicon)]


def read_lexicons(name: str, content: bytes, encoding: str | None = None) -> tuple[Lexicon, ...]:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise DoublereadError(f"{name} is a workbook or an archive. Save the sheet as CSV.")
    file = in_memory(PurePosixPath(name), content)
    try:
        return parse_lexicons(decode(as_answered(file, encoding) if encoding else file), name)
    except EncodingError as error:
        raise QuestionError(encoding_question([error])) from None


def add(path: Path, file: Path | None = None, encoding: str | None = None) -> list[str]:
    """A file's lexicons, or else the shipped ones."""
    if file is None:
        return take_shipped(path)
    return save(path, read_lexicons(str(file), read_file(file), encoding))


def take_shipped(path: Path, concepts: Collection[str] = (), author: str = "") -> list[str]:
    """With their guidelines. What the user has written of either stays."""
    file = app_folder() / "data" / "lexicons" / "guidelines.json"
    guidelines = json.loads(file.read_text(encoding="utf-8"))
    wanted = (
        lexicon for lexicon in shipped_lexicons() if not concepts or lexicon.concept in concepts
    )
    with connection.writing(path) as db:
        named = _by_concept(db, wanted, skip_left_out=True)
        now, keys, edits = lexicons.entries(db), catalogue.concept_keys(db), []
        for concept, lexicon in named.items():
            if now[concept].lexicon is None:
                guideline = now[concept].guideline or guidelines.get(keys[concept], "")
                edits.append(Edit(now[concept], Entry(concept, lexicon, guideline)))
        return [made.after.concept for made in lexicons.add_change(db, author, edits)]


def export(path: Path, out: Path, concepts: Collection[str] = ()) -> int:
    """Returns how many lexicons were written."""
    with connection.reading(path) as db:
        wanted = chosen(db, concepts)
    save_file(as_file(wanted), out)
    return len(wanted)


def as_file(chosen: Iterable[Lexicon]) -> bytes:
    return write_lexicons(chosen).encode("utf-8-sig")


def save(
    path: Path, new: Iterable[Lexicon], seen: Mapping[str, int] | None = None, author: str = ""
) -> list[str]:
    """Each becomes its concept's lexicon. Returns the concepts whose lexicon changed.

    `seen` has the `lexicon_versions` that the user meant to replace.
    """
    with connection.writing(path) as db:
        named, now = _by_concept(db, new), lexicons.entries(db)
        edits = [Edit(now[name], replace(now[name], lexicon=named[name])) for name in named]
        held = lexicons.versions(db)
        changed = [made.after.concept for made in lexicons.add_change(db, author, edits)]
        for name in changed:
            if seen is not None and seen.get(name) != held.get(name):
                raise StaleError(f"The lexicon {name} has been changed in the meantime.")
    return changed


def _by_concept(
    db: Connection, new: Iterable[Lexicon], skip_left_out: bool = False
) -> dict[str, Lexicon]:
    """As in an import, a renamed concept goes by its new name, and an unknown one is added."""
    names = json.loads(catalogue.setting(db, CONCEPT_NAMES) or "{}") | catalogue.merged_concepts(db)
    out = changes.left_out_concepts(db)
    known, hidden = catalogue.concept_pks(db), catalogue.hidden_concepts(db)
    wanted: dict[str, Lexicon] = {}
    for lexicon in new:
        given = clean_name(lexicon.concept)
        if not given:
            raise DoublereadError("A lexicon needs a concept. Give its name.")
        concept = renamed(given, names, known)
        concept = hidden.get(concept or "", concept)
        if concept is None or concept in out:
            if skip_left_out:
                continue
            raise DoublereadError(f"The concept “{given}” is left out. Bring it back first.")
        own = replace(lexicon, concept=concept)
        wanted[concept] = lexicons.united(wanted[concept], own) if concept in wanted else own
    catalogue.add_concepts(db, wanted.keys() - known)
    return wanted


def edit(path: Path, wanted: Edit, author: str = "", over: Entry | None = None) -> list[Edit]:
    """What others have changed since stays. Returns what was changed, which may be nothing.

    Where they changed the same term or the guideline, the edit is refused, unless the user has seen
    their version and saves `over` it.
    """
    lexicon = wanted.after.lexicon and _as_from_a_file(wanted.after.lexicon)
    after = replace(wanted.after, lexicon=lexicon, guideline=wanted.after.guideline.strip())
    with connection.writing(path) as db:
        if (now := lexicons.entries(db).get(after.concept)) is None:
            raise StaleError(f"“{after.concept}” has been renamed, merged or left out.")
        result, clashes = applied(Edit(wanted.before, after), now, overrule=True)
        if clashes and now != over:
            raise StaleError(f"Someone changed {listing(clashes)} in the meantime.")
        if not _has_base(result):
            raise DoublereadError("A lexicon needs a base term. Add one, or remove the lexicon.")
        return lexicons.add_change(db, author, [Edit(now, result)])


def _as_from_a_file(lexicon: Lexicon) -> Lexicon:
    """Checked and tidied in the same way."""
    try:
        return parse_lexicons(write_lexicons([lexicon]))[0] if lexicon.terms else lexicon
    except SourceError as error:
        said = dict.fromkeys(f"{problem.what} {problem.remedy}" for problem in error.problems)
        raise DoublereadError("\n".join(said)) from error


def _has_base(entry: Entry) -> bool:
    return entry.lexicon is None or any(term.role == "base" for term in entry.lexicon.terms)


def without(entry: Entry, base_term: str) -> Edit:
    terms = entry.lexicon.terms if entry.lexicon else ()
    kept = tuple(term for term in terms if (term.role, term.text) != ("base", base_term))
    return Edit(entry, replace(entry, lexicon=entry.lexicon and replace(entry.lexicon, terms=kept)))


def remove(path: Path, concept: str) -> None:
    with connection.writing(path) as db:
        now = lexicons.entries(db)[chosen(db, [concept])[0].concept]
        lexicons.add_change(db, "", [Edit(now, replace(now, lexicon=None))])


def last_change(path: Path, author: str = "") -> tuple[int, list[Edit]]:
    """What `undo` would take back, with its number. That is 0 if there is nothing."""
    with connection.reading(path) as db:
        return lexicons.last_change(db, author)


def undo(path: Path, author: str = "", seen: int | None = None) -> str:
    """Take back the author's latest change, and say what it was. Others' changes stay."""
    with connection.writing(path) as db:
        change, made = lexicons.last_change(db, author)
        if seen not in (None, change):
            raise StaleError("That is no longer your latest change to the lexicons.")
        if not change:
            raise DoublereadError("You have made no change to the lexicons that can be undone.")
        entries_now, taken_back, kept = lexicons.entries(db), [], []
        for done in made:
            now = entries_now[done.after.concept]
            result, clashes = applied(Edit(done.after, done.before), now)
            faulty = result.lexicon and lexicons.new_faults(db, result.lexicon)
            if faulty or not _has_base(result):
                kept.append(f"{now.concept} stays as it is, since it would not be usable.")
                continue
            if clashes:
                kept.append(f"Changed since, and so kept: {listing(clashes)} of {now.concept}.")
            if result != now:
                lexicons.put(db, Edit(now, result))
                taken_back.append(Edit(result, now))
        lexicons.mark_undone(db, change)
    said = f"Undone: you had {edits_in_words(taken_back)}." if taken_back else "Nothing was undone."
    return " ".join([said, *kept])


def chosen(db: Connection, concepts: Collection[str] = ()) -> list[Lexicon]:
    """Those of these concepts, or else all. There is at least one."""
    known = lexicons.current(db)
    if not known:
        raise DoublereadError(
            "The project has no lexicon. Use the built-in ones, add a file, or build one."
        )
    wanted = list(dict.fromkeys(map(clean_name, concepts)))
    for concept in wanted:
        if concept not in known:
            raise DoublereadError(f"“{concept}” has no lexicon. Choose from: {', '.join(known)}.")
    return [known[concept] for concept in wanted or known]


def build(
    path: Path,
    layer: str,
    concepts: Collection[str] = (),
    min_count: int = 1,
    min_precision: float = 0,
    author: str = "",
    progress: Progress = silent,
) -> dict[str, int]:
    """Add the words of the layer's spans to their lexicons. Returns each one's new terms."""
    if min_count < 1:
        raise DoublereadError("A term must be marked at least once. Give a count of 1 or more.")
    if not 0 <= min_precision <= 1:
        raise DoublereadError("A precision is a share. Give a number from 0 to 1.")
    marked = marked_in(path, layer)
    used = sorted({span.concept for _, spans in marked for span in spans})
    wanted = list(map(clean_name, concepts))
    for concept in set(wanted).difference(used):
        listed = ", ".join(used) or "none"
        raise DoublereadError(f"“{layer}” has no span of “{concept}”. It has: {listed}.")
    with connection.reading(path) as db:
        known, seen = lexicons.current(db), lexicons.versions(db)
    # Spans do not say which numbers are a risk factor's values.
    values = {lexicon.concept: lexicon.measurement for lexicon in shipped_lexicons()}
    before = [known.get(name, Lexicon(name, (), values.get(name))) for name in wanted or used]
    on_done = partial(progress, "Collecting the terms")
    after = builder.extended(before, marked, min_count, min_precision, on_done)
    save(path, (lexicon for lexicon in after if lexicon.terms), seen, author)
    return {a.concept: len(a.terms) - len(b.terms) for a, b in zip(after, before, strict=True)}


@figure(inputs.lexicons, layers="layer")
def try_on(
    path: Path, layer: str, concepts: Sequence[str] = (), progress: Progress = silent
) -> dict[str, tuple[list[TermScore], list[Use]]]:
    """By concept: each term's precision against the layer, and every match behind it."""
    marked = marked_in(path, layer)
    with connection.reading(path) as db:
        wanted, is_outcome = chosen(db, concepts), outcome.layer_name(db) == clean_name(layer)
    used = builder.uses(wanted, reported(marked, "Finding the terms", progress), is_outcome)
    return {
        lexicon.concept: (builder.term_scores(lexicon, own), own)
        for lexicon, own in zip(wanted, used.values(), strict=True)
    }


def marked_in(path: Path, layer: str) -> Marked:
    layer = layers.choose_layer(path, layer)
    with connection.reading(path) as db, collector_paused():
        loaded = load_versions(db, versions(db, [layer]))
    return [(stored.document, read[layer].spans) for stored, read in loaded]
