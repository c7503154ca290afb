"""Coats of paint, and how they become a sheet file's art."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from tearsim.formats.fields import without_defaults
from tearsim.formats.svg.areas import check_shapes
from tearsim.formats.svg.budget import Cost
from tearsim.formats.svg.colours import WHITE, Colour
from tearsim.formats.svg.document import Document
from tearsim.formats.svg.tree import Node
from tearsim.paper.units import Points
from tearsim.quest.icons import Area, areas_only

DECIMALS = 3
GRID = 10.0**-DECIMALS


@dataclass(frozen=True)
class Coat:
    area: Area
    colour: Colour
    node: Node


def opaque(coats: list[Coat], document: Document) -> Iterator[Coat]:
    """Art hides what is under it, so a see-through coat is painted once for each coat that it lies on."""
    tree = shapely.STRtree([coat.area for coat in coats])
    #: For later coats, each has one colour: the one at its middle.
    colours = [coat.colour for coat in coats]
    added = 0
    for n, coat in enumerate(coats):
        if coat.colour.cover == 1:
            yield coat
            continue
        document.note("see-through paint was mixed with the colours under it", coat.node)
        near = np.sort(tree.query(coat.area))
        patches: list[tuple[Area, Colour]] = []
        for below in near[near < n][::-1]:
            document.budget.spend(Cost.SHAPES)
            document.budget.spend(Cost.POINTS, int(shapely.get_num_coordinates([coat.area, coats[below].area]).sum()))
            if coats[below].area.covers(coat.area):
                patches.append((coat.area, colours[below]))
                break
            patches.append((on_grid(areas_only(coats[below].area & coat.area)), colours[below]))
        else:
            patches.append((coat.area, WHITE))
        mixed = [Coat(area, coat.colour.over(colour), coat.node) for area, colour in patches if not area.is_empty]
        check_shapes(added := added + len(mixed))
        middle = coat.area.point_on_surface()
        colours[n] = next((patch for patch in mixed if patch.area.contains(middle)), mixed[-1]).colour
        yield from reversed(mixed)


def repaired(areas: Any) -> Any:
    if shapely.is_valid(areas).all():  # far quicker than a repair that changes nothing
        return areas
    return shapely.make_valid(areas, method="structure", keep_collapsed=False)


def on_grid(area: Area) -> Area:
    """Still valid once its points are rounded for a file."""
    return areas_only(shapely.set_precision(shapely.set_precision(repaired(area), GRID), 0))


def rings_of(area: Area) -> list[Points]:
    """Outer rings and holes, each ending where it starts."""
    return [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(area))]


def ring_lists(area: Area) -> list[list[list[float]]]:
    return [ring[:-1].round(DECIMALS).tolist() for ring in rings_of(area)]


def art_of(coats: list[Coat]) -> list[dict[str, Any]]:
    """In the form of a sheet file's `art`."""
    parts = ((ring_lists(part), coat.colour.hex) for coat in coats for part in shapely.get_parts(coat.area))
    return [{"polygon": rings[0], "fill": fill} | without_defaults(holes=rings[1:]) for rings, fill in parts]
