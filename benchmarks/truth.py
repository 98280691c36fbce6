"""What the benchmarks of the models judge by."""

import json

from doubleread.corpus.folds import digest_of
from doubleread.suggest.texts import FOLDS
from tools.mammography import corpus
from tools.mammography.coders import read
from tools.mammography.dice import Dice
from tools.mammography.reports import draw_report


def held_out(text):
    """Half of the documents. The design and its fixed weights were chosen on the other half."""
    return digest_of(text) // FOLDS % 2 == 1


def spans_by_document(records):
    """Each span as (start, end, concept), without white space at its ends."""
    by_document = {}
    for record in records:
        by_document[record["id"]] = spans = set()
        for span in record["label"]:
            start, end, concept = (
                span if isinstance(span, list) else (span["start"], span["end"], span["label"])
            )
            words = record["text"][start:end]
            if words.strip():
                spans.add((end - len(words.lstrip()), start + len(words.rstrip()), concept))
    return by_document


class _Steady(Dice):
    def chance(self, probability):
        return False


def demo_layer(coder):
    """A simulated coder's records, and the same readings without the generator's slips."""
    lines = (corpus.FOLDER / f"{coder}.jsonl").read_bytes().splitlines()
    records, intended = list(map(json.loads, lines)), []
    for record in records:
        marks = read(draw_report(Dice(f"{corpus.SEED}/{record['id']}")), coder, _Steady(""))
        intended.append(record | {"label": [[m.start, m.end, m.concept] for m in marks]})
    return records, intended
