"""The shape of a torn edge as it is drawn: ragged outline, bevel, fibres and gaping slits. Nothing here is scored.

Every point of a true edge is moved by noise that depends only on where the point lies on the sheet. So the two sides
of a tear fit, and an edge looks the same in every round and from either face. static/draw/edges.js does the same sums
for the pages: change both together.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely
from numpy.typing import NDArray

from tearsim.paper.paper import Paper
from tearsim.paper.segments import polylines, ranges
from tearsim.paper.units import SIDES, ComplexPoints, Geometries, Points, Side, as_complex, as_xy
from tearsim.quest.sheet import Sheet

Lengths = NDArray[np.float64]

# Lengths are in millimetres.
_STEP = 0.375  # edges get a point wherever they cross a grid this fine
#: Wavelengths and amplitudes. Real tears have a roughness exponent near 2/3, and so do these.
_ROUGHNESS = ((3.7, 0.42), (1.45, 0.23), (0.57, 0.12))
_MOST_RAGGED = 0.4
_MOST_STRAY = 0.48  # for the tip of a fibre or the side of a slit
_FIBRE = 0.42
_GAPE, _HAIRLINE, _TAPER = 0.24, 0.04, 7  # half a slit's width, at most and least; the length over which a tip closes
_CALM, _CALM_SLOPE = 0.3, 0.8  # an edge is smooth this near an icon's outline, and may stray so much more for each mm
_REACH = 3  # icons further off than this change nothing
_ON_OUTLINE = 0.005


@dataclass(frozen=True, eq=False)
class DrawnEdges:
    """One piece's edges, in front coordinates."""

    #: It may cross itself where the true outline all but touches itself.
    outline: shapely.Polygon
    #: The stretches that were torn, not cut at the factory: of the outline, and the middles of slits.
    torn: list[Points]
    #: For each stretch, where each face's printed skin ends. The paper between the two lines is the bare bevel.
    skins: dict[Side, list[Points]]
    #: Two ends for each.
    fibres: NDArray[np.float64]
    #: The opening of each slit, as a ring.
    gaps: list[Points]

    @property
    def slits(self) -> list[Points]:
        return self.torn[len(self.torn) - len(self.gaps) :]


