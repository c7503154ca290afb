"""A drawing that has been read looks as it does in a browser."""

import io
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import sync_playwright

import tearsim
from support.svg import SAMPLES, noted

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


def screenshots(*paths):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(device_scale_factor=2.54)
        for path in paths:
            page.goto(path.as_uri())
            picture = page.screenshot(clip={"x": 0, "y": 0, "width": 454, "height": 303})
            yield np.asarray(Image.open(io.BytesIO(picture)).convert("RGB"), int)


@pytest.mark.skipif(CHROMIUM is None, reason="no Chromium on PATH")
def test_a_drawing_looks_the_same_after_it_is_read_and_saved(tmp_path):
    tearsim.save_sheet(noted(tearsim.load_sheet, SAMPLES / "features.svg")[0], tmp_path / "read.svg")
    # In a thread of its own, because Playwright can't start where another test's is still running.
    with ThreadPoolExecutor(1) as pool:
        drawn, again = pool.submit(list, screenshots(SAMPLES / "features.svg", tmp_path / "read.svg")).result()
    assert (drawn < 250).any(axis=2).mean() > 0.2
    # Edges may be smoothed differently, but no patch 0.3 mm across may differ.
    differs = Image.fromarray(np.abs(drawn - again).max(axis=2).astype(np.uint8))
    assert np.asarray(differs.filter(ImageFilter.MinFilter(3))).max() < 10
