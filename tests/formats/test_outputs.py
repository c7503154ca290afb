"""What every command does about the files that it writes, and about being stopped."""

import json
import os
import shutil
from pathlib import Path

import pytest

import tearsim

SAMPLES = Path(__file__).parent.parent / "samples"


@pytest.fixture
def files(cli):
    """Inputs of each type in the working folder. Returns what tells whether the folder has changed."""
    for name in ("sheet-v1.json", "deck-v1.json", "tears-v1.svg", "tears.csv", "pentaquest-deck-v1.json"):
        shutil.copy(SAMPLES / name, name.replace("-v1", ""))
    tearsim.save_sheet(tearsim.load_sheet("sheet.json"), "sheet.svg")
    Path("art.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><rect width="9" height="7"/></svg>')
    Path("game.json").write_text(
        json.dumps(json.loads((SAMPLES / "game-v1.json").read_bytes()) | {"sheet": "sheet.svg"})
    )
    os.link("sheet.svg", "twin.svg")

    def contents():
        return {path.name: path.read_bytes() for path in Path().iterdir()}

    before = contents()
    return lambda: contents() != before


@pytest.mark.parametrize(
    "line",
    [
        "show sheet.svg --out sheet.svg",
        "show sheet.svg --out twin.svg",
        "show sheet.json tears.svg --out ./tears.svg",
        "show sheet.json --kind wand=weapon:art.svg --out art.svg",
        "score sheet.json tears.svg --card slime --plot tears.svg",
        "check sheet.svg --plot sheet.svg",
        "replay game.json --plot sheet.svg",
        "convert sheet.svg sheet.svg",
        "generate --size a6 --deck deck.json --out deck.json",
        "solve sheet.json --card slime --out sheet.json",
        "solve sheet.json --card slime --deck deck.json --out deck.json",
        "wobble sheet.json tears.svg --card slime --trials 2 --plot tears.svg",
        "pentaquest deck --deck pentaquest-deck.json --out pentaquest-deck.json",
    ],
)
def test_no_command_writes_over_its_own_input(cli, files, line):
    result = cli(*line.split())
    assert result.exit_code == 2
    assert f"{Path(line.split()[-1])}: this command reads that file, and would overwrite it" in result.stderr
    assert not files()


def test_a_file_that_another_command_read_can_be_replaced(cli, files):
    assert cli("check", "sheet.svg").exit_code == 0
    assert cli("convert", "meadow", "sheet.svg").exit_code == 0
    assert tearsim.load_sheet("sheet.svg").size == (148, 210)


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (("solve", "sheet.json", "--card", "slime", "--out", "a.svg", "--plot", "./a.svg"), "different files"),
        (("list", "--export", "copies", "--deck", "tears.csv"), "tears.csv: no header row"),
        (("list", "--export", ""), "'--export': the name is empty"),
        (("check", "sheet.json", "--deck", ""), "'--deck': the name is empty"),
        (("check", ""), "expected the path of a file, got ''"),
        (("score", "sheet.json", "tears.csv", "--card", "slime", "--snap", "1e9"), "'--snap'"),
        (("score", "sheet.json", "tears.csv", "--card", "slime", "--neck", "wide"), "'wide' is not a valid number"),
        (("scor",), "did you mean 'score'?"),
    ],
)
def test_a_slip_is_laid_to_its_flag_or_file_and_changes_nothing(cli, files, args, words):
    result = cli(*args)
    assert (result.exit_code, files()) == (2, False)
    assert words in result.stderr


@pytest.mark.parametrize(("name", "words"), [("tears.csv", "it is read-only"), ("new.csv", "its folder is read-only")])
def test_a_read_only_place_is_refused_before_the_work(cli, files, monkeypatch, name, words):
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)  # file modes would not stop root
    result = cli("solve", "sheet.json", "--card", "slime", "--out", name)
    assert (result.exit_code, result.stderr, files()) == (2, f"Error: {name}: can't be written: {words}\n", False)


