"""What is marked on pieces (torn icons, points, numbers), and where the badges go."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import shapely

from tearsim.draw import palette
from tearsim.draw.faces import ring_round, seen_from
from tearsim.draw.lettering import width_of
from tearsim.draw.pen import Pen, disc, rounded_box, star
from tearsim.language import pgettext
from tearsim.paper.units import Geometries, Indices, Point, Points, Side
from tearsim.quest.icons import Icon
from tearsim.quest.scoring import Piece
from tearsim.quest.sheet import Sheet

RADIUS = 12
_GRID, _ON_RIM = 28, 48  # spots tried for a badge: each way across a piece, and along a line
_MOST_RINGS = 150
_MOST_ON_A_PIECE = 20


def number_badge(pen: Pen, number: int) -> None:
    pen.fill(disc(0, 0, RADIUS), palette.CHALK)
    pen.fill(disc(0, 0, RADIUS - 1.5), palette.INK)
    _figures(pen, str(number), 12.5, palette.WHITE, 1.5 * RADIUS)


def points_badge(pen: Pen, points: int, *, sign: str = "+") -> None:
    pen.fill(star(0, 0, 20.5), palette.INK)
    pen.fill(star(0, 0, 18.5), palette.GOLD)
    _figures(pen, f"{sign}{points}", 15, palette.INK, 27)


def _figures(pen: Pen, text: str, size: float, colour: str, width: float) -> None:
    """A number shrinks as far as it must: cut short, it would be another number."""
    pen.text(0, 0, text, min(size, width / width_of(text, 1, "bold")), colour, style="bold", align="center")


def kept_badge(pen: Pen) -> None:
    pen.fill(rounded_box(-20, -10.5, 40, 21, 5), palette.INK)
    pen.fill(rounded_box(-18.5, -9, 37, 18, 4), palette.BLUE)
    _figures(pen, pgettext("a badge on a piece", "kept"), 11.5, palette.INK, 34)


def torn_badge(pen: Pen) -> None:
    pen.fill(disc(0, 0, 9), palette.WHITE)
    pen.fill(disc(0, 0, 7.7), palette.RED)
    for lean in (-3, 3):
        pen.line([(-3, lean), (3, -lean)], palette.WHITE, 2)


def worth_badge(pen: Pen, worth: int) -> None:
    """What an icon on the back adds or costs."""
    pen.fill(rounded_box(-15, -10.5, 30, 21, 8), palette.INK if worth > 0 else palette.WHITE)
    pen.fill(rounded_box(-13.7, -9.2, 27.4, 18.4, 7), palette.GOLD if worth > 0 else palette.INK)
    text = f"{worth:+}".replace("-", "−") if worth else "0"
    _figures(pen, text, 14.5, palette.INK if worth > 0 else palette.WHITE, 24)


def outcome_badge(pen: Pen, piece: Piece) -> None:
    """Nothing, for a piece that neither scores nor is kept."""
    if piece.points:
        points_badge(pen, piece.points)
    elif piece.reason == "kept":
        kept_badge(pen)


def matters(piece: Piece) -> bool:
    return bool(piece.points) or piece.reason == "kept"


class BadgePlacer:
    """Shapes are given where they lay on the sheet, with their `shift`; spots are returned on the table."""

    def __init__(self, paper: Sequence[shapely.Polygon] | Geometries) -> None:
        """`paper` is every piece on the table."""
        self._paper = shapely.STRtree(paper)
        self._taken = np.empty((0, 3))  # x, y and radius

    def on_ring(self, ring: shapely.Polygon, shape: shapely.Polygon, shift: Point, radius: float) -> Point:
        """A spot on the part of a ring that lies on the piece, towards its middle."""
        arc = shapely.intersection(ring.exterior, shape)
        parts = [part for part in shapely.get_parts(arc) if part.length]
        near = shapely.MultiLineString(parts) if parts else shape.exterior
        spots = _along(near)
        merit = -_distances(spots, near) / 4
        return self._best(spots + shift, merit, 0, radius)

    def keep_clear(self, rings: Sequence[shapely.Polygon]) -> None:
        self._taken = np.vstack([self._taken, *((*ring.centroid.coords[0], ring.length / math.tau) for ring in rings)])

    def beside(self, ring: shapely.Polygon, shape: shapely.Polygon, reach: float, radius: float) -> Point:
        """A spot just outside a ring; of equals, the nearest to the middle of the piece."""
        angles = np.linspace(0, math.tau, _ON_RIM)
        axes = ring.length / math.tau + np.array([radius + reach, radius])
        spots = shapely.get_coordinates(ring.centroid) + axes * np.column_stack([np.cos(angles), np.sin(angles)])
        return self._best(spots, -_distances(spots, shape.envelope) / 10, reach, radius)

    def on_piece(
        self, shape: shapely.Polygon, icons: Sequence[Icon], shift: Point, reach: float, radius: float
    ) -> Point:
        """A spot for a badge that is `reach` wider each way than it is high. Of equals, the deepest inside."""
        left, top, right, bottom = shape.bounds
        across, down = np.meshgrid(np.linspace(left, right, _GRID), np.linspace(top, bottom, _GRID))
        grid = np.column_stack([across.ravel(), down.ravel()])
        rough = shapely.simplify(shape, radius / 8)
        middle = shapely.get_coordinates(shape.representative_point())
        inside = np.concatenate([grid[shapely.contains_xy(rough, grid)], middle])
        # A piece torn close round its icons has room only beyond its rim.
        rims = shapely.boundary(shapely.buffer(shapely.Polygon(rough.exterior), [0.55 * radius, radius], quad_segs=2))
        beyond = np.concatenate([_along(rim) for rim in rims])
        spots = np.concatenate([inside, _along(rough.exterior), beyond])
        merit = np.zeros(len(spots))
        merit[: len(inside)] = np.minimum(shapely.distance(shapely.points(inside), rough.boundary), radius) / 2
        merit[-len(beyond) :] -= radius / 4
        merit -= _distances(spots, shape) / 100
        merit[self._near_others(_bars(spots + shift, reach), middle[0] + shift, radius)] -= radius
        if icons:
            tree = shapely.STRtree(shapely.convex_hull([icon.silhouette for icon in icons]))
            clearance = tree.query_nearest(_bars(spots, reach), return_distance=True, all_matches=False)[1]
            merit += 2 * np.minimum(clearance, radius)
        return self._best(spots + shift, merit, reach, radius)

    def _near_others(self, badges: Geometries, own: Points, radius: float) -> Indices:
        """The badges that could be taken for another piece's. `own` is a point on their piece."""
        badge, piece = self._paper.query(badges, predicate="dwithin", distance=radius)
        return np.asarray(badge[~np.isin(piece, self._paper.query(shapely.Point(own), predicate="within"))])

    def _best(self, spots: Points, merit: Points, reach: float, radius: float) -> Point:
        across, down = (np.abs(spots[:, None, axis] - self._taken[:, axis]) for axis in (0, 1))
        gaps = np.hypot(np.maximum(across - reach, 0), down) - self._taken[:, 2] - radius
        x, y = spots[(merit + 2 * gaps.min(axis=1, initial=0)).argmax()].tolist()
        self._taken = np.vstack([self._taken, (x - reach, y, radius), (x + reach, y, radius)])
        return x, y


