"""All that can happen at a table. A journal is an `Opening` and then events, and the page sends events as moves."""

import re
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, Field

from tearsim.files.models import Document, Model
from tearsim.formats.fields import Length, Name, Pair, RawPoints
from tearsim.formats.game_json import SettingsModel
from tearsim.paper.units import Side
from tearsim.paper.wobble import HANDS

NAME_LENGTH = 60
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069]")


def _tidy(name: str) -> str:
    if tidy := " ".join(_UNSEEN.sub(" ", name).split()):
        return tidy
    raise ValueError("every player needs a name")


def _known_hand(name: str) -> str:
    if name not in HANDS:
        raise ValueError(f"choose from {', '.join(HANDS)}")
    return name


PlayerName = Annotated[str, Field(max_length=NAME_LENGTH), AfterValidator(_tidy)]
HandName = Annotated[str, AfterValidator(_known_hand)]
Key = Annotated[str, Field(max_length=64)]


class Opening(Document):
    """A journal's first line. It holds the sheet and the deck, so that the game outlives their files."""

    FORMAT: ClassVar[str] = "tearsim-journal"

    id: Annotated[str, Field(pattern=r"^[0-9a-f-]{1,40}$")]
    boss: Name
    bonuses: bool
    #: Whether others may join from their own devices.
    friends: bool
    settings: SettingsModel
    deck: dict[str, Any]
    sheet: dict[str, Any]


class Event(Model):
    #: Seconds on the table's clock.
    at: float = 0


class SeatEvent(Event):
    name: PlayerName


class Join(SeatEvent):
    event: Literal["join"] = "join"
    #: A digest of the device's token.
    holder: Key = ""


class Leave(SeatEvent):
    event: Literal["leave"] = "leave"


class Handicap(SeatEvent):
    event: Literal["handicap"] = "handicap"
    hand: HandName | None


class Deal(Event):
    """The seats are closed, and round 1's cards are turned up."""

    event: Literal["deal"] = "deal"
    monsters: list[Name] = Field(default=[])
    bonuses: list[Name] = Field(default=[])


class Ready(SeatEvent):
    event: Literal["ready"] = "ready"


class Start(Event):
    """The host starts the clock without waiting for all."""

    event: Literal["start"] = "start"


class Stroke(SeatEvent):
    event: Literal["stroke"] = "stroke"
    #: Made up by the page, so that sending a stroke again does no harm.
    id: Key
    side: Side
    points: RawPoints
    #: What it took from the meter.
    length: Length = 0


class Done(SeatEvent):
    event: Literal["done"] = "done"


class Tick(Event):
    """Notes how far the clock has run, and ends the turns whose time is up."""

    event: Literal["tick"] = "tick"


class Stop(Event):
    """The host ends the round for all."""

    event: Literal["stop"] = "stop"


class Keep(SeatEvent):
    event: Literal["keep"] = "keep"
    #: A front point inside the piece. None takes the default.
    point: Pair | None = None


class Next(Event):
    """The next round's cards are turned up. Whoever has not chosen keeps the default piece."""

    event: Literal["next"] = "next"


AnyEvent = Annotated[
    Join | Leave | Handicap | Deal | Ready | Start | Stroke | Done | Tick | Stop | Keep | Next,
    Field(discriminator="event"),
]