@dataclass(frozen=True, eq=False)
class EdgeMaker:
    """Holds the lines near which edges calm down: the factory edge, and the outlines of each face's icons."""

    factory: shapely.Geometry
    icons: dict[Side, shapely.STRtree]

    @classmethod
    def of(cls, whole: shapely.Polygon, front: Geometries | None = None, back: Geometries | None = None) -> Self:
        """`whole` is the paper before any tear. The icons' silhouettes are in front coordinates."""
        trees = (shapely.STRtree([] if shapes is None else shapely.boundary(shapes)) for shapes in (front, back))
        return cls(whole.boundary, dict(zip(SIDES, trees, strict=True)))

    @classmethod
    def of_sheet(cls, sheet: Sheet) -> Self:
        return cls.of(sheet.paper.shape, *np.split(sheet.silhouettes, [len(sheet.front)]))

    def edges(self, paper: Paper) -> DrawnEdges:
        rims = [as_complex(ring) for ring in polylines(shapely.get_rings(paper.shape))]
        slits = [as_complex(line) for line in slit_lines(paper)]
        sampled = [_sampled(line, self._is_torn(line)) for line in rims]
        sampled += [_sampled(line, np.ones(len(line) - 1, dtype=bool)) for line in slits]
        true = np.concatenate([points for points, _ in sampled])
        rooms = {side: _room(_distances(self.icons[side], true)) for side in SIDES}
        room = np.minimum.reduce([_room(self._to_factory(true)), *rooms.values()])
        shift = _clamped(_roughness(true), np.minimum(room, _MOST_RAGGED))

        starts = np.cumsum([0] + [len(points) for points, _ in sampled]).tolist()
        lines = [slice(start, start + len(points)) for start, (points, _) in zip(starts, sampled, strict=False)]
        stretches = [
            slice(start + first, start + last + 1)
            for start, (_, is_torn) in zip(starts, sampled, strict=False)
            for first, last in np.flatnonzero(np.diff(is_torn, prepend=False, append=False)).reshape(-1, 2).tolist()
        ]
        meetings, opening = Counter(point for line in (*rims, *slits) for point in line.tolist()), np.ones(len(true))
        for line in lines[len(rims) :]:
            opening[line] = _opening(true[line], meetings)
        drawn, bevel = as_xy(true + shift), opening * _bevel(true)
        skins = {
            side: as_xy(true + _clamped(shift + sign * bevel, rooms[side]))
            for side, sign in zip(SIDES, (1, -1), strict=True)
        }
        shell, *holes = (drawn[line] for line in lines[: len(rims)])
        return DrawnEdges(
            shapely.Polygon(shapely.linearrings(shell), [shapely.linearrings(hole) for hole in holes]),
            [drawn[stretch] for stretch in stretches],
            {side: [skin[stretch] for stretch in stretches] for side, skin in skins.items()},
            _fibres(true, shift, room),
            [_gap(true[line], shift[line], room[line], opening[line]) for line in lines[len(rims) :]],
        )

    def _to_factory(self, points: ComplexPoints) -> Lengths:
        return np.asarray(shapely.distance(self.factory, shapely.points(as_xy(points))))

    def _is_torn(self, ring: ComplexPoints) -> NDArray[np.bool_]:
        """For each segment."""
        at_ends, at_middles = (self._to_factory(points) > _ON_OUTLINE for points in (ring, (ring[:-1] + ring[1:]) / 2))
        return np.asarray(at_ends[:-1] | at_middles | at_ends[1:])


def torn_all_round(shape: shapely.Polygon) -> shapely.Polygon:
    """The outline alone, for decoration. The shape has no holes."""
    ring = as_complex(shapely.get_coordinates(shape.exterior))
    true = _sampled(ring, np.ones(len(ring) - 1, dtype=bool))[0]
    return shapely.Polygon(shapely.linearrings(as_xy(true + _roughness(true))))


def _roughness(true: ComplexPoints) -> ComplexPoints:
    return sum((size * noise(true / length, n) for n, (length, size) in enumerate(_ROUGHNESS)), 0 * true)


def slit_lines(paper: Paper) -> Sequence[Points]:
    """Each runs from one tip or junction to the next."""
    return polylines(shapely.line_merge(paper.slits)) if len(paper.slit_lines) else []


def _sampled(line: ComplexPoints, is_torn: NDArray[np.bool_]) -> tuple[ComplexPoints, NDArray[np.bool_]]:
    """The line with points added to its torn segments, and which of the new segments are torn.

    The points lie on the grid's lines, so they are the same whichever way the line runs and wherever it is split.
    """
    segments, shares = [np.arange(len(line) - 1)], [np.zeros(len(line) - 1)]
    for along in (line.real / _STEP, line.imag / _STEP):
        start, stop = along[:-1], along[1:]
        first = np.floor(np.minimum(start, stop)).astype(np.intp) + 1
        counts = np.maximum(np.ceil(np.maximum(start, stop)).astype(np.intp) - first, 0) * is_torn
        segment, crossing = ranges(first, counts)
        segments.append(segment)
        shares.append((crossing - start[segment]) / (stop - start)[segment])
    segment, share = np.concatenate(segments), np.concatenate(shares)
    order = np.lexsort((share, segment))
    segment, share = segment[order], share[order]
    return np.append(line[segment] + share * np.diff(line)[segment], line[-1]), is_torn[segment]


