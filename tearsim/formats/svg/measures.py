"""Numbers, lengths, transforms and viewports."""

import math
import re
from typing import NamedTuple

import numpy as np

from tearsim.errors import InputError, LimitError, quote
from tearsim.formats.svg.tree import Node
from tearsim.paper.limits import COORDINATE
from tearsim.paper.units import Point, Points

Matrix = Points  # 3 × 3

NUMBER = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
MM_PER = {"mm": 1.0, "cm": 10.0, "q": 0.25, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6}
IDENTITY: Matrix = np.eye(3)
#: Far beyond any drawing, and small enough that no product of a few such numbers overflows.
HUGE = 1e15

_PX_PER = {"": 1, "px": 1} | {unit: mm * 96 / 25.4 for unit, mm in MM_PER.items()}
_DEGREES_PER = {"deg": 1, "rad": 180 / math.pi, "turn": 360, "grad": 0.9}
_FONT_SIZES = {
    "xx-small": "9",
    "x-small": "10",
    "small": "13",
    "medium": "16",
    "large": "18",
    "x-large": "24",
    "xx-large": "32",
    "xxx-large": "48",
    "smaller": "83.33%",
    "larger": "120%",
}
_MEASURE = re.compile(rf"({NUMBER})\s*+([a-z%]*+)")
_STEP = re.compile(r"[\s,]*+([a-z3]++)\s*+\(([^()]{0,500}+)\)[\s,]*+")


class Font(NamedTuple):
    """The font sizes of an element and of the root, which some units count in."""

    em: float = 16
    rem: float = 16


DEFAULT_FONT = Font()


def measure(text: str) -> tuple[float, str]:
    """A number and its unit."""
    found = _MEASURE.fullmatch(text.strip().lower())
    if not found or not abs(float(found[1])) <= HUGE:
        raise InputError(f"expected a number of a usable size, got {quote(text)}")
    return float(found[1]), found[2]


def length(text: str, whole: float, font: Font = DEFAULT_FONT) -> float:
    """In user units. `whole` is what 100% stands for."""
    value, unit = measure(text)
    if unit in _PX_PER:
        return value * _PX_PER[unit]
    # Without a font to measure, CSS takes `ex` and `ch` as half an em.
    relative = {"%": whole / 100, "em": font.em, "rem": font.rem, "ex": font.em / 2, "ch": font.em / 2}
    if unit not in relative:
        raise InputError(f"unknown unit in {quote(text)}")
    return value * relative[unit]


def font_size(text: str, inherited: Font) -> float:
    size = length(_FONT_SIZES.get(text, text), inherited.em, inherited)
    if not 0 <= size <= HUGE:
        raise InputError(f"expected a font size, got {quote(text)}")
    return size


def attribute(node: Node, name: str, whole: float, font: Font = DEFAULT_FONT, default: float = 0) -> float:
    text = node.get(name).strip()
    return length(text, whole, font) if text not in ("", "auto") else default


def affine(a: float, b: float, c: float, d: float, e: float, f: float) -> Matrix:
    return np.array([[a, c, e], [b, d, f], [0, 0, 1]], dtype=np.float64)


def shift(x: float, y: float) -> Matrix:
    return affine(1, 0, 0, 1, x, y)


def scale(x: float, y: float) -> Matrix:
    return affine(x, 0, 0, y, 0, 0)


def moved(points: Points, matrix: Matrix) -> Points:
    return points @ matrix[:2, :2].T + matrix[:2, 2]


def stretch(matrix: Matrix) -> float:
    """The most that it lengthens any line."""
    (a, c, _), (b, d, _), _ = matrix.tolist()
    return (math.hypot(a + d, b - c) + math.hypot(a - d, b + c)) / 2


def chained(outer: Matrix, inner: Matrix) -> Matrix:
    matrix = outer @ inner
    if not np.abs(matrix).max() <= HUGE:
        raise InputError("its transform makes it too large to measure")
    return matrix


def transform(text: str, viewport: Point = (0, 0), font: Font = DEFAULT_FONT) -> Matrix:
    matrix, at, folded = IDENTITY, 0, text.lower()
    while at < len(folded) and folded != "none":
        found = _STEP.match(folded, at)
        step = _step(found[1], found[2], viewport, font) if found else None
        if found is None or step is None:
            raise InputError(f"can't read the transform {quote(text[at:])}")
        matrix, at = chained(matrix, step), found.end()
    return matrix


