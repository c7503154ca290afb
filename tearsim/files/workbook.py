"""The cells of an XLSX or ODS workbook, as text."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import IO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from tearsim.errors import InputError, LimitError, blame, within_limit

UNPACKED_MB = 50
#: From A1 to the last filled row and column. calamine holds all of them in memory, the empty ones too.
MAX_CELLS = 2_000_000

_DAMAGED = "not a workbook that can be read, or a damaged one; save it again as .xlsx, .ods or .csv"
_UNSAVED = "has a formula with no saved value; open the workbook in a spreadsheet program, and save it again"
_REFERENCE = re.compile(r"([A-Z]{1,3})(\d{1,9})")


@dataclass
class Worksheet:
    """Rows and columns count from 0."""

    name: str
    rows: list[list[str]] = field(default_factory=list)
    #: Why a cell has no value, by its row and column.
    faults: dict[tuple[int, int], str] = field(default_factory=dict)
    merges: list[tuple[range, range]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: list[range] = field(default_factory=list)
    height: int = 0
    width: int = 0

    def reach(self, height: int, width: int) -> None:
        self.height, self.width = max(self.height, height), max(self.width, width)
        if (cells := self.height * self.width) > MAX_CELLS:
            remedy = f"clear the stray cells out to row {self.height:,} and column {self.width:,}"
            within_limit(cells, MAX_CELLS, f"cells in a worksheet; {remedy}")

    def fill(self, values: list[list[object]]) -> None:
        """A cell that is merged downward counts in each of its rows that has cells of its own."""
        self.rows = [[f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in row] for row in values]
        self.rows += [[] for _ in range(self.height - len(self.rows))]
        for cells in self.rows:
            cells += [""] * (self.width - len(cells))
        for row, column in self.faults:
            self.rows[row][column] = "#"
        self.merges = [(rows, columns) for rows, columns in self.merges if columns[0] < self.width]
        within_limit(sum(len(self.rows[rows[0] : rows.stop]) for rows, _ in self.merges), MAX_CELLS, "merged cells")
        for rows, columns in self.merges:
            for cells in filter(any, self.rows[rows[0] + 1 : rows.stop]):
                cells[columns[0]] = self.rows[rows[0]][columns[0]]


def is_workbook(data: bytes) -> bool:
    """Both formats are zip archives."""
    return data.startswith(b"PK\x03\x04")


def worksheets(data: bytes, source: str) -> Iterator[Worksheet]:
    """Each visible worksheet. calamine gives the values, and the XML gives what calamine leaves out."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with blame(source):
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                _check_size(archive)
                read = _ods_sheets if "content.xml" in archive.namelist() else _xlsx_sheets
                sheets = {sheet.name: sheet for sheet in read(archive)}
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            for about in book.sheets_metadata:
                if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                    values = book.get_sheet_by_name(about.name, load_merged_cells=False)
                    sheets[about.name].fill([[*row] for row in values.to_python(skip_empty_area=False)])
                    yield sheets[about.name]
        # zipfile raises RuntimeError for a password or an unknown compression, and bad XML is a SyntaxError.
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError):
            raise InputError(_DAMAGED) from None
        except (LookupError, ValueError):
            raise InputError(_DAMAGED) from None


