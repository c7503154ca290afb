"""Files that real Inkscape has saved. With Inkscape on PATH, it edits and saves them again."""

import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import tearsim
from support.svg import SAMPLES, noted

INKSCAPE = shutil.which("inkscape")
needs_inkscape = pytest.mark.skipif(INKSCAPE is None, reason="Inkscape is not on PATH")

# Inkscape's command line counts in px: 96 of them are 25.4 mm.
MOVE_AND_TURN = "select-by-id:sword-1;transform-translate:48,24;transform-rotate:30"
EDITS = {
    "sword-1": "duplicate;transform-translate:0,192",
    "sword-2": "delete",
    "sword-3": "object-flip-horizontal",
    "sword-4": "object-set-attribute:inkscape:label,Bow",
    "sword-5": "clone-unlink;transform-rotate:10",
    "sword-6": "transform-grow:20",
    "axe-1": "transform-rotate:45",
    "axe-2,sword-6": "selection-group;transform-translate:0,48",
    "gem-1": "transform-translate:-96,0",
}
SMALL = {
    "size": [120, 80],
    "kinds": {
        "gem": {"category": "treasure", "value": 3, "art": [{"polygon": [[5, 0], [9, 4], [1, 9]], "fill": "teal"}]}
    },
    "front": [
        *({"kind": "sword", "at": [x, 15], "size": 16} for x in (15, 40, 65, 90)),
        *({"kind": "sword", "at": [x, 45], "size": 16, "rotate": 20} for x in (15, 40)),
        *({"kind": "axe", "polygon": [[x, 40], [x + 10, 40], [x + 10, 50], [x, 54]]} for x in (70, 90)),
    ],
    "back": [{"kind": "gem", "at": [100, 30], "size": 9}],
}


def edited(sheet, actions, folder):
    tearsim.save_sheet(sheet, folder / "exported.svg")
    command = [INKSCAPE, "exported.svg", f"--actions={actions};export-filename:saved.svg;export-do"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=120)
    return read(folder / "saved.svg")


def read(path):
    sheet, notes = noted(tearsim.load_sheet, path)
    assert notes == ""
    return sheet


def check_only_the_sword_moved(before, after):
    assert [icon.id for icon in after.icons] == [icon.id for icon in before.icons]
    for old, new in zip(before.icons, after.icons, strict=True):
        if old.id == "sword-1":
            assert new.rotate == pytest.approx(old.rotate + 30)
            # It turns about the middle of its box on the page, which is close to `at`.
            assert new.at == pytest.approx((old.at[0] + 12.7, old.at[1] + 6.35), abs=1)
        else:
            assert new.silhouette.hausdorff_distance(old.silhouette) < 0.05
            assert (new.at, new.size, new.rotate) == (old.at, old.size, old.rotate)


def test_a_meadow_that_inkscape_saved():
    check_only_the_sword_moved(read(SAMPLES / "sheet-v1.svg"), read(SAMPLES / "sheet-v1-inkscape.svg"))


@needs_inkscape
def test_moving_and_turning_an_icon_of_the_meadow(tmp_path):
    meadow = tearsim.load_sheet("meadow")
    check_only_the_sword_moved(meadow, edited(meadow, MOVE_AND_TURN, tmp_path))


@needs_inkscape
def test_every_kind_of_edit(tmp_path):
    before = tearsim.load_sheet(SMALL)
    actions = ";".join(f"select-clear;select-by-id:{ids};{edit}" for ids, edit in EDITS.items())
    icons = {icon.id: icon for icon in edited(before, actions, tmp_path).icons}
    assert sorted(icons) == ["axe-1", "axe-2", "bow-1", "gem-1", *(f"sword-{n}" for n in (1, 3, 5, 6, 7))]
    assert (icons["sword-1"].at, icons["sword-7"].at, icons["gem-1"].at) == ((15, 15), (15, 65.8), (74.6, 30))
    assert icons["sword-3"].silhouette.centroid.x == pytest.approx(
        130 - before.front[2].silhouette.centroid.x, abs=0.01
    )
    assert icons["bow-1"].silhouette.hausdorff_distance(before.front[3].silhouette) < 0.01
    assert (icons["sword-5"].size, icons["sword-5"].rotate) == (16, 30)
    assert icons["sword-6"].size > 19
    assert icons["axe-1"].silhouette.area == pytest.approx(120)
    assert icons["axe-1"].silhouette.bounds[0] < 68
    assert icons["axe-2"].silhouette.bounds == pytest.approx((90, 52.7, 100, 66.7))


@needs_inkscape
def test_pictures_and_the_deck_survive(tmp_path):
    before = tearsim.load_sheet(SAMPLES / "sheet-v2.json")
    edits = {"fish-1": "transform-translate:48,0", "fish-2": "clone-unlink", "fish-3": "object-flip-horizontal"}
    actions = ";".join(f"select-clear;select-by-id:{name};{edit}" for name, edit in edits.items())
    after = edited(before, actions, tmp_path)
    assert replace(after, front=before.front) == before
    moved, unlinked, flipped, *rest = after.front
    assert (moved, unlinked, rest) == (before.front[0].moved(12.7, 0), before.front[1], list(before.front[3:]))
    assert flipped.silhouette.area == pytest.approx(before.front[2].silhouette.area, rel=0.001)
    old, new = (np.asarray(icon.pictured.image().resize((20, 20)), dtype=int) for icon in (before.front[2], flipped))
    assert abs(new[:, ::-1] - old).mean() < 5 < abs(new - old).mean()
