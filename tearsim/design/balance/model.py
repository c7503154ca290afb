"""Whole games in milliseconds, without solving.

A modelled bot takes, one after another, the free groups of icons that pay best for their tearing, until its length is
used up. Games that were really played correct the model, so it is best for layouts and points that are close to those.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tearsim.design.balance.games import BOTS, EXPERT, NOVICE, PlayedGame
from tearsim.design.balance.groups import GroupFinder, Groups, SheetIcons
from tearsim.design.balance.measures import Figures, Tally
from tearsim.design.balance.piles import GameDeal, Piles
from tearsim.design.balance.rating import RatedSheet
from tearsim.errors import InputError
from tearsim.paper.units import Indices
from tearsim.play.bots import BOTS as PLAYERS
from tearsim.quest.cards import Deck
from tearsim.quest.game import ROUNDS
from tearsim.quest.sheet import Sheet
from tearsim.solver.geometry import Flags, Numbers

GAMES = 32
#: The spread of the logarithm of a group's appeal from game to game.
_NOISE = 0.2
# These were fitted to the bots' games.
#: By bot, a factor on the tearing.
_TEARING = 0.9, 1.12
#: A last piece is taken if this share of its tearing is left.
_LAST_FIT = 0.55
#: Icons are neighbours up to this many widths apart. Once one is torn out, the other is so many mm from an edge.
_NEIGHBOUR_GAP, _TO_NEW_EDGE = 0.9, 3.0
#: The share of the novice's points that its wobble spares.
_SPARED = 0.8
#: The share of a treasure's value that the expert expects to collect later.
_TREASURE_LATER = 0.5
_MOST_PIECES = 40
_LEARNING_PASSES = 5
#: Groups go by a hash of their places, so that what is learnt lasts while kinds change.
_TAGS = 1 << 12


@dataclass(frozen=True, eq=False)
class Sample:
    """Games that were played on a sheet, with some points."""

    sheet: Sheet
    layout: SheetIcons
    points: Sequence[int]
    games: Sequence[PlayedGame]


@dataclass(frozen=True, eq=False)
class Forecast:
    tally: Tally
    groups: Groups
    #: By bot, round and group, the share of games in which it is torn out.
    taken: Numbers

    @cached_property
    def used(self) -> Numbers:
        """The same by bot, round and front icon."""
        return self.taken @ self.groups.members

    @cached_property
    def collected(self) -> Numbers:
        """By round and back icon, the share of games in which the expert takes it as treasure."""
        return np.asarray(self.taken[0] @ self.groups.holds)


class _Deals:
    """Some games' cards, as arrays."""

    def __init__(self, piles: Piles, deals: Sequence[GameDeal]) -> None:
        self.plain, self.dealt = np.array([not deal["bonuses"] for deal in deals]), piles.dealt(deals)
        unseen = ~np.logical_or.accumulate(self.dealt, axis=1)
        to_come = np.arange(ROUNDS)[::-1, None]
        #: By game, round and card, the chance that a later round has it, as far as a player knows.
        self.later = np.minimum(to_come, 1) * (self.dealt & piles.is_boss).astype(float)
        for pile in (unseen & piles.is_monster, unseen & piles.is_bonus & ~self.plain[:, None, None]):
            self.later += pile * np.minimum(to_come / np.maximum(pile.sum(axis=2, keepdims=True), 1), 1)


