"""Drawing shapes and text on an Axes, in whatever units suit the job."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import Any, Literal, Self, cast

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.path import Path
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Transform

from tearsim.draw.images import ImageSource, PlacedImage
from tearsim.draw.lettering import LEADING, Style, fitting_size, font, printable, shortened, width_of, wrapped
from tearsim.draw.notebook import NotebookFigure
from tearsim.draw.palette import DARK, INK, Backdrop
from tearsim.paper.units import Geometries, Point

Shapes = shapely.Geometry | Sequence[shapely.Geometry] | Geometries
Align = Literal["left", "center", "right"]
Bounds = tuple[float, float, float, float]
FilledPath = tuple[Path, str]

POINTS_PER_INCH = 72
_LINE: dict[str, Any] = {"facecolors": "none", "capstyle": "round", "joinstyle": "round"}
_WORTH_CULLING = 400  # vertices
_CAP_HEIGHT = 0.73
_SMALLEST_SHRINK = 0.6
_SMALLEST_FONT = 1  # points; FreeType goes no lower


def area_path(areas: Shapes) -> Path:
    """Polygons as one path. Matplotlib fills by winding, so holes must run against their shells."""
    return _cached_area_path(areas) if isinstance(areas, shapely.Geometry) else _area_path(areas)


def _area_path(areas: Shapes) -> Path:
    return _path(shapely.get_rings(shapely.orient_polygons(shapely.get_parts(areas))), closed=True)


#: A sheet's background and its kinds' art are painted again on every piece and card.
_cached_area_path = lru_cache(maxsize=512)(_area_path)


def line_path(lines: Shapes) -> Path:
    return _path(shapely.get_parts(lines), closed=False)


def _path(lines: Geometries, *, closed: bool) -> Path:
    points, line = shapely.get_coordinates(lines, return_index=True)
    codes = np.where(np.diff(line, prepend=-1) != 0, Path.MOVETO, Path.LINETO)
    if closed:
        codes[np.diff(line, append=-1) != 0] = Path.CLOSEPOLY
    return Path(points, codes)


def rounded_box(left: float, top: float, width: float, height: float, radius: float) -> shapely.Polygon:
    radius = min(radius, 0.499 * width, 0.499 * height)
    return cast(
        "shapely.Polygon",
        shapely.box(left + radius, top + radius, left + width - radius, top + height - radius).buffer(radius),
    )


def disc(x: float, y: float, radius: float) -> shapely.Polygon:
    return cast("shapely.Polygon", shapely.Point(x, y).buffer(radius))


def star(x: float, y: float, radius: float, *, tips: int = 12, depth: float = 0.16) -> shapely.Polygon:
    steps = np.arange(2 * tips)
    angles, radii = steps * math.pi / tips, radius * (1 - depth * (steps % 2))
    return shapely.Polygon(np.column_stack([x + radii * np.sin(angles), y - radii * np.cos(angles)]))


@dataclass(frozen=True, eq=False)
class _Clip:
    areas: Shapes
    frame: Affine2D

    @cached_property
    def path(self) -> Path:
        return area_path(self.areas)

    @cached_property
    def on_axes(self) -> shapely.Geometry:
        """As one valid shape in the Axes' coordinates. A ragged outline may cross itself."""
        parts = shapely.transform(shapely.get_parts(self.areas), self.frame.transform)
        shape = shapely.union_all(shapely.buffer(shapely.make_valid(parts), 0))
        shapely.prepare(shape)
        return shape

    def culled(self, path: Path, frame: Affine2D) -> Path:
        """A long path without its rings that can't show, such as most of a background's on a small piece."""
        if len(path) < _WORTH_CULLING or path.codes is None or not len(self.path):
            return path
        vertices, codes = np.asarray(path.vertices), np.asarray(path.codes)
        starts, points = np.flatnonzero(codes == Path.MOVETO), frame.transform(vertices)
        clip = self.frame.transform(self.path.vertices)
        before, beyond = (
            np.maximum.reduceat(points, starts) < clip.min(axis=0),
            np.minimum.reduceat(points, starts) > clip.max(axis=0),
        )
        shows = np.repeat(~(before | beyond).any(axis=1), np.diff(starts, append=len(path)))
        return Path(vertices[shows], codes[shows])


def _points_in_unit(artist: Artist, renderer: RendererBase) -> float:
    pixels = math.sqrt(abs(np.linalg.det(artist.get_transform().get_affine().get_matrix())))
    return pixels / float(renderer.points_to_pixels(1))  # type: ignore[arg-type]


