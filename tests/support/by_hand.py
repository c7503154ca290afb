"""Tears out one piece as a hand could, for any layout. It shares no code with the generator or the solver."""

from collections import Counter

import numpy as np
import shapely

import tearsim

CLEARANCE, NECK = 1.0, 3.0
_ROOM = CLEARANCE + 0.1  # more than buffering and simplifying lose
_GROUPS = 12


class Hand:
    def __init__(self, sheet):
        self.sheet, self.paper = sheet, sheet.paper.shape
        self.hulls = shapely.convex_hull(sheet.silhouettes)
        self.halos = shapely.buffer(self.hulls, _ROOM, quad_segs=4)
        self.apart = shapely.distance(self.hulls[:, None], self.hulls[None, :])
        self.front = list(range(len(sheet.front)))
        self.back = list(range(len(sheet.front), len(sheet.icons)))
        self.curses = [n for n in self.back if sheet.icons[n].kind.category == "curse"]

    def complete(self, quest, holding=None):
        """The scored piece that completes a quest, perhaps with one back icon whole on it; or None."""
        card = tearsim.Card("only", "bonus", "Only", (quest,))
        for group, corner in self._groups(quest, holding):
            kept = [*group, *([] if holding is None else [holding])]
            if quest.whole_curses:
                kept += sorted(self.curses, key=lambda n: self.apart[group, n].min())[: quest.whole_curses]
            if tears := self._tears(kept, corner, self.back if quest.blank_back else self.curses):
                for piece in tearsim.score(self.sheet, tears, [card], neck=NECK).pieces:
                    if piece.points and self._clear(piece, kept, tears):
                        return piece
        return None

    def _groups(self, quest, holding):
        """Icons that make the recipe and lie close together, the tightest first."""
        found = {}
        for first in (
            self.front if holding is None else np.flatnonzero(self.apart[holding, self.front] < 2 * _ROOM).tolist()
        ):
            group, length = [], 0
            while len(group) < quest.size:
                reach = self.apart[[first, *group]].min(axis=0)
                nearest = sorted(self.front, key=reach.__getitem__) if group else [first]
                if holding is not None:
                    nearest.sort(key=lambda n: self.apart[holding, n] >= 2 * _ROOM)
                joining = next((n for n in nearest if n not in group and self._takes(quest, [*group, n])), None)
                if joining is None:
                    break
                group.append(joining)
                length += reach[joining]
            else:
                for corner in map(shapely.Point, self.sheet.corners) if quest.corner else [None]:
                    way = shapely.distance(corner, self.hulls[group]).min() if corner else 0
                    found[tuple(sorted(group)), corner] = length + way
        return [(list(group), corner) for group, corner in sorted(found, key=found.get)[:_GROUPS]]

    def _takes(self, quest, group):
        return not quest.fit(Counter(self.sheet.icons[n].kind for n in group)).extra

    def _tears(self, kept, corner, dodged):
        """A loop round these icons that dodges the others, and a way in from the rim."""
        wanted = [*self.halos[kept], *([corner.buffer(2 * NECK)] if corner else [])]
        whole = shapely.union_all(wanted)
        unwanted = [n for n in self.front if n not in kept] + [n for n in dodged if n not in kept]
        avoided = [n for n in unwanted if n in self.front or not self.halos[n].intersects(whole)]
        for slack in (0, 2 * NECK):
            ground = shapely.union_all(_bridges(wanted)).buffer(slack, quad_segs=2)
            near = [halo for halo in self.halos[avoided] if halo.intersects(ground)]
            for part in shapely.get_parts(ground - shapely.union_all(near)):
                bodies = shapely.get_parts((part & self.paper).buffer(-NECK / 2))
                if not part.interiors and any(shapely.intersects(body, self.hulls[kept]).all() for body in bodies):
                    way_in = shapely.shortest_line(self.paper.exterior, part)
                    return [part.exterior, *([way_in] if way_in.length else [])]
        return None

    def _clear(self, piece, kept, tears):
        """Whether it has the icons whole, and no tear comes too near to them or to another front icon by the piece."""
        whole = {icon.id for icon in (*piece.front.whole, *piece.back.whole)}
        gaps = shapely.distance(tears[0] & self.paper, self.sheet.silhouettes[[*kept, *self.front]])
        return all(self.sheet.icons[n].id in whole for n in kept) and gaps.min() >= CLEARANCE


def _bridges(shapes):
    """The hulls of the pairs in a shortest tree."""
    joined, waiting, bridges = shapes[:1], shapes[1:], shapes[:1]
    while waiting:
        old, new = min(((a, b) for a in joined for b in waiting), key=lambda pair: pair[0].distance(pair[1]))
        bridges.append((old | new).convex_hull)
        joined.append(new)
        waiting.remove(new)
    return bridges
