#!/usr/bin/env python3
"""A busy site on loopback, beside one room alone on the same server.

    rooms.py [ROOMS [STROKES]]

100 rooms of 4 play a round on the meadow. Each player sends 20 strokes, one every 6 s, and keeps a question open about
the table, as a page does. Every tenth room has the three bots, and a tuning runs throughout. The strokes are race.py's,
which cross the whole sheet, so the meter is off. A reply is the player's paper in pieces, sent after the stroke was
synced to disk. Replies are timed by the clock, so run it on an idle machine.
"""

import asyncio
import gzip
import json
import re
import secrets
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
import race
from beside import ROOT, environment

SEATS, POINTS, EVERY = 4, 200, 6
SETUP = {"sheet": "meadow", "minutes": 5, "from_edge": False, "meter": False}


@contextmanager
def server(tree, *arguments):
    """`tearsim ARGUMENTS... FOLDER` from that tree, on a free port. Gives the process, the port and any host key."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "tearsim", *arguments, folder, "--port", "0"]
        with psutil.Popen(command, env=environment(tree), stdout=subprocess.PIPE, text=True) as process:
            try:
                port, key = re.search(r":(\d+)/(?:#host=(\w+))?", process.stdout.readline()).groups()
                yield process, int(port), key, Path(folder)
            finally:
                process.terminate()


class Phone:
    """One connection. It is written on bare streams, to leave the processors to the server."""

    def __init__(self, port, base="/", token=None, address=None):
        self.port, self.base, self.token, self.address = port, base, token or secrets.token_hex(16), address
        self._streams = None

    def another(self, base=None):
        return Phone(self.port, base or self.base, self.token, self.address)

    async def send(self, path, body=None):
        """The reply's body as it came, and its headers."""
        reader, writer = self._streams = self._streams or await asyncio.open_connection("127.0.0.1", self.port)
        content = b"" if body is None else body if isinstance(body, bytes) else json.dumps(body).encode()
        lines = [f"{'GET' if body is None else 'POST'} {self.base}{path} HTTP/1.1", f"host: 127.0.0.1:{self.port}"]
        lines += [f"x-tearsim-token: {self.token}", "accept-encoding: gzip", f"content-length: {len(content)}"]
        lines += [f"x-forwarded-for: {self.address}"] if self.address else []
        writer.write("\r\n".join([*lines, "", ""]).encode() + content)
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        reply = await reader.readexactly(int(re.search(r"content-length: (\d+)", head)[1]))
        if not head.startswith("HTTP/1.1 20"):
            raise RuntimeError(f"{path}: {reply.decode(errors='replace')}")
        return reply, head

    async def ask(self, path, body=None):
        reply, head = await self.send(path, body)
        return json.loads(gzip.decompress(reply) if "content-encoding: gzip" in head else reply)

    async def follow(self):
        revision = -1
        while True:
            revision = (await self.ask(f"api/table?after={revision}"))["revision"]

    def close(self):
        if self._streams:
            self._streams[1].close()
        self._streams = None


def move(game, number, event, beside=(), **details):
    return json.dumps({"game": game, "round": number, **dict(beside), "move": {"event": event, **details}}).encode()


def strokes(game, name, seed, count, *, says_have=True):
    """As the page sends them. The second release's page did not say which paper it had."""
    for n, line in enumerate(race.hand_tears(np.random.default_rng(seed), count)):
        spots = np.linspace(0, len(line) - 1, POINTS)
        points = np.column_stack([np.interp(spots, range(len(line)), axis) for axis in line.T]).round(2)
        yield move(
            game,
            1,
            "stroke",
            {"have": n} if says_have else {},
            name=name,
            id=str(n),
            side="front",
            points=points.tolist(),
        )


async def seated(phones, rivals=()):
    """A lobby with the first phone as its host. Gives the game's id."""
    await phones[0].ask("api/new-game", {"setup": SETUP, "friends": True, "lobby": True, "rivals": list(rivals)})
    game = (await phones[0].ask("api/table"))["table"]["id"]
    for seat, phone in enumerate(phones):
        await phone.ask("api/move", move(game, 0, "join", name=str(seat)))
    return game


