"""A whole sheet: front and back side by side, or held to the light."""

from matplotlib.figure import Figure

from tearsim.draw.faces import paint_face, paint_tears
from tearsim.draw.frame import CAPTION, HEADING, MARGIN, caption, heading, measures, name_of, size_within
from tearsim.draw.pen import Pen
from tearsim.draw.pieces import PiecePainter
from tearsim.paper.tear import Tear
from tearsim.paper.units import SIDES, Side
from tearsim.quest.grammar import counted
from tearsim.quest.sheet import Sheet

_WIDE = 1.5  # a sheet this many times wider than high has its back below its front
_NARROWEST = 200


def sheet_picture(pen: Pen, sheet: Sheet, tears: tuple[Tear, ...], *, light: bool) -> Figure:
    bounds = sheet.paper.shape.bounds
    stacked = sheet.size[0] > _WIDE * sheet.size[1]
    width, height = size_within(bounds, 900 if stacked or light else 560, 760 if light else 680)
    column = max(width, _NARROWEST)
    faces: dict[Side, str] = {"front": "Held to the light"} if light else {side: side for side in SIDES}
    x, y = float(MARGIN), float(HEADING)
    for n, (side, title) in enumerate(faces.items()):
        x, y = (x, y + n * (CAPTION + height + MARGIN / 2)) if stacked else (x + n * (column + MARGIN), y)
        caption(pen.at(x, y), title)
        face = pen.at(x, y + CAPTION).fitted(bounds, width, height)
        PiecePainter(sheet).shadow(face, [sheet.paper], side)
        paint_face(face, sheet, side, light=light)
        paint_tears(face, sheet, tears, side)
    facts = [measures(sheet), f"{len(sheet.front):,} front and {len(sheet.back):,} back icons"]
    whole = max(x + column + MARGIN, 2.5 * _NARROWEST)
    heading(pen, name_of(sheet), " · ".join(facts + [counted(len(tears), "tear")] * bool(tears)), whole)
    return pen.finish(whole, y + CAPTION + height + MARGIN)
