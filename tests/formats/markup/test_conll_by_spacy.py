import pytest


def test_spacy_reads_our_conll(project, jsonl, tmp_path):
    converters = pytest.importorskip("spacy.training.converters")
    spans = [[0, 5, "SIGN"], [6, 15, "SIGN"], [22, 29, "DRUG"]]
    project.import_files(jsonl("ana", {"d": ("fever dry cough after aspirin", spans)}))
    project.export(tmp_path / "ana.conll", layer="ana", format="conll")
    # spaCy knows no comment lines, in which we keep the document's id.
    lines = (tmp_path / "ana.conll").read_text("utf-8").splitlines()
    written = "\n".join(line for line in lines if not line.startswith("# "))
    documents = converters.conll_ner_to_docs(written, n_sents=0, no_print=True)
    found = [(entity.text, entity.label_) for document in documents for entity in document.ents]
    assert found == [("fever", "SIGN"), ("dry cough", "SIGN"), ("aspirin", "DRUG")]
