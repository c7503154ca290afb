"""A rating in milliseconds, without solving.

Each deal's plans are modelled as a chance for each group of icons to be torn out. Groups compete for icons and for
the tearing length, and those that pay more for their tearing win more often. Rounds that were really solved then
correct the model, so it is best for games that are close to those.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from tearsim.design.balance.groups import LENGTH_WEIGHTS, GroupFinder, Groups, Numbers, SheetIcons
from tearsim.design.balance.rating import EVEN_SHARE, MARKS, RatedSheet
from tearsim.design.balance.solving import Deal, HandPlan, cards_of, deals_on, points_of
from tearsim.errors import InputError
from tearsim.paper.units import Indices
from tearsim.quest.cards import Deck
from tearsim.quest.sheet import Sheet

#: The tearing that any piece takes, and by how much the solver's choices stray, in icons' widths.
_LEAST_LENGTH, _NOISE = 2.3, 0.55
#: A deal's three plans are alike: they use as many icons as this many independent ones.
_INDEPENDENT_PLANS = 2.0
#: How far a card's share and the logarithm of a deal's par move with the solver's seed and the model's error.
_SHARE_SPREAD, _PAR_SPREAD = 0.03, 0.025
#: How far the log odds of a group, and of a site, are expected to be off before any correction.
_GROUP_ERROR, _SITE_ERROR = 1.2, 0.5
#: Each earlier rating counts this much of the next one, and only the last few count at all.
_FADING, MOST_OBSERVATIONS = 0.65, 6
_CORRECTION_PASSES = 6
_TABLE_SIZE = 1 << 18
_TINY, _LEAST_SHARE = 1e-9, 3e-4


@dataclass(frozen=True, eq=False)
class SolvedSample:
    """What the solver did with a layout and points."""

    layout: SheetIcons
    points: Sequence[int]
    #: For each deal, by hand, the steadiest first.
    plays: Sequence[Mapping[str, HandPlan]]
    #: The mark for the misprint.
    misprint: float


@dataclass(frozen=True, eq=False)
class Forecast:
    """Means over the solver's plans."""

    groups: Sequence[Groups]
    #: For each quest, by deal and group, the chance of a piece.
    chances: Sequence[Numbers]
    #: By deal and quest.
    pieces: Numbers
    points: Numbers
    #: By deal, the points that a misprint costs.
    losses: Numbers
    #: By deal and icon, front then back, the chance that a plan takes it.
    taken: Numbers


@dataclass(frozen=True, eq=False)
class Estimate:
    #: By the keys of MARKS, but for "hands", which hardly depends on what the estimate can see.
    marks: dict[str, float]
    #: By card, its share of the points in its deals; by quest, its pieces in all plans.
    shares: Numbers
    pieces: Numbers
    #: By icon, front then back, the chance that some plan takes it.
    used: Numbers

    @cached_property
    def rating(self) -> float:
        return sum(MARKS[name].weight * mark for name, mark in self.marks.items())


