"""What every picture on the table has: a heading, captions, and room for a sheet of any shape."""

from tearsim.draw.lettering import shortened
from tearsim.draw.pen import Align, Bounds, Pen
from tearsim.quest.sheet import Sheet

MARGIN = 36
HEADING = 104
CAPTION = 24
_NAME_EMS = 24


def heading(pen: Pen, title: str, subtitle: str, width: float) -> None:
    pen.text(MARGIN, 46, title, 38, pen.theme.accent, style="title", width=width - 2 * MARGIN)
    pen.text(MARGIN, 82, subtitle, 15, pen.theme.faint, width=width - 2 * MARGIN)


def caption(pen: Pen, text: str, *, align: Align = "left") -> None:
    pen.text(0, CAPTION / 2, text.upper(), 12, pen.theme.faint, style="bold", align=align)


def name_of(sheet: Sheet) -> str:
    """Short enough to leave room for what follows it."""
    return shortened(sheet.name[:1].upper() + sheet.name[1:], _NAME_EMS, 1) or "Sheet"


def size_within(bounds: Bounds, width: float, height: float) -> tuple[float, float]:
    """The largest size with the shape of `bounds` that fits."""
    left, top, right, bottom = bounds
    scale = min(width / (right - left), height / (bottom - top))
    return scale * (right - left), scale * (bottom - top)


def measures(sheet: Sheet) -> str:
    return "{:g} × {:g} mm".format(*(round(length, 1) for length in sheet.size))
