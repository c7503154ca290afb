"""Writes a sheet as an SVG file to edit: a layer for each face, and a symbol for each kind."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from xml.sax.saxutils import escape

import numpy as np

from tearsim.formats.colours import WHITE
from tearsim.formats.fields import number
from tearsim.formats.sheet_json import numbered, sheet_to_dict
from tearsim.formats.svg.areas import rings_of
from tearsim.formats.svg.layers import BACKGROUNDS, label_for
from tearsim.formats.svg.tree import STORED, legible
from tearsim.paper.units import SIDES, Point, Points
from tearsim.quest.icons import Area, Fills, Icon, Kind
from tearsim.quest.pictures import Picture
from tearsim.quest.sheet import Sheet

_NAMESPACES = {
    "xmlns": "http://www.w3.org/2000/svg",
    "xmlns:xlink": "http://www.w3.org/1999/xlink",
    "xmlns:inkscape": "http://www.inkscape.org/namespaces/inkscape",
    "xmlns:sodipodi": "http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd",
}

#: Millimetres, so that a symbol dragged onto the page comes at an icon's size.
_SYMBOL_SIZE = 20
_DECIMALS = 4
_GUIDE = {"fill": "none", "stroke": "#8a8a8a", "stroke-width": 0.3}


def element(tag: str, attributes: Mapping[str, object], children: Iterable[str] = ()) -> str:
    start = "".join(f" {key}={_quoted(key, value)}" for key, value in attributes.items() if value is not None)
    inside = "".join("\n  " + child.replace("\n", "\n  ") for child in children if child)
    return f"<{tag}{start}>{inside}\n</{tag}>" if inside else f"<{tag}{start}/>"


def words(tag: str, text: str) -> str:
    return f"<{tag}>{_escaped(text)}</{tag}>" if text else ""


def _escaped(text: str) -> str:
    return escape(legible(text), {"\n": "&#10;", "\r": "&#13;", "\t": "&#9;"})


def _quoted(key: str, value: object) -> str:
    if key == STORED:
        return "'" + _escaped(json.dumps(value, separators=(",", ":"))).replace("'", "&apos;") + "'"
    return '"' + _escaped(str(value)).replace('"', "&quot;") + '"'


def numbers(*values: float) -> str:
    return " ".join(str(number(value)) for value in values)


def path_data(line: Points) -> str:
    return "M" + " ".join(f"{number(x)},{number(y)}" for x, y in line.tolist())


def layer(name: str, children: Iterable[str], more: Mapping[str, object] | None = None) -> str:
    return element("g", {"id": name, "inkscape:groupmode": "layer", "inkscape:label": name, **(more or {})}, children)


def page(corner: Point, size: Point, stored: object, current_layer: str, children: Iterable[str]) -> str:
    """A whole file, with a millimetre as its unit."""
    view = {
        "pagecolor": "#ffffff",
        "inkscape:pageopacity": 1,
        "inkscape:document-units": "mm",
        "inkscape:current-layer": current_layer,
    }
    root = {"width": f"{numbers(size[0])}mm", "height": f"{numbers(size[1])}mm", "viewBox": numbers(*corner, *size)}
    svg = element("svg", _NAMESPACES | root | {STORED: stored}, [element("sodipodi:namedview", view), *children])
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{svg}\n'


@dataclass(frozen=True)
class Figure:
    """One path, whose open rings are filled by the even-odd rule. Or one picture, with its corners as the ring."""

    rings: list[Points]
    fill: str | Picture


def kind_figures(kind: Kind) -> list[Figure]:
    return _figures(kind.fills, kind.pictured)


def own_figures(icon: Icon) -> list[Figure]:
    """For an icon with its own polygon. Where its art leaves some bare, that is paper-white but still scored."""
    return _figures(((icon.silhouette, WHITE.hex), *icon.fills) if icon.art else icon.fills, icon.picture)


def _figures(fills: Fills, picture: Picture | None) -> list[Figure]:
    paths = [Figure([ring[:-1] for ring in rings_of(area)], fill) for area, fill in fills if not area.is_empty]
    if picture is None:
        return paths
    left, top, right, bottom = picture.box
    return [*paths, Figure([np.array([[left, top], [right, top], [right, bottom], [left, bottom]])], picture)]


def sheet_to_svg(sheet: Sheet) -> str:
    data = sheet_to_dict(sheet)
    stored = [*data.pop("front"), *data.pop("back")]
    kinds = dict.fromkeys([*(icon.kind for icon in sheet.icons if icon.at), *sheet.own_kinds])
    ids = _Ids()
    symbols = {kind.name: ids.new(f"{kind.name}-art") for kind in kinds if kind.art}
    icons = [
        _icon(icon, ids.new(default.id), symbols, {"id": icon.id} | entry, ids)
        for icon, default, entry in zip(sheet.icons, numbered(sheet.icons), stored, strict=True)
    ]
    left, top, _, _ = sheet.paper.shape.bounds
    children = [
        words("title", sheet.name),
        words("desc", sheet.notes),
        element(
            "defs",
            {},
            [
                _symbol(kind, symbols[kind.name], data.get("kinds", {}).get(kind.name, {}), ids)
                for kind in kinds
                if kind.art
            ],
        ),
        _backgrounds(sheet, data, ids),
        _paper(sheet, shaped="outline" in data),
        layer("front", icons[: len(sheet.front)]),
        # Each face is drawn as seen from its own side, so showing both at once would mislead.
        layer("back", icons[len(sheet.front) :], {"style": "display:none"}),
    ]
    return page((left, top), sheet.size, data, "front", children)


class _Ids:
    def __init__(self) -> None:
        self._taken = {"paper", "outline", "front", "back", BACKGROUNDS}

    def new(self, name: str) -> str:
        plain = re.sub(r"[^\w-]|^(?=[\d-])", "_", name, flags=re.ASCII)
        made = plain if plain not in self._taken else f"{plain}_{len(self._taken)}"
        self._taken.add(made)
        return made


def area_data(area: Area, scale: float = 1) -> str:
    return _rings_data([ring[:-1] for ring in rings_of(area)], scale)


def _rings_data(rings: list[Points], scale: float) -> str:
    return " ".join(path_data((ring * scale).round(_DECIMALS)) + "z" for ring in rings)


def _paint(figure: Figure, scale: float = 1) -> dict[str, object]:
    rule = "evenodd" if len(figure.rings) > 1 else None
    return {"fill": figure.fill, "fill-rule": rule, "d": _rings_data(figure.rings, scale)}


def image(picture: Picture, more: Mapping[str, object], scale: float = 1) -> str:
    left, top, right, bottom = (edge * scale for edge in picture.box)
    place = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    rounded = {key: numbers(round(value, _DECIMALS + 1)) for key, value in place.items()}
    return element("image", {**more, **rounded, "preserveAspectRatio": "none", "xlink:href": picture.uri})


def _drawing(figures: list[Figure], silhouette: Area, stored: dict[str, Any], ids: _Ids, scale: float = 1) -> list[str]:
    """The elements of some art. The stored form of its picture is changed to link to the one drawn."""
    elements = []
    for figure in figures:
        if isinstance(figure.fill, str):
            elements.append(element("path", _paint(figure, scale)))
            continue
        clip_id, image_id = ids.new("silhouette"), ids.new("picture")
        elements.append(element("clipPath", {"id": clip_id}, [element("path", {"d": area_data(silhouette, scale)})]))
        elements.append(image(figure.fill, {"id": image_id, "clip-path": f"url(#{clip_id})"}, scale))
        stored["picture"]["data"] = "#" + image_id
    return elements


def _symbol(kind: Kind, symbol_id: str, stored: dict[str, Any], ids: _Ids) -> str:
    drawing = _drawing(kind_figures(kind), kind.silhouette, stored, ids, _SYMBOL_SIZE)
    attributes = {"id": symbol_id, "style": "overflow:visible", STORED: {"kind": kind.name}}
    return element("symbol", attributes, [words("title", kind.name), *drawing])


def _icon(icon: Icon, element_id: str, symbols: dict[str, str], stored: dict[str, Any], ids: _Ids) -> str:
    named = {"id": element_id, "inkscape:label": label_for(icon.kind.name, icon.id)}
    notes = [words("desc", icon.notes)]
    if icon.at:
        turn = f" rotate({numbers(icon.rotate % 360)})" if icon.rotate else ""
        place = f"translate({numbers(*icon.at)}){turn} scale({icon.size / _SYMBOL_SIZE:.10g})"
        link = {"xlink:href": "#" + symbols[icon.kind.name], "transform": place}
        return element("use", named | link | {STORED: stored}, notes)
    figures = own_figures(icon)
    if len(figures) == 1:
        return element("path", named | _paint(figures[0]) | {STORED: stored}, notes)
    drawing = _drawing(figures, icon.silhouette, stored, ids)
    return element("g", named | {STORED: stored}, [*notes, *drawing])


def _backgrounds(sheet: Sheet, stored: dict[str, Any], ids: _Ids) -> str:
    """Backgrounds and scans, of which only the front's background starts shown."""
    images = []
    for side, scan in zip(SIDES, (sheet.front_scan, sheet.back_scan), strict=True):
        if picture := sheet.background(side):
            name = ids.new(f"{side}-background")
            images.append(image(picture, {"id": name, "style": None if side == "front" else "display:none"}))
            stored["background"][side] = "#" + name
        if scan:
            name = ids.new(f"{side}-scan")
            images.append(image(scan, {"id": name, "style": "display:none"}))
            stored["scans"][side]["data"] = "#" + name
    return (
        layer(BACKGROUNDS, images, {"sodipodi:insensitive": "true", STORED: {"layer": BACKGROUNDS}}) if images else ""
    )


def _paper(sheet: Sheet, *, shaped: bool) -> str:
    """A plain rectangle needs no outline: it is the page."""
    guides = []
    if shaped:
        outline = {"id": "outline", "inkscape:label": "outline", "d": path_data(np.array(sheet.outline)) + "z"}
        guides.append(element("path", outline | _GUIDE))
    for x, y in sheet.listed_corners or ():
        guides.append(element("circle", {"inkscape:label": "corner", "cx": x, "cy": y, "r": 1.5} | _GUIDE))
    return layer("paper", guides, {"sodipodi:insensitive": "true"}) if guides else ""
