"""The table in real Chromium."""

import json
import re
import shlex
import shutil
import time

import numpy as np
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

import tearsim
from support.table import DECK, SHEET, STRIP_POINTS, eventually, strip
from support.table_page import (
    button,
    downloaded,
    drag,
    expect_pieces,
    pixels,
    press_enter,
    totals_replayed,
    totals_shown,
    touch,
)

NASTY = "<img src=x onerror=window.hacked=1>"


def test_a_solo_game_by_mouse_and_keyboard_replays_to_the_totals_shown(serve, open_page):
    page = open_page(serve(lan=False).url)
    button(page, "Nobody").click()
    button(page, "Play").click()
    for number, points in enumerate(STRIP_POINTS, 1):
        press_enter(page, "Start the clock")
        if number == 2:
            page.keyboard.press("f")
            expect(page.locator(".board")).to_have_attribute("data-side", "back")
        drag(page, strip(number))
        expect_pieces(page, 2)
        expect(button(page, "I’m done")).to_be_enabled()
        button(page, "I’m done").press("Enter")
        expect(page.locator(".verdict > b").first).to_have_text(f"+{points}")
        if number < 3:
            press_enter(page, f"On to round {number + 1}")
    assert totals_shown(page) == totals_replayed(page) == {"Player 1": 18}


def test_two_players_one_on_touch_and_reloaded_in_mid_round(served, open_page):
    host = open_page(served.host_url)
    button(host, "Play with friends").click()
    expect(host.get_by_alt_text("QR code")).to_be_visible()
    assert served.key not in host.url
    phone = open_page(served.url, phone=True)
    phone.get_by_label("Your name").fill(NASTY)
    button(phone, "Join").tap()
    expect(host.locator(".chips")).to_contain_text(NASTY)
    button(host, "Deal the cards").click()

    for page in (host, phone):
        button(page, "I’m ready").click()
    drag(host, strip(1))
    touch(phone, strip(1))
    expect_pieces(phone, 2)
    phone.reload()
    expect_pieces(phone, 2)
    touch(phone, [[50, 100], [40, 100], [30, 100]], [[70, 100], [80, 100], [90, 100]])
    phone.keyboard.press("0")
    touch(phone, strip(2))
    expect_pieces(phone, 3)
    for page in (host, phone):
        button(page, "I’m done").click()

    phone.locator(".verdict", has_text="+4").tap()
    button(phone, "Keep this piece instead…").tap()
    button(phone, "Keep it").tap()
    button(host, "On to round 2").click()
    for page in (host, phone):
        button(page, "I’m ready").click()
    drag(host, strip(2))
    expect_pieces(host, 2)
    served.seconds += 200
    button(phone, "Keep nothing").wait_for()  # its one piece scores
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    served.host.move("next")
    served.host.move("stop")

    assert totals_shown(host) == totals_shown(phone) == totals_replayed(phone) == {"Host": 12, NASTY: 12}
    expect(host.locator(".ending")).to_contain_text(f"Host and {NASTY} share the win!")
    assert [page.evaluate("[window.hacked, document.querySelector('main img')]") for page in (host, phone)] == [
        [None] * 2
    ] * 2


def test_an_exported_and_edited_deck_plays_with_its_new_values(cli, served, open_page, tmp_path):
    cli("list", "--export", "box")
    path = tmp_path / "box" / "deck.json"
    deck = json.loads(path.read_text("utf-8"))
    next(card for card in deck["cards"] if card["id"] == "tough-cyclops")["quests"][0]["points"] = 41
    path.write_text(json.dumps(deck))
    page = open_page(served.url)
    page.get_by_text("Change the set-up").click()
    page.locator("[data-upload=deck]").set_input_files(path)
    expect(page.locator(".shown-card .coin")).to_have_text("41")
    button(page, "Nobody").click()
    button(page, "Start this game").click()
    button(page, "Start the clock").click()
    drag(page, strip(1))
    button(page, "I’m done").click()
    expect(page.locator(".verdict").first).to_contain_text("41 + chest 2 = 43")


def test_a_dropped_connection_loses_no_stroke(served, open_page):
    served.host.new_game("Ann")
    page = open_page(served.host_url)
    button(page, "Start the clock").click()
    page.wait_for_selector(".board.live")
    page.context.set_offline(True)
    drag(page, strip(1))
    drag(page, strip(2))
    expect(page.locator("#connection")).to_have_text("Reconnecting…")
    page.context.set_offline(False)
    expect_pieces(page, 3)
    eventually(lambda: served.host.seat("Ann")["tears"] == 2)


