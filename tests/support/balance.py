"""A tiny sheet and deck whose faults are known, and tasks for testing batches."""

import os
import time
from pathlib import Path

import tearsim
from support import plain

NAME = '<img src=x onerror="alert(1)">'
QUICK = {"effort": 0.05}

SHEET = plain.sheet(
    [plain.icon("cyclops", 10, 10, 8), plain.icon("slime", 50, 10), plain.icon("bow", 30, 35)],
    [plain.icon("chest", 50, 10, 8), plain.icon("coin", 30, 35, 4)],
    size=[60, 45],
    name=NAME,
)


def deck(boss_points=9):
    def card(card_id, card_type, *quests):
        return {"id": card_id, "type": card_type, "quests": list(quests)}

    boss = card("giant", "boss", {"front": {"cyclops": 1}, "points": boss_points}) | {"name": "Giant </style>&"}
    blob = card(
        "blob",
        "monster",
        {"front": {"slime": 1}, "points": 1},
        {"front": {"slime": 2}, "points": 3},
        {"front": {"bow": 1}, "points": 2, "whole_curses": 1},
    )
    return tearsim.load_deck({"cards": [boss, blob]})


DECK = deck()


def square(number, log=None, wait_for=None):
    """Notes each call in the folder `log`, then waits for the file `wait_for`."""
    if log:
        with Path(log, "calls").open("a") as file:
            print(number, os.getpid(), file=file)
    while wait_for and not Path(wait_for).exists():
        time.sleep(0.02)
    print("noise on stdout")
    return {"square": number * number / 3}


def refuse():
    raise tearsim.InputError("no good", source="sheet 3")


def die():
    os._exit(1)
