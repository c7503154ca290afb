"""A drawn sheet's size or outline, and its corners."""

import math
from typing import Any

import numpy as np
import shapely

from tearsim.errors import InputError, within_limit
from tearsim.formats.fields import point_list
from tearsim.formats.kinds_json import VERTICES
from tearsim.formats.svg.coats import DECIMALS
from tearsim.formats.svg.document import listed
from tearsim.formats.svg.inking import TOLERANCE
from tearsim.formats.svg.likeness import SAME
from tearsim.formats.svg.measures import moved
from tearsim.formats.svg.page import on_page
from tearsim.formats.svg.scene import Item, Scene, naming
from tearsim.paper.units import Point, Points
from tearsim.quest.sheet import Sheet, rectangle

_CORNER_SNAP = 1.5  # mm: a corner's mark is placed by eye


def read_paper(scene: Scene, guides: dict[str, list[Item]], size: Point, was: Sheet | None) -> dict[str, Any]:
    """The `size` or `outline` of a sheet file, and its `corners`."""
    marks, corners = guides["outline"], guides["corner"]
    paper: dict[str, Any]
    if marks:
        outline = _kept(_outline(scene, marks), was.outline if was else ())
        paper = {"outline": point_list(outline.tolist())}
    else:
        (size,) = _kept(np.array([size]), [was.size] if was else ()).tolist()
        outline, paper = np.array(rectangle(*size)), {"size": point_list([size])[0]}
    if corners or (was and was.listed_corners is not None):
        within_limit(len(corners), VERTICES["the outline"], "corners")
        known = np.array((was and was.listed_corners) or [(math.inf, math.inf)])
        rim = shapely.LinearRing(outline)
        paper["corners"] = point_list(_corner(_middle(scene, mark), known, rim) for mark in corners)
    return paper


def _outline(scene: Scene, marks: list[Item]) -> Points:
    lines = [moved(line, mark.matrix) for mark in marks for line in scene.lines(mark, TOLERANCE)]
    if len(lines) != 1 or len(lines[0]) < 4:
        raise InputError(f"the outline must be one closed line, with no holes: {listed([mark.node for mark in marks])}")
    (line,) = lines
    with naming(marks[0].node):
        within_limit(len(line) - 1, VERTICES["the outline"], "vertices of the outline")
        return on_page(line[:-1] if math.dist(line[0], line[-1]) <= SAME else line)


def _kept(drawn: Points, was: Any) -> Points:
    same = len(was) == len(drawn) and np.abs(drawn - np.array(was)).max() <= SAME
    return np.array(was) if same else drawn.round(DECIMALS)


def _middle(scene: Scene, mark: Item) -> Points:
    with naming(mark.node):
        lines = [on_page(moved(line, mark.matrix)) for line in scene.rough_lines(mark)]
        if not lines:
            raise InputError("mark a corner with a small circle")
    return np.array((np.vstack(lines).min(axis=0) + np.vstack(lines).max(axis=0)) / 2)


def _corner(middle: Points, known: Points, rim: shapely.LinearRing) -> list[float]:
    nearest = shapely.get_coordinates(shapely.shortest_line(rim, shapely.Point(middle)))[:1].round(DECIMALS)
    for points, reach in ((known, SAME), (shapely.get_coordinates(rim), _CORNER_SNAP), (nearest, _CORNER_SNAP)):
        distances = np.hypot(*(points - middle).T)
        if distances.min() <= reach:
            return list(points[distances.argmin()].tolist())
    return list(middle.round(DECIMALS).tolist())
