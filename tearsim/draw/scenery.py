"""What lies under a face's icons, as plain shapes and colours: its background and its title. None of it is scored."""

from dataclasses import dataclass
from functools import lru_cache
from unicodedata import east_asian_width

import numpy as np
import shapely

from tearsim.draw.landscapes import LANDSCAPES, Layer, Random, landscape_layers
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.paper.units import Geometries, Point, Points, Side
from tearsim.quest import names
from tearsim.quest.icons import areas_only
from tearsim.quest.pictures import Picture
from tearsim.quest.sheet import Sheet

#: Millimetres by which a background runs past the paper, so that a cut that is a little off shows no white.
BLEED = 3.0
_BORDER = 1.7  # mm
_DETAIL = 0.21  # of an icon's size: too small to be taken for one
_DETAILS_PER_ICON, _MOST_DETAILS = 2.2, 260
_HALO = 0.9  # mm of white round an icon that lies on a designer's picture
_DARKEST = 0.62  # the lightness to which such a picture's shadows are faded

_TITLE_HEIGHTS = (12, 10.5, 9, 7.5, 6.3, 5.4, 4.7, 4.1, 3.6)  # mm, on an A5 sheet or smaller
_TITLE_SIZE = 0.68  # of its plaque's height
_TITLE_CLEAR = 0.7  # mm between the plaque and any icon
_LONGEST_TITLE = 40


@dataclass(frozen=True)
class Title:
    text: str
    #: The middle of its capitals.
    x: float
    y: float
    #: The font's size, and the most that the text may be wide.
    size: float
    width: float
    colour: str


@dataclass(frozen=True)
class Scenery:
    """In the coordinates of one face. Paint `colour` or the designer's picture, then `shapes`, then `title`."""

    colour: str | None
    #: In painting order. They run past the paper's edge.
    shapes: tuple[Layer, ...]
    title: Title | None
    #: How strongly a designer's picture shows on white.
    picture_opacity: float = 1


def scenery_name(sheet: Sheet) -> str:
    """The sheet's choice. One that makes none is a meadow or a den if it has a name and only built-in kinds."""
    if sheet.scenery:
        return sheet.scenery
    # By name, since a game's record embeds the built-in kinds as the sheet's own.
    if not sheet.name or any(icon.at is None or icon.kind.name not in built_in_kinds() for icon in sheet.icons):
        return "plain"
    bosses = {kind.name: count for kind, count in sheet.supply.items()}
    return "den" if bosses.get("dragon", 0) > bosses.get("cyclops", 0) else "meadow"


def backdrop(sheet: Sheet, side: Side, *, save_ink: bool = False, title: bool = True, bleed: float = BLEED) -> Scenery:
    """With `save_ink` there is only the title, in an outline."""
    return _backdrop(sheet, side, _title_text(sheet) if title else "", save_ink, bleed)


@lru_cache(maxsize=8)
def _backdrop(sheet: Sheet, side: Side, title: str, save_ink: bool, bleed: float) -> Scenery:
    name, picture = scenery_name(sheet), sheet.background(side)
    paper, silhouettes = _face(sheet, side)
    accent = LANDSCAPES[name].accent
    colour, opacity = None, 1.0
    shapes: list[Layer] = []
    box = title_box(sheet, side) if title else None
    if picture is not None and not save_ink:
        opacity = picture_opacity(picture)
        halos = shapely.buffer(shapely.simplify(silhouettes, _HALO / 8), _HALO, quad_segs=3)
        shapes.append((areas_only(shapely.union_all(halos)), "#ffffff"))
    elif name != "plain" and not save_ink:
        colour, shapes = _drawn(sheet, side, name, box, bleed)
    if box is None:
        return Scenery(colour, _visible(shapes), None, opacity)
    plaque, lettering = _plaque(title, box, paper, accent, bleed, outlined=save_ink)
    return Scenery(colour, _visible(shapes + plaque), lettering, opacity)


def _visible(shapes: list[Layer]) -> tuple[Layer, ...]:
    return tuple((area, colour) for area, colour in shapes if not area.is_empty)


def _face(sheet: Sheet, side: Side) -> tuple[shapely.Polygon, Geometries]:
    paper = sheet.paper.shape if side == "front" else sheet.mirror(sheet.paper.shape)
    return paper, np.array([icon.silhouette for icon in sheet.icons if icon.side == side], dtype=object)


def _drawn(sheet: Sheet, side: Side, name: str, title: shapely.Polygon | None, bleed: float) -> tuple[str, list[Layer]]:
    paper, silhouettes = _face(sheet, side)
    landscape = LANDSCAPES[name]
    left, top, right, bottom = np.reshape(shapely.bounds(sheet.silhouettes), (-1, 4)).T
    size = _DETAIL * float(np.median(np.maximum(right - left, bottom - top))) if len(left) else 3.0
    count = min(_MOST_DETAILS, round(_DETAILS_PER_ICON * max(len(sheet.front), 20)))
    spots = _free_spots(paper, [*shapely.convex_hull(silhouettes), *([title] if title else [])], size, count)
    colour, shapes = landscape_layers(name, side, paper.bounds, bleed, spots, size)
    if side == "front":  # on the back, a border would show every millimetre that the printer is off
        rim = paper.simplify(0.1)
        inner = rim.buffer(-_BORDER - 2, quad_segs=4).buffer(2, quad_segs=4)
        shapes.append((areas_only(rim.buffer(bleed, join_style="mitre") - inner), landscape.border))
    return colour, shapes


