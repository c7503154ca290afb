"""Sheets, results and cards as the JSON that static/draw/ draws. Private to our pages and the notebook widget."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from tearsim.draw.palette import WHITE
from tearsim.draw.scenery import backdrop
from tearsim.formats.kinds_json import built_in_kinds
from tearsim.language import N_, _
from tearsim.paper.paper import Paper
from tearsim.paper.segments import polylines
from tearsim.paper.units import SIDES, Geometries, Point, Side
from tearsim.quest.cards import Card, Quest
from tearsim.quest.icons import CATEGORIES, Area, Icon, Kind
from tearsim.quest.names import USUAL_NAMES, Names, title
from tearsim.quest.pictures import Picture
from tearsim.quest.scoring import Piece, Result
from tearsim.quest.sheet import Sheet
from tearsim.quest.words import goal_text
from tearsim.table.events import GHOST, GHOST_SUFFIX

View = dict[str, Any]

_DIGITS = 3
_BACKGROUND_DIGITS = 1
_UNIT_DIGITS = 4  # a kind's art is 1 long
_BOT_TITLES = {"novice": N_("Novice"), "regular": N_("Regular"), "expert": N_("Expert")}


def sheet_view(sheet: Sheet) -> View:
    """`kinds` has the built-in ones too, since cards may ask for them. An icon's numbers are as seen on its face."""
    kinds = {**built_in_kinds(), **{kind.name: kind for kind in (*sheet.own_kinds, *(i.kind for i in sheet.icons))}}
    names = sheet.names
    return {
        "name": title(sheet.name),
        "author": sheet.author,
        "rules": sheet.rules,
        "categories": {
            each: {
                "name": names.category(each),
                "plural": names.category(each, many=True),
                "any": names.any_of(1, each),
            }
            for each in CATEGORIES
        },
        "outline": [list(point) for point in (*sheet.outline, sheet.outline[0])],
        "bounds": list(sheet.paper.shape.bounds),
        "kinds": {name: kind_view(kind, names) for name, kind in kinds.items()},
        "icons": [icon_view(icon) for icon in sheet.icons],
        "backgrounds": backgrounds_view(sheet),
    }


def backgrounds_view(sheet: Sheet) -> View:
    """For each face, what lies under its icons, from the bottom up: a `colour`, a `picture`, `art` and a `title`."""
    return {side: _background(sheet, side) for side in SIDES}


def _background(sheet: Sheet, side: Side) -> View:
    under, picture = backdrop(sheet, side), sheet.background(side)
    view = {
        "colour": under.colour,
        "art": _filled(under.shapes, _BACKGROUND_DIGITS),
        "title": under.title and asdict(under.title),
    }
    return view | (
        {"colour": WHITE, "picture": _picture(picture) | {"opacity": under.picture_opacity}} if picture else {}
    )


def kind_view(kind: Kind, names: Names | None = None) -> View:
    """Its art is centred on (0, 0) and 1 long."""
    art = _art(kind.silhouette, kind.painted, kind.pictured, _UNIT_DIGITS) if kind.art else {"outline": "", "art": []}
    names = names or Names(kinds={kind.name: kind})
    words = {"label": names.one(kind.name), "plural": names.many(kind.name)}
    return {"category": kind.category, "value": kind.value, "colour": kind.colour} | words | art


def icon_view(icon: Icon) -> View:
    box = [round(edge, _DIGITS) for edge in icon.silhouette.bounds]
    view = {"id": icon.id, "kind": icon.kind.name, "side": icon.side, "box": box}
    if icon.at is not None:
        return view | {"at": list(icon.at), "size": icon.size, "rotate": icon.rotate}
    return view | _art(icon.silhouette, icon.painted, icon.pictured, _DIGITS)


def unit_view(icon: Icon, middle: Point, size: float) -> View:
    """A `polygon` icon's own art in the form of a kind's, so that the editor can place it like any other."""

    def to_unit(area: Area) -> Area:
        return shapely.transform(area, lambda points: (points - middle) / size)

    picture = icon.pictured and icon.pictured.moved_to(to_unit(shapely.box(*icon.pictured.box)).bounds)
    painted = ((to_unit(area), fill) for area, fill in icon.painted)
    return _art(to_unit(icon.silhouette), painted, picture, _UNIT_DIGITS)


def _art(silhouette: Area, painted: Iterable[tuple[Area, str]], picture: Picture | None, digits: int) -> View:
    """A `picture` is drawn in place of `art`, clipped to `outline`."""
    view = {"outline": _path(silhouette, digits), "art": _filled(painted, digits)}
    return view | ({"picture": _picture(picture)} if picture else {})


def _filled(painted: Iterable[tuple[Area, str]], digits: int) -> list[list[str]]:
    return [[_compact_path(area, min(digits, _DIGITS)), fill] for area, fill in painted]


def _picture(picture: Picture) -> View:
    return {"href": picture.uri, "box": list(picture.box)}


def _path(area: Area, digits: int) -> str:
    rings = polylines(shapely.get_rings(shapely.get_parts(area)))
    return "".join("M" + " ".join(map(str, ring[:-1].round(digits).ravel().tolist())) + "Z" for ring in rings)


def _compact_path(area: Area, digits: int) -> str:
    """In steps from point to point, which compress to half the size. Pages only paint it, and never take it apart."""
    parts = []
    for ring in polylines(shapely.get_rings(shapely.get_parts(area))):
        steps = np.diff(ring[:-1].round(digits), axis=0, prepend=[[0, 0]]).round(digits) + 0.0
        x, y, *rest = (f"{step:.{digits}f}".rstrip("0").rstrip(".") or "0" for step in steps.ravel().tolist())
        parts.append(f"M{x} {y}l{' '.join(rest)}Z")
    return re.sub(r"(?<![\d.])0(?=\.)| (?=-)", "", "".join(parts))


