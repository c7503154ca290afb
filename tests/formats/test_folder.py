"""A folder of pictures gives kinds, a deck and backgrounds."""

import os
import sys
import zipfile
from functools import cache

import pytest
from PIL import Image

import tearsim
from support.photos import cut_out, saved
from support.svg import noted, svg
from tearsim.formats.backgrounds import parse_background, parse_scan
from tearsim.formats.folder import sort_files
from tearsim.formats.materials import load_materials
from tearsim.formats.wording import Wording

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


def zipped(contents, path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in contents.items():
            archive.writestr(name, data)
    return path


def load_folder(path):
    return load_materials([path], Wording())


def kinds_in(folder):
    return [one.cut.kind for one in folder.cuts]


@pytest.mark.parametrize("store", [written, zipped])
@pytest.mark.parametrize("wrapper", ["", "Deep Sea/"])
def test_a_folder_reads_whatever_its_letter_case_and_clutter_also_wrapped_or_zipped(tmp_path, store, wrapper):
    contents = {wrapper + name: data for name, data in files().items()} | {"__MACOSX/bosses/kraken.svg": b""}
    name = ("download" if wrapper else "Deep Sea") + ".zip" * (store is zipped)
    folder, notes = noted(load_folder, store(contents, tmp_path / name))
    assert [(kind.name, kind.category, kind.value) for kind in kinds_in(folder)] == [
        ("ray gun", "weapon", 0),
        ("fish", "monster", 0),
        ("kraken", "boss", 0),
        ("chest", "treasure", 2),
        ("pumpkin", "treasure", 3),
        ("web", "curse", 2),
    ]
    assert (folder.name, notes) == ("Deep Sea", "")
    assert dict(folder.deck["kraken"].quests[0].front) == {"ray gun": 2, "kraken": 1}
    front, back = folder.backgrounds["front"], folder.backgrounds["back"]
    assert (front.pixels, back.image().getpixel((9, 9))) == ((2000, 200), (0, 0, 128, 255))


def test_what_looks_meant_but_is_passed_over_gets_a_note(tmp_path):
    contents = {"weapons/IMG_1.PSD": b"", "monstrs/imp.svg": DISC}
    contents |= {"logo.svg": DISC, "deck.csv": b"", "bosses/raw.dng": b"", "more.zip": b"", "cards.docx": b""}
    contents["weapons/axe=2.svg"] = svg('<circle r="5" fill="teal"/><style>@import "a.css";</style>', "").encode()
    folder, notes = noted(load_folder, written(contents, tmp_path))
    assert [(kind.name, kind.value) for kind in kinds_in(folder)] == [("axe", 0)]
    assert all(words in notes for words in ("IMG_1.PSD: passed over; export", "did you mean 'monsters'", "no value"))
    assert all(words in notes for words in ("logo.svg", "deck.csv: passed", "raw.dng", "more.zip", "cards.docx"))
    assert [note.startswith(str(tmp_path)) for note in notes.splitlines()] == [True] * 9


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
    ("name", "cause"),
    [("none", "no such folder"), ("a.svg", "not a PNG"), ("a.zip", "damaged"), (".", "subfolders named weapons")],
)
@pytest.mark.filterwarnings("ignore:.*passed over")
def test_what_is_no_folder_of_pictures_is_refused(tmp_path, name, cause):
    with pytest.raises(tearsim.InputError, match=cause):
        load_folder(written({"a.svg": DISC, "a.zip": b"PK"}, tmp_path) / name)


def test_nested_pictures_and_those_named_for_a_category_are_used(tmp_path):
    names = ("monsters/Photos/May/shark", "monsters/old/eel", "monsters/eel", "boss-crab", "1 weapons/e=mc2")
    folder, notes = noted(load_folder, written({f"{name}.svg": DISC for name in names}, tmp_path))
    found = {kind.name: kind.category for kind in kinds_in(folder)}
    assert found == {"shark": "monster", "eel": "monster", "boss-crab": "boss", "e=mc2": "weapon"}
    assert "old/eel.svg: passed over" in notes


@pytest.mark.parametrize(
    ("changed", "chosen"),
    [
        ({"cards - Sheet1.csv": 0, "other.csv": 9}, "cards - Sheet1.csv"),
        ({"cards.xls": 99, "cards.csv": 0}, "cards.csv"),
        ({"cards.xlsx": 0, "cards.csv": 60}, "cards.csv"),
        ({"cards.xlsx": 60, "cards.csv": 0}, "cards.xlsx"),
        ({"cards.xlsx": 0, "cards.csv": 1}, "cards.xlsx"),
        ({"old/cards.csv": 60, "cards.ods": 0, ".tearsim-old/cards.1.csv": 99}, "cards.ods"),
        ({"cards.numbers": 0}, None),
    ],
)
def test_the_newest_table_of_cards_that_can_be_read_is_the_deck(changed, chosen):
    found = sort_files(changed)
    assert found.others.get("cards") == chosen
    assert set(found.passed_over) == {name for name in changed if "cards" in name and name[0] != "."} - {chosen}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8_or_are_decomposed_become_plain_text(tmp_path):
    contents = {os.fsdecode(b"monsters/drag\xf3n peque\xf1o.svg"): DISC}
    folder, notes = noted(load_folder, written(contents, tmp_path / "Cafe\u0301"))
    assert (folder.name, kinds_in(folder)[0].name) == ("Caf\xe9", "dragón pequeño")
    assert "not UTF-8" in notes


@pytest.mark.parametrize(("name", "encoding"), [("niño", "utf-8"), ("niño", "cp850"), ("おばけ", "cp932")])
def test_a_zips_names_are_read_as_its_system_wrote_them(tmp_path, name, encoding):
    stand_in = "x" * len(name.encode(encoding))
    path = zipped({f"monsters/{stand_in}.svg": DISC}, tmp_path / "a.zip")
    path.write_bytes(path.read_bytes().replace(f"/{stand_in}".encode(), f"/{name}".encode(encoding)))
    assert kinds_in(noted(load_folder, path)[0])[0].name == name


@pytest.mark.parametrize(
    ("contents", "limit"),
    [
        (lambda: {"monsters/a.png": bytes(20_000_001)}, "20 MB"),
        (lambda: {f"monsters/{n}.png": b"" for n in range(101)}, "100 pictures"),
        (lambda: {f"{n}.txt": b"" for n in range(10_001)}, "10,000 files"),
    ],
)
def test_a_zip_past_a_limit_is_refused(tmp_path, contents, limit):
    with pytest.raises(tearsim.LimitError, match=limit):
        load_folder(zipped(contents(), tmp_path / "a.zip"))


@pytest.mark.parametrize(("dpi", "box"), [(100, (5, 5, 157.4, 208.2)), (72, (5, 5, 155, 205)), (999, (5, 5, 155, 205))])
def test_a_scan_lies_at_its_true_size_if_it_states_a_likely_one(dpi, box):
    assert parse_scan(saved(Image.new("RGB", (600, 800)), dpi=(dpi, dpi)), "scan.jpg", (5, 5, 155, 215)).box == box


def test_a_bad_background_is_named():
    with pytest.raises(tearsim.InputError, match=r"front\.png: This is not a PNG"):
        parse_background(b"hello", "front.png")
