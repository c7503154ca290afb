"""Saved games: the cards, where each one lies, and the dice."""

from collections import Counter
from typing import Annotated

from pydantic import Field

from tearsim.addons.checks import MAX_SEED, clean_name, instance
from tearsim.addons.pentaquest.cards import MAX_CARDS, Cards
from tearsim.addons.pentaquest.decks import CardModel, card_to_dict, read_cards
from tearsim.addons.pentaquest.dice import DICE
from tearsim.addons.pentaquest.game import BOTS, COLOURS, ZONE, Game, Player, as_players
from tearsim.errors import blame, quote
from tearsim.files.json_text import write_json
from tearsim.files.models import Defects, Document, Model, Whole, read_document
from tearsim.files.text import PathLike, read_text

_Pile = Annotated[list[str], Field(max_length=MAX_CARDS, description="Cards by name.")]
_Count = Annotated[int, Field(ge=1, le=10**15), Whole]


class PlayerModel(Model):
    """A seat, in turn order."""

    name: str
    bot: Annotated[str | None, Field(description="Null for a person.", examples=list(BOTS))] = None
    army: _Pile


class GameModel(Document):
    """A saved game of Pentaquest."""

    FORMAT = "tearsim-pentaquest-game"

    seed: Annotated[int, Field(ge=0, le=MAX_SEED), Whole]
    rolls: Annotated[_Count, Field(description="Rolls made so far; with the seed, it settles the next.")]
    turn: _Count
    dice: Annotated[list[Annotated[int, Field(ge=1, le=6), Whole]], Field(min_length=DICE, max_length=DICE)]
    free_reroll: bool
    lost: Annotated[bool, Field(description="Whether a solo game ended in a turn with no claim.")]
    players: Annotated[list[PlayerModel], Field(min_length=1, max_length=len(COLOURS))]
    zone: _Pile
    deck: _Pile
    discards: _Pile
    cards: Annotated[list[CardModel], Field(min_length=1, max_length=MAX_CARDS)]


def save_game(game: Game, path: PathLike) -> None:
    """Write a game, whole or not at all."""
    instance(game, Game)
    cards = [*game.deck, *game.zone, *game.discards, *(card for player in game.players for card in player.army)]
    state = {
        "seed": game.seed,
        "rolls": game._rolls,
        "turn": game.turn,
        "dice": game.dice,
        "free_reroll": game.free_reroll,
        "lost": game._lost,
        "players": [{"name": each.name, "bot": each.bot, "army": _names(each.army)} for each in game.players],
        "zone": _names(game.zone),
        "deck": _names(game.deck),
        "discards": _names(game.discards),
        "cards": [card_to_dict(card) for card in sorted(cards, key=lambda card: card.name)],
    }
    write_json(path, GameModel.header() | state)


def _names(cards: Cards) -> list[str]:
    return [card.name for card in cards]


def load_game(path: PathLike) -> Game:
    """A saved game, ready to go on as if it had never stopped."""
    saved, defects = read_document(GameModel, read_text(path), str(path)), Defects(str(path))
    rows = ((f"cards[{number}]", card.model_dump()) for number, card in enumerate(saved.cards))
    cards = {card.name.casefold(): card for card in read_cards(rows, defects)}
    placed: Counter[str] = Counter()

    def pile(names: list[str], place: str) -> Cards:
        found = []
        for number, name in enumerate(names):
            with defects.at(f"{place}[{number}]"):
                if card := cards.get(clean_name(name).casefold()):
                    found.append(card)
                else:
                    defects.add(f"{place}[{number}]", f"{quote(name)} is not among the game's cards")
        placed.update(card.name for card in found)
        return tuple(found)

    seats = [
        Player(each.name, bot=each.bot, army=pile(each.army, f"players[{seat}].army"))
        for seat, each in enumerate(saved.players)
    ]
    with blame(f"{path}: players"):
        players = as_players(seats)
    game = Game(
        players=players,
        deck=pile(saved.deck, "deck"),
        zone=pile(saved.zone, "zone"),
        discards=pile(saved.discards, "discards"),
        dice=tuple(sorted(saved.dice)),
        free_reroll=saved.free_reroll,
        turn=saved.turn,
        seed=saved.seed,
        _rolls=saved.rolls,
        _lost=saved.lost,
    )
    for card in cards.values():
        if placed[card.name] != 1:
            defects.add("cards", f"{quote(card.name)} must lie in one place, but lies in {placed[card.name]}")
    defects.raise_any()
    _check_position(game, defects)
    defects.raise_any()
    return game


def _check_position(game: Game, defects: Defects) -> None:
    """Note what no play could have led to."""
    if len(game.zone) != min(ZONE, len(game.zone) + len(game.deck)):
        defects.add("zone", f"the quest zone holds five cards until the deck runs out, not {len(game.zone)}")
    if game._lost and not (game.solo and game.zone):
        defects.add("lost", "only a solo game with cards still face up can be lost")
    claims = len(game.discards) + sum(len(player.army) for player in game.players)
    turns_over = game.turn - bool(game.zone)
    if claims > turns_over or (game.solo and claims != turns_over):
        defects.add("turn", f"{claims} cards can't have been claimed by turn {game.turn}")
    if game._rolls < game.turn:
        defects.add("rolls", f"every turn starts with a roll, so {game._rolls} are too few for turn {game.turn}")
