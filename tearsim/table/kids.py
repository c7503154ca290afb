"""Gentler house rules for a kids' sheet. It is known by its layout, so sheets of any age and origin are covered."""

import shapely

from tearsim.quest.sheet import Sheet

#: The kids' preset keeps icons this many millimetres apart. The usual ones keep less than half of it.
_KIDS_GAP = 13.9
#: The paper for which the usual meter was chosen, in mm².
_USUAL_AREA = 148 * 210


def is_for_kids(sheet: Sheet) -> bool:
    hulls = shapely.convex_hull(sheet.silhouettes[: len(sheet.front)])
    near = shapely.STRtree(hulls).query(hulls, predicate="dwithin", distance=_KIDS_GAP)
    return len(hulls) > 1 and bool((near[0] == near[1]).all())


def meter_scale(sheet: Sheet) -> float:
    """A kids' sheet has large icons far apart, so its meter grows with the paper."""
    return max(1, round(float(sheet.paper.shape.area) / _USUAL_AREA, 1)) if is_for_kids(sheet) else 1
