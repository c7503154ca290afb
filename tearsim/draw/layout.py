"""Where a round's pieces lie once they are pulled apart, and which of them get a mark."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.draw.faces import IconPainter, seen_from
from tearsim.draw.marks import matters
from tearsim.draw.pen import Bounds
from tearsim.paper.paper import Paper
from tearsim.paper.units import Point, Points, Side
from tearsim.quest.scoring import Piece, Result
from tearsim.quest.verdict import Face

Cells = NDArray[np.bool_]

_CELLS = 120  # along the longer side of the paper
_FIELD = 320  # cells each way on the table
_OUTWARD = 0.1  # how much further from the middle each piece would like to be
MOST_APART = 200  # pieces
_MOST_VERTICES = 2_000_000  # of art, which is painted again on each piece that has part of an icon
_MOST_SCORING = 400
MOST_NUMBERED = 40  # pieces; with more, numbers would hide the paper
_SOME_NUMBERED = 12
_MARGIN = 0.035


def spread(shapes: Sequence[shapely.Polygon]) -> Points | None:
    """A shift for each shape, largest first, that leaves a gap between all. None if the table is too small.

    Each takes the free spot nearest to where it would like to be. Spots are cells of a grid, so the cost does not
    depend on how ragged the shapes are.
    """
    low, high = np.reshape(shapely.total_bounds(shapes), (2, 2))
    cell, middle = (high - low).max() / _CELLS, (low + high) / 2
    origin = middle - cell * _FIELD / 2
    taken = np.zeros((_FIELD, _FIELD), dtype=bool)
    shifts = []
    for shape in shapes:
        home, cells = _footprint(shapely.transform(shape, lambda points: (points - origin) / cell))
        wanted = home + _OUTWARD * (shapely.get_coordinates(shape.centroid)[0] - middle) / cell
        spot = _nearest_free(taken, _grown(cells), wanted)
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


@dataclass(frozen=True, eq=False)
class PieceGroup:
    """Pieces that move as one: a single piece, or all of them where they lie."""

    pieces: dict[int, Piece]
    shift: Point = (0, 0)

    @property
    def shapes(self) -> shapely.MultiPolygon:
        return shapely.MultiPolygon([piece.geometry for piece in self.pieces.values()])

    def shift_on(self, side: Side) -> Point:
        return self.shift[0] * (1 if side == "front" else -1), self.shift[1]

    @property
    def papers(self) -> list[Paper]:
        return [piece.paper for piece in self.pieces.values()]

    def face(self, side: Side) -> Face:
        """The icons of all its pieces, each once."""
        faces = [piece.front if side == "front" else piece.back for piece in self.pieces.values()]
        partial = {icon.id: icon for face in faces for icon in face.partial}
        return Face(tuple(icon for face in faces for icon in face.whole), tuple(partial.values()))


@dataclass(frozen=True, eq=False)
class PieceLayout:
    result: Result
    groups: tuple[PieceGroup, ...]

    @classmethod
    def in_place(cls, result: Result) -> Self:
        return cls(result, (PieceGroup(dict(enumerate(result.pieces, 1))),) if result.pieces else ())

    @classmethod
    def apart(cls, result: Result, painter: IconPainter) -> Self:
        """Pulled apart; but very many pieces are left where they lie, which shows them better and is quick."""
        shifts = _shifts(result, painter)
        if shifts is None:
            return cls.in_place(result)
        moves = zip(result.pieces, shifts.tolist(), strict=True)
        return cls(result, tuple(PieceGroup({n: piece}, (x, y)) for n, (piece, (x, y)) in enumerate(moves, 1)))

    def bounds(self, side: Side) -> Bounds:
        """With room for badges at the edge."""
        boxes = [shapely.box(*np.add(group.shapes.bounds, group.shift * 2)) for group in self.groups]
        whole = shapely.MultiPolygon(boxes or [self.result.sheet.paper.shape]).envelope
        left, top, right, bottom = seen_from(side, self.result.sheet, whole).bounds
        margin = _MARGIN * max(right - left, bottom - top)
        return left - margin, top - margin, right + margin, bottom + margin


def _shifts(result: Result, painter: IconPainter) -> Points | None:
    if not 1 < len(result.pieces) <= MOST_APART:
        return None
    torn = (icon for piece in result.pieces for icon in piece.front.partial + piece.back.partial)
    if sum(map(painter.vertices, torn)) > _MOST_VERTICES:
        return None
    return spread([piece.geometry for piece in result.pieces])


def notable(result: Result) -> dict[int, Piece]:
    """The pieces worth a mark, best first: those that count, near misses, those with icons, blank scraps."""
    ranked = sorted(
        enumerate(result.pieces, 1),
        key=lambda entry: (not matters(entry[1]), not entry[1].verdict.attempt, not entry[1].front.icons),
    )
    counting = min(sum(map(matters, result.pieces)), _MOST_SCORING)
    return dict(ranked if len(ranked) <= MOST_NUMBERED else ranked[: counting + _SOME_NUMBERED])
