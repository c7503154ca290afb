"""A picture becomes a kind whose silhouette is its figure, and whose pixels show on white paper."""

import struct
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw, ImageOps

import tearsim
from support.photos import WHITE, colour_at, cut_out, drawing, kind_of, on_table, overlap, photographed, saved
from support.svg import svg
from tearsim.formats.own_kinds import kind_from_flag
from tearsim.formats.pictures.cutout import Cutout
from tearsim.quest.icons import INK

SIZE = (800, 600)
RED, PENCIL = (220, 60, 40), (140, 140, 140)


def dark_share(kind):
    return (np.asarray(kind.picture.image().convert("L")) < 110).mean()


def photo(*, table=None, light=None, **drawn):
    page = drawing(SIZE, **drawn)
    return photographed(page if table is None else on_table(page, **table), **(light or {}))


PHOTOGRAPHS = {
    "pen with a gap": {"gap": 0.04},
    "pencil in a hard shadow": {"pen": PENCIL, "light": {"shadow": 0.5, "blur": 0.005}},
    "yellow across a shadow": {"pen": None, "fill": (250, 230, 110), "light": {"shadow": 0.45}},
    "grey across a shadow": {"pen": None, "fill": (170, 170, 175), "light": {"shadow": 0.4}},
    "squared paper": {"ruled": "grid"},
    "yellow ruled paper": {"ruled": "lines", "paper": (250, 240, 150)},
    "brown paper and noise": {"paper": (190, 150, 105), "fill": RED, "light": {"noise": 10}},
    "lamplight": {"fill": (90, 160, 220), "light": {"tint": (0.62, 0.5, 0.36)}},
    "a table all round": {"ruled": "lines", "table": {"turn": 0}, "light": {"shadow": 0.35}},
    "a table on two sides": {"fill": RED, "table": {"turn": 0, "zoom": 1.1, "shift": (0.2, 0.1)}},
    "a white table": {"table": {"colour": (240, 240, 240), "grain": 2, "turn": 0}},
    "blue paper on a white table": {"paper": (150, 200, 240), "table": {"colour": (235,) * 3, "grain": 2, "turn": 0}},
    "a small figure": {"share": 0.25},
    "dark cloth": {"paper": (30, 50, 90), "pen": None, "fill": (240, 200, 60)},
}


@pytest.mark.parametrize("case", PHOTOGRAPHS)
def test_a_photographed_figure_is_found(case):
    kind, _ = kind_of(photo(**PHOTOGRAPHS[case]))
    assert overlap(kind) > 0.9
    assert shapely.get_num_coordinates(kind.silhouette) <= 130


@pytest.mark.parametrize("place", [(-70, 230, 130, 340), (330, 500, 430, 720), (690, -60, 900, 120)])
@pytest.mark.parametrize("fill", [None, RED])
def test_a_thumb_at_the_edge_is_left_out(place, fill):
    page = drawing(SIZE, fill=fill)
    ImageDraw.Draw(page).ellipse(place, (205, 140, 115))
    kind, notes = kind_of(photographed(page))
    assert (overlap(kind) > 0.9, notes) == (True, "")


def test_the_grain_of_a_table_does_not_cling_to_an_object():
    grain = Image.fromarray(np.random.default_rng(3).normal(1, 0.13, (200, 12)).astype(np.float32)).resize(SIZE)
    table = Image.fromarray((np.asarray(grain)[..., None] * (150, 75, 50)).clip(0, 255).astype(np.uint8))
    table.paste(fish := cut_out((25, 25, 30), 400), (200, 120), fish)
    kind, notes = kind_of(table)
    assert (overlap(kind) > 0.9, notes) == (True, "")


def test_a_strip_of_carpet_is_not_the_figure():
    page = drawing(SIZE, share=0.3)
    page.paste(
        Image.fromarray(np.random.default_rng(0).integers(20, 150, (50, 267), np.uint8)).resize((800, 150)), (0, 450)
    )
    kind, notes = kind_of(photographed(page))
    assert (overlap(kind) > 0.9, notes) == (True, "")


def test_an_outline_that_runs_off_the_photograph_is_filled():
    kind, notes = kind_of(photo().crop((235, 120, 600, 480)))
    assert (kind.silhouette.area > 0.45, notes) == (True, "")


