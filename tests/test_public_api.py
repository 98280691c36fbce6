"""What programs may rely on. A line of public_api.txt may be added to, but never taken away."""

import inspect
import json
import tempfile
from itertools import groupby
from pathlib import Path

import typer
from typer.testing import CliRunner

import doubleread
from doubleread import Project
from doubleread.cli import application
from doubleread.workflows.project.exports import format_titles
from tests.faults.make_sample import risk_project

ROOT = Path(__file__).parents[1]
# What follows a command's name where it is asked for JSON, if that is not the project alone.
ARGUMENTS = {
    "import": ["{project}", "{demo}", "--dry-run"],
    "agreement": ["{project}", "--all-measures"],
    "scorecard": ["{project}", "--coder", "coder-A", "--against", "coder-B"],
    "stand-in": ["{project}", "--candidate", "coder-A snapped"],
    "next": ["{project}", "--coder", "coder-A", "--random", "1"],
    "feedback": ["{project}", "--coder", "coder-A"],
    "merge": ["{project}", "union", "--reviewer", "Kim", "--dry-run"],
    "guideline answer": ["{project}", "{question}", "yes", "--reviewer", "Kim", "--text", "All."],
    "guideline apply": ["{project}", "2", "--reviewer", "Kim", "--dry-run"],
    "sweep": ["{project}", "--lambdas", "0,100", "--repeats", "1", "--refits", "19"],
    "train": ["{project}", "--layer", "coder-A", "--out", "{tagger}", "--language", "other"],
    "tag": ["{tagger}", "{project}", "--out", "{tagger}.jsonl"],
    "lexicon precision": ["{project}", "coder-A"],
    "lexicon snap": ["{project}", "coder-A"],
    "risk extract": ["{risk}"],
    "risk train": ["{risk}"],
    "risk score": ["{system}", "{system}"],
    "risk ablate": ["{risk}", "--folds", "2"],
}
ARGUMENTS["sweep"] += ["--part-of-speech", "none", "--combinations", "--learning-curve"]
ONLY_SOME_SPANS = {"attributes", "note"}
USERS_NAMES = {"coder-A", "coder-B", "Kim", "Lee", "batch"}


def commands(group=None, before=""):
    for name, command in (group or typer.main.get_command(application())).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield before + name, command


def owners(project):
    parts = project.review, project.guideline, project.rounds, project.runs, project.labelling
    return project, *parts, project.risk


def methods(owner):
    return {name: getattr(owner, name) for name in dir(owner) if not name.startswith("_")}


def tables(project):
    yield "import_files", project.import_files(ROOT / "data" / "mammography")
    project.select({"batch": "week 1"})
    yield "runs.scores", project.sweep(lambdas=[0, 100], refits=0, part_of_speech="none")
    yield "runs.verdicts", project.runs.verdicts(1)
    yield "runs.changes", project.runs.changes(1)
    yield "runs.predictions", project.runs.predictions(1, "report-001")
    yield "runs.list", project.runs.list()
    for name in ("imports", "info", "agreement", "amounts", "measures", "disputes"):
        yield name, getattr(project, name)()
    yield from ((f"diagnose {name}", table) for name, table in project.diagnose().items())
    card = project.scorecard("coder-A", against="coder-B")
    yield from ((f"scorecard {name}", table) for name, table in card.items())
    yield from ((f"rounds.history {name}", t) for name, t in project.rounds.history().items())
    given = project.rounds.feedback("coder-A")
    yield from ((f"rounds.feedback {name}", table) for name, table in given.items())
    yield "rounds.next", project.rounds.next("coder-A", random=1, dry_run=True)
    yield "rounds.batches", project.rounds.batches()
    yield "review.merge", project.review.merge("union", reviewer="Kim", dry_run=True)
    project.review.decide(project.disputes().id[0], reviewer="Kim", take="coder-A")
    for name in ("history", "suggestions", "suspects"):
        yield f"review.{name}", getattr(project.review, name)()
    question = project.guideline.questions().id[0]
    yield "guideline.answer", project.guideline.answer(question, "yes", reviewer="Kim")
    for name in ("questions", "rules", "versions", "breaches"):
        yield f"guideline.{name}", getattr(project.guideline, name)()
    tagger = project.path.with_name("a.tagger")
    yield "train", project.train(tagger, layer="coder-A", language="other")
    yield "tag", project.tag(tagger)
    labelling = project.labelling
    labelling.build_lexicons("coder-A", concepts="BIR")
    for name in ("term_precision", "snap"):
        yield f"labelling.{name}", getattr(labelling, name)("coder-A")
    yield "stand_in", project.stand_in("coder-A snapped")
    labelling.assign(["Kim", "Lee"])
    for name in ("candidates", "history", "progress", "agreement", "changes"):
        yield f"labelling.{name}", getattr(labelling, name)()
    out = project.path.with_name("system")
    yield "risk.extract", project.risk.extract({"1-1": "She has diabetes."}, out=out)
    yield "risk.score", project.risk.score(out, out)
    yield (
        "risk.ablate",
        risk_project(project.path.with_name("risk.doubleread")).risk.ablate(folds=2),
    )


def objects(value, names, path):
    """Each object's path and keys. A key that is a name from the data is written NAME."""
    if isinstance(value, list):
        for item in value:
            yield from objects(item, names, path)
    elif isinstance(value, dict):
        for key in value.keys() - ONLY_SOME_SPANS:
            yield path, (shown := "NAME" if key in names else key)
            yield from objects(value[key], names, f"{path} > {shown}")


def json_keys(project):
    places = {"project": project.path, "demo": ROOT / "data" / "mammography"}
    places["system"] = project.path.with_name("system")
    places["tagger"] = project.path.with_name("a.tagger")
    places["risk"] = project.path.with_name("risk.doubleread")
    places["question"] = project.guideline.questions().id[0]
    layers, first = project.info(), {}
    names = {*USERS_NAMES, *layers.layer, *layers.attrs["concepts"]}
    for name, command in commands():
        if any("--json" in option.opts for option in command.params):
            given = [part.format(**places) for part in ARGUMENTS.get(name, ["{project}"])]
            done = CliRunner().invoke(application(), [*name.split(), *given, "--json"])
            assert done.exit_code == 0, (name, done.exception)
            keyed = sorted(set(objects(json.loads(done.stdout), names, name)))
            for path, own in groupby(keyed, key=lambda pair: pair[0]):
                keys = " ".join(key for _, key in own)
                if keys != "NAME":
                    earlier = first.setdefault(keys, path)
                    yield path, keys if earlier == path else f"as {earlier}"


def surface():
    yield from (f"name {name}" for name in doubleread.__all__)
    yield from (f"format {name}" for name in format_titles())
    for name, command in commands():
        options = ("/".join([option.opts[0], *option.secondary_opts]) for option in command.params)
        yield f"command {name}: {' '.join(options)}"
    with tempfile.TemporaryDirectory() as folder:
        project = Project.create(Path(folder, "demo.doubleread"))
        for owner in owners(project):
            for name, member in methods(owner).items():
                if callable(member):
                    signature = inspect.signature(member)
                    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
                    yield f"method {type(owner).__name__}.{name}{inspect.Signature(bare)}"
        for name, table in tables(project):
            yield f"table {name}: {' '.join(table.columns)}; attrs: {' '.join(table.attrs)}".strip()
        yield f"keys review.progress: {' '.join(project.review.progress())}"
        yield from (f"json {path}: {keys}" for path, keys in json_keys(project))


def test_the_public_surface_is_the_pinned_one():
    assert list(surface()) == (ROOT / "tests" / "public_api.txt").read_text("utf-8").splitlines()
