"""Shared games. Whoever knows an id may play or print its game. Only its maker's folder lists it."""

import json
import re
import secrets
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tearsim.files.text import write_whole
from tearsim.formats.loading import parse_sheet
from tearsim.formats.saving import save_sheet
from tearsim.formats.svg.decoding import decode_svg
from tearsim.language import _
from tearsim.table.refusal import Refusal

#: A shared game's label among the sheets is this and its id.
SHARED = "shared:"


@dataclass(frozen=True)
class Shares:
    """Each is a folder with `sheet.json` and `about.json`. An empty file in the maker's folder says whose it is."""

    folder: Path

    def add(self, maker: Path, content: bytes) -> str:
        """It reads the sheet, so call it in a worker. The scans that the maker traced are not passed on."""
        sheet = replace(parse_sheet(decode_svg(content, "game"), "game"), front_scan=None, back_scan=None)
        share = secrets.token_hex(8)
        for folder in (maker / "shares", self.folder / share):
            folder.mkdir(parents=True, exist_ok=True)
        (maker / "shares" / share).touch()
        save_sheet(sheet, self.folder / share / "sheet.json")
        write_whole(self.folder / share / "about.json", json.dumps({"name": sheet.name}))
        return share

    def has(self, share: str) -> bool:
        return bool(re.fullmatch(r"[0-9a-f]{16}", share)) and (self.folder / share / "about.json").exists()

    def sheet_path(self, share: str) -> Path:
        """Asking puts off its expiry."""
        if not self.has(share):
            raise Refusal("no-share", _("This game is no longer shared."))
        (self.folder / share / "about.json").touch()
        return self.folder / share / "sheet.json"

    def name(self, share: str) -> str:
        return str(json.loads(self.sheet_path(share).with_name("about.json").read_bytes())["name"])

    def of_maker(self, maker: Path) -> list[str]:
        """Oldest first."""
        marks = sorted((maker / "shares").glob("*"), key=lambda path: path.stat().st_mtime_ns)
        return [mark.name for mark in marks if self.has(mark.name)]

    def bytes_of(self, maker: Path) -> int:
        return sum((self.folder / share / "sheet.json").stat().st_size for share in self.of_maker(maker))

    def remove(self, maker: Path, share: str) -> None:
        if share not in self.of_maker(maker):
            raise Refusal("no-share", _("Only its maker can take a game down."))
        shutil.rmtree(self.folder / share)
        with suppress(OSError):
            (maker / "shares" / share).unlink()