class _Strokes(PathCollection):
    """Lines whose widths are in their own coordinates, so that they keep in step when the Axes is zoomed."""

    widths: Sequence[float] = ()

    def draw(self, renderer: RendererBase) -> None:
        unit = _points_in_unit(self, renderer)
        self.set_linewidth([width * unit for width in self.widths])
        super().draw(renderer)


def _found(properties: FontProperties) -> FontProperties:
    """With its file, if it needs only one. Otherwise matplotlib searches all fonts again for each size."""
    family, *others = properties.get_family()
    if not others:
        properties.set_file(_font_file(family, properties.get_weight()))
    return properties


@cache
def _font_file(family: str, weight: Any) -> str:
    return findfont(FontProperties(family=[family], weight=weight, style="normal", variant="normal", stretch="normal"))


class _ClippedText(Text):
    """The raster renderer clips text only to rectangles, so there it is drawn as paths.

    Its `height` is in its own coordinates, since it is part of what is printed on the paper.
    """

    height = 1.0

    def draw(self, renderer: RendererBase) -> None:
        self.set_fontsize(max(self.height * _points_in_unit(self, renderer), _SMALLEST_FONT))
        self.set_path_effects([] if renderer.option_scale_image() else [Normal()])
        super().draw(renderer)


@dataclass(frozen=True)
class Pen:
    """Later strokes cover earlier ones. Places, line widths and text sizes are all in the pen's own units."""

    axes: Axes
    frame: Affine2D = field(default_factory=Affine2D)
    #: How many points a unit is.
    scale: float = 1
    theme: Backdrop = DARK
    _clip: _Clip | None = None

    @classmethod
    def on_new_figure(cls, background: Backdrop | str) -> Self:
        """A pen whose unit is a point, with y running down. `finish` gives the figure its size."""
        theme = background if isinstance(background, Backdrop) else replace(DARK, table=background)
        axes = NotebookFigure(facecolor=theme.table).add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        return cls(axes, theme=theme)

    def finish(self, width: float, height: float) -> Figure:
        figure = self.axes.figure
        assert isinstance(figure, Figure)
        figure.set_size_inches(width * self.scale / POINTS_PER_INCH, height * self.scale / POINTS_PER_INCH)
        self.axes.set(xlim=(0, width * self.scale), ylim=(height * self.scale, 0))
        return figure

    def at(self, x: float, y: float, scale: float = 1, *, turn: float = 0) -> Self:
        """A pen with its origin at this spot. `turn` is in degrees clockwise."""
        matrix = self.frame.get_matrix() @ Affine2D().scale(scale).rotate_deg(turn).translate(x, y).get_matrix()
        return replace(self, frame=Affine2D(matrix), scale=self.scale * scale)

    def upright(self, spot: Point, scale: float) -> Self:
        """As `at`, but level however this pen is turned."""
        return self.at(*spot, scale, turn=-self._turn)

    def mirrored(self, x: float) -> Self:
        """A pen for which left and right are swapped about `x`."""
        return replace(self, frame=Affine2D(self.frame.get_matrix() @ [[-1, 0, 2 * x], [0, 1, 0], [0, 0, 1]]))

    def fitted(self, bounds: Bounds, width: float, height: float, *, most: float = math.inf) -> Self:
        """A pen for which `bounds` lie in the middle of a box at this one's origin, as large as they fit.

        `most` is the largest scale allowed.
        """
        left, top, right, bottom = bounds
        scale = min(width / (right - left), height / (bottom - top), most)
        return self.at((width - scale * (left + right)) / 2, (height - scale * (top + bottom)) / 2, scale)

    def inside(self, areas: Shapes) -> Self:
        return replace(self, _clip=_Clip(areas, self.frame))

    def in_points(self, spot: Point) -> Self:
        """A pen at this spot for a mark that keeps its size however large the sheet is."""
        return self.upright(spot, 1 / self.scale)

    def paint(self, filled: Iterable[FilledPath], *, alpha: float | None = None) -> None:
        if layers := list(filled):
            colours = [colour for _, colour in layers]
            paths = [self._clip.culled(path, self.frame) if self._clip else path for path, _ in layers]
            self._add(
                PathCollection(
                    paths,
                    facecolors=np.array([to_rgba(colour) for colour in colours]),
                    edgecolors="none",
                    linewidths=0,
                    alpha=alpha,
                )
            )

    def fill(self, areas: Shapes, colour: str, *, alpha: float | None = None) -> None:
        self.paint([(area_path(areas), colour)], alpha=alpha)

    def picture(self, source: ImageSource, *, within: shapely.Geometry | None = None, opacity: float = 1) -> None:
        """An image at its box, clipped to `within` as well as to the pen's own clip."""
        pen = self
        if within is not None:
            area = shapely.transform(within, self.frame.transform)
            if self._clip and not shapely.contains(self._clip.on_axes, area):
                area = shapely.buffer(shapely.make_valid(area) & self._clip.on_axes, 0)
            if shapely.is_empty(area):
                return
            pen = replace(self, _clip=_Clip(area, Affine2D()))
        pen._add(PlacedImage(source, opacity))

    def outline(self, areas: Shapes, colour: str, width: float, *, dashes: Sequence[float] = ()) -> None:
        self.stroke(area_path(areas), colour, width, dashes=dashes)

    def line(self, points: Sequence[Point], colour: str, width: float, *, dashes: Sequence[float] = ()) -> None:
        self.stroke(Path(points), colour, width, dashes=dashes)

    def stroke(self, path: Path, colour: str, width: float, *, dashes: Sequence[float] = ()) -> None:
        """`dashes` are lengths on and off, in line widths."""
        style: Any = [(0, tuple(dashes))] if dashes else "solid"
        lines = _Strokes([path], linewidths=width * self.scale, linestyles=style, edgecolors=colour, **_LINE)
        lines.widths = [width]
        self._add(lines)

    def glow(self, path: Path, colour: str, width: float, *, alpha: float, steps: int) -> None:
        """A line that fades to each side, as faint lines of several widths. `alpha` is that of its middle."""
        lines = _Strokes([path] * steps, alpha=1 - (1 - alpha) ** (1 / steps), edgecolors=colour, **_LINE)
        lines.widths = [width * ((n + 1) / steps) ** 1.4 for n in range(steps)]
        self._add(lines)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        colour: str = INK,
        *,
        style: Style = "plain",
        align: Align = "left",
        width: float = math.inf,
    ) -> None:
        """One line, with the middle of its capitals at `y`. It shrinks to fit `width`, and then is cut short."""
        if (natural := width_of(text, size, style)) > width:
            size *= max(_SMALLEST_SHRINK, 0.999 * width / natural)
        if size * self.scale >= _SMALLEST_FONT:
            line, baseline = shortened(text, width, size, style), y + size * _CAP_HEIGHT / 2
            label = (_ClippedText if self._clip else Text)(
                x, baseline, line, color=colour, fontproperties=_found(font(style, line)), parse_math=False
            )
            label.set(fontsize=size * self.scale, ha=align, rotation=-self._turn, rotation_mode="anchor")
            if isinstance(label, _ClippedText):
                label.height = size
            self._add(label)

    def paragraph(
        self,
        x: float,
        top: float,
        text: str,
        size: float,
        colour: str = INK,
        *,
        width: float,
        style: Style = "plain",
        align: Align = "left",
        most: int | None = None,
    ) -> float:
        """Wrapped text of at most `most` lines. Returns its height."""
        lines = wrapped(text, width, size, style, most=most)
        for n, line in enumerate(lines):
            self.text(x, top + (n + 0.5) * size * LEADING, line, size, colour, style=style, align=align)
        return len(lines) * size * LEADING

    def block(
        self, text: str, size: float, colour: str = INK, *, box: Point, style: Style = "plain", align: Align = "center"
    ) -> None:
        """All of a text within a box of this width and height about (0, 0), wrapped and shrunk as it needs."""
        size = fitting_size(text, *box, size, style)
        lines = wrapped(printable(text), box[0], size, style)
        x = {"left": -0.5, "center": 0, "right": 0.5}[align] * box[0]
        for n, line in enumerate(lines):
            self.text(x, (n - (len(lines) - 1) / 2) * size * LEADING, line, size, colour, style=style, align=align)

    @property
    def _turn(self) -> float:
        (run, _, _), (fall, _, _), _ = self.frame.get_matrix()
        return math.degrees(math.atan2(fall, run))

    @property
    def _transform(self) -> Transform:
        return self.frame + self.axes.transData

    def _add(self, artist: Artist) -> None:
        artist.set_transform(self._transform)
        artist.set_zorder(1)
        artist.set_snap(False)  # snapping to pixels would move a silhouette's edge
        if self._clip:
            artist.set_clip_path(self._clip.path, self._clip.frame + self.axes.transData)
            artist.set_clip_box(self.axes.bbox)
        artist.set_in_layout(False)  # measuring every path would be slow, and the Axes holds them all
        self.axes.add_artist(artist)
