"""Routes for setting up: what there is to choose from, uploads, and the new game."""

import asyncio
import secrets
from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Literal

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.files.models import Model
from tearsim.files.text import decode
from tearsim.formats.deck_json import deck_to_dict
from tearsim.formats.game_json import SettingsModel
from tearsim.formats.loading import parse_deck, parse_sheet
from tearsim.formats.sheet_json import sheet_to_dict
from tearsim.formats.svg.decoding import decode_svg
from tearsim.paper.wobble import HANDS
from tearsim.quest.cards import Deck
from tearsim.quest.game import MAX_PLAYERS, new_game
from tearsim.quest.settings import LONGEST_MINUTES, NECK, SPEED, Settings, table_settings
from tearsim.quest.sheet import Sheet
from tearsim.table.events import NAME_LENGTH, Deal, Event, Join, Opening, PlayerName
from tearsim.table.refusal import Refusal
from tearsim.table.views import View, card_view, sheet_view
from tearsim.web.app import FILE_BODY, captured_warnings, read_body, read_model, reply
from tearsim.web.table.folder import new_game_id
from tearsim.web.table.invites import invite_view
from tearsim.web.table.room import Room, drawing, room_of


class Choices(Model):
    """What a game and practice both choose."""

    sheet: str
    deck: str
    minutes: Literal[2, 3, 4, 5] | None = 2
    from_edge: bool = True
    neck: bool = True
    meter: bool = True

    @property
    def settings(self) -> Settings:
        return table_settings(self.minutes, from_edge=self.from_edge, neck=self.neck, meter=self.meter)


class _Setup(Choices):
    boss: str | None = None
    bonuses: bool = False
    friends: bool = False
    players: Annotated[list[PlayerName], Field(max_length=MAX_PLAYERS)]


async def _shelves(request: Request) -> Response:
    room = room_of(request)
    room.device(request)
    return reply(
        {
            "sheets": room.sheets.labels,
            "decks": room.decks.labels,
            "hands": [asdict(hand) for hand in HANDS.values()],
            "paper": {"neck": NECK, "speed": SPEED, "longest": LONGEST_MINUTES},
            "name_length": NAME_LENGTH,
            "invites": [invite_view(url) for url in room.invites],
        }
    )


async def _box(request: Request) -> Response:
    """A sheet, and a deck's cards, each marked by whether it suits the sheet."""
    room, query = room_of(request), request.query_params

    def unpack() -> Response:
        sheet, deck = room.sheets.get(query.get("sheet", "")), room.decks.get(query.get("deck", ""))
        cards = [card_view(card) | {"suits": card.suits(sheet)} for card in deck.cards]
        return drawing({"sheet": sheet_view(sheet), "cards": cards})

    lane = room.practice_lane(room.device(request))
    async with lane.turn():
        return await lane.run(unpack)


async def _host(request: Request) -> Response:
    room = room_of(request)
    if not room.device(request).may_host:
        raise Refusal("not-host", "to host, open the link that tearsim's terminal shows", status=403)
    return reply({"token": room.keeper.folder.host_key})


async def _upload(request: Request) -> Response:
    """The body is the file. Its name only labels it."""
    room, name = room_of(request), request.query_params.get("name", "upload")[:200]
    room.device(request).must_host()
    content = await read_body(request, limit=FILE_BODY)

    def shelve() -> View:
        if request.url.path.endswith("deck"):
            return {"label": room.decks.add(name, parse_deck(decode(content, name), name)), "remarks": []}
        with captured_warnings() as told:
            sheet = parse_sheet(decode_svg(content, name), name, kinds=room.kinds, width=room.width)
        return {"label": room.sheets.add(name, sheet), "remarks": told}

    return reply(await asyncio.to_thread(shelve))


async def _new_game(request: Request) -> Response:
    room = room_of(request)
    device = room.device(request)
    device.must_host()
    setup = await read_model(request, _Setup)
    await room.keeper.open(*await asyncio.to_thread(_first_lines, room, setup, device.holder))
    return reply({})


def _first_lines(room: Room, setup: _Setup, host: str) -> tuple[Opening, list[Event]]:
    sheet, deck, friends = room.sheets.get(setup.sheet), room.decks.get(setup.deck), setup.friends and room.lan
    # A trial deal tells the host now, and not once all have joined, if the deck is short of cards.
    trial = new_game(sheet, deck, ["one", "two"], boss=setup.boss, bonuses=setup.bonuses, settings=setup.settings)
    opening = Opening(
        **Opening.header(),
        id=new_game_id(),
        boss=trial.boss.id,
        bonuses=setup.bonuses,
        friends=friends,
        settings=SettingsModel(**asdict(setup.settings)),
        deck=deck_to_dict(deck),
        sheet=sheet_to_dict(sheet, embed_art=True),
    )
    if len({name.casefold() for name in setup.players}) < len(setup.players):
        raise Refusal("name-taken", "two players have the same name")
    joins: list[Event] = [Join(name=name, holder=host) for name in setup.players]
    return opening, joins if friends else [*joins, shuffled(opening, sheet, deck, setup.players)]


def shuffled(opening: Opening, sheet: Sheet, deck: Deck, names: Sequence[str]) -> Deal:
    game = new_game(sheet, deck, names, boss=opening.boss, bonuses=opening.bonuses, seed=secrets.randbits(64))
    return Deal(monsters=[card.id for card in game.monsters], bonuses=[card.id for card in game.bonuses])


ROUTES = [
    Route("/api/shelves", _shelves),
    Route("/api/box", _box),
    Route("/api/host", _host, methods=["POST"]),
    Route("/api/upload/sheet", _upload, methods=["POST"]),
    Route("/api/upload/deck", _upload, methods=["POST"]),
    Route("/api/new-game", _new_game, methods=["POST"]),
]
