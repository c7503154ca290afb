"""A campaign as an immutable value: whose turn it is, which moves are open, and how each game is dealt."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations
from random import Random
from typing import TYPE_CHECKING, Literal

from tearsim.addons.apart.actions import act, claim, discard, end_turn, touched
from tearsim.addons.apart.cards import COLOURS, OWNED, as_card, as_cards, in_order
from tearsim.addons.apart.moves import (
    Action,
    Claim,
    Deal,
    Decline,
    Discard,
    Draw,
    Move,
    Play,
    Replace,
    Score,
    Tear,
)
from tearsim.addons.apart.placing import best_place
from tearsim.addons.apart.player import HAND, Player, as_seats, dealt, replaceable
from tearsim.addons.apart.settings import HOUSE, Settings
from tearsim.addons.checks import as_seed, instance
from tearsim.errors import InputError, RuleError, quote

if TYPE_CHECKING:
    from matplotlib.figure import Figure


#: What the campaign waits for.
Phase = Literal["action", "discard", "claim", "deal", "over"]
_WAITING = {
    "action": "a turn starts with one action: draw, play, tear, replace or score",
    "discard": "after a Draw, as many cards must first leave the hand",
    "claim": "after a hit, the thrower must first claim a touched card or decline",
    "deal": "this game has had its last turn, so the next must first be dealt",
    "over": "no move can be made once a scoreless game has closed the campaign",
}


@dataclass(frozen=True)
class Game:
    """One game of a campaign: the seat that started, and each seat's points."""

    starter: int
    scores: tuple[int, ...] = (0, 0)


@dataclass(frozen=True)
class Outcome:
    """How a campaign ended. Equal totals share the win."""

    winners: tuple[str, ...]
    totals: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Campaign:
    """A campaign, at a moment when someone must choose. `new_campaign` makes one."""

    #: The owner of the red cards, then of the black.
    players: tuple[Player, ...]
    #: Every game so far. The last is the one on the table.
    games: tuple[Game, ...]
    settings: Settings
    seed: int
    phase: Phase = "action"
    #: Counted from 1 in each game, over both players.
    turn: int = 1
    #: The number of the game's last turn, once a draw has failed.
    last_turn: int | None = None
    #: In the discard phase, how many cards must go.
    to_discard: int = 0
    #: How many moves were made: with the seed, it settles the next move's luck.
    _moves: int = field(default=0, repr=False)

    @property
    def seat(self) -> int:
        return (self.games[-1].starter + self.turn - 1) % 2

    @property
    def player(self) -> Player:
        """Whose turn it is."""
        return self.players[self.seat]

    @property
    def opponent(self) -> Player:
        return self.players[1 - self.seat]

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(sum(game.scores[seat] for game in self.games) for seat in (0, 1))

    @property
    def outcome(self) -> Outcome | None:
        """None while the campaign goes on."""
        if self.phase != "over":
            return None
        totals = self.totals
        return Outcome(tuple(self.players[seat].name for seat in (0, 1) if totals[seat] == max(totals)), totals)

    def figure(self) -> "Figure":
        """Both tableaus and each player's latest throw. No hand is shown."""
        from tearsim.addons.apart.pictures import table_figure

        return table_figure(self)

    def legal_moves(self) -> list[Move]:
        """Every choice of cards. Points are endless, so a card takes its best place and a throw aims at a card."""
        match self.phase:
            case "action":
                return list(self._actions())
            case "discard":
                return [Discard(cards) for cards in combinations(self.player.hand, self.to_discard)]
            case "claim":
                around = self.opponent.tableau.sets_around
                claims = [Claim(card, cards=cards) for card in touched(self) for cards in around(card) or [(card,)]]
                return [*claims, Decline()]
        return [Deal()] if self.phase == "deal" else []

    def _actions(self) -> Iterator[Action]:
        player, aims = self.player, self.opponent.tableau.cards or (None,)
        yield from map(Draw, range(1, HAND + 1))
        if player.hand and best_place(player.tableau, player.hand[0]):
            yield from map(Play, player.hand)
        sets = player.tableau.sets
        yield from (Tear(card, at=aim) for card in in_order({card for cards in sets for card in cards}) for aim in aims)
        for card in replaceable(player):
            halves = sum(half.card == card for half in player.reserve)
            yield from (Replace(card, at=aim, smaller=smaller) for smaller in (False, True)[:halves] for aim in aims)
        yield from (Score(card, cards=cards) for cards in sets for card in cards)

    def apply(self, move: Move) -> "Campaign":
        """The campaign after a move. An illegal move raises RuleError."""
        if not isinstance(move, Move):
            raise InputError(f"expected a move, such as Play('7H'), got {quote(move)}")
        now = replace(self, _moves=self._moves + 1)
        match self.phase, move:
            case "action", Draw() | Play() | Tear() | Replace() | Score():
                return act(now, move)
            case "discard", Discard():
                return discard(now, as_cards(move.cards))
            case "claim", Claim():
                return claim(now, as_card(move.card), move.cards)
            case "claim", Decline():
                return end_turn(now)
            case "deal", Deal():
                return _deal(now)
        raise RuleError(_WAITING[self.phase])

    def _chance(self, purpose: str) -> Random:
        return Random(f"{self.seed} {self._moves} {purpose}")


def _deal(before: Campaign) -> Campaign:
    chance, (red, black) = before._chance("deal"), before.totals
    starter = int(chance.random() < 0.5 if red == black else black < red)
    players = tuple(dealt(player, owned, chance) for player, owned in zip(before.players, OWNED, strict=True))
    return replace(
        before, players=players, games=(*before.games, Game(starter)), phase="action", turn=1, last_turn=None
    )


def new_campaign(*, players: Iterable[Player | str] = COLOURS, settings: Settings = HOUSE, seed: int = 0) -> Campaign:
    """Toss the coin and deal the first game. The first player owns the red cards; a bare name seats a person."""
    return _deal(
        Campaign(players=as_seats(players), games=(), settings=instance(settings, Settings), seed=as_seed(seed))
    )
