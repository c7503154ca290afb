"""The solver on five fixed sheets, by a judge that shares no code with it. Each solve is a fresh `tearsim solve`."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from support.judge_plan import judge  # noqa: E402

SHEETS = sorted((ROOT / "benchmarks" / "sheets").glob("sheet-*.json"))
ROUND = ["--card", "tough-cyclops", "--card", "skeleton"]
GAME = ["--boss", "tough-cyclops", "--monster", "skeleton", "--monster", "slime", "--monster", "bird"]


def solve(sheet: Path, out: Path, *flags: str) -> tuple[dict, float]:
    start = time.perf_counter()
    command = [sys.executable, "-m", "tearsim", "solve", str(sheet), *flags, "--out", str(out), "--json"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    return json.loads(run.stdout), time.perf_counter() - start


def rounds(out: Path, flags: list[str], target: str) -> None:
    points, bounds, times = [], [], []
    for sheet in SHEETS:
        plan, seconds = solve(sheet, out, *ROUND, *flags)
        points.append(judge(sheet, out)[0])
        if not plan["total"] <= points[-1] <= plan["bound"]:
            sys.exit(f"{sheet.name}: the judge gives {points[-1]} points to {plan}")
        bounds.append(plan["bound"])
        times.append(seconds)
    print(f"{' '.join(flags)}: {sum(points)} points {points}{target}")
    print(f"  bounds {sum(bounds)} {bounds} (target: at most 250); slowest command {max(times):.1f} s, with start-up")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "plan.json"
        rounds(out, ["--seconds", "10"], " (target: 135; aim: 145)")
        rounds(out, ["--seconds", "2"], " (aim: 132)")
        rounds(out, ["--effort", "1"], "")
        plan, seconds = solve(SHEETS[0], out, *GAME)
        print(f"a whole game on {SHEETS[0].name}: {plan['total']} points, bound {plan['bound']}, {seconds:.1f} s")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"peak memory: {peak:.0f} MB (target: under 1,000)")


if __name__ == "__main__":
    main()
