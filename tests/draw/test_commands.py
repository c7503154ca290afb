import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import tearsim
from support.drawing import COLOURS, Page, card, flat_deck, flat_sheet, page_texts
from tearsim.formats import builtin

HOSTILE_RC = """
savefig.bbox: tight
savefig.transparent: True
savefig.dpi: 20
savefig.facecolor: red
figure.dpi: 300
figure.autolayout: True
text.usetex: True
text.color: red
font.family: monospace
font.size: 30
path.sketch: 5, 50, 2
patch.antialiased: False
lines.scale_dashes: False
svg.fonttype: none
pdf.use14corefonts: True
pdf.compression: 0
"""
DRAW_ALL = """
import sys, tearsim
assert "matplotlib" not in sys.modules
import matplotlib
before = dict(dict.items(matplotlib.rcParams))
sheet = tearsim.load_sheet("sheet.json")
result = tearsim.score(sheet, tearsim.load_tears("tears.json"), [tearsim.load_deck("deck.json")["ogre"]])
for form in ("png", "svg", "pdf"):
    tearsim.plot(result, f"{sys.argv[1]}.{form}")
tearsim.print_sheet(sheet, f"{sys.argv[1]}.print.pdf")
assert "matplotlib.pyplot" not in sys.modules
assert dict(dict.items(matplotlib.rcParams)) == before  # the backend is still to be chosen, too
"""


@pytest.fixture
def files(cli):
    tearsim.save_sheet(flat_sheet(), "sheet.json")
    tearsim.save_deck(flat_deck(), "deck.json")
    Path("tears.json").write_text("[[[-1, 60], [101, 70]], [[101, 100], [80, 105]]]")


def test_demo_writes_its_picture_here_and_its_hints_give_the_same_score(cli):
    run = cli("demo")
    assert run.exit_code == 0
    assert f"Picture: {Path('tearsim-demo.png').absolute()}" in run.stdout
    assert Path("tearsim-demo.png").read_bytes().startswith(b"\x89PNG")
    hints = [shlex.split(line)[1:] for line in run.stdout.splitlines() if line.startswith("  tearsim ")]
    runs = [cli(*hint, *["--help"] * (hint[0] in ("play", "print"))) for hint in hints]
    assert [hinted.exit_code for hinted in runs] == [0] * 4
    assert runs[-1].stdout.splitlines()[-1] in run.stdout


def test_demo_picks_the_monster_that_suits_its_tears(cli, monkeypatch, tmp_path):
    front = [{"kind": "sword", "at": [x, 50], "size": 10} for x in (10, 30)]
    front += [{"kind": kind, "at": [10 + 20 * n, 10], "size": 10} for n, kind in enumerate(["bow", "bird"])]
    front += [{"kind": kind, "at": [10 + 20 * n, 70], "size": 10} for n, kind in enumerate(["cyclops", "goblin"])]
    sheet = tearsim.load_sheet({"size": [60, 80], "front": front})
    (tmp_path / "meadow-tears.json").write_text("[[[-1, 30], [61, 30]]]")
    monkeypatch.setattr(builtin, "SHEETS", tmp_path)
    monkeypatch.setattr(tearsim, "load_sheet", lambda _: sheet)
    assert "--card bird" in cli("demo", "--plot", "d.svg").stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "BACK"),
        (["--view", "Light"], "HELD TO THE LIGHT"),
        (["tears.json"], "2 pieces"),
        (["tears.json", "--view", "sides"], "2 tears"),
        (["tears.json", "--card", "ogre", "--deck", "deck.json"], "9 - hex 2 = 7."),
    ],
)
def test_show_draws_each_view(cli, files, arguments, words):
    assert cli("show", "sheet.json", *arguments, "--out", "a.pdf").exit_code == 0
    assert words in page_texts(Path("a.pdf").read_bytes())[0]


