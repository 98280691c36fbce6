"""The synthetic notes are what their generator writes, and their labels fit their texts."""

import re
from collections import Counter

import pytest

from doubleread.corpus.i2b2_tags import tags_in, tags_of_span
from doubleread.workflows.project import overview as project_overview
from doubleread.workflows.project import workspace
from doubleread.workflows.risk import training_layers
from tools.risk.corpus import FOLDER, corpus_files, draw_corpus

LIMITS = {"DIABETES A1C": 6.5, "HYPERLIPIDEMIA high LDL": 100, "OBESE BMI": 30}


@pytest.fixture(scope="module")
def corpus():
    return draw_corpus()


def test_the_files_are_what_the_generator_writes(corpus):
    assert {file.name: file.read_bytes() for file in FOLDER.iterdir()} == corpus_files(corpus)


def test_no_template_shows_through(corpus):
    assert not [
        record.document.id
        for record in corpus
        if re.search(r"[][{}|$«»\x01-\x03]", record.document.text)
    ]
    assert len({record.document.text for record in corpus}) == len(corpus)


def test_a_measurements_tag_follows_from_the_number_in_the_text(corpus):
    for record in corpus:
        high = {
            tag
            for span in record.truth.spans
            if span.concept in LIMITS
            and float(record.document.text[slice(*span.fragments[1])]) > LIMITS[span.concept]
            for tag in tags_of_span(span)
        }
        assert high == {tag for tag in tags_in(record.truth.labels) if tag.concept in LIMITS}


def test_highlights_are_coarse_and_incomplete_and_labels_of_all_three_kinds(corpus):
    labels = Counter(
        dict(span.attributes)["label"] for record in corpus for span in record.truth.spans
    )
    assert min(labels[name] for name in ("positive", "negative", "invalid")) > 100
    highlights = [(record, span) for record in corpus for span in record.highlights.spans]
    assert len(highlights) < 0.75 * labels["positive"]
    assert not any("label" in dict(span.attributes) for _, span in highlights)
    exact = [
        any((true.start, true.end) == (span.start, span.end) for true in record.truth.spans)
        for record, span in highlights
    ]
    assert 0.3 < sum(exact) / len(exact) < 0.8
    for record in corpus:
        elements = Counter(tag.element for tag in tags_in(record.highlights.labels))
        assert (elements["SMOKER"], elements["FAMILY_HIST"]) == (1, 1)


def test_the_demo_project_is_synthetic_and_ready_to_train(tmp_path, monkeypatch):
    monkeypatch.setenv(workspace.FOLDER_VARIABLE, str(tmp_path))
    path = workspace.open_named("Risk factors demo")
    overview = project_overview.overview(path)
    assert (overview.synthetic, overview.demo, overview.documents) == (True, True, 181)
    chosen = training_layers.choose_layers(path, ())
    assert chosen == {"highlights": "highlights", "fine-grained": "labelled"}
