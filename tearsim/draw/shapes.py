"""Simple shapes, and Shapely geometry as matplotlib paths."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from matplotlib.path import Path

from tearsim.paper.units import Geometries

Shapes = shapely.Geometry | Sequence[shapely.Geometry] | Geometries


def area_path(areas: Shapes) -> Path:
    """Polygons as one path. Matplotlib fills by winding, so holes must run against their shells."""
    return _path(shapely.get_rings(shapely.orient_polygons(shapely.get_parts(areas))), closed=True)


def line_path(lines: Shapes) -> Path:
    return _path(shapely.get_parts(lines), closed=False)


def _path(lines: Geometries, *, closed: bool) -> Path:
    points, line = shapely.get_coordinates(lines, return_index=True)
    codes = np.where(np.diff(line, prepend=-1) != 0, Path.MOVETO, Path.LINETO)
    if closed:
        codes[np.diff(line, append=-1) != 0] = Path.CLOSEPOLY
    return Path(points, codes)


def rounded_box(left: float, top: float, width: float, height: float, radius: float) -> shapely.Polygon:
    radius = min(radius, 0.499 * width, 0.499 * height)
    return shapely.box(left + radius, top + radius, left + width - radius, top + height - radius).buffer(radius)


def disc(x: float, y: float, radius: float) -> shapely.Polygon:
    return shapely.Point(x, y).buffer(radius)


def star(x: float, y: float, radius: float, *, tips: int = 12, depth: float = 0.16) -> shapely.Polygon:
    steps = np.arange(2 * tips)
    angles, radii = steps * math.pi / tips, radius * (1 - depth * (steps % 2))
    return shapely.Polygon(np.column_stack([x + radii * np.sin(angles), y - radii * np.cos(angles)]))
