"""Makes a figure's pixels fit to print small on white paper. Its colours stay; only the ground is changed."""

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageOps

from tearsim.formats.pictures.masks import Mask, Pixels, Values, edge_of, narrowed, opened, strongest, widened
from tearsim.quest.icons import INK, LUMA, OUTLINE_WIDTH, PALE, PALE_RIM, WHITISH, Area, rim_points, span

#: As a share of the figure's longer side: 0.3 mm on a usual icon.
LINE_WIDTH = 0.02
_SPARSE = 0.45  # of the figure: the most that bolder lines may cover
_THIN = 0.09  # of the same, as a figure's average width
_PALE_IF_THIN = 0.7  # a silver blade shows less than a broad patch of that grey
_PAPER_WHITE = 0.93  # of the paper's own brightness: anything lighter prints as white


def is_paper(colour: Values, figure: Values) -> bool:
    """Whether a ground is drawn on, and no backdrop. `figure` has its pixels, divided by the ground's light."""
    shows = (strongest(abs(figure - 1)) < 0.13).mean() > 0.35
    if (strongest(figure) > 1.2).mean() > (0.25 if shows else 0.04):  # no ink is much brighter than its paper
        return False
    return bool(colour @ LUMA > (70 if shows else 110) and (shows or colour.min() > 0.72 * colour.max()))


def on_white_paper(image: Image.Image, light: Pixels | Values, ink: Mask) -> Image.Image:
    """Without the paper's tint and shade. A faint drawing in lines, as in pencil, is made darker."""
    even = np.asarray(image) / np.maximum(light, 40).astype(np.float32)
    even /= np.maximum(1, strongest(even))[..., None]  # clipping would change a hue
    darkest = -strongest(-even)
    even += (1 - even) * (1 - (_PAPER_WHITE - darkest) / 0.08).clip(0, 1)[..., None]
    if ink.any() and _is_lines(ink):
        black = 0.8 * min(0.85, float(np.percentile(darkest[ink], 10)))
        even = (even - black) / (1 - black)
    return Image.fromarray((255 * even).clip(0, 255).astype(np.uint8))


def _is_lines(ink: Mask) -> bool:
    return bool(opened(ink, max(2, round(LINE_WIDTH * max(ink.shape)))).sum() < 0.4 * ink.sum())


def inked(image: Image.Image, ink: Mask, ground: Values | None) -> Image.Image | None:
    """A figure that is all white, as chalk on a board is, in dark ink. None for any other."""
    if not ink.any() or (ground is not None and ground @ LUMA > 255 * PALE):
        return None
    if ground is None:
        is_white = (-strongest(-np.asarray(image)[ink].astype(int)) > 255 * WHITISH).mean() > 0.99
        return ImageOps.colorize(image.getchannel("A"), "white", INK) if is_white else None
    grey, body = image.convert("L"), narrowed(ink, 2)
    dark, level = np.percentile(np.asarray(grey)[ink], (25, 90))
    is_white = body.any() and (np.asarray(image)[body].min(axis=1) > 255 * WHITISH).mean() > 0.97
    if level < ground @ LUMA + 40 or dark < ground @ LUMA or not (is_white or _is_lines(ink)):
        return None
    return ImageOps.colorize(
        grey, "white", INK, blackpoint=round(0.8 * ground @ LUMA + 0.2 * level), whitepoint=round(level)
    )


def bolder(image: Image.Image, figure: Mask) -> tuple[Image.Image, int]:
    """With thin, sparse lines widened, and by how many pixels. Each takes at most a quarter of the white beside it."""
    pixels = np.asarray(image)
    ink = strongest(~pixels) > 90
    reach = max(1, round(LINE_WIDTH * max(figure.shape) / 2))
    lines = ink & ~opened(ink, reach + 1)
    crossings = np.count_nonzero(np.diff(lines, axis=0)) + np.count_nonzero(np.diff(lines, axis=1))
    if edge_of(lines).sum() <= 0.6 * edge_of(ink).sum():
        return image, 0
    # A line's area over its perimeter is half its width.
    wanted, most = round(reach - lines.sum() / (0.8 * crossings)), _SPARSE * widened(figure, reach).sum()
    steps = 0
    while steps < wanted and ink.sum() + 0.8 * crossings * (steps + 1) < most:
        steps += 1
        room = widened(narrowed(~ink, 2 * steps), 2 * steps + 1)
        pixels = np.where(room[..., None], narrowed(pixels, 1), pixels)
    return Image.fromarray(pixels), steps


def outline_weight(image: Image.Image, silhouette: Area) -> int:
    """0 unless the figure's edge is too pale to show on paper."""
    grey = narrowed(np.asarray(image.convert("L").reduce(2)), 3)
    columns, rows = (rim_points(silhouette) / 2).astype(int).clip(0, np.subtract(grey.shape[::-1], 1)).T
    is_thin = 2 * silhouette.area / silhouette.length < _THIN * span(silhouette)
    is_pale = (grey[rows, columns] > 255 * (_PALE_IF_THIN if is_thin else PALE)).mean() > PALE_RIM
    return int(is_pale) * (1 if is_thin else 2)


def outlined(image: Image.Image, silhouette: Area, weight: int) -> Image.Image:
    for part in shapely.get_parts(silhouette) if weight else ():
        ring = list(part.exterior.coords)
        # Half of the line lies outside, and is cut off.
        width = round(weight * OUTLINE_WIDTH * span(silhouette))
        ImageDraw.Draw(image).line(ring + ring[1:2], fill=INK, width=width, joint="curve")
    return image
