"""Synthetic notes with a plain rule, so that every error and right answer is known."""

import random

from doubleread.corpus.model import Span

DRUGS = ("aspirin", "heparin", "insulin", "morphine")
SIGNS = ("dry cough", "chest pain", "high fever", "skin rash")


def note(number):
    """Its text, and the drug, the sign and the word “tea”, which is never to be marked."""
    dice = random.Random(number)
    drug, sign = dice.choice(DRUGS), dice.choice(SIGNS)
    text = f"Bed {number}. Took {drug} with tea today. Complains of {sign} since Monday."

    def at(words, concept):
        return [text.index(words), text.index(words) + len(words), concept]

    return text, at(drug, "DRUG"), at(sign, "SIGN"), at("tea", "DRUG")


def clean(count=80):
    return {f"n{i:02}": (note(i)[0], list(note(i)[1:3])) for i in range(count)}


def slipped():
    """One error of each kind, and what must be flagged: {document: (span, problem)}."""
    notes = clean()
    notes["n00"][1].pop(0)
    notes["n01"][1].append(note(1)[3])
    notes["n02"][1][0][2] = "SIGN"
    notes["n03"][1][1][1] += len(" since")
    flags = {
        "n00": (note(0)[1], "missed"),
        "n01": (note(1)[3], "spurious"),
        "n02": (notes["n02"][1][0], "concept"),
        "n03": (notes["n03"][1][1], "boundary"),
    }
    return notes, flags


def as_spans(triples):
    return tuple(sorted(Span(((start, end),), concept) for start, end, concept in triples))
