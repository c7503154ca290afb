"""The folder where games are kept. Each running server takes one numbered table in it, and finds it again."""

import itertools
import os
import secrets
import sys
import time
from pathlib import Path

from tearsim.errors import InputError
from tearsim.formats.saving import save_game
from tearsim.quest.game import Game


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            path.mkdir(parents=True, exist_ok=True, mode=0o700)
            self._claim()
        except OSError as error:
            cause = f"games can't be kept here: {error.strerror}; choose another folder with --games"
            raise InputError(cause, source=str(path)) from None

    def _claim(self) -> None:
        for number in itertools.count(1):
            self._key_file = os.open(self.path / f"table-{number}.key", os.O_RDWR | os.O_CREAT, 0o600)
            if _lock(self._key_file):
                break
            self.close()
        self.number = number
        self.journal = self.path / f"table-{number}.jsonl"
        #: The host's token. It outlives the server, so that the host's page does too.
        self.host_key = os.read(self._key_file, 32).decode("ascii", "ignore")
        if len(self.host_key) != 32 or not self.host_key.isalnum():
            self.host_key = secrets.token_hex(16)
            os.lseek(self._key_file, 0, os.SEEK_SET)
            os.write(self._key_file, self.host_key.encode())
            os.fsync(self._key_file)

    def close(self) -> None:
        os.close(self._key_file)

    def save_record(self, game_id: str, game: Game) -> None:
        save_game(game, self.path / record_name(game_id))

    def set_aside(self, word: str) -> Path:
        """Move the journal out of the way without losing it."""
        try:
            return self.journal.rename(self.path / f"{word}-{new_game_id()}.jsonl")
        except OSError as error:
            raise InputError(f"can't be moved aside: {error.strerror}", source=str(self.journal)) from None


def new_game_id() -> str:
    return f"{time.strftime('%Y-%m-%d-%H%M')}-{secrets.token_hex(3)}"


def record_name(game_id: str) -> str:
    return f"game-{game_id}.json"


def _lock(file: int) -> bool:
    """False if another server holds it. The system lets go when a server ends, however it ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
