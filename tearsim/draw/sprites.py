"""What animations are made of: parts drawn once by matplotlib, and frames written as GIF or WebP by Pillow."""

import io
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from tearsim.draw.palette import THEMES, Backdrop
from tearsim.draw.pen import POINTS_PER_INCH, Bounds, Pen
from tearsim.errors import within_limit
from tearsim.paper.units import Point, Points

#: An image, and the milliseconds for which it shows.
Frame = tuple[Image.Image, int]

_MOST_AREA = 2_600_000  # pixels in a frame
_LEAST_SCALE = 0.6  # pixels to a point; smaller frames are scaled down afterwards


@dataclass(frozen=True)
class Sprite:
    """A drawn part, with the frame's pixel at its top left corner."""

    image: Image.Image
    corner: tuple[int, int]

    def paste(self, frame: Image.Image) -> None:
        frame.alpha_composite(self.image, self.corner)

    def moved(self, shift: Points, tilt: float = 0, zoom: float = 1) -> "Sprite":
        image = self.image.rotate(tilt, Image.Resampling.BICUBIC, expand=True) if tilt else self.image
        if zoom != 1:
            image = image.resize((math.ceil(zoom * image.width), math.ceil(zoom * image.height)))
        x, y = np.rint(shift + self.corner + np.subtract(self.image.size, image.size) / 2).astype(int).tolist()
        return Sprite(image, (x, y))


@dataclass(frozen=True)
class Camera:
    """A unit is `scale` points, a point is `zoom` pixels, and (0, 0) lies at `origin` points in the frame."""

    theme: Backdrop
    zoom: float
    origin: Point = (0, 0)
    scale: float = 1

    def pixels(self, points: Points | Sequence[Point] | Point) -> Points:
        return np.asarray(self.zoom * (self.scale * np.asarray(points) + self.origin))

    def sprite(self, bounds: Bounds, paint: Callable[[Pen], object]) -> Sprite:
        low, high = self.pixels([bounds[:2], bounds[2:]])
        corner, size = np.floor(low), np.ceil(high) - np.floor(low)
        pen = Pen.on_new_figure(replace(self.theme, table=THEMES["none"].table))
        x, y = (self.origin - corner / self.zoom).tolist()
        paint(pen.at(x, y, self.scale))
        figure = pen.finish(*((size + 1e-3) / self.zoom).tolist())
        figure.set_dpi(POINTS_PER_INCH * self.zoom)
        canvas = FigureCanvasAgg(figure)
        canvas.draw()  # type: ignore[no-untyped-call]
        return Sprite(Image.fromarray(np.array(canvas.buffer_rgba())), (int(corner[0]), int(corner[1])))  # type: ignore[no-untyped-call]


def camera_for(theme: Backdrop, size: Point, pixels: int | None) -> tuple[Camera, int]:
    """A camera for frames of `size` points, and their width in the file."""
    pixels = pixels or round(size[0])
    within_limit(round(pixels**2 * size[1] / size[0]), _MOST_AREA, "pixels in a frame of an animation")
    return Camera(theme, max(pixels / size[0], _LEAST_SCALE)), pixels


def frame_size(size: Point, zoom: float) -> tuple[int, int]:
    return max(1, round(size[0] * zoom)), max(1, round(size[1] * zoom))


def encoded(frames: Iterable[Frame], form: str, pixels: int) -> bytes:
    images, durations = [], []
    for image, duration in frames:
        images.append(image if image.width == pixels else image.resize(frame_size(image.size, pixels / image.width)))
        durations.append(duration)
    options: dict[str, object] = {"quality": 80, "method": 1, "kmax": 0}
    if form == "gif":
        options = _to_one_palette(images)
    buffer = io.BytesIO()
    images[0].save(buffer, form, save_all=True, append_images=images[1:], duration=durations, loop=0, **options)
    return buffer.getvalue()


def _to_one_palette(images: list[Image.Image]) -> dict[str, object]:
    """Converts the frames in place, so that a still part has the same colours in all. Returns the GIF's options."""
    samples = np.vstack(
        [np.asarray(images[n].convert("RGB"))[::2, ::2] for n in np.linspace(0, len(images) - 1, 4, dtype=int)]
    )
    colours = Image.fromarray(samples).quantize(255, Image.Quantize.MEDIANCUT)
    clear = [np.asarray(image.getchannel("A")) < 128 for image in images]
    for n, image in enumerate(images):
        images[n] = image.convert("RGB").quantize(palette=colours, dither=Image.Dither.NONE)
        images[n].paste(255, mask=Image.fromarray(clear[n]))
    if not clear[0].any():
        return {}
    # A GIF frame can't erase. So once a frame uncovers the background, each is cleared and the next written in full.
    uncovered = next((n for n, (now, then) in enumerate(pairwise(clear)) if (then & ~now).any()), None)
    disposal = 1 if uncovered is None else [1] * uncovered + [2] * (len(images) - uncovered)
    return {"transparency": 255, "disposal": disposal, "optimize": False}