def _distances(outlines: shapely.STRtree, points: ComplexPoints) -> Lengths:
    spots, nearest = np.asarray(shapely.points(as_xy(points))), np.full(len(points), float(_REACH))
    spot, outline = outlines.query(
        shapely.box(*as_xy(points - _REACH * (1 + 1j)).T, *as_xy(points + _REACH * (1 + 1j)).T)
    )
    np.minimum.at(nearest, spot, shapely.distance(spots[spot], outlines.geometries[outline]))
    return nearest


def _room(distances: Lengths) -> Lengths:
    """How far a point may move. It is less than its distance from an outline, so it stays on its side of it."""
    return np.asarray(_CALM_SLOPE * np.clip(distances - _CALM, 0, _REACH - _CALM))


def _clamped(shifts: ComplexPoints, most: Lengths | float) -> ComplexPoints:
    return np.asarray(shifts * np.minimum(1, most / np.maximum(np.abs(shifts), 1e-9)))


def _bevel(points: ComplexPoints) -> ComplexPoints:
    """How far from the tear the front's skin parts. The back's parts as far the other way.

    So a bevel shows on the front of one piece and on the back of its neighbour, and now and then changes sides.
    """
    slant = _clamped(4 * noise(points / 17, 3), 1) * (1.5 + 0.9 * noise(points / 4.7, 4).real)
    return np.asarray(slant + 0.42 * noise(points / 1.3, 5) + 0.2 * noise(points / 0.47, 6))


def _fibres(true: ComplexPoints, shift: ComplexPoints, room: Lengths) -> NDArray[np.float64]:
    """Short hairs that lie across the edge at every angle."""
    hair, most = _FIBRE * noise(true / 0.11, 7), np.minimum(room, _MOST_STRAY)
    ends = [as_xy((true + _clamped(shift + sign * hair, most))[room > 0]) for sign in (1, -1)]
    return np.stack(ends, axis=1)


def _opening(true: ComplexPoints, meetings: Counter[complex]) -> Lengths:
    """From 0 to 1 along a slit: it closes, and its bevel narrows, toward an end that meets nothing."""
    along = np.append(0, np.abs(np.diff(true)).cumsum())
    opening = np.ones(len(true))
    for end, away in ((true[0], along), (true[-1], along[-1] - along)):
        if meetings[end] == 1:
            opening = np.minimum(opening, np.sqrt(away / _TAPER))
    return opening


def _gap(true: ComplexPoints, shift: ComplexPoints, room: Lengths, opening: Lengths) -> Points:
    place = np.arange(len(true))
    heading = true[np.minimum(place + 2, len(true) - 1)] - true[np.maximum(place - 2, 0)]
    across = 1j * heading / np.maximum(np.abs(heading), 1e-9) * np.maximum(_GAPE * opening, _HAIRLINE)
    most = np.minimum(room + _HAIRLINE, _MOST_STRAY)
    return as_xy(np.append(true + _clamped(shift + across, most), (true + _clamped(shift - across, most))[::-1]))


def noise(points: ComplexPoints, channel: int) -> ComplexPoints:
    """Value noise with a wavelength of 1. Each of its two parts lies between -1 and 1."""
    x, y = np.floor(points.real), np.floor(points.imag)
    across, down = points.real - x, points.imag - y
    above, below = (
        (1 - across) * _hashed(x, row, channel) + across * _hashed(x + 1, row, channel) for row in (y, y + 1)
    )
    return np.asarray((1 - down) * above + down * below)


def _hashed(x: Lengths, y: Lengths, channel: int) -> ComplexPoints:
    """In 32-bit arithmetic, which JavaScript can repeat exactly."""
    bits = (x.astype(np.int64) * 374761393 + y.astype(np.int64) * 668265263 + channel * 1442695041).astype(np.uint32)
    bits = (bits ^ (bits >> 13)) * np.uint32(1274126177)
    bits = (bits ^ (bits >> 16)) * np.uint32(1911520717)
    bits ^= bits >> 15
    return np.asarray(((bits & 0xFFFF) + 1j * (bits >> 16)) / 32767.5 - (1 + 1j))
