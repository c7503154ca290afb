"""Splitting a picture into its drawings, doubting a cut-out, and mending one with a crop and a brush."""

import io
import json
from contextlib import suppress

import numpy as np
import pytest
import shapely
from PIL import Image, ImageChops, ImageDraw

import tearsim
from support.photos import WHITE, cut_out, drawing, on_table, overlap, photographed, saved
from support.svg import svg
from tearsim.formats.own_kinds import cut_kind, cut_kinds, original_preview
from tearsim.formats.pictures.cutout import BlankPictureError, Cutout

RED = (220, 60, 40)
PLACES = [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)]


def cut(content, **settings):
    return cut_kind("fish", "monster", content, "fish.png", cutout=Cutout.from_json(settings))


def kept(result):
    return shapely.union_all([shapely.Polygon(ring) for ring in result.kept])


def stroke(keep, *points, width=0.05):
    return {"keep": keep, "width": width, "points": points}


def doodles():
    page = Image.new("RGB", (800, 600))
    for (x, y), share in zip(PLACES, (0.5, 0.6, 0.8, 0.55), strict=True):
        page.paste(drawing((400, 300), share=share, width=0.008), (round(800 * x - 200), round(600 * y - 150)))
    return saved(photographed(page))


def test_a_page_of_doodles_is_split_in_reading_order_and_each_can_be_cut_again():
    results = cut_kinds("fish", "monster", doodles(), "fish.png")
    assert [kept(one).contains(shapely.Point(place)) for one, place in zip(results, PLACES, strict=True)] == [True] * 4
    assert all(overlap(one.kind) > 0.88 and not one.doubtful for one in results)
    again = cut(doodles(), **json.loads(json.dumps(results[1].cutout.to_json())))
    assert (again.kind, again.doubtful) == (results[1].kind, False)


def test_of_several_drawings_the_largest_is_taken_with_a_note(tmp_path):
    result = cut(doodles())
    assert (result.doubtful, result.drawings, kept(result).contains(shapely.Point(PLACES[2]))) == (True, 4, True)
    (tmp_path / "page.jpg").write_bytes(doodles())
    with pytest.warns(tearsim.InputWarning, match=r"page\.jpg: The picture has 4 drawings"):
        tearsim.load_kind("fish", "monster", tmp_path / "page.jpg")


@pytest.mark.parametrize("inset", [0, 2])
def test_a_sprite_sheet_is_split_also_where_its_frames_touch(inset):
    sheet = Image.new("RGBA", (64, 32))
    for x, y in np.ndindex(4, 2):
        ImageDraw.Draw(sheet).ellipse([16 * x + inset, 16 * y + inset, 16 * x + 15 - inset, 16 * y + 15 - inset], RED)
    results = cut_kinds("ball", "monster", saved(sheet, "PNG"), "balls.png")
    assert [one.kind.silhouette.area for one in results] == pytest.approx([np.pi / 4] * 8, abs=0.06)


def test_a_sprite_with_a_loose_part_stays_whole():
    sprite = cut_out(size=200).crop((0, 0, 200, 260))
    ImageDraw.Draw(sprite).ellipse([50, 200, 150, 245], "black")
    result = cut(saved(sprite, "PNG"))
    assert (result.drawings, len(result.kept), result.doubtful) == (1, 2, False)


def overhanging():
    picture = on_table(Image.new("RGB", (800, 600), WHITE), zoom=0.6, turn=0)
    ImageDraw.Draw(picture).rectangle([350, 260, 760, 330], "navy")
    return saved(picture)


def writing():
    page = Image.new("RGB", (800, 600), WHITE)
    ImageDraw.Draw(page).text(
        (90, 80), "o x o x o x o x o x o x o x o x o x o\n" * 12, "black", font_size=34, spacing=0
    )
    return saved(page)


def framed():
    page = Image.open(io.BytesIO(writing()))
    ImageDraw.Draw(page).rectangle([25, 25, 775, 575], outline="black", width=4)
    return saved(page)


