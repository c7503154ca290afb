"""A deck's cards and the rules, as print-ready pages. Lengths are millimetres."""

import math
import zlib
from functools import partial

import shapely
from shapely import affinity

from tearsim.addons.pentaquest.cards import Card, Cards, Power
from tearsim.addons.pentaquest.chances import odds
from tearsim.draw.lettering import width_of
from tearsim.draw.palette import FADED_INK, GOLD, INK, WHITE
from tearsim.draw.pen import Pen, disc, rounded_box, star
from tearsim.draw.print.card_pages import BLEED, CARD_SIZE, card_section
from tearsim.draw.print.pages import COLUMN, Section, new_page
from tearsim.draw.print.printer import Printer
from tearsim.draw.theme import rays, tinted

_WIDTH, _HEIGHT = CARD_SIZE
_WHOLE = shapely.box(-BLEED, -BLEED, _WIDTH + BLEED, _HEIGHT + BLEED)
_BACK = "#33305f"
#: Each power's colour, sign and words.
_POWERS = {
    Power.PLUS: ("#38703f", "+1", "Add 1 to a die"),
    Power.MINUS: ("#a3312f", "−1", "Take 1 from a die"),
    Power.EITHER: ("#6c4396", "±1", "Add 1 or take 1"),
    Power.REROLL: ("#2f6399", "↻", "Reroll any dice"),
    Power.FLIP: ("#a85d14", "⇅", "Turn a die over"),
}
_LETTER_COLOURS = ("#ffd97a", "#a8d8f0", "#f6b3b0", "#b9e2b1", "#d9c4f0")
_DIAGONAL, _CORNERS = [(-1, 1), (1, -1)], [(-1, -1), (-1, 1), (1, -1), (1, 1)]
_PIPS = {
    "1": [(0, 0)],
    "2": _DIAGONAL,
    "3": [*_DIAGONAL, (0, 0)],
    "4": _CORNERS,
    "5": [*_CORNERS, (0, 0)],
    "6": [*_CORNERS, (-1, 0), (1, 0)],
}
#: A card gets a star, and one more for each of these that its chance in a turn is below.
_STAR_CHANCES = (0.7, 0.45, 0.25, 0.1)
_RULES = {
    "Set-up": "You need five dice. Shuffle the cards into a deck. The first seat starts.",
    "Your turn": "Fill the quest zone to five face-up cards, and roll the dice. You may reroll any of them once for "
    "free. Then you may spend cards from your army: use each one's power, and discard it. Spending gives up an "
    "unused free reroll. A die stays within 1 to 6.",
    "Claiming": "When the dice meet a face-up card, you may take it into your army. That ends your turn. Each symbol "
    "needs a die of its own, and spare dice don't matter. Pips need that face. Like letters need like faces, and "
    "different letters need different faces. A letter may match pips. More stars mean a harder card.",
    "Alone": "A turn with no claim loses. Claim every card to win, and score the cards left in your army. "
    "Above 20 is good, and 30 is great.",
    "With two to eight": "If you claim nothing, discard an army card of your choice. When every card is claimed, "
    "the largest army wins. Ties are shared.",
}
_CREDIT = "Pentaquest is by Lucio Gozzi. This version is unofficial: its cards, notation and wording are tearsim's."


def sections(deck: Cards, printer: Printer, *, rules: bool, save_ink: bool) -> list[Section]:
    fronts = [partial(_paint_front, card=card, save_ink=save_ink) for card in deck]
    cards = card_section("the cards", fronts, [partial(_paint_back, save_ink=save_ink)] * len(deck), printer)
    return [cards, _rules_section(printer)] if rules else [cards]


def _paint_front(pen: Pen, card: Card, save_ink: bool) -> None:
    colour, middle = _POWERS[card.power][0], _WIDTH / 2
    frame = rounded_box(3, 3, _WIDTH - 6, _HEIGHT - 6, 3)
    if save_ink:
        pen.outline(frame, colour, 0.5)
    else:
        pen.fill(_WHOLE, colour)
        pen.fill(frame, tinted(colour, 0.1))
        pen.fill(rays(middle, 30, _HEIGHT) & frame, tinted(colour, 0.18))
    size = 5.4 if width_of(card.name, 5.4, "title") <= 52 else 3.6
    pen.paragraph(middle, 5.5, card.name, size, INK, width=52, style="title", align="center", most=2)
    _paint_shield(pen.at(middle, 30), card.name, colour)
    chance = odds(card).probability
    stars = 1 + sum(chance < limit for limit in _STAR_CHANCES)
    for n in range(stars):
        pen.fill(star(middle + 4.6 * (n - (stars - 1) / 2), 47.5, 2.1, tips=5, depth=0.52), colour)
    letters = list(dict.fromkeys(filter(str.isalpha, card.requirement)))
    for n, symbol in enumerate(card.requirement):
        fill = _LETTER_COLOURS[letters.index(symbol)] if symbol in letters else WHITE
        _paint_die(pen.at(middle + 10.7 * (n - (len(card.requirement) - 1) / 2), 57.5, 9.6), symbol, fill)
    strip = rounded_box(5.5, 67, _WIDTH - 11, 11.5, 2.5)
    pen.fill(strip, WHITE)
    pen.outline(strip, colour, 0.35)
    _paint_power(pen.at(12, 72.75), card.power)


