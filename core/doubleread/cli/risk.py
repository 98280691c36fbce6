"""The commands that extract, train and score risk factors.

Each imports the extractor when it runs: compiling its patterns would slow every other command.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from doubleread.cli.arguments import Data, Json, group, notes_of, project_of
from doubleread.cli.choices import Encoding, Files
from doubleread.cli.output import note, print_grid, print_json, progress_bar, say, warn
from doubleread.errors import DoublereadError
from doubleread.report.risk import findings, scores
from doubleread.report.words import SYNTHETIC
from doubleread.wording import counted
from doubleread.workflows.project import overview
from doubleread.workflows.risk.scores import score_files

Preset = Annotated[
    str, typer.Option(help="run1, or run2, which drops glucose and the imprecise terms.")
]
Thresholds = Annotated[
    list[str] | None,
    typer.Option(metavar="'a1c>=6.5'", help="In place of the task's. May be repeated."),
]
Layers = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Of highlights or of fine-grained labels. May be repeated."),
]
Features = Annotated[
    str, typer.Option(help="paper: its own alone. rules: the rules' answers are features too.")
]


def extract(
    notes: Annotated[
        Files,
        typer.Argument(
            metavar="NOTES...", help="Text or i2b2 files, folders, archives; a project."
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write an i2b2 file for each note.")
    ] = None,
    preset: Preset = "run2",
    threshold: Thresholds = None,
    model: Annotated[Path | None, typer.Option(metavar="FILE", help="A trained model.")] = None,
    project: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Use this project's lexicons and model.")
    ] = None,
    rules: Annotated[bool, typer.Option("--rules", help="Leave the project's model out.")] = False,
    json: Json = False,
) -> None:
    """Find each note's risk factors, with a trained model or else by rules."""
    from doubleread.workflows.risk import extraction

    settings = extraction.settings_of(preset, threshold or ())
    if project:
        overview.open_project(project)
    documents, synthetic = notes_of(notes)
    project = project or next(filter(overview.is_project, notes.paths), None)
    trained = extraction.choose_model(project, model, rules)
    with progress_bar() as progress:
        batch = extraction.extract(documents, project, settings, trained, progress)
    notices = [*batch.notices, *(extraction.save(batch, out) if out else ())]
    note(*notices, findings.RESEARCH_ONLY)
    if json:
        records = [findings.note_record(*pair) for pair in batch.extracted]
        basis = {"trained": bool(trained), "notices": notices, "synthetic": synthetic}
        print_json({"notes": records, **basis})
    elif out:
        say(f"Wrote {counted(len(documents), 'note')} to {out}.")
    else:
        print_grid(findings.findings_grid(batch.extracted))


def train(
    data: Data,
    layer: Layers = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the model as JSON.")
    ] = None,
    features: Features = "rules",
    json: Json = False,
) -> None:
    """Train on highlights, on fine-grained labels, or on both. A project keeps the model."""
    from doubleread.risk.model import PRIVACY
    from doubleread.workflows.risk import models

    lasting = any(map(overview.is_project, data.paths))
    if not (lasting or out):
        raise DoublereadError("Without a project, the model needs a file. Give --out model.json.")
    with _labels_in(data, layer) as (path, layers), progress_bar() as progress:
        trained = models.train(path, layers, features, progress)
        if out:
            models.save(trained, out)
        if lasting:
            models.keep(path, trained)
    note(*trained.origin.notices)
    if out:
        note(PRIVACY)
    if json:
        print_json(trained.summary())
        return
    places = " and ".join(str(place) for place in (lasting and data.paths[0], out) if place)
    say(f"Saved {trained.origin} in {places}.")
    if on_rules := trained.model.on_rules():
        say(findings.for_lack_of_data(on_rules))


def score(
    gold: Annotated[Path, typer.Argument(help="A folder or archive of i2b2 files.")],
    system: Annotated[Path, typer.Argument(help="The same notes, as a system tagged them.")],
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", help="Only tags with this element or value. May be repeated."),
    ] = None,
    run: Annotated[
        str | None, typer.Option(metavar="NAME", help="If the system's file names hold several.")
    ] = None,
    json: Json = False,
    encoding: Encoding = None,
) -> None:
    """Score as the i2b2 2014 task did, and report the notes that either side lacks."""
    scored = score_files(gold, system, only or (), run, encoding)
    if scored.synthetic:
        warn(SYNTHETIC)
    note(*scored.notices, *scores.gaps(scored.scores))
    if json:
        print_json(scores.scores_record(scored.scores) | {"synthetic": scored.synthetic})
        return
    say(scores.scores_sentence(scored.scores))
    print_grid(scores.averages_grid(scored.scores))
    print_grid(scores.factors_grid(scored.scores))


def ablate(
    data: Data,
    layer: Layers = None,
    preset: Preset = "run2",
    threshold: Thresholds = None,
    features: Features = "paper",
    folds: Annotated[int, typer.Option(help="They share no patient.")] = 5,
    seed: Annotated[int, typer.Option(help="It deals the patients into folds.")] = 0,
    json: Json = False,
) -> None:
    """Cross-validate NONORM, NORM, GOLDNEG and RUN2, to learn what each kind of label is worth."""
    from doubleread.report.risk import ablation as worded
    from doubleread.workflows.risk import ablations

    with _labels_in(data, layer) as (path, layers), progress_bar() as progress:
        plan = ablations.Plan(layers, preset, threshold or (), features, folds, seed)
        result = ablations.run_here(path, plan, progress)
        synthetic = overview.overview(path).synthetic
    note(*worded.basis(result))
    if synthetic:
        note(worded.ONLY_SIMULATED)
    if json:
        settings = list(worded.setting_records(result))
        print_json({"settings": settings, **worded.about(result), "synthetic": synthetic})
        return
    say(worded.headline(result))
    print_grid(worded.settings_grid(result))
    last = list(result.scores)[-1]
    say(f"{last} by risk factor:")
    print_grid(scores.factors_grid(result.scores[last]))


@contextmanager
def _labels_in(data: Files, named: list[str] | None) -> Iterator[tuple[Path, list[str]]]:
    """Whoever names files means all of them, while a project may hold a test set too."""
    from doubleread.workflows.risk import training_layers

    with project_of(data) as path:
        everything = [] if path in data.paths else list(training_layers.teaching_layers(path))
        yield path, named or everything


risk = group(
    f"Find heart-disease risk factors in notes. {findings.RESEARCH_ONLY}",
    *(extract, train, score, ablate),
)
