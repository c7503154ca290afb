"""One visit to JupyterLab, which is slow to start, through all that the widget does."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from support.table import DECK, SHEET, STRIP_POINTS, eventually, scribble, strip

HOSTILE = "<img src=x onerror=alert(1)>"
SET_UP = f"""import tearsim
sheet, deck = tearsim.load_sheet({SHEET!r}), {DECK!r}
deck["cards"][1]["name"] = {HOSTILE!r}
deck = tearsim.load_deck(deck)
one, two = (tearsim.widget(sheet, [deck["giant"], deck["bones"]]) for _ in range(2))"""
# Markup of the notebook's own, with the names that the table's styles use. Only these nodes are compared:
# JupyterLab's table of contents puts a span for a number into the heading, some time after it is shown.
BYSTANDER = """%%html
<div id="bystander" class="card panel widget"><button class="tool">x</button><h2>y</h2></div>"""
LOOKS = """() => [...document.querySelectorAll("html, body, #bystander, #bystander > *")].map((node) => {
  const style = getComputedStyle(node);
  return ["color", "background", "font", "padding", "border", "--ink"].map((name) => style.getPropertyValue(name));
})"""
PYTHON = """async (code) => {
  const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
  const { content } = await kernel.requestExecute({ code, silent: true, user_expressions: { it: "it" } }).done;
  return content.evalue ?? content.user_expressions.it.data["text/plain"];
}"""
PIXELS = """(layer, points) => points.map(([x, y]) => {
  const pixel = new DOMPoint(x, y).matrixTransform(layer.getScreenCTM());
  return [pixel.x, pixel.y];
})"""
# Each move of a real mouse waits for a frame, so a scribble's thousand are sent from within the page.
MOVES = """(board, pixels) => pixels.forEach(([clientX, clientY]) =>
  board.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY })))"""


class Notebook:
    def __init__(self, page):
        self.page = page
        page.set_viewport_size({"width": 1200, "height": 900})
        ready = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        page.wait_for_function(ready, timeout=120_000)

    def command(self, name, **arguments):
        self.page.evaluate("async (call) => void await jupyterapp.commands.execute(...call)", [name, arguments])

    def run(self, cell):
        self.page.evaluate("(n) => void (jupyterapp.shell.currentWidget.content.activeCellIndex = n)", cell)
        self.command("notebook:run-cell")

    def python(self, expression, *, after=""):
        return self.page.evaluate(PYTHON, f"{after}\nit = {expression}")

    def show(self, cell):
        self.run(cell)
        return View(self.page.locator(".jp-Cell").nth(cell).locator(".tearsim-widget"))


class View:
    def __init__(self, host):
        self.host, self.mouse = host, host.page.mouse
        self.board, self.total, self.pieces = (host.locator(name) for name in (".ts-board", ".total", ".ts-piece"))
        expect(self.board).to_be_visible()

    def pixels(self, points):
        self.board.click(trial=True)  # scrolls to it, and waits until it lies still
        return self.host.locator(".ts-stage > svg").first.evaluate(PIXELS, points)

    def draw(self, points):
        """Drag through these millimetres of the face shown, and hold on."""
        first, *rest = self.pixels(points)
        self.mouse.move(*first)
        self.mouse.down()
        for pixel in rest:
            self.mouse.move(*pixel, steps=3)

    def press(self, name):
        self.host.get_by_role("button", name=name).click()

    def expect(self, points, pieces):
        expect(self.total).to_have_text(f"{points} points")
        expect(self.pieces).to_have_count(pieces)


def contrast(node):
    """Between the darkest and lightest pixels of a line of text, as WCAG defines it."""
    shares = np.asarray(Image.open(io.BytesIO(node.screenshot())).convert("RGB")) / 255
    light = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]
    return (light.max() + 0.05) / (light.min() + 0.05)


def test_the_widget(lab, open_page):
    page = open_page(lab(SET_UP, BYSTANDER, "one", "two", "one"))
    notebook = Notebook(page)
    notebook.run(0)
    notebook.run(1)
    expect(page.locator("#bystander")).to_be_attached()
    looks = page.evaluate(LOOKS)
    assert len(looks) == 5
    one, two = notebook.show(2), notebook.show(3)
    assert page.evaluate(LOOKS) == looks
    expect(page.locator(".toast")).to_have_count(0)
    expect(one.host.locator("[data-card=bones] .card-name b")).to_have_text(HOSTILE)

    tears_and_scores(notebook, one)
    two.expect(0, 1)
    tears_the_back(notebook, one)
    expect(two.board).to_have_attribute("data-side", "front")
    undoes_and_clears(notebook, one)
    refuses_a_scribble(notebook, one)
    assert notebook.python("two.tears") == "()"
    takes_tears_from_python(notebook, two)
    one.expect(STRIP_POINTS[0], 2)
    shows_one_widget_twice(notebook, one)
    reads_in_the_dark(notebook, one)
    tells_of_a_stopped_kernel(notebook, one)


def tears_and_scores(notebook, view):
    view.draw(strip(1))
    expect(view.total).to_have_text(f"{STRIP_POINTS[0]} points if you let go")
    assert notebook.python("one.tears") == "()"
    view.mouse.up()
    view.expect(STRIP_POINTS[0], 2)
    expect(view.host.locator(".verdict").first).to_contain_text("chest")
    view.host.locator(".verdict").first.click()
    expect(view.host.locator(".ts-picked")).to_have_attribute("data-verdict", "scores")
    assert notebook.python("one.result.total") == str(STRIP_POINTS[0])
    assert notebook.python("one.tears[0].points[[0, -1], 1].round().tolist()") == "[30.0, 30.0]"


def tears_the_back(notebook, view):
    view.press("Turn over")
    view.press("Light")
    expect(view.host.locator(".ts-far [data-icon=sword-1]")).to_be_visible()
    # The axe and the skeleton are on the front's left, so on the back's right.
    view.draw([[123, 100], [63, 100], [63, 130], [123, 130]])
    view.mouse.up()
    view.expect(STRIP_POINTS[0] + 2, 3)
    assert notebook.python("[tear.side for tear in one.tears]") == "['front', 'back']"
    notebook.page.keyboard.type("fl")
    expect(view.board).to_have_attribute("data-side", "front")
    expect(view.host.locator(".ts-lit")).to_have_count(0)


def undoes_and_clears(notebook, view):
    view.press("Clear")
    view.expect(0, 1)
    view.press("Undo")
    view.expect(STRIP_POINTS[0] + 2, 3)
    notebook.page.keyboard.type("xz")  # in JupyterLab, X cuts the cell
    view.expect(STRIP_POINTS[0], 2)
    assert notebook.page.evaluate("jupyterapp.shell.currentWidget.content.widgets.length") == 5


def refuses_a_scribble(notebook, view):
    pixels = view.pixels(scribble(400))
    view.draw([[-2, 60], [20, 60]])
    view.board.evaluate(MOVES, pixels)
    view.mouse.up()
    expect(view.host.get_by_role("status")).to_contain_text("Not torn: That is over the limit of 3,000 crossings")
    view.expect(STRIP_POINTS[0], 2)
    expect(view.host.locator(".ts-ink")).to_have_attribute("d", "")
    assert notebook.python("len(one.tears)") == "1"


def takes_tears_from_python(notebook, view):
    total = notebook.python("two.result.total", after=f"two.tears = {[strip(1), strip(2), strip(3)]}")
    assert total == str(sum(STRIP_POINTS))
    view.expect(sum(STRIP_POINTS), 4)


def shows_one_widget_twice(notebook, first):
    second = notebook.show(4)
    second.expect(STRIP_POINTS[0], 2)
    second.draw(strip(2))
    second.mouse.up()
    second.expect(sum(STRIP_POINTS[:2]), 3)
    notebook.command("notebook:clear-cell-output")
    first.board.scroll_into_view_if_needed()
    first.expect(sum(STRIP_POINTS[:2]), 3)
    first.press("Undo")
    first.expect(STRIP_POINTS[0], 2)


def reads_in_the_dark(notebook, view):
    notebook.command("apputils:change-theme", theme="JupyterLab Dark")
    eventually(lambda: notebook.page.locator("body").get_attribute("data-jp-theme-light") == "false")
    expect(notebook.page.locator("#jupyterlab-splash")).to_have_count(0)  # it covers the page, then fades
    for text in (".total", ".legend small", ".card-name b"):
        assert contrast(view.host.locator(text).first) >= 4.5, text


def tells_of_a_stopped_kernel(notebook, view):
    notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    view.draw(strip(3))
    view.mouse.up()
    expect(view.host.get_by_role("status")).to_contain_text("The kernel has stopped")
    view.expect(STRIP_POINTS[0], 2)
