#!/usr/bin/env python3
"""A full table on loopback: 50 players each send a 200-point stroke every 6 s for a two-minute round.

Each reply is the player's paper in pieces, sent after the stroke was synced to disk. The strokes are race.py's,
which cross the whole sheet, so real paper is off: its meter would refuse most of them. Three conditions take turns, 5 s
each: nothing else; one player also sends over-limit scribbles; the three bots think without a break, where in a game
they would think once a round. The yardstick is race.py's plain script for 20 tears, timed in the same run.
Replies are timed by the clock, so run it on an idle machine.
"""

import asyncio
import http.client
import itertools
import json
import multiprocessing
import signal
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import psutil
import race

import tearsim
from tearsim.play.bots import BOTS
from tearsim.play.observation import observe
from tearsim.web.server import listen, serve
from tearsim.web.table.app import table_app
from tearsim.web.table.room import Room
from tearsim.web.table.session import TableSession
from tearsim.web.table.storage import GameStore, Journal
from tearsim.web.table.workers import BotPool

PLAYERS, STROKES, POINTS, EVERY, SPELL = 50, 20, 200, 6, 5
CONDITIONS = ("scribbles", "nothing else", "three bots thinking")


class BusyBots(TableSession):
    """In place of rivals' turns, the three bots think about a round again and again while `thinking` is set."""

    def __init__(self, store, thinking, rounds):
        super().__init__(store)
        self.thinking, self.rounds = thinking, rounds

    async def play_rivals(self):
        pool, game = BotPool(), tearsim.new_game(tearsim.load_sheet("meadow"), tearsim.load_deck(), ["bot"])

        async def think(bot):
            for seed in itertools.count():
                await pool.move(bot, await asyncio.to_thread(observe, game, "bot"), seed)
                self.rounds.value += 1
                while not self.thinking.is_set():
                    await asyncio.sleep(0.05)

        with closing(pool):
            await asyncio.gather(*map(think, BOTS))


def run_server(path, pipe, thinking, rounds):
    store, listener, sheets = GameStore(path), listen(), {"race": tearsim.load_sheet(race.SHEET)}
    room = Room(BusyBots(store, thinking, rounds), sheets=sheets, lan=["http://127.0.0.1/"])
    pipe.send((listener.getsockname()[1], store.host_key, store.journal))
    serve(table_app(room), listener, on_stop=room.stop)


class Phone:
    def __init__(self, port, token):
        self.port, self.token = port, token
        self.connection = http.client.HTTPConnection("127.0.0.1", port)

    def send(self, path, body=None):
        self.connection.request("POST" if body else "GET", f"/api/{path}", body, {"x-tearsim-token": self.token})
        response = self.connection.getresponse()
        return response.status, response.read()

    def another(self):
        return Phone(self.port, self.token)


def move(game, number, event, **details):
    return json.dumps({"game": game, "round": number, "move": {"event": event, **details}})


def strokes(game, seat):
    for n, line in enumerate(race.hand_tears(np.random.default_rng(seat), STROKES)):
        spots = np.linspace(0, len(line) - 1, POINTS)
        points = np.column_stack([np.interp(spots, range(len(line)), axis) for axis in line.T]).round(2)
        yield move(game, 1, "stroke", name=str(seat), id=str(n), side="front", points=points.tolist())


def follow(phone):
    """Keep a question open about the table, as each page does."""
    revision = -1
    with suppress(OSError, http.client.HTTPException):
        while True:
            revision = json.loads(phone.send(f"table?after={revision}")[1])["revision"]


def condition(seconds):
    """Its place in CONDITIONS. Bots that are still finishing a thought overlap the scribbles, not the quiet spell."""
    return seconds // SPELL % len(CONDITIONS)


def tear(phone, bodies, began, offset):
    """For each stroke: when it was due, how long after that its reply came, and whether it was acknowledged."""
    replies = []
    for n, body in enumerate(bodies):
        due = offset + n * EVERY
        time.sleep(max(0, began + due - time.monotonic()))
        status, _ = phone.send("move", body)
        replies.append((due, time.monotonic() - began - due, status == 200))
    return replies


def disturb(phone, game, began, thinking):
    """Set the bots thinking, and send scribbles. Each has more crossings than the scorer's own limit allows."""
    points = np.random.default_rng(0).uniform(0, 148, (1500, 2)).round(2).tolist()
    body, codes = move(game, 1, "stroke", name="1", id="scribble", side="front", points=points), []
    while (seconds := time.monotonic() - began) < STROKES * EVERY:
        (thinking.set if condition(seconds) == 2 else thinking.clear)()
        if condition(seconds) == 0:
            codes.append(json.loads(phone.send("move", body)[1])["error"]["code"])
        else:
            time.sleep(0.05)
    return codes


def play(port, host_key, thinking):
    phones = [Phone(port, f"token-of-seat-{seat:03}" if seat else host_key) for seat in range(PLAYERS)]
    setup = {"sheet": "race", "from_edge": False, "meter": False}
    phones[0].send("new-game", json.dumps({"setup": setup, "friends": True, "lobby": True}))
    game = json.loads(phones[0].send("table")[1])["table"]["id"]
    bodies = [list(strokes(game, seat)) for seat in range(PLAYERS)]
    for seat, phone in enumerate(phones):
        phone.send("move", move(game, 0, "join", name=str(seat)))
    phones[0].send("move", move(game, 0, "deal"))
    for phone in phones:
        threading.Thread(target=follow, args=(phone.another(),), daemon=True).start()
    phones[0].send("move", move(game, 1, "start"))
    began, offsets = time.monotonic(), np.random.default_rng(0).uniform(0, EVERY, PLAYERS)
    with ThreadPoolExecutor(PLAYERS + 1) as pool:
        codes = pool.submit(disturb, phones[1].another(), game, began, thinking)
        replies = pool.map(tear, phones, bodies, [began] * PLAYERS, offsets)
        return np.concatenate(list(replies)), codes.result()


def main():
    script = race.race(race.SHEET, 20, 31)[0]
    with tempfile.TemporaryDirectory() as path:
        ours, theirs = multiprocessing.Pipe()
        thinking, rounds = multiprocessing.Event(), multiprocessing.Value("i")
        server = multiprocessing.Process(target=run_server, args=(Path(path), theirs, thinking, rounds))
        server.start()
        try:
            port, host_key, journal = ours.recv()
            while rounds.value < len(BOTS) and server.is_alive():  # their process has started, as in any round 2
                time.sleep(0.1)
            replies, codes = play(port, host_key, thinking)
        finally:
            psutil.Process(server.pid).send_signal(signal.SIGINT)
            server.join()
        stored = sum(len(seat.turn.tears) for seat in Journal(journal).read()[0].seats)
    due, seconds, acknowledged = replies.T
    print(f"plain script, 20 tears: {script:.1f} ms")
    print(f"{len(replies)} strokes sent, {acknowledged.sum():.0f} acknowledged, {stored} on disk")
    print(f"{len(codes)} scribbles sent, {codes.count('over-limit')} refused as over the limit")
    print(f"{rounds.value} rounds thought through by bots")
    times = [1000 * np.percentile(seconds[condition(due) == n], [50, 95]) for n in range(len(CONDITIONS))]
    for title, (middle, slow) in zip(CONDITIONS, times, strict=True):
        print(f"with {title}: median {middle:.0f} ms, 95th percentile {slow:.0f} ms, {slow / script:.1f}x the script")
    middle, slow = times[2] / times[1]
    print(f"with bots against without: median {middle:.2f}x, 95th percentile {slow:.2f}x (target: at most 1.5x)")


if __name__ == "__main__":
    main()
