"""`wobble` against a loop over `tearsim.score` on the same perturbed tears: the solver's plans for two sheets."""

import statistics
import sys
import time

import tearsim

TRIALS, RUNS = 400, 5
DECK = tearsim.load_deck()
CARDS = [DECK["playful-phantom"], DECK["skeleton"]]


def race(name: str, sigma: float, neck: float = 0, trials: int = TRIALS) -> bool:
    """The loop is handed its tears ready made; `wobble` makes them on the clock. Times are medians."""
    sheet = tearsim.load_sheet(name)
    tears = tearsim.solve(sheet, CARDS, effort=0.5).tears
    times = []
    for _ in range(RUNS):
        start = time.process_time()
        spread = tearsim.wobble(sheet, tears, CARDS, sigma=sigma, neck=neck, trials=trials)
        batched = time.process_time() - start
        attempts = list(spread.attempts())
        start = time.process_time()
        totals = tuple(tearsim.score(sheet, attempt, CARDS, neck=neck).total for attempt in attempts)
        times.append((batched, time.process_time() - start))
    batched, looped = map(statistics.median, zip(*times, strict=True))
    same = totals == spread.totals
    print(
        f"{name}, sigma {sigma:g}, neck {neck:g}: {trials:,} trials in {batched:.2f} CPU s, the loop {looped:.2f}: "
        f"{looped / batched:.1f} times its speed (aim: 5); totals {'the same' if same else 'DIFFER'}, "
        f"mean {spread.mean:.1f} of {spread.result.total}"
    )
    return same


if __name__ == "__main__":
    sys.exit(not all([race("meadow", 0.5), race("den", 0.5), race("meadow", 1), race("meadow", 0.5, 3)]))
