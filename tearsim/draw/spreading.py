"""Pulling pieces apart: each goes to the free spot that is nearest to where a gentle burst would throw it.

Pieces are placed on a grid of cells, so the cost does not depend on how ragged they are.
"""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.paper.units import Points

Cells = NDArray[np.bool_]

_CELLS = 120  # along the longer side of the paper
_FIELD = 320  # cells each way on the table
_BURST = 0.1


def spread(shapes: Sequence[shapely.Polygon]) -> Points | None:
    """A shift for each shape, largest first, that leaves a gap between all. None if the table is too small."""
    low, high = np.reshape(shapely.total_bounds(shapes), (2, 2))
    cell, middle = (high - low).max() / _CELLS, (low + high) / 2
    origin = middle - cell * _FIELD / 2
    taken = np.zeros((_FIELD, _FIELD), dtype=bool)
    shifts = []
    for shape in shapes:
        home, cells = _footprint(shapely.transform(shape, lambda points: (points - origin) / cell))
        thrown = home + _BURST * (shapely.get_coordinates(shape.centroid)[0] - middle) / cell
        spot = _nearest_free(taken, _grown(cells), thrown)
        if spot is None:
            return None
        (x, y), (across, down) = spot, cells.shape
        taken[x : x + across, y : y + down] |= cells
        shifts.append((spot - home) * cell)
    return np.array(shifts)


def _footprint(shape: shapely.Polygon) -> tuple[NDArray[np.intp], Cells]:
    """The first cell of the shape's box, and the cells in the box that it covers, with an empty border."""
    rim = np.floor(shapely.get_coordinates(shapely.segmentize(shape.boundary, 0.25))).astype(np.intp)
    first, last = rim.min(axis=0) - 1, rim.max(axis=0) + 1
    x, y = np.meshgrid(np.arange(first[0], last[0] + 1), np.arange(first[1], last[1] + 1), indexing="ij")
    cells: Cells = shapely.contains_xy(shape, x + 0.5, y + 0.5)
    cells[tuple((rim - first).T)] = True
    return first, cells


def _grown(cells: Cells) -> Cells:
    for axis in (0, 1):
        cells = cells | np.roll(cells, 1, axis) | np.roll(cells, -1, axis)
    return cells


def _nearest_free(taken: Cells, cells: Cells, wanted: Points) -> NDArray[np.intp] | None:
    # One correlation counts the clashes at every spot at once.
    clashes = np.fft.irfft2(np.fft.rfft2(taken) * np.fft.rfft2(cells, taken.shape).conj(), taken.shape)
    free = clashes[: _FIELD - cells.shape[0], : _FIELD - cells.shape[1]] < 0.5
    if not free.any():
        return None
    across, down = ((np.arange(count) - aim) ** 2 for count, aim in zip(free.shape, wanted, strict=True))
    return np.array(np.unravel_index(np.where(free, across[:, None] + down, np.inf).argmin(), free.shape))
