"""JSON to SVG and back loses nothing."""

import json
import xml.etree.ElementTree as ET

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tearsim
from support.svg import sheet_of
from tearsim.formats.sheet_json import sheet_to_dict
from tearsim.formats.svg.sheet_out import sheet_to_svg

GEM = [
    {"polygon": [[5, 0], [10, 4], [5, 10], [0, 4]], "fill": "#2a9d8f", "holes": [[[4, 4], [6, 4], [5, 6]]]},
    {"polygon": [[5, 1], [7, 3], [3, 3]], "fill": "#ffffff", "notes": "a glint"},
]
WHOLE = {
    "name": "  <Tom> & 'Jerry' \x07 é龍 ]]>",
    "notes": "two\r\nlines\t--> ",
    "outline": [[-10.123456789, 5], [130, 5], [130, 70], [60, 95.5], [-10.123456789, 70]],
    "corners": [[130, 5], [40.004, 5.005]],
    "kinds": {
        "wand": {"category": "weapon", "notes": "no art"},
        "sword 2": {"category": "boss", "art": GEM},
        "outline": {"category": "monster", "art": GEM},
        "gem": {"category": "treasure", "value": 3, "art": GEM},
        "coin": {"category": "curse", "value": 5, "art": GEM[:1]},
        "never used": {"category": "monster", "art": GEM},
    },
    "front": [
        {"kind": "sword", "at": [20.000001, 1 / 3 + 30], "size": 16.0004, "rotate": -725.125, "notes": "<b>\n"},
        {"kind": "wand", "id": 'oak "wand" (old)', "polygon": [[50, 20], [60, 20], [55, 40.123456]]},
        {"kind": "sword 2", "at": [80, 30], "size": 12},
        {"kind": "sword", "id": "sword-7", "at": [100, 30], "size": 12, "rotate": 180},
        {"kind": "axe", "id": "front", "polygon": [[[0, 50], [9, 50], [9, 60]], [[5, 50], [15, 50], [15, 60]]]},
        {"kind": "bow", "polygon": [[3, 6], [9, 6], [9, 12], [3, 12]], "art": GEM},
        {"kind": "outline", "at": [80, 60], "size": 12},
    ],
    "back": [{"kind": "gem", "at": [60, 80], "size": 10}, {"kind": "coin", "at": [20, 30], "size": 9}],
}


def again(sheet):
    back, notes = sheet_of(sheet_to_svg(sheet))
    assert notes == ""
    return back


@pytest.mark.parametrize("source", ["meadow", "den", WHOLE, {"size": [50.5, 1e-3 + 40], "corners": [], "front": []}])
def test_a_sheet_comes_back_the_same(source):
    sheet = tearsim.load_sheet(source)
    assert sheet_to_dict(again(sheet)) == sheet_to_dict(sheet)


def test_convert_gives_back_the_same_bytes(cli, tmp_path):
    tearsim.save_sheet(tearsim.load_sheet(WHOLE), "a.json")
    assert cli("convert", "a.json", "b.SVG").exit_code == 0
    result = cli("convert", "b.SVG", "c.json")
    assert result.stderr == "Wrote c.json: 140.123 × 90.5 mm, 7 front and 2 back icons\n"
    assert (tmp_path / "c.json").read_bytes() == (tmp_path / "a.json").read_bytes()


def test_it_survives_a_script_that_renames_the_namespaces():
    sheet = tearsim.load_sheet(WHOLE)
    rewritten = ET.tostring(ET.fromstring(sheet_to_svg(sheet)), encoding="unicode")
    assert "inkscape:label" not in rewritten
    assert sheet_of(rewritten)[0] == sheet


def test_users_words_stay_words():
    name = "</title><script>alert(1)</script>"
    sheet = tearsim.load_sheet(WHOLE | {"name": name, "front": [WHOLE["front"][0] | {"id": "'\"/><script/>"}]})
    root = ET.fromstring(sheet_to_svg(sheet))
    assert root.find("{*}title").text == name
    assert root.find(".//{*}script") is None


words = st.text(min_size=1, max_size=12).filter(lambda text: text.strip().casefold().strip())


@settings(max_examples=25)
@given(words, words, st.text(max_size=12), st.floats(-500, 500), st.floats(3, 900), st.floats(-1e6, 1e6))
def test_any_names_and_numbers_come_back(kind, icon_id, notes, x, size, rotate):
    placed = {"kind": kind, "id": icon_id, "at": [x, -x / 3], "size": size, "rotate": rotate, "notes": notes}
    data = {"name": notes, "size": [size, 9], "kinds": {kind: {"category": "boss", "art": GEM}}, "front": [placed]}
    sheet = tearsim.load_sheet(data)
    assert again(sheet) == sheet


@pytest.mark.parametrize(("name", "cause"), [("x.png", ".json or .svg"), ("no/x.svg", "folder does not exist")])
def test_convert_checks_the_output_first(cli, name, cause):
    result = cli("convert", "missing.json", name)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_a_failed_conversion_leaves_the_old_file(cli, tmp_path):
    (tmp_path / "bad.svg").write_text("<svg><g></svg>")
    (tmp_path / "out.json").write_text(json.dumps("old"))
    result = cli("convert", "bad.svg", "out.json")
    assert "bad.svg: line 1, column 11: not valid SVG: mismatched tag" in result.stderr
    assert (tmp_path / "out.json").read_text() == '"old"'


@pytest.mark.parametrize("width", [0.3, 1.13])
def test_thin_art_is_not_taken_for_a_redrawn_symbol(width):
    art = [{"polygon": [[0, 3], [width / 3, 0], [width, 7], [width * 0.7, 97]], "fill": "#000000"}]
    kinds = {"spear": {"category": "weapon", "art": art}}
    sheet = tearsim.load_sheet(
        {"size": [99, 199], "kinds": kinds, "front": [{"kind": "spear", "at": [50, 99], "size": 190}]}
    )
    assert again(sheet) == sheet
