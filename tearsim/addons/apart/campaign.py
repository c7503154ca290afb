"""The rules. A campaign is an immutable value, and a move gives a new one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from random import Random
from statistics import fmean
from typing import TYPE_CHECKING, Any, Literal

from tearsim.addons.apart.cards import COLOURS, MATE, OWNED, Card, Cards, as_card, as_cards, in_order, spell
from tearsim.addons.apart.checks import instance, whole_number
from tearsim.addons.apart.halves import tear_card, throw_half
from tearsim.addons.apart.moves import (
    Action,
    Aim,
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
from tearsim.addons.apart.placing import best_place, place_beside
from tearsim.addons.apart.player import HAND, Player, as_seats, dealt, drawing, hand_without, replaceable, shuffled
from tearsim.addons.apart.settings import HOUSE, Settings
from tearsim.addons.apart.tableau import MIDDLE, Tableau, as_point
from tearsim.errors import InputError, RuleError, quote
from tearsim.paper.units import Point

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_SEED = 2**128 - 1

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
                claims = [Claim(card, cards=cards) for card in self._touched for cards in around(card) or [(card,)]]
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
                return (now._with(throw=None) if self.player.throw else now)._act(move)
            case "discard", Discard():
                return now._discard(as_cards(move.cards))
            case "claim", Claim():
                return now._claim(as_card(move.card), move.cards)
            case "claim", Decline():
                return now._end_turn()
            case "deal", Deal():
                return _deal(now)
        raise RuleError(_WAITING[self.phase])

    def _act(self, move: Action) -> "Campaign":
        match move:
            case Draw():
                return self._draw(move.count)
            case Play():
                return self._play(move)
            case Tear():
                return self._tear(as_card(move.card), move.at)
            case Replace():
                return self._replace(as_card(move.card), move.at, smaller=instance(move.smaller, bool))
            case Score():
                return self._score(as_card(move.card), move.cards)

    def _draw(self, count: int) -> "Campaign":
        try:
            count = whole_number(count, "the number of cards in a Draw", 1, HAND)
        except InputError as error:
            raise RuleError(*error.defects) from None
        taken, after = min(count, len(self.player.deck)), self._drawn(count)
        return replace(after, phase="discard", to_discard=taken) if taken else after._end_turn()

    def _discard(self, cards: Cards) -> "Campaign":
        if len(cards) != self.to_discard:
            raise RuleError(f"as many cards leave the hand as were drawn: {self.to_discard}, not {len(cards)}")
        hand = hand_without(self.player, cards, "after a Draw, the discards leave the hand")
        return self._with(hand=hand, discards=self.player.discards + cards)._end_turn()

    def _play(self, move: Play) -> "Campaign":
        card, tableau = as_card(move.card), self.player.tableau
        hand = hand_without(self.player, (card,), "Play needs a hand card")
        return self._with(hand=hand, tableau=tableau.with_card(card, _place(tableau, card, move)))._drawn(1)._end_turn()

    def _tear(self, card: Card, aim: Aim) -> "Campaign":
        player = self.player
        if not player.tableau.sets_around(card):
            raise RuleError(f"Tear needs a set of your own, and {card} is in none")
        halves = player.halves + tear_card(card, self._chance("tear"))
        return self._with(tableau=player.tableau.without((card,)), halves=halves)._throw(len(player.halves), aim)

    def _replace(self, card: Card, aim: Aim, *, smaller: bool) -> "Campaign":
        player = self.player
        if card not in player.torn:
            raise RuleError(f"Replace needs a half in your reserve, and you have torn no {card}")
        ready = [number for number, half in enumerate(player.halves) if half.card == card and not half.thrown]
        if not ready:
            raise RuleError(f"no half flies twice in one game, and both halves of {card} have flown")
        hand = hand_without(player, (MATE[card],), "Replace needs a whole card of the half's rank")
        deck = shuffled((*player.deck, MATE[card]), self._chance("shuffle"))
        return self._with(hand=hand, deck=deck)._drawn(1)._throw(ready[-1 if smaller else 0], aim)

    def _score(self, card: Card, named: Sequence[Card] | None) -> "Campaign":
        player = self.player
        if named is None and not player.tableau.sets_around(card):
            raise RuleError(f"Score needs a set of your own, and {card} is in none")
        cards = self._set_around(player.tableau, card, named)
        after = self._with(
            tableau=player.tableau.without(cards),
            discards=player.discards + tuple(other for other in cards if other != card),
            halves=player.halves + tear_card(card, self._chance("tear")),
        )
        return after._paid(self.settings.worth(cards))._end_turn()

    def _throw(self, number: int, aim: Aim) -> "Campaign":
        halves, target = list(self.player.halves), self.opponent.tableau
        throw = throw_half(halves[number], self._aim(aim), target, self.settings.scatter, self._chance("throw"))
        halves[number] = replace(halves[number], thrown=True)
        after = self._with(halves=tuple(halves), throw=throw)
        return replace(after, phase="claim") if throw.touched else after._end_turn()

    def _aim(self, aim: Aim) -> Point:
        target = self.opponent.tableau
        if aim is None:
            centres = [*map(target.centre, self.settings.best(target.sets) or target.cards[:1])] or [MIDDLE]
            return fmean(x for x, _ in centres), fmean(y for _, y in centres)
        if not isinstance(aim, str):
            return as_point(aim)
        if (card := as_card(aim)) not in target.cards:
            raise RuleError(f"the target is the other player's tableau, and {card} is not in it")
        return target.centre(card)

    @property
    def _touched(self) -> Cards:
        return self.player.throw.touched if self.player.throw else ()

    def _claim(self, card: Card, named: Sequence[Card] | None) -> "Campaign":
        owner, throw = self.opponent, self.player.throw
        if throw is None or card not in throw.touched:
            raise RuleError(f"only a touched card can be named, and the half touched {spell(self._touched)}")
        named = None if named is None else as_cards(named)
        in_a_set = bool(owner.tableau.sets_around(card))
        if in_a_set and named == (card,):
            raise RuleError(f"only a card that is in no set may be discarded alone, and {card} is in one")
        cards = self._set_around(owner.tableau, card, named) if in_a_set or named not in (None, (card,)) else (card,)
        thrower = replace(self.player, throw=replace(throw, taken=owner.tableau.only(cards)))
        owner = replace(owner, tableau=owner.tableau.without(cards), discards=owner.discards + cards)
        return self._seated(thrower, owner)._paid(self.settings.bounty(cards))._end_turn()

    def _set_around(self, tableau: Tableau, card: Card, named: Sequence[Card] | None) -> Cards:
        if named is None:
            return self.settings.best(tableau.sets_around(card))
        cards = tableau.as_set(as_cards(named))
        if card not in cards:
            raise RuleError(f"the named card must be one of the set, and {card} is not among {spell(cards)}")
        return cards

    def _drawn(self, count: int) -> "Campaign":
        after = self._seated(drawing(self.player, count), self.opponent)
        failed = count > len(self.player.deck)
        return replace(after, last_turn=self.turn + 1) if failed and self.last_turn is None else after

    def _paid(self, points: int) -> "Campaign":
        game = self.games[-1]
        scores = tuple(score + points * (seat == self.seat) for seat, score in enumerate(game.scores))
        return replace(self, games=(*self.games[:-1], Game(game.starter, scores)))

    def _end_turn(self) -> "Campaign":
        if self.turn == self.last_turn:
            return replace(self, phase="deal" if any(self.games[-1].scores) else "over", to_discard=0)
        return replace(self, phase="action", turn=self.turn + 1, to_discard=0)

    def _with(self, **changes: Any) -> "Campaign":
        return self._seated(replace(self.player, **changes), self.opponent)

    def _seated(self, player: Player, opponent: Player) -> "Campaign":
        return replace(self, players=(opponent, player) if self.seat else (player, opponent))

    def _chance(self, purpose: str) -> Random:
        return Random(f"{self.seed} {self._moves} {purpose}")


def _place(tableau: Tableau, card: Card, move: Play) -> Point:
    if (move.side is not None and move.beside is None) or (move.at is not None and move.beside is not None):
        raise InputError("a card is placed either beside another, on a side if you like, or at a point")
    if move.beside is not None:
        return place_beside(tableau, card, as_card(move.beside), move.side)
    if place := best_place(tableau, card) if move.at is None else as_point(move.at):
        return place
    raise RuleError("cards may not overlap, and your area has no room for another")


def _deal(before: Campaign) -> Campaign:
    chance, (red, black) = before._chance("deal"), before.totals
    starter = int(chance.random() < 0.5 if red == black else black < red)
    players = tuple(dealt(player, owned, chance) for player, owned in zip(before.players, OWNED, strict=True))
    return replace(
        before, players=players, games=(*before.games, Game(starter)), phase="action", turn=1, last_turn=None
    )


def as_seed(seed: object) -> int:
    return whole_number(seed, "the seed", 0, MAX_SEED)


def new_campaign(*, players: Iterable[Player | str] = COLOURS, settings: Settings = HOUSE, seed: int = 0) -> Campaign:
    """Toss the coin and deal the first game. The first player owns the red cards; a bare name seats a person."""
    return _deal(
        Campaign(players=as_seats(players), games=(), settings=instance(settings, Settings), seed=as_seed(seed))
    )
