"""The tears file, in and out."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from pydantic import SkipValidation, WithJsonSchema

from tearsim.errors import within_limit
from tearsim.files.json_text import step
from tearsim.files.models import Defects, Document, Model
from tearsim.formats.fields import RawPoints, point_list, without_defaults
from tearsim.paper import limits
from tearsim.paper.tear import Tear, as_points, as_side, as_tears
from tearsim.paper.units import SIDES, Side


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
