"""From pictures to a game: cut-outs, a folder, rating, tuning and playing it."""

import re
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pypdf
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

import tearsim
from support.editor import DECK, SHEET, icons, write
from tearsim.table.refusal import Refusal
from tearsim.web.editor import jobs


def photograph(path, sides=4):
    """A dark figure on grey paper, with a smaller one beside it."""
    image = Image.new("RGB", (300, 200), "#e8e4dc")
    ImageDraw.Draw(image).regular_polygon((100, 100, 70), sides, fill="#304080")
    ImageDraw.Draw(image).ellipse((165, 80, 205, 120), fill="#304080")
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path)
    return path


def drop(designer, *paths):
    """As from a file manager."""
    data = {"items": [], "files": [str(path.resolve()) for path in paths], "dragOperationsMask": 1}
    session = designer.page.context.new_cdp_session(designer.page)
    for phase in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": phase, "x": 600, "y": 400, "data": data})


@pytest.fixture
def cheap_solver(monkeypatch):
    """Little effort and a fixed seed, in this process."""
    cheap = {"effort": 0.02, "workers": 1, "seed": 0}
    for name in ("tune", "balance"):
        real = getattr(jobs, name)
        monkeypatch.setattr(jobs, name, lambda *a, real=real, **k: real(*a, **k | cheap))


