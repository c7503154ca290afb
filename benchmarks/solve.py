"""The solver on five fixed sheets, beside the second release. A judge that shares no code with it scores each plan.

solve.py [RUNS]
"""

import json
import statistics
import sys
import tempfile
from pathlib import Path

from beside import ROOT, python_in, second_release

sys.path.insert(0, str(ROOT / "tests"))

from support.judge_plan import judge

SHEETS = sorted((ROOT / "benchmarks" / "sheets").glob("sheet-*.json"))
RUNS = 3
#: Runs in either release. It solves each sheet after a first small solve, which pays for the imports.
SOLVE = """
import json, sys, time, tearsim
options, folder, *paths = sys.argv[1:]
deck, sheets = tearsim.load_deck(), [tearsim.load_sheet(path) for path in paths]
cards, found = [deck["tough-cyclops"], deck["skeleton"]], []
tearsim.solve(tearsim.load_sheet("meadow"), cards, effort=0)
for n, sheet in enumerate(sheets):
    start = time.process_time()
    plan = tearsim.solve(sheet, cards, **json.loads(options))
    found.append({"seconds": time.process_time() - start, **plan.to_dict()})
    tearsim.save_tears(plan.tears, f"{folder}/{n}.json")
print(json.dumps(found))
"""


def solved(tree: Path, **options: float) -> list[dict]:
    """Each sheet's plan, with the judge's `points`."""
    with tempfile.TemporaryDirectory() as folder:
        plans = json.loads(python_in(tree, "-c", SOLVE, json.dumps(options), folder, *SHEETS))
        for n, (sheet, plan) in enumerate(zip(SHEETS, plans, strict=True)):
            out = Path(folder) / f"{n}.json"
            plan["points"] = judge(sheet, out)[0]
            if not plan["total"] <= plan["points"] <= plan["bound"]:
                sys.exit(f"{sheet.name}: the judge gives {plan['points']} points to a plan of {plan['total']}")
    return plans


def median(runs: list[list[dict]], key: str) -> float:
    return statistics.median(sum(plan[key] for plan in plans) for plans in runs)


def compare(second: Path, runs: int, target: int | None, **options: float) -> bool:
    """The two releases take turns, each run with another seed."""
    pairs = [(solved(ROOT, **options, seed=seed), solved(second, **options, seed=seed)) for seed in range(runs)]
    now, then = map(list, zip(*pairs, strict=True))
    points, time = median(now, "points"), median(now, "seconds") / median(then, "seconds")
    print(f"{options}: {points} points (target {target}), the second release {median(then, 'points')}")
    print(f"  {time:.2f} times its CPU time; bounds {median(now, 'bound')}", flush=True)
    return points >= (target or median(then, "points"))


def main(runs: int) -> None:
    with second_release() as second:
        held = [
            compare(second, runs, None, effort=1),
            compare(second, runs, 140, seconds=0.2),
            compare(second, runs, 141, seconds=2),
        ]
    if not all(held):
        sys.exit("Missed a target.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else RUNS)
