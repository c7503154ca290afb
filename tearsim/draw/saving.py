"""Writing a figure to a file, whole, whatever the user's matplotlib settings."""

import io
import warnings
from typing import TYPE_CHECKING

from tearsim.errors import InputError
from tearsim.files.text import PathLike, as_path, write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Without dates, one picture always gives the same file.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def picture_format(path: PathLike) -> str:
    """`png`, `svg` or `pdf`, by the file's name. Commands ask before they start on long work."""
    suffix = as_path(path).suffix.casefold().removeprefix(".")
    if suffix not in _METADATA:
        raise InputError("a picture's name must end in .png, .svg or .pdf", source=str(path))
    return suffix


def figure_bytes(figure: "Figure", form: str, *, dpi: float = 150) -> bytes:
    import matplotlib

    buffer = io.BytesIO()
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({"svg.hashsalt": "tearsim", "pdf.fonttype": 42})
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(buffer, format=form, dpi=dpi, metadata=_METADATA[form])
    return buffer.getvalue()


def save_figure(figure: "Figure", path: PathLike) -> None:
    write_whole(path, figure_bytes(figure, picture_format(path)))
