"""Finds the boxes on a straightened page, and erases their printed lines and labels, and any creases."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from tearsim.formats.drawing_page.corners import FoundPage
from tearsim.formats.drawing_page.ink import FAINT_MARK, SCALE, Places, drawings_in, slices
from tearsim.formats.drawing_page.layout import CODE_MARGIN, CODE_SIZE, LABEL, DrawingBox
from tearsim.formats.drawing_page.lighting import evenly_lit
from tearsim.formats.pictures.masks import Mask, Pixels, Values, closed, strongest, weakest
from tearsim.formats.pictures.ruling import level_lines

#: What is read starts this far inside the paper's sides, and below and above the corner codes. In mm.
_SIDE, _END = 3, CODE_MARGIN + CODE_SIZE + 1
# On curled paper, a box may lie this far from its place, and each of its lines this much further. In pixels.
_BOX_DRIFT, _LINE_DRIFT = 7 * SCALE, 3 * SCALE
_STEP = 3 * SCALE  # a line is followed in steps of this length
_LINE_REACH = 5  # pixels to each side of a line's middle that its blur may darken
# Darknesses, out of 255.
_CLEAR_LINE = 30
_GREY = 26  # the most by which the channels of a grey differ
_MOST_ENTRIES = 12  # of strokes into a label


@dataclass(frozen=True)
class _Line:
    """One side of a box as it lies in the picture."""

    is_upright: bool
    #: Each pixel along it, and where it lies across.
    along: Places
    across: Places


def boxed_drawings(picture: Image.Image, page: FoundPage) -> Iterator[tuple[DrawingBox, Image.Image]]:
    """Each box that is drawn in, with its drawing alone on white."""
    (width, height), boxes = page.layout.size, page.layout.boxes
    straight = page.straightened(picture, (_SIDE, _END, width - _SIDE, height - _END), SCALE)
    places = ((np.array([box.line for box in boxes]) - (_SIDE, _END, _SIDE, _END)) * SCALE).round().astype(int)
    pixels, light = evenly_lit(straight, SCALE, [slices(place // SCALE) for place in places])
    sides = [_find_lines(pixels[..., 1], place) for place in places]
    for lines in sides:
        for line in lines:
            _erase_line(pixels, line)
    _erase_labels(pixels, sides)
    for line in list(_creases(pixels[..., 1])):
        _erase_line(pixels, line)
    found = np.array([[np.median(lines[n].across) for n in (2, 0, 3, 1)] for lines in sides]).astype(int)
    for box, drawing in zip(boxes, drawings_in(found, pixels, light), strict=True):
        if drawing is not None:
            yield box, drawing


def _ridges(grey: Pixels, rows: Places, columns: Places) -> Pixels:
    """How much darker each of these pixels is than those a little above and below it."""
    strip = grey[np.ix_(rows.clip(0, grey.shape[0] - 1), columns.clip(0, grey.shape[1] - 1))]
    return np.asarray(_closed_down(strip) - strip)


def _find_lines(grey: Pixels, place: Places) -> list[_Line]:
    """A box's top, bottom, left and right lines."""
    left, top, right, bottom = place.tolist()
    down, across = _drift(grey, (top, bottom), left, right), _drift(grey.T, (left, right), top, bottom)
    level = [_followed(grey, row + down, left + across, right + across) for row in (top, bottom)]
    upright = [_followed(grey.T, column + across, top + down, bottom + down) for column in (left, right)]
    return [_Line(False, *line) for line in level] + [_Line(True, *line) for line in upright]


def _creases(grey: Pixels) -> Iterator[_Line]:
    """Where the page was folded: thin lines from side to side, through the gaps between the boxes."""
    cells = np.asarray(Image.fromarray(grey).reduce(3))
    thin = (closed(cells, 3) - cells) / np.float32(255)
    for is_upright, turned, contrast in ((False, grey, thin), (True, grey.T, thin.T)):
        for row in level_lines(contrast)[1]:
            yield _Line(is_upright, *_followed(turned, 3 * row + 1, 0, turned.shape[1], _BOX_DRIFT))


def _drift(grey: Pixels, rows: tuple[int, int], start: int, stop: int) -> int:
    """How far down a pair of lines has moved. One line alone could be taken for that of the next box."""
    shifts, columns = np.arange(-_BOX_DRIFT, _BOX_DRIFT + 1), np.arange(start, stop, SCALE)
    scores = np.zeros(len(shifts))
    for row in rows:
        near = ndimage.maximum_filter1d(_ridges(grey, row + shifts, columns).clip(0, _CLEAR_LINE), 2 * SCALE, axis=0)
        scores += ndimage.uniform_filter1d(near.mean(axis=1), 2 * SCALE)
    return int(shifts[np.argmax(scores - 0.1 * abs(shifts))])


def _followed(grey: Pixels, row: int, start: int, stop: int, drift: int = _LINE_DRIFT) -> tuple[Places, Places]:
    """The smoothest path along the ridge near a row. Clipping keeps a bold stroke from drawing it away."""
    rows, steps = row + np.arange(-drift, drift + 1), (stop - start) // _STEP
    ridges = _ridges(grey, rows, start + np.arange(steps * _STEP)).reshape(len(rows), steps, _STEP)
    gains = ndimage.uniform_filter1d(ridges.clip(0, _CLEAR_LINE).mean(axis=2), 5, axis=0) / _CLEAR_LINE
    costs = 0.06 * (rows[:, None] - rows) ** 2
    totals, choices = gains[:, 0] - 0.005 * abs(rows - row), []
    for gain in gains.T[1:]:
        choices.append((totals - costs).argmax(axis=1))
        totals = (totals - costs).max(axis=1) + gain
    path = [int(totals.argmax())]
    for choice in reversed(choices):
        path.insert(0, choice[path[0]])
    # The ridge's own peak is more exact than the path, where no stroke is near.
    near = (np.array(path) + np.arange(-2, 3)[:, None]).clip(0, len(rows) - 1)
    peaks = path + ndimage.median_filter(ridges.mean(axis=2)[near, np.arange(steps)].argmax(axis=0) - 2, 3)
    along = np.arange(max(0, start - _LINE_DRIFT), min(grey.shape[1], stop + _LINE_DRIFT))
    across = rows[0] + np.interp(
        along, start + _STEP * (np.arange(steps) + 0.5), ndimage.uniform_filter1d(peaks / 1, 3)
    )
    return along, across.round().astype(np.intp)


