"""What each event does to a table, and when it is refused (rules G4 to G6). Play and recovery both go through here."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import singledispatch

from tearsim.errors import RuleError
from tearsim.files.models import Defects
from tearsim.formats.game_json import RoundModel
from tearsim.formats.tears import read_tear_list, tears_to_list
from tearsim.language import N_, _
from tearsim.paper.paper import Paper
from tearsim.paper.tear import Tear
from tearsim.paper.units import Point
from tearsim.quest.game import MAX_PLAYERS, Player, Round, new_game
from tearsim.quest.scoring import Result
from tearsim.table import events
from tearsim.table.refusal import Refusal
from tearsim.table.state import GRACE, Phase, Seat, Table, Turn

_NOT_NOW: dict[Phase, str] = {
    "lobby": N_("The game has not started."),
    "tearing": N_("A round is under way."),
    "keeping": N_("This round is over."),
    "over": N_("The game is over."),
}


@singledispatch
def apply_event(event: events.Event, table: Table) -> Table:
    """The table once the event has happened. A move that is sent twice changes nothing the second time."""
    raise NotImplementedError(event)


@apply_event.register
def _join(event: events.Join, table: Table) -> Table:
    _only_in("lobby", table)
    if seat := table.find(event.name):
        if seat.holder == event.holder:
            return table
        raise name_taken(seat.name)
    _check_space(table.seats)
    return replace(table, seats=(*table.seats, Seat(event.name, event.holder, event.bot)))


def name_taken(name: str) -> Refusal:
    return Refusal("name-taken", _("Somebody called {name} is at the table already.", name=name))


def _check_space(taken: Sequence[object]) -> None:
    if len(taken) >= MAX_PLAYERS:
        raise Refusal("over-limit", _("The table is full: the limit is {limit} players.", limit=MAX_PLAYERS))


@apply_event.register
def _ask(event: events.Ask, table: Table) -> Table:
    for earlier in table.waiting:
        if earlier.name == event.name:
            if earlier.holder == event.holder:
                return table
            raise Refusal("not-now", _("Another device is asking for the seat of {name}.", name=event.name))
    _check_space(table.waiting)
    return replace(table, waiting=(*table.waiting, event))


@apply_event.register
def _admit(event: events.Admit, table: Table) -> Table:
    asked = next((ask for ask in table.waiting if ask.name == event.name), None)
    if asked is None:
        return table
    table = replace(table, waiting=tuple(ask for ask in table.waiting if ask is not asked))
    if not event.yes:
        return table
    if seat := table.find(asked.name):
        return table.with_seat(replace(seat, holder=asked.holder, left=False))
    if table.phase == "lobby":
        return _join(events.Join(name=asked.name, holder=asked.holder), table)
    return _seat_latecomer(Seat(asked.name, asked.holder), table, event.at)


def _seat_latecomer(seat: Seat, table: Table, now: float) -> Table:
    """They have torn nothing in the rounds that they missed, so their sheet is whole."""
    if table.phase == "over":
        raise Refusal("not-now", _(_NOT_NOW["over"]))
    _check_space(table.seats)
    game = replace(table.game, players=(*table.game.players, Player(seat.name)))
    for _missed in range(table.scored):
        game = game.play(seat.name, [])
    turn = Turn(ended=now, chosen=True) if table.phase == "keeping" else Turn()
    typed = (0,) * table.scored + seat.typed[table.scored :]
    return replace(table, dealt=game, seats=(*table.seats, replace(seat, turn=turn, typed=typed)))


@apply_event.register
def _leave(event: events.Leave, table: Table) -> Table:
    seat = table.find(event.name)
    if seat is None or seat.left:
        return table
    if table.phase == "lobby":
        waiting = tuple(ask for ask in table.waiting if ask.name != seat.name)
        return replace(table, seats=tuple(other for other in table.seats if other is not seat), waiting=waiting)
    seat = replace(seat, left=True, turn=replace(seat.turn, chosen=True))
    table = table.with_seat(seat)
    if table.phase != "tearing":
        return table
    return _start_if_ready(_end_turns(table, [seat], event.at), event.at)


@apply_event.register
def _handicap(event: events.Handicap, table: Table) -> Table:
    seat = table.seat(event.name)
    if table.scored or seat.turn.started is not None:
        raise Refusal("not-now", _("A handicap is chosen before the first round."))
    return table.with_seat(replace(seat, hand=event.hand))


@apply_event.register
def _deal(event: events.DealCards, table: Table) -> Table:
    _only_in("lobby", table)
    game = new_game(
        table.sheet,
        table.deck,
        [seat.name for seat in table.seats],
        boss=table.header.boss,
        monsters=event.monsters,
        bonuses=event.bonuses,
        settings=table.settings,
    )
    return _next_round(replace(table, dealt=game), event.at)


@apply_event.register
def _ready(event: events.Ready, table: Table) -> Table:
    _only_in("tearing", table)
    seat = table.seat(event.name)
    if seat.turn.ready:
        return table
    if not any(seat is other for other in table.up_next):
        raise Refusal("not-now", _("It is not {name}’s turn on this device.", name=seat.name))
    return _start_if_ready(table.with_turn(seat, replace(seat.turn, ready=True)), event.at)


@apply_event.register
def _start(event: events.Start, table: Table) -> Table:
    _only_in("tearing", table)
    return table if table.started else _start_clocks(table, table.up_next, event.at)


@apply_event.register
def _pause(event: events.Pause, table: Table) -> Table:
    _only_in("tearing", table)
    if table.paused_at is None:
        return replace(table, paused_at=event.at) if event.on else table
    if event.on:
        return table
    paused_for = event.at - table.paused_at
    for seat in table.seats:
        if seat.turn.started is not None and not seat.turn.done:
            table = table.with_turn(seat, replace(seat.turn, started=seat.turn.started + paused_for))
    return replace(table, paused_at=None)


def check_stroke(table: Table, seat: Seat, now: float) -> None:
    if table.real_paper:
        raise Refusal("not-now", _("This game is played on real paper."))
    _check_started(seat)
    if table.paused_at is not None and now > table.paused_at + GRACE:
        raise Refusal("paused", _("The game is paused."))


def _check_started(seat: Seat) -> None:
    if seat.turn.started is None:
        raise Refusal("not-now", _("The clock has not started."))


@apply_event.register
def _stroke(event: events.Stroke, table: Table) -> Table:
    return apply_stroke(event, table, None)


def apply_stroke(event: events.Stroke, table: Table, pieces: tuple[Paper, ...] | None) -> Table:
    """`pieces` are the paper after the stroke, if it has been worked out."""
    seat = table.seat(event.name)
    check_stroke(table, seat, event.at)
    turn = replace(seat.turn, stroke_ids=seat.turn.stroke_ids | {event.id})
    if event.late:
        return table.with_turn(seat, replace(turn, late=(*turn.late, event)))
    return _add_strokes(table, replace(seat, turn=turn), [event], pieces)


@apply_event.register
def _accept(event: events.Accept, table: Table) -> Table:
    seat = table.seat(event.name)
    if not (late := seat.turn.late):
        return table
    seat = replace(seat, turn=replace(seat.turn, late=()))
    return _add_strokes(table, seat, late, None) if event.yes else table.with_seat(seat)


def _add_strokes(table: Table, seat: Seat, strokes: Sequence[events.Stroke], pieces: tuple[Paper, ...] | None) -> Table:
    """If the round has been scored, this seat's part of it is scored again."""
    tears = (*seat.turn.tears, *(Tear(stroke.points, stroke.side) for stroke in strokes))
    length = seat.turn.length + sum(stroke.length for stroke in strokes)
    seat = replace(seat, turn=replace(seat.turn, tears=tears, length=length, pieces=pieces, result=None))
    table = table.with_seat(seat)
    return table if table.phase == "tearing" else _score_seat(table, seat)


