"""Painting a round's pieces, seen from either face, with their slits, torn icons and points."""

import statistics

import shapely
from shapely.affinity import rotate, translate

from tearsim.draw import palette
from tearsim.draw.faces import IconPainter, seen_from
from tearsim.draw.layout import MOST_APART, MOST_NUMBERED, Heap, Layout, notable
from tearsim.draw.marks import BadgePlacer, Marker, matters
from tearsim.draw.pen import Pen, line_path
from tearsim.paper.units import Point, Side
from tearsim.quest.scoring import Result
from tearsim.quest.sheet import Sheet

_FADE = 0.33
_ROOMY_ICON = 36  # points across; marks shrink with smaller icons
_SMALLEST_MARKS = 0.6
_BACK_MARKS = 0.62
_TURNS = (0, -30, 30, -60, 60, 90)
_WORTH_A_TURN = 1.2  # how much larger a back must then be drawn
_LARGEST_BACK = 3.2  # points to a millimetre


def paint_pieces(pen: Pen, layout: Layout, side: Side, *, mark_size: float | None = None, brief: bool = False) -> None:
    """`pen` is in millimetres. `mark_size` scales badges and lines; a `brief` picture marks only points."""
    result, sheet = layout.result, layout.result.sheet
    point = (mark_size or _mark_size(sheet, pen.scale)) / pen.scale
    _paint_paper(pen, layout, side, point, contrast=any(map(matters, result.pieces)))
    shifts = {number: heap.shift_on(side) for heap in layout.heaps for number in heap.pieces}
    paper = [translate(seen_from(side, sheet, heap.shapes), *heap.shift_on(side)) for heap in layout.heaps]
    marker, marked = Marker(pen, sheet, side, point, BadgePlacer(shapely.get_parts(paper))), notable(result)
    if side == "front" and not brief:
        for number, piece in marked.items():
            marker.torn_icons(piece, shifts[number])
    for rank, (number, piece) in enumerate(marked.items()):
        numbered = rank < MOST_NUMBERED and not brief
        if numbered or matters(piece):
            marker.tag(piece, number if numbered else None, shifts[number])


def paint_back(pen: Pen, result: Result, number: int, paints: IconPainter, size: Point) -> None:
    """One piece turned over, within a box of this size, with what each icon adds or costs."""
    piece = result.pieces[number - 1]
    back = result.sheet.mirror(piece.geometry)
    turn = max(_TURNS, key=lambda turn: _fit(rotate(back, turn, (0, 0)), size) * (1 if turn else _WORTH_A_TURN))
    pen = pen.fitted(rotate(back, turn, (0, 0)).bounds, *size, most=_LARGEST_BACK).at(0, 0, turn=turn)
    point = _BACK_MARKS / pen.scale
    _paint_paper(pen, Layout(result, paints, (Heap({number: piece}),)), "back", point, contrast=False)
    if piece.verdict.attempt:
        Marker(pen, result.sheet, "back", point, BadgePlacer([])).back_icons(piece, piece.verdict.attempt)


def _fit(shape: shapely.Polygon, size: Point) -> float:
    left, top, right, bottom = shape.bounds
    return min(size[0] / (right - left), size[1] / (bottom - top), _LARGEST_BACK)


def _paint_paper(pen: Pen, layout: Layout, side: Side, point: float, *, contrast: bool) -> None:
    """With `contrast`, pieces that score get a golden rim, and those that don't count are paled."""
    for heap in layout.heaps:
        shadow = pen.at(*heap.shift_on(side)).at(1.5 * point, 3 * point)
        shadow.fill(seen_from(side, layout.result.sheet, heap.shapes), palette.SHADOW)
    for heap in layout.heaps:
        _paint_heap(pen.at(*heap.shift_on(side)), layout, heap, side, point, contrast=contrast)


def _mark_size(sheet: Sheet, scale: float) -> float:
    boxes = [icon.silhouette.bounds for icon in sheet.front[:100]]
    spans = [scale * max(right - left, bottom - top) for left, top, right, bottom in boxes]
    return min(1, max(_SMALLEST_MARKS, statistics.median(spans or [_ROOMY_ICON]) / _ROOMY_ICON))


def _paint_heap(pen: Pen, layout: Layout, heap: Heap, side: Side, point: float, *, contrast: bool) -> None:
    result, pieces = layout.result, list(heap.pieces.values())
    shapes = shapely.get_parts(seen_from(side, result.sheet, heap.shapes))
    if len(pieces) == 1 and pieces[0].points and contrast:
        pen.outline(shapes, palette.GOLD, 6 * point)
    pen.fill(shapes, palette.PAPER)
    inside = pen.inside(shapes)
    layout.paints.paint(inside, heap.icons(side))
    if contrast:
        pen.fill(shapes[[not matters(piece) for piece in pieces]], palette.SCRAP, alpha=_FADE)
    if len(pieces) > 1:
        pen.outline(shapes, palette.TABLE, point * (1.6 if len(pieces) <= MOST_APART else 0.5))
    else:
        inside.outline(shapes, palette.WHITE, 2.5 * point)  # the pale fibres of a torn edge
    slits = shapely.MultiLineString([line for piece in pieces for line in piece.paper.slit_lines])
    if not slits.is_empty:
        path = line_path(seen_from(side, result.sheet, slits))
        inside.stroke(path, palette.WHITE, 4.5 * point)
        inside.stroke(path, palette.TABLE, 1.8 * point)
