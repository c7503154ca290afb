"""The moves and the rules. A game is an immutable value, and a move gives a new one."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field, replace

from tearsim.addons.checks import as_seed
from tearsim.addons.pentaquest.cards import (
    Card,
    Cards,
    Dice,
    Power,
    as_deck,
    as_faces,
    chance,
    handfuls,
    new_faces,
    position,
    roll,
    spell,
    without,
)
from tearsim.addons.seats import Seat, Seating
from tearsim.errors import InputError, RuleError, quote


@dataclass(frozen=True, slots=True)
class Reroll:
    """Roll these dice again, for free."""

    dice: Dice


@dataclass(frozen=True, slots=True)
class Spend:
    """Use an army card's power on these dice. `to` is the new face, which only `either` needs."""

    card: str
    dice: Dice
    _: KW_ONLY
    to: int | None = None


@dataclass(frozen=True, slots=True)
class Claim:
    """Take a face-up card whose requirement the dice meet."""

    card: str


@dataclass(frozen=True, slots=True, kw_only=True)
class GiveUp:
    """End the turn with no claim. Among several players, one who has an army names a card to discard."""

    discard: str | None = None


Move = Reroll | Spend | Claim | GiveUp


def spend_to_set(card: Card, face: int, to: int) -> Spend:
    return Spend(card.name, (face,), to=to if card.power is Power.EITHER else None)


def ways_to_spend(card: Card, dice: Dice) -> list[Spend]:
    if card.power is Power.REROLL:
        return [Spend(card.name, some) for some in handfuls(dice) if some]
    return [spend_to_set(card, face, to) for face in dict.fromkeys(dice) for to in new_faces(card.power, face)]


ZONE = 5
BOTS = ("careful", "greedy")
#: A name for each of the eight seats.
COLOURS = ("Red", "Blue", "Green", "Yellow", "Purple", "Orange", "White", "Black")


@dataclass(frozen=True, slots=True)
class Player(Seat):
    """A seat at the table. `bot` is "careful", "greedy" or, for a person, None."""

    _: KW_ONLY
    army: Cards = ()


SEATING = Seating(Player, BOTS, COLOURS, 1, f"Pentaquest is for 1 to {len(COLOURS)} players")


