"""What programs may rely on. A line of public_api.txt may be added to, but never taken away."""

import inspect
import tempfile
from pathlib import Path

import typer

import doubleread
from doubleread import Project
from doubleread.cli import application
from doubleread.formats.writing import writable_formats

ROOT = Path(__file__).parents[1]


def commands(group=None, before=""):
    for name, command in (group or typer.main.get_command(application())).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield before + name, command


def owners(project):
    return project, project.review, project.runs, project.labelling, project.risk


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
    yield "review.merge", project.review.merge("union", reviewer="Kim", dry_run=True)
    for name in ("history", "suggestions", "suspects"):
        yield f"review.{name}", getattr(project.review, name)()
    labelling = project.labelling
    labelling.build_lexicons("coder-A", concepts="BIR")
    for name in ("term_precision", "snap"):
        yield f"labelling.{name}", getattr(labelling, name)("coder-A")
    labelling.assign(["Kim", "Lee"])
    for name in ("candidates", "history", "progress", "agreement", "changes"):
        yield f"labelling.{name}", getattr(labelling, name)()
    out = project.path.with_name("system")
    yield "risk.extract", project.risk.extract({"1-1": "She has diabetes."}, out=out)
    yield "risk.score", project.risk.score(out, out)


def surface():
    yield from (f"name {name}" for name in doubleread.__all__)
    yield from (f"format {name}" for name in writable_formats())
    for name, command in commands():
        yield f"command {name}: {' '.join(option.opts[0] for option in command.params)}"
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


def test_the_public_surface_is_the_pinned_one():
    assert list(surface()) == (ROOT / "tests" / "public_api.txt").read_text("utf-8").splitlines()
