import pandas as pd
import pytest

from tearsim import InputError, InputWarning
from tearsim.addons import pentaquest

ROWS = {"Name": ["Bog Rat", "Fen Hag", "Wisp"], "Requirement": ["AA", 66, "123"], "Power": ["+1", -1, "flip"]}
DECK = tuple(map(pentaquest.Card, ROWS["Name"], ["AA", "66", "123"], ["plus", "minus", "flip"]))


@pytest.mark.parametrize("name", ["deck.xlsx", "deck.ods"])
def test_a_workbook_reads_like_csv(tmp_path, name):
    pd.DataFrame(ROWS).to_excel(tmp_path / name, index=False, startrow=2)
    assert pentaquest.load_deck(tmp_path / name) == DECK


def test_a_bad_cell_of_a_workbook_is_named_by_its_row(tmp_path):
    pd.DataFrame(ROWS | {"Power": ["plus", "minus", "flop"]}).to_excel(tmp_path / "deck.xlsx", index=False)
    with pytest.raises(InputError, match=r"deck\.xlsx.*row 4.*flop"):
        pentaquest.load_deck(tmp_path / "deck.xlsx")


def test_shift_jis(tmp_path):
    (tmp_path / "deck.csv").write_bytes("name,requirement,power\r\nスライムの王,AA,plus\r\n".encode("cp932"))
    assert pentaquest.load_deck(tmp_path / "deck.csv")[0].name == "スライムの王"


@pytest.mark.parametrize(("heading", "cells"), [("Qty", [1, 2, 3]), ("Anzahl", [3, 1, 1]), ("n", ["2x", "", "x3"])])
def test_a_column_of_counts_gets_a_note(tmp_path, heading, cells):
    pd.DataFrame(ROWS | {heading: cells}).to_csv(tmp_path / "deck.csv", index=False)
    with pytest.warns(InputWarning, match=f"(?i){heading}.* looks like counts"):
        assert pentaquest.load_deck(tmp_path / "deck.csv") == DECK


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("heading", "cells"), [("#", [1, 2, 3]), ("qty", [1, 1, 1]), ("artist", ["Al", "Bo", "Cy"])])
def test_other_columns_pass_quietly(tmp_path, heading, cells):
    pd.DataFrame(ROWS | {heading: cells}).to_csv(tmp_path / "deck.csv", index=False)
    assert pentaquest.load_deck(tmp_path / "deck.csv") == DECK


def test_an_added_deck_replaces_cards_of_the_same_name(cli, tmp_path):
    (tmp_path / "more.csv").write_text("name,requirement,power\npuddle imp,111,flip\nWisp,123,plus\n")
    assert cli("pentaquest", "deck", "--add-deck", "more.csv", "--out", "all.json").exit_code == 0
    first, *kept, last = pentaquest.load_deck("all.json")
    assert (first.requirement, tuple(kept), last.name) == ("111", pentaquest.load_deck()[1:], "Wisp")