@dataclass(frozen=True)
class Outcome:
    """How a game ended. A lost solo game has no winner and scores 0."""

    winners: tuple[str, ...]
    scores: tuple[int, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Game:
    """A game, at a moment when the dice are rolled and a player must choose. `new_game` makes one."""

    players: tuple[Player, ...]
    deck: Cards = field(repr=False)
    zone: Cards
    discards: Cards = field(repr=False)
    dice: Dice
    free_reroll: bool
    turn: int
    seed: int
    #: How many rolls were made: with the seed, it settles the next one.
    _rolls: int = field(repr=False)
    _lost: bool = field(repr=False)

    @property
    def seat(self) -> int:
        return (self.turn - 1) % len(self.players)

    @property
    def player(self) -> Player:
        """Whose turn it is."""
        return self.players[self.seat]

    @property
    def solo(self) -> bool:
        return len(self.players) == 1

    @property
    def outcome(self) -> Outcome | None:
        """None while the game goes on."""
        if self._lost:
            return Outcome((), (0,))
        if self.zone:
            return None
        scores = tuple(len(player.army) for player in self.players)
        return Outcome(tuple(player.name for player in self.players if len(player.army) == max(scores)), scores)

    def legal_moves(self) -> list[Move]:
        if self.outcome:
            return []
        army = self.player.army
        moves: list[Move] = [Claim(card.name) for card in self.zone if card.is_met(self.dice)]
        if self.free_reroll:
            moves += [Reroll(some) for some in handfuls(self.dice) if some]
        moves += [spend for card in army for spend in ways_to_spend(card, self.dice)]
        return moves + ([GiveUp(discard=card.name) for card in army] if self.miss_costs_a_card else [GiveUp()])

    @property
    def miss_costs_a_card(self) -> bool:
        return not self.solo and bool(self.player.army)

    def apply(self, move: Move) -> "Game":
        """The game after a move. An illegal move raises RuleError."""
        if self.outcome:
            raise RuleError("no move can be made once the game is over")
        match move:
            case Reroll():
                return self._reroll(move)
            case Spend():
                return self._spend(move)
            case Claim():
                return self._claim(move)
            case GiveUp():
                return self._give_up(move)
        raise InputError(f"expected a Reroll, Spend, Claim or GiveUp, got {quote(move)}")

    def _reroll(self, move: Reroll) -> "Game":
        if not self.free_reroll:
            raise RuleError("there is one free reroll a turn, before any card is spent, and it is gone")
        return replace(self, dice=self._rolled(as_faces(move.dice)), free_reroll=False, _rolls=self._rolls + 1)

    def _rolled(self, dice: Dice) -> Dice:
        if not dice:
            raise RuleError("a reroll takes at least one die")
        return roll(without(self.dice, dice), self.seed, self._rolls)

    def _spend(self, move: Spend) -> "Game":
        card, army = _take(self.player.army, move.card, "only a card in your own army can be spent")
        chosen = as_faces(move.dice)
        if card.power is not Power.REROLL:
            dice = tuple(sorted((*without(self.dice, chosen), _new_face(card.power, chosen, move.to))))
        elif move.to is None:
            dice = self._rolled(chosen)
        else:
            raise RuleError("a reroll leaves the new faces to chance")
        return replace(
            self,
            players=self._with_army(army),
            discards=(*self.discards, card),
            dice=dice,
            free_reroll=False,
            _rolls=self._rolls + (card.power is Power.REROLL),
        )

    def _claim(self, move: Claim) -> "Game":
        card, zone = _take(self.zone, move.card, "only a face-up card can be claimed")
        if not card.is_met(self.dice):
            raise RuleError(
                f"a claim must meet the card's requirement: {card.name} needs {card.requirement}, "
                f"and the dice show {spell(self.dice)}"
            )
        return self._next_turn(army=(*self.player.army, card), zone=zone, discards=self.discards)

    def _give_up(self, move: GiveUp) -> "Game":
        if self.solo:
            if move.discard is not None:
                raise RuleError("in solo play a turn with no claim loses the game; no discard can save it")
            return replace(self, _lost=True)
        if move.discard is None:
            if self.miss_costs_a_card:
                raise RuleError("a player who claims nothing must discard an army card")
            return self._next_turn(army=(), zone=self.zone, discards=self.discards)
        card, army = _take(self.player.army, move.discard, "only a card in your own army can be discarded")
        return self._next_turn(army=army, zone=self.zone, discards=(*self.discards, card))

    def _with_army(self, army: Cards) -> tuple[Player, ...]:
        seat, player = self.seat, self.player
        return (*self.players[:seat], Player(player.name, bot=player.bot, army=army), *self.players[seat + 1 :])

    def _next_turn(self, *, army: Cards, zone: Cards, discards: Cards) -> "Game":
        players, room = self._with_army(army), ZONE - len(zone)
        if not zone and not self.deck:
            return replace(self, players=players, zone=zone, discards=discards)
        return Game(
            players=players,
            deck=self.deck[room:],
            zone=zone + self.deck[:room],
            discards=discards,
            dice=roll((), self.seed, self._rolls),
            free_reroll=True,
            turn=self.turn + 1,
            seed=self.seed,
            _rolls=self._rolls + 1,
            _lost=False,
        )


def _take(cards: Cards, name: str, rule: str) -> tuple[Card, Cards]:
    """The named card, and the others."""
    place = position(cards, name)
    if place is None:
        raise RuleError(f"{rule}, and {quote(name)} is not one")
    return cards[place], cards[:place] + cards[place + 1 :]


def _new_face(power: Power, dice: Dice, to: int | None) -> int:
    if len(dice) != 1:
        raise RuleError(f"the {power} power changes exactly one die")
    faces = new_faces(power, dice[0])
    if not faces:
        raise RuleError(f"a die stays within 1 to 6, so the {power} power can't change a {dice[0]}")
    if to is None and len(faces) == 1:
        return faces[0]
    if to not in faces:
        raise RuleError(f"the {power} power turns a {dice[0]} into a {' or a '.join(map(str, faces))}")
    return faces[faces.index(to)]


def new_game(deck: Iterable[Card], *, players: Iterable[Player | str] = ("Red",), seed: int = 0) -> Game:
    """Shuffle, deal the quest zone and roll for the first player. A bare name seats a person."""
    seats, seed = SEATING.players(players), as_seed(seed)
    if any(seat.army for seat in seats):
        raise RuleError("every army starts empty")
    shuffled = tuple(card for _, card in sorted(enumerate(as_deck(deck)), key=lambda at: chance(seed, "card", at[0])))
    return Game(
        players=seats,
        deck=shuffled[ZONE:],
        zone=shuffled[:ZONE],
        discards=(),
        dice=roll((), seed, 0),
        free_reroll=True,
        turn=1,
        seed=seed,
        _rolls=1,
        _lost=False,
    )
