"""Kinds, their art and its rings, as they stand in a sheet file and in the built-in set."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Annotated, Any

import numpy as np
import shapely
from pydantic import Field, SkipValidation, WithJsonSchema

from tearsim.errors import InputError, quote, step, within_limit
from tearsim.files.models import Defects, Folded, Model
from tearsim.formats.builtin import DATA
from tearsim.formats.fields import (
    POINTS_SCHEMA,
    Colour,
    Label,
    Positive,
    RawPoints,
    number,
    point_list,
    without_defaults,
)
from tearsim.formats.pictures.coding import MAX_SHEET_PIXELS, embedded_picture
from tearsim.paper.crossings import check_crowding, crowded_pairs
from tearsim.paper.segments import FEW_VERTICES
from tearsim.paper.tear import as_points
from tearsim.paper.units import Ring
from tearsim.quest.cards import WILDS
from tearsim.quest.game import MAX_NAME
from tearsim.quest.icons import FRONT_CATEGORIES, Category, Kind, Shape, fold, lowered
from tearsim.quest.pictures import Picture

VERTICES = {"the outline": 5_000, "all icons": 500_000, "all art": 1_000_000}
_SAME_POINT = 1e-12  # GEOS divides by an edge's squared length

MAX_KINDS = 1_000
MAX_SHAPES = 50_000
DataUri = Annotated[str, Field(description="A PNG, JPEG or WebP file as a data: URI in base64.")]


class RingReader:
    """Checks one file's rings, and keeps count of their vertices."""

    def __init__(self) -> None:
        self._vertices: Counter[str] = Counter()
        self._crowding = 0

    def spend(self, vertices: int, owner: str) -> None:
        self._vertices[owner] += vertices
        within_limit(self._vertices[owner], VERTICES[owner], f"vertices of {owner}")

    def read(self, given: object, owner: str) -> Ring:
        """An open, simple ring."""
        points = as_points(given)
        points = points[(np.abs(points - np.roll(points, -1, axis=0)) > _SAME_POINT).any(axis=1)]
        self.spend(len(points), owner)
        if len(points) < 3:
            raise InputError("a ring needs at least 3 different points")
        for pairs in crowded_pairs([points]) if len(points) > FEW_VERTICES else ():
            self._crowding += pairs
            check_crowding(self._crowding)
        if (reason := str(shapely.is_valid_reason(shapely.polygons(points)))) != "Valid Geometry":
            x, y = map(float, reason.partition("[")[2].rstrip("]").split())
            raise InputError(f"the ring crosses or touches itself at [{x:g}, {y:g}]")
        return tuple(map(tuple, points.tolist()))


class ShapeModel(Model):
    polygon: RawPoints
    fill: Colour
    holes: Annotated[list[Any], WithJsonSchema({"type": "array", "items": POINTS_SCHEMA})] = Field(default=[])


Art = Annotated[list[SkipValidation[ShapeModel]], Field(description="Shapes, painted in order.")]


class PictureModel(Model):
    data: DataUri
    box: Annotated[
        list[float],
        Field(min_length=4, max_length=4, description="The left, top, right and bottom that it is stretched to."),
    ]


class KindModel(Model):
    category: Annotated[Category, Folded]
    plural: Annotated[Label | None, Field(description="The name of several, such as peces for pez.")] = None
    spelling: Annotated[Label | None, Field(description="The same name as it is shown, such as with ß for ss.")] = None
    value: Annotated[Positive | None, Field(description="What a treasure earns or a curse costs.")] = None
    art: Art = Field(default=[])
    picture: Annotated[PictureModel | None, Field(description="Drawn in place of the art, cut to its outline.")] = None


@cache
def built_in_kinds() -> Mapping[str, Kind]:
    # Tests hold this file to the rules for a designer's art, so every command need not check it again.
    kinds = json.loads((DATA / "kinds.json").read_text("utf-8"))
    return {
        name: Kind(name, kind["category"], kind.get("value", 0), tuple(map(_trusted_shape, kind["art"])))
        for name, kind in kinds.items()
    }


def _trusted_shape(shape: dict[str, Any]) -> Shape:
    polygon, *holes = (tuple(map(tuple, ring)) for ring in (shape["polygon"], *shape.get("holes", ())))
    return Shape(polygon, shape["fill"], tuple(holes))


