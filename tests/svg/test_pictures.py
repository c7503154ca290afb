"""Pictures, backgrounds and the deck go through SVG, and an image in a drawing can be an icon."""

import base64
import re

import pytest

import tearsim
from support.photos import cut_out, saved
from support.svg import SAMPLES, front, sheet_of
from tearsim.formats.sheet_json import sheet_to_dict
from tearsim.formats.svg.sheet_out import sheet_to_svg


@pytest.fixture(scope="module")
def sheet():
    return tearsim.load_sheet(SAMPLES / "sheet-v2.json")


def test_all_comes_back_and_each_picture_is_written_once(sheet):
    text = sheet_to_svg(sheet)
    again, notes = sheet_of(text)
    assert (sheet_to_dict(again), notes) == (sheet_to_dict(sheet), "")
    assert text.count(sheet.front[0].kind.picture.uri) == 1


def test_deleting_the_backgrounds_image_removes_it(sheet):
    again, _ = sheet_of(re.sub(r'<image id="front-background"[^>]*>', "", sheet_to_svg(sheet)))
    assert (again.front_picture, again.back_scan, again.deck) == (None, sheet.back_scan, sheet.deck)


@pytest.mark.parametrize(
    ("place", "bounds"),
    [
        ('x="10" y="20" width="50" height="50"', (14, 22, 58, 60)),
        ('width="100" height="50"', (29, 2, 73, 40)),
        ('width="50" height="50" transform="matrix(-1 0 0 1 60 0)"', (12, 2, 56, 40)),
        ('width="50" height="50" clip-path="url(#c)"', (10, 10, 30, 30)),
    ],
)
def test_an_embedded_image_named_for_a_kind_is_an_icon(place, bounds):
    uri = "data:image/png;base64," + base64.b64encode(saved(cut_out(), "PNG")).decode()
    clip = '<clipPath id="c"><rect x="10" y="10" width="20" height="20"/></clipPath>'
    (icon,) = sheet_of(front(f'<image id="slime" {place} xlink:href="{uri}"/>', clip))[0].front
    assert icon.silhouette.bounds == pytest.approx(bounds, abs=0.4)
    assert icon.pictured.box == pytest.approx(icon.silhouette.bounds, abs=0.01)
    image = icon.pictured.image()
    assert image.getpixel((image.width * 0.6, image.height * 0.6))[:3] == pytest.approx((220, 60, 40), abs=8)
