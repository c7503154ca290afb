"""Scoring beside the second release, and what a neck adds on finger jitter. Medians of CPU time."""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import shapely
from beside import ROOT, environment, python_in, second_release
from race import SHEET, hand_tears

import tearsim
from tearsim.formats.builtin import example_tears_file

RUNS = 5


def example():
    """The demo's sheet, tears and cards."""
    deck = tearsim.load_deck()
    tears = tearsim.load_tears(example_tears_file("meadow"))
    return (
        tearsim.load_sheet("meadow"),
        tears,
        [deck["tough-cyclops"], *deck.suited("monster", tearsim.load_sheet("meadow"))],
    )


def by_finger(tears, points, jitter):
    """The tears as a touch screen reports them: so many points in all, with noise, to a hundredth of a millimetre."""
    random, length = np.random.default_rng(0), sum(tear.length for tear in tears)
    strokes = []
    for tear in tears:
        shares = np.linspace(0, 1, round(points * tear.length / length))
        along = shapely.line_interpolate_point(shapely.LineString(tear.points), shares, normalized=True)
        strokes.append((shapely.get_coordinates(along) + random.normal(0, jitter, (len(shares), 2))).round(2))
    return strokes


def cpu_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def medians(*jobs, runs=RUNS):
    times = [[] for _ in jobs]
    for _ in range(runs):
        for job, taken in zip(jobs, times, strict=True):
            start = cpu_seconds()
            job()
            taken.append(cpu_seconds() - start)
    return [statistics.median(taken) for taken in times]


def time_rounds():
    """Milliseconds for each kind of round, with whichever tearsim this process has imported."""
    sheet, (meadow, tears, cards) = tearsim.load_sheet(str(SHEET)), example()
    few, many = hand_tears(np.random.default_rng(1), 20), hand_tears(np.random.default_rng(2), 200)
    rounds = {
        "the demo's tears": (lambda: tearsim.score(meadow, tears, cards), 41),
        "the demo's tears, neck 3": (lambda: tearsim.score(meadow, tears, cards, neck=3), 41),
        "20 hand-like tears": (lambda: tearsim.score(sheet, few, cards), 15),
        "200 hand-like tears": (lambda: tearsim.score(sheet, many, cards), 1),
    }
    return {name: 1000 * medians(job, runs=runs)[0] for name, (job, runs) in rounds.items()}


def beside_the_second_release():
    with second_release() as second:
        script = f"import sys; sys.path.append({str(ROOT / 'benchmarks')!r}); import json, scoring; "
        script += "print(json.dumps(scoring.time_rounds()))"
        runs = [[json.loads(python_in(tree, "-c", script)) for tree in (second, ROOT)] for _ in range(RUNS)]
    for name in runs[0][0]:
        old, new = (statistics.median(run[n][name] for run in runs) for n in (0, 1))
        print(f"{name}: {new:.1f} ms, the second release {old:.1f} ms: {new / old:.2f} times")


def compare(name, job, runs=RUNS):
    without, with_neck = medians(lambda: job(0), lambda: job(3), runs=runs)
    print(
        f"{name}: {1000 * with_neck:.0f} ms with neck 3, {1000 * without:.0f} without: {with_neck / without:.2f} times"
    )


def neck_costs():
    sheet, tears, cards = example()
    jitter, strokes = by_finger(tears, 7200, 0.05), by_finger(tears, 2400, 0.05)
    assert tearsim.score(sheet, jitter, cards, neck=3).total, "the neck is tried only on a piece that fits a quest"
    compare("7,200 points of jitter", lambda neck: tearsim.score(sheet, jitter, cards, neck=neck))
    with tempfile.TemporaryDirectory() as folder:
        tearsim.save_tears(jitter, path := Path(folder, "jitter.json"))
        command = [
            sys.executable,
            "-m",
            "tearsim",
            "score",
            "meadow",
            path,
            *(f"--card={card.id}" for card in cards),
            "--neck",
        ]
        options = {"env": environment(ROOT), "stdout": subprocess.DEVNULL}
        compare("the command on that jitter", lambda neck: subprocess.run([*command, str(neck)], check=True, **options))
    compare(
        "50 wobbles of 10 s of strokes at 240 Hz",
        lambda neck: tearsim.wobble(sheet, strokes, cards, trials=50, neck=neck),
        runs=3,
    )


if __name__ == "__main__":
    beside_the_second_release()
    neck_costs()