class Estimator:
    """For one sheet's paper and kinds and one deck's recipes, with any layout and any points."""

    def __init__(self, sheet: Sheet, deals: Sequence[Deal], length: float) -> None:
        self.cards, self._length = cards_of(deals), length
        #: Every card's quests in one list. `points` arguments go with it.
        self.quests = [quest for card in self.cards for quest in card.quests]
        self.card_of = np.array([n for n, card in enumerate(self.cards) for _ in card.quests])
        self.finder = GroupFinder(sheet, self.quests)
        self._dealt = np.array([[card in deal.cards for card in self.cards] for deal in deals])
        self._dealt_quests = [np.flatnonzero(row[self.card_of]).tolist() for row in self._dealt]
        self._rounds = np.array([not deal.bonus for deal in deals])
        self._bonus = np.array([card.type == "bonus" for card in self.cards])
        #: By deal and card, whether the deal counts toward the card's share.
        self._judges = self._dealt & (self._rounds[:, None] | self._bonus)
        self._owner = np.eye(len(self.cards))[self.card_of]
        self._plans = np.where(self._rounds, _INDEPENDENT_PLANS, 1)
        sites = len(sheet.front)
        self._site_tags = np.random.default_rng(0).integers(_TABLE_SIZE, size=sites)
        # Corrections: to the log odds of groups and sites, and then to each deal's par, each share and the misprint.
        self._group_bias, self._site_bias = np.zeros(_TABLE_SIZE), np.zeros(sites)
        self._par_bias, self._share_bias, self._loss_factor = np.zeros(len(deals)), np.zeros(len(self.cards)), 1.0
        self._prices = np.zeros((len(deals), sites + 1))
        self._solved: dict[tuple[bytes, ...], Numbers] = {}

    def estimate(self, layout: SheetIcons, points: Sequence[int]) -> Estimate:
        forecast = self.forecast(layout, points)
        pars = np.log(forecast.points.sum(axis=1) + _TINY) + self._par_bias
        spread = pars[self._rounds] / _PAR_SPREAD
        shares = expit(self._share_odds(forecast.points) + self._share_bias)
        short = (EVEN_SHARE - np.minimum(shares, 1 - shares)[~self._bonus]) / _SHARE_SPREAD
        used = 1 - np.exp(self._plans @ np.log1p(-np.minimum(forecast.taken, 1 - _TINY)))
        pieces = self._plans @ forecast.pieces
        poorest, richest = -np.logaddexp.reduce(-spread), np.logaddexp.reduce(spread)
        marks = {
            "cards": 1 - _SHARE_SPREAD * np.logaddexp(0, short).mean() / EVEN_SHARE,
            "rounds": np.exp(_PAR_SPREAD * (poorest - richest)) * forecast.points.any(),
            "quests": 1 - np.exp(-pieces).mean(),
            "icons": used[np.append(np.ones(len(layout.front), dtype=bool), layout.treasure)].mean(),
            "print": 1 - self._loss_factor * self._loss(forecast),
        }
        return Estimate({name: float(mark) for name, mark in marks.items()}, shares, pieces, used)

    def _share_odds(self, points: Numbers) -> Numbers:
        """From the points by deal and quest, the log odds of each card's share."""
        own = ((points @ self._owner) * self._judges).sum(axis=0)
        shares = own / (points.sum(axis=1) @ self._judges + _TINY)
        return np.asarray(logit(_LEAST_SHARE + (1 - 2 * _LEAST_SHARE) * shares))

    def _loss(self, forecast: Forecast) -> float:
        return float(forecast.losses[self._rounds].sum() / (forecast.points[self._rounds].sum() + _TINY))

    def forecast(self, layout: SheetIcons, points: Sequence[int]) -> Forecast:
        groups, width = self.finder.groups(layout), self.finder.width
        fronts, deals = len(layout.front), len(self._dealt)
        tables = []  # for each quest, a row for each group: 1 for each of its icons, its length, points and bias
        for found, value in zip(groups, points, strict=True):
            table, sites = np.zeros((len(found.extra), fronts + 3)), layout.front.sites[found.members]
            np.put_along_axis(table, found.members, 1, axis=1)
            table[:, -3] = np.maximum(found.measures @ LENGTH_WEIGHTS + _LEAST_LENGTH * width, width)
            table[:, -2] = value + found.extra
            table[:, -1] = self._group_bias[self._tags(sites)] + self._site_bias[sites].sum(axis=1)
            tables.append(table)
        keys = [table.tobytes() for table in tables]
        chances = [np.zeros((deals, len(table))) for table in tables]
        for deal, quests in enumerate(self._dealt_quests):
            key = tuple(keys[n] for n in quests)
            if (solved := self._solved.pop(key, None)) is None:
                solved = self._chances(deal, np.concatenate([tables[n] for n in quests]), layout.front.sites)
            self._solved[key] = solved
            for n in quests:
                chances[n][deal], solved = solved[: len(tables[n])], solved[len(tables[n]) :]
        while len(self._solved) > 4 * deals:
            del self._solved[next(iter(self._solved))]
        sums = [chance @ table for chance, table in zip(chances, tables, strict=True)]
        behind = np.sum([chance @ found.holds for chance, found in zip(chances, groups, strict=True)], axis=0)
        return Forecast(
            groups,
            chances,
            pieces=np.column_stack([chance.sum(axis=1) for chance in chances]),
            points=np.column_stack([one[:, -2] for one in sums]),
            losses=np.sum([chance @ found.at_risk for chance, found in zip(chances, groups, strict=True)], axis=0),
            taken=np.hstack([np.sum(sums, axis=0)[:, :fronts], behind]),
        )

    def _tags(self, sites: Indices) -> Indices:
        return np.asarray(self._site_tags[sites].sum(axis=-1) % _TABLE_SIZE)

    def _chances(self, deal: int, table: Numbers, sites: Indices) -> Numbers:
        chances, scoring = np.zeros(len(table)), (table[:, -2] > 0) & (table[:, -3] < self._length)
        if not scoring.any():
            return chances
        table, width = table[scoring], self.finder.width
        icons = np.flatnonzero(table[:, :-3].any(axis=0))
        needs = table[:, np.append(icons, -3)]
        # The points for a millimetre that a plan gets, from the best icons that it has length for.
        rates = (needs[:, :-1] * (table[:, -2] / table[:, -3])[:, None]).max(axis=0)
        rate = np.sort(rates)[-max(2, int(self._length / (3 * width))) :].mean()
        needs[:, -1] /= self._length
        priced = np.append(sites[icons], -1)
        prices = self._prices[deal, priced]
        prices[-1] = prices[-1] or 0.7 * self._length / (_NOISE * width)
        chances[scoring] = _share_out(table[:, -2] / (_NOISE * width * rate) + table[:, -1], needs, prices)
        self._prices[deal, priced] = prices
        return chances

    def learn(self, observations: Sequence[SolvedSample]) -> None:
        """Correct the model by solved rounds, the latest last."""
        recent = observations[-MOST_OBSERVATIONS:]
        weights = np.array([_FADING**age for age in reversed(range(len(recent)))])
        for _ in range(_CORRECTION_PASSES if recent else 0):
            self._correct_choices(recent, weights)
        pars, shares, losses = [], [], []
        for one in recent:
            forecast, points = self.forecast(one.layout, one.points), self._points_won(one)
            real = np.array([next(iter(plays.values()))["par"] for plays in one.plays])
            pars.append(np.log((real + 1) / (forecast.points.sum(axis=1) + 1)))
            shares.append(np.clip(self._share_odds(points) - self._share_odds(forecast.points), -1, 1))
            losses.append((1 - one.misprint + 0.01) / (self._loss(forecast) + 0.01))
        if recent:
            # Part of each difference is the solver's luck, so it is drawn toward the mean.
            trust = weights / (weights.sum() + 0.4)
            self._par_bias = trust @ (pars - np.mean(pars, axis=1, keepdims=True))
            self._share_bias = trust @ shares
            self._loss_factor = float(np.exp(trust @ np.log(losses)))

    def _pieces_torn(self, one: SolvedSample) -> Iterable[tuple[int, int, list[int], int]]:
        """Each piece's deal, quest, front icons and points."""
        numbers = {hull.icon.id: n for n, hull in enumerate(one.layout.front.hulls)}
        first = {card.id: int(np.searchsorted(self.card_of, n)) for n, card in enumerate(self.cards)}
        for deal, plays in enumerate(one.plays):
            for piece in (piece for play in plays.values() for piece in play["pieces"]):
                yield deal, first[piece["card"]] + piece["quest"], [numbers[i] for i in piece["front"]], piece["points"]

    def _points_won(self, one: SolvedSample) -> Numbers:
        points = np.zeros((len(one.plays), len(self.quests)))
        for deal, quest, _, won in self._pieces_torn(one):
            points[deal, quest] += won / len(one.plays[deal])
        return points

    def _correct_choices(self, observations: Sequence[SolvedSample], weights: Numbers) -> None:
        """One damped Newton step toward the biases that make the solver's choices likeliest."""
        surplus, variance = np.zeros((2, _TABLE_SIZE))
        site_surplus, site_variance = np.zeros((2, len(self._site_bias)))
        for one, weight in zip(observations, weights, strict=True):
            forecast, sites, plans = self.forecast(one.layout, one.points), one.layout.front.sites, weight * self._plans
            for found, chance in zip(forecast.groups, forecast.chances, strict=True):
                tags = self._tags(sites[found.members])
                np.subtract.at(surplus, tags, plans @ chance)
                np.add.at(variance, tags, plans @ chance)
            expected = plans @ forecast.taken[:, : len(sites)]
            np.subtract.at(site_surplus, sites, expected)
            np.add.at(site_variance, sites, expected)
            for deal, _, icons, _ in self._pieces_torn(one):
                count, tag = plans[deal] / len(one.plays[deal]), self._tags(sites[icons])
                surplus[tag] += count
                variance[tag] += count
                site_surplus[sites[icons]] += count
                site_variance[sites[icons]] += count
        self._group_bias += (surplus - self._group_bias / _GROUP_ERROR**2) / (variance / 2 + 1.5 / _GROUP_ERROR**2)
        self._site_bias += (site_surplus - self._site_bias / _SITE_ERROR**2) / (site_variance + 2 / _SITE_ERROR**2)