@pytest.fixture
def lopsided(path):
    """A small game in which one monster card pays for everything."""
    quests = {"cyclops": ("boss", 1), "slime": ("monster", 12), "bird": ("monster", 1), "goblin": ("monster", 1)}
    cards = [
        {"id": kind, "type": of, "quests": [{"front": {kind: 1}, "points": n}]} for kind, (of, n) in quests.items()
    ]
    kinds = [*quests, "slime", "sword"]
    front = [{"kind": kind, "at": [15 + 30 * (n % 3), 15 + 40 * (n // 3)], "size": 12} for n, kind in enumerate(kinds)]
    return write(path, {"size": [90, 70], "front": front, "deck": {"cards": cards}})


def test_dropped_pictures_are_cut_out_adjusted_and_a_bad_one_is_named(edit, path):
    Path("broken.png").write_bytes(photograph(Path("whole.png")).read_bytes()[:200])
    designer = edit()
    page = designer.page
    drop(designer, photograph(Path("treasure/Gem=3.jpg")).parent, Path("broken.png"))
    gem, broken = (page.get_by_role("group", name=name) for name in ("Gem=3.jpg", "broken.png"))
    expect(gem.locator(".cutout image")).to_be_attached()
    expect(broken.locator(".problem")).to_contain_text("broken.png")
    designer.button("Leave out broken.png").click()
    designer.answer("Done")
    designer.button("Add gem").click()
    expect(designer.icon("gem-1").locator("image, use").first).to_be_attached()
    designer.save()
    first = icons(path)["gem-1"].kind
    assert (first.value, len(first.silhouette.geoms)) == (3, 2)

    designer.button("Your own icons…").click()
    designer.button("Adjust the cut-out of gem").click()
    page.get_by_label("Only the largest part").check()
    designer.button("Use this cut").click()
    expect(page.get_by_role("dialog")).to_have_count(1)
    designer.answer("Done")
    designer.save()
    square = icons(path)["gem-1"].kind
    assert (square.value, square.silhouette.area) == (3, pytest.approx(1, abs=0.05))


def test_pictures_on_a_blank_sheet_outlast_escape_and_a_reload_and_need_a_category(edit):
    tile = '<rect width="99" height="99"/><circle cx="50" cy="50" r="30" fill="red"/>'
    Path("bat.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 99 99">{tile}</svg>')
    designer = edit(None, deck=None)
    page = designer.page
    designer.choose("Choose pictures…", "bat.svg")
    expect(page.get_by_role("group", name="bat.svg")).to_contain_text("Adjust has a box to keep it")
    designer.press("Escape")
    designer.button("Go back").click()
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    designer.button("Only add the icons").click()
    expect(page.get_by_label("Category")).to_be_focused()
    page.get_by_label("Category").select_option("monster")
    designer.answer("Only add the icons")
    expect(designer.button("Add bat")).to_be_visible()
    expect(page.locator(".welcome")).to_be_hidden()


def test_a_renamed_kind_keeps_its_icons_and_its_place_on_the_cards(edit, path):
    designer = edit(write(path, SHEET | {"deck": DECK}), deck=None)
    name = designer.page.get_by_role("group", name="star").get_by_label("Name")
    designer.button("Your own icons…").click()
    name.fill("rock")
    designer.button("Done").click()
    expect(designer.page.get_by_role("dialog")).to_contain_text("both named rock")
    name.fill("Comet")
    designer.answer("Done")
    designer.save()
    sheet = tearsim.load_sheet(path)
    assert [(icon.id, icon.kind.name, icon.kind.notes) for icon in sheet.front[:2]] == [
        ("comet-1", "comet", "ours"),
        ("north", "comet", "ours"),
    ]
    assert sheet.deck["star"].quests[0].front == (("comet", 1),)


def test_a_folder_becomes_a_game_that_goes_on_to_tuning_and_is_printed_whole(edit, path, monkeypatch):
    asked = []

    def stopped_at_once(sheet, **options):  # tuning itself has a smaller sheet below
        asked.append(options["only"])
        return tearsim.tune(sheet, **options | {"workers": 1, "cancel": lambda: True})

    monkeypatch.setattr(jobs, "tune", stopped_at_once)
    for sides, name in enumerate(["Weapons/oar.png", "monsters/eel.png", "boss/whale.jpg", "treasure/pearl=2.png"], 3):
        photograph(Path("deep-sea", name), sides)
    Image.new("RGB", (60, 80), "#c0e0ff").save("deep-sea/back.png")
    Path("deep-sea/notes.txt").write_text("to do")
    designer = edit(None, deck=None)
    page = designer.page
    designer.choose("Choose a folder…", "deep-sea")
    expect(page.get_by_role("dialog")).to_contain_text("Passed over: notes.txt")
    page.get_by_role("dialog").get_by_label("Page").select_option("quarter-page")
    designer.answer("Make the game")
    designer.button("Print the game…").click()
    assert asked == [None]  # invented cards may be repriced
    pdf = designer.download("Make the PDF")
    assert pdf.suggested_filename == "deep-sea.pdf"
    assert "Whale" in "".join(leaf.extract_text() for leaf in pypdf.PdfReader(pdf.path()).pages)
    designer.answer("Close")
    designer.button("Save").click()
    designer.answer("Save")
    sheet = tearsim.load_sheet("deep-sea.json")
    assert {icon.kind.name for icon in sheet.icons} == {"oar", "eel", "whale", "pearl", "curse"}
    assert (sheet.name, sheet.back_picture.pixels, tearsim.check(sheet).errors) == ("Deep Sea", (60, 80), ())


def test_findings_are_marked_on_the_sheet_and_tuning_can_be_undone(edit, lopsided, cheap_solver):
    before = tearsim.load_sheet(lopsided)
    designer = edit(deck=None)
    page = designer.page
    designer.tab("Balance")
    designer.button("Rate it").click()
    expect(page.locator(".outcome .finding", has_text="Slime").first).to_be_visible()
    expect(page.locator(".outcome")).not_to_contain_text("tearsim")
    expect(page.locator(".balance-mark").first).to_be_attached()

    designer.button("Tune").click()
    designer.button("Undo the tuning").wait_for(timeout=120_000)
    old, new = map(int, re.findall(r"\d+", page.locator(".rating").inner_text())[:2])
    assert old < new
    designer.save()
    assert tearsim.load_sheet(lopsided).deck["slime"].quests[0].points < 12
    designer.button("Undo the tuning").click()
    designer.save()
    assert tearsim.load_sheet(lopsided) == before


def test_tuning_shows_its_progress_and_can_be_cancelled(edit, lopsided, monkeypatch):
    stopped = threading.Event()

    def slow(sheet, *, progress, cancel, **options):
        progress(0.4, "moving treasure")
        while not cancel():
            stopped.wait(0.01)
        return tearsim.tune(sheet, cancel=cancel, **options | {"workers": 1})

    monkeypatch.setattr(jobs, "tune", slow)
    designer = edit(deck=None)
    designer.tab("Balance")
    designer.button("Tune").click()
    expect(designer.page.get_by_text("Moving treasure")).to_be_visible()
    expect(designer.page.get_by_role("progressbar")).to_have_attribute("value", "0.4")
    designer.button("Cancel").click()
    expect(designer.page.locator(".outcome")).to_contain_text("topped")
    expect(designer.page.locator("#state")).to_have_text("small.json · saved")


@pytest.fixture
def held_tuning(monkeypatch):
    """Tuning lasts until `finish` is set or it is cancelled. It adds a point to every quest and drops the last icon."""
    held = SimpleNamespace(finish=threading.Event(), locks=[], cancelled=[])

    def tune(sheet, *, deck, progress, cancel, lock, **_):
        held.locks.append(lock)
        progress(0.4, f"tuning {len(sheet.icons)} icons")
        while not (cancel() or held.finish.wait(0.01)):
            pass
        held.cancelled.append(cancel())
        cards = [replace(c, quests=tuple(replace(q, points=q.points + 1) for q in c.quests)) for c in deck.cards]
        tuned = replace(sheet, front=sheet.front[:-1], deck=tearsim.Deck(cards))
        told = {"improved": True, "before": None, "summary": "Tuned.", "changes": []}
        return SimpleNamespace(sheet=tuned, to_dict=lambda: told)

    monkeypatch.setattr(jobs, "tune", tune)
    yield held
    held.finish.set()


def test_tuning_and_its_options_outlast_a_reload_and_cards_edited_meanwhile_stay(edit, lopsided, held_tuning):
    designer = edit(deck=None)
    page = designer.page
    designer.tab("Balance")
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Hand").select_option("child")
    for name in ("Bird", "Goblin"):
        page.get_by_role("checkbox", name=name).check()
    designer.button("Tune").click()
    designer.tab("Cards")
    cards = page.get_by_role("tabpanel", name="Cards")
    cards.locator('[data-card="slime"]').click()
    page.get_by_role("spinbutton", name="Points").fill("7")
    designer.answer("Apply")
    designer.save()
    designer.reload()
    cards.locator('[data-card="cyclops"]').click()
    page.get_by_role("textbox", name="Name").fill("Big Eye")
    held_tuning.finish.set()
    expect(page.locator(".outcome")).to_contain_text("stay as you made them")
    designer.answer("Apply")
    designer.save()
    sheet = tearsim.load_sheet(lopsided)
    assert (held_tuning.locks, held_tuning.cancelled, len(sheet.icons)) == ([["bird", "goblin"]], [False], 5)
    priced = [(card.name, card.quests[0].points) for card in sheet.deck.cards[:3]]
    assert priced == [("Big Eye", 2), ("Slime", 7), ("Bird", 2)]
    designer.tab("Balance")
    expect(page.get_by_text("The game has changed since")).to_be_visible()
    page.get_by_text("Options", exact=True).click()
    expect(page.get_by_label("Hand")).to_have_value("child")
    expect(page.get_by_role("checkbox", name="Goblin")).to_be_checked()


def test_a_new_game_made_while_tuning_is_tuned_in_place_of_the_old_one(edit, lopsided, held_tuning):
    designer = edit(deck=None)
    page = designer.page
    designer.tab("Balance")
    designer.button("Tune").click()
    expect(page.get_by_text("Tuning 6 icons")).to_be_visible()
    drop(designer, photograph(Path("monsters/eel.png")).parent)
    expect(page.locator(".cutout image")).to_be_attached()
    designer.answer("Make a new game")
    expect(page.get_by_text(re.compile(r"Tuning \d\d+ icons"))).to_be_visible()
    assert held_tuning.cancelled == [True]


def test_a_result_can_be_asked_for_again_until_it_is_abandoned(monkeypatch):
    with closing(jobs.Jobs()) as runner:
        job = runner.start(lambda _: {"rating": 90})
        while "result" not in runner.poll(job):
            pass
        runner.start(lambda _: {})
        assert runner.poll(job) == {"result": {"rating": 90}}
        monkeypatch.setattr(jobs, "ABANDONED_SECONDS", -1)
        runner.start(lambda _: {})
        with pytest.raises(Refusal, match="Try once more"):
            runner.poll(job)


def test_play_this_opens_the_unsaved_draft_at_a_table_or_says_why_not(edit, lopsided, path):
    designer = edit(deck=None)
    designer.button("Add dragon").click()
    with designer.page.expect_popup() as popup:
        designer.button("Play this").click()
    popup.value.get_by_role("button", name="Deal the cards").click()
    popup.value.get_by_role("button", name="Start the clock").click()
    expect(popup.value.locator('.ts-near [data-icon="dragon-1"]')).to_be_attached()

    empty = edit(write(path.with_name("few.json"), SHEET))
    empty.button("Play this").click()
    expect(empty.page.locator(".toast")).to_contain_text("boss")
