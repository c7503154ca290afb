"""From SVG drawings and a deck to a finished game, through the real commands, without typing a coordinate."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pypdfium2
from playwright.sync_api import expect

import tearsim
from support.editor import Designer, Hands

SPACE = Path(__file__).parents[2] / "examples" / "space"
DECK = ["--deck", SPACE / "deck.json"]
# The others take their categories from the cards that are named for them.
CATEGORIES = {"laser": "weapon", "wrench": "weapon", "crystal": "treasure", "black-hole": "curse"}
STRIP = [(-3, 36), (74, 37), (151, 36)]


@contextmanager
def serving(*arguments):
    command = [sys.executable, "-m", "tearsim", *arguments, "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
        finally:
            server.kill()


def design(designer):
    page = designer.page
    designer.button("Your own icons…").click()
    designer.choose("Choose pictures…", *sorted(SPACE.glob("*.svg")))
    for name, category in CATEGORIES.items():
        page.get_by_role("group", name=f"{name}.svg").get_by_label("Category").select_option(category)
    page.get_by_role("group", name="crystal.svg").get_by_label("Value").fill("2")
    designer.answer("Only add the icons")
    designer.tab("Generate")
    designer.button("Generate").click()
    expect(designer.icon("mothership-1")).to_be_attached()

    # Clear the top of each face, and lay the boss's quest there with a crystal behind it.
    for face, kinds in (("Back", ["crystal"]), ("Front", ["laser", "mothership", "laser"])):
        designer.button(face).click()
        designer.drag((-3, -3), (151, 58))
        designer.press("Delete")
        for n, kind in enumerate(kinds):
            designer.drag_pixels(designer.middle(designer.button(f"Add {kind}")), designer.pixel((40 + 35 * n, 18)))
    designer.save()


def play(player):
    page = player.page
    player.button("Nobody").click()
    player.button("Play").click()
    for number in (1, 2, 3):
        player.button("Start the clock").click()
        if number == 1:
            expect(page.locator('[data-card="mothership"] .token svg')).to_have_count(3)
            expect(page.locator(".board.live")).to_be_visible()
            player.drag(*STRIP)
            expect(page.locator(".ts-piece")).to_have_count(2)
        player.button("I’m done").click()
        player.button("End it" if number > 1 else "On to round 2").click()
        if number == 2:
            player.button("On to round 3").click()
    expect(page.get_by_text("You scored 8")).to_be_visible()
    with page.expect_download() as download:
        player.button("Download the record").click()
    return json.loads(download.value.path().read_text("utf-8"))


def test_all_but_the_editor_works_from_python(tmp_path):
    categories = CATEGORIES | {"mothership": "boss"} | dict.fromkeys(("alien", "robot", "comet"), "monster")
    kinds = [tearsim.load_kind(name, category, SPACE / f"{name}.svg") for name, category in categories.items()]
    deck = tearsim.load_deck(SPACE / "deck.json")
    sheet = tearsim.generate(seed=1, size="a6", kinds=kinds, deck=deck)
    assert not tearsim.check(sheet, deck=deck).errors
    tearsim.print_sheet(sheet, tmp_path / "space.pdf")
    assert len(pypdfium2.PdfDocument(tmp_path / "space.pdf")) == 2
    game = tearsim.new_game(sheet, deck, ["Solo"])
    plan = tearsim.solve(sheet, game.cards(1), effort=0.1)
    game = game.play("Solo", plan.tears).play("Solo", []).play("Solo", [])
    assert tearsim.replay(game).to_dict()["players"][0]["total"] >= plan.total > 0


def test_a_space_theme_is_generated_edited_checked_printed_and_played(cli, open_page):
    with serving("design", "space.json", *DECK) as url:
        design(Designer(open_page(url)))
    sheet = tearsim.load_sheet("space.json")
    assert {icon.kind.name for icon in sheet.icons} == {drawing.stem for drawing in SPACE.glob("*.svg")}
    assert len(sheet.front) > 40

    checked = cli("check", "space.json", *DECK, "--json")
    assert (checked.exit_code, json.loads(checked.stdout)["errors"]) == (0, [])

    assert cli("print", "space.json", *DECK, "--cards", "--out", "space.pdf").exit_code == 0
    front, back, *cards = pypdfium2.PdfDocument("space.pdf")
    assert "Rusty Mothership" in "".join(leaf.get_textpage().get_text_bounded() for leaf in cards)
    for leaf, face in ((front, sheet.front), (back, sheet.back)):
        inks = {"#{:02x}{:02x}{:02x}".format(*rgb[:3]) for _, rgb in leaf.render(scale=2).to_pil().getcolors(1 << 24)}
        assert {icon.kind.colour for icon in face} <= inks

    with serving("play", "--sheet", "space.json", *DECK, "--games", "games") as url:
        record = play(Hands(open_page(url)))
    assert tearsim.load_game(record).sheet.icons == sheet.icons
    assert tearsim.replay(record).to_dict()["players"][0]["total"] == 8  # the mothership's 6 and the crystal's 2
