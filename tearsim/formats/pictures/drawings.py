"""Groups marks into drawings."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage
from shapely.geometry.base import BaseGeometry

from tearsim.formats.pictures.cutout import MAX_DRAWINGS
from tearsim.formats.pictures.marks import Marks
from tearsim.formats.pictures.masks import TOUCHING, Mask, convex_hull, edge_of, filled, part_sizes, widened
from tearsim.quest.icons import span

_MOST_PARTS = 400
# Shares of a drawing's longer side.
_APART = 0.05  # a gap between two drawings
_NEARBY = 0.22  # how far a detail, such as a sun's ray, may lie from the rest
_DETAIL = 0.27  # the size below which a part is a detail
_DUST = 0.03
_MOST_FRAMES = 32  # along the side of a sprite sheet


@dataclass(frozen=True)
class _Group:
    labels: tuple[int, ...]
    hull: BaseGeometry
    #: With all that it encloses.
    pixels: int
    #: How many of them lie on the page's edge.
    contact: int

    def __add__(self, other: "_Group") -> "_Group":
        hull = shapely.GeometryCollection([self.hull, other.hull]).convex_hull
        return _Group(self.labels + other.labels, hull, self.pixels + other.pixels, self.contact + other.contact)

    @property
    def size(self) -> float:
        return span(self.hull) + 1

    @property
    def is_stroke(self) -> bool:
        return self.hull.area < 0.08 * self.size**2

    def is_detail_of(self, other: "_Group") -> bool:
        """Whether it is too small, or too like a single stroke, to be a drawing beside the other."""
        return self.size < _DETAIL * other.size or (self.is_stroke and self.hull.area < 0.25 * other.hull.area)

    def reach_to(self, other: "_Group") -> float:
        """The widest gap across which it belongs to a larger group."""
        is_loose = self.pixels < max(0.3 * self.hull.area, 0.1 * self.size**2)
        if self.is_detail_of(other):  # the smaller it is, the nearer it must be, or dust would join
            return min(_NEARBY * other.size, (1.2 if is_loose else 0.6) * self.size)
        return (3 if is_loose else 1) * _APART * self.size


def find_drawings(marks: Marks, mask: Mask, *, as_one: bool) -> list[Mask]:
    """The marks of each drawing, largest first. Dust, captions and things that reach in from outside are left out."""
    if marks.exact and not as_one and (frames := _sprite_frames(mask)):
        return frames
    edge = edge_of(marks.page, 2) & (marks.photograph is not None)
    # A table or a frame all round the page must not swallow what it encloses.
    rough = mask if marks.exact else widened(mask, 1)
    labels, count = ndimage.label(rough if edge[mask].sum() > 0.5 * edge.sum() > 0 else filled(rough), TOUCHING)
    sizes, contact = np.bincount(labels.ravel()), np.bincount(labels[mask & edge], minlength=count + 1)
    boxes, parts = ndimage.find_objects(labels), []
    for n in (1 + np.argsort(-sizes[1:])[:_MOST_PARTS]).tolist():
        rows, columns = boxes[n - 1]
        hull = convex_hull(labels[rows, columns] == n, (columns.start, rows.start))
        parts.append(_Group((n,), hull, int(sizes[n]), int(contact[n]) // 2))
    if edge.any():
        parts = [part for part in parts if not _is_page_edge(part, labels, marks)]
    groups = _grouped(_on_the_page(parts, marks.page) if parts and edge.any() else parts)
    if not groups:
        return []
    groups.sort(key=lambda group: -group.pixels * group.hull.area)
    chosen = [group for group in groups if not group.is_detail_of(groups[0])]
    if as_one or (marks.exact and not _are_separate(chosen)):
        least = 0.01 * groups[0].pixels, 2 * _DUST * groups[0].size
        chosen = [sum((one for one in groups[1:] if one.pixels > least[0] or one.size > least[1]), groups[0])]
    if chosen[0].size < _DUST * max(mask.shape) and not marks.exact:
        return []
    return [mask & np.isin(np.arange(count + 1), group.labels)[labels] for group in chosen[:MAX_DRAWINGS]]


def _are_separate(groups: list[_Group]) -> bool:
    """Whether drawn art is clearly several figures, and not one with a loose shadow, weapon or letter."""
    first, *others = (
        group for group in groups if (group.size > 0.6 * groups[0].size and not group.is_stroke) or group is groups[0]
    )
    return len(others) > 1 or any(first.hull.distance(other.hull) > _NEARBY * first.size for other in others)


def _is_page_edge(part: _Group, labels: NDArray[Any], marks: Marks) -> bool:
    """Whether it is a few long, straight lines that are fainter than the drawing, as round a page on a white table."""
    if part.size < 0.4 * min(labels.shape) or part.pixels > 6 * part.hull.length:
        return False
    is_straight = shapely.get_num_coordinates(part.hull.simplify(0.015 * part.size)) <= 5
    return bool(
        is_straight and np.percentile(marks.strength[labels == part.labels[0]], 95) < 0.5 * marks.strength.max()
    )


def _on_the_page(parts: list[_Group], page: Mask) -> list[_Group]:
    """Without what reaches in from outside: a thumb, the table, the page's edge. A figure may touch the edge too."""
    whole = convex_hull(page)

    def weight(part: _Group) -> float:
        off_centre = whole.centroid.distance(part.hull.centroid) / span(whole)
        reaches_in = 0.1 if part.contact > 0.25 * part.size else 0.5 if part.contact else 1
        return float((part.pixels * part.hull.area) ** 0.5 * np.exp(-10 * off_centre**2) * reaches_in)

    main = max(parts[:20], key=weight)

    def belongs(part: _Group) -> bool:
        if part.contact > 0.25 * part.size:
            return False
        is_solid = part.pixels > 0.4 * part.hull.area > 0.05 * part.size**2
        is_beside = main.hull.distance(part.hull) < _DUST * main.size and (main.contact or part.size < main.size)
        return bool(is_solid or is_beside)

    return [part for part in parts if part is main or not part.contact or belongs(part)]


