"""Fonts, and fitting text to a width without a renderer."""

import re
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from typing import Literal

from matplotlib.font_manager import FontEntry, FontProperties, fontManager, get_font
from matplotlib.textpath import text_to_path

Style = Literal["plain", "bold", "title"]

LEADING = 1.35
_LONGEST = 600  # characters; more than any space in a picture can hold
_DIRECTIONS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_MEASURED_AT = 100
_OWN = "DejaVu Sans"  # it comes with matplotlib, so most pictures are the same on every machine


def font(style: Style, text: str) -> FontProperties:
    """Our own font, and then any installed ones that the text needs."""
    families = ["DejaVu Serif", _OWN] if style == "title" else [_OWN]
    return FontProperties(
        family=list(dict.fromkeys(families + sorted(map(_family_with, set(text))))),
        style="normal",
        variant="normal",
        weight="normal" if style == "plain" else "bold",
        stretch="normal",
        size=_MEASURED_AT,
    )


@lru_cache(maxsize=4096)
def _family_with(letter: str) -> str:
    for entry in _installed():
        with suppress(OSError, RuntimeError):  # a font that is gone or damaged
            if get_font(entry.fname).get_char_index(ord(letter)):
                return entry.name
    return _OWN


@cache
def _installed() -> list[FontEntry]:
    """One upright face of each family, ours first and then the sans-serif ones."""
    faces = sorted(fontManager.ttflist, key=lambda entry: (entry.style == "normal", entry.weight == 400, entry.fname))
    families = {entry.name: entry for entry in faces if "lastresort" not in entry.name.casefold().replace(" ", "")}
    return [families[name] for name in sorted(families, key=lambda name: (name != _OWN, "Sans" not in name, name))]


def printable(text: str) -> str:
    """One line, without the control characters that would make an SVG file invalid or reverse our own words."""
    line = " ".join(_DIRECTIONS.sub("", text[:_LONGEST]).split())
    return "".join("\ufffd" if unicodedata.category(letter) in ("Cc", "Cs", "Cn") else letter for letter in line)


@lru_cache(maxsize=4096)
def _advance(letter: str, style: Style) -> float:
    between, without = (
        text_to_path.get_text_width_height_descent(f"|{inner}|", font(style, letter), ismath=False)[0]
        for inner in (letter, "")
    )
    return float(between - without) / _MEASURED_AT


def width_of(text: str, size: float, style: Style = "plain") -> float:
    return size * sum(_advance(letter, style) for letter in printable(text))


def shortened(text: str, width: float, size: float, style: Style = "plain") -> str:
    """The text, cut with an ellipsis if it is wider than `width`."""
    text = printable(text)
    if width_of(text, size, style) <= width:
        return text
    return text[: _fitting(text, width - width_of("…", size, style), size, style)].rstrip() + "…"


def wrapped(text: str, width: float, size: float, style: Style = "plain", *, most: int = 99) -> list[str]:
    """At most `most` lines, broken at spaces where there are any."""
    lines: list[str] = []
    rest = printable(text)
    while len(lines) < most - 1 and (fits := _fitting(rest, width, size, style)) < len(rest):
        space = rest.rfind(" ", 0, fits + 1)
        end = space if space > 0 else max(fits, 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return [*lines, shortened(rest, width, size, style)]


def _fitting(text: str, width: float, size: float, style: Style) -> int:
    for count, letter in enumerate(text):
        width -= size * _advance(letter, style)
        if width < 0:
            return count
    return len(text)
