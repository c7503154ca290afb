"""What the table's and the editor's web applications share: guards, static files, errors and warnings."""

import ipaddress
import json
import mimetypes
import socket
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, urlsplit

from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Lifespan, Message, Receive, Scope, Send

from tearsim.errors import InputWarning, TearsimError
from tearsim.files.models import M, read_document
from tearsim.files.text import FILE_MB, decode
from tearsim.table.refusal import Refusal, as_refusal
from tearsim.web.assets import STATIC, static_text

_ONE_AT_A_TIME = threading.Lock()  # the warnings module's state is shared by all threads


@contextmanager
def captured_warnings() -> Iterator[list[str]]:
    """A list that is filled when the block ends."""
    told: list[str] = []
    with _ONE_AT_A_TIME, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        yield told
    told += [str(warning.message) for warning in caught if issubclass(warning.category, InputWarning)]


SMALL_BODY = 200_000
FILE_BODY = FILE_MB * 1_000_000

_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


def make_app(
    page: str, routes: Sequence[BaseRoute], *, lan: bool = False, lifespan: Lifespan[Starlette] | None = None
) -> Starlette:
    """Serves the static file `page` at /, all static files under /static, and the routes.

    A TearsimError in a route becomes `{"error": {"code", "message"}}`.
    """
    for suffix, media_type in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(media_type, suffix)  # the Windows registry often has these wrong

    async def home(_: Request) -> Response:
        return HTMLResponse(static_text(page))

    return Starlette(
        routes=[Route("/", home), *routes, Mount("/static", StaticFiles(directory=STATIC))],
        middleware=[Middleware(_Guard, lan=lan)],
        exception_handlers=dict.fromkeys((TearsimError, HTTPException, ClientDisconnect, Exception), _on_error),
        lifespan=lifespan,
    )


def reply(data: object, *, status: int = 200) -> Response:
    return Response(compact(data), status, media_type="application/json")


def compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"), allow_nan=False)


def download(content: str | bytes, name: str, media_type: str = "application/json") -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(content, media_type=media_type, headers={"content-disposition": disposition})


async def read_body(request: Request, *, limit: int = SMALL_BODY) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise Refusal("over-limit", f"over the limit of {limit:,} bytes for this request", status=413)
    return bytes(body)


async def read_model(request: Request, model: type[M], *, limit: int = SMALL_BODY) -> M:
    """The JSON body, checked as strictly as a file."""
    return read_document(model, decode(await read_body(request, limit=limit), "request"), "request")


def is_loopback(address: str) -> bool:
    found = _ip(address)
    return address == "localhost" or (found is not None and found.is_loopback)


def _ip(address: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(address)
    except ValueError:
        return None


async def _on_error(_: Any, error: Exception) -> Response:
    if isinstance(error, TearsimError):
        refusal = as_refusal(error)
    elif isinstance(error, HTTPException):
        refusal = Refusal("no-route", error.detail, status=error.status_code)
    elif isinstance(error, ClientDisconnect):
        refusal = Refusal("bad-input", "the request was cut short", status=400)
    else:
        refusal = Refusal("internal", "tearsim hit a fault of its own; its terminal has the details", status=500)
    return _refuse(refusal)


def _refuse(refusal: Refusal) -> Response:
    return reply({"error": {"code": refusal.code, "message": str(refusal)}}, status=refusal.status)


class _Guard:
    """Turns away other sites' pages, also those that point a name of their own at this machine."""

    def __init__(self, app: ASGIApp, *, lan: bool) -> None:
        self._app = app
        self._lan = lan
        machine = socket.gethostname().casefold()
        self._names = {machine, machine.split(".")[0] + ".local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._check(Headers(scope=scope), scope["path"]) if scope["type"] == "http" else None
        await (_refuse(refusal) if refusal else self._app)(scope, receive, send_guarded)

    def _check(self, headers: Headers, path: str) -> Refusal | None:
        ours = f"http://{headers.get('host', '')}"
        if not self._is_our_name(ours):
            return Refusal("wrong-host", "open tearsim by the address that its terminal shows", status=403)
        # A link to the page may be followed from anywhere, such as a chat.
        elsewhere = path != "/" and headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        if elsewhere or headers.get("origin", ours) != ours:
            return Refusal("wrong-origin", "only tearsim's own page may ask this", status=403)
        return None

    def _is_our_name(self, url: str) -> bool:
        try:
            name = urlsplit(url).hostname or ""
        except ValueError:
            return False
        return is_loopback(name) or (self._lan and (name in self._names or _ip(name) is not None))
