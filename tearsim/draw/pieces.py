"""A round's pieces, laid out on the table and seen from either face."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely
from shapely.affinity import translate

from tearsim.draw import badges, palette
from tearsim.draw.faces import ring_round, seen_from
from tearsim.draw.icons import Paints
from tearsim.draw.pen import Bounds, Pen, line_path
from tearsim.draw.spreading import spread
from tearsim.paper.units import Point, Points, Side
from tearsim.quest.icon import Icon
from tearsim.quest.result import Piece, Result

_MOST_APART = 200  # pieces
_MOST_VERTICES = 2_000_000  # of art, which is painted again on each piece that has part of an icon
_MOST_NUMBERED = 60
_MOST_CROSSED = 40
_FADE = 0.4
_MARGIN = 0.035


@dataclass(frozen=True, eq=False)
class Heap:
    """Pieces that move as one: a single piece, or all of them where they lie."""

    pieces: dict[int, Piece]
    shift: Point = (0, 0)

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
        return cls(result, paints, (Heap(dict(enumerate(result.pieces, 1))),))

    @classmethod
    def apart(cls, result: Result, paints: Paints) -> Self:
        """Pulled apart; but confetti is left where it lies, which shows it better and is quick."""
        shifts = _shifts(result, paints)
        if shifts is None:
            return cls.in_place(result, paints)
        moves = zip(result.pieces, shifts.tolist(), strict=True)
        return cls(result, paints, tuple(Heap({n: piece}, (x, y)) for n, (piece, (x, y)) in enumerate(moves, 1)))

    def shapes(self) -> list[shapely.Polygon]:
        """Each piece where it lies on the table, seen from the front."""
        return [translate(piece.geometry, *heap.shift) for heap in self.heaps for piece in heap.pieces.values()]

    def bounds(self, side: Side) -> Bounds:
        """With room for badges at the edge."""
        boxes = [
            translate(
                shapely.box(*shapely.total_bounds([piece.geometry for piece in heap.pieces.values()])), *heap.shift
            )
            for heap in self.heaps
            if heap.pieces
        ]
        whole = shapely.box(*shapely.total_bounds(boxes or [self.result.sheet.paper.shape]))
        left, top, right, bottom = seen_from(side, self.result.sheet, whole).bounds
        margin = _MARGIN * max(right - left, bottom - top)
        return left - margin, top - margin, right + margin, bottom + margin


def _shifts(result: Result, paints: Paints) -> Points | None:
    if not 1 < len(result.pieces) <= _MOST_APART:
        return None
    torn = (icon for piece in result.pieces for icon in piece.front.partial + piece.back.partial)
    if sum(map(paints.vertices, torn)) > _MOST_VERTICES:
        return None
    return spread([piece.geometry for piece in result.pieces])


def notable(result: Result, most: int) -> dict[int, Piece]:
    """The pieces most worth a word, by number: those that count, then those with icons, then blank scraps."""
    ranked = sorted(
        enumerate(result.pieces, 1), key=lambda entry: (not badges.matters(entry[1]), not entry[1].front.icons)
    )
    return dict(ranked[:most])


def paint_pieces(pen: Pen, layout: Layout, side: Side, *, mark_size: float = 1, brief: bool = False) -> None:
    """`pen` is in millimetres. `mark_size` scales badges and lines; a `brief` picture has only those for points."""
    result, sheet = layout.result, layout.result.sheet
    pens = [pen.at(heap.shift[0] * (1 if side == "front" else -1), heap.shift[1]) for heap in layout.heaps]
    point = mark_size / pen.scale
    for own, heap in zip(pens, layout.heaps, strict=True):
        shapes = seen_from(side, sheet, shapely.MultiPolygon([piece.geometry for piece in heap.pieces.values()]))
        own.at(1.5 * point, 3 * point).fill(shapes, palette.SHADOW)
    for own, heap in zip(pens, layout.heaps, strict=True):
        _paint_heap(own, layout, heap, side, point)
    numbered, crossed = notable(result, _MOST_NUMBERED), {} if brief else _crossed(result, side)
    for own, heap in zip(pens, layout.heaps, strict=True):
        for number in heap.pieces.keys() & crossed.keys():
            for icon in crossed[number]:
                _cross(own, seen_from(side, sheet, heap.pieces[number].geometry), icon, mark_size)
    for own, heap in zip(pens, layout.heaps, strict=True):
        for number in sorted(heap.pieces.keys() & numbered.keys(), reverse=True):
            if not brief or badges.matters(numbered[number]):
                _tag(own, result, number, side, mark_size, brief=brief)


def _paint_heap(pen: Pen, layout: Layout, heap: Heap, side: Side, point: float) -> None:
    sheet, pieces = layout.result.sheet, list(heap.pieces.values())
    shapes = shapely.get_parts(seen_from(side, sheet, shapely.MultiPolygon([piece.geometry for piece in pieces])))
    pen.fill(shapes, palette.PAPER)
    inside = pen.inside(shapes)
    inside.paint(layout.paints.coats(heap.icons(side)))
    if layout.result.cards:
        pen.fill(shapes[[not badges.matters(piece) for piece in pieces]], palette.SCRAP, alpha=_FADE)
    if len(pieces) > 1:
        pen.outline(shapes, palette.TABLE, point * (1.6 if len(pieces) <= _MOST_APART else 0.5))
    else:
        inside.outline(shapes, palette.WHITE, 3 * point)  # the pale fibres of a torn edge
    slits = shapely.MultiLineString([line for piece in pieces for line in piece.paper.slit_lines])
    if not slits.is_empty:
        path = line_path(seen_from(side, sheet, slits))
        inside.stroke(path, palette.WHITE, 4.5 * point)
        inside.stroke(path, palette.TABLE, 1.8 * point)


def _crossed(result: Result, side: Side) -> dict[int, tuple[Icon, ...]]:
    """For each piece, the torn icons that spoil it; or on the back, the torn treasure that it misses."""
    crossed, room = {}, _MOST_CROSSED
    for number, piece in notable(result, _MOST_NUMBERED).items():
        lost = tuple(icon for icon in piece.back.partial if piece.points and icon.kind.category == "treasure")
        crossed[number] = (piece.front.partial if side == "front" else lost)[:room]
        room -= len(crossed[number])
    return crossed


def _cross(pen: Pen, shape: shapely.Polygon, icon: Icon, mark_size: float) -> None:
    ring = ring_round(icon)
    pen.inside(shape).outline(ring, palette.RED, 2 * mark_size / pen.scale)
    part = shapely.intersection(icon.silhouette, shape)
    arc = shapely.intersection(ring.exterior, shape)
    near = arc if arc.length else icon.silhouette if part.is_empty else part
    x, y = shapely.get_coordinates(shapely.shortest_line(near, near.centroid))[0]
    badges.torn_badge(pen.in_points((x, y)).at(0, 0, mark_size))


def _tag(pen: Pen, result: Result, number: int, side: Side, mark_size: float, *, brief: bool) -> None:
    piece = result.pieces[number - 1]
    wide = side == "front" and badges.matters(piece) and not brief
    icons = piece.front.icons if side == "front" else piece.back.icons
    point = mark_size / pen.scale
    spot = _clear_spot(seen_from(side, result.sheet, piece.geometry), icons, 14 * point if wide else 0, 20 * point)
    tag = pen.in_points(spot).at(0, 0, mark_size)
    if brief:
        badges.outcome_badge(tag, piece)
        return
    if wide:
        badges.outcome_badge(tag.at(10, 0), piece)
    badges.number_badge(tag.at(-18 if wide else 0, 0, 1 if piece.front.icons else 0.8), number)


def _clear_spot(shape: shapely.Polygon, icons: tuple[Icon, ...], half_width: float, radius: float) -> Point:
    """Where on a piece a badge hides the least of its icons; of equals, the deepest inside."""
    left, top, right, bottom = shape.bounds
    grid = np.stack(np.meshgrid(np.linspace(left, right, 24), np.linspace(top, bottom, 24)), axis=-1).reshape(-1, 2)
    rim = shapely.simplify(shape.exterior, radius / 8)
    spots = np.concatenate(
        [
            grid[shapely.contains_xy(shapely.simplify(shape, 0), grid)],
            shapely.get_coordinates(shapely.line_interpolate_point(rim, np.linspace(0, 1, 40), normalized=True)),
            shapely.get_coordinates(shape.representative_point()),
        ]
    )
    merit = np.minimum(shapely.distance(shapely.points(spots), rim), 2 * radius) / 10
    merit -= np.hypot(*(spots - shapely.get_coordinates(shape.centroid)).T) / 100
    if icons:
        reach = np.array([half_width, 0])
        bars = shapely.linestrings(np.stack([spots - reach, spots + reach], axis=1))
        tree = shapely.STRtree([icon.silhouette.convex_hull for icon in icons])
        merit += np.minimum(tree.query_nearest(bars, return_distance=True, all_matches=False)[1], radius)
    x, y = spots[merit.argmax()]
    return x, y
