"""Making varied candidates: each pass prices the corridors, finds groups, and builds the most promising."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import KDTree

from tearsim.paper.segments import as_multiline
from tearsim.paper.units import Indices, as_xy
from tearsim.solver.board import Board
from tearsim.solver.budget import SearchBudget
from tearsim.solver.candidates import Candidate, build_candidate
from tearsim.solver.corridors import CorridorGraph, ShortestPaths
from tearsim.solver.geometry import Flags, Numbers, coords_of
from tearsim.solver.groups import GroupQueue, TargetGroups, find_groups

#: A larger sheet is searched in regions of about this many icons.
_REGION_ICONS = 170
#: A strip within this many board units of an edge or a tear needs less tearing. Each end there takes a share off.
_EDGE_RANGE, _EDGE_DISCOUNT = 1.5, 0.25
#: In board units: the outline of a piece with one target, and the saving beside an edge.
_LONE_OUTLINE, _LONE_EDGE_SAVING = 2.7, 1.2
#: The cost of touching a back icon that the quest forbids.
_FORBIDDEN = 1e4
#: A pass makes at most this many packings, and a packing ends after so many groups that can't be added to it.
_MOST_PACKINGS, _MOST_MISSES = 24, 8
#: A packing may be too long by this many board units.
_SPARE_LENGTH = 3
#: Pieces share tears, so each adds only this share of its own tearing to a packing.
_OWN_SHARE = 0.9

#: Later passes add noise to corridors (a sum of this many sine waves, up to this strong) and to each pair of targets.
_WAVES, _CORRIDOR_NOISE, _PAIR_NOISE = 6, 0.2, 0.25
#: Radians over which the waves' phases are drawn: a full turn or a little more.
_PHASES = 7
#: They also multiply the rate by a factor in this range.
_RATE_NOISE = (0.6, 1.3)
#: The chance that a treasure is on offer in a pass, and that the pass avoids curses.
_TREASURE_CHANCE, _CURSE_CHANCE = 0.85, 0.75

#: What each kind of work costs, in steps of the search budget.
_GRAPH_STEPS, _PATHS_STEPS, _GROUPS_STEPS, _BUILD_STEPS = 5, 3, 0.3, 0.3


@dataclass(frozen=True)
class _Costs:
    """In millimetres of tearing."""

    corridors: Numbers
    #: For each target: a piece with nothing else on it, and whether it is on offer.
    alone: Numbers
    free: Flags
    #: What a point earned is worth, and what a strip pays for each point of a curse that it touches.
    rate: float
    penalty: float
    #: Factors for the path between each two targets.
    pairs: Numbers


class CandidateGenerator:
    """Each pass covers one region, and builds its candidates as *packings*: greedy sets that might be a plan."""

    def __init__(self, board: Board, random: np.random.Generator) -> None:
        self.board, self.random = board, random
        self._regions = _regions(board)
        self._graphs: dict[int, CorridorGraph] = {}
        self._built: dict[object, Candidate | None] = {}
        self.passes = 0

    @property
    def covered(self) -> bool:
        """Whether each region has had its first pass, which uses the true costs."""
        return self.passes >= len(self._regions)

    def generate(
        self, beside: Sequence[Candidate], torn: Sequence[shapely.LineString], rate: float, budget: SearchBudget
    ) -> Iterator[Candidate]:
        """New candidates, the most promising first, that fit beside those given. A point is worth `rate` mm."""
        if not self._regions:
            return
        board, number, first = self.board, self.passes % len(self._regions), not self.covered
        self.passes += 1
        if number not in self._graphs:
            self._graphs[number] = CorridorGraph(board, self._regions[number])
            budget.spend(_GRAPH_STEPS)
        graph = self._graphs[number]
        costs = self._costs(graph, beside, torn, rate)
        if not first:
            costs = self._perturbed_costs(graph, costs)
        queue = GroupQueue(self._groups(graph, costs, budget), costs.rate)
        length = board.limits.length - sum(line.length for line in torn)
        for _ in range(_MOST_PACKINGS):
            yield from self._packing(queue, length, budget)

    def _packing(self, queue: GroupQueue, length: float, budget: SearchBudget) -> Iterator[Candidate]:
        """Candidates that fit beside each other in about this length, chosen greedily."""
        queue.reopen()
        shapes: list[shapely.Polygon] = []
        misses = 0
        while misses < _MOST_MISSES:
            # The guessed length may be far too high, as when a few icons are better torn off the rest.
            pick = queue.cheapest(length + self.board.unit * _SPARE_LENGTH)
            if not (pick := pick or (None if shapes else queue.cheapest(np.inf))):
                return
            groups, row = pick
            graph, quest, nodes = groups.paths.corridors, groups.quest, groups.targets(row)
            strips = groups.paths.strips([n for k, n in enumerate(nodes) if k < quest.size or not graph.tie_counts[n]])
            lines = [as_xy(graph.coords[strip]) for strip in strips or () if len(strip) > 1]
            if lines and shapes and shapely.intersects(shapes, as_multiline(lines)).any():
                queue.postpone()
                misses += 1
                continue
            key = id(graph), quest, frozenset(nodes), frozenset(node for strip in strips or () for node in strip)
            is_new = key not in self._built
            if is_new:
                budget.spend(_BUILD_STEPS)
                self._built[key] = None if strips is None else build_candidate(groups.paths, quest, nodes, strips)
            if not (built := self._built[key]):
                queue.drop()
                misses += 1
                continue
            queue.take()
            shapes.append(built.shape)
            length -= groups.length[row] * _OWN_SHARE
            if is_new:
                yield built

    def _costs(
        self, graph: CorridorGraph, beside: Sequence[Candidate], torn: Sequence[shapely.LineString], rate: float
    ) -> _Costs:
        board = self.board
        edges = np.append(board.rim.coords, coords_of(shapely.segmentize(np.array(torn, dtype=object), board.step)))
        gaps = np.asarray(KDTree(as_xy(edges)).query(as_xy(graph.coords))[0]) / board.unit
        near_edge = np.clip(_EDGE_RANGE - gaps, 0, 1)
        corridors = graph.lengths * (1 - _EDGE_DISCOUNT * (near_edge[graph.first] + near_edge[graph.second]))
        for candidate in beside:
            corridors[graph.tree.query(candidate.shape, predicate="dwithin", distance=board.half)] = np.inf
        anchors = slice(len(graph.targets))
        entry = np.clip(gaps[anchors] - 1, 0, None) / 2
        alone = board.unit * (_LONE_OUTLINE - _LONE_EDGE_SAVING * near_edge[anchors] + entry)
        free = ~np.isin(graph.targets, [target for candidate in beside for target in candidate.targets])
        return _Costs(corridors, alone, free, rate, rate / 2, np.ones((len(free), len(free))))

    def _perturbed_costs(self, graph: CorridorGraph, costs: _Costs) -> _Costs:
        """Random changes, which send strips by other ways, join icons in other orders and skip some treasure."""
        random, count = self.random, len(graph.targets)
        middles = (graph.coords[graph.first] + graph.coords[graph.second]) / 2
        waves = random.normal(size=(2, _WAVES)) * 2 / self.board.unit
        field = np.sin(as_xy(middles) @ waves + random.uniform(0, _PHASES, _WAVES)).sum(axis=1)
        noise = random.normal(0, random.uniform(0, _PAIR_NOISE), (count, count))
        treasure = self.board.categories[graph.targets] == "treasure"
        return _Costs(
            corridors=costs.corridors * np.exp(field * random.uniform(0, _CORRIDOR_NOISE)),
            alone=costs.alone,
            free=costs.free & (~treasure | (random.random(count) < _TREASURE_CHANCE)),
            rate=costs.rate * random.uniform(*_RATE_NOISE),
            penalty=costs.penalty if random.random() < _CURSE_CHANCE else 0,
            pairs=np.exp(noise + noise.T),
        )

    def _groups(self, graph: CorridorGraph, costs: _Costs, budget: SearchBudget) -> list[TargetGroups]:
        board = self.board
        by_penalties: dict[bytes, ShortestPaths] = {}
        found: list[TargetGroups] = []
        for quest in board.quests:
            each = _FORBIDDEN * board.unit if quest.hints.clear_back else costs.penalty * board.values
            penalties = board.avoided(quest) * each
            if (paths := by_penalties.get(penalties.tobytes())) is None:
                paths = ShortestPaths(graph, costs.corridors, penalties.astype(np.float64))
                paths.between *= costs.pairs
                by_penalties[penalties.tobytes()] = paths
                budget.spend(_PATHS_STEPS)
            found.append(find_groups(paths, quest, costs.alone, costs.free))
            budget.spend(_GROUPS_STEPS)
            if len(found[-1].icons) and budget.timed and budget.over:
                break
        return found


def _regions(board: Board) -> list[Indices]:
    """The usable targets in overlapping regions, those nearest the rim first."""
    waiting = np.flatnonzero(board.usable[: board.fronts])
    if board.room.is_empty or not len(waiting):
        return []
    present = np.flatnonzero(~shapely.is_empty(board.pads))
    if len(present) <= _REGION_ICONS:
        return [np.flatnonzero(board.usable)]
    middles = board.middles[present]
    waiting = waiting[np.argsort(shapely.distance(board.pads[waiting], board.edge), kind="stable")]
    regions = []
    while len(waiting):
        nearest = present[np.argsort(np.abs(middles - board.middles[waiting[0]]), kind="stable")[:_REGION_ICONS]]
        regions.append(np.union1d(nearest[board.usable[nearest]], waiting[:1]))
        waiting = np.setdiff1d(waiting[1:], nearest[: _REGION_ICONS // 2], assume_unique=True)
    return regions
