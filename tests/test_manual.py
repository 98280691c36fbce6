"""The manual names all that is public, its links lead somewhere, and its examples run."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from doubleread import Project
from doubleread.cli import application
from doubleread.workflows.project.exports import format_titles
from tests.test_public_api import commands, methods, owners

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]}
DOCS = {name: path.read_text("utf-8") for name, path in PAGES.items()}
# These need a server, a cluster or the i2b2 archives, and run in the tests that make those.
ELSEWHERE = re.compile(r"^app|--scheduler|RiskFactors|i2b2\.doubleread")
EXAMPLES = {
    page: lines
    for page, text in DOCS.items()
    if (
        lines := [
            line
            for line in re.findall(r"^doubleread (.*)", text.replace("\\\n", ""), re.M)
            if not ELSEWHERE.search(line)
        ]
    )
}


def test_the_manual_has_every_command_method_format_and_page(project):
    for name, _ in commands():
        assert f"`doubleread {name} " in DOCS["command-line.md"]
    for name in (name for owner in owners(project) for name in methods(owner)):
        assert f"`{name}" in DOCS["library.md"]
    for name in format_titles():
        assert f"`{name}`" in DOCS["exporting.md"]
    for page in DOCS.keys() - {"README.md"}:
        assert f"({PAGES[page].relative_to(ROOT).as_posix()})" in DOCS["README.md"]


@pytest.mark.parametrize("page", DOCS)
def test_links_lead_somewhere(page):
    folder = PAGES[page].parent
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", DOCS[page]):
        assert (folder / (target or page)).is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", DOCS[Path(target or page).name], re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data" / "mammography", tmp_path / "data" / "mammography")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_librarys_example_runs(checkout):
    (example,) = re.findall(r"```python\n(.*?)```", DOCS["library.md"], re.S)
    exec(example, {})
    assert (checkout / "gold.jsonl").exists()


@pytest.fixture
def study(checkout):
    """The files, layers and names that the manual's commands speak of."""
    text = "She has diabetes and takes aspirin. No hypertension."
    spans = {
        "ana": [[27, 34, "Drug"]],
        "ben/export": [[27, 34, "DRUG"], [8, 16, "DRUG"]],
        "trainee": [],
        "gpt-4": [[27, 34, "Drug"]],
        "highlights": [[4, 16, "DIABETES mention"]],
    }
    for name, label in spans.items():
        ids = ["practice-1", *(f"note-{i}" for i in range(12))]
        records = (
            {
                "id": i,
                "text": f"{text} {i}",
                "label": label,
                "batch": "practice" if i == ids[0] else "week 2",
                "answers": {"smoker": "never", "age": 60},
                "document_labels": ["Study type: cohort"],
            }
            for i in ids
        )
        (checkout / name).parent.mkdir(exist_ok=True)
        (checkout / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    (checkout / "notes").mkdir()
    for name in ("note.txt", "notes/1-01.txt"):
        (checkout / name).write_text(text)
    project = Project.create("study.doubleread")
    project.import_files("ana.jsonl", "ben", "trainee.jsonl")
    project.import_files("highlights.jsonl", reference=True)
    return project


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_commands_run(study, page):
    for line in EXAMPLES[page]:
        line = re.sub(r" /\S*/", " ", line)  # a server's paths, as names in the test's folder
        line = line.replace(" ID ", f" {study.disputes().id[0]} ")
        if " QUESTION " in line:
            line = line.replace("QUESTION", study.guideline.questions().id[0])
        done = CliRunner().invoke(application(), shlex.split(line, comments=True))
        assert done.exit_code == 0, (line, done.exception, done.output)
