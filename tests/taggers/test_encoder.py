"""All tests that import PyTorch, which is slow."""

import json
import shutil
import socket
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import BertModel, BertTokenizer

from doubleread import DoublereadError, Project
from doubleread.corpus.tokens import tokenize
from doubleread.store import connection, documents, vector_cache
from doubleread.taggers.pretrained import find_encoder
from doubleread.taggers.tagger import Recipe, word_features
from doubleread.taggers.token_vectors import Transformer
from doubleread.workflows.experiment import launcher
from doubleread.workflows.experiment.vectors import with_vectors
from tests.experiment import notes as synthetic
from tests.tagger.corpus import run
from tests.taggers import tiny_encoder

WORDS = {*" ".join(synthetic.CONCEPTS).split(), *synthetic.FILLER, "note"}
ENDS = {"learners": "encoder", "lambdas": [0, 100], "refits": 0, "design": "holdout"}


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    tried = []

    def refuse(*address, **_):
        tried.append(address)
        raise OSError

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    yield
    assert not tried


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny_encoder.make(tmp_path_factory.mktemp("encoders") / "tiny", WORDS)


@pytest.fixture
def copy(folder, tmp_path):
    return shutil.copytree(folder, tmp_path / "copy")


@pytest.fixture
def notes(tmp_path):
    return synthetic.project_of_notes(tmp_path / "notes.doubleread", shared=10, own=5)


@pytest.fixture
def encoded(monkeypatch):
    """The texts that reach the model."""
    texts, windows = [], Transformer._windows
    monkeypatch.setattr(Transformer, "_windows", lambda *a: texts.append(a[1]) or windows(*a))
    return texts


def vectors_of(folder, *texts, jobs=1):
    return list(Transformer(find_encoder(folder)).vectors([(t, tokenize(t)) for t in texts], jobs))


def states_of(folder, pieces):
    ids = BertTokenizer.from_pretrained(folder).convert_tokens_to_ids(["[CLS]", *pieces, "[SEP]"])
    with torch.no_grad():
        output = BertModel.from_pretrained(folder)(torch.tensor([ids]), output_hidden_states=True)
    return torch.cat(output.hidden_states[2:4], dim=2)[0, 1:-1].numpy()


def test_a_token_has_the_mean_of_its_pieces_whatever_stands_around_it(folder):
    pieces = ["[UNK]", "fever", ",", "x", "##2", "[", "s", "##e", "##p", "]", "rash"]
    states = states_of(folder, pieces)
    expected = [states[1], states[3:5].mean(0), states[6:9].mean(0), states[10]]
    (vectors,) = vectors_of(folder, "😀 Fever,\r\nx2 [SEP] rash")
    np.testing.assert_allclose(vectors, expected, atol=2e-3)


def test_a_long_note_is_read_to_its_end_in_windows(folder):
    """A window holds 62 words, and the next begins 46 words later."""
    words = np.random.default_rng(0).choice(sorted(WORDS), 62 + 3 * 46).tolist()
    (vectors,) = vectors_of(folder, " ".join(words))
    first, second, last = (states_of(folder, words[at : at + 62]) for at in (0, 46, 138))
    np.testing.assert_allclose(vectors[:46], first[:46], atol=2e-3)
    np.testing.assert_allclose(vectors[-46:], last[-46:], atol=2e-3)
    np.testing.assert_allclose(vectors[46], (17 * first[46] + 2 * second[0]) / 19, atol=2e-3)


def test_vectors_depend_on_no_other_text_and_on_no_number_of_cores(folder):
    texts = ["", "...", "发烧 and cough", "x" * 5000, *(f"took {i} aspirin" for i in range(12))]
    together = vectors_of(folder, *texts, jobs=2)
    assert [len(vectors) for vectors in together[:5]] == [0, 0, 4, 1, 3]
    assert np.array_equal(together[-1], vectors_of(folder, texts[-1])[0])


def test_a_sweep_finds_the_planted_loss_and_names_its_encoder(tmp_path, folder):
    notes = synthetic.project_of_notes(tmp_path / "more.doubleread", shared=50)
    given = ["sweep", notes.path, "--learner", "encoder", "--encoder", folder, "--repeats", 1]
    record = json.loads(run(*given, "--refits", 19, "--json").stdout)
    of_ana = {p["lambda"]: p["micro"] for p in record["points"] if p["authoritative"] == "ana"}
    assert of_ana[0]["f1"] > 0.95
    assert of_ana[100]["recall"] < 0.92  # Ben never marks “cough”, which is a ninth of the t-units
    assert record["part_of_speech"] is None
    said = run("runs", notes.path, 1).stdout
    assert "token vectors of the frozen encoder tiny." in said
    assert "features of Marcheggiani" not in said


