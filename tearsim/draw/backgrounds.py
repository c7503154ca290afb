"""Painting what lies under a face's icons: our scenery or the designer's picture, and the title."""

from tearsim.draw.palette import WHITE
from tearsim.draw.pen import Pen, area_path
from tearsim.draw.scenery import BLEED, backdrop
from tearsim.paper.units import Side
from tearsim.quest.sheet import Sheet


def paint_background(pen: Pen, sheet: Sheet, side: Side, *, save_ink: bool = False, title: bool = True) -> None:
    """It runs past the paper's edge, so give a pen that is clipped."""
    under = backdrop(sheet, side, save_ink=save_ink, title=title)
    if under.colour:
        pen.fill(sheet.paper.shape.envelope.buffer(BLEED, join_style="mitre"), under.colour)
    elif (picture := sheet.background(side)) and not save_ink:
        pen.fill(sheet.paper.shape.envelope, WHITE)
        pen.picture(picture, opacity=under.picture_opacity)
    pen.paint((area_path(area), colour) for area, colour in under.shapes)
    if name := under.title:
        pen.text(name.x, name.y, name.text, name.size, name.colour, style="title", align="center", width=name.width)