def test_practice_gives_a_live_verdict_and_a_file_that_scores_the_same(cli, served, open_page, tmp_path):
    page = open_page(f"{served.url}#/practice")
    drag(page, [[60, 95], [60, 130]])
    expect(page.locator(".caption")).to_contain_text("Start at an edge")
    drag(page, strip(1), lift=False)
    expect(page.locator(".caption")).to_have_text("Giant: 6 + chest 2 = 8.")
    expect_pieces(page, 1)
    page.mouse.up()
    expect_pieces(page, 2)
    drag(page, [[80, -8], [80, 26], [80, 29]])
    expect(page.locator(".verdicts")).to_contain_text("Spoiled: a cyclops is torn.")
    expect(page.locator(".ts-spoiled[data-marks=cyclops-1]").first).to_be_visible()
    page.keyboard.press("z")
    expect(page.locator(".clock")).to_have_text("8 points")
    drag(page, strip(2))
    expect(page.locator(".clock")).to_have_text("12 points")
    page.reload()
    expect(page.locator(".clock")).to_have_text("12 points")

    text = downloaded(page, "Download the tears").read_text("utf-8")
    (tmp_path / "tears.json").write_text(text)
    tearsim.save_sheet(tearsim.load_sheet(SHEET), tmp_path / "strips.json")
    tearsim.save_deck(tearsim.load_deck(DECK), tmp_path / "deck.json")
    arguments = shlex.split(json.loads(text)["notes"].removeprefix("Score with: tearsim "))
    assert json.loads(cli(*arguments, "--json").stdout)["total"] == 12

    button(page, "Show par").click()
    expect(page.locator(".pair figcaption")).to_have_text(
        ["You: 12 points", re.compile(r"Par: \d+ points")], timeout=90_000
    )


def test_practice_keeps_the_tears_of_each_tab_and_each_sheet(served, open_page):
    page = open_page(f"{served.url}#/practice")
    other = page.context.new_page()
    other.goto(page.url)
    for tab in (page, other):
        tab.wait_for_selector(".clock.total")
    page.context.set_offline(True)
    drag(page, strip(1))
    drag(other, strip(2))
    page.context.set_offline(False)
    for tab in (page, other):
        expect(tab.locator(".clock")).to_have_text("12 points")
    assert len(tearsim.load_tears(downloaded(page, "Download the tears"))) == 2
    other.close()
    button(page, "Set-up").click()
    for name, total in (("Den", "0 points"), ("strips.json", "12 points")):
        page.locator("dialog select").first.select_option(label=name)
        expect(page.locator(".clock")).to_have_text(total)


def test_a_finger_lifted_late_leaves_no_meter_and_a_scrap_is_not_kept_unasked(served, open_page):
    served.host.new_game("Ann")
    page = open_page(served.host_url)
    button(page, "Start the clock").click()
    drag(page, [[-2, 30], [35, 30], [35, -2]])
    expect_pieces(page, 2)
    drag(page, [[122, 130], [110, 130]], lift=False)
    served.seconds += 200
    page.wait_for_selector(".verdict")
    page.mouse.up()
    expect(page.locator(".meter")).to_be_hidden()
    page.locator(".verdict", has_text="needs").click()
    button(page, "Keep this piece instead…").click()
    expect(page.locator("dialog")).to_contain_text("a piece with 1 icon, not the one with 14.")
    button(page, "Keep it").click()
    expect(page.locator(".verdict", has_text="Kept")).not_to_contain_text("14 icons")


def test_verdicts_count_icons_of_a_kind_and_end_with_the_rest_of_the_sheet(served, open_page):
    page = open_page(f"{served.url}#/practice")
    drag(page, [[-2, 15], [60, 15], [122, 15]])
    expect(page.locator(".verdict").first).to_contain_text("2 swords and a cyclops are torn.")
    expect(page.locator(".verdict").last).to_contain_text("The rest of the sheet")


def test_a_phone_shows_what_the_back_is_worth_and_which_icon_is_what(served, open_page):
    page = open_page(f"{served.url}#/practice", phone=True)
    page.locator(".card.boss").tap()
    expect(page.locator("dialog .legend b")).to_have_text(["+2", "−2"])
    button(page, "Close").tap()
    button(page, "Rules").tap()
    expect(page.locator("dialog.rules .legend")).to_be_visible()
    expect(page.locator(".categories dt")).to_have_text(["Weapons", "Monsters", "Bosses", "Treasures", "Curses"])
    expect(page.locator(".categories dd")).to_have_text(
        ["axebowswordtome", "birdskeletonslime", "cyclops", "chest", "curse"]
    )


