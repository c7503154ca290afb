"""All that can happen at a table. A journal is a `JournalHeader` and then events; the page sends events as moves."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, Field

from tearsim.files.models import Document, Model
from tearsim.files.text import without_controls
from tearsim.formats.fields import Length, Name, Pair, RawPoints
from tearsim.formats.game_json import RoundModel, SettingsModel
from tearsim.paper.units import Side
from tearsim.paper.wobble import HANDS
from tearsim.quest.game import MAX_NAME
from tearsim.quest.settings import Settings, table_settings


def _tidy(name: str) -> str:
    if tidy := " ".join(without_controls(name, " ").replace("\u200b", " ").split()):
        return tidy
    raise ValueError("every player needs a name")


def _known_hand(name: str) -> str:
    if name not in HANDS:
        raise ValueError(f"choose from {', '.join(HANDS)}")
    return name


#: Any name that a journal may hold. `moves.seat_name` is stricter with new ones.
PlayerName = Annotated[str, Field(max_length=MAX_NAME), AfterValidator(_tidy)]
HandName = Annotated[str, AfterValidator(_known_hand)]
Key = Annotated[str, Field(max_length=64)]
#: What a seat's `bot` is when it replays a record.
GHOST = "ghost"


class Choices(Model):
    """What a game and practice both choose. `sheet` and `deck` are labels; no `deck` means the sheet's usual one."""

    sheet: str
    deck: str | None = None
    minutes: Literal[2, 3, 4, 5] | None = 2
    from_edge: bool = True
    neck: bool = True
    meter: bool = True

    @property
    def settings(self) -> Settings:
        return table_settings(self.minutes, from_edge=self.from_edge, neck=self.neck, meter=self.meter)


class Setup(Choices):
    boss: str | None = None
    bonuses: bool = False
    layout: Literal["printed", "fresh", "daily"] = "printed"


class Tally(Model):
    """One player's results over a party's games."""

    games: int = 0
    wins: int = 0
    points: int = 0


class FixedDeal(Model):
    monsters: list[Name]
    bonuses: list[Name]


class JournalHeader(Document):
    """A journal's first line. It holds the sheet and the deck, so that the game outlives their files."""

    FORMAT: ClassVar[str] = "tearsim-journal"
    VERSION: ClassVar[int] = 2

    id: Annotated[str, Field(pattern=r"^[0-9a-f-]{1,40}$")]
    boss: Name
    bonuses: bool
    #: Whether others may join from their own devices.
    friends: bool
    settings: SettingsModel
    #: From here to `ghost`, keys of version 2. What the host chose, to offer again.
    setup: Setup | None = None
    #: The party's games before this one.
    tally: dict[str, Tally] = Field(default={})
    #: The seed of a fresh or daily layout.
    layout_seed: int | None = None
    #: The cards of a code, a ghost's record or the daily sheet. Without it they are shuffled.
    deal: FixedDeal | None = None
    #: The rounds that the ghost replays.
    ghost: list[RoundModel] = Field(default=[])
    deck: dict[str, Any]
    sheet: dict[str, Any]


class Event(Model):
    #: The first version of the journal that has this kind of event.
    SINCE: ClassVar[int] = 1

    #: Seconds on the table's clock.
    at: float = 0


class SeatEvent(Event):
    name: PlayerName


class Join(SeatEvent):
    event: Literal["join"] = "join"
    #: A digest of the device's token.
    holder: Key = ""
    #: A bot's name, or GHOST. Such a seat has no holder.
    bot: Key | None = None


class Ask(SeatEvent):
    """A device waits for the host to give it a seat: a new one after the deal, or one that it has lost."""

    SINCE: ClassVar[int] = 2

    event: Literal["ask"] = "ask"
    holder: Key = ""


class Admit(SeatEvent):
    """The host's answer to an `Ask`."""

    SINCE: ClassVar[int] = 2

    event: Literal["admit"] = "admit"
    yes: bool = True


class Leave(SeatEvent):
    """After the deal the seat stays on the score sheet, and nobody waits for it."""

    event: Literal["leave"] = "leave"


class Handicap(SeatEvent):
    event: Literal["handicap"] = "handicap"
    hand: HandName | None


class DealCards(Event):
    """Round 1's cards are turned up."""

    event: Literal["deal"] = "deal"
    monsters: list[Name] = Field(default=[])
    bonuses: list[Name] = Field(default=[])


class Ready(SeatEvent):
    event: Literal["ready"] = "ready"


class Start(Event):
    """The host starts the clock without waiting for all."""

    event: Literal["start"] = "start"


class Pause(Event):
    SINCE: ClassVar[int] = 2

    event: Literal["pause"] = "pause"
    on: bool


class Stroke(SeatEvent):
    event: Literal["stroke"] = "stroke"
    #: Made up by the page, so that sending a stroke again does no harm.
    id: Key
    side: Side
    points: RawPoints
    #: What it took from the meter.
    length: Length = 0
    #: It arrived after its turn, and counts only if the host accepts it.
    late: bool = False


class Accept(SeatEvent):
    """The host's answer to a seat's late strokes."""

    SINCE: ClassVar[int] = 2

    event: Literal["accept"] = "accept"
    yes: bool = True


class RivalTurn(SeatEvent):
    """A bot's or a ghost's whole round."""

    SINCE: ClassVar[int] = 2

    event: Literal["rival"] = "rival"
    played: RoundModel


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


_Seating = Join | Ask | Admit | Leave | Handicap
_Timing = DealCards | Ready | Start | Pause | Done | Tick | Stop | Next
AnyEvent = Annotated[_Seating | _Timing | Stroke | Accept | RivalTurn | Keep, Field(discriminator="event")]
