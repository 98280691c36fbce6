"""A second click while a change is running. Streamlit then has two scripts for one tab."""

import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

APP = """
import threading
import streamlit as st
from doubleread import DoublereadError, pool
from pages.widgets import actions

pool._TICK_SECONDS = 60  # the script that the second click has ended is still waiting
clicked_again = st.session_state.setdefault("clicked again", threading.Event())

def first(result):
    st.session_state["opened"] = "Its view is open."
    return "The first is done."

def second():
    threading.Timer(1, clicked_again.set).start()
    raise DoublereadError("The second is refused.")

actions.finish("Page")
actions.button("First", lambda: clicked_again.wait(), first)
actions.button("Second", second)
st.write(st.session_state.get("opened"))
"""


def test_both_clicks_have_their_outcome(own_server, page, tmp_path):
    (tmp_path / "slow.py").write_text(APP)
    command = (sys.executable, "-m", "streamlit", "run", tmp_path / "slow.py", "--server.port")
    page.goto(own_server(command=command, folder=Path(__file__).parents[2]).url())
    page.get_by_role("button", name="First").click()
    page.wait_for_timeout(1000)
    page.get_by_role("button", name="Second").click()
    outcome = page.locator(".st-key-outcome")
    expect(outcome).to_contain_text("The first is done.")
    expect(outcome).to_contain_text("The second is refused.")
    expect(page.get_by_text("Its view is open.")).to_be_visible()
