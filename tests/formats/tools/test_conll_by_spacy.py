"""`spacy convert` reads our CoNLL exactly as it is written."""

import pytest

from doubleread.corpus.model import Document, Reading, Span
from doubleread.formats.registry import format_named

spacy = pytest.importorskip("spacy")


def marked(name, text, *quoted):
    spans = (Span(((text.index(q), text.index(q) + len(q)),), concept) for q, concept in quoted)
    return Document(name, text), Reading(tuple(sorted(spans)))


READINGS = [
    marked("007", "fever dry cough\nafter aspirin", ("fever", "SIGN"), ("dry cough", "SIGN")),
    marked("ward  4/100%20 é", "Stable"),
    marked("B-side", "\ufeff# left\n\nknee, 5mg", ("left\n\nknee", "Body part"), ("mg", "Unit")),
    marked("last", "-DOCSTART- -X- O O\u2028hip\x0c😀", ("hip", "Body_part")),
]


def test_spacy_gets_every_document_and_span_and_no_more(tmp_path):
    from spacy.cli.convert import convert
    from spacy.tokens import DocBin

    (content,) = format_named("conll").write("ana", READINGS).files.values()
    (tmp_path / "ana.conll").write_bytes(content)
    convert(tmp_path / "ana.conll", tmp_path, file_type="spacy", converter="conll")
    documents = list(DocBin().from_disk(tmp_path / "ana.spacy").get_docs(spacy.blank("xx").vocab))
    assert [[(span.text, span.label_) for span in document.ents] for document in documents] == [
        [("fever", "SIGN"), ("dry cough", "SIGN")],
        [],
        [("left knee", "Body_part-2"), ("mg", "Unit")],
        [("hip", "Body_part")],
    ]
    assert ["".join(token.text for token in document) for document in documents] == [
        "".join(document.text.split()) for document, _ in READINGS
    ]


@pytest.mark.parametrize("readings", [READINGS, [marked("n", "12 7", ("7", "Dose"))]])
def test_the_same_file_gives_us_the_ids_and_offsets_back(readings, raw):
    back = raw(dict(format_named("conll").write("ana", readings).files))
    assert [(r.document, r.text.split(), [s.fragments for s in r.spans]) for r in back] == [
        (document.id, document.text.split(), [span.fragments for span in reading.spans])
        for document, reading in readings
    ]
