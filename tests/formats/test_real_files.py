"""Other people's files, against counts and values that were found without Doubleread."""

import csv
import json

import pytest

from doubleread import DoublereadError
from doubleread.workflows.imports import importer
from tests.formats.helpers import NO_PROJECT, annotation, region, said, task

FORMATS = ("brat", "labelstudio-json", "labelstudio-json-min", "doccano", "prodigy", "span-table")
REFUSED = {
    # A trimmed fixture, whose results have neither start nor end.
    "labelstudio-json/smart-on-fhir__chart-review/labelstudio-export.json": "lacks an offset",
    # These two hold neither texts nor, in turn, concepts and document ids.
    "span-table/lfurrer__bconv/tutorial-example.csv": "no header row",
    "span-table/PDBeurope__ner_for_protein_structures/PMC4784909.csv": "no column “document”",
}


@pytest.mark.parametrize("kind", FORMATS)
def test_samples_give_their_documents_coders_and_spans(shared, kind):
    samples = shared / "formats" / "samples"
    with (samples / "MANIFEST.tsv").open(encoding="utf-8") as manifest:
        rows = [row for row in csv.DictReader(manifest, delimiter="\t") if row["format"] == kind]
    assert rows
    for row in rows:
        if row["path"] in REFUSED:
            with pytest.raises(DoublereadError, match=REFUSED[row["path"]]):
                importer.plan_paths(NO_PROJECT, [samples / row["path"]])
            continue
        plan = importer.plan_paths(NO_PROJECT, [samples / row["path"]])
        counts = plan.documents, len(plan.layers), sum(layer.spans for layer in plan.layers)
        assert counts == tuple(int(row[k]) for k in ("documents", "coders", "spans")), row["path"]


def test_the_prodigy_round_gives_the_published_counts_and_kappa(project, neurotrialner):
    table = project.import_files(neurotrialner / "prodigy")
    counts = table[["layer", "documents", "spans"]].to_numpy().tolist()
    assert counts == [["bvi", 202, 1735], ["sed", 192, 1885]]
    assert project.agreement().iloc[0]["kappa"] == pytest.approx(0.714798, abs=5e-7)
    # sed accepted 192 texts, all of them among the 202 that bvi accepted.
    assert "rejected and another accepted (10)" in "\n".join(table.attrs["notices"])
    assert importer.plan_paths(project.path, [neurotrialner / "prodigy"]).changes_nothing


def records(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def test_brat_with_crlf_beside_label_studio_gives_the_original_kappa(
    project, neurotrialner, tmp_path
):
    (tmp_path / "bvi").mkdir()
    for record in records(neurotrialner / "full" / "bvi.jsonl"):
        text = record["text"].replace(". ", ".\n")
        entries = []
        for i, (start, end, concept) in enumerate(record["label"]):
            first, last = (at + text.count("\n", 0, at) for at in (start, end))
            entries.append(f"T{i}\t{concept} {first} {last}\t{record['text'][start:end]}\r\n")
        stem = tmp_path / "bvi" / record["id"]
        stem.with_suffix(".txt").write_bytes(text.replace("\n", "\r\n").encode())
        stem.with_suffix(".ann").write_bytes("".join(entries).encode())
    tasks = [
        task(
            i,
            record["text"],
            annotation(4, *(region(s, e, record["text"][s:e], c) for s, e, c in record["label"])),
        )
        for i, record in enumerate(reversed(records(neurotrialner / "full" / "sed.jsonl")))
    ]
    (tmp_path / "sed.json").write_text(json.dumps(tasks))

    plan = importer.plan_paths(project.path, [tmp_path / "sed.json", tmp_path / "bvi"])
    importer.apply_import(project.path, plan)

    assert plan.documents == 1093
    assert all(document.id.startswith("NCT") for document in plan.new_documents)
    assert "spans were moved" in said(plan)
    assert project.agreement().iloc[0]["kappa"] == pytest.approx(0.724387, abs=5e-7)