class ScoreModel:
    """For one sheet's paper and kinds and one deck's recipes, with any layout and any points."""

    def __init__(self, sheet: Sheet, piles: Piles, length: float, seed: Sequence[int] = (0,)) -> None:
        self.piles, self.finder = piles, GroupFinder(sheet, piles.quests)
        random = np.random.default_rng(seed)
        self._deals = _Deals(piles, [piles.deal(seed[-1], n) for n in range(piles.game_count(GAMES))])
        rows = len(self._deals.plain)
        self._luck = random.normal(0, _NOISE, (len(BOTS), rows, _TAGS)).astype(np.float32)
        self._icon_tags = random.integers(_TAGS, size=len(sheet.front))
        self._allowed = length * np.array([PLAYERS[bot].speed for bot in BOTS])
        self._sizes = np.array([quest.size for quest in piles.quests])
        small = self._sizes <= PLAYERS[NOVICE].largest_quest
        considered = small | ~np.isin(piles.card_of, piles.card_of[small])
        #: By quest. The novice never looks at the back.
        self._novice_tries = considered & [not quest.hints.behind for quest in piles.quests]
        self._takes = np.array([[quest.takes({kind: 1}) for kind in self.finder.kinds] for quest in piles.quests])
        # What is learnt: by bot, a factor on each quest's tearing and a bias to the logarithm of each group's appeal.
        self._tearing = np.outer(_TEARING, np.ones(len(piles.quests)))
        self._bias = np.zeros((len(BOTS), _TAGS), dtype=np.float32)

    def forecast(self, layout: SheetIcons, points: Sequence[int], games: Sequence[GameDeal] = ()) -> Forecast:
        """Of the deals of `games`, or else of the model's own."""
        deals = _Deals(self.piles, games) if games else self._deals
        groups, prices, count = self.finder.groups(layout), np.array(points), len(deals.plain)
        base, tags, rows = prices[groups.quests], self._tags(layout, groups), np.arange(count) % self._luck.shape[1]
        earned = np.maximum([base + groups.extra, _SPARED * (base + groups.chance_extra)], 0)
        luck = np.exp(self._luck[:, :, tags][:, rows] + self._bias[:, None, tags])
        tearing = self._tearing[:, None, groups.quests].astype(np.float32)
        worth = self._worth_later(layout, prices, deals) @ groups.members.T
        worth[:, :-1] += _TREASURE_LATER * groups.holds @ (layout.values * layout.treasure)
        merits = (earned[0] - PLAYERS[EXPERT].saving * worth).astype(np.float32)
        novice = np.broadcast_to(base * self._novice_tries[groups.quests], merits[:, 0].shape).astype(np.float32)

        front = layout.front
        neighbours = (front.apart < _NEIGHBOUR_GAP * self.finder.width).astype(np.float32)
        torn = np.zeros((len(BOTS), count, len(front)), dtype=np.float32)
        picked = np.zeros((len(BOTS), count, ROUNDS, len(base)), dtype=np.float32)
        for n in range(ROUNDS):
            to_edge = np.minimum(front.to_rim, np.where(torn @ neighbours > 0, _TO_NEW_EDGE, np.inf))
            lengths = groups.lengths(to_edge) * tearing
            offered = deals.dealt[:, n, self.piles.card_of[groups.quests]] & (torn @ groups.members.T == 0)
            appeal = np.stack([merits[:, n], novice]) * luck * offered / lengths
            picked[:, :, n] = self._pick(appeal, lengths, groups.members)
            torn += picked[:, :, n] @ groups.members
        seat, game, number, group = np.nonzero(picked)
        scored, pieces = np.zeros((2, *picked.shape[:3], len(prices)))
        for sums, amounts in ((scored, earned[seat, group]), (pieces, 1)):
            np.add.at(sums, (seat, game, number, groups.quests[group]), amounts)
        tally = Tally(self.piles, deals.plain, deals.dealt, np.ones(picked.shape[:2], dtype=bool), scored, pieces)
        return Forecast(tally, groups, picked.mean(axis=1))

    def _tags(self, layout: SheetIcons, groups: Groups) -> Indices:
        return (groups.members @ self._icon_tags[layout.front.sites]).astype(np.intp) % _TAGS

    def _worth_later(self, layout: SheetIcons, prices: Indices, deals: _Deals) -> Numbers:
        """By game, round and front icon: its expected best share of a quest in the rounds to come."""
        shares = np.zeros((len(self.piles.cards), len(self.finder.kinds)))
        np.maximum.at(shares, self.piles.card_of, self._takes * (prices / np.maximum(self._sizes, 1))[:, None])
        order = np.argsort(-shares, axis=0, kind="stable")
        none_yet = np.cumprod(1 - deals.later[..., order], axis=2)
        best = -np.diff(none_yet, axis=2, prepend=1)
        by_kind = (best * np.take_along_axis(shares, order, axis=0)).sum(axis=2)
        return np.asarray(by_kind[..., self.finder.kind_numbers(layout.front)], dtype=np.float32)

    def _pick(self, appeal: Numbers, lengths: Numbers, members: Numbers) -> Flags:
        """One round of every game at once. By bot, game and group, whether that is torn out."""
        shape, picked = appeal.shape, np.zeros(appeal.shape, dtype=bool)
        if not len(members):
            return picked
        appeal, lengths = appeal.reshape(-1, shape[-1]), _LAST_FIT * lengths.reshape(-1, shape[-1])
        left, games = np.repeat(self._allowed, shape[1]).astype(np.float32), np.arange(len(appeal))
        for _ in range(_MOST_PIECES):
            appeal *= lengths <= left[:, None]
            best = appeal.argmax(axis=1)
            if not (found := appeal[games, best] > 0).any():
                break
            picked.reshape(appeal.shape)[games[found], best[found]] = True
            left -= lengths[games, best] / _LAST_FIT
            appeal *= members[best] @ members.T == 0
        return picked

    def learn(self, samples: Sequence[Sample], weights: Numbers) -> None:
        """Bring the modelled bots' choices closer to the real ones. Each sample counts as `weights` games."""
        real = [(Tally.of(self.piles, one.games).pieces_a_game, self._torn(one)) for one in samples]
        real_quests, real_groups = (np.tensordot(weights, part, 1) for part in zip(*real, strict=True))
        for _ in range(_LEARNING_PASSES):
            quests, groups = np.zeros_like(real_quests), np.zeros_like(real_groups)
            for one, weight in zip(samples, weights, strict=True):
                forecast = self.forecast(one.layout, one.points, one.games)
                quests += weight * forecast.tally.pieces_a_game
                np.add.at(groups.T, self._tags(one.layout, forecast.groups), weight * forecast.taken.sum(axis=1).T)
            self._tearing *= ((quests + 4) / (real_quests + 4)) ** 0.2
            self._bias += 0.15 * (real_groups - groups) / (real_groups + groups + 3)

    def _torn(self, sample: Sample) -> Numbers:
        """By bot and tag, the pieces in a game."""
        tags = dict(
            zip((icon.id for icon in sample.sheet.front), self._icon_tags[sample.layout.front.sites], strict=True)
        )
        torn = np.zeros((len(BOTS), _TAGS))
        for seat, bot in enumerate(BOTS):
            parts = [game["bots"][bot] for game in sample.games if bot in game["bots"]]
            for piece in (piece for part in parts for pieces in part["pieces"] for piece in pieces):
                torn[seat, sum(tags[icon] for icon in piece["front"]) % _TAGS] += 1 / len(parts)
        return torn

    def errors(self, sample: Sample) -> list[Numbers]:
        """For each of the figures, what the model falls short by."""
        return Tally.of(self.piles, sample.games).figures().minus(self.figures(sample.layout, sample.points))

    def figures(self, layout: SheetIcons, points: Sequence[int]) -> Figures:
        return self.forecast(layout, points).tally.figures()


def rerated(rated: RatedSheet, sheet: Sheet, deck: Deck) -> float:
    """The rating from the played games' figures, each moved by as much as the model's moves."""
    old, piles = rated.sheet, Piles(sheet, deck)
    if (sheet.outline, sheet.corners) != (old.outline, old.corners):
        raise InputError("the paper has changed, so the rating can't be estimated; run balance again")
    if _recipes(piles) != _recipes(rated.piles) or sheet.supply.keys() - old.supply.keys():
        raise InputError("the cards or kinds have changed, so the rating can't be estimated; run balance again")
    model = ScoreModel(old, rated.piles, rated.method.length)
    sample = Sample(old, model.finder.layout(old), rated.piles.points, rated.games)
    model.learn([sample], np.array([len(rated.games)]))
    moved = model.figures(model.finder.layout(sheet), piles.points).minus(model.figures(sample.layout, sample.points))
    return round(float(replace(rated, deck=deck).rating_for(rated.figures.plus(moved))), 1)


def _recipes(piles: Piles) -> list[object]:
    return [(card.id, card.type, [replace(q, points=0, notes="") for q in card.quests]) for card in piles.cards]