@pytest.mark.parametrize("picture", [overhanging, writing, framed])
def test_a_doubtful_cut_is_the_whole_picture_on_a_token(picture):
    result = cut(picture())
    assert (result.doubtful, 0.97 < kept(result).area < 0.995) == (True, True)
    assert "Crop it or mark it with the brush" in result.notes[0]


def test_on_a_token_a_first_stroke_that_keeps_is_all_that_is_kept():
    result = cut(overhanging(), strokes=[stroke(True, (0.46, 0.49), (0.93, 0.49), width=0.08)])
    assert (result.doubtful, result.notes) == (False, [])
    assert kept(result).bounds == pytest.approx((0.42, 0.437, 0.97, 0.543), abs=0.01)


FISH = saved(photographed(drawing((800, 600), fill=RED)))
TAIL, BESIDE = (0.68, 0.5), (0.12, 0.5)


@pytest.mark.parametrize("crop", [None, [0.05, 0.1, 0.9, 0.95]])
def test_strokes_override_the_automatic_cut_in_order_wherever_the_crop_is(crop):
    def holds(*strokes):
        area = kept(cut(FISH, crop=crop, strokes=strokes))
        return [area.contains(shapely.Point(place)) for place in (TAIL, BESIDE)]

    off = stroke(False, (0.7, 0.1), (0.7, 0.9), width=0.12)
    assert holds() == [True, False]
    assert holds(off, stroke(True, BESIDE), stroke(True)) == [False, True]
    assert holds(stroke(True, BESIDE), off, stroke(True, TAIL), stroke(False, BESIDE, width=0.1)) == [True, False]


