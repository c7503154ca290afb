"""The game record, in and out."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, ClassVar

from pydantic import Field, SkipValidation

from tearsim.errors import InputError, blame, labelled, quote, step, within_limit
from tearsim.files.models import Defects, Document, Model
from tearsim.formats.deck_json import DeckModel, deck_to_dict
from tearsim.formats.fields import Label, Length, Name, Pair, point_list, without_defaults
from tearsim.formats.sheet_json import SheetModel, sheet_to_dict
from tearsim.formats.tears import TearList, read_tear_list, tears_to_list
from tearsim.paper.tear import Tear
from tearsim.quest.cards import Deck
from tearsim.quest.game import MAX_PLAYERS, ROUNDS, Game, Player, deal_faults, new_game, seating_faults
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import Sheet

RECORD_MB = 200
_DEFAULTS = Settings()
_CODE = r"[0-9A-TV-Z][-0-9A-TV-Z]{3,39}"
#: Before version 3, the table wrote a game's code and its bots into `notes`.
_OLD_CODE_NOTE = re.compile(f"Table code: ({_CODE})")
_OLD_BOT_NOTE = re.compile(r"Played by the table's (\w+)\.")

DeckOpener = Callable[[Sheet | None, Any], Deck]


class SettingsModel(Model):
    snap: Length = _DEFAULTS.snap
    tolerance: Length = _DEFAULTS.tolerance
    neck: Length = _DEFAULTS.neck
    minutes: Annotated[Length | None, Field(description="The length of a round; null is untimed.")] = None
    from_edge: Annotated[bool, Field(description="Tears had to start at an edge or an earlier tear.")] = False
    meter: Annotated[Length | None, Field(description="Millimetres of tearing allowed in a round.")] = None


class RoundModel(Model):
    tears: TearList
    keep: Annotated[Pair | None, Field(description="A front point inside the piece to keep.")] = None


class PlayerModel(Model):
    name: Label
    hand: Annotated[Name | None, Field(description="The handicap, which the tears already include.")] = None
    bot: Annotated[Label | None, Field(description='The bot that played, or "ghost". None is a person.')] = None
    rounds: Annotated[list[SkipValidation[RoundModel]], Field(max_length=ROUNDS)] = Field(default=[])


class GameModel(Document):
    """A game, finished or not. `sheet` and `deck` are a built-in name, a path from the record, or the whole object."""

    FORMAT: ClassVar[str] = "tearsim-game"
    VERSION: ClassVar[int] = 3

    sheet: SkipValidation[str | SheetModel]
    deck: Annotated[SkipValidation[str | DeckModel | None], Field(description="By default, the sheet's.")] = None
    boss: Name
    monsters: Annotated[list[Name], Field(max_length=100)]
    bonuses: Annotated[list[Name], Field(max_length=100)] = Field(default=[])
    settings: SettingsModel = Field(default_factory=SettingsModel)
    code: Annotated[str | None, Field(pattern=f"^{_CODE}$", description="The table's code for this deal.")] = None
    players: list[SkipValidation[PlayerModel]]


@dataclass(frozen=True)
class _Seat:
    player: Player
    #: Each round's place in the file, its tears, and the rest of it.
    moves: list[tuple[str, tuple[Tear, ...], RoundModel]]


def read_game(data: object, defects: Defects, *, open_sheet: Callable[[Any], Sheet], open_deck: DeckOpener) -> Game:
    """Check a record and play it through. The openers turn a name, path or object into a sheet or a deck."""
    model = defects.read(GameModel, data)
    if model is None:
        defects.refuse()
    with defects.at("players"):
        within_limit(len(model.players), MAX_PLAYERS, "players")
    seats = [seat for n, given in enumerate(model.players) if (seat := _seat(given, step("players", n), defects))]
    game = _set_up(model, seats, defects, open_sheet, open_deck)
    for seat in seats:
        game = game.with_player(seat.player)
        for place, tears, move in seat.moves:
            found = len(defects.found)
            with defects.at(labelled(place, seat.player.name)):
                game = game.play(seat.player.name, tears, keep=move.keep)
            if len(defects.found) > found:
                break  # later rounds would tear paper that we don't have
    defects.raise_any()
    players = tuple(map(_with_notes, game.players, seats))
    game = replace(game, players=players, code=model.code, notes=model.notes, settings_notes=model.settings.notes)
    return _upgraded(game) if model.version < 3 else game


def _upgraded(game: Game) -> Game:
    for player in game.players:
        if bot := _OLD_BOT_NOTE.fullmatch(player.notes):
            game = game.with_player(replace(player, bot=bot[1], notes=""))
    if code := _OLD_CODE_NOTE.search(game.notes):
        game = replace(game, code=code[1], notes=game.notes.replace(code[0], "").strip())
    return game


def _with_notes(player: Player, seat: _Seat) -> Player:
    rounds = zip(player.rounds, seat.moves, strict=True)
    return replace(player, rounds=tuple(replace(played, notes=move.notes) for played, (*_, move) in rounds))


def _set_up(
    model: GameModel,
    seats: list[_Seat],
    defects: Defects,
    open_sheet: Callable[[Any], Sheet],
    open_deck: DeckOpener,
) -> Game:
    sheet = deck = None
    with defects.at("sheet"):
        sheet = open_sheet(_reference(model.sheet))
    with defects.at("deck"):
        deck = open_deck(sheet, None if model.deck is None else _reference(model.deck))
    names = [seat.player.name for seat in seats]
    faults = list(seating_faults(names)) if seats or not model.players else []
    if sheet is not None and deck is not None:
        faults += deal_faults(sheet, deck, model.boss, model.monsters, model.bonuses, solo=len(model.players) == 1)
    for fault in faults:
        defects.add("", fault)
    if sheet is None or deck is None or defects.found:
        defects.refuse()
    settings = Settings(**model.settings.model_dump(exclude={"notes"}))
    with blame(defects.source), blame("settings"):
        return new_game(
            sheet, deck, names, boss=model.boss, monsters=model.monsters, bonuses=model.bonuses, settings=settings
        )


def _reference(given: object) -> object:
    if not isinstance(given, str | dict):
        raise InputError(f"expected a built-in name, a path or a whole object, got {quote(given)}")
    return given


def _seat(data: object, place: str, defects: Defects) -> _Seat | None:
    model = defects.read(PlayerModel, data, place)
    if model is None:
        return None
    moves: list[tuple[str, tuple[Tear, ...], RoundModel]] = []
    for n, given in enumerate(model.rounds):
        where = step(step(place, "rounds"), n)
        if played := defects.read(RoundModel, given, where):
            moves.append((where, read_tear_list(played.tears, step(where, "tears"), defects), played))
    return _Seat(Player(model.name, hand=model.hand, bot=model.bot, notes=model.notes), moves)


def game_to_dict(game: Game) -> dict[str, Any]:
    """A record that carries its sheet, art, deck and settings, so that it replays the same for ever."""
    deck, sheet = deck_to_dict(game.deck), sheet_to_dict(game.sheet, embed_art=True)
    return (
        GameModel.header()
        | without_defaults(notes=game.notes, code=game.code)
        | {
            "boss": game.boss.id,
            "monsters": [card.id for card in game.monsters],
            "bonuses": [card.id for card in game.bonuses],
            "settings": asdict(game.settings) | without_defaults(notes=game.settings_notes),
            "players": [_player_to_dict(player) for player in game.players],
            "deck": deck,
            "sheet": sheet,
        }
    )


def _player_to_dict(player: Player) -> dict[str, Any]:
    rounds = [
        {"tears": tears_to_list(played.result.tears)}
        | without_defaults(keep=played.keep and point_list([played.keep])[0], notes=played.notes)
        for played in player.rounds
    ]
    about = without_defaults(name=player.name, hand=player.hand, bot=player.bot, notes=player.notes)
    return about | {"rounds": rounds}
