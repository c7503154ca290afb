"""The pages, their static files, and the large parts of sheets: compressed, and at addresses that can be cached.

Such an address holds a digest of its content, so a browser never has to ask for it again.
"""

import asyncio
import gzip
import hashlib
import re
from functools import cache
from pathlib import Path

from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from tearsim.files.text import write_whole
from tearsim.quest.sheet import Sheet
from tearsim.table.views import View, sheet_view
from tearsim.web.assets import STATIC, static_text

# Not left to `mimetypes`, since the Windows registry often has these wrong.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}
_FOR_EVER = "private, max-age=31536000, immutable"


@cache
def _files() -> dict[str, Path]:
    return {path.relative_to(STATIC).as_posix(): path for path in sorted(STATIC.rglob("*")) if path.is_file()}


@cache
def _version() -> str:
    return "v-" + hashlib.sha256(b"".join(path.read_bytes() for path in _files().values())).hexdigest()[:8]


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(_files()[name].read_bytes())


def page(name: str, root: str, *, status: int = 200) -> Response:
    """An HTML file. `root` leads from its address to the site's."""
    text = static_text(name).replace('"static/', f'"{root}static/{_version()}/')
    return HTMLResponse(text.replace("<head>", f'<head><meta name="tearsim-root" content="{root}">', 1), status)


async def static_file(request: Request) -> Response:
    path = request.path_params["path"]
    name = re.sub(r"^v-\w+/", "", path)
    if name not in _files():
        raise HTTPException(404)
    media_type = _TYPES.get(Path(name).suffix, "application/octet-stream")
    return _from_gzip(request, _compressed(name), media_type, is_lasting=path.startswith(_version()))


def sheet_in_parts(sheet: Sheet, folder: Path) -> View:
    """A sheet's view, with addresses in place of its art. That stays the same from one layout to the next."""
    view, parts = sheet_view(sheet), {}
    folder.mkdir(exist_ok=True)
    for key in ("kinds", "backgrounds"):
        content = to_json(view.pop(key))
        path = folder / hashlib.sha256(content).hexdigest()[:32]
        if path.exists():
            path.touch()  # parts that are not asked for expire
        else:
            write_whole(path, gzip.compress(content, 6))
        parts[key] = f"parts/{path.name}"
    return view | {"parts": parts}


async def sheet_part(request: Request, folder: Path) -> Response:
    """Only those who were given the sheet know its digest."""
    name = request.path_params["digest"]
    if not re.fullmatch(r"[0-9a-f]{32}", name) or not (folder / name).is_file():
        raise HTTPException(404)
    return await asyncio.to_thread(lambda: _from_gzip(request, (folder / name).read_bytes(), "application/json"))


def _from_gzip(request: Request, compressed: bytes, media_type: str, *, is_lasting: bool = True) -> Response:
    headers = {"cache-control": _FOR_EVER} if is_lasting else {}
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(compressed, media_type=media_type, headers=headers | {"content-encoding": "gzip"})
    return Response(gzip.decompress(compressed), media_type=media_type, headers=headers)
