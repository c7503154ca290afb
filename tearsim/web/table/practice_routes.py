"""Routes for practice and the lesson. The page keeps the tears and sends them all each time."""

from collections.abc import Callable
from functools import cache
from typing import Annotated

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.files.json_text import dump_json
from tearsim.files.models import Defects, Model
from tearsim.formats.loading import load_deck, load_sheet
from tearsim.formats.tears import TearList, read_tear_list, tears_to_dict, tears_to_list
from tearsim.paper.tear import Tear
from tearsim.quest.settings import table_settings
from tearsim.table.coaching import practice_par_view
from tearsim.table.events import Choices, HandName
from tearsim.table.strokes import StrokeRules
from tearsim.table.views import View, card_view, result_view, sheet_view
from tearsim.web.app import download, drawing, read_model
from tearsim.web.table.room import Room, room_of

_BODY = 1_000_000

# The boss's quest twice: at the top left with nothing behind it, and at the bottom right between a chest and a curse.
_LESSON_FRONT = [
    *(("sword", 16, 18, 20), ("sword", 36, 17, -25), ("cyclops", 25, 38, 0)),
    *(("sword", 72, 107, -15), ("sword", 86, 127, 40), ("cyclops", 94, 107, 0)),
    *(("slime", 78, 22, 0), ("axe", 94, 46, 25), ("bow", 70, 56, -10)),
    *(("skeleton", 20, 80, 8), ("tome", 48, 76, -12), ("bird", 20, 118, 0)),
]
_LESSON_BACK = [("chest", 48, 126), ("curse", 20, 79), ("coin", 82, 99), ("coin", 26, 30), ("curse", 70, 68)]
#: The tears that the lesson draws for the player to follow, in front coordinates.
_LESSON_GUIDES = [
    [[-5, 56], [22, 57], [42, 52], [52, 36], [53, 14], [52, -5]],
    [[115, 92], [88, 91], [66, 93], [53, 106], [48, 124], [48, 145]],
]


class _Tears(Model):
    tears: TearList = Field(default=[])
    #: Strokes as they were drawn, to be made after `tears`.
    strokes: Annotated[TearList, Field(max_length=1)] = Field(default=[])

    def read(self, key: str) -> tuple[Tear, ...]:
        defects = Defects("request")
        tears = read_tear_list(getattr(self, key), key, defects)
        defects.raise_any()
        return tears

    def torn(self, rules: StrokeRules) -> View:
        tears = self.read("tears")
        length = rules.length(tears)
        made = [rules.tear(stroke, tears, length) for stroke in self.read("strokes")]
        view = result_view(rules.score([*tears, *made]))
        return view | {"made": tears_to_list(made), "length": length + rules.length(made)}


class _Practice(Choices, _Tears):
    cards: Annotated[list[str], Field(max_length=50)]
    hand: HandName | None = None

    def rules(self, room: Room) -> StrokeRules:
        sheet = room.sheets.get(self.sheet)
        deck = room.deck(sheet, self.deck)
        return StrokeRules(sheet, sheet.paper, tuple(deck[card_id] for card_id in self.cards), self.settings, self.hand)


async def _throttled(request: Request, job: Callable[[_Practice, StrokeRules], Response]) -> Response:
    room = room_of(request)
    throttle, practice = room.throttle(request), await read_model(request, _Practice, limit=_BODY)
    return await throttle.queue(lambda: job(practice, practice.rules(room)))


async def _tear(request: Request) -> Response:
    return await _throttled(request, lambda practice, rules: drawing(practice.torn(rules)))


async def _tears_file(request: Request) -> Response:
    def write(practice: _Practice, _: StrokeRules) -> Response:
        return download(dump_json(tears_to_dict(practice.read("tears")) | {"notes": practice.notes}), "tears.json")

    return await _throttled(request, write)


async def _picture(request: Request) -> Response:
    def picture(practice: _Practice, rules: StrokeRules) -> Response:
        from tearsim.draw.chat_card import chat_card  # late: matplotlib is slow to import

        return download(chat_card(rules.score(practice.read("tears"))), "tearsim.png", "image/png")

    return await _throttled(request, picture)


async def _par(request: Request) -> Response:
    room = room_of(request)
    throttle, practice = room.throttle(request), await read_model(request, _Practice, limit=_BODY)
    rules = await throttle.queue(lambda: practice.rules(room))
    question = (rules.sheet, rules.cards, practice.model_dump_json(warnings=False))

    def search(progress: Callable[[float, str], None]) -> View:
        return practice_par_view(rules.score(practice.read("tears")), rules.hand, progress)

    return drawing(room.searches.ask(question, search))


@cache
def _lesson_rules() -> StrokeRules:
    sheet = load_sheet(
        {
            "scenery": "meadow",
            "size": [110, 140],
            "front": [{"kind": kind, "at": [x, y], "size": 16, "rotate": turn} for kind, x, y, turn in _LESSON_FRONT],
            "back": [{"kind": kind, "at": [x, y], "size": 11} for kind, x, y in _LESSON_BACK],
        }
    )
    settings = table_settings(None, from_edge=True, neck=True, meter=False)
    return StrokeRules(sheet, sheet.paper, (load_deck()["tough-cyclops"],), settings)


async def _lesson(request: Request) -> Response:
    """GET gives the lesson's sheet, card and guides; POST tears it."""
    throttle = room_of(request).throttle(request)
    if request.method == "POST":
        tears = await read_model(request, _Tears, limit=_BODY)
        return await throttle.queue(lambda: drawing(tears.torn(_lesson_rules())))
    rules = await throttle.queue(_lesson_rules)
    return drawing(
        {"sheet": sheet_view(rules.sheet), "cards": list(map(card_view, rules.cards)), "guides": _LESSON_GUIDES}
    )


ROUTES = [
    Route("/api/practice", _tear, methods=["POST"]),
    Route("/api/practice/file", _tears_file, methods=["POST"]),
    Route("/api/practice/picture", _picture, methods=["POST"]),
    Route("/api/par/practice", _par, methods=["POST"]),
    Route("/api/lesson", _lesson, methods=["GET", "POST"]),
]
