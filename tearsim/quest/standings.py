"""A game's score sheet: who wins each bonus goal, and who wins the game (rules G7, G8)."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from tearsim.display import Drawable
from tearsim.quest.cards import Goal
from tearsim.quest.game import ROUNDS, Game
from tearsim.quest.scoring import FlatRow, Piece, Result
from tearsim.quest.verdict import value

_OF_A_PIECE: dict[str, Callable[[Piece], float]] = {
    "piece-icons": lambda piece: len(piece.front.whole),
    "piece-area": lambda piece: piece.area,
    "piece-length": lambda piece: piece.paper.span,
}


def measure(goal: Goal, result: Result) -> int | None:
    """A player's measure, to the nearest whole unit; None if it can't win the goal."""
    scoring = [piece for piece in result.pieces if piece.points]
    if not scoring:
        return None
    amount: float
    if goal.measure == "pieces":
        amount = len(scoring)
    elif goal.measure == "treasure":
        amount = sum(value(piece.completed.treasure) for piece in scoring if piece.completed)
    elif goal.measure == "paper-left":
        amount = max((piece.area for piece in result.pieces if not piece.points), default=0)
    else:
        amount = (max if goal.best == "most" else min)(map(_OF_A_PIECE[goal.measure], scoring))
    rounded = math.floor(round(amount, 6) + 0.5)
    return None if goal.best == "most" and not rounded else rounded


def goal_points(goal: Goal, results: Sequence[Result]) -> list[int]:
    """What each player earns. All who tie for best are paid in full."""
    measures = [measure(goal, result) for result in results]
    entered = [amount for amount in measures if amount is not None]
    best = max(entered, default=None) if goal.best == "most" else min(entered, default=None)
    return [goal.points if amount is not None and amount == best else 0 for amount in measures]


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

    def rows(self) -> list[FlatRow]:
        """A flat row for each round of each player, for pandas or CSV."""
        winners = self.winners
        return [
            {
                "player": player.name,
                "round": number,
                "cards": ", ".join(card.id for card in played.result.cards),
                "scoring_pieces": sum(piece.points > 0 for piece in played.result.pieces),
                "piece_points": played.result.total,
                "goal_points": played.goal_points,
                "score": played.score,
                "kept_area": round(kept.area, 4) if (kept := played.result.kept) else None,
                "game_total": player.total,
                "winner": player.name in winners,
            }
            for player in self.players
            for number, played in enumerate(player.rounds, 1)
        ]


def _goal_points(game: Game, index: int) -> list[int]:
    goal = game.bonuses[index].goal if game.bonuses else None
    if goal is None or any(len(player.rounds) <= index for player in game.players):
        return [0] * len(game.players)
    return goal_points(goal, [player.rounds[index].result for player in game.players])
