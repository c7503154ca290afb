"""Writing SVG text, in which users' words stay words."""

import json
import re
from collections.abc import Iterable, Mapping
from xml.sax.saxutils import escape

from tearsim.formats.fields import number
from tearsim.paper.units import Point, Points

#: What a drawing can't say, such as ids, categories and exact numbers, is kept as JSON in this attribute.
STORED = "data-tearsim"

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NAMESPACES = {
    "xmlns": "http://www.w3.org/2000/svg",
    "xmlns:xlink": "http://www.w3.org/1999/xlink",
    "xmlns:inkscape": "http://www.inkscape.org/namespaces/inkscape",
    "xmlns:sodipodi": "http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd",
}


def legible(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def same_words(shown: str, stored: str) -> bool:
    """Whether text that has been through XML and an editor still says what was written."""
    return shown.split() == legible(stored).split()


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


def figures(*values: float) -> str:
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
    root = {"width": f"{figures(size[0])}mm", "height": f"{figures(size[1])}mm", "viewBox": figures(*corner, *size)}
    svg = element("svg", _NAMESPACES | root | {STORED: stored}, [element("sodipodi:namedview", view), *children])
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{svg}\n'
