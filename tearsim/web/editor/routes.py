"""The editor's web application. Its routes are private to its page."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import asdict

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.design.balance.rating import MARKS
from tearsim.design.generate.presets import PAGES, PRESETS, SIZES, size_of
from tearsim.draw.print import printer
from tearsim.files.models import M, Model, read_document
from tearsim.formats.builtin import SHEET_NAMES
from tearsim.formats.deck_json import deck_to_dict
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.formats.loading import load_deck
from tearsim.formats.pictures.cutout import Cutout
from tearsim.formats.saving import SHEET_FORMATS
from tearsim.paper.wobble import HANDS
from tearsim.quest.conditions import BACK_WILDS, CONDITIONS
from tearsim.quest.icons import FRONT_CATEGORIES
from tearsim.quest.settings import NECK
from tearsim.quest.sheet import SCENERIES
from tearsim.quest.words import goal_choices
from tearsim.solver.limits import LENGTH
from tearsim.table.views import View, kind_view
from tearsim.web.app import FILE_BODY, captured_warnings, make_app, read_body, read_model, reply
from tearsim.web.editor.draft import Draft
from tearsim.web.editor.jobs import ORDERS, Jobs
from tearsim.web.editor.questions import QUESTIONS
from tearsim.web.editor.sheet_folder import BUILT_IN, SheetFolder
from tearsim.web.editor.uploads import READERS, Reader
from tearsim.web.table.app import DraftTable

_DRAFT_BODY = 2 * FILE_BODY  # a draft spells out what a file leaves to defaults


class Place(Model):
    folder: str
    source: str
    stamp: str | None = None


class Save(Model):
    draft: Draft
    name: str
    folder: str
    stamp: str | None
    overwrite: bool


class PlayRequest(Model):
    draft: Draft


class Poll(Model):
    job: str
    cancel: bool


def editor_app(folder: SheetFolder) -> Starlette:
    jobs, table = Jobs(), DraftTable()

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        await run_in_threadpool(jobs.close)
        await run_in_threadpool(table.close)

    def start(_: Request) -> Response:
        return reply({"folder": str(folder.path), "start": folder.start, "stock": _stock()})

    def sheets(_: Request) -> Response:
        built_in = [BUILT_IN + name for name in SHEET_NAMES]
        return reply({"folder": str(folder.path), "sheets": folder.sheets(), "builtIn": built_in})

    def save(order: Save) -> View:
        return folder.save(order.draft, order.name, folder=order.folder, stamp=order.stamp, overwrite=order.overwrite)

    routes = [
        Route("/api/start", start),
        Route("/api/sheets", sheets),
        _posted("open", Place, lambda place: folder.open(place.source, folder=place.folder)),
        _posted("compare", Place, lambda place: folder.compare(place.source, place.stamp, folder=place.folder)),
        _posted("save", Save, save),
        _posted("play", PlayRequest, lambda order: {"url": table.open(*order.draft.game())}),
        _posted("poll", Poll, lambda poll: jobs.poll(poll.job, cancel=poll.cancel)),
        *(_posted(name, model, lambda order: {"job": jobs.start(order.run)}) for name, model in ORDERS.items()),
        *(_posted(name, model, model.answer) for name, model in QUESTIONS.items()),
        *(_reading(name, model) for name, model in READERS.items()),
    ]
    return make_app("editor/index.html", routes, lifespan=lifespan)


def _posted(name: str, model: type[M], answer: Callable[[M], object]) -> Route:
    async def endpoint(request: Request) -> Response:
        return reply(await run_in_threadpool(answer, await read_model(request, model, limit=_DRAFT_BODY)))

    return Route(f"/api/{name}", endpoint, methods=["POST"])


def _reading(name: str, model: type[Reader]) -> Route:
    """The body is a file, so its name and the reader's options come in the query."""

    def read(data: bytes, source: str, options: str) -> View:
        with captured_warnings() as remarks:
            reader = read_document(model, options, "request")
            found = reader.read(data, source)
        return found | {"remarks": list(map(reader.reword, remarks))}

    async def endpoint(request: Request) -> Response:
        data, query = await read_body(request, limit=FILE_BODY), request.query_params
        return reply(await run_in_threadpool(read, data, query.get("file", ""), query.get("options", "{}")))

    return Route(f"/api/read/{name}", endpoint, methods=["POST"])


def _stock() -> View:
    """All that the page needs and that no edit changes."""
    fields = ("key", "form", "label", "about", "default")
    return {
        "looks": {name: kind_view(kind) | {"size": size_of(kind, {})} for name, kind in built_in_kinds().items()},
        "deck": deck_to_dict(load_deck()),
        "conditions": [{field: getattr(condition, field) for field in fields} for condition in CONDITIONS.values()],
        "backWilds": list(BACK_WILDS),
        "goals": goal_choices(),
        "sizes": SIZES,
        "frontCategories": FRONT_CATEGORIES,
        "pages": PAGES,
        "presets": {name: {"gap": preset.gap} for name, preset in PRESETS.items()},
        "sceneries": SCENERIES,
        "cutout": asdict(Cutout()),
        "marks": {key: {"title": mark.title, "meaning": mark.meaning} for key, mark in MARKS.items()},
        "hands": list(HANDS),
        "length": LENGTH,
        "neck": NECK,
        "formats": SHEET_FORMATS,
        "printer": {"pages": list(printer.PAGES), "margin": printer.MARGIN},
    }
