"""Makes the kept project of the current schema, from synthetic notes, and records what it holds.

python -m tests.faults.make_sample

Run it once for each new version of the schema. A released version's files are never made again.
"""

import json
import tempfile
from contextlib import chdir
from pathlib import Path

from doubleread import Project
from doubleread.project.labelling import Labelling
from doubleread.store import schema
from tests.faults.parts import ask, write_notes

FOLDER = Path(__file__).parent
RICH = {
    "id": "rich",
    "text": "Synthetic: 🩺 left knee and hip pain,\r\nno fièvre.",
    "ward": "east",
    "label": [
        {"fragments": [[13, 22], [31, 35]], "label": "SIGN", "note": "which joint?"},
        {"start": 41, "end": 47, "label": "SIGN", "attributes": {"negated": "yes"}},
    ],
}


def what_it_holds(project, scratch):
    """Through the public names, which every later version keeps."""
    labelling = Labelling(project.path)
    tables = {
        "layers": project.info(),
        "imports": project.imports(),
        "agreement": project.agreement()[["concept", "kappa"]],
        "disputes": project.disputes(),
        "decisions": project.review.history(),
        "runs": project.runs.list(),
        "scores": project.runs.scores(1),
        "further series": project.runs.scores(2).query("level == 'micro'")[["series", "f1"]],
        "verdicts": project.runs.verdicts(2).drop(columns=["no_verdict_because", "sentence"]),
        "predictions": project.runs.predictions(2, "n0001"),
        "candidates": labelling.candidates(),
        "judgements": labelling.history(),
    }
    held = {name: json.loads(table.to_json(orient="records")) for name, table in tables.items()}
    for layer in ("ana", "ben", "adjudicated"):
        project.export(out := scratch / f"{layer}.out", layer=layer, format="jsonl")
        held[layer] = list(map(json.loads, out.read_bytes().splitlines()))
    return held


def build(path):
    project = Project.create(path)
    project.import_files(*write_notes(Path(), 20), batch="first")
    for record in (RICH | {"label": RICH["label"][:1]}, RICH):  # the second supersedes the first
        Path("ana.jsonl").write_text(json.dumps(record))
        project.import_files("ana.jsonl")
    ids, review = list(project.disputes().id), project.review
    review.decide(ids[0], reviewer="reviewer 1", take="ana", comment="A rash is a sign.")
    review.decide(ids[1], reviewer="reviewer 1")
    review.decide(ids[2], reviewer="reviewer 2", take="ana")
    review.undo(reviewer="reviewer 2")
    review.flag(ids[3], reviewer="reviewer 2")
    review.add_span("n0000", (0, 4, "SIGN"), reviewer="reviewer 2")
    review.merge("union", reviewer="reviewer 1", document="n0004")
    project.sweep(lambdas=[0, 50, 100], repeats=2, refits=0, part_of_speech="none", l2=1.0)
    further = {"combinations": True, "learning_curve": True, "self_consistency": True}
    project.sweep(learners="hmsvm", lambdas=[0, 100], refits=19, part_of_speech="none", **further)
    labelling = Labelling(path)
    labelling.build_lexicons("ben", concepts="DRUG")
    labelling.assign(["labeller 1", "labeller 2"], documents=["n0000"], time=False)
    labelling.label([1, 2], "positive", coder="labeller 1")
    labelling.label(1, "negative", coder="labeller 2")
    return project


def main():
    kept = FOLDER / f"version-{len(schema.MIGRATIONS)}.doubleread"
    # Relative names keep this computer's paths out of the record of imports.
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        project = build(Path("sample.doubleread"))
        held = what_it_holds(project, Path(scratch))
        ask(project.path, "VACUUM")
        kept.write_bytes(project.path.read_bytes())
    lines = (
        f'"{name}": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]" for name, rows in held.items()
    )
    kept.with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
