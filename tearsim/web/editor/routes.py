"""The editor's web application. Its routes are private to its page."""

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.design.generate.presets import GAP, PAGES, PRESETS, SIZES, size_of
from tearsim.draw.print import printer
from tearsim.errors import InputError, quote
from tearsim.formats.kinds_json import built_in_kinds, kind_to_dict
from tearsim.formats.own_kinds import parse_kind
from tearsim.formats.saving import SHEET_FORMATS
from tearsim.formats.svg.decoding import decode_svg
from tearsim.quest.cards import Deck
from tearsim.quest.icons import FRONT_CATEGORIES
from tearsim.quest.settings import NECK
from tearsim.table.views import View, card_view, kind_view
from tearsim.web.app import FILE_BODY, captured_warnings, make_app, read_body, read_model, reply
from tearsim.web.editor.questions import Check, Generate, Par, Print, Question, Save, Tear
from tearsim.web.editor.sheet_file import SheetFile

_DRAFT_BODY = 2 * FILE_BODY  # a draft spells out what a file leaves to defaults
_QUESTIONS: dict[str, type[Question]] = {"check": Check, "generate": Generate, "tear": Tear, "par": Par, "print": Print}


def editor_app(file: SheetFile, deck: Deck) -> Starlette:
    def opening(_: Request) -> Response:
        return reply(file.open() | {"stock": _stock(deck)})

    async def save(request: Request) -> Response:
        order = await read_model(request, Save, limit=_DRAFT_BODY)
        sheet = await run_in_threadpool(order.draft.sheet)
        how = order.model_dump(include={"name", "folder", "stamp", "overwrite"})
        return reply(await run_in_threadpool(file.save, sheet, **how))

    async def kind(request: Request) -> Response:
        drawing = await read_body(request, limit=FILE_BODY)
        given = [request.query_params.get(key, "") for key in ("file", "name", "category", "value")]
        return reply(await run_in_threadpool(_import_kind, drawing, *given))

    def asking(path: str, model: type[Question]) -> Route:
        async def ask(request: Request) -> Response:
            question = await read_model(request, model, limit=_DRAFT_BODY)
            return reply(await run_in_threadpool(question.answer, deck))

        return Route(f"/api/{path}", ask, methods=["POST"])

    routes = [
        Route("/api/open", opening),
        Route("/api/save", save, methods=["POST"]),
        Route("/api/kind", kind, methods=["POST"]),
        *(asking(path, model) for path, model in _QUESTIONS.items()),
    ]
    return make_app("editor/index.html", routes)


def _stock(deck: Deck) -> View:
    """All that the page needs and that no edit changes."""
    return {
        "looks": {name: kind_view(kind) | {"size": size_of(kind, {})} for name, kind in built_in_kinds().items()},
        "cards": [card_view(card) for card in deck.cards if card.quests],
        "sizes": SIZES,
        "frontCategories": FRONT_CATEGORIES,
        "pages": PAGES,
        "presets": list(PRESETS),
        "gap": GAP,
        "neck": NECK,
        "formats": SHEET_FORMATS,
        "printer": {"pages": list(printer.PAGES), "margin": printer.MARGIN},
    }


def _import_kind(drawing: bytes, source: str, name: str, category: str, value: str) -> View:
    if value and not (value.isdecimal() and len(value) < 10):
        raise InputError(f"a value is a whole number above 0, got {quote(value)}", source=source)
    with captured_warnings() as told:
        kind = parse_kind(name, category, decode_svg(drawing, source), source, value=int(value) if value else None)
    return {"name": kind.name, "kind": kind_to_dict(kind), "look": kind_view(kind), "remarks": told}
