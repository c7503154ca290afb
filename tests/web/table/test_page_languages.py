"""The players' screens in other languages, in Chromium."""

from dataclasses import replace

import httpx
import pytest
from playwright.sync_api import expect

import tearsim
from support.catalogues import MADE_UP, english_in, made_up, write_made_up_language
from support.table_page import button, choose_language, cut_off, drag, expect_pieces

NARROW = {"width": 360, "height": 640}
FIRST_GUIDE = [[-5, 56], [42, 52], [53, 14], [52, -5]]
CORNER = [[-3, 60], [60, 60], [60, -3]]
#: What is shown or read aloud, without what `translate="no"` or a language of its own exempts.
WORDS = """() => [...document.body.querySelectorAll("*")]
    .filter((node) => !node.closest("[translate=no], button[lang], noscript, b.code, kbd"))
    .flatMap((node) => [
        ...[...node.childNodes].filter((child) => child.nodeType === 3).map((child) => child.data),
        ...["aria-label", "title", "placeholder", "alt"].map((name) => node.getAttribute(name) ?? ""),
    ]).join(" ")"""
#: Dates are the browser's, in German.
MONTHS = "Jan Feb März Apr Mai Juni Juli Aug Sept Okt Nov Dez"


class Walker:
    def __init__(self, page):
        self.page = page

    def press(self, label, **values):
        button(self.page, made_up(label).format(**values)).first.click(timeout=120_000)

    def check(self, selector):
        self.page.wait_for_selector(selector, timeout=120_000)
        assert english_in(self.page.evaluate(WORDS), but=[MONTHS]) == []
        assert cut_off(self.page) == []

    def look_into(self, label, selector):
        self.press(label)
        self.check(selector)
        self.page.keyboard.press("Escape")


@pytest.fixture
def url(site, tmp_path, monkeypatch):
    for name, value in write_made_up_language(tmp_path).items():
        monkeypatch.setenv(name, value)
    return site().url


def test_in_a_longer_language_no_english_is_left_and_nothing_is_cut_off(url, open_page):
    host, guest = (Walker(open_page(url, phone=True, viewport=NARROW, locale=MADE_UP)) for _ in range(2))
    page = host.page
    expect(page.locator("html")).to_have_attribute("lang", MADE_UP)
    page.locator("summary").click()
    page.get_by_label(made_up("Bonus cards")).check()
    host.check(".setup .card")
    host.look_into("Rules", "dialog .legend")
    host.look_into("Language", "dialog .faint")
    host.look_into("Enter a code", "dialog input")

    guest.press("Learn by tearing")
    drag(guest.page, FIRST_GUIDE)
    guest.check(".turn-next")
    guest.press("Turn over")
    guest.check(".guide.added")
    guest.page.goto(f"{url}#/practice")
    guest.page.wait_for_selector(".clock.total")
    drag(guest.page, CORNER)
    guest.check(".verdict")
    guest.look_into("Set-up", "dialog .card")
    guest.page.goto(f"{url}r/ZZZZZZ/")
    guest.check(".join")

    host.press("Open a room")
    host.check(".invite .code")
    guest.page.goto(page.url)
    guest.check(".lobby .ts-piece")
    guest.page.locator("[data-key=name]").fill("Ñ")
    guest.press("Join")
    guest.check(".chips .mine")
    host.press("Deal the cards")
    for number in (1, 2, 3):
        guest.check(".note .field" if number == 1 else ".note")
        for each in (guest, host):
            each.press("I’m ready")
        if number == 1:
            drag(page, CORNER)
            expect_pieces(page, 2)
            host.check(".board.live")
            host.look_into("The party", "dialog .invite")
        for each in (guest, host):
            each.press("I’m done")
            if number > 1 or each is guest:
                each.check("dialog")
                each.press("End it")
        host.check(".verdict")
        if number == 1:
            host.look_into("Ask the coach", ".coach .ts-piece")
        if number < 3:
            guest.press("Keep the marked piece")
            host.press("On to round {round}", round=number + 1)
    host.check(".ending")
    host.look_into("Save a picture", "dialog img")
    host.press("Show par")
    host.check(".par .foot [aria-pressed]")  # a tab for each round
    page.keyboard.press("Escape")
    guest.page.goto(page.url.replace("#/game", "#/screen"))
    guest.check(".big-screen .card")
    host.press("Watch the replay")
    host.check(".score-sheet")
    host.press("History")
    host.check(".games li")

    # The switch changes one device's language, and loses neither entries nor the lesson's step.
    page.goto(f"{url}#/home")
    page.locator("[data-key=code]").fill("AB")
    page.locator("summary").click()
    page.locator(".setup input").first.fill("Ann")
    choose_language(page, "English")
    expect(page.get_by_label("Room code")).to_have_value("AB")
    expect(page.get_by_role("textbox", name="Player 1")).to_have_value("Ann")
    page.reload()
    expect(page.locator("html")).to_have_attribute("lang", "en")
    guest.check(".big-screen .card")
    guest.page.goto(f"{url}#/learn")
    drag(guest.page, FIRST_GUIDE)
    guest.page.wait_for_selector(".turn-next")
    choose_language(guest.page, "English")
    expect(guest.page.locator(".note h2")).to_have_text("Now look at the back")
    expect_pieces(guest.page, 2)


def test_so_are_a_shared_game_and_real_paper(url, open_page, tmp_path):
    headers = {"x-tearsim-token": "a" * 16}
    sheet = tearsim.load_sheet("meadow")
    tearsim.save_sheet(replace(sheet, name="Ñ", author="Ñ"), path := tmp_path / "shared.json")
    share = httpx.post(f"{url}api/shares", content=path.read_bytes(), headers=headers).json()
    host = Walker(open_page(share["url"], phone=True, viewport=NARROW, locale=MADE_UP))
    host.check(".preview .ts-piece")
    host.look_into("Print", "dialog .primary")
    host.press("Real paper")
    host.page.get_by_label(made_up("Your name")).fill("Ñ")
    host.page.keyboard.press("Enter")
    host.check(".chips li")
    for label in ("Deal the cards", "Start the clock", "End the round", "End it now"):
        host.press(label)
    host.check("input[type=number]")
