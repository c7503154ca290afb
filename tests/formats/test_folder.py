"""A folder of pictures gives kinds, a deck and backgrounds."""

from functools import cache

import pytest
from PIL import Image

import tearsim
from support.photos import cut_out, saved
from support.svg import noted, svg
from tearsim.formats.backgrounds import parse_background, parse_scan
from tearsim.formats.folder import load_folder

DISC = svg('<circle r="5" fill="teal"/>', "").encode()


@cache
def files():
    return {
        "Weapon/Ray Gun.SVG": DISC,
        "MONSTERS/fish.png": saved(cut_out(size=200), "PNG"),
        "MONSTERS/._fish.png": b"\0\5\26\7",
        "MONSTERS/notes.txt": b"more fish",
        "bosses/kraken.svg": DISC,
        "treasures/pumpkin = 3.svg": DISC,
        "treasures/chest.svg": DISC,
        "curse/web+tile=2.svg": DISC,
        "Cards.csv": b"card,type,needs,points\nKraken,boss,2 ray guns + kraken,5\n",
        "front.JPG": saved(Image.new("RGB", (3000, 300), "teal")),
        "back.svg": svg('<rect width="120" height="80" fill="navy"/>').encode(),
        "Thumbs.db": b"",
    }


def written(contents, folder):
    for name, data in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def test_a_folder_reads_whatever_its_letter_case_and_clutter(tmp_path):
    folder, notes = noted(load_folder, written(files(), tmp_path / "Deep Sea"))
    assert [(kind.name, kind.category, kind.value) for kind in folder.kinds] == [
        ("ray gun", "weapon", 0),
        ("fish", "monster", 0),
        ("kraken", "boss", 0),
        ("chest", "treasure", 2),
        ("pumpkin", "treasure", 3),
        ("web", "curse", 2),
    ]
    assert (folder.name, notes) == ("Deep Sea", "")
    assert dict(folder.deck["kraken"].quests[0].front) == {"ray gun": 2, "kraken": 1}
    assert (folder.front.pixels, folder.back.image().getpixel((9, 9))) == ((2000, 200), (0, 0, 128, 255))


def test_what_looks_meant_but_is_passed_over_gets_a_note(tmp_path):
    contents = {"weapons/IMG_1.HEIC": b"", "monstres/imp.svg": DISC}
    contents["weapons/axe=2.svg"] = svg('<circle r="5" fill="teal"/><style>@import "a.css";</style>', "").encode()
    folder, notes = noted(load_folder, written(contents, tmp_path))
    assert [(kind.name, kind.value) for kind in folder.kinds] == [("axe", 0)]
    assert all(words in notes for words in ("IMG_1.HEIC: passed over; export", "did you mean 'monsters'", "no value"))
    assert [note.startswith(str(tmp_path)) for note in notes.splitlines()] == [True] * 4


def test_every_bad_file_is_named_at_once(tmp_path):
    contents = {"weapons/a.png": b"", "weapons/b.svg": DISC, "bosses/B.svg": DISC, "curses/c=-1.svg": DISC}
    with pytest.raises(tearsim.InputError) as caught:
        load_folder(written(contents, tmp_path / "game"))
    assert [defect.partition(":")[0] for defect in caught.value.defects] == [
        "weapons/a.png",
        "bosses/B.svg",
        "curses/c=-1.svg",
    ]


@pytest.mark.parametrize(
    ("name", "cause"), [("none", "no such folder"), ("a.svg", "not a folder"), (".", "subfolders named weapons")]
)
def test_what_is_no_folder_of_pictures_is_refused(tmp_path, name, cause):
    with pytest.raises(tearsim.InputError, match=cause):
        load_folder(written({"a.svg": DISC}, tmp_path) / name)


@pytest.mark.parametrize(("dpi", "box"), [(100, (5, 5, 157.4, 208.2)), (72, (5, 5, 155, 205)), (999, (5, 5, 155, 205))])
def test_a_scan_lies_at_its_true_size_if_it_states_a_likely_one(dpi, box):
    assert parse_scan(saved(Image.new("RGB", (600, 800)), dpi=(dpi, dpi)), "scan.jpg", (5, 5, 155, 215)).box == box


def test_a_bad_background_is_named():
    with pytest.raises(tearsim.InputError, match=r"front\.png: this is not a PNG"):
        parse_background(b"hello", "front.png")
