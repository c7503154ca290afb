"""One face of a sheet: its paper, its icons, and the tears on it."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Self, cast

import numpy as np
import shapely
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from tearsim.draw import palette
from tearsim.draw.backgrounds import paint_background
from tearsim.draw.lettering import font, shortened
from tearsim.draw.palette import legible_on
from tearsim.draw.pen import FilledPath, Pen, area_path, line_path
from tearsim.errors import InputWarning
from tearsim.paper.tear import Tear
from tearsim.paper.units import Side
from tearsim.quest.icons import Icon, Kind
from tearsim.quest.names import Names
from tearsim.quest.sheet import G, Sheet

_ONE_BY_ONE = 300  # icons; beyond it, paths of one colour are merged, because matplotlib's cost is per path
_BATCH = 200
_MOST_VERTICES = 4_000_000
_LABEL_EMS = 12
_LABEL_MARGIN = 1.15
_SHOW_THROUGH = 0.42
_RING_ROOM = 1.12


class IconPainter:
    """Paints icons, and works out the paths of each only once. `plain` paints silhouettes only, for thumbnails."""

    def __init__(self, *, plain: bool = False) -> None:
        self._plain = plain
        self._of_kind: dict[Kind, list[FilledPath]] = {}
        self._of_icon: dict[str, list[FilledPath]] = {}

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        """Full art, unless the sheet repeats so much of it that memory would run out."""
        uses = Counter(icon.kind for icon in sheet.icons if icon.at is not None)
        vertices = sum(
            count * shapely.count_coordinates([area for area, _ in kind.painted]) for kind, count in uses.items()
        )
        if vertices > _MOST_VERTICES:
            message = f"the icons' art comes to over {_MOST_VERTICES:,} vertices, so only silhouettes are drawn"
            warnings.warn(message, InputWarning, stacklevel=1)
        return cls(plain=vertices > _MOST_VERTICES)

    def paint(self, pen: Pen, icons: Sequence[Icon]) -> None:
        """As seen on the icons' own face."""
        pen.paint(self.paths([icon for icon in icons if self._plain or not icon.pictured]))
        for icon in () if self._plain else icons:
            if icon.pictured and icon.at is not None:
                pen.at(*icon.at, icon.size, turn=icon.rotate % 360).picture(icon.pictured, within=icon.kind.silhouette)
            elif icon.pictured:
                pen.picture(icon.pictured, within=icon.silhouette)

    def paths(self, icons: Sequence[Icon]) -> list[FilledPath]:
        """In painting order."""
        if len(icons) <= _ONE_BY_ONE:
            return [path for icon in icons for path in self._icon(icon)]
        merged: dict[tuple[int, int, str], list[Path]] = defaultdict(list)
        for n, icon in enumerate(sorted(icons, key=lambda icon: icon.kind.name)):
            for layer, (path, colour) in enumerate(self._icon(icon)):
                merged[n // _BATCH, layer, colour].append(path)
        return [(Path.make_compound_path(*merged[key]), key[2]) for key in sorted(merged)]

    def vertices(self, icon: Icon) -> int:
        return sum(len(path) for path, _ in self._icon(icon))

    def _icon(self, icon: Icon) -> list[FilledPath]:
        if icon.id not in self._of_icon:
            self._of_icon[icon.id] = self._work_out(icon)
        return self._of_icon[icon.id]

    def _work_out(self, icon: Icon) -> list[FilledPath]:
        if self._plain:
            return [(area_path(icon.silhouette), icon.kind.colour)]
        if icon.at is None:
            paths = [(area_path(area), colour) for area, colour in icon.painted]
            return paths if icon.art else [*paths, (_label(icon), legible_on(icon.kind.colour))]
        if icon.kind not in self._of_kind:
            self._of_kind[icon.kind] = _kind_paths(icon.kind)
        place = Affine2D().scale(icon.size).rotate_deg(icon.rotate % 360).translate(*icon.at)
        return [(path.transformed(place), colour) for path, colour in self._of_kind[icon.kind]]


def paint_specimen(pen: Pen, icon: Icon) -> None:
    """What the icon's kind looks like on its sheet, 1 wide about (0, 0)."""
    if icon.at is None:
        IconPainter().paint(pen.at(-0.5, -0.5).fitted(icon.silhouette.bounds, 1, 1), [icon])
    elif icon.kind.pictured:
        pen.picture(icon.kind.pictured, within=icon.kind.silhouette)
    else:
        pen.paint(_kind_paths(icon.kind))


def _kind_paths(kind: Kind) -> list[FilledPath]:
    """A kind's art, centred on (0, 0) and 1 long on its longer side."""
    return [(area_path(area), colour) for area, colour in kind.painted]


def _label(icon: Icon) -> Path:
    """The kind's name, about as large as fits inside a bare polygon, across it or up it."""
    letters, width, height = _lettered(Names(kinds={icon.kind.name: icon.kind}).one(icon.kind.name))
    shape = icon.silhouette
    left, top, right, bottom = shape.bounds
    span = max(right - left, bottom - top)
    middle, rim = shapely.get_coordinates(shapely.maximum_inscribed_circle(shape, span / 30))
    if shape.contains(shape.centroid.buffer(0.85 * np.hypot(*(rim - middle)), quad_segs=2)):
        middle = shapely.get_coordinates(shape.centroid)[0]
    for size in span / max(width, 2 * height) * 0.85 ** np.arange(1, 20):
        for turn, box in ((0, (width, height)), (-90, (1.5 * height, 1.3 * width))):
            half = size * _LABEL_MARGIN * np.array(box) / 2
            if shape.contains(shapely.box(*(middle - half), *(middle + half))):
                return letters.transformed(Affine2D().scale(size).rotate_deg(turn).translate(*middle))
    return Path(np.empty((0, 2)))


@lru_cache(maxsize=256)
def _lettered(name: str) -> tuple[Path, float, float]:
    """A name as outlines centred on (0, 0), with its width and height."""
    text = shortened(name, _LABEL_EMS, 1, "bold").replace("$", r"\$")
    outlines = TextPath((0, 0), text, size=1, prop=font("bold", text), usetex=False)
    points = np.asarray(outlines.vertices)[np.asarray(outlines.codes) != Path.CLOSEPOLY]
    if not len(points):
        return Path(np.empty((0, 2))), 1, 1
    low, high = points.min(axis=0), points.max(axis=0)
    width, height = high - low
    return outlines.transformed(Affine2D().translate(*-(low + high) / 2).scale(1, -1)), width, height


def seen_from(side: Side, sheet: Sheet, geometry: G) -> G:
    """Geometry in front coordinates, as it lies on one face."""
    return geometry if side == "front" else sheet.mirror(geometry)


def paint_icons(pen: Pen, sheet: Sheet, side: Side) -> None:
    """A face's icons, as far as they lie on the paper."""
    paper = seen_from(side, sheet, sheet.paper.shape)
    IconPainter.of(sheet).paint(pen.inside(paper), sheet.front if side == "front" else sheet.back)


def paint_face(pen: Pen, sheet: Sheet, side: Side, *, light: bool = False) -> None:
    """The paper and its icons. Held to the `light`, the other face shows through pale and outlined."""
    paper = seen_from(side, sheet, sheet.paper.shape)
    pen.fill(paper, palette.SHEET[side])
    paint_background(pen.inside(paper), sheet, side)
    if light:
        _show_through(pen.inside(paper), sheet, sheet.back if side == "front" else sheet.front)
    paint_icons(pen, sheet, side)
    if light:
        behind = sheet.back if side == "front" else sheet.front
        shadows = [sheet.mirror(icon.silhouette) for icon in behind]
        pen.inside(paper).outline(shadows, palette.INK, 0.8 / pen.scale, dashes=(2, 2.5))


def _show_through(pen: Pen, sheet: Sheet, icons: Sequence[Icon]) -> None:
    left, _, right, _ = sheet.paper.shape.bounds
    IconPainter.of(sheet).paint(pen.mirrored((left + right) / 2), icons)
    pen.fill(sheet.paper.shape.envelope, palette.SHEET["front"], alpha=1 - _SHOW_THROUGH)


def paint_tears(pen: Pen, sheet: Sheet, tears: Iterable[Tear], side: Side) -> None:
    lines = seen_from(side, sheet, shapely.MultiLineString(sheet.front_lines(tears)))
    on_paper, path = pen.inside(seen_from(side, sheet, sheet.paper.shape)), line_path(lines)
    on_paper.stroke(path, palette.WHITE, 3.6 / pen.scale)
    on_paper.stroke(path, palette.RED, 1.8 / pen.scale)


def ring_round(marked: Icon | shapely.Geometry) -> shapely.Polygon:
    shape = marked.silhouette if isinstance(marked, Icon) else marked
    middle = shapely.centroid(shapely.minimum_bounding_circle(shapely.convex_hull(shape)))
    return cast(
        "shapely.Polygon", middle.buffer(_RING_ROOM * shapely.minimum_bounding_radius(shapely.convex_hull(shape)))
    )
