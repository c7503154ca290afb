"""A blank page, and the printer's marks that go on it."""

from collections.abc import Sequence

import numpy as np
import shapely
from matplotlib.figure import Figure

from tearsim.draw import palette
from tearsim.draw.pen import POINTS_PER_INCH, Pen
from tearsim.draw.printer import Printer
from tearsim.draw.shapes import line_path
from tearsim.paper.units import Side

HAIRLINE = 0.12
RULER = 100
RULER_DEPTH = 5
#: The width that text takes on either paper.
COLUMN = 176
_POINTS_PER_MM = POINTS_PER_INCH / 25.4
_CROP_MARK = 7


def new_page(printer: Printer, side: Side = "front") -> tuple[Figure, Pen]:
    """The pen is in millimetres from the middle of the page; on a back, that middle is moved by the offset."""
    corner = Pen.on_new_figure(palette.WHITE).at(0, 0, _POINTS_PER_MM)
    width, height = printer.size
    middle = corner.at(width / 2, height / 2)
    return corner.finish(width, height), middle.at(*printer.offset) if side == "back" else middle


def crop_marks(pen: Pen, across: Sequence[float], down: Sequence[float], *, gap: float) -> None:
    """Marks in line with each cut, which lie at these x and y, starting `gap` outside the outermost."""
    near_x, near_y = np.array([min(across) - gap, max(across) + gap]), np.array([min(down) - gap, max(down) + gap])
    outwards = np.array([-_CROP_MARK, _CROP_MARK])
    marks = [[(x, y), (x, far)] for x in across for y, far in zip(near_y, near_y + outwards, strict=True)]
    marks += [[(x, y), (far, y)] for y in down for x, far in zip(near_x, near_x + outwards, strict=True)]
    pen.stroke(line_path(shapely.MultiLineString(marks)), palette.BLACK, 2 * HAIRLINE)


def ruler(pen: Pen) -> None:
    """Centred on the pen's origin, along its x axis, with ticks and numbers on the side of positive y."""
    start = pen.at(-RULER / 2, 0)
    ticks = [[(mm, 0), (mm, 1.1 + 0.6 * (mm % 5 == 0) + 0.7 * (mm % 10 == 0))] for mm in range(RULER + 1)]
    start.stroke(line_path(shapely.MultiLineString([[(0, 0), (RULER, 0)], *ticks])), palette.BLACK, HAIRLINE)
    for mm in range(0, RULER + 1, 10):
        start.text(mm, RULER_DEPTH - 0.9, str(mm // 10), 2.1, align="center")
    start.text(RULER + 3.5, RULER_DEPTH - 0.9, "cm", 2.1, align="center")


def title(pen: Pen, top: float, text: str) -> None:
    pen.text(0, top + 4, text, 8, style="title", align="center", width=COLUMN)