class KindReader:
    """Reads one file's kinds, art and pictures."""

    def __init__(self, defects: Defects, rings: RingReader) -> None:
        self._defects, self._rings = defects, rings
        self._shapes = self._pixels = 0

    def kinds(self, given: Mapping[str, object]) -> dict[str, Kind | None]:
        """None stands for a kind with a defect, so that its icons are not reported as well."""
        with self._defects.at("kinds"):
            within_limit(len(given), MAX_KINDS, "kinds")
        kinds: dict[str, Kind | None] = {}
        for key, data in given.items():
            name, place = fold(key), step("kinds", key)
            if name in kinds:
                self._defects.add(place, f"the kind {quote(name)} is given twice")
            elif not name or name in WILDS or len(name) > MAX_NAME:
                self._defects.add("kinds", f"{quote(key)} can't be the name of a kind")
            kinds[name] = self._kind(key, data, place)
        return kinds

    def _kind(self, key: str, data: Any, place: str) -> Kind | None:
        model = self._defects.read(KindModel, data, place)
        if model is None:
            return None
        if model.category in FRONT_CATEGORIES and model.value:
            self._defects.add(step(place, "value"), f"a {model.category} has no value; only treasure and curses do")
        elif model.category not in FRONT_CATEGORIES and data.get("value") is None:
            self._defects.add(place, f"a {model.category} needs a positive value")
        art = self.art(model.art, step(place, "art"))
        if art is None:
            return None
        if model.picture and not art:
            self._defects.add(place, "a kind with a `picture` needs `art` too, which gives its silhouette")
        picture = self.picture(model.picture, step(place, "picture"))
        name, written = fold(key), model.spelling or lowered(key)
        spelling = written if written != name == fold(written) else ""
        kind = Kind(name, model.category, model.value or 0, art, model.notes, picture, model.plural or "", spelling)
        if art and all(shape.area.is_empty for shape in art):
            self._defects.add(step(place, "art"), "its holes leave nothing to paint")
            return None
        return kind

    def picture(self, given: PictureModel | str | None, place: str) -> Picture | None:
        """A picture with its box, or a bare URI."""
        if given is None:
            return None
        with self._defects.at(place):
            picture = embedded_picture(given if isinstance(given, str) else given.data)
            self._pixels += picture.pixels[0] * picture.pixels[1]
            within_limit(self._pixels, MAX_SHEET_PIXELS, "pixels in all pictures of a sheet")
            if isinstance(given, str):
                return picture
            (left, top), (right, bottom) = as_points([given.box[:2], given.box[2:]]).tolist()
            if left >= right or top >= bottom:
                raise InputError(f"a box is [left, top, right, bottom], and can't be empty; got {given.box}")
            return replace(picture, box=(left, top, right, bottom), notes=given.notes)
        return None

    def art(self, given: Iterable[object], place: str) -> tuple[Shape, ...] | None:
        shapes = [self._shape(data, step(place, n)) for n, data in enumerate(given)]
        return None if None in shapes else tuple(filter(None, shapes))

    def _shape(self, data: object, place: str) -> Shape | None:
        model = self._defects.read(ShapeModel, data, place)
        with self._defects.at(place):
            self._shapes += 1 + (len(model.holes) if model else 0)
            within_limit(self._shapes, MAX_SHAPES, "shapes and holes in all art")
            if model:
                polygon, *holes = (self._rings.read(ring, "all art") for ring in (model.polygon, *model.holes))
                if not max(abs(x - polygon[0][0]) + abs(y - polygon[0][1]) for x, y in polygon) >= 1e-6:
                    raise InputError("the shape is too small to measure; scale the art up")
                return Shape(polygon, model.fill, tuple(holes), model.notes)
        return None


def art_to_list(art: Iterable[Shape]) -> list[dict[str, Any]]:
    return [
        {"polygon": point_list(shape.polygon), "fill": shape.fill}
        | without_defaults(holes=[point_list(hole) for hole in shape.holes], notes=shape.notes)
        for shape in art
    ]


def picture_to_dict(picture: Picture | None) -> dict[str, Any]:
    if picture is None:
        return {}
    return without_defaults(box=list(map(number, picture.box)), notes=picture.notes, data=picture.uri)


def kind_to_dict(kind: Kind) -> dict[str, Any]:
    described = without_defaults(
        category=kind.category, spelling=kind.spelling, plural=kind.plural, value=kind.value, notes=kind.notes
    )
    return described | without_defaults(art=art_to_list(kind.art), picture=picture_to_dict(kind.picture))


def with_kinds(data: Any, kinds: tuple[Kind, ...]) -> Any:
    """A sheet file's content with these kinds in place of its own. One that has no art keeps the art it had."""
    own = data.get("kinds", {}) if isinstance(data, Mapping) else None
    if not kinds or not isinstance(own, Mapping):
        return data
    merged = dict(own)
    keys = {fold(str(key)): key for key in own}
    for kind in kinds:
        key = keys.get(kind.name, kind.name)
        if key not in own and not kind.art and kind.name in built_in_kinds():
            merged[key] = kind_to_dict(replace(kind, art=built_in_kinds()[kind.name].art))
        else:
            old = own[key] if isinstance(own.get(key), Mapping) else {}
            kept = ("plural", "notes") if kind.art else ("art", "picture", "plural", "notes")
            merged[key] = {part: old[part] for part in kept if part in old} | kind_to_dict(kind)
    return {**data, "kinds": merged}
