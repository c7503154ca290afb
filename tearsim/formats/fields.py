"""The values that several file formats share, checked for pydantic and described for the schemas."""

import re
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, WithJsonSchema

from tearsim.errors import InputError, quote
from tearsim.files.models import Whole
from tearsim.paper.limits import COORDINATE
from tearsim.paper.tear import as_points
from tearsim.paper.units import Point
from tearsim.quest.game import MAX_NAME
from tearsim.quest.icons import fold

T = TypeVar("T")

POINT_SCHEMA = {
    "type": "array",
    "items": {"type": "number", "minimum": -COORDINATE, "maximum": COORDINATE},
    "minItems": 2,
    "maxItems": 2,
}
POINTS_SCHEMA = {"type": "array", "items": POINT_SCHEMA}


def _validator(check: Callable[[Any], T]) -> PlainValidator:
    def validate(value: object) -> T:
        try:
            return check(value)
        except InputError as error:
            raise ValueError("; ".join(error.defects)) from None

    return PlainValidator(validate)


def _pair(value: object) -> Point:
    try:
        x, y = as_points([value])[0].tolist()
    except InputError:
        raise InputError(
            f"expected two finite numbers within the limit of ±{COORDINATE:,} mm, got {quote(value)}"
        ) from None
    return x, y


def _colour(value: object) -> str:
    if isinstance(value, str) and re.fullmatch("#[0-9a-f]{6}", value):
        return value
    from tearsim.formats.colours import WHITE, css_colour  # late: few files need more than the line above

    try:
        colour = css_colour(value.strip().lower() if isinstance(value, str) and len(value) <= MAX_NAME else "")
    except (ValueError, InputError):
        raise InputError(f"{quote(value)} is not a colour; use #rrggbb or a CSS name") from None
    return colour.over(WHITE).hex  # paint is opaque, so a see-through colour is taken as it looks on white paper


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("can't be blank")
    return text.strip()


Pair = Annotated[Point, _validator(_pair), WithJsonSchema(POINT_SCHEMA)]
Colour = Annotated[str, _validator(_colour), WithJsonSchema({"type": "string"})]
Label = Annotated[str, Field(max_length=MAX_NAME), AfterValidator(_not_blank)]
Name = Annotated[Label, BeforeValidator(lambda name: fold(name) if isinstance(name, str) else name)]
Count = Annotated[int, Field(ge=0, le=1_000_000), Whole]
Positive = Annotated[int, Field(ge=1, le=1_000_000), Whole]
Length = Annotated[float, Field(ge=0, le=COORDINATE)]
#: Point lists can be huge, so the readers check them as arrays, after pydantic has passed them through.
RawPoints = Annotated[Any, WithJsonSchema(POINTS_SCHEMA)]


def without_defaults(**keys: object) -> dict[str, Any]:
    """The keys that are worth writing: empty, zero, false and None are what a reader assumes."""
    return {key: value for key, value in keys.items() if value}


def number(value: float) -> float | int:
    """`148` rather than `148.0`."""
    return int(value) if float(value).is_integer() else float(value)


def point_list(points: Any) -> list[list[float | int]]:
    return [[number(x), number(y)] for x, y in points]
