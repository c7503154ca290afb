"""The three-round game (rules G1 to G9), as a value: each move returns a new game."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tearsim.errors import InputError, RuleError, quote, suggest
from tearsim.paper.paper import Paper
from tearsim.paper.tear import TearsLike, as_points, as_tears
from tearsim.paper.units import Point
from tearsim.quest.cards import Card, Deck
from tearsim.quest.result import Piece, Result
from tearsim.quest.scoring import score_paper
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import Sheet

ROUNDS = 3


@dataclass(frozen=True)
class Round:
    """One player's finished round."""

    #: The pieces as torn, and again once one is kept.
    torn: Result
    result: Result
    #: The point by which the player chose the kept piece; None took the default.
    keep: Point | None = None
    notes: str = ""


@dataclass(frozen=True)
class Player:
    name: str
    rounds: tuple[Round, ...] = ()
    #: The hand whose wobble the player took as a handicap. The tears in `rounds` already include it.
    hand: str | None = None
    notes: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """Made by `new_game` or `load_game`. Players go by name, and rounds count from 1."""

    sheet: Sheet
    deck: Deck
    boss: Card
    monsters: tuple[Card, ...]
    bonuses: tuple[Card, ...]
    settings: Settings
    players: tuple[Player, ...]
    #: A record's free text about the game and about its settings, kept so that saving again loses none.
    notes: str = ""
    settings_notes: str = ""

    def __repr__(self) -> str:
        state = "finished" if self.finished else f"in round {self.round}"
        return f"<Game against {self.boss.name}, {state}: {', '.join(self.names)}>"

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.players)

    @property
    def finished(self) -> bool:
        return all(len(player.rounds) == ROUNDS for player in self.players)

    @property
    def round(self) -> int:
        """The first round that somebody has yet to play; the last one once the game is over."""
        return min(ROUNDS, 1 + min(len(player.rounds) for player in self.players))

    def player(self, name: str) -> Player:
        for player in self.players:
            if player.name == name:
                return player
        raise InputError(f"nobody called {quote(name)} is playing; {suggest(str(name), self.names)}")

    def cards(self, round_number: int) -> tuple[Card, ...]:
        """The cards of a round: the boss, its monster, and its bonus if there are any (rules G3, G7)."""
        if not isinstance(round_number, int) or not 1 <= round_number <= ROUNDS:
            raise RuleError(f"a game has rounds 1 to {ROUNDS}, not {quote(round_number)} (rule G3)")
        return (self.boss, self.monsters[round_number - 1], *self.bonuses[round_number - 1 : round_number])

    def paper(self, name: str) -> Paper | None:
        """What the player tears next: the fresh sheet or the kept piece. None if no paper is left."""
        rounds = self.player(name).rounds
        if not rounds:
            return self.sheet.paper
        kept = rounds[-1].result.kept
        return kept.paper if kept else None

    def preview(self, name: str, tears: TearsLike) -> Result:
        """What these tears would make of the player's paper in their next round, before a piece is kept."""
        played = len(self.player(name).rounds)
        if played == ROUNDS:
            raise RuleError(f"{name} has played all {ROUNDS} rounds (rule G3)")
        return score_paper(self.sheet, self.paper(name), as_tears(tears), self.cards(played + 1), self.settings)

    def play(self, name: str, tears: TearsLike, *, keep: Point | None = None) -> Self:
        """Play the player's next round. `keep` is a front point inside the piece to keep."""
        return self._with_round(name, self.player(name).rounds, self.preview(name, tears), keep)

    def keep(self, name: str, point: Point | None) -> Self:
        """Change the piece that the player keeps from their latest round. None takes the default."""
        rounds = self.player(name).rounds
        if not rounds:
            raise RuleError(f"{name} has no pieces to choose from yet (rule G5)")
        return self._with_round(name, rounds[:-1], rounds[-1].torn, point, rounds[-1].notes)

    def with_player(self, player: Player) -> Self:
        """The game with this player in place of the one of the same name."""
        return replace(self, players=tuple(player if other.name == player.name else other for other in self.players))

    def _with_round(
        self, name: str, earlier: tuple[Round, ...], torn: Result, keep: Point | None, notes: str = ""
    ) -> Self:
        if len(earlier) + 1 == ROUNDS or not torn.pieces:
            played = Round(torn, torn)
        elif keep is None:
            kept = next((piece for piece in torn.pieces if not piece.points), None)
            played = Round(torn, torn.keeping(kept) if kept else torn)
        else:
            x, y = as_points([keep])[0].tolist()
            played = Round(torn, torn.keeping(_piece_at(torn, (x, y))), (x, y))
        return self.with_player(replace(self.player(name), rounds=(*earlier, replace(played, notes=notes))))


def _piece_at(result: Result, point: Point) -> Piece:
    x, y = point
    for piece in result.pieces:
        left, top, right, bottom = piece.geometry.bounds
        if left < x < right and top < y < bottom and len(piece.paper.holds(np.array([point]))):
            return piece
    raise RuleError(f"the point to keep, [{x:g}, {y:g}], is not inside any piece (rule G6)")