def _paint_shield(pen: Pen, name: str, colour: str) -> None:
    """A coat of arms that the name decides, with its initial."""
    shield = (disc(-6, -1, 17) & disc(6, -1, 17) & shapely.box(-11, -1, 11, 20)) | shapely.box(-11, -12, 11, -1)
    shield = affinity.scale(shield, 1, 0.92, origin=(0, 0))
    bar = shapely.box(-30, -3.2, 30, 3.2)
    patterns = [
        shapely.box(0, -20, 20, 20),
        shapely.box(0, -20, 20, 0) | shapely.box(-20, 0, 0, 20),
        affinity.rotate(bar, 45),
        affinity.rotate(bar, 45) | affinity.rotate(bar, -45),
        bar | affinity.rotate(bar, 90),
        shapely.union_all([shapely.box(x, -20, x + 4.4, 20) for x in (-11, -2.2, 6.6)]),
        shapely.Polygon([(-20, 16), (0, -9), (20, 16)]),
        rays(0, 0, 30, 6),
    ]
    pen.fill(shield, colour)
    pen.fill(shield & patterns[zlib.crc32(name.encode()) % len(patterns)], GOLD)
    pen.outline(shield, INK, 0.6)
    pen.fill(disc(0, 0, 5.6), WHITE)
    pen.outline(disc(0, 0, 5.6), INK, 0.45)
    pen.text(0, 0, name[0].upper(), 7, INK, style="title", align="center")


def _paint_die(pen: Pen, symbol: str, fill: str = WHITE) -> None:
    """About the pen's origin, and 1 wide."""
    face = rounded_box(-0.5, -0.5, 1, 1, 0.17)
    pen.fill(face, fill)
    pen.outline(face, INK, 0.045)
    if symbol in _PIPS:
        pen.fill([disc(0.25 * x, 0.25 * y, 0.09) for x, y in _PIPS[symbol]], INK)
    else:
        pen.text(0, 0, symbol, 0.68, INK, style="title", align="center")


def _paint_power(pen: Pen, power: Power) -> None:
    colour, sign, words = _POWERS[power]
    pen.fill(disc(0, 0, 4.4), colour)
    pen.text(0, 0, sign, 4.2 if len(sign) > 1 else 6, WHITE, style="bold", align="center")
    pen.text(6.5, -2.3, "Spend to", 2.4, FADED_INK)
    pen.text(6.5, 1.7, words, 3.8, INK, style="title", width=37)


def _paint_back(pen: Pen, save_ink: bool) -> None:
    if not save_ink:
        pen.fill(_WHOLE, _BACK)
        pen.fill(rays(_WIDTH / 2, 35, _HEIGHT, 15) & _WHOLE, tinted(_BACK, 0.92))
    for n in range(5):
        angle = n * math.tau / 5
        _paint_die(pen.at(_WIDTH / 2 + 15 * math.sin(angle), 35 - 15 * math.cos(angle), 11, turn=72 * n), str(n + 1))
    pen.fill(star(_WIDTH / 2, 35, 7, tips=5, depth=0.52), GOLD)
    pen.text(_WIDTH / 2, 67, "Pentaquest", 8.5, _BACK if save_ink else GOLD, style="title", align="center", width=50)


def _rules_section(printer: Printer) -> Section:
    figure, page = new_page(printer)
    pen = page.at(-COLUMN / 2, -115)
    pen.text(0, 4, "Pentaquest", 14, _BACK, style="title")
    for n in range(5):
        _paint_die(pen.at(COLUMN - 58 + 13 * n, 4, 11), str(n + 1))
    top = 24.0
    for heading, text in _RULES.items():
        pen.text(0, top, heading, 5.8, _BACK, style="title")
        top += 14 + pen.paragraph(0, top + 4.5, text, 4, width=COLUMN)
    pen.text(0, top, "Powers", 5.8, _BACK, style="title")
    for n, power in enumerate(Power):
        _paint_power(pen.at(5 + 58 * (n % 3), top + 11 + 13 * (n // 3)), power)
    pen.text(0, 230, _CREDIT, 2.8, FADED_INK, width=COLUMN)
    return Section("the rules", (figure,))
