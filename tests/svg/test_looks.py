"""A drawing that has been read looks as it does in a browser."""

import io

import numpy as np
from PIL import Image, ImageFilter

import tearsim
from support.svg import SAMPLES, noted


def screenshot(page, path):
    page.goto(path.as_uri())
    picture = page.screenshot(clip={"x": 0, "y": 0, "width": 454, "height": 303})
    return np.asarray(Image.open(io.BytesIO(picture)).convert("RGB"), int)


def test_a_drawing_looks_the_same_after_it_is_read_and_saved(browser, tmp_path):
    tearsim.save_sheet(noted(tearsim.load_sheet, SAMPLES / "features.svg")[0], tmp_path / "read.svg")
    with browser.new_page(device_scale_factor=2.54) as page:
        drawn, again = (screenshot(page, path) for path in (SAMPLES / "features.svg", tmp_path / "read.svg"))
    assert (drawn < 250).any(axis=2).mean() > 0.2
    # Edges may be smoothed differently, but no patch 0.3 mm across may differ.
    differs = Image.fromarray(np.abs(drawn - again).max(axis=2).astype(np.uint8))
    assert np.asarray(differs.filter(ImageFilter.MinFilter(3))).max() < 10