def _check_size(archive: zipfile.ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > UNPACKED_MB * 1_000_000:
        remedy = "copy the table into a new workbook, or save it as CSV"
        raise LimitError(f"over the limit of {UNPACKED_MB} MB for an unpacked workbook; {remedy}")
    if archive.testzip():  # a part whose size is understated fails its checksum
        raise InputError(_DAMAGED)


def _elements(part: IO[bytes], *names: str) -> Iterator[tuple[str, Element]]:
    """Each element of these names, as it ends. Its content is then dropped, to save memory."""
    for _, element in ElementTree.iterparse(part):
        if (name := element.tag.rpartition("}")[2]) in names:
            yield name, element
            element.clear()


def _attributes(element: Element) -> dict[str, str]:
    """Without their namespaces."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _error(shown: str | None) -> str:
    return f"shows the error {(shown or '')[:20]}; mend its formula, or type the value"


def _xlsx_sheets(archive: zipfile.ZipFile) -> Iterator[Worksheet]:
    links = _elements(archive.open("xl/_rels/workbook.xml.rels"), "Relationship")
    parts = {link.attrib["Id"]: posixpath.join("/xl", link.attrib["Target"])[1:] for _, link in links}
    for about in [_attributes(entry) for _, entry in _elements(archive.open("xl/workbook.xml"), "sheet")]:
        sheet, row = Worksheet(about["name"]), -1
        for name, element in _elements(archive.open(parts[about["id"]]), "row", "col", "mergeCell"):
            hidden = element.get("hidden") in ("1", "true")
            if name == "row":
                row = int(element.get("r", row + 2)) - 1
                _xlsx_cells(element, row, sheet)
                sheet.hidden_rows.update([row] * hidden)
            elif name == "mergeCell":
                ends = element.attrib["ref"].split(":")
                (top, left), (bottom, right) = _position(ends[0]), _position(ends[-1])
                sheet.merges.append((range(top, bottom + 1), range(left, right + 1)))
            elif hidden:
                sheet.hidden_columns.append(range(int(element.attrib["min"]) - 1, int(element.attrib["max"])))
        yield sheet


def _xlsx_cells(cells: Element, row: int, sheet: Worksheet) -> None:
    position = row, -1
    for cell in cells:
        position = _position(cell.attrib["r"]) if "r" in cell.attrib else (row, position[1] + 1)
        if len(cell):
            sheet.reach(position[0] + 1, position[1] + 1)
            if cell.get("t") == "e":
                sheet.faults[position] = _error(cell.findtext("{*}v"))
            elif cell[0].tag.endswith("}f") and not _has_value(cell):
                sheet.faults[position] = _UNSAVED


def _has_value(cell: Element) -> bool:
    """A formula that gives text may have given none."""
    value = cell.findtext("{*}v")
    return bool(value) or (value == "" and cell.get("t") == "str")


def _position(reference: str) -> tuple[int, int]:
    (letters, number), column = _REFERENCE.findall(reference)[0], 0
    for letter in letters:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(number) - 1, column - 1


def cell_name(row: int, column: int) -> str:
    """`B3`."""
    letters = ""
    while column >= 0:
        letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
    return f"{letters}{row + 1}"


def _ods_sheets(archive: zipfile.ZipFile) -> Iterator[Worksheet]:
    """One element may stand for many rows, columns or cells."""
    sheet, row, column = Worksheet(""), 0, 0
    for name, element in _elements(archive.open("content.xml"), "table", "table-row", "table-column"):
        about = _attributes(element)
        hidden = about.get("visibility", "visible") != "visible"
        if name == "table-row":
            rows = range(row, row := row + int(about.get("number-rows-repeated", 1)))
            _ods_cells(element, rows, sheet)
            sheet.hidden_rows.update(range(rows.start, min(row, sheet.height)) if hidden else ())
        elif name == "table-column":
            columns = range(column, column := column + int(about.get("number-columns-repeated", 1)))
            sheet.hidden_columns += [columns] * hidden
        else:
            sheet.name = about["name"]
            yield sheet
            sheet, row, column = Worksheet(""), 0, 0


def _ods_cells(cells: Element, rows: range, sheet: Worksheet) -> None:
    column = 0
    for cell in cells:
        about = _attributes(cell)
        columns = range(column, column := column + int(about.get("number-columns-repeated", 1)))
        if not any("value" in key or key == "formula" for key in about):
            continue
        sheet.reach(rows.stop, column)
        down, across = (int(about.get(f"number-{way}-spanned", 1)) for way in ("rows", "columns"))
        if down * across > 1:
            sheet.merges.append((range(rows[0], rows[0] + down), range(columns[0], columns[0] + across)))
        # LibreOffice marks an error in a second value-type, of its own namespace.
        if any(key.endswith("}value-type") and value == "error" for key, value in cell.items()):
            sheet.faults |= dict.fromkeys(product(rows, columns), _error(cell.findtext("{*}p")))
        elif "formula" in about and "value-type" not in about and not len(cell):
            sheet.faults |= dict.fromkeys(product(rows, columns), _UNSAVED)
