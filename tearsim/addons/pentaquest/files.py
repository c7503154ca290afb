"""Deck files (JSON, CSV or a workbook, and PDF to print) and saved games."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from importlib.resources import files
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from tearsim.addons.checks import MAX_NAME, MAX_SEED, clean_name, instance
from tearsim.addons.pentaquest.cards import DICE, MAX_CARDS, Card, Cards, Power, as_deck, as_power, as_requirement
from tearsim.addons.pentaquest.game import BOTS, COLOURS, SEATING, ZONE, Game, Player
from tearsim.draw.print.printer import MARGIN, Printer
from tearsim.errors import InputWarning, blame, quote, within_limit
from tearsim.files.json_text import write_json
from tearsim.files.models import Defects, Document, Model, Whole, read_document
from tearsim.files.table import read_rows
from tearsim.files.text import PathLike, decode, file_format, read_bytes, read_text
from tearsim.files.workbook import is_workbook
from tearsim.paper.units import Point

_COLUMNS = {"name": clean_name, "requirement": as_requirement, "power": as_power}
_COUNT_HEADING = re.compile(r"\b(qty|quantity|count|copies|amount|how many)\b")


def _digits(value: object) -> object:
    return str(value) if type(value) is int else value


class CardModel(Model):
    """A card."""

    name: Annotated[str, Field(description=f"Up to {MAX_NAME} characters, and no other card's name.")]
    requirement: Annotated[
        str,
        Field(description="One to five symbols: 1 to 6 for that face, like letters for like faces."),
        BeforeValidator(_digits, json_schema_input_type=str | int),
    ]
    power: Annotated[str, Field(description="What spending the card does.", examples=[*map(str, Power)])]


class DeckModel(Document):
    """A Pentaquest deck."""

    FORMAT = "tearsim-pentaquest-deck"

    name: str = ""
    cards: Annotated[list[CardModel], Field(min_length=1, max_length=MAX_CARDS)]


def load_deck(path: PathLike | None = None) -> Cards:
    """The cards of a JSON, CSV, XLSX or ODS file, or of the built-in deck."""
    if path is None:
        source, data = "the built-in deck", (files(__package__) / "deck.json").read_bytes()
    else:
        source, data = str(path), read_bytes(path)
    defects = Defects(source)
    text = "" if is_workbook(data) else decode(data, source)
    is_json = source.casefold().endswith(".json") or re.match(r"\s*(\{|\[\s*\{)", text)
    return read_cards(
        _json_rows(text, defects) if is_json else _table_rows(data if is_workbook(data) else text, defects), defects
    )


def _json_rows(text: str, defects: Defects) -> Iterator[tuple[str, dict[str, Any]]]:
    data = defects.parse(text)
    listed = data.get("cards") if isinstance(data, dict) else None
    if not isinstance(listed, list) or not 0 < len(listed) <= MAX_CARDS:
        defects.read(DeckModel, data)
        defects.refuse()
    # The cards are read one by one, so that a bad one doesn't hide the defects of the rest.
    defects.read(DeckModel, data | {"cards": [dict.fromkeys(_COLUMNS, "")]})
    for number, entry in enumerate(listed):
        if card := defects.read(CardModel, entry, f"cards[{number}]"):
            yield f"cards[{number}]", card.model_dump()


def _table_rows(data: bytes | str, defects: Defects) -> Iterator[tuple[str, dict[str, Any]]]:
    other_columns: defaultdict[str, list[str]] = defaultdict(list)
    for row in read_rows(data, defects.source, required=list(_COLUMNS)):
        if row.stray and row.separator:
            defects.add(row.place, "more cells than the header has; put quotes round a cell with a separator")
        elif any(row.cells.values()):
            for heading, cell in row.others.items():
                other_columns[heading] += [cell] if cell else []
            # Spreadsheets mark text with an apostrophe, and may give a requirement of digits decimals.
            requirement = re.sub(r"^'|[.,]0+$", "", row.cells["requirement"])
            yield row.place, row.cells | {"requirement": requirement}
    for heading, cells in other_columns.items():
        if _holds_counts(heading, cells):
            column = f"the column {quote(heading)}" if heading else "a column without a heading"
            note = f"{column} looks like counts, and is not used: each row is one card. Give each copy a row and a name"
            warnings.warn(f"{defects.source}: {note}", InputWarning, stacklevel=2)


def _holds_counts(heading: str, cells: list[str]) -> bool:
    """By its heading, or by small whole numbers that don't just number the rows."""
    if set(cells) <= {"1"}:
        return False
    numbers = [int(found[1]) for cell in cells if (found := re.fullmatch(r"[x×]? ?(\d{1,2}) ?[x×]?", cell))]
    numbering = numbers == list(range(1, len(numbers) + 1))
    return bool(_COUNT_HEADING.search(heading)) or (len(numbers) == len(cells) and not numbering)


def read_cards(rows: Iterable[tuple[str, dict[str, Any]]], defects: Defects) -> Cards:
    """Cards from their places in a file and their fields, or an error that lists every defect."""
    cards: dict[str, Card] = {}
    for count, (place, row) in enumerate(rows, 1):
        with defects.at(place):
            within_limit(count, MAX_CARDS, "cards in a deck")
        fields = []
        for column, read in _COLUMNS.items():
            with defects.at(place):
                fields.append(read(row[column]))
        if len(fields) == len(_COLUMNS):
            card = Card(*fields)
            if cards.setdefault(card.name.casefold(), card) is not card:
                defects.add(place, f"two cards are named {quote(card.name)}")
    defects.raise_any()
    with blame(defects.source):
        return as_deck(cards.values())


def card_to_dict(card: Card) -> dict[str, str]:
    return {column: str(getattr(card, column)) for column in _COLUMNS}


def save_deck(deck: Iterable[Card], path: PathLike) -> None:
    """Write a deck as JSON."""
    file_format(path, ("json",))
    write_json(path, DeckModel.header() | {"cards": [card_to_dict(card) for card in as_deck(deck)]})


def print_deck(
    deck: Iterable[Card],
    path: PathLike,
    *,
    page: str = "a4",
    flip: str = "long",
    back_offset: Point = (0, 0),
    margin: float = MARGIN,
    one_sided: bool = False,
    rules: bool = True,
    save_ink: bool = False,
) -> tuple[str, ...]:
    """Write a PDF of the cards, their backs and the rules. Returns the steps for printing it."""
    # Late: matplotlib is slow to import.
    from tearsim.addons.pentaquest.printing import sections
    from tearsim.draw.print.pages import write_pdf

    cards, printer = as_deck(deck), Printer.checked(page, flip, back_offset, margin)
    draw = partial(sections, cards, printer, rules=rules, save_ink=save_ink)
    return write_pdf(path, draw, printer, title="Pentaquest", one_sided=one_sided)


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
        players = SEATING.players(seats)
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
