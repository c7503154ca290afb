"""The CPU time of `balance`, `rerate` and one round of `tune`, on a small game and on one with ten times the icons.

All runs in this process. A number after the script's name gives another effort than 1.
"""

import resource
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import tearsim

T = TypeVar("T")
SIZES = (105, 148), (330, 465)


def timed(job: Callable[[], T]) -> tuple[T, float]:
    start = time.process_time()
    return job(), time.process_time() - start


def with_richer_slimes(deck: tearsim.Deck) -> tearsim.Deck:
    quests = tuple(replace(quest, points=quest.points + 2) for quest in deck["slime"].quests)
    return deck.adding(tearsim.Deck((replace(deck["slime"], quests=quests),)))


def measure(size: tuple[int, int], effort: float) -> None:
    sheet, changed = tearsim.generate(seed=41, size=size), with_richer_slimes(tearsim.load_deck())
    report, rating = timed(lambda: tearsim.balance(sheet, effort=effort, workers=1))
    estimate, estimating = timed(lambda: report.rerate(deck=changed))
    _, tuning = timed(lambda: tearsim.tune(sheet, effort=effort / 10, workers=1))
    print(
        f"{len(sheet.icons)} icons: balance {rating:.1f} s, its page {timed(report.to_html)[1]:.2f} s, "
        f"rerate {estimating:.2f} s ({report.rerate()} to {estimate}), one round of tune {tuning:.1f} s"
    )


if __name__ == "__main__":
    for size in SIZES:
        measure(size, float((sys.argv[1:] or ["1"])[0]))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"at most {peak:.0f} MB")
