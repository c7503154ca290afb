"""How `generate` and `check` grow with the sheet, and what a pile of icons, a fresh sheet and a whole game cost."""

import math
import time
from collections import Counter, defaultdict
from io import BytesIO
from pathlib import Path
from statistics import median

import numpy as np

import tearsim
from tearsim.design.generate.fresh import fresh_sheet

SEEDS = range(5)
TIMES = 10
GARDEN = Path(__file__).parents[1] / "examples" / "garden"


def timed(function, *args, **options):
    start = time.process_time()
    result = function(*args, **options)
    return result, time.process_time() - start


def growth(preset):
    usual = tearsim.generate(preset)
    counts = Counter(icon.kind.name for icon in usual.icons)
    seconds = defaultdict(list)
    for seed in SEEDS:
        for times in (1, TIMES):
            size = [length * math.sqrt(times) for length in usual.size]
            more = {name: count * times for name, count in counts.items()}
            sheet, making = timed(tearsim.generate, preset, seed=seed, size=size, counts=more)
            findings, checking = timed(tearsim.check, sheet)
            assert not findings.errors
            seconds["generate", times].append(making)
            seconds["check", times].append(checking)
    for job in ("generate", "check"):
        small, large = (median(seconds[job, times]) for times in (1, TIMES))
        print(f"{job} {preset}: {small:.3f} CPU s, and {large:.2f} for {TIMES} times the area and icons: ", end="")
        print(f"{large / small:.1f} times")


def fresh():
    meadow = tearsim.load_sheet("meadow")
    print(f"a fresh meadow for the table: {median(timed(fresh_sheet, meadow, seed)[1] for seed in SEEDS):.2f} CPU s")


def whole_game():
    made = [timed(tearsim.create, GARDEN, seed=seed, effort=0) for seed in SEEDS[:3]]
    whole = {"rules": True, "score_sheet": True}
    printing = median(timed(tearsim.print_sheet, game, BytesIO(), cards=game.deck, **whole)[1] for game, _ in made)
    making = median(seconds for _, seconds in made)
    print(f"create examples/garden, untuned: {making:.2f} CPU s; printing the whole game: {printing:.2f}")


def pile(count=5_000):
    corners = np.random.default_rng(0).uniform(0, 130, (count, 1, 2)) + np.array([(0, 0), (12, 0), (12, 12), (0, 12)])
    data = {"size": [148, 210], "front": [{"kind": "sword", "polygon": ring} for ring in corners.tolist()]}
    sheet, loading = timed(tearsim.load_sheet, data)
    _, checking = timed(tearsim.check, sheet)
    print(f"check {count:,} overlapping icons: {checking:.2f} CPU s, {checking / loading:.1f} times what loading takes")


if __name__ == "__main__":
    growth("meadow")
    growth("den")
    pile()
    fresh()
    whole_game()
