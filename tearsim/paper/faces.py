"""The faces that noded edges enclose.

`shapely.polygonize` finds the same faces, but spends most of its time checking each ring, and doesn't tell which faces
an edge lies between. Half-edge 2e runs along edge e and 2e + 1 runs back. Each has its face on the same side.
"""

from dataclasses import dataclass

import numpy as np
import shapely

from tearsim.paper.noding import Edges
from tearsim.paper.units import Geometries, Indices, as_xy


@dataclass(frozen=True, eq=False)
class Faces:
    shapes: Geometries
    #: For each edge, the faces on its two sides. They are the same along a slit, and -1 is the outside.
    sides: Indices


def find_faces(edges: Edges) -> Faces:
    tails = np.column_stack([edges.first, edges.last]).ravel()
    rings, walk_of_ring, walk_of_half = _rings(*_links(edges, tails))
    sizes = np.array(list(map(len, rings)), dtype=np.intp)
    halves, ring_starts = np.array([half for ring in rings for half in ring], dtype=np.intp), sizes.cumsum() - sizes
    if not len(halves):
        return Faces(np.empty(0, dtype=object), np.full((len(edges.first), 2), -1))

    # Twice each ring's area, in whole numbers so that its sign is exact. A sum that overflows on the way comes back.
    x, y = edges.grid
    swept = np.append(0, (x[1:] * y[:-1] - x[:-1] * y[1:]).cumsum())
    areas = np.add.reduceat(swept[tails[halves ^ 1]] - swept[tails[halves]], ring_starts)

    counts = (edges.last - edges.first)[halves >> 1]
    counts[ring_starts + sizes - 1] += 1  # the point that closes the ring
    begins, ways = counts.cumsum() - counts, 1 - 2 * (halves & 1)
    vertices = (tails[halves] - ways * begins).repeat(counts) + ways.repeat(counts) * np.arange(counts.sum())
    offsets = np.append(begins[ring_starts], len(vertices)), np.arange(len(rings) + 1)
    filled = shapely.from_ragged_array(shapely.GeometryType.POLYGON, as_xy(edges.points[vertices]), offsets)

    # A walk has at most one shell. One without goes round the outside of some edges, which lie in another face.
    shells, owner = np.flatnonzero(areas > 0), np.array(walk_of_ring)
    face_of_walk = np.full(len(tails), -1)
    face_of_walk[owner[shells]] = np.arange(len(shells))
    polygons = filled[shells]
    walks = np.array(walk_of_half)
    outer = np.flatnonzero((walks == np.arange(len(walks))) & (face_of_walk < 0))
    if len(outer) > 1:
        spots = np.asarray(shapely.points(as_xy(edges.points[tails[outer]])))
        shell, inside = shapely.STRtree(spots).query(polygons, predicate="contains")
        largest_first = np.argsort(-areas[shells[shell]])
        face_of_walk[outer[inside[largest_first]]] = shell[largest_first]
    holes = np.flatnonzero((areas < 0) & (face_of_walk[owner] >= 0))
    if len(holes):
        parts = np.append(shells[np.unique(face_of_walk[owner[holes]])], holes[np.argsort(halves[ring_starts[holes]])])
        parts = parts[np.argsort(face_of_walk[owner[parts]], kind="stable")]
        holed, which = np.unique(face_of_walk[owner[parts]], return_inverse=True)
        polygons[holed] = shapely.polygons(shapely.get_exterior_ring(filled[parts]), indices=which)
    return Faces(polygons, face_of_walk[walks].reshape(-1, 2))


def _links(edges: Edges, tails: Indices) -> tuple[list[int], list[int]]:
    """For each half-edge, the next one round its face, and the number of the node that it leaves."""
    seconds = np.column_stack([edges.first + 1, edges.last - 1]).ravel()
    (x, y), keys = edges.grid, edges.keys[tails]
    order = np.lexsort((np.arctan2(y[seconds] - y[tails], x[seconds] - x[tails]), keys))
    is_last = np.append(keys[order[1:]] != keys[order[:-1]], True)
    lasts, onward = np.flatnonzero(is_last), np.arange(1, len(order) + 1)
    onward[lasts] = np.append(0, lasts[:-1] + 1)
    following, nodes = np.empty_like(order), np.empty_like(order)
    following[order ^ 1], nodes[order] = order[onward], is_last.cumsum() - is_last
    return following.tolist(), nodes.tolist()


def _rings(following: list[int], nodes: list[int]) -> tuple[list[list[int]], list[int], list[int]]:
    """Walk round each face, and cut a ring off wherever the walk comes back to a node. There and back is a slit.

    Gives the rings as half-edges, each ring's walk and each half-edge's. A walk is named by its first half-edge.
    """
    rings, walk_of_ring, walk_of_half = [], [], [-1] * len(following)
    path: list[int] = []
    places: dict[int, int] = {}
    for walk in range(len(following)):
        half = walk
        while walk_of_half[half] < 0:
            walk_of_half[half], places[nodes[half]] = walk, len(path)
            path.append(half)
            half = following[half]
            if (place := places.get(nodes[half])) is not None:
                ring = path[place:]
                del path[place:]
                for passed in ring:
                    del places[nodes[passed]]
                if ring[0] != ring[-1] ^ 1:
                    first = ring.index(min(ring))
                    rings.append(ring[first:] + ring[:first])
                    walk_of_ring.append(walk)
    return rings, walk_of_ring, walk_of_half
