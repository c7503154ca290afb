"""A printed sheet: an outline, and icons on two faces."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeVar, get_args

import numpy as np
import shapely

from tearsim.display import Drawable
from tearsim.errors import InputError
from tearsim.paper.paper import Paper
from tearsim.paper.pickling import PicklesFields
from tearsim.paper.tear import Tear
from tearsim.paper.units import GRID, Geometries, Point, Points, Ring, Side
from tearsim.quest.cards import Deck
from tearsim.quest.cores import Cores
from tearsim.quest.icons import Icon, Kind
from tearsim.quest.names import Names, Word
from tearsim.quest.pictures import Picture

Scenery = Literal["meadow", "den", "sea", "stars", "map", "plain"]
SCENERIES: tuple[str, ...] = get_args(Scenery)
TOLERANCE = 0.1

CORNER_REACH = 0.5
_CORNER_ANGLE = 120.05  # degrees, with room for a hexagon whose points were rounded
G = TypeVar("G", bound=shapely.Geometry)


@dataclass(frozen=True, repr=False)
class Sheet(Drawable, PicklesFields):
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
    #: The code of the language that the maker's words are in, and that it is printed in.
    language: str = ""
    author: str = ""
    #: The maker's own names for categories.
    words: tuple[Word, ...] = ()
    #: The maker's own text for the printed rules.
    rules: str = ""

    def __repr__(self) -> str:
        width, height = self.size
        return (
            f"<Sheet {self.name!r}: {width:g} × {height:g} mm, {len(self.front)} front and {len(self.back)} back icons>"
        )

    @cached_property
    def icons(self) -> tuple[Icon, ...]:
        return (*self.front, *self.back)

    @cached_property
    def names(self) -> Names:
        kinds = (*self.own_kinds, *(icon.kind for icon in self.icons))
        return Names(self.language, self.words, {kind.name: kind for kind in kinds})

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

    @cached_property
    def _cores(self) -> dict[float, Cores]:
        """By tolerance."""
        return {}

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
