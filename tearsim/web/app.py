"""What all routes share: reading requests, replies, refusals and warnings."""

import asyncio
import json
import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from tearsim.errors import InputWarning, LimitError, RuleError, TearsimError
from tearsim.files.models import M, read_document
from tearsim.files.text import FILE_MB
from tearsim.language import _
from tearsim.table.refusal import Refusal
from tearsim.web.limits import busy

SMALL_BODY = 200_000
STALL_SECONDS = 60
FILE_BODY = FILE_MB * 1_000_000

#: The HTTP status of each refusal's code. Any other is a conflict with the state of things, 409.
_STATUSES = {
    **dict.fromkeys(("bad-input", "over-limit", "rule"), 422),
    **dict.fromkeys(("hidden", "locked", "no-files", "no-token", "not-host", "not-invited"), 403),
    **dict.fromkeys(("wrong-host", "wrong-origin", "wrong-seat"), 403),
    **dict.fromkeys(("no-file", "no-game", "no-job", "no-room", "no-route", "no-seat", "no-share"), 404),
    **dict.fromkeys(("busy", "too-many"), 429),
    "too-large": 413,
    "internal": 500,
    "disk": 507,
}
_WARNINGS_LOCK = threading.Lock()  # the warnings module's state is shared by all threads


def reply(data: object, *, status: int = 200) -> Response:
    return Response(compact(data), status, media_type="application/json")


def drawing(view: Mapping[str, Any]) -> Response:
    """A reply full of coordinates, which pydantic writes several times as fast as the json module."""
    return encoded(to_json(view))


def encoded(content: bytes) -> Response:
    """A reply of JSON that a worker has written."""
    return Response(content, media_type="application/json")


def compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"), allow_nan=False)


def download(content: str | bytes, name: str, media_type: str = "application/json") -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(content, media_type=media_type, headers={"content-disposition": disposition})


async def read_body(request: Request, *, limit: int = SMALL_BODY) -> bytes:
    body = bytearray()
    # A phone that loses its signal in mid-upload would otherwise hold its part for as long as the server runs.
    try:
        async with asyncio.timeout(STALL_SECONDS) as deadline:
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise Refusal("too-large", _("That is over the limit of {size} MB.", size=limit / 1_000_000))
                deadline.reschedule(asyncio.get_running_loop().time() + STALL_SECONDS)
    except TimeoutError:
        raise busy() from None
    return bytes(body)


async def read_model(request: Request, model: type[M], *, limit: int = SMALL_BODY) -> M:
    body = await read_body(request, limit=limit)
    return parse_model(model, body) if len(body) <= SMALL_BODY else await asyncio.to_thread(parse_model, model, body)


def parse_model(model: type[M], body: bytes) -> M:
    """A JSON body, checked as strictly as a file."""
    return read_document(model, body.decode(errors="replace"), "request")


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


def as_refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case TearsimError():
            kinds = {"over-limit": LimitError, "rule": RuleError, "bad-input": TearsimError}
            return Refusal(next(code for code, kind in kinds.items() if isinstance(error, kind)), str(error))
        case HTTPException():
            return Refusal("no-route", error.detail)
        case ClientDisconnect():
            return Refusal("bad-input", "The request was cut short.")
    return Refusal("internal", _("tearsim hit a fault of its own. Its terminal has the details."))


def status_of(refusal: Refusal) -> int:
    return _STATUSES.get(refusal.code, 409)


def refuse(refusal: Refusal) -> Response:
    error = {"code": refusal.code, "message": refusal.message, **refusal.details}
    return reply({"error": error}, status=status_of(refusal))