def test_score_and_replay_draw_beside_their_json(cli, files):
    game = tearsim.new_game(flat_sheet(), flat_deck(), ["Red"]).play("Red", tearsim.load_tears("tears.json"))
    tearsim.save_game(game, "game.json")
    score = ["score", "sheet.json", "tears.json", "--card", "ogre", "--deck", "deck.json"]
    for command, words in ((score, "7 points"), (["replay", "game.json"], "Player")):
        assert json.loads(cli(*command, "--json", "--plot", "a.pdf").stdout)
        assert words in page_texts(Path("a.pdf").read_bytes())[0]


@pytest.mark.parametrize(
    "command",
    [
        "demo --plot",
        "show missing.json --out",
        "print missing.json --out",
        "replay missing.json --plot",
        "score missing.json missing.csv --card x --plot",
    ],
)
@pytest.mark.parametrize(("name", "words"), [("a.bmp", "must end in"), ("nowhere/a.pdf", "folder does not exist")])
def test_the_output_is_checked_before_any_work(cli, command, name, words):
    run = cli(*command.split(), name)
    assert (run.exit_code, run.stdout) == (2, "")
    assert name in run.stderr
    assert words in run.stderr


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("show sheet.json --view pieces", "needs TEARS"),
        ("show sheet.json --card skeleton", "needs TEARS"),
        ("print", "SHEET"),
        ("print --calibration --cards", "SHEET"),
        ("print sheet.json --back-offset nan 0", "--back-offset"),
        ("print sheet.json --margin 50 --back-offset 6 0", "sheet.json: at 100 × 140 mm"),
        ("print sheet.json --cards --deck missing.json", "missing.json: no such file"),
    ],
)
def test_bad_input_writes_nothing(cli, files, command, words):
    run = cli(*command.split(), "--out", "a.pdf")
    assert run.exit_code == 2
    assert words in run.stderr
    assert not Path("a.pdf").exists()


@pytest.mark.parametrize(
    ("arguments", "pages"),
    [
        ("sheet.json", 2),
        ("sheet.json --deck deck.json", 2),
        ("--calibration --back-offset -1.5 2", 2),
        ("sheet.json --page Letter --flip short --copies 3 --cards --deck deck.json --rules --score-sheet", 12),
        ("sheet.json --one-sided --copies 2 --cards --deck deck.json", 5),
    ],
)
def test_print_makes_the_pages_that_it_lists(cli, files, arguments, pages):
    run = cli("print", *arguments.split(), "--out", "a.pdf")
    assert len(page_texts(Path("a.pdf").read_bytes())) == pages
    assert f"{pages}: " in run.stdout.splitlines()[-1]


def test_print_takes_an_own_kind_onto_the_sheet_and_the_cards(cli):
    art = f'<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0H9L4 9Z" fill="{COLOURS["wand"]}"/></svg>'
    Path("laser.svg").write_text(art)
    Path("s.json").write_text(json.dumps({"size": [50, 50], "front": [{"kind": "laser", "at": [20, 20], "size": 20}]}))
    Path("d.json").write_text(json.dumps({"cards": [card("zap", "boss", {"laser": 1})]}))
    run = cli("print", "s.json", "--kind", "laser=weapon:laser.svg", "--cards", "--deck", "d.json", "--out", "a.pdf")
    assert "Note: the deck has 1 boss card and 0 monster cards" in run.stderr
    assert all(len(Page(Path("a.pdf").read_bytes(), page, 2).spots(COLOURS["wand"])) > 500 for page in (0, 2))


def test_a_users_matplotlibrc_changes_no_byte_and_is_left_as_it_was(files):
    Path("plain.rc").write_text("")
    Path("hostile.rc").write_text(HOSTILE_RC)
    for name in ("plain", "hostile"):
        subprocess.run(
            [sys.executable, "-c", DRAW_ALL, name], env=os.environ | {"MATPLOTLIBRC": f"{name}.rc"}, check=True
        )
    for form in ("png", "svg", "pdf", "print.pdf"):
        assert Path(f"plain.{form}").read_bytes() == Path(f"hostile.{form}").read_bytes(), form
