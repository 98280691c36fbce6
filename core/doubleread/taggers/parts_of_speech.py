"""Part-of-speech taggers. They tag our tokens, and are slow to import, so that happens late."""

from collections.abc import Sequence
from importlib.metadata import version
from importlib.util import find_spec

from doubleread.errors import DoublereadError

AUTOMATIC, NONE, TEXTBLOB = "auto", "none", "textblob"


def choose_tagger(wanted: str, language: str) -> str | None:
    """TextBlob's for English, a spaCy model's name, or None."""
    if wanted == AUTOMATIC:
        return TEXTBLOB if language == "english" else None
    if wanted not in (NONE, TEXTBLOB) and find_spec("spacy") is None:
        raise DoublereadError(
            f"The part-of-speech model “{wanted}” needs spaCy. Install Doubleread's extra “spacy”."
        )
    return None if wanted == NONE else wanted


def cache_name(tagger: str) -> str | None:
    """A spaCy model can be retrained under its name, so its tags are not kept."""
    return f"{TEXTBLOB} {version(TEXTBLOB)}" if tagger == TEXTBLOB else None


def tag_words(tagger: str, documents: Sequence[list[str]]) -> list[list[str]]:
    if not documents:
        return []
    if tagger == TEXTBLOB:
        from textblob.en import parser

        return [[tag for _, tag in parser.find_tags(words)] for words in documents]

    import spacy

    try:
        model = spacy.load(tagger)
    except OSError as error:
        what = f"spaCy has no model “{tagger}”. Install it, or give the path of its folder."
        raise DoublereadError(what) from error
    tagged = model.pipe(spacy.tokens.Doc(model.vocab, words=words) for words in documents)
    tags = [[token.tag_ or token.pos_ for token in document] for document in tagged]
    if not any(map(any, tags)):
        raise DoublereadError(
            f"The spaCy model “{tagger}” tags no parts of speech. Choose another."
        )
    return tags
