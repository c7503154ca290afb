"""Photographs and scans of filled drawing pages give their drawings."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

import tearsim
from support.drawing import page_texts
from support.drawing_pages import SCALE, blank_page, draw, figure, filled_page, photograph, printed_at
from support.photos import drawing, saved
from support.svg import noted
from tearsim.formats.drawing_page.reading import read_pages

EXAMPLE = Path(__file__).parents[2] / "examples" / "drawing-page.jpg"
SMALL = {"size": (900, 1200), "blur": 0.6}


def overlap(kind, ring):
    """Of a kind's silhouette with a drawn ring, at one size: 1 if they are the same."""
    low, high = ring.min(axis=0), ring.max(axis=0)
    true = shapely.Polygon((ring - (low + high) / 2) / (high - low).max()).buffer(0)
    return (true & kind.silhouette).area / (true | kind.silhouette).area


def assert_found(drawings, drawn, least=0.8):
    assert [one.category for one in drawings] == [category for category, _ in drawn]
    assert min(overlap(one.cut().kind, ring) for one, (_, ring) in zip(drawings, drawn, strict=True)) > least


@pytest.mark.parametrize("seed", range(20, 26))
def test_every_drawing_is_found_in_its_category_in_a_careless_photograph(seed):
    which = [n for n in range(9) if (n + seed) % 4]
    page, drawn = filled_page(seed, which=which, shares=(0.5, 1.15), page=("a4", "letter")[seed % 2])
    taken = photograph(printed_at(page, 0.9) if seed % 3 == 0 else page, seed)
    assert_found(read_pages(saved(taken.rotate(90 * seed, expand=True), quality=80), "page.jpg"), drawn)


@pytest.mark.parametrize("style", ["paint", "pen"])
def test_drawings_that_spill_over_lines_and_labels_keep_their_shape_and_get_none_of_the_print(style):
    page, drawn = filled_page(3, which=(0, 2, 4, 6, 8), shares=(1.25, 1.25), styles=[style])
    drawings = read_pages(saved(photograph(page, 3, shadow=0), quality=90), "page.jpg")
    assert_found(drawings, drawn, 0.87)
    if style == "paint":
        pixels = np.concatenate([np.asarray(one.image).reshape(-1, 3) for one in drawings])
        assert ((np.ptp(pixels, axis=1) < 20) & (pixels.max(axis=1) < 215)).sum() < 100


def test_pale_blue_crayon_in_warm_light_beside_a_cool_shadow_is_not_taken_for_paper():
    (page, boxes), rng = blank_page(), np.random.default_rng(0)
    page, ring = page.copy(), figure(boxes[8]["box"], rng, 0.9)
    draw(page, ring, "pale crayon", (110, 130, 230), rng)
    light = np.where(np.arange(page.height)[:, None, None] < 1100, (0.45, 0.5, 0.56), (1, 0.95, 0.82))
    taken = Image.fromarray((np.asarray(page) * light).astype(np.uint8))
    assert_found(read_pages(saved(taken, quality=90), "page.jpg"), [("curse", ring)])


def test_drawings_that_touch_stay_two():
    (page, boxes), rng = blank_page(), np.random.default_rng(0)
    page = page.copy()
    for number, style in ((3, "paint"), (4, "pen")):
        draw(page, figure(boxes[number]["box"], rng, 1), style, (200, 40, 40), rng)
    ImageDraw.Draw(page).line([40 * SCALE, 150 * SCALE, 88 * SCALE, 150 * SCALE], "navy", 4)
    assert [one.image.width < 80 * SCALE for one in read_pages(saved(page, "PNG"), "page.png")] == [True, True]


@pytest.mark.parametrize("seed", range(3))
def test_an_empty_page_has_no_drawings_whatever_its_shadows_and_specks(seed):
    page = blank_page(language="de")[0].copy()
    ImageDraw.Draw(page).ellipse([200, 400, 212, 412], "black")
    assert read_pages(saved(photograph(page, seed, curl=4, shadow=0.55), quality=70), "page.jpg") == []


def test_a_scanned_pdf_gives_all_its_pages_and_names_those_that_are_none():
    (first, one), (second, other) = filled_page(1, which=[2]), filled_page(2, which=[7], styles=["marker"])
    more = [Image.new("L", first.size, "white"), second.convert("L").rotate(178, fillcolor="white")]
    drawings, notes = noted(read_pages, saved(first, "PDF", save_all=True, append_images=more), "scan.pdf")
    assert_found(drawings, one + other)
    assert (drawings[1].value, notes.endswith("left out: 2")) == (2, True)


def test_two_pages_in_one_picture_and_a_mirrored_one_are_read():
    (first, one), (second, _) = filled_page(1, which=[2]), filled_page(2, which=[4])
    both = Image.fromarray(np.hstack([first, second.rotate(180)]))
    assert sorted(one.category for one in read_pages(saved(both), "both.jpg")) == ["boss", "monster"]
    assert_found(read_pages(saved(ImageOps.mirror(first)), "selfie.jpg"), one)


