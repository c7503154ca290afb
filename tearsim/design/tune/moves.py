"""Random changes to a draft, aimed by what its modelled games take and leave."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np
import shapely

from tearsim.design.balance.groups import FaceIcons, GroupFinder, Hull, SheetIcons, gaps_between
from tearsim.design.balance.model import Forecast, ScoreModel
from tearsim.design.balance.prices import Prices
from tearsim.design.generate.spacing import DIRECTIONS, extents, reach_of
from tearsim.design.tune.constraints import Spacing
from tearsim.design.tune.drafts import Placement, Variant
from tearsim.paper.units import Points, Side
from tearsim.quest.cards import Quest
from tearsim.quest.icons import Kind
from tearsim.quest.sheet import Sheet
from tearsim.solver.geometry import Numbers

#: Where an icon is tried round the place that it is meant for, in icons' widths, and at what sizes.
_SHIFTS = np.concatenate([[[0, 0]], 0.07 * DIRECTIONS[::4], 0.15 * DIRECTIONS[2::4], 0.25 * DIRECTIONS[::4]])
_SCALES = 1, 0.92, 0.84
#: A gap is measured before its icon's place is rounded.
_ROUNDING = 0.1


@dataclass(frozen=True, eq=False)
class State:
    """A draft with its geometry."""

    draft: Variant
    layout: SheetIcons

    def placements(self, side: Side) -> tuple[Placement, ...]:
        return self.draft.front if side == "front" else self.draft.back

    def face(self, side: Side) -> FaceIcons:
        return self.layout.front if side == "front" else self.layout.back

    def with_icon(self, side: Side, number: int, placement: Placement, hull: Hull) -> Self:
        placements = self.placements(side)
        drafted: dict[str, Any] = {side: (*placements[:number], placement, *placements[number + 1 :])}
        return type(self)(self.draft._replace(**drafted), self.layout.with_hull(number, hull))


class Placer:
    """Finds room for icons."""

    def __init__(self, sheet: Sheet, finder: GroupFinder, spacing: Spacing, random: np.random.Generator) -> None:
        self._sheet, self._spacing, self._random = sheet, spacing, random
        self._finder, self.width = finder, finder.width
        self.originals = [self._finder.hull(icon) for icon in sheet.icons]
        self._paper_reach = reach_of(sheet.paper.shape)
        self._title = None if spacing.title is None else reach_of(spacing.title)[None]
        self._templates = {kind: [n for n, i in enumerate(sheet.icons) if i.kind == kind] for kind in sheet.supply}
        self._hull = lru_cache(maxsize=4096)(lambda placement: self._finder.hull(placement.icon(sheet)))

    def state(self, draft: Variant) -> State:
        return State(
            draft, SheetIcons(FaceIcons([*map(self._hull, draft.front)]), FaceIcons([*map(self._hull, draft.back)]))
        )

    def with_kind(self, state: State, number: int, kind: Kind) -> State | None:
        """A front icon replaced by a copy of one of the sheet's own icons of this kind."""
        slot, hull = state.draft.front[number].slot, state.layout.front.hulls[number]
        if hull.icon.kind == kind:
            return state
        original = self.originals[slot]
        if original.icon.kind == kind:
            return self._fitted(state, "front", number, [slot], original.centre, _SCALES[:1])
        templates = self._random.permutation(self._templates[kind])[:4].tolist()
        scalable = all(self._sheet.icons[n].at for n in templates)
        return self._fitted(state, "front", number, templates, original.centre, _SCALES[: 1 + 2 * scalable])

    def moved(self, state: State, side: Side, number: int, target: Points) -> State | None:
        placement = state.placements(side)[number]
        return self._fitted(state, side, number, [placement.template], target, [placement.scale])

    def _fitted(
        self, state: State, side: Side, number: int, templates: Sequence[int], target: Points, scales: Sequence[float]
    ) -> State | None:
        """The icon as near to the target, and as large, as the gaps allow. None if it has no room there."""
        face, gap, margin = state.face(side), self._spacing.gap[side], self._spacing.margin[side]
        shapes = [(self.originals[template], template, scale) for scale in scales for template in templates]
        centred = np.array([scale * (hull.reach - extents(hull.centre)) for hull, _, scale in shapes])
        places = target + self.width * _SHIFTS
        reach = (centred[:, None] + extents(places)).reshape(-1, len(DIRECTIONS))
        near = np.hypot(*(face.centres - target).T) < centred.max() + 2 * face.radii + gap + self.width / 2
        near[number] = False
        room = gaps_between(reach, face.reach[near]).min(axis=1, initial=np.inf) - gap
        room = np.minimum(room, (self._paper_reach - reach).min(axis=1) - margin) - _ROUNDING
        if side == "front" and self._title is not None:
            room = np.minimum(room, gaps_between(reach, self._title)[:, 0] - _ROUNDING)
        strain = np.add.outer([3 * (1 - scale) for _, _, scale in shapes], np.hypot(*_SHIFTS.T)).ravel()
        best = int(np.where(room >= 0, strain, np.inf).argmin())
        if room[best] < 0:
            return None
        (original, template, scale), place = shapes[best // len(places)], places[best % len(places)]
        right, down = (place - original.centre).round(1).tolist()
        placement = Placement(
            state.placements(side)[number].slot, template, right if side == "front" else -right, down, scale
        )
        hull = self._hull(placement)
        # The search above takes the paper as convex, and a smaller icon as shrunk round its centre.
        on_paper = hull.to_rim >= margin and shapely.contains_xy(self._sheet.paper.shape, *hull.centre)
        if not on_paper or gaps_between(hull.reach[None], face.reach[near]).min(initial=np.inf) < gap:
            return None
        return state.with_icon(side, number, placement, hull)


def _favouring(forecast: Forecast, by_round: Numbers, sign: int) -> Numbers:
    """Weights for icons, from their use by round. A `sign` of 1 favours the richest round's, and -1 the poorest's."""
    points = forecast.tally.points[0].sum(axis=(0, 2))
    tilt = sign * (points - points.mean()) / (np.ptp(points) + 1)
    return np.asarray(np.maximum(tilt @ by_round, 0) + 0.02)


Move = Callable[[State, Forecast], State | None]


class Moves:
    def __init__(
        self, sheet: Sheet, model: ScoreModel, prices: Prices, spacing: Spacing, random: np.random.Generator
    ) -> None:
        self.placer = Placer(sheet, model.finder, spacing, random)
        self._piles, self._prices, self._spacing, self._random = model.piles, prices, spacing, random
        self._kinds, self._fronts = list(sheet.supply), len(sheet.front)
        #: A sheet that hides no curse behind an icon, as one for children, stays so.
        self._has_no_trap = not self.placer.state(Variant.unchanged(sheet, model.piles)).layout.has_trap
        front, back = (bool(free.any()) for free in np.split(spacing.free, [self._fronts]))
        weights: dict[Move, float] = {
            self._reprice: 14 * bool(prices.free),
            self._change_kind: 16 * front,
            self._exchange_kinds: 16 * front,
            self._make_group: 12 * front,
            self._move_treasure: 28 * back,
            self._nudge: 5 * back,
            self._move_curse: 10 * back,
            self._put_back: 8 * (front or back),
        }
        self._moves, self._weights = list(weights), np.array(list(weights.values()), dtype=float)

    def propose(self, state: State, forecast: Forecast, *, repricing: bool = False) -> State | None:
        """None if the change that was drawn can't be made. With `repricing`, it is to points if any are free."""
        number = 0 if repricing and self._prices.free else self._pick(self._weights)
        changed = None if number is None else self._moves[number](state, forecast)
        if changed is None or changed.draft == state.draft:
            return None
        if self._has_no_trap and changed.layout.has_trap:
            return None
        same_front = changed.layout.front is state.layout.front
        return changed if same_front or self._spacing.allows(changed.layout.front.kinds) else None

    def _pick(self, weights: Numbers) -> int | None:
        sums = np.cumsum(weights)
        return int(np.searchsorted(sums, self._random.random() * sums[-1], "right")) if weights.any() else None

    def _free(self, state: State, side: Side) -> Numbers:
        return self._spacing.free[[placement.slot for placement in state.placements(side)]].astype(float)

    def _icon_to_change(self, state: State, forecast: Forecast) -> int | None:
        """Above all one that is seldom taken, or else one that makes the richest round richer."""
        used = forecast.used[0]
        weights = 1.1 - used.sum(axis=0) if self._random.random() < 0.5 else _favouring(forecast, used, 1)
        return self._pick(self._free(state, "front") * weights)

    def _reprice(self, state: State, _: Forecast) -> State:
        """One quest, one card or two cards, up or down."""
        points, free, card_of = np.array(state.draft.points), np.array(self._prices.free), self._piles.card_of
        unit = max(1, self._prices.highest // 12)
        for _turn in range(1 + (self._random.random() < 0.3)):
            quest, step = self._random.choice(free), unit * self._random.choice([-2, -1, -1, -1, 1, 1, 1, 2])
            points[quest if self._random.random() < 0.6 else card_of == card_of[quest]] += step
        return State(state.draft._replace(points=self._prices.repaired(points.tolist(), upward=step > 0)), state.layout)

    def _change_kind(self, state: State, forecast: Forecast) -> State | None:
        if (number := self._icon_to_change(state, forecast)) is None:
            return None
        return self.placer.with_kind(state, number, self._kinds[self._random.integers(len(self._kinds))])

    def _exchange_kinds(self, state: State, forecast: Forecast) -> State | None:
        """Mostly with a neighbour, which changes the groups least."""
        if (one := self._icon_to_change(state, forecast)) is None:
            return None
        front = state.layout.front
        nearness = np.exp(-front.apart[one] / self.placer.width) if self._random.random() < 0.6 else 1
        other = self._pick(self._free(state, "front") * nearness * [kind != front.kinds[one] for kind in front.kinds])
        changed = None if other is None else self.placer.with_kind(state, one, front.kinds[other])
        return changed and self.placer.with_kind(changed, other or 0, front.kinds[one])

    def _make_group(self, state: State, forecast: Forecast) -> State | None:
        """Turn an unused icon and some neighbours into a quest's recipe, perhaps with treasure behind."""
        front, free = state.layout.front, self._free(state, "front")
        quest = self._piles.quests[
            self._pick(1 / (1 + forecast.tally.pieces.mean(axis=1).sum(axis=(0, 1))) ** 0.5) or 0
        ]
        first = self._icon_to_change(state, forecast)
        if quest.hints.corners:
            first = self._pick(np.exp(-3 * np.minimum(front.to_corner / self.placer.width, 50)))
        if first is None or not 0 < quest.size <= len(front):
            return None
        members, used = [first], forecast.used[0].sum(axis=0)
        while len(members) < quest.size:
            fits = [quest.takes({kind: 1}) for kind in front.kinds]
            appeal = fits - used - 2 * front.apart[members].min(axis=0) / self.placer.width
            appeal[members] = -np.inf
            members.append(int((appeal + 0.4 * self._random.gumbel(size=len(front))).argmax()))
        changed: State | None = state
        for number, kind in self._recipe(quest, [front.kinds[n] for n in members], members).items():
            changed = changed and (self.placer.with_kind(changed, number, kind) if free[number] else None)
        if changed and (quest.hints.behind or self._random.random() < 0.35):
            return self._put_behind(changed, forecast, members[self._random.integers(len(members))], quest) or changed
        return changed

    def _recipe(self, quest: Quest, kinds: Sequence[Kind], members: Sequence[int]) -> dict[int, Kind]:
        """New kinds for as few of these icons as will make them the recipe."""
        held, spare, new = Counter[Kind](), [], {}
        for n in self._random.permutation(len(members)).tolist():
            if quest.takes(held + Counter([kinds[n]])):
                held[kinds[n]] += 1
            else:
                spare.append(members[n])
        for number in spare:
            if options := [kind for kind in self._kinds if quest.takes(held + Counter([kind]))]:
                new[number] = options[self._random.integers(len(options))]
                held[new[number]] += 1
        return new

    def _move_treasure(self, state: State, forecast: Forecast) -> State | None:
        """Above all to behind an icon that the poorer rounds take."""
        bare = ~state.layout.tied.any(axis=1)
        host = self._pick(_favouring(forecast, forecast.used[0], -1) * (0.1 + bare))
        return self._put_behind(state, forecast, host or 0, None)

    def _put_behind(self, state: State, forecast: Forecast, host: int, quest: Quest | None) -> State | None:
        """Treasure, or a back icon that the quest asks for: above all an idle one, or one of the richest round."""
        layout = state.layout
        wanted = (
            [quest.hints.wants(kind) for kind in layout.back.kinds] if quest and quest.hints.behind else layout.treasure
        )
        spare = _favouring(forecast, forecast.collected, 1) + 0.2 * ~forecast.collected.any(axis=0)
        number = self._pick(self._free(state, "back") * wanted * spare)
        return None if number is None else self.placer.moved(state, "back", number, self._behind(layout.front, host))

    def _behind(self, front: FaceIcons, host: int) -> Points:
        """Behind a front icon, a little off its centre; or at times between it and a neighbour."""
        place = front.centres[host] + self._random.normal(0, 0.3 * front.radii[host], 2)
        if self._random.random() < 0.2 and (other := self._pick(np.exp(-4 * front.apart[host] / self.placer.width))):
            place += self._random.uniform(0.1, 0.5) * (front.centres[other] - front.centres[host])
        return np.asarray(place)

    def _put_back(self, state: State, _: Forecast) -> State | None:
        """Undo the change to one icon."""
        changed = [one.changed for one in (*state.draft.front, *state.draft.back)]
        if (slot := self._pick(np.array(changed, dtype=float))) is None:
            return None
        original = self.placer.originals[slot]
        if slot < self._fronts:
            return self.placer.with_kind(state, slot, original.icon.kind)
        return self.placer.moved(state, "back", slot - self._fronts, original.centre)

    def _nudge(self, state: State, _: Forecast) -> State | None:
        """A back icon moves a short way, which can put it in or out of a careless player's path."""
        if (number := self._pick(self._free(state, "back"))) is None:
            return None
        shift = self._random.normal(0, self.placer.width / 2, 2)
        return self.placer.moved(state, "back", number, state.layout.back.centres[number] + shift)

    def _move_curse(self, state: State, forecast: Forecast) -> State | None:
        """Above all to behind an icon that the novice takes, or that the richest round does."""
        if (number := self._pick(self._free(state, "back") * ~state.layout.treasure)) is None:
            return None
        careless = self._random.random() < 0.5
        host = self._pick(forecast.used[1].sum(axis=0) if careless else _favouring(forecast, forecast.used[0], 1)) or 0
        return self.placer.moved(state, "back", number, self._behind(state.layout.front, host))
