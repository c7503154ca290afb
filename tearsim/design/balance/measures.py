"""What whole games say about balance. Games that were played and games that were modelled go through the same code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from tearsim.design.balance.games import BOTS, PlayedGame
from tearsim.design.balance.piles import Piles
from tearsim.quest.game import ROUNDS
from tearsim.solver.geometry import Flags, Numbers

_TINY = 1e-9
#: Skill counts as this much when the novice scores nothing.
_MOST_SKILL = 10


class Target(NamedTuple):
    """A measure of a balanced game. It is an upper limit if `best` is below `needed`."""

    title: str
    meaning: str
    #: The values that earn no mark, that just pass, and that earn the full mark.
    worst: float
    needed: float
    best: float

    @property
    def demand(self) -> str:
        return f"{self.needed:g} or {'more' if self.best > self.needed else 'less'}"

    def is_met(self, value: Numbers | float) -> Flags:
        return np.asarray((value - self.needed) * (self.best - self.needed) >= 0)


TARGETS = {
    "even_bosses": Target("Even bosses", "the poorest boss’s games over the richest’s", 0.5, 0.85, 0.94),
    "even_monsters": Target("Even monsters", "the poorest monster’s rounds over the richest’s", 0.5, 0.85, 0.94),
    "even_rounds": Target("Even rounds", "the poorest of the three rounds over the richest", 0.4, 0.75, 0.87),
    "least_boss_share": Target("Weakest boss", "its share of the points in its games", 0, 0.2, 0.26),
    "most_boss_share": Target("Strongest boss", "its share of the points in its games", 0.85, 0.5, 0.44),
    "boss_after_round_1": Target("Boss after round 1", "games in which it scores in round 2 or 3", 0.1, 0.6, 0.8),
    "skill": Target("Skill", "the expert’s points over the novice’s", 1.1, 1.7, 1.9),
}
#: A bonus card is meant to be a sideline: these are its least and most share of the points in its rounds.
BONUS_SHARES = 0.08, 0.55


class Figures(NamedTuple):
    """Means over games, the expert's unless it says otherwise. They are NaN for a card that was never dealt.

    Only bonus cards are judged by the games that have them. All else is judged by the games without.
    """

    #: By card: the points of a round with it, its own share of those, and how often it scores after round 1.
    scores: Numbers
    shares: Numbers
    late: Numbers
    #: By card, the standard deviation of the points of a round with it.
    deviations: Numbers
    #: By round, the expert's points and the novice's.
    rounds: Numbers
    novice: Numbers
    #: By quest, the two bots' mean number of pieces in a round with its card.
    pieces: Numbers

    @property
    def expert(self) -> Numbers:
        return np.asarray(self.rounds.sum(axis=-1))

    def measures(self, piles: Piles) -> dict[str, Numbers]:
        """By the keys of TARGETS."""
        bosses, shares = self.scores[..., piles.is_boss], self.shares[..., piles.is_boss]
        late = self.late[..., piles.is_boss]
        return {
            "even_bosses": _evenness(bosses),
            "even_monsters": _evenness(self.scores[..., piles.is_monster]),
            "even_rounds": _evenness(self.rounds),
            "least_boss_share": np.fmin.reduce(shares, axis=-1, initial=float(bool(piles.bosses))),
            "most_boss_share": np.fmax.reduce(shares, axis=-1, initial=0),
            "boss_after_round_1": np.nansum(late, axis=-1) / (np.isfinite(late).sum(axis=-1) + _TINY),
            "skill": np.minimum(self.expert / (self.novice.sum(axis=-1) + _TINY), _MOST_SKILL),
        }

    def plus(self, added: Sequence[Numbers]) -> "Figures":
        return Figures(*(np.maximum(ours + np.nan_to_num(more), 0) for ours, more in zip(self, added, strict=True)))

    def minus(self, other: "Figures") -> list[Numbers]:
        return [ours - theirs for ours, theirs in zip(self, other, strict=True)]


def _evenness(means: Numbers) -> Numbers:
    most = np.fmax.reduce(means, axis=-1, initial=0)
    return np.asarray(np.fmin(np.fmin.reduce(means, axis=-1, initial=np.inf), most) / (most + _TINY))


@dataclass(frozen=True, eq=False)
class Tally:
    """What each quest earned in some games."""

    piles: Piles
    #: By game, whether it has no bonus cards; and by game, round and card, whether that is in play.
    plain: Flags
    dealt: Flags
    #: By bot and game, whether it took part.
    played: Flags
    #: By bot, game, round and quest.
    points: Numbers
    pieces: Numbers

    @classmethod
    def of(cls, piles: Piles, games: Sequence[PlayedGame]) -> Self:
        points, pieces = np.zeros((2, len(BOTS), len(games), ROUNDS, len(piles.quests)))
        for number, game in enumerate(games):
            for seat, part in enumerate(game["bots"].values()):
                for n, torn in enumerate(part["pieces"]):
                    for piece in torn:
                        place = seat, number, n, piles.quest_number(piece["card"], piece["quest"])
                        points[place] += piece["points"]
                        pieces[place] += 1
        played = np.array([[bot in game["bots"] for game in games] for bot in BOTS])
        return cls(piles, np.array([not game["bonuses"] for game in games]), piles.dealt(games), played, points, pieces)

    @property
    def pieces_a_game(self) -> Numbers:
        """By bot and quest."""
        return np.asarray(self.pieces.sum(axis=(1, 2)) / self.played.sum(axis=1, keepdims=True))

    def figures(self, weights: Numbers | None = None) -> Figures:
        """`weights` is by game. With several rows of them, each figure gets a row for each."""
        piles, plain = self.piles, self.plain[:, None]
        by_game = np.ones(len(plain)) if weights is None else weights
        counted = self.dealt & (plain[..., None] | piles.is_bonus)
        own = self.points[0] @ np.eye(len(piles.cards))[piles.card_of] * counted
        expert, novice = self.points.sum(axis=-1)
        scores, rounds = (expert[..., None] * counted).sum(axis=1), counted.sum(axis=1)

        def mean(amounts: Numbers, counts: Numbers | Flags) -> Numbers:
            total = by_game @ counts
            return np.asarray(by_game @ amounts / np.where(total > 0, total, np.nan))

        usual, squares = mean(scores, rounds), mean((expert[..., None] ** 2 * counted).sum(axis=1), rounds)
        return Figures(
            scores=usual,
            deviations=np.maximum(squares - usual**2, 0) ** 0.5,
            shares=mean(own.sum(axis=1), scores + _TINY * rounds),
            late=mean(own[:, 1:].any(axis=1), rounds > 0),
            rounds=np.nan_to_num(mean(expert * plain, plain)),
            novice=np.nan_to_num(mean(novice * plain, plain & self.played[1, :, None])),
            pieces=mean((self.pieces.mean(axis=0) * counted[..., piles.card_of]).sum(axis=1), rounds[:, piles.card_of]),
        )
