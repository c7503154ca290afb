"""The types and sizes that all geometry shares. Lengths are millimetres; x runs right and y down."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float]
Ring = tuple[Point, ...]
Points = NDArray[np.float64]
Indices = NDArray[np.intp]
Geometries = NDArray[Any]
Side = Literal["front", "back"]

SIDES: tuple[Side, Side] = ("front", "back")
#: Lines are noded on this grid. In plain floating point, near-parallel tears can silently lose a piece.
GRID = 1e-4
#: Makes "within" inclusive for distances that are equal but for rounding.
HAIR = 1e-9