def test_a_tear_from_beside_a_loose_piece_lands_where_it_was_drawn(served, open_page):
    page = open_page(f"{served.url}#/practice")
    drag(page, strip(1))
    expect_pieces(page, 2)
    drag(page, [[35, 26], [35, 60], [-3, 60]])
    expect_pieces(page, 3)
    tear = tearsim.load_tears(downloaded(page, "Download the tears"))[1]
    assert tear.points[-2].tolist() == pytest.approx([35, 60], abs=0.3)


def test_a_sheets_own_art_pictures_and_cards_show_also_from_its_journal(serve, open_page, tmp_path):
    picture = Image.new("RGBA", (80, 80))
    ImageDraw.Draw(picture).ellipse((5, 5, 75, 75), fill="#b03060")
    picture.save(tmp_path / "cyclops.png")
    art = [{"polygon": [[5, 0], [10, 4], [5, 10], [0, 4]], "fill": "#123456"}]
    boss, *others = DECK["cards"]
    quests = [boss["quests"][0] | {"back": {"chest": 1}, "max_area": 4000}]
    deck = {"cards": [boss | {"quests": quests, "text": NASTY}, *others]}
    own = SHEET | {"kinds": {"sword": {"category": "weapon", "art": art}}, "deck": deck}
    sheet = tearsim.load_sheet(own, kinds=[tearsim.load_kind("cyclops", "boss", tmp_path / "cyclops.png")])
    first = serve(folder="first", sheets={"own": sheet})
    first.host.new_game("Ann", sheet="own", deck=None)
    (tmp_path / "games").mkdir()
    shutil.copy(first.journal, tmp_path / "games")

    page = open_page(serve().host_url)
    card = page.locator(".card.boss")
    expect(card.locator("[fill='#123456']")).to_have_count(2)
    expect(page.locator(".board .ts-near [fill='#123456']")).to_have_count(6)
    expect(card.locator("image")).to_have_count(1)
    expect(page.locator(".board image").first).to_have_attribute("href", re.compile("^(data|blob):"))
    expect(card).to_contain_text(re.compile(r"chest.*4,?000 mm²|4,?000 mm².*chest"))
    expect(card.locator(".card-text")).to_have_text(NASTY)


def test_a_tap_straight_after_a_quick_tear_counts(served, open_page):
    served.host.new_game("Ann", minutes=None)
    page = open_page(served.host_url, phone=True)
    button(page, "Start tearing").tap()
    first, last = pixels(page, [[-2, 60], [90, 60]])
    expect(button(page, "I’m done")).to_be_enabled()
    done = button(page, "I’m done").bounding_box()
    screen = page.context.new_cdp_session(page)

    def send(kind, *points, after):
        event = {"type": kind, "touchPoints": list(points), "timestamp": start + after}
        screen.send("Input.dispatchTouchEvent", event)

    # The events carry their times, so that the tear is quick however busy the machine is.
    start = time.time()
    for n, x in enumerate(np.linspace(first["x"], last["x"], 8)):
        send("touchMove" if n else "touchStart", first | {"x": x}, after=n * 0.008)
    send("touchEnd", after=0.06)
    send("touchStart", {"x": done["x"] + done["width"] / 2, "y": done["y"] + done["height"] / 2}, after=0.2)
    send("touchEnd", after=0.25)
    expect(page.locator(".pieces h2")).to_contain_text("0 points")


def test_two_players_take_turns_on_one_device(served, open_page):
    served.host.new_game("Ann", "Bob", minutes=None)
    page = open_page(served.host_url, phone=True)
    for name, number in (("Ann", 1), ("Bob", 3)):
        expect(page.locator(".note h2")).to_have_text(f"{name}’s turn")
        expect_pieces(page, 1)
        button(page, "Start tearing").click()
        touch(page, strip(number))
        button(page, "I’m done").click()
    expect(page.locator(".pieces h2")).to_contain_text("Ann: 8 points")
    button(page, "Keep the marked piece").click()
    expect(page.locator(".pieces h2")).to_contain_text("Bob: 0 points")
    button(page, "On to round 2").click()
    expect(page.locator(".note h2")).to_have_text("Ann’s turn")
