"""Pages of cards for any game: a grid with cut marks, and each back behind its front."""

from collections.abc import Callable, Sequence

from matplotlib.figure import Figure

from tearsim.draw import cards, palette
from tearsim.draw.pen import Pen
from tearsim.draw.print.pages import HAIRLINE, Grid, Section, crop_marks, new_page
from tearsim.draw.print.printer import Printer
from tearsim.paper.units import Point, Side

#: Paints one side of a card, upright, with a pen in millimetres from its top left corner.
Painter = Callable[[Pen], None]

CARD_SIZE = cards.WIDTH, cards.HEIGHT  # three rows fit on Letter paper
#: How far past a card's edge a painter may paint. It shows only where there is no other card.
BLEED = 2.0


def card_section(
    name: str,
    fronts: Sequence[Painter],
    backs: Sequence[Painter],
    printer: Printer,
    *,
    size: Point = CARD_SIZE,
    zoom: float = 1,
) -> Section:
    """`backs` has one for each of `fronts`. They are left out for a one-sided printer."""
    size = size[0] * zoom, size[1] * zoom
    across, down = printer.room if printer.bleed is None else size
    grid = Grid(max(1, int(across / size[0])), max(1, int(down / size[1])), size)
    each = grid.columns * grid.rows
    starts = range(0, len(fronts), each)
    return Section(
        name,
        tuple(_page(fronts[n : n + each], grid, printer, "front", zoom) for n in starts),
        tuple(_page(backs[n : n + each], grid, printer, "back", zoom) for n in starts),
        needs_backs=False,
    )


def _page(painters: Sequence[Painter], grid: Grid, printer: Printer, side: Side, zoom: float) -> Figure:
    if printer.bleed is not None:
        figure, pen = new_page(printer, side, grid.cell)
        painters[0](pen.at(-grid.cell[0] / 2, -grid.cell[1] / 2, zoom))
        return figure
    figure, pen = new_page(printer, side)
    middles = [middle if side == "front" else printer.behind(*middle) for middle in grid.middles()[: len(painters)]]
    turn = 180 if side == "back" and printer.flip == "short" else 0
    for paint, middle, area in zip(painters, middles, grid.areas(middles, BLEED), strict=True):
        # A hair more, or a viewer shows a seam between two backs.
        paint(
            pen.inside(area.buffer(0.05, join_style="mitre"))
            .at(*middle, turn=turn)
            .at(-grid.cell[0] / 2, -grid.cell[1] / 2, zoom)
        )
    if side == "front":  # on a back, a printer's drift would put the marks on the cards
        pen.outline(grid.areas(middles, 0), palette.SCRAP, HAIRLINE)
        across, down = grid.cuts()
        crop_marks(pen, across[: len(painters) + 1], down[: (len(painters) - 1) // grid.columns + 2], gap=BLEED + 0.5)
    return figure
