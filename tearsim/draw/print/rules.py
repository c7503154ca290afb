"""The rules on one page, with examples and a key in the sheet's own icons, and a cover on its back."""

import math
import re

import numpy as np
import shapely
from matplotlib.figure import Figure

from tearsim.draw import palette
from tearsim.draw.cards import in_print
from tearsim.draw.faces import paint_specimen
from tearsim.draw.lettering import width_of
from tearsim.draw.pen import Pen, disc, rounded_box
from tearsim.draw.print.pages import COLUMN, Section, new_page
from tearsim.draw.print.printer import Printer
from tearsim.draw.print.theme import Theme, paint_group, paint_scrap, rays, tinted
from tearsim.quest.cards import Deck
from tearsim.quest.icons import Icon

_TOP, _BOTTOM = -128, 128
_BANNER = 32
_GUTTER = 8
_TEXT = 3.15
_EXAMPLES = 40
_MOST_KINDS = 60
_GOOD = "#2e7d32"
_MOTTO = "Tear out just what the cards ask for"
#: What stands in square brackets is left out for a deck without bonus cards.
_RULES = {
    "Set up": (
        "Everyone gets a copy of the sheet, cut out. You also need a timer and a pen.",
        "Choose one boss card. It stays face up all game.",
        "Shuffle the monster cards and lay three face down.[ For a harder game, do the same with the bonus cards; "
        "when you play alone, leave out those that compare players.]",
    ),
    "Play three rounds": (
        "Turn over the next monster card[, and the next bonus card if you use them]. Only this round’s cards and the "
        "boss count.",
        "Everyone tears at once, for 2 minutes (up to 5 for an easy pace). Tear out pieces that show what a card "
        "asks for. You may trim a piece again, turn the paper over and hold it to the light.",
        "Score your pieces. After rounds 1 and 2, keep one piece to tear in the next round, and put the rest away. "
        "The piece that you keep scores nothing yet.*",
    ),
    "Score each piece": (
        "Its front must show exactly one quest’s icons, all whole, and not a scrap of any other icon. "
        "A “?” stands for any one icon of that category. A boss is not a monster.",
        "Take the quest’s points. Turn the piece over: add each whole treasure, and take off each curse, even a "
        "torn one. A card’s own rules go before this. A piece that ends at 0 or less completes nothing.",
        "A piece scores once, for its best quest.* Any number of pieces may complete the same quest.",
        "[A bonus card that compares players pays the best one, and all who tie. You need a scoring piece to win it.*]",
    ),
    "Win": ("The highest total wins. A tie goes to the better third round; if that ties too, share the win.",),
}
_CREDIT = (
    "* A house ruling. Tearable Quest is a game by Shintaro Ono, published by Allplay. This printout from tearsim is "
    "unofficial: its wording, its built-in art and layouts, and some card values are tearsim’s own."
)


def rules_section(theme: Theme, printer: Printer, deck: Deck | None) -> Section:
    rules = _rules_for(deck)
    figure, middle = new_page(printer)
    _banner(middle.at(-COLUMN / 2, _TOP), theme)
    pen, top = middle.at(-COLUMN / 2, 0), _TOP + _BANNER + 3.0
    width = (COLUMN - _GUTTER) / 2
    top += max(_column(pen.at(n * (width + _GUTTER), top), theme, rules[2 * n : 2 * n + 2], width) for n in (0, 1))
    if len(theme.specimens("weapon", "monster", "boss")) > 1:
        _examples(pen.at(0, top + 2), theme)
        top += _EXAMPLES + 3
    top += _heading(pen.at(0, top), theme, "The icons", COLUMN)
    _key(pen.at(0, top), theme, _BOTTOM - 8 - top)
    pen.paragraph(0, _BOTTOM - 6, _CREDIT, 2.2, palette.FADED_INK, width=COLUMN)
    return Section("the rules", (figure,), () if theme.save_ink else (_cover(theme, printer),), needs_backs=False)


