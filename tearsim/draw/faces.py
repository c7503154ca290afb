"""One face of a sheet: its paper, its icons, and the tears on it."""

from collections.abc import Iterable, Sequence

import shapely

from tearsim.draw import palette
from tearsim.draw.icons import Paints
from tearsim.draw.pen import Pen
from tearsim.draw.shapes import line_path
from tearsim.paper.tear import Tear
from tearsim.paper.units import Side
from tearsim.quest.icon import Icon
from tearsim.quest.sheet import G, Sheet

_SHOW_THROUGH = 0.42
_RING_ROOM = 1.12


def seen_from(side: Side, sheet: Sheet, geometry: G) -> G:
    """Geometry in front coordinates, as it lies on one face."""
    return geometry if side == "front" else sheet.mirror(geometry)


def paint_icons(pen: Pen, sheet: Sheet, side: Side) -> None:
    """A face's icons, as far as they lie on the paper."""
    paper = seen_from(side, sheet, sheet.paper.shape)
    pen.inside(paper).paint(Paints.of(sheet).coats(sheet.front if side == "front" else sheet.back))


def paint_face(pen: Pen, sheet: Sheet, side: Side, *, light: bool = False) -> None:
    """The paper and its icons. Held to the `light`, the other face shows through pale and outlined."""
    paper = seen_from(side, sheet, sheet.paper.shape)
    pen.fill(paper, palette.PAPER)
    if light:
        _show_through(pen.inside(paper), sheet, sheet.back if side == "front" else sheet.front)
    paint_icons(pen, sheet, side)
    if light:
        behind = sheet.back if side == "front" else sheet.front
        shadows = [sheet.mirror(icon.silhouette) for icon in behind]
        pen.inside(paper).outline(shadows, palette.INK, 0.8 / pen.scale, dashes=(2, 2.5))


def _show_through(pen: Pen, sheet: Sheet, icons: Sequence[Icon]) -> None:
    left, _, right, _ = sheet.paper.shape.bounds
    pen.mirrored((left + right) / 2).paint(Paints.of(sheet).coats(icons))
    pen.fill(sheet.paper.shape.envelope, palette.PAPER, alpha=1 - _SHOW_THROUGH)


def paint_tears(pen: Pen, sheet: Sheet, tears: Iterable[Tear], side: Side) -> None:
    lines = seen_from(side, sheet, shapely.MultiLineString(sheet.front_lines(tears)))
    on_paper, path = pen.inside(seen_from(side, sheet, sheet.paper.shape)), line_path(lines)
    on_paper.stroke(path, palette.WHITE, 3.6 / pen.scale)
    on_paper.stroke(path, palette.RED, 1.8 / pen.scale)


def ring_round(marked: Icon | shapely.Geometry) -> shapely.Polygon:
    shape = marked.silhouette if isinstance(marked, Icon) else marked
    middle = shapely.centroid(shapely.minimum_bounding_circle(shapely.convex_hull(shape)))
    return middle.buffer(_RING_ROOM * shapely.minimum_bounding_radius(shapely.convex_hull(shape)))
