"""Puts a project in the middle of its work, so that no page is timed while it is empty.

The decisions and judgements are simulated.
"""

import random

from doubleread import Project

DECISIONS, JUDGED, ASSIGNED_DOCUMENTS = 2_000, 5_000, 2_000
LABELLERS = ("benchmark", "simulated")


def add_decisions(project: Project, coders: list[str]) -> None:
    project.review.choose_coders(coders)
    ids = project.disputes().id[:DECISIONS]
    project.review.decide(ids, take=coders[0], reviewer="simulated")


def add_labelling(project: Project, layer: str) -> None:
    labelling, dice = project.labelling, random.Random(0)
    labelling.build_lexicons(layer, min_count=2)
    ids = project.disputes().document.unique()[:ASSIGNED_DOCUMENTS]
    labelling.assign(LABELLERS, documents=ids, highlights=layer, time=False)
    asked = labelling.candidates().query("status == 'waiting'").candidate[:JUDGED]
    for coder in LABELLERS:
        positive = {number for number in asked if number % 2 and dice.random() < 0.9}
        labelling.label(positive, "positive", coder=coder)
        labelling.label(set(asked) - positive, "invalid", coder=coder)


def add_run(project: Project, coders: list[str]) -> None:
    project.sweep(coders, lambdas=[0, 100], repeats=1, refits=0, part_of_speech="none")
