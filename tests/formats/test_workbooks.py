"""A workbook's rules are read as they look, or the cell is named."""

import warnings

import openpyxl
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P

import tearsim

ROWS = [
    ["card", "type", "needs", "points", "corner", "blank back", "ideas"],
    ["Giant", "boss", "cyclops", "3", "", "", ""],
    ["", "", "sword + cyclops", "5", "", "", ""],
    ["Bones", "monster", "axe + skeleton", "2", "", "", ""],
]
CALC = "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"
each_format = pytest.mark.parametrize("suffix", ["xlsx", "ods"])


def saved(folder, suffix, cells=None, *, hidden=(), merged=None):
    """`cells` are by (row, column) from 0; `merged` is a cell and its height and width."""
    rows = [[(cells or {}).get((y, x), text) for x, text in enumerate(row)] for y, row in enumerate(ROWS)]
    (save_xlsx if suffix == "xlsx" else save_ods)(folder / f"cards.{suffix}", rows, hidden, merged)
    return folder / f"cards.{suffix}"


def save_xlsx(path, rows, hidden, merged):
    book = openpyxl.Workbook()
    for y, row in enumerate(rows):
        book.active.append([text or None for text in row])
        book.active.row_dimensions[y + 1].hidden = y in hidden
    if merged:
        y, x, height, width = merged
        book.active.merge_cells(start_row=y + 1, start_column=x + 1, end_row=y + height, end_column=x + width)
    book.save(path)


def ods_cell(text):
    if text.startswith("="):
        return TableCell(formula=f"of:{text}")
    cell = TableCell(valuetype="string") if text else TableCell()
    if text:
        cell.addElement(P(text=text))
    if text.startswith("#"):
        cell.setAttribute("stringvalue", "")
        cell.setAttrNS(CALC, "value-type", "error")
    return cell


def save_ods(path, rows, hidden, merged):
    book, table = OpenDocumentSpreadsheet(), Table(name="Cards")
    top, left, height, width = merged or (0, 0, 1, 1)
    for y, row in enumerate(rows):
        table.addElement(line := TableRow(visibility="collapse" if y in hidden else "visible"))
        for x, text in enumerate(row):
            cell = ods_cell(text)
            if (y, x) == (top, left):
                cell.setAttribute("numberrowsspanned", height)
                cell.setAttribute("numbercolumnsspanned", width)
            elif top <= y < top + height and left <= x < left + width:
                cell = CoveredTableCell()
            line.addElement(cell)
    book.spreadsheet.addElement(table)
    book.save(str(path))


@each_format
@pytest.mark.parametrize(
    ("cell", "text", "message"),
    [
        ((1, 4), "#REF!", "cell E2: shows the error #REF!"),
        ((3, 0), "#N/A", "cell A4: shows the error #N/A"),
        ((0, 4), "#REF!", "cell E1: shows the error #REF!"),
        ((2, 4), "=TRUE()", "cell E3: has a formula with no saved value"),
    ],
)
def test_a_cell_without_a_value_is_named(tmp_path, suffix, cell, text, message):
    with pytest.raises(tearsim.InputError, match=f"cards.{suffix}: {message}"):
        tearsim.load_deck(saved(tmp_path, suffix, {cell: text}))


@each_format
def test_an_error_in_a_column_of_ones_own_does_no_harm(tmp_path, suffix):
    with pytest.warns(tearsim.InputWarning, match="passed over: 'ideas'"):
        assert list(tearsim.load_deck(saved(tmp_path, suffix, {(1, 6): "#REF!"}))) == ["giant", "bones"]


@each_format
def test_a_rule_merged_over_two_quests_binds_both(tmp_path, suffix):
    with warnings.catch_warnings(action="error", category=tearsim.InputWarning):
        deck = tearsim.load_deck(saved(tmp_path, suffix, {(1, 4): "yes"}, merged=(1, 4, 2, 1)))
    assert [quest.corner for card in deck.values() for quest in card.quests] == [True, True, False]


@each_format
def test_a_rule_merged_across_columns_gets_a_note(tmp_path, suffix):
    with pytest.warns(tearsim.InputWarning, match="counts only in the first: E2"):
        tearsim.load_deck(saved(tmp_path, suffix, {(1, 4): "yes"}, merged=(1, 4, 1, 2)))


@each_format
def test_hidden_rows_are_read_with_one_note(tmp_path, suffix):
    with pytest.warns(tearsim.InputWarning, match="hidden, but read: row 3, row 4") as notes:
        assert list(tearsim.load_deck(saved(tmp_path, suffix, hidden=(2, 3)))) == ["giant", "bones"]
    assert len(notes) == 1


def test_an_error_that_was_exported_to_csv_is_named_and_a_card_of_that_name_comes_back(tmp_path):
    (tmp_path / "cards.csv").write_text("card,type,needs,points\n#N/A,boss,cyclops,3\n")
    with pytest.raises(tearsim.InputError, match="line 2: a cell shows the error #N/A"):
        tearsim.load_deck(tmp_path / "cards.csv")
    card = {"id": "a", "name": "#N/A", "type": "boss", "quests": [{"front": {"cyclops": 1}, "points": 3}]}
    tearsim.save_deck(deck := tearsim.load_deck({"cards": [card]}), tmp_path / "cards.csv")
    assert tearsim.load_deck(tmp_path / "cards.csv") == deck


def test_one_fault_on_many_rows_is_one_message(tmp_path):
    (tmp_path / "cards.csv").write_text(
        "card,type,needs,points\n" + "".join(f"C{n},boss,axe,{n}.5\n" for n in range(117))
    )
    with pytest.raises(
        tearsim.InputError, match=r"line 2: .*'0.5'.*likewise line 3, line 4, line 5 and 113 more"
    ) as error:
        tearsim.load_deck(tmp_path / "cards.csv")
    assert ("\n" in str(error.value), len(error.value.defects)) == (False, 117)
