"""What programs may rely on. A line of public_api.txt may be added to, but never taken away."""

import inspect
import re
import shlex
import shutil
import tempfile
from pathlib import Path

import pytest
import typer

import doubleread
from doubleread import Project
from doubleread.cli import app
from doubleread.formats.writing import writable_formats

ROOT = Path(__file__).parents[1]
COMMANDS = typer.main.get_command(app).commands
DOCS = {
    path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}


def methods(owner):
    return {name: getattr(owner, name) for name in dir(owner) if not name.startswith("_")}


def surface():
    yield from (f"name {name}" for name in doubleread.__all__)
    yield from (f"format {name}" for name in writable_formats())
    for name, command in COMMANDS.items():
        yield f"command {name}: {' '.join(option.opts[0] for option in command.params)}"
    with tempfile.TemporaryDirectory() as folder:
        project = Project.create(Path(folder, "demo.doubleread"))
        for owner in (project, project.review):
            for name, member in methods(owner).items():
                if callable(member):
                    signature = inspect.signature(member)
                    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
                    yield f"method {type(owner).__name__}.{name}{inspect.Signature(bare)}"
        tables = {"import_files": project.import_files(ROOT / "data" / "mammography")}
        tables["scores"] = project.sweep(lambdas=[0, 100], refits=0, part_of_speech="none")
        tables |= {"verdicts": project.verdicts(1), "history": project.review.history()}
        tables["merge"] = project.review.merge("union", reviewer="Kim", dry_run=True)
        for name in ("imports", "info", "agreement", "amounts", "disputes", "runs"):
            tables[name] = getattr(project, name)()
    for name, table in tables.items():
        yield f"table {name}: {' '.join(table.columns)}; attrs: {' '.join(table.attrs)}".strip()


def test_the_public_surface_is_the_pinned_one():
    assert list(surface()) == (ROOT / "tests" / "public_api.txt").read_text("utf-8").splitlines()


def test_the_manual_has_every_command_method_and_format(project):
    for name in COMMANDS:
        assert f"`doubleread {name} " in DOCS["command-line.md"]
    for name in methods(project) | methods(project.review):
        assert f"`{name}" in DOCS["library.md"]
    for name in writable_formats():
        assert f"`{name}`" in DOCS["projects.md"]


@pytest.mark.parametrize("page", DOCS)
def test_links_lead_somewhere(page):
    folder = ROOT if page == "README.md" else ROOT / "docs"
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", DOCS[page]):
        assert (folder / (target or page)).is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", DOCS[Path(target or page).name], re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings
            ]


def test_the_examples_run(cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(r"```python\n(.*?)```", DOCS["library.md"], re.S)
    exec(example, {})
    assert (tmp_path / "gold.jsonl").exists()
    commands = re.findall(r"^doubleread (.*)", DOCS["README.md"], re.M)
    assert commands
    for command in commands:
        assert "coder-A" in cli(*shlex.split(command)).stdout
