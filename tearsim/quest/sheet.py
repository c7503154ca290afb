"""A printed sheet: an outline, icons on two faces, and which pieces carry them whole or in part (rule P7)."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal, Self, TypeVar, get_args

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.display import Drawable
from tearsim.errors import InputError, within_limit
from tearsim.paper.crossings import check_shrinkable
from tearsim.paper.paper import Paper
from tearsim.paper.segments import box_pairs
from tearsim.paper.tear import Tear
from tearsim.paper.units import GRID, HAIR, Geometries, Indices, Point, Points, Ring, Side
from tearsim.quest.cards import Deck
from tearsim.quest.icons import Icon, Kind
from tearsim.quest.pictures import Picture

Scenery = Literal["meadow", "den", "sea", "stars", "map", "plain"]
SCENERIES: tuple[str, ...] = get_args(Scenery)
TOLERANCE = 0.1
MAX_ICON_PIECE_PAIRS = 500_000

Carried = dict[int, list[int]]

CORNER_REACH = 0.5
_CORNER_ANGLE = 120.05  # degrees, with room for a hexagon whose points were rounded
G = TypeVar("G", bound=shapely.Geometry)


@dataclass(frozen=True, eq=False)
class Cores:
    """Arrays with an entry for each icon, in front coordinates."""

    shapes: Geometries
    #: A grid step smaller, so that a piece which meets one overlaps the core by more than rounding.
    insides: Geometries
    #: A point in each part of each core, and the icon that it belongs to.
    marks: shapely.STRtree
    marked: Indices
    empty: Indices

    @classmethod
    def of(cls, silhouettes: Geometries, tolerance: float) -> Self:
        check_shrinkable(silhouettes, tolerance)
        # A hair less, so that a tear exactly `tolerance` deep touches the core whatever the rounding.
        shapes = shapely.buffer(silhouettes, HAIR - tolerance) if tolerance > HAIR else silhouettes
        insides = shapely.buffer(shapes, -GRID)
        parts, marked = shapely.get_parts(insides, return_index=True)
        marks = shapely.STRtree(shapely.point_on_surface(parts))
        return cls(shapes, insides, marks, marked, np.flatnonzero(shapely.is_empty(insides)))

    def carried(self, pieces: Geometries, lines: shapely.MultiLineString) -> tuple[Carried, Carried]:
        """For each piece's number, the numbers of its whole icons and of its partial ones, in file order."""
        piece_tree = shapely.STRtree(pieces)
        pairs = 0
        for icons, _ in box_pairs(piece_tree, self.shapes):
            pairs += len(icons)
            within_limit(pairs, MAX_ICON_PIECE_PAIRS, "pairs of an icon and a piece whose boxes overlap")

        torn = np.zeros(len(self.shapes), dtype=bool)
        torn[shapely.STRtree(self.shapes).query(lines, predicate="intersects")] = True
        return self.placed(pieces, np.zeros(len(pieces), dtype=np.intp), torn[None])

    def placed(self, pieces: Geometries, copy: Indices, torn: NDArray[np.bool_]) -> tuple[Carried, Carried]:
        """The same for many copies of the sheet: `copy` ascends with the pieces, and `torn` is by copy and icon."""
        # No line enters an untorn core, so one point places each of its parts.
        piece, mark = self.marks.query(pieces, predicate="contains")
        icon = self.marked[mark]
        pairs, parts_here = np.unique((piece * torn.shape[1] + icon)[~torn[copy[piece], icon]], return_counts=True)
        piece, icon = np.divmod(pairs, max(1, torn.shape[1]))
        whole = parts_here == np.bincount(self.marked)[icon]

        partial = [np.array([piece[~whole], icon[~whole]])]
        firsts = np.searchsorted(copy, np.arange(len(torn) + 1))
        for icons, first, stop in zip(map(np.flatnonzero, torn), firsts, firsts[1:], strict=False):
            on, hit = shapely.STRtree(self.insides[icons]).query(pieces[first:stop], predicate="intersects")
            partial.append(np.array([on + first, icons[hit]]))
        return _by_piece(piece[whole], icon[whole]), _by_piece(*np.concatenate(partial, axis=1))


def _by_piece(piece: Indices, icon: Indices) -> Carried:
    order = np.lexsort((icon, piece))
    pieces, firsts = np.unique(piece[order], return_index=True)
    icons, spans = icon[order].tolist(), pairwise([*firsts.tolist(), len(icon)])
    return {number: icons[first:stop] for number, (first, stop) in zip(pieces.tolist(), spans, strict=True)}


