"""What the editor's server reads and writes."""

import base64
import io
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from shapely import affinity

import tearsim
from support.editor import DECK, SHEET, write
from tearsim.formats import builtin
from tearsim.web.editor.draft import Draft, draft_view
from tearsim.web.editor.sheet_folder import SheetFolder

ODD = {key: value for key, value in SHEET.items() if key != "size"} | {
    "outline": [[-5, 0], [100, 0], [110, 60], [100, 120], [-5, 120]],
    "corners": [[110, 60]],
    "kinds": SHEET["kinds"] | {"unused": {"category": "curse", "value": 4}, "sword": SHEET["kinds"]["star"]},
    "back": [{"kind": "coin", "polygon": [[[1 / 3, 1], [9, 1], [5, 9]], [[20, 1], [29, 1], [25, 9.000001]]]}],
}
SVG = '<svg xmlns="http://www.w3.org/2000/svg"><!-- é --><path fill="#ff0000" d="M0 0H20V10H0z"/>{}</svg>'


class Page:
    """Asks what the page would."""

    def __init__(self, url, **headers):
        self.headers = {"x-tearsim-token": "a-designers-own-token"} | headers
        self.url = f"{url.removesuffix('editor/')}editor/"
        self.server = self.get("start")
        self.opened = self.open(self.server["start"])
        self.file = self.opened["file"]
        self.draft = {key: self.opened["draft"][key] for key in ("paper", "stencils", "icons")}

    def get(self, route):
        return httpx.get(f"{self.url}api/{route}", headers=self.headers, trust_env=False).json()

    def post(self, route, headers=None, **how):
        headers = self.headers | (headers or {})
        return httpx.post(f"{self.url}api/{route}", headers=headers, trust_env=False, timeout=60, **how).json()

    def read(self, reader, name, content, **options):
        return self.post(f"read/{reader}", content=json.dumps(options | {"file": name}).encode() + b"\n" + content)

    def open(self, source):
        return self.post("open", json={"folder": self.server["folder"], "source": source})

    def save(self, name=None, **more):
        stamp = None if name else self.file["stamp"]
        order = {"name": name or self.file["name"], "folder": self.file["folder"], "stamp": stamp, "overwrite": False}
        return self.post("save", json={"draft": self.draft} | order | more)


@pytest.fixture
def path(path):
    return write(path.rename(path.with_name("odd.json")), ODD)


@pytest.fixture
def page_on(run_app, command):
    return lambda source: Page(run_app(command(source)))


def test_opening_and_saving_loses_nothing(path, page_on):
    page, before = page_on(path), path.read_bytes()
    assert page.save()["name"] == "odd.json"
    assert path.read_bytes() == before
    assert page.save("copy.json")["name"] == "copy.json"
    assert tearsim.load_sheet("copy.json") == tearsim.load_sheet(ODD)


def test_an_edited_file_and_its_copy_keep_their_schema(path, page_on):
    page = page_on(write(path, {"$schema": "../sheet.schema.json"} | ODD))
    page.draft["icons"].pop()
    for name in (None, "copy.json"):
        saved = Path(page.save(name)["name"])
        assert json.loads(saved.read_text("utf-8"))["$schema"] == "../sheet.schema.json"
        assert not tearsim.load_sheet(saved).back
    assert tearsim.load_sheet(page.save("copy.svg")["name"]) == tearsim.load_sheet(path)


@given(st.floats(-180, 180), st.floats(5, 60), st.floats(0, 100), st.floats(0, 100))
def test_a_polygon_icon_moves_turns_and_grows_with_its_art(rotate, size, x, y):
    sheet = tearsim.load_sheet(SHEET)
    view = draft_view(sheet)
    view["icons"][2] |= {"at": [x, y], "size": size, "rotate": rotate}
    before, after = sheet.front[2], Draft(**{key: view[key] for key in ("paper", "stencils", "icons")}).sheet().front[2]
    for old, new in ((before.silhouette, after.silhouette), (before.painted[0][0], after.painted[0][0])):
        turned = affinity.rotate(affinity.scale(old, size / 20, size / 20, origin=(40, 75)), rotate, origin=(40, 75))
        assert affinity.translate(turned, x - 40, y - 75).symmetric_difference(new).area < 0.05
    assert after.art[0].notes == "left half"


