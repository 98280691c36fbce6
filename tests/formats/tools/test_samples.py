"""Files that the real tools wrote, against the counts in their manifest and other readers."""

import csv
import re

import cassis
import pytest

from doubleread import DoublereadError

FORMATS = [
    "conll",
    "gate-xml",
    "inception-project",
    "webanno-tsv",
    "uima-xmi",
    "uima-cas-json",
    "bioc-xml",
    "bioc-json",
    "pubtator",
    "mae-medtator",
    "ehost-knowtator",
    "i2b2-con",
    "i2b2-xml",
]
# By the end of the sample's path: our documents, coders and spans.
DIFFERENT = {
    # Two annotations are the source's markup, and no coder's.
    "beijing-opera.xml": (1, 3, 83),
    # The default set and a named one are two coders, and three annotations have no length.
    "testdoc1.xml": (1, 2, 4),
    # All 14 are the output of a tokeniser and a gazetteer.
    "testdocument1.xml": (1, 1, 0),
    # Six annotations have no length.
    "testStackedSubMultiTokenSpanWithFeatureValue/": (1, 1, 18),
    # One span is nothing but white space.
    "ehost_split_anno/": (1, 1, 4),
}
REFUSED = {
    # The coder's file is bare text, which must not pass for "found nothing".
    "project_3_6_1.zip": "admin.txt: .*bare text.*Export the project again",
    # Its offsets are made up.
    "everything-sentence.xml": "line 17: .*quoted as “annotation text”",
    # It has annotations but no text.
    "abbr.json": "text of document “21488974” is missing",
    # One span points at other words than it quotes.
    "proj2/": "doc1.txt.knowtator.xml, line 3: .*578-587",
}
# Curation and pre-annotation are not coders. Each has a test of its own below.
NO_CODERS = ("Baastrup.txtphi-pii_2.0.json", "11773052_v0.xml")


@pytest.fixture
def samples(shared):
    return shared / "formats" / "samples"


def listed(table, path):
    return next((value for ending, value in table.items() if path.endswith(ending)), None)


def span_count(layer):
    return sum(len(reading.spans) for reading in layer.values())


@pytest.mark.parametrize("name", FORMATS)
def test_samples_give_their_documents_coders_and_spans(name, samples, imported):
    with (samples / "MANIFEST.tsv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    rows = [row for row in rows if row["format"] == name and not row["path"].endswith(NO_CODERS)]
    assert rows
    for row in rows:
        path = samples / row["path"] / ("reference.tsv" if name == "webanno-tsv" else "")
        if message := listed(REFUSED, row["path"]):
            with pytest.raises(DoublereadError, match=message):
                imported(path)
            continue
        stored = imported(path)
        coders = [stored.layers[layer] for layer, kind in stored.kinds.items() if kind == "coder"]
        stated = tuple(int(row[key]) for key in ("documents", "coders", "spans"))
        counts = (stored.document_count, len(coders), sum(map(span_count, coders)))
        assert counts == (listed(DIFFERENT, row["path"]) or stated), row["path"]


def test_a_curated_cas_is_the_reference(samples, imported):
    stored = imported(next(samples.glob("uima-cas-json/*/Baastrup*")))
    assert stored.kinds == {"curated": "reference"}
    assert len(stored.layers["curated"]["Baastrup"].spans) == 24
    assert ("Helge Klabauter", "NAME_DOCTOR") in stored.quotes()["curated"]


def test_teamtats_pre_annotation_is_a_machines(samples, raw):
    (reading,) = raw(next(samples.glob("bioc-xml/*/11773052_v0.xml")))
    assert (reading.coder, reading.status, len(reading.spans)) == ("Initial", "machine", 23)


def test_the_refused_ehost_project_has_its_coders_and_adjudication(samples, raw):
    counts = {}
    for reading in raw(next(samples.glob("ehost-knowtator/*/proj2"))):
        key = reading.coder, reading.reference
        counts[key] = counts.get(key, 0) + len(reading.spans)
    assert counts == {("a1", False): 5, ("a2", False): 4, ("curated", True): 5}


def test_older_file_names_give_the_projects_users(samples, raw):
    readings = raw(next(samples.glob("inception-project/*TimeEventCorpus")))
    assert {
        (reading.document, reading.coder, reading.status, len(reading.spans))
        for reading in readings
    } == {
        ("2001", "ep", "unfinished", 41),
        ("2001", "sm", "unfinished", 43),
        ("2001", "yes", "unfinished", 41),
        ("2005", "sm", "unfinished", 13),
        ("2005", "yes", "unfinished", 13),
    }


def test_tsv_and_xmi_agree_with_cassis(samples, imported):
    types = cassis.load_dkpro_core_typesystem()
    entity = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity"
    folders = list(samples.glob("webanno-tsv/*/*"))
    assert folders
    for place in folders:
        cas = cassis.load_cas_from_xmi(place / "reference.xmi", typesystem=types, lenient=True)
        expected = sorted(
            (a.begin, a.end, (a.value or "").strip()) for a in cas.select(entity) if a.begin < a.end
        )
        for name, layer_name in (("reference.tsv", "Span"), ("reference.xmi", "NamedEntity")):
            stored = imported(place / name)
            ((document, reading),) = stored.layers["reference"].items()
            assert stored.documents[document].text.split() == cas.sofa_string.split()
            ours = [(s.start, s.end, s.concept.replace(layer_name, "")) for s in reading.spans]
            assert sorted(ours) == expected, place / name


@pytest.mark.parametrize("pattern", ["uima-cas-json/apache*/*/data.json", "uima-xmi/apache*/*.xmi"])
def test_emoji_are_cut_where_cassis_cuts_them(pattern, samples, imported):
    cas = cassis.load_cas_from_json(
        next(samples.glob("uima-cas-json/*/FsAsArray/*")).read_text("utf-8")
    )
    plain = [a for a in cas.select_all() if a.type.name == "uima.tcas.Annotation"]
    for path in samples.glob(pattern):
        (quotes,) = imported(path).quotes().values()
        assert [quote for quote, _ in quotes] == [a.get_covered_text() for a in plain]


@pytest.mark.parametrize("name", ["CRAFT-example", "elliptic-coordination"])
def test_bioc_xml_and_json_give_the_same(name, samples, imported):
    xml, json = (imported(next(samples.glob(f"bioc-*/*/{name}.{end}"))) for end in ("xml", "json"))
    assert (xml.layers, xml.documents) == (json.layers, json.documents)


def test_conll_meets_the_brat_copy_of_its_document(samples, imported):
    conll = imported(next(samples.glob("conll/*/protocol_30_conll.txt")))
    brat = imported(next(samples.glob("brat/*WNUT*")))

    def bare(pairs):  # its makers dropped signs such as ° from the CoNLL copy
        return sorted((re.sub("[^!-~]", "", quote), concept) for quote, concept in pairs)

    (theirs,) = (brat.marked(layer)["protocol_30"] for layer in brat.layers)
    assert bare(conll.quotes()["protocol_30_conll"]) == bare(theirs)
