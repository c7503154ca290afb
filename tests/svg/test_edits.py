"""What is edited in an exported file wins over what tearsim stored in it."""

import copy
import re
import xml.etree.ElementTree as ET
from dataclasses import replace

import pytest
import shapely

import tearsim
from support.svg import SAMPLES, SPACE, noted, sheet_of, svg
from tearsim.formats.svg.sheet_out import sheet_to_svg

LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"
SHEET = {
    "name": "Small",
    "size": [120, 80],
    "front": [
        {"kind": "sword", "at": [20, 30], "size": 16, "rotate": -30, "notes": "first"},
        {"kind": "sword", "at": [50, 30], "size": 16},
        {"kind": "axe", "id": "old", "polygon": [[70, 20], [80, 20], [80, 30], [70, 34]]},
    ],
    "back": [{"kind": "coin", "at": [100, 30], "size": 9}],
}
SHAPED = {"outline": [[0, 0], [120, 0], [120, 80], [0, 60]], "corners": [[0, 0]], "front": SHEET["front"]}


class Editor:
    def __init__(self, data=SHEET):
        self.before = tearsim.load_sheet(data)
        self.root = ET.fromstring(sheet_to_svg(self.before))

    def __getitem__(self, element_id):
        return self.root.find(f".//*[@id='{element_id}']")

    def transform(self, element_id, steps):
        self[element_id].set("transform", f"{steps} {self[element_id].get('transform', '')}")

    def read(self, **options):
        sheet, self.notes = sheet_of(ET.tostring(self.root, encoding="unicode"), **options)
        return sheet


@pytest.fixture
def editor():
    return Editor()


def test_move_turn_and_scale(editor):
    editor.transform("sword-1", "translate(5 7) rotate(90 20 30) translate(20 30) scale(1.5) translate(-20 -30)")
    moved, *others = editor.read().icons
    assert (moved.id, moved.at, moved.size, moved.rotate, moved.notes) == ("sword-1", (25, 37), 24, 60, "first")
    assert tuple(others) == editor.before.icons[1:]


def test_a_small_nudge_counts(editor):
    editor.transform("sword-1", "translate(0.01)")
    assert editor.read().front[0].at == (20.01, 30)


@pytest.mark.parametrize(("across", "down"), [(-1, 1), (1, 1.5)])
def test_a_flipped_or_stretched_icon_becomes_a_polygon_in_its_colours(editor, across, down):
    editor.transform("sword-1", f"scale({across} {down})")
    icon, was = editor.read().front[0], editor.before.front[0]
    assert icon.at is None
    assert icon.silhouette.hausdorff_distance(shapely.transform(was.silhouette, lambda p: p * (across, down))) < 0.01
    assert {fill for _, fill in icon.painted} == {fill for _, fill in was.painted}


def test_a_duplicate_gets_a_new_id(editor):
    for name in ("sword-1", "axe-1"):
        editor["front"].insert(3, copy.deepcopy(editor[name]))
    assert [icon.id for icon in editor.read().front] == ["sword-1", "sword-2", "old", "axe-2", "sword-3"]


def test_the_rest_keep_their_ids_after_a_delete(editor):
    editor["front"].remove(editor["sword-1"])
    assert editor.read().front == editor.before.front[1:]


def test_renaming_changes_the_kind_or_the_id(editor):
    editor["sword-1"].set(LABEL, "Bow")
    editor["sword-2"].set(LABEL, "sword (Excalibur)")
    bow, sword, _ = editor.read().front
    assert (bow.id, bow.kind.name, sword.id, sword.at) == ("bow-1", "bow", "Excalibur", (50, 30))
    assert bow.silhouette.hausdorff_distance(editor.before.front[0].silhouette) < 0.01


def test_renaming_to_an_unknown_kind_is_refused(editor):
    editor["sword-1"].set(LABEL, "laser")
    with pytest.raises(tearsim.InputError, match="--kind laser=weapon"):
        editor.read()


def test_a_symbol_dragged_onto_the_page_is_an_icon(editor):
    ET.SubElement(editor["front"], "use", {"id": "use842", "href": "#sword-art", "x": "30", "y": "60"})
    icon = editor.read().front[-1]
    assert (icon.id, icon.at, icon.size) == ("sword-3", (30, 60), 20)


def test_a_clone_of_an_icon_is_an_icon(editor):
    ET.SubElement(editor["front"], "use", {"id": "use9", "href": "#sword-1", "transform": "translate(0 30)"})
    icon = editor.read().front[-1]
    assert (icon.id, icon.at, icon.size, icon.rotate) == ("sword-3", (20, 60), 16, -30)


def test_a_moved_polygon_stays_bare_and_a_redrawn_one_takes_its_new_shape(editor):
    editor.transform("axe-1", "translate(1 2)")
    icon = editor.read().front[2]
    assert (icon.rings, icon.art) == ((((71, 22), (81, 22), (81, 32), (71, 36)),), ())
    editor["axe-1"].set("d", "M70 20h10v10l-30 4z")
    assert editor.read().front[2].silhouette.bounds == (51, 22, 81, 36)


def test_a_redrawn_symbol_changes_every_icon_of_its_kind(editor):
    editor["sword-art"][:] = [ET.Element("rect", x="0", y="-5", width="30", height="10", fill="red")]
    sheet = editor.read()
    assert "a redrawn symbol became the art of its kind: 'sword-art'" in editor.notes
    assert sheet.front[1].silhouette.bounds == pytest.approx((50, 26, 74, 34), abs=0.01)
    assert (sheet.front[1].size, [shape.fill for shape in sheet.own_kinds[0].art]) == (24, ["#ff0000"])


