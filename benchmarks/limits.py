"""The CPU time and peak memory of whole commands on input at and past the limits. Needs Linux or macOS."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from support import heavy

SCORE = ["score", "sheet.json", "tears.json", "--card", "greedy-dragon", "--json"]


def csv_rows(count):
    return "tear;x;y\n" + "".join(f"{n // 200};{n % 200 * 0.7:.2f};{1 + n // 200 * 0.2:.2f}\n" for n in range(count))


#: Name: a function that gives the files' contents, and the command.
BIG = {
    "200,000 points": lambda: ({"tears.json": heavy.waves(1000, 200)}, SCORE),
    "200,000 rows of CSV": lambda: ({"t.csv": csv_rows(200_000)}, [*SCORE[:2], "t.csv", *SCORE[3:], "--snap", "0"]),
    "48,400 crossings": lambda: ({"tears.json": heavy.lattice(220, 220)}, [*SCORE, "--snap", "0"]),
    "3,000 points of shading": lambda: ({"tears.json": heavy.shading(3000)}, SCORE),
    "100 retraces": lambda: ({"tears.json": heavy.retraces(100)}, SCORE),
    "5,000 icons of 100 vertices, torn": lambda: (
        {"sheet.json": heavy.crowd(5000, 100), "tears.json": heavy.lattice(200, 200)},
        [*SCORE, "--neck", "0.3"],
    ),
    "10 icons of 50,000 vertices, torn": lambda: (
        {"sheet.json": heavy.crowd(10, 50_000), "tears.json": heavy.lattice(130, 130)},
        SCORE,
    ),
    "5,000 built-in icons": lambda: ({"sheet.json": heavy.dragons(5000)}, SCORE),
    "5,000 slightly ragged icons": lambda: ({"sheet.json": heavy.crowd(5000, 100, noise=0.05)}, SCORE),
    "a neck among 200,000 points of slits": lambda: (
        {"sheet.json": heavy.crowd(1, 20), "tears.json": heavy.jittery_slits(1000, 200)},
        [*SCORE, "--neck", "3", "--snap", "0"],
    ),
    "a snap of 50 mm": lambda: ({"tears.json": heavy.waves(1000, 200)}, [*SCORE, "--snap", "50"]),
    "a 21 MB file": lambda: ({"tears.json": " " * 21_000_000}, SCORE),
    "20 MB of empty lists": lambda: ({"tears.json": "[" + "[]," * 6_600_000 + "[]]"}, SCORE),
    "a 190 MB record of bad points": lambda: (
        {"game.json": json.dumps(heavy.record([["P"]])).replace('"P"]', "[1,1]," * 31_000_000 + "0]")},
        ["replay", "game.json"],
    ),
}


def cases():
    for name, (what, make, _) in heavy.REFUSED.items():
        yield name, {f"{what}.json": make()}, ["replay", "game.json"] if what == "game" else SCORE
    for name, make in BIG.items():
        yield name, *make()


def run(files, command, folder):
    for name, content in ({"sheet.json": heavy.BLANK, "tears.json": []} | files).items():
        Path(folder, name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    # A child's peak starts at its parent's, so a small process in between does the measuring.
    measure = [sys.executable, __file__, "--measure", *command]
    return json.loads(subprocess.run(measure, cwd=folder, capture_output=True, check=True).stdout)


def measure(command):
    import resource

    done = subprocess.run([sys.executable, "-m", "tearsim", *command], stdout=subprocess.DEVNULL, check=False)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(json.dumps([done.returncode, used.ru_utime + used.ru_stime, megabytes]))


def main():
    print("Targets: a refusal in 5 s, an answer in 15 s, either in 1,000 MB")
    for name, files, command in cases():
        with tempfile.TemporaryDirectory() as folder:
            status, seconds, megabytes = run(files, command, folder)
        outcome = {0: "answered", 2: "refused"}.get(status, "CRASHED")
        print(f"{name:40} {outcome:9} {seconds:5.1f} s {megabytes:5.0f} MB", flush=True)


if __name__ == "__main__":
    measure(sys.argv[2:]) if sys.argv[1:2] == ["--measure"] else main()
