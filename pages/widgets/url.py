"""Controls whose value lives in the address, so that every view can be reloaded and sent on.

Browsers and proxies keep addresses. So words that may be a patient's stay in the server's memory,
and the address has a token for them, which holds until the app stops.
"""

import hmac
import re
import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

_NOT_VIEW = ("project", "a", "b", "dispute", "at")
_QUOTING = ("term", "value")  # a lexicon's term and a field's value, besides all that is typed
_TOKEN, _TOKEN_KEY = re.compile(r"~[0-9a-f]{16}"), secrets.token_bytes()
_words_by_token: dict[str, str] = {}


def get(name: str) -> str | None:
    value = st.query_params.get(name)
    return _words_by_token.get(value) if value and _TOKEN.fullmatch(value) else value


def written(name: str, value: str | Sequence[str] | None) -> list[str]:
    """As it stands in an address."""
    values = [value] if isinstance(value, str) and value else list(value or [])
    return list(map(_token, values)) if name in _QUOTING else values


def put(name: str, value: str | Sequence[str] | None) -> None:
    """An empty value leaves the address."""
    values = written(name, value)
    if values == st.query_params.get_all(name):
        return
    if values:
        st.query_params[name] = values
    else:
        del st.query_params[name]


def keep_view(page: str) -> None:
    names = (name for name in st.query_params if name not in _NOT_VIEW)
    _views()[page] = {name: st.query_params.get_all(name) for name in names}


def restore_view(page: str) -> None:
    """A page that is reached through the menu opens as it was left."""
    if st.session_state.get("page") != page and not st.query_params:
        for name, values in _views().get(page, {}).items():
            put(name, values)
    st.session_state["page"] = page


def forget_views(*pages: str) -> None:
    """Of these pages, or else of all."""
    for page in pages or list(_views()):
        _views().pop(page, None)


def choice(
    control: Callable[..., Any],
    label: str,
    name: str,
    options: Sequence[str],
    resets: Sequence[str] = (),
    **more: Any,
) -> str:
    """One of the options, by default the first. A change drops the names in `resets`."""
    value = get(name)
    chosen = value if value is not None and value in options else options[0]
    if control is st.segmented_control:
        more["required"] = True
    control(label, options, **_bound(name, chosen, resets, _labels(options, more)), **more)
    return chosen


def view(names: Mapping[str, str]) -> str:
    """Which of a page's views is open, given their names by key."""
    look = {"format_func": names.get, "label_visibility": "collapsed"}
    return choice(st.segmented_control, "View", "view", list(names), (), **look)


def choices(
    label: str, name: str, options: Sequence[str], resets: Sequence[str] = (), **more: Any
) -> list[str]:
    chosen = [value for value in dict.fromkeys(st.query_params.get_all(name)) if value in options]
    st.multiselect(label, options, **_bound(name, chosen, resets, _labels(options, more)), **more)
    return chosen


def words(label: str, name: str, resets: Sequence[str] = (), **more: Any) -> str:
    typed = get(name) or ""
    st.text_input(label, **_bound(name, typed, resets, conceal=True), **more)
    return typed.strip()


def _views() -> dict[str, dict[str, list[str]]]:
    views: dict[str, dict[str, list[str]]] = st.session_state.setdefault("views", {})
    return views


def _token(words: str) -> str:
    if not words or _TOKEN.fullmatch(words):
        return words
    token = "~" + hmac.digest(_TOKEN_KEY, words.encode(errors="surrogatepass"), "sha256").hex()[:16]
    _words_by_token[token] = words
    return token


def _labels(options: Sequence[str], more: Mapping[str, Any]) -> int:
    return hash(tuple(map(more.get("format_func", str), options)))


def _bound(
    name: str, value: object, resets: Sequence[str], labels: int = 0, conceal: bool = False
) -> dict[str, Any]:
    # The browser reports a choice by its label, so other labels need another control.
    key = f"url-{name}-{labels}"

    def changed() -> None:
        chosen = st.session_state[key]
        put(name, _token(chosen) if conceal else chosen)
        for other in resets:
            put(other, None)

    st.session_state[key] = value
    return {"key": key, "on_change": changed}
