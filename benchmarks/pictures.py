"""Pictures and the page beside the second release: a plot, an animation, frames during a stroke, and 200 pieces."""

import json
import shutil
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from beside import ROOT, median_seconds, python_in, second_release
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(ROOT / "tests"))
from support.board import BoardPage
from support.browser import BROWSERS, FLAGS, PHONE

TEARS = ROOT / "sheets" / "meadow-tears.json"
CARDS = ("--card", "tough-cyclops", "--card", "skeleton")
VIEWS = """
import json, sys, tearsim
from tearsim.table.views import result_view, sheet_view
sheet, deck = tearsim.load_sheet("meadow"), tearsim.load_deck()
result = tearsim.score(sheet, json.loads(sys.argv[1]), [deck["tough-cyclops"], deck["skeleton"]])
print(json.dumps([sheet_view(sheet), result_view(result)]))
"""
# One move of a finger in each frame, from its landing to its lifting. Gives the milliseconds between frames.
STROKE = """async (pixels) => {
  board.element.setPointerCapture = () => {};
  const times = [await new Promise(requestAnimationFrame)];
  for (const [n, [clientX, clientY]] of pixels.entries()) {
    const type = n === 0 ? "pointerdown" : n < pixels.length - 1 ? "pointermove" : "pointerup";
    board.element.dispatchEvent(new PointerEvent(type, { pointerType: "touch", pointerId: 2, clientX, clientY }));
    times.push(await new Promise(requestAnimationFrame));
  }
  await Promise.all(document.getAnimations().map((motion) => motion.finished));
  return times.slice(1).map((time, n) => time - times[n]);
}"""


def score(tree: Path, tears: Path, picture: Path) -> None:
    python_in(tree, "-m", "tearsim", "score", "meadow", tears, *CARDS, "--plot", picture)


def files(second: Path, folder: Path) -> None:
    jobs = [(second, "old.png"), (ROOT, "new.png"), (ROOT, "new.gif"), (ROOT, "new.webp")]
    old, new, *animated = median_seconds(*(partial(score, tree, TEARS, folder / name) for tree, name in jobs), runs=3)
    print(f"score --plot: {new:.2f} s; second release {old:.2f} s; ratio {new / old:.2f}")
    for name, seconds in zip(("new.gif", "new.webp"), animated, strict=True):
        size = (folder / name).stat().st_size / 1e6
        print(f"as {Path(name).suffix}: {seconds:.2f} s, or {seconds / new:.1f} stills; {size:.2f} MB")
    across = [[[-1, y], [149, y + 3]] for y in np.linspace(0, 210, 21)[1:-1]]
    down = [[[x, -1], [x + 3, 211]] for x in np.linspace(0, 148, 11)[1:-1]]
    (folder / "many.json").write_text(json.dumps(across + down))
    jobs = [partial(score, tree, folder / "many.json", folder / "many.png") for tree in (second, ROOT)]
    old, new = median_seconds(*jobs, runs=1)
    print(f"200 pieces: {new:.2f} s; second release {old:.2f} s")


def twenty_tears() -> list:
    """Bites out of the left and right edges, drawn with an unsteady finger. Each frees a piece."""
    random, turn = np.random.default_rng(1), np.linspace(-np.pi / 2, np.pi / 2, 60)
    return [
        (np.column_stack([x + depth * np.cos(turn), y + 8.5 * np.sin(turn)]) + random.normal(0, 0.12, (60, 2))).tolist()
        for x, depth in ((-1, 40), (149, -40))
        for y in np.linspace(12, 198, 10)
    ]


def frames(second: Path) -> None:
    path = [[74 + 22 * np.sin(y / 15), y] for y in np.linspace(-3, 213, 90)]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, BROWSERS))), args=FLAGS
        )
        boards = []
        for tree in (second, ROOT):
            sheet, result = json.loads(python_in(tree, "-c", VIEWS, json.dumps(twenty_tears())))
            page = browser.new_page(**PHONE, device_scale_factor=2)
            boards.append(BoardPage(page, sheet, tree / "tearsim" / "web" / "static"))
            boards[-1]("(result) => board.setResult(result)", result)
            page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        strokes = [[board(STROKE, board.pixels(*path).tolist()) for board in boards] for _ in range(6)][1:]
        old, new = (
            statistics.median(np.percentile(times, 95) for times in runs) for runs in zip(*strokes, strict=True)
        )
        print(f"95% of frames in a stroke: {new:.1f} ms; second release {old:.1f} ms; ratio {new / old:.2f}")
        old, new = (statistics.median(map(max, runs)) for runs in zip(*strokes, strict=True))
        print(f"the slowest frame: {new:.0f} ms; second release {old:.0f} ms")
        browser.close()


if __name__ == "__main__":
    with second_release() as second, tempfile.TemporaryDirectory() as folder:
        files(second, Path(folder))
        frames(second)
