"""What one device may see of the table. Face-down cards and others' unfinished tears never get past here."""

from collections.abc import Collection
from dataclasses import asdict
from functools import lru_cache

from tearsim.paper.units import Point
from tearsim.quest.game import Game
from tearsim.quest.standings import Standings
from tearsim.table.party import code_of, standings_of, tally_of
from tearsim.table.refusal import Refusal
from tearsim.table.state import Seat, Table
from tearsim.table.views import View, card_view, result_view


def table_view(table: Table, holder: str, now: float, online: Collection[str]) -> View:
    """`online` are the holders whose devices have been heard from lately."""
    game, header = table.dealt, table.header
    turned_up = [game.cards(number + 1) for number in range(table.round)] if game else []
    scores = _score_sheet(game) if game else {}
    return {
        "id": header.id,
        "phase": table.phase,
        "round": table.round,
        "scored": table.scored,
        "started": table.started,
        "paused": table.paused_at is not None,
        "friends": header.friends,
        "settings": asdict(table.settings),
        "title": table.sheet.name,
        "bonuses": header.bonuses,
        "boss": card_view(table.deck[header.boss]),
        "cards": [[card_view(card) for card in cards] for cards in turned_up],
        "seats": [_seat_view(table, seat, holder, now, online) | scores.get(seat.name, {}) for seat in table.seats],
        "waiting": [{"name": ask.name, "mine": ask.holder == holder} for ask in table.waiting],
        "winners": standings_of(game).winners if game else (),
        "tally": [
            {"name": name, "games": t.games, "wins": t.wins, "points": t.points} for name, t in tally_of(table).items()
        ],
        # A code tells the cards, so it is given only once all are face up.
        "code": code_of(table.game, header.layout_seed) if table.phase == "over" else None,
    }


def _seat_view(table: Table, seat: Seat, holder: str, now: float, online: Collection[str]) -> View:
    turn, is_mine = seat.turn, seat.holder == holder
    return {
        "name": seat.name,
        "hand": seat.hand,
        "bot": seat.bot,
        "mine": is_mine and not seat.left,
        "left": seat.left,
        "offline": not (seat.bot or is_mine or seat.holder in online),
        "ready": turn.ready,
        "tearing": turn.tearing,
        "done": turn.done,
        "chosen": turn.chosen,
        "late": len(turn.late),
        "seconds": table.seconds_left(seat, now),
        "tears": len(turn.tears) if is_mine or table.phase != "tearing" else None,
    }


@lru_cache(maxsize=1)
def _score_sheet(game: Game) -> dict[str, View]:
    return {
        player.name: {
            "total": player.total,
            "rounds": [{"score": played.score, "goal": played.goal_points} for played in player.rounds],
            "kept": game.player(player.name).rounds[-1].keep if player.rounds else None,
        }
        for player in standings_of(game).players
    }


def paper_view(table: Table, seat: Seat, number: int, holder: str) -> View:
    """A seat's pieces in a round: with verdicts once it is over, and until then without, and to its holder alone."""
    if 1 <= number <= table.scored:
        played = table.game.player(seat.name).rounds[number - 1]
        return result_view(played.result)
    if number != table.round or seat.holder != holder:
        raise Refusal("hidden", "others' tears stay hidden until time is up")
    progress = {"tears": len(seat.turn.tears), "length": seat.turn.length}
    return result_view(table.torn(seat), verdicts=False) | progress


def keeping_view(table: Table, seat: Seat, point: Point) -> View:
    """What keeping the piece at that point would change in the seat's score, in all and for the goal alone."""
    if table.phase != "keeping":
        raise Refusal("not-now", "there is no piece to choose now")
    place = table.seats.index(seat)
    games = (table.game, table.game.keep(seat.name, point))
    now, then = (Standings.of(game).players[place].rounds[-1] for game in games)
    return {"cost": now.score - then.score, "goal": now.goal_points - then.goal_points}
