"""How a figure is cut out of its picture: what a person can adjust, and what they are told about the result."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from numbers import Real
from typing import Any, Literal, Self

from tearsim.errors import InputError, quote, suggest, within_limit
from tearsim.language import N_
from tearsim.paper.units import Point
from tearsim.quest.pictures import Box

MAX_DRAWINGS = 48
MAX_BRUSH_POINTS = 50_000
_SMALLEST_CROP = 0.01


class BlankPictureError(InputError):
    """A picture, or a box of the drawing page, with nothing drawn in it."""


@dataclass(frozen=True)
class BrushStroke:
    keep: bool
    #: As a share of the picture's longer side.
    width: float
    points: tuple[Point, ...]


@dataclass(frozen=True, kw_only=True)
class Cutout:
    """Places are shares of the width and height of the whole upright picture, whatever the crop."""

    #: Higher takes fainter marks as part of the figure.
    sensitivity: float = 0.5
    #: The widest gap in an outline that is closed, as a share of the figure's size.
    gaps: float = 0.06
    #: A white border round the figure, as a share of its size.
    margin: float = 0
    parts: Literal["all", "largest"] = "all"
    keep_tile: bool = False
    #: Cut nothing out: the icon is the whole rectangle.
    whole: bool = False
    #: Only this part is looked at, and all that is drawn in it is one figure.
    crop: Box | None = None
    #: Painted in order over the automatic result.
    strokes: tuple[BrushStroke, ...] = ()
    #: Of several drawings, take the one nearest to this place.
    drawing: Point | None = None
    #: The picture is one box of a drawing page: evenly lit paper with one figure on it.
    boxed: bool = False

    def __post_init__(self) -> None:
        for name, most in (("sensitivity", 1), ("gaps", 0.2), ("margin", 0.2)):
            _number(name, getattr(self, name), 0, most)
        if self.parts not in ("all", "largest"):
            raise InputError(f"parts must be 'all' or 'largest', not {quote(self.parts)}")
        for name in ("keep_tile", "whole", "boxed"):
            if not isinstance(getattr(self, name), bool):
                raise InputError(f"{name} must be True or False, not {quote(getattr(self, name))}")
        if self.crop and min(self.crop[2] - self.crop[0], self.crop[3] - self.crop[1]) < _SMALLEST_CROP:
            raise InputError(f"crop is [left, top, right, bottom], and can't be empty; got {quote(self.crop)}")

    @classmethod
    def from_json(cls, data: object) -> Self:
        given = dict(_object("a cut-out", data, [field.name for field in fields(cls)]))
        for name, count in (("crop", 4), ("drawing", 2)):
            if given.get(name) is not None:
                given[name] = tuple(_number(name, share, 0, 1) for share in _list(name, given[name], count))
        strokes = tuple(map(_stroke, _list("strokes", given.pop("strokes", ()))))
        within_limit(sum(len(stroke.points) for stroke in strokes), MAX_BRUSH_POINTS, "points in brush strokes")
        return cls(**given, strokes=strokes)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def _stroke(data: object) -> BrushStroke:
    given = _object("a stroke", data, ["keep", "width", "points"])
    if not isinstance(keep := given.get("keep"), bool):
        raise InputError(f"a stroke's keep must be true or false, not {quote(keep)}")
    pairs = (_list("a stroke's point", point, 2) for point in _list("a stroke's points", given.get("points")))
    # A finger may slide off the picture.
    points = tuple((_number("x", x, -10, 10), _number("y", y, -10, 10)) for x, y in pairs)
    return BrushStroke(keep, _number("a stroke's width", given.get("width"), 0, 1), points)


def _number(name: str, value: object, least: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not least <= float(value) <= most:
        raise InputError(f"{name} must be a number from {least} to {most}, not {quote(value)}")
    return float(value)


def _list(name: str, value: object, count: int | None = None) -> Sequence[Any]:
    if not isinstance(value, list | tuple) or count not in (None, len(value)):
        raise InputError(f"{name} must be a list{f' of {count} numbers' if count else ''}, not {quote(value)}")
    return value


def _object(name: str, value: object, keys: list[str]) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{name} must be an object {{...}}, not {quote(value)}")
    for key in value:
        if key not in keys:
            raise InputError(f"{name} has the unknown key {quote(key)}; {suggest(str(key), keys)}")
    return value


DEFAULT_CUTOUT = Cutout()
TILE_DROPPED = N_("A tile behind the figure was left out.")
INKED = N_("The figure is white, so it was given dark ink.")
UNCLEAR = N_(
    "The figure could not be told from its background, so the icon is the whole picture. "
    "Crop it or mark it with the brush, or photograph it on plain paper."
)
FAINT = N_("The drawing is faint, and parts may be missing. Go over it with a darker pen, and avoid shadows.")
SEVERAL = N_("The picture has {count} drawings, and the main one was taken. Crop it to choose another.")
BLANK = N_("No figure was found: the picture is blank, or too faint. Use dark lines on plain paper.")
