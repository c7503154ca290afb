"""A table as a value: the game, and where each seat stands in the round."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from tearsim.errors import quote
from tearsim.files.models import Defects
from tearsim.formats.deck_json import read_deck
from tearsim.formats.sheet_json import read_sheet
from tearsim.paper.tear import Tear
from tearsim.quest.cards import Deck
from tearsim.quest.game import Game
from tearsim.quest.scoring import Result
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import Sheet
from tearsim.table.events import Opening
from tearsim.table.refusal import Refusal

#: Seconds after the end of a turn in which a stroke may still be on its way.
GRACE = 1.5

Phase = Literal["lobby", "tearing", "keeping", "over"]


@dataclass(frozen=True)
class Turn:
    """One seat's part in the current round."""

    ready: bool = False
    #: When its clock started. Seats that share a device start one after another.
    started: float | None = None
    done: bool = False
    chosen: bool = False
    tears: tuple[Tear, ...] = ()
    stroke_ids: frozenset[str] = frozenset()
    length: float = 0
    #: What the tears make of the paper, if that has been worked out.
    result: Result | None = None

    @property
    def tearing(self) -> bool:
        return self.started is not None and not self.done


@dataclass(frozen=True)
class Seat:
    name: str
    holder: str
    hand: str | None = None
    turn: Turn = Turn()


@dataclass(frozen=True, eq=False)
class Table:
    opening: Opening
    sheet: Sheet
    deck: Deck
    settings: Settings
    seats: tuple[Seat, ...] = ()
    #: The deal and the finished rounds. None until the cards are dealt.
    dealt: Game | None = None
    #: The round being torn or scored; 0 in the lobby.
    round: int = 0

    @classmethod
    def opened(cls, opening: Opening) -> Self:
        sheet, deck = read_sheet(opening.sheet, Defects("sheet")), read_deck(opening.deck, Defects("deck"))
        return cls(opening, sheet, deck, Settings(**opening.settings.model_dump(exclude={"notes"})))

    @property
    def game(self) -> Game:
        if self.dealt is None:
            raise Refusal("not-now", "the game has not started")
        return self.dealt

    @property
    def phase(self) -> Phase:
        if self.dealt is None:
            return "lobby"
        if self.dealt.finished:
            return "over"
        return "keeping" if self.scored == self.round else "tearing"

    @property
    def scored(self) -> int:
        """How many rounds are over, and open for all to see."""
        return len(self.dealt.players[0].rounds) if self.dealt else 0

    @property
    def started(self) -> bool:
        return any(seat.turn.started is not None for seat in self.seats)

    @property
    def clock_runs(self) -> bool:
        return self.settings.minutes is not None and any(seat.turn.tearing for seat in self.seats)

    @property
    def up_next(self) -> list[Seat]:
        """On each device, the first seat that has yet to finish the round."""
        return list({seat.holder: seat for seat in reversed(self.seats) if not seat.turn.done}.values())

    def seat(self, name: str) -> Seat:
        for seat in self.seats:
            if seat.name == name:
                return seat
        raise Refusal("no-seat", f"nobody called {quote(name)} sits at this table", status=404)

    def seconds_left(self, seat: Seat, now: float) -> float | None:
        """None if the game is untimed."""
        if self.settings.minutes is None:
            return None
        return 60 * self.settings.minutes - (0 if seat.turn.started is None else now - seat.turn.started)

    def is_late(self, seat: Seat, now: float) -> bool:
        left = self.seconds_left(seat, now)
        return left is not None and left < -GRACE

    def overdue(self, now: float) -> list[Seat]:
        return [seat for seat in self.seats if seat.turn.tearing and self.is_late(seat, now)]

    def torn(self, seat: Seat) -> Result:
        """The seat's paper in the round being torn."""
        return seat.turn.result or self.game.preview(seat.name, seat.turn.tears)

    def with_seat(self, seat: Seat) -> Self:
        return replace(self, seats=tuple(seat if other.name == seat.name else other for other in self.seats))

    def with_turn(self, seat: Seat, turn: Turn) -> Self:
        return self.with_seat(replace(seat, turn=turn))