def test_an_outside_change_or_another_file_is_replaced_only_on_request(path, page_on):
    page = page_on(path)
    theirs, other = write(path, SHEET).read_bytes(), write(Path("deck.json"), DECK).read_bytes()
    assert page.save()["error"]["code"] == "changed"
    assert page.save("deck.json")["error"]["code"] == "exists"
    assert page.save(folder="/elsewhere", overwrite=True)["error"]["code"] == "moved"
    assert (path.read_bytes(), Path("deck.json").read_bytes()) == (theirs, other)
    page.save(overwrite=True)
    assert tearsim.load_sheet(path) == tearsim.load_sheet(ODD)


def test_a_new_sheet_does_not_replace_a_file_that_has_appeared_since(path, page_on):
    page = page_on("castle")
    assert (page.file["name"], page.draft["icons"], Path("castle.json").exists()) == ("castle.json", [], False)
    write(Path("castle.json"), SHEET)
    assert page.save()["error"]["code"] == "exists"


def test_only_plain_names_in_the_sheets_folder_can_be_saved(path, page_on):
    page, outside = page_on(path), write(path.parent.parent / "outside.json", SHEET)
    Path("link.json").symlink_to(outside)
    Path("folder.json").mkdir()
    names = ["../up.json", str(outside), "folder.json/in.json", "..\\up.json", "c:up.json", "NUL.json", ".hid.json"]
    for name in [*names, "link.json", "folder.json", "notes.txt", "a\0.json", "é" * 119 + ".json", "x" * 300 + ".json"]:
        assert page.save(name, overwrite=True)["error"]["code"] == "bad-input", name
    found = {entry.name for entry in path.parent.parent.rglob("*")}
    assert found == {"work", "outside.json", "odd.json", "link.json", "folder.json"}
    assert tearsim.load_sheet(outside) == tearsim.load_sheet(SHEET)


def test_built_in_sheets_are_never_written(path, page_on, monkeypatch):
    monkeypatch.setattr(builtin, "SHEETS", path.parent)
    page, before = page_on(path), path.read_bytes()
    page.draft["icons"].pop()
    assert page.file["name"] is None
    assert "built-in" in page.save("odd.json", overwrite=True)["error"]["message"]
    assert path.read_bytes() == before