def with_result(table: Table, name: str, result: Result) -> Table:
    """Note what a seat's tears make of its paper, so that ending the round need not work it out again."""
    seat = table.seat(name)
    return table.with_turn(seat, replace(seat.turn, result=result))


def kept_again(before: Table, after: Table, name: str) -> list[events.Event]:
    """Late strokes score a seat's round again. This renews its choice of piece, if that point is still on one."""
    if before.phase != "keeping" or not before.seat(name).turn.chosen or after.dealt is before.dealt:
        return []
    point = before.game.player(name).rounds[-1].keep
    try:
        after.game.keep(name, point)
    except RuleError:
        return []
    return [events.Keep.model_validate({"name": name, "point": point and list(point)})]


def write_round(tears: Sequence[Tear], keep: Point | None) -> RoundModel:
    return RoundModel.model_validate({"tears": tears_to_list(tears), "keep": keep and list(keep)})


def read_round(played: RoundModel) -> tuple[tuple[Tear, ...], Point | None]:
    """A rival's tears, and the point of the piece that it keeps."""
    defects = Defects("")
    tears = read_tear_list(played.tears, "tears", defects)
    defects.raise_any()
    return tears, (played.keep[0], played.keep[1]) if played.keep else None


@apply_event.register
def _rival_turn(event: events.RivalTurn, table: Table) -> Table:
    seat = table.seat(event.name)
    if seat.turn.done:
        return table
    tears, keep = read_round(event.played)
    return _end_turns(table, [replace(seat, turn=replace(seat.turn, tears=tears, keep=keep))], event.at)


