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
    following, nodes = _links(edges, tails)
    walks, order = _walks(following)
    halves, sizes = _rings(order, walks, nodes)
    ring_starts = sizes.cumsum() - sizes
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
    offsets = np.append(begins[ring_starts], len(vertices)), np.arange(len(sizes) + 1)
    filled = shapely.from_ragged_array(shapely.GeometryType.POLYGON, as_xy(edges.points[vertices]), offsets)

    # A walk has at most one shell. One without goes round the outside of some edges, which lie in another face.
    shells, owner = np.flatnonzero(areas > 0), walks[halves[ring_starts]]
    face_of_walk = np.full(len(tails), -1)
    face_of_walk[owner[shells]] = np.arange(len(shells))
    polygons = filled[shells]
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


def _links(edges: Edges, tails: Indices) -> tuple[Indices, Indices]:
    """For each half-edge, the next one round its face, and the number of the node that it leaves."""
    seconds = np.column_stack([edges.first + 1, edges.last - 1]).ravel()
    (x, y), keys = edges.grid, edges.keys[tails]
    order = np.lexsort((np.arctan2(y[seconds] - y[tails], x[seconds] - x[tails]), keys))
    is_last = np.append(keys[order[1:]] != keys[order[:-1]], True)
    lasts, onward = np.flatnonzero(is_last), np.arange(1, len(order) + 1)
    onward[lasts] = np.append(0, lasts[:-1] + 1)
    following, nodes = np.empty_like(order), np.empty_like(order)
    following[order ^ 1], nodes[order] = order[onward], is_last.cumsum() - is_last
    return following, nodes


def _walks(following: Indices) -> tuple[Indices, Indices]:
    """For each half-edge, the lowest one of its walk round a face; and all of them, walk by walk, from that one on."""
    lowest, behind = np.arange(len(following)), np.zeros(len(following), dtype=np.intp)
    earlier, reach = np.argsort(following), 1
    # Each pass looks back twice as far.
    while (lower := lowest[earlier] < lowest).any():
        lowest, behind = np.where(lower, lowest[earlier], lowest), np.where(lower, behind[earlier] + reach, behind)
        earlier, reach = earlier[earlier], 2 * reach
    return lowest, np.argsort(lowest.astype(np.int64) * len(lowest) + behind)


def _rings(order: Indices, walks: Indices, nodes: Indices) -> tuple[Indices, Indices]:
    """All rings' half-edges, end to end, and how many each ring has. Most walks are one ring as they are."""
    count = len(order)
    visits = np.sort(walks.astype(np.int64) * count + nodes)
    needs_cutting = np.zeros(count, dtype=bool)
    needs_cutting[visits[1:][visits[1:] == visits[:-1]] // count] = True
    needs_cutting[walks[::2][walks[::2] == walks[1::2]]] = True
    simple, others = order[~needs_cutting[walks[order]]], order[needs_cutting[walks[order]]]
    sizes = np.bincount(walks[simple])
    cut = _cut_rings(others.tolist(), nodes[others].tolist(), nodes[others ^ 1].tolist())
    halves = np.array([half for ring in cut for half in ring], dtype=np.intp)
    return np.append(simple, halves), np.append(sizes[sizes > 0], np.array(list(map(len, cut)), dtype=np.intp))


def _cut_rings(halves: list[int], tails: list[int], heads: list[int]) -> list[list[int]]:
    """Cut a ring off wherever a walk comes back to a node. There and back is a slit, and no ring."""
    rings = []
    path: list[int] = []
    #: Each node on the path, in order, and its place there.
    places: dict[int, int] = {}
    for half, tail, head in zip(halves, tails, heads, strict=True):
        places[tail] = len(path)
        path.append(half)
        if (place := places.get(head)) is not None:
            ring = path[place:]
            del path[place:]
            for _ in ring:
                places.popitem()
            if ring[0] != ring[-1] ^ 1:
                first = ring.index(min(ring))
                rings.append(ring[first:] + ring[:first])
    return rings
