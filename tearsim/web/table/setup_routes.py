"""Routes for setting up: previews, uploaded decks, and the next game from a set-up, a code or a record."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.design.generate.fresh import fresh_sheet
from tearsim.errors import InputError, RuleError, TearsimError
from tearsim.formats.deck_json import deck_to_dict
from tearsim.formats.game_json import SettingsModel
from tearsim.formats.sheet_json import sheet_to_dict
from tearsim.language import ENGLISH, _, current_language
from tearsim.quest.cards import Card, Deck
from tearsim.quest.game import ROUNDS, new_game
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import Sheet
from tearsim.table.codes import SEEDS, GameCode
from tearsim.table.events import FixedDeal, JournalHeader, Setup
from tearsim.table.kids import is_for_kids, meter_scale
from tearsim.table.party import GhostChoice, NewGame
from tearsim.table.rules import write_round
from tearsim.table.views import card_view
from tearsim.web.app import drawing, read_model, reply
from tearsim.web.history import layout_seed_of, new_game_id, open_history
from tearsim.web.library import Library
from tearsim.web.limits import MB
from tearsim.web.site import read_upload, run_job, site_of, store, visitor_of
from tearsim.web.site_routes import upload_name
from tearsim.web.static_files import sheet_in_parts
from tearsim.web.table.room_routes import room_of


async def _preview(request: Request) -> Response:
    query, library = request.query_params, visitor_of(request).library
    chosen = query.get("sheet", ""), query.get("deck") or None, query.get("layout") == "daily"
    return await run_job(request, "quick", _previewed, library, site_of(request).parts, *chosen)


def _previewed(library: Library, parts: Path, sheet_label: str, deck_label: str | None, is_daily: bool) -> Response:
    """A sheet, its default house rules, and a deck's cards, each marked by whether it suits the sheet."""
    sheet = library.sheet(sheet_label)
    deck = library.deck(sheet, deck_label)
    if is_daily:
        sheet = fresh_sheet(sheet, _todays_seed(), deck=deck)
    cards = [card_view(card, sheet.names) | {"suits": card.suits(sheet)} for card in deck.cards]
    rules = {"kids": (is_gentle := is_for_kids(sheet)), "from_edge": not is_gentle, "meter_scale": meter_scale(sheet)}
    return drawing({"sheet": sheet_in_parts(sheet, parts), "cards": cards, "rules": rules})


async def _upload_deck(request: Request) -> Response:
    content, library = await read_upload(request), visitor_of(request).library
    sheet = request.query_params.get("sheet", library.offer.setup.sheet)
    return reply(await store(request, len(content), library.add_deck, upload_name(request), content, sheet))


async def _new_game(request: Request) -> Response:
    site, visitor, room = site_of(request), visitor_of(request), room_of(request)
    visitor.device.must_host()
    asked = await read_model(request, NewGame)
    await site.check_space(visitor, 0, in_history=True)
    header = await _header(request, asked)
    room.session.address = visitor.client.address
    await room.new_game(header, asked, is_open=site.is_open, keep_unfinished=site.reach != "serve")
    site.allowances["stored"].spend(visitor.client, room.files.journal.stat().st_size / MB)
    return reply({})


async def _header(request: Request, asked: NewGame) -> JournalHeader:
    library = visitor_of(request).library
    if asked.setup:
        chosen = asked.setup.model_copy(update={"layout": "daily"}) if asked.daily else asked.setup
        return await run_job(request, "quick", _from_setup, library, chosen)
    if asked.code is not None:
        return await run_job(request, "quick", _from_code, library, asked.code)
    if asked.ghost:
        return await run_job(request, "quick", _from_record, library, asked.ghost)
    table = room_of(request).session.table
    last, setup = table.header, table.header.setup
    if setup and setup.layout != "printed" and table.phase != "lobby" and library.has(setup.sheet, setup.deck):
        return await run_job(request, "quick", _from_setup, library, setup)
    shuffled = {} if last.ghost or table.phase == "lobby" else {"deal": None, "source": "setup"}
    return last.model_copy(update={"id": new_game_id(), **shuffled})


def _todays_seed() -> int:
    """By the date in UTC, so that everybody has the same sheet at the same moment."""
    return datetime.now(UTC).date().toordinal()


def _from_setup(library: Library, setup: Setup) -> JournalHeader:
    sheet = library.sheet(setup.sheet)
    deck = library.deck(sheet, setup.deck)
    seed = {"printed": None, "fresh": secrets.randbelow(SEEDS // 2), "daily": _todays_seed()}[setup.layout]
    if seed is not None:
        sheet = fresh_sheet(sheet, seed, deck=deck)
    # A trial deal tells the host now, and not once all have joined, if the deck is short of cards.
    settings = setup.settings(sheet)
    try:
        trial = new_game(
            sheet, deck, ["a", "b"], boss=setup.boss, bonuses=setup.bonuses, seed=seed or 0, settings=settings
        )
    except RuleError:
        if current_language() == ENGLISH:  # the causes are worded for a designer, in English only
            raise
        raise RuleError(_("These cards can’t make a game on this sheet.")) from None
    header = _new_header(sheet, deck, settings, [trial.boss, *trial.monsters, *trial.bonuses], seed)
    return header.model_copy(
        update={"setup": setup} | ({"source": "daily"} if setup.layout == "daily" else {"deal": None})
    )


def _from_code(library: Library, text: str) -> JournalHeader:
    code = GameCode.read(text)
    for sheet_label in library.sheet_labels:
        for deck_label in (None, *library.deck_labels):
            with suppress(TearsimError):  # a damaged upload, or a sheet and deck that don't go together
                sheet = library.sheet(sheet_label)
                if not code.may_mean(sheet):
                    break
                deck = library.deck(sheet, deck_label)
                if code.layout_seed is not None:
                    sheet = fresh_sheet(sheet, code.layout_seed, deck=deck)
                if cards := code.cards(sheet, deck):
                    setup = code.setup(sheet_label, deck_label, cards[0].id)
                    header = _new_header(sheet, deck, setup.settings(sheet), cards, code.layout_seed)
                    return header.model_copy(update={"setup": setup, "source": "code"})
    raise InputError(_("That code fits no game here. Check each letter. A friend’s own game needs its files too."))


def _from_record(library: Library, ghost: GhostChoice) -> JournalHeader:
    game = open_history(library.folder).game(ghost.id)
    rounds = [write_round(played.result.tears, played.keep) for played in game.player(ghost.name).rounds]
    if not rounds:
        raise InputError(_("That round has not been played."))
    cards = [game.boss, *game.monsters, *game.bonuses]
    header = _new_header(game.sheet, game.deck, game.settings, cards, layout_seed_of(game))
    return header.model_copy(update={"ghost": rounds, "source": "ghost"})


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
    Route("/api/preview", _preview),
    Route("/api/upload/deck", _upload_deck, methods=["POST"]),
    Route("/api/new-game", _new_game, methods=["POST"]),
]
