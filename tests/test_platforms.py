"""What differs on other systems, as far as it can be shown on any."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from snowballstemmer.english_stemmer import EnglishStemmer

from doubleread import DoublereadError, Project
from doubleread.store import drafts
from doubleread.workflows.project import demos, workspace

ROOT = Path(__file__).parents[1]
# Typer asks os.name whether the shell has left the wildcards to it.
AS_ON_WINDOWS = """
import os, types, typer.core
from doubleread.cli import main
typer.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
main()
"""


@pytest.fixture
def opposed(jsonl):
    marks = {"ana": [0, 7, "LĘK"], "ben": [12, 17, "LĘK"]}
    return [jsonl(coder, {"d1": ("aspirin for fever", [span])}) for coder, span in marks.items()]


def test_wildcards_are_expanded_on_windows(opposed, tmp_path):
    arguments = ["agreement", "*.jsonl", "--coders", "ben", "ana", "--json"]
    printed = subprocess.check_output(
        [sys.executable, "-c", AS_ON_WINDOWS, *arguments], cwd=tmp_path
    )
    assert json.loads(printed)["coders"] == ["ben", "ana"]


@pytest.mark.parametrize("code_page", ["cp1252", "cp437"])
def test_a_code_page_loses_no_sign_and_no_letter(opposed, code_page):
    printed = subprocess.check_output(
        [sys.executable, "-m", "doubleread", "agreement", *opposed],
        env=os.environ | {"PYTHONIOENCODING": code_page},
        encoding=code_page,
    )
    assert "kappa = -0.250" in printed
    assert r"L\u0118K" in printed
    assert "?" not in printed


@pytest.mark.parametrize(
    ("built_for", "machine", "python", "refusal"),
    [
        ("win-arm64", "ARM64", (3, 13), "Use Python for x64"),
        ("win-amd64", "ARM64", (3, 13), None),
        ("macosx-10.15-universal2", "x86_64", (3, 14), "3.11, 3.12 or 3.13"),
        ("macosx-10.15-universal2", "x86_64", (3, 13), None),
        ("macosx-10.15-universal2", "arm64", (3, 15), None),
    ],
)
def test_an_install_that_cannot_work_is_refused_at_once(
    monkeypatch, built_for, machine, python, refusal
):
    monkeypatch.setattr("platform.machine", lambda: machine)
    (hook,) = WheelBuilder(str(ROOT)).get_build_hooks("unused").values()
    with monkeypatch.context() as patch:
        patch.setattr("sysconfig.get_platform", lambda: built_for)
        patch.setattr("sys.version_info", python)
        with pytest.raises(SystemExit, match=refusal) if refusal else nullcontext():
            hook.initialize("editable", {})


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14", "3.15"])
@pytest.mark.parametrize("system", ["linux x86_64", "win32 AMD64", "darwin arm64", "darwin x86_64"])
def test_every_system_has_one_pin_for_each_dependency(system, python):
    where = dict(zip(("sys_platform", "platform_machine"), system.split(), strict=True))

    def applying(lines):
        for requirement in map(Requirement, lines):
            marker = requirement.marker
            if not marker or marker.evaluate(where | {"python_version": python}):
                yield requirement

    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    pins = list(applying(line for line in lines if line[0].isalpha()))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for needed in applying(project["dependencies"]):
        ((pinned,),) = (pin.specifier for pin in pins if pin.name == needed.name)
        assert pinned.version in needed.specifier


def test_sqlite_is_called_as_python_3_15_demands(monkeypatch, tmp_path):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda database, **named: connect(database, **named))
    assert Project.create(tmp_path / "new.doubleread").check() == []


def test_without_crfsuite_its_engine_is_refused_before_a_run(monkeypatch, project, opposed):
    project.import_files(*opposed)
    monkeypatch.setitem(sys.modules, "pycrfsuite", None)
    with pytest.raises(DoublereadError, match="needs the package python-crfsuite"):
        project.sweep(engine="crfsuite")


def test_stems_are_the_same_without_the_compiled_stemmer():
    compiled = pytest.importorskip("Stemmer").Stemmer("english")
    words = sorted(set(re.findall(r"[a-z]+", (ROOT / "README.md").read_text("utf-8"))))
    assert EnglishStemmer().stemWords(words) == compiled.stemWords(words)


@pytest.fixture
def folder_modes(monkeypatch):
    """Of each hidden folder that is made from now on."""
    modes, mkdir = [], os.mkdir

    def watched(path, mode=0o777, **more):
        if Path(path).name.startswith("."):
            modes.append(mode)
        mkdir(path, mode, **more)

    monkeypatch.setattr(os, "mkdir", watched)
    return modes


@pytest.mark.parametrize(("system", "mode"), [("linux", 0o700), ("win32", 0o777)])
def test_drafts_are_private_except_where_the_file_would_stay_so(
    monkeypatch, project, opposed, tmp_path, folder_modes, system, mode
):
    """On Windows, Python turns the mode 0o700 into an ACL that a moved file keeps."""
    monkeypatch.setattr(drafts, "sys", SimpleNamespace(platform=system))
    project.import_files(*opposed)
    project.backup(tmp_path / "copy.doubleread")
    project.export(tmp_path / "brat", layer="ana", format="brat")
    project.report(tmp_path / "report.html")
    demos.make(demos.DEMO, tmp_path / "demo.doubleread")
    assert folder_modes == [mode] * 4
    assert not list(tmp_path.glob(".*"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes.")
@pytest.mark.parametrize(
    ("named", "there_already", "mode"),
    [(False, False, 0o700), (False, True, 0o700), (True, False, 0o700), (True, True, 0o775)],
)
def test_the_workspace_is_closed_to_other_accounts(
    monkeypatch, tmp_path, named, there_already, mode
):
    folder = tmp_path / "Doubleread"
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv(workspace.FOLDER_VARIABLE, str(folder) if named else "")
    if there_already:
        folder.mkdir()
        folder.chmod(0o775)
    assert workspace.folder() == folder
    assert folder.stat().st_mode & 0o777 == mode
