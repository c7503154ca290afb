"""A site served from a thread, and the real commands as processes. tests/web/conftest.py makes fixtures of them."""

import asyncio
import subprocess
import sys
import threading

import httpx

import tearsim
from support.table import DECK, SHEET, Device
from tearsim.web.application import site_app
from tearsim.web.library import Offer
from tearsim.web.server import Server, listen, local_url
from tearsim.web.site import Site


class BackgroundServer:
    """Serves an application on a free loopback port, from a thread, until it is closed."""

    def __init__(self, app, *, on_stop=None):
        self._listener, self._server = listen(), Server(app, on_stop=on_stop)
        self._loop = asyncio.new_event_loop()
        self.url = local_url(self._listener)
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self):
        with self._listener, asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._server.serve([self._listener]))

    def run(self, work):
        """Run a coroutine on the server's event loop, and wait for it."""
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def close(self):
        self._server.should_exit = True
        self._thread.join()


class Place:
    """A room's address, its host, and devices that go there."""

    def __init__(self, url, key, devices):
        self.url, self.key, self.host_url = url, key, f"{url}#host={key}"
        self._devices = devices

    def device(self, token=None, *, address=None):
        """With an `address`, it comes from there, as a proxy would say."""
        self._devices.append(device := Device(self.url, token))
        device.http.headers.update({"x-forwarded-for": address} if address else {})
        return device

    def goal_deck(self):
        """The label of a deck whose bonus cards all pay 3 for the most pieces."""
        goal = {"type": "bonus", "goal": {"measure": "pieces", "best": "most"}, "points": 3}
        cards = [*DECK["cards"][:4], *(goal | {"id": f"goal-{n}"} for n in range(3))]
        return self.host.ask("upload/deck", {"cards": cards}, name="goals.json")["label"]

    def with_friend(self, **choices):
        """Ann, the host, and Bob on a device of his own, with round 1's cards turned up."""
        self.host.new_game("Ann", friends=True, **choices)
        bob = self.device(address="192.0.2.2")
        bob.move("join", "Bob")
        self.host.move("deal")
        return self.host, bob

    def open_room(self):
        """Under `serve`: a new room, whose `host` has shown its key."""
        made = httpx.post(f"{self.url}rooms", verify=False).raise_for_status().json()
        room = Place(f"{self.url}r/{made['code']}/", made["host_url"].split("#host=")[1], self._devices)
        room.code, room.host = made["code"], room.device()
        room.host.ask("host", {"key": room.key})
        return room

    def close(self):
        for device in self._devices:
            device.http.close()


class Served(Place):
    """It offers the strips sheet. Its clock moves only when `seconds` is changed.

    A device that has been heard once stays online, however slow the machine, unless a test shortens `site.timeouts`.
    """

    def __init__(self, folder, workers, *, reach="play", lan=True, sheets=(), added=(), editor_folder=None, **options):
        self.seconds = 0
        offer = Offer(
            {"strips.json": tearsim.load_sheet(SHEET), **dict(sheets)},
            {"deck.json": tearsim.load_deck(DECK)},
            dict(added),
        )
        self.site = site = Site(
            folder, reach=reach, offer=offer, workers=workers, seconds=lambda: self.seconds, **options
        )
        site.lan = ["http://table.invalid/"] if lan and reach == "play" else []
        site.find_lan_addresses = lambda: ["127.0.0.2"]
        site.timeouts.offline = site.timeouts.idle = 3600
        self._server = BackgroundServer(site_app(site, editor_folder), on_stop=site.stop)
        self.run = self._server.run
        super().__init__(self._server.url, site.home and site.home.host_key, [])
        if site.home:
            self.host, self.journal = self.device(self.key), site.home.files.journal

    def close(self):
        super().close()
        self._server.close()


class Command(Place):
    """`tearsim ARGUMENTS...` as a process of its own. Its first line names its address."""

    def __init__(self, folder, *arguments):
        command = [sys.executable, "-m", "tearsim", *map(str, arguments)]
        self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        url, _, key = self.process.stdout.readline().split()[4].partition("#host=")
        super().__init__(url, key, [])
        self.port = int(url.split(":")[2].strip("/"))

    def __getattr__(self, name):
        return getattr(self.process, name)

    def close(self):
        super().close()
        self.process.kill()
        self.process.communicate()
