"""What each event does to a table, and when it is refused (rules G4 to G6). Play and recovery both go through here."""

from collections.abc import Iterable
from dataclasses import replace
from functools import singledispatch

from tearsim.errors import quote, within_limit
from tearsim.paper.tear import Tear
from tearsim.quest.game import MAX_PLAYERS, Round, new_game
from tearsim.table.events import Deal, Done, Event, Handicap, Join, Keep, Leave, Next, Ready, Start, Stop, Stroke, Tick
from tearsim.table.refusal import Refusal
from tearsim.table.state import Phase, Seat, Table, Turn

_NOT_NOW: dict[Phase, str] = {
    "lobby": "the game has not started",
    "tearing": "a round is under way",
    "keeping": "this round is over",
    "over": "the game is over",
}


@singledispatch
def after(event: Event, table: Table) -> Table:
    """The table once the event has happened. A move that is sent twice changes nothing the second time."""
    raise NotImplementedError(event)


@after.register
def _join(event: Join, table: Table) -> Table:
    _only_in("lobby", table)
    for seat in table.seats:
        if (seat.name, seat.holder) == (event.name, event.holder):
            return table
        if seat.name.casefold() == event.name.casefold():
            raise Refusal("name-taken", f"somebody called {quote(seat.name)} is at the table already")
    within_limit(len(table.seats) + 1, MAX_PLAYERS, "players")
    return replace(table, seats=(*table.seats, Seat(event.name, event.holder)))


@after.register
def _leave(event: Leave, table: Table) -> Table:
    _only_in("lobby", table)
    return replace(table, seats=tuple(seat for seat in table.seats if seat.name != event.name))


@after.register
def _handicap(event: Handicap, table: Table) -> Table:
    seat = table.seat(event.name)
    if table.scored or seat.turn.started is not None:
        raise Refusal("not-now", "a handicap is chosen before the first round, for the whole game")
    return table.with_seat(replace(seat, hand=event.hand))


@after.register
def _deal(event: Deal, table: Table) -> Table:
    _only_in("lobby", table)
    game = new_game(
        table.sheet,
        table.deck,
        [seat.name for seat in table.seats],
        boss=table.opening.boss,
        monsters=event.monsters,
        bonuses=event.bonuses,
        settings=table.settings,
    )
    return _next_round(replace(table, dealt=game))


@after.register
def _ready(event: Ready, table: Table) -> Table:
    _only_in("tearing", table)
    seat = table.seat(event.name)
    if seat.turn.ready:
        return table
    if not any(seat is other for other in table.up_next):
        raise Refusal("not-now", f"it is not {seat.name}'s turn on this device")
    table = table.with_turn(seat, replace(seat.turn, ready=True))
    if table.started or all(other.turn.ready for other in table.up_next):
        return _start_clocks(table, [other for other in table.up_next if other.turn.ready], event.at)
    return table


@after.register
def _start(event: Start, table: Table) -> Table:
    _only_in("tearing", table)
    return table if table.started else _start_clocks(table, table.up_next, event.at)


def check_stroke(table: Table, seat: Seat, now: float) -> None:
    if seat.turn.done or table.is_late(seat, now):
        raise Refusal("late", "time was up before this tear arrived")
    if seat.turn.started is None:
        raise Refusal("not-now", "the clock has not started")


@after.register
def _stroke(event: Stroke, table: Table) -> Table:
    seat = table.seat(event.name)
    check_stroke(table, seat, event.at)
    turn = replace(
        seat.turn,
        tears=(*seat.turn.tears, Tear(event.points, event.side)),
        stroke_ids=seat.turn.stroke_ids | {event.id},
        length=seat.turn.length + event.length,
        result=None,
    )
    return table.with_turn(seat, turn)


@after.register
def _done(event: Done, table: Table) -> Table:
    seat = table.seat(event.name)
    if seat.turn.done:
        return table
    if seat.turn.started is None:
        raise Refusal("not-now", "the clock has not started")
    return _end_turns(table, [seat])


@after.register
def _tick(event: Tick, table: Table) -> Table:
    overdue = table.overdue(event.at)
    return _end_turns(table, overdue) if overdue else table


@after.register
def _stop(_: Stop, table: Table) -> Table:
    _only_in("tearing", table)
    return _end_turns(table, table.seats)


@after.register
def _keep(event: Keep, table: Table) -> Table:
    _only_in("keeping", table)
    seat = table.seat(event.name)
    table = replace(table, dealt=table.game.keep(seat.name, event.point))
    return table.with_turn(seat, replace(seat.turn, chosen=True))


@after.register
def _next(_: Next, table: Table) -> Table:
    _only_in("keeping", table)
    return _next_round(table)


def _only_in(phase: Phase, table: Table) -> None:
    if table.phase != phase:
        raise Refusal("not-now", _NOT_NOW[table.phase])


def _next_round(table: Table) -> Table:
    table = replace(table, round=table.round + 1, seats=tuple(replace(seat, turn=Turn()) for seat in table.seats))
    return _end_turns(table, [seat for seat in table.seats if table.game.paper(seat.name) is None])


def _start_clocks(table: Table, seats: Iterable[Seat], now: float) -> Table:
    for seat in seats:
        if seat.turn.started is None:
            table = table.with_turn(seat, replace(seat.turn, ready=True, started=now))
    return table


def _end_turns(table: Table, seats: Iterable[Seat]) -> Table:
    for seat in seats:
        table = table.with_turn(seat, replace(seat.turn, done=True))
    return _scored(table) if all(seat.turn.done for seat in table.seats) else table


def _scored(table: Table) -> Table:
    """Enter the round in the game, with the default piece kept. The last stroke has already scored each paper."""
    game = table.game
    for seat, player in zip(table.seats, game.players, strict=True):
        torn = table.torn(seat)
        played = replace(player, hand=seat.hand, rounds=(*player.rounds, Round(torn, torn)))
        game = game.with_player(played).keep(seat.name, None)
        table = table.with_turn(seat, replace(seat.turn, chosen=not torn.pieces))
    return replace(table, dealt=game)
