"""Painting a round's pieces, seen from either face, with their slits, torn icons and points."""

import statistics
from collections.abc import Sequence
from functools import cached_property

import shapely
from shapely.affinity import rotate, translate

from tearsim.draw import palette
from tearsim.draw.backgrounds import paint_background
from tearsim.draw.edges import DrawnEdges, EdgeMaker
from tearsim.draw.faces import IconPainter, seen_from
from tearsim.draw.layout import MOST_APART, MOST_NUMBERED, PieceLayout, notable
from tearsim.draw.marks import BadgePlacer, Marker, matters
from tearsim.draw.pen import Pen, line_path
from tearsim.draw.torn_paper import paint_core, paint_edges, paint_grain, paint_shadow, paint_slits
from tearsim.paper.paper import Paper
from tearsim.paper.units import Point, Side
from tearsim.quest.scoring import Piece
from tearsim.quest.sheet import Sheet
from tearsim.quest.verdict import Face

_FADE = 0.3
_ROOMY_ICON = 36  # points across; marks shrink with smaller icons
_SMALLEST_MARKS = 0.6
_BACK_MARKS = 0.62
_TURNS = (0, -30, 30, -60, 60, 90)
_WORTH_A_TURN = 1.2  # how much larger a back must then be drawn
_LARGEST_BACK = 3.2  # points to a millimetre
_A5 = 210
_CLEAN_SLIT = 0.4  # mm
_MOST_TORN = 12_000  # mm of edges in a round, and as many vertices in them or in one icon; more are drawn clean
_SMALLEST_TORN = 0.3  # points to a millimetre; in a smaller picture the raggedness would not show
_MOST_DECORATED = 60  # pieces that lie apart; more get no background or grain


class PiecePainter:
    """Paints the pieces of one sheet, and works out each one's edges only once."""

    def __init__(self, sheet: Sheet, *, torn: bool = True, icons: IconPainter | None = None) -> None:
        self.sheet, self.torn, self.icons = sheet, torn, icons or IconPainter.of(sheet)
        self._edges: dict[Paper, DrawnEdges] = {}

    def suited_to(self, papers: Sequence[Paper]) -> "PiecePainter":
        """This painter, or one with clean edges if there are too many to fray in good time."""
        lines = [line for paper in papers for line in (paper.shape, paper.slits)]
        amount = max(shapely.length(lines).sum(), shapely.count_coordinates(lines))
        finest = shapely.get_num_coordinates(self.sheet.silhouettes).max(initial=0)
        if len(papers) <= MOST_APART and max(amount, finest) <= _MOST_TORN:
            return self
        return PiecePainter(self.sheet, torn=False, icons=self.icons)

    def piece(self, pen: Pen, piece: Piece, side: Side) -> None:
        """One piece alone, in the coordinates of the face shown. With clean edges it has no shadow."""
        if self.torn:
            self.shadow(pen, [piece.paper], side)
        self.suited_to([piece.paper]).paper(pen, [piece.paper], piece.front if side == "front" else piece.back, side)

    def shadow(self, pen: Pen, papers: Sequence[Paper], side: Side) -> None:
        shapes = seen_from(side, self.sheet, shapely.MultiPolygon([paper.shape for paper in papers]))
        paint_shadow(pen, shapes, size=max(self.sheet.size) / _A5)

    def paper(
        self,
        pen: Pen,
        papers: Sequence[Paper],
        face: Face,
        side: Side,
        *,
        faded: Sequence[Paper] = (),
        decorated: bool = True,
    ) -> None:
        """Pieces where they lay on the sheet, with the icons that they carry on this side."""
        torn = self.torn and pen.scale >= _SMALLEST_TORN
        edges = [self._edges_of(paper) for paper in papers] if torn else []
        outlines = {paper: self._edges[paper].outline if torn else paper.shape for paper in papers}
        shapes, (left, _, right, _) = shapely.MultiPolygon(list(outlines.values())), self.sheet.paper.shape.bounds
        front = pen if side == "front" else pen.mirrored((left + right) / 2)
        on_face, on_front = pen.inside(seen_from(side, self.sheet, shapes)), front.inside(shapes)
        front.fill(shapes, palette.SHEET[side])
        if decorated:
            paint_background(on_face, self.sheet, side)
        if torn and decorated:
            paint_grain(on_front, shapes.bounds)
        if torn:
            paint_core(on_front, edges, side)
        self.icons.paint(on_face, face.partial)
        if slits := [line for each in edges for line in each.slits]:
            paint_slits(on_front, slits)
        self.icons.paint(on_face, face.whole)
        if faded:
            front.fill([outlines[paper] for paper in faded], palette.SCRAP, alpha=_FADE)
        if torn:
            paint_edges(front, edges, side)
        elif lines := [line for paper in papers for line in paper.slit_lines]:
            on_front.stroke(line_path(lines), pen.theme.gap, max(_CLEAN_SLIT, 0.6 / pen.scale))
        if len(papers) > 1:
            front.outline(shapes, pen.theme.gap, (1 if len(papers) <= MOST_APART else 0.4) / pen.scale)

    @cached_property
    def _edge_maker(self) -> EdgeMaker:
        return EdgeMaker.of_sheet(self.sheet)

    def _edges_of(self, paper: Paper) -> DrawnEdges:
        if paper not in self._edges:
            self._edges[paper] = self._edge_maker.edges(paper)
        return self._edges[paper]


