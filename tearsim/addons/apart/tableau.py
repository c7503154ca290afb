"""The cards that lie before one player. Lengths are millimetres; x runs right and y down."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

from tearsim.addons.apart.cards import MATE, RANK, RANKS, Card, Cards, in_order, rank_above, spell
from tearsim.errors import InputError, RuleError, quote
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
