"""Tables as people save them, as CSV or in a workbook: any separator, header case, title rows and blank rows."""

import csv
import io
import math
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from tearsim.errors import Defect, InputError, InputWarning, quote, suggest
from tearsim.files.rows import ERROR_CELL
from tearsim.files.workbook import Worksheet, cell_name, worksheets
from tearsim.language import ENGLISH, language_codes, meaning, pgettext, plain_spelling, spellings, using_language

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # filled lines
_HEADER_LINES = 10  # a header's cells may be wrapped
_OPEN_QUOTE = 'a quotation mark (") opens a cell that takes in the rows below; close it or remove it'
_JOINED = "the numbers in the header were ignored; if they are a row, put it on a line of its own"
_UNIT = re.compile(r"\s*[(\[]\s*mm[²2]?\s*[)\]]$| mm[²2]?$|\s*[?:]$")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
_TRUE = {"yes", "y", "x", "true", "1", "✓", "✔", "×"}
_FALSE = {"no", "n", "false", "0", "", "-", "–", "—"}


class Row(NamedTuple):
    line: int
    #: Trimmed, by the names that were asked for.
    cells: dict[str, str]
    #: Filled cells beyond the header's last, as when decimal commas meet comma separators.
    stray: bool
    #: The whole row and the whole header, with the user's own columns.
    given: list[str]
    header: list[str]
    #: Empty in a workbook.
    separator: str
    #: How many times the header has come again above it, as it does when one table is pasted under another.
    repeats: int
    #: That of its header.
    language: str

    @property
    def place(self) -> str:
        return f"{'line' if self.separator else 'row'} {self.line}"

    @property
    def others(self) -> dict[str, str]:
        """The cells of the user's own columns. All that have no heading share the name ""."""
        others: dict[str, str] = {}
        for n, cell in enumerate(self.given):
            if (name := self.header[n] if n < len(self.header) else "") not in self.cells:
                others[name] = others.get(name) or cell.strip()
        return others


class _Header(NamedTuple):
    #: Those that were asked for are spelled as they were asked for.
    names: list[str]
    missing: list[str]
    language: str
    #: As the table words them.
    given: list[str]


@dataclass(frozen=True)
class _Columns:
    """The columns that a reader asks for."""

    required: Sequence[str]
    optional: Sequence[str]
    #: Gives each column's other headings in the current language, with | between them.
    aliases: Callable[[], Mapping[str, str]] | None

    def header(self, cells: Iterable[str]) -> _Header:
        """A row's cells as headings, in the language in which the fewest are missing."""
        wanted = {_heading(name): name for name in (*self.required, *self.optional)}
        given = list(map(_heading, cells))
        english = [wanted.get(heading, heading) for heading in given]
        tried: list[_Header] = []
        for code in language_codes() if self.aliases and len(given) > 1 else [ENGLISH]:
            with using_language(code):
                names = _renamed(tried[0].names if tried else english, self.aliases()) if self.aliases else english
            tried.append(_Header(names, [name for name in self.required if name not in names], code, given))
            if not tried[-1].missing:
                break
        return min(tried, key=lambda header: len(header.missing))

    def not_found(self, missing: Sequence[str] | None, source: str) -> InputError:
        if missing is None:
            return InputError("the file is empty", source=source)
        cause = f"no header row names the columns {', '.join(self.required)} (missing: {', '.join(missing)})"
        return InputError(f"{cause}; write them in a row above the table", source=source)

    def positions(self, names: list[str], source: str) -> dict[str, int]:
        if sum(bool(_NUMBER.fullmatch(name)) for name in names) > 1:
            warnings.warn(f"{source}: {_JOINED}", InputWarning, stacklevel=2)
        wanted = [*self.required, *self.optional]
        absent = [name for name in wanted if name not in names]
        for name in names:
            if name in wanted and names.count(name) > 1:
                raise InputError(f"the column {quote(name)} is given twice", source=source)
            # A misspelt optional column would otherwise be ignored, and the file misread.
            if name not in wanted and any(sorted(name.rstrip("s")) == sorted(other) for other in absent):
                raise InputError(f"unknown column {quote(name)}; {suggest(name, absent)}", source=source)
        return {name: names.index(name) for name in wanted if name in names}


