"""What the solver tells a player, as views: par for practice and for a game, and the coach's word on a round."""

from collections.abc import Callable, Iterable
from typing import Any

from tearsim.language import N_, _, ngettext
from tearsim.quest.game import ROUNDS, Game
from tearsim.quest.scoring import Result
from tearsim.quest.settings import Settings
from tearsim.quest.standings import goal_points
from tearsim.solver.solve import solve, solve_game
from tearsim.table.views import View, result_view

Progress = Callable[[float, str], None]

#: For each round and each hand that is tried. Unlike a time, it gives the same par on a slow machine.
EFFORT = 1.5
_HAND_ASSUMED = {
    "steady": N_("It assumes a steady hand."),
    "average": N_("It assumes an average hand."),
    "shaky": N_("It assumes a shaky hand."),
    "child": N_("It assumes a child's hand."),
}


def _options(settings: Settings, hand: str | None) -> dict[str, Any]:
    """A player without a handicap gets the par of a steady hand."""
    scoring = {"neck": settings.neck, "snap": settings.snap, "tolerance": settings.tolerance}
    return {"length": settings.meter, "hand": hand or "steady", **scoring}


def practice_par_view(played: Result, hand: str | None, progress: Progress) -> View:
    """The search starts from the player's own tears, so par is never less than their score."""
    options = _options(played.settings, hand)
    plan = solve(played.sheet, played.cards, **options, start=played.tears, effort=EFFORT, progress=progress)
    text = _par_words(plan.total, played.total, options["hand"])
    return {"text": text, "rounds": [result_view(plan.result) | {"total": plan.total}]}


def game_par_view(game: Game, name: str, progress: Progress) -> View:
    """Par for a finished game in this player's seat. It starts from their own rounds, and is never below them."""
    player, rivals = game.player(name), [other for other in game.players if other.name != name]
    options, deal = _options(game.settings, player.hand), (game.sheet, game.boss, game.monsters)
    plan = solve_game(
        *deal, bonuses=game.bonuses, **options, start=player.rounds, effort=ROUNDS * EFFORT, progress=progress
    )

    def with_goals(rounds: Iterable[tuple[Result, int]]) -> list[tuple[Result, int]]:
        """Goals are settled against what the other players tore."""
        settled = []
        for n, (result, points) in enumerate(rounds):
            if game.bonuses and (goal := game.bonuses[n].goal):
                points += goal_points(goal, [result, *(rival.rounds[n].result for rival in rivals)])[0]
            settled.append((result, points))
        return settled

    def total(rounds: list[tuple[Result, int]]) -> int:
        return sum(points for _result, points in rounds)

    own = with_goals((played.result, played.result.total) for played in player.rounds)
    best = max(own, with_goals((each.result, each.total) for each in plan.rounds), key=total)
    text = _par_words(total(best), total(own), options["hand"]) + " " + _("The solver knew all the cards.")
    return {"text": text, "rounds": [result_view(result) | {"total": points} for result, points in best]}


def _par_words(par: int, own: int, hand: str) -> str:
    if own and par == own:
        return ngettext(
            "Par is your own {count} point: a short search found nothing better.",
            "Par is your own {count} points: a short search found nothing better.",
            par,
        )
    found = ngettext(
        "Par is {count} point: the best found in a short search.",
        "Par is {count} points: the best found in a short search.",
        par,
    )
    return f"{found} {_(_HAND_ASSUMED[hand])}"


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
