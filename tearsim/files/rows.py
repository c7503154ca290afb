"""Flat rows written as CSV in which text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Mapping

from tearsim.files.text import PathLike, write_whole

_MONTHS = "january february march april may june july august september october november december"
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in _MONTHS.split())
_FORMULA = r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20].*"
_NUMBER_OR_DATE = rf"(?=.*\d)(?:[\d\s.,:/%$€£()+\-e]|[ap]m|{_MONTH})++"
#: How a spreadsheet writes a failed formula into CSV, in English, Spanish, German and French.
ERROR_CELL = re.compile(
    r"#(?:N/[AD]|NV|[¡¿]?(?:REF|BEZUG|VAL\w+|WERT|DIV/0|NAME|NOM\w*|NUM|ZAHL|NULL|ERROR|SPILL|CALC)[!?])"
)
#: What a spreadsheet would run or convert, or a reader would trim.
#: Apostrophes before it are included, so that `from_cell` is exact.
_NOT_TEXT = re.compile(
    rf"'*(?:{_FORMULA}|{_NUMBER_OR_DATE}|{ERROR_CELL.pattern}|true|false|\s.*|.*\s)", re.IGNORECASE | re.DOTALL
)


def as_cell(text: str) -> str:
    """Text with an apostrophe before it if a spreadsheet would take it for something else."""
    return f"'{text}" if _NOT_TEXT.fullmatch(text) else text


def from_cell(cell: str) -> str:
    """The text that `as_cell` was given."""
    return cell[1:] if cell.startswith("'") and _NOT_TEXT.fullmatch(cell) else cell


def to_csv(rows: Iterable[Mapping[str, object]], columns: Iterable[str] = ()) -> str:
    """A header and the rows. None is an empty cell. The byte-order mark tells Excel that the file is UTF-8."""
    table = list(rows)
    names = list(dict.fromkeys([*columns, *(name for row in table for name in row)]))
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(_written, names))
    writer.writerows([_written(row.get(name)) for name in names] for row in table)
    return "\ufeff" + out.getvalue()


def _written(value: object) -> object:
    if not isinstance(value, str):
        return value
    return as_cell(value.replace("\0", "\ufffd").encode(errors="replace").decode())


def write_csv(path: PathLike, rows: Iterable[Mapping[str, object]]) -> None:
    """For a report: one with the same header is replaced without a copy."""
    data = to_csv(rows).encode()
    write_whole(path, data, report_start=data.splitlines(keepends=True)[0])
