"""What is known of the printer: its paper, how it turns a page over, and how far its backs drift."""

import locale
import math
import os
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Self

from tearsim.errors import InputError, quote, suggest
from tearsim.paper.units import Point
from tearsim.quest.icons import fold
from tearsim.quest.settings import as_amount

PAGES = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
#: From Unicode's CLDR, whose paper sizes Babel leaves out.
_LETTER_COUNTRIES = {"BZ", "CA", "CL", "CO", "CR", "GT", "MX", "NI", "PA", "PH", "PR", "SV", "US", "VE"}
FLIPS = ("long", "short")
MARGIN = 5.0
MOST_OFFSET = 20
MOST_MARGIN = 50
MOST_BLEED = 10
_ROUNDING = 1e-6
_SAME_SIZE = 0.5  # mm
_MOST_IN_LINE = 10


@dataclass(frozen=True)
class Printer:
    """Pages are always upright: drivers disagree on which way a landscape page turns over."""

    page: str
    flip: str
    #: Millimetres right and down by which every back page is moved, as that page is seen in the PDF.
    offset: Point
    #: The border that the printer can't reach.
    margin: float
    #: Given for a print shop, which takes each face on a page of its own, this much larger all round.
    bleed: float | None = None

    @classmethod
    def checked(cls, page: object, flip: object, offset: object, margin: object, bleed: object = None) -> Self:
        return cls(
            _choice("page", default_page() if page is None else page, PAGES),
            _choice("flip", flip, FLIPS),
            _offset(offset),
            as_amount("margin", margin, most=MOST_MARGIN),
            None if bleed is None else as_amount("bleed", bleed, most=MOST_BLEED),
        )

    @property
    def size(self) -> Point:
        return PAGES[self.page]

    @property
    def room(self) -> Point:
        """The width and height that it can print on both sides."""
        return self._room(self.size, self.margin)

    @property
    def paper_name(self) -> str:
        return self.page.title()

    def behind(self, x: float, y: float) -> Point:
        """The spot on a page's other side. Both are measured from the middle of the page."""
        return (-x, y) if self.flip == "long" else (x, -y)

    def is_paper(self, size: Point) -> bool:
        """Whether a sheet is the very size of the paper, either way up. It is then printed whole, and not cut."""
        return paper_named(size) == self.page

    def fit(self, size: Point, *, fill: bool = False) -> tuple[int, int, int]:
        """The degrees by which a sheet is turned, 0 or 90, and the columns and rows of copies: one, or all that fit."""
        if self.is_paper(size):
            return 90 * (size[0] > size[1]), 1, 1
        turn = self._turn_for(size)
        if not fill:
            return turn, 1, 1
        across, down = (length + _ROUNDING for length in self.room)
        ways = [
            (turn, min(int(across / width), _MOST_IN_LINE), min(int(down / height), _MOST_IN_LINE))
            for turn, (width, height) in ((0, size), (90, size[::-1]))
        ]
        return max(ways, key=lambda way: way[1] * way[2])

    def _turn_for(self, size: Point) -> int:
        turn = self._turn(size, self.size, self.margin)
        if turn is None:
            across, down = self.room
            offset = " and this back offset" if any(self.offset) else ""
            raise InputError(
                f"at {size[0]:g} × {size[1]:g} mm the sheet does not fit on {self.paper_name}, which holds "
                f"{across:g} × {down:g} mm with a margin of {self.margin:g} mm{offset}. "
                f"A sheet is never shrunk; {self._remedy(size)}"
            )
        return turn

    def _remedy(self, size: Point) -> str:
        for name, page in PAGES.items():
            if self._turn(size, page, self.margin) is not None or paper_named(size) == name:
                return f"it fits with --page {name}"
        if self._turn(size, self.size, 0) is not None:
            room = self._room(self.size, 0)
            spare = max(min(room[0] - width, room[1] - height) for width, height in (size, size[::-1]))
            margin = math.floor((spare + _ROUNDING) / 2 * 10) / 10
            return f"it fits with --margin {margin:g}, if your printer can reach that far"
        return "make it smaller, or convert it to SVG for a larger printer"

    def _room(self, page: Point, margin: float) -> Point:
        across, down = (length - 2 * (margin + abs(shift)) for length, shift in zip(page, self.offset, strict=True))
        return across, down

    def _turn(self, size: Point, page: Point, margin: float) -> int | None:
        across, down = self._room(page, margin)
        for turn, (width, height) in ((0, size), (90, size[::-1])):
            if width <= across + _ROUNDING and height <= down + _ROUNDING:
                return turn
        return None


def default_page(tag: str | None = None) -> str:
    """The usual paper for a locale such as `en-US` or `es_MX.UTF-8`, or else for this computer's."""
    parts = re.split("[-_.@,;]", (tag or _system_locale()).partition(",")[0].upper())
    return "letter" if _LETTER_COUNTRIES.intersection(parts[1:3]) else "a4"


def _system_locale() -> str:
    given = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_PAPER", "LANG"))), "")
    if sys.platform == "win32" and not given:
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultLCID(), "")
    return given


def paper_named(size: Point) -> str | None:
    """The paper that is this very size, either way up."""
    return next((name for name, page in PAGES.items() if math.dist(sorted(size), page) < _SAME_SIZE), None)


def _choice(name: str, value: object, known: Iterable[str]) -> str:
    if not isinstance(value, str) or fold(value) not in known:
        raise InputError(f"unknown {name} {quote(value)}; {suggest(str(value), known)}")
    return fold(value)


def _offset(value: object) -> Point:
    shifts = list(value) if isinstance(value, Iterable) else []
    numbers = all(isinstance(shift, Real) and not isinstance(shift, bool) for shift in shifts)
    if len(shifts) != 2 or not numbers or not all(abs(shift) <= MOST_OFFSET for shift in shifts):
        raise InputError(
            f"the back offset must be two numbers, right and down, within ±{MOST_OFFSET} mm, not {quote(value)}"
        )
    return float(shifts[0]), float(shifts[1])
