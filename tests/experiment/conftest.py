import numpy as np
import pytest


@pytest.fixture
def coded():
    """Synthetic notes. Ana marks drugs and symptoms; Ben skips every "cough" and most "rash"."""

    def make(shared=24, own=30, seed=0):
        random = np.random.default_rng(seed)
        concepts = dict.fromkeys(["aspirin", "heparin", "insulin"], "DRUG")
        concepts |= dict.fromkeys(["fever", "cough", "rash", "chest pain"], "SYMPTOM")
        filler = ["with", "and", "then", "took", "had", "no", "daily", "chest"]
        ana, ben = {}, {}
        for i in range(shared + 2 * own):
            text, spans = f"note {i}", []
            for word in random.choice([*concepts, *filler, *filler], 14).tolist():
                if word in concepts:
                    spans.append([len(text) + 1, len(text) + 1 + len(word), concepts[word]])
                text += f" {word}"
            skipped = {"cough", "rash"} if random.random() < 0.6 else {"cough"}
            if i < shared + own:
                ana[f"d{i:03}"] = (text, spans)
            if not shared <= i < shared + own:
                ben[f"d{i:03}"] = (text, [s for s in spans if text[s[0] : s[1]] not in skipped])
        return ana, ben

    return make


@pytest.fixture
def notes(project, jsonl, coded):
    ana, ben = coded()
    project.import_files(jsonl("ana", ana), jsonl("ben", ben))
    return project
