"""A drawn icon in the form of a sheet file's: placed art where it still is its kind's art, or else a polygon."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from tearsim.errors import InputError
from tearsim.formats.fields import point_list, without_defaults
from tearsim.formats.kinds_json import art_to_list, built_in_kinds, kind_to_dict
from tearsim.formats.svg.art_in import scaled_coats
from tearsim.formats.svg.coats import DECIMALS, art_of, on_grid, ring_lists
from tearsim.formats.svg.inking import Inker, Traced
from tearsim.formats.svg.likeness import SAME, Figure, figures_of, likeness, own_figures, placing
from tearsim.formats.svg.measures import IDENTITY, Matrix, moved, scale, shift
from tearsim.formats.svg.scene import Item
from tearsim.formats.svg.stored import stored
from tearsim.formats.svg.tree import Node
from tearsim.paper.units import Ring
from tearsim.quest.icons import Icon, Kind, Shape, solid

#: An icon's place or polygon, or else the lines that are still to be painted.
Sketch = Mapping[str, Any] | list[Traced]


class IconReader:
    def __init__(self, inker: Inker, root: Item, own_kinds: tuple[Kind, ...]) -> None:
        self._inker, self._scene = inker, inker.scene
        self._kinds = {**built_in_kinds(), **{kind.name: kind for kind in own_kinds}}
        #: The kinds whose symbols were redrawn, in the form of a sheet file's.
        self.redrawn: dict[str, dict[str, Any]] = {}
        self._figures: dict[str, list[Figure]] = {}
        #: For each kind's symbol: the kind's name, and the matrix from its art to the symbol's coordinates.
        self._symbols: dict[Node, tuple[str, Matrix]] = {}
        self._plain = replace(root, matrix=IDENTITY, clips=())
        for node in self._scene.document.nodes:
            name = stored(node, self._scene.document).get("kind") if node.tag == "symbol" else None
            if isinstance(name, str) and name in self._kinds:
                self._read_symbol(node, name)

    def _read_symbol(self, node: Node, name: str) -> None:
        marks = list(self._scene.marks(self._scene.enter(self._plain, node)))
        matrix = likeness(self._figures_of(name), marks, self._inker)
        if (matrix is None or not placing(matrix, None)) and name not in self.redrawn:
            coats, to_art = scaled_coats(self._inker, marks)
            if not coats:
                return
            self.redrawn[name] = kind_to_dict(self._kinds[name]) | {"art": art_of(coats)}
            low, high = np.reshape(shapely.total_bounds([coat.area for coat in coats]), (2, 2))
            span = (high - low).max()
            matrix = np.linalg.inv(to_art) @ shift(*(low + high) / 2) @ scale(span, span)
            self._scene.document.note("a redrawn symbol became the art of its kind", node)
        elif name in self.redrawn:
            return
        if matrix is not None:
            self._symbols[node] = name, matrix

    def _figures_of(self, name: str) -> list[Figure]:
        if name not in self._figures:
            self._figures[name] = figures_of(self._kinds[name].painted) if name in self._kinds else []
        return self._figures[name]

    def sketch(self, item: Item, kind: str, was: Icon | None) -> Sketch:
        """Quick, so that a file can be held to its limits before any of its icons is finished."""
        if (matrix := self._as_copy(item, kind)) is not None and (placed := placing(matrix, was)):
            return placed
        marks = list(self._scene.marks(item))
        if was and was.rings:
            was = replace(was, kind=self._kinds.get(was.kind.name, was.kind))
            if (matrix := likeness(own_figures(was), marks, self._inker)) is not None:
                return _moved_polygon(was, matrix)
        matrix = None if kind in self.redrawn else likeness(self._figures_of(kind), marks, self._inker)
        if matrix is not None and (placed := placing(matrix, was)):
            return placed
        return self._inker.trace(marks)

    def finish(self, sketch: Sketch) -> Mapping[str, Any]:
        if isinstance(sketch, Mapping):
            return sketch
        coats = self._inker.coats(sketch)
        if not coats:
            raise InputError("it paints nothing that can be scored; an icon needs a fill or a stroke")
        parts = shapely.get_parts(on_grid(solid(coat.area for coat in coats)))
        return {"polygon": [ring_lists(part)[0] for part in parts], "art": art_of(coats)}

    def _as_copy(self, item: Item, kind: str) -> Matrix | None:
        """The matrix from the kind's art to the page, if it is a plain copy of the kind's symbol."""
        symbol = self._scene.document.linked(item.node.get("href")) if item.node.tag == "use" else None
        name, matrix = self._symbols.get(symbol, ("", IDENTITY)) if symbol else ("", IDENTITY)
        if name != kind or item.clips or item.opacity < 1 or self._inker.palette.paint(item, "stroke"):
            return None
        return item.matrix @ matrix


def _moved_polygon(was: Icon, matrix: Matrix) -> dict[str, Any]:
    points = np.vstack(was.rings)
    still = np.abs(moved(points, matrix) - points).max() <= SAME

    def ring(given: Ring) -> Ring:
        return given if still else tuple(map(tuple, moved(np.array(given), matrix).round(DECIMALS + 3).tolist()))

    art = (Shape(ring(shape.polygon), shape.fill, tuple(map(ring, shape.holes)), shape.notes) for shape in was.art)
    return {"polygon": [point_list(ring(given)) for given in was.rings]} | without_defaults(art=art_to_list(art))
