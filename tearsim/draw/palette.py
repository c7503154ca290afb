"""The colours that all pictures share. Neighbours differ in lightness too, so that greyscale loses nothing."""

from dataclasses import dataclass, replace

TABLE = "#1f3a40"
PANEL = "#2a4b52"
SHADOW = "#122428"
PAPER = "#fdf6e3"
#: The faces of a bare sheet: dark enough for the white of a torn edge to show.
SHEET = {"front": "#f6ecd2", "back": "#e6e0d4"}
SCRAP = "#c9c8b8"
WHITE = "#ffffff"
BLACK = "#000000"
CUT = "#8c8c8c"
INK = "#2b1d33"
FADED_INK = "#6b6070"
CHALK = "#fdf6e3"
FADED_CHALK = "#a9c0bd"
GOLD = "#ffc83d"
RED = "#c62828"
BLUE = "#a8d8f0"
CARD_COLOURS = {"boss": "#a3312f", "monster": "#38703f", "bonus": "#3b5b9a"}


@dataclass(frozen=True)
class Backdrop:
    """A picture's background, and the colours of what is written straight on it."""

    table: str
    panel: str
    text: str
    faint: str
    accent: str
    shadow: str
    #: What shows through a slit.
    gap: str


DARK = Backdrop(TABLE, PANEL, CHALK, FADED_CHALK, GOLD, BLACK, SHADOW)
LIGHT = Backdrop("#f3f5f6", "#dde4e7", INK, "#56606a", "#a3312f", "#2c2418", "#6f675c")
THEMES = {"dark": DARK, "light": LIGHT, "none": replace(LIGHT, table="#ffffff00")}


def legible_on(colour: str) -> str:
    """Ink or white, whichever reads better on a `#rrggbb` colour."""
    red, green, blue = bytes.fromhex(colour[1:7])
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 127.5 else WHITE
