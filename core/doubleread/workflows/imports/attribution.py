"""Whose work an import holds, and the layer that each coder's work goes into."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.corpus.model import Layer, LayerKind, concepts_in
from doubleread.errors import Place, Problem, SourceError
from doubleread.formats import losses
from doubleread.formats.accounts import KnownCoders, Times, times_of
from doubleread.formats.copies import Loaded, Part
from doubleread.formats.parsed import Notice, clean_name
from doubleread.store import catalogue
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.wording import counted
from doubleread.workflows.imports.choices import Choices, Names, renamed
from doubleread.workflows.imports.draft import Findings, Work
from doubleread.workflows.imports.tallies import NOBODY

IMPORTED_ADJUDICATION = f"{ADJUDICATED} (imported)"
# A setting: by these, the next export of an account that is only a number finds its layer.
ACCOUNT_TIMES = "account times"


def known_coders(db: Connection, names: Names) -> KnownCoders:
    layers = catalogue.stored_layers(db)
    times: dict[str, Times] = {}
    for old, saved in json.loads(catalogue.setting(db, ACCOUNT_TIMES) or "{}").items():
        if name := old if old in layers else renamed(old, names, layers):
            times.setdefault(name, {}).update(saved)
    return KnownCoders({*layers, *names}, times, lambda name: renamed(name, names, layers))


def times_to_remember(db: Connection, work: Mapping[str, Work], names: Names) -> dict[str, str]:
    """The setting, if the import changes it."""
    before = known_coders(db, names).times
    after = dict(before)
    for name, layer in work.items():
        if times := times_of((copy.document.text, copy.created) for copy in layer.copies):
            after[name] = before.get(name, {}) | times
    return {} if after == before else {ACCOUNT_TIMES: json.dumps(after)}


def guessed_kind(name: str, part: Part, layers: Mapping[str, Layer]) -> LayerKind:
    if part.model:
        return "model"
    if name in layers:
        return layers[name].kind
    by_name = name.lower() in ("gold", ADJUDICATED, IMPORTED_ADJUDICATION)
    return "reference" if part.reference or by_name else "coder"


def layer_name(part: Part, names: Names, layers: Collection[str]) -> str | None:
    """The name that the part gets unless the user gives one. None leaves it out."""
    name = IMPORTED_ADJUDICATION if part.coder.lower() == ADJUDICATED else part.coder
    return renamed(part.coder if part.coder in names else name, names, layers)


def work_by_layer(
    loaded: Loaded,
    choices: Choices,
    names: Names,
    layers: Mapping[str, Layer],
    findings: Findings,
) -> tuple[dict[str, Work], dict[str, Work]]:
    """The layers' work; and, by whose it is, what becomes no layer but must be accounted for."""
    choices = _by_origin(choices, loaded)
    named = [(_name(part, choices, names, layers, findings), part) for part in loaded.parts]
    coders = {name for name, part in named if not part.reference}
    people = {name for name, part in named if not (part.model or choices.kinds.get(part.origin))}
    work: dict[str, Work] = {}
    aside: dict[str, Work] = defaultdict(lambda: Work("coder"))
    for name, part in named:
        if name is None:
            layer = aside[part.coder]
            layer.lose(losses.CHOSEN, part.copies)
            layer.losses += [replace(loss, reason=losses.CHOSEN) for loss in part.losses]
        else:
            if part.reference and name in coders and part.origin not in choices.coders:
                name = f"{name} (reference)"
            if part.model and name in people and part.origin not in choices.coders:
                name = f"{name} (model)"
            if name not in work:
                work[name] = Work(_kind(name, part, choices, layers, findings))
            layer = work[name]
            layer.copies += part.copies
            layer.losses += part.losses
            layer.only_spans |= part.only_spans
        layer.found += part.found
    for loss in loaded.losses:
        name = renamed(loss.coder or NOBODY, names, layers)
        layer = work[name] if name in work else aside[name or loss.coder or NOBODY]
        layer.losses.append(loss if name else replace(loss, reason=losses.CHOSEN))
        layer.found += loss.count
    findings.warnings += look_alikes("coders", work, layers)
    apart = {f"{name} (left out)" if name in work else name: layer for name, layer in aside.items()}
    return dict(sorted(work.items())), dict(sorted(apart.items()))


