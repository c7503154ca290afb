"""Routes for a visitor's history: its list, a game's replay, picture and record, and records from elsewhere."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.files.json_text import dump_json
from tearsim.files.models import Model
from tearsim.formats.game_json import RECORD_MB, game_to_dict
from tearsim.language import _
from tearsim.quest.game import Game, Round
from tearsim.quest.scoring import score_paper
from tearsim.quest.standings import Standings
from tearsim.table.codes import game_code, layout_words
from tearsim.table.refusal import Refusal
from tearsim.table.scores import record_of
from tearsim.table.views import card_view, result_view, unscored_view
from tearsim.web.app import download, drawing, query_number, read_model, reply
from tearsim.web.history import layout_seed_of, open_history, record_name
from tearsim.web.limits import MB
from tearsim.web.site import read_upload, run_job, site_of, visitor_of
from tearsim.web.site_routes import upload_name
from tearsim.web.static_files import sheet_in_parts

_READING_SECONDS = 0.5


class _Which(Model):
    id: str


@dataclass(frozen=True)
class _Query:
    """A request about the history, as a worker gets it. A number that was not given is -1."""

    folder: Path
    parts: Path
    id: str
    name: str
    round: int
    tears: int
    first: int
    more: bool
    #: The game at the table, if that is the one asked for. It holds only the rounds that have been scored.
    live: Game | None

    @property
    def game(self) -> Game:
        return self.live or open_history(self.folder).game(self.id)

    def played(self, game: Game) -> Round:
        rounds = game.player(self.name).rounds
        if not 1 <= self.round <= len(rounds):
            raise Refusal("hidden", _("That round has not been played."))
        return rounds[self.round - 1]


def _in_worker(answer: Callable[[_Query], Response]) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        visitor, query = visitor_of(request), request.query_params
        table = visitor.room.table_for(visitor.device) if visitor.room else None
        asked = _Query(
            visitor.library.folder,
            site_of(request).parts,
            query.get("id", ""),
            query.get("name", ""),
            query_number(request, "round"),
            query_number(request, "tears"),
            query_number(request, "first"),
            more="more" in query,
            live=record_of(table) if table and table.header.id == query.get("id") else None,
        )
        return await run_job(request, "quick", answer, asked)

    return endpoint


def _list(asked: _Query) -> Response:
    """With `more`, it first reads on in the records that the personal bests don't cover yet."""
    return reply(open_history(asked.folder).page(max(0, asked.first), reading_seconds=_READING_SECONDS * asked.more))


def _replay(asked: _Query) -> Response:
    """The summary, the sheet, the cards, and each player's tears in front coordinates."""
    history = open_history(asked.folder)
    game = history.game(asked.id)
    sheet = game.sheet
    tears = [
        [[line.round(2).tolist() for line in sheet.front_lines(each.result.tears)] for each in player.rounds]
        for player in game.players
    ]
    cards = [[card_view(card, sheet.names) for card in game.cards(n + 1)] for n in range(len(game.monsters))]
    drawn = {"sheet": sheet_in_parts(sheet, asked.parts), "cards": cards, "tears": tears}
    return drawing(history.summary(asked.id) | drawn)


def _paper(asked: _Query) -> Response:
    """A player's paper after the first `tears` of a round; without that number, the round as it was scored."""
    result = asked.played(asked.game).result
    if asked.tears < 0:
        return drawing(result_view(result))
    so_far = score_paper(result.sheet, result.paper, result.tears[: asked.tears], result.cards, result.settings)
    return drawing(unscored_view(result.sheet, [piece.paper for piece in so_far.pieces]))


def _picture(asked: _Query) -> Response:
    """A player's round, or without `round` their finished game, as a card for a chat."""
    from tearsim.draw.chat_card import chat_card  # late: matplotlib is slow to import

    game = asked.game
    name, seed = game.player(asked.name).name, layout_seed_of(game)
    if asked.round >= 0:
        asked.played(game)
    elif not game.finished:
        raise Refusal("not-now", _("The game is not over yet."))
    notes = [layout_words(seed), _("code {code}", code=game_code(game, seed)) if game.finished else ""]
    number, note = asked.round if asked.round > 0 else None, " · ".join(filter(None, notes))
    return download(chat_card(Standings.of(game), player=name, round=number, note=note), "tearsim.png", "image/png")


def _record(asked: _Query) -> Response:
    if asked.live and not asked.live.finished:
        raise Refusal("not-now", _("The game is not over yet."))
    return download(dump_json(game_to_dict(asked.game)), record_name(asked.id))


async def _upload(request: Request) -> Response:
    content, folder = await read_upload(request, limit=RECORD_MB * MB), visitor_of(request).library.folder
    await site_of(request).check_space(visitor_of(request), len(content), in_history=True)
    return reply({"id": await run_job(request, "upload", _add, folder, upload_name(request), content)})


def _add(folder: Path, name: str, content: bytes) -> str:
    return open_history(folder).add(name, content)


async def _remove(request: Request) -> Response:
    which = await read_model(request, _Which)
    await run_job(request, "quick", _delete, visitor_of(request).library.folder, which.id)
    return reply({})


def _delete(folder: Path, game_id: str) -> None:
    open_history(folder).remove(game_id)


ROUTES = [
    Route("/api/history", _in_worker(_list)),
    Route("/api/history/replay", _in_worker(_replay)),
    Route("/api/history/paper", _in_worker(_paper)),
    Route("/api/history/remove", _remove, methods=["POST"]),
    Route("/api/picture", _in_worker(_picture)),
    Route("/api/record", _in_worker(_record)),
    Route("/api/upload/record", _upload, methods=["POST"]),
]
