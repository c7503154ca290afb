"""The editor in a real browser."""

import json

import pypdf
import pytest
from playwright.sync_api import expect

import tearsim
from support.editor import SHEET, Designer, icons, write


def near(*numbers, by=0.4):
    return pytest.approx(numbers, abs=by)


def test_a_mouse_moves_turns_and_resizes_both_sorts_of_icon(edit, path):
    designer = edit()
    designer.drag((20, 19), (25, 44))
    designer.drag_pixels(designer.handle("turn"), designer.pixel((45, 45)))
    designer.drag((40, 75), (60, 95))
    middle, corner = designer.pixel((60, 95)), designer.handle("resize")
    designer.drag_pixels(corner, [m + 1.5 * (c - m) for m, c in zip(middle, corner, strict=True)])
    designer.drag_pixels(designer.handle("turn"), designer.pixel((90, 95)))
    designer.button("Back").click()
    designer.drag_pixels(designer.middle(designer.button("Add chest")), designer.pixel((30, 100)))
    designer.save()

    saved = icons(path)
    assert (*saved["star-1"].at, saved["star-1"].rotate) == near(25, 45, 90, by=1)
    assert saved["rock-1"].silhouette.bounds == near(52.5, 80, 67.5, 110)
    assert saved["rock-1"].painted[0][0].bounds == near(52.5, 80, 67.5, 95)  # its left half is now on top
    assert saved["chest-1"].at == near(30, 100)
    assert saved["north"] == tearsim.load_sheet(SHEET).front[1]


def test_the_keyboard_alone_edits_undoes_and_saves(edit, path):
    designer = edit()
    designer.press("n", "ArrowRight", "ArrowRight", "Shift+ArrowDown", "r", "+", "+", "d")
    designer.press("Escape", "Shift+N", "Delete", "f", "n", "Delete", "Control+z", "Control+z", "Control+Shift+Z")
    designer.button("Add sword").focus()
    designer.press("Enter", "Control+s")
    designer.saved()

    saved = icons(path)
    assert set(saved) == {"star-1", "north", "star-2", "sword-1", "coin-1"}
    assert (saved["star-1"].at, saved["star-1"].rotate, saved["star-1"].size) == ((22, 25), 15, 16)
    assert (saved["star-2"].rotate, saved["star-2"].size) == (15, 16)
    assert not tearsim.check(tearsim.load_sheet(path)).errors  # the copy and the sword found free paper


def test_a_box_picks_several_and_none_can_be_lost_off_the_page(edit, path):
    designer = edit()
    designer.drag((5, 5), (95, 45))
    designer.drag((20, 19), (20, -6))
    designer.save()
    assert [icons(path)[name].at for name in ("star-1", "north")] == [(20, 0), (70, 10)]
    expect(designer.page.locator(".toast")).to_contain_text("Saved small.json")


def test_a_finger_edits_on_a_phone(edit, path):
    designer = edit(phone=True)
    assert designer.page.evaluate("document.documentElement.scrollWidth") == 390
    designer.swipe(designer.pixel((40, 75)), designer.pixel((50, 95)))
    designer.swipe(designer.handle("turn"), designer.pixel((80, 95)))
    designer.button("Larger").tap()
    designer.button("Add star").tap()
    designer.save()
    assert icons(path)["rock-1"].silhouette.bounds == near(44.75, 84.5, 55.25, 105.5, by=0.8)
    assert "star-2" in icons(path)


def test_checks_point_at_icons_and_an_invalid_draft_is_explained_and_kept(edit, path):
    twig = {"kind": "rock", "id": "twig", "polygon": [[20, 100], [60, 100], [60, 101], [20, 101]]}
    before = write(path, SHEET | {"front": [*SHEET["front"], twig]}).read_bytes()
    designer = edit()
    page = designer.page
    designer.drag((20, 19), (68, 29))
    expect(designer.checked()).to_contain_text("star-1 and north overlap")
    assert page.locator(".wrong").evaluate_all("marks => marks.map(mark => mark.dataset.marks)") == ["star-1", "north"]
    designer.button("Back").click()
    page.locator("button.finding.error").click()
    expect(page.locator(".named")).to_contain_text("2 icons")
    designer.button("Undo").click()
    expect(designer.checked()).not_to_contain_text("overlap")

    designer.click((40, 101.5))
    page.get_by_label("Size in millimetres").fill("4")
    designer.press("Control+s")
    expect(page.locator(".toast")).to_contain_text("Not saved")
    expect(designer.checked()).to_contain_text("twig has no core")
    expect(page.locator(".wrong")).to_have_attribute("data-marks", "twig")
    assert path.read_bytes() == before

    page.reload()
    expect(designer.checked()).to_contain_text("twig has no core")
    designer.button("Undo").click()
    designer.save()
    assert icons(path)["twig"].silhouette.bounds == (20, 100, 60, 101)


def test_an_outside_change_is_replaced_only_when_asked_even_after_a_reload(edit, path):
    designer = edit()
    designer.press("n", "Delete")
    theirs = write(path, SHEET | {"name": "Theirs"}).read_bytes()
    designer.checked()
    designer.reload()
    expect(designer.page.locator(".toast")).to_contain_text("changed on disk")
    designer.button("Save").click()
    designer.answer("Load it instead")
    expect(designer.page.locator("h1")).to_have_text("Theirs")
    assert path.read_bytes() == theirs

    designer.button("Undo").click()
    write(path, SHEET | {"name": "Theirs again"})
    designer.button("Save").click()
    designer.button("Replace it").click()
    designer.saved()
    assert (tearsim.load_sheet(path).name, "star-1" in icons(path)) == ("Small", False)


