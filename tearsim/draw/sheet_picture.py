"""A whole sheet: front and back side by side, or held to the light."""

from matplotlib.figure import Figure

from tearsim.draw.faces import paint_face, paint_tears
from tearsim.draw.frame import (
    CAPTION,
    HEADING,
    MARGIN,
    caption,
    heading,
    measures,
    name_of,
    side_name,
    size_within,
    tears_text,
)
from tearsim.draw.pen import Pen
from tearsim.draw.pieces import PiecePainter
from tearsim.language import _, format_number
from tearsim.paper.tear import Tear
from tearsim.paper.units import SIDES, Side
from tearsim.quest.sheet import Sheet

_WIDE = 1.5  # a sheet this many times wider than high has its back below its front
_NARROWEST = 200


def sheet_picture(pen: Pen, sheet: Sheet, tears: tuple[Tear, ...], *, light: bool) -> Figure:
    bounds = sheet.paper.shape.bounds
    stacked = sheet.size[0] > _WIDE * sheet.size[1]
    width, height = size_within(bounds, 900 if stacked or light else 560, 760 if light else 680)
    column = max(width, _NARROWEST)
    faces: dict[Side, str] = {"front": _("Held to the light")} if light else {side: side_name(side) for side in SIDES}
    x, y = float(MARGIN), float(HEADING)
    for n, (side, title) in enumerate(faces.items()):
        x, y = (x, y + n * (CAPTION + height + MARGIN / 2)) if stacked else (x + n * (column + MARGIN), y)
        caption(pen.at(x, y), title)
        face = pen.at(x, y + CAPTION).fitted(bounds, width, height)
        PiecePainter(sheet).shadow(face, [sheet.paper], side)
        paint_face(face, sheet, side, light=light)
        paint_tears(face, sheet, tears, side)
    front, back = format_number(len(sheet.front)), format_number(len(sheet.back))
    facts = [measures(sheet), _("{front} front and {back} back icons", front=front, back=back)]
    whole = max(x + column + MARGIN, 2.5 * _NARROWEST)
    heading(pen, name_of(sheet), " · ".join(facts + [tears_text(len(tears))] * bool(tears)), whole)
    return pen.finish(whole, y + CAPTION + height + MARGIN)
