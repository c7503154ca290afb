"""One face of a piece, a sheet or a round, with no heading or cards: on a figure of its own or on a given Axes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tearsim.draw.faces import paint_face, paint_tears, seen_from
from tearsim.draw.frame import size_within
from tearsim.draw.layout import PieceLayout
from tearsim.draw.palette import Backdrop
from tearsim.draw.pen import POINTS_PER_INCH, Bounds, Pen
from tearsim.draw.pieces import PiecePainter, paint_pieces
from tearsim.paper.tear import Tear
from tearsim.paper.units import Side
from tearsim.quest.scoring import Piece, Result
from tearsim.quest.sheet import Sheet

_SIZE = 576  # points, on the longer side
_FULL_MARKS = 620  # points across a sheet whose badges have their full size
_MARGIN = 0.012  # of the sheet's longer side: room for the shadow
_LEAST_MARGIN = 0.6  # mm: room for a ragged edge


@dataclass(frozen=True)
class PlainPicture:
    """`paint` takes a pen in millimetres, as seen on the face shown, and stays within `bounds`."""

    bounds: Bounds
    paint: Callable[[Pen], None]

    @classmethod
    def of_piece(cls, piece: Piece, side: Side, *, torn: bool) -> Self:
        bounds = _with_margin(seen_from(side, piece.sheet, piece.geometry).bounds, piece.sheet)
        return cls(bounds, lambda pen: PiecePainter(piece.sheet, torn=torn).piece(pen, piece, side))

    @classmethod
    def of_sheet(cls, sheet: Sheet, tears: tuple[Tear, ...], side: Side, *, light: bool = False) -> Self:
        def paint(pen: Pen) -> None:
            PiecePainter(sheet).shadow(pen, [sheet.paper], side)
            paint_face(pen, sheet, side, light=light)
            paint_tears(pen, sheet, tears, side)

        return cls(_with_margin(sheet.paper.shape.bounds, sheet), paint)

    @classmethod
    def of_result(cls, result: Result, side: Side, *, torn: bool) -> Self:
        painter = PiecePainter(result.sheet, torn=torn)
        layout = PieceLayout.apart(result, painter.icons)

        def paint(pen: Pen) -> None:
            mark_size = pen.scale * max(result.sheet.size) / _FULL_MARKS
            paint_pieces(pen, painter, layout, side, mark_size=mark_size, brief=True)

        return cls(layout.bounds(side), paint)

    def on_new_figure(self, theme: Backdrop) -> Figure:
        pen, size = Pen.on_new_figure(theme), size_within(self.bounds, _SIZE, _SIZE)
        self.paint(pen.fitted(self.bounds, *size))
        return pen.finish(*size)

    def on_axes(self, axes: Axes, theme: Backdrop) -> Figure:
        """In the Axes' own coordinates. Its limits grow to hold the picture, with y running down."""
        left, top, right, bottom = self.bounds
        axes.update_datalim([(left, top), (right, bottom)])
        axes.set_aspect("equal")
        axes.autoscale_view()
        if not axes.yaxis_inverted():
            axes.set_ylim(axes.get_ylim()[::-1], auto=None)
        axes.apply_aspect()
        figure = axes.figure.figure
        assert isinstance(figure, Figure)
        pixels = abs(axes.transData.get_affine().get_matrix()[0, 0])
        self.paint(Pen(axes, scale=pixels * POINTS_PER_INCH / figure.dpi, theme=theme))
        return figure


def _with_margin(bounds: Bounds, sheet: Sheet) -> Bounds:
    (left, top, right, bottom), margin = bounds, max(_MARGIN * max(sheet.size), _LEAST_MARGIN)
    return left - margin, top - margin, right + margin, bottom + margin
