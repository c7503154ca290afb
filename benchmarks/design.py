"""How `generate` and `check` grow with the sheet, and what a pile of icons costs `check`."""

import math
import time
from collections import Counter

import numpy as np

import tearsim

SEEDS = range(5)
TIMES = 10


def timed(function, *args, **options):
    start = time.process_time()
    result = function(*args, **options)
    return result, time.process_time() - start


def growth(preset):
    usual = tearsim.generate(preset)
    counts = Counter(icon.kind.name for icon in usual.icons)
    seconds = Counter()
    for seed in SEEDS:
        for times in (1, TIMES):
            size = [length * math.sqrt(times) for length in usual.size]
            more = {name: count * times for name, count in counts.items()}
            sheet, making = timed(tearsim.generate, preset, seed=seed, size=size, counts=more)
            findings, checking = timed(tearsim.check, sheet)
            assert not findings.errors
            seconds.update({("generate", times): making, ("check", times): checking})
    for job in ("generate", "check"):
        small, large = (seconds[job, times] / len(SEEDS) for times in (1, TIMES))
        print(f"{job} {preset}: {small:.3f} CPU s, and {large:.2f} for {TIMES} times the area and icons: ", end="")
        print(f"{large / small:.1f} times (target: at most 15)")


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
