"""A page with nothing but a board. Its files come straight from the disk, with no server."""

import io
import mimetypes
from urllib.parse import urlsplit

import numpy as np
from PIL import Image

from tearsim.table.views import result_view, sheet_view
from tearsim.web.assets import STATIC

PAGE = """<!doctype html><meta name="viewport" content="width=device-width">
<link rel="stylesheet" href="/draw/board.css">
<body style="margin: 0; background: #1f3a40"><div id="board" style="height: 100vh"></div>"""
SET_UP = """async (sheet) => {
  const [{ Board }, { TearTool }] = await Promise.all([import("/draw/board.js"), import("/draw/tearing.js")]);
  window.board = new Board(document.getElementById("board"));
  window.tears = [];
  board.setSheet(sheet);
  board.tool = new TearTool(board, { onTear: (tear) => tears.push(tear) });
}"""
PIXELS = """(points) => points.map(([x, y]) => {
  const pixel = new DOMPoint(x, y).matrixTransform(document.querySelector(".ts-stage > svg").getScreenCTM());
  return [pixel.x, pixel.y];
})"""
# Chromium's own input can't mix a pen with touches, so these are sent from within the page.
POINTER = """([type, pointerType, pointerId, [clientX, clientY]]) => {
  board.element.setPointerCapture = () => {};
  const buttons = type === "up" ? 0 : 1;
  const event = new PointerEvent(`pointer${type}`, { pointerType, pointerId, clientX, clientY, buttons });
  board.element.dispatchEvent(event);
}"""


class BoardPage:
    def __init__(self, page, sheet, static=STATIC):
        """`sheet` is a Sheet, or its view."""

        def serve(route):
            name = urlsplit(route.request.url).path[1:]
            if name:
                route.fulfill(path=static / name, content_type=mimetypes.guess_type(name)[0])
            else:
                route.fulfill(body=PAGE, content_type="text/html")

        self.page, self.view = page, sheet if isinstance(sheet, dict) else sheet_view(sheet)
        page.route("http://localhost/**", serve)
        self.load()

    def load(self):
        self.page.goto("http://localhost/")
        self.page.evaluate(SET_UP, self.view)

    def __call__(self, script, argument=None):
        return self.page.evaluate(script, argument)

    def show(self, result):
        self("(result) => board.setResult(result)", result_view(result))

    def pixels(self, *points):
        """Where millimetres of the face shown are on the page."""
        return np.array(self(PIXELS, np.array(points, dtype=float).tolist()))

    def drag(self, *points, lift=True):
        first, *rest = self.pixels(*points)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for pixel in rest:
            self.page.mouse.move(*pixel, steps=3)
        if lift:
            self.page.mouse.up()

    def pointer(self, event, kind, number, pixel):
        self(POINTER, [event, kind, number, list(pixel)])

    def image(self):
        return np.asarray(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"))