@pytest.mark.parametrize("ground", [(255, 255, 255), (128, 128, 128), (100, 215, 80), (255, 0, 255)])
def test_a_figure_on_a_backdrop_keeps_its_colours(ground):
    kind, _ = kind_of(photographed(drawing(SIZE, paper=ground, fill=(230, 140, 60)), falloff=0, specks=0, noise=1))
    assert colour_at(kind, 0, 0) == pytest.approx((230, 140, 60), abs=8)


def test_close_lines_are_not_made_so_bold_that_they_join():
    page = Image.new("RGB", SIZE, "white")
    for radius in range(10, 280, 9):
        ImageDraw.Draw(page).circle((400, 300), radius, outline="black", width=2)
    assert 0.1 < dark_share(kind_of(page)[0]) < 0.35


def test_a_sprite_that_fills_its_picture_is_no_tile():
    kit = Image.new("RGBA", (10, 10))
    for box, colour in (([0, 1, 9, 8], "black"), ([1, 0, 8, 9], "black"), ([1, 1, 8, 8], RED), ([4, 2, 5, 7], "white")):
        ImageDraw.Draw(kit).rectangle(box, colour)
    kind, notes = kind_of(kit)
    assert (kind.silhouette.area, notes) == (pytest.approx(0.96, abs=0.01), "")
    assert colour_at(kind, -0.25, 0) == pytest.approx(RED, abs=6)


@pytest.mark.parametrize("drawn", [{"pen": PENCIL, "ruled": "lines"}, {"pen": (235,) * 3, "paper": (35, 45, 40)}])
def test_thin_lines_become_dark_and_bold_on_clean_white(drawn):
    kind, _ = kind_of(photo(**drawn))
    assert dark_share(kind) > 0.04
    assert min(colour_at(kind, 0, 0.1)) > 240


def plain():
    return drawing((400, 300), paper=(255, 255, 255), fill=RED)


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(plain().rotate(90, expand=True), exif=exif)


def odd_exif():
    tags = struct.pack("<HHII", 0x0112, 3, 1, 6) + struct.pack("<HHI4s", 0x011A, 2, 3, b"72")  # a resolution as text
    return saved(plain().rotate(90, expand=True), exif=b"Exif\0\0II*\0\x08\0\0\0\x02\0" + tags + bytes(4))


FILES = {
    "transparent": lambda: saved(cut_out(), "PNG"),
    "palette": lambda: saved(cut_out().quantize(4), "PNG"),
    "grey with alpha": lambda: saved(cut_out().convert("LA"), "PNG"),
    "one colour marked clear": lambda: saved(cut_out().convert("RGB"), "PNG", transparency=(0, 0, 0)),
    "alpha that is all opaque": lambda: saved(plain().convert("RGBA"), "PNG"),
    "gif": lambda: saved(cut_out(), "GIF"),
    "avif": lambda: saved(cut_out(), "AVIF", speed=10),
    "heic, turned": lambda: (Path(__file__).parents[1] / "support" / "turned-fish.heic").read_bytes(),
    "turned, with an exif tag of the wrong type": odd_exif,
    "webp": lambda: saved(cut_out(), "WEBP"),
    "16 bits": lambda: saved(Image.fromarray(np.asarray(plain().convert("L")).astype(np.uint16) * 257), "PNG"),
    "1 bit": lambda: saved(plain().convert("L").point(lambda v: 255 * (v > 200)).convert("1"), "PNG"),
    "cmyk": lambda: saved(plain().convert("CMYK")),
    "grey and progressive": lambda: saved(plain().convert("L"), progressive=True),
    "a damaged colour profile": lambda: saved(plain(), icc_profile=b"nonsense"),
    "turned by exif": turned,
    "cropped to the figure": lambda: saved(plain().crop(ImageOps.invert(plain()).getbbox())),
}


@pytest.mark.parametrize("case", FILES)
def test_any_way_of_saving_gives_the_same_figure(case):
    kind, notes = kind_of(FILES[case]())
    assert (overlap(kind) > 0.93, notes) == (True, "")
    assert not kind.picture.image().getexif()


def test_the_picture_lies_on_its_silhouette_and_is_scaled_down():
    kind, _ = kind_of(drawing((2400, 1800), paper=(255, 255, 255), fill=RED, share=0.9))
    assert max(kind.picture.pixels) == 640
    assert colour_at(kind, 0, 0) == pytest.approx(RED, abs=6)
    assert max(colour_at(kind, -22 / 88, 3 / 88)) < 90  # the eye


