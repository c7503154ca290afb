"""Routes for practice and the lesson. The page keeps the tears and sends them all each time."""

from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tearsim.files.json_text import dump_json
from tearsim.files.models import Defects, Model
from tearsim.formats.loading import load_deck, load_sheet
from tearsim.formats.tears import TearList, read_tear_list, tears_to_dict, tears_to_list
from tearsim.language import _
from tearsim.paper.tear import Tear
from tearsim.play.strokes import StrokeRules
from tearsim.quest.settings import table_settings
from tearsim.table.coaching import practice_par_view
from tearsim.table.events import Choices, HandName
from tearsim.table.refusal import Refusal
from tearsim.table.views import View, card_view, result_view
from tearsim.web.app import download, drawing, parse_model, read_body, reply
from tearsim.web.jobs import Progress
from tearsim.web.library import Library
from tearsim.web.site import run_job, site_of, start_job, visitor_of
from tearsim.web.static_files import sheet_in_parts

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

    def rules(self, library: Library) -> StrokeRules:
        sheet = library.sheet(self.sheet)
        deck = library.deck(sheet, self.deck)
        cards = tuple(deck[card_id] for card_id in self.cards)
        return StrokeRules(sheet, sheet.paper, cards, self.settings(sheet), self.hand)


_Answer = Callable[[_Practice, StrokeRules], Response]


def _in_worker(answer: _Answer) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        body = await read_body(request, limit=_BODY)
        return await run_job(request, "quick", _answered, answer, visitor_of(request).library, body)

    return endpoint


def _answered(answer: _Answer, library: Library, body: bytes) -> Response:
    practice = parse_model(_Practice, body)
    return answer(practice, practice.rules(library))


def _tear(practice: _Practice, rules: StrokeRules) -> Response:
    return drawing(practice.torn(rules))


def _tears_file(practice: _Practice, _rules: StrokeRules) -> Response:
    return download(dump_json(tears_to_dict(practice.read("tears")) | {"notes": practice.notes}), "tears.json")


def _picture(practice: _Practice, rules: StrokeRules) -> Response:
    from tearsim.draw.chat_card import chat_card  # late: matplotlib is slow to import

    return download(chat_card(rules.score(practice.read("tears"))), "tearsim.png", "image/png")


async def _par(request: Request) -> Response:
    """Not for those who are playing against friends, or watching them: it would solve the live cards."""
    visitor, body = visitor_of(request), await read_body(request, limit=_BODY)
    for room in site_of(request).rooms:
        table = room.session.current
        is_live = table and table.header.friends and table.phase in ("tearing", "keeping") and not table.party_ended
        if is_live and (room is visitor.room or visitor.id in room.party.members(table)):
            raise Refusal("not-now", _("Par waits until your game with friends is over."))
    return reply({"job": start_job(request, "search", _found_par, visitor.library, body)})


def _found_par(library: Library, body: bytes, progress: Progress) -> View:
    practice = parse_model(_Practice, body)
    rules = practice.rules(library)
    return practice_par_view(rules.score(practice.read("tears")), rules.hand, progress.report)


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
    if request.method == "POST":
        return await run_job(request, "quick", _lesson_torn, await read_body(request, limit=_BODY))
    return await run_job(request, "quick", _lesson_sheet, site_of(request).parts)


def _lesson_torn(body: bytes) -> Response:
    return drawing(parse_model(_Tears, body).torn(_lesson_rules()))


def _lesson_sheet(parts: Path) -> Response:
    sheet, cards = _lesson_rules().sheet, _lesson_rules().cards
    shown = [card_view(card, sheet.names) for card in cards]
    return drawing({"sheet": sheet_in_parts(sheet, parts), "cards": shown, "guides": _LESSON_GUIDES})


ROUTES = [
    Route("/api/practice", _in_worker(_tear), methods=["POST"]),
    Route("/api/practice/file", _in_worker(_tears_file), methods=["POST"]),
    Route("/api/practice/picture", _in_worker(_picture), methods=["POST"]),
    Route("/api/par/practice", _par, methods=["POST"]),
    Route("/api/lesson", _lesson, methods=["GET", "POST"]),
]
