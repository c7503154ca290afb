"""Both faces of a checked sheet, with numbered marks and a list of what they mean."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol

import numpy as np
import shapely
from matplotlib.figure import Figure

from tearsim.draw import palette
from tearsim.draw.faces import IconPainter, paint_face, ring_round, seen_from
from tearsim.draw.frame import CAPTION, HEADING, MARGIN, caption, heading, name_of, size_within
from tearsim.draw.pen import Bounds, Pen, disc, rounded_box
from tearsim.paper.units import SIDES, Geometries, Side
from tearsim.quest.sheet import Sheet

_NUMBERED = 16  # findings in the list; the others get only their rings
_RINGED = 300  # icons on a face; more rings would hide them all
_BADGES = 12  # for one finding
_FADE = 0.6
_OVERHANG = 0.25  # how far beyond the paper the picture follows an icon, as a share of the sheet
_AMBER = "#b26a00"
_NARROWEST, _TEXT, _BADGE = 260, 14, 10


class Markable(Protocol):
    @property
    def icons(self) -> tuple[str, ...]: ...
    @property
    def message(self) -> str: ...


def findings_picture(
    pen: Pen, sheet: Sheet, summary: str, errors: Sequence[Markable], warnings: Sequence[Markable]
) -> Figure:
    found = [(each, True) for each in errors] + [(each, False) for each in warnings]
    bounds = _bounds(sheet)
    width, height = size_within(bounds, 520, 640)
    column = max(width, _NARROWEST)
    whole = 2 * column + 3 * MARGIN
    heading(pen, name_of(sheet), summary, whole)
    for n, side in enumerate(SIDES):
        place = pen.at(MARGIN + n * (column + MARGIN), HEADING)
        view = seen_from(side, sheet, shapely.box(*bounds))
        face = place.at(0, CAPTION).fitted(view.bounds, width, height)
        inset = seen_from(side, sheet, sheet.paper.shape).bounds[0] - view.bounds[0]
        caption(place.at(inset * face.scale, 0), side)
        _face(face, view, sheet, side, found)
    y = HEADING + CAPTION + height + MARGIN * 0.6
    for number, (finding, error) in enumerate(found[:_NUMBERED], 1):
        _badge(pen.at(MARGIN + _BADGE, y + _BADGE), number, error=error)
        words = f"{'Error' if error else 'Warning'}: {finding.message}"
        y += 7 + pen.paragraph(MARGIN + 3 * _BADGE, y, words, _TEXT, pen.theme.text, width=whole - 3 * MARGIN, most=3)
    if len(found) > _NUMBERED:
        y += pen.paragraph(MARGIN, y, f"And {len(found) - _NUMBERED:,} more.", _TEXT, pen.theme.faint, width=whole)
    return pen.finish(whole, y + MARGIN * 0.6)


def _bounds(sheet: Sheet) -> Bounds:
    """The paper, and the icons that lie beside it."""
    paper = sheet.paper.shape
    furthest = paper.envelope.buffer(_OVERHANG * max(sheet.size), join_style="mitre")
    beside = sheet.silhouettes[shapely.intersects(furthest, sheet.silhouettes)]
    everything = shapely.box(*shapely.total_bounds([paper, *beside]))
    return (everything & furthest).buffer(0.02 * max(sheet.size), join_style="mitre").bounds


def _face(pen: Pen, view: shapely.Polygon, sheet: Sheet, side: Side, found: list[tuple[Markable, bool]]) -> None:
    paper = seen_from(side, sheet, sheet.paper.shape)
    paint_face(pen, sheet, side)
    if any(finding.icons for finding, _ in found):
        pen.fill(paper, palette.PAPER, alpha=_FADE)
    icons = {icon.id: icon for icon in sheet.icons}
    marked: dict[str, bool] = {}
    numbers, shadows = defaultdict(list), []
    for number, (finding, error) in enumerate(found, 1):
        here = [name for name in finding.icons if icons[name].side == side]
        for name in here[: _RINGED - len(marked)]:
            marked.setdefault(name, error)
        if number <= _NUMBERED and here:
            beyond = [icons[name] for name in finding.icons if icons[name].side != side]
            shadows += [sheet.mirror(icon.silhouette) for icon in beyond[:_BADGES]]
            for name in here[:_BADGES]:
                numbers[name].append((number, error))
    within = pen.inside(view)
    IconPainter().paint(within, [icons[name] for name in marked])
    within.outline(shadows, palette.INK, 1 / pen.scale, dashes=(1.5, 2))
    for error, colour, dashes in ((False, _AMBER, (2, 2.2)), (True, palette.RED, ())):
        rings = [ring_round(icons[name]) for name in marked if marked[name] == error]
        within.outline(rings, palette.WHITE, 3.6 / pen.scale)
        within.outline(rings, colour, 2 / pen.scale, dashes=dashes)
    taken: list[shapely.Point] = []
    for name, badges in numbers.items():
        for number, error in badges:
            taken.append(_free_spot(ring_round(icons[name]), view, taken, 2 * _BADGE / pen.scale))
            _badge(pen.at(taken[-1].x, taken[-1].y, 1 / pen.scale), number, error=error)


def _free_spot(ring: shapely.Polygon, view: shapely.Polygon, taken: list[shapely.Point], room: float) -> shapely.Point:
    """The highest spot round a ring that no other badge covers. For an icon beyond the picture, it is at the edge."""
    around = shapely.get_coordinates(ring.buffer(room / 4))
    highest_first: Geometries = np.asarray(shapely.points(around[around[:, 1].argsort(kind="stable")]))
    spots = shapely.get_point(shapely.shortest_line(view, highest_first), 0)
    gaps = shapely.distance(spots[:, None], np.array(taken, dtype=object)).min(axis=1, initial=room)
    spot: shapely.Point = spots[gaps.argmax()]
    return spot


def _badge(pen: Pen, number: int, *, error: bool) -> None:
    """An error's is round and a warning's square, so that colour is not all that tells them apart."""
    shape = disc(0, 0, _BADGE) if error else rounded_box(1 - _BADGE, 1 - _BADGE, 2 * _BADGE - 2, 2 * _BADGE - 2, 3)
    pen.fill(shape, palette.WHITE if error else palette.INK)
    pen.fill(shape.buffer(-1.2), palette.RED if error else palette.GOLD)
    pen.text(0, 0, str(number), 10.5, palette.WHITE if error else palette.INK, style="bold", align="center")
