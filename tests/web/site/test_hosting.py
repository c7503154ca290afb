"""The real command: killed under load, and behind the manual's proxy."""

import itertools
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from support.other_browsers import connect, free_port, program, running
from support.site import Place
from support.table import RefusedError, eventually

MANUAL = Path(__file__).parents[3] / "docs" / "hosting.md"
MEADOW = {"sheet": "meadow", "deck": None, "minutes": None, "meter": False}


def started_round(room):
    ann, bob = room.with_friend(**MEADOW)
    ann.move("start")
    return [(ann, "Ann"), (bob, "Bob")]


def slit(number):
    return [[-1, 1 + number / 2], [3, 1 + number / 2]]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows can't send Ctrl+C to one process")
def test_a_site_killed_under_load_has_every_acknowledged_stroke_and_a_clean_terminal(site):
    server = site()
    players = [player for _ in range(4) for player in started_round(server.open_room())]
    acknowledged = [0] * len(players)

    def tear_until_killed(seat):
        device, name = players[seat]
        with suppress(httpx.TransportError):
            for number in itertools.count():
                acknowledged[seat] = device.tear(name, slit(number))["tears"]

    with ThreadPoolExecutor(len(players)) as pool:
        tearing = pool.map(tear_until_killed, range(len(players)))
        try:
            eventually(lambda: min(acknowledged) >= 3, 120)
        finally:
            server.kill()
        list(tearing)
    server = site(port=server.port)
    for (device, name), count in zip(players, acknowledged, strict=True):
        assert device.seat(name)["tears"] in (count, count + 1)

    host = server.open_room().host
    host.new_game("Ann", rivals=["novice"], **MEADOW)
    eventually(lambda: host.seat("Novice")["done"], 120)
    server.send_signal(signal.SIGTERM)
    assert (server.communicate(timeout=60)[1], server.returncode) == ("", 0)


def test_two_servers_behind_caddy_share_the_rooms_and_one_takes_over_from_the_other(site, started, tmp_path):
    caddy, url = program("caddy"), f"http://127.0.0.1:{(port := free_port())}/"
    servers = [site("--url", url) for _ in range(2)]
    recipe = re.search(r"tear\.example\.org \{\n(.*?)\n\}", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    recipe = recipe.replace(":8351", f":{servers[0].port}").replace(":8352", f":{servers[1].port}")
    marking = recipe.replace("lb_policy", "header_down X-Server {upstream_hostport}\nlb_policy")
    (tmp_path / "Caddyfile").write_text(f"{{\nadmin off\n}}\n{url[:-1]} {{\nbind 127.0.0.1\n{marking}\n}}\n")

    def server_of(device):
        return int(device.http.get("/api/table").headers.get("x-server", ":0").split(":")[1])

    def insist(ask):
        """As a page does."""

        def attempt():
            with suppress(ValueError, RefusedError):  # the proxy's own error, or a room that is changing servers
                return ask()

        return eventually(attempt, 60)

    with running(caddy, "run", "--config", tmp_path / "Caddyfile", home=tmp_path):
        connect(port).close()
        proxy, rooms = started(Place(url, None, [])), {}
        while len(rooms) < 2:
            room = proxy.open_room()
            rooms[server_of(room.host)] = room
        players = [player for room in rooms.values() for player in started_round(room)]
        assert [server_of(device) for device, _ in players] == [each for each in rooms for _ in range(2)]

        def all_tear(number):
            return [insist(lambda: bob.tear(name, slit(number), id=str(number))["tears"]) for bob, name in players]  # noqa: B023

        assert all_tear(0) == [1] * 4
        servers[0].kill()
        assert all_tear(1) == [2] * 4
        site("--url", url, port=servers[0].port)
        eventually(lambda: server_of(rooms[servers[0].port].host) == servers[0].port)
        assert all_tear(2) == [3] * 4