def _renamed(names: list[str], aliases: Mapping[str, str]) -> list[str]:
    renamed, plain = list(names), [plain_spelling(name[:100]) for name in names]
    for alias, name in spellings(aliases).items():
        if name not in renamed and alias in plain and renamed[plain.index(alias)] not in aliases:
            renamed[plain.index(alias)] = name
    return renamed


@lru_cache(maxsize=1024)
def _heading(cell: str) -> str:
    cell = normalize("NFKC", cell)
    return _UNIT.sub("", " ".join(re.sub(r"_|(?<=[^\W\d])-", " ", cell).split()).lstrip("\ufeff").casefold())


def read_rows(
    data: bytes | str,
    source: str,
    *,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Callable[[], Mapping[str, str]] | None = None,
) -> Iterator[Row]:
    """The rows under the header of a workbook's bytes or a CSV file's text.

    `aliases` gives each column's other headings in the current language, with `|` between them. A header may be in
    English and one other language.
    """
    columns = _Columns(required, optional, aliases)
    return _csv_rows(data, source, columns) if isinstance(data, str) else _workbook_rows(data, source, columns)


def _rows(
    records: Iterable[tuple[int, list[str]]],
    headings: _Header,
    columns: _Columns,
    separator: str,
    source: str,
    header: str,
) -> Iterator[Row]:
    """`records` are the numbered lines under the header, and `header` is its place."""
    header_at = f"{source}: {header}"
    names = headings.names
    positions = columns.positions(names, header_at)
    width = max(n for n, name in enumerate(names) if name) + 1
    repeats = 0
    sure_words = [headings.given[positions[columns.required[-1]]]] if columns.aliases else columns.required
    for line, cells in records:
        filled = "".join(cells).strip().casefold()
        if not filled:
            continue
        if all(map(filled.__contains__, sure_words)) and not (again := columns.header(cells)).missing:
            names, repeats = again.names, repeats + 1
            positions, width = columns.positions(names, header_at), max(n for n, name in enumerate(names) if name) + 1
            continue
        named = {name: cells[n].strip() if n < len(cells) else "" for name, n in positions.items()}
        if "#" in filled and (shown := next(filter(ERROR_CELL.fullmatch, named.values()), None)):
            cause = f"line {line}: a cell shows the error {shown}; mend its formula, or type the value"
            raise InputError(cause, source=source)
        yield Row(
            line, named, bool("".join(cells[width:]).strip()), cells, names, separator, repeats, headings.language
        )


def _workbook_rows(data: bytes, source: str, columns: _Columns) -> Iterator[Row]:
    """From the first worksheet that has the columns."""
    found: list[tuple[Worksheet, int, _Header]] = []
    nearest = None
    for sheet in worksheets(data, source):
        filled = (record for record in enumerate(sheet.rows, 1) if any(record[1]))
        for number, cells in islice(filled, _HEADER_WITHIN):
            missing = (headings := columns.header(cells)).missing
            if not missing:
                found.append((Worksheet(sheet.name) if found else sheet, number, headings))
                break
            nearest = min(nearest or missing, missing, key=len)
    if not found:
        raise columns.not_found(nearest, source)
    (sheet, header, headings), *others = found
    wanted = {n: name for n, name in enumerate(headings.names) if name in (*columns.required, *columns.optional)}
    faults = [
        Defect(cause, f"cell {cell_name(row, column)}")
        for (row, column), cause in sheet.faults.items()
        if row == header - 1 or (row >= header and column in wanted)
    ]
    if faults:
        raise InputError(*faults, source=source)
    notes = list(_unseen(sheet, header, wanted))
    if others:
        other = quote(others[0][0].name)
        notes.append(f"only the worksheet {quote(sheet.name)} was read, though {other} has the same columns")
    for note in notes:
        warnings.warn(f"{source}: {note}", InputWarning, stacklevel=2)
    yield from _rows(enumerate(sheet.rows[header:], header + 1), headings, columns, "", source, f"row {header}")


