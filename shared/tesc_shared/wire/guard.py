"""What an HTTP request must pass before any route sees it: host, origin, token, content type and size."""

import ipaddress
from functools import lru_cache

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tesc_shared.wire import security
from tesc_shared.wire.settings import Settings

MAX_BODY_BYTES = 8 * 2**20  # the longest text takes 2.4 MB when every character is escaped

_TOO_LARGE = f"The body is over the limit of {MAX_BODY_BYTES >> 20} MiB. Split it up."
_PUBLIC = ("/", "/healthz", "/docs", "/openapi.json", "/favicon.ico")
_PUBLIC_FOLDER = "/console/"  # the console's static files
_HEADERS = [(b"x-content-type-options", b"nosniff"), (b"x-frame-options", b"DENY")]
_CODES = {401: "unauthorized", 403: "forbidden", 404: "not_found", 413: "too_large"}


def refusal(status: int, message: str) -> JSONResponse:
    """An error that belongs to HTTP rather than to a message, in the shape of every other."""
    body = {"error": message, "code": _CODES.get(status, "bad_input"), "retryable": False}
    return JSONResponse(body, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None)


class Guard:
    """Plain ASGI middleware, which costs a fraction of Starlette's own kind."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._token = app, settings.token
        listed = ("localhost", settings.host, *settings.allowed_hosts.split(","))
        self._names = frozenset(_host_name(name.strip()) for name in listed) - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def receive_limited() -> Message:  # a chunked body declares no length
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > MAX_BODY_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        app = self._check(scope) if scope["type"] == "http" else None
        await (app or self._app)(scope, receive_limited, send_marked)

    def _check(self, scope: Scope) -> JSONResponse | None:
        headers = {key: value.decode("latin-1") for key, value in scope["headers"]}
        host, path = headers.get(b"host", "").lower(), scope["path"]
        # A page reaches us under its own origin only by pointing its name here, so unknown names are refused.
        if (name := _host_name(host)) not in self._names and not _is_ip_address(name):
            return refusal(403, "This service does not answer to that host name. Add it to TESC_ALLOWED_HOSTS.")
        if b"origin" in headers and headers[b"origin"].lower().partition("://")[2] != host:
            return refusal(403, "Pages from other sites may not call this service.")
        public = scope["method"] in ("GET", "HEAD") and (path in _PUBLIC or path.startswith(_PUBLIC_FOLDER))
        if self._token and not public and not security.authorized(headers.get(b"authorization", ""), self._token):
            return refusal(401, security.TOKEN_NEEDED)
        if int(headers.get(b"content-length", 0)) > MAX_BODY_BYTES:
            return refusal(413, _TOO_LARGE)
        media_type = headers.get(b"content-type", "").partition(";")[0].strip().lower()
        if scope["method"] == "POST" and media_type != "application/json":  # which no form can send
            return refusal(415, "Send JSON, with the header `Content-Type: application/json`.")
        return None


def _host_name(host: str) -> str:
    return (host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]).lower()


@lru_cache(maxsize=16)
def _is_ip_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