def paint_pieces(
    pen: Pen,
    painter: PiecePainter,
    layout: PieceLayout,
    side: Side,
    *,
    mark_size: float | None = None,
    brief: bool = False,
) -> None:
    """`pen` is in millimetres. `mark_size` scales badges and lines; a `brief` picture marks only points."""
    result, sheet = layout.result, layout.result.sheet
    point = (mark_size or _mark_size(sheet, pen.scale)) / pen.scale
    painter = painter.suited_to([piece.paper for piece in result.pieces])
    for group in layout.groups:
        painter.shadow(pen.at(*group.shift_on(side)), group.papers, side)
    contrast, decorated = any(map(matters, result.pieces)), len(layout.groups) <= _MOST_DECORATED
    for group in layout.groups:
        faded = [piece.paper for piece in group.pieces.values() if contrast and not matters(piece)]
        painter.paper(
            pen.at(*group.shift_on(side)), group.papers, group.face(side), side, faded=faded, decorated=decorated
        )
    shifts = {number: group.shift_on(side) for group in layout.groups for number in group.pieces}
    paper = [translate(seen_from(side, sheet, group.shapes), *group.shift_on(side)) for group in layout.groups]
    marker, marked = Marker(pen, sheet, side, point, BadgePlacer(shapely.get_parts(paper))), notable(result)
    if side == "front" and not brief:
        for number, piece in marked.items():
            marker.torn_icons(piece, shifts[number])
    for rank, (number, piece) in enumerate(marked.items()):
        numbered = rank < MOST_NUMBERED and not brief
        if numbered or matters(piece):
            marker.tag(piece, number if numbered else None, shifts[number])


def _mark_size(sheet: Sheet, scale: float) -> float:
    boxes = [icon.silhouette.bounds for icon in sheet.front[:100]]
    spans = [scale * max(right - left, bottom - top) for left, top, right, bottom in boxes]
    return min(1, max(_SMALLEST_MARKS, statistics.median(spans or [_ROOMY_ICON]) / _ROOMY_ICON))


def paint_back(pen: Pen, painter: PiecePainter, piece: Piece, size: Point) -> None:
    """One piece turned over, within a box of this size, with what each icon adds or costs."""
    back = piece.sheet.mirror(piece.geometry)
    turn = max(_TURNS, key=lambda turn: _fit(rotate(back, turn, (0, 0)), size) * (1 if turn else _WORTH_A_TURN))
    pen = pen.fitted(rotate(back, turn, (0, 0)).bounds, *size, most=_LARGEST_BACK).at(0, 0, turn=turn)
    painter.piece(pen, piece, "back")
    Marker(pen, piece.sheet, "back", _BACK_MARKS / pen.scale, BadgePlacer([])).back_icons(piece)


def _fit(shape: shapely.Polygon, size: Point) -> float:
    left, top, right, bottom = shape.bounds
    return min(size[0] / (right - left), size[1] / (bottom - top), _LARGEST_BACK)
