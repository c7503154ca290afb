"""A table as a value: the game, and where each seat stands in the round."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self
from weakref import WeakValueDictionary

from tearsim.files.models import Defects
from tearsim.formats.deck_json import read_deck
from tearsim.formats.sheet_json import read_sheet
from tearsim.language import _
from tearsim.paper.paper import Paper
from tearsim.paper.tear import Tear
from tearsim.paper.units import Point
from tearsim.quest.cards import Deck
from tearsim.quest.game import ROUNDS, Game
from tearsim.quest.scoring import Result
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import Sheet
from tearsim.table.events import Ask, JournalHeader, Stroke
from tearsim.table.refusal import Refusal

#: Seconds after the end of a turn in which a stroke may still be on its way.
GRACE = 1.5

Phase = Literal["lobby", "tearing", "keeping", "over"]

#: Tables that play on the same sheet share it, with all that it has worked out.
_SHEETS_IN_USE: WeakValueDictionary[str, Sheet] = WeakValueDictionary()


@dataclass(frozen=True)
class Turn:
    """One seat's part in the current round."""

    ready: bool = False
    #: When its clock started, moved on by any pause. Seats that share a device start one after another.
    started: float | None = None
    ended: float | None = None
    #: Its device has said that no more strokes will come.
    settled: bool = False
    chosen: bool = False
    tears: tuple[Tear, ...] = ()
    length: float = 0
    #: Strokes that arrived after the turn, and wait for the host's answer.
    late: tuple[Stroke, ...] = ()
    #: Of all strokes that have arrived, late ones too.
    stroke_ids: frozenset[str] = frozenset()
    #: A rival's choice of the piece to keep.
    keep: Point | None = None
    #: What the tears make of the paper, if that has been worked out: unscored, and scored.
    pieces: tuple[Paper, ...] | None = None
    result: Result | None = None

    @property
    def done(self) -> bool:
        return self.ended is not None

    @property
    def tearing(self) -> bool:
        return self.started is not None and not self.done


@dataclass(frozen=True)
class Seat:
    name: str
    holder: str
    bot: str | None = None
    hand: str | None = None
    #: Removed after the deal.
    left: bool = False
    turn: Turn = Turn()
    #: On real paper, each round's points once they have been typed.
    typed: tuple[int | None, ...] = (None,) * ROUNDS


@dataclass(frozen=True, eq=False)
class Table:
    header: JournalHeader
    sheet: Sheet
    #: A digest of the sheet.
    sheet_key: str
    deck: Deck
    settings: Settings
    seats: tuple[Seat, ...] = ()
    waiting: tuple[Ask, ...] = ()
    #: The deal and the finished rounds. None until the cards are dealt.
    dealt: Game | None = None
    #: The round being torn or scored; 0 in the lobby.
    round: int = 0
    paused_at: float | None = None
    #: Nothing has been played since an `EndParty`.
    party_ended: bool = False
    #: For the views, which many devices ask for again and again. All states of one game share it.
    cache: dict[object, Any] = field(default_factory=dict)

    @classmethod
    def opened(cls, header: JournalHeader) -> Self:
        key = hashlib.sha256(json.dumps(header.sheet).encode()).hexdigest()
        sheet = _SHEETS_IN_USE[key] = _SHEETS_IN_USE.get(key) or read_sheet(header.sheet, Defects("sheet"))
        settings = Settings(**header.settings.model_dump(exclude={"notes"}))
        return cls(header, sheet, key, read_deck(header.deck, Defects("deck")), settings)

    @property
    def real_paper(self) -> bool:
        return self.header.setup is not None and self.header.setup.real_paper

    @property
    def game(self) -> Game:
        if self.dealt is None:
            raise Refusal("not-now", _("The game has not started."))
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
        is_timed = self.settings.minutes is not None and self.paused_at is None
        return is_timed and any(seat.turn.tearing for seat in self.seats)

    @property
    def up_next(self) -> list[Seat]:
        """On each device, the first seat that has yet to finish the round. On real paper, all tear at once."""
        unfinished = (seat for seat in reversed(self.seats) if not (seat.turn.done or seat.bot))
        return list(unfinished if self.real_paper else {seat.holder: seat for seat in unfinished}.values())

    @property
    def holders(self) -> set[str]:
        """The devices that have a seat or wait for one."""
        return {seat.holder for seat in self.people} | {ask.holder for ask in self.waiting}

    @property
    def people(self) -> list[Seat]:
        """The seats that are neither bots' nor given up."""
        return [seat for seat in self.seats if not (seat.bot or seat.left)]

    @property
    def unconfirmed(self) -> list[Seat]:
        """Seats whose turn was ended for them, and whose devices may still hold strokes."""
        if self.real_paper or self.party_ended or not self.header.friends:
            return []
        ended = (seat for seat in self.people if seat.turn.done and seat.turn.started is not None)
        return [seat for seat in ended if not seat.turn.settled]

    @property
    def unsettled(self) -> list[str]:
        """The players whose score may still change. Going on to the next round or game would lose that."""
        if self.real_paper:
            return [seat.name for seat in self.people if None in seat.typed and self.phase == "over"]
        unconfirmed = {seat.name for seat in self.unconfirmed}
        return [seat.name for seat in self.people if seat.turn.late or seat.name in unconfirmed]

    @property
    def final(self) -> bool:
        return self.phase == "over" and not self.unsettled

    def find(self, name: str) -> Seat | None:
        return next((seat for seat in self.seats if seat.name == name), None)

    def seat(self, name: str) -> Seat:
        if seat := self.find(name):
            return seat
        raise Refusal("no-seat", _("Nobody called {name} sits at this table.", name=name))

    def round_time(self, now: float) -> float:
        """The time by which turns are measured. It stands still in a pause."""
        return now if self.paused_at is None else min(now, self.paused_at)

    def seconds_left(self, seat: Seat, now: float) -> float | None:
        """None if the game is untimed."""
        if self.settings.minutes is None:
            return None
        used = 0 if seat.turn.started is None else self.round_time(now) - seat.turn.started
        return 60 * self.settings.minutes - used

    def is_late(self, seat: Seat, now: float) -> bool:
        """Whether the seat's turn was over by then."""
        left, ended = self.seconds_left(seat, now), seat.turn.ended
        return (left is not None and left < -GRACE) or (ended is not None and now > ended)

    def overdue(self, now: float) -> list[Seat]:
        return [seat for seat in self.seats if seat.turn.tearing and self.is_late(seat, now)]

    def before_round(self, seat: Seat) -> Game:
        """The game with the seat's current round still to play, even if it has been scored."""
        player = self.game.player(seat.name)
        return self.game.with_player(replace(player, rounds=player.rounds[: self.round - 1]))

    def torn(self, seat: Seat) -> Result:
        """The seat's paper in the current round."""
        return seat.turn.result or self.before_round(seat).preview(seat.name, seat.turn.tears)

    def with_seat(self, seat: Seat) -> Self:
        return replace(self, seats=tuple(seat if other.name == seat.name else other for other in self.seats))

    def with_turn(self, seat: Seat, turn: Turn) -> Self:
        return self.with_seat(replace(seat, turn=turn))
