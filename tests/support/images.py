"""Remake the manual's pictures in docs/images. Needs Chromium or Chrome on PATH."""

import io
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pypdfium2
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

import tearsim
from support.browser import BROWSERS, DESKTOP, FLAGS
from support.editor import Designer, Hands

ROOT = Path(__file__).parents[2]
MEADOW = tearsim.load_sheet("meadow")
TEARS = tearsim.load_tears(ROOT / "sheets" / "meadow-tears.json")
DECK = tearsim.load_deck()
SEND_TEARS = """async (tears) => {
    const main = document.querySelector("script[src$='main.js']").src;
    const { link } = await import(new URL("link.js", main));
    const { flush, post } = await import(new URL("outbox.js", main));
    for (const tear of tears) post(link.view.table, "Player 1", tear);
    await flush();
}"""


def save(name, png):
    """A palette keeps the files small."""
    image = Image.open(io.BytesIO(png)).convert("RGB")
    image.quantize(256, Image.Quantize.FASTOCTREE).save(ROOT / "docs" / "images" / name, optimize=True)


def printed():
    """The example's photograph, and the sheet and cards that it becomes."""
    photograph = ROOT / "examples" / "drawing-page.jpg"
    sheet, pdf, png = tearsim.create(photograph, name="Our game", effort=0), io.BytesIO(), io.BytesIO()
    tearsim.print_sheet(sheet, pdf, cards=sheet.deck, page="a4")
    front, _, cards, *_ = [page.render(scale=0.75).to_pil() for page in pypdfium2.PdfDocument(pdf.getvalue())]
    pages = [ImageOps.fit(Image.open(photograph), front.size), front, cards]
    (width, height), gap = pages[0].size, 12
    row = Image.new("RGB", (3 * width + 4 * gap, height + 2 * gap), "#1f3a40")
    for n, page in enumerate(pages):
        row.paste(page, (gap + n * (width + gap), gap))
    row.save(png, "png")
    return png.getvalue()


@contextmanager
def opened(browser, *arguments):
    command = [sys.executable, "-m", "tearsim", *arguments, "--port", "0", "--no-browser"]
    talk = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(command, cwd=folder, **talk) as server:
        try:
            page = browser.new_page(**DESKTOP, reduced_motion="reduce")
            page.goto(next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line))))
            yield page
        finally:
            server.terminate()


def table(browser):
    """Games are dealt until the first monster is the one that the example tears go for."""
    while True:
        with opened(browser, "play", "--games", "games") as page:
            hands = Hands(page)
            hands.button("Play").click()
            hands.button("Start the clock").click()
            page.wait_for_selector(".board.live .ts-piece")
            if not page.get_by_text("Skeleton", exact=True).count():
                continue
            # Sent as the page sends a stroke: a drag would have to follow the loose pieces as they slide apart.
            page.evaluate(SEND_TEARS, [{"side": tear.side, "points": tear.points.tolist()} for tear in TEARS])
            hands.button("I’m done").click()
            page.wait_for_selector(".verdict")
            page.wait_for_timeout(1000)
            return page.screenshot()


def editor(browser):
    with opened(browser, "design", "den") as page:
        designer = Designer(page)
        dragon = [icon for icon in tearsim.load_sheet("den").front if icon.kind.name == "dragon"][2]
        designer.drag(dragon.at, (dragon.at[0] + 9, dragon.at[1] + 7))
        designer.checked()
        return page.screenshot()


if __name__ == "__main__":
    result = tearsim.score(MEADOW, TEARS, [DECK["tough-cyclops"], DECK["skeleton"]])
    tearsim.plot(result, ROOT / "docs" / "images" / "round.gif", pixels=760)
    save("printed.png", printed())
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, BROWSERS))), args=FLAGS
        )
        save("table.png", table(chromium))
        save("editor.png", editor(chromium))
