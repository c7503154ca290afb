"""The solver on five fixed sheets, beside the first release. A judge that shares no code with it scores each plan."""

import json
import statistics
import sys
import tempfile
from pathlib import Path

from beside import ROOT, first_release, python_in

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
    """Each sheet's plan, with the judge's `points` and its `tears`."""
    with tempfile.TemporaryDirectory() as folder:
        plans = json.loads(python_in(tree, "-c", SOLVE, json.dumps(options), folder, *SHEETS))
        for n, (sheet, plan) in enumerate(zip(SHEETS, plans, strict=True)):
            out = Path(folder) / f"{n}.json"
            plan.update(points=judge(sheet, out)[0], tears=json.loads(out.read_text())["tears"])
            if not plan["total"] <= plan["points"] <= plan["bound"]:
                sys.exit(f"{sheet.name}: the judge gives {plan['points']} points to a plan of {plan['total']}")
    return plans


def median(runs: list[list[dict]], key: str) -> float:
    return statistics.median(sum(plan[key] for plan in plans) for plans in runs)


def compare(first: Path, **options: float) -> None:
    """The two releases take turns, each run with another seed."""
    pairs = [(solved(ROOT, **options, seed=seed), solved(first, **options, seed=seed)) for seed in range(RUNS)]
    now, then = map(list, zip(*pairs, strict=True))
    print(f"{options}: {median(now, 'points')} points, first release {median(then, 'points')}")
    print(f"  seed 0 by sheet: {[plan['points'] for plan in now[0]]}; bounds {median(now, 'bound')}", flush=True)
    if "effort" in options:
        same = [a["tears"] == b["tears"] for ours, theirs in pairs for a, b in zip(ours, theirs, strict=True)]
        ratio = median(now, "seconds") / median(then, "seconds")
        print(f"  {sum(same)} of {len(same)} plans are the first release's, in {ratio:.2f} times its CPU time")


def main() -> None:
    with first_release() as first:
        compare(first, effort=1)
        compare(first, seconds=0.5)
        compare(first, seconds=2)


if __name__ == "__main__":
    main()
