"""A picture inside a sheet carries no metadata, stays upright, loses nothing when saved, and fits the file."""

import base64
import io
import json
import re

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

import tearsim
from support.photos import drawing, saved
from tearsim.formats.pictures.coding import encoded
from tearsim.formats.pictures.fitting import fitted_kinds
from tearsim.quest.icons import Kind, Shape

SECRET = b"17 Elm Street"
FISH = drawing((120, 90), fill="red", width=0.02)
SQUARE = [[0, 0], [20, 0], [20, 20], [0, 20]]


def located(form, image=FISH, orientation=1):
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x0112], exif[0x8825] = orientation, {1: "N", 2: (51.0, 30.0, 0.0), 18: SECRET.decode()}
    text.add_text("Location", SECRET.decode())
    more = {"save_all": True, "append_images": [image]} if form == "MPO" else {}
    return saved(image, form, exif=exif, xmp=SECRET, comment=SECRET, pnginfo=text, progressive=True, **more)


def sheet_with(data):
    uri = "data:image/png;base64," + base64.b64encode(data).decode()
    picture = {"data": uri, "box": [0, 0, 20, 20]}
    kind = {"category": "weapon", "art": [{"polygon": SQUARE, "fill": "#ff0000"}], "picture": picture}
    front = [{"kind": "fish", "at": [60, 60], "size": 20}, {"kind": "axe", "polygon": SQUARE, "picture": picture}]
    pictures = {"background": {"front": uri}, "scans": {"back": picture}}
    return tearsim.load_sheet({"size": [99, 99], "kinds": {"fish": kind}, "front": front} | pictures)


def pictures_in(path):
    return [base64.b64decode(data) for data in re.findall(r"base64,([\w+/=]+)", path.read_text("utf-8"))]


@pytest.mark.parametrize("name", ["sheet.json", "sheet.svg"])
@pytest.mark.parametrize("form", ["JPEG", "MPO", "PNG", "WEBP"])
def test_metadata_goes_and_every_pixel_stays(form, name, tmp_path):
    original = located(form) + SECRET
    tearsim.save_sheet(sheet_with(original), tmp_path / name)
    first = pictures_in(tmp_path / name)
    assert len(first) >= 4
    for data in first:
        image = Image.open(io.BytesIO(data))
        assert (SECRET in data, dict(image.getexif())) == (False, {})
        assert image.tobytes() == Image.open(io.BytesIO(original)).tobytes()
    tearsim.save_sheet(tearsim.load_sheet(tmp_path / name), tmp_path / name)
    assert pictures_in(tmp_path / name) == first


def test_a_picture_put_into_an_svg_sheet_loses_its_metadata(tmp_path):
    tearsim.save_sheet(sheet_with(saved(FISH)), tmp_path / "sheet.svg")
    text = (tmp_path / "sheet.svg").read_text("utf-8")
    text = re.sub(r"base64,[\w+/=]+", "base64," + base64.b64encode(located("JPEG")).decode(), text)
    (tmp_path / "sheet.svg").write_text(text, "utf-8")
    tearsim.save_sheet(tearsim.load_sheet(tmp_path / "sheet.svg"), tmp_path / "sheet.json")
    assert [SECRET in data for data in pictures_in(tmp_path / "sheet.json")] == [False] * 4


@pytest.mark.parametrize("form", ["JPEG", "PNG", "AVIF"])
def test_a_turned_picture_is_stored_upright_in_a_format_that_all_can_draw(form):
    picture = sheet_with(located(form, FISH.rotate(90, expand=True), orientation=6)).front_picture
    assert (picture.media_type in ("image/png", "image/jpeg"), SECRET in picture.data) == (True, False)
    assert np.abs(np.asarray(picture.image().convert("RGB"), int) - FISH).mean() < 8


def test_many_photographs_are_scaled_until_their_sheet_can_be_saved(tmp_path):
    noise = encoded(Image.fromarray(np.random.default_rng(0).integers(0, 256, (640, 640, 3), dtype=np.uint8)))
    small = encoded(FISH)
    kinds = [
        Kind(f"k{n}", "weapon", art=(Shape(tuple(map(tuple, SQUARE)), "#ff0000"),), picture=noise) for n in range(30)
    ]
    kinds.append(Kind("small", "weapon", art=kinds[0].art, picture=small))
    assert fitted_kinds(kinds[-3:]) == tuple(kinds[-3:])
    fitted = fitted_kinds(kinds)
    assert (fitted[0].picture.box, fitted[-1].picture) == (noise.box, small)
    assert 450 < fitted[0].picture.pixels[0] < 640
    assert fitted_kinds(kinds[:20], beside=[noise] * 10 + [None])[0].picture.pixels[0] < 640
    front = [{"kind": kind.name, "at": [50, 50], "size": 20} for kind in fitted]
    tearsim.save_sheet(tearsim.load_sheet({"size": [99, 99], "front": front}, kinds=fitted), tmp_path / "sheet.json")
    assert len(json.loads((tmp_path / "sheet.json").read_text("utf-8"))["kinds"]) == 31
