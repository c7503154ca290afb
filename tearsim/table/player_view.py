"""What one device may see of the table. Face-down cards and others' unfinished tears never get past here."""

from dataclasses import asdict
from functools import lru_cache

from tearsim.quest.game import Game
from tearsim.quest.standings import Standings
from tearsim.table.refusal import Refusal
from tearsim.table.state import Seat, Table
from tearsim.table.views import View, card_view, result_view


def table_view(table: Table, holder: str, now: float) -> View:
    game = table.dealt
    turned_up = [game.cards(number + 1) for number in range(table.round)] if game else []
    scores, winners = _score_sheet(game) if game else ({}, ())
    return {
        "id": table.opening.id,
        "phase": table.phase,
        "round": table.round,
        "scored": table.scored,
        "started": table.started,
        "friends": table.opening.friends,
        "settings": asdict(table.settings),
        "boss": card_view(table.deck[table.opening.boss]),
        "cards": [[card_view(card) for card in cards] for cards in turned_up],
        "seats": [_seat_view(table, seat, holder, now) | scores.get(seat.name, {}) for seat in table.seats],
        "winners": winners,
    }


def _seat_view(table: Table, seat: Seat, holder: str, now: float) -> View:
    turn = seat.turn
    view = {"name": seat.name, "hand": seat.hand, "mine": seat.holder == holder}
    view |= {"ready": turn.ready, "tearing": turn.tearing, "done": turn.done, "chosen": turn.chosen}
    private = {"tears": len(turn.tears)} if seat.holder == holder else {}
    return view | private | {"seconds": table.seconds_left(seat, now)}


@lru_cache(maxsize=1)
def _score_sheet(game: Game) -> tuple[dict[str, View], tuple[str, ...]]:
    standings = Standings.of(game)
    scores = {
        player.name: {
            "total": player.total,
            "rounds": [{"score": played.score, "goal": played.goal_points} for played in player.rounds],
            "kept": game.player(player.name).rounds[-1].keep if player.rounds else None,
        }
        for player in standings.players
    }
    return scores, standings.winners


def paper_view(table: Table, seat: Seat, number: int, holder: str) -> View:
    """A seat's pieces in a round: with verdicts once it is over, and until then without, and to its holder alone."""
    if 1 <= number <= table.scored:
        played = table.game.player(seat.name).rounds[number - 1]
        return result_view(played.result)
    if number != table.round or seat.holder != holder:
        raise Refusal("hidden", "others' tears stay hidden until time is up", status=403)
    progress = {"tears": len(seat.turn.tears), "length": seat.turn.length}
    return result_view(table.torn(seat), verdicts=False) | progress
