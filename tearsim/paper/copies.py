"""Tearing many copies of a sheet in one pass, laid side by side, which is far quicker than one at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
import shapely

from tearsim.paper.paper import Paper
from tearsim.paper.tearing import tear_apart
from tearsim.paper.units import GRID, Geometries, Indices, Points

#: Further out than this, floating point is too coarse for a copy to tear exactly as the sheet does.
_FURTHEST = 20_000


@dataclass(frozen=True, eq=False)
class TornCopies:
    """The pieces and links of all the copies, each back in the sheet's own coordinates, beside its copy's number."""

    shapes: Geometries
    shape_copy: Indices
    links: Geometries
    link_copy: Indices
    _slits: list[Geometries]
    _offsets: Points

    def piece(self, number: int) -> Paper:
        slits = self._slits[number]
        back = np.tile(-self._offsets[self.shape_copy[number]], (len(slits), 1))
        return Paper(self.shapes[number], _moved(slits, back, grid=True) if len(slits) else slits)


def tear_copies(paper: Paper, attempts: Points, breaks: Sequence[int], *, snap: float) -> TornCopies | None:
    """Tear one copy of fresh paper for each attempt, whose points make tears that end at `breaks`.

    None if there is no room to lay them all out.
    """
    left, top, right, bottom = paper.shape.bounds
    low = np.minimum([left, top], attempts.min(axis=(0, 1))) - snap - 1
    pitch = np.ceil(np.maximum([right, bottom], attempts.max(axis=(0, 1))) + snap + 1 - low)
    across = math.ceil(math.sqrt(len(attempts)))
    if (np.abs(low) + across * pitch).max() > _FURTHEST:
        return None
    offsets = pitch * np.column_stack(np.divmod(np.arange(len(attempts)), across))

    def homes(shapes: Geometries) -> Indices:
        column, row = ((shapely.bounds(shapes)[:, :2] - low) // pitch).astype(np.intp).T
        return np.asarray(column * across + row)

    sheets = shapely.multipolygons(_moved(np.full(len(attempts), paper.shape), offsets))
    spans = list(zip([0, *breaks], breaks, strict=False))
    tears = [points[start:stop] for points in attempts + offsets[:, None] for start, stop in spans]
    torn = tear_apart(Paper(cast(shapely.Polygon, sheets)), tears, snap=snap)

    shapes = np.array([piece.shape for piece in torn.pieces], dtype=object)
    order = np.argsort(homes(shapes), kind="stable")
    copy = homes(shapes)[order]
    drawn = len(attempts) * (1 + len(paper.shape.interiors)) + len(tears)
    links = np.asarray(shapely.get_geometry(torn.lines, np.arange(drawn, shapely.get_num_geometries(torn.lines))))
    return TornCopies(
        shapes=_moved(shapes[order], -offsets[copy], grid=True),
        shape_copy=copy,
        links=_moved(links, -offsets[homes(links)]),
        link_copy=homes(links),
        _slits=[torn.pieces[n].slit_lines for n in order],
        _offsets=offsets,
    )


def _moved(shapes: Geometries, offsets: Points, *, grid: bool = False) -> Geometries:
    points, shape = shapely.get_coordinates(shapes, return_index=True)
    points += offsets[shape]
    return shapely.set_coordinates(shapes.copy(), np.rint(points / GRID) / round(1 / GRID) if grid else points)
