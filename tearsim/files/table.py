"""CSV as spreadsheets save it: any separator, header case, title rows, blank rows and decimal commas."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from tearsim.errors import InputError, quote, suggest

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # filled lines
_UNIT = re.compile(r"\s*[(\[]\s*mm\s*[)\]]$|[ _]mm$")
_NUMBER = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]+)?")


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]
    #: Filled cells that no header stands over, as when decimal commas meet comma separators.
    stray: bool


def read_table(text: str, source: str, *, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """The rows under the header, with trimmed cells by column name. Other columns are the user's own."""
    lines = io.StringIO(text, newline=None)
    header_line, separator, names = _find_header(lines, source, required)
    columns = _columns(names, [*required, *optional], f"{source}: line {header_line}")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=False)
    width = max(n for n, name in enumerate(names) if name) + 1
    try:
        for cells in reader:
            filled = "".join(cells).strip().casefold()
            if not filled or (required[0] in filled and [*map(_name, cells)] == names):
                continue  # tables pasted one under another repeat their header
            named = {name: cells[n].strip() if n < len(cells) else "" for name, n in columns.items()}
            yield Row(header_line + reader.line_num, named, stray=bool("".join(cells[width:]).strip()))
    except csv.Error as error:
        raise InputError(f"line {header_line + reader.line_num}: not valid CSV: {error}", source=source) from None


def _name(cell: str) -> str:
    return _UNIT.sub("", " ".join(cell.split()).lstrip("\ufeff").casefold())


def _find_header(lines: io.StringIO, source: str, required: Sequence[str]) -> tuple[int, str, list[str]]:
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip(_SEPARATORS + " \n"))
    nearest: set[str] = set()
    for number, line in islice(filled, _HEADER_WITHIN):
        for separator in _SEPARATORS:
            names = [
                _name(cell) for cell in next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
            ]
            found = set(required) & set(names)
            if len(found) == len(required):
                return number, separator, names
            nearest = max(nearest, found, key=len)
    missing = ", ".join(name for name in required if name not in nearest)
    raise InputError(f"no header row names the columns {', '.join(required)} (missing: {missing})", source=source)


def _columns(names: list[str], wanted: list[str], source: str) -> dict[str, int]:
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