def test_removing_inside_the_figure_paints_it_white():
    result = cut(FISH, strokes=[stroke(False, (0.5, 0.5))])
    image = result.kind.picture.image()
    assert overlap(result.kind) > 0.9
    assert min(image.getpixel((image.width // 2, image.height // 2))) > 245


def test_a_crop_chooses_a_drawing_and_settles_the_doubt():
    result = cut(doodles(), crop=[0.5, 0, 1, 0.5])
    assert (result.doubtful, overlap(result.kind) > 0.88) == (False, True)
    assert kept(result).contains(shapely.Point(PLACES[1]))


def test_svg_art_is_cropped_as_its_preview_shows_it():
    art = svg('<circle cx="25" cy="50" r="20"/><rect x="60" y="40" width="30" height="20"/>', 'viewBox="0 0 100 100"')
    assert original_preview(art.encode(), "art.svg").pixels == (1200, 1200)
    assert kept(cut(art, crop=[0.5, 0, 1, 1])).bounds == pytest.approx((0.6, 0.4, 0.9, 0.6), abs=0.01)


def test_all_that_is_drawn_in_a_box_is_one_figure_and_loose_strokes_are_filled():
    box = Image.new("RGB", (400, 400), "white")
    for start in range(0, 360, 90):
        ImageDraw.Draw(box).arc([0, 100, 260, 360], start, start + 75, (240, 170, 190), 3)
    ImageDraw.Draw(box).circle((350, 50), 40, (255, 240, 120))
    result = cut(box, boxed=True)
    assert (result.doubtful, result.drawings) == (False, 1)
    assert kept(result).contains(shapely.MultiPoint([(0.33, 0.57), (0.87, 0.12)]))


def test_a_box_with_only_dust_is_blank():
    box = Image.new("RGB", (400, 400), "white")
    ImageDraw.Draw(box).circle((90, 200), 2, "grey")
    with pytest.raises(BlankPictureError, match=r"fish\.png: No figure"):
        cut(box, boxed=True)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"crop": [0.5, 0, 0.5, 1]}, "can't be empty"),
        ({"crop": [0, 0, 2, 1]}, "crop must be a number from 0 to 1"),
        ({"stroke": []}, "did you mean 'strokes'"),
        ({"strokes": [{"width": 0.1, "points": []}]}, "keep must be true or false"),
        ({"strokes": [stroke(True, (0, float("nan")))]}, "y must be a number"),
        ({"strokes": [stroke(True, *[(0, 0)] * 50_001)]}, "limit of 50,000 points"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(settings, cause):
    with pytest.raises(tearsim.InputError, match=cause):
        Cutout.from_json(settings)


@pytest.mark.parametrize("seed", range(60, 120))
def test_any_small_picture_with_any_settings_gives_a_kind_or_is_blank(seed):
    rng = np.random.default_rng(seed)
    size = tuple(rng.choice([1, 2, 9, 40, 130, 700], 2).tolist())
    image = Image.new(rng.choice(["RGB", "RGBA"]), size, tuple(rng.choice([0, 255], 4).tolist()))
    for _ in range(rng.integers(5)):
        corners = np.sort(rng.uniform(-0.2, 1.2, (2, 2)), axis=0) * size
        ImageDraw.Draw(image).ellipse(corners.ravel().tolist(), tuple(rng.integers(0, 256, 4).tolist()))
    settings = {
        "crop": [0.3, 0.98, 0.32, 1],
        "strokes": [stroke(bool(rng.integers(2)), *rng.uniform(-1, 2, (3, 2)).tolist(), width=rng.random() ** 4)],
        "sensitivity": rng.random(),
        "gaps": 0.2,
        "margin": 0.2,
        "parts": "largest",
        "boxed": True,
        "keep_tile": True,
    }
    content = saved(image, "PNG" if image.mode == "RGBA" or seed % 2 else "JPEG")
    with suppress(BlankPictureError):
        result = cut(content, **{name: value for name, value in settings.items() if rng.random() < 0.25})
        assert not result.kind.silhouette.buffer(-0.1 / 12).is_empty


@pytest.mark.parametrize("boxed", [False, True])
@pytest.mark.parametrize("fill", [RED, (200, 215, 235)])
def test_a_crop_inside_a_filled_drawing_keeps_all_of_the_crop(boxed, fill):
    result = cut(saved(drawing(paper="white", fill=fill), "PNG"), boxed=boxed, crop=[0.46, 0.45, 0.56, 0.6])
    assert kept(result).bounds == pytest.approx((0.46, 0.45, 0.56, 0.6), abs=0.01)


def test_a_printed_border_is_left_out():
    page = drawing(fill=RED, share=0.5)
    ImageDraw.Draw(page).rectangle([60, 60, 1140, 840], outline="navy", width=6)
    result = cut(saved(photographed(on_table(page, turn=0), specks=0)))
    assert (result.doubtful, overlap(result.kind) > 0.85) == (False, True)


def test_faint_ruled_lines_far_apart_are_left_out():
    page = drawing(pen=(120, 120, 120))
    lines = Image.new("RGB", page.size, "white")
    for y in range(60, 900, 130):
        ImageDraw.Draw(lines).line([0, y, 1200, y + 25], (215, 215, 220), 3)
    result = cut(saved(photographed(ImageChops.multiply(page, lines), specks=0)))
    assert (result.doubtful, overlap(result.kind) > 0.85) == (False, True)


def test_part_of_a_poster_is_not_taken_for_a_figure_on_a_tile():
    poster = drawing(paper=(40, 60, 110), fill=RED)
    ImageDraw.Draw(poster).rectangle([0, 640, 1200, 900], "wheat")
    assert cut(saved(poster, "PNG")).doubtful


def test_an_outline_does_not_hide_the_colour_of_pale_strokes():
    page = Image.new("RGB", (500, 500), WHITE)
    ImageDraw.Draw(page).line([(60, 60), (440, 440), (250, 250), (440, 60), (60, 440)], (250, 230, 70), 9)
    pixels = np.asarray(cut(saved(page)).kind.picture.image(), int)
    assert (pixels[..., 0] - pixels[..., 2] > 80).mean() > 0.03


@pytest.mark.parametrize(("pen", "doubtful"), [((215, 215, 215), True), ((60, 60, 60), False)])
def test_faint_pieces_of_lines_in_a_box_get_a_note(pen, doubtful):
    box = Image.new("RGB", (400, 400), "white")
    for start in (0, 180):
        ImageDraw.Draw(box).arc([40, 40, 360, 360], start, start + 80, pen, 3)
    assert cut(box, boxed=True).doubtful == doubtful
