"""The editor's routes, which are private to its page. The site mounts them, and its workers do the work."""

from collections.abc import Callable

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.draw.print.printer import default_page
from tearsim.files.models import M, Model
from tearsim.formats.builtin import SHEET_NAMES
from tearsim.table.views import View
from tearsim.web.app import FILE_BODY, read_body, read_model, reply
from tearsim.web.editor import work
from tearsim.web.editor.draft import Draft
from tearsim.web.editor.jobs import ORDERS
from tearsim.web.editor.questions import QUESTIONS
from tearsim.web.editor.sheet_folder import BUILT_IN, SheetFolder, open_copy
from tearsim.web.editor.stock import stock
from tearsim.web.site import keep_sheet, read_upload, run_job, share_sheet, start_job, visitor_of

_DRAFT_BODY = 2 * FILE_BODY  # a draft spells out what a file leaves to defaults


class FileRequest(Model):
    folder: str
    source: str
    stamp: str | None = None


class SaveRequest(Model):
    draft: Draft
    name: str
    folder: str
    stamp: str | None
    overwrite: bool


def editor_routes(folder: SheetFolder | None) -> list[Route]:
    """Only the host on this machine reaches the `folder`. To anyone else its name is "", and it has no files."""

    def folder_for(request: Request) -> SheetFolder | None:
        return folder if visitor_of(request).has_files else None

    def start(request: Request) -> Response:
        own = folder_for(request)
        place = {"folder": str(own.path), "start": own.start} if own else {"folder": "", "start": ""}
        return reply(place | {"stock": stock(), "page": default_page(request.query_params.get("locale") or "und")})

    def sheets(request: Request) -> Response:
        own, built_in = folder_for(request), [BUILT_IN + name for name in SHEET_NAMES]
        listed = {"folder": str(own.path), "sheets": own.sheets()} if own else {"folder": "", "sheets": []}
        return reply(listed | {"builtIn": built_in})

    async def open_sheet(request: Request) -> Response:
        asked, own = await read_model(request, FileRequest), folder_for(request)
        if own:
            return reply(await run_in_threadpool(own.open, asked.source, folder=asked.folder))
        return reply(await run_job(request, "quick", open_copy, asked.source))

    def on_folder(name: str, model: type[M], answer: Callable[[SheetFolder, M], object]) -> Route:
        async def endpoint(request: Request) -> Response:
            visitor_of(request).must_have_files()
            assert folder
            return reply(await run_in_threadpool(answer, folder, await read_model(request, model, limit=_DRAFT_BODY)))

        return Route(f"/api/{name}", endpoint, methods=["POST"])

    return [
        Route("/api/start", start),
        Route("/api/sheets", sheets),
        Route("/api/open", open_sheet, methods=["POST"]),
        on_folder("compare", FileRequest, _compare),
        on_folder("save", SaveRequest, _save),
        Route("/api/play", _play, methods=["POST"]),
        Route("/api/share", _share, methods=["POST"]),
        Route("/api/read/{name}", _read_file, methods=["POST"]),
        *map(_question, QUESTIONS),
        *map(_order, ORDERS),
    ]


def _compare(folder: SheetFolder, asked: FileRequest) -> str:
    return folder.compare(asked.source, asked.stamp, folder=asked.folder)


def _save(folder: SheetFolder, asked: SaveRequest) -> View:
    return folder.save(asked.draft, asked.name, folder=asked.folder, stamp=asked.stamp, overwrite=asked.overwrite)


async def _game_file(request: Request) -> tuple[str, bytes]:
    return await run_job(request, "quick", work.game_file, await read_body(request, limit=_DRAFT_BODY))


async def _play(request: Request) -> Response:
    return reply({"label": await keep_sheet(request, *await _game_file(request))})


async def _share(request: Request) -> Response:
    _, content = await _game_file(request)
    return reply(await share_sheet(request, content))


def _json(text: str) -> Response:
    return Response(text, media_type="application/json")


async def _read_file(request: Request) -> Response:
    name, body = request.path_params["name"], await read_upload(request)
    return _json(await run_job(request, "upload", work.read_file, name, body))


def _question(name: str) -> Route:
    async def endpoint(request: Request) -> Response:
        body = await read_body(request, limit=_DRAFT_BODY)
        return _json(await run_job(request, "upload" if QUESTIONS[name].IS_SLOW else "quick", work.answer, name, body))

    return Route(f"/api/{name}", endpoint, methods=["POST"])


def _order(name: str) -> Route:
    async def endpoint(request: Request) -> Response:
        body = await read_body(request, limit=_DRAFT_BODY)
        return reply({"job": start_job(request, "tuning", work.run_order, name, body)})

    return Route(f"/api/{name}", endpoint, methods=["POST"])
