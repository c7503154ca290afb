"""Finding compact groups of front icons that fill a quest's recipe. The solver, its bound and `balance` all use it."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from tearsim.paper.units import Indices
from tearsim.quest.cards import Quest
from tearsim.quest.icons import Kind

Numbers = NDArray[np.float64]


class Recipe:
    """A quest's recipe as a state machine. A state is a part of the recipe, and 0 is no icons at all.

    Kinds go by their index in `kinds`, and -1 is any other kind. States are worked out when they are first reached.
    """

    def __init__(self, quest: Quest, kinds: Sequence[Kind]) -> None:
        self.size = quest.size
        self._quest, self._kinds = quest, kinds
        #: For each state, icons that reach it and the kinds that might still be added.
        self._parts: list[tuple[Counter[Kind], Sequence[int]]] = [(Counter(), range(len(kinds)))]
        self._states: dict[Hashable, int] = {}
        self._rows: dict[int, list[int]] = {}

    def after(self, state: int) -> list[int]:
        """For each kind, the state with one more of it, or -1 if it doesn't fit."""
        if state not in self._rows:
            quest, (part, possible), row = self._quest, self._parts[state], [-1] * (len(self._kinds) + 1)
            fitting: list[int] = []
            for n in possible if part.total() < self.size else ():
                larger = part + Counter([self._kinds[n]])
                if not (fit := quest.fit(larger)).extra:
                    # Parts that lack the same icons are one state, unless the kinds of their wilds limit the rest.
                    key = frozenset(
                        (larger if fit.missing and (quest.same or quest.different) else fit.missing).items()
                    )
                    if key not in self._states:
                        self._states[key] = len(self._parts)
                        self._parts.append((larger, fitting))
                    row[n] = self._states[key]
                    fitting.append(n)
            self._rows[state] = row
        return self._rows[state]

    def groups(self, apart: Numbers, kinds: Indices, most: int, branches: int = 3) -> tuple[Indices, Numbers]:
        """A row of icons for each group, and the sum of the distances that join them, shortest first.

        `apart` has the distance between each two icons. A beam search grows each group by its `branches` nearest icons
        that fit. It keeps the `most` shortest groups, and the shortest of each icon that is in none of those.
        """
        tags = np.random.default_rng(0).integers(1 << 56, size=len(kinds))  # a sum of tags names a set in any order
        states = np.array(self.after(0))[kinds]
        first = np.flatnonzero(states >= 0)
        members, links, states = first[:, None], np.zeros(len(first)), states[first]
        for _ in range(1, self.size):
            if not len(members):
                return np.empty((0, self.size), dtype=np.intp), links
            distinct, which = np.unique(states, return_inverse=True)
            following = np.array([self.after(state) for state in distinct.tolist()])[:, kinds][which]
            gaps = np.where(following >= 0, apart[members].min(axis=1), np.inf)
            np.put_along_axis(gaps, members, np.inf, axis=1)
            added = np.argsort(gaps, axis=1, kind="stable")[:, :branches]
            row, added = np.repeat(np.arange(len(members)), added.shape[1]), added.ravel()
            longer = links[row] + gaps[row, added]
            order = np.argsort(longer, kind="stable")[: np.isfinite(longer).sum()]
            order = order[
                np.sort(np.unique((tags[members].sum(axis=1)[row] + tags[added])[order], return_index=True)[1])
            ]
            members = np.column_stack([members[row[order]], added[order]])
            kept = np.arange(len(order)) < most
            kept[np.unique(members, return_index=True)[1] // members.shape[1]] = True
            order = order[kept]
            members, links, states = members[kept], longer[order], following[row[order], added[order]]
        return members, links
