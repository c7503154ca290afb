"""The three-round game (rules G1 to G9) and its seeded deal. A game is a value: each move returns a new one."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tearsim.errors import InputError, RuleError, as_count, quote, suggest, within_limit
from tearsim.paper.paper import Paper
from tearsim.paper.tear import TearsLike, as_points, as_tears
from tearsim.paper.units import Point
from tearsim.quest.cards import Card, CardType, Deck
from tearsim.quest.grammar import counted
from tearsim.quest.scoring import Piece, Result, as_sheet, score_paper
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import Sheet

ROUNDS = 3
MAX_PLAYERS = 50
MAX_NAME = 200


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
    #: The bot that played this seat, or "ghost" for one that replayed a record. None is a person.
    bot: str | None = None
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
    #: The table's code, with which a friend gets the same sheet, deal and house rules.
    code: str | None = None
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


def new_game(
    sheet: Sheet,
    deck: Deck,
    players: Iterable[str],
    *,
    boss: str | Card | None = None,
    monsters: Sequence[str | Card] | None = None,
    bonuses: bool | Sequence[str | Card] = False,
    seed: int = 0,
    settings: Settings | None = None,
) -> Game:
    """Seat the named players and deal.

    `boss` defaults to the deck's first that suits the sheet. `monsters` and `bonuses` may name three cards each;
    otherwise monsters are dealt from `seed`, and so are bonus cards if `bonuses` is true.
    """
    sheet, deck, settings = as_sheet(sheet), as_deck(deck), Settings() if settings is None else settings
    if not isinstance(settings, Settings):
        raise InputError(f"settings must be a tearsim.Settings, not {quote(settings)}")
    names = _names(players)
    shuffler = random.Random(as_count("seed", seed))
    bonus_pile = [card for card in deck.suited("bonus", sheet) if len(names) > 1 or not card.goal]
    if boss is None:
        (boss,) = _enough(deck.suited("boss", sheet)[:1], 1, "boss", "G2")
    if monsters is None:
        monsters = _deal(deck.suited("monster", sheet), "monster", "G3", shuffler)
    if isinstance(bonuses, bool):
        bonuses = _deal(bonus_pile, "bonus", "G7", shuffler) if bonuses else ()
    (boss,) = _card_ids("boss", [boss], deck)
    monsters, bonuses = _card_ids("monsters", monsters, deck), _card_ids("bonuses", bonuses, deck)
    if faults := [*seating_faults(names), *deal_faults(sheet, deck, boss, monsters, bonuses, solo=len(names) == 1)]:
        raise RuleError(*faults)
    sheet.cores(settings.tolerance)  # refuses a tolerance that swallows an icon now, not after the first round
    monster_cards, bonus_cards = (tuple(deck[card_id] for card_id in ids) for ids in (monsters, bonuses))
    return Game(sheet, deck, deck[boss], monster_cards, bonus_cards, settings, tuple(map(Player, names)))


def as_deck(deck: object) -> Deck:
    if not isinstance(deck, Deck):
        raise InputError(f"expected a deck from load_deck, got {quote(deck)}")
    return deck


def _card_ids(name: str, ids: object, deck: Deck) -> list[str]:
    if isinstance(ids, str) or not isinstance(ids, Iterable):
        raise InputError(f"{name} must be a list of card ids, not {quote(ids)}")
    return [given.id if isinstance(given, Card) and given in deck.cards else given for given in ids]


def _names(players: object) -> list[str]:
    names = list(players) if isinstance(players, Iterable) and not isinstance(players, str) else [players]
    within_limit(len(names), MAX_PLAYERS, "players")
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"players must be a list of names, not {quote(players)}")
    # A record holds names without their outer spaces, so a game does too.
    return [str(name).strip() for name in names]


def _enough(cards: Sequence[Card], needed: int, card_type: CardType, rule: str) -> list[str]:
    if len(cards) < needed:
        have = counted(len(cards), f"{card_type} card")
        raise RuleError(f"the deck has {have} that can be played here, and a game needs {needed} (rule {rule})")
    return [card.id for card in cards]


def _deal(cards: Sequence[Card], card_type: CardType, rule: str, shuffler: random.Random) -> list[str]:
    # Of a generator's methods, only random() is promised to repeat across Python versions.
    return sorted(_enough(cards, ROUNDS, card_type, rule), key=lambda _: shuffler.random())[:ROUNDS]


def seating_faults(names: Sequence[str]) -> Iterator[str]:
    if not names:
        yield "players: a game needs at least one player"
    for name, count in Counter(name.strip() for name in names).items():
        if not name:
            yield "players: every player needs a name"
        elif len(name) > MAX_NAME:
            yield f"players: the name {quote(name)} is over the limit of {MAX_NAME} characters"
        elif count > 1:
            yield f"players: two players are called {quote(name)}"


def deal_faults(
    sheet: Sheet, deck: Deck, boss: str, monsters: Sequence[str], bonuses: Sequence[str], *, solo: bool
) -> Iterator[str]:
    if len(monsters) != ROUNDS:
        yield f"monsters: a game needs {ROUNDS} monster cards, not {len(monsters)} (rule G3)"
    if len(bonuses) not in (0, ROUNDS):
        yield f"bonuses: a game needs {ROUNDS} bonus cards or none, not {len(bonuses)} (rule G7)"
    seen = set()
    for key, card_type, ids in (
        ("boss", "boss", [boss]),
        ("monsters", "monster", monsters),
        ("bonuses", "bonus", bonuses),
    ):
        for card_id in ids[: 2 * ROUNDS]:
            try:
                card = deck[card_id]
            except InputError as error:
                yield f"{key}: {error}"
                continue
            if card.id in seen:
                yield f"{key}: {quote(card.id)} is dealt twice"
            elif fault := _card_fault(card, card_type, sheet, solo=solo):
                yield f"{key}: {quote(card.id)} {fault}"
            seen.add(card.id)


def _card_fault(card: Card, card_type: str, sheet: Sheet, *, solo: bool) -> str | None:
    if card.type != card_type:
        return f"is a {card.type} card, not a {card_type} card"
    if card.type == "boss" and not card.suits(sheet):
        return f"does not suit this sheet, which can't supply {card.quests[0].recipe(sheet.names)} (rule G2)"
    if card.goal and solo:
        return "is a goal, and solo play has no goals (rule G9)"
    return None
