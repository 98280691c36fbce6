"""Streamlit's own login, entered from the gate, so that nobody has a session before signing in."""

import logging
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any
from urllib.parse import quote, unquote, urlencode

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response

from doubleread.workflows.auth import Oidc, Team
from pages.access import internals

SIGN_IN, SIGN_OUT, _CALLBACK = "/sign-in", "/auth/logout", "/oauth2callback"
STREAMLIT_ROUTES = ("/auth/login", SIGN_OUT, _CALLBACK)
HOURS = 12  # Streamlit would honour its cookie for a month
# Streamlit comes back from the provider to the first page. This cookie holds the link meanwhile.
_LINK, _LINK_SECONDS = "doubleread_link", 1800
_log = logging.getLogger(__name__)


def secrets(provider: Oidc, url: str) -> dict[str, Any]:
    # Unless it is given a prompt, Streamlit sends select_account. An empty list sends none.
    asked: dict[str, object] = {"prompt": provider.prompt or []}
    return {"auth": asdict(provider) | {"redirect_uri": url + _CALLBACK, "client_kwargs": asked}}


def link(request: HTTPConnection, team: Team) -> str:
    """Signs in, and then leads to what was asked for."""
    wanted = quote(request.scope["path"]) + "?" + request.scope["query_string"].decode("latin-1")
    # After a sign-in that failed, the next try still leads to the link.
    if wanted == "/?":
        wanted = unquote(request.cookies.get(_LINK, "/"))
    return f"{team.url}{SIGN_IN}?{urlencode({'to': wanted.removesuffix('?')})}"


def to_provider(request: HTTPConnection) -> Response:
    response = RedirectResponse(internals.login_address(), 303)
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
    claims = internals.login_claims(request.cookies, provider.cookie_secret, HOURS)
    if claims.get("is_logged_in") is not True:
        return None
    name = claims.get(provider.claim)
    if not isinstance(name, str) or (provider.claim == "email" and not _verified(claims, provider)):
        return ""
    return name


def _verified(claims: Mapping[str, Any], provider: Oidc) -> bool:
    if "email_verified" in claims:
        return claims["email_verified"] in (True, "true")
    if not provider.assume_email_verified:
        _log.warning(
            "A sign-in was refused, since the provider did not say that its address is verified. "
            "See “claim” and “assume_email_verified” under “Running for a team” in the manual."
        )
    return provider.assume_email_verified
