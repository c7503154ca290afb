"""A party: the people in a room, who play one game after another. It decides who is let in, and who sits down next."""

from collections.abc import Collection, Sequence
from typing import Annotated, Literal, Self

from pydantic import Field

from tearsim.files.models import Model
from tearsim.language import _
from tearsim.quest.game import MAX_PLAYERS
from tearsim.table.events import (
    GHOST,
    GHOST_SUFFIX,
    Admit,
    Ask,
    Event,
    Handicap,
    Join,
    JournalHeader,
    Leave,
    PlayerName,
    Setup,
)
from tearsim.table.moves import NAME_LENGTH, Device, check_settled, free_name, name_key, seat_bot, seat_name
from tearsim.table.refusal import Refusal
from tearsim.table.rules import name_taken
from tearsim.table.scores import tally_of
from tearsim.table.state import Table

#: Why a device has no seat any more, or did not get one.
Notice = Literal["refused", "removed", "replaced", "ended"]

_MOST_REMEMBERED = 200


class GhostChoice(Model):
    #: The record, and the player in it.
    id: str
    name: str


class NewGame(Model):
    """The game comes from `setup`, `code` or `ghost`; with none it is a rematch. Any other None keeps what was."""

    setup: Setup | None = None
    #: Today's sheet in place of the set-up's layout, for this game only.
    daily: bool = False
    code: Annotated[str, Field(max_length=100)] | None = None
    ghost: GhostChoice | None = None
    #: The people on the host's device, and the bots.
    players: Annotated[list[PlayerName], Field(max_length=MAX_PLAYERS)] | None = None
    rivals: Annotated[list[str], Field(max_length=MAX_PLAYERS)] | None = None
    friends: bool | None = None
    #: Wait in the lobby, and don't deal yet.
    lobby: bool = False
    new_tally: bool = False
    #: Go on although the last game is unsettled.
    force: bool = False


