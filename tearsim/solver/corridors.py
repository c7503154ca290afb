"""The graph along which strips of paper can run between icons.

Its nodes are the stops' hubs and the corners of the front pads grown by half a neck, and its edges are the tangents
between them. So a gap that is only just wide enough is still found, whatever the size of the page.
"""

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from tearsim.paper.units import Geometries, Indices
from tearsim.solver.board import Board
from tearsim.solver.geometry import ComplexPoints, Flags, Numbers, Rings, as_xy, cross, grown, segments
from tearsim.solver.limits import SLACK

_NEIGHBOURS = 260


class Roads:
    """Node n is the hub of `stops[n]`. An edge that passes over front icons is open only to a piece that holds them."""

    def __init__(self, board: Board, stops: Indices) -> None:
        self.board, self.stops = board, stops
        hubs = board.hubs[stops]
        area = shapely.MultiPoint(as_xy(hubs)).convex_hull.buffer(2.5 * board.unit, quad_segs=2)
        icons = np.sort(board.pad_tree.query(area, predicate="intersects"))
        swollen = grown(board.pads[icons], board.half + SLACK / 2)
        front = icons < board.fronts
        self._walls = shapely.STRtree(swollen[front])
        self._wall_stops = np.full(board.icons, -1)
        self._wall_stops[stops[stops < board.icons]] = np.flatnonzero(stops < board.icons)
        self._wall_stops = self._wall_stops[icons[front]]
        self._room = shapely.buffer(board.room, SLACK / 2, join_style="mitre") & area
        shapely.prepare(self._room)

        shunned = np.any([board.shunned(quest) for quest in board.quests], axis=0)[icons]
        outside = shapely.difference(area.buffer(board.unit), board.room)
        rounded = np.append(
            shapely.buffer(swollen[front | shunned], SLACK / 2, join_style="mitre"), np.array([outside])
        )
        self.spots, first, second = self._tangents(hubs, Rings.of(rounded))
        lines = segments(self.spots[first], self.spots[second])
        over, passable = self._passes_over(lines)
        passable[passable] = shapely.covers(self._room, lines[passable])
        self.first, self.second, self.over = first[passable], second[passable], over[passable]
        self.lines: Geometries = lines[passable]
        self.tree = shapely.STRtree(self.lines)
        self.lengths = np.abs(self.spots[self.first] - self.spots[self.second]) + 1e-6
        back, self.touching = self.tree.query(swollen[shunned], predicate="intersects")
        #: With `touching`: pairs of a shunned back icon and an edge whose strip would touch it.
        self.touched = icons[shunned][back]

    def _passes_over(self, shapes: Geometries) -> tuple[Indices, Flags]:
        """For each shape, the lowest and highest stop that it passes over, or -1; and whether those two are all."""
        wall, shape = shapely.STRtree(shapes).query(self._walls.geometries, predicate="intersects")
        stop = self._wall_stops[wall]
        low, high = np.full(len(shapes), len(self.stops)), np.full(len(shapes), -1)
        np.minimum.at(low, shape, stop)
        np.maximum.at(high, shape, stop)
        passable = (np.bincount(shape, minlength=len(shapes)) <= 2) & (low >= 0)
        return np.column_stack([np.minimum(low, high), high]), passable

    def _tangents(self, hubs: ComplexPoints, rings: Rings) -> tuple[ComplexPoints, Indices, Indices]:
        back, ahead = rings.spots[rings.before] - rings.spots, rings.spots[rings.after] - rings.spots
        keep = (cross(ahead, back) > 1e-9) & shapely.intersects_xy(self._room, rings.spots.real, rings.spots.imag)
        keep[keep] = self._passes_over(np.asarray(shapely.points(as_xy(rings.spots[keep]))))[1]
        spots, nothing = np.concatenate([hubs, rings.spots[keep]]), np.zeros(len(hubs))
        back, ahead = np.concatenate([nothing, back[keep]]), np.concatenate([nothing, ahead[keep]])

        def grazes(node: Indices, other: Indices) -> Flags:
            way = spots[other] - spots[node]
            return np.asarray(cross(way, back[node]) * cross(way, ahead[node]) >= -1e-9)

        tree = KDTree(as_xy(spots))
        reach = np.median(tree.query(as_xy(hubs), [min(_NEIGHBOURS, len(spots))])[0])
        first, second = tree.query_pairs(reach if len(spots) > 2 * _NEIGHBOURS else np.inf, output_type="ndarray").T
        between_hubs = np.triu_indices(len(hubs), 1)
        keep = (second >= len(hubs)) & grazes(second, first)
        first, second = first[keep], second[keep]
        keep = grazes(first, second)
        return spots, np.append(first[keep], between_hubs[0]), np.append(second[keep], between_hubs[1])


