"""Writing a figure to a file, whole, whatever the user's matplotlib settings."""

import io
import logging
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from tearsim.errors import within_limit
from tearsim.files.text import PathLike, output_format, write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Without dates, one picture always gives the same file.
_OPTIONS: dict[str, dict[str, Any]] = {
    "png": {"pil_kwargs": {"compress_level": 3}},
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}
STILL_FORMATS = tuple(_OPTIONS)
ANIMATED_FORMATS = ("gif", "webp")
_MOST_AREA = 64_000_000  # pixels
_LEAST_DPI = 40  # below it, FreeType can't set the smallest text, so the picture is drawn larger and scaled down
_SVG_SIZE = re.compile(rb'width="[\d.]+pt" height="[\d.]+pt"')
_STYLE_LOCK = threading.RLock()


def picture_format(path: PathLike) -> str:
    return output_format(path, STILL_FORMATS)


@contextmanager
def own_style() -> Iterator[None]:
    """Matplotlib's defaults in place of the user's settings. They are global, so threads take turns."""
    import matplotlib

    from tearsim.draw.lettering import one_note_on_letters

    with _STYLE_LOCK, one_note_on_letters(), matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams["svg.hashsalt"] = "tearsim"
        matplotlib.rcParams["text.hinting"] = "no_hinting"  # hinted text is not as wide as it was measured
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        fonts = logging.getLogger("matplotlib.font_manager")  # it remarks on each stand-in font that has no bold
        level = fonts.level
        fonts.setLevel(logging.ERROR)
        try:
            yield
        finally:
            fonts.setLevel(level)


def figure_bytes(figure: "Figure", form: str, *, dpi: float = 150) -> bytes:
    buffer = io.BytesIO()
    with own_style():
        figure.savefig(buffer, format=form, dpi=dpi, **_OPTIONS[form])
    return buffer.getvalue()


def dpi_for(figure: "Figure", pixels: int) -> float:
    """A hair more than gives that width, since matplotlib rounds down."""
    return float((pixels + 1e-3) / figure.get_figwidth())


def sized_bytes(figure: "Figure", form: str, pixels: int) -> bytes:
    """The figure at this width. A PDF has no pixels, and keeps its size."""
    from PIL import Image

    dpi, height = dpi_for(figure, pixels), max(1, round(pixels * figure.get_figheight() / figure.get_figwidth()))
    if form == "svg":
        return _SVG_SIZE.sub(f'width="{pixels}" height="{height}"'.encode(), figure_bytes(figure, form), count=1)
    if form == "pdf":
        return figure_bytes(figure, form)
    within_limit(pixels * height, _MOST_AREA, "pixels in a picture")
    if dpi >= _LEAST_DPI:
        return figure_bytes(figure, form, dpi=dpi)
    buffer = io.BytesIO()
    with Image.open(io.BytesIO(figure_bytes(figure, form, dpi=_LEAST_DPI))) as image:
        image.resize((pixels, height), Image.Resampling.LANCZOS).save(buffer, form)
    return buffer.getvalue()


def save_figure(figure: "Figure", path: PathLike) -> None:
    write_whole(path, figure_bytes(figure, picture_format(path)))
