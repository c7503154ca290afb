"""A table's score sheet, whether scored or typed; the party's tally; and the game's code and record."""

from dataclasses import dataclass, replace

from tearsim.quest.game import Game
from tearsim.quest.standings import Standings
from tearsim.table.codes import game_code
from tearsim.table.events import TallyRow
from tearsim.table.moves import name_key
from tearsim.table.state import Table


@dataclass(frozen=True)
class ScoreRow:
    #: Each finished round's points, with those for its goal. None has not been typed yet.
    scores: tuple[int | None, ...]
    goals: tuple[int, ...]

    @property
    def total(self) -> int:
        return sum(filter(None, self.scores))


def score_sheet(table: Table) -> dict[str, ScoreRow]:
    if table.dealt is None:
        return {}
    if table.real_paper:
        return {seat.name: ScoreRow(seat.typed[: table.scored], (0,) * table.scored) for seat in table.seats}
    game, rows = table.cache.get("scores", (None, {}))
    if game is not table.dealt:
        rows = {
            player.name: ScoreRow(tuple(r.score for r in player.rounds), tuple(r.goal_points for r in player.rounds))
            for player in Standings.of(table.dealt).players
        }
        table.cache["scores"] = table.dealt, rows
    return dict(rows)


def winners_of(table: Table) -> list[str]:
    """Of a game that is over. A tie goes to the better last round, or is shared (rule G8)."""
    ranks = {name: (row.total, row.scores[-1] or 0) for name, row in score_sheet(table).items()}
    return [name for name, rank in ranks.items() if rank == max(ranks.values())]


def tally_of(table: Table, *, with_this_game: bool) -> dict[str, TallyRow]:
    """The party's results, under each player's latest spelling of their name. Nobody wins a game played alone."""
    results = list(table.header.tally.items())
    if with_this_game and not table.party_ended:
        winners = winners_of(table) if len(table.seats) > 1 else []
        for name, row in score_sheet(table).items():
            results.append((name, TallyRow(games=1, wins=int(name in winners), points=row.total)))
    rows: dict[str, tuple[str, TallyRow]] = {}
    for name, new in results:
        _, old = rows.get(name_key(name), (name, TallyRow()))
        added = TallyRow(games=old.games + new.games, wins=old.wins + new.wins, points=old.points + new.points)
        rows[name_key(name)] = name, added
    return dict(rows.values())


def code_of(table: Table) -> str:
    if "code" not in table.cache:
        table.cache["code"] = game_code(table.game, table.header.layout_seed)
    return str(table.cache["code"])


def record_of(table: Table) -> Game:
    players = tuple(replace(player, bot=seat.bot) for seat, player in zip(table.seats, table.game.players, strict=True))
    return replace(table.game, players=players, code=code_of(table))
