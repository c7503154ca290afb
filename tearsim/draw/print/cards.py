"""A game's cards as pages, with backs in the sheet's theme."""

import warnings
from collections.abc import Sequence
from functools import partial

import shapely
from shapely import affinity

from tearsim.draw import palette
from tearsim.draw.cards import GROUND, HEIGHT, WIDTH, card_fronts, paint_front, unit_shape
from tearsim.draw.lettering import width_of
from tearsim.draw.pen import Pen, disc, rounded_box, star
from tearsim.draw.print.card_pages import card_section
from tearsim.draw.print.pages import Section
from tearsim.draw.print.printer import Printer
from tearsim.draw.theme import Theme, paint_group, tinted
from tearsim.errors import InputWarning, quote
from tearsim.quest.cards import Card
from tearsim.quest.grammar import counted
from tearsim.quest.names import capitalised

_LARGE = 3  # times the usual size, which fills A4 or Letter
_NAME_WIDTH = 43


def cards_section(cards: Sequence[Card], theme: Theme, printer: Printer, *, large: bool) -> Section:
    fronts = []
    for card in cards:
        fronts += (parts := card_fronts(card, theme.names))
        if len(parts) > 1:
            message = f"the card {quote(card.id)} is too long for one card, and is printed on {len(parts)}"
            warnings.warn(f"{message}; keep them together", InputWarning, stacklevel=1)
    pattern = _pattern(theme)
    return card_section(
        f"the {counted(len(cards), 'card')} that can be played on this sheet",
        [partial(paint_front, front, theme) for front in fronts],
        [partial(_paint_back, front.card.type, theme, pattern) for front in fronts],
        printer,
        zoom=min(_LARGE, printer.room[0] / WIDTH, printer.room[1] / HEIGHT) if large else 1,
    )


def _pattern(theme: Theme) -> list[shapely.Geometry]:
    """The shapes of the sheet's icons as a pattern that continues from card to card."""
    shapes = [unit_shape(icon).simplify(0.012) for icon in theme.specimens()[:16]]
    columns, rows = 4, 6
    return [
        affinity.affine_transform(
            shapes[(column % columns + row % rows * (columns + 1)) % len(shapes)],
            (10, 0, 0, 10, (column + row % 2 / 2) * WIDTH / columns, row * HEIGHT / rows),
        )
        for row in range(rows + 1)
        for column in range(-(row % 2), columns + 1)
    ]


def _paint_back(card_type: str, theme: Theme, pattern: list[shapely.Geometry], pen: Pen) -> None:
    """All types share one ground and have no border, so that a printer's drift neither shows nor marks a card."""
    colour, middle = palette.CARD_COLOURS[card_type], pen.at(WIDTH / 2, HEIGHT / 2 - 3)
    if theme.save_ink:
        middle.outline(disc(0, 0, 18), colour, 0.8)
    else:
        pen.fill(GROUND, theme.border)
        pen.fill(pattern, tinted(theme.border, 0.7))
        middle.fill(star(0, 0, 22.5, tips=20, depth=0.07).buffer(1.4, quad_segs=2), palette.WHITE)
        middle.fill(star(0, 0, 22, tips=20, depth=0.07).buffer(0.7, quad_segs=2), colour)
        middle.fill(disc(0, 0, 17.5), palette.PAPER)
    icons = theme.specimens({"bonus": "treasure"}.get(card_type, card_type)) or theme.specimens()
    if len(icons) > 2:
        paint_group(middle.at(0, -8.5), icons[:1], 13, 13)
        paint_group(middle.at(0, 4.2), icons[1:3], 28, 13)
    else:
        paint_group(middle.at(0, -1.5), icons, 30, 23)
    ribbon = shapely.Polygon([(-25, 0), (25, 0), (22, 5.2), (25, 10.4), (-25, 10.4), (-22, 5.2)])
    banner = middle.at(0, 12)
    banner.fill(ribbon, palette.WHITE if theme.save_ink else colour)
    banner.outline(ribbon, colour if theme.save_ink else palette.WHITE, 0.7)
    word = capitalised(theme.names.card_type(card_type))
    banner.at(0, 5.3).block(word, 7, colour if theme.save_ink else palette.WHITE, box=(42, 9.5), style="title")
    if theme.name:
        half = min(_NAME_WIDTH, width_of(theme.name, 4, "title")) / 2 + 3
        middle.fill(rounded_box(-half, 27.3, 2 * half, 7, 3.5), palette.WHITE)
        middle.at(0, 30.8).block(theme.name, 4, theme.accent, box=(_NAME_WIDTH, 6.4), style="title")
