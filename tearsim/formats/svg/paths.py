"""The lines of paths and basic shapes, and the points that stand for their curves."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from tearsim.errors import InputError, quote
from tearsim.formats.svg.measures import HUGE, NUMBER, Font, attribute, diagonal
from tearsim.formats.svg.tree import Cost, Node, WorkLimit
from tearsim.paper.units import Point, Points

Complex = NDArray[np.complex128]
_ARC_STEP = math.pi / 4  # a cubic this short is within 5 millionths of the radius

_COUNTS = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 7, "Z": 0}
_GAP = r"[\s,]*+"
_NUMBER = re.compile(NUMBER)
_TOKEN = re.compile(f"{NUMBER}|[A-Za-z]")
_NUMBERS = re.compile(f"{_GAP}(?:{NUMBER}{_GAP})*+")
# An arc's two flags need nothing between them and the next number: `a1 1 0 011 1`.
_ARC = re.compile(f"({NUMBER}){_GAP}" * 3 + f"([01]){_GAP}" * 2 + f"({NUMBER}){_GAP}" * 2)
_ARCS = re.compile(f"{_GAP}(?:{_ARC.pattern.replace('(', '(?:').replace('(?:?:', '(?:')})*+")
_COMMAND = re.compile(r"([MLHVCSQTAZ])([^MLHVCSQTAZ]*+)", re.I | re.ASCII)
FIGURES = frozenset({"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"})


@dataclass
class Subpath:
    """Points are complex numbers, x + yj. A step that has no handles is straight."""

    nodes: list[complex]
    handles: dict[int, tuple[complex, complex]] = field(default_factory=dict)
    closed: bool = False

    def curve_to(self, first: complex, second: complex, end: complex) -> None:
        self.handles[len(self.nodes) - 1] = first, second
        self.nodes.append(end)

    def arc_to(self, rx: float, ry: float, degrees: float, large: bool, sweep: bool, end: complex) -> None:
        start, rx, ry = self.nodes[-1], abs(rx), abs(ry)
        if min(rx, ry, abs(end - start)) < 1 / HUGE:
            self.nodes.append(end)
            return
        # Work where the ellipse is the unit circle, and the chord's middle is 0.
        axis = _on_circle(math.radians(degrees))
        half = (end - start) / 2 / axis
        half = complex(half.real / rx, half.imag / ry)
        if (reach := abs(half)) > 1:
            rx, ry, half = rx * reach, ry * reach, half / reach
        centre = half / abs(half) * math.sqrt(max(0, 1 - abs(half) ** 2)) * (1j if large != sweep else -1j)
        angle = 2 * math.asin(min(1, abs(half)))
        angle = (math.tau - angle if large else angle) * (1 if sweep else -1)
        steps = math.ceil(abs(angle) / _ARC_STEP)
        turn, lever = _on_circle(angle / steps), 4j / 3 * math.tan(angle / steps / 4)
        spoke = -half - centre
        for _ in range(steps):
            points = (centre + spoke * factor for factor in (1 + lever, turn * (1 - lever), turn))
            self.curve_to(*(complex(p.real * rx, p.imag * ry) * axis + (start + end) / 2 for p in points))
            spoke *= turn
        self.nodes[-1] = end

    def controls(self) -> Points:
        points = [*self.nodes, *(handle for pair in self.handles.values() for handle in pair)]
        return np.array(points, dtype=np.complex128).view(np.float64).reshape(-1, 2)

    def flattened(self, tolerance: float, budget: WorkLimit, *, true_ends: bool = False) -> Points:
        """Points within `tolerance` of the line. A closed line ends where it starts.

        With `true_ends`, each curve's first and last steps point as it does, which a stroke's sharp corners need.
        """
        budget.spend(Cost.SUBPATHS)
        budget.spend(Cost.POINTS, len(self.nodes))
        ends_apart = self.closed and self.nodes[-1] != self.nodes[0]
        points = np.array([*self.nodes, self.nodes[0]] if ends_apart else self.nodes, dtype=np.complex128)
        if self.handles:
            points = self._with_curves(points, tolerance, budget, true_ends)
        return points.view(np.float64).reshape(-1, 2)

    def _with_curves(self, nodes: Complex, tolerance: float, budget: WorkLimit, true_ends: bool) -> Complex:
        curved = np.array(list(self.handles))
        a, (b, c), d = nodes[curved], np.array(list(self.handles.values())).T, nodes[curved + 1]
        bend = np.maximum(abs(a - 2 * b + c), abs(b - 2 * c + d))
        steps = (
            np.ceil(np.sqrt(0.75 * bend / tolerance) * (1.5 if true_ends else 1))
            .clip(1, Cost.POINTS.limit + 2)
            .astype(np.intp)
        )
        budget.spend(Cost.POINTS, int((steps - 1).sum()))
        which = np.repeat(np.arange(len(curved)), steps - 1)
        t = (np.arange(len(which)) - (np.cumsum(steps - 1) - steps)[which]) / steps[which]
        t = t * t * (3 - 2 * t) if true_ends else t
        between = (1 - t) ** 3 * a[which] + 3 * t * (1 - t) * ((1 - t) * b[which] + t * c[which]) + t**3 * d[which]
        return np.insert(nodes, curved[which] + 1, between)


def _on_circle(angle: float) -> complex:
    return complex(math.cos(angle), math.sin(angle))


def usable(values: list[float]) -> list[float]:
    if values and not max(map(abs, values)) <= HUGE:
        raise InputError("a number in it is too large to measure")
    return values


def read_path(data: str, budget: WorkLimit) -> list[Subpath]:
    _spend_on_numbers(data, budget)
    data = data.strip()
    if data in ("", "none"):
        return []
    if data[0] not in "Mm":
        raise InputError(f"path data must start with M, got {quote(data)}")
    budget.spend(Cost.SUBPATHS, sum(map(data.count, "MmZz")) // 2)
    pen = _PathBuilder()
    for letter, values in _steps(data, budget):
        pen.step(letter, values)
    return [subpath for subpath in pen.subpaths if len(subpath.nodes) > 1 or subpath.closed]


def read_points(text: str, budget: WorkLimit) -> list[complex]:
    _spend_on_numbers(text, budget)
    values = _numbers(text)
    if values is None or len(values) % 2:
        raise InputError(f"its points must be pairs of numbers, got {quote(text)}")
    return list(map(complex, values[::2], values[1::2]))


def _spend_on_numbers(text: str, budget: WorkLimit) -> None:
    budget.spend(Cost.NUMBERS, _TOKEN.subn("", text, count=Cost.NUMBERS.limit + 1)[1])


def _numbers(text: str) -> list[float] | None:
    return usable(list(map(float, _NUMBER.findall(text)))) if _NUMBERS.fullmatch(text) else None


def _steps(data: str, budget: WorkLimit) -> Iterator[tuple[str, list[float]]]:
    for command in _COMMAND.finditer(data):
        letter, text = command.groups()
        count = _COUNTS[letter.upper()]
        if letter in "Aa" and _ARCS.fullmatch(text):
            values = usable([float(value) for arc in _ARC.findall(text) for value in arc])
            budget.spend(Cost.NUMBERS, 5 * len(values))  # an arc becomes up to eight curves
        elif letter in "Aa" or (given := _numbers(text)) is None:
            raise _broken(command)
        else:
            values = given
        if bool(values) != bool(count) or len(values) % (count or 1):
            raise _broken(command)
        yield letter, values[:count]
        letter = {"M": "L", "m": "l"}.get(letter, letter)
        for start in range(count, len(values), count or 1):
            yield letter, values[start : start + count]


def _broken(command: re.Match[str]) -> InputError:
    return InputError(f"its path data is broken at character {command.start() + 1}: {quote(command[0].strip())}")


class _PathBuilder:
    def __init__(self) -> None:
        self.subpaths: list[Subpath] = []
        self._at = 0j
        #: The last step's handle, under the command that would mirror it.
        self._handle: dict[str, complex] = {}

    def step(self, letter: str, values: list[float]) -> None:
        command, at = letter.upper(), self._at
        origin = 0j if letter == command else at
        if command == "M":
            self.subpaths.append(Subpath([origin + complex(*values)]))
        elif self.subpaths[-1].closed and command != "Z":
            self.subpaths.append(Subpath([at]))
        line, handle, self._handle = self.subpaths[-1], self._handle, {}
        if command == "L":
            line.nodes.append(origin + complex(*values))
        elif command == "H":
            line.nodes.append(complex(origin.real + values[0], at.imag))
        elif command == "V":
            line.nodes.append(complex(at.real, origin.imag + values[0]))
        elif command == "A":
            rx, ry, degrees, large, sweep, x, y = values
            line.arc_to(rx, ry, degrees, bool(large), bool(sweep), origin + complex(x, y))
        elif command == "Z":
            line.closed = True
        elif command != "M":
            mirrored = [2 * at - handle.get(command, at)] if command in "ST" else []
            self._curve(line, mirrored + [origin + point for point in map(complex, values[::2], values[1::2])])
        self._at = line.nodes[0 if line.closed else -1]

    def _curve(self, line: Subpath, points: list[complex]) -> None:
        if len(points) == 3:
            line.curve_to(*points)
            self._handle = {"S": points[1]}
        else:
            handle, end = points
            line.curve_to((self._at + 2 * handle) / 3, (end + 2 * handle) / 3, end)
            self._handle = {"T": handle}


def read_figure(node: Node, viewport: Point, font: Font, budget: WorkLimit) -> list[Subpath]:
    def point(x: str, y: str) -> complex:
        return complex(attribute(node, x, viewport[0], font), attribute(node, y, viewport[1], font))

    if node.tag == "path":
        return read_path(node.get("d"), budget)
    if node.tag in ("polyline", "polygon"):
        points = read_points(node.get("points"), budget)
        return [Subpath(points, closed=node.tag == "polygon")] if len(points) > 1 else []
    if node.tag == "line":
        return [Subpath([point("x1", "y1"), point("x2", "y2")])]
    rx, ry = attribute(node, "rx", viewport[0], font, -1), attribute(node, "ry", viewport[1], font, -1)
    rx, ry = max(0, ry if rx < 0 else rx), max(0, rx if ry < 0 else ry)
    if node.tag in ("rect", "image"):
        return _rounded_box(point("x", "y"), point("width", "height"), rx, ry)
    if node.tag == "circle":
        rx = ry = attribute(node, "r", diagonal(viewport), font)
    return _rounded_box(point("cx", "cy") - complex(rx, ry), 2 * complex(rx, ry), rx, ry)


def _rounded_box(corner: complex, size: complex, rx: float, ry: float) -> list[Subpath]:
    if min(size.real, size.imag) <= 0:
        return []
    corners = [corner, corner + size.real, corner + size, corner + size.imag * 1j]
    if not (rx and ry):
        return [Subpath(corners, closed=True)]
    rx, ry = min(rx, size.real / 2), min(ry, size.imag / 2)
    cuts = [(ry * 1j, rx), (-rx, ry * 1j), (-ry * 1j, -rx), (rx, -ry * 1j)]
    line = Subpath([], closed=True)
    for point, (before, after) in zip(corners, cuts, strict=True):
        line.nodes.append(point + before)
        line.arc_to(rx, ry, 0, False, True, point + after)
    return [line]
