"""A matplotlib artist for an image that may be turned, is clipped as a vector, and is embedded once in a PDF or SVG."""

import math
from functools import lru_cache
from typing import Any, Protocol
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import NDArray
from PIL import Image


class ImageSource(Protocol):
    """Sources with one `key` have the same pixels. `box` is left, top, right and bottom, with y running down."""

    @property
    def key(self) -> str: ...
    @property
    def uri(self) -> str: ...
    @property
    def box(self) -> tuple[float, float, float, float]: ...
    def image(self) -> Image.Image: ...


#: For each open PDF file, the array of each key. Matplotlib embeds an array once if it is the same object each time.
_PDF_ARRAYS: WeakKeyDictionary[object, dict[str, NDArray[np.uint8]]] = WeakKeyDictionary()
#: For each open SVG file, the ids written so far.
_SVG_IDS: WeakKeyDictionary[object, set[str]] = WeakKeyDictionary()


class PlacedImage(Artist):
    """Matplotlib's own images are resampled and embedded afresh for each use."""

    def __init__(self, source: ImageSource, opacity: float) -> None:
        super().__init__()
        self._source, self._opacity = source, opacity

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        left, top, right, bottom = self._source.box
        # From the image as a unit square, with y running down, to the output's pixels or points.
        place = Affine2D().scale(right - left, bottom - top).translate(left, top) + self.get_transform()
        matrix = Affine2D(place.get_affine().get_matrix())
        if hasattr(renderer, "writer"):
            self._write_svg(renderer, matrix)
            return
        context = renderer.new_gc()
        context.set_snap(False)
        context.set_clip_rectangle(self.get_clip_box())
        context.set_clip_path(self.get_clip_path())  # type: ignore[arg-type]
        if hasattr(renderer, "file"):
            self._embed_in_pdf(renderer, context, matrix)
        else:
            self._resample(renderer, context, matrix)
        context.restore()

    def _embed_in_pdf(self, renderer: Any, context: GraphicsContextBase, matrix: Affine2D) -> None:
        arrays = _PDF_ARRAYS.setdefault(renderer.file, {})
        if self._source.key not in arrays:
            arrays[self._source.key] = np.asarray(self._source.image())[::-1]
        context.set_alpha(self._opacity)
        renderer.draw_image(context, 0, 0, arrays[self._source.key], Affine2D().scale(1, -1).translate(0, 1) + matrix)

    def _write_svg(self, renderer: Any, matrix: Affine2D) -> None:
        writer, name = renderer.writer, f"picture-{self._source.key}"
        written = _SVG_IDS.setdefault(writer, set())
        y_down = Affine2D().scale(1, -1).translate(0, renderer.height)
        group, clip = {"opacity": f"{self._opacity:g}"}, self._clip_on_output()
        writer.start("defs")
        if name not in written:
            written.add(name)
            size = {"width": "1", "height": "1", "preserveAspectRatio": "none"}
            writer.element("image", attrib={"id": name, "xlink:href": self._source.uri, **size})
        if clip is not None:
            clip_name = f"picture-clip-{len(written)}"
            written.add(clip_name)
            group["clip-path"] = f"url(#{clip_name})"
            rings = y_down.transform_path(clip).to_polygons()
            writer.start("clipPath", id=clip_name)
            writer.element("path", d="".join(f"M{' '.join(f'{at:.2f}' for at in np.ravel(ring))}Z" for ring in rings))
            writer.end("clipPath")
        writer.end("defs")
        numbers = " ".join(f"{value:.4f}" for value in (y_down.get_matrix() @ matrix.get_matrix())[:2].T.ravel())
        writer.start("g", attrib=group)
        writer.element("use", attrib={"xlink:href": f"#{name}", "transform": f"matrix({numbers})"})
        writer.end("g")

    def _resample(self, renderer: RendererBase, context: GraphicsContextBase, matrix: Affine2D) -> None:
        """Only the pixels that can show are computed."""
        seen = Bbox.intersection(_extent(Path.unit_rectangle().transformed(matrix)), _canvas(renderer))
        if seen is not None and (clip := self._clip_on_output()) is not None:
            seen = Bbox.intersection(seen, _extent(clip))
        if seen is None or not (seen.width and seen.height):
            return
        x, y = math.floor(seen.x0), math.floor(seen.y0)
        size = math.ceil(seen.x1) - x, math.ceil(seen.y1) - y
        across, down = np.hypot(*matrix.get_matrix()[:2, :2])
        image = _reduced(_Keyed(self._source), math.ceil(across), math.ceil(down))
        # The rows run upward, as the renderer takes them.
        to_image = Affine2D().translate(x, y) + matrix.inverted() + Affine2D().scale(*image.size)
        numbers = to_image.get_matrix()[:2].ravel().tolist()
        pixels = np.array(image.transform(size, Image.Transform.AFFINE, numbers, Image.Resampling.BILINEAR))
        if self._opacity < 1:
            pixels[..., 3] = pixels[..., 3] * self._opacity
        renderer.draw_image(context, x, y, pixels)

    def _clip_on_output(self) -> Path | None:
        clip: Any = self.get_clip_path()
        return None if clip is None else clip.get_fully_transformed_path()


def _extent(path: Path) -> Bbox:
    points = np.asarray(path.vertices)
    return Bbox([points.min(axis=0), points.max(axis=0)]) if len(points) else Bbox.from_bounds(0, 0, 0, 0)


def _canvas(renderer: RendererBase) -> Bbox:
    return Bbox.from_bounds(0, 0, *renderer.get_canvas_width_height())


class _Keyed:
    """A source as a cache's key: the same pixels are one entry, wherever they are placed."""

    def __init__(self, source: ImageSource) -> None:
        self.source = source

    def __hash__(self) -> int:
        return hash(self.source.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Keyed) and other.source.key == self.source.key


@lru_cache(maxsize=16)
def _decoded(keyed: _Keyed) -> Image.Image:
    return keyed.source.image()


@lru_cache(maxsize=16)
def _reduced(keyed: _Keyed, width: int, height: int) -> Image.Image:
    """At most half as large again as it is shown: an affine transform alone would skip pixels."""
    image, size = _decoded(keyed), (math.ceil(1.5 * width), math.ceil(1.5 * height))
    return image.resize(size, Image.Resampling.BILINEAR, reducing_gap=2) if image.width > size[0] else image
