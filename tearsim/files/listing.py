"""The files in a folder or a zip, at any depth. Each is read only when it is asked for."""

import io
import os
import re
import warnings
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from tearsim.errors import InputError, InputWarning, LimitError, blame, quote, within_limit
from tearsim.files.text import FILE_MB, check_size, read_bytes

MAX_FILES = 10_000
ZIP_MB = 1_000

# Systems and office programs leave files of their own beside the real ones.
_HIDDEN = re.compile(r"(^|/)(\.[^./]|~\$|__MACOSX/)")
_UTF8_FLAG = 0x800
#: What names that are not UTF-8 are written in: on a disk, and in a zip that Windows made.
_DISK_CODE_PAGES, _ZIP_CODE_PAGES = ["cp1252", "cp1251", "cp932"], ["cp850", "cp866", "cp932"]


@dataclass(frozen=True)
class ListedFile:
    #: When it was last changed, in seconds.
    changed: float
    read: Callable[[], bytes]
    #: None inside a zip.
    on_disk: Path | None = None


def is_hidden(path: str) -> bool:
    return _HIDDEN.search(path) is not None


def folder_files(folder: Path) -> dict[str, ListedFile]:
    """By their paths in the folder, with / between the parts."""
    files: dict[str, ListedFile] = {}
    seen: set[Path] = set()

    def unreadable(error: OSError) -> None:
        if Path(error.filename) == folder:
            raise InputError(f"can't be read: {error.strerror}", source=str(folder))
        warnings.warn(f"{error.filename}: passed over: {error.strerror}", InputWarning, stacklevel=2)

    for place, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        seen.add(Path(place).resolve())
        folders[:] = sorted(name for name in folders if not is_hidden(name) and Path(place, name).resolve() not in seen)
        for path in (Path(place, name) for name in names if not is_hidden(name)):
            name = readable_name(path.relative_to(folder).as_posix())
            changed = path.stat().st_mtime if path.exists() else 0
            files[name] = ListedFile(changed, partial(read_bytes, path), path)
        with blame(str(folder)):
            within_limit(len(files) + len(seen), MAX_FILES, "files in a folder")
    return files


def zip_files(archive: Path | bytes, source: str) -> dict[str, ListedFile]:
    """As `folder_files`. Nothing is unpacked to the disk, so a name such as ../a is only a name."""
    with blame(source):
        try:
            with _opened(archive) as opened:
                members = opened.infolist()
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
            raise InputError("this zip file is damaged or cut short; make or download it again") from None
        within_limit(len(members), MAX_FILES, "files in a zip")
        if sum(member.file_size for member in members) > ZIP_MB * 1_000_000:
            raise LimitError(f"over the limit of {ZIP_MB:,} MB for what a zip holds")
    files = {}
    for member in members:
        name = member.filename
        if not member.flag_bits & _UTF8_FLAG:
            with suppress(UnicodeEncodeError):  # zipfile has found a Unicode name in an extra field
                name = _decoded(name.encode("cp437"), _ZIP_CODE_PAGES)
        name = name.replace("\\", "/")
        if name and not (name.endswith("/") or is_hidden(name)):
            files[name.lstrip("/")] = ListedFile(_changed(member), partial(_unpacked, archive, member, name))
    return files


def _opened(archive: Path | bytes) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(archive) if isinstance(archive, bytes) else archive)


def _changed(member: zipfile.ZipInfo) -> float:
    with suppress(ValueError):
        return datetime(*member.date_time).timestamp()
    return 0


def _unpacked(archive: Path | bytes, member: zipfile.ZipInfo, name: str) -> bytes:
    check_size(member.file_size, name)
    try:
        with _opened(archive) as opened, opened.open(member) as file:
            return file.read(FILE_MB * 1_000_000)
    except Exception:  # each kind of compression has errors of its own
        raise InputError("can't be unpacked: the zip is damaged or has a password", source=name) from None


def readable_name(name: str) -> str:
    """A name from the disk as text, also if its bytes are not UTF-8."""
    return _decoded(name.encode(errors="surrogateescape"), _DISK_CODE_PAGES)


def _decoded(name: bytes, code_pages: list[str]) -> str:
    with suppress(UnicodeDecodeError):
        return name.decode()
    import chardet  # late: it is slow to import

    found = chardet.detect(name, include_encodings=code_pages, no_match_encoding=code_pages[0], compat_names=False)
    text = name.decode(found["encoding"] or code_pages[0], "replace")
    message = f"a file's name is not UTF-8, and was read as {quote(text)}; if that is wrong, rename the file"
    warnings.warn(message, InputWarning, stacklevel=2)
    return text