def test_it_leaves_the_other_learners_as_they_are(notes, folder):
    alone = notes.sweep(**ENDS | {"learners": "crf"}, part_of_speech="none")
    given = ENDS | {"learners": ["crf", "encoder"], "encoder": folder, "part_of_speech": "none"}
    together = notes.sweep(**given)
    assert together[together.learner == "crf"].f1.tolist() == alone.f1.tolist()


def test_a_text_is_encoded_once_until_the_encoder_changes(notes, copy, encoded):
    first = notes.sweep(**ENDS, encoder=copy, jobs=1)
    encoded.clear()
    notes.rename("renamed")
    assert notes.sweep(**ENDS, encoder=copy, jobs=2).equals(first)
    assert not encoded
    tiny_encoder.make(copy, WORDS, seed=1)
    notes.sweep(**ENDS, encoder=copy)
    assert len(set(encoded) - {"A trial"}) == 20


def test_a_run_is_not_resumed_with_another_encoder(notes, copy):
    synthetic.cancelled_when(
        notes, lambda: launcher.get_run(notes.path, 1).basis, **ENDS, encoder=copy
    )
    tiny_encoder.make(copy, WORDS, seed=1)
    with pytest.raises(DoublereadError, match="“copy” has changed since this run began"):
        run("sweep", notes.path, "--resume", 1)


def test_no_vector_stays_of_a_text_that_goes_while_it_is_encoded(notes, folder):
    with connection.reading(notes.path) as db:
        texts = list(documents.texts(db))
    features, _ = word_features(Recipe("", "encoder"), texts, list(map(tokenize, texts)))

    def undo_meanwhile(step, done):
        if step.startswith("Loading"):
            notes.undo_import()

    with_vectors(features, texts, encoder := find_encoder(folder), notes.path, undo_meanwhile)
    assert (len(texts), vector_cache.count(notes.path, encoder.digest)) == (20, 15)


def test_vectors_are_private_and_go_when_their_texts_do(notes, folder):
    notes.sweep(**ENDS, encoder=folder)
    file, digest = vector_cache.file_of(notes.path), find_encoder(folder).digest
    assert sys.platform == "win32" or file.stat().st_mode & 0o777 == 0o600
    bens_own = synthetic.coded(shared=10, own=5)[1]["d019"][0]
    ((_, content),) = vector_cache.stored(notes.path, digest, [vector_cache.key_of(bens_own)])
    assert content[-64:] in file.read_bytes()
    notes.undo_import()
    assert content[-64:] not in file.read_bytes()
    assert vector_cache.count(notes.path, digest) == 15
    notes.backup(backup := file.with_name("backup.doubleread"))
    Project.restore(backup, notes.path, replace=True)
    assert not file.exists()
    vector_cache.add(notes.path, digest, {"a": b"1"})
    notes.remove()
    assert not list(file.parent.rglob("*-vectors*"))


def test_vectors_go_to_no_cluster(notes, folder):
    with pytest.raises(DoublereadError, match="not sent to a cluster"):
        notes.sweep(**ENDS, encoder=folder, scheduler="tcp://127.0.0.1:1")


def test_code_that_comes_with_a_model_is_not_run(copy):
    (copy / "own.py").write_text(f"open({str(copy / 'ran')!r}, 'w')")
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    (copy / "config.json").write_text(json.dumps(own))
    with pytest.raises(DoublereadError, match="cannot be used"):
        vectors_of(copy, "fever")
    assert not (copy / "ran").exists()


def test_damaged_or_missing_weights_are_refused(copy):
    file = copy / "model.safetensors"
    weights = {k: v.clone() for k, v in load_file(file).items() if ".layer.0." not in k}
    save_file(weights, file)
    with pytest.raises(DoublereadError, match="16 of its weights are missing"):
        vectors_of(copy, "fever")
    file.write_bytes(file.read_bytes()[:999])
    with pytest.raises(DoublereadError, match="cannot be used"):
        vectors_of(copy, "fever")
