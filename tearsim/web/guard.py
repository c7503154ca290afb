"""What every request passes first: it must be meant for this site, and it is answered in its own language."""

import socket
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tearsim.language import preferred_language, using_language
from tearsim.table.refusal import Refusal
from tearsim.web.addresses import is_loopback, parse_ip
from tearsim.web.app import SMALL_BODY, refuse
from tearsim.web.limits import MB, busy

_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
        b"form-action 'none'; frame-ancestors 'none'",
    ),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]


class RequestGuard:
    """Turns away other sites' pages, also those that point a name of their own at this machine.

    `url` is where a proxy serves the site.
    """

    def __init__(self, app: ASGIApp, *, is_on_lan: Callable[[], bool], url: str | None, held_mb: float) -> None:
        self._app, self._is_on_lan, self._held_mb = app, is_on_lan, held_mb
        machine = socket.gethostname().casefold()
        self._names = {machine, machine.split(".")[0] + ".local"}
        self._public = urlsplit(url) if url else None
        self._held = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received = 0

        async def receive_counted() -> Message:
            nonlocal received
            message = await receive()
            received += (size := len(message.get("body", b"")))
            self._held += size
            if received > SMALL_BODY and self._held > self._held_mb * MB:
                raise busy()
            return message

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                # A first visit loads dozens of scripts and styles, to which the page's own policy applies.
                is_script = scope["path"].startswith("/static/") and scope["path"].endswith((".js", ".css"))
                message["headers"] = [*message["headers"], *(() if is_script else _HEADERS)]
                MutableHeaders(scope=message).setdefault("cache-control", "private, no-cache")
            await send(message)

        # Some proxies pass on the path of the public address, and some strip it.
        prefix, headers = unquote(self._public.path) if self._public else "/", Headers(scope=scope)
        answer: Response | None = None
        if scope["path"].startswith(prefix):
            scope = {**scope, "path": scope["path"][len(prefix) - 1 :]}
        elif self._public and scope["path"] == prefix[:-1]:
            answer = RedirectResponse(self._public.path)
        try:
            with using_language(preferred_language(headers.get("accept-language", ""))):
                await (answer or self._check(headers, scope) or self._app)(scope, receive_counted, send_guarded)
        finally:
            self._held -= received

    def _check(self, headers: Headers, scope: Scope) -> Response | None:
        ours = f"http://{headers.get('host', '')}"
        if not self._is_our_name(host_name(ours)):
            return refuse(Refusal("wrong-host", "Open tearsim by the address that its terminal shows."))
        origins = [ours, f"{self._public.scheme}://{self._public.netloc}"] if self._public else [ours]
        # A link to a page may be followed from anywhere, such as a chat.
        is_page = scope["method"] == "GET" and "/api/" not in scope["path"]
        elsewhere = not is_page and headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        if elsewhere or headers.get("origin", ours) not in origins:
            return refuse(Refusal("wrong-origin", "Only tearsim's own pages may ask this."))
        return None

    def _is_our_name(self, name: str) -> bool:
        if self._public and name == self._public.hostname:
            return True
        return is_loopback(name) or (self._is_on_lan() and (name in self._names or parse_ip(name) is not None))


@lru_cache(maxsize=100)
def host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
