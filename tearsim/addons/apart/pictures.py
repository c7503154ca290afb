"""The table as a picture: playing cards on felt, and torn halves where they landed. Lengths are millimetres."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from matplotlib.figure import Figure
from shapely import affinity

from tearsim.addons.apart.cards import INKS, OWNED, RANK, RANKS, Card, in_order, spell
from tearsim.addons.apart.halves import Half, Throw
from tearsim.addons.apart.player import Player
from tearsim.addons.apart.tableau import HEIGHT, MIDDLE, WIDTH, bounds
from tearsim.draw.palette import DARK
from tearsim.draw.pen import Bounds, Pen, disc, line_path, rounded_box
from tearsim.draw.saving import own_style
from tearsim.draw.torn_paper import paint_scrap, paint_shadow
from tearsim.paper.units import Point, as_complex

_FELT, _STOCK, _RIM, _COURT_PANEL = "#27684a", "#f7f0de", "#b9b09a", "#f1dfae"
_BACKS = ("#a3312f", "#2c3e66")
_SUITS = {"H": "♥", "D": "♦", "S": "♠", "C": "♣"}
_CARD = rounded_box(0, 0, WIDTH, HEIGHT, 3.5)
#: A half is drawn as torn from a card this many times smaller, so that its ragged edge shows on a whole table.
_ROUGHNESS = 3
#: The pips of the upper half and the middle row, as (column, row) from the card's middle. The rest mirror them.
_FOUR, _SIDES, _EIGHT = [(-1, -3), (1, -3)], [(-1, 0), (1, 0)], [(-1, -3), (1, -3), (-1, -1), (1, -1)]
_PIPS: dict[str, Sequence[Point]] = {
    "2": [(0, -3)],
    "3": [(0, -3), (0, 0)],
    "4": _FOUR,
    "5": [*_FOUR, (0, 0)],
    "6": _FOUR + _SIDES,
    "7": [*_FOUR, *_SIDES, (0, 0)],
    "8": [*_FOUR, *_SIDES, (0, -1.5)],
    "9": [*_EIGHT, (0, 0)],
    "10": [*_EIGHT, (0, -2)],
}
# In points.
_MAT_WIDTH, _MAT_HEIGHT, _GAP, _MAT_TOP, _SHELF = 520, 390, 22, 74, 104


@own_style()
def table_figure(title: str, players: Sequence[Player], scores: Sequence[int], totals: Sequence[int]) -> Figure:
    pen, width = Pen.on_new_figure(DARK), 2 * _MAT_WIDTH + 3 * _GAP
    pen.text(width / 2, 24, title, 19, DARK.text, style="title", align="center")
    view = _view(players)
    for seat, player in enumerate(players):
        mat = pen.at(_GAP + seat * (_MAT_WIDTH + _GAP), _MAT_TOP)
        points = f"{totals[seat]} in all, {scores[seat]} this game"
        mat.text(4, -16, player.name, 17, DARK.text, style="title", width=0.55 * _MAT_WIDTH)
        mat.text(_MAT_WIDTH - 4, -16, points, 14, DARK.accent, style="bold", align="right")
        felt = rounded_box(0, 0, _MAT_WIDTH, _MAT_HEIGHT, 16)
        mat.fill(felt, _FELT)
        _paint_area(mat.inside(felt).fitted(view, _MAT_WIDTH, _MAT_HEIGHT), player, players[1 - seat])
        if throw := players[1 - seat].throw:
            mat.text(_MAT_WIDTH / 2, _MAT_HEIGHT - 14, _told(throw), 12, DARK.text, align="center", width=_MAT_WIDTH)
        _paint_stock(mat.at(0, _MAT_HEIGHT + 12), player, seat)
    height = _MAT_TOP + _MAT_HEIGHT + _SHELF + 22
    key = "Gold rim: in a set.   Dashed: claimed after the throw.   Cross: the aim."
    pen.text(width / 2, height - 14, key, 10, DARK.faint, align="center")
    return pen.finish(width, height)


def _view(players: Sequence[Player]) -> Bounds:
    """What both mats show: every card and throw, at one scale. A wild throw widens it, so that it is seen to miss."""
    throws = [player.throw for player in players if player.throw]
    tableaus = [player.tableau for player in players] + [throw.taken for throw in throws]
    centres = [MIDDLE, *(centre for tableau in tableaus for _, centre in tableau.placed)]
    points = np.array([*centres, *(point for throw in throws for point in (throw.aim, *throw.outline))])
    (left, top), (right, bottom) = points.min(axis=0) - 0.8 * HEIGHT, points.max(axis=0) + 0.8 * HEIGHT
    spare = max(0, 5 * WIDTH - (right - left)) / 2
    return left - spare, top, right + spare, bottom


def _told(throw: Throw) -> str:
    card, touched = (spell(cards).translate(str.maketrans(_SUITS)) for cards in ((throw.card,), throw.touched))
    return f"Half of {card} touched {touched}" if throw.touched else f"Half of {card} missed"


def _paint_area(pen: Pen, owner: Player, thrower: Player) -> None:
    throw = thrower.throw
    for card, centre in throw.taken.placed if throw else ():
        if owner.tableau.has_room_at(centre):
            place = pen.at(*bounds(centre)[:2])
            place.outline(_CARD, DARK.text, 0.7, dashes=(4, 4))
            _paint_index(place, card, DARK.text)
    for card, centre in owner.tableau.placed:
        place = pen.at(*bounds(centre)[:2])
        paint_shadow(place, _CARD, size=1.5)
        place.fill(_CARD, _STOCK)
        _paint_face(place, card)
        place.outline(_CARD, _RIM, 0.3)
        if owner.tableau.sets_around(card):
            place.outline(_CARD.buffer(-0.9), DARK.accent, 2)
    if throw:
        _paint_half(*_landed(pen, throw, thrower.halves))
        x, y = throw.aim
        cross = line_path(shapely.MultiLineString([[(x - 4, y - s), (x + 4, y + s)] for s in (-4, 4)]))
        pen.stroke(cross, DARK.table, 3)
        pen.stroke(cross, DARK.accent, 1.5)


def _landed(pen: Pen, throw: Throw, halves: Sequence[Half]) -> tuple[Pen, Half]:
    """A pen at the corner of the thrown half's card, and that half. A throw keeps only the outline as it landed."""
    landed = as_complex(np.array(throw.outline))
    fits = []
    for half in halves:
        if half.card == throw.card and len(half.outline) == len(landed):
            start = as_complex(np.array(half.outline))
            turn = np.exp(1j * np.angle(np.vdot(start - start.mean(), landed - landed.mean())))
            corner = landed.mean() - turn * start.mean()
            fits.append((np.abs(corner + turn * start - landed).max(), corner, turn, half))
    if not fits:  # a saved campaign that was edited by hand
        low = complex(landed.real.min(), landed.imag.min())
        return pen.at(low.real, low.imag), Half(throw.card, tuple((z.real, z.imag) for z in landed - low))
    _, corner, turn, half = min(fits, key=lambda fit: fit[0])
    return pen.at(corner.real, corner.imag, turn=math.degrees(np.angle(turn))), half


