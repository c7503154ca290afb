"""A picture as an icon: the figure's silhouette, and its pixels made fit to print small on white paper."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFilter, ImageOps, ImageStat
from scipy import ndimage

from tearsim.formats.pictures.coding import STORED_SIZE, decoded, encoded, on_white
from tearsim.formats.pictures.cutout import DEFAULT_CUTOUT, INKED, TILE_DROPPED, BlankPictureError, Cutout
from tearsim.formats.pictures.figure import CELL, Marks, find_marks, lighting
from tearsim.formats.pictures.masks import (
    Mask,
    Pixels,
    Values,
    bounds,
    drawn,
    filled,
    narrowed,
    rim_of,
    widened,
    without_specks,
)
from tearsim.formats.pictures.silhouette import figure_of, scorable, traced
from tearsim.quest.icons import INK, LUMA, OUTLINE_WIDTH, PALE, PALE_RIM, WHITISH, Area, Shape, rim_points, span
from tearsim.quest.pictures import Box, Picture

_DECODED_SIZE = 960
_SEARCH_SIZE = 512
_SMALL_PICTURE = 128  # pixels: it is enlarged first
_SMALL_FIGURE = 0.28  # of the picture's length: a smaller figure is looked at again, closer
_FEWEST_PIXELS = 160  # across a figure, or it is decoded again, larger: 250 to the inch at 16 mm
_DUST = 0.03  # of the picture's length
_LINE_WIDTH = 0.025  # of the figure's length: 0.4 mm on a usual icon
_SPECK = 0.011  # of the same
_THIN = 0.09  # of the same, as its average width
_PALE_IF_THIN = 0.7  # a silver blade shows less than a broad patch of that grey
_PAPER_WHITE = 0.92  # of the paper's own brightness: anything lighter prints as white
_BLANK = "no figure was found: the picture is blank, or too faint. Use dark lines on plain paper, or a clear background"

Note = Callable[[str], None]


@dataclass(frozen=True)
class CutFigure:
    """The silhouette and the picture's box are in the same coordinates."""

    silhouette: Area
    picture: Picture
    #: Its average colour, for where the picture isn't drawn.
    colour: str
    #: Where the whole of the original picture lies.
    frame: Box
    cutout: Cutout = DEFAULT_CUTOUT
    remarks: tuple[str, ...] = ()
    drawings: int = 1

    @property
    def art(self) -> list[Shape]:
        return [Shape(tuple(part.exterior.coords[:-1]), self.colour) for part in shapely.get_parts(self.silhouette)]


@dataclass(frozen=True)
class _Search:
    """What was found in a small copy of a picture."""

    image: Image.Image
    marks: Marks
    figure: Mask
    #: How much of each pixel the figure covers.
    cover: Values

    @property
    def scale(self) -> float:
        return float(max(self.image.size) / max(self.figure.shape))


def cut_figures(content: bytes | Image.Image, cutout: Cutout, *, split: bool) -> list[CutFigure]:
    remarks: list[str] = []
    if isinstance(content, bytes):
        cut = cut_file(content, cutout, remarks.append)
    else:
        cut = cut_image(content, cutout, remarks.append)
    return [replace(cut, cutout=cutout, remarks=tuple(remarks))]


