"""Kept pieces torn again from Python, a misprinted back, and flat rows."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import tearsim
from support.plain import DECK, across, behind, down, row, sheet

SHEET = sheet([*row("sword", "slime"), *row("axe", "bird", y=90)], [behind("coin", 50, 15), behind("curse", 50, 90)])
CARDS = [DECK["duel"]]


def test_a_piece_scores_and_wobbles_as_in_the_next_round_slits_and_all():
    first, second = [down(60), [[0, 20], [40, 20]]], [[[40, 0], [40, 20]]]
    kept = tearsim.score(SHEET, first, CARDS).pieces[0]
    result = tearsim.score(kept, second, CARDS)
    assert [(round(piece.area), piece.points) for piece in result.pieces] == [(5200, 0), (800, 1)]
    spread = tearsim.wobble(kept, second, CARDS, hand="child", trials=20)
    assert spread.totals == tuple(tearsim.score(kept, tears, CARDS).total for tears in spread.attempts())
    assert spread.mean > 0.5


def test_a_back_offset_moves_the_icons_of_the_back_as_seen_there():
    def total(offset):
        return tearsim.score(SHEET, [across(20), down(55)], CARDS, back_offset=offset).total

    # Right on the back is left on the front, away from the tear at x = 55.
    assert [total(offset) for offset in ((0, 0), (3, 0), (-3, 0), (0, 3))] == [2, 2, 1, 1]
    assert tearsim.wobble(SHEET, [across(20)], CARDS, sigma=0, trials=1, back_offset=(0, 3)).totals == (1,)
    with pytest.raises(tearsim.InputError, match="back_offset must be two numbers"):
        total(3)


def test_commands_write_the_rows_that_python_gives(cli):
    tearsim.save_sheet(replace(SHEET, deck=DECK), "s.json")
    tearsim.save_tears([across(20)], "t.json")
    flags = "s.json", "t.json", "--card", "duel", "--back-offset", "0", "1.5", "--csv", "out.csv"
    cli("score", *flags)
    pieces = pd.read_csv("out.csv")
    assert pieces[["piece", "points", "treasure_points"]].to_numpy().tolist() == [[1, 0, 0], [2, 2, 1]]
    assert pieces["front_whole"][1] == "sword-1, slime-1"
    cli("wobble", *flags, "--trials", 20)
    spread = tearsim.wobble(SHEET, [across(20)], CARDS, trials=20, back_offset=(0, 1.5))
    assert pd.read_csv("out.csv").to_dict("records") == spread.rows()
    cli("replay", Path(__file__).parent.parent / "samples" / "game-v1.json", "--csv", "out.csv")
    assert pd.read_csv("out.csv")["score"].tolist() == [7, 4, 0, 0, 4, 0]
