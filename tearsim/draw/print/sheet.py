"""The sheet's two pages, lined up back to back, with one copy on them or as many as fit."""

import math
import warnings
from dataclasses import dataclass

import shapely
from matplotlib.figure import Figure
from shapely import affinity

from tearsim.draw import palette
from tearsim.draw.backgrounds import paint_background
from tearsim.draw.faces import paint_icons, seen_from
from tearsim.draw.frame import measures, name_of, side_name
from tearsim.draw.pen import Pen
from tearsim.draw.print.pages import COLUMN, HAIRLINE, RULER, RULER_DEPTH, Grid, Section, crop_marks, new_page, ruler
from tearsim.draw.print.printer import Printer
from tearsim.draw.scenery import BLEED
from tearsim.draw.theme import Theme
from tearsim.errors import InputWarning, within_limit
from tearsim.language import _
from tearsim.paper.units import Side
from tearsim.quest.grammar import counted
from tearsim.quest.icons import areas_only
from tearsim.quest.sheet import Sheet

_BLEEDS = {"front": 1.2, "back": BLEED}
#: From the sheet to its crop marks. The back's is more than printers drift, so that no mark lands on the sheet.
_MARK_GAPS = {"front": 1.5, "back": 5}
_RULER_GAP = 9.5
_LABEL_GAP = 15
_LINE = 3.8
_LARGEST_PAGE = 5080


@dataclass(frozen=True)
class _Placing:
    grid: Grid
    #: Degrees by which each copy is turned to fit.
    turn: int


def sheet_section(theme: Theme, printer: Printer, copies: int, *, fill: bool) -> Section:
    sheet = theme.sheet
    if printer.bleed is not None:
        within_limit(math.ceil(max(sheet.size) + 2 * printer.bleed), _LARGEST_PAGE, "mm along a PDF page")
        return Section(
            "the sheet", (_shop_page(theme, printer, "front"),), (_shop_page(theme, printer, "back"),), copies
        )
    turn, columns, rows = printer.fit(sheet.size, fill=fill)
    placing = _Placing(Grid(columns, rows, sheet.size[::-1] if turn else sheet.size), turn)
    leaves = math.ceil(copies / (columns * rows))
    name = "the sheet"
    if (total := leaves * columns * rows) > 1:
        name += f", {counted(total, 'copy')}" + f", {columns * rows} to a page" * (total > leaves)
    if printer.is_paper(sheet.size):
        _note_unreached(sheet, printer)
    elif fill and total == leaves:
        message = f"only one sheet of {measures(sheet)} fits on a page; generate one with --size half-page for two"
        warnings.warn(message, InputWarning, stacklevel=1)
    return Section(name, (_page(theme, printer, placing, "front"),), (_page(theme, printer, placing, "back"),), leaves)


def _note_unreached(sheet: Sheet, printer: Printer) -> None:
    reach = sheet.paper.shape.envelope.buffer(-printer.margin)
    if cut := int((~shapely.covers(reach, sheet.silhouettes)).sum()):
        message = (
            f"the sheet is as large as the paper, and the printer's margin of {printer.margin:g} mm cuts "
            f"{counted(cut, 'icon')}; print without borders, or generate a sheet with --size page"
        )
        warnings.warn(message, InputWarning, stacklevel=1)


def _shop_page(theme: Theme, printer: Printer, side: Side) -> Figure:
    """The page is trimmed to the sheet's bounding box. A shaped sheet has its outline to cut along."""
    sheet = theme.sheet
    figure, middle = new_page(printer, side, sheet.size)
    left, top, right, bottom = sheet.paper.shape.bounds
    pen = middle.at(-(left + right) / 2, -(top + bottom) / 2)
    # A millimetre more, so that the page's own edge ends the colour.
    paint_background(pen, sheet, side, save_ink=theme.save_ink, title=theme.title, bleed=(printer.bleed or 0) + 1)
    paint_icons(pen, sheet, side)
    if side == "front" and not sheet.paper.shape.equals(sheet.paper.shape.envelope):
        pen.outline(sheet.paper.shape, palette.FADED_INK, 1.5 * HAIRLINE)
    return figure


