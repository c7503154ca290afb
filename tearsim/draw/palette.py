"""The colours that all pictures share. Neighbours differ in lightness too, so that greyscale loses nothing."""

from matplotlib.colors import to_rgb

TABLE = "#1f3a40"
PANEL = "#2a4b52"
SHADOW = "#122428"
PAPER = "#fdf6e3"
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


def legible_on(colour: str) -> str:
    red, green, blue = to_rgb(colour)
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 0.5 else WHITE
