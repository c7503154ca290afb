"""What every picture on the table has: a heading, captions, and room for a sheet of any shape."""

from tearsim.draw.lettering import shortened
from tearsim.draw.pen import Align, Bounds, Pen
from tearsim.language import _, format_number, ngettext, pgettext
from tearsim.paper.units import Side
from tearsim.quest import names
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
    return shortened(names.capitalised(names.title(sheet.name)), _NAME_EMS, 1) or _("Sheet")


def side_name(side: Side) -> str:
    return pgettext("of the sheet", "front") if side == "front" else pgettext("of the sheet", "back")


def pieces_text(count: int) -> str:
    return ngettext("{count} piece", "{count} pieces", count)


def tears_text(count: int) -> str:
    return ngettext("{count} tear", "{count} tears", count)


def round_text(number: int) -> str:
    return _("Round {number}", number=number)


def size_within(bounds: Bounds, width: float, height: float) -> tuple[float, float]:
    """The largest size with the shape of `bounds` that fits."""
    left, top, right, bottom = bounds
    scale = min(width / (right - left), height / (bottom - top))
    return scale * (right - left), scale * (bottom - top)


def measures(sheet: Sheet) -> str:
    return "{} × {} mm".format(*(format_number(round(length, 1)) for length in sheet.size))