def _grouped(groups: list[_Group]) -> list[_Group]:
    """Each part joins the nearest larger one that it belongs to, until none does."""
    largest = max((group.hull.area for group in groups), default=0)

    def is_sticker(group: _Group) -> bool:
        return group.hull.area > 0.3 * largest and group.pixels > max(0.45 * group.hull.area, 0.12 * group.size**2)

    # Many solid figures of one size are a sheet of them, however closely they stand.
    is_sheet = sum(map(is_sticker, groups)) >= 4
    while True:
        merged: list[_Group] = []
        for part in sorted(groups, key=lambda group: -group.hull.area):
            gaps = shapely.distance(part.hull, [group.hull for group in merged])
            for n in np.argsort(gaps)[:3].tolist():
                if is_sheet and is_sticker(part):
                    continue
                if gaps[n] <= part.reach_to(merged[n]):
                    merged[n] += part
                    break
            else:
                merged.append(part)
        if len(merged) == len(groups):
            return merged
        groups = merged


def _sprite_frames(mask: Mask) -> list[Mask]:
    """The frames of a sprite sheet whose figures are alike and stand in a grid. They may touch."""

    def counts(along: Mask) -> Iterator[int]:
        """The numbers of columns at which every seam runs through a gap, or a narrow place."""
        ink, length = along.sum(axis=0), along.shape[1]
        for n in range(min(_MOST_FRAMES, max(1, length // 8)), 0, -1):
            if length % n == 0:
                strips = ink.reshape(n, -1)
                seams, widest = np.minimum(strips[1:, 0], strips[:-1, -1]), strips.max(axis=1)
                if (seams <= 0.75 * np.minimum(widest[1:], widest[:-1])).all():
                    yield n

    for columns, rows in product(counts(mask), counts(mask.T)):
        height, width = mask.shape[0] // rows, mask.shape[1] // columns
        if rows * columns < 3 or not 0.4 < width / height < 2.5:
            continue
        frames = mask.reshape(rows, height, columns, width).swapaxes(1, 2).reshape(-1, height, width)
        used = np.flatnonzero(frames.any(axis=(1, 2)))
        if len(used) < max(3, 0.6 * len(frames)):
            continue
        usual = frames[used].mean(axis=0) > 0.5
        are_alike = (frames[used] & usual).sum() > 0.6 * (frames[used] | usual).sum()
        if are_alike and 0.1 < usual.mean() < 0.85 and part_sizes(usual).max() > 0.85 * usual.sum():
            numbers = np.arange(len(frames), dtype=np.int16).reshape(rows, columns).repeat(height, 0).repeat(width, 1)
            return [mask & (numbers == n) for n in used[:MAX_DRAWINGS].tolist()]
    return []
