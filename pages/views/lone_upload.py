"""A lexicon or a note that is uploaded by itself, and may not be UTF-8."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from doubleread.errors import DoublereadError
from doubleread.formats.questions import QuestionError
from pages.views.import_questions import in_its_encoding

T = TypeVar("T")


def read_upload(read: Callable[[str | None], T], key: str) -> T | None:
    """`read` is given the encoding. None while that is in question."""
    try:
        return read(None)
    except QuestionError:
        offered = st.container()
    help_ = "For a file that none of the choices spells rightly, such as cp1257 or shift_jis."
    if named := st.text_input("Another encoding", key=f"encoding {key}", help=help_).strip():
        try:
            return read(named)
        except QuestionError:
            raise DoublereadError(f"The file is not {named} text. Name another encoding.") from None
    with offered:
        return in_its_encoding(read, key)
