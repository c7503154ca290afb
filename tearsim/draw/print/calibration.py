"""The page that measures how far a printer's backs are off."""

import numpy as np
from matplotlib.figure import Figure

from tearsim.draw import palette
from tearsim.draw.pen import Pen, disc, star
from tearsim.draw.print.pages import COLUMN, Section, new_page, ruler
from tearsim.draw.print.printer import FLIPS, Printer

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
    pen.text(0, -122, "Calibration", 8, style="title", align="center")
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
