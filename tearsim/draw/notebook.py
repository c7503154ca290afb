"""The small picture by which a sheet, a result or standings show themselves in a notebook."""

import io

from PIL import Image

from tearsim.draw.plot import picture
from tearsim.draw.saving import figure_bytes

_PIXELS = 900_000
_COLOURS = 128


def notebook_png(subject: object) -> bytes:
    """Notebooks keep their pictures, so this one has a palette and a fixed number of pixels."""
    figure = picture(subject)
    width, height = figure.get_size_inches()
    dpi = min(72, max(48, (_PIXELS / (width * height)) ** 0.5))
    with Image.open(io.BytesIO(figure_bytes(figure, "png", dpi=dpi))) as image:
        small = image.convert("RGB").quantize(_COLOURS, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    buffer = io.BytesIO()
    small.save(buffer, "png", optimize=True)
    return buffer.getvalue()
