"""Where a round's pieces lie on the table, and which of them are worth a mark."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely

from tearsim.draw import badges
from tearsim.draw.faces import seen_from
from tearsim.draw.icons import Paints
from tearsim.draw.pen import Bounds
from tearsim.draw.spreading import spread
from tearsim.paper.units import Point, Points, Side
from tearsim.quest.icon import Icon
from tearsim.quest.result import Piece, Result

MOST_APART = 200  # pieces
_MOST_VERTICES = 2_000_000  # of art, which is painted again on each piece that has part of an icon
_MOST_SCORING = 400
MOST_NUMBERED = 40  # pieces; with more, numbers would hide the paper
_SOME_NUMBERED = 12
_MARGIN = 0.035


@dataclass(frozen=True, eq=False)
class Heap:
    """Pieces that move as one: a single piece, or all of them where they lie."""

    pieces: dict[int, Piece]
    shift: Point = (0, 0)

    @property
    def shapes(self) -> shapely.MultiPolygon:
        return shapely.MultiPolygon([piece.geometry for piece in self.pieces.values()])

    def shift_on(self, side: Side) -> Point:
        return self.shift[0] * (1 if side == "front" else -1), self.shift[1]

    def icons(self, side: Side) -> list[Icon]:
        faces = (piece.front if side == "front" else piece.back for piece in self.pieces.values())
        return list({icon.id: icon for face in faces for icon in face.icons}.values())


@dataclass(frozen=True, eq=False)
class Layout:
    result: Result
    paints: Paints
    heaps: tuple[Heap, ...]

    @classmethod
    def in_place(cls, result: Result, paints: Paints) -> Self:
        return cls(result, paints, (Heap(dict(enumerate(result.pieces, 1))),) if result.pieces else ())

    @classmethod
    def apart(cls, result: Result, paints: Paints) -> Self:
        """Pulled apart; but confetti is left where it lies, which shows it better and is quick."""
        shifts = _shifts(result, paints)
        if shifts is None:
            return cls.in_place(result, paints)
        moves = zip(result.pieces, shifts.tolist(), strict=True)
        return cls(result, paints, tuple(Heap({n: piece}, (x, y)) for n, (piece, (x, y)) in enumerate(moves, 1)))

    def bounds(self, side: Side) -> Bounds:
        """With room for badges at the edge."""
        boxes = [shapely.box(*np.add(heap.shapes.bounds, heap.shift * 2)) for heap in self.heaps]
        whole = shapely.MultiPolygon(boxes or [self.result.sheet.paper.shape]).envelope
        left, top, right, bottom = seen_from(side, self.result.sheet, whole).bounds
        margin = _MARGIN * max(right - left, bottom - top)
        return left - margin, top - margin, right + margin, bottom + margin


def _shifts(result: Result, paints: Paints) -> Points | None:
    if not 1 < len(result.pieces) <= MOST_APART:
        return None
    torn = (icon for piece in result.pieces for icon in piece.front.partial + piece.back.partial)
    if sum(map(paints.vertices, torn)) > _MOST_VERTICES:
        return None
    return spread([piece.geometry for piece in result.pieces])


def notable(result: Result) -> dict[int, Piece]:
    """The pieces worth a mark, best first: those that count, near misses, those with icons, blank scraps."""
    ranked = sorted(
        enumerate(result.pieces, 1),
        key=lambda entry: (not badges.matters(entry[1]), not entry[1].verdict.attempt, not entry[1].front.icons),
    )
    counting = min(sum(map(badges.matters, result.pieces)), _MOST_SCORING)
    return dict(ranked if len(ranked) <= MOST_NUMBERED else ranked[: counting + _SOME_NUMBERED])
