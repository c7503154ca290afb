"""Tears as JSON and as CSV, in and out."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, groupby
from typing import Annotated, Any, ClassVar

from pydantic import SkipValidation, WithJsonSchema

from tearsim.errors import InputError, InputWarning, blame, quote, step, within_limit
from tearsim.files.models import Defects, Document, Model
from tearsim.files.table import Row, read_number, read_rows
from tearsim.formats.fields import RawPoints, number, point_list, without_defaults
from tearsim.paper import limits
from tearsim.paper.tear import Tear, as_points, as_side, as_tears
from tearsim.paper.units import SIDES, Point, Side
from tearsim.quest.icons import fold

MAX_ROWS = 2 * limits.POINTS  # repeated points are dropped, so they get some room
_NAMED = 5  # labels in one note
_COLUMNS_SEARCHED = 20
_MOST_TITLES = 10  # rows
_OWNER_COLUMNS = ("player", "who", "round")
_TEXT_COLUMNS = ("note", "comment", "remark", "description")


class TearModel(Model):
    side: Annotated[Any, WithJsonSchema({"enum": list(SIDES)})] = "front"
    points: RawPoints


TearList = list[SkipValidation[RawPoints | TearModel]]


class TearsModel(Document):
    """One round's tears, in millimetres. The bare list under `tears` is a valid file too."""

    FORMAT: ClassVar[str] = "tearsim-tears"

    tears: TearList


def read_tears(data: object, defects: Defects) -> tuple[Tear, ...]:
    model = defects.read(TearsModel, {"tears": data} if isinstance(data, list) else data)
    tears = read_tear_list(model.tears if model else [], "tears", defects)
    defects.raise_any()
    return tears


def read_tear_list(given: list[Any], place: str, defects: Defects) -> tuple[Tear, ...]:
    with defects.at(place):
        within_limit(len(given), limits.STROKES, "tears and clicks in a round")
    tears = [tear for n, data in enumerate(given) if (tear := _tear(data, step(place, n), defects))]
    with defects.at(place):
        return as_tears(tears)
    return ()


def _tear(data: object, place: str, defects: Defects) -> Tear | None:
    side: Side = "front"
    notes = ""
    if isinstance(data, dict):
        model = defects.read(TearModel, data, place)
        if model is None:
            return None
        data, notes = model.points, model.notes
        with defects.at(step(place, "side")):
            side = as_side(model.side)
    with defects.at(place):
        return Tear(as_points(data), side, notes)
    return None


def tears_to_list(tears: Iterable[Tear]) -> list[Any]:
    return [
        point_list(tear.points.tolist())
        if tear.side == "front" and not tear.notes
        else {"side": tear.side, "points": point_list(tear.points.tolist())} | without_defaults(notes=tear.notes)
        for tear in tears
    ]


def tears_to_dict(tears: Iterable[Tear]) -> dict[str, Any]:
    return TearsModel.header() | {"tears": tears_to_list(tears)}


@dataclass
class _TearRows:
    """The rows of one label."""

    rows: list[Row] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)
    side: Side | None = None
    #: For each row, the number of the unbroken run of rows with this label that it belongs to.
    runs: list[int] = field(default_factory=list)

    @property
    def line(self) -> int:
        return self.rows[0].line


def read_tears_csv(text: str, source: str) -> tuple[Tear, ...]:
    defects = Defects(source)
    drafts: dict[str, _TearRows] = {}
    rows: list[Row] = []
    run = 0
    for row in _without_titles(read_rows(text, source, required=("tear", "x", "y"), optional=("side",))):
        run += bool(rows) and row.cells["tear"] != rows[-1].cells["tear"]
        rows.append(row)
        try:
            within_limit(len(rows), MAX_ROWS, f"rows; a round's tears may have {limits.POINTS:,} points")
            _add_point(row, drafts).runs.append(run)
        except InputError:
            with defects.at(row.place):
                raise
    defects.raise_any()
    with blame(source):
        tears = as_tears(Tear(as_points(draft.points), draft.side or "front") for draft in drafts.values())
    notes = _unread_side(rows), _split_number(rows), _joined_tears(drafts), *_odd_labels(drafts)
    for note in filter(None, notes):
        warnings.warn(f"{source}: {note}", InputWarning, stacklevel=2)
    return tears


