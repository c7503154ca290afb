"""Routes for par: the solver's tears under a table's own settings. The page asks again until they are there."""

import asyncio
from collections.abc import Sequence
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.files.models import Model
from tearsim.paper.wobble import HANDS
from tearsim.quest.settings import Settings
from tearsim.quest.words import counted
from tearsim.solver.limits import CLEARANCE
from tearsim.solver.solve import GamePlan, Plan, solve, solve_game
from tearsim.table.views import View, result_view
from tearsim.web.app import read_model
from tearsim.web.table.game_routes import finished_table
from tearsim.web.table.par import Progress
from tearsim.web.table.practice_routes import Practice
from tearsim.web.table.room import drawing, room_of

#: For each round: a few seconds' work. Unlike a time, it gives the same par on a slow machine.
EFFORT = 3


class _Whose(Model):
    name: str


def _options(settings: Settings, hand: str | None) -> dict[str, Any]:
    """A player with a handicap gets the par of a hand that keeps further from the icons."""
    clearance = HANDS[hand].clearance if hand else CLEARANCE
    scoring = {"neck": settings.neck, "snap": settings.snap, "tolerance": settings.tolerance}
    return {"length": settings.meter, "clearance": clearance, **scoring}


def _view(plan: Plan | GamePlan, rounds: Sequence[Plan], clearance: float, more: str = "") -> View:
    points = counted(sum(each.result.total for each in rounds), "point")
    if len(rounds) > 1:
        points += " for the whole game"
    careful = f"tears that keep {clearance:g} mm from the icons"
    if plan.total == plan.bound:
        remark = f"Par is {points}, and no {careful} do better."
    else:
        remark = f"Par is {points}: the best found in a short search, with {careful}."
    return {"remark": f"{remark} {more}".strip(), "rounds": [result_view(each.result) for each in rounds]}


async def _practice(request: Request) -> Response:
    room = room_of(request)
    room.device(request)
    desk = await asyncio.to_thread((await read_model(request, Practice)).desk, room)
    options = _options(desk.settings, desk.hand)

    def search(progress: Progress) -> View:
        plan = solve(desk.sheet, desk.cards, **options, effort=EFFORT, progress=progress)
        return _view(plan, [plan], options["clearance"])

    return drawing(room.pars.ask((desk.sheet, desk.cards, *options.values()), search))


async def _game(request: Request) -> Response:
    room = room_of(request)
    room.device(request)
    whose = await read_model(request, _Whose)
    table = finished_table(room)
    game, options = table.game, _options(table.settings, table.seat(whose.name).hand)

    def search(progress: Progress) -> View:
        dealt, effort = (game.sheet, game.boss, game.monsters), EFFORT * len(game.monsters)
        plan = solve_game(*dealt, bonuses=game.bonuses, **options, effort=effort, progress=progress)
        goals = ", but earns nothing for goals" if any(card.goal for card in game.bonuses) else ""
        return _view(plan, plan.rounds, options["clearance"], f"The solver knew all the cards{goals}.")

    return drawing(room.pars.ask((table.opening.id, *options.values()), search))


ROUTES = [Route("/api/par/practice", _practice, methods=["POST"]), Route("/api/par/game", _game, methods=["POST"])]
