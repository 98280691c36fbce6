"""Without a team file, the app serves only the account that started it."""

import hmac
import secrets
import sys
from functools import cache

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response

from doubleread.workflows.auth import is_loopback
from pages.access.notices import notice
from pages.access.owner import is_owner

_FORWARDED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
# The way in where the system cannot tell whose a connection is.
_KEY_PATH, _KEY = "/key", secrets.token_urlsafe()


async def answer(request: HTTPConnection) -> Response | None:
    """The gate's own answer, or None to let the request through."""
    client, server = request.client, request.scope["server"]
    if (
        client is None
        or not (is_loopback(client.host) and is_loopback(request.url.hostname))
        or any(header in request.headers for header in _FORWARDED)
    ):
        return notice(
            403, "The app has no sign-in, so it serves only the computer that it runs on."
        )
    owner = await run_in_threadpool(is_owner, client, server)
    # Even with the key: a browser sends its cookies to every port of a host, whoever listens.
    if owner is False:
        return notice(403, "The app has no sign-in, so it serves only the account that started it.")
    cookie = f"doubleread_key_{server[1]}"
    if request.scope["path"] == _KEY_PATH and _is_key(request.url.query):
        response = RedirectResponse("/", 303)
        response.set_cookie(cookie, _KEY, httponly=True)
        return response
    if owner or _is_key(request.cookies.get(cookie, "")):
        return None
    if "text/html" in request.headers.get("accept", ""):  # somebody is there to read the answer
        _print_link(*server)
    return notice(
        403,
        "The app cannot tell which account this browser belongs to. If you started the app, open "
        "the link that it has printed in its window.",
    )


def address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _is_key(given: str) -> bool:
    return hmac.compare_digest(given.encode(), _KEY.encode())


@cache
def _print_link(host: str, port: int) -> None:
    print(
        "A browser was turned away, because its account is unknown. If it is yours, open this "
        f"link, and give it to nobody:\n{address(host, port)}{_KEY_PATH}?{_KEY}",
        file=sys.stderr,
        flush=True,
    )
