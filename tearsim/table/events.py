"""All that can happen at a table. A journal is a `JournalHeader` and then events; the page sends events as moves."""

from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, Field

from tearsim.files.models import Document, Model
from tearsim.files.text import without_controls
from tearsim.formats.fields import Length, Name, Pair, RawPoints
from tearsim.formats.game_json import RoundModel, SettingsModel
from tearsim.paper.units import Side
from tearsim.paper.wobble import HANDS
from tearsim.quest.game import MAX_NAME, ROUNDS
from tearsim.quest.settings import Settings, table_settings
from tearsim.quest.sheet import Sheet
from tearsim.table.kids import is_for_kids, meter_scale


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
#: Stored names are the same in every language. The views word a ghost's for each reader.
GHOST_SUFFIX = "’s ghost"


class Choices(Model):
    """What a game and practice both choose. `sheet` and `deck` are labels; no `deck` means the sheet's usual one."""

    sheet: str
    deck: str | None = None
    minutes: Literal[2, 3, 4, 5] | None = 2
    #: None leaves it to the sheet: on a kids' sheet, a tear may start anywhere.
    from_edge: bool | None = None
    neck: bool = True
    meter: bool = True

    def settings(self, sheet: Sheet) -> Settings:
        from_edge = not is_for_kids(sheet) if self.from_edge is None else self.from_edge
        usual = table_settings(self.minutes, from_edge=from_edge, neck=self.neck, meter=self.meter)
        return replace(usual, meter=usual.meter and round(usual.meter * meter_scale(sheet)))


class Setup(Choices):
    boss: str | None = None
    bonuses: bool = False
    layout: Literal["printed", "fresh", "daily"] = "printed"
    #: The table only deals, times the rounds and takes typed scores.
    real_paper: bool = False


class TallyRow(Model):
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
    VERSION: ClassVar[int] = 3

    id: Annotated[str, Field(pattern=r"^[0-9a-f-]{1,40}$")]
    boss: Name
    bonuses: bool
    #: Whether others may join from their own devices.
    friends: bool
    settings: SettingsModel
    #: What the game was set up from. A ghost's game has none.
    setup: Setup | None = None
    source: Literal["setup", "code", "ghost", "daily"] = "setup"
    #: The party's games before this one.
    tally: dict[str, TallyRow] = Field(default={})
    #: The seed of a fresh or daily layout.
    layout_seed: int | None = None
    #: The cards of a code, a ghost's record or the daily sheet. Without it they are shuffled.
    deal: FixedDeal | None = None
    #: The rounds that the ghost replays.
    ghost: list[RoundModel] = Field(default=[])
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
    #: A bot's name, or GHOST. Such a seat has no holder.
    bot: Key | None = None


class Ask(SeatEvent):
    """A device waits for the host to give it a seat: a new one after the deal, or one that it has lost."""

    event: Literal["ask"] = "ask"
    holder: Key = ""


class Admit(SeatEvent):
    """The host's answer to an `Ask`."""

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

    event: Literal["accept"] = "accept"
    yes: bool = True


class RivalTurn(SeatEvent):
    """A bot's or a ghost's whole round."""

    event: Literal["rival"] = "rival"
    played: RoundModel


class Done(SeatEvent):
    event: Literal["done"] = "done"


class Settle(SeatEvent):
    """The turn has ended, and the seat's device has no more strokes to send."""

    event: Literal["settle"] = "settle"


class Score(SeatEvent):
    """A round's points on real paper. A later one corrects it."""

    event: Literal["score"] = "score"
    round: Annotated[int, Field(ge=1, le=ROUNDS)]
    points: Annotated[int, Field(ge=0, le=9999)]


class EndParty(Event):
    """The table has been left alone for hours, so whoever comes next starts a new party."""

    event: Literal["end-party"] = "end-party"
    #: The host's holder, whose seats stay.
    host: Key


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


_Seating = Join | Ask | Admit | Leave | Handicap | EndParty
_Timing = DealCards | Ready | Start | Pause | Done | Tick | Stop | Next
_Playing = Stroke | Settle | Accept | RivalTurn | Keep | Score
AnyEvent = Annotated[_Seating | _Timing | _Playing, Field(discriminator="event")]
