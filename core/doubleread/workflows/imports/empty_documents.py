"""Whether documents without spans were read, where the tool does not say that they were opened."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import accumulate

from doubleread.agreement.batch_counts import count_pair
from doubleread.agreement.coefficients import kappa
from doubleread.agreement.counts import PairCounts
from doubleread.corpus.model import Document, Reading, concepts_in
from doubleread.division import defined
from doubleread.formats import losses
from doubleread.formats.questions import Question, either
from doubleread.wording import counted
from doubleread.workflows.imports.draft import Findings, Work
from doubleread.workflows.imports.stored import Stored

_MANY_EMPTY, _MOVES_KAPPA = 10, 0.05
_PARTNERS = 3
_Readings = Mapping[str, Reading]


def settle_empty(
    work: Mapping[str, Work],
    texts: Mapping[str, str],
    stored: Stored,
    given: bool | None,
    findings: Findings,
) -> None:
    """A document without spans may never have been opened. It is asked about where that matters."""
    people = {name: layer for name, layer in work.items() if layer.kind != "model"}
    unsure = {name: ids for name, layer in people.items() if (ids := _unsure(layer))}
    coders = sorted({*stored.coders, *(name for name, w in work.items() if w.kind == "coder")})

    newcomers = {name for name in coders if name not in stored.layers}
    read = {
        name: {**stored.readings(name), **(work[name].readings if name in work else {})}
        for name in (coders if unsure or newcomers else ())
    }
    readers = defaultdict(list)
    for name, readings in read.items():
        for document in readings:
            readers[document].append(name)

    def effect(name: str, empty: Collection[str], among: Collection[str]) -> str | None:
        """Against the few who marked most there, since a crowd has too many pairs."""
        marked: Counter[str] = Counter()
        for document in empty:
            others = (other for other in readers[document] if other != name and other in among)
            marked.update({other: 1 + len(read[other][document].spans) for other in others})
        for other, _ in marked.most_common(_PARTNERS):
            if moved := _moves_kappa(read[name], read[other], empty, texts):
                amount = counted(len(empty), "document")
                return f"“{name}” marked nothing in {amount}. Against “{other}”, {moved}."
        return None

    evidence = [
        sentence
        for name, ids in unsure.items()
        if name in read and len(ids | stored.read_by(name, only_empty=True)) >= _MANY_EMPTY
        if (sentence := effect(name, ids, read))
    ]
    text = "The tool does not record whether a document was opened. Were the empty ones read?"
    options = either(
        "keep_unsure", "They were read, and nothing was found", "They were never opened"
    )
    question = Question("empty documents", text, evidence, options)
    answer = findings.interview.ask_if(bool(evidence), question, given) if unsure else None
    for name in sorted(set(stored.coders) - work.keys()) if newcomers else ():
        empty = [document for document, reading in read[name].items() if not reading.spans]
        if len(empty) >= _MANY_EMPTY and (sentence := effect(name, empty, newcomers)):
            remedy = "If they were never opened, exclude them with the document filter."
            findings.warnings.append(f"In the project, {sentence} {remedy}")
    for name, ids in unsure.items():
        subject = f"Of the documents of “{name}”, {len(ids):,} of {len(work[name].readings):,}"
        fate = "They count as read, with nothing found (--drop-unsure leaves them out)."
        if answer is False:
            fate = "They are left out."
            dropped = {copy.document.id: copy for copy in work[name].copies}
            work[name].losses += [
                losses.Loss(losses.CHOSEN, dropped[document].place, lost)
                for document in sorted(ids)
                if (lost := work[name].readings.pop(document).annotations)
            ]
        sentence = f"{subject} have no spans and may never have been opened. {fate}"
        idle = answer is None and len(ids) == len(work[name].readings) >= _MANY_EMPTY
        (findings.warnings if idle else findings.remarks).append(sentence)


def _unsure(work: Work) -> set[str]:
    """Work in progress that has nothing in it yet may not have been begun either."""
    only_answers = not any(reading.spans for reading in work.readings.values())
    sure = {
        copy.document.id
        for copy in work.copies
        if copy.status == "finished"
        or (copy.annotations and (copy.status == "unfinished" or only_answers))
    }
    return {c.document.id for c in work.copies if c.document.id in work.readings} - sure


def _moves_kappa(
    a: _Readings, b: _Readings, empty: Collection[str], texts: Mapping[str, str]
) -> str | None:
    doubted = {name for name in empty if name in a and name in b and name in texts}
    shared = [name for name in a if name in b and name in texts]
    if _is_negligible(doubted, shared, a, b, texts):
        return None
    concepts = list(concepts_in(side[name] for side in (a, b) for name in shared))
    counts = count_pair(("", ""), (Document(name, texts[name]) for name in shared), a, b, concepts)
    rest = counts.of_documents([i for i, name in enumerate(sorted(shared)) if name not in doubted])
    with_them, without = _kappa(counts), _kappa(rest)
    if with_them is None or without is None or abs(with_them - without) <= _MOVES_KAPPA:
        return None
    return f"κ is {with_them:.3f} with them and {without:.3f} without"


def _is_negligible(
    some: Collection[str], of: Collection[str], a: _Readings, b: _Readings, texts: Mapping[str, str]
) -> bool:
    """So little of the text and of what is marked cannot move κ by much, and counting is slow."""

    def marked(name: str) -> int:
        spans = a[name].spans + b[name].spans
        return sum([end - start for span in spans for start, end in span.fragments])

    length, whole = (sum(len(texts[name]) for name in ids) for ids in (some, of))
    enough = 50 * sum(map(marked, some))
    return length <= whole / 20 and any(
        so_far >= enough for so_far in accumulate(map(marked, of), initial=0)
    )


def _kappa(counts: PairCounts) -> float | None:
    both, only_a, only_b = counts.rows[:, :3].sum(axis=0).tolist()  # in t-units
    cells = len(counts.concepts_used()) * int(counts.units("t-unit").sum())
    return defined(float(kappa(both, only_a, only_b, cells - both - only_a - only_b)))
