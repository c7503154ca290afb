"""Operations on arrays of pixels."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage
from shapely.geometry.base import BaseGeometry

Pixels = NDArray[np.uint8]  # rows × columns × RGB
Mask = NDArray[np.bool_]
Values = NDArray[np.floating[Any]]

#: Pixels that meet at a corner are connected.
TOUCHING = np.ones((3, 3), dtype=bool)


def strongest(channels: NDArray[Any]) -> Values:
    return np.asarray(np.maximum(np.maximum(channels[..., 0], channels[..., 1]), channels[..., 2]))


def weakest(pixels: Pixels) -> Pixels:
    return np.asarray(np.minimum(np.minimum(pixels[..., 0], pixels[..., 1]), pixels[..., 2]))


def rim_of(values: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]])


def bounds(mask: Mask) -> tuple[int, int, int, int]:
    columns, rows = np.flatnonzero(mask.any(axis=0)), np.flatnonzero(mask.any(axis=1))
    return int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1


def filled(mask: Mask) -> Mask:
    whole = mask.copy()
    if mask.any():
        left, top, right, bottom = bounds(mask)
        # Far quicker than binary_fill_holes.
        labels, _ = ndimage.label(np.pad(~mask[top:bottom, left:right], 1, constant_values=True))
        whole[top:bottom, left:right] = labels[1:-1, 1:-1] != labels[0, 0]
    return whole


def widened(values: NDArray[Any], steps: int) -> NDArray[Any]:
    """The greatest value within so many pixels. An octagon stands for the disc, and is many times quicker."""
    for step in range(steps):
        before, values = values, values.copy()
        np.maximum(values[1:], before[:-1], out=values[1:])
        np.maximum(values[:-1], before[1:], out=values[:-1])
        before = values.copy() if step % 3 == 1 else before
        np.maximum(values[:, 1:], before[:, :-1], out=values[:, 1:])
        np.maximum(values[:, :-1], before[:, 1:], out=values[:, :-1])
    return values


def narrowed(values: NDArray[Any], steps: int) -> NDArray[Any]:
    """The least value within so many pixels, for a mask or bytes."""
    return ~widened(~values, steps)


def opened(values: NDArray[Any], steps: int) -> NDArray[Any]:
    """Without what is true, or light, and narrower than twice `steps`."""
    return widened(narrowed(values, steps), steps)


def closed(values: NDArray[Any], steps: int) -> NDArray[Any]:
    """Without what is false, or dark, and narrower than twice `steps`."""
    return narrowed(widened(values, steps), steps)


def levelled(floor: NDArray[Any], level: NDArray[Any] | None = None) -> NDArray[Any]:
    """With each hollow filled until it spills off the picture, or where `level` is low. That is changed in place.

    This is morphological reconstruction by erosion, in sweeps along the rows and columns.
    """
    if level is None:
        level = floor.copy()
        level[1:-1, 1:-1] = floor.max()
    for turn in 2 * [0, 1, 2, 3]:
        lines, floors = np.rot90(level, turn), np.rot90(floor, turn)
        for before, line, least in zip(lines, lines[1:], floors[1:], strict=False):
            np.maximum(np.minimum(line, before), least, out=line)
    return level


def edge_of(mask: Mask, steps: int = 1) -> Mask:
    """Its outermost pixels, also where it meets the picture's edge."""
    return np.asarray(mask & widened(~np.pad(mask, 1), steps)[1:-1, 1:-1])


def parts_with(mask: Mask, seeds: Mask, least: int = 1) -> Mask:
    """The connected parts that hold at least so many of the seeds."""
    labels, count = ndimage.label(mask, TOUCHING)
    return np.asarray((np.bincount(labels[mask & seeds], minlength=count + 1) >= least)[labels])


def part_sizes(mask: Mask) -> NDArray[np.intp]:
    return np.bincount(ndimage.label(mask, TOUCHING)[0][mask])[1:]


def resized(values: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """At a new number of rows and columns, interpolated. A mask stays a mask."""
    if values.dtype == bool:
        return resized(values * np.uint8(255), shape) > 127
    return np.asarray(Image.fromarray(values).resize((shape[1], shape[0]), Image.Resampling.BILINEAR))


def convex_hull(mask: Mask, corner: tuple[int, int] = (0, 0)) -> BaseGeometry:
    """Round the pixels' centres. `corner` is where the mask's first pixel lies."""
    rows = np.flatnonzero(mask.any(axis=1))
    left, right = mask[rows].argmax(axis=1), mask.shape[1] - 1 - mask[rows, ::-1].argmax(axis=1)
    return shapely.LineString(np.column_stack([np.append(left, right), np.tile(rows, 2)]) + corner).convex_hull


def oblongness(hull: BaseGeometry) -> float:
    """The share that it fills of the smallest rectangle round it."""
    return float(hull.area / max(1, hull.minimum_rotated_rectangle.area))


def drawn(area: shapely.Geometry, pixels: tuple[int, int]) -> Image.Image:
    mask = Image.new("L", pixels)
    for part in shapely.get_parts(area):
        ImageDraw.Draw(mask).polygon(shapely.get_coordinates(part).ravel().tolist(), fill=255, outline=255)
    return mask