async def open_room(port, number, count):
    address = f"10.0.{number // 250}.{number % 250 + 1}"
    host = Phone(port, address=address)
    base = f"/r/{(await host.ask('rooms', b''))['code']}/"
    phones = [host.another(base), *(Phone(port, base, address=address) for _ in range(SEATS - 1))]
    game = await seated(phones, ["novice", "regular", "expert"] if number % 10 == 1 else [])
    for phone in (host, *phones):
        phone.close()  # the server would close it before the round starts
    return game, phones, [list(strokes(game, str(seat), SEATS * number + seat, count)) for seat in range(SEATS)]


async def play_room(game, phones, bodies, delay):
    """The seconds from when each stroke was due until its reply."""

    async def tear(phone, own, offset):
        taken = []
        for n, body in enumerate(own):
            due = began + offset + n * EVERY
            await asyncio.sleep(due - time.monotonic())
            await phone.send("api/move", body)
            taken.append(time.monotonic() - due)
        return taken

    await asyncio.sleep(delay)
    following = [asyncio.create_task(phone.another().follow()) for phone in phones]
    await phones[0].ask("api/move", move(game, 0, "deal"))
    await phones[0].ask("api/move", move(game, 1, "start"))
    began, offsets = time.monotonic(), np.random.default_rng(int(1000 * delay)).uniform(0, EVERY, SEATS)
    taken = await asyncio.gather(*map(tear, phones, bodies, offsets))
    for task in following:
        task.cancel()
    return np.ravel(taken)


async def tune(port, under_way):
    """Tune the meadow again and again, through the editor's routes."""
    designer = Phone(port, "/editor/", address="10.1.0.1")
    draft = (await designer.ask("api/open", {"folder": "", "source": "built-in:meadow"}))["draft"]
    order = {"draft": {key: draft[key] for key in ("paper", "stencils", "icons")}, "hand": "average", "length": 600}
    while True:
        job = (await designer.ask("api/tune", order | {"effort": 20, "seed": 0, "only": None, "lock": []}))["job"]
        while (state := await designer.ask(f"api/jobs/{job}"))["state"] != "done":
            if state.get("remark"):
                under_way.set()


async def watch_memory(process, peaks):
    while True:
        for each in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                peaks[each.pid] = max(peaks.get(each.pid, 0), each.memory_info().rss / 1e6)
        await asyncio.sleep(2)


async def main(rooms=100, count=20):
    with server(ROOT, "serve", "--data") as (process, port, _, folder):
        alone = await play_room(*await open_room(port, 0, count), 0)
        opened = [await open_room(port, number, count) for number in range(1, rooms + 1)]
        peaks, under_way = {}, asyncio.Event()
        beside = [asyncio.create_task(job) for job in (tune(port, under_way), watch_memory(process, peaks))]
        await asyncio.wait([asyncio.create_task(under_way.wait()), *beside], return_when=asyncio.FIRST_COMPLETED)
        began, used = time.monotonic(), sum(process.cpu_times()[:2])
        playing = (play_room(*room, EVERY * n / rooms) for n, room in enumerate(opened))
        busy = np.concatenate(await asyncio.gather(*playing))
        share = (sum(process.cpu_times()[:2]) - used) / (time.monotonic() - began)
        for task in beside:
            if not task.cancel():
                task.result()
        journals = b"".join(path.read_bytes() for path in folder.glob("rooms/*/table.jsonl"))
    stored, by_bots = (journals.count(f'"event":"{event}"'.encode()) for event in ("stroke", "rival"))
    print(f"{len(alone) + len(busy)} strokes acknowledged, {stored} on disk; {by_bots} rounds played by bots")
    for title, taken in (("one room alone", alone), (f"{rooms} rooms", busy)):
        median, slow = 1000 * np.percentile(taken, [50, 95])
        print(f"{title}: median {median:.1f} ms, 95th percentile {slow:.1f} ms")
    print(f"95th percentile: {np.percentile(busy, 95) / np.percentile(alone, 95):.2f}x one room's (target: at most 3x)")
    print(f"The server used {share:.0%} of a processor. Largest process: {max(peaks.values()):.0f} MB (target 1000)")


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
