import re
from pathlib import Path

import pytest

from doubleread import DoublereadError
from doubleread.workflows import auth

MANUAL = (Path(__file__).parents[2] / "docs/reference/teams.md").read_text(encoding="utf-8")
SECRET = "made-up-for-the-tests-" * 2
OIDC, PROXY = re.findall(r"```toml\n(.*?)```", MANUAL.replace("SECRET", SECRET), re.S)


@pytest.fixture
def read(tmp_path, monkeypatch):
    def written(text, encoding="utf-8"):
        (tmp_path / "team.toml").write_bytes(text.encode(encoding))
        monkeypatch.setenv(auth.FILE_VARIABLE, str(tmp_path / "team.toml"))
        return auth.team_for("0.0.0.0")

    return written


@pytest.mark.parametrize("address", ["127.0.0.1", "127.8.0.1", "::1", "localhost"])
def test_loopback_needs_no_team(address):
    assert auth.team_for(address) is None


@pytest.mark.parametrize("address", [None, "", "0", "0.0.0.0", "::", "192.0.2.1", "127.example"])
def test_any_other_address_does(address):
    with pytest.raises(DoublereadError, match="without sign-in"):
        auth.team_for(address)


def test_an_empty_variable_is_not_taken_for_no_team(monkeypatch):
    monkeypatch.setenv(auth.FILE_VARIABLE, "")
    with pytest.raises(DoublereadError, match="cannot be read"):
        auth.configured()


def test_the_manuals_example_as_notepad_saves_it(read):
    team = read(OIDC.replace("\n", "\r\n"), "utf-8-sig")
    assert team == read(OIDC.replace('example.org"\nmanagers', 'Example.org:443/"\nmanagers'))
    assert team.url == "https://doubleread.example.org"
    assert team.member("MANAGER@example.org") == auth.Member("manager@example.org", True)
    assert not team.member("first.reviewer@example.org").manager
    assert team.member("fir\N{LATIN SMALL LETTER LONG S}t.reviewer@example.org") is None
    assert SECRET not in repr(team)


def test_one_tenant_of_microsofts_is_accepted(read):
    assert read(OIDC.replace("/.well-known", "/common.example.org/v2.0/.well-known"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "one way to sign in"),
        (OIDC + PROXY[PROXY.index("[proxy]") :], "one way to sign in"),
        (OIDC.replace("]\n", "\n", 1), "not TOML"),
        (OIDC.replace("[oidc]", "[auth]"), "no setting “auth”"),
        (OIDC + 'reviewers = ["late"]', r"\[oidc\] has no setting “reviewers”"),
        (OIDC.replace('client_id = "doubleread"', ""), "“client_id” is missing"),
        (OIDC.replace("https://login", "http://login"), "must begin with https"),
        *(
            (OIDC.replace("/.well-known", f"/{tenant}/.well-known"), "your own tenant")
            for tenant in ("common", "Common/v2.0", "organizations/v2.0", "consumers/v2.0")
        ),
        (OIDC + 'assume_email_verified = "false"', "true or false"),
        (OIDC.replace(SECRET, "SECRET"), "32 or more"),
        (PROXY.replace('["manager"]', "[]"), "no manager"),
        (PROXY.replace('["manager"]', '"manager"'), "must be a list"),
        (PROXY.replace('["reviewer"]', '[" "]'), "no empty entry"),
        (PROXY.replace('["reviewer"]', '["Manager"]'), "both roles"),
        (PROXY.replace("127.0.0.1", "0.0.0.0/0"), "proxy's IP addresses"),
        (PROXY.replace("127.0.0.1", "localhost"), "proxy's IP addresses"),
        (PROXY.replace("X-Remote-User", "X-Remote-User:"), "name alone"),
        (PROXY.replace(".org", ".org/app"), "with no path"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_a_slip_is_named_and_no_secret_with_it(read, text, message):
    with pytest.raises(DoublereadError, match=message) as refusal:
        read(text)
    assert SECRET not in str(refusal.value)
