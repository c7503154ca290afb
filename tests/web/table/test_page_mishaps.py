"""What goes wrong at a real table, in Chromium: lost connections, second clicks, stray taps and small screens."""

import pytest
from playwright.sync_api import expect

import tearsim
from support.table import Device, strip
from support.table_page import button, drag, expect_pieces, pixels, seated


@pytest.fixture
def two(served, open_page):
    """`two(**choices)` gives the pages of Ann, the host, and of Bob's phone, with round 1's cards turned up."""

    def deal(**choices):
        served.host.new_game("Ann", friends=True, **choices)
        pages = open_page(served.host_url), seated(open_page, served, "Bob")
        served.host.move("deal")
        return pages

    return deal


def click_twice(page, name, then):
    """A second, separate click on the same spot, just as `then` appears."""
    target = button(page, name)
    expect(target).to_be_enabled()
    box = target.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.click(*spot)
    then.wait_for()
    page.mouse.click(*spot)


def test_tears_drawn_offline_are_called_unsent_and_the_host_can_accept_them(served, two, quick_presence):
    host, phone = two(minutes=None)
    served.host.move("start")
    phone.wait_for_selector(".board.live")
    phone.context.set_offline(True)
    drag(phone, strip(1))
    drag(phone, strip(2))
    expect(phone.locator(".caption")).to_contain_text("2 tears are not sent yet")
    expect(host.locator(".roster li", has_text="Bob")).to_contain_text("offline")
    served.host.move("stop")
    served.seconds += 10
    button(host, "Keep the marked piece").click()
    button(host, "Go on without waiting").click()
    expect(host.locator("dialog")).to_contain_text("Offline: Bob. Any tears not sent yet will be lost.")
    button(host, "Cancel").click()

    phone.context.set_offline(False)
    for page in (host, phone):
        expect(page.locator(".requests")).to_contain_text("Bob drew 2 tears that arrived after time.")
    button(host, "Accept: Bob").click()
    expect(phone.locator(".pieces h2")).to_contain_text("Bob: 12 points")


def test_the_result_waits_for_an_offline_guests_last_tears_and_a_rematch_asks_first(served, two):
    host, phone = two()
    for event in ("stop", "next", "stop", "next", "start"):
        served.host.move(event)
    phone.wait_for_selector(".board.live")
    phone.context.set_offline(True)
    drag(phone, strip(1))
    served.seconds += 200
    expect(host.locator(".ending")).to_contain_text("The result is not final yet")
    for name in ("Play again", "Change the set-up"):
        button(host, name).click()
        expect(host.locator("dialog")).to_contain_text("Bob")
        button(host, "Cancel").click()
    phone.context.set_offline(False)
    button(host, "Accept: Bob").click()
    expect(host.locator(".ending")).to_contain_text("Bob wins!")


def test_with_the_server_down_the_clock_counts_on_and_no_time_or_stroke_is_lost(play, open_page):
    server = play()
    Device(server.url, server.key).new_game("Ann")
    page = open_page("about:blank")
    page.clock.install()
    page.goto(f"{server.url}#host={server.key}")
    button(page, "Start the clock").click()
    drag(page, strip(1))
    expect_pieces(page, 2)
    server.kill()
    server.wait()
    drag(page, strip(2))
    expect(page.locator(".clock.unsure")).to_be_visible()
    expect(button(page, "I’m done")).to_be_disabled()
    page.clock.fast_forward(200_000)
    expect(page.locator(".note h2")).to_have_text("No connection")
    expect(page.locator(".clock")).to_have_text("0:00")

    page.goto("about:blank")
    page.goto(play(port=server.port).url)
    expect_pieces(page, 3)
    expect(button(page, "I’m done")).to_be_enabled()
    expect(page.locator(".clock.running")).to_contain_text("1:")


