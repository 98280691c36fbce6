"""The lexicons that come with the product: heart-disease risk factors and their drugs."""

from functools import cache

from doubleread.corpus.lexicons import Lexicon
from doubleread.lexicons.files import parse_lexicons
from doubleread.workflows.installation import app_folder


@cache
def shipped_lexicons() -> tuple[Lexicon, ...]:
    files = sorted((app_folder() / "data" / "lexicons").glob("*.csv"), reverse=True)
    return tuple(
        lexicon
        for file in files
        for lexicon in parse_lexicons(file.read_text(encoding="utf-8"), file.name)
    )
