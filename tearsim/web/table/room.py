"""All that one `tearsim play` holds, for its routes to share."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import Response

from tearsim.formats.builtin import DECK_NAME, SHEET_NAMES
from tearsim.formats.loading import load_deck, load_sheet
from tearsim.formats.saving import save_deck, save_sheet
from tearsim.quest.cards import Deck
from tearsim.quest.icons import Kind
from tearsim.quest.sheet import Sheet
from tearsim.web.table.access import Device, device_of
from tearsim.web.table.keeper import Keeper
from tearsim.web.table.lanes import Lane
from tearsim.web.table.par import Pars
from tearsim.web.table.shelf import Shelf


class Room:
    """`sheets` and `decks`, by label, are offered before the built-in ones. `invites` are the addresses for friends."""

    def __init__(
        self,
        keeper: Keeper,
        *,
        sheets: Mapping[str, Sheet] | None = None,
        decks: Mapping[str, Deck] | None = None,
        kinds: tuple[Kind, ...] = (),
        width: float | None = None,
        invites: Sequence[str] = (),
    ) -> None:
        self.keeper, self.invites = keeper, invites
        #: What --kind and --width say, for uploaded sheets too.
        self.kinds, self.width = kinds, width
        sheets, decks = dict(sheets or {}), dict(decks or {})
        sheets |= {name: load_sheet(name, kinds=kinds) for name in SHEET_NAMES if name not in sheets}
        decks.setdefault(DECK_NAME, load_deck())
        self.sheets = Shelf(sheets, keeper.folder.path / "sheets", load_sheet, save_sheet)
        self.decks = Shelf(decks, keeper.folder.path / "decks", load_deck, save_deck)
        self.pars = Pars(lambda: keeper.is_racing)
        #: All guests' practice shares one lane, so that it can't slow a game. The host's has its own.
        self._practice = {True: Lane(share=1), False: Lane(share=0.3)}

    @property
    def lan(self) -> bool:
        return bool(self.invites)

    def device(self, request: Request) -> Device:
        return device_of(request, self.keeper, lan=self.lan)

    def practice_lane(self, device: Device) -> Lane:
        return self._practice[device.may_host]

    def stop(self) -> None:
        """End the replies and the work that would hold up the server's exit."""
        self.keeper.announce()
        self.pars.stop()


def room_of(request: Request) -> Room:
    room: Room = request.app.state.room
    return room


def drawing(view: Mapping[str, Any]) -> Response:
    """A reply full of coordinates, which pydantic writes several times as fast as the json module."""
    return Response(to_json(view), media_type="application/json")