def test_the_kind_flag_gives_placed_icons_new_art(editor):
    laser = tearsim.load_kind("sword", "weapon", SPACE / "laser.svg")
    icon = editor.read(kinds=(laser,)).front[1]
    assert (icon.kind, icon.at) == (laser, (50, 30))


def test_grouped_icons_move_together(editor):
    group = ET.SubElement(editor["front"], "g", id="g12", transform="translate(0 10)")
    for icon in (editor["sword-1"], editor["sword-2"]):
        editor["front"].remove(icon)
        group.append(icon)
    assert [icon.at for icon in editor.read().front[1:]] == [(20, 40), (50, 40)]


def test_an_icon_moved_to_the_wrong_face_is_named(editor):
    editor["back"].append(copy.deepcopy(editor["sword-2"]))
    with pytest.raises(tearsim.InputError, match=r"'sword-2' \(line \d+\): sword-3 is on the back"):
        editor.read()


def test_page_size_title_and_description(editor):
    editor.root.attrib |= {"width": "130mm", "viewBox": "0 0 130 80"}
    editor.root.find("{*}title").text = "Large"
    editor["sword-1"].find("{*}desc").text = "second"
    sheet = editor.read()
    assert (sheet.size, sheet.name, sheet.front[0].notes) == ((130, 80), "Large", "second")


def test_outline_and_corners():
    editor = Editor(SHAPED)
    editor["outline"].set("d", "M0 0H120V70L0 60z")
    editor["paper"].append(copy.deepcopy(editor["paper"][1]))
    editor["paper"][2].attrib |= {"cx": "119.4", "cy": "70.3"}
    sheet = editor.read()
    assert (sheet.outline, sheet.corners) == (((0, 0), (120, 0), (120, 70), (0, 60)), ((0, 0), (120, 70)))


@pytest.mark.parametrize("damage", ["{", "[]", '{"kind": 3}', '{"id": "a", "kind": "axe", "polygon": [[1]]}'])
def test_damaged_stored_data_leaves_the_drawing(editor, damage):
    editor["sword-2"].set("data-tearsim", damage)
    assert editor.read().front[1].at == (50, 30)
    assert "data-tearsim is damaged" in editor.notes


def test_a_file_stripped_of_all_stored_data_still_has_placed_icons(editor):
    for element in editor.root.iter():
        element.attrib.pop("data-tearsim", None)
        element.attrib.pop(LABEL, None)
    icon = editor.read().front[0]
    assert (icon.id, icon.at, icon.size, icon.rotate) == ("sword-1", (20, 30), 16, -30)


def test_a_newer_file_is_refused(editor):
    editor.root.set("data-tearsim", '{"format": "tearsim-sheet", "version": 99}')
    with pytest.raises(tearsim.InputError, match="upgrade tearsim"):
        editor.read()


PICTURED = tearsim.load_sheet(SAMPLES / "sheet-v2.json")


@pytest.mark.parametrize(
    ("was", "now", "faces"),
    [
        ('id="front-background"', 'id="image31"', ["front"]),
        ('id="front-background"', 'id="image31" style="display:none"', ["back"]),
        ('id="front-background"', 'id="image31" inkscape:label="Back 2"', ["back"]),
        (""" data-tearsim='{"layer":"backgrounds"}'""", "", ["front"]),
    ],
)
def test_the_image_in_the_backgrounds_layer_is_the_background_whatever_its_id(was, now, faces):
    sheet, notes = sheet_of(sheet_to_svg(PICTURED).replace(was, now))
    pictures = {side: picture.data for side in ("front", "back") if (picture := sheet.background(side))}
    assert (pictures, notes) == (dict.fromkeys(faces, PICTURED.front_picture.data), "")


@pytest.mark.parametrize("count", [1, 0], ids=["pasted into a new file", "all attributes dropped"])
def test_a_file_that_lost_its_stored_data_says_that_the_cards_went_with_it(count):
    text = sheet_to_svg(replace(tearsim.load_sheet("den"), deck=PICTURED.deck))
    sheet, notes = sheet_of(re.sub(" data-tearsim='[^']*'", "", text, count=count))
    assert sheet.deck is None
    assert "and with it the sheet's own cards" in notes


@pytest.mark.parametrize(
    ("drawing", "has_hole"),
    [
        ('<path fill-rule="evenodd" d="M0 0H80V80H0zM30 30h9v9h-9z"/>', True),
        ('<rect width="80" height="80"/><circle cx="40" cy="40" r="9" fill="white"/>', True),
        ('<g fill="none" stroke="red"><rect width="80" height="80"/><circle cx="40" cy="40" r="9"/></g>', True),
        ('<rect width="80" height="80" fill="none" stroke="red"/>', False),
        ('<rect width="80" height="80" fill="white"/>', False),
    ],
)
def test_a_hole_in_an_outline_gets_a_note(tmp_path, drawing, has_hole):
    (tmp_path / "shape.svg").write_text(svg(drawing))
    _, notes = noted(tearsim.generate, seed=1, outline=tmp_path / "shape.svg")
    assert ("an outline can't have a hole, so 1 hole" in notes) == has_hole
