"""Pages for a print shop and large cards, rendered by an independent reader and measured."""

import io
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PIL import Image

import tearsim
from support.drawing import COLOURS, MM, Page, flat_deck, flat_sheet, furthest_from, page_texts, sheet_pdf, where
from tearsim.draw import palette
from tearsim.draw.print.printer import default_page
from tearsim.formats.backgrounds import parse_background


def rim(page):
    """The outermost whole pixels."""
    image = page.image
    return np.concatenate([image[1, 1:-1], image[-2, 1:-1], image[1:-1, 1], image[1:-1, -2]])


@pytest.mark.parametrize("bleed", [3, 8.5])
def test_each_face_has_its_own_page_with_true_boxes_and_colour_to_the_bleed(bleed):
    pdf = sheet_pdf(
        flat_sheet(scenery="sea"), cards=flat_deck(), bleed=bleed, score_sheet=True, page="letter", title=False
    )
    sizes = [(100, 140)] * 2 + [(63, 84)] * 8 + [(215.9, 279.4)] * 2
    for page, (width, height) in zip(pypdfium2.PdfDocument(pdf), sizes, strict=True):
        whole = pytest.approx([0, 0, width + 2 * bleed, height + 2 * bleed], abs=0.02)
        assert np.multiply(page.get_mediabox(), MM) == whole
        assert np.multiply(page.get_bleedbox(fallback_ok=False), MM) == whole
        trim = np.multiply(page.get_trimbox(fallback_ok=False), MM)
        assert trim == pytest.approx([bleed, bleed, bleed + width, bleed + height], abs=0.02)
    for number in range(4):
        assert rim(Page(pdf, number, 4)).min(axis=1).max() < 245
    assert (rim(Page(pdf, 2, 4)) == list(bytes.fromhex(palette.CARD_COLOURS["boss"][1:]))).all()
    assert [text.split()[0] for text in page_texts(pdf)[2:6]] == ["BOSS", "Boss", "MONSTER", "Monster"]


def test_backs_are_in_register_on_a_sheet_too_large_for_a_home_printer():
    sheet = flat_sheet(310, 90, origin=(-31, 17))
    pdf = sheet_pdf(sheet, bleed=3)
    front, back = Page(pdf, 0), Page(pdf, 1)
    for icon, shape in zip(sheet.icons, sheet.silhouettes, strict=True):
        colour = COLOURS[icon.kind.name]
        spots = (front.spots(colour) if icon.side == "front" else back.through(back.spots(colour), "long")) + (-34, 14)
        assert spots.mean(axis=0) == pytest.approx(shape.centroid.coords[0], abs=0.1)
        assert furthest_from(shape, spots) < 0.1


def test_a_background_picture_keeps_its_place_and_goes_on_to_the_bleed():
    image, data = Image.new("RGB", (100, 140), "#ffe080"), io.BytesIO()
    image.paste("#b0d0ff", (0, 0, 20, 140))
    image.save(data, "png")
    sheet = replace(flat_sheet(), front_picture=parse_background(data.getvalue(), "front.png"))
    page = Page(sheet_pdf(sheet, bleed=3, title=False), 0, 5)
    across = page.image[5 * 70]
    assert max(rim(page).min(axis=1).max(), across.min(axis=1).max(), page.image[:, 5 * 55].min(axis=1).max()) < 200
    assert (across[:, 2] > across[:, 0]).sum() / 5 == pytest.approx(23, abs=0.5)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"bleed": -1}, "bleed must be"),
        ({"bleed": 11}, "bleed must be"),
        ({"bleed": 3, "fill": True}, "--fill is for your own printer"),
        ({"bleed": 3, "back_offset": (1, 0)}, "--back-offset is for your own printer"),
        ({"language": "xx"}, "unknown language 'xx'; choose from en"),
    ],
)
def test_what_a_shop_cannot_use_is_refused(options, words):
    with pytest.raises(tearsim.InputError, match=words):
        sheet_pdf(flat_sheet(), **options)


def test_large_cards_fill_a_page_each():
    pdf = sheet_pdf(replace(flat_sheet(), deck=flat_deck()), large_cards=True, copies=0, one_sided=True, page="letter")
    assert len(page_texts(pdf)) == 4
    spots = where(Page(pdf, 0, 2).image, palette.CARD_COLOURS["boss"]) / 2
    assert np.ptp(spots, axis=0) == pytest.approx((3 * 63 + 4, 3 * 84 + 4), abs=1)


@pytest.mark.parametrize(
    ("variables", "width"),
    [
        ({"LANG": "es_MX.UTF-8"}, 215.9),
        ({"LANG": "en_US.UTF-8", "LC_PAPER": "de_DE.UTF-8"}, 210),
        ({"LANG": "ca_ES.UTF-8"}, 210),
        ({"LANG": "C.UTF-8"}, 210),
    ],
)
def test_the_paper_is_the_locales(monkeypatch, variables, width):
    monkeypatch.delenv("LC_PAPER")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    pdf = io.BytesIO()
    tearsim.print_sheet(None, pdf, score_sheet=True)
    assert pypdfium2.PdfDocument(pdf.getvalue())[0].get_width() * MM == pytest.approx(width, abs=0.1)


def test_a_browsers_first_language_gives_its_paper():
    assert [default_page(tag) for tag in ("fr-CA,fr;q=0.9", "en-GB,en-US;q=0.9", "es")] == ["letter", "a4", "a4"]
