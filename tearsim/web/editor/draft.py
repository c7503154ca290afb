"""A sheet as the editor's page holds it, and back.

In a draft every icon is placed by `at`, `size` and `rotate`. A `polygon` icon names a stencil: its shape as the file
had it. So rounding errors don't add up as it is moved, and an icon that is not moved is saved unchanged.
"""

import io
import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import shapely
from pydantic import Field

from tearsim.errors import InputError, KeyPath
from tearsim.files.json_text import dump_json, write_json
from tearsim.files.models import Defects, Model
from tearsim.files.text import file_format
from tearsim.formats.deck_json import read_deck
from tearsim.formats.fields import Length, Pair, RawPoints, point_list, without_defaults
from tearsim.formats.kinds_json import KindReader, PictureModel, RingReader, art_to_list, picture_to_dict
from tearsim.formats.loading import deck_for
from tearsim.formats.saving import SHEET_FORMATS, save_sheet
from tearsim.formats.sheet_json import read_sheet, sheet_to_dict
from tearsim.paper.tear import as_points
from tearsim.paper.units import SIDES, Points, Side
from tearsim.quest.cards import Deck, card_id
from tearsim.quest.icons import Icon, Kind
from tearsim.quest.pictures import Picture
from tearsim.quest.sheet import Sheet
from tearsim.table.views import View, kind_view, unit_view

_DIGITS = 4


class DraftShape(Model):
    polygon: RawPoints
    fill: str
    holes: list[RawPoints] = Field(default=[])


class Stencil(Model):
    kind: str
    at: Pair
    size: Annotated[float, Field(gt=0)]
    rings: list[RawPoints]
    art: list[DraftShape]
    picture: PictureModel | None = None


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
    #: The deck of --deck and --add-deck, which is used in place of the sheet's own but is not saved with it.
    given: dict[str, Any] | None = None

    def sheet(self) -> Sheet:
        """The sheet, checked like any file."""
        faces = {side: [self._entry(icon) for icon in self.icons if icon.side == side] for side in SIDES}
        return read_sheet(self.paper | faces, Defects(""))

    def blank(self) -> Sheet:
        """The sheet without its icons, which can be read even while one of them has a fault."""
        return read_sheet(self.paper | {"front": []}, Defects(""))

    def chosen_deck(self, sheet: Sheet) -> Deck | None:
        """The designer's cards; None if the sheet is played with the built-in ones."""
        return sheet.deck if self.given is None else read_deck(self.given, Defects(""))

    def game(self) -> tuple[Sheet, Deck]:
        sheet = self.sheet()
        return sheet, deck_for(sheet, self.chosen_deck(sheet))

    def write(self, sheet: Sheet, path: Path) -> None:
        """Save the draft's sheet, with the `$schema` that its file had."""
        if (schema := self.paper.get("$schema")) and file_format(path, SHEET_FORMATS) == "json":
            write_json(path, {"$schema": schema} | sheet_to_dict(sheet))
        else:
            save_sheet(sheet, path)

    def playable_file(self) -> tuple[str, bytes]:
        """A file's name and content, with the cards that the draft is played with. Refused if they can't be dealt."""
        sheet, deck = self.game()
        if not deck.suited("boss", sheet):
            raise InputError("no boss card suits this sheet; add a boss icon and its card, or invent a deck")
        sheet = replace(sheet, deck=self.chosen_deck(sheet), front_scan=None, back_scan=None)
        return f"{card_id(sheet.name) or 'draft'}.json", dump_json(sheet_to_dict(sheet)).encode()

    def icon_at(self, path: KeyPath) -> Placed | None:
        """The icon that a path into the sheet's file leads to or into."""
        match path:
            case ("front" | "back" as side, int(index), *_):
                return [icon for icon in self.icons if icon.side == side][index]
        return None

    def _entry(self, icon: Placed) -> dict[str, Any]:
        entry = {"id": icon.id, "kind": icon.kind, "notes": icon.notes}
        if (stencil := self.stencils.get(icon.stencil or "")) is None:
            return entry | {"at": list(icon.at), "size": icon.size, "rotate": icon.rotate}
        move = _mover(stencil, icon)
        art = [
            dict(shape) | {"polygon": move(shape.polygon), "holes": list(map(move, shape.holes))}
            for shape in stencil.art
        ]
        picture = without_defaults(picture=stencil.picture and _moved_picture(stencil, icon))
        return entry | {"polygon": list(map(move, stencil.rings)), "art": art} | picture


class SheetWords(Model):
    """What cards are worded from: a sheet's keys of these names, with kinds that have no art."""

    language: str | None = None
    words: dict[str, Any] | None = None
    kinds: dict[str, Any]

    def sheet(self) -> Sheet:
        return read_sheet(self.model_dump(exclude_none=True) | {"size": [100, 100], "front": []}, Defects(""))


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


def _moved_picture(stencil: Stencil, icon: Placed) -> dict[str, Any] | None:
    """A file gives a polygon icon's picture an upright box, so turning the icon turns the pixels."""
    defects = Defects("")
    picture = KindReader(defects, RingReader()).picture(stencil.picture, icon.id)
    if picture is None:
        defects.refuse()
    corners = _mover(stencil, icon)(shapely.get_coordinates(shapely.box(*picture.box)))
    (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    turned = _turned(picture, icon.rotate) if icon.rotate % 360 else picture
    return picture_to_dict(turned.moved_to((left, top, right, bottom)))


@lru_cache(maxsize=64)
def _turned(picture: Picture, degrees: float) -> Picture:
    from PIL.Image import Resampling  # late: few sheets need it

    left, top, right, bottom = picture.box
    density = max(picture.pixels) / max(right - left, bottom - top)
    square_pixels = (math.ceil((right - left) * density), math.ceil((bottom - top) * density))
    image, file = picture.image().resize(square_pixels).rotate(-degrees, Resampling.BICUBIC, expand=True), io.BytesIO()
    image.save(file, "PNG")
    return replace(picture, data=file.getvalue(), media_type="image/png", pixels=image.size)


def kinds_of(sheet: Sheet) -> list[Kind]:
    """Its own kinds, and the built-in ones that it uses."""
    return list({kind.name: kind for kind in (*sheet.own_kinds, *(icon.kind for icon in sheet.icons))}.values())


def draft_view(sheet: Sheet) -> View:
    """A Draft, with the `looks` that draw its own kinds and its stencils."""
    paper = {key: value for key, value in sheet_to_dict(sheet).items() if key not in SIDES}
    kinds = {kind.name: kind for kind in kinds_of(sheet)}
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
        "picture": picture_to_dict(icon.picture) or None,
    }
