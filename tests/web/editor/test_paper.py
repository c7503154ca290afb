"""Placing icons exactly, and the paper under them: its outline, backgrounds and scans."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import tearsim
from support.editor import SHEET, icons, write


def test_a_position_can_be_typed_and_a_back_icon_snaps_behind_a_front_one(edit, path):
    write(path, SHEET | {"back": [{"kind": "coin", "at": at, "size": 8} for at in ([50, 100], [34, 40])]})
    designer = edit()
    designer.press("n")
    designer.page.get_by_label("From the left").fill("23.45")
    designer.page.get_by_label("From the top").fill("17")
    designer.button("Back").click()
    designer.drag((50, 100), (76, 17.6))
    designer.click((34, 40))
    designer.button("Snap behind a front icon").click()
    designer.save()
    saved = icons(path)
    assert [saved[name].at for name in ("star-1", "coin-1", "coin-2")] == [(23.45, 17), (76.55, 17), (30, 30)]


def test_an_outline_is_drawn_and_reshaped_and_the_back_stays_behind_the_front(edit, path):
    designer = edit()
    designer.tab("Paper")
    designer.button("Draw an outline").click()
    for point in [(0, 0), (90, 110), (90, 0), (0, 110), (0, 0)]:
        designer.click(point)
    expect(designer.page.locator(".toast")).to_contain_text("can't cross itself")
    designer.press("Backspace", "Backspace", "Backspace")
    designer.reload()  # which keeps the first point
    for point in [(90, 0), (90, 110), (40, 100), (0, 110), (0, 0)]:
        designer.click(point)
    designer.drag((90, 50), (80, 50))  # a side gets a new point
    designer.click((40, 100))
    designer.press("Delete")
    designer.button("Done").click()
    designer.save()
    sheet = tearsim.load_sheet(path)
    assert sheet.outline == ((0, 0), (90, 0), (80, 50), (90, 110), (0, 110))
    assert sheet.silhouettes[-1].equals_exact(tearsim.load_sheet(SHEET).silhouettes[-1], 1e-6)


def test_a_freehand_outline_closes_where_it_began(edit, path):
    designer = edit()
    designer.tab("Paper")
    designer.button("Draw an outline").click()
    designer.drag((50, 2), (98, 10), (95, 110), (5, 115), (2, 10), (49, 2))
    designer.save()
    assert tearsim.load_sheet(path).outline == ((50, 2), (98, 10), (95, 110), (5, 115), (2, 10))


def test_backgrounds_are_shown_and_saved_and_outlast_a_new_layout(edit, path):
    Image.new("RGB", (300, 400), "#80c0ff").save("sky.png")
    designer = edit()
    designer.tab("Paper")
    designer.page.get_by_label("Scenery").select_option("sea")
    designer.choose("Picture for the back", "sky.png")
    expect(designer.page.locator('#board [id$="-back"] image')).to_be_attached()
    designer.tab("Generate")
    designer.button("Generate").click()
    expect(designer.icon("coin-2")).to_be_attached()
    designer.save()
    sheet = tearsim.load_sheet(path)
    assert (sheet.scenery, sheet.front_picture, sheet.back_picture.pixels) == ("sea", None, (300, 400))


def test_a_scan_lies_under_its_face_at_true_size(edit, path):
    Image.new("RGB", (600, 900), "#c0c0a0").save("scan.jpg", dpi=(254, 254))
    Path("notes.png").write_text("not a picture")
    designer = edit()
    page = designer.page
    designer.tab("Paper")
    designer.choose("Scan of the front…", "notes.png")
    expect(page.get_by_role("dialog")).to_contain_text("notes.png")
    designer.answer("Close")
    designer.choose("Scan of the front…", "scan.jpg")
    scan = page.get_by_role("group", name="Front scan")
    expect(scan.get_by_label("Width")).to_have_value("60")
    shown = page.locator('#board [id$="-front"] image')
    assert [shown.get_attribute(name) for name in ("x", "y", "width", "height")] == ["0", "0", "60", "90"]

    scan.get_by_label("Width").fill("120")
    scan.get_by_label("Width").press("Enter")
    designer.button("Make the paper this scan's size").click()
    designer.save()
    sheet = tearsim.load_sheet(path)
    assert (sheet.size, sheet.front_scan.box, sheet.back_scan) == ((120, 180), (0, 0, 120, 180), None)


def test_a_sideways_and_skewed_scan_is_turned_upright(edit, path):
    upright = Image.new("RGB", (500, 600), "white")
    upright.paste("red", (90, 90, 110, 110))  # under the star at 20, 20
    upright.rotate(3, fillcolor="white").rotate(90, expand=True).save("scan.png")
    designer = edit()
    designer.tab("Paper")
    designer.choose("Scan of the front…", "scan.png")
    scan = designer.page.get_by_role("group", name="Front scan")
    designer.button("Turn the scan left").click(click_count=3)
    expect(designer.page.locator('#board [id$="-front"] image')).to_have_attribute("height", "120")
    for degrees, width in [("10", "119.32"), ("3", "106.14")]:
        scan.get_by_label("Straighten").fill(degrees)
        designer.press("Enter")
        expect(scan.get_by_label("Width")).to_have_value(width)
    designer.save()
    saved = tearsim.load_sheet(path).front_scan
    red = np.argwhere(np.asarray(saved.image())[..., 1] < 128).mean(axis=0)[::-1]
    corner, far = np.reshape(saved.box, (2, 2))
    assert corner + red / saved.pixels * (far - corner) == pytest.approx((20, 20), abs=0.3)


@pytest.mark.parametrize("necks_break", [False, True])
def test_trial_tears_are_saved_with_the_command_that_scores_them_alike(edit, path, cli, necks_break):
    both = {"id": "both", "type": "monster", "quests": [{"front": {"star": 1, "rock": 1}, "points": 8}]}
    designer = edit(write(path, SHEET | {"deck": {"cards": [both]}, "back": []}), deck=None)
    page = designer.page
    total = page.get_by_role("tabpanel", name="Test").get_by_role("status")
    designer.tab("Test")
    if necks_break:
        page.get_by_label("Necks under").check()
    # The piece is the star's corner, and by a strip 1 mm wide the rock.
    designer.drag((-3, 42), (34, 42), (34, 64), (24, 64), (24, 86), (56, 86), (56, 64), (35, 64), (35, -3))
    expect(total).to_have_text("0 points" if necks_break else "8 points")
    designer.download("Save tears").save_as(tears := path.with_name("small-tears.json"))
    command = page.locator(".command").inner_text().split()
    assert ("--neck" in command, tears.read_text("utf-8").count(" ".join(command))) == (
        necks_break,
        1,
    )
    files = [path.with_name(name) for name in command[2:4]]
    assert json.loads(cli(command[1], *files, *command[4:], "--json").stdout)["total"] == (0 if necks_break else 8)
    designer.answer("Close")
    designer.button("Fresh sheet").click()
    expect(total).to_have_text("Not torn yet")
    designer.drop(tears)
    expect(page.locator(".ts-piece")).to_have_count(2)