def test_a_built_in_sheet_is_saved_as_a_copy_under_a_free_name(edit, path):
    designer, before = edit("meadow"), path.read_bytes()
    designer.press("Control+s")
    name = designer.page.get_by_label("File name")
    name.fill("small")
    designer.press("Enter")
    designer.button("New name…").click()
    expect(designer.page.get_by_role("alert").filter(has_text="small.json already exists")).to_be_visible()
    name.fill("mine")
    name.press("Enter")
    designer.saved()
    assert path.read_bytes() == before
    assert tearsim.load_sheet("mine.json") == tearsim.load_sheet("meadow")


def test_work_goes_on_without_the_server_and_moves_to_a_newer_tab(edit, path):
    designer = edit()
    designer.page.route("**/api/*", lambda route: route.abort())
    designer.press("n", "Delete")
    expect(designer.checked()).to_contain_text("can't be reached")
    newer = designer.new_tab()
    expect(designer.page.get_by_role("dialog")).to_contain_text("newer tab")
    newer.save()
    assert "star-1" not in icons(path)


def test_a_test_tear_and_par_score_the_draft_with_the_chosen_cards(edit):
    designer = edit()
    page = designer.page
    designer.tab("Test")
    designer.drag((-3, 42), (42, 42), (42, -3))
    total = page.get_by_role("tabpanel", name="Test").get_by_role("status")
    expect(total).to_have_text("4 points")  # a star, and the coin behind it
    designer.toggle_cards("star", "rock")
    expect(total).to_have_text("0 points")
    designer.toggle_cards("star")
    designer.button("Show par").click()
    expect(total).to_contain_text("Par: ")
    assert 5 <= int(total.inner_text().split()[1]) <= 12  # at best both stars, the coin and the rock
    expect(page.locator('.ts-piece[data-verdict="scores"]').first).to_be_attached()
    designer.tab("Edit")
    expect(page.locator(".ts-piece")).to_have_count(1)
    expect(page.locator("#state")).to_have_text("small.json · saved")


def test_a_layout_that_cannot_fit_offers_one_that_does(edit, path):
    designer = edit()
    designer.tab("Generate")
    designer.page.get_by_text("Counts and sizes").click()
    designer.page.get_by_label("Count of star").fill("60")
    designer.button("Generate").click()
    designer.page.locator(".remedy", has_text="The same icons on").click()
    expect(designer.icon("star-60")).to_be_attached()
    designer.save()
    sheet = tearsim.load_sheet(path)
    assert (sheet.name, sheet.notes, sheet.size > (100, 120)) == ("Small", "two\nlines", True)
    assert set(sheet.own_kinds) == set(tearsim.load_sheet(SHEET).own_kinds)


def test_a_new_page_size_keeps_the_back_behind_the_front_and_names_stay_text(edit, path):
    designer = edit()
    page, name = designer.page, "<img src=x onerror=alert(1)>"
    designer.button("Small").click()
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_role("dialog").get_by_label("Page").select_option("a5")
    designer.answer("Apply")
    expect(page.locator("h1")).to_have_text(name)
    designer.save()
    assert json.loads(path.read_text())["size"] == [148, 210]
    assert icons(path)["coin-1"].at == (128, 20)


def test_printing_takes_its_options_and_explains_a_refusal(edit):
    designer = edit()
    page = designer.page
    designer.button("Print…").click()
    page.get_by_label("Margin").fill("51")
    designer.button("Make the PDF").click()
    expect(page.get_by_role("dialog")).to_contain_text("margin must be")
    page.get_by_label("Margin").fill("5")
    page.get_by_role("combobox", name="Paper").select_option("letter")
    page.get_by_label("Copies").fill("2")
    page.get_by_label("one side only").check()
    with page.expect_download() as download:
        designer.button("Make the PDF").click()
    assert download.value.suggested_filename == "small.pdf"
    assert [round(leaf.mediabox.width) for leaf in pypdf.PdfReader(download.value.path()).pages] == [612] * 4
    expect(page.get_by_role("dialog")).to_contain_text("back in the tray")


def test_large_cards_are_printed_in_the_chosen_language(edit):
    designer = edit()
    designer.button("Print…").click()
    designer.page.get_by_label("Copies").fill("0")
    designer.page.get_by_label("Large cards").check()
    designer.page.get_by_role("combobox", name="Language").select_option("es")
    texts = [leaf.extract_text().lower() for leaf in pypdf.PdfReader(designer.download("Make the PDF").path()).pages]
    assert len(texts) == 4  # a front and a back for each card
    assert all("monstruo" in text and "monster" not in text for text in texts)


def test_the_paper_follows_the_browsers_locale_and_a_print_shop_gets_its_bleed(browser, command, run_app, path):
    url = run_app(command(path))
    for locale, paper in {"en-US": "letter", "en-GB": "a4"}.items():
        with browser.new_context(locale=locale) as context:
            page = context.new_page()
            page.goto(url)
            designer = Designer(page)
            designer.button("Print…").click()
            expect(page.get_by_role("combobox", name="Paper")).to_have_value(paper)
            if paper == "a4":
                page.get_by_label("bleed").fill("3")
                front = pypdf.PdfReader(designer.download("Make the PDF").path()).pages[0]
                widths = [box.width * 25.4 / 72 for box in (front.trimbox, front.bleedbox)]
                assert widths == pytest.approx([100, 106], abs=0.1)
