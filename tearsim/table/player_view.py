"""What one device may see of the table. Face-down cards and others' unfinished tears never get past here."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict

import numpy as np
import shapely

from tearsim.language import _, current_language
from tearsim.paper.paper import Paper
from tearsim.paper.units import Point
from tearsim.quest.names import title
from tearsim.quest.standings import Standings
from tearsim.table.codes import layout_words
from tearsim.table.events import Stroke
from tearsim.table.refusal import Refusal
from tearsim.table.scores import ScoreRow, code_of, score_sheet, tally_of, winners_of
from tearsim.table.state import Seat, Table
from tearsim.table.views import View, card_view, player_title, result_view, unscored_view


def table_view(table: Table, holder: str, now: float, online: Collection[str]) -> View:
    """`online` are the holders whose devices have been heard from lately."""
    key = ("round", table.round, current_language())
    if key not in table.cache:
        table.cache[key] = _round_view(table)
    scores, unsettled, is_final = score_sheet(table), table.unsettled, table.final
    return {
        **table.cache[key],
        "phase": table.phase,
        "scored": table.scored,
        "started": table.started,
        "paused": table.paused_at is not None,
        "seats": [
            _seat_view(table, seat, holder, now, online)
            | _scores_view(table, seat, scores.get(seat.name))
            | {"unsettled": seat.name in unsettled}
            for seat in table.seats
        ],
        "waiting": [
            {"name": ask.name, "mine": ask.holder == holder, "taken": ask.name in {s.name for s in table.people}}
            for ask in table.waiting
        ],
        "unsettled": unsettled,
        "final": is_final,
        "winners": winners_of(table) if is_final else [],
        "tally": [
            {"name": name, "games": t.games, "wins": t.wins, "points": t.points}
            for name, t in tally_of(table, with_this_game=is_final).items()
        ],
        # A code tells the cards, so it is given only once all are face up.
        "code": code_of(table) if table.phase == "over" else None,
    }


def _round_view(table: Table) -> View:
    """What stays the same all round."""
    game, header, names = table.dealt, table.header, table.sheet.names
    turned_up = [game.cards(number + 1) for number in range(table.round)] if game else []
    return {
        "id": header.id,
        "round": table.round,
        "friends": header.friends,
        "setup": header.setup and header.setup.model_dump(exclude={"notes"}),
        "source": header.source,
        "real_paper": table.real_paper,
        "settings": asdict(table.settings),
        "title": title(table.sheet.name),
        "layout": layout_words(header.layout_seed),
        "bonuses": header.bonuses,
        "boss": card_view(table.deck[header.boss], names),
        "cards": [[card_view(card, names) for card in cards] for cards in turned_up],
        "notes": _deal_notes(table),
    }


def _deal_notes(table: Table) -> list[str]:
    game, header = table.dealt, table.header
    if game and header.bonuses and not game.bonuses:
        return [_("Goal cards need a rival, so this game has no bonus cards.")]
    if game and header.deal and [card.id for card in game.bonuses] != header.deal.bonuses:
        return [_("Goal cards need a rival, so this game has other bonus cards than its deal.")]
    return []


def _seat_view(table: Table, seat: Seat, holder: str, now: float, online: Collection[str]) -> View:
    turn, is_mine = seat.turn, seat.holder == holder
    return {
        "name": seat.name,
        "title": player_title(seat.name, seat.bot),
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


def _scores_view(table: Table, seat: Seat, row: ScoreRow | None) -> View:
    if row is None:
        return {}
    return {
        "total": row.total,
        "rounds": [{"score": score, "goal": goal} for score, goal in zip(row.scores, row.goals, strict=True)],
        "kept": table.game.player(seat.name).rounds[-1].keep if row.scores else None,
    }


def paper_view(table: Table, seat: Seat, number: int, holder: str) -> View:
    """A seat's pieces in a round: with verdicts once it is over, and until then without, and to its holder alone."""
    if 1 <= number <= table.scored:
        played = table.game.player(seat.name).rounds[number - 1]
        return result_view(played.result)
    if number != table.round or seat.holder != holder:
        raise Refusal("hidden", _("Others’ tears stay hidden until time is up."))
    progress = {"tears": len(seat.turn.tears), "length": seat.turn.length}
    pieces = seat.turn.pieces or [piece.paper for piece in table.torn(seat).pieces]
    return unscored_view(table.sheet, pieces) | progress


def stroke_view(before: Table, made: Stroke, pieces: Sequence[Paper], have: int | None) -> View:
    """The paper after a stroke. Most pieces stay as they were, so a page that has them gets only their old numbers.

    `have` is the number of tears in the paper that the page holds. With it, new pieces' lines come in steps.
    """
    turn = before.seat(made.name).turn
    held = turn.pieces if turn.pieces and have == len(turn.tears) else ()
    measures = list(_measures([*held, *pieces]))
    numbers = dict(zip(measures, range(len(held)), strict=False))
    known = [numbers.get(each) for each in measures[len(held) :]]
    new = [piece for piece, n in zip(pieces, known, strict=True) if n is None]
    changed = iter(unscored_view(before.sheet, new, in_steps=have is not None)["pieces"])
    listed = [next(changed) if n is None else n for n in known]
    return {"pieces": listed, "tears": len(turn.tears) + 1, "length": turn.length + made.length}


def _measures(pieces: Sequence[Paper]) -> Iterator[tuple[float, ...]]:
    """Enough to tell any piece from the others, and from itself with one more slit."""
    shapes = np.array([piece.shape for piece in pieces], dtype=object)
    slits = (float(shapely.length(piece.slit_lines).sum()) if len(piece.slit_lines) else 0 for piece in pieces)
    middles = shapely.get_coordinates(shapely.centroid(shapes)).T.tolist()
    return zip(shapely.area(shapes).tolist(), shapely.length(shapes).tolist(), *middles, slits, strict=True)


def keeping_view(table: Table, seat: Seat, point: Point) -> View:
    """What keeping the piece at that point would change in the seat's score, in all and for the goal alone."""
    if table.phase != "keeping":
        raise Refusal("not-now", _("There is no piece to choose now."))
    place = table.seats.index(seat)
    games = (table.game, table.game.keep(seat.name, point))
    now, then = (Standings.of(game).players[place].rounds[-1] for game in games)
    return {"cost": now.score - then.score, "goal": now.goal_points - then.goal_points}
