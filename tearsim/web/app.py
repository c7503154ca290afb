"""What the table's and the editor's web applications share: guards, static files, errors and warnings."""

import ipaddress
import json
import mimetypes
import socket
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Lifespan, Message, Receive, Scope, Send

from tearsim.errors import InputError, InputWarning, LimitError, RuleError, TearsimError
from tearsim.files.models import M, read_document
from tearsim.files.text import FILE_MB, decode
from tearsim.table.refusal import Refusal
from tearsim.web.assets import STATIC, static_text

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
#: The HTTP status of each refusal's code. Any other is a conflict with the state of things, 409.
_STATUSES = {
    **dict.fromkeys(("bad-input", "over-limit", "rule"), 422),
    **dict.fromkeys(("hidden", "no-token", "not-host", "not-invited", "wrong-host", "wrong-origin", "wrong-seat"), 403),
    **dict.fromkeys(("no-file", "no-game", "no-seat"), 404),
    "busy": 429,
    "internal": 500,
    "disk": 507,
}
_USUAL_PORTS = {"http": 80, "https": 443}
_WARNINGS_LOCK = threading.Lock()  # the warnings module's state is shared by all threads


def make_app(
    page: str,
    routes: Sequence[BaseRoute],
    *,
    lan: bool = False,
    url: str | None = None,
    lifespan: Lifespan[Starlette] | None = None,
) -> Starlette:
    """Serves the static file `page` at /, all static files under /static, and the routes.

    `url` is where a proxy serves it. A TearsimError in a route becomes `{"error": {"code", "message"}}`.
    """
    for suffix, media_type in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(media_type, suffix)  # the Windows registry often has these wrong

    async def home(_: Request) -> Response:
        return HTMLResponse(static_text(page))

    return Starlette(
        routes=[Route("/", home), *routes, Mount("/static", StaticFiles(directory=STATIC))],
        middleware=[Middleware(_Guard, lan=lan, url=url)],
        exception_handlers=dict.fromkeys((TearsimError, HTTPException, ClientDisconnect, Exception), _on_error),
        lifespan=lifespan,
    )


def reply(data: object, *, status: int = 200) -> Response:
    return Response(compact(data), status, media_type="application/json")


def drawing(view: Mapping[str, Any]) -> Response:
    """A reply full of coordinates, which pydantic writes several times as fast as the json module."""
    return Response(to_json(view), media_type="application/json")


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
            raise LimitError(f"over the limit of {limit:,} bytes for this request")
    return bytes(body)


async def read_model(request: Request, model: type[M], *, limit: int = SMALL_BODY) -> M:
    """The JSON body, checked as strictly as a file."""
    return read_document(model, decode(await read_body(request, limit=limit), "request"), "request")


@contextmanager
def captured_warnings() -> Iterator[list[str]]:
    """A list that is filled with the input warnings when the block ends."""
    told: list[str] = []
    with _WARNINGS_LOCK, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        yield told
    told += [str(warning.message) for warning in caught if issubclass(warning.category, InputWarning)]


def query_number(request: Request, name: str) -> int:
    """A whole number in the query; -1 if there is none."""
    given = request.query_params.get(name, "")
    return int(given) if given.isdecimal() and len(given) < 20 else -1


def is_loopback(address: str) -> bool:
    found = _ip(address)
    return address == "localhost" or (found is not None and found.is_loopback)


def _ip(address: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(address)
    except ValueError:
        return None


async def _on_error(_: Any, error: Exception) -> Response:
    match error:
        case Refusal():
            return _refuse(error.code, str(error))
        case LimitError():
            return _refuse("over-limit", str(error))
        case RuleError():
            return _refuse("rule", str(error))
        case TearsimError():
            return _refuse("bad-input", str(error))
        case HTTPException():
            return _refuse("no-route", error.detail, error.status_code)
        case ClientDisconnect():
            return _refuse("bad-input", "the request was cut short")
    return _refuse("internal", "tearsim hit a fault of its own; its terminal has the details")


def _refuse(code: str, message: str, status: int | None = None) -> Response:
    return reply({"error": {"code": code, "message": message}}, status=status or _STATUSES.get(code, 409))


def public_url(given: str) -> str:
    """The address at which a proxy serves a page, in the form that browsers send it, and ending in a slash."""
    try:
        parts = urlsplit(given.strip())
        name, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        name = ""
    if not name or parts.scheme not in _USUAL_PORTS or parts.query or parts.fragment or parts.username:
        raise InputError("expected an address such as https://table.example.org/, with no ? or # part")
    host = (f"[{name}]" if ":" in name else name) + ("" if port in (None, _USUAL_PORTS[parts.scheme]) else f":{port}")
    return f"{parts.scheme}://{host}{quote(parts.path.rstrip('/'), safe='/%')}/"


class _Guard:
    """Turns away other sites' pages, also those that point a name of their own at this machine."""

    def __init__(self, app: ASGIApp, *, lan: bool, url: str | None) -> None:
        self._app = app
        self._lan = lan
        machine = socket.gethostname().casefold()
        self._names = {machine, machine.split(".")[0] + ".local"}
        self._public = urlsplit(url) if url else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer: Response | None = None
        if scope["type"] == "http":
            # Some proxies pass on the path of the public address, and some strip it.
            prefix = unquote(self._public.path) if self._public else "/"
            if scope["path"].startswith(prefix):
                scope = {**scope, "path": scope["path"][len(prefix) - 1 :]}
            if self._public and scope["path"] == prefix[:-1]:
                answer = RedirectResponse(self._public.path)
            answer = answer or self._check(Headers(scope=scope), scope["path"])
        await (answer or self._app)(scope, receive, send_guarded)

    def _check(self, headers: Headers, path: str) -> Response | None:
        ours = f"http://{headers.get('host', '')}"
        if not self._is_our_name(ours):
            return _refuse("wrong-host", "open tearsim by the address that its terminal shows")
        origins = [ours, f"{self._public.scheme}://{self._public.netloc}"] if self._public else [ours]
        # A link to the page may be followed from anywhere, such as a chat.
        elsewhere = path != "/" and headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        if elsewhere or headers.get("origin", ours) not in origins:
            return _refuse("wrong-origin", "only tearsim's own page may ask this")
        return None

    def _is_our_name(self, url: str) -> bool:
        try:
            name = urlsplit(url).hostname or ""
        except ValueError:
            return False
        if self._public and name == self._public.hostname:
            return True
        return is_loopback(name) or (self._lan and (name in self._names or _ip(name) is not None))
