"""What `tune --seconds 180` makes of three lopsided games on two workers, as the first release rates them.

It takes about 11 minutes. A number after the script's name gives other seconds.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

from beside import ROOT, environment, first_release, python_in

FRESH_SEED = 77


def first_rating(first: Path, game: Path) -> float:
    """The first release reads the deck from a file of its own."""
    sheet = json.loads(game.read_text(encoding="utf-8")) | {"version": 1}
    deck = game.with_suffix(".deck.json")
    deck.write_text(json.dumps(sheet.pop("deck")), encoding="utf-8")
    game.write_text(json.dumps(sheet), encoding="utf-8")
    flags = "--deck", deck, "--seed", FRESH_SEED, "--workers", 1, "--json"
    return float(json.loads(python_in(first, "-m", "tearsim", "balance", game, *flags))["sheets"][0]["rating"])


def tuned(game: Path, out: Path, seconds: str) -> str:
    command = [sys.executable, "-m", "tearsim", "tune", game, "--out", out, "--seconds", seconds, "--workers", "2"]
    start = time.perf_counter()
    done = subprocess.run([*command, "--json"], env=environment(ROOT), capture_output=True, text=True, check=True)
    found = json.loads(done.stdout)
    return (
        f"{game.stem}: {found['before']} to {found['after']} by its own ratings, in {time.perf_counter() - start:.0f} s"
    )


if __name__ == "__main__":
    games = sorted(Path(__file__).with_name("games").glob("*.json"))
    with tempfile.TemporaryDirectory() as folder, first_release() as first, ThreadPoolExecutor(2) as threads:
        for game in games:
            print(tuned(game, Path(folder, game.name), (sys.argv[1:] or ["180"])[0]), flush=True)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        ratings = list(threads.map(lambda game: first_rating(first, Path(folder, game.name)), games))
    print(f"the first release, on seed {FRESH_SEED}: {ratings}; mean {fmean(ratings):.1f}, least {min(ratings)}")
    print(f"the largest process took {peak:.0f} MB")
