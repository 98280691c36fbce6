"""Small synthetic notes that a tagger can learn, but not without mistakes."""

import json
import random
import re
from dataclasses import asdict

from typer.testing import CliRunner

from doubleread import Project
from doubleread.cli import application
from doubleread.store import connection
from doubleread.store import tagger as stored_taggers
from doubleread.workflows.jobs import runner
from doubleread.workflows.tagger import project_tagger

DRUGS = ["aspirin", "insulin glargine", "warfarin", "metformin"]
SIGNS = ["fever", "dry cough", "chest pain", "rash"]
NEW = "😀 She takes warfarin daily.\r\nReports chest pain today."
IN_NEW = [(12, 20, "Drug"), (37, 47, "Sign")]


def notes(count=30):
    """Two for each patient. The coder overlooks one span in seven."""
    dice = random.Random(0)
    for i in range(count):
        drug, sign = dice.choice(DRUGS), dice.choice(SIGNS)
        text = f"Visit {i}. She takes {drug} daily. Reports {sign} today."
        spans = [
            [*re.search(words, text).span(), concept]
            for words, concept in ((drug, "Drug"), (sign, "Sign"))
            if dice.random() > 1 / 7
        ]
        yield {"id": f"n{i:02}", "text": text, "label": spans, "patient": f"p{i // 2}"}


def project_with(path, records, coder="ana"):
    (file := path.with_name(f"{coder}.jsonl")).write_text("\n".join(map(json.dumps, records)))
    project = Project(path) if path.exists() else Project.create(path)
    project.import_files(file, keep_unsure=True)
    return project


def run(*arguments):
    """The command, in this process. A refusal is raised."""
    words = list(map(str, arguments))
    return CliRunner().invoke(application(words[0]), words, catch_exceptions=False)


def train_for_the_app(project, recipe):
    """As the button does, but in this process."""
    with connection.writing(project.path) as db:
        job = stored_taggers.add(
            db, asdict(recipe), project_tagger.readings_stamp(db, recipe.layer)
        )
    with runner.attempting(project.path, job, 0) as attempt:
        project_tagger.work(attempt)
    return job
