"""One candidate torn out by itself: its tears, the piece that they free, and what that takes from the kept paper."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tearsim.paper.units import Geometries
from tearsim.solver.board import SLIT, Board
from tearsim.solver.candidates import Candidate
from tearsim.solver.routing import Network, network

#: Ever smaller zones for a piece that is too large: the spread in board units, and whether the zone is tight.
_SMALL_ZONES = ((0.3, False), (0.3, True), (0.1, True), (0.03, True))
#: The spread of a wider zone for a piece that is too small. It helps only beside the rim.
_LARGE_ZONE = 3
#: Sharing tears with neighbours can make a piece this many times larger, or so many times smaller.
_GROWTH, _SHRINKAGE = 1.3, 1.12


def outlined(candidate: Candidate) -> tuple[Candidate, Network] | None:
    """The candidate, reshaped if its quest needs another area, and the tears that free it."""
    board, hints = candidate.board, candidate.quest.hints
    if not (alone := network(board, [candidate])):
        return None
    if candidate.shape.area < hints.least_area:
        if not (larger := _large_enough(candidate, alone)):
            return None
        candidate, alone = larger
    if hints.area == math.inf or _area(candidate, alone) <= hints.area / (1 if candidate.tight else _GROWTH):
        return candidate, alone
    for spread, tight in _SMALL_ZONES:
        zoned = candidate.with_zone(spread * board.unit, 0, tight=tight)
        if (alone := network(board, [zoned])) and _area(zoned, alone) <= hints.area / (1 if tight else _GROWTH):
            return zoned, alone
    return None


def _large_enough(candidate: Candidate, alone: Network) -> tuple[Candidate, Network] | None:
    board, hints = candidate.board, candidate.quest.hints
    piece, plenty = piece_of(candidate, alone), hints.least_area * _SHRINKAGE
    if plenty * _GROWTH <= hints.area:
        if piece.area >= plenty:
            return candidate, alone
        wide = candidate.with_zone(_LARGE_ZONE * board.unit, _LARGE_ZONE * board.unit)
        if len(candidate.rim) and (tears := network(board, [wide])) and _area(wide, tears) >= plenty:
            return wide, tears
    margin = board.limits.clearance * hints.least_area**0.5  # for a tear that strays
    area = min(hints.least_area + margin, (hints.least_area + hints.area) / 2)
    larger = candidate.enlarged(piece if piece.area < area else candidate.shape, area)
    return (larger, tears) if larger and (tears := network(board, [larger])) else None


def _area(candidate: Candidate, alone: Network) -> float:
    piece = piece_of(candidate, alone)
    return float(piece.area + 2 * SLIT * piece.length)


def worth_lost(candidate: Candidate, alone: Network) -> float:
    """The worth of what tearing out this candidate would take from the kept piece, or cut off from it."""
    board = candidate.board
    if not board.worth.any():
        return 0
    if len(alone.outlines) == 1 and len(candidate.rim) < len(board.rim.coords) / 2:  # one tear cuts nothing else off
        return float(board.worth[candidate.touched].sum())
    parts, x, y = _parts(board, alone, max(board.half / 2, 2 * SLIT)), board.middles.real, board.middles.imag
    others = parts[~shapely.intersects(parts, candidate.centre_lines)]
    saved = max((board.worth[shapely.contains_xy(part, x, y)].sum() for part in others), default=0)
    return float(board.worth[shapely.contains_xy(board.shape, x, y)].sum() - saved)


def piece_of(candidate: Candidate, alone: Network) -> BaseGeometry:
    """The piece that these lines free, short of a hair's width along them."""
    parts = _parts(candidate.board, alone, 2 * SLIT)
    return shapely.MultiPolygon(list(parts[shapely.intersects(parts, candidate.centre_lines)]))


def _parts(board: Board, alone: Network, gap: float) -> Geometries:
    """What is left of the paper when all within `gap` of the lines is taken out."""
    return np.asarray(
        shapely.get_parts(
            board.shape - shapely.MultiLineString(alone.outlines + alone.entries).buffer(gap, quad_segs=1)
        )
    )
