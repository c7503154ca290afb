"""Kinds of icon, the art that gives each its silhouette, and icons placed on a sheet."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self, get_args
from unicodedata import normalize

import numpy as np
import shapely

from tearsim.paper.pickling import PicklesFields
from tearsim.paper.units import Point, Points, Ring, Side
from tearsim.quest.pictures import Picture

Category = Literal["weapon", "monster", "boss", "treasure", "curse"]
Area = shapely.Polygon | shapely.MultiPolygon
#: Areas with their colours, in painting order.
Fills = tuple[tuple[Area, str], ...]
#: An affine map, in the order of SVG's `matrix(a b c d e f)`.
Matrix = tuple[float, float, float, float, float, float]

CATEGORIES: tuple[Category, ...] = get_args(Category)
FRONT_CATEGORIES: tuple[Category, ...] = ("weapon", "monster", "boss")

#: The shares of red, green and blue in how light a colour looks.
LUMA = (0.299, 0.587, 0.114)

INK = "#2b2733"
# Brightnesses: one that is hard to see on white paper, and one that can't be seen.
PALE, WHITISH = 0.8, 0.92
#: Art is outlined if over this share of its edge is pale.
PALE_RIM = 0.35
#: As a share of an icon's size.
OUTLINE_WIDTH = 0.028
_RIM_DEPTH = 0.001
_RIM_STEPS = (np.arange(48) + 0.5) / 48

_PLAIN_COLOURS = {
    "weapon": "#8fa3b8",
    "monster": "#7fb069",
    "boss": "#c8553d",
    "treasure": "#f2b632",
    "curse": "#7b4b94",
}


def fold(name: str) -> str:
    """Kinds and card ids match whatever their letter case and outer spaces, and however accents are stored."""
    return normalize("NFC", normalize("NFD", name.strip()).casefold()).replace("\xa0", " ")


def lowered(name: str) -> str:
    """As `fold`, but ß stays."""
    return normalize("NFC", name.strip().lower()).replace("\xa0", " ")


@dataclass(frozen=True)
class Shape(PicklesFields):
    """A filled polygon. `fill` is `#rrggbb`."""

    polygon: Ring
    fill: str
    holes: tuple[Ring, ...] = ()
    notes: str = ""

    @cached_property
    def area(self) -> Area:
        painted: shapely.Geometry = enclosed(self.polygon)
        if self.holes:
            painted = shapely.difference(painted, shapely.union_all([enclosed(hole) for hole in self.holes]))
        return areas_only(painted)


@dataclass(frozen=True)
class Kind(PicklesFields):
    name: str
    category: Category
    #: What a treasure earns or a curse costs; 0 on the front.
    value: int = 0
    art: tuple[Shape, ...] = field(default=(), repr=False)
    notes: str = field(default="", repr=False)
    #: Drawn in place of the art and cut to its silhouette. Its box is in the art's coordinates.
    picture: Picture | None = field(default=None, repr=False)
    #: The name of several, if the maker gave it.
    plural: str = field(default="", repr=False)
    #: How the name is shown, where `fold` has changed its letters: "gießkanne" for "giesskanne".
    spelling: str = field(default="", repr=False)

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def side(self) -> Side:
        return "front" if self.category in FRONT_CATEGORIES else "back"

    @cached_property
    def _outline(self) -> Area:
        return solid(shape.area for shape in self.art)

    @cached_property
    def silhouette(self) -> Area:
        """The art's outline, with its box centred on (0, 0) and 1 long on the longer side."""
        return self._to_unit(self._outline)

    @cached_property
    def fills(self) -> Fills:
        """The art as it was given, at the silhouette's scale."""
        return tuple((self._to_unit(shape.area), shape.fill) for shape in self.art)

    @cached_property
    def painted(self) -> Fills:
        """What is drawn: the art, with an outline if it is too pale for paper."""
        return _outlined_if_pale(self.fills, self.silhouette) if self.art else ()

    @cached_property
    def pictured(self) -> Picture | None:
        """The picture, with its box at the silhouette's scale."""
        return self.picture and self.picture.moved_to(self._to_unit(shapely.box(*self.picture.box)).bounds)

    @cached_property
    def colour(self) -> str:
        """The colour of the largest shape after the first, which is often the outline's ink."""
        shapes = self.art[1:] or self.art
        return max(shapes, key=lambda shape: shape.area.area).fill if shapes else _PLAIN_COLOURS[self.category]

    def _to_unit(self, area: Area) -> Area:
        low, high = np.reshape(self._outline.bounds, (2, 2))
        return shapely.transform(area, lambda points: (points - (low + high) / 2) / (high - low).max())


def brightness(colour: str) -> float:
    """How light `#rrggbb` looks, from 0 to 1."""
    return float(np.dot(LUMA, list(bytes.fromhex(colour[1:])))) / 255


def span(area: shapely.Geometry) -> float:
    """The longer side of its bounding box."""
    left, top, right, bottom = shapely.bounds(area)
    return float(max(right - left, bottom - top))


def rim_points(area: Area) -> Points:
    """Points spread evenly along its edge."""
    return shapely.get_coordinates(shapely.line_interpolate_point(area.boundary, _RIM_STEPS, normalized=True))


