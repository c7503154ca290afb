"""Deleting what strangers have left behind. The files of the host of `play` or `design` are never touched."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from tearsim.web.limits import DAY, SiteLimits

_JOB_DAYS = _PART_DAYS = 1


def delete_expired(folder: Path, limits: SiteLimits) -> None:
    """Other servers may be doing the same, so any file may be gone by the time it is reached."""
    for name, days in (("jobs", _JOB_DAYS), ("parts", _PART_DAYS)):
        for path in (folder / name).glob("[0-9a-f]" * 32 + "*"):
            _delete_if_old(path, days)
    for share in (folder / "shares").glob("[0-9a-f]" * 16):
        if _is_old(share, 1) and _is_old(share / "about.json", limits.share_days):
            shutil.rmtree(share, ignore_errors=True)
    for visitor in (folder / "visitors").glob("[0-9a-f]" * 32):
        for root, _, names in os.walk(visitor, topdown=False):
            for name in names:
                # A maker's claim to a share lasts as long as the share.
                if not (folder / "shares" / name).exists():
                    _delete_if_old(Path(root, name), limits.history_days)
            if _is_old(Path(root), 1):
                with suppress(OSError):  # it is not empty
                    Path(root).rmdir()


def _is_old(path: Path, days: float) -> bool:
    with suppress(OSError):
        return time.time() - path.stat().st_mtime > days * DAY
    return True


def _delete_if_old(path: Path, days: float) -> None:
    if _is_old(path, days):
        with suppress(OSError):
            path.unlink()
