"""What each kind of label is worth: the paper's four settings, on the same notes and folds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any

from doubleread.corpus.folds import Groups, deal, groups_of, groups_to_split, patient_of
from doubleread.corpus.i2b2_tags import Tag, tags_in
from doubleread.corpus.lexicons import Lexicon
from doubleread.corpus.model import Reading
from doubleread.errors import DoublereadError
from doubleread.risk.extractor import Extractor
from doubleread.risk.paired import Paired, resample
from doubleread.risk.regimes import (
    FROM_HIGHLIGHTS,
    REGIMES,
    Annotated,
    lesson_of,
    teach,
    widest_extractor,
)
from doubleread.risk.scores import Counts, Scores, score
from doubleread.risk.settings import Settings

RULES = "RULES"  # no training: what every setting has to beat
FOLDS = 5


@dataclass(frozen=True)
class Ablation:
    scores: Mapping[str, Scores]  # by setting, each with more labels than the one before
    patients: Mapping[str, str]  # by note; equal for the notes of one patient
    folds: int
    notices: Sequence[str]

    @cached_property
    def paired(self) -> Paired:
        return resample(self.scores, self.patients)


def usable(notes: Sequence[Annotated], folds: int) -> tuple[list[Annotated], list[str]]:
    """The notes that every setting can use, and what must be said about the choice."""
    kept = sorted(filter(_gold, notes), key=lambda note: note.document.id)
    if not kept:
        raise DoublereadError(
            "The ablation needs a layer of highlights with document-level tags to score against, "
            "such as the complete form of the i2b2 files."
        )
    fine = any(note.labelled for note in notes)
    kept = [note for note in kept if note.labelled or not fine]
    if not 2 <= folds <= (patients := len(set(_groups(kept)))):
        raise DoublereadError(
            f"There cannot be {folds} folds. It takes at least 2, and a patient for each; the "
            f"notes with {'both kinds of label' if fine else 'tags'} are of {patients:,}, where "
            "patients with an identical note count as one."
        )
    notices = [] if fine else ["GOLDNEG and RUN2 need fine-grained labels, and are left out."]
    if left_out := len(notes) - len(kept):
        lacking = "tags or fine-grained labels" if fine else "tags"
        notices.append(f"Notes without {lacking} are left out of every setting ({left_out:,}).")
    if nameless := sum(not patient_of(note.document.fields) for note in kept):
        notices.append(
            f"Notes without the field “patient” count as a patient each ({nameless:,}). If some "
            "are of one patient, the scores are too high."
        )
    return kept, notices


def ablate(
    notes: Sequence[Annotated],
    lexicons: Sequence[Lexicon],
    settings: Settings,
    *,
    features: str,
    folds: int = FOLDS,
    seed: int = 0,
    progress: Callable[[str, float], None] = lambda step, done: None,
) -> Ablation:
    """Each note is tagged by models that saw none of its patient's notes."""
    notes, notices = usable(notes, folds)
    regimes = REGIMES if notes[0].labelled else FROM_HIGHLIGHTS
    ids = [note.document.id for note in notes]
    fold_of = dict(zip(ids, deal(_groups(notes), folds, seed), strict=True))
    widest, by_rules = widest_extractor(lexicons), Extractor(lexicons, settings)
    lessons, first_share = {}, 0.15
    tagged: dict[str, dict[str, frozenset[Tag]]] = {name: {} for name in (RULES, *regimes)}
    for done, note in enumerate(notes):
        if not done % 25:
            progress("Finding the candidates", first_share * done / len(notes))
        lesson = lessons[note.document.id] = lesson_of(note, widest)
        tagged[RULES][note.document.id] = by_rules.extract(lesson.note).tags
    on_rules: dict[str, set[str]] = {}
    tasks = [(fold, regime) for fold in range(folds) for regime in regimes]
    for done, (fold, regime) in enumerate(tasks):
        share = first_share + (1 - first_share) * done / len(tasks)
        progress(f"Fold {fold + 1} of {folds}: {regime}", share)
        model = teach((lessons[name] for name in ids if fold_of[name] != fold), regime, features)
        extractor = Extractor(lexicons, settings, model)
        for name in (name for name in ids if fold_of[name] == fold):
            extraction = extractor.extract(lessons[name].note)
            tagged[regime][name] = extraction.tags
            for part in extraction.on_rules:
                on_rules.setdefault(part, set()).add(regime)
    gold = {note.document.id: _gold(note) for note in notes}
    scores = {name: score(gold, tags) for name, tags in tagged.items()}
    units = groups_of(patient_of(note.document.fields) for note in notes)
    patients = dict(zip(ids, map(str, units), strict=True))
    return Ablation(scores, patients, folds, [*notices, *_stand_ins(on_rules)])


def _groups(notes: Sequence[Annotated]) -> Groups:
    return groups_to_split([note.document for note in notes])


def _stand_ins(on_rules: Mapping[str, set[str]]) -> list[str]:
    parts = [
        f"{part} ({', '.join(name for name in REGIMES if name in regimes)})"
        for part, regimes in sorted(on_rules.items())
    ]
    notice = f"Some folds lacked examples of both answers, so rules decided: {'; '.join(parts)}."
    return [notice] if parts else []


def as_data(result: Ablation) -> dict[str, Any]:
    def plain(scores: Scores) -> dict[str, Any]:
        factors = [[*row, *astuple(counts)] for row, counts in scores.factors.items()]
        return {"notes": {k: astuple(v) for k, v in scores.notes.items()}, "factors": factors}

    about = {"patients": result.patients, "folds": result.folds, "notices": result.notices}
    return {"scores": {name: plain(scores) for name, scores in result.scores.items()}, **about}


def from_data(data: Mapping[str, Any]) -> Ablation:
    def restored(notes: Mapping[str, Sequence[int]], factors: Sequence[Any]) -> Scores:
        rows = {(element, value): Counts(*counts) for element, value, *counts in factors}
        return Scores({name: Counts(*counts) for name, counts in notes.items()}, rows, {}, ())

    scores = {name: restored(**plain) for name, plain in data["scores"].items()}
    return Ablation(scores, data["patients"], data["folds"], data["notices"])


def _gold(annotated: Annotated) -> frozenset[Tag]:
    return tags_in((annotated.highlights or Reading()).labels)
