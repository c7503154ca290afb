"""What the cards and pages of one game share: its name, colours, scenery and icons."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from matplotlib.colors import to_hex, to_rgb

from tearsim.draw import palette
from tearsim.draw.edges import torn_all_round
from tearsim.draw.faces import paint_specimen
from tearsim.draw.landscapes import LANDSCAPES, landscape_layers
from tearsim.draw.pen import Pen, area_path
from tearsim.draw.scenery import picture_opacity, scenery_name
from tearsim.quest.icons import CATEGORIES, Icon
from tearsim.quest.names import Names, capitalised, title
from tearsim.quest.sheet import Sheet

_SCENE_SIZE = 148, 210  # a smaller scene shows the middle of one this large


@dataclass(frozen=True, eq=False)
class Theme:
    sheet: Sheet
    save_ink: bool = False
    #: Whether the sheet itself shows its name.
    title: bool = True

    @property
    def name(self) -> str:
        return capitalised(title(self.sheet.name))

    @property
    def names(self) -> Names:
        return self.sheet.names

    @cached_property
    def _scenery(self) -> str:
        return scenery_name(self.sheet)

    @property
    def accent(self) -> str:
        return LANDSCAPES[self._scenery].accent

    @property
    def ground(self) -> str:
        return LANDSCAPES[self._scenery].ground or tinted(self.accent, 0.12)

    @property
    def border(self) -> str:
        return LANDSCAPES[self._scenery].border or tinted(self.accent, 0.4)

    @cached_property
    def _specimens(self) -> list[Icon]:
        firsts = {icon.kind: icon for icon in reversed(self.sheet.icons)}
        return sorted(firsts.values(), key=lambda icon: (CATEGORIES.index(icon.kind.category), icon.kind.name))

    def specimens(self, *categories: str) -> list[Icon]:
        """An icon of each kind that the sheet has: in these categories, in their order, or in all."""
        return [icon for each in categories or CATEGORIES for icon in self._specimens if icon.kind.category == each]

    def specimen(self, name: str) -> Icon | None:
        return next((icon for icon in self._specimens if icon.kind.name == name), None)

    def paint_scene(self, pen: Pen, area: shapely.Polygon) -> None:
        """The front's background, cropped to an area."""
        if self.save_ink:
            return
        left, top, right, bottom = area.bounds
        picture = self.sheet.background("front")
        width, height = picture.pixels if picture else _SCENE_SIZE
        scale = max((right - left) / width, (bottom - top) / height)
        scene = pen.inside(area).at((left + right - scale * width) / 2, (top + bottom - scale * height) / 2, scale)
        if picture:
            pen.inside(area).fill(area, palette.WHITE)
            scene.picture(picture.moved_to((0, 0, width, height)), opacity=picture_opacity(picture))
            return
        pen.inside(area).fill(area, self.ground)
        _, layers = landscape_layers(self._scenery, "front", (0, 0, width, height), 0, np.empty((0, 2)), 1)
        scene.paint((area_path(shape), colour) for shape, colour in layers if not shape.is_empty)


def tinted(colour: str, strength: float) -> str:
    """The colour at this strength on white."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return to_hex((red, green, blue))


def rays(x: float, y: float, radius: float, count: int = 14) -> shapely.MultiPolygon:
    turns = (np.arange(2 * count) + 0.5) * math.pi / count
    ends = np.column_stack([x + radius * np.sin(turns), y + radius * np.cos(turns)]).reshape(-1, 2, 2)
    return shapely.MultiPolygon([shapely.Polygon([(x, y), *pair]) for pair in ends])


def paint_strip(pen: Pen, shape: shapely.Polygon, colour: str, shadow: str) -> shapely.Polygon:
    """A piece of torn paper. Returns its outline."""
    edge = torn_all_round(shape)
    pen.at(0.35, 0.55).fill(edge, shadow)
    pen.fill(edge, colour)
    pen.outline(edge, shadow, 0.15)
    return edge


def paint_group(pen: Pen, icons: Sequence[Icon], width: float, height: float, *, spacing: float = 1.05) -> None:
    """Icons in a row about (0, 0), as large as fit."""
    size = min(height, width / max(1, len(icons) * spacing))
    for n, icon in enumerate(icons):
        paint_specimen(pen.at((n - (len(icons) - 1) / 2) * size * spacing, 0, size), icon)
