"""Synthetic notes, a project's whole contents, and disks that really fail."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

CONCEPTS = {"aspirin": "DRUG", "heparin": "DRUG", "fever": "SIGN", "rash": "SIGN"}
_DIFFER_BY_CHANCE = {"at", "token"}


def write_notes(folder, count=30, first=0):
    """Ana marks all four words of each note; Ben misses "rash". So each note has one dispute."""
    records = {"ana": [], "ben": []}
    for i in range(first, first + count):
        words = [*CONCEPTS, *["and", "then", "took", "had", "no"] * 3]
        text = " ".join([f"Note {i}:", *random.Random(i).sample(words, len(words))])
        for coder, missed in (("ana", None), ("ben", "rash")):
            marked = (word for word in CONCEPTS if word != missed)
            spans = [[text.index(w), text.index(w) + len(w), CONCEPTS[w]] for w in marked]
            records[coder].append(json.dumps({"id": f"n{i:04}", "text": text, "label": spans}))
    folder.mkdir(parents=True, exist_ok=True)
    for coder, lines in records.items():
        (folder / f"{coder}.jsonl").write_text("\n".join(lines))
    return [folder / f"{coder}.jsonl" for coder in records]


def fill(project, count=30):
    folder = project.path.with_suffix(".sources")
    project.import_files(*write_notes(folder, count))
    shutil.rmtree(folder)
    return project


def ask(path, query):
    with closing(sqlite3.connect(path, timeout=60)) as db, db:
        return db.execute(query).fetchall()


def contents(path):
    """Every row of every table, and the schema, read without the product's help."""
    with closing(sqlite3.connect(path)) as db:
        tables = {"schema": db.execute("SELECT * FROM pragma_user_version").fetchall()}
        for kind, name, sql in db.execute("SELECT type, name, sql FROM sqlite_master").fetchall():
            tables["schema"].append(sql)
            if kind == "table":
                columns = [row[1] for row in db.execute(f'PRAGMA table_info("{name}")')]
                kept = ", ".join(
                    f'"{column}"' for column in columns if column not in _DIFFER_BY_CHANCE
                )
                tables[name] = sorted(map(repr, db.execute(f'SELECT {kept} FROM "{name}"')))
    return tables


def files_in(folder):
    return {file.name: file.is_file() and file.read_bytes() for file in folder.iterdir()}


def overwrite_page(path, table):
    """As a failing disk would: one page in the middle, with the file's start intact."""
    ((size,),) = ask(path, "PRAGMA page_size")
    ((page,),) = ask(path, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def _another_database(path):
    path.unlink()
    ask(path, "CREATE TABLE theirs (x)")


# How to spoil a project, and what must then be said of it.
SPOILED = {
    "cut short": (lambda path: os.truncate(path, path.stat().st_size // 2), "is damaged"),
    "bad page": (lambda path: overwrite_page(path, "checkpoint"), "is damaged"),
    "text": (lambda path: path.write_text("my notes " * 100), "is not a Doubleread project"),
    "foreign": (_another_database, "is not a Doubleread project"),
    "newer": (lambda path: ask(path, "PRAGMA user_version = 999"), "was written by a newer"),
}


@contextmanager
def read_only(folder):
    """Gives the start of a command for which the folder is read-only, even if root runs it."""
    if os.name != "posix":
        pytest.skip("It needs POSIX permissions.")
    rights = "-dac_override,-dac_read_search"
    prefix = ["setpriv", f"--bounding-set={rights}", f"--inh-caps={rights}"] * (os.geteuid() == 0)
    folder.chmod(0o555)
    try:
        assert _succeeds(*prefix, "ls", folder)
        assert not _succeeds(*prefix, "touch", folder / "proof")
        yield prefix
    finally:
        folder.chmod(0o755)


class SmallDisk:
    """A real file system of 2 MB at `folder`, seen only by commands that begin with `prefix`."""

    def __init__(self, folder, holder):
        self.folder = folder
        self.prefix = ["nsenter", f"--target={holder.pid}", "--mount"]
        self.from_outside = Path(f"/proc/{holder.pid}/root{folder}")

    def fill(self, leaving=0):
        free = shutil.disk_usage(self.from_outside).free
        with (self.from_outside / "ballast").open("ab") as ballast:
            ballast.write(bytes(free - leaving))

    def free(self):
        (self.from_outside / "ballast").unlink()


@contextmanager
def small_disk(folder):
    folder.mkdir(exist_ok=True)
    mount = ["unshare", "--mount", "sh", "-c"]
    script = 'mount -t tmpfs -o size=2m small "$0" && echo mounted && exec cat'
    if not shutil.which("unshare") or not _succeeds(*mount, script, folder):
        pytest.skip("A small disk can be mounted only by root, on Linux.")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*mount, script, folder], **pipes) as holder:
        assert holder.stdout.readline() == b"mounted\n"
        yield SmallDisk(folder, holder)


def _succeeds(*command):
    return subprocess.run(command, input=b"", capture_output=True, check=False).returncode == 0
