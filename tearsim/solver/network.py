"""The shortest tears that free some claims: borders with their ends settled, and a way in to each from the rim."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from tearsim.paper.units import Geometries
from tearsim.solver.board import SLIT, Board
from tearsim.solver.borders import Border, End, borders
from tearsim.solver.claim import Claim
from tearsim.solver.rings import Rings, Spots, as_xy, segments, spots_of
from tearsim.solver.taut import Bend, fermat, reverse, tighten, turn

_PASSES = 8
_SETTLED = 0.05


@dataclass(frozen=True)
class Network:
    outlines: list[shapely.LineString]
    ways_in: list[shapely.LineString]

    @property
    def length(self) -> float:
        return float(shapely.length(self.outlines + self.ways_in).sum())


def network(board: Board, claims: Sequence[Claim]) -> Network | None:
    if (found := borders(board, claims)) is None:
        return None
    parts, pegs = found
    _settle(parts, pegs, board.rim)
    clusters: list[tuple[set[int | None], list[shapely.LineString]]] = []
    for border in parts:
        line = shapely.LineString(as_xy([spot for spot, _ in border.string]))
        lines = [line] if line.length > SLIT else []
        joints = {-1 if end.rim is not None else end.fork for end in (border.start, border.end)} - {None}
        for other in [cluster for cluster in clusters if cluster[0] & joints]:
            clusters.remove(other)
            joints, lines = joints | other[0], other[1] + lines
        clusters.append((joints, lines))
    reached = [line for joints, lines in clusters if -1 in joints for line in lines]
    islands = [shapely.MultiLineString(lines) for joints, lines in clusters if -1 not in joints and lines]
    ways_in = _ways_in(board, claims, reached, islands)
    return None if ways_in is None else Network([line for _, lines in clusters for line in lines], ways_in)


def _settle(parts: list[Border], pegs: Spots, rim: Rings) -> None:
    """Slide ends along the rim and move forks, as a soap film would."""
    forks: dict[int, list[tuple[Border, End]]] = defaultdict(list)
    for border in parts:
        for end in (border.start, border.end):
            if end.fork is not None:
                forks[end.fork].append((border, end))
    for _ in range(_PASSES):
        moves = [
            _slide(part, end, pegs, rim) for part in parts for end in (part.start, part.end) if end.rim is not None
        ]
        moves += [_move_fork(arms, pegs) for arms in forks.values()]
        if max(moves, default=0) < _SETTLED:
            return


def _towards(border: Border, end: End) -> list[Bend]:
    """The border's string, turned round if need be so that it stops at this end."""
    if end is border.start:
        border.string, border.start, border.end = reverse(border.string), border.end, border.start
    return border.string


def _drag(string: list[Bend], way: list[complex], pegs: Spots) -> None:
    first = len(string) - 1
    string += [(spot, 0) for spot in way]
    tighten(string, pegs, first)


def _slide(border: Border, end: End, pegs: Spots, rim: Rings) -> float:
    string = _towards(border, end)
    (bend, _), (tip, _) = string[-2:]
    way, edge, heading = [], end.rim or 0, 0
    while True:
        a, b = complex(rim.spots[edge]), complex(rim.spots[rim.after[edge]])
        along = ((bend - a) / (b - a)).real if a != b else heading * 2
        onward = 1 if along > 1 else -1 if along < 0 else 0
        way.append(a + (b - a) * min(max(along, 0), 1))
        if not onward or onward == -heading:
            break
        edge, heading = int((rim.after if onward > 0 else rim.before)[edge]), onward
    end.rim = edge
    if (moved := abs(way[-1] - tip)) > SLIT:
        _drag(string, [spot for spot in way[:-1] if abs(turn(tip, spot, way[-1])) > 1e-6] + way[-1:], pegs)
    return moved


def _move_fork(arms: list[tuple[Border, End]], pegs: Spots) -> float:
    tails = [_towards(border, end)[-3:] for border, end in arms]
    tip = tails[0][-1][0]
    target = fermat(*(tail[-2][0] for tail in tails))
    way = [target]
    for tail in tails:
        bend, side = tail[-2]
        if bend != target:
            continue
        if not side or bend in (tip, tail[0][0]):
            way = [tip + 0.9 * (target - tip)]
        else:  # step just round the peg, since the best place may lie beyond it
            arriving, leaving = (bend - tip) / abs(bend - tip), (tail[0][0] - bend) / abs(tail[0][0] - bend)
            out = 1j * side * 2e-4
            way = [bend + out * arriving, bend + (out + min(_SETTLED, abs(tail[0][0] - bend) / 2)) * leaving]
    if (moved := abs(way[-1] - tip)) < _SETTLED / 4:
        return 0
    for border, end in arms:
        _drag(_towards(border, end), way, pegs)
    return moved


def _ways_in(
    board: Board, claims: Sequence[Claim], reached: list[shapely.LineString], islands: list[shapely.MultiLineString]
) -> list[shapely.LineString] | None:
    """Straight tears that join each island of borders to the rim or to an earlier tear, nearest first."""
    ways = []
    while islands:
        shore = shapely.MultiLineString([*shapely.get_parts(board.edge), *reached])
        island = islands.pop(int(np.argmin(shapely.distance(islands, shore))))
        way = _clear(np.array([shapely.shortest_line(shore, island)]), claims)
        if way is None:
            landings = np.asarray(shapely.points(as_xy(spots_of(island))))[:, None]
            way = _clear(shapely.shortest_line(shapely.get_parts(shore), landings).ravel(), claims)
        if way is None:
            return None
        ways += [_crossing(way)] if way.length else []
        reached = [*reached, way, *island.geoms]
    return ways


def _crossing(way: shapely.LineString) -> shapely.LineString:
    """A hair longer, so that rounding can't part it from the tears that it meets."""
    start, end = spots_of(way).tolist()
    hair = (end - start) / way.length * SLIT
    return shapely.LineString(as_xy([start - hair, end + hair]))


def _clear(lines: Geometries, claims: Sequence[Claim]) -> shapely.LineString | None:
    """The shortest of the lines that enters no core. Its ends may rest on one."""
    tips = spots_of(lines).reshape(-1, 2)
    inner = segments(*(tips @ np.array([[0.999, 0.001], [0.001, 0.999]])).T)
    for claim in claims:
        clear = ~shapely.intersects(claim.core, inner)
        lines, inner = lines[clear], inner[clear]
    return lines[np.argmin(shapely.length(lines))] if len(lines) else None
