"""`advise`: the best next round from any point of a game. SciPy is imported only when it runs."""

from dataclasses import dataclass
from typing import Any

from tearsim.errors import as_count
from tearsim.formats.loading import Source, load_game
from tearsim.paper.tear import TearsLike, as_tears
from tearsim.paper.units import Point
from tearsim.play.observation import observe
from tearsim.quest.game import ROUNDS, Game
from tearsim.quest.grammar import counted
from tearsim.solver.budget import Progress, SearchBudget
from tearsim.solver.limits import CLEARANCE, LENGTH, NECK, Task
from tearsim.solver.solve import Plan, hand_limits

#: The share of an icon's expected points to count on if it is saved for a later round.
SAVING = 0.45


@dataclass(frozen=True, eq=False, repr=False)
class Advice(Plan):
    """A player's next round. Play it with `game.play(advice.player, advice.tears, keep=advice.keep)`."""

    player: str
    round: int
    #: A point inside the piece to keep. None in the last round, and if there is nothing to keep.
    keep: Point | None

    def __str__(self) -> str:
        if self.result.paper is None:
            return f"{self.player} has no paper left, so there is nothing to tear in round {self.round}"
        if self.round == ROUNDS or self.total == self.bound:
            return super().__str__()
        return f"{counted(self.total, 'point')} with {self.length:.0f} mm of tearing, allowing for later rounds"

    def to_dict(self) -> dict[str, Any]:
        keep = list(self.keep) if self.keep else None
        return {**super().to_dict(), "keep": keep, "player": self.player, "round": self.round, "message": str(self)}


def advise(
    game: Game | Source,
    player: str | None = None,
    *,
    length: float | None = None,
    clearance: float = CLEARANCE,
    hand: str | None = None,
    neck: float | None = None,
    start: TearsLike = (),
    seconds: float | None = None,
    effort: float | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Advice:
    """Find the best next round on a player's kept paper, without looking at the cards that are still face down.

    `game` may be a record's path. The advice gives up points now where the icons are likely to earn more later.
    `player` defaults to the first who has yet to play the current round. `length` and `neck` default to the game's
    own, or else to those of `solve`, whose other options it shares.
    """
    game = game if isinstance(game, Game) else load_game(game)
    name = min(game.players, key=lambda seat: len(seat.rounds)).name if player is None else player
    seen, settings = observe(game, name), game.settings
    length = (LENGTH if settings.meter is None else settings.meter) if length is None else length
    limits, shakier = hand_limits(length, clearance, hand, (settings.neck or NECK) if neck is None else neck)
    from tearsim.solver.keeping import icon_worth
    from tearsim.solver.rounds import solve_round

    worth = icon_worth(seen.sheet, seen.later, SAVING) if seen.later else None
    task = Task(seen.sheet, seen.paper, seen.cards, limits, settings, worth, goal=seen.goal)
    budget = SearchBudget.of(seconds, effort, progress)
    best, bound = solve_round(task, budget, as_count("seed", seed), shakier=shakier, start=as_tears(start))
    result = game.play(name, best.result.tears, keep=best.keep).player(name).rounds[-1].result
    return Advice(best.total, best.length, bound, result, name, seen.round, best.keep)
