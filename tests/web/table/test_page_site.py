"""A site in Chromium: the front page, rooms, shared games, the big screen and real paper."""

import json
import re

import pypdfium2
import pytest
from playwright.sync_api import expect

from support.table import DECK, SHEET, strip
from support.table_page import button, cut_off, drag, expect_pieces, link, seated

PROJECTOR = {"width": 1280, "height": 720}
TRANSFERRED = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"


def test_a_cold_site_plays_a_bot_on_a_small_load_and_its_terminal_stays_clean(site, open_page):
    server = site()
    phone = open_page(server.url, phone=True)
    phone.wait_for_selector(".preview .ts-piece")
    first_load = phone.evaluate(TRANSFERRED)
    button(phone, "Play").tap()
    phone.wait_for_selector(".middle .ts-piece")
    assert 50_000 < first_load + phone.evaluate(TRANSFERRED) < 200_000
    room = phone.url

    phone.locator(".logo").tap()
    link(phone, "Back to the game").tap()
    for number in (1, 2, 3):
        button(phone, "Start the clock").tap()
        button(phone, "I’m done").tap()
        button(phone, "End it").tap()
        if number < 3:
            button(phone, f"On to round {number + 1}").tap(timeout=120_000)
    expect(phone.locator(".ending")).to_contain_text("Novice wins!", timeout=120_000)
    phone.evaluate("performance.clearResourceTimings()")
    before = phone.evaluate(TRANSFERRED)
    button(phone, "Play again").tap()
    button(phone, "Start the clock").wait_for()
    assert phone.evaluate(TRANSFERRED) - before < 20_000

    phone.locator(".logo").tap()
    button(phone, "History").tap()
    expect(phone.locator(".games li")).to_have_count(1)
    phone.locator(".games button").tap()
    button(phone, "Remove").tap()
    expect(phone.locator(".history h2")).to_have_text("0 games")
    phone.locator(".logo").tap()
    button(phone, "Play").tap()
    button(phone, "Start a new game").tap()
    expect(phone).to_have_url(room)
    server.terminate()
    assert server.communicate()[1] == ""


def test_a_room_is_joined_by_its_code_locked_and_given_a_new_code(serve, open_page):
    url = serve(reach="serve").url
    host, guest = open_page(url), open_page(url, phone=True)
    button(host, "Open a room").click()
    code = host.locator(".invite .code").inner_text()
    guest.get_by_label("Room code").fill("ZZZZZZ")
    button(guest, "Join").tap()
    expect(guest.locator(".join .problem")).not_to_be_empty()
    guest.get_by_label("Room code").fill(f" {code.lower()} ")
    button(guest, "Join").tap()
    guest.get_by_label("Your name").fill("Bob")
    button(guest, "Join").tap()
    expect(host.locator(".chips bdi")).to_have_text(["Host", "Bob"])

    host.get_by_label("Lock the room").check()
    expect(guest.locator(".invite h2")).to_have_text("The room is locked.")
    stranger = open_page(f"{url}r/{code}/", phone=True)
    expect(stranger.locator(".hero")).to_contain_text("locked")
    button(host, "Change the code").click()
    host.locator("dialog .primary").click()
    expect(guest.locator(".invite .code")).not_to_have_text(code)
    expect(guest).to_have_url(f"{url}r/{guest.locator('.invite .code').inner_text()}/#/game")
    guest.reload()
    expect(guest.locator(".chips .mine")).to_contain_text("Bob")
    stranger.reload()
    expect(stranger.locator("h1")).to_have_text("You can’t join here")

    host.get_by_label("Lock the room").uncheck()
    button(host, "Remove Bob").click()
    button(host, "Remove").click()
    expect(guest.locator(".notice")).to_have_text("The host has removed you from the table.")
    expect(guest.locator(".chips")).to_have_count(0)
    guest.get_by_label("Your name").fill("Bob")
    button(guest, "Ask for a seat").tap()
    button(host, "No: Bob").click()
    expect(guest.locator(".notice")).to_have_text("The host did not give you a seat.")
    guest.get_by_label("Your name").fill("Bob")
    button(guest, "Ask for a seat").tap()
    button(host, "Seat: Bob").click()
    expect(guest.locator(".chips .mine")).to_contain_text("Bob")

    button(host, "Deal the cards").click()
    stranger.goto(guest.url)
    button(stranger, "Take a seat…").tap()
    stranger.get_by_label("Your name").fill("Eve")
    button(stranger, "Ask for a seat").tap()
    button(host, "No: Eve").click()
    expect(stranger.locator(".notice")).to_have_text("The host did not give you a seat.")


