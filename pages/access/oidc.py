"""Streamlit's own login, entered from the gate, so that nobody has a session before signing in."""

import json
from dataclasses import asdict
from typing import Any
from urllib.parse import quote, unquote, urlencode

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response

from doubleread.workflows.team import Oidc, Team

SIGN_IN, SIGN_OUT, _CALLBACK = "/sign-in", "/auth/logout", "/oauth2callback"
STREAMLIT_ROUTES = ("/auth/login", SIGN_OUT, _CALLBACK)
HOURS = 12  # Streamlit would honour its cookie for a month
# Streamlit comes back from the provider to the first page. This cookie holds the link meanwhile.
_LINK, _LINK_SECONDS = "doubleread_link", 1800


def secrets(team: Team) -> dict[str, Any]:
    return {"auth": asdict(team.sign_in) | {"redirect_uri": team.url + _CALLBACK}}


def link(request: HTTPConnection, team: Team) -> str:
    """Signs in, and then leads to what was asked for."""
    wanted = quote(request.scope["path"]) + "?" + request.scope["query_string"].decode("latin-1")
    # After a sign-in that failed, the next try still leads to the link.
    if wanted == "/?":
        wanted = unquote(request.cookies.get(_LINK, "/"))
    return f"{team.url}{SIGN_IN}?{urlencode({'to': wanted.removesuffix('?')})}"


def to_provider(request: HTTPConnection) -> Response:
    """Where `st.login` sends the browser."""
    from streamlit.user_info import generate_login_redirect_url

    response = RedirectResponse(generate_login_redirect_url("default"), 303)
    wanted = quote(request.query_params.get("to", "/"), safe="")
    response.set_cookie(_LINK, wanted, _LINK_SECONDS, httponly=True)
    return response


def back_to_link(request: HTTPConnection, team: Team) -> Response | None:
    if request.scope["path"] != "/" or _LINK not in request.cookies:
        return None
    # Whatever the cookie holds, it comes after our own host and a slash.
    response = RedirectResponse(f"{team.url}/{unquote(request.cookies[_LINK]).lstrip('/')}", 303)
    response.delete_cookie(_LINK)
    return response


def signed_in(request: HTTPConnection, provider: Oidc) -> str | None:
    """The name in Streamlit's signed cookie: None if there is no cookie, empty if it has none."""
    # These are Streamlit's inner parts. If they move, only this way of signing in stops.
    from streamlit.auth_util import get_cookie_with_chunks
    from streamlit.web.server.server_util import AUTH_COOKIE_NAME
    from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value

    def verified(name: str) -> bytes | None:
        value = request.cookies.get(name, "")
        return decode_signed_value(provider.cookie_secret, name, value, HOURS / 24)

    claims = json.loads(get_cookie_with_chunks(verified, AUTH_COOKIE_NAME) or "{}")
    if claims.get("is_logged_in") is not True:
        return None
    name = claims.get(provider.claim)
    unverified = provider.claim == "email" and claims.get("email_verified") in (False, "false")
    return name if isinstance(name, str) and not unverified else ""
