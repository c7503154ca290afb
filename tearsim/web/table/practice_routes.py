"""Routes for practice. The page keeps the tears and sends them all each time, so undo needs nothing here."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.files.json_text import dump_json
from tearsim.files.models import Defects
from tearsim.formats.tears import TearList, read_tear_list, tears_to_dict, tears_to_list
from tearsim.paper.tear import Tear
from tearsim.table.events import HandName
from tearsim.table.strokes import StrokeRules
from tearsim.table.views import result_view
from tearsim.web.app import download, read_model
from tearsim.web.table.room import Room, drawing, room_of
from tearsim.web.table.setup_routes import Choices

_BODY = 1_000_000


class Practice(Choices):
    cards: Annotated[list[str], Field(max_length=50)]
    hand: HandName | None = None
    tears: TearList = Field(default=[])
    #: Strokes as they were drawn, to be made after `tears`.
    strokes: Annotated[TearList, Field(max_length=1)] = Field(default=[])

    def desk(self, room: Room) -> StrokeRules:
        sheet, deck = room.sheets.get(self.sheet), room.decks.get(self.deck)
        return StrokeRules(sheet, sheet.paper, tuple(deck[card_id] for card_id in self.cards), self.settings, self.hand)

    def read(self, key: str) -> tuple[Tear, ...]:
        defects = Defects("request")
        tears = read_tear_list(getattr(self, key), key, defects)
        defects.raise_any()
        return tears


async def _in_lane(request: Request, job: Callable[[Practice, StrokeRules], Response]) -> Response:
    room = room_of(request)
    lane = room.practice_lane(room.device(request))
    practice = await read_model(request, Practice, limit=_BODY)
    async with lane.turn():
        return await lane.run(lambda: job(practice, practice.desk(room)))


async def _tear(request: Request) -> Response:
    def tear(practice: Practice, desk: StrokeRules) -> Response:
        tears = practice.read("tears")
        length = desk.length(tears)
        made = [desk.tear(stroke, tears, length) for stroke in practice.read("strokes")]
        view = result_view(desk.score([*tears, *made]))
        return drawing(view | {"made": tears_to_list(made), "length": length + desk.length(made)})

    return await _in_lane(request, tear)


async def _tears_file(request: Request) -> Response:
    def write(practice: Practice, _: StrokeRules) -> Response:
        return download(dump_json(tears_to_dict(practice.read("tears")) | {"notes": practice.notes}), "tears.json")

    return await _in_lane(request, write)


ROUTES = [
    Route("/api/practice", _tear, methods=["POST"]),
    Route("/api/practice/file", _tears_file, methods=["POST"]),
]
