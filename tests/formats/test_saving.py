import json
import os
from dataclasses import replace

import pytest

import tearsim
from support.plain import DECK, box, icon, row, sheet

TEARS = [box(4, 4, 36.125, 16), {"side": "back", "points": [[0, 1 / 3], [30, 1e-7]]}]


@pytest.mark.parametrize("name", ["t.json", "t.csv", "T.CSV"])
def test_saved_tears_load_exactly(tmp_path, name):
    tearsim.save_tears(TEARS, tmp_path / name)
    assert tearsim.load_tears(tmp_path / name) == tearsim.load_tears(TEARS)


def test_a_saved_deck_loads_the_same(tmp_path):
    tearsim.save_deck(tearsim.load_deck(), tmp_path / "deck.json")
    assert tearsim.load_deck(tmp_path / "deck.json") == tearsim.load_deck()


def test_a_record_carries_its_sheet_art_deck_and_settings(tmp_path, monkeypatch):
    page = sheet([*row("sword", "sword"), {"kind": "cyclops", "at": [30, 10], "size": 8}, icon("bird", 80, 80)])
    settings = tearsim.Settings(neck=3, snap=0.25, minutes=2, from_edge=True, meter=600)
    game = tearsim.new_game(page, DECK, ["Zoë"], monsters=["slime", "bird", "goblin"], settings=settings)
    game = game.play("Zoë", TEARS, keep=(50, 50)).play("Zoë", [])
    tearsim.save_game(game, tmp_path / "game.json")
    monkeypatch.setattr("tearsim.formats.sheet_json.built_in_kinds", dict)
    again = tearsim.load_game(tmp_path / "game.json")
    assert (again.settings, again.deck) == (settings, DECK)
    assert tearsim.replay(again).to_dict() == tearsim.replay(game).to_dict()


def test_a_sheet_that_would_not_open_again_is_not_written(tmp_path):
    page = sheet(row("sword"))
    with pytest.raises(tearsim.InputError, match="used twice"):
        tearsim.save_sheet(replace(page, front=page.front * 2), tmp_path / "s.json")
    assert list(tmp_path.iterdir()) == []


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    (tmp_path / "t.json").write_text("old")

    def disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(tearsim.InputError, match=r"t\.json: can't be written: No space"):
        tearsim.save_tears(TEARS, tmp_path / "t.json")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("t.json", "old")]


def test_a_record_keeps_its_notes(tmp_path):
    tear = {"side": "front", "points": [[0, 50], [200, 50]], "notes": "Too low."}
    rounds = [{"tears": [tear], "notes": "Rushed."}, {"tears": []}]
    record = {
        "notes": "Club night.",
        "sheet": "meadow",
        "boss": "tough-cyclops",
        "monsters": ["slime", "bird", "goblin"],
        "settings": {"notes": "As usual."},
        "players": [{"name": "Red", "notes": "Left-handed.", "rounds": rounds}],
    }
    tearsim.save_game(tearsim.load_game(record), tmp_path / "game.json")
    saved = json.loads((tmp_path / "game.json").read_bytes())
    assert saved["players"] == record["players"]
    assert (saved["notes"], saved["settings"]["notes"]) == ("Club night.", "As usual.")
