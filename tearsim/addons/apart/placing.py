"""Finding a place for a card, so that nobody has to give coordinates."""

import math
from collections.abc import Iterator
from itertools import product

from tearsim.addons.apart.cards import RANK, Card, rank_gap
from tearsim.addons.apart.tableau import AREA_HEIGHT, AREA_WIDTH, HEIGHT, MIDDLE, WIDTH, Tableau, touch
from tearsim.errors import InputError, RuleError, quote, suggest
from tearsim.paper.units import Point

SIDES = {"left": (-1, 0), "right": (1, 0), "above": (0, -1), "below": (0, 1)}
_AROUND = (*SIDES.values(), (-1, -1), (1, -1), (-1, 1), (1, 1))

# Two places for each rank, in cards from the middle. They form a clockwise ring, so that
# every rank touches the next and the king touches the ace.
_RING = (
    ((-3.0, 0.5), (-3.5, -0.5)),
    *(((column - 2.5, -0.5), (column - 2.5, -1.5)) for column in range(6)),
    ((3.0, 0.5), (3.5, -0.5)),
    *(((2.0 - column, 0.5), (2.0 - column, 1.5)) for column in range(5)),
)


def _moved(centre: Point, step: Point) -> Point:
    return centre[0] + step[0] * WIDTH, centre[1] + step[1] * HEIGHT


_HOMES = tuple(tuple(_moved(MIDDLE, step) for step in pair) for pair in _RING)


def best_place(tableau: Tableau, card: Card) -> Point | None:
    """Where a card touches the cards that it can make sets with. None if it fits nowhere."""
    kin = _kin(tableau, card)
    homes = [home for home in _HOMES[RANK[card]] if tableau.has_room_at(home)]
    if homes and _ranks_touched(kin, homes[0]) == len({rank for rank, _ in kin}):
        return homes[0]
    near = [_moved(centre, step) for _, centre in kin for step in _AROUND]
    return _best(tableau, card, [*homes, *near]) or _best(tableau, card, list(_nooks(tableau)))


def place_beside(tableau: Tableau, card: Card, neighbour: Card, side: object) -> Point:
    """Against a card of the tableau: on the given side, or else on the best one."""
    if neighbour not in tableau.cards:
        raise RuleError(f"a card is placed beside one in your own tableau, and {neighbour} is not there")
    centre = tableau.centre(neighbour)
    if side is not None:
        name = side.strip().casefold() if isinstance(side, str) else ""
        if name not in SIDES:
            raise InputError(f"unknown side {quote(side)}; {suggest(name, SIDES)}")
        return _moved(centre, SIDES[name])
    if place := _best(tableau, card, [_moved(centre, step) for step in _AROUND]):
        return place
    raise RuleError(f"cards may not overlap, and there is no room beside {neighbour}")


def _kin(tableau: Tableau, card: Card) -> list[tuple[int, Point]]:
    """The rank and centre of each card of the same rank or the next."""
    return [(RANK[other], centre) for other, centre in tableau.placed if rank_gap(card, other) <= 1]


def _ranks_touched(kin: list[tuple[int, Point]], place: Point) -> int:
    return len({rank for rank, centre in kin if touch(place, centre)})


def _best(tableau: Tableau, card: Card, places: list[Point]) -> Point | None:
    kin = _kin(tableau, card)

    def merit(place: Point) -> tuple[int, int, bool, float]:
        largest = max(map(len, tableau.with_card(card, place).sets_around(card)), default=0)
        in_line = any(place[0] == x or place[1] == y for _, (x, y) in tableau.placed)
        return largest, _ranks_touched(kin, place), in_line, -math.dist(place, _HOMES[RANK[card]][0])

    return max(filter(tableau.has_room_at, places), key=merit, default=None)


def _nooks(tableau: Tableau) -> Iterator[Point]:
    """A card that fits anywhere can slide left and up to one of these places."""
    xs = [WIDTH / 2, AREA_WIDTH - WIDTH / 2, *(x + WIDTH for _, (x, _) in tableau.placed)]
    ys = [HEIGHT / 2, AREA_HEIGHT - HEIGHT / 2, *(y + HEIGHT for _, (_, y) in tableau.placed)]
    return product(sorted(set(xs)), sorted(set(ys)))
