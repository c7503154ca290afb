"""What `balance` costs, and what rating again after one change costs beside it. All runs in this process."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import TypeVar

import tearsim

T = TypeVar("T")


def timed(job: Callable[[], T]) -> tuple[T, float]:
    start = time.process_time()
    return job(), time.process_time() - start


def repriced(game: tearsim.Sheet, card_id: str, *points: int) -> tearsim.Sheet:
    deck = game.deck
    quests = tuple(replace(quest, points=value) for quest, value in zip(deck[card_id].quests, points, strict=True))
    return replace(game, deck=deck.adding(tearsim.Deck((replace(deck[card_id], quests=quests),))))


if __name__ == "__main__":
    game = tearsim.load_sheet(Path(__file__).with_name("games") / "pirates.json")
    _, whole = timed(lambda: tearsim.balance(game, workers=1).to_html())
    report, fresh = timed(lambda: tearsim.balance(game, games=0, workers=1))
    print(f"balance of 6 deals: {whole:.0f} CPU s, or {fresh:.0f} without whole games; it rates {report.rerate()}")
    changes = {
        "a card's points": repriced(game, "shark", 3, 6),
        "one icon": replace(game, front=tuple(icon for icon in game.front if icon.id != "cannon-2")),
    }
    for what, changed in changes.items():
        estimates, seconds = zip(*(timed(lambda: report.rerate(changed)) for _ in range(5)), strict=True)  # noqa: B023
        (solved,) = tearsim.balance(changed, games=0, workers=1).ranking.values()
        print(f"after changing {what}: {estimates[0]} at {median(seconds) / fresh:.1%} of the cost; solved, {solved}")
