"""Drawing pages, filled in and photographed as people do it."""

import io
from functools import cache

import numpy as np
import pypdfium2
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

import tearsim

#: Pixels to the millimetre.
SCALE = 6
COLOURS = [(215, 50, 40), (40, 90, 200), (40, 150, 70), (240, 150, 20), (140, 60, 170), (20, 160, 170)]
STYLES = ("marker", "pen", "pencil", "pale crayon", "paint")


@cache
def blank_page(page="a4", language=None):
    """The printed page, and its boxes."""
    file = io.BytesIO()
    boxes = tearsim.drawing_page(file, page=page, language=language)
    return pypdfium2.PdfDocument(file.getvalue())[0].render(scale=SCALE * 25.4 / 72).to_pil().convert("RGB"), boxes


def figure(box, rng, share):
    """A ring with three to six lobes, in mm, whose bounds are this share of a box."""
    turns = np.linspace(0, 2 * np.pi, 90)
    radii = 1 + 0.25 * np.sin(rng.integers(3, 7) * turns + rng.uniform(0, 6))
    ring = np.column_stack([radii * np.cos(turns), radii * np.sin(turns)])
    low, high = np.reshape(box, (2, 2))
    return ((ring - ring.min(axis=0)) / np.ptp(ring, axis=0) - 0.5) * share * (high - low) + (low + high) / 2


def draw(page, ring, style, colour, rng):
    """Colour lies over print without hiding it, as crayon does."""
    layer = Image.new("RGB", page.size, "white")
    pen, points = ImageDraw.Draw(layer), (ring * SCALE).ravel().tolist()
    if style in ("marker", "paint"):
        pen.polygon(points, colour)
    if style == "pale crayon":
        pen.polygon(points, tuple(round(255 - 0.3 * (255 - part)) for part in colour))
    line = {"marker": ((30, 30, 35), 5), "pen": ((30, 40, 120), 2), "pencil": ((165, 165, 170), 3)}.get(style)
    if line:
        pen.line(points, *line, joint="curve")
    box = tuple(map(int, (*(ring.min(axis=0) * SCALE - 9), *(ring.max(axis=0) * SCALE + 9))))
    ink = 1 - np.asarray(layer.crop(box), dtype=np.float32) / 255
    if style in ("pencil", "pale crayon"):
        ink *= rng.uniform(0.5, 1.2, ink.shape[:2])[..., None]
    page.paste(Image.fromarray((np.asarray(page.crop(box)) * (1 - ink)).astype(np.uint8)), box[:2])


def filled_page(seed, *, which=range(9), shares=(0.5, 0.9), page="a4", language=None, styles=STYLES):
    """The page, and the category and the ring of each drawing."""
    rng, (paper, boxes) = np.random.default_rng(seed), blank_page(page, language)
    paper, drawn = paper.copy(), []
    for number in which:
        ring = figure(boxes[number]["box"], rng, rng.uniform(*shares))
        draw(paper, ring, styles[rng.integers(len(styles))], COLOURS[rng.integers(len(COLOURS))], rng)
        drawn.append((boxes[number]["category"], ring))
    return paper, drawn


def printed_at(page, share):
    paper = Image.new("RGB", page.size, "white")
    small = page.resize([round(share * side) for side in page.size], Image.LANCZOS)
    paper.paste(small, ((page.width - small.width) // 2, (page.height - small.height) // 2))
    return paper


def photograph(page, seed, *, size=(1500, 2000), turn=None, curl=2.5, shadow=0.45, blur=0.9, zoom=0.74, shift=(0, 0)):
    """The page on a cluttered table: turned, tilted, curled by up to `curl` mm, in coloured light and a shadow."""
    rng = np.random.default_rng(seed)
    turn = np.radians(rng.choice([0, 180]) + rng.uniform(-14, 14) if turn is None else turn)
    small = size[0] // 10, size[1] // 10
    x, y = np.meshgrid(*((np.arange(side) + 0.5 - side / 2) / small[1] for side in small))
    tilt = rng.uniform(-0.25, 0.25, 2)
    depth = zoom * (1 + tilt[0] * x + tilt[1] * y)
    u = ((x - shift[0]) * np.cos(turn) + (y - shift[1]) * np.sin(turn)) / depth * page.height / page.width
    v = ((y - shift[1]) * np.cos(turn) - (x - shift[0]) * np.sin(turn)) / depth
    bends = rng.uniform(-1, 1, 4) * curl * SCALE
    columns = (u + 0.5) * page.width + bends[0] * np.cos(np.pi * v) + bends[1] * np.sin(5 * u) / 2
    rows = (v + 0.5) * page.height + bends[2] * np.cos(np.pi * u) + bends[3] * np.sin(5 * v) / 2
    edge = np.cos(way := rng.uniform(0, 7)) * x + np.sin(way) * y + 0.03 * np.sin(14 * x) - rng.uniform(-0.15, 0.15)
    shade = shadow * np.clip(edge / rng.choice([0.008, 0.03, 0.1]) + 0.5, 0, 1)
    light = 0.93 - 0.35 * ((x - tilt[0]) ** 2 + (y - tilt[1]) ** 2)

    def enlarged(values):
        return np.asarray(Image.fromarray(values.astype(np.float32)).resize(size, Image.BICUBIC))

    table = Image.new("RGB", small, (135, 95, 60))
    for corner in rng.uniform(-0.1, 1, (25, 2)) * small:
        ImageDraw.Draw(table).ellipse(
            np.append(corner, corner + rng.uniform(3, 30, 2)).tolist(), tuple(rng.integers(0, 255, 3).tolist())
        )
    places, channels = [enlarged(rows), enlarged(columns)], []
    for paper, ground, tint, blue in zip(page.split(), table.split(), (1, 0.95, 0.84), (1.05, 1, 0.9), strict=True):
        seen = ndimage.map_coordinates(np.asarray(paper), places, np.float32, order=1, cval=-1)
        seen = np.where(seen < 0, enlarged(np.asarray(ground)), 18 + 0.93 * seen)
        channels.append(seen * enlarged(tint * light * (1 - blue * shade)))
    sharp = Image.fromarray(np.dstack(channels).clip(0, 255).astype(np.uint8))
    grain = 3 * rng.standard_normal((size[1], size[0], 1), dtype=np.float32)
    return Image.fromarray(
        (np.asarray(sharp.filter(ImageFilter.GaussianBlur(blur))) + grain).clip(0, 255).astype(np.uint8)
    )