class Routes:
    """The cheapest ways between all the stops, at one set of costs for the edges."""

    def __init__(self, roads: Roads, costs: Numbers, tolls: Numbers) -> None:
        """`tolls` has the cost of touching each back icon."""
        self.roads = roads
        count, nodes = len(roads.stops), len(roads.spots)
        low, high = roads.over.T
        self.cost = np.empty((count, nodes))
        self._previous = np.empty((count, nodes), dtype=np.intp)
        tails, heads = np.append(roads.first, roads.second), np.append(roads.second, roads.first)
        order = np.argsort(tails, kind="stable")
        starts = np.searchsorted(tails[order], np.arange(nodes + 1))
        graph = csr_array((np.ones(len(order)), heads[order].astype(np.int32), starts.astype(np.int32)), (nodes, nodes))
        for n, stop in enumerate(roads.stops.tolist()):
            owed = tolls.copy()
            owed[roads.board.behind.get(stop, [])] = 0
            own = costs + np.bincount(roads.touching, owed[roads.touched], len(costs))
            own[(high >= 0) & ((low != n) | (high != n))] = np.inf
            graph.data = own[order % max(len(costs), 1)]
            (self.cost[n],), (self._previous[n],) = dijkstra(graph, indices=[n], return_predecessors=True)

        # Two stops' ways meet at a node, or at the two ends of an edge that passes over both.
        self.between = np.empty((count, count))
        self._meeting = np.empty((count, count, 2), dtype=np.intp)
        for n in range(count):
            sums = self.cost + self.cost[n]
            self._meeting[n] = sums.argmin(axis=1)[:, None]
            self.between[n] = sums.min(axis=1)
        shared = np.tile(low != high, 2)
        a, b, tails, heads = np.tile(low, 2)[shared], np.tile(high, 2)[shared], tails[shared], heads[shared]
        sums = self.cost[a, tails] + np.tile(costs, 2)[shared] + self.cost[b, heads]
        better = np.flatnonzero(sums < self.between[a, b])
        for n in better[np.argsort(-sums[better], kind="stable")].tolist():
            self.between[a[n], b[n]] = self.between[b[n], a[n]] = sums[n]
            self._meeting[a[n], b[n]], self._meeting[b[n], a[n]] = (tails[n], heads[n]), (heads[n], tails[n])

    def _way_home(self, stop: int, node: int) -> list[int]:
        way = [node]
        while way[-1] != stop:
            way.append(int(self._previous[stop, way[-1]]))
        return way

    def strips(self, stops: list[int]) -> list[list[int]] | None:
        """Paths of nodes that join the stops, each time the nearest one to all that is joined so far."""
        joined, waiting, nodes = stops[:1], stops[1:], stops[:1]
        strips = []
        while waiting:
            to_stops, to_nodes = self.between[waiting][:, joined], self.cost[np.ix_(waiting, nodes)]
            if to_nodes.min() < to_stops.min():
                row, column = divmod(int(to_nodes.argmin()), len(nodes))
                strip = self._way_home(waiting[row], nodes[column])
            elif np.isfinite(to_stops.min()):
                row, column = divmod(int(to_stops.argmin()), len(joined))
                near, far = self._meeting[waiting[row], joined[column]].tolist()
                strip = self._way_home(waiting[row], near)[::-1] + self._way_home(joined[column], far)
            else:
                return None
            strips.append(strip)
            nodes = nodes + strip
            joined.append(waiting.pop(row))
        return strips
