"""A picture as icons: choose among the drawings that were found, apply the brush, and finish each for printing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps, ImageStat
from scipy import ndimage

from tearsim.formats.pictures import colouring
from tearsim.formats.pictures.coding import STORED_SIZE, decoded, encoded, on_white
from tearsim.formats.pictures.cutout import BLANK, INKED, SEVERAL, UNCLEAR, BlankPictureError, Cutout
from tearsim.formats.pictures.ground import light_under
from tearsim.formats.pictures.marks import Marks
from tearsim.formats.pictures.masks import (
    Mask,
    bounds,
    drawn,
    edge_of,
    filled,
    opened,
    parts_with,
    resized,
    strongest,
    widened,
)
from tearsim.formats.pictures.search import SEARCH_SIZE, Search, search_picture
from tearsim.formats.pictures.silhouette import figure_of, scorable, traced
from tearsim.language import _
from tearsim.quest.icons import Area, Shape
from tearsim.quest.pictures import Box, Picture

# Pixels on the longer side.
_DECODED_SIZE = 960
_SMALLEST_SHEET = 48
_FEWEST_PIXELS = 200  # across a figure: 300 to the inch at 16 mm
_TOKEN_CORNER = 0.12  # of its shorter side


@dataclass(frozen=True)
class CutFigure:
    """The silhouette, the picture's box and the frame are in the same coordinates."""

    silhouette: Area
    picture: Picture
    #: Its average colour, for where the picture isn't drawn.
    colour: str
    #: Where the whole of the original picture lies.
    frame: Box
    cutout: Cutout
    remarks: tuple[str, ...]
    drawings: int

    @property
    def art(self) -> list[Shape]:
        return [Shape(tuple(part.exterior.coords[:-1]), self.colour) for part in shapely.get_parts(self.silhouette)]


def cut_figures(content: bytes | Image.Image, cutout: Cutout, *, split: bool = False) -> list[CutFigure]:
    """With `split`, every drawing in reading order. Else one: the largest, or the one that `cutout` chooses."""
    left, top, right, bottom = cutout.crop or (0, 0, 1, 1)
    least = round(_DECODED_SIZE / max(right - left, bottom - top))
    image = _cropped(content, cutout, least)
    is_shrunk = isinstance(content, bytes) and image.mode == "RGB" and max(image.size) >= _DECODED_SIZE
    # A small sprite is one figure, however loose its parts.
    as_one = cutout.boxed or cutout.crop is not None or max(image.size) < _SMALLEST_SHEET
    search = search_picture(image if cutout.boxed else _enlarged(image), cutout, as_one=as_one)
    if cutout.crop and not search.drawings and search.marks and np.asarray(on_white(image)).min() < 220:
        search = Search(search.image, search.shape)  # the crop lies inside a figure
    image = search.image
    height, width = search.shape
    across, down = width / (right - left), height / (bottom - top)
    frame = (-left * across, -top * down, (1 - left) * across, (1 - top) * down)
    boxes = np.array([bounds(drawing) for drawing in search.drawings]).reshape(-1, 2, 2)
    centres = ((boxes.mean(axis=1) - frame[:2]) / (across, down)).round(4)
    chosen = [(0, cutout)]
    if len(boxes) > 1 and cutout.drawing:
        chosen = [(int(np.hypot(*(centres - cutout.drawing).T).argmin()), cutout)]
    elif len(boxes) > 1 and split:
        chosen = [(n, replace(cutout, drawing=tuple(centres[n].tolist()))) for n in _reading_order(boxes)]
    elif len(boxes) > 1 and not cutout.strokes:
        search = replace(search, remarks=(*search.remarks, SEVERAL))
    if len(boxes) and is_shrunk:
        smallest = min(np.ptp(boxes[n], axis=0).max() for n, _cutout in chosen)
        if smallest / max(search.shape) * max(image.size) < _FEWEST_PIXELS:
            image = _cropped(content, cutout, 2 * least)
    return [_finished(image, search, n, frame, settings) for n, settings in chosen]


def one_figure(content: bytes | Image.Image, cutout: Cutout, note: Callable[[str], None]) -> CutFigure:
    """All of a picture as one figure, for an SVG file, whose reader keeps the notes."""
    cut = cut_figures(content, replace(cutout, crop=(0, 0, 1, 1)))[0]
    for remark in cut.remarks:
        note(remark)
    return cut