def test_python_leaves_a_read_only_file_alone_too(files, monkeypatch):
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)
    with pytest.raises(tearsim.InputError, match="read-only"):
        tearsim.save_tears([], "tears.csv")
    assert not files()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("convert sheet.json wide.json --width 200", "does not resize"),
        ("wobble sheet.json tears.csv --card most-pieces --trials 2", "is a goal"),
        ("solve sheet.json --card slime --effort 0.1 --out par.json", "Wrote par.json"),
        ("print --score-sheet --out scores.pdf", "Wrote scores.pdf"),
    ],
)
def test_commands_say_what_they_wrote_and_what_had_no_effect(cli, files, line, words):
    result = cli(*line.split())
    assert result.exit_code == 0
    assert words in result.stderr


def old_copies(folder):
    return {path.name: path.read_bytes() for path in (folder / ".tearsim-old").glob("*")}


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("mine.json", "generate --seed 2 --out"),
        ("mine.svg", "convert den"),
        ("mine.svg", "show den --out"),
        ("mine.csv", "list --csv"),
        ("mine.csv", f"replay {SAMPLES / 'game-v1.json'} --csv"),
        ("mine.json", "solve den --card skeleton --effort 0.01 --out"),
        ("mine.json", "pentaquest deck --out"),
    ],
)
def test_a_command_keeps_a_copy_of_the_work_that_it_replaces(cli, tmp_path, name, line):
    save = tearsim.save_deck if name.endswith("csv") else tearsim.save_sheet
    save(tearsim.load_deck(SAMPLES / "deck-v1.json") if name.endswith("csv") else tearsim.load_sheet("meadow"), name)
    before, copy = Path(name).read_bytes(), name.replace(".", ".1.")
    first, again = (cli(*line.split(), name) for _ in range(2))
    assert (first.exit_code, again.exit_code) == (0, 0)
    assert old_copies(tmp_path) == {copy: before}
    assert f"Moved the earlier {name} to {Path('.tearsim-old', copy)}" in first.stderr
    assert "Moved" not in again.stderr


def test_the_last_twenty_of_each_name_are_kept(cli, tmp_path):
    for name, count in (("cards.1.csv", 1), ("cards.csv", 23)):
        for n in range(1, count + 1):
            Path(name).write_text(f"edit {n}")
            cli("list", "--csv", name)
    expected = {f"cards.{n}.csv": f"edit {n}".encode() for n in range(4, 24)}
    assert old_copies(tmp_path) == expected | {"cards.1.1.csv": b"edit 1"}


def test_reports_pictures_and_pythons_saves_are_replaced_without_a_copy(cli, tmp_path):
    for version, sheet in ((1, "meadow"), (2, "den")):
        assert cli("replay", SAMPLES / f"game-v{version}.json", "--csv", "rounds.csv").exit_code == 0
        assert cli("show", sheet, "--out", "sheet.svg").exit_code == 0
        tearsim.save_sheet(tearsim.load_sheet(sheet), "sheet.json")
    assert not (tmp_path / ".tearsim-old").exists()


def test_work_is_not_replaced_when_no_copy_can_be_kept(cli):
    Path(".tearsim-old").write_text("")
    Path("cards.csv").write_text("mine")
    result = cli("list", "--csv", "cards.csv")
    assert (result.exit_code, Path("cards.csv").read_text()) == (2, "mine")
    assert "cards.csv: was not replaced" in result.stderr


@pytest.mark.parametrize("line", ["list", "balance meadow"])
def test_a_card_table_is_not_turned_into_a_report(cli, line):
    cli("list", "--csv", "cards.csv")
    result = cli(*line.split(), "--deck", "cards.csv", "--csv", "cards.csv")
    assert (result.exit_code, tearsim.load_deck("cards.csv")) == (2, tearsim.load_deck())
    assert "this command reads that file" in result.stderr
