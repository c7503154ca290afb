"""What outlives a game: the seats and the tally go on to the next one, and the record goes to the history."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from tearsim.quest.game import MAX_PLAYERS, Game
from tearsim.quest.standings import Standings
from tearsim.table.codes import game_code
from tearsim.table.events import GHOST, Event, Handicap, Join, Tally
from tearsim.table.moves import free_name, name_key, seat_bot, seat_name
from tearsim.table.rules import name_taken
from tearsim.table.state import Table


@lru_cache(maxsize=1)
def standings_of(game: Game) -> Standings:
    return Standings.of(game)


def tally_of(table: Table) -> dict[str, Tally]:
    """The party's results, with this game's once it is over."""
    tally = dict(table.header.tally)
    if table.phase == "over":
        standings = standings_of(table.game)
        for player in standings.players:
            old = tally.get(player.name, Tally())
            wins = old.wins + (player.name in standings.winners and len(standings.players) > 1)
            tally[player.name] = Tally(games=old.games + 1, wins=wins, points=old.points + player.total)
    return tally


def next_seats(
    before: Table | None,
    host: str,
    *,
    players: Sequence[str] | None,
    rivals: Sequence[str] | None,
    guests: Collection[str],
    ghost: str | None = None,
) -> list[Event]:
    """The events that seat the next game.

    `players` are the people on the host's device and `rivals` the bots; None keeps those of the game before. `guests`
    are the other devices that stay. `ghost` names a seat that replays a record.
    """
    old = [seat for seat in before.seats if not seat.left] if before else []
    if players is None:
        names = [seat.name for seat in old if seat.holder == host]
    else:
        names = [seat_name(name) for name in players]
    joins = [Join(name=name, holder=host) for name in names]
    joins += [Join(name=seat.name, holder=seat.holder) for seat in old if seat.holder in guests]
    for n, name in enumerate(names):
        if any(name_key(name) == name_key(other.name) for other in joins[n + 1 :]):
            raise name_taken(name)
    if rivals is None:
        rivals = [seat.bot for seat in old if seat.bot and seat.bot != GHOST]
    for bot in rivals:
        joins.append(seat_bot(bot, (join.name for join in joins)))
    if ghost:
        joins.append(Join(name=free_name(ghost, (join.name for join in joins)), bot=GHOST))
    asks: list[Event] = []
    for ask in before.waiting if before else ():
        if ask.holder not in guests:
            continue
        if len(joins) < MAX_PLAYERS and all(name_key(join.name) != name_key(ask.name) for join in joins):
            joins.append(Join(name=ask.name, holder=ask.holder))
        else:
            asks.append(ask)
    seated = {join.name for join in joins}
    return [*joins, *(Handicap(name=s.name, hand=s.hand) for s in old if s.hand and s.name in seated), *asks]


@lru_cache(maxsize=1)
def code_of(game: Game, layout_seed: int | None) -> str:
    return game_code(game, layout_seed)


def record_of(table: Table) -> Game:
    players = tuple(replace(player, bot=seat.bot) for seat, player in zip(table.seats, table.game.players, strict=True))
    return replace(table.game, players=players, code=code_of(table.game, table.header.layout_seed))