def _cropped(content: bytes | Image.Image, cutout: Cutout, least: int) -> Image.Image:
    image = decoded(content, least) if isinstance(content, bytes) else content
    image = image if image.mode in ("RGB", "RGBA") else image.convert("RGBA")
    if cutout.crop:
        low, high = np.reshape(cutout.crop, (2, 2)) * image.size
        low = np.minimum(low.round(), np.subtract(image.size, 1))
        image = image.crop((*low.tolist(), *np.maximum(high.round(), low + 1).tolist()))
    return image


def _enlarged(image: Image.Image) -> Image.Image:
    if max(image.size) > SEARCH_SIZE:
        return image
    # Pixel art has few colours, and a hard edge. A small photograph or a smoothed icon has neither.
    alpha = np.asarray(image.convert("RGBA").getchannel("A"))
    edge = edge_of(alpha > 0)
    is_hard = (alpha[edge] == alpha.max()).sum() >= 0.3 * edge.sum()
    if is_hard and on_white(image).getcolors(256 if max(image.size) <= 128 or alpha.min() == 0 else 64):
        return ImageOps.scale(image, max(2, SEARCH_SIZE // max(image.size)), Image.Resampling.NEAREST)
    return ImageOps.scale(image, max(1, 300 // max(image.size)))  # any more, and no edge would be sharp


def _reading_order(boxes: NDArray[Any]) -> list[int]:
    rows: list[list[int]] = []
    for n in np.argsort(boxes[:, 0, 1], kind="stable").tolist():
        if not rows or boxes[n, 0, 1] > boxes[rows[-1][0], :, 1].mean():
            rows.append([])
        rows[-1].append(n)
    return [n for row in rows for n in sorted(row, key=lambda n: boxes[n, 0, 0])]


def _brushed(figure: Mask, cutout: Cutout, frame: Box) -> tuple[Mask, Mask]:
    """The figure after the brush strokes, and where they last kept."""
    paint = Image.new("L", figure.shape[::-1])
    pen, size = ImageDraw.Draw(paint), np.subtract(frame[2:], frame[:2])
    for stroke in filter(lambda stroke: stroke.points, cutout.strokes):
        points, width = np.reshape(stroke.points, (-1, 2)) * size + frame[:2], max(1, stroke.width * size.max())
        pen.line(points.ravel().tolist(), 1 if stroke.keep else 2, round(width))
        for point in points.tolist():
            pen.circle(point, width / 2, 1 if stroke.keep else 2)
    kept, removed = np.asarray(paint) == 1, np.asarray(paint) == 2
    if not cutout.strokes:
        return figure, kept
    kept = filled(kept) & ~removed
    return filled(figure | kept) & ~removed, kept


def _finished(image: Image.Image, search: Search, number: int, frame: Box, cutout: Cutout) -> CutFigure:
    marks, remarks = search.marks, search.remarks
    ink = search.drawings[number] if search.drawings else np.zeros(search.shape, bool)
    if marks is None:
        # On a token, a first stroke that keeps can only mean "keep just this".
        figure = ink if cutout.strokes and cutout.strokes[0].keep and remarks else ~ink
        remarks = () if cutout.strokes else remarks
    else:
        figure = figure_of(ink, cutout.gaps, exact=marks.exact) if ink.any() else ink
    if cutout.parts == "largest" and figure.any():
        labels, _count = ndimage.label(figure)
        figure = labels == np.bincount(labels[figure]).argmax()
    figure, kept = _brushed(figure, cutout, frame)
    if not figure.any():
        raise BlankPictureError(_(BLANK))

    # From here on, only the figure's box is worked on, at the size that is stored.
    left, top, right, bottom = bounds(figure)
    size = max(right - left, bottom - top)
    room = 0 if marks is None and not cutout.margin else 2 + round((cutout.margin + 2 * colouring.LINE_WIDTH) * size)
    box = (left - room, top - room, right + room, bottom + room)
    scale = max(image.size) / max(search.shape)
    zoom = min(STORED_SIZE / (size + 2 * room), max(scale, _FEWEST_PIXELS / size))
    pixels = max(1, round((box[2] - box[0]) * zoom)), max(1, round((box[3] - box[1]) * zoom))

    def boxed(values: NDArray[Any]) -> NDArray[Any]:
        if values.dtype == bool:
            return boxed(values * np.uint8(255)) > 127
        return np.asarray(_part(Image.fromarray(values), box, search.shape, pixels))

    icon = _part(image, box, search.shape, pixels)
    shown, steps = boxed(figure), 0
    if marks is not None:
        light = None
        if photograph := marks.photograph:
            light = boxed(light_under(resized(figure, photograph.bare.shape), photograph.plain, photograph.bare))
            if photograph.is_ruled:
                drawn_on = Image.fromarray(boxed(widened(ink, 1) | kept))
                icon = Image.composite(on_white(icon), Image.fromarray(boxed(photograph.plain)), drawn_on)
        icon, is_inked = _cleaned(icon, marks, light, boxed(ink), shown, boxed(kept))
        remarks += (INKED,) * is_inked
    icon = Image.composite(on_white(icon), Image.new("RGB", pixels, "white"), Image.fromarray(shown))
    if marks is not None:
        icon, steps = colouring.bolder(icon, shown)

    if is_token := UNCLEAR in remarks:
        corner = _TOKEN_CORNER * min(pixels)
        outline: Area = shapely.box(0, 0, *pixels).buffer(-corner).buffer(corner, quad_segs=6)
    else:
        cover = _part(Image.fromarray(figure * np.uint8(255)), box, search.shape, pixels)
        outline = traced(np.asarray(cover) / np.float32(230))
    outline = scorable(outline, 0.25 + steps + cutout.margin * size * zoom)
    weight = 1 if is_token else colouring.outline_weight(icon, outline)
    if weight and marks is not None and not marks.exact:
        outline, weight = scorable(outline, 0, outlined=True), 1
    icon = colouring.outlined(icon, outline, weight)
    colour = bytes(round(part) for part in ImageStat.Stat(icon, drawn(outline, pixels)).mean)
    placed = (np.array(frame) - box[:2] * 2) * zoom
    count = max(1, len(search.drawings))
    return CutFigure(outline, encoded(icon), "#" + colour.hex(), tuple(placed.tolist()), cutout, remarks, count)


def _cleaned(
    icon: Image.Image, marks: Marks, light: NDArray[Any] | None, ink: Mask, figure: Mask, kept: Mask
) -> tuple[Image.Image, bool]:
    """With white for the ground that shows inside the figure; and whether a white figure was given dark ink."""
    if marks.colour is not None:
        icon = on_white(icon)
    if (dark := colouring.inked(icon, ink, marks.colour)) is not None:
        return dark, True
    if marks.colour is None:
        return icon, False
    pixels, holes = np.asarray(icon), ~ink & ~kept
    if not marks.exact:
        light = marks.colour if light is None else light
        sample = tuple(places[::9] for places in np.nonzero(figure))
        if colouring.is_paper(marks.colour, pixels[sample] / (np.broadcast_to(light, pixels.shape)[sample] + 1.0)):
            return colouring.on_white_paper(icon, light, ink), False
        holes &= strongest(abs(pixels - light.astype(np.float32))) < 25
    # A sprite's black eyes on a black ground are no holes. No figure has the bright colour of a key.
    is_key = np.ptp(marks.colour) > 100
    holes = widened(holes, 1) if is_key else parts_with(holes, opened(holes, max(ink.shape) // 16))
    return Image.fromarray(np.where(holes[..., None], 255, pixels).astype(np.uint8)), False


def _part(image: Image.Image, box: tuple[int, ...], shape: tuple[int, ...], pixels: tuple[int, int]) -> Image.Image:
    """A box of an image at a new size. The box is measured as if the image had this shape, and may reach past it."""
    wanted = np.reshape(box, (2, 2)) * np.divide(image.size, shape[::-1])
    low, high = np.floor(wanted[0]), np.ceil(wanted[1])
    piece = image.crop((*low.tolist(), *high.tolist()))
    return piece.resize(pixels, Image.Resampling.BILINEAR, tuple((wanted - low).ravel().tolist()))


def picture_over(silhouette: Area, image: Image.Image) -> Picture:
    """An image of a silhouette's bounding box as the picture of it, outlined if it is too pale for paper."""
    image, area = on_white(image), _in_pixels(silhouette, image.size)
    return encoded(colouring.outlined(image, area, colouring.outline_weight(image, area))).moved_to(silhouette.bounds)


def within(silhouette: Area, image: Image.Image) -> tuple[Image.Image, float]:
    """An RGBA image of a silhouette's bounding box, cleared outside it; and the share of it that is opaque."""
    shape = drawn(_in_pixels(silhouette, image.size), image.size)
    inside = Image.composite(image, Image.new("RGBA", image.size), shape)
    opaque = widened(filled(np.asarray(inside.getchannel("A")) > 127), 2)
    return inside, float(opaque[np.asarray(shape) > 0].mean())


def _in_pixels(area: Area, pixels: tuple[int, int]) -> Area:
    low, high = np.reshape(area.bounds, (2, 2))
    return shapely.transform(area, lambda points: (points - low) * pixels / (high - low))