@apply_event.register
def _done(event: events.Done, table: Table) -> Table:
    seat = table.seat(event.name)
    if seat.turn.done:
        return table
    _check_started(seat)
    return _end_turns(table, [replace(seat, turn=replace(seat.turn, settled=True))], event.at)


@apply_event.register
def _settle(event: events.Settle, table: Table) -> Table:
    seat = table.seat(event.name)
    return table.with_turn(seat, replace(seat.turn, settled=True)) if seat.turn.done else table


@apply_event.register
def _score(event: events.Score, table: Table) -> Table:
    seat = table.seat(event.name)
    if not table.real_paper or event.round > table.scored:
        raise Refusal("not-now", _("Scores are typed after a round on real paper."))
    typed = (*seat.typed[: event.round - 1], event.points, *seat.typed[event.round :])
    return table.with_seat(replace(seat, typed=typed))


@apply_event.register
def _end_party(event: events.EndParty, table: Table) -> Table:
    table = replace(table, header=table.header.model_copy(update={"tally": {}}), waiting=())
    if table.phase == "lobby":
        return replace(table, seats=tuple(seat for seat in table.seats if seat.bot or seat.holder == event.host))
    return replace(table, party_ended=True)


@apply_event.register
def _tick(event: events.Tick, table: Table) -> Table:
    overdue = table.overdue(event.at)
    return _end_turns(table, overdue, event.at) if overdue else table


@apply_event.register
def _stop(event: events.Stop, table: Table) -> Table:
    """Rivals may still finish, unless they are all that the table is waiting for."""
    _only_in("tearing", table)
    people = [seat for seat in table.seats if not (seat.bot or seat.turn.done)]
    return _end_turns(table, people or table.seats, event.at)


@apply_event.register
def _keep(event: events.Keep, table: Table) -> Table:
    _only_in("keeping", table)
    seat = table.seat(event.name)
    table = replace(table, dealt=table.game.keep(seat.name, event.point))
    return table.with_turn(seat, replace(seat.turn, chosen=True))


@apply_event.register
def _next(event: events.Next, table: Table) -> Table:
    _only_in("keeping", table)
    return _next_round(table, event.at)


def _only_in(phase: Phase, table: Table) -> None:
    if table.phase != phase:
        raise Refusal("not-now", _(_NOT_NOW[table.phase]))


def _next_round(table: Table, now: float) -> Table:
    seats = tuple(replace(seat, turn=Turn()) for seat in table.seats)
    table = replace(table, round=table.round + 1, seats=seats, party_ended=False)
    return _end_turns(table, [seat for seat in table.seats if seat.left or table.game.paper(seat.name) is None], now)


def _start_if_ready(table: Table, now: float) -> Table:
    ready = [seat for seat in table.up_next if seat.turn.ready]
    return _start_clocks(table, ready, now) if table.started or len(ready) == len(table.up_next) else table


def _start_clocks(table: Table, seats: Iterable[Seat], now: float) -> Table:
    for seat in seats:
        if seat.turn.started is None:
            table = table.with_turn(seat, replace(seat.turn, ready=True, started=table.round_time(now)))
    return table


def _end_turns(table: Table, seats: Iterable[Seat], now: float) -> Table:
    for seat in seats:
        if not seat.turn.done:
            table = table.with_turn(seat, replace(seat.turn, ended=now))
    if not all(seat.turn.done for seat in table.seats):
        return table
    for seat in table.seats:
        table = _score_seat(table, seat)
    return replace(table, paused_at=None, party_ended=False)


def _score_seat(table: Table, seat: Seat) -> Table:
    """Enter the seat's round in the game. A person keeps the default piece until they choose."""
    torn, game = table.torn(seat), table.before_round(seat)
    player = game.player(seat.name)
    game = game.with_player(replace(player, hand=seat.hand, rounds=(*player.rounds, Round(torn, torn))))
    chosen = bool(seat.bot) or seat.left or table.real_paper or not torn.pieces
    table = replace(table, dealt=game.keep(seat.name, seat.turn.keep))
    return table.with_turn(seat, replace(seat.turn, chosen=chosen, result=torn))
