"""Whatever happens to the file, the server or the tab, the editor loses no work without asking."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

import tearsim
from support.editor import SHEET, Designer, icons, write
from tearsim.web.editor.sheet_folder import SheetFolder

LAYER = '<g inkscape:groupmode="layer" inkscape:label="sketches" id="sketches"><path id="doodle" d="M0 0h5v5z"/></g>'


def add_layer(path):
    path.write_text(path.read_text("utf-8").replace("</svg>", f"{LAYER}</svg>"), "utf-8")


def state(designer):
    return expect(designer.page.locator("#state"))


def test_a_drawing_that_another_program_changed_is_never_replaced_unasked(edit):
    designer, drawing = edit(), Path("art.svg")
    designer.save_as("art.svg")
    add_layer(drawing)
    theirs = drawing.read_bytes()
    designer.button("Save").click()
    designer.answer("Load it instead")
    designer.press("n", "ArrowRight", "Control+s")
    expect(designer.page.get_by_label("File name")).to_have_value("art.json")
    designer.page.get_by_label("File name").fill("art.svg")
    designer.press("Enter")
    expect(designer.page.get_by_role("dialog", name="Replace the file?")).to_contain_text("layers")
    assert drawing.read_bytes() == theirs


@pytest.mark.skipif(not shutil.which("inkscape"), reason="Inkscape is not on PATH")
def test_a_round_trip_through_inkscape_keeps_both_programs_work(edit, path):
    write(
        path,
        SHEET | {"deck": {"cards": [{"id": "a", "type": "boss", "quests": [{"front": {"star": 1}, "points": 2}]}]}},
    )
    designer, drawing = edit(deck=None), Path("art.svg")
    designer.save_as("art.svg")
    add_layer(drawing)
    actions = "select-by-id:star-1;transform-translate:96,0;export-filename:art.svg;export-do"  # 96 px are 25.4 mm
    subprocess.run(["inkscape", drawing, f"--actions={actions}"], check=True, capture_output=True, timeout=120)
    theirs = drawing.read_bytes()
    state(designer).to_have_text("art.svg · changed on disk")
    designer.button("Load it").click()
    state(designer).to_have_text("not saved yet")
    designer.press("n", "ArrowDown")
    designer.save_as("art.json")
    assert icons("art.json")["star-1"].at == pytest.approx((45.4, 21), abs=0.01)
    assert (icons("art.json")["north"].notes, list(tearsim.load_sheet("art.json").deck)) == ("keep me", ["a"])
    assert drawing.read_bytes() == theirs
    assert b"doodle" in theirs


def test_a_tab_keeps_its_file_and_work_through_a_restart_and_a_new_tab_points_to_them(edit):
    designer = edit("meadow")
    designer.save_as("mine.json")
    designer.button("Add dragon").click()
    designer.command.restart("meadow")
    designer.checked()
    designer.reload()
    state(designer).to_have_text("mine.json · unsaved changes")

    newer = designer.new_tab()
    state(newer).to_have_text("not saved yet")
    expect(newer.page.locator(".notice")).to_contain_text("unsaved work on mine.json")
    designer.button("Add dragon").click()  # no dialog says that its work has moved
    designer.checked()
    with newer.page.expect_navigation():
        newer.button("Open it").click()
    expect(designer.page.get_by_role("dialog")).to_contain_text("newer tab")
    Designer(newer.page).save()
    assert len(icons("mine.json")) == len(icons("meadow")) + 2


def test_saving_as_hides_no_other_browsers_work_nor_unsaved_work_on_that_name(edit, path, open_page):
    first = edit()
    first.press("n", "Delete")
    first.checked()
    second = Designer(open_page(first.page.url))
    second.save_as("copy.json")
    first.reload()
    state(first).to_have_text("small.json · unsaved changes")

    second.press("n", "Delete")
    second.checked()
    third = second.new_tab()
    second.page.close()
    third.button("Save as…").click()
    third.page.get_by_label("File name").fill("copy.json")
    third.reload()
    expect(third.page.get_by_label("File name")).to_have_value("copy.json")
    third.press("Enter")
    third.answer("Replace it")
    third.button("Open…").click()
    with third.page.expect_navigation():
        third.page.get_by_role("button", name="Small copy.json").click()
    state(third).to_have_text("copy.json · unsaved changes")
    expect(third.icon("north")).to_be_attached()
    expect(third.icon("star-1")).not_to_be_attached()


@pytest.mark.parametrize("way", ["Revert", "Load it instead"])
def test_an_old_tab_stays_with_its_file_when_the_command_names_another(edit, path, way):
    other = write(Path("b.json"), SHEET | {"name": "B"}).read_bytes()
    designer = edit()
    designer.press("n", "Delete")
    write(path, SHEET | {"name": "Theirs"})
    designer.command.restart("b.json")
    designer.button("Revert" if way == "Revert" else "Save").click()
    designer.answer(way)
    expect(designer.page.locator("h1")).to_have_text("Theirs")
    designer.checked()
    designer.reload()
    expect(designer.page.locator(".notice")).to_contain_text("started again, on b.json")
    designer.button("Undo").click()
    designer.button("Save").click()
    designer.answer("Replace it")  # asked again, since this draft has not seen their change
    designer.saved()
    assert (Path("b.json").read_bytes(), "star-1" in icons(path)) == (other, False)


def test_work_on_a_sheet_in_another_folder_is_saved_under_a_name_here(edit, path, tmp_path):
    designer, before = edit(), path.read_bytes()
    designer.press("n", "Delete")
    designer.checked()
    designer.command.restart(tmp_path / "elsewhere.json")
    designer.reload()
    designer.answer("Close")
    state(designer).to_have_text("small.json · unsaved changes, in another folder")
    designer.button("Save").click()
    designer.answer("Save")
    designer.saved()
    assert (path.read_bytes(), "star-1" in icons(tmp_path / "small.json")) == (before, False)


def test_the_header_says_when_the_file_is_deleted_or_damaged_and_the_page_keeps_it(edit, path):
    designer = edit()
    path.unlink()
    designer.reload()
    state(designer).to_have_text("small.json · deleted from disk")
    designer.save()
    path.write_text("{")
    state(designer).to_have_text("small.json · damaged on disk")
    designer.reload()
    expect(designer.page.get_by_role("dialog")).to_contain_text("not valid JSON")
    designer.answer("Close")
    designer.button("Save").click()
    designer.answer("Replace it")
    designer.saved()
    assert tearsim.load_sheet(path) == tearsim.load_sheet(SHEET)


def test_revert_asks_and_can_be_undone_also_after_a_reload(edit, path):
    designer = edit()
    designer.press("n", "Delete")
    designer.button("Revert").click()
    designer.answer("Cancel")
    expect(designer.icon("star-1")).not_to_be_attached()
    designer.button("Revert").click()
    designer.answer("Revert")
    expect(designer.icon("star-1")).to_be_attached()
    designer.checked()
    designer.reload()
    designer.button("Undo").click()
    designer.save()
    assert "star-1" not in icons(path)


def test_icons_off_the_paper_move_as_asked_stay_in_sight_and_can_be_fitted(edit):
    designer = edit("meadow")
    page, meadow = designer.page, icons("meadow")
    designer.button("Meadow").click()
    page.get_by_role("dialog").get_by_label("Page").select_option("a6")
    designer.answer("Apply")
    designer.press("Control+a", "ArrowRight")
    designer.save_as("a6.json")
    for icon in tearsim.load_sheet("a6.json").front:
        assert icon.at == pytest.approx((meadow[icon.id].at[0] + 1, meadow[icon.id].at[1]), abs=0.01)
    board, furthest = page.locator("#board").bounding_box(), max(meadow.values(), key=lambda icon: sum(icon.at))
    x, y = designer.pixel(furthest.at)
    assert (x < board["x"] + board["width"], y < board["y"] + board["height"]) == (True, True)

    page.get_by_role("button", name="Shrink the layout").click()
    designer.save()
    sheet = tearsim.load_sheet("a6.json")
    assert all(map(sheet.paper.shape.contains, sheet.silhouettes))


def test_new_art_for_a_kind_keeps_its_value_whatever_the_files_name(edit, path):
    Path("box.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><path fill="red" d="M0 0H20V10L0 15z"/></svg>')
    designer = edit()
    designer.button("Your own icons…").click()
    designer.choose("Choose pictures…", "box.svg")
    designer.page.get_by_role("group", name="box.svg").get_by_label("Name").fill("Chest")
    designer.answer("Done")
    designer.save()
    chest = json.loads(path.read_text())["kinds"]["chest"]
    assert (chest["category"], chest["value"], chest["art"][0]["fill"]) == ("treasure", 2, "#ff0000")


def test_trial_tears_and_cards_outlast_new_notes_a_reload_and_a_fresh_sheet(edit):
    designer = edit()
    page = designer.page
    designer.tab("Test")
    designer.toggle_cards("star", "rock")
    designer.drag((-3, 42), (42, 42), (42, -3))
    expect(page.locator(".ts-piece")).to_have_count(2)
    designer.button("Small").click()
    page.get_by_label("Notes").fill("Third try")
    designer.answer("Apply")
    designer.checked()
    designer.reload()
    expect(page.get_by_role("tabpanel", name="Test").locator("[data-card]")).to_have_attribute("data-card", "rock")
    expect(page.locator(".ts-piece")).to_have_count(2)
    designer.button("Fresh sheet").click()
    expect(page.locator(".ts-piece")).to_have_count(1)
    designer.button("Undo tear").click()
    expect(page.locator(".ts-piece")).to_have_count(2)


def test_copies_of_icons_at_the_papers_edge_land_clear_of_them(edit, path):
    write(path, SHEET | {"front": [{"kind": "star", "at": at, "size": 14} for at in ([70, 120], [100, 95])]})
    designer = edit()
    designer.press("Control+a", "d")
    designer.save()
    stars = [icon.silhouette for icon in tearsim.load_sheet(path).front]
    assert min(copy.distance(original) for copy in stars[2:] for original in stars[:2]) > 1
    assert all(map(tearsim.load_sheet(path).paper.shape.contains, stars[2:]))


def test_a_copy_that_lands_out_of_sight_is_brought_into_it(edit, path):
    crowd = [{"kind": "star", "at": [10 + 15 * (n % 6), 10 + 15 * (n // 6)], "size": 14} for n in range(36)]
    designer = edit(write(path, SHEET | {"front": crowd}))
    designer.press("z", "z", "z", "z", "z", "n", "d")
    board = designer.page.locator("#board").bounding_box()
    x, y = designer.middle(designer.icon("star-37"))
    assert (0 < x - board["x"] < board["width"], 0 < y - board["y"] < board["height"]) == (True, True)


def test_the_files_state_is_never_cut_off(edit, path):
    path = write(path.with_name("a-rather-long-name-for-a-file.json"), SHEET | {"name": "The Long Name of a Game"})
    designer = edit(path)
    designer.press("n", "Delete")
    write(path, SHEET)
    state(designer).to_contain_text("unsaved changes, changed on disk")
    words, revert = (found.bounding_box() for found in (designer.page.locator("#state"), designer.button("Revert")))
    assert designer.page.locator("#state").evaluate("node => node.scrollWidth <= node.clientWidth")
    assert words["x"] + words["width"] < revert["x"] < designer.button("Undo").bounding_box()["x"] - revert["width"]


def test_undo_works_from_inside_the_size_box(edit):
    designer = edit()
    size = designer.page.get_by_label("Size in millimetres")
    designer.press("n")
    for typed in ("20", "25"):
        size.fill(typed)
        size.press("Enter")
    for left in ("20", "14"):
        size.press("Control+z")
        expect(size).to_have_value(left)
    state(designer).to_have_text("small.json · saved")


def test_nothing_overflows_a_narrow_phone(edit, path):
    designer = edit(
        write(path.with_name("a-rather-long-name-for-a-file.json"), SHEET | {"name": "Long " * 9}), phone=True
    )
    designer.page.set_viewport_size({"width": 320, "height": 640})
    designer.button("Add star").tap()
    outside = """() => {
        const box = (node) => node.getBoundingClientRect();
        const [top, tabs] = ["#top", "[role=tablist]"].map((name) => box(document.querySelector(name)));
        const beyond = (name, within) => [...document.querySelectorAll(name)]
            .filter((node) => box(node).right > within.right || box(node).bottom > within.bottom + 1);
        return [...beyond("#top button, #state", top), ...beyond("[role=tab]", tabs)].map((node) => node.outerHTML);
    }"""
    for tab in ("Generate", "Paper", "Cards", "Test", "Balance", "Edit"):
        designer.tab(tab)
        assert (designer.page.evaluate(outside), designer.page.evaluate("document.documentElement.scrollWidth")) == (
            [],
            320,
        )


def test_work_that_the_browser_has_no_room_for_stays_in_its_tab_and_older_work_does_not_come_back(edit, path):
    designer = edit()
    page = designer.page
    room_for = """(steps) => {
        window.put ??= IDBObjectStore.prototype.put;
        IDBObjectStore.prototype.put = function (record, id) {
            put.call(this, record, id);
            if (record.past?.length > steps) this.add(record, id); // fails, and aborts as a full disk does
        };
    }"""
    page.evaluate(room_for, 0)
    designer.press("n", "Delete")
    designer.checked()
    designer.reload()
    state(designer).to_have_text("small.json · unsaved changes")  # kept without its undo steps

    page.evaluate(room_for, -1)
    designer.button("Add dragon").click()
    designer.save()
    designer.checked()
    designer.reload()
    state(designer).to_have_text("small.json · saved")

    designer.button("Add star").click()
    designer.checked()
    page.evaluate(room_for, -1)
    designer.button("Add dragon").click()
    expect(page.get_by_text("no room")).to_be_visible()
    taken = page.evaluate("history.state.work")
    designer.new_tab().page.close()
    page.wait_for_function("(taken) => history.state.work !== taken", arg=taken)
    designer.button("Add dragon").click()
    designer.save()
    assert {"dragon-2", "dragon-3"} < set(icons(path))


def test_work_that_the_second_release_kept_comes_back(edit, path):
    designer = edit("meadow")
    opened = SheetFolder("meadow").open("built-in:meadow", folder=str(path.parent))
    saved = opened["draft"] | {"origin": "ts-1"}
    record = {"file": opened["file"] | {"origin": "ts-1"}, "draft": saved | {"icons": saved["icons"][1:]}}
    record |= {"saved": saved, "past": [saved], "future": [], "unsaved": True, "tears": [], "at": 1}
    store = """(record) => new Promise((done) => {
        indexedDB.open("tearsim-editor").onsuccess = ({ target: { result } }) => {
            const drafts = result.transaction("drafts", "readwrite").objectStore("drafts");
            drafts.put(record, "ts-old").onsuccess = () => done();
        };
        history.replaceState(null, "", "/");
    })"""
    designer.page.evaluate(store, json.loads(json.dumps(record)))
    designer.reload()
    expect(designer.page.get_by_text("Your unsaved work is back.", exact=True)).to_be_visible()
    designer.save_as("mine.json")
    assert list(icons("mine.json")) == list(icons("meadow"))[1:]
