"""A game's score sheet and its winners (rules G7, G8)."""

from dataclasses import dataclass
from typing import Any, Self

from tearsim.quest.game import ROUNDS, Game
from tearsim.quest.goals import goal_points
from tearsim.quest.notebook import Drawable
from tearsim.quest.result import Result


@dataclass(frozen=True)
class RoundScore:
    result: Result
    goal_points: int

    @property
    def score(self) -> int:
        return self.result.total + self.goal_points

    def to_dict(self) -> dict[str, Any]:
        return {"score": self.score, "goal_points": self.goal_points, "pieces": self.result.to_dict()["pieces"]}


@dataclass(frozen=True)
class PlayerScore:
    name: str
    rounds: tuple[RoundScore, ...]

    @property
    def total(self) -> int:
        return sum(played.score for played in self.rounds)

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "total": self.total, "rounds": [played.to_dict() for played in self.rounds]}


@dataclass(frozen=True, repr=False)
class Standings(Drawable):
    """Every player's rounds, in seat order."""

    game: Game
    players: tuple[PlayerScore, ...]

    @classmethod
    def of(cls, game: Game) -> Self:
        goals = [_goal_points(game, index) for index in range(ROUNDS)]
        players = (
            PlayerScore(player.name, tuple(RoundScore(r.result, goals[n][seat]) for n, r in enumerate(player.rounds)))
            for seat, player in enumerate(game.players)
        )
        return cls(game, tuple(players))

    def __repr__(self) -> str:
        return f"<Standings: {', '.join(f'{player.name} {player.total}' for player in self.players)}>"

    @property
    def finished(self) -> bool:
        return self.game.finished

    @property
    def winners(self) -> tuple[str, ...]:
        """Empty until the game is finished. A tie goes to the better last round, or is shared."""
        if not self.finished:
            return ()
        ranks = {player.name: (player.total, player.rounds[-1].score) for player in self.players}
        return tuple(name for name, rank in ranks.items() if rank == max(ranks.values()))

    def to_dict(self) -> dict[str, Any]:
        players = [player.to_dict() for player in self.players]
        return {"finished": self.finished, "winners": list(self.winners), "players": players}


def _goal_points(game: Game, index: int) -> list[int]:
    goal = game.bonuses[index].goal if game.bonuses else None
    if goal is None or any(len(player.rounds) <= index for player in game.players):
        return [0] * len(game.players)
    return goal_points(goal, [player.rounds[index].result for player in game.players])
