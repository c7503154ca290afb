"""Finds the drawings in a picture, by the surest way that fits it. A guess is checked, and dropped if doubtful."""

from dataclasses import dataclass, replace

import numpy as np
import shapely
from PIL import Image

from tearsim.formats.pictures.checking import is_faint_and_broken, is_jumble, sure_drawings
from tearsim.formats.pictures.coding import on_white
from tearsim.formats.pictures.cutout import DEFAULT_CUTOUT, FAINT, TILE_DROPPED, UNCLEAR, Cutout
from tearsim.formats.pictures.drawings import find_drawings
from tearsim.formats.pictures.marks import Marks, boxed_marks, flat_marks, opaque_marks, photographed_marks
from tearsim.formats.pictures.masks import (
    Mask,
    closed,
    convex_hull,
    edge_of,
    filled,
    narrowed,
    oblongness,
    resized,
    strongest,
    weakest,
    widened,
)
from tearsim.formats.pictures.silhouette import figure_of

SEARCH_SIZE = 512  # pixels on the longer side
_BORDER, _FRAME = 0.45, 0.62  # of the page: a larger oblong may be a frame, or is one


@dataclass(frozen=True)
class Search:
    """What was found in a small copy of a picture. With no marks, the icon is the whole of it."""

    image: Image.Image
    #: The small copy's rows and columns.
    shape: tuple[int, ...]
    marks: Marks | None = None
    drawings: tuple[Mask, ...] = ()
    remarks: tuple[str, ...] = ()


def _reduced(image: Image.Image, size: int) -> Image.Image:
    factor = min(1, size / max(image.size))
    width, height = (max(8, round(side * factor)) for side in image.size)
    return image.resize((width, height), Image.Resampling.BOX)


def search_picture(image: Image.Image, cutout: Cutout, *, as_one: bool) -> Search:
    strictness = min(1.9, 3 ** (1 - 2 * cutout.sensitivity))

    def trusted(marks: Marks) -> Search:
        return Search(
            image, marks.page.shape, marks, tuple(find_drawings(marks, marks.mask(strictness), as_one=as_one))
        )

    def checked(marks: Marks | None) -> Search | None:
        if marks is None or (drawings := sure_drawings(marks, strictness, cutout.gaps, as_one=as_one)) is None:
            return None
        return Search(image, marks.page.shape, marks, tuple(drawings), (TILE_DROPPED,) if marks.are_on_tile else ())

    small = _reduced(image, SEARCH_SIZE)
    whole = Search(image, small.size[::-1])
    token = replace(whole, remarks=(UNCLEAR,))
    if cutout.whole:
        return whole
    if cutout.boxed:
        boxed = trusted(boxed_marks(small := on_white(small)))
        is_broken = boxed.drawings and is_faint_and_broken(small, boxed.drawings[0], cutout.gaps)
        return replace(boxed, remarks=(FAINT,) if is_broken and not cutout.strokes else ())
    # Exact marks are found at a larger size, because a sprite sheet's figures are small.
    if image.mode == "RGBA" and (marks := opaque_marks(large := _reduced(image, 2 * SEARCH_SIZE))):
        if cutout.keep_tile or (tile := _plain_tile(large, marks.mask(1))) is None:
            opaque = trusted(marks)
            return token if opaque.drawings and not as_one and is_jumble(opaque.drawings[0]) else opaque
        square = Image.alpha_composite(Image.new("RGBA", image.size, tile), image)
        return search_picture(square.convert("RGB"), cutout, as_one=True)
    if cutout.keep_tile:
        return whole
    small = on_white(small)
    marks = flat_marks(small) and flat_marks(on_white(_reduced(image, 2 * SEARCH_SIZE)))
    found = checked(marks or photographed_marks(small, np.ones(whole.shape, bool)))
    if found and found.marks and (oblong := _oblong(found, whole.shape)) is not None:
        share = oblong.mean() / found.marks.page.mean()
        inner = checked(photographed_marks(small, oblong)) if _has_blank_margin(small, oblong) else None
        # A line round it is a printed border if it is large and holds one drawing. Else it is a square head, say.
        if (
            inner
            and inner.drawings
            and (not _is_outlined(small, oblong) or (share > _BORDER and len(inner.drawings) == 1))
        ):
            return inner
        return token if share > _FRAME and TILE_DROPPED not in found.remarks else found
    return found or token


def _plain_tile(image: Image.Image, opaque: Mask) -> tuple[int, ...] | None:
    """The colour of a tile that fills the picture, if it has only one other colour on it, well inside its edge."""
    if opaque.mean() < 0.85:
        return None
    colours, rim = np.asarray(image)[::2, ::2, :3].astype(np.int16), edge_of(opaque[::2, ::2], max(image.size) // 100)
    tile = np.median(colours[rim], axis=0)
    contrast = strongest(abs(colours - tile)) * opaque[::2, ::2]
    figure = contrast > 12
    if figure[rim].mean() > 0.03 or not 0.03 < filled(figure).mean() < 0.55 or oblongness(convex_hull(figure)) > 0.95:
        return None
    is_plain = (strongest(abs(colours[figure] - np.median(colours[figure], axis=0))) < 20).mean() > 0.8
    return (*map(int, tile), 255) if is_plain and np.median(contrast[figure]) > 80 else None


def _oblong(search: Search, shape: tuple[int, ...]) -> Mask | None:
    """The inside of the only drawing, if that is a large oblong. It may be a page, or a photograph's edge."""
    if len(search.drawings) != 1 or oblongness(convex_hull(search.drawings[0])) < 0.8:
        return None
    outer = resized(filled(widened(figure_of(search.drawings[0], DEFAULT_CUTOUT.gaps, exact=False), 3)), shape)
    inside = outer & ~edge_of(outer, 10)
    return inside if inside.mean() > 0.07 and _is_four_sided(outer) else None


def _is_four_sided(mask: Mask) -> bool:
    """Whether it is an oblong, which may be seen at a slant."""
    hull = convex_hull(mask)
    points, corners = shapely.get_coordinates(hull), shapely.get_coordinates(hull.minimum_rotated_rectangle)
    nearest = points[np.linalg.norm(points - corners[:, None], axis=2).argmin(axis=1)]
    is_oblong = oblongness(hull) > 0.93 or shapely.Polygon(nearest).area > 0.96 * hull.area
    return bool(is_oblong and mask.sum() > 0.93 * hull.area)


def _has_blank_margin(image: Image.Image, inside: Mask) -> bool:
    """Whether it is pale, with a blank margin and something drawn in the middle."""
    grey = weakest(np.asarray(image))
    margin = edge_of(inside, 10)
    lines = grey < 0.85 * closed(grey, 5)
    return bool(lines[margin].mean() < 0.03 and np.median(grey[margin]) > 100 and lines[inside].sum() > 50)


def _is_outlined(image: Image.Image, inside: Mask) -> bool:
    grey = np.asarray(image.convert("L"))
    return bool(np.median(narrowed(grey, 10)[edge_of(inside)]) < 0.6 * np.median(grey[edge_of(inside, 10)]))
