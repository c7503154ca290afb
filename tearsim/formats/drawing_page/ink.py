"""Finds what is drawn on a page whose print has been erased, and gives each box the marks that belong to it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from tearsim.formats.pictures.masks import (
    Mask,
    Pixels,
    bounds,
    convex_hull,
    drawn,
    filled,
    narrowed,
    parts_with,
    resized,
    weakest,
    widened,
)

Places = NDArray[np.intp]

#: Pixels to the millimetre.
SCALE = 6
#: Marks are grouped in cells of this many pixels.
_CELL = 3
# Darknesses, out of 255.
_TRACE, FAINT_MARK, _CLEAR_MARK = 11, 20, 36
#: What a camera leaves at an edge between full light and none: a dark line on it, and colour near it.
_FRINGE = 150
_DIM = 125  # in less light than this, the noise is as dark as a faint mark
# Lengths, in cells.
_LEAST_LENGTH = 14  # a smaller mark alone in a box is a slip of the pen
_TALLEST_WRITING, _WORD_GAP = 26, 12
_BORDER = 4 * SCALE


def slices(box: Places) -> tuple[slice, slice]:
    left, top, right, bottom = box.clip(0).tolist()
    return slice(top, bottom), slice(left, right)


def drawings_in(boxes: Places, pixels: Pixels, light: Pixels) -> Iterator[Image.Image | None]:
    """For each box, its drawing alone on white, with what spills over its line. None if it is empty."""
    (marks, doubtful), boxes = _marks(pixels, light), boxes // _CELL
    for box, found in zip(boxes, _shared_out(marks, boxes), strict=True):
        near = (np.array(bounds(found)) + np.array([-4, -4, 4, 4])).clip(0) if found.any() else box
        drawing = _without_writing(found[slices(near)], box[1::2] - near[1])
        parts = ndimage.find_objects(ndimage.label(widened(drawing, 2))[0] * drawing)
        if max((side.stop - side.start for part in parts for side in part), default=0) < _LEAST_LENGTH:
            yield None
        else:
            hull = np.asarray(drawn(convex_hull(drawing).buffer(2), drawing.shape[::-1])) > 0
            yield _alone(pixels[slices(near * _CELL)], drawing | (doubtful[slices(near)] & hull))


def _marks(pixels: Pixels, light: Pixels) -> tuple[Mask, Mask]:
    """The cells that are drawn on, and those at a shadow's edge that count only inside a drawing."""
    cells = Image.fromarray(pixels).reduce(_CELL)
    coloured, grey = ~weakest(np.asarray(cells)), ~np.asarray(cells.convert("L"))
    light = resized(light, grey.shape)
    near, on = ((0.9 - narrowed(light, reach) / widened(light, reach).astype("f")).clip(0) for reach in (8, 2))
    darkness = np.maximum(coloured - _FRINGE * (near + on), grey - _FRINGE * (on + near / 5))
    darkness -= 2 * np.percentile(coloured[::5, ::5], 30)
    faint = darkness > FAINT_MARK * np.maximum(1, _DIM / light.clip(1))
    # A long faint line is pencil. A short one needs a clear spot, and the smallest are dust.
    marks = parts_with(faint, darkness > _CLEAR_MARK, 3) | parts_with(faint, faint, 31)
    doubtful = (near > 0) & ((grey > FAINT_MARK) | (coloured > _CLEAR_MARK + _FRINGE * near / 2))
    return parts_with(darkness > _TRACE, widened(marks, 2)), doubtful


def _shared_out(marks: Mask, boxes: Places) -> Iterator[Mask]:
    groups, count = ndimage.label(widened(marks, 2))
    groups *= marks

    def counts(places: Places) -> Places:
        return np.array([np.bincount(groups[slices(place)].ravel(), minlength=count + 1) for place in places])

    # A group belongs to the box that holds most of it. Where drawings touch, it also belongs to any box
    # in three of whose quarters it lies, or in whose middle.
    inner, halves = boxes + np.array([4, 4, -4, -4]), np.tile((boxes[:, :2] + boxes[:, 2:]) // 2, 2)
    quarters = sum(counts(np.where([x, y, not x, not y], halves, inner)) > 0 for x in (0, 1) for y in (0, 1))
    inside, middle = counts(inner), counts((boxes + halves) // 2)
    owns = (inside > 0) & ((inside == inside.max(axis=0)) | (quarters > 2) | (middle > 0))
    owns[:, 0] = False
    rows, columns = np.nonzero(owns.any(axis=0)[groups])
    left, top, right, bottom = boxes.T[..., None]
    distances = np.maximum(np.maximum(left - columns, columns - right), np.maximum(top - rows, rows - bottom))
    owners = np.full(marks.shape, -1)
    owners[rows, columns] = np.where(owns[:, groups[rows, columns]], distances, marks.size).argmin(axis=0)
    return (owners == box for box in range(len(boxes)))


def _without_writing(drawing: Mask, ends: Places) -> Mask:
    """A name is a low row of many strokes, on its own near the top or the bottom of the box: its `ends`."""
    lines, _ = ndimage.label(ndimage.maximum_filter(drawing, (3, _WORD_GAP)))
    for number, (rows, columns) in enumerate(ndimage.find_objects(lines * drawing), 1):
        line = drawing[rows, columns] & (lines[rows, columns] == number)
        is_aside = abs(rows.start + rows.stop - ends.sum()) > np.ptp(ends) / 2
        strokes = np.count_nonzero(np.diff(line), axis=1).max() / 2
        if is_aside and len(line) < min(_TALLEST_WRITING, 0.6 * line.shape[1]) and strokes >= 4:
            drawing = drawing & (lines != number)
    return drawing


def _alone(pixels: Pixels, marks: Mask) -> Image.Image:
    rows, columns = slices(np.array(bounds(widened(marks, 2))))
    near = filled(widened(marks[rows, columns], 2))
    part = pixels[rows.start * _CELL : rows.stop * _CELL, columns.start * _CELL : columns.stop * _CELL]
    drawing = Image.new("RGB", (part.shape[1] + 2 * _BORDER, part.shape[0] + 2 * _BORDER), "white")
    drawing.paste(Image.fromarray(part), (_BORDER, _BORDER), Image.fromarray(near).resize(part.shape[1::-1]))
    return drawing.point([min(255, round(level * 255 / (255 - _TRACE / 2))) for level in range(256)] * 3)
