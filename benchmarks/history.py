#!/usr/bin/env python3
"""Opening the table's history with 10 records in the games folder, and with 1,000.

Each record is the same three-round game on the meadow, between two bots. "First" is a folder that no server has read
yet, as after an upgrade; "restarted" is the first visit to a server that has found its cache; "again" is any later
visit. Each is the page's request, over loopback.
"""

import http.client
import json
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from beside import ROOT, median_seconds

sys.path.insert(0, str(ROOT / "tests"))

import tearsim
from support.site import BackgroundServer
from tearsim.play.simulate import play_game
from tearsim.web.application import site_app
from tearsim.web.site import Site

COUNTS = (10, 1000)
RUNS = 3


def opener(folder, stack):
    """Start a table on the folder, and give a function that asks for its history as the page does."""
    site = Site(folder, reach="play")
    server = stack.enter_context(closing(BackgroundServer(site_app(site), on_stop=site.stop)))
    connection = stack.enter_context(closing(http.client.HTTPConnection(server.url.split("/")[2])))

    def ask(path="history"):
        connection.request("GET", f"/api/{path}", headers={"x-tearsim-token": site.home.host_key})
        return json.loads(connection.getresponse().read())

    ask("lesson")  # a worker has started, as after any first screen
    return ask


def fill_cache(folder):
    """As if every record had been read. They are all the same game, so one summary serves for each."""
    cache = folder / "history.cache"
    summary = json.loads(cache.read_text("utf-8").splitlines()[0])
    lines = (
        json.dumps(summary | {"id": path.stem[5:], "stamp": [path.stat().st_size, path.stat().st_mtime_ns]})
        for path in folder.glob("game-*.json")
    )
    cache.write_text("\n".join(lines) + "\n", "utf-8")


def first_visit(folder):
    (folder / "history.cache").unlink(missing_ok=True)
    with ExitStack() as stack:
        ask, began = opener(folder, stack), time.perf_counter()
        ask()
        return time.perf_counter() - began


def restarted_visit(folder):
    with ExitStack() as stack:
        ask, began = opener(folder, stack), time.perf_counter()
        assert not ask()["unread"]
        return time.perf_counter() - began


def show(title, few, many):
    print(
        f"{title}: {1000 * few:.1f} ms with 10, {1000 * many:.1f} ms with 1,000: {many / few:.2f}x (target: at most 2x)"
    )


def main():
    game = play_game(tearsim.load_sheet("meadow"), tearsim.load_deck(), ["novice", "regular"], 0)
    with tempfile.TemporaryDirectory() as root, ExitStack() as stack:
        tearsim.save_game(game, record := Path(root) / "record.json")
        folders = [Path(root) / str(count) for count in COUNTS]
        for folder, count in zip(folders, COUNTS, strict=True):
            folder.mkdir()
            for n in range(count):
                (folder / f"game-2026-01-01-2000-{n:06x}.json").write_bytes(record.read_bytes())
        for title, visit in (("first", first_visit), ("restarted", restarted_visit)):
            runs = [list(map(visit, folders)) for _ in range(RUNS)]
            show(title, *map(statistics.median, zip(*runs, strict=True)))
            for folder in folders:
                fill_cache(folder)
        show("again", *median_seconds(*(opener(folder, stack) for folder in folders), runs=201))


if __name__ == "__main__":
    main()
