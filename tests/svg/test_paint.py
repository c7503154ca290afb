"""An imported icon keeps its shape and its colours."""

import math

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import tearsim
from support.svg import MM, SPACE, front, icon_of, noted, sheet_of, svg
from tearsim.formats.own_kinds import kind_from_flag, parse_kind

SQUARE = 'd="M10 10h10v10H10z"'


def colour_at(icon, x, y):
    return next((fill for area, fill in reversed(icon.painted) if area.contains(shapely.Point(x, y))), None)


@pytest.mark.parametrize(
    ("drawing", "colour"),
    [
        (f"<path {SQUARE}/>", "#000000"),
        (f'<g fill="Teal"><path fill="inherit" {SQUARE}/></g>', "#008080"),
        (f'<g color="#f80"><path fill="currentColor" {SQUARE}/></g>', "#ff8800"),
        (f'<path class="b a" fill="red" {SQUARE}/>', "#0000ff"),
        (f'<path class="a" style="FILL: rgb(0 50.2% 0)" {SQUARE}/>', "#008000"),
        (f'<g><g/><path data-x="1" {SQUARE}/></g>', "#000080"),
        (f'<path class="loud" style="fill:red" {SQUARE}/>', "#ffff00"),
        (f'<g class="c"><g><path class="a" {SQUARE}/></g></g>', "#00ffff"),
        (f'<g class="c"><path class="a" {SQUARE}/></g>', "#ff00ff"),
        (f'<path fill="green" fill-opacity="null" opacity="undefined" stroke="null" {SQUARE}/>', "#008000"),
        (f'<path fill="#008000 icc-color(p, 1, 0, 1, 0)" {SQUARE}/>', "#008000"),
        (f'<g fill="red" stroke="red"><path style="fill:initial;opacity:initial" {SQUARE}/></g>', "#000000"),
        (f'<g stroke="red" stroke-width="40"><path fill="blue" stroke="Initial" {SQUARE}/></g>', "#0000ff"),
        (f'<path fill="hsv(1,200%,3%)" {SQUARE}/>', "#000000"),
        (f'<path fill="hsl(120, 100%, 25%)" {SQUARE}/>', "#008000"),
        (f'<path fill="#00f" {SQUARE}/><g opacity=".5"><path fill="red" fill-opacity="40%" {SQUARE}/></g>', "#3300cc"),
        (f'<path fill="url(#Linked)" {SQUARE}/>', "#bf0040"),
        ('<use xlink:href="#shape" fill="lime"/>', "#00ff00"),
    ],
)
def test_colours(drawing, colour):
    before = (
        "<style><![CDATA[.a{fill:lime} /* .a{fill:red} */ .b,.z{fill:blue} .loud{fill:yellow!important}"
        "g ~ [data-x]:last-child{fill:navy} path::before{fill:red} path:hover{fill:red}"
        ".c>.a{fill:#f0f} .c g .a{fill:cyan} path.none{fill:none}]]></style>"
        f'<defs><path id="shape" {SQUARE}/><radialGradient id="Linked" xlink:href="#stops"/>'
        '<linearGradient id="stops"><stop offset="50%" style="stop-color:red"/><stop offset="1" stop-color="blue"/>'
        "</linearGradient></defs>"
    )
    icon, notes = icon_of(drawing, before)
    assert colour_at(icon, 15, 15) == colour
    assert ("gradient" in notes) == ("Linked" in drawing)


@pytest.mark.parametrize(
    ("hole", "rule", "colour"),
    [("h4v4h-4z", "nonzero", "#000000"), ("h4v4h-4z", "evenodd", None), ("v4h4v-4z", "nonzero", None)],
)
def test_fill_rules_leave_holes_in_the_paint_but_not_in_the_silhouette(hole, rule, colour):
    icon, _ = icon_of(f'<path fill-rule="{rule}" d="M10 10h10v10H10zM13 13{hole}"/>')
    assert (colour_at(icon, 15, 15), icon.silhouette.area) == (colour, 100)