def _rules_for(deck: Deck | None) -> list[tuple[str, list[str]]]:
    """Each heading with its rules. None is the built-in deck."""
    bonus = r"\1" if deck is None or any(card.type == "bonus" for card in deck.cards) else ""
    return [
        (heading, [text for rule in rules if (text := re.sub(r"\[(.*)\]", bonus, rule))])
        for heading, rules in _RULES.items()
    ]


def _banner(pen: Pen, theme: Theme) -> None:
    theme.paint_scene(pen, rounded_box(0, 0, COLUMN, _BANNER, 4))
    _name_plate(pen.at(COLUMN / 2, _BANNER / 2), theme, "How to play", size=10.5, width=100)
    for x, icons in ((20, theme.specimens("boss", "weapon")), (COLUMN - 20, theme.specimens("monster"))):
        paint_group(pen.at(x, _BANNER / 2), icons[:1], 24, 24)


def _name_plate(pen: Pen, theme: Theme, subtitle: str, *, size: float, width: float) -> None:
    """The game's name over a subtitle, on a strip of torn paper about (0, 0)."""
    name = theme.name or "A tearing game"
    half = min(width, max(width_of(name, size, "title"), width_of(subtitle, 0.4 * size, "title"))) / 2 + 0.6 * size
    paint_scrap(pen, shapely.box(-half, -1.12 * size, half, 1.12 * size), palette.WHITE, tinted(theme.accent, 0.45))
    pen.text(0, -0.26 * size, name, size, theme.accent, style="title", align="center", width=width)
    pen.text(0, 0.62 * size, subtitle, 0.4 * size, palette.FADED_INK, style="title", align="center", width=width)


def _cover(theme: Theme, printer: Printer) -> Figure:
    figure, middle = new_page(printer, "back")
    pen, height = middle.at(0, 0, turn=0 if printer.flip == "long" else 180), _BOTTOM - _TOP
    panel = rounded_box(0, 0, COLUMN, height, 6)
    theme.paint_scene(pen.at(-COLUMN / 2, _TOP), panel)
    pen.at(-COLUMN / 2, _TOP).inside(panel).fill(rays(COLUMN / 2, -_TOP - 2, height), palette.WHITE, alpha=0.4)
    pen.at(-COLUMN / 2, _TOP).outline(panel, theme.accent, 1.6)
    _name_plate(pen.at(0, _TOP + 38, turn=-2.5), theme, _MOTTO, size=19, width=COLUMN - 44)
    leaders = theme.specimens("boss")[:3] or theme.specimens("monster", "weapon")[:1]
    paint_group(pen.at(0, -10), leaders, COLUMN - 24, 84)
    for y, size, icons in ((57, 40, theme.specimens("monster")), (95, 24, theme.specimens("weapon", "treasure"))):
        paint_group(pen.at(0, y), [icon for icon in icons if icon not in leaders][:6], COLUMN - 20, size, spacing=1.2)
    pen.fill(rounded_box(-58, _BOTTOM - 11, 116, 11, 0) | rounded_box(-58, _BOTTOM - 14, 116, 11, 4), theme.accent)
    facts = "1 or more players  ·  3 rounds of 2 minutes"
    pen.text(0, _BOTTOM - 6.6, facts, 5, palette.WHITE, style="title", align="center")
    return figure


def _column(pen: Pen, theme: Theme, sections: list[tuple[str, list[str]]], width: float) -> float:
    """Returns its height."""
    top = 0.0
    for heading, rules in sections:
        top += _heading(pen.at(0, top), theme, heading, width)
        for rule in rules:
            pen.fill(disc(1, top + 2.2, 0.7), theme.accent)
            top += pen.paragraph(4, top, rule, _TEXT, width=width - 4) + 1.1
    return top


