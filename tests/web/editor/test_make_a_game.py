"""From pictures to a game: cut-outs, the drawing page, a folder, rating, playing and sharing."""

import json
import shutil
from pathlib import Path

import pypdf
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

import tearsim
from support.drawing_pages import filled_page
from support.editor import DECK, SHEET, Designer, Tunings, icons, photograph, write

FISH = Path(__file__).parents[2] / "support" / "turned-fish.heic"


def on_picture(designer, x, y):
    """The pixel at these shares of the picture under the brush, once its cut has come."""
    box = designer.page.locator('.mend[aria-busy="false"] .mend-picture > image').bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def shape_of(path, kind):
    """Its width over its height."""
    left, top, right, bottom = {kind.name: kind for kind in tearsim.load_sheet(path).own_kinds}[kind].silhouette.bounds
    return (right - left) / (bottom - top)


def test_a_cut_out_is_mended_with_the_brush_and_again_after_a_reload(edit, path):
    Path("broken.png").write_bytes(photograph("whole.png").read_bytes()[:200])
    designer = edit()
    page = designer.page
    designer.drop(photograph("treasure/Gem=3.jpg").parent, "broken.png")
    expect(page.get_by_role("group", name="Gem=3.jpg").locator(".cutout image")).to_be_attached()
    expect(page.get_by_role("group", name="broken.png").locator(".problem")).to_contain_text("broken.png")
    designer.button("Leave out broken.png").click()
    designer.button("Adjust the cut-out of Gem=3.jpg").click()
    designer.button("Remove").click()
    page.get_by_label("Brush size").fill("80")
    for x in (0.57, 0.66):  # the smaller figure goes
        designer.drag_pixels(on_picture(designer, x, 0.3), on_picture(designer, x, 0.7))
    on_picture(designer, 0, 0)
    designer.press("Escape")
    designer.answer("Done")
    designer.save()
    assert shape_of(path, "gem") == pytest.approx(1, abs=0.12)

    designer.reload()
    designer.button("Your own icons…").click()
    designer.button("Adjust the cut-out of gem").click()
    designer.drag_pixels(on_picture(designer, 0.45, 0.5), on_picture(designer, 0.8, 0.5))  # only the original has that
    on_picture(designer, 0, 0)
    designer.press("Escape")
    designer.answer("Done")
    designer.save()
    assert (shape_of(path, "gem"), json.loads(path.read_text())["kinds"]["gem"]["value"]) == (
        pytest.approx(2, abs=0.2),
        3,
    )


def test_a_finger_crops_a_kind_whose_picture_is_gone(edit, path):
    designer = edit(phone=True)
    designer.button("Your own icons…").tap()
    designer.button("Adjust the cut-out of star").tap()
    designer.button("Crop").tap()
    designer.swipe(on_picture(designer, 0.99, 0.99), on_picture(designer, 0.99, 0.5))
    expect(designer.button("Start again")).to_be_enabled()
    on_picture(designer, 0, 0)
    assert designer.page.evaluate("document.documentElement.scrollWidth") == 390
    # Chromium may take a tap just after a quick swipe as the end of a fling.
    designer.page.get_by_role("dialog").last.get_by_role("button", name="Done").click()
    expect(designer.page.get_by_role("dialog")).to_have_count(1)
    designer.answer("Done")
    designer.save()
    assert shape_of(path, "star") == pytest.approx(2, abs=0.25)  # the triangle's upper half


def test_each_drawing_of_a_picture_is_a_kind_a_doubtful_one_says_so_and_any_name_will_do(edit, path):
    doodles = Image.new("RGB", (600, 200), "white")
    for n in range(3):
        ImageDraw.Draw(doodles).regular_polygon((100 + 200 * n, 100, 55), 3 + n, fill="#304080")
    doodles.save("doodle.gif")
    Image.merge("RGB", [Image.effect_noise((12, 12), 90) for _ in "rgb"]).resize((240, 240)).save("blur.avif")
    designer = edit()
    page = designer.page
    designer.drop("doodle.gif", "blur.avif", photograph("e=mc2.png"), photograph("gem=0.png"), FISH)
    expect(page.locator(".import .cutout image")).to_have_count(7)
    expect(page.get_by_role("group", name="blur.avif")).to_contain_text("Crop it")
    designer.button("Done").click()
    expect(page.get_by_label("Category").first).to_be_focused()
    for box in page.get_by_label("Category").all()[:7]:
        box.select_option("monster")
    page.get_by_role("group", name="blur.avif").get_by_label("Name").fill("")
    designer.answer("Done")
    designer.save()
    added = {kind.name for kind in tearsim.load_sheet(path).own_kinds} - set(SHEET["kinds"])
    assert added == {"doodle 1", "doodle 2", "doodle 3", "monster", "e=mc2", "gem=0", "turned-fish"}


