"""Tearing a card with the paper model, and throwing a half."""

import math
from dataclasses import dataclass, field
from random import Random

import numpy as np
import shapely

from tearsim.addons.apart.cards import Card, Cards
from tearsim.addons.apart.tableau import HEIGHT, WIDTH, Tableau, bounds
from tearsim.paper.paper import Paper
from tearsim.paper.tearing import tear_apart
from tearsim.paper.units import Point, Points, Ring

_CARD = Paper(shapely.box(0, 0, WIDTH, HEIGHT))
_STEPS = 18
_ENDS_OFF_MIDDLE = 12.0  # mm, at most
_WANDER = 2.0  # mm a step, at most: too little in all to reach the card's top or bottom


@dataclass(frozen=True)
class Half:
    """Half of a torn card. Its outline is measured from the whole card's top left corner."""

    card: Card
    outline: Ring = field(repr=False)
    #: Whether it has flown in this game.
    thrown: bool = False


@dataclass(frozen=True)
class Throw:
    """Where a half of `card` came down in the other player's area."""

    card: Card
    aim: Point
    outline: Ring = field(repr=False)
    touched: Cards
    #: The cards that were claimed after it, where they lay.
    taken: Tableau = field(default_factory=Tableau)


def tear_card(card: Card, chance: Random) -> tuple[Half, Half]:
    """Both halves, the larger first."""
    start, end = (HEIGHT / 2 + chance.uniform(-_ENDS_OFF_MIDDLE, _ENDS_OFF_MIDDLE) for _ in range(2))
    wander = np.cumsum([0, *(chance.uniform(-_WANDER, _WANDER) for _ in range(_STEPS))])
    ys = np.linspace(start, end - wander[-1], _STEPS + 1) + wander
    xs = np.linspace(-1, WIDTH + 1, _STEPS + 1)
    pieces = tear_apart(_CARD, [np.column_stack([xs, ys])], snap=0).pieces
    larger, smaller = (Half(card, _ring(shapely.get_coordinates(piece.shape)[:-1])) for piece in pieces)
    return larger, smaller


def throw_half(half: Half, aim: Point, target: Tableau, scatter: float, chance: Random) -> Throw:
    """The half's centroid lands at the aim plus a normal error on each axis, and any angle is as likely."""
    landing = [chance.gauss(along, scatter) for along in aim]
    angle = chance.uniform(0, math.tau)
    turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    points = np.array(half.outline)
    centroid = shapely.get_coordinates(shapely.centroid(shapely.polygons(points)))
    outline = _ring((points - centroid) @ turn + landing)
    return Throw(half.card, aim, outline, overlapped(outline, target))


def overlapped(outline: Ring, target: Tableau) -> Cards:
    shape = shapely.Polygon(outline)
    return tuple(card for card in target.cards if shape.intersects(shapely.box(*bounds(target.centre(card)))))


def _ring(points: Points) -> Ring:
    """To a thousandth of a millimetre, which keeps a saved campaign short."""
    return tuple((x, y) for x, y in points.round(3).tolist())
