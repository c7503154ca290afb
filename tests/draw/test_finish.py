"""Backgrounds, titles, several sheets to a page, pictures and fonts in print."""

import io
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import shapely
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.colors import to_rgb
from PIL import Image, ImageDraw
from pypdf import PdfReader

import tearsim
from support.drawing import COLOURS, Page, card, flat_deck, flat_sheet, page_texts, sheet_pdf
from tearsim.design.generate.presets import PAGES
from tearsim.draw.landscapes import LANDSCAPES
from tearsim.draw.scenery import backdrop, scenery_name, title_box
from tearsim.formats.backgrounds import parse_background
from tearsim.formats.own_kinds import parse_kind
from tearsim.formats.sheet_json import sheet_to_dict
from tearsim.quest.sheet import SCENERIES

RARE = "\U0010fff0"  # for private use, so that no installed font has it


def png(image):
    buffer = io.BytesIO()
    image.save(buffer, "png")
    return buffer.getvalue()


def test_built_in_sheets_have_their_own_scenery_and_others_none_unless_they_ask():
    sheets = [tearsim.load_sheet("meadow"), tearsim.load_sheet("den"), flat_sheet(), flat_sheet(scenery="sea")]
    assert [scenery_name(sheet) for sheet in sheets] == ["meadow", "den", "plain", "sea"]
    assert set(LANDSCAPES) == set(SCENERIES)
    assert scenery_name(tearsim.load_sheet(sheet_to_dict(sheets[1], embed_art=True))) == "den"


@pytest.mark.parametrize("side", ["front", "back"])
@pytest.mark.parametrize("name", sorted(set(SCENERIES) - {"plain"}))
def test_scenery_is_pale_wherever_an_icon_could_be(name, side):
    sheet = replace(tearsim.load_sheet("meadow"), scenery=name)
    under, inside = backdrop(sheet, side, title=False), sheet.paper.shape.buffer(-3)
    colours = [under.colour, *(colour for area, colour in under.shapes if area.intersects(inside))]
    assert len(colours) > 4
    assert min(np.dot(to_rgb(colour), [0.3, 0.59, 0.11]) for colour in colours) > 0.74


@pytest.mark.parametrize("side", ["front", "back"])
@pytest.mark.parametrize("name", ["meadow", "den"])
def test_a_built_in_sheet_has_its_title_clear_of_all_icons(name, side):
    sheet = tearsim.load_sheet(name)
    box = title_box(sheet, side)
    assert backdrop(sheet, side).title.text == name.title()
    assert sheet.paper.shape.covers(box)
    assert min(icon.silhouette.distance(box) for icon in sheet.icons if icon.side == side) > 0.5


@pytest.mark.parametrize("size", [(2, 3), (4, 90_000), (90_000, 90_000)], ids=str)
def test_scenery_fits_any_paper_with_bounded_work(size):
    for name in SCENERIES:
        under = backdrop(tearsim.load_sheet({"name": "A", "size": size, "scenery": name, "front": []}), "front")
        assert shapely.count_coordinates([area for area, _ in under.shapes]) < 10_000


def test_saving_ink_leaves_a_fraction_of_it_and_the_title_can_go():
    def ink(pdf, number):
        return 1 - Page(pdf, number, 1).image.mean() / 255

    sheet, more = flat_sheet(scenery="sea"), {"cards": flat_deck()}
    full, saving = sheet_pdf(sheet, **more), sheet_pdf(sheet, save_ink=True, **more)
    assert all(ink(saving, number) < ink(full, number) / 2 for number in range(4))
    assert [page_texts(pdf)[0].count("Flat") for pdf in (saving, sheet_pdf(sheet, title=False))] == [2, 1]


