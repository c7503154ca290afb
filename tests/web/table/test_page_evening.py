"""An evening in Chromium: the lesson, a rival, the coach, the party, the history, codes and ghosts."""

import re

from PIL import Image
from playwright.sync_api import expect

from support.table import strip
from support.table_page import button, drag, expect_pieces, seated, totals_shown


def save_picture(page, name):
    button(page, name).click()
    expect(page.locator("dialog.picture img")).to_have_js_property("naturalWidth", 1080)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert Image.open(download.value.path()).format == "PNG"
    button(page, "Close").click()


def test_the_lesson_guides_a_tear_then_the_back_and_leads_to_a_game_against_a_bot(serve, open_page):
    served = serve(lan=False)
    first, second = served.host.ask("lesson")["guides"]
    page = open_page(served.url)
    expect(button(page, "Novice")).to_have_attribute("aria-pressed", "true")
    button(page, "Learn by tearing").click()
    drag(page, [[-5, 38], [50, 38], [52, -5]])
    expect(page.locator(".caption")).to_contain_text("cyclops is torn")
    button(page, "Try again").click()
    expect_pieces(page, 1)
    drag(page, [[115, 107], [60, 107]])  # a stray tear through the second quest
    expect(page.locator(".ts-slit")).to_be_attached()
    drag(page, first)
    expect(page.locator(".note h2")).to_have_text("Now look at the back")
    button(page, "Turn over").click()
    expect(page.locator(".guide.added")).to_be_attached()
    expect(page.locator(".ts-slit")).to_have_count(0)
    drag(page, [[-5, 79], [40, 79], [57, 106], [62, 145]])
    expect(page.locator(".caption")).to_contain_text("no curse")
    button(page, "Try again").click()
    expect_pieces(page, 2)
    drag(page, [[110 - x, y] for x, y in second])
    expect(page.locator(".caption")).to_contain_text("6 + chest 2 = 8. That makes 14 points.")

    button(page, "Play a game").click()
    button(page, "Start the clock").click()
    drag(page, strip(1))
    button(page, "I’m done").click()
    expect(page.locator(".score-sheet bdi", has_text="Novice")).to_be_visible(timeout=120_000)
    expect(page.locator("dialog")).to_have_count(0)
    button(page, "Ask the coach").click()
    expect(page.locator(".coach .summary")).to_contain_text("You scored 8. The best", timeout=90_000)
    expect(page.locator(".coach .guide.added")).to_have_attribute("d", re.compile("^M"))
    page.get_by_role("button", name="The best").click()
    expect(page.locator(".coach .ts-piece[data-verdict=scores]").nth(1)).to_be_attached()
    page.set_viewport_size({"width": 740, "height": 340})
    for part in (".board", ".advice", ".segments", ".tools"):
        expect(page.locator(f".coach {part}")).to_be_in_viewport(ratio=0.99)


def test_the_coach_says_when_it_is_beaten(served, open_page):
    """The rows are 0.6 mm apart, and the coach keeps further from the icons than that."""
    rows = [
        {"kind": kind, "at": [x, y], "size": 12}
        for y in (15, 27.6)
        for kind, x in (("sword", 14), ("sword", 26), ("cyclops", 38))
    ]
    rows = [{"kind": icon["kind"], "polygon": _square(*icon["at"])} for icon in rows]
    sheet = {"size": [52, 44], "front": rows}
    quests = [{"front": {"sword": 2, "cyclops": 1}, "points": 6}]
    deck = {"cards": [{"id": str(n), "type": "monster" if n else "boss", "quests": quests} for n in range(4)]}
    labels = {
        key: served.host.ask(f"upload/{key}", data, name="x.json")["label"]
        for key, data in (("sheet", sheet), ("deck", deck))
    }
    served.host.new_game("Ann", **labels)
    served.host.play_round("Ann", [[-1, 21.3], [53, 21.3]])
    page = open_page(served.host_url)
    button(page, "Ask the coach").click()
    expect(page.locator(".coach .summary")).to_contain_text("You beat the coach! You scored 12", timeout=90_000)


def _square(x, y):
    return [[x - 5.8, y - 6], [x + 5.8, y - 6], [x + 5.8, y + 6], [x - 5.8, y + 6]]


def test_a_party_plays_on_through_a_rematch_and_a_change_of_set_up(served, open_page):
    served.host.new_game("Ann", friends=True)
    host, phone = open_page(served.host_url), seated(open_page, served, "Bob")
    button(host, "Seat a bot: Regular").click()
    expect(phone.locator(".chips li")).to_have_count(3)
    button(host, "Remove Regular").click()
    button(host, "Deal the cards").click()
    button(phone, "I’m ready").wait_for()
    served.host.move("start")
    drag(phone, strip(1))
    expect_pieces(phone, 2)
    button(host, "Pause").click()
    expect(phone.locator(".note h2")).to_have_text("Paused")
    served.seconds += 500
    button(host, "Resume").click()
    expect(phone.locator(".clock.running")).to_have_text(re.compile("2:00|1:5"))
    served.host.finish_game()
    expect(phone.locator(".ending")).to_contain_text("Bob wins!")

    button(host, "Play again").click()
    button(phone, "I’m ready").wait_for()
    served.host.finish_game()
    expect(phone.locator(".tally tbody tr")).to_have_text(["Bob228", "Ann210"])
    button(host, "Change the set-up").click()
    host.locator("[data-key=Sheet]").select_option(label="Den")
    host.locator("[data-key=Deck]").select_option(label="The sheet’s usual cards")
    button(host, "By the book").click()
    expect(phone.locator(".hero")).to_contain_text(re.compile("Den.*By the book"))
    expect(phone.locator(".chips .mine")).to_contain_text("Bob")
    host.goto(f"{served.url}#/home")
    host.reload()
    host.locator("summary").click()
    expect(button(host, "By the book")).to_have_attribute("aria-pressed", "true")


