"""Writes a sheet as an SVG file to edit: a layer for each face, and a symbol for each kind."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any
from xml.sax.saxutils import escape

import numpy as np

from tearsim.formats.fields import number
from tearsim.formats.sheet_json import numbered, sheet_to_dict
from tearsim.formats.svg.icons import Figure, figures_of, own_figures
from tearsim.formats.svg.layers import label_for
from tearsim.formats.svg.tree import STORED, legible
from tearsim.paper.units import Point, Points
from tearsim.quest.icons import Icon, Kind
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


def sheet_to_svg(sheet: Sheet) -> str:
    data = sheet_to_dict(sheet)
    stored = [*data.pop("front"), *data.pop("back")]
    kinds = dict.fromkeys([*(icon.kind for icon in sheet.icons if icon.at), *sheet.own_kinds])
    ids = _Ids()
    symbols = {kind.name: ids.new(f"{kind.name}-art") for kind in kinds if kind.art}
    icons = [
        _icon(icon, ids.new(default.id), symbols, {"id": icon.id} | entry)
        for icon, default, entry in zip(sheet.icons, numbered(sheet.icons), stored, strict=True)
    ]
    left, top, _, _ = sheet.paper.shape.bounds
    children = [
        words("title", sheet.name),
        words("desc", sheet.notes),
        element("defs", {}, [_symbol(kind, symbols[kind.name]) for kind in kinds if kind.art]),
        _paper(sheet, shaped="outline" in data),
        layer("front", icons[: len(sheet.front)]),
        # Each face is drawn as seen from its own side, so showing both at once would mislead.
        layer("back", icons[len(sheet.front) :], {"style": "display:none"}),
    ]
    return page((left, top), sheet.size, data, "front", children)


class _Ids:
    def __init__(self) -> None:
        self._taken = {"paper", "outline", "front", "back"}

    def new(self, name: str) -> str:
        plain = re.sub(r"[^\w-]|^(?=[\d-])", "_", name, flags=re.ASCII)
        made = plain if plain not in self._taken else f"{plain}_{len(self._taken)}"
        self._taken.add(made)
        return made


def _paint(figure: Figure, scale: float = 1) -> dict[str, object]:
    data = " ".join(path_data((ring * scale).round(_DECIMALS)) + "z" for ring in figure.rings)
    return {"fill": figure.fill, "fill-rule": "evenodd" if len(figure.rings) > 1 else None, "d": data}


def _symbol(kind: Kind, symbol_id: str) -> str:
    paths = [element("path", _paint(figure, _SYMBOL_SIZE)) for figure in figures_of(kind.painted)]
    attributes = {"id": symbol_id, "style": "overflow:visible", STORED: {"kind": kind.name}}
    return element("symbol", attributes, [words("title", kind.name), *paths])


def _icon(icon: Icon, element_id: str, symbols: dict[str, str], stored: dict[str, Any]) -> str:
    named = {"id": element_id, "inkscape:label": label_for(icon.kind.name, icon.id)}
    notes = [words("desc", icon.notes)]
    if icon.at:
        turn = f" rotate({numbers(icon.rotate % 360)})" if icon.rotate else ""
        place = f"translate({numbers(*icon.at)}){turn} scale({icon.size / _SYMBOL_SIZE:.10g})"
        link = {"xlink:href": "#" + symbols[icon.kind.name], "transform": place}
        return element("use", named | link | {STORED: stored}, notes)
    paints = [_paint(figure) for figure in own_figures(icon)]
    if len(paints) == 1:
        return element("path", named | paints[0] | {STORED: stored}, notes)
    return element("g", named | {STORED: stored}, [*notes, *(element("path", paint) for paint in paints)])


def _paper(sheet: Sheet, *, shaped: bool) -> str:
    """A plain rectangle needs no outline: it is the page."""
    guides = []
    if shaped:
        outline = {"id": "outline", "inkscape:label": "outline", "d": path_data(np.array(sheet.outline)) + "z"}
        guides.append(element("path", outline | _GUIDE))
    for x, y in sheet.listed_corners or ():
        guides.append(element("circle", {"inkscape:label": "corner", "cx": x, "cy": y, "r": 1.5} | _GUIDE))
    return layer("paper", guides, {"sodipodi:insensitive": "true"}) if guides else ""