@pytest.mark.parametrize(("page", "flip"), [("a4", "long"), ("letter", "short")])
@pytest.mark.parametrize(("size", "each"), [("page", 1), ("half-page", 2), ("quarter-page", 4)])
def test_a_filled_page_has_every_back_behind_its_front(size, each, page, flip, recwarn):
    pdf = sheet_pdf(flat_sheet(*PAGES[size]), fill=True, copies=3, page=page, flip=flip, title=False)
    front, back = Page(pdf, 0, 4), Page(pdf, 1, 4)
    assert len(page_texts(pdf)) == 2 * -(-3 // each)
    assert ["only one sheet" in str(warning.message) for warning in recwarn] == [True] * (each == 1)
    # The gem lies behind the wand.
    wands, gems = front.spots(COLOURS["wand"]), back.through(back.spots(COLOURS["gem"]), flip)
    wands, gems = (shapely.get_parts(shapely.multipoints(spots[::5]).buffer(2, quad_segs=1)) for spots in (wands, gems))
    assert len(wands) == len(gems) == each
    assert all(shapely.distance(shapely.centroid(gems), wand.centroid).min() < 4 for wand in wands)


def test_each_picture_is_embedded_once_and_cut_to_what_is_scored():
    photo = Image.new("RGBA", (200, 200), (255, 0, 255, 0))
    ImageDraw.Draw(photo).polygon([(10, 190), (100, 10), (190, 190)], fill="#ff00ff")
    kinds = [parse_kind("wand", "weapon", png(photo), "wand.png")]
    front = [{"kind": "wand", "at": [x, 40], "size": 24, "rotate": x} for x in (20, 60)]
    sheet = tearsim.load_sheet({"name": "Night", "size": [80, 80], "front": front}, kinds=kinds)
    sheet = replace(sheet, front_picture=parse_background(png(Image.new("RGB", (90, 90), "black")), "front.png"))
    deck = tearsim.load_deck(
        {"cards": [card(f"c{n}", kind, {"wand": 2}) for n, kind in enumerate(["boss", *["monster"] * 3])]}
    )
    pdf = sheet_pdf(sheet, cards=deck, rules=True, copies=2)
    used = [page["/Resources"]["/XObject"].values() for page in PdfReader(io.BytesIO(pdf)).pages]
    assert len({ref.idnum for refs in used for ref in refs if ref.get_object()["/Subtype"] == "/Image"}) == 2
    page = Page(pdf, 0, 6)
    inked = page.spots("#ff00ff") - (page.size - 80) / 2
    scored = shapely.union_all(sheet.silhouettes)
    assert shapely.distance(scored, shapely.points(inked[::3])).max() < 0.15
    assert len(inked) * page.pixel.prod() == pytest.approx(scored.area, rel=0.08)
    assert 0.3 < page.ink(100, 175, 110, 180)[0].mean() < 0.4  # black, faded so that icons stand out


def test_a_card_has_its_text_and_every_quest_with_its_conditions():
    quests = [{"front": {"ogre": 1}, "points": 100 + n, "max_area": 900 + n, "back": {"gem": 1}} for n in range(9)]
    deck = flat_deck(
        {"id": "saga", "type": "bonus", "text": "Once upon a time.\n" + "And so on. " * 40, "quests": quests}
    )
    with pytest.warns(tearsim.InputWarning, match="'saga' is too long for one card"):
        text = page_texts(sheet_pdf(flat_sheet(), cards=deck, copies=0))[0]
    assert all(f"{900 + n}" in text and f"{100 + n}" in text for n in range(9))
    assert (text.count("1 whole gem"), text.count("And so on."), text.count("Once upon a time.")) == (9, 40, 1)


def test_letters_that_no_font_has_get_one_note():
    with pytest.warns(tearsim.InputWarning, match=r"no installed font has .*U\+10FFF0") as caught:
        sheet_pdf(flat_sheet(name=f"Cave {RARE}"), score_sheet=True)
    assert len(caught) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="it installs a font as Linux does")
def test_a_font_that_is_installed_after_matplotlibs_first_run_is_found(tmp_path):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((300, 700))
    pen.lineTo((600, 0))
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "rare"])
    font.setupCharacterMap({ord(RARE): "rare"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "rare": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (600, 0), "rare": (600, 0)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Latecomer", "styleName": "Regular", "psName": "Latecomer"})
    font.setupOS2()
    font.setupPost()
    (tmp_path / "fonts").mkdir()
    font.save(tmp_path / "fonts" / "latecomer.ttf")
    tearsim.save_sheet(flat_sheet(name=RARE), tmp_path / "a.json")
    command = [sys.executable, "-m", "tearsim", "print", "a.json", "--out", "a.pdf"]
    env = os.environ | {"XDG_DATA_HOME": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, check=True)
    assert done.stderr == "Wrote a.pdf\n"
    assert b"Latecomer" in (tmp_path / "a.pdf").read_bytes()