class Party(Model):
    """The seats and the tally are in each game's journal. This is the rest."""

    #: The room's code, which is its invitation.
    code: str
    #: The holder of the host's seats, and the visitors who have shown the host's key.
    host: str
    hosts: list[str] = Field(default=[])
    #: Devices that watch without a seat, and stay when the room is locked.
    screens: list[str] = Field(default=[])
    locked: bool = False
    notices: dict[str, Notice] = Field(default={})
    #: What the host last chose by hand.
    setup: Setup | None = None
    #: The game, and its number of tears, that was last written to the players' histories.
    recorded: str = ""

    def changed(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def with_host(self, visitor: str) -> Self:
        return self.changed(hosts=_adding(self.hosts, visitor))

    def with_screen(self, visitor: str) -> Self:
        return self.changed(screens=_adding(self.screens, visitor))

    def device(self, visitor: str, *, may_host: bool = False) -> Device:
        if visitor == self.host or visitor in self.hosts:
            return Device(self.host, is_host=True, may_host=True)
        return Device(visitor, is_host=False, may_host=may_host, is_removed=self.notices.get(visitor) == "removed")

    def members(self, table: Table | None) -> set[str]:
        """Those who need no invitation, and whom a lock does not keep out."""
        removed = {holder for holder, notice in self.notices.items() if notice == "removed"}
        return {self.host, *self.hosts, *self.screens, *(table.holders if table else ())} - removed

    def shows(self, table: Table, device: Device) -> bool:
        """Whether a device that has been let in may see this game. A past party's game is for its members alone."""
        if device.may_host:
            return True
        is_member = device.holder in self.members(table)
        is_open = not (self.locked or device.is_removed or (table.party_ended and table.phase == "over"))
        return (table.header.friends or table.real_paper) and (is_member or is_open)

    def after_move(self, move: Event, device: Device, before: Table, after: Table) -> Self:
        """With a notice for each guest whom another's move has left without a seat or a request for one."""
        lost: Notice = "removed" if isinstance(move, Leave) else "replaced"
        seated = {seat.holder for seat in before.people}
        gone = before.holders - after.holders - {device.holder}
        notices: dict[str, Notice] = {holder: lost if holder in seated else "refused" for holder in gone}
        return self._noting(notices, after) if isinstance(move, Join | Ask | Admit) or gone else self

    def after_new_game(self, before: Table | None, after: Table) -> Self:
        seated = {seat.holder for seat in before.people} if before else set()
        gone = before.holders - after.holders if before else set()
        return self._noting({holder: "ended" if holder in seated else "refused" for holder in gone}, after)

    def _noting(self, new: dict[str, Notice], table: Table) -> Self:
        """Only a seat ends a removal. Any other notice also ends when the device asks again."""
        back = table.holders - {holder for holder, notice in self.notices.items() if notice == "removed"}
        back |= {self.host, *(seat.holder for seat in table.people)}
        notices = [(holder, notice) for holder, notice in (new | self.notices).items() if holder not in back]
        notices.sort(key=lambda entry: (entry[1] != "removed", entry[0] not in new))
        return self.changed(notices=dict(notices[:_MOST_REMEMBERED]))

    def next_game(
        self, before: Table | None, header: JournalHeader, asked: NewGame, *, online: Collection[str], is_open: bool
    ) -> tuple[JournalHeader, Sequence[Event]]:
        """The header with the tally so far, and the events that seat everybody. `is_open`: friends can reach it."""
        if before and not asked.force:
            check_settled(before)
        had_friends = before is not None and before.header.friends
        friends = is_open and (had_friends if asked.friends is None else asked.friends)
        guests = before.holders - {self.host} if before and friends else set()
        if before and before.party_ended:
            guests &= {*online, *(ask.holder for ask in before.waiting)}
        joins = self._people(before, asked.players, guests)
        if not (header.setup and header.setup.real_paper):
            joins += _rivals(before, header, asked, [join.name for join in joins])
        seating = self._with_waiting(joins, before, guests, online) if before else joins
        seated = {event.name for event in seating if isinstance(event, Join)}
        hands = [Handicap(name=s.name, hand=s.hand) for s in (before.people if before else ()) if s.hand]
        goes_on = before and friends == had_friends and not asked.new_tally
        tally = tally_of(before, with_this_game=before.phase == "over") if before and goes_on else {}
        header = header.model_copy(update={"friends": friends, "tally": tally})
        return header, [*seating, *(hand for hand in hands if hand.name in seated)]

    def _people(self, before: Table | None, players: Sequence[str] | None, guests: Collection[str]) -> list[Join]:
        old = before.people if before else []
        names = [s.name for s in old if s.holder == self.host] if players is None else list(map(seat_name, players))
        # Not `name`, which a closure below uses: Python 3.13.0 then crashes when pydantic reads this frame's locals.
        joins = [Join(name=own, holder=self.host) for own in names]
        joins += [Join(name=seat.name, holder=seat.holder) for seat in old if seat.holder in guests]
        for n, name in enumerate(names):
            if any(name_key(name) == name_key(other.name) for other in joins[n + 1 :]):
                raise name_taken(name)
        return joins

    def _with_waiting(
        self, joins: list[Join], before: Table, guests: Collection[str], online: Collection[str]
    ) -> Sequence[Join | Ask]:
        """Latecomers get their seats. A request for a taken seat goes on only while that seat's device is away."""
        joins, asks = list(joins), []
        for ask in before.waiting:
            if ask.holder not in guests:
                continue
            if owner := next((join for join in joins if name_key(join.name) == name_key(ask.name)), None):
                asks += [ask] if owner.holder in guests and owner.holder not in online else []
            elif len(joins) < MAX_PLAYERS and not self.device(ask.holder).is_removed:
                joins.append(Join(name=ask.name, holder=ask.holder))
            else:
                asks.append(ask)
        return [*joins, *asks]

    def check_unlocked(self, device: Device, table: Table | None) -> None:
        if self.locked and not device.may_host and device.holder not in self.members(table):
            raise Refusal("locked", _("The host has locked this room."))


def _rivals(before: Table | None, header: JournalHeader, asked: NewGame, taken: list[str]) -> list[Join]:
    old = [seat for seat in before.seats if seat.bot and not seat.left] if before else []
    joins: list[Join] = []
    for bot in [str(seat.bot) for seat in old if seat.bot != GHOST] if asked.rivals is None else asked.rivals:
        joins.append(seat_bot(bot, taken + [join.name for join in joins]))
    ghost = next((seat.name for seat in old if seat.bot == GHOST and header.ghost), None)
    if asked.ghost:
        ghost = asked.ghost.name[:NAME_LENGTH] + GHOST_SUFFIX
    if ghost:
        joins.append(Join(name=free_name(ghost, taken + [join.name for join in joins]), bot=GHOST))
    return joins


def _adding(visitors: list[str], visitor: str) -> list[str]:
    return [*(other for other in visitors if other != visitor), visitor][-_MOST_REMEMBERED:]
