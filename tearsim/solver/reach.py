"""Which icons could share a piece. Every doubt goes in favour, so that a bound built on this holds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from tearsim.quest.cards import Quest
from tearsim.quest.sheet import Sheet
from tearsim.solver.limits import SLACK, Limits
from tearsim.solver.recipes import Recipe, numbered_kinds

#: Covers the chords by which polygons stand in for arcs, here and in the scorer, as a share of the radius.
_CHORDS = 0.012


class Reach:
    """Icons go by their number in `Sheet.icons`."""

    def __init__(self, sheet: Sheet, quests: Sequence[Quest], limits: Limits) -> None:
        self.sheet, icons, fronts, paper = sheet, sheet.silhouettes, len(sheet.front), sheet.paper
        self.margin = max(limits.margin - 2 * SLACK, 0)
        wanted = {kind for kind in sheet.supply if any(quest.takes({kind: 1}) for quest in quests)}
        safe = shapely.covers(paper.shape, icons) & (shapely.distance(paper.edges, icons) >= self.margin)
        half = limits.neck / 2 * (1 - _CHORDS) - SLACK
        self._room = paper.shape.buffer(-max(half, 0))
        safe &= shapely.intersects(self._room, icons)
        self.safe: set[int] = {n for n in np.flatnonzero(safe).tolist() if n >= fronts or sheet.front[n].kind in wanted}
        #: For each icon, those that a piece which holds it safely can't keep clear of.
        self.near: dict[int, set[int]] = defaultdict(set)
        for a, b in shapely.STRtree(icons).query(icons, predicate="dwithin", distance=2 * self.margin).T.tolist():
            self.near[a].add(b)
        #: For each safe icon, the safe icons that a body could run to without passing over a third front icon.
        self.links = self._links(half)

    def _links(self, half: float) -> dict[int, set[int]]:
        sheet, fronts = self.sheet, len(self.sheet.front)
        if half <= 0:
            return dict.fromkeys(self.safe, self.safe)
        reach = self.margin + half
        rough = shapely.simplify(sheet.silhouettes[:fronts], reach * _CHORDS / 2)
        walls = shapely.buffer(rough, reach * (1 - 1.5 * _CHORDS), quad_segs=4)
        safe = np.array(sorted(self.safe), dtype=np.intp)
        zones = sheet.silhouettes.copy()
        zones[:fronts] = shapely.buffer(walls, SLACK, quad_segs=1)
        open_paper = shapely.get_parts(self._room - shapely.union_all(walls))
        links = {n: {n} for n in safe.tolist()}
        tree = shapely.STRtree(zones[safe])
        for a, b in safe[tree.query(zones[safe], predicate="intersects")].T.tolist():
            links[a].add(b)
        for part in open_paper:
            touching = safe[tree.query(part, predicate="intersects")].tolist()
            for n in touching:
                links[n].update(touching)
        return links

    def groups(self, quest: Quest, most: int) -> list[tuple[int, ...]] | None:
        """Every set of front icons that is the recipe and might be joined. None if there are over `most`."""
        kinds, kind_of = numbered_kinds(self.sheet)
        recipe, fronts = Recipe(quest, kinds), len(kind_of)

        def grow(icons: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
            fits = recipe.next_kinds(tuple(sorted(kind_of[n] for n in icons)))
            beside = set().union(*(self.links[n] for n in icons)) if icons else self.safe
            return (tuple(sorted((*icons, n))) for n in beside if n < fronts and fits[kind_of[n]] and n not in icons)

        found: set[tuple[int, ...]] = {()}
        for _ in range(quest.size):
            smaller, found = found, set()
            for icons in smaller:
                found.update(grow(icons))
                if len(found) > most:
                    return None
        return [icons for icons in sorted(found) if all(self.allows(n, icons) for n in icons)]

    def allows(self, icon: int, group: tuple[int, ...]) -> bool:
        """Whether a piece with just these front icons could hold the icon safely."""
        return all(n in group or n >= len(self.sheet.front) for n in self.near[icon])
