"""The commands of docs/reference/risk-factors.md, as they stand there, and their library."""

import json
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

from doubleread import DoublereadError
from doubleread.corpus.lexicons import Lexicon, Term
from doubleread.project.risk import Risk
from doubleread.workflows.labelling import lexicons
from doubleread.workflows.risk import models
from tools.risk.i2b2 import as_xml, write_archives

MANUAL = Path(__file__).parents[2] / "docs/reference/risk-factors.md"
NOTE = "She has diabetes. A1c today is 6.5%. No hypertension."
DIABETES = [f"DIABETES mention, {time} DCT" for time in ("after", "before", "during")]
DEFAULTS = ["FAMILY_HIST not present", "SMOKER unknown"]


@pytest.fixture(scope="module")
def archives(records, tmp_path_factory):
    write_archives(records, folder := tmp_path_factory.mktemp("i2b2"))
    return folder


def tags_in_file(path):
    tags = ElementTree.parse(path).getroot().find("TAGS")
    return {
        (element.tag, *sorted((k, v) for k, v in element.items() if k != "id")) for element in tags
    }


def test_the_manuals_commands_for_the_i2b2_corpus(archives, records, cli, monkeypatch):
    section = MANUAL.read_text(encoding="utf-8").split("## With the i2b2 corpus")[1]
    block = re.search(r"```sh\n(.*?)```", section, re.S)[1].replace("\\\n", " ")
    monkeypatch.chdir(archives)
    commands = [shlex.split(line)[1:] for line in block.splitlines()]
    assert [words[1] for words in commands[1:]] == ["train", "extract", "score"]
    *_, extracted, scored = (cli(*words) for words in commands)
    assert "used the model from the file model.json" in extracted.stderr
    # Counted again, with another parser and no part of our scorer.
    tested = [
        record for record in records if (int(record.document.fields["patient"]) - 101) % 3 == 2
    ]
    right = given = wanted = 0
    for record in tested:
        (gold := archives / "gold.xml").write_bytes(as_xml(record, complete=False))
        truth, predicted = tags_in_file(gold), tags_in_file(f"system/{record.document.id}.xml")
        right, given, wanted = (
            right + len(truth & predicted),
            given + len(predicted),
            wanted + len(truth),
        )
    f1 = 2 * right / (given + wanted)
    assert f"Micro F1 is {f1:.4f} on {len(tested)} notes." in scored.stdout
    assert f1 > 0.75  # a model that had learned nothing would be far below
    model = json.loads(Path("model.json").read_text())
    assert (model["documents"], model["synthetic"]) == (len(records) - len(tested), True)


def test_archives_train_without_a_project(archives, cli, tmp_path):
    out = tmp_path / "model.json"
    sets = sorted(archives.glob("training-*-Complete-*"))
    trained = cli("risk", "train", *sets, "--out", out, "--json")
    assert trained["layers"] == [f"training-RiskFactors-Complete-Set{n}" for n in (1, 2)]
    assert trained["setting"] == "NORM"


def test_the_gold_form_and_a_possible_test_set_are_not_trained_on(archives, project):
    project.import_files(archives / "testing-RiskFactors-Gold.tar.gz")
    with pytest.raises(DoublereadError, match="gold form has no highlights"):
        Risk(project.path).train()
    project.import_files(*archives.glob("*-Complete*"), reference=True)
    with pytest.raises(DoublereadError, match="Name the layers"):
        Risk(project.path).train()
    with pytest.raises(DoublereadError, match="No layer “train”"):
        Risk(project.path).train("train")


def test_text_files_by_rules_with_a_threshold(cli, tmp_path):
    (tmp_path / "visit.txt").write_bytes(NOTE.encode("utf-16"))
    (tmp_path / "failed export.txt").touch()
    extracted = cli("risk", "extract", tmp_path, "--threshold", "a1c>=6.5", "--json")
    _, note = extracted["notes"]
    assert extracted["notices"][1] == "Notes without any text: 1, such as “failed export”."
    assert note["tags"] == ["DIABETES A1C, during DCT", *DIABETES, *DEFAULTS]
    assert [rejection["quote"] for rejection in note["rejected"]] == ["hypertension"]
    assert not extracted["trained"]
    assert "rules made every decision" in extracted["notices"][0]


def test_a_projects_edited_lexicon_replaces_the_shipped_one(project, cli, tmp_path):
    lexicons.save(project.path, [Lexicon("DIABETES mention", (Term("sugar sickness"),))])
    table = Risk(project.path).extract({"a": NOTE, "b": "He has sugar sickness."})
    assert table.attrs["tags"] == {"a": DEFAULTS, "b": [*DIABETES, *DEFAULTS]}
    assert list(table.accepted) == [False, False, True]
    (note := tmp_path / "b.txt").write_text("He has sugar sickness.")
    extracted = cli("risk", "extract", note, "--project", project.path, "--json")
    assert extracted["notes"][0]["tags"] == [*DIABETES, *DEFAULTS]


def test_the_model_in_the_project_and_in_its_file_are_one(labelled, tmp_path):
    risk, file = Risk(labelled.path), tmp_path / "model.json"
    by_rules = risk.extract()
    assert risk.train(out=file)["setting"] == "RUN2"
    stored = risk.extract(out=tmp_path / "stored")
    assert not stored.equals(by_rules)
    assert "will do worse on new ones" in stored.attrs["notices"][-1]
    assert risk.extract(rules=True).equals(by_rules)
    models.forget(labelled.path)
    assert risk.extract(model=file, out=tmp_path / "file").equals(stored)
    assert risk.score(tmp_path / "stored", tmp_path / "file").attrs["micro"]["f1"] == pytest.approx(
        1
    )


def test_fine_grained_labels_alone_teach_what_no_rule_knows(project, jsonl):
    def note(word, label):
        text = f"Chart says {word} diabetes."
        place = {"start": len(text) - 9, "end": len(text) - 1, "label": "DIABETES mention"}
        return text, [place | {"attributes": {"label": label}}]

    answers = {"zorp": "invalid", "blick": "positive"}
    notes = {f"{word}{i}": note(word, answers[word]) for word in answers for i in range(8)}
    project.import_files(jsonl("labels", notes))
    risk, texts = Risk(project.path), {word: f"Now {word} diabetes." for word in answers}
    assert list(risk.extract(texts).accepted) == [True, True]
    risk.train()
    assert list(risk.extract(texts).accepted) == [False, True]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "run3"}, "no preset “run3”"),
        ({"thresholds": "a1c=7"}, "not a threshold"),
        ({"thresholds": "glucose>140"}, "Run 2 leaves glucose out"),
        ({"model": "absent.json"}, "cannot be read"),
        ({"model": MANUAL}, "not a risk-factor model"),
        ({"model": MANUAL, "rules": True}, "not for both"),
        ({"notes": None}, "There are no notes"),
    ],
)
def test_bad_options_are_refused(project, options, message):
    with pytest.raises(DoublereadError, match=message):
        Risk(project.path).extract(**{"notes": NOTE, **options})
