"""Reading text as people save it, and writing files whole or not at all."""

import os
import re
import secrets
import shutil
import warnings
from contextlib import suppress
from pathlib import Path

from tearsim.errors import InputError, InputWarning, LimitError, quote
from tearsim.files.replacing import current_guard

FILE_MB = 20
PathLike = str | os.PathLike[str]

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_CODE_PAGES = ("cp874", "cp932", "gb18030", "cp949", "big5hkscs", *(f"cp{number}" for number in range(1250, 1259)))
_PACKED = {
    b"PK\x03\x04": "a workbook or another zipped file, not text; save a table as CSV",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save a table as CSV, or cards as .xlsx",
    b"\x1f\x8b": "a compressed file, not text; save it uncompressed (as .svg, not .svgz)",
    b"{\\rtf": "rich text (RTF); save it as plain text",
}
#: Characters that could move a cursor, reorder a line or break XML: controls, direction marks and non-characters.
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def without_controls(text: str, by: str = "\ufffd", *, keep: str = "") -> str:
    """The text with `by` in place of each control character that is not in `keep`."""
    return CONTROL.sub(lambda found: found[0] if found[0] in keep else by, text)


def as_path(path: object) -> Path:
    with suppress(UnicodeEncodeError):
        if isinstance(path, str | os.PathLike) and os.fspath(path) and b"\0" not in os.fsencode(path):
            return Path(path)
    raise InputError(f"expected the path of a file, got {quote(path)}")


def file_format(path: PathLike, formats: tuple[str, ...]) -> str:
    """The format that a file's name asks for. Commands ask before they start on long work."""
    suffix = as_path(path).suffix.casefold().removeprefix(".")
    if suffix not in formats:
        raise InputError("this file's name must end in ." + " or .".join(formats), source=str(path))
    return suffix


def output_format(path: PathLike, formats: tuple[str, ...]) -> str:
    """As `file_format`, for a file still to be written: refuses one that plainly can't be."""
    form, target = file_format(path, formats), as_path(path)
    with suppress(OSError):  # writing will name any other trouble
        if not target.parent.is_dir():
            raise InputError("can't be written: its folder does not exist", source=str(path))
        if target.is_dir():
            raise InputError("can't be written: it is a folder", source=str(path))
        if not target.exists() and not os.access(target.parent, os.W_OK):
            raise InputError("can't be written: its folder is read-only", source=str(path))
    _check_replaceable(path)
    return form


def _check_replaceable(path: PathLike) -> None:
    target = as_path(path)
    with suppress(OSError):
        if target.is_file() and not os.access(target, os.W_OK):  # a rename would replace it regardless
            raise InputError("can't be written: it is read-only", source=str(path))
    if guard := current_guard():
        guard.will_write(target)


def check_size(size: int, source: str, limit_mb: int = FILE_MB) -> None:
    if size > limit_mb * 1_000_000:
        raise LimitError(f"over the limit of {limit_mb} MB for a file", source=source)


def read_bytes(path: PathLike, *, limit_mb: int = FILE_MB) -> bytes:
    try:
        with as_path(path).open("rb") as file:
            data = file.read(limit_mb * 1_000_000 + 1)  # a pipe has no size to ask for
    except FileNotFoundError:
        raise InputError("no such file", source=str(path)) from None
    except OSError as error:
        raise InputError(f"can't be read: {error.strerror}", source=str(path)) from None
    check_size(len(data), str(path), limit_mb)
    if guard := current_guard():
        guard.has_read(as_path(path))
    return data


def decode(data: bytes, source: str) -> str:
    """Text from Unicode or a Windows code page. A code page is a guess, so a note names it."""
    import chardet  # late: it is slow to import

    for start, cause in _PACKED.items():
        if data.startswith(start):
            raise InputError(f"this is {cause}", source=source)
    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=_UNICODE + _CODE_PAGES,
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    if encoding is None or "\0" in (text := data.decode(encoding, "replace")):
        raise InputError("not a text file; save it as UTF-8", source=source)
    if encoding in _CODE_PAGES and (word := re.search(r"\w{0,20}[^\0-\x7f]\w{0,20}", text)):
        note = f"read as code page {encoding}, which gives {quote(word[0])}; if that is wrong, save the file as UTF-8"
        warnings.warn(f"{source}: {note}", InputWarning, stacklevel=2)
    return text.lstrip("\ufeff")


def read_text(path: PathLike, *, limit_mb: int = FILE_MB) -> str:
    return decode(read_bytes(path, limit_mb=limit_mb), str(path))


def write_whole(path: PathLike, content: str | bytes, *, report_start: bytes = b"") -> None:
    """Write beside the target and rename, so that a crash leaves the old file or the new one.

    An old file that begins with `report_start` is an earlier run's report, of which a command keeps no copy.
    """
    data = content.encode() if isinstance(content, str) else content
    given = as_path(path)
    _check_replaceable(path)
    try:
        if given.exists() and not given.is_file():
            given.write_bytes(data)  # a rename would replace the device or pipe itself
        else:
            _replace(given, data, report_start)
    except FileNotFoundError:
        raise InputError("can't be written: its folder does not exist", source=str(path)) from None
    except OSError as error:
        raise InputError(f"can't be written: {error.strerror}", source=str(path)) from None


def _replace(given: Path, data: bytes, report_start: bytes) -> None:
    target = given.resolve()
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        if guard := current_guard():
            guard.keep_old(given, data, report_start)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