def _step(name: str, arguments: str, viewport: Point, font: Font) -> Matrix | None:
    if _MEASURE.sub("", arguments).strip(", \t\r\n"):
        return None
    values = []
    for n, found in enumerate(_MEASURE.finditer(arguments)):
        whole = viewport[n == 1 or name == "translatey"] if name.startswith("translate") else 1
        value, unit = measure(found[0])
        values.append(value * _DEGREES_PER[unit] if unit in _DEGREES_PER else length(found[0], whole, font))
    match _in_two_dimensions(name, values):
        case "matrix", [a, b, c, d, e, f]:
            return affine(a, b, c, d, e, f)
        case "translate", [x, *rest] if len(rest) < 2:
            return shift(x, sum(rest))
        case "scale", [x, *rest] if len(rest) < 2:
            return scale(x, rest[0] if rest else x)
        case "rotate", [angle, *centre] if len(centre) in (0, 2):
            cos, sin, (x, y) = math.cos(math.radians(angle)), math.sin(math.radians(angle)), centre or (0, 0)
            return shift(x, y) @ affine(cos, sin, -sin, cos, 0, 0) @ shift(-x, -y)
        case "skew", [x, *rest] if len(rest) < 2:
            return affine(1, math.tan(math.radians(sum(rest))), math.tan(math.radians(x)), 1, 0, 0)
    return None


def _in_two_dimensions(name: str, values: list[float]) -> tuple[str, list[float]]:
    """CSS's functions for one axis or for three, as the ones for two that draw the same."""
    match name, values:
        case "translatex" | "translatey" | "translatez" | "skewx" | "skewy" | "scalex" | "scaley" | "scalez", [value]:
            return name[:-1], [value if axis == name[-1] else int(name.startswith("scale")) for axis in "xy"]
        case "translate3d" | "scale3d", [x, y, _]:
            return name[:-2], [x, y]
        case "rotatez", [_]:
            return "rotate", values
        case "rotatex" | "rotatey", [angle]:
            return "scale", [1 if axis == name[-1] else math.cos(math.radians(angle)) for axis in "xy"]
        case "rotate3d", [0, 0, z, angle] if z:
            return "rotate", [angle if z > 0 else -angle]
        case "matrix3d", [a, b, _, 0, c, d, _, 0, _, _, _, _, e, f, _, 1]:
            return "matrix", [a, b, c, d, e, f]
    return name, values


def view_box(node: Node) -> tuple[Point, Point] | None:
    """Its top left corner and its size."""
    text = node.get("viewbox")
    if not text.strip():
        return None
    values = [measure(word)[0] for word in text.replace(",", " ").split(maxsplit=4)]
    if len(values) != 4 or min(values[2:]) < 1 / HUGE:
        raise InputError(f"a viewBox is four numbers, the last two above 0; got {quote(text)}")
    return (values[0], values[1]), (values[2], values[3])


def fitted(node: Node, size: Point, content: Point | None = None) -> Matrix:
    """From the node's viewBox, or from an image's pixels, into a window of this size."""
    box = view_box(node) if content is None else ((0, 0), content)
    if box is None:
        return IDENTITY
    (left, top), (width, height) = box
    across, down = size[0] / width, size[1] / height
    rule = node.get("preserveaspectratio").lower()
    if "none" not in rule:
        across = down = max(across, down) if "slice" in rule else min(across, down)
    x, y = (0 if f"{axis}min" in rule else 1 if f"{axis}max" in rule else 0.5 for axis in "xy")
    return affine(
        across, 0, 0, down, (size[0] - width * across) * x - left * across, (size[1] - height * down) * y - top * down
    )


def fraction(text: str) -> float:
    return min(1, max(0, length(text, 1)))


def diagonal(viewport: Point) -> float:
    """What 100% means for a length that runs neither across nor down."""
    return math.hypot(*viewport) / math.sqrt(2)


def on_page(points: Points, reach: float = 0) -> Points:
    if not np.abs(points).max(initial=0) + reach <= COORDINATE:
        raise LimitError(f"a coordinate is over the limit of ±{COORDINATE:,} mm")
    return points
