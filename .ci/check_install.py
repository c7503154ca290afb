"""Install tearsim without extras in a new environment outside the checkout, and use it there.

    python .ci/check_install.py [--git] [--lowest]

It installs a freshly built wheel, or with --git the last commit by a git URL, for the Python that runs it.
With --lowest it installs the extras too, and every library at the lowest version that pyproject.toml allows.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import urllib.request
import venv
from pathlib import Path
from urllib.parse import urljoin

ROOT = Path(__file__).resolve().parent.parent
LOWEST = "--lowest" in sys.argv
ONE_DEAL = "card,type,needs,points\nDragon,boss,bow + dragon,4\nSlime,monster,tome + slime,2\n"
COMMANDS = {
    "--help": None,
    "demo": "tearsim-demo.png",
    "generate --seed 1 --out own.svg": "own.svg",
    "print own.svg --cards --out own.pdf": "own.pdf",
    "solve meadow --card tough-cyclops --card skeleton --effort 0.3 --out par.json": "par.json",
    "score meadow par.json --card tough-cyclops --card skeleton --plot par.png": "par.png",
    "balance den --deck one-deal.csv --effort 0.05 --games 0 --out den.html": "den.html",
    "tune den --deck one-deal.csv --effort 0.01 --workers 1 --out tuned.json": "tuned.json",
    "create garden --effort 0 --out garden.json --pdf garden.pdf": "garden.pdf",
    "drawing-page --language es --out page.pdf": "page.pdf",
    "create drawing-page.jpg --language de --effort 0 --out drawn.json --plot cutouts.png": "cutouts.png",
    "print drawn.json --bleed 3 --out shop.pdf": "shop.pdf",
    "show den --kind fish=monster:turned-fish.heic --out den.png": "den.png",
    "list garden.json --csv cards.csv": "cards.csv",
    "list --deck deck-libreoffice.xlsx": None,
    "check garden.json --deck cards.csv": None,
    "show meadow par.json --pixels 400 --out par.gif": "par.gif",
    "show meadow par.json --pixels 400 --out par.webp": "par.webp",
    "wobble meadow par.json --card skeleton --trials 20 --neck 3 --csv trials.csv": "trials.csv",
    "simulate den --player novice --games 1 --out games": "games",
    "pentaquest simulate --games 5 --plot games.png": "games.png",
}


def install(folder):
    venv.create(folder / "env", with_pip=True)
    pip = [folder / "env/bin/pip", "--quiet", "--disable-pip-version-check"]
    if "--git" in sys.argv:
        source = f"git+{ROOT.as_uri()}"
    else:
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
        (source,) = folder.glob("*.whl")
    wheels_only = ["--only-binary", ":all:", "--no-binary", "tearsim"]
    pins = lowest_versions() if LOWEST else []
    subprocess.run([*pip, "install", "--no-compile", *wheels_only, source, *pins], check=True)


def lowest_versions():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    return [line.replace(">=", "==") for line in (*project["dependencies"], *extras["dask"], *extras["notebook"])]


def check_commands(folder):
    (folder / "one-deal.csv").write_text(ONE_DEAL, "utf-8")
    shutil.copytree(ROOT / "examples/garden", folder / "garden")
    for name in ("tests/samples/deck-libreoffice.xlsx", "tests/support/turned-fish.heic", "examples/drawing-page.jpg"):
        shutil.copy(ROOT / name, folder)
    for command, made in COMMANDS.items():
        run = subprocess.run([folder / "env/bin/tearsim", *command.split()], cwd=folder, capture_output=True, text=True)
        assert run.returncode == 0, f"{command}: {run.stderr}"
        assert made is None or (folder / made).stat().st_size, command
    assert json.loads((folder / "par.json").read_text("utf-8"))["tears"]


def check_page(folder, command):
    """The page and the files that it names are served."""
    arguments = [folder / "env/bin/tearsim", *command.split(), "--port", "0"]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://[\w.]+:\d+", line)))
            page = direct.open(address)
            parts = re.findall(r'"([./]*static/[^"]+)"', page.read().decode())
            assert parts and all(direct.open(urljoin(page.url, part)).read() for part in parts), command
        finally:
            server.terminate()


def check_missing_extras(folder):
    calls = {"dask": "balance(sheet, scheduler='tcp://127.0.0.1:1')", "notebook": "widget(sheet, [])"}
    for extra, call in calls.items():
        program = f"import tearsim; sheet = tearsim.load_sheet('meadow'); tearsim.{call}"
        run = subprocess.run([folder / "env/bin/python", "-c", program], cwd=folder, capture_output=True, text=True)
        assert f'pip install ".[{extra}]"' in run.stderr, run.stderr


def check_extras(folder):
    program = """
import distributed, tearsim
sheet, deck = tearsim.load_sheet("den"), tearsim.load_deck("one-deal.csv")
tearsim.widget(sheet, [])
with distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
    tearsim.balance(sheet, deck=deck, effort=0.01, games=0, scheduler=cluster.scheduler_address)
"""
    subprocess.run([folder / "env/bin/python", "-c", program], cwd=folder, check=True)


def check_data(folder):
    (package,) = folder.glob("env/lib/*/site-packages/tearsim")
    assert (package / "py.typed").exists()
    assert len(list(package.rglob("*.schema.json"))) == len(list((ROOT / "tearsim").rglob("*.schema.json")))


with tempfile.TemporaryDirectory() as scratch:
    place = Path(scratch)
    install(place)
    check_data(place)
    check_commands(place)
    check_page(place, "play --games games --no-browser")
    check_page(place, "design own.svg --games games --no-browser")
    check_page(place, "serve --data site")
    (check_extras if LOWEST else check_missing_extras)(place)
    print("The installed tearsim works.")
