"""The graph along which strips of paper can run between icons.

Its nodes are the targets' anchors and the corners of the front pads grown by half a neck. Its edges are the tangents
between them. So a gap that is only just wide enough is still found, whatever the size of the page.
"""

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from tearsim.paper.units import ComplexPoints, Geometries, Indices, as_xy
from tearsim.solver.board import Board
from tearsim.solver.geometry import Flags, Numbers, Rings, coords_of, cross, grown, segments
from tearsim.solver.limits import SLACK

#: In a large graph, an edge reaches past about this many icons in all directions.
_NEIGHBOURS = 7
#: A graph of up to this many nodes has edges of any length.
_FEW_NODES = 250
#: An edge between two anchors may be this many times as long as others.
_ANCHOR_REACH = 1.5
_MOST_SPOTS = 150
#: Strips stay within this many board units of the anchors' convex hull.
_DETOUR_ROOM = 2.5


class CorridorGraph:
    """Node n is the anchor of `targets[n]`. An edge over front icons is open only to a piece that holds them."""

    def __init__(self, board: Board, targets: Indices) -> None:
        self.board, self.targets = board, targets
        anchors = board.anchors[targets]
        longest = max(quest.hints.least_span for quest in board.quests)
        area = shapely.MultiPoint(as_xy(anchors)).convex_hull.buffer(_DETOUR_ROOM * board.unit + longest, quad_segs=2)
        icons = np.sort(board.pad_tree.query(area, predicate="intersects"))
        widened = grown(board.pads[icons], board.half + SLACK / 2)
        front = icons < board.fronts
        #: The number of each front target's kind. Front targets come first.
        self.kinds = np.array(board.kinds)[targets[targets < board.fronts]]
        self.backs = icons[~front]
        #: By front target: the targets, and the `backs`, that are too close to part from it.
        self.tied, self.behind = self._tied_to_fronts(targets), self._tied_to_fronts(self.backs)
        self.tie_counts = np.array([len(board.ties[target]) for target in targets.tolist()])
        self._obstacles = shapely.STRtree(widened[front])
        self._obstacle_targets = np.full(board.icons, -1)
        self._obstacle_targets[targets[targets < board.icons]] = np.flatnonzero(targets < board.icons)
        self._obstacle_targets = self._obstacle_targets[icons[front]]
        self._room = shapely.buffer(board.room, SLACK / 2, join_style="mitre") & area
        shapely.prepare(self._room)

        avoided = np.any([board.avoided(quest) for quest in board.quests], axis=0)[icons]
        outside = shapely.difference(area.buffer(board.unit), board.room)
        rounded = np.append(
            shapely.buffer(widened[front | avoided], SLACK / 2, join_style="mitre"), np.array([outside])
        )
        self.coords, first, second = self._tangents(
            anchors, Rings.of(rounded), self._open_spots() if longest else anchors[:0]
        )
        lines = segments(self.coords[first], self.coords[second])
        over, passable = self._passes_over(lines)
        passable[passable] = shapely.covers(self._room, lines[passable])
        self.first, self.second, self.over = first[passable], second[passable], over[passable]
        self.lines: Geometries = lines[passable]
        self.tree = shapely.STRtree(self.lines)
        self.lengths = np.abs(self.coords[self.first] - self.coords[self.second]) + 1e-6
        back, self.touching = self.tree.query(widened[avoided], predicate="intersects")
        #: With `touching`: pairs of an avoided back icon and an edge whose strip would touch it.
        self.touched = icons[avoided][back]

    def _open_spots(self) -> ComplexPoints:
        """Nodes in the open and in the paper's corners, where a strip that only adds length can end."""
        if self._room.is_empty:
            return np.empty(0, dtype=np.complex128)
        left, top, right, bottom = self._room.bounds
        step = max(self.board.unit, ((right - left) * (bottom - top) / _MOST_SPOTS) ** 0.5)
        grid = np.arange(left + step / 2, right, step) + 1j * np.arange(top + step / 2, bottom, step)[:, None]
        return np.append(grid, coords_of(grown(self._room, -SLACK).simplify(step / 2)))

    def _tied_to_fronts(self, others: Indices) -> Flags:
        row = {icon: n for n, icon in enumerate(self.targets[: len(self.kinds)].tolist())}
        tied = np.zeros((len(row), len(others)), dtype=bool)
        for column, other in enumerate(others.tolist()):
            for icon in self.board.ties[other] & row.keys():
                tied[row[icon], column] = True
        return tied

    def _passes_over(self, shapes: Geometries) -> tuple[Indices, Flags]:
        """For each shape, the lowest and highest target that it passes over, or -1; and whether those two are all."""
        obstacle, shape = shapely.STRtree(shapes).query(self._obstacles.geometries, predicate="intersects")
        target = self._obstacle_targets[obstacle]
        low, high = np.full(len(shapes), len(self.targets)), np.full(len(shapes), -1)
        np.minimum.at(low, shape, target)
        np.maximum.at(high, shape, target)
        passable = (np.bincount(shape, minlength=len(shapes)) <= 2) & (low >= 0)
        return np.column_stack([np.minimum(low, high), high]), passable

    def _tangents(
        self, anchors: ComplexPoints, rings: Rings, spots: ComplexPoints
    ) -> tuple[ComplexPoints, Indices, Indices]:
        back, ahead = rings.coords[rings.before] - rings.coords, rings.coords[rings.after] - rings.coords
        convex = cross(ahead, back) > 1e-9
        coords = np.concatenate([anchors, spots, rings.coords[convex]])
        back, ahead = (np.append(np.zeros(len(anchors) + len(spots)), way[convex]) for way in (back, ahead))
        keep = shapely.intersects_xy(self._room, coords.real, coords.imag)
        keep[keep] = self._passes_over(np.asarray(shapely.points(as_xy(coords[keep]))))[1]
        keep[: len(anchors)] = True
        coords, back, ahead = coords[keep], back[keep], ahead[keep]

        def grazes(node: Indices, other: Indices) -> Flags:
            way = coords[other] - coords[node]
            return np.asarray(cross(way, back[node]) * cross(way, ahead[node]) >= -1e-9)

        tree = KDTree(as_xy(coords))
        neighbours = min(_NEIGHBOURS * len(coords) // len(self._obstacles.geometries), len(coords))
        reach = np.median(tree.query(as_xy(anchors), [neighbours])[0]) if len(coords) > _FEW_NODES else np.inf
        first, second = tree.query_pairs(reach, output_type="ndarray").T
        between_anchors = np.nonzero(np.triu(np.abs(anchors[:, None] - anchors) <= _ANCHOR_REACH * reach, 1))
        keep = (second >= len(anchors)) & grazes(second, first)
        first, second = first[keep], second[keep]
        keep = grazes(first, second)
        return coords, np.append(first[keep], between_anchors[0]), np.append(second[keep], between_anchors[1])


class ShortestPaths:
    """The cheapest paths between all the targets, at one set of costs for the edges."""

    def __init__(self, corridors: CorridorGraph, costs: Numbers, penalties: Numbers) -> None:
        """`penalties` has the cost of touching each back icon."""
        self.corridors = corridors
        count, nodes = len(corridors.targets), len(corridors.coords)
        low, high = corridors.over.T
        self.cost = np.full((count, nodes), np.inf)
        self._previous = np.empty((count, nodes), dtype=np.intp)
        tails, heads = np.append(corridors.first, corridors.second), np.append(corridors.second, corridors.first)
        order = np.argsort(tails, kind="stable")
        starts = np.searchsorted(tails[order], np.arange(nodes + 1))
        graph = csr_array((np.ones(len(order)), heads[order].astype(np.int32), starts.astype(np.int32)), (nodes, nodes))
        edges = order % max(len(costs), 1)
        # No strip starts from a target that is behind a front icon, as it comes with that icon.
        sources = np.flatnonzero((np.arange(count) < len(corridors.kinds)) | (corridors.tie_counts == 0))
        for n in sources.tolist():
            owed = penalties.copy()
            if n < len(corridors.kinds):
                owed[corridors.backs[corridors.behind[n]]] = 0
            own = costs + np.bincount(corridors.touching, owed[corridors.touched], len(costs))
            own[(high >= 0) & ((low != n) | (high != n))] = np.inf
            graph.data = own[edges]
            (self.cost[n],), (self._previous[n],) = dijkstra(graph, indices=[n], return_predecessors=True)

        # Two targets' paths meet at a node, or at the two ends of an edge that passes over both.
        self.between = np.full((count, count), np.inf)
        self._meeting = np.empty((count, count, 2), dtype=np.intp)
        for k, n in enumerate(sources.tolist()):
            others = sources[k:]
            sums = self.cost[others] + self.cost[n]
            meeting = sums.argmin(axis=1)
            self._meeting[n, others] = self._meeting[others, n] = meeting[:, None]
            self.between[n, others] = self.between[others, n] = sums[np.arange(len(others)), meeting]
        shared = np.tile(low != high, 2)
        a, b, tails, heads = np.tile(low, 2)[shared], np.tile(high, 2)[shared], tails[shared], heads[shared]
        sums = self.cost[a, tails] + np.tile(costs, 2)[shared] + self.cost[b, heads]
        better = np.flatnonzero(sums < self.between[a, b])
        for n in better[np.argsort(-sums[better], kind="stable")].tolist():
            self.between[a[n], b[n]] = self.between[b[n], a[n]] = sums[n]
            self._meeting[a[n], b[n]], self._meeting[b[n], a[n]] = (tails[n], heads[n]), (heads[n], tails[n])

    def _path_to(self, target: int, node: int) -> list[int]:
        way = [node]
        while way[-1] != target:
            way.append(int(self._previous[target, way[-1]]))
        return way

    def tails(self, icons: list[int], held: ComplexPoints, span: float, ends: Flags) -> list[list[int]] | None:
        """One or two paths from these icons to some of the `ends`, which stretch the points `held` to the span."""
        coords, costs = self.corridors.coords, np.where(ends, self.cost[icons].min(axis=0), np.inf)
        tails: list[list[int]] = []
        while np.abs(held[:, None] - held).max() < span:
            if len(tails) == 2 or not np.isfinite(costs).any():
                return None
            reach = np.where(np.isfinite(costs), np.abs(coords[:, None] - held).max(axis=1), 0)
            end = int(np.where(reach >= span, costs, np.inf).argmin() if reach.max() >= span else reach.argmax())
            tails.append(self._path_to(icons[int(self.cost[icons, end].argmin())], end))
            held = np.append(held, coords[end])
        return tails

    def strips(self, targets: list[int]) -> list[list[int]] | None:
        """Paths of nodes that join the targets, each time the nearest one to all that is joined so far."""
        joined, waiting, nodes = targets[:1], targets[1:], targets[:1]
        strips = []
        while waiting:
            to_targets, to_nodes = self.between[waiting][:, joined], self.cost[np.ix_(waiting, nodes)]
            if to_nodes.min() < to_targets.min():
                row, column = divmod(int(to_nodes.argmin()), len(nodes))
                strip = self._path_to(waiting[row], nodes[column])
            elif np.isfinite(to_targets.min()):
                row, column = divmod(int(to_targets.argmin()), len(joined))
                near, far = self._meeting[waiting[row], joined[column]].tolist()
                strip = self._path_to(waiting[row], near)[::-1] + self._path_to(joined[column], far)
            else:
                return None
            strips.append(strip)
            nodes = nodes + strip
            joined.append(waiting.pop(row))
        return strips