def _heading(pen: Pen, theme: Theme, text: str, width: float) -> float:
    pen.text(0, 5, text, 5.2, theme.accent, style="title")
    pen.line([(width_of(text, 5.2, "title") + 3, 5.4), (width, 5.4)], tinted(theme.accent, 0.3), 0.5)
    return 9.5


def _examples(pen: Pen, theme: Theme) -> None:
    """Four pieces that were torn for a card which asks for two icons."""
    first, *others = theme.specimens("weapon", "monster", "boss")
    second = (theme.specimens("monster") + others)[first.kind.category == "monster"]
    treasure, curse = (theme.specimens(category)[:1] for category in ("treasure", "curse"))
    asked = in_print(f"If a card asks for {first.kind.name} + {second.kind.name}")
    pen.outline(rounded_box(0, 0, COLUMN, _EXAMPLES, 3), tinted(theme.accent, 0.3), 0.5)
    pen.text(COLUMN / 2, 5, asked, 3.8, theme.accent, style="title", align="center", width=COLUMN - 10)
    pieces = [
        ([first, second], 0, True, "Just those two: it scores."),
        ([first, second], 8, False, "A torn icon spoils it."),
        ([first, second, others[-1]], 0, False, "So does one too many."),
    ]
    if behind := treasure + curse:
        pieces.append((behind, 0, True, "Back: " + ", ".join(_meaning(icon) for icon in behind)))
    step = COLUMN / len(pieces)
    for n, (icons, torn_off, good, words) in enumerate(pieces):
        here, half = pen.at((n + 0.5) * step, 20), 5.6 * len(icons) + 2.5
        shape = rounded_box(-half, -8.5, 2 * half - torn_off, 17, 5)
        colour = palette.WHITE if theme.save_ink else palette.PAPER if icons is behind else theme.ground
        edge = paint_scrap(here, shape, colour, tinted(theme.accent, 0.55))
        paint_group(here.inside(edge), icons, 11.2 * len(icons), 11)
        if icons is not behind:
            _verdict(here.at(half - torn_off - 1, -7.5), good=good)
        here.text(0, 14.5, words, 2.7, align="center", width=step - 3)


def _verdict(pen: Pen, *, good: bool) -> None:
    pen.fill(disc(0, 0, 2.9), _GOOD if good else palette.RED)
    strokes = [[(-1.1, 0.1), (-0.3, 1), (1.2, -0.9)]] if good else [[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]]
    for stroke in np.array(strokes).tolist():
        pen.line(stroke, palette.WHITE, 0.7)


def _key(pen: Pen, theme: Theme, height: float) -> None:
    icons = theme.specimens()
    shown = icons[:_MOST_KINDS]
    across = next(n for n in range(6, _MOST_KINDS + 1) if math.ceil(len(shown) / n) * COLUMN / n <= height)
    step, rows = COLUMN / across, math.ceil(len(shown) / across)
    for row, indices in enumerate(np.array_split(np.arange(len(shown)), max(rows, 1))):
        for place, n in enumerate(indices):
            cell = pen.at(COLUMN / 2 + (place - (len(indices) - 1) / 2) * step, row * step, step / 25)
            paint_specimen(cell.at(0, 7.8, 14), shown[n])
            name = in_print(shown[n].kind.name)
            if width_of(name, 2.4, "title") <= 24:
                cell.text(0, 17.8, name, 3.4, style="title", align="center", width=24)
                below = 21.6
            else:
                below = 16.3 + cell.paragraph(0, 15, name, 2.3, style="title", align="center", width=24, most=2)
            cell.text(0, below, _meaning(shown[n]), 2.7, palette.FADED_INK, align="center", width=24)
    if len(icons) > len(shown):
        pen.text(COLUMN, -7, f"{len(shown)} of {len(icons)} kinds", 3, palette.FADED_INK, align="right")


def _meaning(icon: Icon) -> str:
    sign = {"treasure": "+", "curse": "−"}.get(icon.kind.category)
    return f"{icon.kind.category} {sign}{icon.kind.value}" if sign else icon.kind.category
