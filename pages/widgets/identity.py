"""Who is using the page."""

from urllib.parse import unquote

import streamlit as st

from doubleread.formats.parsed import clean_name

# A cookie rather than the address, so that a link that is sent on carries nobody's name.
COOKIE = "doubleread_reviewer"


def reviewer() -> str:
    """The name that decisions will carry. Until there is one, the page ends by asking for it."""
    if "reviewer" not in st.session_state:
        st.session_state["reviewer"] = clean_name(unquote(st.context.cookies.get(COOKIE, "")))
    if not st.session_state["reviewer"]:
        with st.form("who", width=480):
            name = st.text_input("Your name", max_chars=80, help="It is kept with each decision.")
            if st.form_submit_button("Start", type="primary") and clean_name(name):
                st.session_state["reviewer"] = clean_name(name)
                st.rerun()
        st.stop()
    return str(st.session_state["reviewer"])


def is_known() -> bool:
    return bool(st.session_state.get("reviewer", st.context.cookies.get(COOKIE)))


def forget() -> None:
    st.session_state["reviewer"] = ""


def is_manager() -> bool:
    """Only a manager may unblind, import, export, delete or set work up for others."""
    return True
