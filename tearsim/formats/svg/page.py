"""How large a file's page is, in millimetres."""

import re
from dataclasses import dataclass
from numbers import Real

import numpy as np

from tearsim.errors import InputError, LimitError, quote
from tearsim.formats.svg.document import Document
from tearsim.formats.svg.measures import MM_PER, Matrix, fitted, measure, scale, view_box
from tearsim.formats.svg.scene import naming
from tearsim.paper.limits import COORDINATE
from tearsim.paper.units import Point, Points

_ASK = "give the page's true width with --width MM (in Python, width=)"


@dataclass(frozen=True)
class Page:
    size: Point
    #: From the file's own units to millimetres from the page's top left corner.
    matrix: Matrix
    viewport: Point


def read_page(document: Document, width: float | None) -> Page:
    if width is not None and (isinstance(width, bool) or not isinstance(width, Real) or not 0 < width <= COORDINATE):
        raise InputError(f"width must be a number of millimetres above 0 and up to {COORDINATE:,}, got {quote(width)}")
    dpi, editor = _resolution(document)
    px = 25.4 / dpi
    with naming(document.root):
        box = view_box(document.root)
        (across, unit), (down, _) = (_stated(document.root.get(name), px) for name in ("width", "height"))
    if box and not (across or down):
        if width is None and dpi != 72:  # Illustrator's "responsive" files have no size, but its units are points
            raise InputError(f"the file does not say how large its page is; {_ASK}")
        across, down = box[1][0] * px, box[1][1] * px
    elif box:
        across, down = across or down * box[1][0] / box[1][1], down or across * box[1][1] / box[1][0]
    elif not (across and down):
        raise InputError('the page has no size; give <svg> one, such as width="148mm" height="210mm" and a viewBox')
    factor = 1 if width is None else width / across
    size = across * factor, down * factor
    read_as = f"the page was read as {size[0]:.5g} × {size[1]:.5g} mm"
    if width is not None:
        document.note(f"{read_as}, from the width given")
    elif unit not in MM_PER or not box:
        document.note(f"{read_as}, at {dpi} px to the inch{editor}; if that is wrong, {_ASK}")
    with naming(document.root):
        on_page(np.array([size]))
    if box:
        return Page(size, fitted(document.root, size), box[1])
    return Page(size, scale(px * factor, px * factor), (across / px, down / px))


def _stated(text: str, px: float) -> tuple[float, str]:
    """In millimetres, with the unit that it was given in. 0 if it says nothing."""
    if text.strip().lower() in ("", "auto"):
        return 0, ""
    value, unit = measure(text)
    if value < 1e-6:
        raise InputError(f"the page's size must be above 0, got {quote(text)}")
    return value * (px if unit in ("", "px") else MM_PER.get(unit, 0)), unit


def _resolution(document: Document) -> tuple[int, str]:
    if version := re.match(r"(\d{1,3})\.(\d{1,3})", document.root.get("inkscape:version")):
        return (90, ", as Inkscape before 0.92 counts") if (int(version[1]), int(version[2])) < (0, 92) else (96, "")
    # "Export As" may leave out Illustrator's comment, but names the top layer in a way of its own.
    if re.search(r"Adobe ?Illustrator", document.head, re.I) or document.root.get("data-name"):
        return 72, ", as Illustrator counts"
    return 96, ""


def on_page(points: Points, reach: float = 0) -> Points:
    if not np.abs(points).max(initial=0) + reach <= COORDINATE:
        raise LimitError(f"a coordinate is over the limit of ±{COORDINATE:,} mm")
    return points
