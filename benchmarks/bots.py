"""A game of three bots beside the second release: its CPU time, and each bot's mean on the same deals.

    bots.py [GAMES]

The solver was tuned on the meadow and the den, so two generated sheets are played too.
"""

import json
import statistics
import sys
import tempfile
from pathlib import Path

from beside import ROOT, python_in, second_release

GAMES = 12
MOST_TIME, MOST_MEGABYTES = 1 / 3, 1000
#: Runs in either release. A first small solve pays for the imports.
PLAY = """
import json, resource, sys, time, tearsim
sheet, games = tearsim.load_sheet(sys.argv[1]), int(sys.argv[2])
tearsim.solve(tearsim.load_sheet("den"), [tearsim.load_deck()["skeleton"]], effort=0)
start = time.process_time()
played = tearsim.simulate(sheet, ["novice", "regular", "expert"], games=games, seed=1, workers=1)
seconds = (time.process_time() - start) / games
memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
print(json.dumps({"seconds": seconds, "megabytes": memory, "totals": {p.bot: p.totals for p in played.players}}))
"""


def gains(runs: list[tuple[dict, dict]], bot: str) -> list[int]:
    return [a - b for new, old in runs for a, b in zip(new["totals"][bot], old["totals"][bot], strict=True)]


def main(games: int) -> None:
    runs = []
    with second_release() as second, tempfile.TemporaryDirectory() as folder:
        generated = [Path(folder, f"seed-{seed}.json") for seed in (11, 12)]
        for path in generated:
            python_in(second, "-m", "tearsim", "generate", "--seed", path.stem[5:], "--out", path)
        for sheet in ("meadow", "den", *generated):
            new, old = (json.loads(python_in(tree, "-c", PLAY, sheet, games)) for tree in (ROOT, second))
            runs.append((new, old))
            means = ", ".join(
                f"{bot} {statistics.mean(totals):.1f} ({statistics.mean(old['totals'][bot]):.1f})"
                for bot, totals in new["totals"].items()
            )
            print(f"{Path(sheet).stem}: {new['seconds']:.2f} CPU s a game ({old['seconds']:.2f}); {means}", flush=True)
    ratio = sum(new["seconds"] for new, _ in runs) / sum(old["seconds"] for _, old in runs)
    megabytes, expert = max(new["megabytes"] for new, _ in runs), gains(runs, "expert")
    gain, error = statistics.mean(expert), statistics.stdev(expert) / len(expert) ** 0.5
    print(
        f"The second release is in brackets. Now: {ratio:.2f} of its time (target {MOST_TIME:.2f}), {megabytes:.0f} MB"
    )
    print(f"The expert gains {gain:+.1f} ± {error:.1f} points a game")
    if ratio > MOST_TIME or megabytes > MOST_MEGABYTES or gain < -2 * error:
        sys.exit("Missed a target.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else GAMES)