def sun():
    page = Image.new("RGB", SIZE, WHITE)
    draw = ImageDraw.Draw(page)
    draw.ellipse([320, 220, 480, 380], (250, 200, 60))
    for way in np.exp(2j * np.pi * np.arange(8) / 8):
        draw.line([(400 + (way * r).real, 300 + (way * r).imag) for r in (105, 190)], "black", 2)
    draw.text((700, 570), "by me", fill="black")
    return photographed(page)


def test_parts_that_belong_together_stay_and_each_has_a_core():
    kind, _ = kind_of(sun())
    assert shapely.get_num_geometries(kind.silhouette.buffer(-0.1 / 12)) == 9
    assert np.ptp(np.reshape(kind.silhouette.bounds, (2, 2)), axis=0) == pytest.approx([1, 1], abs=0.02)


def test_the_cut_can_be_adjusted():
    assert kind_of(sun(), parts="largest")[0].silhouette.area == pytest.approx(np.pi / 4, abs=0.02)
    assert kind_of(sun(), margin=0.1)[0].silhouette.geom_type == "Polygon"
    assert kind_of(sun(), whole=True)[0].silhouette.area == pytest.approx(0.75, abs=0.01)
    open_fish = photo(gap=0.15)
    assert overlap(kind_of(open_fish, gaps=0)[0]) < 0.5 < 0.9 < overlap(kind_of(open_fish)[0])
    faint = drawing(SIZE, paper=(255, 255, 255), pen=(243, 243, 243), width=0.01)
    assert overlap(kind_of(faint, sensitivity=0.9)[0]) > 0.9


@pytest.mark.parametrize("settings", [{"gaps": 3}, {"sensitivity": float("nan")}, {"parts": "some"}, {"whole": 1}])
def test_a_bad_setting_is_named(settings):
    with pytest.raises(tearsim.InputError, match=next(iter(settings))):
        Cutout(**settings)


def rounded_tile():
    tile = Image.new("RGBA", (500, 500))
    ImageDraw.Draw(tile).rounded_rectangle([0, 0, 499, 499], 80, (30, 90, 200))
    tile.alpha_composite(cut_out("white", 440), (25, 50))
    return tile


PAGE = 'viewBox="0 0 100 100"'
TRIANGLE = '<path fill="{}" d="M50 10L90 90H10z"/>'
TILES = {
    "svg": lambda: svg('<path d="M0 0h100v100H0z"/>' + TRIANGLE.format("#fff"), PAGE),
    "rounded svg": lambda: svg('<rect width="100" height="100" rx="15" fill="navy"/>' + TRIANGLE.format("#fff"), PAGE),
    "jpeg": lambda: drawing((400, 400), paper=(0, 0, 0), pen=None, fill=(255, 255, 255)),
    "rounded png": rounded_tile,
}


@pytest.mark.parametrize("case", TILES)
def test_a_tile_is_dropped_unless_it_is_asked_for(case):
    kind, notes = kind_of(TILES[case]())
    assert kind.silhouette.area < 0.51
    assert max(bytes.fromhex(kind.colour[1:])) < 80
    assert "+tile" in notes
    kept, notes = kind_of(TILES[case](), "Fish+Tile")
    assert (kept.name, kept.silhouette.area > 0.95, notes) == ("fish", True, "")


def test_a_round_icon_that_fills_its_page_is_no_tile():
    kind, notes = kind_of(svg('<circle cx="50" cy="50" r="50" fill="red"/>' + TRIANGLE.format("#fff"), PAGE))
    assert (kind.silhouette.area, notes) == (pytest.approx(np.pi / 4, abs=0.01), "")


def test_white_art_gets_ink_and_pale_art_an_outline():
    assert kind_of(svg(TRIANGLE.format("white"), PAGE))[0].colour == INK
    assert dark_share(kind_of(cut_out("white"))[0]) > 0.4
    assert 0.05 < dark_share(kind_of(cut_out((255, 250, 170)))[0]) < 0.25
    assert dark_share(kind_of(cut_out((240, 160, 40)))[0]) == 0
    kind, _ = kind_of(svg(TRIANGLE.format("#ffc"), PAGE))
    (_, fill), (line, ink) = kind.painted
    assert (fill, ink, kind.silhouette.buffer(1e-9).covers(line)) == ("#ffffcc", INK, True)


