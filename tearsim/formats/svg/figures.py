"""The lines of paths and of SVG's basic shapes."""

import math

from tearsim.formats.svg.budget import Budget
from tearsim.formats.svg.curves import Subpath
from tearsim.formats.svg.measures import attribute
from tearsim.formats.svg.path_data import read_path, read_points
from tearsim.formats.svg.tree import Node
from tearsim.paper.units import Point

FIGURES = frozenset({"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"})


def read_figure(node: Node, viewport: Point, budget: Budget) -> list[Subpath]:
    def point(x: str, y: str) -> complex:
        return complex(attribute(node, x, viewport[0]), attribute(node, y, viewport[1]))

    if node.tag == "path":
        return read_path(node.get("d"), budget)
    if node.tag in ("polyline", "polygon"):
        points = read_points(node.get("points"), budget)
        return [Subpath(points, closed=node.tag == "polygon")] if len(points) > 1 else []
    if node.tag == "line":
        return [Subpath([point("x1", "y1"), point("x2", "y2")])]
    rx, ry = attribute(node, "rx", viewport[0], -1), attribute(node, "ry", viewport[1], -1)
    rx, ry = max(0, ry if rx < 0 else rx), max(0, rx if ry < 0 else ry)
    if node.tag == "rect":
        return _rounded_box(point("x", "y"), point("width", "height"), rx, ry)
    if node.tag == "circle":
        rx = ry = attribute(node, "r", diagonal(viewport))
    return _rounded_box(point("cx", "cy") - complex(rx, ry), 2 * complex(rx, ry), rx, ry)


def diagonal(viewport: Point) -> float:
    """What 100% means for a length that runs neither across nor down."""
    return math.hypot(*viewport) / math.sqrt(2)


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
