"""Tears as CSV: a row a point, with the columns tear, x, y and perhaps side."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tearsim.errors import InputError, InputWarning, blame, quote, within_limit
from tearsim.files.models import Defects
from tearsim.files.table import Row, read_number, read_table
from tearsim.formats.fields import number
from tearsim.paper import limits
from tearsim.paper.tear import Tear, as_points, as_side, as_tears
from tearsim.paper.units import Point, Side
from tearsim.quest.kinds import fold

MAX_ROWS = 2 * limits.POINTS  # repeated points are dropped, so they get some room
_NAMED = 5  # labels in one note


@dataclass
class _Draft:
    line: int
    points: list[Point] = field(default_factory=list)
    side: Side | None = None


def read_tears_csv(text: str, source: str) -> tuple[Tear, ...]:
    defects = Defects(source)
    drafts: dict[str, _Draft] = {}
    unread_side = None
    for count, row in enumerate(read_table(text, source, required=("tear", "x", "y"), optional=("side",)), 1):
        try:
            within_limit(count, MAX_ROWS, f"rows; a round's tears may have {limits.POINTS:,} points")
            _add_point(row, drafts)
        except InputError:
            with defects.at(f"line {row.line}"):
                raise
        unread_side = unread_side or _unread_side(row)
    defects.raise_any()
    with blame(source):
        tears = as_tears(Tear(as_points(draft.points), draft.side or "front") for draft in drafts.values())
    for note in filter(None, (unread_side, *_odd_labels(drafts))):
        warnings.warn(f"{source}: {note}", InputWarning, stacklevel=2)
    return tears


def _unread_side(row: Row) -> str | None:
    if "side" not in row.cells and "back" in "".join(row.given).casefold():
        for name, cell in zip(row.header, row.given, strict=False):
            if cell.strip().casefold() == "back" and name not in row.cells:
                return f"line {row.line}: the column {quote(name)} was ignored; to tear on the back, name it `side`"
    return None


def _odd_labels(drafts: dict[str, _Draft]) -> Iterator[str]:
    """A slip in a label takes points out of their tear, and the file still reads."""
    first: dict[str, str] = {}
    twins = [label for label in drafts if first.setdefault(fold(label), label) != label]
    lone = [label for label, draft in drafts.items() if len(draft.points) == 1]
    for labels, cause in (
        (twins, "a label that differs from an earlier one only in letter case was read as another tear"),
        (lone, "a label with only one row makes no tear, and was left out"),
    ):
        if labels:
            named = ", ".join(f"{quote(label)} (line {drafts[label].line})" for label in labels[:_NAMED])
            yield f"{cause}: {named}" + (f" and {len(labels) - _NAMED:,} more" if len(labels) > _NAMED else "")


def _add_point(row: Row, drafts: dict[str, _Draft]) -> None:
    label = row.cells["tear"]
    if row.stray:
        raise InputError("more cells than columns; with decimal commas, separate the cells with semicolons")
    if not label:
        raise InputError("the `tear` cell is empty; every point needs its tear's label")
    draft = drafts.get(label) or drafts.setdefault(label, _Draft(row.line))
    draft.points.append((_coordinate(row, "x"), _coordinate(row, "y")))
    if row.cells.get("side"):
        side = as_side(row.cells["side"])
        if draft.side not in (None, side):
            raise InputError(f"tear {quote(label)} began on the {draft.side}, and can't go on to the {side}")
        draft.side = side


def _coordinate(row: Row, column: str) -> float:
    try:
        value = read_number(row.cells[column])
    except InputError as error:
        raise InputError(f"column {column}: {error}") from None
    if abs(value) > limits.COORDINATE:
        raise InputError(f"column {column}: {value:g} is over the limit of ±{limits.COORDINATE:,} mm")
    return value


def tears_to_csv(tears: Iterable[Tear]) -> str:
    rows = (
        f"{label},{number(x)},{number(y)},{tear.side}\n"
        for label, tear in enumerate(tears, 1)
        for x, y in tear.points.tolist()
    )
    return "tear,x,y,side\n" + "".join(rows)