def test_the_host_seats_a_latecomer_hands_a_seat_back_and_removes_who_has_left(served, open_page, quick_presence):
    served.with_friend()
    host, phone = open_page(served.host_url), open_page(served.url, phone=True)
    expect(host.locator(".roster li", has_text="Bob")).to_contain_text("offline")
    button(phone, "Take a seat…").click()
    phone.get_by_label("Your name").fill("bob")
    button(phone, "Ask for a seat").click()
    button(phone, "Ask for my seat back").click()
    button(host, "Hand it back: Bob").click()
    button(phone, "I’m ready").click()
    expect(host.locator(".roster li", has_text="Bob")).to_have_text("Bobready")

    served.device().move("join", "Cy")
    button(host, "Seat: Cy").click()
    button(host, "I’m ready").click()
    expect(phone.locator(".note")).to_contain_text("Waiting for Cy.")
    button(host, "The party").click()
    button(host, "Remove Cy").click()
    button(host, "Remove").click()
    phone.wait_for_selector(".board.live")


def test_the_history_replays_a_game_and_offers_its_ghost_its_code_and_its_record(serve, open_page):
    served = serve(lan=False)
    served.host.new_game("Ann")
    served.host.play_round("Ann", strip(1), strip(2))
    served.host.finish_game()
    page = open_page(served.host_url)
    button(page, "History").click()
    expect(page.get_by_role("table", name="Personal bests").locator("tbody td")).to_have_text(
        ["12", "12", "8", "0 / 1"]
    )
    page.locator(".games a").click()
    expect_pieces(page, 1)
    for place, pieces, words in (("2.5", 3, "Round 1 · 12 points"), ("1.5", 2, "Round 1 · Tear 2")):
        page.get_by_label("Place in the game").fill(place)
        expect_pieces(page, pieces)
        expect(page.locator(".caption")).to_have_text(words)
    button(page, "Play or pause").click()
    expect(page.locator(".caption")).to_have_text("Round 1 · 12 points")
    code = page.locator("b.code").inner_text()
    with page.expect_download() as record:
        button(page, "Download the record").click()

    button(page, "Play against this ghost").click()
    button(page, "Start the clock").wait_for()
    served.host.play_round("Player 1", strip(1))
    served.host.finish_game()
    assert totals_shown(page) == {"Ann’s ghost": 12, "Player 1": 8}

    friend = serve(lan=False, folder="elsewhere")
    page.goto(f"{friend.url}#/history")
    page.locator("[data-upload=record]").set_input_files(record.value.path())
    expect(page.locator("b.code")).to_have_text(code)
    page.goto(f"{friend.url}#/home")
    button(page, "Nobody").click()
    button(page, "Enter a code").click()
    page.get_by_label("Code", exact=True).fill("AAAA-AAAA")
    button(page, "Play it").click()
    expect(page.locator(".problem")).to_contain_text("fits no game")
    page.get_by_label("Code", exact=True).fill(code)
    button(page, "Play it").click()
    button(page, "Start the clock").wait_for()
    assert friend.host.table["cards"][0] == served.host.table["cards"][0]


def test_todays_sheet_is_one_click_and_a_better_game_is_called_a_personal_best(serve, open_page):
    served = serve(lan=False)
    served.host.new_game("Player 1")
    served.host.finish_game()
    served.host.ask("new-game", {})
    page = open_page(served.host_url)
    served.host.play_round("Player 1", strip(1))
    served.host.finish_game()
    page.goto(f"{served.url}#/game")
    expect(page.locator(".ending")).to_contain_text("A personal best for Player 1")
    save_picture(page, "Save a picture")
    page.goto(f"{served.url}#/home")
    button(page, "Nobody").click()
    button(page, "Today’s sheet").click()
    button(page, "Start the clock").wait_for()
    assert served.host.table["layout"].startswith("daily sheet of")


def test_practice_saves_a_picture_and_the_sound_stays_muted(served, open_page):
    page = open_page(f"{served.url}#/practice", phone=True)
    drag(page, strip(1))
    expect_pieces(page, 2)
    save_picture(page, "Save a picture")
    sound = page.locator(".tools button").last
    before = sound.get_attribute("aria-pressed")
    sound.click()
    page.reload()
    expect(sound).to_have_attribute("aria-pressed", {"true": "false", "false": "true"}[before])
