"""Kinds whose art is a picture: the right way up, cut to what is scored, and embedded once."""

import io
import xml.etree.ElementTree as ET

import numpy as np
import pypdf
import pypdfium2
import pytest
import resvg_py
from PIL import Image

import tearsim
from support.drawing import pixels, where
from support.pictured import BLUE, GREEN, RED, pictured_sheet

SHEET = pictured_sheet()


def rendered(subject, path):
    figure = tearsim.plot(subject, path)
    if path.suffix == ".pdf":
        return np.asarray(pypdfium2.PdfDocument(path)[0].render().to_pil().convert("RGB"))
    if path.suffix == ".svg":
        png = resvg_py.svg_to_bytes(svg_string=path.read_text("utf-8"), dpi=72, skip_system_fonts=True)
        return np.asarray(Image.open(io.BytesIO(bytes(png))).convert("RGB"))
    return pixels(figure)


@pytest.mark.parametrize("name", ["a.png", "a.pdf", "a.svg"])
def test_a_picture_is_upright_turned_with_its_icon_and_cut_to_its_silhouette(tmp_path, name):
    image = rendered(SHEET, tmp_path / name)
    red, blue = where(image, RED), where(image, BLUE)
    between = red[:, 1].mean()
    (upright_red, turned_red), (upright_blue, turned_blue) = (
        (spots[spots[:, 1] < between].mean(axis=0), spots[spots[:, 1] > between].mean(axis=0)) for spots in (red, blue)
    )
    assert np.sign((upright_blue - upright_red).round(-1)).tolist() == [1, 1]
    assert np.sign((turned_blue - turned_red).round(-1)).tolist() == [-1, 1]
    assert not len(where(image, GREEN))


@pytest.mark.parametrize("name", ["a.png", "a.pdf", "a.svg"])
def test_a_torn_picture_is_shared_out_among_its_pieces(tmp_path, name):
    halves = tearsim.score(SHEET, [[[-1, 22], [101, 22]]], [])
    largest = halves.pieces[0].area / sum(piece.area for piece in halves.pieces)
    image = rendered(halves, tmp_path / name)
    assert largest > 0.8
    assert len(where(image, RED)) == pytest.approx(len(where(image, BLUE)), rel=0.15)


def test_a_picture_is_embedded_once(tmp_path):
    for name in ("a.pdf", "a.svg"):
        tearsim.plot(SHEET, tmp_path / name)
    sizes = [image.image.size for image in pypdf.PdfReader(tmp_path / "a.pdf").pages[0].images]
    assert sizes.count((90, 90)) == 1
    uri = SHEET.front[0].pictured.uri
    assert [uri in image.attrib.values() for image in ET.parse(tmp_path / "a.svg").findall(".//{*}image")].count(
        True
    ) == 1
