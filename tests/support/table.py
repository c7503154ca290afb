"""A small sheet and deck whose scores are easy to work out, and a device that talks to a table as its page does."""

import itertools
import secrets
import time
from contextlib import contextmanager

import httpx
import numpy as np
import pytest


def _icon(kind, x, y):
    return {"kind": kind, "at": [x, y], "size": 12}


def _card(name, card_type, front, points):
    return {"id": name, "type": card_type, "quests": [{"front": front, "points": points}]}


# Three strips across the top each hold the boss's quest. The first has a chest behind it, the second a curse.
SHEET = {
    "name": "Strips",
    "size": [120, 160],
    "front": [
        *(_icon(kind, x, y) for y in (15, 45, 75) for kind, x in (("sword", 20), ("sword", 50), ("cyclops", 80))),
        *(_icon(kind, x, 115) for kind, x in (("axe", 20), ("skeleton", 45), ("tome", 70), ("slime", 95))),
        *(_icon(kind, x, 145) for kind, x in (("bow", 20), ("bird", 45))),
    ],
    "back": [_icon("chest", 60, 15), _icon("curse", 60, 45)],
}
DECK = {
    "cards": [
        _card("giant", "boss", {"sword": 2, "cyclops": 1}, 6),
        _card("bones", "monster", {"axe": 1, "skeleton": 1}, 2),
        _card("ooze", "monster", {"tome": 1, "slime": 1}, 2),
        _card("crow", "monster", {"bow": 1, "bird": 1}, 2),
        *(_card(f"extra-{n}", "bonus", {"any-monster": 3}, n) for n in (1, 2, 3)),
    ]
}
MONSTERS = {"bones", "ooze", "crow"}
#: What tearing off each strip scores.
STRIP_POINTS = [8, 4, 6]


def strip(number):
    """The tear under the first, second or third strip."""
    return [[-2, 30 * number], [60, 30 * number + 1], [122, 30 * number]]


class RefusedError(Exception):
    def __init__(self, response):
        self.code, self.message = (response.json()["error"][key] for key in ("code", "message"))
        self.details = response.json()["error"]
        super().__init__(f"{self.code}: {self.message}")


class Device:
    _ids = itertools.count()

    def __init__(self, url, token=None):
        self.token = token or secrets.token_hex(16)
        # Plain http needs no certificates, and loading them is slow.
        self.http = httpx.Client(base_url=url, headers={"x-tearsim-token": self.token}, timeout=60, verify=False)

    def ask(self, path, body=None, *, content=None, **query):
        method = "GET" if body is None and content is None else "POST"
        response = self.http.request(method, f"/api/{path}", params=query, json=body, content=content)
        if response.is_error:
            raise RefusedError(response)
        return response.json()

    @property
    def table(self):
        return self.ask("table", unsent=0)["table"]

    def result(self, path, body):
        """Start a job, and wait for it."""
        job = self.ask(path, body)["job"]
        return eventually(lambda: self.ask(f"jobs/{job}").get("result"), 120)

    def seat(self, name):
        return next(seat for seat in self.table["seats"] if seat["name"] == name)

    def new_game(self, *players, friends=False, rivals=(), **choices):
        """With friends it waits in the lobby."""
        setup = {"sheet": "strips.json", "deck": "deck.json", "from_edge": True} | choices
        self.ask(
            "new-game", {"setup": setup, "players": players, "rivals": rivals, "friends": friends, "lobby": friends}
        )

    def finish_game(self):
        """As the host, end each round that is left, and wait for the rivals to finish theirs, but not for guests."""
        while (phase := self.table["phase"]) != "over":
            if phase == "keeping":
                self.move("next", force=True)
            elif any(not (seat["done"] or seat["bot"]) for seat in self.table["seats"]):
                self.move("stop")
            else:
                eventually(lambda: self.table["phase"] != "tearing", 120)

    @property
    def totals(self):
        return {seat["name"]: seat["total"] for seat in self.table["seats"]}

    @property
    def tally(self):
        return {row["name"]: (row["games"], row["wins"], row["points"]) for row in self.table["tally"]}

    def move(self, event, name=None, *, force=False, **details):
        table, named = self.table, {} if name is None else {"name": name}
        moment = {"game": table["id"], "round": table["round"]} if table else {}
        return self.ask("move", moment | {"force": force, "move": {"event": event} | named | details})

    def tear(self, name, points, *, side="front", id=None):
        return self.move("stroke", name, id=id or str(next(self._ids)), side=side, points=points)

    def play_round(self, name, *tears):
        self.move("ready", name)
        for points in tears:
            self.tear(name, points)
        self.move("done", name)


@contextmanager
def refused(code, words=""):
    with pytest.raises(RefusedError) as caught:
        yield caught
    assert caught.value.code == code
    assert words in caught.value.message


def eventually(check, seconds=30):
    """Wait for something that the server does in its own time, and give what `check` gave."""
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def scribble(points):
    """Random jumps across the sheet. 1,000 of them are over the scorer's own limit on crossings."""
    return np.random.default_rng(0).uniform(0, 120, (points, 2)).round(2).tolist()