@pytest.mark.parametrize(
    ("attributes", "area"),
    [
        ('d="M10 10h10"', 20),
        ('d="M10 10h10" stroke-linecap="square"', 24),
        ('d="M10 10h10" stroke-linecap="round"', 20 + math.pi),
        ('d="M10 10z" stroke-linecap="round"', math.pi),
        ('d="M10 10h10" transform="scale(1 3)"', 60),
        (SQUARE, 144),
        (f'{SQUARE} stroke-linejoin="bevel"', 142),
        (f'{SQUARE} stroke-miterlimit="1.4"', 142),
        (f'{SQUARE} stroke-linejoin="round"', 140 + math.pi),
    ],
)
def test_a_stroke_is_part_of_the_silhouette(attributes, area):
    icon, _ = icon_of(f'<path fill="none" stroke="red" stroke-width="2" {attributes}/>')
    assert icon.silhouette.area == pytest.approx(area, abs=0.05)


def test_a_stroke_leaves_the_fill_inside_it():
    # Shapely's buffer of this ring, run on past its start, has no hole.
    ring = "M15 47 58 6l-5 18L95 5 76 47l18-5-41 43z"
    icon, _ = icon_of(f'<path d="{ring}" fill="orange" stroke="navy" stroke-width="4" stroke-linejoin="round"/>')
    assert (colour_at(icon, 55, 45), colour_at(icon, 15, 47)) == ("#ffa500", "#000080")


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), min_size=4, max_size=4), st.integers(1, 9))
def test_a_round_stroke_covers_what_is_near_its_curve(points, width):
    data = "M{} {}C{} {} {} {} {} {}".format(*np.ravel(points))
    pen = f'fill="none" stroke="red" stroke-width="{width}" stroke-linejoin="round" stroke-linecap="round"'
    ((area, _),) = icon_of(f'<path d="{data}" {pen}/>')[0].painted
    t = np.linspace(0, 1, 400)[:, None]
    curve = shapely.LineString(sum(math.comb(3, n) * t**n * (1 - t) ** (3 - n) * points[n] for n in range(4)))
    spots = shapely.points(np.random.default_rng(0).uniform(-5, 35, (400, 2)))
    beyond = shapely.distance(spots, curve) - width / 2
    assert (shapely.contains(area, spots) == (beyond < 0))[abs(beyond) > 0.04].all()


def test_see_through_paint_shows_each_colour_under_it():
    under = '<rect x="12" y="12" width="2" height="2"/><rect x="14" y="14" width="2" height="2" fill="#00f"/>'
    icon, notes = icon_of(f'{under}<path {SQUARE} fill="#f00" opacity=".2"/>')
    assert [colour_at(icon, n, n) for n in (11, 13, 15)] == ["#ffcccc", "#330000", "#3300cc"]
    assert "see-through" in notes


def test_paint_order():
    icon, _ = icon_of(f'<path {SQUARE} fill="red" stroke="blue" stroke-width="2" paint-order="stroke"/>')
    assert (colour_at(icon, 10.5, 15), colour_at(icon, 9.5, 15)) == ("#ff0000", "#0000ff")


@pytest.mark.parametrize(
    ("drawing", "bounds"),
    [
        ('<use href="#s" x="10" y="10" width="20" height="40"/>', (10, 20, 30, 40)),
        ('<svg x="5" width="10" height="10" viewBox="0 0 2 2"><rect width="50%" height="9"/></svg>', (5, 0, 10, 10)),
        ('<circle r="5" transform="translate(20,20) skewX(45)"/>', (20 - 50**0.5, 15, 20 + 50**0.5, 25)),
        ('<rect width="1cm" height="10%" style="transform:translate(2px, 3px)"/>', (2, 3, 2 + 960 / 25.4, 11)),
        ('<circle r="5" clip-path="url(#c)" transform="translate(20 20)"/>', (20, 20, 25, 25)),
    ],
)
def test_symbols_viewports_transforms_and_clips(drawing, bounds):
    before = (
        '<symbol id="s" viewBox="-1 -1 2 2"><circle r="1"/></symbol>'
        '<clipPath id="c"><rect width="9" height="9"/></clipPath>'
        '<mask><rect width="99" height="99"/></mask><marker><circle r="70"/></marker>'
    )
    assert icon_of(drawing, before)[0].silhouette.bounds == pytest.approx(bounds, abs=0.02)


