"""Art as it comes from shops, icon sets and search engines: shadows, checkerboards, crops and tiny pictures."""

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw, ImageFilter

from support.photos import colour_at, cut_out, drawing, kind_of, overlap, saved
from support.svg import svg

RED, GREY = (220, 60, 40), (170, 170, 170)
PAGE = 'viewBox="0 0 100 100"'


def laid_on(ground, colour=RED):
    ground = ground.convert("RGBA")
    ground.alpha_composite(cut_out(colour, 400), (50, 60))
    return ground.convert("RGB")


def shadowed(where, colour=RED):
    shade = Image.new("L", (500, 500))
    if where == "behind":
        shade.paste(110, (66, 80), cut_out(size=400))
    else:
        ImageDraw.Draw(shade).ellipse([70, 340, 460, 410], 110)
    ground = Image.new("RGB", shade.size, "white")
    ground.paste("black", mask=shade.filter(ImageFilter.GaussianBlur(10)))
    return laid_on(ground, colour)


@pytest.mark.parametrize("colour", [RED, (100, 100, 100)])
@pytest.mark.parametrize("where", ["behind", "below"])
def test_a_soft_shadow_on_white_is_not_scored(where, colour):
    assert overlap(kind_of(shadowed(where, colour))[0]) > 0.9


@pytest.mark.parametrize("size", [500, 100])
def test_a_grey_figure_is_no_shadow(size):
    picture = laid_on(Image.new("RGB", (500, 500), "white"), GREY)
    ImageDraw.Draw(picture).ellipse([150, 170, 330, 330], RED)
    assert overlap(kind_of(picture.resize((size, size), Image.LANCZOS))[0]) > 0.88


@pytest.mark.parametrize(("light", "dark", "square"), [(255, 204, 10), (255, 238, 25), (153, 102, 8)])
def test_a_checkerboard_is_background_and_leaves_the_colours_alone(light, dark, square):
    rows, columns = np.indices((500, 500)) // square
    kind, notes = kind_of(laid_on(Image.fromarray(np.where((rows + columns) % 2, light, dark).astype(np.uint8))))
    assert (overlap(kind) > 0.93, notes) == (True, "")
    assert colour_at(kind, 0, 0) == pytest.approx(RED, abs=6)


@pytest.mark.parametrize(
    ("paper", "colour", "top"),
    [("white", RED, 100), ("white", RED, 260), ("white", GREY, 100), ((225, 220, 210), (30, 60, 120), 100)],
)
def test_a_figure_may_run_off_the_picture(paper, colour, top):
    picture = Image.new("RGB", (400, 400), paper)
    ImageDraw.Draw(picture).polygon([(50, 400), (200, top), (350, 400)], colour)
    picture = np.asarray(picture) - np.random.default_rng(0).integers(0, 2 if paper == "white" else 20, (400, 400, 1))
    kind, _ = kind_of(Image.fromarray(picture.astype(np.uint8)))
    assert kind.silhouette.area == pytest.approx((400 - top) / 600, abs=0.03)


def test_a_figure_in_a_landscape_is_not_taken_for_a_drawing_on_paper():
    scene = Image.new("RGB", (400, 400), (200, 200, 200))
    scene.paste(
        Image.fromarray(np.random.default_rng(0).integers(90, 200, (50, 100), np.uint8)).resize((400, 200)), (0, 200)
    )
    ImageDraw.Draw(scene).polygon([(0, 400), (0, 200), (160, 60), (260, 200), (130, 400)], (20, 20, 20))
    ImageDraw.Draw(scene).rectangle([280, 100, 330, 140], "black")
    kind, notes = kind_of(scene)
    assert (kind.silhouette.area, "whole picture" in notes) == (pytest.approx(0.99, abs=0.01), True)


def test_a_thin_staff_is_a_figure():
    picture = Image.new("RGB", (900, 900), "white")
    ImageDraw.Draw(picture).rectangle([445, 40, 455, 860], "brown")
    assert not kind_of(picture)[0].silhouette.buffer(-0.1 / 12).is_empty


def test_a_thin_silver_blade_is_outlined_and_a_broad_silver_figure_is_not():
    blade = Image.new("RGBA", (500, 500))
    ImageDraw.Draw(blade).line([20, 480, 480, 20], "silver", 30)
    thin, broad = (kind_of(picture)[0].picture.image().convert("L") for picture in (blade, cut_out("silver")))
    assert thin.getextrema()[0] < 80 < broad.getextrema()[0]


def test_a_grey_body_that_shades_into_its_shadow_is_not_cut_in_half():
    picture = Image.new("RGB", (500, 500), "white")
    ImageDraw.Draw(picture).rectangle([130, 110, 410, 420], (150, 150, 150))
    picture = picture.filter(ImageFilter.GaussianBlur(12))
    for y in range(100, 400, 8):  # ribs on the left; the right is as smooth as the shadow
        ImageDraw.Draw(picture).rectangle([90, y, 250, y + 8], (100 + 8 * (y % 16),) * 3)
    assert kind_of(picture)[0].silhouette.area > 0.8


def test_a_see_through_body_counts_but_a_flat_shadow_and_stray_pixels_do_not():
    ghost = cut_out((40, 90, 200, 90))
    ImageDraw.Draw(ghost).ellipse([130, 200, 170, 240], "black")
    assert overlap(kind_of(ghost)[0]) > 0.93
    fish = Image.new("RGBA", (600, 600))
    fish.paste(cut_out((0, 0, 0, 90)), (90, 150))
    fish.alpha_composite(cut_out())
    ImageDraw.Draw(fish).point([(x, 590) for x in range(0, 600, 7)], (0, 0, 0, 20))
    assert overlap(kind_of(fish)[0]) > 0.93


def test_pixel_art_keeps_its_squares_and_a_small_photograph_is_smoothed():
    cross = Image.new("RGBA", (16, 16))
    for bar in ([7, 0, 8, 15], [0, 7, 15, 8]):
        ImageDraw.Draw(cross).rectangle(bar, RED)
    assert kind_of(cross)[0].silhouette.area == pytest.approx(60 / 256, abs=0.003)
    smooth = kind_of(cut_out().resize((40, 40), Image.LANCZOS))[0].silhouette
    assert smooth.length < 1.05 * kind_of(cut_out())[0].silhouette.length


def test_an_animation_gives_its_first_frame():
    animation = saved(cut_out(), "WEBP", save_all=True, append_images=[drawing((500, 500)).convert("RGBA")])
    assert overlap(kind_of(animation)[0]) > 0.93


def test_an_svg_outline_whose_parts_meet_at_corners_encloses_its_inside():
    bars = "M20 10h60v10H20zM20 80h60v10H20zM10 20h10v60H10zM80 20h10v60H80z"
    kind, _ = kind_of(svg(f'<path fill="currentColor" d="{bars}"/>', PAGE))
    assert (kind.silhouette.area, shapely.get_num_geometries(kind.silhouette)) == (pytest.approx(60 / 64, abs=0.01), 1)


def test_a_shape_drawn_as_a_soft_shadow_in_svg_is_not_scored():
    blur = '<filter id="b"><feGaussianBlur stdDeviation="2"/></filter>'
    shadow = '<ellipse cx="60" cy="75" rx="35" ry="10" opacity=".3" filter="url(#b)"/>'
    kind, notes = kind_of(svg(blur + shadow + '<circle cx="45" cy="45" r="30" fill="red"/>', PAGE))
    assert (kind.silhouette.area, notes) == (pytest.approx(np.pi / 4, abs=0.02), "")