def cut_file(data: bytes, cutout: Cutout, note: Note) -> CutFigure:
    image = decoded(data, _DECODED_SIZE)
    if max(image.size) <= _SMALL_PICTURE:
        method = Image.Resampling.NEAREST if _is_pixel_art(image) else Image.Resampling.BICUBIC
        image = ImageOps.scale(image, _SEARCH_SIZE // max(image.size), method)
    search = _search(image, cutout, note)
    left, top, right, bottom = bounds(search.figure)
    size = max(right - left, bottom - top)
    if size < _SMALL_FIGURE * max(search.figure.shape) and max(image.size) > _SEARCH_SIZE:
        if max(image.size) >= _DECODED_SIZE and size * search.scale < _FEWEST_PIXELS:
            image = decoded(data, 2 * _DECODED_SIZE)
        near = np.array([left - size / 2, top - size / 2, right + size / 2, bottom + size / 2])
        box = (near * max(image.size) / max(search.figure.shape)).clip(0, image.size * 2).round()
        search = _search(image.crop(tuple(box.tolist())), cutout, lambda _: None)
        frame = (np.array([0, 0, *image.size]) - np.tile(box[:2], 2)) / search.scale
        return replace(_finished(search, cutout, note), frame=tuple(frame.tolist()))
    return _finished(search, cutout, note)


def _is_pixel_art(image: Image.Image) -> bool:
    """A small photograph or a smoothed icon has many more colours, or many levels of transparency."""
    return bool(on_white(image).getcolors(64) and image.convert("RGBA").getchannel("A").getcolors(4))


def cut_image(image: Image.Image, cutout: Cutout, note: Note) -> CutFigure:
    return _finished(_search(image, cutout, note), cutout, note)


def _search(image: Image.Image, cutout: Cutout, note: Note) -> _Search:
    factor = _SEARCH_SIZE / max(image.size)
    width, height = (max(2 * CELL, round(side * factor)) for side in image.size)
    small = image.resize((width, height), Image.Resampling.BOX if factor < 1 else Image.Resampling.BICUBIC)
    everything = np.ones((height, width), dtype=bool)
    alpha = np.asarray(small.getchannel("A")) if small.mode == "RGBA" else everything * np.uint8(255)
    if cutout.whole or (cutout.keep_tile and alpha.min() > 127):
        return _Search(image, Marks(everything), everything, everything.astype(np.float32))
    if alpha.max() < 16:
        raise BlankPictureError(_BLANK)
    cover = np.minimum(alpha / np.float32(_body_opacity(alpha)), 1) ** (3 ** (1 - 2 * cutout.sensitivity))
    tile = None if cutout.keep_tile else _tile_colour(small, cover > 0.5)
    if tile is None and (cover < 0.5).mean() > 0.002:
        figure = figure_of(cover > 0.5, gaps=cutout.gaps, largest=cutout.parts == "largest", clean=True)
        soft_edge = np.where(widened(figure, 1), cover, 0)
        return _Search(image, Marks(cover > 0.5), figure, np.where(figure & (cover <= 0.5), 1, soft_edge))
    if tile is not None:
        image, small = (Image.alpha_composite(Image.new("RGBA", one.size, tile), one) for one in (image, small))
    marks = find_marks(np.asarray(small.convert("RGB")), cutout.sensitivity)
    if marks is None:
        note("no plain background was found round a figure, so the icon is the whole rectangle")
        return _Search(image, Marks(everything), everything, everything.astype(np.float32))
    if not marks.mask.any():
        raise BlankPictureError(_BLANK)
    if marks.ground is not None and marks.ground.min() < 255 * PALE:
        note(TILE_DROPPED)
    figure = figure_of(marks.mask, gaps=cutout.gaps, largest=cutout.parts == "largest", clean=False)
    if _is_dust_or_rule(figure, on_paper=marks.paper is not None):
        raise BlankPictureError(_BLANK)
    # Blurring rounds off the pixels' steps; the maximum keeps lines that are one pixel wide.
    cover = np.maximum(ndimage.uniform_filter(figure.astype(np.float32), 3), figure * np.float32(0.6))
    return _Search(image.convert("RGB"), marks, figure, cover)


def _body_opacity(alpha: Pixels) -> int:
    """That of most of the figure if it is evenly see-through, as a ghost or a bottle is. Else the greatest."""
    showing = alpha[alpha >= 16].astype(np.int16)
    usual = int(np.median(showing))
    opaque = alpha > alpha.max() / 2
    # A veil over the whole picture is background, and a flat shadow is hardly larger than what casts it.
    is_body = (abs(showing - usual) <= 8).sum() > max(showing.size / 2, 2 * opaque.sum())
    return usual if is_body and np.median(rim_of(alpha)) < 16 else int(alpha.max())


def _is_dust_or_rule(figure: Mask, *, on_paper: bool) -> bool:
    left, top, right, bottom = bounds(figure)
    shares = (right - left) / figure.shape[1], (bottom - top) / figure.shape[0]
    return bool(max(shares) < _DUST or (on_paper and min(shares) < _DUST / 2))


def _tile_colour(image: Image.Image, opaque: Mask) -> tuple[int, ...] | None:
    """The colour of a tile with rounded corners, if the picture is one with a figure on it."""
    if image.mode != "RGBA" or not 0.85 < opaque.mean() < 1:
        return None
    colours = np.asarray(image)[..., :3].astype(np.int16)
    rim = opaque & widened(~np.pad(opaque, 1), 12)[1:-1, 1:-1]
    tile = np.median(colours[rim], axis=0)
    same = abs(colours - tile).max(axis=2) < 12
    return (*map(int, tile), 255) if same[rim].mean() > 0.9 and 0.3 < same[opaque].mean() < 0.95 else None


def _finished(search: _Search, cutout: Cutout, note: Note) -> CutFigure:
    outline = traced(search.cover)
    if outline.is_empty:
        raise BlankPictureError(_BLANK)
    size = span(outline)
    ink = search.marks.mask & search.figure
    bolder = _lacking_width(ink, _LINE_WIDTH * size / 2)
    outline = scorable(outline, bolder + cutout.margin * size)
    left, top, right, bottom = outline.bounds
    zoom = min(STORED_SIZE / span(outline), max(1, search.scale))
    pixels = max(1, round((right - left) * zoom)), max(1, round((bottom - top) * zoom))
    image = _cleaned(search, outline.bounds, pixels, note)
    if steps := round(bolder * zoom):
        image = Image.fromarray(~widened(~np.asarray(image), steps))
    mean = ImageStat.Stat(image, drawn(_in_pixels(outline, pixels), pixels)).mean
    picture = picture_over(outline, image)
    height, width = search.figure.shape
    return CutFigure(outline, picture, "#" + bytes(round(part) for part in mean).hex(), (0, 0, width, height))


def _lacking_width(ink: Mask, reach: float) -> float:
    """How far each side of the figure's lines falls short of `reach`. Nothing, if it is not drawn in thin lines."""

    def perimeter(mask: Mask) -> float:
        return 0.8 * (np.count_nonzero(np.diff(mask, axis=0)) + np.count_nonzero(np.diff(mask, axis=1)))

    steps = max(1, round(reach))
    thin = ink & ~widened(narrowed(ink, steps), steps + 1)
    # A line's area over its perimeter is half its width.
    return max(0, reach - thin.sum() / perimeter(thin)) if perimeter(thin) > 0.5 * perimeter(ink) else 0


def picture_over(silhouette: Area, image: Image.Image) -> Picture:
    """An image of a silhouette's bounding box as the picture of it, outlined if it is too pale for paper."""
    return encoded(_outlined_if_pale(on_white(image), _in_pixels(silhouette, image.size))).moved_to(silhouette.bounds)


def within(silhouette: Area, image: Image.Image) -> tuple[Image.Image, float]:
    """An RGBA image of a silhouette's bounding box, cleared outside it; and the share of it that is opaque."""
    shape = drawn(_in_pixels(silhouette, image.size), image.size)
    inside = Image.composite(image, Image.new("RGBA", image.size), shape)
    opaque = widened(filled(np.asarray(inside.getchannel("A")) > 127), 2)
    return inside, float(opaque[np.asarray(shape) > 0].mean())


def _in_pixels(area: Area, pixels: tuple[int, int]) -> Area:
    low, high = np.reshape(area.bounds, (2, 2))
    return shapely.transform(area, lambda points: (points - low) * pixels / (high - low))


def _part(image: Image.Image, box: Box, scale: float, pixels: tuple[int, int], fill: Any = 0) -> Image.Image:
    """A box of an image at a new size. What lies beyond the image is `fill`."""
    wanted = np.array(box) * scale
    pad = int(np.ceil(max(0, *-wanted[:2], *(wanted[2:] - image.size))))
    padded = ImageOps.expand(image, pad, fill) if pad else image
    return padded.resize(pixels, Image.Resampling.BICUBIC, tuple((wanted + pad).tolist()))


def _cleaned(search: _Search, box: Box, pixels: tuple[int, int], note: Note) -> Image.Image:
    """The figure on white, without the paper's tint, shadows and ruled lines."""
    marks = search.marks

    def crop(values: Any, scale: float = 1, fill: Any = 0) -> Image.Image:
        return _part(Image.fromarray(values), box, scale, pixels, fill)

    image = _part(search.image, box, search.scale, pixels, "white" if search.image.mode == "RGB" else 0)
    ink = crop((marks.mask & search.figure) * np.uint8(255))
    if marks.unlined is not None:
        strokes = without_specks(marks.mask, least=(_SPECK * (box[2] - box[0])) ** 2)
        near_ink = crop(widened(strokes, 2) * np.uint8(255))
        image = Image.composite(image, crop(marks.unlined, fill="white"), near_ink)
        light = np.asarray(crop(lighting(marks, search.figure), 1 / CELL, "white"))
        even = np.asarray(image) / (np.maximum(light, 40) * np.float32(_PAPER_WHITE))
        # Pencil and thin pen come out grey. The darkest marks are taken most of the way to black.
        black = 0.8 * min(0.8, float(np.percentile(even[::2, ::2].min(axis=2), 0.5)))
        image = Image.fromarray(((even - black) * (255 / (1 - black))).clip(0, 255).astype(np.uint8))
    elif image.mode == "RGBA" and _is_white(image, ink):
        note(INKED)
        image = ImageOps.colorize(image.getchannel("A"), "white", INK)
    elif marks.ground is not None and (ground := float(marks.ground @ LUMA)) < 255 * PALE:
        grey = image.convert("L")
        level = round(np.percentile(np.asarray(grey)[np.asarray(ink) > 0], 85))
        lines = marks.mask.sum() < 0.3 * search.figure.sum()
        if level > ground + 40 and (lines or _is_white(image, ink)):  # chalk on a board, or white on a tile
            note(INKED)
            darkest = max(0, round(0.8 * ground + 0.2 * level))
            image = ImageOps.colorize(grey, "white", INK, blackpoint=darkest, whitepoint=level)
    keep = crop(widened(search.figure, int(image.mode == "RGBA")) * np.uint8(255))
    return Image.composite(on_white(image), Image.new("RGB", pixels, "white"), keep)


def _is_white(image: Image.Image, ink: Image.Image) -> bool:
    inside = np.asarray(ink.reduce(2).filter(ImageFilter.MinFilter(3))) == 255
    colours = np.asarray(image.reduce(2))[inside][:, :3]
    return bool(len(colours) and (colours.min(axis=1) > 255 * WHITISH).mean() > 0.97)


def _outlined_if_pale(image: Image.Image, silhouette: Area) -> Image.Image:
    grey = ndimage.minimum_filter(np.asarray(image.convert("L").reduce(2)), 5)
    columns, rows = (rim_points(silhouette) / 2).astype(int).clip(0, np.subtract(grey.shape[::-1], 1)).T
    is_thin = 2 * silhouette.area / silhouette.length < _THIN * span(silhouette)
    if (grey[rows, columns] > 255 * (_PALE_IF_THIN if is_thin else PALE)).mean() > PALE_RIM:
        for part in shapely.get_parts(silhouette):
            ring = list(part.exterior.coords)
            # Half of it lies outside, and is cut off.
            width = round((1 if is_thin else 2) * OUTLINE_WIDTH * span(silhouette))
            ImageDraw.Draw(image).line(ring + ring[1:2], fill=INK, width=width, joint="curve")
    return image
