"""Users' text stays text: Streamlit reads Markdown, images included, in almost every label."""

import html
import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import streamlit as st

from doubleread.errors import DoublereadError
from doubleread.workflows.project.backups import disk_trouble

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Escaped or not, these would be made into links, emoji or arrows. A word joiner stops that unseen.
_ACTIVE = re.compile(r"(?<=www)(?=\.)|(?<=[:@])(?=\S)|(?<=[-<>])(?=[-=>])", re.I)


def plain(text: str) -> str:
    """For any place where Streamlit reads Markdown."""
    return _PUNCTUATION.sub(r"\\\g<0>", _ACTIVE.sub("\u2060", " ".join(text.split())))


def without_options(notice: str) -> str:
    """The command line's option, which a notice names in brackets, is of no use on a page."""
    return re.sub(r" \(--[a-z][^()]*\)", "", notice)


def moment(stored: str) -> str:
    """A stored time as the browser's clock showed it: 25 Dec 2026, 17:41."""
    at = datetime.fromisoformat(stored)
    try:
        at, zone = at.astimezone(ZoneInfo(st.context.timezone or "")), ""
    except (ZoneInfoNotFoundError, ValueError, OSError):
        at, zone = at.astimezone(UTC), " UTC"
    return f"{at.day} {at:%b %Y, %H:%M}{zone}"


def lead(sentence: str) -> None:
    """A page's answer, before the picture and the table."""
    st.html(f'<p class="lead">{html.escape(sentence)}</p>')


def say(sentence: str) -> None:
    st.markdown(plain(sentence))


def aside(*sentences: str) -> None:
    st.caption(plain(" ".join(sentences)))


def in_words(error: BaseException) -> DoublereadError | None:
    """None for a fault of ours, which the user cannot put right."""
    return error if isinstance(error, DoublereadError) else disk_trouble(error)


def refuse(error: Exception) -> None:
    st.error("\n\n".join(map(plain, without_options(str(error)).split("\n"))))
