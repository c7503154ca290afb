"""A small sheet for the editor's tests, and a designer's hands on its page."""

import json
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from PIL import Image, ImageDraw
from playwright.sync_api import Error, expect

import tearsim
from tearsim.web.application import site_app
from tearsim.web.editor.sheet_folder import SheetFolder
from tearsim.web.site import Site

STAR = {"category": "weapon", "notes": "ours", "art": [{"polygon": [[0, 0], [8, 0], [4, 8]], "fill": "#112233"}]}
SHEET = {
    "name": "Small",
    "notes": "two\nlines",
    "size": [100, 120],
    "kinds": {"star": STAR, "rock": {"category": "monster"}},
    "front": [
        {"kind": "star", "at": [20, 20], "size": 14},
        {"kind": "star", "id": "north", "at": [70, 30], "size": 14, "rotate": 10.125, "notes": "keep me"},
        {
            "kind": "rock",
            "polygon": [[30, 70], [50, 70], [50, 80], [30, 80]],
            "art": [{"polygon": [[30, 70], [40, 70], [40, 80], [30, 80]], "fill": "#aa0000", "notes": "left half"}],
        },
    ],
    "back": [{"kind": "coin", "at": [80, 20], "size": 8}],
}
DECK = {
    "cards": [
        {"id": "star", "type": "monster", "quests": [{"front": {"star": 1}, "points": 3}]},
        {"id": "rock", "type": "monster", "quests": [{"front": {"rock": 1}, "points": 5}]},
    ]
}


def write(path, data):
    path.write_text(json.dumps(data), "utf-8")
    return path


def icons(path):
    return {icon.id: icon for icon in tearsim.load_sheet(path).icons}


def photograph(path, sides=4):
    """A dark figure on grey paper, with a smaller one beside it."""
    image, path = Image.new("RGB", (300, 200), "#e8e4dc"), Path(path)
    ImageDraw.Draw(image).regular_polygon((100, 100, 70), sides, fill="#304080")
    ImageDraw.Draw(image).ellipse((140, 80, 205, 120), fill="#304080")
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path)
    return path


class Tunings:
    """Makes a browser's tunings short, though real. While `is_held`, their results don't reach its pages."""

    def __init__(self, page, *, is_held=True):
        self.is_held, self.orders = is_held, []
        page.context.route("**/api/tune", self._shorten)
        page.context.route("**/api/rate", self._shorten_rating)
        page.context.route("**/api/jobs/*", self._hold)

    def _shorten(self, route):
        """Without locks too, so that even a short search finds a better game."""
        self.orders.append(route.request.post_data_json)
        route.continue_(post_data=json.dumps(self.orders[-1] | {"effort": 0.02, "seed": 0, "lock": []}))

    def _shorten_rating(self, route):
        """To as few games as such a short tuning rates by."""
        route.continue_(post_data=json.dumps(route.request.post_data_json | {"effort": 0.1}))

    def _hold(self, route):
        if not self.is_held:
            return route.continue_()
        with suppress(Error):  # the page has gone
            route.request.frame.page.wait_for_timeout(200)
            route.fulfill(json={"state": "running", "fraction": 0.4, "remark": "moving treasure"})
        return None


class Command:
    """What `tearsim design` serves, with `deck` as its --deck. `restart` puts a new one at the same address."""

    def __init__(self, folder, workers, sheet, deck=DECK):
        self._site = Site(folder, reach="design", workers=workers)
        self.restart(sheet, deck)

    def restart(self, sheet, deck=DECK):
        cards = deck and tearsim.load_deck(deck)
        self._app = site_app(self._site, SheetFolder(sheet and str(sheet), deck_for=cards and (lambda _: cards)))

    async def __call__(self, scope, receive, send):
        await self._app(scope, receive, send)


class Hands:
    """Works a page with a board as a person would. Points are millimetres on the face shown."""

    def __init__(self, page):
        self.page = page

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def pixel(self, point):
        script = """([x, y]) => {
            const point = new DOMPoint(x, y).matrixTransform(document.querySelector(".ts-board svg").getScreenCTM());
            return [point.x, point.y];
        }"""
        return self.page.evaluate(script, list(point))

    def middle(self, locator):
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, point):
        self.page.mouse.click(*self.pixel(point))

    def drag(self, *points):
        self.drag_pixels(*map(self.pixel, points))

    def drag_pixels(self, start, *stops):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        for stop in stops:
            self.page.mouse.move(*stop, steps=2)
        self.page.mouse.up()

    def swipe(self, start, stop):
        """One finger, from pixel to pixel."""
        touch = self.page.context.new_cdp_session(self.page)
        half = [(a + b) / 2 for a, b in zip(start, stop, strict=True)]
        for phase, pixels in (("Start", [start]), ("Move", [half]), ("Move", [stop]), ("End", [])):
            points = [{"x": x, "y": y} for x, y in pixels]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{phase}", "touchPoints": points})

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)


class Designer(Hands):
    def __init__(self, page):
        super().__init__(page)
        self.checked()

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def icon(self, icon_id):
        return self.page.locator(f'.ts-near [data-icon="{icon_id}"]')

    def handle(self, name):
        """Found and measured in one step, since the handles are drawn afresh whenever the checks come in."""
        script = """(name) => {
            const box = document.querySelector(`[data-handle="${name}"]`)?.getBoundingClientRect();
            return box && [box.x + box.width / 2, box.y + box.height / 2];
        }"""
        return self.page.wait_for_function(script, arg=name).json_value()

    def choose(self, button, *files):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name=button, exact=True).last.click()
        chooser.value.set_files(files[0] if len(files) == 1 else files)

    def drop(self, *paths):
        """As from a file manager."""
        data = {"items": [], "files": [str(Path(path).resolve()) for path in paths], "dragOperationsMask": 1}
        session = self.page.context.new_cdp_session(self.page)
        for phase in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": phase, "x": 600, "y": 400, "data": data})

    def download(self, button):
        with self.page.expect_download() as download:
            self.button(button).click()
        return download.value

    def reload(self):
        self.page.reload()
        self.checked()

    def new_tab(self):
        """At the address that the terminal shows."""
        page = self.page.context.new_page()
        page.goto(urlsplit(self.page.url)._replace(query="").geturl())
        return Designer(page)

    def save_as(self, name):
        self.button("Save as…").click()
        self.page.get_by_label("File name").fill(name)
        self.press("Enter")
        expect(self.page.locator("#state")).to_have_text(f"{name} · saved")
        self.no_dialog()

    def no_dialog(self):
        """Keys are ignored until a dialog has gone."""
        self.page.wait_for_selector("dialog", state="detached")

    def answer(self, button):
        self.page.get_by_role("dialog").last.get_by_role("button", name=button, exact=True).click()
        self.no_dialog()

    def toggle_cards(self, *ids):
        self.button("Choose cards…").click()
        for card_id in ids:
            self.page.locator(f'dialog [data-card="{card_id}"]').click()
        self.answer("Done")

    def checked(self):
        """The checks' list, once it is about the draft as it stands."""
        self.page.wait_for_selector('#tools > .checks[aria-busy="false"]', state="attached")
        return self.page.locator("#tools > .checks")

    def save(self):
        self.button("Save").click()
        self.saved()

    def saved(self):
        self.page.wait_for_selector('#state:has-text("· saved")')