def test_a_failed_write_leaves_the_old_file_and_no_other(path, page_on, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    page, before = page_on(path), path.read_bytes()
    page.draft["icons"].pop()
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in page.save()["error"]["message"]
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_only_sheets_in_the_folder_are_listed_and_opened(path, page_on):
    page, outside = page_on(path), write(path.parent.parent / "outside.json", SHEET)
    Path("link.json").symlink_to(outside)
    write(Path("deck.json"), DECK)
    page.save("drawn.svg")
    assert sorted(page.get("sheets")["sheets"]) == ["drawn.svg", "odd.json"]
    for source in ("../outside.json", str(outside), "link.json", "deck.json", "notes.txt", "built-in:../deck"):
        assert page.open(source)["error"]["code"] == "bad-input", source
    assert page.open("built-in:den")["draft"]["paper"]["name"] == "Den"


def test_a_polygon_icons_picture_turns_with_it():
    halves, file = Image.new("RGB", (40, 20), "blue"), io.BytesIO()
    halves.paste("red", (0, 0, 20, 20))
    halves.save(file, "PNG")
    picture = {"data": f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}", "box": [30, 70, 50, 80]}
    sheet = tearsim.load_sheet(SHEET | {"front": [SHEET["front"][2] | {"picture": picture}]})
    view = {key: value for key, value in draft_view(sheet).items() if key != "looks"}
    assert Draft(**json.loads(json.dumps(view))).sheet() == sheet
    view["icons"][0] |= {"rotate": 90, "size": 40}
    turned = Draft(**json.loads(json.dumps(view))).sheet().front[0].picture
    assert turned.box == (30, 55, 50, 95)
    assert [turned.image().getpixel((10, y))[:3] for y in (5, 35)] == [(255, 0, 0), (0, 0, 255)]


def test_a_drawing_opens_as_a_copy_and_saves_in_either_form(path, page_on):
    page_on(path).save("odd.svg")
    page = page_on("odd.svg")
    assert (page.file["name"], page.file["suggestion"]) == (None, "odd.json")
    page.save("back.json")
    assert tearsim.load_sheet("back.json") == tearsim.load_sheet(ODD)


def test_art_is_imported_in_any_encoding_and_its_name_is_checked(path, page_on):
    page = page_on(path)
    clean = page.read("art", "gem.svg", SVG.format("").encode(), cutout={})
    assert clean["kind"]["art"][0]["fill"] == "#ff0000"
    assert page.read("art", "gem.svg", SVG.format("").encode("utf-16"), cutout={}) == clean
    assert "gem.svg" in page.read("art", "gem.svg", b"\x89PNG\0\1", cutout={})["error"]["message"]

    def named(*names):
        typed = [{"name": name, "category": "monster"} for name in names]
        return page.post("kind-names", json={"typed": typed, "taken": ["monster 1"], "wording": {"kinds": {}}})

    assert named(" Gem ", "") == {"names": ["gem", "monster 2"]}
    assert named("any-boss")["error"]["code"] == "bad-input"


def test_a_visitor_of_a_site_reaches_no_file_by_any_name(path, serve):
    page, deck = Page(serve(reach="serve").url), write(Path("deck.json"), DECK)
    assert (page.server["folder"], page.get("sheets")["sheets"]) == ("", [])
    for source in ("odd.json", str(path), f"built-in:{path}"):
        opened = page.post("open", json={"folder": str(path.parent), "source": source})
        assert opened["draft"]["icons"] == []
    assert "error" in page.save("new.json", folder=str(path.parent))
    assert "error" in page.post("compare", json={"folder": str(path.parent), "source": "odd.json"})
    for record in ({"sheet": str(path)}, {"sheet": "meadow", "deck": str(deck)}):
        refusal = page.read("sheet", "game.json", json.dumps(record | {"players": []}).encode())
        assert "in another file" in refusal["error"]["message"]
    for key, named in {"deck": str(deck), "background": {"front": str(path)}, "outline": str(path)}.items():
        assert page.post("check", json={"draft": page.draft | {"paper": page.draft["paper"] | {key: named}}})["faults"]
    assert page.post("sheet-file", json={"draft": page.draft, "name": str(path.with_name("new.json"))})["text"]
    assert sorted(entry.name for entry in path.parent.iterdir()) == ["deck.json", "odd.json"]


def test_a_guest_of_play_has_the_editor_but_not_the_hosts_files(path, serve):
    url, before = serve(editor_folder=SheetFolder(str(path))).url, path.read_bytes()
    host, guest = Page(url), Page(url, **{"x-forwarded-for": "192.0.2.7", "x-tearsim-token": "a-guests-own-token"})
    assert (host.get("sheets")["sheets"], guest.get("sheets")["sheets"]) == (["odd.json"], [])
    assert guest.post("open", json={"folder": host.server["folder"], "source": "odd.json"})["draft"]["icons"] == []
    assert guest.save("odd.json", folder=host.server["folder"], overwrite=True)["error"]["code"] == "no-files"
    assert (str(path.parent) in str(guest.server), path.read_bytes()) == (False, before)


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [("nowhere/new.json", "folder does not exist"), ("new.png", "must end in"), ("bad.json", "JSON")],
)
def test_the_command_refuses_before_it_serves(cli, sheet, cause):
    Path("bad.json").write_text("{")
    done = cli("design", sheet, "--no-browser", "--port", 0)
    assert done.exit_code == 2
    assert cause in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_the_command_serves_on_loopback_until_interrupted(path):
    flags = ["--no-browser", "--port", "0", "--kind", "ore=treasure:2", "--deck", write(Path("deck.json"), DECK)]
    flags += ["--add-deck", write(Path("more.json"), {"cards": [DECK["cards"][0] | {"id": "moon"}]})]
    command = [sys.executable, "-m", "tearsim", "design", path, *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as editor:
        try:
            assert "odd.json" in editor.stdout.readline()
            page = Page(re.search(r"http://127\.0\.0\.1:\d+/", editor.stdout.readline())[0])
            assert [card["id"] for card in page.opened["draft"]["given"]["cards"]] == ["star", "rock", "moon"]
            assert (page.draft["paper"]["kinds"]["ore"]["value"], page.file["whole"]) == (2, False)
            assert page.post("save", headers={"origin": "null"})["error"]["code"] == "wrong-origin"
            editor.send_signal(signal.SIGINT)
            assert (editor.wait(30), editor.stderr.read()) == (0, "")
        finally:
            editor.kill()