def test_a_shared_game_is_played_printed_and_taken_down(serve, open_page):
    served = serve(reach="serve")
    maker = served.device()
    words = {"monster": {"name": "<i>pest", "plural": "<i>pests"}}
    game = SHEET | {"deck": DECK, "author": "<b>Ada", "rules": "<u>No sighing.", "words": words}
    share = maker.ask("shares", content=json.dumps(game))
    page = open_page(share["url"], phone=True)
    expect(page.locator(".hero")).to_contain_text("StripsBy <b>Ada")
    expect(button(page, "Take it down")).to_have_count(0)
    button(page, "Print").tap()
    with page.expect_download(timeout=120_000) as download:
        button(page, "A4").tap()
    assert pypdfium2.PdfDocument(download.value.path())[0].get_size() == pytest.approx((595, 842), abs=1)
    button(page, "Nobody").tap()
    button(page, "Play").tap()
    button(page, "Start the clock").tap()
    expect(page.locator(".card.monster .card-name i")).to_have_text("<i>pest")
    drag(page, strip(1))
    expect_pieces(page, 2)
    button(page, "Rules").tap()
    for text in ("<u>No sighing.", "By <b>Ada", "<i>pests"):
        expect(page.locator("dialog")).to_contain_text(text)

    own = open_page(served.url, script=f"if (location.host) localStorage['tearsim.token'] = '\"{maker.token}\"'")
    link(own, "Strips").click()
    button(own, "Take it down").click()
    own.locator("dialog .primary").click()
    expect(own.locator(".toast")).to_have_text("The game has been taken down.")
    page.goto(served.url)
    expect(page.locator("[data-key=Sheet]")).to_have_value("strips.json")


def test_a_class_of_24_reads_the_big_screen_and_each_phone_shows_its_own_verdicts_first(served, open_page):
    served.host.new_game(friends=True, bonuses=True)
    pupils = {f"Pupil {n}": served.device() for n in range(1, 24)}
    for name, pupil in pupils.items():
        pupil.move("join", name)
    phone = seated(open_page, served, "Zoe")
    lobby = open_page(served.host_url, viewport=PROJECTOR)
    with lobby.context.expect_page() as opened:
        link(lobby, "Big screen").click()
    screen = opened.value
    lobby.close()
    expect(screen.locator(".chips li")).to_have_count(24)
    expect(screen.get_by_alt_text("QR code")).to_be_in_viewport(ratio=1)
    button(screen, "Deal the cards").click()
    button(screen, "Start the clock").click()
    expect(screen.locator(".clock.running")).to_have_text(re.compile("2:00|1:"))
    for node in screen.locator(".card, .standings li").all():
        expect(node).to_be_in_viewport(ratio=0.99)
    size = screen.locator(".standings bdi").first.evaluate("(node) => parseFloat(getComputedStyle(node).fontSize)")
    assert size >= PROJECTOR["height"] / 30
    pupils["Pupil 7"].tear("Pupil 7", strip(1))
    drag(phone, [[-2, 30], [35, 30], [35, -2]])
    expect_pieces(phone, 2)
    button(screen, "End the round").click()
    button(screen, "End it now").click()

    leader = screen.locator(".standings li", has_text="Pupil 7")
    expect(leader).to_have_text("1Pupil 7+88")
    assert leader.bounding_box()["y"] < screen.locator(".standings li").first.bounding_box()["y"]
    expect(phone.locator(".place")).to_have_text("Place 2 of 24, with 0 in all.")
    expect(phone.locator(".verdict").first).to_be_in_viewport(ratio=0.99)
    assert cut_off(screen) == cut_off(phone) == []


