"""The cells of an XLSX or ODS workbook, as text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from tearsim.errors import InputError, LimitError, blame, within_limit

UNPACKED_MB = 50
#: From A1 to the last filled row and column. calamine holds all of them in memory, the empty ones too.
MAX_CELLS = 2_000_000

_XLSX_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEAT = re.compile(rb'-repeated="(\d{1,12})"')
_DAMAGED = "not a workbook that can be read, or a damaged one; save it again as .xlsx, .ods or .csv"


def is_workbook(data: bytes) -> bool:
    """Both formats are zip archives."""
    return data.startswith(b"PK\x03\x04")


def worksheets(data: bytes, source: str) -> Iterator[tuple[str, list[list[str]]]]:
    """Each visible worksheet's name, and its rows from the first."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with blame(source):
        try:
            _check_size(data)
            book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            for about in book.sheets_metadata:
                if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                    rows = book.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
                    yield about.name, [[_text(value) for value in row] for row in rows]
        # zipfile raises RuntimeError for a password or an unknown compression.
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
            raise InputError(_DAMAGED) from None


def _text(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _check_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > UNPACKED_MB * 1_000_000:
            remedy = "copy the table into a new workbook, or save it as CSV"
            raise LimitError(f"over the limit of {UNPACKED_MB} MB for an unpacked workbook; {remedy}")
        for part in parts:
            with archive.open(part) as packed:
                content = packed.read(part.file_size + 1)  # fails its checksum if the size was understated
            rows, columns = _ods_extent(content) if part.filename == "content.xml" else _xlsx_extent(content)
            remedy = f"clear the stray cells out to row {rows:,} and column {columns:,}"
            within_limit(rows * columns, MAX_CELLS, f"cells in a worksheet; {remedy}")


def _xlsx_extent(xml: bytes) -> tuple[int, int]:
    """The last filled row and column."""
    rows, letters = 0, {b""}
    for cell in _XLSX_CELL.finditer(xml):
        rows = max(rows, int(cell[2]))
        letters.add(cell[1])
    last = max(letters, key=lambda name: (len(name), name))
    return rows, sum(26**place * (letter - ord("A") + 1) for place, letter in enumerate(reversed(last)))


def _ods_extent(xml: bytes) -> tuple[int, int]:
    """The last filled row and column of any worksheet. One tag may stand for many rows or cells."""
    rows = columns = row = column = 0
    for tag in _ODS_TAG.finditer(xml):
        count = int(repeat[1]) if (repeat := _ODS_REPEAT.search(tag[2])) else 1
        if tag[1] == b"table":
            row = 0
        elif tag[1] == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value" in tag[2]:
                rows, columns = max(rows, row), max(columns, column)
    return rows, columns