def result_view(result: Result) -> View:
    """Pieces with their verdicts, largest first, in front coordinates."""
    pieces = _shapes([piece.paper for piece in result.pieces], _point_lists)
    for view, piece in zip(pieces, result.pieces, strict=True):
        view["icons"] = [icon.id for icon in (*piece.front.icons, *piece.back.icons)]
        view["partial"] = [icon.id for icon in (*piece.front.partial, *piece.back.partial) if view["slits"]]
        view |= _verdict(piece, result.sheet)
    return {"pieces": pieces, "total": result.total}


def unscored_view(sheet: Sheet, papers: Sequence[Paper], *, in_steps: bool = False) -> View:
    """Only what the eye could tell. A page clips each piece's `icons` to it, so boxes are enough to choose them."""
    pieces, ids = _shapes(papers, _step_lists if in_steps else _point_lists), [icon.id for icon in sheet.icons]
    icons = shapely.STRtree(sheet.silhouettes)
    for piece, icon in icons.query(_array(paper.shape for paper in papers)).T.tolist():
        pieces[piece]["icons"].append(ids[icon])
    slits, owners = _slits(papers)
    for piece, icon in sorted({(owners[slit], icon) for slit, icon in icons.query(slits, "intersects").T.tolist()}):
        pieces[piece]["partial"].append(ids[icon])
    return {"pieces": pieces}


def _array(geometries: Iterable[shapely.Geometry]) -> Geometries:
    return np.fromiter(geometries, dtype=object)


def _slits(papers: Sequence[Paper]) -> tuple[Geometries, list[int]]:
    """All their slits, and the number of each one's paper."""
    owners = [n for n, paper in enumerate(papers) for _slit in paper.slit_lines]
    return _array(slit for paper in papers for slit in paper.slit_lines), owners


def _shapes(papers: Sequence[Paper], listed: Callable[[Geometries], list[Any]]) -> list[View]:
    """`partial` is for drawing slits over the icons that they tear. Every stroke waits for this, so it uses arrays."""
    shapes = _array(paper.shape for paper in papers)
    areas = shapely.area(shapes).round(2).tolist()
    views: list[View] = [{"rings": [], "slits": [], "icons": [], "partial": [], "area": area} for area in areas]
    rings, owners = shapely.get_rings(shapes, return_index=True)
    for owner, ring in zip(owners.tolist(), listed(rings), strict=True):
        views[owner]["rings"].append(ring)
    slits, slit_owners = _slits(papers)
    if slit_owners:
        slitted, groups = np.unique(slit_owners, return_inverse=True)
        # Each then runs from one tip or junction to the next.
        merged = shapely.line_merge(shapely.multilinestrings(slits, indices=groups))
        slits, groups = shapely.get_parts(merged, return_index=True)
        for owner, slit in zip(slitted[groups].tolist(), listed(slits), strict=True):
            views[owner]["slits"].append(slit)
    return views


def _point_lists(lines: Geometries) -> list[Any]:
    points = shapely.get_coordinates(lines).round(_DIGITS).tolist()
    return [points[first:stop] for first, stop in pairwise([0, *shapely.get_num_coordinates(lines).cumsum().tolist()])]


def _step_lists(lines: Geometries) -> list[Any]:
    """Each line as x, y, x, y… in micrometres from the point before: quick to write, and short without gzip."""
    points = (shapely.get_coordinates(lines).ravel() * 10**_DIGITS).round().astype(int)
    steps, ends = points.copy(), 2 * shapely.get_num_coordinates(lines).cumsum()
    steps[2:] -= points[:-2]
    for first in (ends[:-1], ends[:-1] + 1):
        steps[first] = points[first]
    return [steps[first:stop].tolist() for first, stop in pairwise([0, *ends.tolist()])]


def _verdict(piece: Piece, sheet: Sheet) -> View:
    return {
        "spot": list(piece.inside_point()),
        "points": piece.points,
        "reason": piece.reason,
        "card": piece.card,
        "message": piece.message,
        **piece.explanation.to_dict(),
        "whole": [icon.kind.name for icon in piece.front.whole],
        "torn": {icon.id: _part_at(icon, piece, sheet) for icon in (*piece.front.partial, *piece.back.partial)},
    }


def _part_at(icon: Icon, piece: Piece, sheet: Sheet) -> list[float]:
    """A front point on the part of a torn icon that the piece has."""
    shape = icon.silhouette if icon.side == "front" else sheet.mirror(icon.silhouette)
    part = shape & piece.geometry
    return [round(at, _DIGITS) for at in (part or shape).representative_point().coords[0]]


def card_view(card: Card, names: Names = USUAL_NAMES) -> View:
    return {
        "id": card.id,
        "type": card.type,
        "type_label": names.card_type(card.type),
        "name": title(card.name),
        "text": card.text,
        "quests": [_quest(quest, names) for quest in card.quests],
        "goal": card.goal and {"text": goal_text(card.goal, names), "points": card.goal.points},
    }


def _quest(quest: Quest, names: Names) -> View:
    words = {"recipe": quest.recipe(names), "conditions": quest.phrases(names)}
    return {"front": [list(slot) for slot in quest.front], "same": list(quest.same), "points": quest.points} | words


def player_title(name: str, bot: str | None) -> str:
    """A player's name for the reader. A bot's or a ghost's keeps the number that tells it from another."""
    if bot == GHOST and GHOST_SUFFIX in name:
        played, number = name.rsplit(GHOST_SUFFIX, 1)
        return _("{name}’s ghost", name=played) + number
    return name.replace(bot.title(), _(_BOT_TITLES[bot]), 1) if bot in _BOT_TITLES else name