def test_the_big_screen_runs_a_game_on_real_paper(serve, open_page):
    served = serve(reach="serve")
    screen = open_page(served.url, viewport=PROJECTOR)
    button(screen, "Real paper").click()
    for name in ("Ann", "Bob"):
        screen.get_by_label("Your name").fill(name)
        screen.keyboard.press("Enter")
        expect(screen.locator(".chips")).to_contain_text(name)
    phone = open_page(screen.url.removesuffix("#/screen"), phone=True)
    phone.get_by_label("Your name").fill("Cy")
    button(phone, "Join").tap()
    expect(screen.locator(".chips li")).to_have_count(3)
    button(screen, "Deal the cards").click()
    for number in (1, 2, 3):
        button(screen, "Start the clock").click()
        expect(phone.locator(".clock.running")).to_be_visible()
        served.seconds += 200
        screen.get_by_label(f"Ann, round {number}").fill("1")
        phone.get_by_label(f"Cy, round {number}").fill("5")
        phone.keyboard.press("Enter")
        expect(screen.get_by_label(f"Cy, round {number}")).to_have_value("5")
        screen.keyboard.type("0\n")
        if number == 3:
            expect(screen.locator("h1")).to_have_text("The result is not final yet")
        screen.keyboard.type("7")
        if number < 3:
            button(screen, f"On to round {number + 1}").click()
    screen.keyboard.press("Enter")
    expect(phone.locator("h1")).to_have_text("Ann wins!")
    expect(phone.get_by_role("spinbutton")).to_have_count(3)
    screen.get_by_label("Ann, round 1").fill("0")
    screen.keyboard.press("Enter")
    expect(screen.locator("h1")).to_have_text("Bob wins!")
    expect(screen.locator(".standings b")).to_have_text(["20", "21", "15"])


def test_refusals_at_a_limit_are_told_and_lose_nothing(serve, open_page):
    page = open_page(serve(reach="serve").url)
    full = {"error": {"code": "too-many", "message": "This site is full."}}
    page.route("**/rooms", lambda route: route.fulfill(status=429, json=full), times=1)
    button(page, "Nobody").click()
    button(page, "Play").click()
    expect(page.locator(".toast")).to_have_text("This site is full.")

    page.route("**/upload/sheet?*", lambda route: route.fulfill(status=413, body="<h1>Request Entity Too Large</h1>"))
    page.get_by_text("Change the set-up").click()
    page.locator("[data-upload=sheet]").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": b"{}"})
    expect(page.locator("dialog")).to_contain_text("Try a smaller file.")
    button(page, "Close").click()

    button(page, "Play").click()
    button(page, "Start the clock").click()
    page.wait_for_selector(".board.live")
    slower = {"error": {"code": "too-many", "message": "Too many requests.", "retry_after": 0.1}}
    page.route("**/api/move", lambda route: route.fulfill(status=429, json=slower), times=1)
    drag(page, [[-3, 60], [60, 60], [60, -3]])
    expect(page.locator(".toast")).to_have_text("Too many requests.")
    expect_pieces(page, 2)


def test_the_paper_after_each_stroke_is_the_paper_after_a_reload(served, open_page):
    served.host.new_game("Ann", from_edge=False)
    served.host.move("start")
    page = open_page(served.host_url)
    for points in (strip(1), [[60, 90], [61.3, 95.7]], [[-2, 30], [35, 30], [35, -2]]):
        with page.expect_response("**/api/move"):
            drag(page, points)
    outlines = "nodes => nodes.map((node) => node.getAttribute('d')).sort()"
    count = len(served.host.ask("paper", name="Ann", round=1)["pieces"])
    expect_pieces(page, count)
    drawn = page.locator(".middle .ts-piece path[d]").evaluate_all(outlines)
    page.reload()
    expect_pieces(page, count)
    assert drawn == page.locator(".middle .ts-piece path[d]").evaluate_all(outlines) != []
