"""Who is using the page, and in which role.

Without a sign-in the name belongs to the browser's tab, which a new session asks for it.
"""

import os
from urllib.parse import unquote

import streamlit as st

from doubleread.errors import DoublereadError
from doubleread.formats.parsed import clean_name
from doubleread.workflows import auth
from pages.access import gate

# The name that a new tab starts with. Not in the address, so that a link carries nobody's name.
COOKIE = "doubleread_reviewer"
_ASKING = "asking the tab"


def is_signed_in() -> bool:
    """Whether the app serves a team, so that the name comes from a sign-in and cannot change."""
    return auth.FILE_VARIABLE in os.environ


def is_manager() -> bool:
    """Only a manager may unblind, import, export, delete or set work up for others."""
    return not is_signed_in() or st.user.get(gate.ROLE) == gate.MANAGER


def reviewer() -> str:
    """The name that decisions will carry. Until there is one, the page ends by asking for it."""
    if is_signed_in():
        if not (signed_in := st.user.get(gate.NAME)):
            raise DoublereadError("You are no longer signed in. Reload the page.")
        return unquote(str(signed_in))
    if not is_known():
        with st.form("who", width=480):
            name = st.text_input("Your name", max_chars=80, help="It is kept with each decision.")
            if st.form_submit_button("Start", type="primary") and clean_name(name):
                set_reviewer(name)
                st.rerun()
        st.stop()
    return str(st.session_state["reviewer"])


def is_known() -> bool:
    """Where the tab may have a name that this session has not heard, the page waits for it."""
    if is_signed_in():
        return True
    if "reviewer" not in st.session_state and COOKIE in st.context.cookies:
        if st.session_state.get(_ASKING):
            st.stop()
        st.session_state[_ASKING] = True
        st.rerun()
    return bool(st.session_state.get("reviewer"))


def hear_from_tab(name: str | None) -> None:
    if name is not None and "reviewer" not in st.session_state:
        set_reviewer(name)


def for_tab() -> dict[str, object]:
    name = None if is_signed_in() else st.session_state.get("reviewer")
    return {"name": name, "asks": name is None and _ASKING in st.session_state, "cookie": COOKIE}


def set_reviewer(name: str) -> None:
    """It has no effect on a name that comes from a sign-in."""
    st.session_state["reviewer"] = clean_name(name)


def forget() -> None:
    set_reviewer("")
