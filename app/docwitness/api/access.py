"""Who is let in. Every path is closed unless it is named here."""

import hmac
from ipaddress import ip_address
from urllib.parse import quote, urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from docwitness.api.session import COOKIE, is_session
from docwitness.settings import Settings

# The webhook proves itself by its signature, and comes through proxies under any host name.
OPEN_PATHS = frozenset({"/healthz", "/webhooks/github"})
SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def token_of(settings: Settings) -> bytes | None:
    return settings.token.get_secret_value().encode() if settings.token else None


class Access:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app = app
        self.token = token_of(settings)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(SAFETY_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        refusal = None
        if scope["type"] != "lifespan" and scope["path"] not in OPEN_PATHS:
            request = HTTPConnection(scope)
            refusal = _without_token(request, self.token) if self.token else _not_local(request)
        await (refusal or self.app)(scope, receive, send_safely)


def _without_token(request: HTTPConnection, token: bytes) -> Response | None:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and hmac.compare_digest(given.encode("latin-1"), token):
        return None
    path, reads = request.scope["path"], request.scope.get("method") in ("GET", "HEAD")
    # The login page, and the styles that it loads, hold nothing of any repository.
    logs_in = path == "/login" or path.startswith("/static/")
    if logs_in or is_session(token, request.cookies.get(COOKIE, "")):
        # A browser sends the cookie whoever asks it to. Links from elsewhere only read.
        return None if reads else _from_another_origin(request)
    if reads and "text/html" in request.headers.get("accept", ""):
        query = request.scope["query_string"].decode("latin-1")
        wanted = f"{quote(path)}?{query}".removesuffix("?")
        return RedirectResponse(f"/login?{urlencode({'next': wanted})}", 303)
    detail = "send the token as `Authorization: Bearer TOKEN`, or log in at /login"
    return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})


def _not_local(request: HTTPConnection) -> Response | None:
    if not is_loopback(_host_name(request.headers.get("host", ""))):
        return JSONResponse({"detail": "without DOCWITNESS_TOKEN, only loopback is served"}, 403)
    return _from_another_origin(request)


def _from_another_origin(request: HTTPConnection) -> Response | None:
    """Browsers send `Sec-Fetch-Site` only to HTTPS and loopback; it outlasts a proxy's `Host`."""
    headers = request.headers
    if "sec-fetch-site" in headers:
        foreign = headers["sec-fetch-site"] not in ("none", "same-origin")
    else:
        foreign = "origin" in headers and headers["origin"].partition("://")[2] != headers.get(
            "host"
        )
    detail = "a page of another origin sent this request"
    return JSONResponse({"detail": detail}, 403) if foreign else None


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
