"""Routes for the game at the table: its sheet, making moves, and asking the solver about a round or the whole game."""

import asyncio
from pathlib import Path

from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.files.models import Model
from tearsim.formats.fields import Pair
from tearsim.language import _, current_language
from tearsim.quest.game import Game
from tearsim.quest.scoring import Result
from tearsim.quest.sheet import Sheet
from tearsim.table.coaching import coach_view, game_par_view
from tearsim.table.events import AnyEvent, Stroke
from tearsim.table.player_view import keeping_view, paper_view
from tearsim.table.refusal import Refusal
from tearsim.table.state import Table
from tearsim.table.views import View
from tearsim.web.app import download, drawing, encoded, query_number, read_model, reply
from tearsim.web.jobs import Progress
from tearsim.web.site import run_job, site_of, start_job, visitor_of
from tearsim.web.site_routes import game_pdf
from tearsim.web.static_files import sheet_in_parts
from tearsim.web.table.room_routes import room_of, room_view

_MOST_SHEET_VIEWS = 200


class _Move(Model):
    game: str = ""
    round: int = 0
    move: AnyEvent
    force: bool = False
    #: With a stroke: the number of tears in the paper that the page holds.
    have: int | None = None


class _Whose(Model):
    name: str
    round: int = 1


class _Keeping(Model):
    name: str
    point: Pair


def _table_of(request: Request) -> Table:
    return room_of(request).visible_table(visitor_of(request).device)


async def _sheet(request: Request) -> Response:
    """All of a room's devices ask at once, and share one job. One that fails is tried again by each."""
    site, table = site_of(request), _table_of(request)
    key, views = (table.sheet_key, current_language()), site.sheet_views
    if key in views:
        await asyncio.wait([view := views[key]])
        if not view.exception():
            return encoded(view.result())
    if len(views) >= _MOST_SHEET_VIEWS:
        del views[next(iter(views))]
    view = views[key] = asyncio.ensure_future(run_job(request, "quick", _sheet_json, table.sheet, site.parts))
    return encoded(await view)


def _sheet_json(sheet: Sheet, parts: Path) -> bytes:
    return to_json(sheet_in_parts(sheet, parts))


async def _pdf(request: Request) -> Response:
    table = _table_of(request)
    pdf = await run_job(request, "upload", game_pdf, table.sheet, table.deck, request.query_params.get("page"))
    return download(pdf, f"{table.sheet.name or 'game'}.pdf", "application/pdf")


async def _paper(request: Request) -> Response:
    name = request.query_params.get("name", "")
    return await _paper_of(request, _table_of(request), name, query_number(request, "round"))


async def _paper_of(request: Request, table: Table, name: str, number: int) -> Response:
    holder = visitor_of(request).device.holder
    seat = table.seat(name)
    return await room_of(request).session.throttled(holder, lambda: drawing(paper_view(table, seat, number, holder)))


async def _move(request: Request) -> Response:
    """A stroke is answered with the paper after it, or as `late`. Any other move is answered with the view."""
    room, sent = room_of(request), await read_model(request, _Move)
    device, moment = visitor_of(request).device, (sent.game, sent.round)
    if not isinstance(sent.move, Stroke):
        await room.move(sent.move, device, moment, force=sent.force)
        return drawing(room_view(request))
    if paper := await room.tear(sent.move, device, moment, sent.have):
        # Compressing it would take a twentieth of the stroke's time, and seldom save a round trip.
        return Response(to_json(paper), media_type="application/json", headers={"content-encoding": "identity"})
    table = room.session.table
    if any(late.id == sent.move.id for late in table.seat(sent.move.name).turn.late):
        return reply({"late": True})
    return await _paper_of(request, table, sent.move.name, sent.round)


async def _keeping(request: Request) -> Response:
    asked, table = await read_model(request, _Keeping), _table_of(request)
    visitor_of(request).device.must_hold(seat := table.seat(asked.name))
    point = asked.point[0], asked.point[1]
    return reply(await room_of(request).session.throttled(seat.holder, lambda: keeping_view(table, seat, point)))


async def _coach(request: Request) -> Response:
    whose, table = await read_model(request, _Whose), _table_of(request)
    if not 1 <= whose.round <= table.scored:
        raise Refusal("not-now", _("The coach speaks once the round is over."))
    seat = table.seat(whose.name)
    played = table.game.player(seat.name).rounds[whose.round - 1].torn
    key = f"coach {table.header.id} {whose.round} {len(played.tears)} {seat.name}"
    return reply({"job": start_job(request, "search", _coaching, played, seat.hand, key=key)})


def _coaching(played: Result, hand: str | None, progress: Progress) -> View:
    return coach_view(played, hand, progress.report)


async def _par(request: Request) -> Response:
    whose, table = await read_model(request, _Whose), _table_of(request)
    if table.phase != "over":
        raise Refusal("not-now", _("The game is not over yet."))
    seat = table.seat(whose.name)
    key = f"par {table.header.id} {len(seat.turn.tears)} {seat.name}"
    return reply({"job": start_job(request, "search", _game_par, table.game, seat.name, key=key)})


def _game_par(game: Game, name: str, progress: Progress) -> View:
    return game_par_view(game, name, progress.report)


ROUTES = [
    Route("/api/move", _move, methods=["POST"]),
    Route("/api/sheet", _sheet),
    Route("/api/pdf", _pdf),
    Route("/api/paper", _paper),
    Route("/api/keeping", _keeping, methods=["POST"]),
    Route("/api/coach", _coach, methods=["POST"]),
    Route("/api/par/game", _par, methods=["POST"]),
]
