"""A new layout of any sheet, for a game that nobody has seen before."""

from collections import Counter
from dataclasses import replace

import numpy as np
import shapely

from tearsim.design.generate.layout import LayoutSpec, lay_out, model_of
from tearsim.design.generate.presets import GAP, PRESETS, quests_of
from tearsim.draw.scenery import scenery_name
from tearsim.errors import InputError, as_count
from tearsim.formats.loading import deck_for
from tearsim.quest.cards import Deck
from tearsim.quest.icons import Icon
from tearsim.quest.sheet import Sheet

_KIDS = PRESETS["kids"]
#: Tried in turn, from the widest that the old layout keeps.
_GAPS = (_KIDS.gap, 10, GAP, 4, 2, 1)


def fresh_sheet(sheet: Sheet, seed: int, *, deck: Deck | None = None) -> Sheet:
    """The same paper, name, background and cards, and as many icons of each kind, in new places.

    It is laid out for `deck`: by default the sheet's own, or else the built-in one.
    """
    if not sheet.front:
        raise InputError("the sheet has no icons on its front, so there is nothing to lay out")
    counts = Counter(icon.kind for icon in sheet.icons)
    models = {kind: _model([icon for icon in sheet.icons if icon.kind == kind]) for kind in counts}
    blank = replace(sheet, front=(), back=(), front_scan=None, back_scan=None)
    widest = max(GAP, _least_gap(sheet))
    preset = _KIDS if widest >= _KIDS.gap else PRESETS["den" if scenery_name(sheet) == "den" else "meadow"]
    spec = LayoutSpec(blank, counts, models, GAP, preset, quests_of(deck_for(sheet, deck)), as_count("seed", seed))
    for gap in _GAPS:
        if gap <= widest and (fresh := lay_out(replace(spec, gap=gap))):
            return fresh
    raise InputError("the sheet's icons lie too close together to be laid out afresh")


def _model(icons: list[Icon]) -> Icon:
    """The one of middling size among a kind's icons, about (0, 0)."""
    icon = sorted(icons, key=lambda icon: round(icon.silhouette.area, 3))[len(icons) // 2]
    if icon.at is not None:
        return model_of(icon.kind, icon.size)
    left, top, right, bottom = icon.silhouette.bounds
    return replace(icon.moved(-(left + right) / 2, -(top + bottom) / 2), id="", notes="")


def _least_gap(sheet: Sheet) -> float:
    hulls = shapely.convex_hull(sheet.silhouettes[: len(sheet.front)])
    _, gaps = shapely.STRtree(hulls).query_nearest(hulls, return_distance=True, exclusive=True)
    return round(float(np.min(gaps, initial=_GAPS[0])), 2)
