"""Choosing the piece to keep, and trimming it so that it holds together under the neck rule."""

from dataclasses import replace

import numpy as np
import shapely

from tearsim.paper.tear import Tear
from tearsim.quest.result import Piece
from tearsim.solver.board import SLIT, Board, opened
from tearsim.solver.claim import Claim
from tearsim.solver.network import Network
from tearsim.solver.outcome import Outcome, Task, scored
from tearsim.solver.strokes import strokes

_TRIMS = 3


def played(task: Task, tears: tuple[Tear, ...]) -> Outcome | None:
    """The outcome, with a piece kept if the task asks for one. None if no piece can be made to hold together."""
    for _ in range(_TRIMS):
        outcome = scored(task, tears)
        if task.worth is None or not outcome.result.pieces:
            return outcome
        worth, neck = np.array(task.worth), task.limits.neck
        options = [
            (float(worth[shapely.intersects(body, task.sheet.silhouettes) & whole].sum()) - points, body.area, n, body)
            for n, (piece, points) in enumerate(zip(outcome.result.pieces, outcome.held, strict=True))
            if not points
            for whole in [shapely.contains(piece.geometry, task.sheet.silhouettes)]
            for body in piece.paper.bodies(neck)
        ]
        if not options:
            return replace(outcome, loss=float(worth.sum())) if all(outcome.held) else None
        saved, _, n, body = max(options, key=lambda option: option[:2])
        kept = outcome.result.pieces[n]
        if not (trims := _trims(kept, body, neck)):
            return replace(outcome, kept=kept, loss=float(worth.sum()) - saved) if trims is not None else None
        tears += trims
    return None


def stranded(board: Board, claim: Claim, alone: Network) -> float:
    """The worth of what tearing out this claim would take from the kept piece, or cut off from it."""
    if not board.worth.any():
        return 0
    tears = shapely.MultiLineString(alone.outlines + alone.ways_in).buffer(max(board.half / 2, 2 * SLIT), quad_segs=1)
    parts = shapely.get_parts(board.shape - tears)
    x, y = board.middles.real, board.middles.imag
    saved = [
        board.worth[shapely.contains_xy(part, x, y)].sum() for part in parts[~shapely.intersects(parts, claim.spine)]
    ]
    return float(board.worth[shapely.contains_xy(board.shape, x, y)].sum() - max(saved, default=0))


def _trims(piece: Piece, body: shapely.Polygon, neck: float) -> tuple[Tear, ...] | None:
    """Short tears across the threads by which other bodies hang on to this one."""
    others = [other for other in piece.paper.bodies(neck) if not other.intersects(body)]
    if not others:
        return ()
    paper = opened(piece.paper)
    firm = body.buffer(neck / 2 + 0.02)
    lobes = shapely.get_parts(paper - firm)
    lobes = lobes[shapely.intersects(lobes, shapely.MultiPolygon(others))]
    joins = shapely.line_merge(firm.boundary & shapely.union_all(shapely.buffer(lobes, 1e-3)))
    return strokes(list(shapely.get_parts(joins)), paper) or None
