"""The make-a-game page, on a small phone."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import tearsim
from support.catalogues import MADE_UP, english_in, write_made_up_language
from support.drawing import page_texts
from support.photos import drawing, saved

EXAMPLE = Path(__file__).parents[2] / "examples" / "drawing-page.jpg"


@pytest.fixture
def phone(open_page):
    def open_(url):
        page = open_page(url, phone=True)
        page.set_viewport_size({"width": 360, "height": 700})
        return page

    return open_


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def add(page, name, content):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "image/jpeg", "buffer": content})


def downloaded(page, name, path):
    with page.expect_download(timeout=60_000) as download:
        press(page, name)
    download.value.save_as(path)
    return path


def stop_tuning(page):
    expect(page.locator("progress[value]")).to_be_visible(timeout=60_000)
    page.locator("progress ~ button").click()
    expect(page.locator(".faces")).to_be_visible(timeout=60_000)


def test_a_photograph_becomes_a_game_to_print_share_and_play_and_no_reload_loses_anything(serve, phone, tmp_path):
    site = serve(reach="serve")
    page = phone(site.url + "make/")
    [text] = page_texts(downloaded(page, "Get the drawing page", tmp_path / "page.pdf").read_bytes())
    assert "Draw your own game" in text

    page.route("**/api/photograph", lambda _: None)  # the upload never gets through
    add(page, "IMG_1.jpg", EXAMPLE.read_bytes())
    expect(page.get_by_text("IMG_1.jpg")).to_be_visible()
    page.unroute_all(behavior="ignoreErrors")
    page.reload()
    cards = page.locator(".drawing")
    expect(cards).to_have_count(9, timeout=60_000)

    cards.nth(4).get_by_label("Name").fill("Bat")
    cards.nth(4).get_by_label("Plural").fill("batties")
    cards.nth(7).get_by_label("Points").select_option("4")
    page.get_by_label("Title").fill("<b>Boo</b>")
    page.get_by_label("Made by").fill("Class 3")
    page.get_by_text("Your own words").click()
    page.get_by_role("textbox", name="Weapon", exact=True).fill("tool")
    press(cards.nth(2), "Adjust")
    press(page.get_by_role("dialog"), "Crop")
    box = page.locator(".mend-picture").bounding_box()
    page.mouse.move(box["x"] + 0.1 * box["width"], box["y"] + 0.5 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.92 * box["width"], box["y"] + 0.02 * box["height"], steps=3)
    page.mouse.up()
    page.reload()
    expect(cards.nth(4).get_by_label("Name")).to_have_value("Bat")

    press(page, "Make the game")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    page.reload()
    stop_tuning(page)
    page.reload()
    sheet = tearsim.load_sheet(downloaded(page, "Save the game’s file", tmp_path / "game.json"))
    kinds = {kind.name: kind for kind in sheet.own_kinds}
    assert (sheet.name, sheet.author, kinds["bat"].plural) == ("<b>Boo</b>", "Class 3", "batties")
    assert (kinds["tool 2"].category, kinds["treasure 2"].value) == ("weapon", 4)
    assert kinds["boss"].silhouette.bounds[3] < 0.35  # cropped to a wide strip
    assert "Class 3" in " ".join(page_texts(downloaded(page, "Get the PDF", tmp_path / "game.pdf").read_bytes()))

    press(page, "Share")
    link = page.locator(".share a").inner_text()
    with page.expect_response("**/api/shares"):
        press(page, "Share")  # a second time gives the same link
    assert page.request.get(link).ok
    press(page, "Take down")
    press(page.get_by_role("dialog"), "Take down")
    expect(page.locator(".share")).to_have_count(0)
    assert page.request.get(link).status == 404

    page.get_by_label("Title").fill("Boo")
    expect(page.get_by_text("doesn’t have your latest changes")).to_be_visible()
    press(page, "Play")
    page.wait_for_url("**/play/**")


def test_a_picture_of_no_page_can_be_used_as_it_is_and_two_tabs_keep_each_others_work(serve, phone):
    page = phone(serve(reach="serve").url + "make/")
    add(page, "fish.jpg", saved(drawing(fill="teal")))
    expect(page.get_by_role("alert").first).to_contain_text("Take the photograph again", timeout=60_000)
    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_label("Title").fill("Fish")
    press(page, "Use it as an ordinary picture")
    expect(other.locator(".drawing")).to_have_count(1)
    expect(page.get_by_label("Title")).to_have_value("Fish")
    expect(page.get_by_text("will be used for: weapons, bosses, treasures and curses")).to_be_visible()

    add(page, "page.jpg", EXAMPLE.read_bytes())
    expect(page.locator(".drawing")).to_have_count(10)
    for number in (0, 1):
        page.get_by_placeholder("Name").nth(number).fill("fish")
    press(page, "Make the game")
    expect(page.get_by_text("Two drawings have the same name: fish")).to_be_visible(timeout=60_000)


def test_the_whole_page_is_translated_and_fits(serve, phone, tmp_path, monkeypatch):
    for name, value in write_made_up_language(tmp_path).items():
        monkeypatch.setenv(name, value)
    page = phone(serve(reach="serve").url + "make/")
    page.evaluate("code => localStorage.setItem('tearsim-language', code)", MADE_UP)
    page.reload()
    add(page, "1", EXAMPLE.read_bytes())
    add(page, "2", saved(drawing()))
    add(page, "3", saved(drawing())[:900])
    expect(page.locator(".boxed .problem")).to_have_count(2, timeout=60_000)
    page.locator(".step").last.locator(".primary").click()
    stop_tuning(page)
    for summary in page.locator("summary").all():
        summary.click()
    hints = page.locator("[placeholder]").evaluate_all("fields => fields.map(field => field.placeholder)")
    assert english_in(" ".join([page.locator("main").inner_text(), *hints])) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360
