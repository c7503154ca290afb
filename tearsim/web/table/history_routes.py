"""Routes for the history: its list, a game's replay, picture and record, and records from elsewhere."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.files.json_text import dump_json
from tearsim.formats.game_json import RECORD_MB, game_to_dict
from tearsim.quest.game import Game, Round
from tearsim.quest.scoring import score_paper
from tearsim.quest.standings import Standings
from tearsim.table.codes import game_code
from tearsim.table.party import record_of
from tearsim.table.refusal import Refusal
from tearsim.table.views import card_view, result_view, sheet_view
from tearsim.web.app import download, drawing, query_number, read_body, reply
from tearsim.web.table.history import layout_seed_of, layout_words
from tearsim.web.table.room import room_of

_READING_SECONDS = 0.5


async def _list(request: Request) -> Response:
    """With `more`, it first reads on in the records that the personal bests don't cover yet."""
    room = room_of(request)

    def page() -> Response:
        if "more" in request.query_params and not room.session.clock_runs:
            room.history.read_on(_READING_SECONDS)
        return reply(room.history.page(max(0, query_number(request, "first"))))

    return await room.throttle(request).queue(page)


def _game_asked_for(request: Request) -> Game:
    """The game at the table, of which only scored rounds may be shown, or one from the history."""
    room, game_id = room_of(request), request.query_params.get("id", "")
    table = room.session.current
    return record_of(table) if table and table.header.id == game_id else room.history.game(game_id)


def _round_asked_for(request: Request, game: Game) -> Round:
    rounds, number = game.player(request.query_params.get("name", "")).rounds, query_number(request, "round")
    if not 1 <= number <= len(rounds):
        raise Refusal("hidden", "that round has not been played")
    return rounds[number - 1]


async def _replay(request: Request) -> Response:
    """The summary, the sheet, the cards, and each player's tears in front coordinates."""
    room, game_id = room_of(request), request.query_params.get("id", "")

    def replay() -> Response:
        game = room.history.game(game_id)
        tears = [
            [[line.round(2).tolist() for line in game.sheet.front_lines(each.result.tears)] for each in player.rounds]
            for player in game.players
        ]
        cards = [list(map(card_view, game.cards(number))) for number in range(1, len(game.monsters) + 1)]
        return drawing(
            room.history.summary(game_id) | {"sheet": sheet_view(game.sheet), "cards": cards, "tears": tears}
        )

    return await room.throttle(request).queue(replay)


async def _paper(request: Request) -> Response:
    """A player's paper after the first `tears` of a round; without that number, the round as it was scored."""

    def paper() -> Response:
        result, count = _round_asked_for(request, _game_asked_for(request)).result, query_number(request, "tears")
        if count < 0:
            return drawing(result_view(result))
        so_far = score_paper(result.sheet, result.paper, result.tears[:count], result.cards, result.settings)
        return drawing(result_view(so_far, verdicts=False))

    return await room_of(request).throttle(request).queue(paper)


async def _picture(request: Request) -> Response:
    """A player's round, or without `round` their finished game, as a card for a chat."""

    def picture() -> Response:
        from tearsim.draw.chat_card import chat_card  # late: matplotlib is slow to import

        game, number = _game_asked_for(request), query_number(request, "round")
        name, seed = game.player(request.query_params.get("name", "")).name, layout_seed_of(game)
        if number >= 0:
            _round_asked_for(request, game)
        elif not game.finished:
            raise Refusal("not-now", "the game is not over yet")
        notes = [layout_words(seed), f"code {game_code(game, seed)}" if game.finished else ""]
        note = ", ".join(filter(None, notes))
        card = chat_card(Standings.of(game), player=name, round=number if number > 0 else None, note=note)
        return download(card, "tearsim.png", "image/png")

    return await room_of(request).throttle(request).queue(picture)


async def _record(request: Request) -> Response:
    room, game_id = room_of(request), request.query_params.get("id", "")

    def record() -> Response:
        game, table = _game_asked_for(request), room.session.current
        if table and table.header.id == game_id and not game.finished:
            raise Refusal("not-now", "the game is not over yet")
        return download(dump_json(game_to_dict(game)), room.session.store.record_path(game_id).name)

    return await room.throttle(request).queue(record)


async def _upload(request: Request) -> Response:
    room, name = room_of(request), request.query_params.get("name", "upload")[:200]
    room.device(request).must_host()
    content = await read_body(request, limit=RECORD_MB * 1_000_000)
    return reply({"id": await asyncio.to_thread(room.history.add, name, content)})


ROUTES = [
    Route("/api/history", _list),
    Route("/api/history/replay", _replay),
    Route("/api/history/paper", _paper),
    Route("/api/picture", _picture),
    Route("/api/record", _record),
    Route("/api/upload/record", _upload, methods=["POST"]),
]