@dataclass(frozen=True, repr=False)
class Sheet(Drawable):
    """Made by `load_sheet` or `generate`, which check it."""

    name: str
    outline: Ring
    front: tuple[Icon, ...]
    back: tuple[Icon, ...] = ()
    #: The kinds that the sheet defines, whether or not it uses them.
    own_kinds: tuple[Kind, ...] = ()
    #: None leaves the corners to the outline's angles.
    listed_corners: Ring | None = None
    notes: str = ""
    #: The cards that it is played with, unless others are given.
    deck: Deck | None = None
    #: One of SCENERIES: the background that is drawn on a face without a picture.
    scenery: str = ""
    front_picture: Picture | None = None
    back_picture: Picture | None = None
    #: Shown under a face in the editor, and nowhere else.
    front_scan: Picture | None = None
    back_scan: Picture | None = None
    _cores: dict[float, Cores] = field(default_factory=dict, init=False, compare=False)

    def __repr__(self) -> str:
        width, height = self.size
        return (
            f"<Sheet {self.name!r}: {width:g} × {height:g} mm, {len(self.front)} front and {len(self.back)} back icons>"
        )

    @cached_property
    def icons(self) -> tuple[Icon, ...]:
        return (*self.front, *self.back)

    @cached_property
    def paper(self) -> Paper:
        return Paper(shapely.Polygon(self.outline))

    @property
    def size(self) -> tuple[float, float]:
        left, top, right, bottom = self.paper.shape.bounds
        return right - left, bottom - top

    @cached_property
    def supply(self) -> Counter[Kind]:
        """How many of each kind the front has."""
        return Counter(icon.kind for icon in self.front)

    def background(self, side: Side) -> Picture | None:
        """A face's picture, with a box that covers the paper. It is never scored."""
        picture = self.front_picture if side == "front" else self.back_picture
        return picture and picture.covering(self.paper.shape.bounds)

    def mirror_points(self, points: Points) -> Points:
        """The same spots as seen from the other face (rule P2)."""
        left, _, right, _ = self.paper.shape.bounds
        return np.column_stack([left + right - points[:, 0], points[:, 1]])

    def mirror(self, geometry: G) -> G:
        return shapely.transform(geometry, self.mirror_points)

    def front_lines(self, tears: Iterable[Tear]) -> list[Points]:
        return [tear.points if tear.side == "front" else self.mirror_points(tear.points) for tear in tears]

    @cached_property
    def silhouettes(self) -> Geometries:
        """One for each of `icons`, in front coordinates."""
        shapes = [icon.silhouette for icon in self.front] + [self.mirror(icon.silhouette) for icon in self.back]
        return np.array(shapes, dtype=object)

    def coreless(self, tolerance: float) -> list[Icon]:
        """The icons that vanish when shrunk by the tolerance."""
        if tolerance not in self._cores:
            self._cores[tolerance] = Cores.of(self.silhouettes, tolerance)
        return [self.icons[n] for n in self._cores[tolerance].empty]

    def cores(self, tolerance: float) -> Cores:
        if coreless := self.coreless(tolerance):
            raise InputError(*(no_core(icon, tolerance) for icon in coreless))
        return self._cores[tolerance]

    @cached_property
    def corners(self) -> Ring:
        """The corners that it was printed with (rule P8)."""
        if self.listed_corners is not None:
            return tuple(dict.fromkeys(self.listed_corners))
        points = np.array(self.outline)
        (ax, ay), (bx, by) = (points - np.roll(points, 1, axis=0)).T, (np.roll(points, -1, axis=0) - points).T
        turn = np.degrees(np.arctan2(ax * by - ay * bx, ax * bx + ay * by))
        inside = 180 - turn * (1 if self.paper.shape.exterior.is_ccw else -1)
        return tuple(point for point, angle in zip(self.outline, inside, strict=True) if angle <= _CORNER_ANGLE)

    @cached_property
    def corner_patches(self) -> Geometries:
        """For each corner, the paper that a piece must hold to have it, less the rounding of the grid."""
        patches = [self._patch(corner) for corner in self.corners]
        return np.array(patches, dtype=object)

    def _patch(self, corner: Point) -> shapely.Geometry:
        disc = shapely.Point(corner).buffer(CORNER_REACH, quad_segs=32)
        nearby = shapely.make_valid(shapely.clip_by_rect(self.paper.shape, *disc.buffer(CORNER_REACH).bounds))
        return (disc & nearby).buffer(-2 * GRID)


def no_core(icon: Icon, tolerance: float) -> str:
    return f"{icon.id} has no core: nothing is left of it when it is shrunk by the tolerance, {tolerance:g} mm"


def rectangle(width: float, height: float) -> Ring:
    return (0, 0), (width, 0), (width, height), (0, height)
