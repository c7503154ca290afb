"""What is marked on pieces: torn icons, what each back icon adds or costs, numbers and points."""

from dataclasses import dataclass, field

import shapely

from tearsim.draw import badges, palette
from tearsim.draw.faces import ring_round, seen_from
from tearsim.draw.pen import Pen
from tearsim.draw.spots import Spots
from tearsim.paper.units import Point, Side
from tearsim.quest.result import Piece
from tearsim.quest.sheet import Sheet
from tearsim.quest.verdict import Attempt

_MOST_RINGS = 150
_MOST_ON_A_PIECE = 20


@dataclass
class Marker:
    """`pen` is in millimetres on the table, and `point` is the millimetres in one of a badge's points."""

    pen: Pen
    sheet: Sheet
    side: Side
    point: float
    spots: Spots
    _rings_left: int = field(default=_MOST_RINGS, init=False)

    def torn_icons(self, piece: Piece, shift: Point) -> None:
        for icon in piece.front.partial[: min(_MOST_ON_A_PIECE, self._rings_left)]:
            self._rings_left -= 1
            ring = ring_round(icon)
            self.pen.at(*shift).inside(piece.geometry).outline(ring, palette.RED, 2 * self.point)
            spot = self.spots.on_ring(ring, piece.geometry, shift, 9 * self.point)
            badges.torn_badge(self.pen.upright(spot, self.point))

    def back_icons(self, piece: Piece, attempt: Attempt) -> None:
        """What each one adds or costs, or a cross. They are drawn small, so the badge goes beside the icon."""
        quest, shape, icons = attempt.quest, self._shape(piece), piece.back.icons[:_MOST_ON_A_PIECE]
        worth = {icon.id: quest.treasure_factor * icon.kind.value for icon in attempt.treasure}
        worth |= {icon.id: -quest.curse_factor * icon.kind.value for icon in attempt.curses}
        rings = [ring_round(icon.silhouette & shape) for icon in icons]
        self.spots.keep_clear(rings)
        for icon, ring in zip(icons, rings, strict=True):
            if icon.id in worth and not quest.blank_back:
                spot = self.spots.beside(ring, shape, 4 * self.point, 10 * self.point)
                badges.worth_badge(self.pen.upright(spot, self.point), worth[icon.id])
            else:
                badges.torn_badge(self.pen.upright(self.spots.beside(ring, shape, 0, 8 * self.point), self.point))

    def tag(self, piece: Piece, number: int | None, shift: Point) -> None:
        """The piece's points, and its number unless that is None."""
        counts = badges.matters(piece)
        both = counts and number is not None
        icons = piece.front.icons if self.side == "front" else piece.back.icons
        if number is None and not piece.points:
            icons = ()  # pieces that lie in place touch, so the middle is the only clear spot for "kept"
        reach, radius = 14 * both * self.point, (19 if counts else 13) * self.point
        tag = self.pen.at(*self.spots.on_piece(self._shape(piece), icons, shift, reach, radius), self.point)
        badges.outcome_badge(tag.at(12 * both, 0), piece)
        if number is not None:
            badges.number_badge(tag.at(-19 * both, 0, 1 if piece.front.icons else 0.8), number)

    def _shape(self, piece: Piece) -> shapely.Polygon:
        return seen_from(self.side, self.sheet, piece.geometry)
