"""Writing a figure to a file, whole, whatever the user's matplotlib settings."""

import io
import logging
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tearsim.files.text import PathLike, output_format, write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Without dates, one picture always gives the same file.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_TURN = threading.RLock()


def picture_format(path: PathLike) -> str:
    return output_format(path, tuple(_METADATA))


@contextmanager
def own_style() -> Iterator[None]:
    """Matplotlib's defaults in place of the user's settings. They are global, so threads take turns."""
    import matplotlib

    with _TURN, matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams["svg.hashsalt"] = "tearsim"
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
        figure.savefig(buffer, format=form, dpi=dpi, metadata=_METADATA[form])
    return buffer.getvalue()


def save_figure(figure: "Figure", path: PathLike) -> None:
    write_whole(path, figure_bytes(figure, picture_format(path)))
