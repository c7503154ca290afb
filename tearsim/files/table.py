"""CSV as spreadsheets save it: any separator, header case, title rows, blank rows and decimal commas."""

import csv
import io
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from tearsim.errors import InputError, InputWarning, quote, suggest

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # filled lines
_HEADER_LINES = 10  # a header's cells may be wrapped
_OPEN_QUOTE = 'a quotation mark (") opens a cell that takes in the rows below; close it or remove it'
_JOINED = "the numbers in the header were ignored; if they are a row, put it on a line of its own"
_UNIT = re.compile(r"\s*[(\[]\s*mm\s*[)\]]$|[ _]mm$")
_NUMBER = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]+)?")


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    #: Filled cells that no header stands over, as when decimal commas meet comma separators.
    stray: bool
    #: The whole row and the whole header, with the user's own columns.
    given: list[str]
    header: list[str]


def read_table(text: str, source: str, *, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """The rows under the header, with trimmed cells by column name. Other columns are the user's own."""
    lines = io.StringIO(text, newline=None)
    header_line, separator, names = _find_header(lines, source, required)
    columns = _columns(names, [*required, *optional], f"{source}: line {header_line}")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=False)
    width = max(n for n, name in enumerate(names) if name) + 1
    last, start = header_line, lines.tell()
    try:
        for cells in reader:
            first, last, size = last + 1, header_line + reader.line_num, lines.tell() - start
            if last > first:
                lines.seek(start)
                if _swallows_rows(lines.read(size), separator, width):
                    raise InputError(f"line {first}: {_OPEN_QUOTE}", source=source)
            start += size
            filled = "".join(cells).strip().casefold()
            if not filled or (required[0] in filled and [*map(_name, cells)] == names):
                continue  # tables pasted one under another repeat their header
            named = {name: cells[n].strip() if n < len(cells) else "" for name, n in columns.items()}
            yield Row(first, named, bool("".join(cells[width:]).strip()), cells, names)
    except csv.Error as error:
        cause = _OPEN_QUOTE if header_line + reader.line_num > last + 1 else f"not valid CSV: {error}"
        raise InputError(f"line {last + 1}: {cause}", source=source) from None


def _swallows_rows(record: str, separator: str, width: int) -> bool:
    """Whether a row of several lines comes from a stray quotation mark, not from a cell with a line break."""
    try:
        cells = next(csv.reader([re.sub('" +', '"', record)], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    # Two ditto marks, one under the other, enclose exactly one row's separators.
    return any(cell.startswith(("\n", separator)) and cell.count(separator) >= width - 1 for cell in cells)


def _name(cell: str) -> str:
    return _UNIT.sub("", " ".join(cell.split()).lstrip("\ufeff").casefold())


def _find_header(lines: io.StringIO, source: str, required: Sequence[str]) -> tuple[int, str, list[str]]:
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip(_SEPARATORS + " \n"))
    nearest: set[str] | None = None
    for number, line in islice(filled, _HEADER_WITHIN):
        below = lines.tell()
        head = [part[:10_000] for part in (line, *islice(lines, _HEADER_LINES))]
        lines.seek(below)
        for separator in _SEPARATORS:
            reader = csv.reader(head, delimiter=separator, skipinitialspace=True)
            names = [_name(cell) for cell in next(reader)]
            found = set(required) & set(names)
            if len(found) == len(required):
                if reader.line_num > 1 and _swallows_rows("".join(head[: reader.line_num]), separator, len(names)):
                    raise InputError(f"line {number}: {_OPEN_QUOTE}", source=source)
                for _ in range(reader.line_num - 1):
                    lines.readline()
                return number + reader.line_num - 1, separator, names
            nearest = max(nearest or found, found, key=len)
    if nearest is None:
        raise InputError("the file is empty", source=source)
    missing = ", ".join(name for name in required if name not in nearest)
    raise InputError(f"no header row names the columns {', '.join(required)} (missing: {missing})", source=source)


def _columns(names: list[str], wanted: list[str], source: str) -> dict[str, int]:
    if sum(bool(_NUMBER.fullmatch(name)) for name in names) > 1:
        warnings.warn(f"{source}: {_JOINED}", InputWarning, stacklevel=2)
    absent = [name for name in wanted if name not in names]
    for name in names:
        if name in wanted and names.count(name) > 1:
            raise InputError(f"the column {quote(name)} is given twice", source=source)
        # A misspelt optional column would otherwise be ignored, and the file misread.
        if name not in wanted and any(sorted(name.rstrip("s")) == sorted(other) for other in absent):
            raise InputError(f"unknown column {quote(name)}; {suggest(name, absent)}", source=source)
    return {name: names.index(name) for name in wanted if name in names}


def read_number(cell: str) -> float:
    """A cell's number, with a decimal point or comma."""
    text = cell.removeprefix("'").replace("\u2212", "-").removesuffix("mm").strip()
    if not _NUMBER.fullmatch(text) or not math.isfinite(number := float(text.replace(",", "."))):
        raise InputError(f"{quote(cell)} is not a number" if cell else "the number is missing")
    return number