def _free_spots(paper: shapely.Polygon, taken: list[shapely.Geometry], size: float, count: int) -> Points:
    """Up to `count` places for details of this size, well clear of the icons and of each other."""
    low, high = np.reshape(paper.bounds, (2, 2))
    spots = Random(0).uniform(low, high, (12 * count, 2))
    spots = spots[shapely.contains_xy(paper.buffer(-_BORDER - size, quad_segs=1), spots)]
    near, _ = shapely.STRtree(taken).query(shapely.points(spots), "dwithin", size)
    spots = np.delete(spots, near, axis=0) @ [1, 1j]
    spacing = max(2 * size, 0.5 * (paper.area / count) ** 0.5)
    chosen: list[Point] = []
    while len(spots) and len(chosen) < count:
        chosen.append((spots[0].real, spots[0].imag))
        spots = spots[abs(spots - spots[0]) > spacing]
    return np.reshape(chosen, (-1, 2))


@lru_cache(maxsize=8)
def picture_opacity(picture: Picture) -> float:
    """Icons must stand out from a picture, and light must pass through the paper."""
    darkest = float(np.percentile(np.asarray(picture.image().convert("L").resize((96, 96))), 2)) / 255
    return 1 if darkest >= _DARKEST else round((1 - _DARKEST) / (1 - darkest), 2)


def _title_text(sheet: Sheet) -> str:
    text = " ".join(names.title(sheet.name)[: 4 * _LONGEST_TITLE].split())
    text = text[: _LONGEST_TITLE - 1] + "…" if len(text) > _LONGEST_TITLE else text
    return names.capitalised(text)


def title_box(sheet: Sheet, side: Side) -> shapely.Polygon | None:
    """Where the sheet's name goes on a face: large and at the top if the icons allow. None if they leave no room."""
    if not (text := _title_text(sheet)):
        return None
    paper, silhouettes = _face(sheet, side)
    icons, inside = shapely.STRtree(shapely.convex_hull(silhouettes)), paper.buffer(0.01, quad_segs=1)
    shapely.prepare(inside)
    left, top, right, bottom = paper.bounds
    # A guess that needs no font. Whoever sets the text squeezes it into the plaque.
    ems = sum(1 if east_asian_width(letter) in "WF" else 0.68 if letter.isupper() else 0.55 for letter in text)
    scale = max(1, min(right - left, bottom - top) / 148)
    # Each place has its appeal, and its steps across and down the room that is left, from 0 to 1.
    across = sorted((n / 32 for n in range(1, 32)), key=lambda step: abs(step - 0.5))
    down = [n / 50 for n in range(1, 50)]
    places = [(1.0, [0.5], [0.0]), (0.7, across, [0.0]), (0.65, across, [1.0]), (0.5, across, down)]
    tries = [(appeal * height, height * scale, xs, ys) for appeal, xs, ys in places for height in _TITLE_HEIGHTS]
    for _, height, xs, ys in sorted(tries, key=lambda each: -each[0]):
        width = (ems * _TITLE_SIZE + 1.1) * height
        x, y = np.meshgrid(left + np.multiply(xs, right - left - width), top + np.multiply(ys, bottom - top - height))
        boxes = np.asarray(shapely.box(x, y, x + width, y + height)).ravel()
        boxes = np.delete(boxes, icons.query(boxes, "dwithin", _TITLE_CLEAR)[0])
        if len(free := boxes[shapely.contains(inside, boxes)]):
            box: shapely.Polygon = free[0]
            return box
    return None


def _plaque(
    text: str, box: shapely.Polygon, paper: shapely.Polygon, accent: str, bleed: float, *, outlined: bool
) -> tuple[list[Layer], Title]:
    """One that touches the top or bottom edge is a tab, and runs on past it."""
    left, top, right, bottom = box.bounds
    height = bottom - top
    lettering = Title(
        text,
        x=(left + right) / 2,
        y=(top + bottom) / 2,
        size=_TITLE_SIZE * height,
        width=right - left - 0.6 * height,
        colour=accent if outlined else "#ffffff",
    )
    top -= (height + bleed) * (top - paper.bounds[1] < 0.01)
    bottom += (height + bleed) * (paper.bounds[3] - bottom < 0.01)
    radius = 0.36 * height
    plaque = shapely.box(left + radius, top + radius, right - radius, bottom - radius).buffer(radius, quad_segs=6)
    reach = paper.envelope.buffer(bleed, join_style="mitre")
    keyline = plaque.buffer(-0.06 * height) - plaque.buffer(-0.085 * height)
    if outlined:
        return [(areas_only(keyline & reach), accent)], lettering
    return [(areas_only(plaque & reach), accent), (areas_only(keyline & reach), "#ffffff")][
        : 1 + (height > 6)
    ], lettering
