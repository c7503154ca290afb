"""The PDF is rendered by an independent reader and measured."""

import numpy as np
import pypdfium2
import pytest
import shapely

import tearsim
from support.drawing import COLOURS, Page, flat_sheet, furthest_from, page_texts, sheet_pdf
from tearsim.draw.print import calibration

PAPER = {"a4": (210, 297), "letter": (215.9, 279.4)}


def middle(icon, sheet):
    shape = icon.silhouette if icon.side == "front" else sheet.mirror(icon.silhouette)
    return np.array(shape.centroid.coords[0])


def placement(sheet, front):
    """The map from the page to the sheet, as the three front icons show it."""
    printed = [[*front.spots(COLOURS[icon.kind.name]).mean(axis=0), 1] for icon in sheet.front]
    matrix = np.linalg.solve(printed, [middle(icon, sheet) for icon in sheet.front])
    return matrix[:2], matrix[2]


@pytest.mark.parametrize("flip", ["long", "short"])
@pytest.mark.parametrize("page", PAPER)
@pytest.mark.parametrize(("size", "origin"), [((148, 210), (0, 0)), ((240, 130), (-31, 17))], ids=["upright", "wide"])
def test_the_size_is_true_and_each_back_icon_lies_behind_its_front_position(size, origin, page, flip):
    sheet = flat_sheet(*size, origin=origin)
    pdf = sheet_pdf(sheet, page=page, flip=flip)
    front, back = Page(pdf, 0), Page(pdf, 1)
    assert len(page_texts(pdf)) == 2
    assert front.size == pytest.approx(PAPER[page], abs=0.01)
    assert back.size == pytest.approx(PAPER[page], abs=0.01)

    (x, y), (width, height) = front.size / 2, sorted(size)
    assert front.upright_line(x + width / 2, y) - front.upright_line(x - width / 2, y) == pytest.approx(width, abs=0.1)
    assert front.level_line(x, y + height / 2) - front.level_line(x, y - height / 2) == pytest.approx(height, abs=0.1)

    turn, shift = placement(sheet, front)
    assert turn @ turn.T == pytest.approx(np.eye(2), abs=1e-3)
    assert np.linalg.det(turn) > 0
    assert front.size / 2 @ turn + shift == pytest.approx(np.add(origin, np.divide(size, 2)), abs=0.1)
    for icon in sheet.back:
        seen = back.through(back.spots(COLOURS[icon.kind.name]), flip) @ turn + shift
        assert np.hypot(*(seen.mean(axis=0) - middle(icon, sheet))) < 0.1
        assert furthest_from(sheet.mirror(icon.silhouette), seen) < 0.1


def test_the_built_in_art_prints_within_the_silhouette_that_is_scored():
    sheet = tearsim.load_sheet(
        {"size": [60, 40], "front": [{"kind": "dragon", "at": [25, 20], "size": 24, "rotate": 40}]}
    )
    dark, x, y = Page(sheet_pdf(sheet), 0).ink(76, 129.5, 134, 167.5)
    rows, columns = np.nonzero(dark > 0.5)
    inked = np.column_stack([x[columns] - 75, y[rows] - 128.5])
    silhouette = sheet.front[0].silhouette
    assert furthest_from(silhouette, inked[::7]) < 0.1
    assert shapely.multipoints(inked).bounds == pytest.approx(silhouette.bounds, abs=0.2)


@pytest.mark.parametrize("flip", ["long", "short"])
def test_the_back_offset_moves_only_the_back_right_and_down(flip):
    plain, moved = (sheet_pdf(flat_sheet(), flip=flip, back_offset=offset) for offset in ((0, 0), (1.5, -3)))
    for number, colour, shift in ((0, "wand", (0, 0)), (1, "gem", (1.5, -3))):
        before, after = (Page(pdf, number, 6).spots(COLOURS[colour]).mean(axis=0) for pdf in (plain, moved))
        assert after - before == pytest.approx(shift, abs=0.1)


