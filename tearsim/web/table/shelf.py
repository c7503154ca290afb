"""The sheets and decks to choose from: built in, named on the command line, or uploaded. Pages ask by label."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Generic, TypeVar

from tearsim.errors import InputError, quote
from tearsim.table.refusal import Refusal

T = TypeVar("T")

_MOST_LISTED = 20


class Shelf(Generic[T]):
    """`given` come first. Uploads are kept as ordinary files in `folder`; one replaces another of its name."""

    def __init__(
        self, given: Mapping[str, T], folder: Path, load: Callable[[Path], T], save: Callable[[T, Path], None]
    ) -> None:
        self._given, self._folder, self._load, self._save = given, folder, load, save
        oldest_first = sorted(filter(Path.is_file, folder.glob("*.json")), key=lambda path: path.stat().st_mtime)
        self._files = {path.name: path for path in oldest_first}
        self._loaded: dict[str, T] = {}

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys([*self._given, *list(self._files)[-_MOST_LISTED:]]))

    def get(self, label: str) -> T:
        if label in self._given:
            return self._given[label]
        if label not in self._files:
            raise Refusal("no-file", f"{quote(label)} is not at this table; upload it again", status=404)
        if label not in self._loaded:
            self._loaded[label] = self._load(self._files[label])
        return self._loaded[label]

    def add(self, file_name: str, thing: T) -> str:
        stem = re.sub(r"[^\w -]+", "-", file_name.rpartition(".")[0] or file_name)[:50].strip("- ") or "upload"
        label = f"{stem}.json"
        while label in self._given:
            label = f"new-{label}"
        try:
            self._folder.mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(f"the folder can't be made: {error.strerror}", source=str(self._folder)) from None
        self._save(thing, self._folder / label)
        self._files.pop(label, None)
        self._files[label], self._loaded[label] = self._folder / label, thing
        return label
