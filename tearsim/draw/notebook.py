"""The small PNG by which a figure shows itself in a notebook."""

import io

from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from PIL import Image

from tearsim.draw.saving import figure_bytes

_PIXELS = 600_000
_COLOURS = 256


class NotebookFigure(Figure):
    """A plain figure shows itself in a notebook only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        return small_png(self)


def small_png(figure: Figure) -> bytes:
    """Notebooks keep their pictures, so this one has a palette and a fixed number of pixels."""
    width, height = figure.get_size_inches()
    dpi = min(72, max(40, (_PIXELS / (width * height)) ** 0.5))
    with Image.open(io.BytesIO(figure_bytes(figure, "png", dpi=dpi))) as image:
        if to_rgba(figure.get_facecolor())[3] < 1:  # a palette would band the soft shadow
            return _png(image)
        return _png(image.convert("RGB").quantize(_COLOURS, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE))


def _png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "png", optimize=True)
    return buffer.getvalue()
