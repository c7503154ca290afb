"""The cards that lie before one player, and finding a place for another. In millimetres; x runs right and y down."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from numbers import Real

from tearsim.addons.apart.cards import MATE, RANK, RANKS, Card, Cards, in_order, rank_above, rank_gap, spell
from tearsim.errors import InputError, RuleError, quote, suggest
from tearsim.paper.units import HAIR, Point

WIDTH, HEIGHT = 63.0, 88.0
AREA_WIDTH, AREA_HEIGHT = 700.0, 450.0
MIDDLE = (AREA_WIDTH / 2, AREA_HEIGHT / 2)
TOUCH = 1.0


def as_point(point: object) -> Point:
    """A point in a player's area."""
    pair = tuple(point) if isinstance(point, Iterable) and not isinstance(point, bytes) else ()
    if len(pair) != 2 or not all(isinstance(each, Real) and not isinstance(each, bool) for each in pair):
        raise InputError(f"expected a point (x, y), got {quote(point)}")
    if not (0 <= pair[0] <= AREA_WIDTH and 0 <= pair[1] <= AREA_HEIGHT):
        raise RuleError(f"a player's area is {AREA_WIDTH:g} × {AREA_HEIGHT:g} mm, and {quote(pair)} is outside it")
    return float(pair[0]), float(pair[1])


def bounds(centre: Point) -> tuple[float, float, float, float]:
    """A card's left, top, right and bottom."""
    x, y = centre
    return x - WIDTH / 2, y - HEIGHT / 2, x + WIDTH / 2, y + HEIGHT / 2


def touch(one: Point, other: Point) -> bool:
    """Whether two cards, given by their centres, are within 1 mm. Corners count."""
    across, down = abs(one[0] - other[0]) - WIDTH, abs(one[1] - other[1]) - HEIGHT
    return math.hypot(max(across, 0), max(down, 0)) <= TOUCH + HAIR


def _in_area(centre: Point) -> bool:
    left, top, right, bottom = bounds(centre)
    return min(left, top, AREA_WIDTH - right, AREA_HEIGHT - bottom) >= -HAIR


@dataclass(frozen=True)
class Tableau:
    """Upright cards, each with its centre, in the order that they were played."""

    placed: tuple[tuple[Card, Point], ...] = ()

    @cached_property
    def _centres(self) -> dict[Card, Point]:
        return dict(self.placed)

    @cached_property
    def cards(self) -> Cards:
        return in_order(self._centres)

    def centre(self, card: Card) -> Point:
        return self._centres[card]

    def _covered(self, centre: Point) -> Card | None:
        x, y = centre
        for card, (card_x, card_y) in self.placed:
            if abs(x - card_x) < WIDTH - HAIR and abs(y - card_y) < HEIGHT - HAIR:
                return card
        return None

    def has_room_at(self, centre: Point) -> bool:
        return _in_area(centre) and not self._covered(centre)

    def with_card(self, card: Card, centre: Point) -> "Tableau":
        if not _in_area(centre):
            raise RuleError(f"a card must lie wholly inside its owner's {AREA_WIDTH:g} × {AREA_HEIGHT:g} mm area")
        if covered := self._covered(centre):
            raise RuleError(f"cards may not overlap, and {card} would lie on {covered}")
        return Tableau((*self.placed, (card, centre)))

    def only(self, cards: Cards) -> "Tableau":
        return Tableau(tuple(each for each in self.placed if each[0] in cards))

    def without(self, cards: Cards) -> "Tableau":
        return Tableau(tuple(each for each in self.placed if each[0] not in cards))

    @cached_property
    def sets(self) -> tuple[Cards, ...]:
        """Every valid set, not only the largest."""
        return tuple(cards for cards in runs(self.cards) if self._is_one_group(cards))

    def sets_around(self, card: Card) -> tuple[Cards, ...]:
        return tuple(cards for cards in self.sets if card in cards)

    def as_set(self, cards: Cards) -> Cards:
        """The set of exactly these cards, or an error that names the rule which they break."""
        if absent := [card for card in cards if card not in self._centres]:
            raise RuleError(f"a set is made of cards in one tableau, and {spell(absent)} is not in it")
        if not any(MATE[card] in cards for card in cards):
            raise RuleError("a set starts with a pair of one rank")
        whole = next((run for run in runs(cards) if len(run) == len(cards)), None)
        if whole is None:
            raise RuleError("a set is a run of pairs with at most one single card at each end")
        if not self._is_one_group(whole):
            raise RuleError(f"the cards of a set must touch, and {spell(whole)} are not one touching group")
        return whole

    def _is_one_group(self, cards: Cards) -> bool:
        reached, *apart = map(self.centre, cards)
        frontier = [reached]
        while frontier and apart:
            centre = frontier.pop()
            for near in [other for other in apart if touch(centre, other)]:
                apart.remove(near)
                frontier.append(near)
        return not apart


def runs(cards: Iterable[Card]) -> Iterator[Cards]:
    """Each group of these cards, all of one colour, that would be a set if it touched. Its ranks run upwards."""
    by_rank: list[Cards] = [()] * len(RANKS)
    for card in in_order(cards):
        by_rank[RANK[card]] += (card,)
    for first in range(len(RANKS)):
        pairs: Cards = ()
        # The ends of a run of 12 pairs meet, and two singles there would be the 13th pair.
        for length in range(1, len(RANKS)):
            pair = by_rank[rank_above(first, length - 1)]
            if len(pair) < 2:
                break
            pairs += pair
            below = [(), *((card,) for card in by_rank[rank_above(first, -1)])]
            above = [(), *((card,) for card in by_rank[rank_above(first, length)] if length < len(RANKS) - 1)]
            yield from (low + pairs + high for low in below for high in above)
    if all(len(pair) == 2 for pair in by_rank):
        yield tuple(card for pair in by_rank for card in pair)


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