def _paint_half(pen: Pen, half: Half) -> None:
    shape, whole = (
        affinity.scale(area, 1 / _ROUGHNESS, 1 / _ROUGHNESS, origin=(0, 0))
        for area in (shapely.Polygon(half.outline), shapely.box(0, 0, WIDTH, HEIGHT))
    )

    def face(inside: Pen) -> None:
        _paint_face(inside.at(0, 0, 1 / _ROUGHNESS), half.card)

    paint_scrap(pen.at(0, 0, _ROUGHNESS), shape, whole, _STOCK, face)


def _paint_face(pen: Pen, card: Card) -> None:
    """From the card's top left corner."""
    rank, suit, ink = RANKS[RANK[card]], _SUITS[card[-1]], INKS[card in OWNED[1]]
    middle = pen.at(WIDTH / 2, HEIGHT / 2)
    if rank == "A":
        middle.text(0, 0, suit, 40, ink, align="center")
    elif rank not in _PIPS:
        panel = rounded_box(-17, -32, 34, 64, 2)
        middle.fill(panel, _COURT_PANEL)
        middle.outline(panel, ink, 0.6)
    for turn in (0, 180):
        half = middle.at(0, 0, turn=turn)
        _paint_index(half.at(-WIDTH / 2, -HEIGHT / 2), card, ink)
        for column, row in _PIPS.get(rank, ()):
            if row or not turn:
                half.text(11.5 * column, 9 * row, suit, 17, ink, align="center")
        if rank in ("J", "Q", "K"):
            half.fill(_crown(points="JQK".index(rank) * 2 + 1), ink)
            half.text(0, -9, suit, 15, ink, align="center")


def _crown(points: int) -> shapely.Geometry:
    xs = np.linspace(-10, 10, 2 * points + 1)
    edge: list[Point] = [(x, -26 if n % 2 else -20) for n, x in enumerate(xs)]
    return shapely.union_all([shapely.Polygon([*edge, (9, -17), (-9, -17)]), *(disc(x, -26.5, 1.4) for x in xs[1::2])])


def _paint_index(pen: Pen, card: Card, ink: str) -> None:
    pen.text(7.5, 8.5, RANKS[RANK[card]], 11, ink, style="title", align="center", width=11)
    pen.text(7.5, 18.5, _SUITS[card[-1]], 10, ink, align="center")


def _paint_stock(pen: Pen, player: Player, seat: int) -> None:
    """The deck face down, and the halves that can still fly."""
    scale = 0.75
    for depth in range(math.ceil(len(player.deck) / 7)):
        back = pen.at(6 + 1.5 * depth, 5 - 1.5 * depth, scale)
        back.fill(_CARD, _STOCK)
        back.outline(_CARD, _RIM, 0.6)
        back.fill(_CARD.buffer(-4), _BACKS[seat])
        back.outline(_CARD.buffer(-8), _STOCK, 0.8, dashes=(2, 3))
    pen.text(6 + scale * WIDTH / 2, 83, f"Deck: {len(player.deck)}", 11, DARK.faint, align="center")
    pen.text(92, 83, f"Halves in reserve: {len(player.reserve)}", 11, DARK.faint)
    cards = in_order({half.card for half in player.reserve})
    step = min(scale * WIDTH + 8, (_MAT_WIDTH - 92 - scale * WIDTH) / max(1, len(cards) - 1))
    for half in sorted(player.reserve, key=lambda half: cards.index(half.card)):
        lower = min(y for _, y in half.outline) > 0
        _paint_half(pen.at(92 + cards.index(half.card) * step, 1 + 6 * lower, scale), half)
