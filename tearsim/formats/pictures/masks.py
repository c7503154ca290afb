"""Operations on masks of pixels."""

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


def rim_of(values: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]])


def bounds(mask: Mask) -> tuple[int, int, int, int]:
    columns, rows = np.flatnonzero(mask.any(axis=0)), np.flatnonzero(mask.any(axis=1))
    return int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1


def filled(mask: Mask) -> Mask:
    labels, _ = ndimage.label(np.pad(~mask, 1, constant_values=True))  # far quicker than binary_fill_holes
    return np.asarray(labels[1:-1, 1:-1] != labels[0, 0])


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


def narrowed(mask: Mask, steps: int) -> Mask:
    return ~widened(~mask, steps)


def convex_hull(mask: Mask) -> BaseGeometry:
    rows = np.flatnonzero(mask.any(axis=1))
    left, right = mask[rows].argmax(axis=1), mask.shape[1] - 1 - mask[rows, ::-1].argmax(axis=1)
    return shapely.MultiPoint(np.column_stack([np.append(left, right), np.tile(rows, 2)])).convex_hull


def drawn(area: shapely.Geometry, pixels: tuple[int, int]) -> Image.Image:
    mask = Image.new("L", pixels)
    for part in shapely.get_parts(area):
        ImageDraw.Draw(mask).polygon(list(part.exterior.coords), fill=255, outline=255)
    return mask


def without_specks(mask: Mask, *, least: float = 0, share: float = 0) -> Mask:
    """Without the parts that have fewer pixels than `least`, or than this share of the largest part's."""
    labels, count = ndimage.label(widened(mask, 2), TOUCHING)  # a faint line comes in bits
    areas = np.bincount(labels[mask], minlength=count + 1)
    return np.asarray(mask & (areas >= max(min(least, areas.max()), share * areas.max()))[labels])