def _outlined_if_pale(fills: Fills, silhouette: Area) -> Fills:
    """Art whose edge would not show on white paper gets a line of ink just inside its silhouette."""
    dark = np.array([brightness(colour) <= PALE for _, colour in fills])
    if dark.all():
        return fills
    areas, reach = np.array([area for area, _ in fills], dtype=object), _RIM_DEPTH * span(silhouette)
    rim = np.asarray(shapely.points(rim_points(silhouette)))
    points, shapes = shapely.STRtree(areas).query(rim, predicate="dwithin", distance=reach)
    top = np.full(len(rim), -1)
    np.maximum.at(top, points, shapes)
    shows = (top >= 0) & dark[top]
    return (*fills, _outline_of(silhouette)) if (~shows).mean() > PALE_RIM else fills


def _outline_of(silhouette: Area) -> tuple[Area, str]:
    width = OUTLINE_WIDTH * span(silhouette)
    inside = silhouette.simplify(width / 4).buffer(-width, quad_segs=3)
    return areas_only(silhouette - inside), INK


def enclosed(ring: Ring) -> shapely.Polygon:
    # Given points, Polygon would convert them one at a time.
    return shapely.Polygon(shapely.linearrings(np.array(ring, dtype=np.float64)))


def areas_only(geometry: shapely.Geometry) -> Area:
    """The polygons of an overlay's result, without its stray lines and points."""
    parts = shapely.get_parts(shapely.get_parts(geometry))
    polygons = [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]
    return polygons[0] if len(polygons) == 1 else shapely.MultiPolygon(polygons)


def solid(areas: Iterable[Area]) -> Area:
    """The union, with holes filled."""
    union = areas_only(shapely.union_all(list(areas)))
    if isinstance(union, shapely.Polygon):
        return shapely.Polygon(union.exterior)
    # Parts that touch at points can enclose a hole that belongs to none of them.
    return areas_only(shapely.union_all(shapely.get_parts(shapely.polygonize([part.exterior for part in union.geoms]))))


@dataclass(frozen=True)
class Icon(PicklesFields):
    """Either its kind's art, placed by `at`, `size` and `rotate`; or its own `rings`, with any `art` or `picture`.

    All its coordinates are as seen on its own face.
    """

    id: str
    kind: Kind
    at: Point | None = None
    size: float = 0
    rotate: float = 0
    rings: tuple[Ring, ...] = field(default=(), repr=False)
    art: tuple[Shape, ...] = field(default=(), repr=False)
    notes: str = field(default="", repr=False)
    picture: Picture | None = field(default=None, repr=False)

    @property
    def side(self) -> Side:
        return self.kind.side

    @cached_property
    def silhouette(self) -> Area:
        if self.at is not None:
            return self._placed(self.kind.silhouette)
        parts = [enclosed(ring) for ring in self.rings]
        return parts[0] if len(parts) == 1 else solid(parts)

    @cached_property
    def painted(self) -> Fills:
        """What is drawn: the art, with an outline if it is too pale for paper. A bare polygon always has one."""
        if self.at is not None:
            return tuple((self._placed(area), fill) for area, fill in self.kind.painted)
        if self.art and self.fills:
            return _outlined_if_pale(self.fills, self.silhouette)
        return (*self.fills, _outline_of(self.silhouette))

    @cached_property
    def fills(self) -> Fills:
        """The art as it was given."""
        if self.at is not None:
            return tuple((self._placed(area), fill) for area, fill in self.kind.fills)
        if not self.art:
            return ((self.silhouette, self.kind.colour),)
        clipped = ((areas_only(shape.area & self.silhouette), shape.fill) for shape in self.art)
        return tuple((area, fill) for area, fill in clipped if not area.is_empty)

    @property
    def pictured(self) -> Picture | None:
        """What is drawn in place of `painted`: laid at its box, moved by `matrix`, and cut to the silhouette."""
        return self.picture if self.at is None else self.kind.pictured

    @property
    def matrix(self) -> Matrix:
        """From the kind's silhouette to the face. It moves nothing for an icon that has its own rings."""
        if self.at is None:
            return 1, 0, 0, 1, 0, 0
        angle = math.radians(self.rotate % 360)
        # With y running down, the usual matrix turns clockwise.
        cos, sin = (self.size * np.round([math.cos(angle), math.sin(angle)], 15)).tolist()
        return cos, sin, -sin, cos, *self.at

    def moved(self, right: float, down: float) -> Self:
        """The same icon elsewhere on its face."""
        if self.at is not None:
            return replace(self, at=(self.at[0] + right, self.at[1] + down))

        def shifted(ring: Ring) -> Ring:
            return tuple((x + right, y + down) for x, y in ring)

        art = (replace(s, polygon=shifted(s.polygon), holes=tuple(map(shifted, s.holes))) for s in self.art)
        picture = self.picture and self.picture.moved_to(tuple(np.add(self.picture.box, [right, down] * 2).tolist()))
        return replace(self, rings=tuple(map(shifted, self.rings)), art=tuple(art), picture=picture)

    def _placed(self, unit: Area) -> Area:
        matrix = np.reshape(self.matrix, (3, 2))
        return shapely.transform(unit, lambda points: points @ matrix[:2] + matrix[2])
