"""The blank paper of a new sheet: a named size, a rectangle, or the outline of a sheet or a drawing."""

import os
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tearsim.design.generate.presets import PAGES
from tearsim.errors import InputError, InputWarning, quote, suggest
from tearsim.files.text import PathLike
from tearsim.formats.colours import WHITE
from tearsim.formats.loading import load_sheet
from tearsim.formats.own_kinds import load_kind
from tearsim.quest.grammar import counted
from tearsim.quest.icons import Kind, fold
from tearsim.quest.sheet import Sheet

Size = str | Sequence[float]
Outline = Sheet | PathLike | shapely.Polygon | Sequence[Sequence[float]]

_SMOOTHING = 0.05  # mm
_LINE_WIDTH = 0.05  # the widest that counts as a line, as a share of the drawing's size
_SMALLEST_HOLE = 1e-4  # as a share of its area


def blank_sheet(size: Size | None, outline: Outline | None = None, kinds: tuple[Kind, ...] = ()) -> Sheet:
    if outline is None:
        return _page(size)
    if isinstance(outline, str | os.PathLike):
        source = _sheet_or_drawing(outline, kinds)
        if isinstance(source, shapely.Polygon):
            return _cut_out(_fitted(source, _page(size)))
        outline = source
    if size is not None:
        raise InputError("give a size or an outline, not both; only an SVG drawing is scaled to a size")
    if isinstance(outline, Sheet):
        return Sheet("", outline.outline, (), listed_corners=outline.listed_corners)
    return _cut_out(outline)


def _page(size: Size | None) -> Sheet:
    if isinstance(size, str) and fold(size) not in PAGES:
        raise InputError(f"size: there is no page {quote(size)}; {suggest(size, PAGES)}")
    size = PAGES["a5"] if size is None else PAGES[fold(size)] if isinstance(size, str) else size
    return load_sheet({"size": size.tolist() if isinstance(size, np.ndarray) else size, "front": []})


def _cut_out(outline: object) -> Sheet:
    if isinstance(outline, shapely.Polygon):
        if outline.interiors:
            raise InputError("outline: a sheet can't have holes")
        outline = shapely.get_coordinates(outline)
    return load_sheet({"outline": outline.tolist() if isinstance(outline, np.ndarray) else outline, "front": []})


def _sheet_or_drawing(path: PathLike, kinds: tuple[Kind, ...]) -> Sheet | shapely.Polygon:
    if Path(path).suffix.casefold() != ".svg":
        return load_sheet(path, kinds=kinds)
    with suppress(InputError):
        return load_sheet(path, kinds=kinds)
    drawing = load_kind("outline", "boss", path, keep_tile=True)
    shape = drawing.silhouette
    if not isinstance(shape, shapely.Polygon):
        raise InputError(f"an outline must be in one piece; this drawing has {len(shape.geoms)}", source=str(path))
    if holes := _holes(drawing):
        note = f"an outline can't have a hole, so {counted(holes, 'hole')} in this drawing became paper"
        warnings.warn(f"{path}: {note}", InputWarning, stacklevel=2)
    return shape


def _holes(drawing: Kind) -> int:
    """Areas that a drawing encloses and leaves bare or white. The inside of a shape that is drawn as a line is none."""
    painted: BaseGeometry = shapely.Polygon()
    for area, fill in drawing.fills:
        painted = painted - area if fill == WHITE.hex else painted | area
    shares = shapely.area(shapely.get_parts(drawing.silhouette - painted)) / drawing.silhouette.area
    is_line = painted.buffer(-_LINE_WIDTH / 2).is_empty
    return max(0, int((shares > _SMALLEST_HOLE).sum()) - is_line)


def _fitted(shape: shapely.Polygon, page: Sheet) -> shapely.Polygon:
    """As large as the page allows."""
    low, high = np.reshape(shape.bounds, (2, 2))
    scale = min(page.size / (high - low))
    smooth = shapely.transform(shape, lambda points: (points - low) * scale).simplify(_SMOOTHING)
    return shapely.Polygon(shapely.get_coordinates(smooth).round(3))
