"""`widget`: a sheet to tear in a notebook's cell. anywidget is imported only when one is made."""

from collections.abc import Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING

from tearsim.errors import MissingExtraError
from tearsim.paper.tear import TearsLike
from tearsim.paper.tearing import SNAP
from tearsim.quest.cards import Card
from tearsim.quest.scoring import as_cards, as_sheet
from tearsim.quest.settings import Settings
from tearsim.quest.sheet import TOLERANCE, Sheet

if TYPE_CHECKING:
    from tearsim.web.widget_model import Widget


def widget(
    sheet: Sheet,
    cards: Iterable[Card],
    *,
    tears: TearsLike = (),
    snap: float = SNAP,
    tolerance: float = TOLERANCE,
    neck: float = 0,
) -> "Widget":
    """A sheet to tear with a mouse, pen or finger, in a notebook. It needs the `notebook` extra.

    Its `tears` can be read and set, and its `result` is what `score` gives for them.
    `snap`, `tolerance` and `neck` are those of `score`.
    """
    if find_spec("anywidget") is None:
        raise MissingExtraError("notebook")
    from tearsim.play.strokes import StrokeRules
    from tearsim.web.widget_model import Widget

    settings = Settings(snap=snap, tolerance=tolerance, neck=neck)
    return Widget(StrokeRules(as_sheet(sheet), sheet.paper, as_cards(cards), settings), tears)