@pytest.mark.parametrize("flip", ["long", "short"])
def test_the_calibration_reading_is_the_offset_that_undoes_the_drift(flip):
    drift, tried = np.array([2.5, -1.0]), np.array([-1.0, 0.0])
    pdf = sheet_pdf(None, calibration=True, flip=flip, back_offset=tried)
    front, back = Page(pdf, 0), Page(pdf, 1)
    centre, places = back.size / 2, np.arange(len(calibration.READINGS)) - len(calibration.READINGS) // 2

    x, y = centre + calibration.RIGHT_GAUGE
    line = front.through([front.upright_line(*front.through([x, y], flip)), 0], flip)[0]
    dashes = np.array([back.upright_line(x, y + n * calibration.RIGHT_STEP, reach=7) for n in places])
    right = np.abs(dashes + drift[0] - line)
    x, y = centre + calibration.DOWN_GAUGE
    line = front.through([0, front.level_line(*front.through([x, y], flip))], flip)[1]
    dashes = np.array([back.level_line(x + n * calibration.DOWN_STEP, y, reach=7) for n in places])
    down = np.abs(dashes + drift[1] - line)

    assert max(right.min(), down.min()) < 0.1
    labels = pypdfium2.PdfDocument(pdf)[1].get_textpage()

    def label(x, y):
        left, bottom = np.array([x - 4, back.size[1] - y - 2]) * 72 / 25.4
        return float(labels.get_text_bounded(left, bottom, left + 23, bottom + 11))

    x, y = centre + tried + calibration.RIGHT_GAUGE
    assert label(x + 19, y + places[right.argmin()] * calibration.RIGHT_STEP) == -drift[0]
    x, y = centre + tried + calibration.DOWN_GAUGE
    assert label(x + places[down.argmin()] * calibration.DOWN_STEP, y + 13) == -drift[1]
    x, y = front.through(centre + calibration.STAR, flip)
    assert front.ink(x - 1, y - 1, x + 1, y + 1)[0].min() > 0.9


def test_both_rulers_are_ten_centimetres_long():
    front = Page(sheet_pdf(flat_sheet(148, 210)), 0)
    x, y = front.size / 2
    below, beside = y + 105 + 9.5 + 2, x + 74 + 9.5 + 2  # only the centimetre ticks reach this far
    assert front.upright_line(x + 50, below) - front.upright_line(x - 50, below) == pytest.approx(100, abs=0.1)
    assert front.level_line(beside, y + 50) - front.level_line(beside, y - 50) == pytest.approx(100, abs=0.1)


def test_every_edge_can_still_be_found_after_the_sides_are_cut_off():
    pdf = sheet_pdf(flat_sheet(148, 210))
    front, back = Page(pdf, 0), Page(pdf, 1)
    assert front.upright_line(31, 38) == pytest.approx(31, abs=0.1)  # a crop mark
    for x in (32, 105, 178):
        assert (front.level_line(x, 43.5, 0.5), front.level_line(x, 253.5, 0.5)) == pytest.approx(
            (43.5, 253.5), abs=0.1
        )
    assert back.ink(27, 39.5, 40, 257.5)[0].max() == 0  # 4 mm of drift brings no mark onto the sheet


def test_a_shaped_sheet_gets_its_outline_and_its_icons_stop_there():
    outline = [[0, 0], [100, 0], [100, 28], [50, 28], [50, 140], [0, 140]]
    front = Page(sheet_pdf(flat_sheet(outline=outline)), 0)
    corner = np.array([55, 78.5])
    assert front.upright_line(*corner + np.array([50, 90])) == pytest.approx(105, abs=0.1)
    assert furthest_from(shapely.Polygon(outline), front.spots(COLOURS["imp"]) - corner) < 0.1


def test_the_pages_are_vectors_and_ask_not_to_be_scaled():
    pdf = sheet_pdf(flat_sheet(), flip="short")
    kinds = {thing.type for page in pypdfium2.PdfDocument(pdf) for thing in page.get_objects()}
    assert pypdfium2.raw.FPDF_PAGEOBJ_PATH in kinds
    assert pypdfium2.raw.FPDF_PAGEOBJ_IMAGE not in kinds
    assert b"/PrintScaling /None" in pdf
    assert b"/DuplexFlipShortEdge" in pdf