@pytest.mark.parametrize(("editor", "area"), [("", 25), ('inkscape:version="1.2.2"', 100)])
def test_a_symbol_is_cropped_as_its_editor_shows_it(editor, area):
    symbol = '<symbol id="sword"><path d="M-5-5H5V5H-5z"/></symbol>'
    sheet, _ = sheet_of(front('<use href="#sword" x="20" y="20"/>', symbol, page=f"{MM} {editor}"))
    assert sheet.front[0].silhouette.area == area


def kind_of(body, page='viewBox="0 0 24 24"'):
    return noted(parse_kind, "laser", "weapon", svg(body, page), "laser.svg")


@pytest.mark.parametrize("radius", [1e-4, 1, 1e6])
def test_a_kinds_art_can_have_any_scale(radius):
    kind, notes = kind_of(f'<circle r="{radius}"/>', "")
    assert (kind.silhouette.area, notes) == (pytest.approx(math.pi / 4, rel=0.002), "")


def test_a_white_background_is_left_out():
    kind, notes = kind_of('<rect width="24" height="24" fill="#fff"/><circle cx="12" cy="12" r="3"/>')
    assert kind.silhouette.area == pytest.approx(math.pi / 4, rel=0.002)
    assert "a white background was left out" in notes


def test_spare_parts_beside_the_page_are_left_out():
    kind, notes = kind_of('<circle cx="20" cy="12" r="9"/><circle id="spare" cx="60" cy="12" r="9"/>')
    assert kind.silhouette.area == pytest.approx(math.pi / 4, rel=0.002)
    assert "not on the page, so left out: 'spare'" in notes


def test_art_that_paints_nothing_is_refused():
    with pytest.raises(tearsim.InputError, match=r"laser\.svg: nothing in it is painted"):
        kind_of('<path d="M0 0h24v24H0z" fill="none"/>')


@pytest.mark.parametrize("path", sorted(SPACE.glob("*.svg")), ids=lambda path: path.stem)
def test_the_space_icons_are_one_piece_in_their_own_colours(path):
    kind, notes = noted(tearsim.load_kind, path.stem, "weapon", path)
    assert (kind.silhouette.geom_type, notes) == ("Polygon", "")
    assert all(shape.fill in path.read_text() or shape.fill == "#ffffff" for shape in kind.art)
    assert len({shape.fill for shape in kind.art}) >= 3


def test_the_kind_flag():
    gem = kind_from_flag(f"Gem=Treasure:3:{SPACE / 'crystal.svg'}")
    assert (gem.name, gem.category, gem.value, bool(gem.art)) == ("gem", "treasure", 3, True)
    assert [kind_from_flag(flag).value for flag in ("a=weapon", "a=curse", "chest=treasure")] == [0, 1, 2]


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("laser", "expected NAME=CATEGORY"),
        ("laser=wepon", "did you mean 'weapon'"),
        ("laser=weapon:2", "has no value"),
        ("gem=treasure:1.5", "whole number"),
        ("=weapon", "can't be the name"),
        (r"laser=weapon:C:\art\laser.svg", r"C:\\art\\laser\.svg: no such file"),
    ],
)
def test_a_bad_kind_flag_is_refused(flag, cause):
    with pytest.raises(tearsim.InputError, match=cause):
        kind_from_flag(flag)
