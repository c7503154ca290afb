import json
import subprocess
import sys

import pytest

import tearsim
from support.table import DECK, SHEET, Device
from tearsim.web.table.app import table_app
from tearsim.web.table.folder import Folder
from tearsim.web.table.keeper import Keeper
from tearsim.web.table.room import Room


class Served:
    """A table with the strips sheet, served from a thread. Its clock moves only when `seconds` is changed."""

    def __init__(self, run_app, path, *, lan):
        self.seconds = 0
        self.folder = Folder(path)
        self.room = room = Room(
            Keeper(self.folder, seconds=lambda: self.seconds),
            sheets={"strips.json": tearsim.load_sheet(SHEET)},
            decks={"deck.json": tearsim.load_deck(DECK)},
            invites=["http://table.invalid/"] if lan else [],
        )
        self.url = run_app(table_app(room), on_stop=room.stop)
        self.host_url = f"{self.url}#host={self.folder.host_key}"
        self.devices = []
        self.host = self.device(self.folder.host_key)

    def device(self, token=None):
        self.devices.append(Device(self.url, token))
        return self.devices[-1]

    def with_friend(self, **choices):
        """Ann, the host, and Bob on a device of his own, with round 1's cards turned up."""
        self.host.new_game("Ann", friends=True, **choices)
        bob = self.device()
        bob.move("join", "Bob")
        self.host.move("deal")
        return self.host, bob


@pytest.fixture
def serve(run_app, tmp_path):
    tables = []

    def start(*, lan=True):
        tables.append(Served(run_app, tmp_path / "games", lan=lan))
        return tables[-1]

    yield start
    for table in tables:
        table.folder.close()
        for device in table.devices:
            device.http.close()


@pytest.fixture
def served(serve):
    return serve()


@pytest.fixture
def play(tmp_path):
    """`play(*flags)` runs the real command on the strips sheet. It gives the process, with its `url` and host `key`."""
    (tmp_path / "strips.json").write_text(json.dumps(SHEET))
    (tmp_path / "deck.json").write_text(json.dumps(DECK))
    processes = []

    def start(*, port=0):
        flags = [
            "--no-browser",
            "--port",
            str(port),
            "--games",
            "games",
            "--sheet",
            "strips.json",
            "--deck",
            "deck.json",
        ]
        command = [sys.executable, "-m", "tearsim", "play", *flags]
        process = subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        processes.append(process)
        process.url, process.key = process.stdout.readline().split()[4].split("#host=")
        process.port = int(process.url.split(":")[2].strip("/"))
        return process

    yield start
    for process in processes:
        process.kill()
        process.communicate()