def test_a_drawing_page_is_printed_filled_dropped_and_becomes_a_printed_game(edit):
    designer = edit(None, deck=None)
    page, tunings = designer.page, Tunings(designer.page)
    designer.button("Print a drawing page…").click()
    assert len(pypdf.PdfReader(designer.download("Make the PDF").path()).pages) == 1
    paper, drawn = filled_page(1, which=(0, 3, 4, 6))
    paper.rotate(180).save("scan.pdf", resolution=150)
    designer.no_dialog()
    designer.drop("scan.pdf")
    expect(page.locator(".import .cutout image")).to_have_count(len(drawn))
    assert [box.input_value() for box in page.get_by_label("Category").all()] == [category for category, _ in drawn]
    page.get_by_label("Name", exact=True).first.fill("Spoon")
    page.get_by_label("Its name").fill("Kitchen")
    page.get_by_label("Language").select_option("es")
    designer.answer("Make the game")
    expect(page.get_by_text("Moving treasure")).to_be_visible()
    designer = designer.new_tab()  # which takes the new game over, with its tuning
    page.close()
    designer.button("Cancel").click()
    tunings.is_held = False
    designer.button("Print the game…").click(timeout=120_000)
    pdf = designer.download("Make the PDF")
    assert (pdf.suggested_filename, tunings.orders[0]["only"]) == ("kitchen.pdf", None)  # its cards may be repriced
    printed = "".join(leaf.extract_text() for leaf in pypdf.PdfReader(pdf.path()).pages).lower()
    assert [word in printed for word in ("spoon", "monstruo", "monster", "boss")] == [True, True, False, False]


@pytest.mark.parametrize("button", ["Choose a folder…", "Choose pictures…"])
def test_a_folder_or_its_zip_gives_kinds_cards_words_and_a_background(edit, path, button):
    for sides, name in enumerate(["Weapons/oar.png", "monsters/old/eel.png"], 3):
        photograph(Path("deep-sea", name), sides)
    Image.new("RGB", (60, 80), "#c0e0ff").save("deep-sea/back.png")
    Path("deep-sea/notes.txt").write_text("to do")
    Path("deep-sea/words.txt").write_text("author = Ana\neel = pez, peces\nweapon = tool")
    Path("deep-sea/cards - Sheet1.csv").write_text("card,type,needs,points\nNet,monster,oar + 2 peces,4")
    designer = edit(None, deck=None)
    designer.choose(button, "deep-sea" if "folder" in button else shutil.make_archive("deep-sea", "zip", "deep-sea"))
    expect(designer.page.get_by_role("dialog")).to_contain_text("Passed over: notes.txt")
    designer.answer("Only add the icons")
    designer.save_as("sea.json")
    sheet = tearsim.load_sheet("sea.json")
    assert {kind.name: kind.category for kind in sheet.own_kinds} == {"oar": "weapon", "pez": "monster"}
    assert (sheet.name, sheet.author, sheet.names.category("weapon")) == ("Deep Sea", "Ana", "tool")
    assert (sheet.back_picture.pixels, dict(sheet.deck["net"].quests[0].front)) == ((60, 80), {"oar": 1, "pez": 2})


def test_a_renamed_kind_keeps_its_icons_and_its_place_on_the_cards(edit, path):
    designer = edit(write(path, SHEET | {"deck": DECK}), deck=None)
    name = designer.page.get_by_role("group", name="star").get_by_label("Name")
    designer.button("Your own icons…").click()
    name.fill("rock")
    designer.button("Done").click()
    expect(designer.page.get_by_role("dialog")).to_contain_text("both named rock")
    name.fill("Comet")
    designer.answer("Done")
    designer.save()
    sheet = tearsim.load_sheet(path)
    assert [(icon.id, icon.kind.name, icon.kind.notes) for icon in sheet.front[:2]] == [
        ("comet-1", "comet", "ours"),
        ("north", "comet", "ours"),
    ]
    assert sheet.deck["star"].quests[0].front == (("comet", 1),)