def _by_origin(choices: Choices, loaded: Loaded) -> Choices:
    """What is said of all the work is not said of a tool's curation or predictions beside it."""
    apart = [p for p in loaded.parts if p.reference or (p.model and loaded.has_both)]
    origins = [part.origin for part in loaded.parts if all(part is not other for other in apart)]
    origins = origins or [part.origin for part in loaded.parts]
    if choices.coder is not None:
        choices = replace(choices, coders=dict.fromkeys(origins, choices.coder))
    if choices.reference:
        choices = replace(choices, kinds=dict.fromkeys(origins, "reference"))
    elif choices.model and not loaded.has_both:  # beside people's work, it asks for predictions
        choices = replace(choices, kinds=dict.fromkeys(origins, "model"))
    elif choices.model is False:
        choices = replace(choices, kinds={p.origin: "coder" for p in loaded.parts if p.model})
    return choices


def _name(
    part: Part, choices: Choices, names: Names, layers: Collection[str], findings: Findings
) -> str | None:
    place, called = Place(part.origin), part.coder
    if part.origin not in choices.coders:
        name = layer_name(part, names, layers)
    elif (given := choices.coders[part.origin]) is None:
        name = None
    elif called := clean_name(given):
        name = renamed(called, names, layers)
    else:
        raise SourceError(Problem(place, "The coder has no name.", "Give one."))
    if name is None:
        findings.notices.append(Notice(place, f"The work of “{called}” is left out, as chosen."))
    elif name.lower() == ADJUDICATED:
        what = f"The name “{ADJUDICATED}” is kept for the result of reviewing."
        raise SourceError(Problem(place, what, "Use another, such as “gold”."))
    elif name != called:
        stays = f" The project's own “{called}” stays as it is." if called in layers else ""
        findings.notices.append(Notice(place, f"“{called}” is imported as “{name}”.{stays}"))
    return name


def _kind(
    name: str, part: Part, choices: Choices, layers: Mapping[str, Layer], findings: Findings
) -> LayerKind:
    place, guess = Place(part.origin), guessed_kind(name, part, layers)
    chosen = choices.kinds.get(name) or choices.kinds.get(part.origin)
    if guess == "derived":
        what = f"Doubleread makes the layer “{name}” itself."
        findings.problems.append(Problem(place, what, "Import under another name."))
    elif name in layers and (chosen or guess) != layers[name].kind:
        what = f"“{name}” is already in the project as a {layers[name].kind}."
        remedy = "Use another name" + ("" if chosen else ", or say that it is no model's (--human)")
        findings.problems.append(Problem(place, what, f"{remedy}."))
    elif name not in layers and chosen is None and guess == "model":
        what = f"“{name}” is loaded as a model, unless you say that a person made it (--human)."
        findings.notices.append(Notice(place, what))
    elif name not in layers and chosen is None and guess == "reference":
        reason = "the tool marks it as curated" if part.reference else "of its name"
        what = f"“{name}” is loaded as a reference, not as a coder, because {reason}."
        findings.notices.append(Notice(place, what))
    return chosen or guess


def about_hidden(db: Connection, work: Mapping[str, Work], findings: Findings) -> None:
    """What is merged or left out in the project is stored as it came, and the user is told."""
    for name in sorted((catalogue.layer_pks(db).keys() - catalogue.layers(db)) & work.keys()):
        findings.warnings.append(
            f"“{name}” is left out in this project. The readings are stored, and count once "
            f"“{name}” is brought back."
        )
    if not (hidden := catalogue.hidden_concepts(db)):
        return
    spans = concepts_in(reading for layer in work.values() for reading in layer.readings.values())
    for concept in sorted(spans.keys() & hidden):
        subject = f"The concept “{concept}” ({counted(spans[concept], 'span')})"
        if hidden[concept]:
            findings.remarks.append(f"{subject} counts as “{hidden[concept]}”, as it was merged.")
        else:
            fate = "Its spans are stored, and count once it is brought back."
            findings.warnings.append(f"{subject} is left out in this project. {fate}")


def look_alikes(what: str, imported: Collection[str], existing: Iterable[str]) -> list[str]:
    """Names that differ only in case, spacing or stray punctuation are seldom meant to differ."""
    alike = defaultdict(list)
    for name in sorted({*imported, *existing}):
        folded = unicodedata.normalize("NFKC", name).casefold()
        alike[re.sub(r"(?<=\w)[\s_-]+(?=\w)|[.,;:]$", "", folded)].append(name)
    return [
        f"The {what} “{'” and “'.join(names)}” are spelled almost alike, but count as different. "
        "If they are one, give them one name."
        for names in alike.values()
        if len(names) > 1 and any(name in imported for name in names)
    ]