def rerated(rated: RatedSheet, sheet: Sheet, deck: Deck) -> float:
    """The solved marks, each moved by as much as its estimate moves."""
    solved, deals = rated.solved, deals_on(sheet, deck)
    if (sheet.outline, sheet.corners) != (solved.sheet.outline, solved.sheet.corners):
        raise InputError("the paper has changed, so the rating can't be estimated; run balance again")
    if _recipes(deals) != _recipes(solved.plays) or sheet.supply.keys() - solved.sheet.supply.keys():
        raise InputError("the cards or kinds have changed, so the rating can't be estimated; run balance again")
    estimator = Estimator(solved.sheet, list(solved.plays), solved.method.length)
    layout, points = estimator.finder.layout(solved.sheet), points_of(estimator.cards)
    estimator.learn([SolvedSample(layout, points, list(solved.plays.values()), rated.marks["print"])])
    before = estimator.estimate(layout, points).marks
    after = estimator.estimate(estimator.finder.layout(sheet), points_of(cards_of(deals))).marks
    moved = {name: mark + after.get(name, 0) - before.get(name, 0) for name, mark in rated.marks.items()}
    return round(sum(MARKS[name].weight * min(max(mark, 0), 1) for name, mark in moved.items()), 1)


def _recipes(deals: Iterable[Deal]) -> list[object]:
    return [(card.type, [replace(q, points=0, notes="") for q in card.quests]) for card in cards_of(deals)]


def _share_out(odds: Numbers, needs: Numbers, prices: Numbers) -> Numbers:
    """Chances `exp(odds - needs @ prices)` such that, with `exp(-price)` left unused, each resource sums to 1.

    `needs` is by group and resource. Newton's method improves `prices` in place.
    """
    excess = np.maximum(odds - needs @ prices, 0) / needs[:, :-1].sum(axis=1)
    prices[:-1] += (needs[:, :-1] * excess[:, None]).max(axis=0)
    logs = odds - needs @ prices
    for _ in range(40):
        chances, unused = np.exp(logs), np.exp(-prices)
        over = chances @ needs + unused - 1
        curvature = (needs.T * chances) @ needs
        curvature.flat[:: len(prices) + 1] += unused + _TINY
        step = np.linalg.solve(curvature, over)
        # No chance may grow much past 1 in one step.
        rises, room = -np.append(needs @ step, step), 0.7 - np.minimum(np.append(logs, -prices), 0)
        prices += step / max(1, (rises / room).max())
        logs = odds - needs @ prices
        if np.abs(over).max() < 0.02:
            break
    return np.asarray(np.exp(logs))