def test_built_in_cards_follow_a_kind_that_is_renamed(edit, path):
    sheet = {"size": [50, 50], "kinds": {"sword": SHEET["kinds"]["star"]}}
    designer = edit(write(path, sheet | {"front": [{"kind": "sword", "at": [20, 20], "size": 14}]}), deck=None)
    designer.button("Your own icons…").click()
    designer.page.get_by_role("group", name="sword").get_by_label("Name").fill("laser")
    designer.answer("Done")
    designer.save()
    cards = tearsim.load_sheet(path).deck
    asked = {name for card in cards.cards for quest in card.quests for name, _ in quest.front}
    assert ("laser" in asked, "sword" in asked, list(cards)) == (True, False, list(tearsim.load_deck()))


def test_a_dropped_game_opens_and_leaves_the_work_that_was_there(edit, path, tmp_path):
    designer = edit()
    designer.press("n", "Delete")
    designer.checked()
    with designer.page.expect_navigation():
        designer.drop(write(tmp_path / "theirs.json", SHEET | {"name": "Theirs", "deck": DECK}))
    expect(designer.page.locator("h1")).to_have_text("Theirs")
    expect(designer.page.locator(".notice")).to_contain_text("unsaved work on small.json")
    designer.button("Save").click()
    designer.answer("Save")
    designer.saved()
    assert tearsim.load_sheet("theirs.json") == tearsim.load_sheet(tmp_path / "theirs.json")


def test_play_this_leads_to_the_table_and_back_or_says_why_not(edit, lopsided, path):
    designer = edit(deck=None)
    page = designer.page
    designer.button("Add dragon").click()
    designer.button("Play this").click()
    designer.button("Play").click()
    designer.button("Start the clock").click()
    expect(page.locator('.ts-near [data-icon="dragon-1"]').first).to_be_attached()
    page.goto(page.url.split("play/")[0] + "editor/")
    expect(page.locator("#state")).to_have_text("small.json · unsaved changes")

    empty = edit(write(path.with_name("few.json"), SHEET))
    empty.button("Play this").click()
    expect(empty.page.locator(".toast")).to_contain_text("boss")


def test_on_a_site_a_game_is_opened_from_the_device_downloaded_and_shared(serve, open_page, lopsided):
    designer = Designer(open_page(f"{serve(reach='serve').url}editor/"))
    page = designer.page
    designer.button("Open…").click()
    with page.expect_navigation():
        designer.choose("A file on this device…", lopsided)
    designer.button("Add dragon").click()
    designer.button("Save").click()
    with page.expect_download() as download:
        designer.answer("Save")
    download.value.save_as("kept.json")
    assert ("dragon-1" in icons("kept.json"), "dragon-1" in icons(lopsided)) == (True, False)
    designer.checked()
    designer.reload()
    expect(page.locator("#state")).to_have_text("small.json · saved")

    page.set_viewport_size({"width": 320, "height": 640})  # the header has one more button here
    assert designer.button("Save").bounding_box()["y"] == designer.button("Undo").bounding_box()["y"]
    designer.button("Share…").click()
    designer.button("Make a link").click()
    link = page.locator(".share a").inner_text()
    assert page.request.get(link).ok
    designer.button("Take it down").click()
    expect(page.get_by_role("dialog")).to_contain_text("taken down")
    assert page.request.get(link).status == 404


def test_it_works_under_a_sub_path(command, run_app, open_page, path):
    app, strays = command(path), []

    async def proxy(scope, receive, send):
        if scope["type"] == "http":
            strays.extend([] if scope["path"].startswith("/club/") else [scope["path"]])
            scope = scope | {"path": scope["path"].removeprefix("/club")}
        await app(scope, receive, send)

    designer = Designer(open_page(f"{run_app(proxy)}club/editor/"))
    designer.button("Add star").click()
    designer.save()
    designer.reload()
    with designer.page.expect_navigation():
        designer.button("To the table").click()
    assert (strays, "/club/play/" in designer.page.url, "star-2" in icons(path)) == ([], True, True)
