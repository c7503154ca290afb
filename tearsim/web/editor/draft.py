"""A sheet as the editor's page holds it, and back.

In a draft every icon is placed by `at`, `size` and `rotate`. A `polygon` icon names a stencil, its shape as the file
had it, so that moving it a thousand times wears nothing off, and not moving it changes nothing.
"""

import math
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
import shapely
from pydantic import Field

from tearsim.files.models import Defects, Model
from tearsim.formats.fields import Length, Pair, RawPoints, point_list, without_defaults
from tearsim.formats.kinds_json import art_to_list
from tearsim.formats.sheet_json import read_sheet, sheet_to_dict
from tearsim.paper.tear import as_points
from tearsim.paper.units import SIDES, Points, Side
from tearsim.quest.icons import Icon
from tearsim.quest.sheet import Sheet
from tearsim.table.views import View, kind_view, unit_view

_DIGITS = 4


class Coat(Model):
    polygon: RawPoints
    fill: str
    holes: list[RawPoints] = Field(default=[])


class Stencil(Model):
    kind: str
    at: Pair
    size: Annotated[float, Field(gt=0)]
    rings: list[RawPoints]
    art: list[Coat]


class Placed(Model):
    id: str
    kind: str
    side: Side
    at: Pair
    size: Length
    rotate: float
    stencil: str | None = None


class Draft(Model):
    #: The sheet file's content, less its icons.
    paper: dict[str, Any]
    stencils: dict[str, Stencil]
    icons: list[Placed]

    def sheet(self) -> Sheet:
        """The sheet, checked like any file."""
        faces = {side: [self._entry(icon) for icon in self.icons if icon.side == side] for side in SIDES}
        return read_sheet(self.paper | faces, Defects(""))

    def ids_by_place(self) -> dict[str, str]:
        """Icons' ids by the places, such as `front[3]`, that the reader's messages start with."""
        faces = {side: [icon.id for icon in self.icons if icon.side == side] for side in SIDES}
        return {f"{side}[{n}]": icon_id for side, ids in faces.items() for n, icon_id in enumerate(ids)}

    def _entry(self, icon: Placed) -> dict[str, Any]:
        entry = {"id": icon.id, "kind": icon.kind, "notes": icon.notes}
        if (stencil := self.stencils.get(icon.stencil or "")) is None:
            return entry | {"at": list(icon.at), "size": icon.size, "rotate": icon.rotate}
        move = _mover(stencil, icon)
        art = [
            dict(coat) | {"polygon": move(coat.polygon), "holes": list(map(move, coat.holes))} for coat in stencil.art
        ]
        return entry | {"polygon": list(map(move, stencil.rings)), "art": art}


def _mover(stencil: Stencil, icon: Placed) -> Callable[[object], Points]:
    if (icon.at, icon.size, icon.rotate % 360) == (stencil.at, stencil.size, 0):
        return as_points
    angle = math.radians(icon.rotate)
    turn = (
        icon.size / stencil.size * np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    )

    def move(ring: object) -> Points:
        exact: Points = (as_points(ring) - stencil.at) @ turn + icon.at
        tidy = exact.round(_DIGITS)
        # Rounding keeps the file short, but can pinch a ring whose edges lie a hair apart.
        return tidy if len(tidy) >= 3 and shapely.Polygon(tidy).is_valid else exact

    return move


def draft_view(sheet: Sheet) -> View:
    """A Draft, with the `looks` that draw its own kinds and its stencils."""
    paper = {key: value for key, value in sheet_to_dict(sheet).items() if key not in SIDES}
    kinds = {kind.name: kind for kind in (*sheet.own_kinds, *(icon.kind for icon in sheet.icons))}
    looks = {name: kind_view(kinds[name]) for name in paper.get("kinds", ())}
    stencils, icons = {}, []
    for n, icon in enumerate(sheet.icons):
        entry = {"id": icon.id, "kind": icon.kind.name, "side": icon.side} | without_defaults(notes=icon.notes)
        if icon.at is not None:
            icons.append(entry | {"at": icon.at, "size": icon.size, "rotate": icon.rotate})
            continue
        key = f"Stencil {n}"  # kinds' names have no capitals, so the two can share `looks`
        stencils[key] = stencil = _stencil(icon)
        looks[key] = unit_view(icon, stencil["at"], stencil["size"])
        icons.append(entry | {"at": stencil["at"], "size": stencil["size"], "rotate": 0, "stencil": key})
    return {"paper": paper, "stencils": stencils, "icons": icons, "looks": looks}


def _stencil(icon: Icon) -> View:
    left, top, right, bottom = icon.silhouette.bounds
    return {
        "kind": icon.kind.name,
        "at": (round((left + right) / 2, 2), round((top + bottom) / 2, 2)),
        "size": round(max(right - left, bottom - top), 2),
        "rings": [point_list(ring) for ring in icon.rings],
        "art": art_to_list(icon.art),
    }
