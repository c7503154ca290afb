"""Painting what lies under a face's icons: our scenery or the designer's picture, and the title."""

from itertools import product

from tearsim.draw.palette import WHITE
from tearsim.draw.pen import Bounds, Pen, area_path
from tearsim.draw.scenery import BLEED, backdrop
from tearsim.paper.units import Side
from tearsim.quest.pictures import Picture
from tearsim.quest.sheet import Sheet

_OVERLAP = 0.3  # mm by which a reflection lies under its picture, so that no seam shows


def paint_background(
    pen: Pen, sheet: Sheet, side: Side, *, save_ink: bool = False, title: bool = True, bleed: float | None = None
) -> None:
    """It runs past the paper's edge, so give a pen that is clipped. A picture does so only if `bleed` is given."""
    reach = max(BLEED, bleed or 0)
    under = backdrop(sheet, side, save_ink=save_ink, title=title, bleed=reach)
    whole = sheet.paper.shape.envelope.buffer(reach, join_style="mitre")
    if under.colour:
        pen.fill(whole, under.colour)
    elif (picture := sheet.background(side)) and not save_ink:
        pen.fill(whole, WHITE)
        if bleed:
            _reflect(pen, picture, whole.bounds)
        pen.picture(picture)
        if under.picture_opacity < 1:
            pen.fill(whole, WHITE, alpha=1 - under.picture_opacity)
    pen.paint((area_path(area), colour) for area, colour in under.shapes)
    if name := under.title:
        pen.text(name.x, name.y, name.text, name.size, name.colour, style="title", align="center", width=name.width)


def _reflect(pen: Pen, picture: Picture, whole: Bounds) -> None:
    """Mirror images round a picture. Enlarging it would move it against the icons."""
    left, top, right, bottom = picture.box
    x0, y0, x1, y1 = whole
    across = [x for x, short in ((left + _OVERLAP, left > x0), (right - _OVERLAP, right < x1)) if short]
    down = [y for y, short in ((top + _OVERLAP, top > y0), (bottom - _OVERLAP, bottom < y1)) if short]
    for x, y in list(product([*across, None], [*down, None]))[:-1]:
        copy = pen if x is None else pen.mirrored(x)
        (copy if y is None else copy.at(0, 2 * y, turn=180).mirrored(0)).picture(picture)
