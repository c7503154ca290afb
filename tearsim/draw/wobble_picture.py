"""Unsteady attempts drawn over the sheet, each piece's chance of surviving them, and the spread of totals."""

from collections.abc import Iterator
from itertools import islice
from typing import Protocol, runtime_checkable

import shapely
from matplotlib.figure import Figure

from tearsim.draw import palette
from tearsim.draw.faces import paint_face
from tearsim.draw.frame import CAPTION, HEADING, MARGIN, caption, heading, name_of, size_within
from tearsim.draw.pen import Pen, line_path, rounded_box
from tearsim.paper.tear import Tear
from tearsim.quest.grammar import counted
from tearsim.quest.scoring import Result

_ATTEMPTS_DRAWN = 20
_COLUMN = 380
_BARS, _BAR = 24, 24


@runtime_checkable
class HasAttempts(Protocol):
    """What `wobble` returns."""

    @property
    def result(self) -> Result: ...
    @property
    def sigma(self) -> float: ...
    @property
    def mean(self) -> float: ...
    @property
    def totals(self) -> tuple[int, ...]: ...
    @property
    def chances(self) -> tuple[float, ...]: ...
    def bands(self, most: int) -> dict[str, float]: ...
    def attempts(self) -> Iterator[tuple[Tear, ...]]: ...


def wobble_picture(pen: Pen, spread: HasAttempts) -> Figure:
    result = spread.result
    sheet = result.sheet
    width, height = size_within(sheet.paper.shape.bounds, 620, 760)
    drawn = list(islice(spread.attempts(), _ATTEMPTS_DRAWN))
    caption(pen.at(MARGIN, HEADING), f"{counted(len(drawn), 'attempt')}, and each piece’s chance")
    face = pen.at(MARGIN, HEADING + CAPTION).fitted(sheet.paper.shape.bounds, width, height)
    paint_face(face, sheet, "front")
    lines = shapely.MultiLineString([tear.points for tears in drawn for tear in tears])
    face.inside(sheet.paper.shape).stroke(line_path(lines), palette.RED + "70", 0.6 / face.scale)
    for piece, chance in zip(result.pieces, spread.chances, strict=True):
        if piece.points:
            badge = face.in_points(piece.inside_point())
            badge.fill(rounded_box(-24, -11, 48, 22, 11), palette.INK)
            badge.text(0, 0, f"{chance:.0%}", 13, palette.GOLD, style="bold", align="center")
    left = max(width, _COLUMN) + 2 * MARGIN
    used = _totals(pen.at(left, HEADING), spread)
    facts = f"{name_of(sheet)} · {counted(len(spread.totals), 'trial')} · sigma {spread.sigma:g} mm"
    heading(pen, f"{spread.mean:.1f} of {counted(result.total, 'point')}", facts, left + _COLUMN + MARGIN)
    return pen.finish(left + _COLUMN + MARGIN, HEADING + max(CAPTION + height, used) + MARGIN)


def _totals(pen: Pen, spread: HasAttempts) -> float:
    caption(pen, "Totals")
    bands = spread.bands(_BARS)
    most = max(bands.values())
    for n, (label, share) in enumerate(bands.items()):
        y, length = CAPTION + (n + 0.5) * _BAR, (_COLUMN - 130) * share / most
        pen.text(56, y, label, 13, pen.theme.text, style="bold", align="right", width=56)
        if share:
            pen.fill(shapely.box(66, y - 9, 67 + length, y + 9), palette.GOLD)
            pen.text(74 + length, y, f"{share:.1%}", 12, pen.theme.faint)
    return CAPTION + len(bands) * _BAR
