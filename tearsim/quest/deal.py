"""Setting a game up: seats, the boss and the seeded deal (rules G1 to G3, G7, G9)."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral

from tearsim.errors import InputError, RuleError, quote, within_limit
from tearsim.quest.cards import Card, CardType, Deck
from tearsim.quest.game import ROUNDS, Game, Player
from tearsim.quest.scoring import as_sheet
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import counted, recipe

MAX_PLAYERS = 50
MAX_NAME = 200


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


def as_count(name: str, value: object, *, least: int = 0) -> int:
    """An option that is a seed or a count."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number from {least} up, not {quote(value)}")
    return int(value)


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
        return f"does not suit this sheet, which can't supply {recipe(card.quests[0])} (rule G2)"
    if card.goal and solo:
        return "is a goal, and solo play has no goals (rule G9)"
    return None