def _page(theme: Theme, printer: Printer, placing: _Placing, side: Side) -> Figure:
    figure, pen = new_page(printer, side)
    sheet, grid, turn = theme.sheet, placing.grid, placing.turn
    if side == "back":
        # Back icons are given as seen after a turn about the sheet's upright axis; the printer turns about its own.
        turn = (0 if printer.flip == "long" else 180) - turn
    paper = seen_from(side, sheet, sheet.paper.shape)
    left, top, right, bottom = paper.bounds
    x, y = (left + right) / 2, (top + bottom) / 2
    with_bleed = affinity.rotate(affinity.translate(paper, -x, -y), turn, (0, 0)).buffer(
        _BLEEDS[side], join_style="mitre"
    )
    middles = grid.middles()  # the grid is symmetric, so a cell lies behind each cell however the page is turned
    faces = [pen.at(*middle, turn=turn).at(-x, -y) for middle in middles]
    for middle, area in zip(middles, grid.areas(middles, _BLEEDS[side]), strict=True):
        under = pen.inside(areas_only(area & affinity.translate(with_bleed, *middle))).at(*middle, turn=turn).at(-x, -y)
        paint_background(under, sheet, side, save_ink=theme.save_ink, title=theme.title, bleed=_BLEEDS[side])
    for face in faces:
        paint_icons(face, sheet, side)
        if side == "front":
            # The whole outline is drawn because the first cut takes two of the corner marks away with it.
            face.outline(paper, palette.FADED_INK, 1.5 * HAIRLINE)
    if printer.is_paper(sheet.size):  # no room for marks
        return figure
    crop_marks(pen, *grid.cuts(), gap=_MARK_GAPS[side])
    half_x, half_y = grid.half
    beside, below = printer.size[0] / 2 - half_x - printer.margin, printer.size[1] / 2 - half_y - printer.margin
    if below >= 2 * _MARK_GAPS["back"]:
        label, above = f"{name_of(sheet)} · {side_name(side)} · {measures(sheet)}", -half_y - min(_LABEL_GAP, below - 2)
        x = grid.middles()[grid.columns // 2][0]  # between two crop marks
        pen.at(x, above).block(label, 2.8, palette.FADED_INK, box=(_between(grid.cell[0] / 2), _LINE))
    if side == "front":
        _rulers(pen, sheet, grid.half, (beside, below))
        _advice(pen.at(0, half_y), printer, below)
    return figure


def _between(half_x: float) -> float:
    """The width for a label between the crop marks, or past them if the sheet is too narrow for that."""
    return 2 * half_x - 4 if half_x > 40 else COLUMN


def _rulers(pen: Pen, sheet: Sheet, half: tuple[float, float], room: tuple[float, float]) -> None:
    """One each way where there is room, because a printer can stretch one direction only."""
    gaps = [min(_RULER_GAP, space - RULER_DEPTH) for space in room]
    if gaps[0] >= 1 and (half[1] > RULER / 2 or gaps[1] < 1):  # beside a low sheet, the two would cross
        ruler(pen.at(half[0] + gaps[0], 0, turn=-90))
    if gaps[1] >= 1:
        ruler(pen.at(0, half[1] + gaps[1]))
    if max(gaps) < 1:
        message = f"the sheet leaves no room for a ruler; check the scale on the sheet itself, {measures(sheet)}"
        warnings.warn(message, InputWarning, stacklevel=1)


def _advice(pen: Pen, printer: Printer, room: float) -> None:
    if printer.flip == "long":
        sides = _(
            "Print on {paper} at 100% (actual size), on both sides, flipping on the long edge.",
            paper=printer.paper_name,
        )
        again = _(
            "One-sided printer: feed this page in again with the same end first, and print the back on its blank side."
        )
    else:
        sides = _(
            "Print on {paper} at 100% (actual size), on both sides, flipping on the short edge.",
            paper=printer.paper_name,
        )
        again = _(
            "One-sided printer: feed this page in again with the other end first, and print the back on its blank side."
        )
    lines = [" ".join([sides, _("Check the ruler, then cut on the grey line.")]), again]
    if any(printer.offset):
        lines.append(
            _("Back offset: {right} mm right, {down} mm down.", right=printer.offset[0], down=printer.offset[1])
        )
    for n, line in enumerate(lines):
        y = _RULER_GAP + RULER_DEPTH + (n + 1) * _LINE
        if y + _LINE / 2 <= room:
            pen.at(0, y).block(line, 2.4, palette.FADED_INK, box=(COLUMN, _LINE))