def _bars(spots: Points, reach: float) -> Geometries:
    half = np.array([reach, 0])
    return np.asarray(
        shapely.linestrings(np.stack([spots - half, spots + half], axis=1)) if reach else shapely.points(spots)
    )


def _distances(spots: Points, shape: shapely.Geometry) -> Points:
    """From the shape's middle."""
    return np.asarray(np.hypot(*(spots - shapely.get_coordinates(shapely.centroid(shape))).T))


def _along(line: shapely.LineString | shapely.MultiLineString) -> Points:
    return shapely.get_coordinates(shapely.line_interpolate_point(line, np.linspace(0, 1, _ON_RIM), normalized=True))


@dataclass
class Marker:
    """`pen` is in millimetres on the table, and `point` is the millimetres in one of a badge's points."""

    pen: Pen
    sheet: Sheet
    side: Side
    point: float
    spots: BadgePlacer
    _rings_left: int = field(default=_MOST_RINGS, init=False)

    def torn_icons(self, piece: Piece, shift: Point) -> None:
        torn = [mark.icon for mark in piece.explanation.marks if mark.icon.side == "front"]
        for icon in torn[: min(_MOST_ON_A_PIECE, self._rings_left)]:
            self._rings_left -= 1
            ring = ring_round(icon)
            self.pen.at(*shift).inside(piece.geometry).outline(ring, palette.RED, 2 * self.point)
            spot = self.spots.on_ring(ring, piece.geometry, shift, 9 * self.point)
            torn_badge(self.pen.upright(spot, self.point))

    def back_icons(self, piece: Piece) -> None:
        """What each one adds or costs, or a cross. They are drawn small, so the badge goes beside the icon."""
        shape, marks = self._shape(piece), piece.explanation.marks[:_MOST_ON_A_PIECE]
        rings = [ring_round((mark.icon.silhouette & shape) or mark.icon) for mark in marks]
        self.spots.keep_clear(rings)
        for mark, ring in zip(marks, rings, strict=True):
            if mark.points is not None and mark.role != "lost":
                spot = self.spots.beside(ring, shape, 4 * self.point, 10 * self.point)
                worth_badge(self.pen.upright(spot, self.point), mark.points)
            else:
                torn_badge(self.pen.upright(self.spots.beside(ring, shape, 0, 8 * self.point), self.point))

    def tag(self, piece: Piece, number: int | None, shift: Point) -> None:
        """The piece's points, and its number unless that is None."""
        counts = matters(piece)
        both = counts and number is not None
        icons = piece.front.icons if self.side == "front" else piece.back.icons
        if number is None and not piece.points:
            icons = ()  # pieces that lie in place touch, so the middle is the only clear spot for "kept"
        reach, radius = 14 * both * self.point, (19 if counts else 13) * self.point
        tag = self.pen.at(*self.spots.on_piece(self._shape(piece), icons, shift, reach, radius), self.point)
        outcome_badge(tag.at(12 * both, 0), piece)
        if number is not None:
            number_badge(tag.at(-19 * both, 0, 1 if piece.front.icons else 0.8), number)

    def _shape(self, piece: Piece) -> shapely.Polygon:
        return seen_from(self.side, self.sheet, piece.geometry)
