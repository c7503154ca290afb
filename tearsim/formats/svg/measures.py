"""Numbers, lengths, transforms and viewports."""

import math
import re

import numpy as np

from tearsim.errors import InputError, quote
from tearsim.formats.svg.tree import Node
from tearsim.paper.units import Point, Points

Matrix = Points  # 3 × 3

NUMBER = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
MM_PER = {"mm": 1.0, "cm": 10.0, "q": 0.25, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6}
IDENTITY: Matrix = np.eye(3)
#: Far beyond any drawing, and small enough that no product of a few such numbers overflows.
HUGE = 1e15

_PX_PER = {"": 1, "px": 1, "em": 16, "rem": 16, "ex": 8} | {unit: mm * 96 / 25.4 for unit, mm in MM_PER.items()}
_DEGREES_PER = {"deg": 1, "rad": 180 / math.pi, "turn": 360, "grad": 0.9}
_MEASURE = re.compile(rf"({NUMBER})\s*+([a-z%]*+)")
_STEP = re.compile(r"[\s,]*+([a-z]++)\s*+\(([^()]{0,500}+)\)[\s,]*+")


def measure(text: str) -> tuple[float, str]:
    """A number and its unit."""
    found = _MEASURE.fullmatch(text.strip().lower())
    if not found or not abs(float(found[1])) <= HUGE:
        raise InputError(f"expected a number of a usable size, got {quote(text)}")
    return float(found[1]), found[2]


def length(text: str, whole: float) -> float:
    """In user units. `whole` is what 100% stands for."""
    value, unit = measure(text)
    if unit != "%" and unit not in _PX_PER:
        raise InputError(f"unknown unit in {quote(text)}")
    return value * (whole / 100 if unit == "%" else _PX_PER[unit])


def attribute(node: Node, name: str, whole: float, default: float = 0) -> float:
    text = node.get(name).strip()
    return length(text, whole) if text not in ("", "auto") else default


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


def transform(text: str) -> Matrix:
    matrix, at, folded = IDENTITY, 0, text.lower()
    while at < len(folded) and folded != "none":
        found = _STEP.match(folded, at)
        step = _step(found[1], found[2]) if found else None
        if found is None or step is None:
            raise InputError(f"can't read the transform {quote(text[at:])}")
        matrix, at = chained(matrix, step), found.end()
    return matrix


def _step(name: str, arguments: str) -> Matrix | None:
    units = _PX_PER | _DEGREES_PER
    given = [measure(found[0]) for found in _MEASURE.finditer(arguments)]
    if _MEASURE.sub("", arguments).strip(", \t\r\n") or any(unit not in units for _, unit in given):
        return None
    match name, [value * units[unit] for value, unit in given]:
        case "matrix", [a, b, c, d, e, f]:
            return affine(a, b, c, d, e, f)
        case "translate", [x, *rest] if len(rest) < 2:
            return shift(x, sum(rest))
        case "scale", [x, *rest] if len(rest) < 2:
            return scale(x, rest[0] if rest else x)
        case "rotate", [angle, *centre] if len(centre) in (0, 2):
            cos, sin, (x, y) = math.cos(math.radians(angle)), math.sin(math.radians(angle)), centre or (0, 0)
            return shift(x, y) @ affine(cos, sin, -sin, cos, 0, 0) @ shift(-x, -y)
        case "skewx", [angle]:
            return affine(1, 0, math.tan(math.radians(angle)), 1, 0, 0)
        case "skewy", [angle]:
            return affine(1, math.tan(math.radians(angle)), 0, 1, 0, 0)
    return None


def view_box(node: Node) -> tuple[Point, Point] | None:
    """Its top left corner and its size."""
    text = node.get("viewbox")
    if not text.strip():
        return None
    values = [measure(word)[0] for word in text.replace(",", " ").split(maxsplit=4)]
    if len(values) != 4 or min(values[2:]) < 1 / HUGE:
        raise InputError(f"a viewBox is four numbers, the last two above 0; got {quote(text)}")
    return (values[0], values[1]), (values[2], values[3])


def fitted(node: Node, size: Point) -> Matrix:
    """From the node's viewBox into a window of this size."""
    box = view_box(node)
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
