"""What `tune` makes of lopsided games, and `create` of two folders, judged on a fresh seed by games/judge_game.py.

Each gets two workers and is judged by the second release's bots, and by today's if its cards are too new for those.
It takes about 25 minutes. Give names, such as `pirates create-garden`, for only some; or `--effort 0.02 --games 1`
to see that it runs.
"""

import argparse
import json
import resource
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from beside import ROOT, python_in, second_release

HERE = Path(__file__).resolve().parent
FOLDERS = {"create-garden": ROOT / "examples" / "garden", "create-pirates": HERE / "games" / "pirates"}
FRESH_SEED = 77
LEAST = {"even_bosses": 0.85, "even_monsters": 0.85, "even_rounds": 0.75, "least_boss_share": 0.2}
LEAST |= {"boss_after_round_1": 0.6, "skill": 1.7}


def judged(game: Path, second: Path, games: int) -> tuple[str, dict]:
    """Whose bots played, and their figures."""
    sheet = json.loads(game.read_text(encoding="utf-8"))
    sheet["deck"]["cards"] = [card for card in sheet["deck"]["cards"] if card["type"] != "bonus"]
    quests = [quest for card in sheet["deck"]["cards"] for quest in card["quests"]]
    whose, tree = "today's", ROOT
    if not any(quest.keys() & {"min_area", "min_length", "inland"} for quest in quests):
        whose, tree, game = "the second release's", second, game.with_suffix(".old.json")
        sheet.pop("language", None)
        sheet["deck"]["version"] = 2
        game.write_text(json.dumps(sheet | {"version": 2}), encoding="utf-8")
    return whose, json.loads(
        python_in(tree, HERE / "games" / "judge_game.py", game, "--seed", FRESH_SEED, "--games", games)
    )


def missed(found: dict, before: dict | None) -> list[str]:
    faults = {name: found[name] < least for name, least in LEAST.items()}
    faults |= {"most_boss_share": found["most_boss_share"] > 0.5, "falling_cards": found["falling_cards"]}
    faults["expert"] = before and abs(found["expert"] / before["expert"] - 1) > 0.2
    return [name for name, fault in faults.items() if fault]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*")
    parser.add_argument("--effort", help="in place of 180 s for tune, and of the default for create")
    parser.add_argument("--games", type=int, default=12, help="the judge's, for each boss")
    options = parser.parse_args()
    sources = {path.stem: path for path in sorted((HERE / "games").glob("*.json"))} | FOLDERS
    effort = ("--effort", options.effort) if options.effort else ()
    with tempfile.TemporaryDirectory() as folder, second_release() as second, ThreadPoolExecutor(2) as threads:
        for name in options.names or sources:
            source, out, start = sources[name], Path(folder, f"{name}.json"), time.perf_counter()
            if name in FOLDERS:
                said = python_in(ROOT, "-m", "tearsim", "create", source, "--out", out, *effort)
                summary, games = next(line for line in said.splitlines() if " of 100" in line), [out]
            else:
                flags = *(effort or ("--seconds", 180)), "--workers", 2, "--json"
                summary = json.loads(python_in(ROOT, "-m", "tearsim", "tune", source, "--out", out, *flags))["summary"]
                games = [out, Path(folder, "before.json")]
                games[1].write_bytes(source.read_bytes())
            print(f"{name}, in {time.perf_counter() - start:.0f} s: {summary}")
            (whose, after), *others = threads.map(lambda game: judged(game, second, options.games), games)
            before = others[0][1] if others else None
            for when, found in (("before", before), ("after", after))[not before :]:
                print(f"  {when}: {found}")
            print(f"  with {whose} bots, it misses: {', '.join(missed(after, before)) or 'nothing'}", flush=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"the largest process took {peak:.0f} MB")


if __name__ == "__main__":
    main()
