"""Painting paper: its soft shadow, grain, torn edges and slits, with whatever is printed on it."""

import base64
import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import shapely
from matplotlib.path import Path
from numpy.typing import NDArray
from PIL import Image

from tearsim.draw.edges import DrawnEdges, EdgeMaker, noise
from tearsim.draw.pen import Bounds, Pen, Shapes, area_path, line_path
from tearsim.paper.paper import Paper
from tearsim.paper.units import Points, Side

# Lengths are in millimetres. static/draw/board.css gives the pages the same colours and widths.
_CORE = "#fffefa"  # the bare inside of the paper
_CORE_WIDTH, _CORE_SHARE = 1.3, 0.14  # every torn edge shows a line of it, this far across the bevel
_INNER_CORE, _INNER_SHARE = "#f8f3e6", 0.55  # the bevel is a shade darker where it is near the skin
_SKIN_EDGE, _SKIN_EDGE_WIDTH = "#6b4f2a47", 0.07
_RIM, _RIM_WIDTH = "#5b402280", 0.1
_SLIT_WIDTH = 0.22
_FIBRE, _FIBRE_WIDTH = "#fffefad9", 0.05
_SHADOW_SHIFT, _SHADOW_BLUR, _SHADOW_STEPS = (0.35, 0.7), 2.8, 7
_GRAIN_COLOUR, _GRAIN_ALPHA = (110, 84, 48), 22
_GRAIN_TILE, _GRAIN_PIXELS = 32, 256
_FINE_GRAIN = 6  # points to a millimetre, from which the grain is drawn at its full resolution
_MOST_GRAIN = 3_000_000  # pixels


def paint_scrap(
    pen: Pen,
    shape: shapely.Polygon,
    whole: shapely.Polygon,
    colour: str,
    paint: Callable[[Pen], None] | None = None,
    side: Side = "front",
) -> None:
    """A torn part of any `whole` paper, with what `paint` prints on it. `side` says which bevels show."""
    edges = EdgeMaker.of(whole).edges(Paper(shape))
    paint_shadow(pen, shape)
    pen.fill(edges.outline, colour)
    inside = pen.inside(edges.outline)
    if paint:
        paint(inside)
    paint_grain(inside, shape.bounds)
    paint_core(inside, [edges], side)
    paint_edges(pen, [edges], side)


def paint_shadow(pen: Pen, shapes: Shapes, *, size: float = 1) -> None:
    """`size` scales its shift and blur, which suit an A5 sheet."""
    below, path = pen.at(*(size * shift for shift in _SHADOW_SHIFT)), area_path(shapely.simplify(shapes, 0.1 * size))
    below.paint([(path, pen.theme.shadow)], alpha=0.13)
    below.glow(path, pen.theme.shadow, _SHADOW_BLUR * size, alpha=0.3, steps=_SHADOW_STEPS)


def paint_grain(pen: Pen, bounds: Bounds) -> None:
    """Over a box; give a pen that is clipped to the paper."""
    left, top, right, bottom = (edge / _GRAIN_TILE for edge in bounds)
    tiles = math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)
    pixels = _GRAIN_PIXELS // (1 if pen.scale >= _FINE_GRAIN else 2)
    if (tiles[2] - tiles[0]) * (tiles[3] - tiles[1]) * pixels**2 <= _MOST_GRAIN:
        pen.picture(_Grain(tiles, pixels))


def paint_core(inside: Pen, pieces: Sequence[DrawnEdges], side: Side) -> None:
    """The thin pale line along every torn edge. Paint it under the icons, since it doesn't keep clear of them."""
    lines = [edge + _CORE_SHARE * (skin - edge) for edge, skin in _stretches(pieces, side)]
    inside.stroke(_joined(lines), _CORE, _CORE_WIDTH)


def paint_slits(inside: Pen, lines: Sequence[Points]) -> None:
    """At their full width, whatever they cross. Paint them over torn icons and under whole ones."""
    inside.stroke(_joined(lines), _CORE, _CORE_WIDTH)
    inside.stroke(_joined(lines), inside.theme.gap, _SLIT_WIDTH)


def paint_edges(pen: Pen, pieces: Sequence[DrawnEdges], side: Side) -> None:
    """What lies over the print: bevels, fibres and slits."""
    outlines = [edges.outline for edges in pieces]
    stretches = _stretches(pieces, side)
    inside = pen.inside(outlines)
    for colour, share in ((_INNER_CORE, 1), (_CORE, _INNER_SHARE)):
        inside.paint(
            (Path(np.vstack([edge, (edge + share * (skin - edge))[::-1]])), colour) for edge, skin in stretches
        )
    inside.stroke(_joined([skin for _, skin in stretches]), _SKIN_EDGE, _SKIN_EDGE_WIDTH)
    pen.outline(outlines, _RIM, _RIM_WIDTH)
    if len(fibres := np.concatenate([edges.fibres for edges in pieces])):
        pen.stroke(line_path(shapely.linestrings(fibres)), _FIBRE, _FIBRE_WIDTH)
    inside.paint((Path(gap), pen.theme.gap) for edges in pieces for gap in edges.gaps)


def _stretches(pieces: Sequence[DrawnEdges], side: Side) -> list[tuple[Points, Points]]:
    return [pair for edges in pieces for pair in zip(edges.torn, edges.skins[side], strict=True)]


def _joined(lines: Sequence[Points]) -> Path:
    return Path.make_compound_path(*map(Path, lines))


@dataclass(frozen=True)
class _Grain:
    """Whole tiles of the grain, so that it lies the same on a piece as it did on the sheet."""

    #: Left, top, right and bottom, counted in tiles.
    tiles: tuple[int, int, int, int]
    pixels: int

    @property
    def key(self) -> str:
        return "grain-{}-{}-{}".format(*self._counts, self.pixels)

    @property
    def box(self) -> Bounds:
        left, top, right, bottom = (edge * _GRAIN_TILE for edge in self.tiles)
        return left, top, right, bottom

    @property
    def uri(self) -> str:
        image, file = Image.fromarray(self._alpha), io.BytesIO()
        image.putpalette(bytes(_GRAIN_COLOUR) * (_GRAIN_ALPHA + 1))
        image.save(file, "png", transparency=bytes(range(_GRAIN_ALPHA + 1)))
        return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"

    def image(self) -> Image.Image:
        alpha = Image.fromarray(self._alpha)
        image = Image.new("RGBA", alpha.size, _GRAIN_COLOUR)
        image.putalpha(alpha)
        return image

    @property
    def _counts(self) -> tuple[int, int]:
        return self.tiles[3] - self.tiles[1], self.tiles[2] - self.tiles[0]

    @property
    def _alpha(self) -> NDArray[np.uint8]:
        return np.tile(np.asarray(_grain_tile().reduce(_GRAIN_PIXELS // self.pixels)), self._counts)


@cache
def _grain_tile() -> Image.Image:
    """Specks, and fibres that lie two ways, as the opacity of a brown tint."""
    y, x = np.mgrid[:_GRAIN_PIXELS, :_GRAIN_PIXELS].astype(float)
    layers = [x + 1j * y, (x + y) / 9 + 1j * (x - y) / 2.2, (x - 0.4 * y) / 8 + 1j * (y + 0.4 * x) / 1.7]
    tint = sum(noise(points, 8 + n).real for n, points in enumerate(layers))
    return Image.fromarray((_GRAIN_ALPHA * np.clip(0.2 + 0.4 * tint, 0, 1)).astype(np.uint8))
