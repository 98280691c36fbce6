"""spaCy's DocBin, as `spacy train` takes it. spaCy itself writes it."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Any

from doubleread.errors import DoublereadError
from doubleread.formats.tools.common import flatten
from doubleread.formats.training_sets.examples import Example, write_sets
from doubleread.formats.written import Readings, Written

SPAN_GROUP = "sc"  # where spaCy's span categoriser looks by default


def write(layer: str, readings: Readings) -> Written:
    if find_spec("spacy") is None:
        raise DoublereadError(
            "Writing spaCy's files needs spaCy. Install Doubleread's extra “spacy”, or "
            "choose the format conll, which “spacy convert” reads."
        )
    return write_sets(readings, _files, "doc.ents", f'doc.spans["{SPAN_GROUP}"]')


def _files(sets: Mapping[str, Sequence[Example]], concepts: Sequence[str]) -> dict[str, bytes]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    vocab = Vocab()
    return {
        f"{split}.spacy": DocBin(
            ["ENT_IOB", "ENT_TYPE"], True, (_doc(vocab, example) for example in examples)
        ).to_bytes()
        for split, examples in sets.items()
    }


def _doc(vocab: Any, example: Example) -> Any:
    from spacy.tokens import Doc

    text = example.document.text
    tokens = flatten.spaced_tokens(text, example.spans)
    doc = Doc(vocab, [text[t.start : t.end] for t in tokens], [t.has_space for t in tokens])
    doc.set_ents([_span(doc, s.start, s.end, s.concept) for s in example.entities])
    # The fragments of one span share its number.
    doc.spans[SPAN_GROUP] = [
        _span(doc, start, end, span.concept, f"s{number}")
        for number, span in enumerate(example.spans, start=1)
        for start, end in span.fragments
    ]
    doc.user_data = {"id": example.document.id, "fields": dict(example.document.fields)}
    return doc


def _span(doc: Any, start: int, end: int, concept: str, key: str = "") -> Any:
    return doc.char_span(start, end, label=concept, span_id=key)