def _unseen(sheet: Worksheet, header: int, wanted: Mapping[int, str]) -> Iterator[str]:
    """Notes on cells that don't count as they look."""
    used = {row: filled for row, cells in enumerate(sheet.rows) if (filled := [n for n in wanted if cells[n]])}
    hidden = [f"row {row + 1}" for row in sorted(sheet.hidden_rows) if row >= header and row in used]
    hidden += [f"column {quote(name)}" for n, name in wanted.items() if any(n in span for span in sheet.hidden_columns)]
    if hidden:
        yield f"hidden, but read: {_first_few(hidden)}; delete what should not count"
    across = [
        cell_name(rows[0], span[0])
        for rows, span in sheet.merges
        if rows[0] >= header and len(used.get(rows[0], ())) > 1 and sum(n in span for n in wanted) > 1
    ]
    if across:
        yield f"a cell that is merged across columns counts only in the first: {_first_few(across)}"


def _first_few(places: list[str]) -> str:
    return ", ".join(places[:5]) + (f" and {len(places) - 5:,} more" if len(places) > 5 else "")


def _csv_rows(text: str, source: str, columns: _Columns) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None)
    header_line, separator, headings = _find_header(lines, source, columns)
    width = max(n for n, name in enumerate(headings.names) if name) + 1
    records = _csv_records(lines, header_line, separator, width, source)
    yield from _rows(records, headings, columns, separator, source, f"line {header_line}")


def _csv_records(
    lines: io.StringIO, header_line: int, separator: str, width: int, source: str
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=False)
    last, start = header_line, lines.tell()
    try:
        for cells in reader:
            first, last, size = last + 1, header_line + reader.line_num, lines.tell() - start
            if last > first:
                lines.seek(start)
                if _swallows_rows(lines.read(size), separator, width):
                    raise InputError(f"line {first}: {_OPEN_QUOTE}", source=source)
            start += size
            yield first, cells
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


def _find_header(lines: io.StringIO, source: str, columns: _Columns) -> tuple[int, str, _Header]:
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip(_SEPARATORS + " \n"))
    nearest = None
    for number, line in islice(filled, _HEADER_WITHIN):
        below = lines.tell()
        head = [part[:10_000] for part in (line, *islice(lines, _HEADER_LINES))]
        lines.seek(below)
        for separator in _SEPARATORS:
            reader = csv.reader(head, delimiter=separator, skipinitialspace=True)
            missing = (headings := columns.header(next(reader))).missing
            if not missing:
                if reader.line_num > 1 and _swallows_rows(
                    "".join(head[: reader.line_num]), separator, len(headings.names)
                ):
                    raise InputError(f"line {number}: {_OPEN_QUOTE}", source=source)
                for _ in range(reader.line_num - 1):
                    lines.readline()
                return number + reader.line_num - 1, separator, headings
            nearest = min(nearest or missing, missing, key=len)
    raise columns.not_found(nearest, source)


def read_number(cell: str) -> float:
    """A cell's number, with a decimal point or comma."""
    text = normalize("NFKC", cell).removeprefix("'").replace("\u2212", "-").removesuffix("mm").strip()
    if not _NUMBER.fullmatch(text) or not math.isfinite(number := float(text.replace(",", "."))):
        raise InputError(f"{quote(cell)} is not a number" if cell else "the number is missing")
    return number


def read_flag(cell: str, language: str = ENGLISH) -> bool:
    """The table's own language goes first: in Japanese, × means no."""
    word = re.sub(r"[.,]0+$", "", plain_spelling(cell))
    with using_language(language):
        flag = _flags().get(word)
    if flag is None and (word in _TRUE or word in _FALSE):
        return word in _TRUE
    if flag is None and (flag := meaning(word, _flags)) is None:
        raise InputError(f"expected yes or no, got {quote(cell)}")
    return flag


def _flags() -> dict[str, bool]:
    # Translators: include what a spreadsheet saves for TRUE and FALSE.
    return spellings({True: pgettext("typed", "yes|true"), False: pgettext("typed", "no|false")})
