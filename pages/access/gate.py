"""The gate. It stands before every route, since downloads and uploads never pass through a page."""

import hmac
import logging
from ipaddress import ip_address
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from doubleread.errors import DoublereadError
from doubleread.workflows.auth import Member, Proxy, Team, configured
from pages.access import alone, oidc
from pages.access.notices import notice

# How the gate tells the pages who is there. What a browser sends under these names is replaced.
NAME, ROLE = "x-doubleread-name", "x-doubleread-role"
MANAGER, REVIEWER = "manager", "reviewer"
PROXY_SECRET = "x-doubleread-secret"

_HEALTH, _HOST_CONFIG, _STREAM = "/_stcore/health", "/_stcore/host-config", "/_stcore/stream"
_DOWNLOADS, _UPLOADS = "/media/", "/_stcore/upload_file/"
_HEADERS = {
    # Should users' text ever be read as markup, the browser still asks no other host.
    "content-security-policy": "default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'; "
    "frame-ancestors 'self'",
    "cross-origin-resource-policy": "same-origin",  # also for what the browser has cached
    "referrer-policy": "same-origin",  # an address holds documents' ids
}
_POLICY_VIOLATION = 1008
_log = logging.getLogger(__name__)


class Gate:
    """ASGI middleware. Without a team, it serves its own account alone."""

    def __init__(self, app: ASGIApp, team: Team | None) -> None:
        self.app, self.started_with = app, team

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        verdict = await _alone(request) if self.started_with is None else self._shared(request)
        if isinstance(verdict, Response) and scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
        send = self._with_headers(scope["path"], send)
        if isinstance(verdict, Response):
            if self.started_with and scope["path"] == _HOST_CONFIG:
                # An open page that reconnects shows this answer.
                verdict = JSONResponse("You are no longer signed in. Reload the page.", 401)
            return await verdict(scope, receive, send)
        if verdict is not None and scope["type"] == "websocket":
            headers = MutableHeaders(scope=scope)
            headers[NAME] = quote(verdict.name)
            headers[ROLE] = MANAGER if verdict.manager else REVIEWER
            receive = self._while_listed(verdict, receive, send)
        return await self.app(scope, receive, send)

    def _team(self) -> Team | None:
        """As the file is now, so that the lists need no restart. None keeps everybody out."""
        try:
            team, first = configured(), self.started_with
            if team and first and (team.url, team.sign_in) == (first.url, first.sign_in):
                return team
            _log.error("The team file's url or sign-in has changed. Restart the app.")
        except DoublereadError as error:
            _log.error("%s", error)
        return None

    def _shared(self, request: HTTPConnection) -> Response | Member | None:
        """The gate's own answer, or who is let in, or None for what needs no sign-in."""
        path = request.scope["path"]
        if (team := self._team()) is None:
            return notice(503, "The sign-in settings need attention. Tell whoever runs the app.")
        if path == _HEALTH:
            return None
        if isinstance(team.sign_in, Proxy):
            if (name := _vouched_for(request, team.sign_in)) is None:
                return notice(401, "Sign in to continue.", ("Go to the app", team.url))
            way_out = None
        else:
            if path in oidc.STREAMLIT_ROUTES:
                return None
            if path == oidc.SIGN_IN:
                return oidc.to_provider(request)
            if (name := oidc.signed_in(request, team.sign_in)) is None:
                return notice(401, "Sign in to continue.", ("Sign in", oidc.link(request, team)))
            way_out = ("Sign out", oidc.SIGN_OUT)
        if (member := team.member(name)) is None:
            who = f"You are signed in as {name}" if name else "Your sign-in gave no verified name"
            return notice(403, f"{who}, and are not on the team’s list. Ask a manager.", way_out)
        if refusal := _from_another_page(request, team.url):
            _log.warning("A page that is not at %s was refused. Check the team's url.", team.url)
            return refusal
        if not _may_reach(member, path):
            return notice(403, "This address is closed to you.")
        return oidc.back_to_link(request, team) or member

    def _while_listed(self, member: Member, receive: Receive, send: Send) -> Receive:
        """An open page is cut off at its next click once its user's role is taken away."""

        async def checked() -> Message:
            message = await receive()
            if message["type"] == "websocket.receive":
                team = self._team()
                if team is None or team.member(member.name) != member:
                    await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
                    return {"type": "websocket.disconnect", "code": _POLICY_VIOLATION}
            return message

        return checked

    def _with_headers(self, path: str, send: Send) -> Send:
        encrypted = self.started_with is not None and self.started_with.url.startswith("https:")

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Streamlit cannot know that a proxy encrypts, and leaves its cookies unmarked.
                if encrypted:
                    message["headers"] = [
                        (key, value + b"; Secure" if key.lower() == b"set-cookie" else value)
                        for key, value in message["headers"]
                    ]
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if path.startswith(_DOWNLOADS):
                    headers["cache-control"] = "no-store"
            await send(message)

        return sending


async def _alone(request: HTTPConnection) -> Response | None:
    host = request.headers.get("host")
    scheme = "https" if request.url.is_secure else "http"
    return _from_another_page(request, f"{scheme}://{host}") or await alone.answer(request)


def _from_another_page(request: HTTPConnection, own: str) -> Response | None:
    """Refuses all that a page of another origin asks for, except following a link to the app."""
    headers = request.headers
    # For a script, an image or a frame, a browser names no origin but says that it is another.
    foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    is_link = headers.get("sec-fetch-dest") == "document"
    is_download = request.scope["path"].startswith(_DOWNLOADS)
    if headers.get("origin", own) != own or (foreign and (is_download or not is_link)):
        return notice(403, "The app answers only to its own pages.", ("Go to the app", own))
    return None


def _vouched_for(request: HTTPConnection, proxy: Proxy) -> str | None:
    """The address is not enough: every program on the proxy's computer has it too."""
    if request.client is None:
        return None
    peer = ip_address(request.client.host)
    peer = getattr(peer, "ipv4_mapped", None) or peer
    secret = request.headers.get(PROXY_SECRET, "").encode("latin-1")
    names = request.headers.getlist(proxy.header)
    if (
        any(peer in network for network in proxy.addresses)
        and hmac.compare_digest(secret, proxy.secret.encode())
        and len(names) == 1  # of two, one may be the browser's own
    ):
        return names[0].encode("latin-1").decode(errors="replace") or None
    return None


def _may_reach(member: Member, path: str) -> bool:
    if path.startswith((_DOWNLOADS, _UPLOADS)):
        return member.manager
    # Streamlit's other services, present and future, know nothing of roles.
    return path in (_STREAM, _HOST_CONFIG) or not path.startswith("/_stcore/")
