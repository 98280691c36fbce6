"""A layer with all that the other tools stumble over."""

from doubleread.corpus.model import Document, Reading, Span, as_labels
from doubleread.formats.registry import format_named

TEXT = (
    "😀 Left knee and hip pain.\n\n\n  No fièvre,\x0cnor dry\u2028cough.\r\n\r\n😀😀 Aspirin 5 mg"
)


def span(words, concept, text=TEXT, **more):
    """Fragments are parted by …"""
    fragments = ((text.index(word), text.index(word) + len(word)) for word in words.split("…"))
    return Span(tuple(fragments), concept, **more)


def layer(*spans, labels=(), text=TEXT):
    """A document with these spans, and one in which nothing was found."""
    return [
        (Document("007", text, {"ward": "B2"}), Reading(tuple(sorted(spans)), as_labels(labels))),
        (Document("well", "All well."), Reading()),
    ]


def written_to(folder, format_name, readings, name="ana"):
    written = format_named(format_name).write(name, readings)
    for path, content in written.files.items():
        (folder / path).write_bytes(content)
    return written
