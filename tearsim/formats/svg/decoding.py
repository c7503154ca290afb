"""Telling SVG from other files, and reading it in the encoding that it declares."""

import re
from contextlib import suppress
from pathlib import Path

from tearsim.files.text import PathLike, decode, read_bytes
from tearsim.formats.pictures.coding import is_picture

_DECLARED = re.compile(
    rb"""\s*<\?xml[^>]{0,100}?encoding\s*=\s*["']((?:iso|win|cp|latin|mac|koi|shift|sjis|euc|gb|big)[\w-]*)""", re.I
)


def is_svg(text: str, source: str) -> bool:
    return Path(source).suffix.casefold() == ".svg" or text[:1000].lstrip().startswith("<")


def is_svg_file(data: bytes, source: str) -> bool:
    """For a file that may also be a PNG, JPEG or WebP picture, whatever its name says."""
    return not is_picture(data) and is_svg(data[:1000].decode("ascii", "ignore").replace("\0", ""), source)


def read_svg_text(path: PathLike) -> str:
    """A file's text. One that is not XML is read like any other."""
    return decode_svg(read_bytes(path), str(path))


def decode_svg(data: bytes, source: str) -> str:
    # An editor that saves a file again as UTF-8 leaves its declaration as it was, so UTF-8 comes first.
    with suppress(UnicodeDecodeError):
        data.decode()
        return decode(data, source)
    if declared := _DECLARED.match(data):
        with suppress(LookupError, UnicodeDecodeError):
            return data.decode(declared[1].decode())
    return decode(data, source)
