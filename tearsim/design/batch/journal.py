"""Finished tasks on disk, a line each, so that an interrupted batch can go on."""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from tearsim.errors import InputError
from tearsim.files.text import PathLike, as_path, write_whole

_HEADER = json.dumps({"format": "tearsim-progress", "version": 1}).encode()


class Journal:
    """Answers by key. Without a path, they are only kept in memory."""

    def __init__(self, path: PathLike | None) -> None:
        self._path = None if path is None else as_path(path)
        self.answers: dict[str, str] = {}
        if self._path is None:
            return
        with self._trouble():
            if not self._path.exists() or (self._path.is_file() and not self._path.stat().st_size):
                write_whole(self._path, _HEADER)
            with self._path.open("rb+") as file:
                if not self._path.is_file() or file.readline(1000).strip() != _HEADER:
                    cause = "not a progress file of this version of tearsim; remove it or choose another name"
                    raise InputError(cause, source=str(path))
                for line in file:
                    self._recall(line.strip())

    def _recall(self, line: bytes) -> None:
        """A line that a crash cut short or damaged is skipped, so its task runs again."""
        check, _, entry = line.partition(b" ")
        if entry and check == _check(entry):
            key, _, answer = entry.decode().partition(" ")
            self.answers[key] = answer

    def record(self, key: str, answer: str) -> None:
        self.answers[key] = answer
        if self._path is not None:
            entry = f"{key} {answer}".encode()
            with self._trouble(), self._path.open("ab") as file:
                file.write(b"\n%s %s" % (_check(entry), entry))  # the break comes first, to close a cut line
                file.flush()
                os.fsync(file.fileno())

    @contextmanager
    def _trouble(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"can't keep progress here: {error.strerror}", source=str(self._path)) from None


def _check(entry: bytes) -> bytes:
    return b"%08x" % zlib.crc32(entry)
