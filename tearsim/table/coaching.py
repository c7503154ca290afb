"""What the solver tells a player, as views: par for practice and for a game, and the coach's word on a round."""

from collections.abc import Callable
from typing import Any

from tearsim.quest.game import Game
from tearsim.quest.grammar import counted
from tearsim.quest.scoring import Result
from tearsim.quest.settings import Settings
from tearsim.solver.solve import solve, solve_game
from tearsim.table.views import View, result_view

Progress = Callable[[float, str], None]

#: For each round and each hand that is tried. Unlike a time, it gives the same par on a slow machine.
EFFORT = 1.0


def _options(settings: Settings, hand: str | None) -> dict[str, Any]:
    """A player without a handicap gets the par of a steady hand."""
    scoring = {"neck": settings.neck, "snap": settings.snap, "tolerance": settings.tolerance}
    return {"length": settings.meter, "hand": hand or "steady", **scoring}


def practice_par_view(played: Result, hand: str | None, progress: Progress) -> View:
    """The search starts from the player's own tears, so par is never less than their score."""
    options = _options(played.settings, hand)
    plan = solve(played.sheet, played.cards, **options, start=played.tears, effort=EFFORT, progress=progress)
    points = counted(plan.total, "point")
    if played.total and plan.total == played.total:
        text = f"Par is your own {points}: a short search found nothing better."
    else:
        text = f"Par is {points}: the best found in a short search, for {_article(options['hand'])} hand."
    return {"text": text, "rounds": [result_view(plan.result) | {"total": plan.total}]}


def game_par_view(game: Game, hand: str | None, progress: Progress) -> View:
    options, effort = _options(game.settings, hand), EFFORT * len(game.monsters)
    plan = solve_game(
        game.sheet, game.boss, game.monsters, bonuses=game.bonuses, **options, effort=effort, progress=progress
    )
    goals = ", but earns nothing for goals" if any(card.goal for card in game.bonuses) else ""
    text = (
        f"Par is {counted(plan.total, 'point')} for the whole game: the best found in a short search, for "
        f"{_article(options['hand'])} hand. The solver knew all the cards{goals}."
    )
    return {"text": text, "rounds": [result_view(each.result) | {"total": each.total} for each in plan.rounds]}


def _article(hand: str) -> str:
    return {"average": "an average", "child": "a child's"}.get(hand, f"a {hand}")


def coach_view(played: Result, hand: str | None, progress: Progress) -> View:
    """The best found on the player's own paper, and the one change that gains most. Lines are in front coordinates."""
    from tearsim.play.coach import coach  # late: SciPy is slow to import

    coaching = coach(played, hand=hand, effort=2 * EFFORT, progress=progress)
    view = {
        "played": result_view(played),
        "best": result_view(coaching.best),
        "beaten": coaching.beaten,
        "solver": coaching.solver_total,
        "change": None,
    }
    if change := coaching.change:
        lines = {"added": change.added, "dropped": [played.tears[n] for n in change.dropped]}
        drawn = {key: [line.round(2).tolist() for line in played.sheet.front_lines(lines[key])] for key in lines}
        view["change"] = {"text": change.message, "gain": change.gain, "paper": result_view(change.result), **drawn}
    return view