def test_a_second_click_lands_on_no_new_button(served, open_page):
    served.host.new_game("Ann", friends=True)
    guests = {name: served.device() for name in ("Bob", "Cy")}
    for name, guest in guests.items():
        guest.move("join", name)
    served.host.move("join", "Al")
    served.host.move("join", "Di")
    page = open_page("about:blank")
    page.clock.install()
    page.goto(served.host_url)
    button(page, "Remove Al").wait_for()
    # With the page's time held, the second click is as quick on a slow machine as on a fast one.
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    click_twice(page, "Remove Al", page.get_by_text("4 players"))
    page.clock.run_for(1000)
    click_twice(page, "Remove Bob", page.locator("dialog"))
    page.clock.run_for(1000)
    button(page, "Remove").click()
    expect(page.locator(".chips bdi")).to_have_text(["Ann", "Cy", "Di"])

    served.host.move("leave", "Di")
    served.host.move("deal")
    button(page, "I’m ready").wait_for()
    page.clock.run_for(1000)
    click_twice(page, "I’m ready", button(page, "Start without waiting"))
    assert not served.host.table["started"]

    for last, then in (False, "Keep the marked piece"), (True, "Play again"):
        served.host.move("start")
        guests["Cy"].move("done", "Cy")
        served.host.tear("Ann", strip(2 if last else 1))
        page.reload()
        expect_pieces(page, 2)
        click_twice(page, "I’m done", button(page, then))
        expect(page.locator("dialog")).to_have_count(0)
        assert (served.host.table["phase"], served.host.seat("Ann")["chosen"]) == ("over" if last else "keeping", False)
        for event in () if last else ("next", "stop", "next"):
            served.host.move(event)


def test_looking_at_a_piece_leaves_the_main_button_and_keeping_it_names_the_whole_cost(served, open_page):
    ann, bob = served.with_friend(deck=served.goal_deck(), bonuses=True)
    ann.move("start")
    ann.tear("Ann", strip(1))
    ann.move("stop")
    bob.move("keep", "Bob")
    page = open_page(served.host_url)
    page.locator(".verdict", has_text="+8").click()
    expect(page.locator(".action")).to_have_text("On to round 2")
    button(page, "Keep this piece instead…").click()
    expect(page.locator("dialog")).to_contain_text("That gives up 11 points, 3 of them for the goal.")
    button(page, "Cancel").click()
    assert ann.totals["Ann"] == 11

    ann.finish_game()
    button(page, "Watch the replay").click()
    page.get_by_label("Place in the game").fill("1.5")
    expect(page.locator(".caption")).to_have_text("Round 1 · 8 points, and 3 for the goal")


def test_a_drag_before_the_clock_and_a_tear_that_stops_short_are_explained(served, open_page):
    served.host.new_game("Ann")
    page = open_page(served.host_url)
    drag(page, strip(1), live=False)
    expect(page.locator(".caption")).to_have_text("Not yet: press “Start the clock” first.")
    button(page, "Start the clock").click()
    drag(page, [[-2, 30], [60, 30], [115.8, 30]])
    expect(page.locator(".caption")).to_have_text("Still attached by 4 mm. Tear on to the edge.")
    drag(page, [[115.8, 30], [119, 30], [124, 30]])
    expect_pieces(page, 2)
    expect(page.locator(".caption")).to_be_empty()


def test_a_guest_in_practice_or_the_rules_is_called_and_a_wrong_key_costs_no_seat(served, open_page):
    served.host.new_game("Ann", friends=True)
    phone = seated(open_page, served, "Bob")
    phone.goto(f"{served.url}#host={'0' * 32}")
    expect(phone.locator(".toast")).to_contain_text("host key is wrong")
    expect(phone.locator(".chips .mine")).to_contain_text("Bob")
    phone.goto(f"{served.url}#/practice")
    phone.wait_for_selector(".board.live")
    served.host.move("deal")
    expect(phone.locator(".round-banner")).to_contain_text("Round 1 has begun")
    served.host.move("start")
    button(phone, "I’m done").wait_for()

    served.host.move("stop")
    phone.wait_for_selector(".pieces")
    button(phone, "Rules").tap()
    served.host.move("next")
    phone.locator("dialog .round-banner", has_text="Round 2 has begun").tap()
    button(phone, "I’m ready").tap()


PASTE_AS_THE_TABLE_CHANGES = """async (address) => {
    const { link } = await import(new URL("link.js", document.querySelector("script[src$='main.js']").src));
    location.assign(address);
    link.dispatchEvent(new Event("change"));
}"""


def test_a_link_pasted_just_as_the_table_changes_is_not_lost(served, open_page):
    served.host.new_game("Ann", friends=True)
    phone = seated(open_page, served, "Bob")
    with phone.expect_event("load"):
        phone.evaluate(PASTE_AS_THE_TABLE_CHANGES, served.host_url)
    expect(phone).to_have_url(f"{served.url}#/game")
    expect(button(phone, "Remove Ann")).to_be_visible()


def test_practice_keeps_unsent_tears_asks_before_clearing_and_shows_its_handicap(served, open_page):
    page = open_page(f"{served.url}#/practice", phone=True)
    page.wait_for_selector(".verdict, .pad .faint")
    page.context.set_offline(True)
    drag(page, strip(1))
    expect(page.locator(".caption")).to_contain_text("1 tear is not sent yet")
    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto(f"{served.url}#/practice")
    expect(page.locator(".clock")).to_have_text("8 points")
    button(page, "Clear").click()
    button(page, "Cancel").click()
    button(page, "Set-up").click()
    page.get_by_label("Handicap").select_option(label="Shaky hand (±0.8 mm)")
    expect(page.locator(".heading")).to_have_text("PracticeShaky hand8 points")


