"""Routes for setting up: what there is to choose from, uploads, and the next game from a set-up, a code or a record."""

import asyncio
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Annotated

import segno
from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.design.generate.fresh import fresh_sheet
from tearsim.errors import InputError, TearsimError, quote
from tearsim.files.models import Model
from tearsim.formats.deck_json import deck_to_dict
from tearsim.formats.game_json import SettingsModel
from tearsim.formats.loading import parse_deck, parse_sheet
from tearsim.formats.sheet_json import sheet_to_dict
from tearsim.formats.svg.decoding import decode_svg
from tearsim.paper.wobble import HANDS
from tearsim.play.bots import BOTS
from tearsim.quest.cards import Card, Deck
from tearsim.quest.game import MAX_PLAYERS, ROUNDS, new_game
from tearsim.quest.settings import LONGEST_MINUTES, NECK, SPEED, Settings
from tearsim.quest.sheet import Sheet
from tearsim.table.codes import SEEDS, Code
from tearsim.table.events import GHOST, Event, FixedDeal, JournalHeader, PlayerName, Setup
from tearsim.table.moves import NAME_LENGTH
from tearsim.table.party import next_seats, tally_of
from tearsim.table.rules import write_round
from tearsim.table.state import Table
from tearsim.table.views import View, card_view, sheet_view
from tearsim.web.app import FILE_BODY, captured_warnings, drawing, read_body, read_model, reply
from tearsim.web.table.history import layout_seed_of
from tearsim.web.table.room import Room, room_of
from tearsim.web.table.storage import new_game_id

#: After so long without a move, the next game starts a new evening.
_EVENING_SECONDS = 12 * 3600


class _Ghost(Model):
    id: str
    name: str


class NewGame(Model):
    """The game comes from `setup`, `code` or `ghost`; with none it is a rematch. Any other None keeps what was."""

    setup: Setup | None = None
    code: Annotated[str, Field(max_length=100)] | None = None
    ghost: _Ghost | None = None
    #: The people on the host's device, and the bots.
    players: Annotated[list[PlayerName], Field(max_length=MAX_PLAYERS)] | None = None
    rivals: Annotated[list[str], Field(max_length=MAX_PLAYERS)] | None = None
    friends: bool | None = None
    #: Wait in the lobby, and don't deal yet.
    lobby: bool = False
    new_tally: bool = False


async def _shelves(request: Request) -> Response:
    room = room_of(request)
    room.device(request)
    return reply(
        {
            "sheets": room.sheets.labels,
            "decks": room.decks.labels,
            "added": list(room.added),
            "offered": room.offered.model_dump(include={"sheet", "deck"}),
            "hands": [asdict(hand) for hand in HANDS.values()],
            "bots": [{"name": bot.name, "description": bot.description} for bot in BOTS.values()],
            "paper": {"neck": NECK, "speed": SPEED, "longest": LONGEST_MINUTES},
            "invites": [{"url": url, "qr": _qr_code(url)} for url in room.invites],
            "lan": room.lan,
        }
    )


@lru_cache
def _qr_code(url: str) -> str:
    return segno.make(url, micro=False).svg_data_uri(scale=6, light="#fff")


async def _box(request: Request) -> Response:
    """A sheet, and a deck's cards, each marked by whether it suits the sheet."""
    room, query = room_of(request), request.query_params

    def unpack() -> Response:
        sheet = room.sheets.get(query.get("sheet", ""))
        deck = room.deck(sheet, query.get("deck") or None)
        if query.get("layout") == "daily":
            sheet = fresh_sheet(sheet, _todays_seed(), deck=deck)
        cards = [card_view(card) | {"suits": card.suits(sheet)} for card in deck.cards]
        return drawing({"sheet": sheet_view(sheet), "cards": cards})

    return await room.throttle(request).queue(unpack)


async def _upload(request: Request) -> Response:
    """The body is the file. Its name only labels it. A deck's table may name the kinds of the chosen `sheet`."""
    room, name = room_of(request), request.query_params.get("name", "upload")[:200]
    room.device(request).must_host()
    content = await read_body(request, limit=FILE_BODY)

    def keep() -> View:
        with captured_warnings() as warnings:
            if request.url.path.endswith("deck"):
                chosen = room.sheets.get(request.query_params.get("sheet", room.setup.sheet))
                label = room.decks.add(
                    name, parse_deck(content, name, kinds=list(chosen.supply) + list(chosen.own_kinds))
                )
            else:
                sheet = parse_sheet(decode_svg(content, name), name, kinds=room.kinds, width=room.width)
                label = room.sheets.add(name, sheet)
        return {"label": label, "warnings": warnings}

    return reply(await asyncio.to_thread(keep))


async def _new_game(request: Request) -> Response:
    room = room_of(request)
    room.device(request).must_host()
    await open_game(room, await read_model(request, NewGame))
    return reply({})