def test_a_bare_polygon_is_outlined_and_built_in_art_is_not():
    sheet = tearsim.load_sheet({"size": [50, 50], "front": [{"kind": "axe", "polygon": [[0, 0], [20, 0], [0, 20]]}]})
    line, ink = sheet.front[0].painted[-1]
    assert (ink, line.covers(sheet.front[0].silhouette.boundary)) == (INK, True)
    icons = tearsim.load_sheet("meadow").icons + tearsim.load_sheet("den").icons
    assert all(len(icon.kind.painted) == len(icon.kind.art) for icon in icons)


GRADIENT = '<linearGradient id="g"><stop stop-color="red"/><stop offset="1" stop-color="blue"/></linearGradient>'


def test_svg_art_keeps_its_gradient_mask_and_text():
    mask = '<mask id="m"><rect width="100" height="60" fill="#fff"/></mask>'
    box = '<rect x="10" y="20" width="80" height="70" fill="url(#g)" mask="url(#m)"/>'
    text = '<text x="38" y="52" font-size="30" font-family="sans-serif" fill="lime">█</text><text y="99">By me</text>'
    kind, notes = kind_of(svg(GRADIENT + mask + box + text, PAGE))
    assert kind.silhouette.area == pytest.approx(0.5)
    assert colour_at(kind, -0.48, 0) == pytest.approx((250, 0, 5), abs=8)
    assert colour_at(kind, 0.48, 0) == pytest.approx((5, 0, 250), abs=8)
    assert colour_at(kind, 0, 0) == pytest.approx((0, 255, 0), abs=8)
    assert "gradient" not in notes


def test_svg_that_only_wraps_a_picture_is_cut_out_like_one():
    uri = kind_of(cut_out())[0].picture.uri
    kind, _ = kind_of(svg(f'<image x="20" y="20" width="50" height="50" xlink:href="{uri}"/>', PAGE))
    assert overlap(kind) > 0.93


def test_a_file_that_svg_art_names_is_not_drawn(tmp_path):
    Image.new("RGB", (9, 9), "lime").save(tmp_path / "secret.png")
    link = f'href="{tmp_path / "secret.png"}"'
    body = f'<rect width="80" height="80" fill="url(#g)"/><image width="80" height="80" {link}/>'
    body += f'<filter id="f"><feImage xlink:{link}/></filter><rect width="80" height="80" filter="url(#f)"/>'
    assert colour_at(kind_of(svg(GRADIENT + body, PAGE))[0], 0, 0)[1] < 10


def test_a_picture_with_no_plain_background_is_kept_whole():
    patches = np.random.default_rng(0).integers(0, 256, (9, 12, 3), dtype=np.uint8)
    kind, notes = kind_of(Image.fromarray(patches).resize((400, 300), Image.BICUBIC))
    assert (kind.silhouette.area, "whole picture" in notes) == (pytest.approx(0.74, abs=0.01), True)


BAD = {
    "file is empty": lambda: b"",
    "not a PNG, JPEG, WebP, HEIC, AVIF, GIF or SVG picture. Export": lambda: b"Dear diary",
    "not a PNG, JPEG": lambda: saved(plain(), "TIFF"),
    "damaged or cut short. Copy": lambda: saved(photo())[:9000],
    "cut short": lambda: saved(cut_out(), "PNG")[:900],
    "damaged": lambda: saved(cut_out(), "WEBP")[:200],
    "9,000 × 9,000 is over the limit of 65,000,000 pixels": lambda: saved(Image.new("1", (9000, 9000)), "PNG"),
    "blank": lambda: saved(Image.new("RGB", (300, 200), "white")),
    "is blank": lambda: saved(Image.new("RGBA", (1, 1)), "PNG"),
    "picture is blank": lambda: saved(photographed(on_table(Image.new("RGB", SIZE, WHITE)), shadow=0.3)),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_picture_is_named_with_what_to_do(cause, tmp_path):
    (tmp_path / "fish.png").write_bytes(BAD[cause]())
    with pytest.raises(tearsim.InputError, match=rf"fish\.png: .*{cause}"):
        kind_from_flag(f"fish=monster:{tmp_path / 'fish.png'}")
