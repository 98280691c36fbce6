"""Where the app refuses to start, and whom it serves without sign-in."""

import os
import subprocess

import pytest

from tests.browser.watching import WEBSOCKET, fenced, fetch

DOCUMENTATION_ONLY = "192.0.2.1"


@pytest.fixture
def refusal(tmp_path, request):
    """What a start says as it ends. The process is fenced in, so it can listen on loopback only."""

    def start(module, *arguments, **environment):
        if module == "streamlit":
            arguments = ("run", request.config.rootpath / "app.py", "--server.port=0", *arguments)
        environment |= {"DOUBLEREAD_WORKSPACE": str(tmp_path), "STREAMLIT_SERVER_HEADLESS": "true"}
        command = [*fenced(tmp_path / "log", module), *arguments]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | environment, capture_output=True, timeout=120
        )
        assert (done.returncode, (tmp_path / "log").read_text()) == (2, "")
        assert b"Traceback" not in done.stderr
        return done.stderr.decode()

    return start


def test_no_other_address_without_sign_in(refusal):
    said = "does not start without sign-in"
    assert said in refusal("doubleread", "app", "--address", DOCUMENTATION_ONLY)
    assert said in refusal("streamlit", STREAMLIT_SERVER_ADDRESS="0.0.0.0")


def test_a_team_file_that_is_missing_stops_it_on_loopback_too(refusal):
    assert "cannot be read" in refusal("streamlit", DOUBLEREAD_TEAM="missing.toml")


def test_streamlits_own_login_settings_do_not_pass_for_protection(refusal, tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "secrets.toml").write_text('[auth]\nclient_id = "x"')
    assert "nothing says who may use the app" in refusal("streamlit")


@pytest.mark.parametrize(
    "headers", [{"Host": "example.invalid"}, {"X-Forwarded-For": "127.0.0.1"}, {"Forwarded": "x"}]
)
def test_without_sign_in_it_serves_no_proxy_and_no_other_name(server, headers):
    assert fetch(server.port, "/").status == 200
    assert fetch(server.port, "/media/x", headers).status == 403
    assert fetch(server.port, "/_stcore/stream", WEBSOCKET | headers).status == 403