def _closed_down(pixels: Pixels) -> Pixels:
    """Without level lines. Shifting the rows is several times quicker than `ndimage.grey_closing`."""
    for choose in (np.maximum, np.minimum):
        before, pixels = pixels, pixels.copy()
        for shift in range(1, _LINE_REACH + 1):
            choose(pixels[shift:], before[:-shift], out=pixels[shift:])
            choose(pixels[:-shift], before[shift:], out=pixels[:-shift])
    return pixels


def _lost_light(part: Pixels, under: Pixels) -> tuple[Values, Mask]:
    """How much darker these pixels are than what is taken to lie under them, and whether by a grey."""
    ones = np.ones(3, dtype=np.float32)
    kept = (part @ ones) / np.maximum(under @ ones, 1)
    lost, tint = 255 * (1 - kept), part - under * kept[..., None]
    return lost, strongest(tint) + strongest(-tint) < _GREY + 0.1 * lost


def _erase_line(pixels: Pixels, line: _Line) -> None:
    """A pixel stays if it is coloured, or darker than the line usually is at that distance from its middle."""
    turned = pixels.swapaxes(0, 1) if line.is_upright else pixels
    rows = (line.across + np.arange(-2 * _LINE_REACH, 2 * _LINE_REACH + 1)[:, None]).clip(0, len(turned) - 1)
    part = turned[rows, line.along]
    under = _closed_down(part)
    lost, is_grey = _lost_light(part, under)
    usual = np.sort(lost[:, ::4])[:, [round(0.7 * lost.shape[1] / 4)]]
    most = ndimage.maximum_filter1d(usual, 3, axis=0)
    is_drawn = ndimage.maximum_filter(ndimage.minimum_filter((lost > 1.2 * most + 15) | ~is_grey, (1, 2)), 3)
    unprinted = (
        part * (255 / (256 - np.where(is_grey & (lost > most), 0.7 * usual, 1.15 * most).clip(0, 200)))[..., None]
    )
    turned[rows, line.along] = np.where(is_drawn[..., None], np.minimum(unprinted, under), under)


def _erase_labels(pixels: Pixels, sides: list[list[_Line]]) -> None:
    left, top, right, bottom = (round(edge * SCALE) for edge in LABEL)
    zones = []
    for top_line, _, left_line, _ in sides:
        columns = (left_line.across[0] + np.arange(left - 2 * SCALE, right + 2 * SCALE)).clip(0, pixels.shape[1] - 1)
        line = np.interp(columns, top_line.along, top_line.across).astype(np.intp)
        zones.append(((line + np.arange(top - SCALE, bottom + SCALE)[:, None]).clip(0), columns))
    darkest = 1.2 * np.median([255 - np.percentile(pixels[zone][..., 1], 0.5) for zone in zones]) + 15
    for zone in zones:
        part = cleaned = pixels[zone]
        # Letters under colour are thin. On white, so is the small picture beside them.
        for reach in (SCALE * 2 // 3, 3 * SCALE):
            under = closed(cleaned, reach)
            lost, is_grey = _lost_light(cleaned, under)
            cleaned = np.where((is_grey & (lost < darkest))[..., None], under, cleaned)
        is_cut = _through_strokes(~weakest(part)) & (closed(weakest(cleaned), 2) > 235)
        pixels[zone] = np.where(is_cut[..., None], part, cleaned)


def _through_strokes(darkness: Pixels) -> Mask:
    """Pencil is as grey as a label, but it enters and leaves the label's space. This finds its way between."""
    dark = darkness > FAINT_MARK
    rim = np.pad(np.zeros(np.subtract(dark.shape, 2), dtype=bool), 1, constant_values=True)
    entries, count = ndimage.label(ndimage.maximum_filter(dark & rim, 5) & rim)
    strokes = np.zeros_like(dark)
    if not 2 <= count <= _MOST_ENTRIES:
        return strokes
    rows, columns = np.nonzero(ndimage.maximum_filter(dark, 5))
    tree = KDTree(np.column_stack([rows, columns]))
    pairs, costs = tree.query_pairs(1.5, output_type="ndarray"), np.where(dark[rows, columns], 1.0, 4.0)
    steps = np.hypot(*(tree.data[pairs[:, 0]] - tree.data[pairs[:, 1]]).T) * costs[pairs].sum(axis=1)
    ends = [int(np.argmax((entries[rows, columns] == n + 1) * (darkness[rows, columns] + 1.0))) for n in range(count)]
    graph = csr_array((steps, (pairs[:, 0], pairs[:, 1])), shape=(len(rows), len(rows)))
    lengths, previous = dijkstra(graph, directed=False, indices=ends, return_predecessors=True)
    for number, reach in enumerate(lengths[:, ends] + np.diag(np.full(count, np.inf))):
        node = ends[reach.argmin()] if np.isfinite(reach.min()) else -1
        while node >= 0:
            strokes[rows[node], columns[node]] = True
            node = previous[number, node]
    return ndimage.maximum_filter(strokes, 4)
