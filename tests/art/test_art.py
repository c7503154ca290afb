"""The built-in artwork, checked as plain data so that the loader can't hide a defect by repairing it."""

import json
import re
from importlib.resources import files
from itertools import combinations

import pytest
from shapely import Polygon, affinity, get_parts, union_all

KINDS = json.loads((files("tearsim") / "data" / "kinds.json").read_text(encoding="utf-8"))
SMALL_ICON_MM = 12
THINNEST_MM = 0.7

every_kind = pytest.mark.parametrize("name", KINDS)


def rings(shape):
    return [shape["polygon"], *shape.get("holes", [])]


def polygons(name):
    return [Polygon(shape["polygon"], shape.get("holes")) for shape in KINDS[name]["art"]]


def small_silhouette(name):
    """The silhouette in mm, as a small icon centred on the origin."""
    silhouette = polygons(name)[0]
    left, top, right, bottom = silhouette.bounds
    centred = affinity.translate(silhouette, -(left + right) / 2, -(top + bottom) / 2)
    scale = SMALL_ICON_MM / max(right - left, bottom - top)
    return affinity.scale(centred, scale, scale, origin=(0, 0))


def grey(fill):
    """Rec. 601 luma, from 0 for black to 1 for white."""
    red, green, blue = bytes.fromhex(fill[1:])
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


def test_the_kinds_have_their_categories_and_values():
    assert {name: (kind["category"], kind.get("value")) for name, kind in KINDS.items()} == {
        **dict.fromkeys(["sword", "axe", "tome", "bow"], ("weapon", None)),
        **dict.fromkeys(["skeleton", "slime", "bird", "goblin"], ("monster", None)),
        **dict.fromkeys(["cyclops", "dragon"], ("boss", None)),
        "coin": ("treasure", 1),
        "chest": ("treasure", 2),
        "curse": ("curse", 2),
    }


@every_kind
def test_shapes_are_valid_polygons_with_a_colour(name):
    for shape, polygon in zip(KINDS[name]["art"], polygons(name), strict=True):
        assert set(shape) <= {"polygon", "fill", "holes"}
        assert re.fullmatch("#[0-9a-f]{6}", shape["fill"])
        assert polygon.is_valid
        assert polygon.area > 0


@every_kind
def test_coordinates_have_one_decimal_on_a_box_of_100(name):
    values = [value for shape in KINDS[name]["art"] for ring in rings(shape) for point in ring for value in point]
    assert all(value == round(value, 1) for value in values)
    assert (min(values), max(values)) == pytest.approx((0, 100), abs=0.2)


@every_kind
def test_the_first_shape_is_the_whole_silhouette(name):
    shapes = polygons(name)
    assert not shapes[0].interiors
    assert union_all(shapes).equals(shapes[0])


@every_kind
def test_a_dark_outline_surrounds_the_colours(name):
    ink, *colours = polygons(name)
    ink_fill, *fills = (shape["fill"] for shape in KINDS[name]["art"])
    assert grey(ink_fill) < 0.2
    assert len(set(fills)) >= 3
    assert ink.exterior.distance(union_all(colours)) > 2


@every_kind
def test_the_art_is_light_enough_to_repeat_over_a_sheet(name):
    art = KINDS[name]["art"]
    most_in_silhouette, most_in_all = (200, 1000) if KINDS[name]["category"] == "boss" else (160, 700)
    assert len(art) <= 30
    assert len(art[0]["polygon"]) <= most_in_silhouette
    assert sum(len(ring) for shape in art for ring in rings(shape)) <= most_in_all


@every_kind
def test_no_part_of_a_small_icon_is_too_thin_to_see(name):
    silhouette = small_silhouette(name)
    thick = silhouette.buffer(-THINNEST_MM / 2)
    assert len(get_parts(thick)) == 1
    # The margin allows for the corners of a flattened curve.
    assert thick.buffer(THINNEST_MM / 2 + 0.05).covers(silhouette)


@every_kind
def test_the_silhouette_is_compact_but_no_plain_polygon(name):
    silhouette = small_silhouette(name)
    assert 0.6 < silhouette.area / silhouette.convex_hull.area < 0.92


def test_silhouettes_of_one_size_differ():
    silhouettes = {name: small_silhouette(name) for name in KINDS}
    overlaps = {
        (name, other_name): (one & other).area / (one | other).area
        for (name, one), (other_name, other) in combinations(silhouettes.items(), 2)
    }
    assert {pair: overlap for pair, overlap in overlaps.items() if overlap >= 0.75} == {}
