"""Choosing the piece to keep, by what its icons are guessed to be worth in later rounds."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

import numpy as np
import shapely

from tearsim.paper.tear import Tear
from tearsim.quest.cards import Card
from tearsim.quest.icons import Kind
from tearsim.quest.scoring import Piece
from tearsim.quest.sheet import Sheet
from tearsim.solver.board import opened, quests_for, shares
from tearsim.solver.limits import ScoredTears, Task, scored
from tearsim.solver.routing import strokes

#: The share of a treasure's value that a later round is guessed to collect.
_TREASURE_SHARE = 0.5
#: To value a ragged piece quickly, its edges may be moved by this share of the neck.
_SMOOTHING = 0.08
#: How often the kept piece is trimmed before a set of tears is given up.
_TRIMS = 3
#: Millimetres: a trim runs this far outside the body, and the paper beyond is grown by so much to find where.
_TRIM_GAP, _LOBE_OVERLAP = 0.02, 1e-3


def icon_worth(sheet: Sheet, chances: Sequence[tuple[Card, float]], saving: float) -> tuple[float, ...]:
    """What each icon might earn later, times `saving`. Each card comes with its chance of being played later."""
    offers = [(shares(sheet, quests_for(sheet, [card])), chance) for card, chance in chances]

    def expected(kind: Kind) -> float:
        """The best share among the cards that come, taking their chances as independent."""
        ranked = sorted(((share[kind], chance) for share, chance in offers), reverse=True)
        return sum(
            share * chance * prod(1 - better for _, better in ranked[:n]) for n, (share, chance) in enumerate(ranked)
        )

    front = {kind: expected(kind) for kind in sheet.supply}
    back = [icon.kind.value * (icon.kind.category == "treasure") * _TREASURE_SHARE for icon in sheet.back]
    return tuple(saving * worth for worth in [*(front[icon.kind] for icon in sheet.front), *back])


def with_kept(task: Task, outcome: ScoredTears) -> tuple[ScoredTears, shapely.Polygon | None]:
    """The outcome with the most valuable piece that scores nothing kept, and that piece's best body."""
    if task.worth is None:
        return outcome, None
    worth, icons, neck = np.array(task.worth), task.sheet.silhouettes, task.limits.neck
    options = [
        (float(worth[shapely.intersects(body, icons) & whole].sum()), body.area, piece, body)
        for piece, points in zip(outcome.result.pieces, outcome.held, strict=True)
        if not points
        for whole in [shapely.contains(piece.geometry, icons)]
        for body in piece.paper.bodies(neck, smoothing=0 if task.trim else neck * _SMOOTHING)
    ]
    saved, _, kept, body = max(options, key=lambda option: option[:2], default=(0, 0, None, None))
    return replace(outcome, kept=kept, loss=float(worth.sum()) - saved), body


def played(task: Task, tears: tuple[Tear, ...]) -> ScoredTears | None:
    """The outcome, with a piece kept and trimmed to one body as the task asks. None if that can't be done."""
    for _ in range(_TRIMS):
        outcome = scored(task, tears)
        if task.worth is None or not outcome.result.pieces:
            return outcome
        outcome, body = with_kept(task, outcome)
        if not task.trim:
            return outcome
        if outcome.kept is None or body is None:
            return outcome if all(outcome.held) else None
        if not (trims := _trims(outcome.kept, body, task.limits.neck)):
            return None if trims is None else outcome
        tears += trims
    return None


def _trims(piece: Piece, body: shapely.Polygon, neck: float) -> tuple[Tear, ...] | None:
    """Short tears across the narrow necks that join other bodies to this one. None if they can't be made."""
    others = [other for other in piece.paper.bodies(neck) if not other.intersects(body)]
    if not others:
        return ()
    paper = opened(piece.paper)
    firm = body.buffer(neck / 2 + _TRIM_GAP)
    lobes = shapely.get_parts(paper - firm)
    lobes = lobes[shapely.intersects(lobes, shapely.MultiPolygon(others))]
    joins = shapely.line_merge(firm.boundary & shapely.union_all(shapely.buffer(lobes, _LOBE_OVERLAP)))
    return strokes(list(shapely.get_parts(joins)), paper) or None
