"""Tears as JSON and as CSV, in and out."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

from pydantic import SkipValidation, WithJsonSchema

from tearsim.errors import InputError, InputWarning, blame, quote, within_limit
from tearsim.files.json_text import step
from tearsim.files.models import Defects, Document, Model
from tearsim.files.table import Row, read_number, read_table
from tearsim.formats.fields import RawPoints, number, point_list, without_defaults
from tearsim.paper import limits
from tearsim.paper.tear import Tear, as_points, as_side, as_tears
from tearsim.paper.units import SIDES, Point, Side
from tearsim.quest.icons import fold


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
