"""The types and sizes that all geometry shares. Lengths are millimetres; x runs right and y down."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float]
Ring = tuple[Point, ...]
Points = NDArray[np.float64]
#: x + yj. Turning and projecting points is then one multiplication.
ComplexPoints = NDArray[np.complex128]
Indices = NDArray[np.intp]
Geometries = NDArray[Any]
Side = Literal["front", "back"]

SIDES: tuple[Side, Side] = ("front", "back")
#: Lines are noded on this grid. In plain floating point, near-parallel tears can silently lose a piece.
GRID = 1e-4
#: Makes "within" inclusive for distances that are equal but for rounding.
HAIR = 1e-9


def as_complex(points: Points) -> ComplexPoints:
    return np.ascontiguousarray(points, dtype=np.float64).view(np.complex128).ravel()


def as_xy(points: ComplexPoints | Sequence[complex]) -> Points:
    return np.ascontiguousarray(points, dtype=np.complex128).view(np.float64).reshape(-1, 2)
