import json
import subprocess
import sys

import pytest

import tearsim
from support.table import DECK, SHEET, Device
from tearsim.web.table import room as room_module
from tearsim.web.table.app import table_app
from tearsim.web.table.room import Room
from tearsim.web.table.session import TableSession
from tearsim.web.table.storage import GameStore


class Served:
    """A table with the strips sheet, served from a thread. Its clock moves only when `seconds` is changed."""

    def __init__(self, run_app, path, *, lan, **options):
        self.seconds = 0
        self.store = GameStore(path)
        self.room = room = Room(
            TableSession(self.store, seconds=lambda: self.seconds),
            sheets={"strips.json": tearsim.load_sheet(SHEET)},
            decks={"deck.json": tearsim.load_deck(DECK)},
            lan=["http://table.invalid/"] if lan else [],
            **options,
        )
        self.url = run_app(table_app(room), on_stop=room.stop)
        self.host_url = f"{self.url}#host={self.store.host_key}"
        self.devices = []
        self.host = self.device(self.store.host_key)

    def device(self, token=None):
        self.devices.append(Device(self.url, token))
        return self.devices[-1]

    def goal_deck(self):
        """The label of a deck whose bonus cards all pay 3 for the most pieces."""
        goal = {"type": "bonus", "goal": {"measure": "pieces", "best": "most"}, "points": 3}
        cards = [*DECK["cards"][:4], *(goal | {"id": f"goal-{n}"} for n in range(3))]
        return self.host.ask("upload/deck", {"cards": cards}, name="goals.json")["label"]

    def with_friend(self, **choices):
        """Ann, the host, and Bob on a device of his own, with round 1's cards turned up."""
        self.host.new_game("Ann", friends=True, **choices)
        bob = self.device()
        bob.move("join", "Bob")
        self.host.move("deal")
        return self.host, bob


@pytest.fixture
def serve(run_app, tmp_path, monkeypatch):
    """A device that has been heard once stays online, however slow the machine, unless a test has `quick_presence`."""
    monkeypatch.setattr(room_module, "OFFLINE_SECONDS", 3600)
    tables = []

    def start(*, lan=True, folder="games", **options):
        tables.append(Served(run_app, tmp_path / folder, lan=lan, **options))
        return tables[-1]

    yield start
    for table in tables:
        table.store.close()
        for device in table.devices:
            device.http.close()


@pytest.fixture
def served(serve):
    return serve()


@pytest.fixture
def quick_presence(serve, monkeypatch):
    """A silent device counts as offline after two seconds."""
    monkeypatch.setattr(room_module, "WAIT_SECONDS", 0.3)
    monkeypatch.setattr(room_module, "OFFLINE_SECONDS", 2)


@pytest.fixture
def play(tmp_path):
    """`play(*flags)` runs the real command on the strips sheet, and gives the process with its `url` and `key`."""
    (tmp_path / "strips.json").write_text(json.dumps(SHEET))
    (tmp_path / "deck.json").write_text(json.dumps(DECK))
    processes = []

    def start(*more, port=0):
        files = ["--games", "games", "--sheet", "strips.json", "--deck", "deck.json"]
        command = [sys.executable, "-m", "tearsim", "play", "--no-browser", "--port", str(port), *files, *more]
        process = subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        processes.append(process)
        process.url, process.key = process.stdout.readline().split()[4].split("#host=")
        process.port = int(process.url.split(":")[2].strip("/"))
        return process

    yield start
    for process in processes:
        process.kill()
        process.communicate()
