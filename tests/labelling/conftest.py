import json

import pytest

from doubleread.workflows.labelling.lexicons import marked_in

TEXT = "Mild fever, no cough. Took aspirin for the fever."
LEXICONS = """concept,role,term
SIGN,base,fever
SIGN,base,cough
SIGN,pre-modifier,mild
DRUG,base,aspirin
"""


@pytest.fixture
def lexicon_file(tmp_path):
    def write(content=LEXICONS):
        (tmp_path / "lexicons.csv").write_text(content, "utf-8")
        return tmp_path / "lexicons.csv"

    return write


@pytest.fixture
def labelling(project, jsonl, lexicon_file):
    """Four documents with four matches each. Ana marked “fever”; Ben also the drug."""
    fever, drug = [5, 10, "SIGN"], [27, 34, "DRUG"]
    project.import_files(
        jsonl("ana", {f"d{i}": (TEXT, [fever]) for i in range(1, 5)}),
        jsonl("ben", {f"d{i}": (TEXT, [fever, drug]) for i in range(1, 5)}),
    )
    project.labelling.add_lexicons(lexicon_file())
    return project.labelling


@pytest.fixture
def exported(project, tmp_path):
    """A layer as a user gets it: {document: {(words, concept): attributes}}."""

    def export(layer="labelled"):
        out = tmp_path / "out.jsonl"
        export.notices = project.export(out, layer=layer, format="jsonl")
        export.records = list(map(json.loads, out.read_text("utf-8").splitlines()))
        return {
            document.id: {
                (span.text_in(document.text), span.concept): [value for _, value in span.attributes]
                for span in spans
            }
            for document, spans in marked_in(project.path, layer)
        }

    return export
