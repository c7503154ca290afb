"""The sheet's two pages, lined up back to back, and the page that measures a printer's alignment."""

import warnings

import numpy as np
from matplotlib.figure import Figure

from tearsim.draw import palette
from tearsim.draw.faces import paint_icons
from tearsim.draw.frame import measures, name_of
from tearsim.draw.pen import Pen, disc, star
from tearsim.draw.print.pages import COLUMN, HAIRLINE, RULER, RULER_DEPTH, Section, crop_marks, new_page, ruler, title
from tearsim.draw.print.printer import FLIPS, Printer
from tearsim.errors import InputWarning
from tearsim.paper.units import Side
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import counted

_FRONT_GAP = 1.5
_BACK_GAP = 5  # more than printers drift, so that no mark lands on the sheet
_RULER_GAP = 9.5
_LABEL_GAP = 15
_LINE = 3.8


def sheet_section(sheet: Sheet, printer: Printer, copies: int) -> Section:
    turn = printer.turn_for(sheet.size)
    name = "the sheet" + (f", {counted(copies, 'copy')}" if copies > 1 else "")
    return Section(name, (_page(sheet, printer, turn, "front"),), (_page(sheet, printer, turn, "back"),), copies)


def _page(sheet: Sheet, printer: Printer, turn: int, side: Side) -> Figure:
    figure, pen = new_page(printer, side)
    left, top, right, bottom = sheet.paper.shape.bounds
    half_x, half_y = (length / 2 for length in (sheet.size[::-1] if turn else sheet.size))
    if side == "back":
        # Back icons are given as seen after a turn about the sheet's upright axis; the printer turns about its own.
        turn = (0 if printer.flip == "long" else 180) - turn
    face = pen.at(0, 0, turn=turn).at(-(left + right) / 2, -(top + bottom) / 2)
    paint_icons(face, sheet, side)
    crop_marks(pen, (-half_x, half_x), (-half_y, half_y), gap=_FRONT_GAP if side == "front" else _BACK_GAP)
    beside, below = printer.size[0] / 2 - half_x - printer.margin, printer.size[1] / 2 - half_y - printer.margin
    if below >= 2 * _BACK_GAP:
        label = f"{name_of(sheet)} · {side} · {measures(sheet)}"
        pen.text(
            0, -half_y - min(_LABEL_GAP, below - 3), label, 3.2, style="bold", align="center", width=_between(half_x)
        )
    if side == "front":
        # The whole outline is drawn because the first cut takes two of the corner marks away with it.
        face.outline(sheet.paper.shape, palette.CUT, HAIRLINE)
        _rulers(pen, sheet, (half_x, half_y), (beside, below))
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
    end = "same" if printer.flip == "long" else "other"
    lines = [
        f"Print on {printer.paper_name} at 100% (actual size), on both sides, flipping on the {printer.flip} edge. "
        "Check the ruler, then cut on the grey line.",
        f"One-sided printer: feed this page in again with the {end} end first, and print the back on its blank side.",
    ]
    if any(printer.offset):
        lines.append("Back offset: {:g} mm right, {:g} mm down.".format(*printer.offset))
    for n, line in enumerate(lines):
        y = _RULER_GAP + RULER_DEPTH + (n + 1) * _LINE
        if y + _LINE / 2 <= room:
            pen.text(0, y, line, 2.4, palette.FADED_INK, align="center", width=COLUMN)


# Where things are on the back, from the middle of the page. The front is drawn behind them.
STAR = (-55.0, 5.0)
RIGHT_GAUGE = (10.0, 12.0)
DOWN_GAUGE = (0.0, 105.0)
READINGS = np.arange(-5, 5.1, 0.5)
RIGHT_STEP, DOWN_STEP = 6.5, 8.4
_STROKE = 0.35


def calibration_section(printer: Printer) -> Section:
    return Section("the calibration page", (_front(printer),), (_back(printer),))


def _front(printer: Printer) -> Figure:
    figure, pen = new_page(printer)
    x, y = RIGHT_GAUGE
    reach = RIGHT_STEP * len(READINGS) / 2
    pen.line([printer.behind(x, y - reach), printer.behind(x, y + reach)], palette.BLACK, _STROKE)
    x, y = DOWN_GAUGE
    reach = DOWN_STEP * len(READINGS) / 2
    pen.line([printer.behind(x - reach, y), printer.behind(x + reach, y)], palette.BLACK, _STROKE)
    pen.fill(star(*printer.behind(*STAR), 8, tips=5, depth=0.55), palette.BLACK)
    label = pen.at(*printer.behind(STAR[0], STAR[1] + 40))
    label.text(0, 0, "Calibration: front", 4.5, style="title", align="center")
    label.text(0, 7, "Read it from the other side.", 3.2, align="center")
    return figure


def _back(printer: Printer) -> Figure:
    figure, pen = new_page(printer, "back")
    title(pen, -126, "Calibration")
    top = -113.0
    for number, step in enumerate(_steps(printer), 1):
        pen.text(-COLUMN / 2, top + 2.2, f"{number}.", 3.2, style="bold")
        top += pen.paragraph(6 - COLUMN / 2, top, step, 3.2, width=COLUMN - 6) + 1.5
    ruler(pen.at(0, top + 3))
    pen.outline(disc(*STAR, 15), palette.BLACK, _STROKE, dashes=(4, 5))
    pen.text(STAR[0], STAR[1] - 20, "The star belongs here", 3.2, style="bold", align="center")
    _gauges(pen.at(*RIGHT_GAUGE), pen.at(*DOWN_GAUGE), printer)
    return figure


def _steps(printer: Printer) -> list[str]:
    (other,) = set(FLIPS) - {printer.flip}
    return [
        "Measure the ruler. If it is not 10 cm long, print again at 100% (actual size).",
        "Hold this side towards you, against a light. If the star on the front is not inside the ring, "
        f"print again with --flip {other}.",
        "In each gauge, find the dash that lies on the line from the front, and read its number.",
        "Give the two numbers whenever you print on this printer: --back-offset RIGHT DOWN.",
    ]


def _gauges(right: Pen, down: Pen, printer: Printer) -> None:
    """Each dash is off the line by its own reading, so the one that drift brings onto the line undoes that drift."""
    for n, reading in enumerate(READINGS):
        place = n - len(READINGS) // 2
        y, x = place * RIGHT_STEP, place * DOWN_STEP
        right.line([(reading, y - 2.2), (reading, y + 2.2)], palette.BLACK, _STROKE)
        right.text(22, y, f"{round(reading + printer.offset[0], 2):g}", 3, align="right")
        down.line([(x - 3, reading), (x + 3, reading)], palette.BLACK, _STROKE)
        down.text(x, 13, f"{round(reading + printer.offset[1], 2):g}", 3, align="center", width=DOWN_STEP - 1)
    right.text(28, 0, "RIGHT", 4, style="bold")
    down.text(-DOWN_STEP * len(READINGS) / 2, -14, "DOWN", 4, style="bold")