def test_other_tabs_leave_connections_for_a_stroke(served, open_page):
    served.site.timeouts.poll = 600
    served.host.new_game("Ann", minutes=None)
    served.host.move("ready", "Ann")
    page = open_page(served.host_url)
    pixels(page, [])
    as_six_tabs = """([token, revision]) => {
        const headers = { "x-tearsim-token": token };
        for (let tab = 0; tab < 6; tab++) fetch(`api/table?after=${revision}&tab=${tab}`, { headers });
    }"""
    page.evaluate(as_six_tabs, [served.host.token, served.host.ask("table")["revision"]])
    drag(page, strip(1))
    expect_pieces(page, 2)


SMALLEST_TEXT = """(root) => Math.min(...[...root.querySelectorAll("*")]
    .filter((node) => node.checkVisibility() && [...node.childNodes].some((child) => child.nodeType === 3))
    .map((node) => parseFloat(getComputedStyle(node).fontSize)))"""


def test_a_small_phone_shows_three_cards_whole_names_the_standings_and_the_kept_piece(served, open_page):
    long_name = "Wilhelmina Featherstonehaugh"
    served.host.new_game("Ann", friends=True, sheet="meadow", deck=None, bonuses=True)
    phone = seated(open_page, served, long_name)
    phone.set_viewport_size({"width": 320, "height": 568})
    served.host.move("deal")
    served.host.move("start")
    phone.wait_for_selector(".board.live")
    assert phone.locator(".cards").evaluate(SMALLEST_TEXT) >= 11
    expect(phone.locator(".cards .card")).to_have_count(3)
    for card in phone.locator(".cards .card").all():
        expect(card).to_be_in_viewport(ratio=0.99)
    board, caption = (phone.locator(name).bounding_box() for name in (".middle .board", ".caption"))
    assert caption["y"] >= board["y"] + board["height"]

    (left, _), (right, _) = (spot.values() for spot in pixels(phone, [[0, 0], [10, 0]]))
    drag(phone, [[-3, 60], [60, 60], [60, -3]])
    expect_pieces(phone, 2)
    served.host.move("stop")
    name = phone.locator(".score-sheet bdi", has_text=long_name)
    expect(phone.locator(".score-sheet")).to_be_in_viewport(ratio=0.99)
    assert name.evaluate("(node) => node.scrollWidth <= node.clientWidth")
    assert phone.evaluate("document.documentElement.scrollWidth") == 320

    token = phone.evaluate("JSON.parse(localStorage['tearsim.token'])")
    served.device(token).move("keep", long_name, point=[5, 5])
    served.host.move("next")
    served.host.move("start")
    expect(phone.locator(".heading")).to_contain_text("Round 2")
    (near, _), (far, _) = (spot.values() for spot in pixels(phone, [[0, 0], [10, 0]]))
    assert far - near > 2 * (right - left)


#: Safari 15 has neither of the first two, and its sound starts only inside a tap.
AS_SAFARI_15 = """
delete AbortSignal.timeout;
delete Array.prototype.toSorted;
const resume = AudioContext.prototype.resume;
AudioContext.prototype.resume = function () {
    window.isUnlocked ||= window.event?.type === "click";
    return resume.call(this);
};"""


def test_an_older_iphone_plays_with_sound_and_clear_of_the_back_gesture_or_is_told_why_not(served, open_page):
    served.host.new_game("Ann", "Bob", sheet="meadow", deck=None)
    phone = open_page(served.host_url, phone=True, script=AS_SAFARI_15, viewport={"width": 360, "height": 900})
    assert phone.get_by_label("Handicap").evaluate("(node) => parseFloat(getComputedStyle(node).fontSize)") >= 16
    button(phone, "Start the clock").tap()
    assert phone.evaluate("window.isUnlocked")
    left, right = (
        spot["x"] for spot in pixels(phone, [[0, 0], [tearsim.load_sheet("meadow").paper.shape.bounds[2], 0]])
    )
    assert min(left, 360 - right) > 36
    served.host.finish_game()
    phone.goto(f"{served.url}#/history")
    expect(phone.locator(".games .scores")).to_contain_text("Ann")

    older = open_page(served.url, phone=True, script="delete Array.prototype.findLast")
    expect(older.locator("body")).to_contain_text("This browser is too old")
