"""A stroke at a table."""

from tearsim.language import _
from tearsim.paper.paper import Paper
from tearsim.paper.tear import Tear
from tearsim.play.strokes import StrokeRules
from tearsim.table.events import Stroke
from tearsim.table.refusal import Refusal
from tearsim.table.state import Table


def make_stroke(drawn: Stroke, table: Table) -> tuple[Stroke, tuple[Paper, ...]]:
    """The stroke as it is stored, and the paper after it. Only a stroke that can be scored is ever stored."""
    seat = table.seat(drawn.name)
    paper, turn = table.before_round(seat).paper(seat.name), seat.turn
    if paper is None:
        raise Refusal("not-now", _("There is no paper left to tear."))
    rules = StrokeRules(table.sheet, paper, table.game.cards(table.round), table.settings, seat.hand)
    earlier = [*turn.tears, *(Tear(late.points, late.side) for late in turn.late)]
    tear = rules.tear(Tear(drawn.points, drawn.side), earlier, turn.length + sum(late.length for late in turn.late))
    made = {"points": tear.points.tolist(), "length": rules.length([tear]), "late": table.is_late(seat, drawn.at)}
    return drawn.model_copy(update=made), rules.pieces([*earlier, tear])