async def open_game(room: Room, asked: NewGame) -> None:
    header = await asyncio.to_thread(_header, room, asked)
    is_new_evening, online = room.session.idle_seconds > _EVENING_SECONDS, room.online

    def with_party(before: Table | None) -> tuple[JournalHeader, Sequence[Event]]:
        had_friends = before is not None and before.header.friends
        friends = bool(room.invites) and (had_friends if asked.friends is None else asked.friends)
        guests = before.holders - {room.host} if before else set()
        if is_new_evening:
            guests &= online
        ghost = None
        if asked.ghost:
            ghost = f"{asked.ghost.name[:NAME_LENGTH]}’s ghost"
        elif header.ghost and before:
            ghost = next((seat.name for seat in before.seats if seat.bot == GHOST), None)
        seats = next_seats(
            before, room.host, players=asked.players, rivals=asked.rivals, guests=guests if friends else (), ghost=ghost
        )
        goes_on = before and friends == had_friends and not (is_new_evening or asked.new_tally)
        return header.model_copy(
            update={"friends": friends, "tally": tally_of(before) if before and goes_on else {}}
        ), seats

    await room.session.open(with_party, deal=not asked.lobby)
    room.setup = header.setup or room.setup


def _header(room: Room, asked: NewGame) -> JournalHeader:
    if asked.setup:
        return _from_setup(room, asked.setup)
    if asked.code is not None:
        return _from_code(room, asked.code)
    if asked.ghost:
        return _from_record(room, asked.ghost)
    table = room.session.table
    last = table.header
    if (
        last.setup
        and last.setup.layout != "printed"
        and table.phase != "lobby"
        and last.setup.sheet in room.sheets.labels
    ):
        return _from_setup(room, last.setup)
    keeps_deal = bool(last.ghost) or table.phase == "lobby"
    return last.model_copy(update={"version": 2, "id": new_game_id(), "deal": last.deal if keeps_deal else None})


def _todays_seed() -> int:
    """By the date in UTC, so that everybody has the same sheet at the same moment."""
    return datetime.now(UTC).date().toordinal()


def _from_setup(room: Room, setup: Setup) -> JournalHeader:
    sheet = room.sheets.get(setup.sheet)
    deck = room.deck(sheet, setup.deck)
    seed = {"printed": None, "fresh": secrets.randbelow(SEEDS // 2), "daily": _todays_seed()}[setup.layout]
    if seed is not None:
        sheet = fresh_sheet(sheet, seed, deck=deck)
    # A trial deal tells the host now, and not once all have joined, if the deck is short of cards.
    trial = new_game(
        sheet, deck, ["one", "two"], boss=setup.boss, bonuses=setup.bonuses, seed=seed or 0, settings=setup.settings
    )
    cards = [trial.boss, *trial.monsters, *trial.bonuses]
    header = _new_header(sheet, deck, setup.settings, cards, seed)
    return header.model_copy(update={"setup": setup, "deal": header.deal if setup.layout == "daily" else None})


def _from_code(room: Room, text: str) -> JournalHeader:
    code = Code.read(text)
    for sheet_label in room.sheets.labels:
        for deck_label in (None, *room.decks.labels):
            with suppress(TearsimError):  # a damaged upload, or a sheet and deck that don't go together
                sheet = room.sheets.get(sheet_label)
                if not code.may_mean(sheet):
                    break
                deck = room.deck(sheet, deck_label)
                if code.layout_seed is not None:
                    sheet = fresh_sheet(sheet, code.layout_seed, deck=deck)
                if cards := code.cards(sheet, deck):
                    setup = code.setup(sheet_label, deck_label, cards[0].id)
                    header = _new_header(sheet, deck, setup.settings, cards, code.layout_seed)
                    return header.model_copy(update={"setup": setup})
    raise InputError(
        f"the code {quote(text.strip())} fits no sheet and deck at this table. Check each letter. "
        "A code for a friend's own game needs the same files here, and one for a fresh sheet the same release"
    )


def _from_record(room: Room, ghost: _Ghost) -> JournalHeader:
    game = room.history.game(ghost.id)
    rounds = [write_round(played.result.tears, played.keep) for played in game.player(ghost.name).rounds]
    if not rounds:
        raise InputError(f"{quote(ghost.name)} has played no round in that game")
    cards = [game.boss, *game.monsters, *game.bonuses]
    header = _new_header(game.sheet, game.deck, game.settings, cards, layout_seed_of(game))
    return header.model_copy(update={"ghost": rounds})


def _new_header(sheet: Sheet, deck: Deck, settings: Settings, cards: Sequence[Card], seed: int | None) -> JournalHeader:
    """`cards` are the boss, the monsters and any bonuses."""
    boss, *dealt = (card.id for card in cards)
    return JournalHeader(
        **JournalHeader.header(),
        id=new_game_id(),
        boss=boss,
        bonuses=len(dealt) > ROUNDS,
        friends=False,
        settings=SettingsModel(**asdict(settings)),
        layout_seed=seed,
        deal=FixedDeal(monsters=dealt[:ROUNDS], bonuses=dealt[ROUNDS:]),
        deck=deck_to_dict(deck),
        sheet=sheet_to_dict(replace(sheet, front_scan=None, back_scan=None), embed_art=True),
    )


ROUTES = [
    Route("/api/shelves", _shelves),
    Route("/api/box", _box),
    Route("/api/upload/sheet", _upload, methods=["POST"]),
    Route("/api/upload/deck", _upload, methods=["POST"]),
    Route("/api/new-game", _new_game, methods=["POST"]),
]