def _without_titles(rows: Iterable[Row]) -> Iterator[Row]:
    """A table that is pasted under another may have title rows above its own header."""
    waiting: list[Row] = []
    for row in rows:
        if waiting and waiting[0].repeats < row.repeats:
            waiting.clear()
        waiting.append(row)
        if row.cells["x"] or row.cells["y"] or len(waiting) > _MOST_TITLES:
            yield from waiting
            waiting.clear()
    yield from waiting


def _unread_side(rows: list[Row]) -> str | None:
    """A note if `back` stands in another column than `side`, as it does under a shifted header."""
    for row in rows:
        if not row.cells.get("side") and "back" in "".join(row.given).casefold():
            for name, cell in row.others.items():
                if cell.casefold() == "back":
                    column = f"the column {quote(name)}" if name else "a column with no heading"
                    return f"{row.place}: {column} was ignored; to tear on the back, name it `side`"
    return None


def _split_number(rows: list[Row]) -> str | None:
    """A note if a decimal comma seems to have pushed digits into the user's own column beside x or y."""
    if not rows or rows[0].separator != "," or not all(_is_digits(row.cells[axis]) for row in rows for axis in "xy"):
        return None
    header = rows[0].header
    for name in (header[n + 1] for n in range(len(header) - 1) if header[n] in ("x", "y")):
        numeric = [row for row in rows if _is_digits(row.others.get(name, ""))] if name not in rows[0].cells else []
        # A column of numbers throughout, such as a pen's pressure, is the user's own.
        if numeric and (len(numeric) < len(rows) or not name or name.startswith(_TEXT_COLUMNS)):
            row = numeric[0]
            read = f"x {row.cells['x']} and y {row.cells['y']}, with {row.others[name]} left over"
            return f"{row.place}: read as {read}; with decimal commas, separate the cells with semicolons"
    return None


def _is_digits(cell: str) -> bool:
    return cell.removeprefix("-").isdigit()


def _joined_tears(drafts: dict[str, _TearRows]) -> str | None:
    """A note if a label's rows fall into blocks that each look like a tear: two tables, or two players' rows."""
    for label, draft in drafts.items():
        groupings: dict[str, Iterable[object]] = {
            "under a second header": (row.repeats for row in draft.rows),
            "after other tears": draft.runs,
        }
        for n, name in enumerate(draft.rows[0].header[:_COLUMNS_SEARCHED]):
            if name and name not in draft.rows[0].cells:
                cells: Iterable[str] = map(partial(_cell_at, n), draft.rows)
                groupings[f"with another {quote(name)}"] = _filled_down(cells) if name in _OWNER_COLUMNS else cells
        for where, keys in groupings.items():
            blocks = [(key, len(list(block))) for key, block in groupby(keys)]
            if len(dict(blocks)) == len(blocks) > 1 and all(key != "" and size > 1 for key, size in blocks):
                return (
                    f"{draft.rows[blocks[0][1]].place}: the label {quote(label)} of line {draft.line} comes again "
                    f"{where}, and its rows were joined into one tear; give each tear a label of its own"
                )
    return None


def _filled_down(cells: Iterable[str]) -> Iterator[str]:
    """A merged cell is saved in its first row only."""
    return accumulate(cells, lambda above, cell: cell or above)


def _cell_at(column: int, row: Row) -> str:
    return row.given[column].strip() if column < len(row.given) else ""


def _odd_labels(drafts: dict[str, _TearRows]) -> Iterator[str]:
    """A mistyped label takes points out of their tear, and the file still reads."""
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


def _add_point(row: Row, drafts: dict[str, _TearRows]) -> _TearRows:
    label = row.cells["tear"]
    if row.stray and not row.cells.get("side") and fold(row.others[""]) in SIDES:
        raise InputError(f"{quote(row.others[''])} is in a column with no heading; put it under the heading `side`")
    if row.stray:
        raise InputError("more cells than columns; with decimal commas, separate the cells with semicolons")
    if not label:
        raise InputError("the `tear` cell is empty; every point needs its tear's label")
    draft = drafts.get(label) or drafts.setdefault(label, _TearRows())
    draft.rows.append(row)
    draft.points.append((_coordinate(row, "x"), _coordinate(row, "y")))
    if row.cells.get("side"):
        side = as_side(row.cells["side"])
        if draft.side not in (None, side):
            raise InputError(f"tear {quote(label)} began on the {draft.side}, and can't go on to the {side}")
        draft.side = side
    return draft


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
