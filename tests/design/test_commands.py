import json
import shlex
from pathlib import Path

import pytest

import tearsim

SPACE = Path(__file__).parents[2] / "examples" / "space"
PILE = {"size": [80, 80], "front": [{"kind": kind, "at": [30, 30], "size": 15} for kind in ("sword", "axe")]}


@pytest.mark.parametrize("name", ["new.json", "new.svg"])
def test_a_seed_and_a_file_are_enough(cli, name):
    made = cli("generate", "--seed", 3, "--out", name)
    assert (made.exit_code, made.stdout, made.stderr) == (0, f"Wrote {name}: 70 front and 30 back icons.\n", "")
    checked = cli("check", name)
    assert (checked.exit_code, checked.stdout) == (0, "No errors and no warnings.\n")


def test_the_flags_are_the_options_of_generate(cli):
    flags = "--preset DEN --size 110,5x150mm --count Sword=2 --icon-size boss=18 --scale 0.9 --gap 5 --name Lair"
    assert cli("generate", *flags.split(), "--kind", f"laser=weapon:{SPACE / 'laser.svg'}", "--out", "a.json").stdout
    options = {"size": (110.5, 150), "counts": {"sword": 2}, "sizes": {"boss": 18}, "scale": 0.9, "gap": 5}
    laser = tearsim.load_kind("laser", "weapon", SPACE / "laser.svg")
    assert tearsim.load_sheet("a.json") == tearsim.generate("den", name="Lair", kinds=[laser], **options)


def test_a_deck_that_the_new_sheet_cannot_supply_is_pointed_out(cli):
    made = cli("generate", "--size", "a6", "--deck", SPACE / "deck.json", "--out", "a.json")
    assert made.exit_code == 0
    assert "warning unsupplied-quest: Mothership" in made.stderr


def test_the_flags_that_a_refusal_suggests_work_as_printed(cli):
    asked = ["generate", "--size", "a6", "--count", "monster=40", "--icon-size", "boss=24", "--out", "a.json"]
    refused = cli(*asked)
    assert (refused.exit_code, Path("a.json").exists()) == (2, False)
    suggestions = refused.stderr.splitlines()[1:]
    assert len(suggestions) >= 3
    for line in suggestions:
        assert cli(*asked, *shlex.split(line.partition(": ")[2])).exit_code == 0, line


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--out a.png", "must end in .json or .svg"),
        ("--out nowhere/a.json", "folder does not exist"),
        ("--out a.json --size big", "such as 120x180"),
        ("--out a.json --count sword", "expected KIND=N"),
        ("--out a.json --count sword=many", "'many' is not a valid"),
        ("--out a.json --icon-size boss=nan", "not a finite number"),
        ("--out a.json --outline nothing.json", "nothing.json: no such file"),
    ],
)
def test_a_bad_flag_is_refused(cli, flags, words):
    refused = cli("generate", *flags.split())
    assert refused.exit_code == 2
    assert words in refused.stderr


def test_errors_give_status_1_with_json_alone_on_stdout_and_a_picture(cli):
    Path("pile.json").write_text(json.dumps(PILE))
    checked = cli("check", "pile.json", "--json", "--plot", "pile.png")
    found = json.loads(checked.stdout)
    assert (checked.exit_code, list(found)) == (1, ["errors", "warnings"])
    message = "sword-1 and axe-1 overlap on the front."
    assert found["errors"] == [{"code": "overlap", "icons": ["sword-1", "axe-1"], "message": message}]
    assert Path("pile.png").read_bytes().startswith(b"\x89PNG")


def test_warnings_alone_give_status_0_and_bad_input_2(cli):
    checked = cli("check", "meadow", "--deck", SPACE / "deck.json")
    assert checked.exit_code == 0
    assert "warning unused-kind: No card uses the kind slime." in checked.stdout
    assert cli("check", "missing.json").exit_code == 2


def test_a_given_deck_gets_icons_for_every_boss_and_is_carried(cli):
    cli("list", "--export", "box")
    made = cli("generate", "--deck", "box/deck.json", "--out", "a.json")
    sheet = tearsim.load_sheet("a.json")
    assert (made.stderr, sheet.deck) == ("", tearsim.load_deck())
    assert len(sheet.deck.suited("boss", sheet)) == 6
    assert cli("check", "a.json").stdout == "No errors and no warnings.\n"


def test_an_added_card_joins_those_of_the_preset(cli):
    Path("more.csv").write_text("card,type,needs,points\nTwins,boss,2 cyclops,9\n")
    assert cli("generate", "--size", "a6", "--add-deck", "more.csv", "--out", "a.json").exit_code == 0
    deck = tearsim.load_sheet("a.json").deck
    assert {"twins", "tough-cyclops", "slime"} <= set(deck)
    assert "greedy-dragon" not in deck


@pytest.mark.parametrize("page", ["a4", "letter"])
def test_a_sheet_of_the_papers_own_size_prints_with_all_its_icons(cli, page):
    assert f"--page {page}" in cli("generate", "--size", page, "--scale", 1.8, "--gap", 14, "--out", "a.json").stderr
    printed = cli("print", "a.json", "--page", page, "--out", "a.pdf")
    assert (printed.exit_code, printed.stderr) == (0, "Wrote a.pdf\n")
    assert cli("generate", "--size", page, "--gap", 4, "--scale", 3, "--out", "b.json").exit_code == 0
    assert cli("print", "b.json", "--page", page, "--out", "b.pdf").stderr == "Wrote b.pdf\n"
