"""Synthetic notes. Ana marks drugs and symptoms; Ben skips every "cough" and most "rash"."""

import json

import numpy as np

from doubleread import Project

CONCEPTS = dict.fromkeys(["aspirin", "heparin", "insulin"], "DRUG")
CONCEPTS |= dict.fromkeys(["fever", "cough", "rash", "chest pain"], "SYMPTOM")
FILLER = ["with", "and", "then", "took", "had", "no", "daily", "chest"]


def coded(shared=24, own=30, seed=0):
    """Ana's and Ben's documents, each as {id: (text, spans)}."""
    random = np.random.default_rng(seed)
    ana, ben = {}, {}
    for i in range(shared + 2 * own):
        text, spans = f"note {i}", []
        for word in random.choice([*CONCEPTS, *FILLER, *FILLER], 14).tolist():
            if word in CONCEPTS:
                spans.append([len(text) + 1, len(text) + 1 + len(word), CONCEPTS[word]])
            text += f" {word}"
        skipped = {"cough", "rash"} if random.random() < 0.6 else {"cough"}
        if i < shared + own:
            ana[f"d{i:03}"] = (text, spans)
        if not shared <= i < shared + own:
            ben[f"d{i:03}"] = (text, [s for s in spans if text[s[0] : s[1]] not in skipped])
    return ana, ben


def project_of_notes(path, **sizes):
    project = Project.create(path)
    for coder, documents in zip(("ana", "ben"), coded(**sizes), strict=True):
        records = ({"id": k, "text": text, "label": s} for k, (text, s) in documents.items())
        source = path.with_name(f"{path.stem}-{coder}.jsonl")
        source.write_text("".join(json.dumps(record) + "\n" for record in records))
        project.import_files(source, coder=coder)
    return project
