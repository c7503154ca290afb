"""Fonts, and fitting text to a width without a renderer."""

import unicodedata
from functools import cache, lru_cache
from typing import Literal

from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.textpath import text_to_path

Style = Literal["plain", "bold", "title"]

LEADING = 1.35
# DejaVu comes with matplotlib. These fill in the scripts that it lacks, where the system has them.
_FALLBACKS = ("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS", "WenQuanYi Zen Hei")
_LONGEST = 600  # characters; more than any space in a picture can hold
_MEASURED_AT = 100


@cache
def font(style: Style) -> FontProperties:
    installed = {entry.name for entry in fontManager.ttflist}
    own = ["DejaVu Serif", "DejaVu Sans"] if style == "title" else ["DejaVu Sans"]
    return FontProperties(
        family=own + [name for name in _FALLBACKS if name in installed],
        style="normal",
        variant="normal",
        weight="normal" if style == "plain" else "bold",
        stretch="normal",
        size=_MEASURED_AT,
    )


def printable(text: str) -> str:
    """One line, without the control characters that would make an SVG file invalid."""
    line = " ".join(text[:_LONGEST].split())
    return "".join("\ufffd" if unicodedata.category(letter) in ("Cc", "Cs", "Cn") else letter for letter in line)


@lru_cache(maxsize=4096)
def _advance(letter: str, style: Style) -> float:
    between, without = (
        text_to_path.get_text_width_height_descent(f"|{inner}|", font(style), ismath=False)[0] for inner in (letter, "")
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
