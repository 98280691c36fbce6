"""Synthetic notes. Ana marks drugs and symptoms; Ben skips every "cough" and most "rash"."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from doubleread import Project
from doubleread.experiment.execution import Workers
from doubleread.experiment.settings import make_settings
from doubleread.workflows.experiment import launcher
from doubleread.workflows.jobs import runner

CONCEPTS = dict.fromkeys(["aspirin", "heparin", "insulin"], "DRUG")
CONCEPTS |= dict.fromkeys(["fever", "cough", "rash", "chest pain"], "SYMPTOM")
FILLER = ["with", "and", "then", "took", "had", "no", "daily", "chest"]


def coded(shared=24, own=30, seed=0):
    """Ana's and Ben's documents, each as {id: (text, spans)}."""
    random = np.random.default_rng(seed)
    ana, ben = {}, {}
    for i in range(shared + 2 * own):
        text, spans = f"note {i}", []
        for word in random.choice([*CONCEPTS, *FILLER, *FILLER], 14).tolist():
            if word in CONCEPTS:
                spans.append([len(text) + 1, len(text) + 1 + len(word), CONCEPTS[word]])
            text += f" {word}"
        skipped = {"cough", "rash"} if random.random() < 0.6 else {"cough"}
        if i < shared + own:
            ana[f"d{i:03}"] = (text, spans)
        if not shared <= i < shared + own:
            ben[f"d{i:03}"] = (text, [s for s in spans if text[s[0] : s[1]] not in skipped])
    return ana, ben


def project_of_notes(path, patient=None, **sizes):
    """`patient` gives the field of that name from a document's number."""
    project = Project.create(path)
    for coder, documents in zip(("ana", "ben"), coded(**sizes), strict=True):
        records = ({"id": k, "text": text, "label": s} for k, (text, s) in documents.items())
        if patient:
            records = (record | {"patient": patient(int(record["id"][1:]))} for record in records)
        source = path.with_name(f"{path.stem}-{coder}.jsonl")
        source.write_text("".join(json.dumps(record) + "\n" for record in records))
        project.import_files(source, coder=coder)
    return project


def cancelled_when(project, is_time, **given):
    """Runs with one worker, and is cancelled at the first report of progress where `is_time()`."""
    settings = make_settings(part_of_speech="none", **given)
    start = launcher.new_run(project.path, ("ana", "ben"), settings)

    def stop(step, done):
        if is_time():
            runner.cancel(project.path, start.run)

    with pytest.raises(runner.CancelledError):
        launcher.run_here(project.path, start, Workers(jobs=1), stop)


def refits_stored(project):
    with closing(sqlite3.connect(project.path, timeout=60)) as db:
        return db.execute("SELECT count(*) / 4 FROM trial WHERE series = 'swap'").fetchone()[0]