def test_a_page_with_a_thumb_on_one_code_is_read_with_a_note():
    page, drawn = filled_page(4, which=[0, 8])
    ImageDraw.Draw(page).ellipse([1050, 1600, 1300, 1800], (220, 160, 130))
    drawings, notes = noted(read_pages, saved(photograph(page, 4)), "page.jpg")
    assert_found(drawings, drawn)
    assert "Part of a page is hidden" in notes


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("cut.jpg", lambda: saved(photograph(blank_page()[0], 0, turn=20, shift=(0.09, 0), **SMALL)), "cut off"),
        ("half.jpg", lambda: saved(blank_page()[0].crop((0, 0, 1260, 1500))), "cut off"),
        ("fish.jpg", lambda: saved(drawing()), "No drawing page was found"),
        ("fish.pdf", lambda: saved(drawing(), "PDF"), "No drawing page was found"),
        ("bad.pdf", lambda: b"%PDF-1.4 and no more", "damaged"),
    ],
)
def test_a_picture_that_cannot_be_read_gets_a_message_on_how_to_take_it_again(cli, name, content, words):
    Path(name).write_bytes(content())
    refused = cli("create", name, "--out", "g.json")
    assert (refused.exit_code, Path("g.json").exists()) == (2, False)
    assert all(part in refused.stderr for part in (name, words, "again"))


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_spaces_to_draw_in_are_blank_and_framed_where_the_json_says(cli, paper):
    made = cli("drawing-page", "--out", "p.pdf", "--page", paper, "--json", "--word", "weapon=tool")
    boxes, page = json.loads(made.stdout)["boxes"], np.asarray(blank_page(paper)[0])
    assert {box["category"] for box in boxes} == {"weapon", "monster", "boss", "treasure", "curse"}
    for left, top, right, bottom in (np.multiply(box["box"], SCALE).round().astype(int) for box in boxes):
        assert page[top:bottom, left:right].min() == 255
        assert page[top:bottom, left - 2 * SCALE : left].min(axis=1).max() < 200
    [text] = page_texts(Path("p.pdf").read_bytes())
    assert ("Tool" in text, "Weapon" in text, "Monster" in text) == (True, False, True)


def test_the_example_page_still_reads_and_makes_a_game_for_children():
    """It was printed with the first layout, which people keep."""
    sheet = tearsim.create(EXAMPLE, effort=0, words={"monster 2": "bat"})
    assert {icon.kind.name: icon.kind.value for icon in sheet.icons} == {
        **dict.fromkeys(("weapon 1", "weapon 2", "monster 1", "bat", "monster 3", "boss"), 0),
        "treasure 1": 1,
        "treasure 2": 2,
        "curse": 1,
    }
    assert min(icon.size for icon in sheet.front) > 20
    assert not tearsim.check(sheet).errors


def test_a_class_draws_one_thing_each_and_the_game_is_in_the_pages_language(cli):
    Path("3b").mkdir()
    for pupil, box in enumerate((3, 3, 0)):
        filled_page(pupil, which=[box], language="es", styles=["marker"])[0].save(f"3b/{pupil}.jpg")
    for given in (["3b"], sorted(Path("3b").iterdir())):
        made = cli("create", *given, "--out", "g.json", "--effort", 0)
        sheet = tearsim.load_sheet("g.json")
        assert sorted(kind.category for kind in sheet.own_kinds if kind.picture) == ["monster", "monster", "weapon"]
        assert (sheet.language, "no picture of a boss" in made.stderr) == ("es", True)


def test_an_unknown_language_is_refused_with_those_on_offer():
    with pytest.raises(tearsim.InputError, match="choose from en"):
        tearsim.drawing_page(io.BytesIO(), language="xx")


def test_creases_and_a_pupils_name_are_no_drawings_and_join_none():
    page, drawn = filled_page(5, which=[4, 7], shares=(0.5, 0.6), styles=["marker"])
    for box in (3, 4):
        left, _, _, bottom = np.multiply(blank_page()[1][box]["box"], SCALE)
        ImageDraw.Draw(page).text((left + 30, bottom - 50), "Emily R.", (70, 70, 70), font_size=44)
    y, x = np.ogrid[: page.height, : page.width]
    creases = (1 - 0.22 * np.exp(-(((y - 880 - x / 90) / 2.5) ** 2))) * (1 - 0.22 * np.exp(-(((x - 630) / 2.5) ** 2)))
    folded = Image.fromarray((np.asarray(page) * creases[..., None]).astype(np.uint8))
    assert_found(read_pages(saved(photograph(folded, 5), quality=70), "page.jpg"), drawn)


def test_the_coloured_fringe_of_a_hard_shadow_is_no_drawing():
    light = Image.new("RGB", blank_page()[0].size, (235, 205, 160))
    ImageDraw.Draw(light).polygon([(300, 700), (1000, 760), (1260, 1700), (330, 1300)], (95, 92, 82))
    taken = ImageChops.multiply(blank_page()[0], light).resize((800, 1131)).filter(ImageFilter.UnsharpMask(2, 80, 2))
    assert read_pages(saved(taken, quality=55), "page.jpg") == []
